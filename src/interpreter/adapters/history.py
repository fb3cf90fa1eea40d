"""A game's past, shared between copies, and what each seat has observed of it."""

from __future__ import annotations

import json
from typing import Any

from interpreter.engine import Move, State
from interpreter.game import Game


class History:
    """Never changes once made. `state` must not be played on."""

    def __init__(self, game: Game, before: History | None = None, move: Move | str = "") -> None:
        self.game, self.before, self.move = game, before, str(move)
        self.state: State = before.state.copy() if before else game.start()
        if before:
            self.state.play(move)
        self._seen: dict[int | None, tuple[dict[str, Any], str]] = {}

    def __deepcopy__(self, memo: object) -> History:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return _replayed, (self.game, self.moves())

    def _line(self) -> list[History]:
        line = [self]
        while line[-1].before:
            line.append(line[-1].before)
        return line[::-1]

    def moves(self) -> list[str]:
        return [each.move for each in self._line()[1:]]

    def observed(self, seat: int | None) -> str:
        """A line for each moment at which the seat was told something or saw something change.

        A step that the seat cannot notice leaves no line, so not even their number leaks.
        """
        earlier: dict[str, Any] = {}
        lines = []
        for each in self._line():
            if seat not in each._seen:
                each._seen[seat] = _news(each.state, seat, earlier)
            earlier, news = each._seen[seat]
            lines.append(news)
        return "\n".join(filter(None, lines))


def _news(state: State, seat: int | None, earlier: dict[str, Any]) -> tuple[dict[str, Any], str]:
    view = state.view(seat)
    seen = {
        f"{part}.{k}": v for part in ("state", "view") for k, v in view.pop(part).items()
    } | view
    told = [[event["name"], *event["values"].values()] for event in state.events(seat)]
    changed = {name: value for name, value in seen.items() if earlier.get(name, ()) != value}
    return seen, json.dumps([*told, changed], ensure_ascii=False) if told or changed else ""


def _replayed(game: Game, moves: list[str]) -> History:
    history = History(game)
    for move in moves:
        history = History(game, history, move)
    return history
