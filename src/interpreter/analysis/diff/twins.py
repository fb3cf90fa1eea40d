"""Plays the same moves in two games, and says how the two positions differ."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from interpreter.analysis.answers import FOR_REPORTS
from interpreter.analysis.stepping import after, step_cost, view_cost
from interpreter.diagnostics import Fault, IllegalMove
from interpreter.engine import CHANCE, State, views
from interpreter.game import Game
from interpreter.program import types as t
from interpreter.program.machine import Program

Kind = Literal["fault", "result", "turn", "moves", "odds", "view", "events"]
Json = dict[str, Any]
_Event = tuple[str, bool, bool, list[tuple[str, str] | None]]


@dataclass(frozen=True)
class Difference:
    """What each game has at that point, ready for JSON. `seat` chooses, sees or hears it.

    For `moves`, each side lists those that only it allows. For a `view`, `name` is the variable.
    A view or an event with no `seat` is an onlooker's. A fault counts even if both games have it.
    """

    kind: Kind
    a: Any
    b: Any
    seat: int | None = None
    name: str | None = None
    because: str | None = None  # why the other game refuses the first of those moves
    holds: tuple[str, str] | None = None  # what kind of value each has there, if that differs
    is_derived: bool = field(default=False, metadata=FOR_REPORTS)  # `name` is in the `view` section

    @property
    def both_fault(self) -> bool:
        return self.kind == "fault" and None not in (self.a, self.b)


Pair = tuple[State | Fault, State | Fault]


class Twins:
    """With `shared`, only the variables and events that both games have are compared."""

    def __init__(self, a: Game, b: Game, shared: bool = False) -> None:
        self.games = a, b
        self.spent = 0
        self._looking = (a.players + 1) * (view_cost(a.program) + view_cost(b.program))
        self.unshared = _shown(a) ^ _shown(b)
        self._viewers = [*range(a.players), None]
        self._kinds = _kinds(a.program), _kinds(b.program)
        self._ignored = self.unshared if shared else set()

    def start(self) -> Pair:
        return _start(self.games[0]), _start(self.games[1])

    def moves(self, pair: Pair) -> list[str]:
        """Of two positions that do not differ."""
        return [move.text for move in pair[0].options] if isinstance(pair[0], State) else []

    def play(self, pair: Pair, index: int) -> Pair:
        a, b = pair
        assert isinstance(a, State) and isinstance(b, State)
        move = a.options[index]
        if (twin := b.options[index]).text != move.text:
            twin = next(each for each in b.options if each.text == move.text)
        found: list[State | Fault] = []
        for state, own in ((a, move), (b, twin)):
            try:
                found.append(state := after(state, own))
            except Fault as fault:
                found.append(fault)
            self.spent += step_cost(state)
        return found[0], found[1]

    def key(self, pair: Pair) -> Hashable:
        return tuple(each.key() if isinstance(each, State) else None for each in pair)

    def differ(self, pair: Pair, look: bool = True) -> Difference | None:
        """Without `look`, the views are left out, since they cost the most."""
        a, b = pair
        if isinstance(a, Fault) or isinstance(b, Fault):
            faults = [str(each) if isinstance(each, Fault) else None for each in pair]
            return Difference("fault", faults[0], faults[1])
        return _in_play(a, b) or self._heard(a, b) or (self._seen(a, b) if look else None)

    def _heard(self, a: State, b: State) -> Difference | None:
        for seat in self._viewers if a.told or b.told else ():
            self.spent += 10
            one, other = self._events(a, seat), self._events(b, seat)
            if one != other:
                said = [[event["text"] for event in each.events(seat)] for each in (a, b)]
                if said[0] == said[1]:
                    said = [[*map(_spelt_out, each)] for each in (one, other)]
                return Difference("events", said[0], said[1], seat)
        return None

    def _events(self, state: State, seat: int | None) -> list[_Event]:
        """An argument's name is wording; its place, kind and value are not."""
        found = []
        for event, values in state.heard(seat):
            if ("events", event.name) not in self._ignored:
                shown = [
                    (_kind(state.program, f.type), f.type.show(v)) if v is not None else None
                    for f, v in zip(event.fields, values, strict=True)
                ]
                found.append((event.name, event.is_move, event.fleeting, shown))
        return found

    def _seen(self, a: State, b: State) -> Difference | None:
        self.spent += self._looking
        for seat in self._viewers:
            one, other = _view(a, seat), _view(b, seat)
            if isinstance(one, Fault) or isinstance(other, Fault):
                faults = [str(each) if isinstance(each, Fault) else None for each in (one, other)]
                return Difference("fault", faults[0], faults[1])
            if one["racing"] != other["racing"]:
                first, second = ({"actor": None, "racing": v["racing"]} for v in (one, other))
                return Difference("turn", first, second)
            for part in ("state", "view"):
                for name in one[part] | other[part]:
                    if found := self._entry(part, name, one[part], other[part]):
                        return replace(found, seat=seat)
        return None

    def _entry(self, part: str, name: str, one: Json, other: Json) -> Difference | None:
        if (part, name) in self._ignored:
            return None
        first, second = (kinds.get((part, name)) for kinds in self._kinds)
        if first is None and second is None:  # never seen in either
            return None
        # Python holds that 1 is true, and a view writes the second seat as 1.
        holds = (first, second) if first and second and first != second else None
        if not holds and one.get(name, ()) == other.get(name, ()):
            return None
        sides = [{name: each[name]} if name in each else {} for each in (one, other)]
        return Difference(
            "view", sides[0], sides[1], name=name, holds=holds, is_derived=part == "view"
        )


def _kind(program: Program, kind: t.Type) -> str:
    """What a seat can tell of a type. Its range and its name show only in the values."""
    if isinstance(kind, t.Per):
        return f"{_kind(program, kind.of)} per {_kind(program, kind.index).split()[-1]}"
    if isinstance(kind, t.Pile | t.List):
        return f"a collection, each {_kind(program, kind.of)}"
    plain = t.plain(kind)
    if isinstance(plain, t.Items):
        return "a seat" if plain is program.player else "an item"
    return str(plain)


def _kinds(program: Program) -> dict[tuple[str, str], str]:
    """Of all that a seat may ever see. A hidden pile or list still shows its size."""
    found = {}
    for name, each in program.variables.items():
        if each.visible.high:
            found["state", name] = _kind(program, each.type)
        elif not isinstance(t.innermost(each.type), t.Scalar):
            found["state", name] = ""
    for name, view in program.views.items():
        found["view", name] = _kind(program, views.view_type(view))
    return found


def _shown(game: Game) -> set[tuple[str, str]]:
    """What a seat may ever see or hear, other than moves."""
    events = (("events", name) for name, each in game.program.events.items() if not each.is_move)
    return {*_kinds(game.program), *events}


def _spelt_out(event: _Event) -> str:
    name, _, fleeting, values = event
    arguments = ", ".join(f"{each[1]} as {each[0]}" if each else "?" for each in values)
    return f"{name}({arguments}){', fleeting' if fleeting else ''}."


def _view(state: State, seat: int | None) -> Json | Fault:
    try:
        return state.view(seat)
    except Fault as fault:
        return fault


def _start(game: Game) -> State | Fault:
    try:
        return game.start()
    except Fault as fault:
        return fault


def _in_play(a: State, b: State) -> Difference | None:
    if a.over or b.over:
        if _ending(a) == _ending(b):
            return None
        return Difference("result", _result(a), _result(b))
    if (a.actor, a.racing) != (b.actor, b.racing):
        return Difference("turn", _turn(a), _turn(b))
    if a.options == b.options and a.weights == b.weights:
        return None
    if a.actor == CHANCE:
        odds = [{move.text: str(p) for move, p in each.odds().items()} for each in (a, b)]
        return None if odds[0] == odds[1] else Difference("odds", odds[0], odds[1])
    texts = [dict.fromkeys(move.text for move in each.options) for each in (a, b)]
    only_a, only_b = ([m for m in own if m not in other] for own, other in (texts, texts[::-1]))
    if not only_a and not only_b:
        return None
    because = _refusal(b, only_a[0]) if only_a else _refusal(a, only_b[0])
    return Difference("moves", only_a, only_b, a.actor, because=because)


def _ending(state: State) -> object:
    aims_low = state.program.best == "lowest"  # which tells even where it changes no winner
    return state.over, state.winners, state.scores, state.ending, aims_low, state.teams


def _result(state: State) -> dict[str, Any] | None:
    found: Json = {"winners": state.winners, "scores": state.scores, "text": state.outcome()}
    found |= {"teams": state.teams} if state.teams else {}
    return {**found, "best": state.program.best} if state.over else None


def _turn(state: State) -> dict[str, Any]:
    return {"actor": None if state.actor == CHANCE else state.actor, "racing": state.racing}


def _refusal(state: State, move: str) -> str | None:
    try:
        state.legal(move)
    except IllegalMove as reason:
        return str(reason)
    return None
