"""Plays the same moves in two games, and says how the two positions differ."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, Literal

from interpreter.analysis.stepping import after, step_cost, view_cost
from interpreter.diagnostics import Fault, IllegalMove
from interpreter.engine import CHANCE, State, views
from interpreter.game import Game

Kind = Literal["fault", "result", "turn", "moves", "odds", "view", "events"]


@dataclass(frozen=True)
class Difference:
    """What each game has at that point, ready for JSON. `seat` chooses, sees or hears it.

    For `moves`, each side lists those that only it allows. For a `view`, `name` is the variable.
    """

    kind: Kind
    a: Any
    b: Any
    seat: int | None = None
    name: str | None = None
    because: str | None = None  # why the other game refuses the first of those moves


Pair = tuple[State | Fault, State | Fault]


class Twins:
    """With `shared`, only the variables and events that both games have are compared."""

    def __init__(self, a: Game, b: Game, shared: bool = False) -> None:
        self.games = a, b
        self.spent = 0
        self._looking = a.players * (view_cost(a.program) + view_cost(b.program))
        self.unshared = _shown(a) ^ _shown(b)
        self._ignored = self.unshared if shared else set()

    def start(self) -> Pair:
        return _start(self.games[0]), _start(self.games[1])

    def moves(self, pair: Pair) -> list[str]:
        """Of two positions that do not differ. A fault in both games ends them."""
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
            return None if all(faults) else Difference("fault", faults[0], faults[1])
        return _in_play(a, b) or self._heard(a, b) or (self._seen(a, b) if look else None)

    def _heard(self, a: State, b: State) -> Difference | None:
        for seat in range(self.games[0].players) if a.told or b.told else ():
            self.spent += 10
            if self._events(a, seat) != self._events(b, seat):
                said = [[event["text"] for event in each.events(seat)] for each in (a, b)]
                return Difference("events", said[0], said[1], seat)
        return None

    def _events(self, state: State, seat: int) -> list[tuple[Any, ...]]:
        found = []
        for event, values in views.heard(state.told, seat):
            if ("events", event.name) not in self._ignored:
                pairs = zip(event.fields, values, strict=True)
                shown = [None if value is None else f.type.show(value) for f, value in pairs]
                found.append((event.name, event.fleeting, *shown))
        return found

    def _seen(self, a: State, b: State) -> Difference | None:
        self.spent += self._looking
        for seat in range(self.games[0].players):
            one, other = a.view(seat), b.view(seat)
            for part in ("state", "view"):
                for name in one[part] | other[part]:
                    both = name in one[part] and name in other[part]
                    if (part, name) in self._ignored or not (both or (part, name) in self.unshared):
                        continue
                    if not both or one[part][name] != other[part][name]:
                        first, second = (
                            {name: v[part][name]} if name in v[part] else {} for v in (one, other)
                        )
                        return Difference("view", first, second, seat, name)
        return None


def _shown(game: Game) -> set[tuple[str, str]]:
    """What a seat may ever see or hear, other than moves."""
    program = game.program
    return {
        *(("state", name) for name, each in program.variables.items() if each.visible.high),
        *(("view", name) for name in program.views),
        *(("events", name) for name, each in program.events.items() if not each.is_move),
    }


def _start(game: Game) -> State | Fault:
    try:
        return game.start()
    except Fault as fault:
        return fault


def _in_play(a: State, b: State) -> Difference | None:
    if a.over or b.over:
        first, second = _result(a), _result(b)
        endings = [each.cells(each.runner.program.ending) for each in (a, b)]
        if (a.over, a.winners, a.scores, endings[0]) == (b.over, b.winners, b.scores, endings[1]):
            return None
        return Difference("result", first, second)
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


def _result(state: State) -> dict[str, Any] | None:
    found = {"winners": state.winners, "scores": state.scores, "text": state.outcome()}
    return found if state.over else None


def _turn(state: State) -> dict[str, Any]:
    return {"actor": None if state.actor == CHANCE else state.actor, "racing": state.racing}


def _refusal(state: State, move: str) -> str | None:
    try:
        state.legal(move)
    except IllegalMove as reason:
        return str(reason)
    return None
