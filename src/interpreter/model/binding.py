"""Binds each name in the code to what the author declared it as.

Scopes are lexical: a definition, step or action sees its own arguments and the game's declarations,
and nothing of its caller's. The innermost name wins, and any name of the author's hides a built-in
one. Steps, events and actions each have names of their own, apart from those of values.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from interpreter.diagnostics import Span
from interpreter.model import declarations as d
from interpreter.syntax import tree as s

VALUES = ("parameters", "components", "state", "define")  # the sections that share their names


@dataclass(eq=False, repr=False)
class Local:
    """A name that holds only inside some code. A `mistake` hushes the echoes of a reported one."""

    name: str
    kind: Literal["let", "loop", "argument", "word", "mistake"]
    span: Span
    changes: bool = False  # whether a statement changes its value
    reads: int = 0


class Item(NamedTuple):
    """An item that is named outright. If several components have it, only types can tell which."""

    name: str
    homes: tuple[d.Component | d.Parameter, ...]


Binding = Local | Item | d.Declaration
Names = Mapping[str, Binding]


class Binder:
    def __init__(self, declarations: Sequence[d.Declaration]) -> None:
        self.bindings: dict[s.Name, Binding] = {}
        # What an unbound name could have been: a local in sight, or a name of those sections.
        self.in_sight: dict[s.Node, Names] = {}
        self.sought: dict[s.Node, tuple[str, ...]] = {}
        self.changed: set[d.Variable] = set()  # by some statement
        self.given: dict[object, tuple[Local, ...]] = {}
        self.sections: dict[str, dict[str, d.Declaration]] = {}
        for each in declarations:
            if len(each.path) == 2:
                self.sections.setdefault(each.path[0], {})[each.name] = each
        homes: dict[str, list[d.Component | d.Parameter]] = {}
        self.values: dict[str, Binding] = {}
        for each in (x for section in VALUES for x in self.sections.get(section, {}).values()):
            self.values.setdefault(each.name, each)
            if isinstance(each, d.Component | d.Parameter):
                for name in dict.fromkeys(_items(each)):
                    homes.setdefault(name, []).append(each)
        self.items = {name: Item(name, tuple(found)) for name, found in homes.items()}
        self.values = {**self.items, **self.values}
        for each in declarations:
            if len(each.path) < 4:  # the others are bound with what they stand in
                self._declaration(each, {})

    def _give(self, owner: object, names: Iterable[tuple[str, Span]]) -> dict[str, Binding]:
        self.given[owner] = made = tuple(Local(name, "argument", span) for name, span in names)
        return {each.name: each for each in made}

    def _declaration(self, declaration: d.Declaration, names: Names) -> None:
        match declaration:
            case d.Definition() | d.Routine():
                parameters = ((name, declaration.span) for name in declaration.parameters)
                names = {**names, **self._give(declaration, parameters)}
            case d.Action():
                parameters = ((name, declaration.span) for name in declaration.parameters)
                names = self._give((declaration, "parameters"), parameters)
                given = self._give(
                    declaration, ((k, v.span) for k, v in declaration.choose.items())
                )
                for argument in declaration.choose.values():
                    self._declaration(argument, names)
                    names = {**names, argument.name: given[argument.name]}
                for requirement in declaration.require.values():
                    self._declaration(requirement, names)
            case d.Variable(seen_by=s.Node() as condition):
                words = ["viewer", "entry"] if isinstance(declaration.type, s.Per) else ["viewer"]
                given = self._give(condition, ((word, condition.span) for word in words))
                self.bind(condition, {**names, **given})
            case d.Bot():
                return self._bot(declaration)
            case d.Component():
                names = self._component(declaration)
        for each in (declaration, *declaration.alternatives):
            for code in code_of(each):
                self.bind(code, names)

    def _component(self, component: d.Component) -> Names:
        """All its items' code shares one `this`, and the parameters of each step."""
        names = self._give(component, [("this", component.span)])
        names = {} if "this" in self.values else names
        for name, step in component.steps.items():
            self.bind(step.depth, {})
            inside = names | self._give(step, ((each, step.span) for each in step.parameters))
            for routine in (item.steps[name] for item in component.items if name in item.steps):
                self.given[routine] = self.given[step]
                self.bind(routine.do, inside)
        return names

    def _bot(self, bot: d.Bot) -> None:
        names: dict[str, Binding] = {}
        for each in bot.inner():
            if isinstance(each, d.Definition):  # they come last, and see each other
                names |= bot.define
            if isinstance(each, d.Parameter):
                self.given[each] = tuple(Local(w.value, "word", w.span) for w in each.words or ())
                names |= {word.name: word for word in self.given[each]}
            self._declaration(each, names)
            names[each.name] = each
        self.bind(bot.pace, names)
        for key, code in (*bot.notices, *bot.prefers):
            told = self._named(key.value, "events", "actions")
            fields = list(told.fields) if isinstance(told, d.Event) else ["mover"]
            if isinstance(told, d.Action):
                heard = (
                    a for a in told.choose.values() if not (a.private and isinstance(code, s.Block))
                )
                fields += [argument.name for argument in heard]
            self.bind(code, names | self._give(code, ((name, key.span) for name in fields)))

    def _named(self, name: str, *sections: str) -> d.Declaration | None:
        found = (self.sections.get(section, {}).get(name) for section in sections)
        return next(filter(None, found), None)

    def _refer(self, name: s.Node, *sections: str) -> None:
        if isinstance(name, s.Name) and (found := self._named(name.text, *sections)):
            self.bindings[name] = found
        else:
            self.sought[name] = sections

    def _use(self, use: s.Expression, names: Names, *sections: str) -> None:
        """The name of a step or the like, with any arguments."""
        self._refer(name := use.callee if isinstance(use, s.Call) else use, *sections)
        if name in self.sought:
            self.in_sight[name] = names
        self.bind(name.subject if isinstance(name, s.Attribute) else None, names)
        self._each(use.arguments if isinstance(use, s.Call) else (), names)

    def _declare(self, name: s.Name, kind: Literal["let", "loop"], names: Names) -> Names:
        self.bindings[name] = local = Local(name.text, kind, name.span)
        return {**names, local.name: local}

    def bind(self, node: s.Node | None, names: Names) -> None:
        match node:
            case None:
                pass
            case s.Name():
                if found := names.get(node.text) or self.values.get(node.text):
                    self.bindings[node] = found
                    if isinstance(found, Local):
                        found.reads += 1
                else:
                    self.in_sight[node] = names
            case s.Invalid():
                self.in_sight[node] = names
            case s.Call(s.Name(text="after") as callee, [*steps, test]) if self._built_in(
                callee, names
            ):
                for step in steps:
                    self._use(step, names, "steps")
                self._each((callee, test), names)
            case s.Call(s.Name(text="can" | "times") as callee, [*values, name]) if self._built_in(
                callee, names
            ):
                self._each((callee, *values), names)
                others = ("events", "steps") if callee.text == "times" else ()
                self._use(name, names, "actions", *others)
            case s.Comprehension(element, clauses, by):
                for clause in clauses:
                    names = self._clause(clause, names)
                self._each((element, by), names)
            case s.Block(statements):
                for statement in statements:
                    names = self._statement(statement, names)
            case _:
                self._each(node.children(), names)
                if isinstance(node, s.Draw) and node.verb == "take":
                    self._change(node.source, overwrites=False)

    def _each(self, nodes: Iterable[s.Node | None], names: Names) -> None:
        for node in nodes:
            self.bind(node, names)

    def _built_in(self, callee: s.Name, names: Names) -> bool:
        own = names.get(callee.text) or self.values.get(callee.text)
        return not isinstance(own, d.Definition | d.Component)

    def _clause(self, clause: s.ForClause, names: Names) -> Names:
        self.bind(clause.source, names)
        names = self._declare(clause.name, "loop", names)
        self._each(clause.filters, names)
        return names

    def _statement(self, node: s.Statement, names: Names) -> Names:
        """Gives the names for the rest of the block."""
        match node:
            case s.Invalid():
                return self._hush(node, names)
            case s.Let(name, _, value):
                self.bind(value, names)
                return self._declare(name, "let", names)
            case s.Declare(name, kind, _, first):
                self._each((kind, first), names)
                return self._declare(name, "let", names)
            case s.Assign(s.Name() as name) if not (name.text in names or name.text in self.values):
                self._each((name, node.value), names)
                return {**names, name.text: Local(name.text, "mistake", name.span)}
            case s.Run():
                self._use(node.call, names, "steps")
            case s.Tell(event, audience):
                self._refer(event.name, "events")
                self._each((*event.arguments, audience), names)
            case s.Ask() | s.Race():
                for use in (use for offer in node.offers for use in offer.uses):
                    self._use(use, names, "actions")
                self._each((node.who, node.until if isinstance(node, s.Race) else None), names)
            case s.May(who, offer, rounds, _, test, declined):
                for use in offer.uses:
                    self._use(use, names, "actions")
                self._each((who, rounds, test, declined), names)
            case s.For(clause, body):
                self.bind(body, self._clause(clause, names))
            case s.Turns(first, until, body):
                self.bind(first, names)
                own = self._give(node, [("player", node.span)]) if "player" in names else {}
                self._each((until, body), {**self._hush(until, names), **own})
            case s.If(arms, otherwise):
                for arm in arms:
                    names = self._hush(arm.test, names)
                self._each((*arms, otherwise), names)
            case _:
                self._each(node.children(), names)
                self._note_changes(node)
        return names

    def _hush(self, node: s.Node | None, names: Names) -> Names:
        """Any unknown word of a line that could not be read may be a name that it gives."""
        if not isinstance(node, s.Invalid):
            return names
        self.in_sight[node] = names
        words = (word for word in re.findall(r"\w+", node.text) if word not in self.values)
        return {**{word: Local(word, "mistake", node.span) for word in words}, **names}

    def _note_changes(self, node: s.Statement) -> None:
        match node:
            case s.Assign(place) | s.Shuffle(place):
                self._change(place)
            case s.Clear(places) | s.Arrange(places) | s.Rotate(places):
                for place in places:
                    self._change(place)
            case s.Transfer(_, what, origin, target):
                self._change(origin if origin or target else what, overwrites=what is not None)
                self._change(target)
            case s.Deal(_, origin, target):
                self._change(origin, overwrites=False)
                self._change(target)

    def _change(self, place: s.Node | None, overwrites: bool = True) -> None:
        """What is overwritten is not thereby read; what is drawn on is."""
        changed = self.bindings.get(name) if (name := root(place)) else None
        if isinstance(changed, Local):
            changed.changes = True
            changed.reads -= overwrites
        elif isinstance(changed, d.Variable):
            self.changed.add(changed)


def root(place: s.Node | None) -> s.Name | None:
    """The variable of `hand[p]`."""
    while isinstance(place, s.Index):
        place = place.subject
    return place if isinstance(place, s.Name) else None


def _items(home: d.Component | d.Parameter) -> list[str]:
    if isinstance(home, d.Parameter):
        return [word.value for word in home.words or ()]
    return [item.name.value for item in home.items]


def code_of(declaration: d.Declaration) -> Iterable[s.Node | None]:
    match declaration:
        case d.Parameter():
            return declaration.type, declaration.default
        case d.Component():
            attributes = (each for item in declaration.items for each in item.attributes.values())
            return declaration.numbers, *declaration.size, *declaration.parts.values(), *attributes
        case d.Variable():
            return declaration.type, declaration.start
        case d.Definition(code=code) | d.Rule(rule=code) | d.Argument(source=code):
            return (code,)
        case d.Result():
            return declaration.score, *declaration.ties, declaration.team
        case d.Routine():
            return declaration.do, declaration.depth
        case d.Action():
            return (declaration.do,)
        case d.Event():
            return declaration.fields.values()
    return ()
