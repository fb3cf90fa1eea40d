"""Shortens a game that goes wrong, by leaving moves out for as long as it still does."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from interpreter.diagnostics import Diagnostic, Fault
from interpreter.engine import Move, State
from interpreter.engine.unlisted import Unlisted
from interpreter.game import Game
from interpreter.program.machine import Mark
from interpreter.testing.probes import inspect

EFFORT = 40_000  # moves to try out, which is a second or two


class Shortened(NamedTuple):
    moves: list[Move]
    fault: Diagnostic


class _Position(NamedTuple):
    state: State
    in_flow: bool


def shrink(game: Game, moves: list[Move], fault: Diagnostic) -> Shortened | None:
    """None if the moves alone do not bring the fault about, as when it lies in a bot."""
    replayer = _Replayer(game, fault)
    try:
        start = replayer.start()
    except Fault as early:
        return Shortened([], early.diagnostics[0])
    best = replayer.attempt(start, moves, thorough=False) or replayer.attempt(start, moves)
    replayer.effort, longest = EFFORT, len(moves) + 1
    while best and len(best.moves) < longest:
        longest = len(best.moves)
        for size in _sizes(longest, game.players):
            best = replayer.sweep(start, best, size)
    return best


def _sizes(length: int, players: int) -> list[int]:
    """Halves, quarters and so on; then every size up to a round of turns with a draw each."""
    halves = {length >> n for n in range(1, length.bit_length())}
    return sorted(halves | set(range(1, 2 * players + 1)), reverse=True)


class _Replayer:
    def __init__(self, game: Game, fault: Diagnostic) -> None:
        self.game, self.place = game, fault.span
        self.effort, self.in_flow, self.thorough = EFFORT, False, False

    def _trace(self, mark: Mark, memory: object) -> None:
        self.in_flow = self.in_flow or mark.kind == "flow"

    def start(self) -> _Position:
        state = State.start(self.game, self._trace)
        inspect(state, self.in_flow)
        return _Position(state, self.in_flow)

    def sweep(self, start: _Position, best: Shortened, size: int) -> Shortened:
        """Tries without each run of `size` moves. What comes before the run is played just once."""
        here, kept = start._replace(state=start.state.copy()), 0
        while kept + size <= len(best.moves) and self.effort > 0:
            found = self.attempt(here, best.moves[kept + size :], self.thorough)
            if found and kept + len(found.moves) < len(best.moves):
                best = found._replace(moves=best.moves[:kept] + found.moves)
                continue
            stride = max(1, size // 4)
            if kept + stride >= len(best.moves):
                break
            self.in_flow = here.in_flow
            for move in best.moves[kept : kept + stride]:
                here.state.play(move)
            here, kept = here._replace(in_flow=self.in_flow), kept + stride
        return best

    def attempt(
        self, start: _Position, moves: Iterable[Move], thorough: bool = True
    ) -> Shortened | None:
        """Skips the moves that are no longer legal, and makes up the draws that are missing."""
        state, self.in_flow, self.thorough = start.state.copy(), start.in_flow, thorough
        played: list[Move] = []

        def play(move: Move) -> None:
            played.append(move)
            state.play(move)
            inspect(state, self.in_flow, thorough)

        try:
            for move in moves:
                self.effort -= 1
                if state.weights and move not in state.options and not state.over:
                    play(state.options[0])
                if state.over:
                    break
                offer = state.offer
                if offer.allows(move) if isinstance(offer, Unlisted) else move in offer:
                    play(move)
        except Fault as fault:
            if fault.diagnostics[0].span == self.place:
                return Shortened(played, fault.diagnostics[0])
        return None
