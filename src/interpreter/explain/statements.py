"""Retells statements as indented steps."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple, assert_never

from interpreter.explain.expressions import Reteller
from interpreter.explain.prose import capital, tidy
from interpreter.model import declarations as d
from interpreter.program import types as t
from interpreter.syntax import tree as s
from interpreter.wording.words import follow

ASSIGNMENTS = {"=": "assign", "+=": "raise", "-=": "lower"}
WORDS = ("again", "break", "draw", "finish", "stop")
Loop = s.While | s.Repeat | s.For | s.Turns


class Step(NamedTuple):
    depth: int
    text: str
    ends_game: bool = False
    otherwise: bool = False  # it means nothing without the step before it at its depth


class StepReteller(Reteller):
    def steps(self, block: s.Block, depth: int = 0) -> Iterator[Step]:
        for node in block.statements:
            if isinstance(node, s.If):
                yield from self._branches(node, depth)
                continue
            ends = isinstance(node, s.Outcome) or (
                isinstance(node, s.Run) and self.names.built_in(node.call) in ("draw", "finish")
            )
            if isinstance(node, Loop):
                yield Step(depth, capital(self._loop(node)))
                yield from self.steps(node.body, depth + 1)
            else:
                yield Step(depth, capital(self._sentence(node)), ends)

    def _branches(self, node: s.If, depth: int) -> Iterator[Step]:
        for arm in node.arms:
            is_later = arm is not node.arms[0]
            said = self.say("elif" if is_later else "if", self.test(arm.test, inner=True))
            yield Step(depth, said, otherwise=is_later)
            yield from self.steps(arm.body, depth + 1)
        if node.otherwise:
            yield Step(depth, self.say("else"), otherwise=True)
            yield from self.steps(node.otherwise, depth + 1)

    def _loop(self, node: Loop) -> str:
        match node:
            case s.While(test, _, is_until):
                return self.say("until_loop" if is_until else "while_loop", self._condition(test))
            case s.Repeat(rounds):
                return self._form("repeat", self.amount(rounds) if rounds else None)
            case s.For(clause):
                each = self.each(clause, "loop")
                only = self._condition(clause.filters[0].test) if clause.filters else None
                return self._form("for_loop", each, "", only)
            case s.Turns(first, until):
                for player in self.names.model.locals(node):
                    self.names.ranges_over(player, None)
                start = self._seats(first) if first else None
                return self._form("turns", start, self._condition(until) if until else None)
            case _:
                assert_never(node)

    def _sentence(self, node: s.Statement) -> str:
        assert not isinstance(node, s.If | Loop)
        say, part = self.say, self._part
        match node:
            case s.Assign(target, operator, value):
                constant = self.names.built_in(value)
                if constant in ("true", "false"):
                    return say(f"assign_{constant}", self.value(target))
                if constant == "none":
                    return say("clear", self.value(target))
                return say(ASSIGNMENTS[operator.text], self.value(target), self.value(value))
            case s.Let(name, _, value):
                return say("let", self.names.declared(name), self.value(value))
            case s.Run(call):
                if self.names.built_in(call) in WORDS:
                    return say(f"do_{call.text}")
                if node.arguments:
                    step = self.names.declared(node.name)
                    return say("run_with", step, self.together(node.arguments))
                return say("run", self.names.declared(node.name))
            case s.Tell(event, audience):
                hearers = part(audience) if audience else None
                return self._form("tell", self._announcement(event), hearers)
            case s.Clear(places):
                return say("clear", self._places(places))
            case s.Arrange(places):
                return say("arrange", self._places(places))
            case s.Shuffle(place):
                return say("shuffle", part(place))
            case s.Rotate(places, over, by):
                some = part(over) if over else None
                return self._form("rotate", self._places(places), some, part(by))
            case s.Transfer("move", None, origin, target) if origin and target:
                return self._form("move", part(origin), None, part(target))
            case s.Transfer(verb, what, origin, target):
                return say(verb, *(part(each) for each in (what, origin, target) if each))
            case s.Deal(number, origin, target):
                return say("deal", self.amount(number), part(origin), part(target))
            case s.Ask(who, offers, at_once):
                if at_once:
                    return say("sealed", part(who), self._offers(offers))
                return say("ask", self._seats(who), self._offers(offers))
            case s.Race(who, offers, until):
                return say("race", part(who), self._offers(offers), self._condition(until))
            case s.GiveTurn(seat):
                return say("give", self._seats(seat))
            case s.Outcome(verb, seats):
                return say(verb, self._seats(seats))
            case s.Invalid():
                return tidy(node.text)
            case _:
                assert_never(node)

    def _form(self, key: str, *parts: str | None) -> str:
        """Each optional part that is left out has a phrase of its own: `turns_no_a`."""
        missing = (f"_no_{gap}" for gap, part in zip("abc", parts, strict=False) if part is None)
        return self.say(key + "".join(missing), *(part or "" for part in parts))

    def _condition(self, node: s.Expression) -> str:
        return self.test(node, inner=True)

    def _part(self, node: s.Expression) -> str:
        if isinstance(node, s.Group) and self.selection(node.inner):
            return self.value(node.inner)
        return f"({self.value(node)})" if isinstance(node, s.Conditional) else self.value(node)

    def _seats(self, node: s.Expression) -> str:
        if isinstance(node, s.Number):
            return tidy(self.names.words.player(int(node.text) - 1))
        return self._part(node)

    def _places(self, places: Sequence[s.Expression]) -> str:
        return self.names.words.listing([*map(self.value, places)])

    def _offers(self, offers: Sequence[s.Offer]) -> str:
        each = [self.chain("or", [*map(self.names.declared, offer.actions)]) for offer in offers]
        return self.chain("otherwise", each)

    def _announcement(self, told: s.Run) -> str:
        """The event's own sentence, with what fills each gap in square brackets."""
        names = self.names
        event = names.model.binding(told.name) if isinstance(told.name, s.Name) else None
        if not isinstance(event, d.Event) or not (template := names.words.template(event.name)):
            return self.called(told.name, told.arguments)

        def gap(kind: t.Scalar, argument: s.Expression, path: str) -> str:
            said, attributes = self.value(argument), len(follow(kind, path)[0])
            for attribute in path.split(".")[:attributes]:
                said = self.say("index", names.word(attribute), said)
            return f"[{said}]"

        fields = zip(names.events[event.name].fields, told.arguments, strict=False)
        gaps = {field.name: partial(gap, field.type, argument) for field, argument in fields}
        return self.say("quoted", names.words.fill(tidy(template), gaps))
