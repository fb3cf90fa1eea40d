"""Sealed moves in any order, as people make them at a table.

The engine asks the seats of a sealed round one after another, all on the same position. So a later
seat's legal moves can be found now, by letting a copy of the game take any move for the seats
before it. Its move then waits in `sealed` until the engine asks for it.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress

from interpreter.diagnostics import Fault
from interpreter.engine import Move, State
from interpreter.engine.unlisted import Unlisted
from interpreter.play.timeline import News, Timeline
from interpreter.program.machine import Ask, Mark


class _Opened(Exception):
    """The round's first move is about to take effect."""


def _stop_at_action(mark: Mark, memory: object) -> None:
    if mark.kind == "action":
        raise _Opened


def _is_sealing(state: State) -> bool:
    return isinstance(stop := state.stop, Ask) and stop.manner == "sealed" and not state.over


def _round(state: State) -> dict[int, State]:
    """Where each seat that the engine has yet to ask in this round will stand."""
    found: dict[int, State] = {}
    with suppress(_Opened, Fault):
        while _is_sealing(state) and (seat := state.actor) is not None and seat not in found:
            found[seat], state = state.copy(), state.copy()
            state.tracer, offer = _stop_at_action, state.offer
            state.play(offer.nth(0) if isinstance(offer, Unlisted) else offer[0])
    return found


class SealingTimeline(Timeline):
    """`sealed` has the moves of the round that is under way, by seat."""

    def _begin(self) -> None:
        self.sealed: dict[int, Move] = {}
        self._asking: dict[int, State] | None = None
        self._opened = False
        super()._begin()

    def _trace(self, mark: Mark, memory: object) -> None:
        super()._trace(mark, memory)
        self._opened = self._opened or mark.kind == "action"

    def _step(self, move: Move) -> None:
        seat, self._opened = self.state.actor if _is_sealing(self.state) else None, False
        super()._step(move)
        self._asking = None
        if self._opened:
            self.sealed = {}
        elif seat is not None:
            self.sealed[seat] = move

    @property
    def _unasked(self) -> dict[int, State]:
        if self._asking is None:
            self._asking = _round(self.state) if _is_sealing(self.state) else {}
        return self._asking

    @property
    def sealing(self) -> list[int]:
        """The seats that have yet to choose."""
        return [seat for seat in self._unasked if seat not in self.sealed]

    @property
    def early(self) -> dict[int, Move]:
        """The sealed moves that are not in the history yet."""
        return {seat: move for seat, move in self.sealed.items() if seat in self._unasked}

    def asked(self, seat: int) -> State | None:
        if seat in self.sealed:
            return None
        return self._unasked.get(seat) or super().asked(seat)

    def question(self, seat: int) -> Ask | None:
        if seat in self.sealed:
            return None
        return (
            self._unasked[seat].snapshot()[0] if seat in self._unasked else super().question(seat)
        )

    def act(self, moves: Iterable[Move]) -> Iterator[News]:
        """Goes on with the moves that were sealed early. One that faults is asked for again."""
        yield from super().act(moves)
        while (seat := self.state.actor) in self.sealed:
            yield from super().act([self.sealed.pop(seat)])
