"""A game's past, shared between copies, and what each seat has observed of it."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeVar

from interpreter.adapters.encoding import Encoding, Floats, encoding
from interpreter.engine import Heard, Move, State
from interpreter.game import Game
from interpreter.program.machine import Ask

T = TypeVar("T")


class Moment(NamedTuple):
    """A step at which a seat was told something, or saw something change."""

    before: Moment | None
    seen: Floats
    heard: list[Heard]


class _Text(NamedTuple):
    before: _Text | None
    seen: dict[str, Any]
    line: str


class History:
    """Never changes once made. `state` must not be played on.

    A step that a seat cannot notice leaves no trace in what it recalls, so not even their number
    leaks.
    """

    __slots__ = ("_recalled", "before", "encoding", "state")

    def __init__(
        self, shared: Encoding, before: History | None = None, move: Move | str = ""
    ) -> None:
        self.encoding, self.before = shared, before
        self.state: State = before.state.copy() if before else shared.start()
        if before:
            self.state.play(move)
        self._recalled: dict[tuple[object, int | None], Any] = {}

    def __deepcopy__(self, memo: object) -> History:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return _replayed, (self.encoding, [*map(str, self.state.history())])

    def _recall(self, add: Callable[[History, int | None, T | None], T], seat: int | None) -> T:
        """Folds `add` over the line from the start, and keeps each result where it belongs."""
        key, line, at = (add, seat), list[History](), self
        while key not in at._recalled and at.before:
            line.append(at)
            at = at.before
        if key not in at._recalled:
            at._recalled[key] = add(at, seat, None)
        recalled: T = at._recalled[key]
        for each in reversed(line):
            recalled = each._recalled[key] = add(each, seat, recalled)
        return recalled

    def moments(self, seat: int | None) -> Iterator[Moment]:
        """The latest first."""
        moment: Moment | None = self._recall(_moment, seat)
        while moment:
            yield moment
            moment = moment.before

    def observed(self, seat: int | None) -> str:
        """A line for each moment."""
        lines = []
        text: _Text | None = self._recall(_text, seat)
        while text:
            lines.append(text.line)
            text = text.before
        return "\n".join(reversed(lines))


def _moment(past: History, seat: int | None, before: Moment | None) -> Moment:
    seen, heard = past.encoding.vector(past.state, seat), past.state.heard(seat)
    if before and not heard and seen.tobytes() == before.seen.tobytes():
        return before
    return Moment(before, seen, heard)


def _text(past: History, seat: int | None, before: _Text | None) -> _Text:
    state, earlier = past.state, before.seen if before else {}
    view = state.view(seat)
    seen = {
        f"{part}.{k}": v for part in ("state", "view") for k, v in view.pop(part).items()
    } | view
    told = [[event["name"], *event["values"].values()] for event in state.events(seat)]
    changed = {name: value for name, value in seen.items() if earlier.get(name, ()) != value}
    if state.actor == seat and isinstance(ask := state.decision, Ask) and _betrays(ask):
        changed["legal"] = sorted(past.encoding.legal(state))
    if before and not told and not changed:
        return before
    return _Text(before, seen, json.dumps([*told, changed], ensure_ascii=False))


def _betrays(ask: Ask) -> bool:
    """Whether the legal moves may tell their seat something that it does not see."""
    arguments = [argument for choice in ask.choices for argument in choice.arguments]
    tests = [c.requirements for c in ask.choices] + [a.requirements for a in arguments]
    return any(a.secret for a in arguments) or any(r.secret for each in tests for r in each)


def _replayed(source: Encoding | Game, moves: list[str]) -> History:
    """The first release serialised a `Game` here."""
    shared = encoding(source, "native") if isinstance(source, Game) else source
    history = History(shared)
    for move in moves:
        history = History(shared, history, move)
    return history
