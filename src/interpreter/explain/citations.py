"""Sets a game's rules beside the sections of its rulebook that they cite."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from interpreter.diagnostics import OptionError, RulesError
from interpreter.explain.entries import Entry, Reteller
from interpreter.explain.prose import tidy
from interpreter.explain.rulebook import Section, cited, sections
from interpreter.explain.sheet import variant_entry
from interpreter.game import Game
from interpreter.model import declarations as d

MATERIAL = ("parameters", "components", "state", "define")  # these follow the rules proper
UNTITLED: dict[d.Address, str] = {("setup",): "setup", ("flow",): "play", ("result",): "end"}


@dataclass
class Passage:
    """A section with the rules that cite it, and how many scenarios do."""

    section: Section
    entries: list[Entry] = field(default_factory=list)
    scenarios: int = 0
    is_cited: bool = False


@dataclass
class Concordance:
    """`unknown` are the citations that match no heading, as the reader's language has them."""

    passages: list[Passage]
    unknown: list[str]

    @property
    def uncited(self) -> list[str]:
        headings = (each.section.heading for each in self.passages if not each.is_cited)
        return [*dict.fromkeys(filter(None, headings))]

    def to_json(self) -> dict[str, object]:
        passages = [
            {"heading": each.section.heading, "entries": [x.to_json() for x in each.entries]}
            for each in self.passages
            if each.section.heading
        ]
        return {"uncited": self.uncited, "unknown": self.unknown, "sections": passages}


def concordance(game: Game, text: str) -> Concordance:
    """Every citation of the file counts: also those of variants, replaced rules and scenarios."""
    model, plain = game.model, game.model.plain()
    variants = [x for each in model.variants.values() for x in (each, *each.declarations)]
    declared = (model.heading, *model.declarations, *plain.declarations, *variants)
    cites = [x.cite for x in declared] + [x.cite for x in model.scenarios]
    names = {cite: (game.words.heading(cite), cite) for cite in cites if cite.strip()}
    found = sections(text, {name for both in names.values() for name in both})
    passages = {each: Passage(each) for each in found}
    meant = {
        cite: [passages[each] for each in cited(translated, found) or cited(own, found)]
        for cite, (translated, own) in names.items()
    }
    for passage in (passage for each in meant.values() for passage in each):
        passage.is_cited = True
    for scenario in model.scenarios:
        for passage in meant.get(scenario.cite, ()):
            passage.scenarios += 1
    for cite, entry, covered in _entries(game):
        for passage in meant.get(cite, ()):
            if not any(passage is each for each in meant.get(covered, ())):
                passage.entries.append(entry)
    unknown = (tidy(names[cite][0]) for cite, each in meant.items() if not each)
    return Concordance([*passages.values()], [*dict.fromkeys(unknown)])


def _entries(game: Game) -> Iterator[tuple[str, Entry, str]]:
    """Each with its citation, and with that of an entry which has it inside already."""
    teller = Reteller(game)
    for declared in sorted(game.model.declarations, key=lambda each: each.path[0] in MATERIAL):
        if declared.cite:
            outer = game.model.by_path.get(declared.path[:2])
            is_inside = isinstance(outer, d.Action) and outer is not declared
            yield declared.cite, _entry(teller, declared), outer.cite if outer and is_inside else ""
    for name, variant in game.model.variants.items():
        heading = variant_entry(teller, variant)
        yield variant.cite, heading, ""
        if name not in game.options.variants:
            yield from _changed_by(game, variant, heading.title)


def _changed_by(game: Game, variant: d.Variant, title: str) -> Iterator[tuple[str, Entry, str]]:
    """The rules of a variant that is not in play."""
    paths = [each.path for each in variant.declarations if each.cite]
    if not paths:
        return
    try:
        teller = Reteller(game.changed(variants=(variant.name,), parameters={}, players=None))
    except (RulesError, OptionError):
        return  # `check` reports it
    for declared in filter(None, map(teller.game.model.by_path.get, paths)):
        entry = _entry(teller, declared)
        both = teller.names.quoting("title_within", title=entry.title, within=title)
        yield declared.cite, replace(entry, title=both if entry.title else title, path=None), ""


def _entry(teller: Reteller, declared: d.Declaration) -> Entry:
    if declared.path[0] in ("bots", "events"):
        return teller.authors_part(declared)
    entry = teller.entry(declared)
    if section := UNTITLED.get(declared.path):
        entry.title = teller.line(f"section_{section}")
    if declared.path[0] == "actions" and len(declared.path) > 2:
        entry.title = teller.authors_part(teller.game.model.actions[declared.path[1]]).title
    return entry
