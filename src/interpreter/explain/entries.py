"""Retells one declaration as an entry of the sheet."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby

from interpreter.explain.names import Names
from interpreter.explain.prose import capital, tidy, unmarked
from interpreter.explain.statements import Step, StepReteller
from interpreter.game import Game
from interpreter.model import declarations as d
from interpreter.program import types as t
from interpreter.read.nodes import Text
from interpreter.syntax import tree as s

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


class EntryReteller(StepReteller):
    def __init__(self, game: Game) -> None:
        super().__init__(Names(game))
        self.game, self.words = game, game.words

    def entry(self, declared: d.Declaration) -> Entry:
        about, *doubts = (
            tidy(self.words.note(declared, key)) for key in ("about", "assumed", "ambiguous")
        )
        entry = Entry(self._title(declared), about, steps=[*self._rule(declared)])
        if declared.cite:
            entry.cite = self.say("cite", tidy(declared.cite))
        if isinstance(declared, d.Rule) and declared.because:
            because = self.words.because(declared.name, declared.path[:-1])
            entry.lead = f"{tidy(because)} {about}".strip()
        for key, doubt in zip(("assumed", "ambiguous"), doubts, strict=True):
            if doubt:
                entry.notes.append(self.say(key, doubt))
        for other in declared.alternatives:
            tree = _main_code(other)
            if tree and any(isinstance(node, s.Invalid) for node in tree.walk()):
                continue  # `check` reports it; the sheet is about the rules in force
            said = " ".join(step.text for step in self._main(other))
            if [step.text for step in entry.steps] != [self.say("value", said)]:
                entry.notes.append(self.say("try", said))
        return entry

    def _title(self, declared: d.Declaration) -> str:
        if len(declared.path) < 2:
            return ""
        title = capital(tidy(self.words.name(declared.name)))
        if isinstance(declared, d.Definition | d.Routine) and declared.parameters:
            named = ", ".join(map(self.names.local, self.game.model.locals(declared)))
            return f"{title} ({unmarked(named)})"
        return title

    def _rule(self, declared: d.Declaration) -> Iterator[Step]:
        """All of a declaration that is in force."""
        match declared:
            case d.Action():
                yield from self._choices(declared)
                yield from self._main(declared)
            case d.Parameter(path=("parameters", _)):
                yield Step(0, self.say("value", self._listed(self._setting(declared))))
            case d.Component(path=(_, name)) if name in self.names.components:
                yield from self._component(declared.main, self.names.components[name])
            case d.Component(numbers=numbers) if numbers:
                yield Step(0, self.value(numbers))
            case d.Variable():
                yield Step(0, " ".join(self._variable(declared)))
            case _:
                yield from self._main(declared)

    def _main(self, declared: d.Declaration) -> Iterator[Step]:
        """The part of a declaration that its `try` varies."""
        match declared:
            case d.Routine(do=block) | d.Action(do=block):
                yield from self.steps(block) if block else ()
            case d.Result(score=score, best=best):
                yield Step(0, self.say("score", self._listed(score)))
                yield Step(0, self.say(f"best_{best}"))
            case d.Variable(type=kind):
                yield Step(0, capital(self.say("sentence", self._contents(kind))))
            case d.Rule(path=(*_, "require", _), rule=rule):
                yield Step(0, self.test(rule, inner=True))
            case d.Rule(rule=rule):
                yield Step(0, capital(self.say("sentence", self.test(rule))))
            case d.Definition(path=("define", _), value=value):
                yield Step(0, self.say("means", self._listed(value)))
            case d.Definition(value=value) | d.Parameter(default=value) | d.Argument(source=value):
                yield Step(0, self._listed(value))
            case _ if declared.main in declared.written:  # no code: items, or an event's text
                yield Step(0, tidy(declared.written[declared.main].text))

    def _setting(self, parameter: d.Parameter) -> s.Expression:
        chosen = self.game.options.parameters.get(parameter.name)
        if chosen is None:
            return parameter.default
        setting: s.Expression = self.game.model.read(Text(chosen, parameter.span), "expression")
        return setting

    def _listed(self, node: s.Expression) -> str:
        """A list that stands alone needs no brackets."""
        if isinstance(node, s.Listing) and node.items:
            return self.several(node.items)
        return self.value(node)

    def _choices(self, action: d.Action) -> Iterator[Step]:
        for declared in action.inner():
            entry = self.entry(declared)
            if isinstance(declared, d.Argument):
                yield Step(0, self._choice(declared, entry.steps[0].text))
            else:
                yield Step(
                    0, self.say("require", entry.steps[0].text, self.names.word(declared.name))
                )
            if isinstance(declared, d.Rule) and declared.because:
                entry.lead = self.say("refusal", entry.lead)
            yield from (Step(1, each) for each in (entry.lead, entry.cite, *entry.notes) if each)
        if action.private:
            yield Step(0, self.say("unseen"))

    def _choice(self, argument: d.Argument, source: str) -> str:
        called, kind = self.names.word(argument.name), self.names.kind(argument.source)
        if kind in self.names.components and self.names.noun(kind).lower() == called.lower():
            said = self.say("choose_any", called)
        else:
            said = self.say("choose", source, called)
        return f"{said} {self.say('unseen')}" if argument.private else said

    def _component(self, form: str, items: t.Items) -> Iterator[Step]:
        word = self.names.word
        if items.board:
            yield Step(0, self.say(form, str(items.board.columns), str(items.board.rows)))
            return
        if items.parts:
            parts = self.words.listing([*map(word, items.parts)])
            yield Step(0, self.say("parts", parts, str(len(items.names))))
            return
        # Neighbours with the same attributes share a line.
        for attributes, run in groupby(t.values(items)[:LISTED], partial(self._attributes, items)):
            said = ", ".join(word(items.names[value]) for value in run)
            if attributes:
                yield Step(0, f"{said} ({attributes})")
            else:
                yield Step(0, self.say("ring", said) if items.ring else said)
        if len(items.names) > LISTED:
            yield Step(0, "...")

    def _attributes(self, items: t.Items, value: int) -> str:
        return ", ".join(
            tidy(f"{self.words.name(name)}: {self.words.value(kind, table[value])}")
            for name, (kind, table) in items.attributes.items()
            if not (isinstance(kind, t.Maybe) and table[value] == kind.none)
        )

    def _variable(self, variable: d.Variable) -> Iterator[str]:
        yield from (step.text for step in self._main(variable))
        if variable.start:
            yield self.say("start", self._listed(variable.start))
        if not isinstance(variable.seen_by, str):
            yield self.say("seen_if", self.test(variable.seen_by, inner=True))
        elif variable.seen_by != "everyone":
            yield self.say(f"seen_by_{variable.seen_by}")

    def _contents(self, node: s.Type) -> str:
        """What a variable of this type holds."""
        names = self.names
        match node:
            case s.Per(of, index):
                kind = names.kind(index)
                each = names.noun(kind) if kind else self.say("one_of", self.value(index))
                return self.say("per", self._contents(of), each)
            case s.Optional(of):
                return self.say("optional", self._contents(of))
            case s.Container(container, capacity, of):
                kind = names.kind(of)
                said = self.say(container, names.plural(kind) if kind else self.value(of))
                return self.say("up_to", said, self.value(capacity)) if capacity else said
            case s.Range():
                return self.say("number", self.value(node))
            case _:
                kind = names.kind(node)
                return self.say("one", names.noun(kind)) if kind else self.value(node)


def _main_code(declared: d.Declaration) -> s.Node | None:
    match declared:
        case (
            d.Routine(do=tree)
            | d.Action(do=tree)
            | d.Result(score=tree)
            | d.Variable(type=tree)
            | d.Rule(rule=tree)
            | d.Definition(value=tree)
            | d.Parameter(default=tree)
            | d.Argument(source=tree)
        ):
            return tree
    return None
