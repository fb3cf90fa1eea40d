"""A game's rules as a sheet to hold beside the rulebook: sections of entries, in plain words."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial, reduce
from itertools import groupby, pairwise

from interpreter.analysis.diff.changes import changes
from interpreter.diagnostics import RulesError
from interpreter.explain.expressions import Reteller
from interpreter.explain.prose import capital, tidy, unmarked
from interpreter.explain.statements import TESTS, Step, StepReteller
from interpreter.game import Game
from interpreter.program import types as t
from interpreter.read import main_key, rules_from_sources
from interpreter.read.document import Address, bare
from interpreter.read.nodes import Map, Node, Text, plain
from interpreter.syntax import parse, parse_value

LISTED = 60  # items of one component


@dataclass
class Entry:
    """`lead` says it in the author's words, `steps` retell the rule, and `notes` are its doubts."""

    title: str
    lead: str = ""
    cite: str = ""
    steps: list[Step] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def to_json(self) -> dict[str, object]:
        return {
            "title": self.title,
            "about": self.lead,
            "cite": self.cite,
            "steps": [{"depth": step.depth, "text": unmarked(step.text)} for step in self.steps],
            "notes": [*map(unmarked, self.notes)],
        }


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
    writer, words, counts = _Writer(game), game.words, game.player_counts
    say, entries = writer.say, writer.entries
    players = say("span", str(counts[0]), str(counts[-1])) if len(counts) > 1 else str(counts[0])
    opening = [tidy(words.about), say("players", players)]
    if any(game.document.string(key) for key in ("cite", "assumed", "ambiguous")):
        whole = writer.entry((), game.document)
        opening += [whole.cite, *whole.notes]
    sections = {
        "changes": [*writer.changes()],
        "components": [*entries("components"), *entries("state")],
        "settings": entries("parameters"),
        "setup": [*writer.single("setup"), *entries("setup", "constraints")],
        "play": [*writer.single("flow"), *entries("steps")],
        "moves": entries("actions"),
        "end": [*writer.endings(), *writer.single("result")],
        "terms": entries("define"),
    }
    headed = {say(f"section_{key}"): found for key, found in sections.items() if found}
    return Sheet(tidy(game.name), [each for each in opening if each], headed)


def retold(game: Game, path: Address) -> str:
    """A constraint, requirement or term in a sentence. Empty for any other declaration."""
    is_test = path[-2:-1] in (("constraints",), ("require",))
    entry = _Writer(game).stated(path) if is_test or path[0] == "define" else None
    if not entry or not entry.steps:
        return ""
    said = entry.steps[0].text
    return unmarked(Reteller(game).say("require", said) if path[-2] == "require" else said)


class _Writer(StepReteller):
    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.game = game

    def entries(self, *section: str) -> list[Entry]:
        declared = _at(self.document, section).declarations()
        return [self.entry((*section, key.value), each) for key, each in declared]

    def single(self, key: str) -> list[Entry]:
        entry = self.entry((key,), self.document.map(key))
        return [entry] if entry.steps or entry.lead or entry.notes else []

    def entry(self, path: Address, declared: Map) -> Entry:
        name = bare(path[-1]) if path else ""
        note = {
            key: tidy(self.words.note(path or ("",), key, declared))
            for key in ("about", "assumed", "ambiguous")
        }
        entry = Entry(self._title(path) if len(path) > 1 else "", note["about"])
        if cite := declared.string("cite"):
            entry.cite = self.say("cite", tidy(cite))
        if "because" in declared:
            entry.lead = f"{tidy(self.words.because(name, path[:-1]))} {entry.lead}".strip()
        entry.steps = [*self._rule(path, declared)] if path else []
        entry.notes = [self.say(key, note[key]) for key in ("assumed", "ambiguous") if note[key]]
        for other in declared.seq("try"):
            key = main_key(path, declared)
            with_other = Map(declared.span, {key: other}, {key: Text(key, declared.span)})
            try:
                said = " ".join(step.text for step in self._rule(path, with_other, settings=False))
            except RulesError:  # `check` reports it; the sheet is about the rules in force
                continue
            if [step.text for step in entry.steps] != [self.say("value", said)]:
                entry.notes.append(self.say("try", said))
        return entry

    def _title(self, path: Address) -> str:
        arguments = path[-1].partition("(")[2].rstrip(") ")
        named = ", ".join(self.words.name(each.strip()) for each in arguments.split(","))
        return tidy(capital(self.words.name(bare(path[-1]))) + f" ({named})" * bool(arguments))

    def _value(self, node: Node) -> str:
        parsed = parse_value(node)
        return (
            self.value(parsed)[1:-1]
            if parsed.kind == "list" and parsed.parts
            else self.value(parsed)
        )

    def _rule(self, path: Address, declared: Map, settings: bool = True) -> Iterator[Step]:
        key = main_key(path, declared)
        if path[0] == "actions" and len(path) == 2:
            yield from self._choices(path, declared)
        if (node := declared.values.get(key)) is None:
            return
        if key == "do":
            if isinstance(node, Text) and node.value.strip():
                yield from self.steps(parse(node, "statements"))
        elif key == "score":
            best = declared.string("best", "highest")
            yield Step(0, self.say("score", self._value(node)))
            yield Step(0, self.say(f"best_{best}"))
        elif path[0] == "components":
            yield from self._component(path[1], key, node) if settings else [Step(0, _typed(node))]
        elif path[0] == "state":
            yield Step(0, self._variable(declared))
        elif settings and path[0] == "parameters":
            chosen = self.game.options.parameters.get(path[1])
            yield Step(
                0,
                self.say("value", self._value(node if chosen is None else Text(chosen, node.span))),
            )
        elif key == "rule":
            if path[-2] == "require":
                yield Step(0, self.test(parse_value(node), inner=True))
            else:
                yield Step(0, capital(self.say("sentence", self.test(parse_value(node)))))
        elif path[0] == "define":
            yield Step(0, self.say("means", self._value(node)))
        elif key == "text":
            yield Step(0, _typed(node))
        else:
            yield Step(0, self._value(node))

    def _choices(self, path: Address, action: Map) -> Iterator[Step]:
        for section in ("choose", "require"):
            for key, declared in action.map(section).declarations():
                entry = self.entry((*path, section, key.value), declared)
                rule, called = entry.steps[0].text, self.name(key.value)
                said = self.say(section, rule, called)
                domain = declared.string(main_key((*path, section, key.value)))
                if (
                    domain in self.program.components
                    and self.noun(domain).lower() == called.lower()
                ):
                    said = self.say("choose_any", called)
                if declared.string("seen_by") == "owner":
                    said += f" {self.say('unseen')}"
                yield Step(0, said)
                if "because" in declared:
                    entry.lead = self.say("refusal", entry.lead)
                yield from (
                    Step(1, each) for each in (entry.lead, entry.cite, *entry.notes) if each
                )
        if action.string("seen_by") == "owner":
            yield Step(0, self.say("unseen"))

    def _component(self, name: str, kind: str, node: Node) -> Iterator[Step]:
        items = self.program.components.get(name)
        if items is None:
            yield Step(0, self._value(node))
        elif items.board:
            yield Step(0, self.say(kind, str(items.board.columns), str(items.board.rows)))
        elif items.parts:
            parts = self.words.listing([self.name(part) for part in items.parts])
            yield Step(0, self.say("parts", parts, str(len(items.names))))
        else:
            # Neighbours with the same attributes share a line.
            for attributes, run in groupby(
                t.values(items)[:LISTED], partial(self._attributes, items)
            ):
                said = ", ".join(self.name(items.names[value]) for value in run)
                said += f" ({attributes})" * bool(attributes)
                yield Step(0, self.say("ring", said) if items.ring and not attributes else said)
            yield from [Step(0, "...")] * (len(items.names) > LISTED)

    def _attributes(self, items: t.Items, value: int) -> str:
        return ", ".join(
            tidy(f"{self.words.name(name)}: {self.words.value(kind, table[value])}")
            for name, (kind, table) in items.attributes.items()
            if not (isinstance(kind, t.Maybe) and table[value] == kind.none)
        )

    def _variable(self, declared: Map) -> str:
        kind, seen_by = declared.text("type"), declared.string("seen_by", "everyone")
        assert kind
        said = [capital(self.say("sentence", self.contents(parse(kind, "type_only"))))]
        if "start" in declared:
            said.append(self.say("start", self._value(declared.values["start"])))
        if seen_by in ("nobody", "owner"):
            said.append(self.say(f"seen_by_{seen_by}"))
        elif seen_by != "everyone":
            said.append(
                self.say("seen_if", self.test(parse_value(declared.values["seen_by"]), inner=True))
            )
        return " ".join(said)

    def endings(self) -> Iterator[Entry]:
        """Each statement that ends the game, under the conditions that lead to it."""
        places = [
            (key, name) for key in ("actions", "steps") for name in self.document.map(key).values
        ]
        for path in [("setup",), *places, ("flow",)]:
            entry = self.entry(path, declared := _at(self.document, path))
            steps = [*_leading_to_an_end(entry.steps)]
            if path == ("flow",) and (code := declared.text("do")):
                steps = [*self._runs_out(code), *steps]
            if steps:
                yield Entry(entry.title, cite=entry.cite * (len(path) > 1), steps=steps)

    def _runs_out(self, flow: Text) -> Iterator[Step]:
        """The test of the flow's last loop, since the game ends when that holds."""
        loops = [
            each
            for each in parse(flow, "statements").parts
            if each.kind in ("turns", "until_loop", "race")
        ]
        last = parse(flow, "statements").parts[-2:]
        for loop in loops[-1:]:
            follows = last[-1] is loop or (last[0] is loop and last[-1].kind != "repeat")
            if follows and (test := loop.parts[TESTS[loop.kind]]):
                yield Step(0, self.say("runs_out", self.test(test, inner=True)))

    def changes(self) -> Iterator[Entry]:
        """What the variants, the edition and `--set` have changed, with the rule before."""
        game, options = self.game, self.game.options
        for name in options.variants:
            variant = game.rules.variants[name]
            about = tidy(self.words.note(("variants", name), "about", variant))
            cite = variant.string("cite")
            yield Entry(
                self.say("variant", tidy(name)), about, cite and self.say("cite", tidy(cite))
            )
        while base := _base(game):
            yield from _Writer(game)._changed(_Writer(base))
            game = base

    def _changed(self, before: _Writer) -> Iterator[Entry]:
        for change in changes(before.game, self.game)[0]:
            now, was = self.stated(change.path), before.stated(change.path)
            if now is None and was is None:
                texts = [tidy(side.text) if side else "" for side in (change.b, change.a)]
                now, was = (Entry(tidy(change.name), steps=[Step(0, each)]) for each in texts)
            entry = Entry(
                (now or was or Entry("")).title or tidy(change.name), cite=now.cite if now else ""
            )
            if now and was and now.lead == was.lead:
                entry.lead, now.lead, was.lead = now.lead, "", ""
            for key, side in (("now", now), ("before", was)):
                if side is None:
                    entry.steps.append(Step(0, self.say(f"{key}_absent")))
                elif len(side.steps) == 1 and not side.lead:
                    entry.steps.append(Step(0, self.say(key, side.steps[0].text)))
                else:
                    entry.steps.append(Step(0, self.say(key, side.lead).strip()))
                    entry.steps += [step._replace(depth=step.depth + 1) for step in side.steps]
            yield entry

    def stated(self, path: Address) -> Entry | None:
        declared = self.document
        written: list[str] = []
        for step in path:
            key = next((each for each in declared.values if bare(each) == step), None)
            if key is None or not isinstance(declared.values[key], Map):
                return None
            declared, written = declared.map(key), [*written, key]
        return self.entry(tuple(written), declared) if main_key(tuple(written)) else None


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


def _at(document: Map, path: Address) -> Map:
    return reduce(Map.map, path, document)


def _typed(node: Node) -> str:
    return tidy(str(plain(node)))
