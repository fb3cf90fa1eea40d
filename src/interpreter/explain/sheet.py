"""A game's rules as a sheet to hold beside the rulebook: sections of entries, in plain words."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from interpreter.analysis.diff.changes import Change, changes
from interpreter.diagnostics import RulesError
from interpreter.explain.entries import Entry, EntryReteller
from interpreter.explain.prose import tidy, unmarked
from interpreter.explain.statements import Step
from interpreter.game import Game
from interpreter.model import declarations as d
from interpreter.read import rules_from_sources
from interpreter.syntax import tree as s


@dataclass
class Sheet:
    title: str
    opening: list[str]
    sections: dict[str, list[Entry]]

    def to_json(self) -> dict[str, object]:
        sections = [
            {"heading": heading, "entries": [entry.to_json() for entry in entries]}
            for heading, entries in self.sections.items()
        ]
        return {"title": self.title, "opening": self.opening, "sections": sections}


def rules_sheet(game: Game) -> Sheet:
    teller, model, counts = EntryReteller(game), game.model, game.player_counts
    say = teller.say

    def entries(*declarations: d.Declaration | None) -> list[Entry]:
        told = (teller.entry(each) for each in declarations if each)
        return [each for each in told if each.title or each.steps or each.lead or each.notes]

    players = say("span", str(counts[0]), str(counts[-1])) if len(counts) > 1 else str(counts[0])
    whole = teller.entry(model.heading)
    opening = [tidy(game.words.about), say("players", players), whole.cite, *whole.notes]
    sections = {
        "changes": [*_changes(teller)],
        "components": entries(*model.components.values(), *model.state.values()),
        "settings": entries(*model.parameters.values()),
        "setup": entries(model.setup, *model.constraints.values()),
        "play": entries(model.flow, *model.steps.values()),
        "moves": entries(*model.actions.values()),
        "end": [*_endings(teller), *entries(model.result)],
        "terms": entries(*model.define.values()),
    }
    headed = {say(f"section_{key}"): found for key, found in sections.items() if found}
    return Sheet(tidy(game.name), [each for each in opening if each], headed)


def retold(game: Game, path: d.Address) -> str:
    """A constraint, requirement or term in a sentence. Empty for any other declaration."""
    declared = game.model.by_path.get(path)
    if not declared or path[-2:-1] not in (("constraints",), ("require",), ("define",)):
        return ""
    teller = EntryReteller(game)
    said = teller.entry(declared).steps[0].text
    return unmarked(teller.say("require", said) if path[-2] == "require" else said)


def _endings(teller: EntryReteller) -> Iterator[Entry]:
    """Each statement that ends the game, under the conditions that lead to it."""
    model = teller.game.model
    for declared in (model.setup, *model.actions.values(), *model.steps.values(), model.flow):
        if not declared:
            continue
        entry = teller.entry(declared)
        steps = [*_leading_to_an_end(entry.steps)]
        if declared is model.flow and declared.do and (test := _last_test(declared.do)):
            steps.insert(0, Step(0, teller.say("runs_out", teller.test(test, inner=True))))
        if steps:
            yield Entry(entry.title, cite=entry.cite if entry.title else "", steps=steps)


def _last_test(flow: s.Block) -> s.Expression | None:
    """The test of the loop that the flow ends with, give or take one statement that is no loop."""
    for node in reversed(flow.statements[-2:]):
        match node:
            case s.Turns(until=test) | s.Race(until=test) | s.While(test=test, until=True):
                return test
            case s.Repeat():
                break
    return None


def _changes(teller: EntryReteller) -> Iterator[Entry]:
    """What the variants, the edition and `--set` have changed, with the rule before."""
    for name in teller.game.options.variants:
        variant = teller.game.model.variants[name]
        about = tidy(teller.words.note(variant, "about"))
        cite = variant.cite and teller.say("cite", tidy(variant.cite))
        yield Entry(teller.say("variant", tidy(name)), about, cite)
    while base := _base(teller.game):
        before = EntryReteller(base)
        yield from (_change(each, teller, before) for each in changes(base, teller.game)[0])
        teller = before


def _change(change: Change, teller: EntryReteller, before: EntryReteller) -> Entry:
    say, name = teller.say, tidy(change.name)
    now, was = (_stated(each, change.path) for each in (teller, before))
    if now is None and was is None:
        texts = [tidy(side.text) if side else "" for side in (change.b, change.a)]
        now, was = (Entry(name, steps=[Step(0, each)]) for each in texts)
    entry = Entry((now or was or Entry("")).title or name, cite=now.cite if now else "")
    if now and was and now.lead == was.lead:
        entry.lead, now.lead, was.lead = now.lead, "", ""
    for key, side in (("now", now), ("before", was)):
        if side is None:
            entry.steps.append(Step(0, say(f"{key}_absent")))
        elif len(side.steps) == 1 and not side.lead:
            entry.steps.append(Step(0, say(key, side.steps[0].text)))
        else:
            entry.steps.append(Step(0, say(key, side.lead).strip()))
            entry.steps += [step._replace(depth=step.depth + 1) for step in side.steps]
    return entry


def _stated(teller: EntryReteller, path: d.Address) -> Entry | None:
    declared = teller.game.model.by_path.get(path)
    return teller.entry(declared) if declared and declared.main else None


def _leading_to_an_end(steps: list[Step]) -> Iterator[Step]:
    kept: set[int] = set()
    above: dict[int, list[int]] = {}
    for at, step in enumerate(steps):
        above[step.depth] = [*above[step.depth], at] if step.otherwise else [at]
        if step.ends_game:
            kept.update(each for depth in range(step.depth + 1) for each in above[depth])
    shown = [steps[at] for at in sorted(kept)]
    for step, following in pairwise(shown):
        yield step
        if not step.ends_game and following.depth <= step.depth:
            yield Step(step.depth + 1, "...")
    yield from shown[-1:]


def _base(game: Game) -> Game | None:
    """The game that this one changes, if it changes one that can be played."""
    rules, options = game.rules, game.options
    if not options.variants and not options.parameters:
        if len(rules.sources) == 1:
            return None
        rules = rules_from_sources(rules.sources[1:], options.limits)
    for players in (game.players, None):
        for language in (game.words.language, None):
            try:
                return Game(
                    rules,
                    replace(
                        options, players=players, variants=(), parameters={}, language=language
                    ),
                )
            except RulesError:
                continue
    return None
