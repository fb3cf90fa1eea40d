"""Counts below each first move, on either engine.

A move is an entry of `State.moves`. So each outcome of a draw counts once, however likely it is,
and sealed choices count one seat after the other. The last move of a sequence is never played.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from interpreter import native
from interpreter.analysis.workers import Progress
from interpreter.diagnostics import Fault
from interpreter.engine import Move, State
from interpreter.game import EngineNotice, Game

DEEPEST = 1_000
Counter = Callable[[int], list[int]]  # gives the counts below the first move with that place


@dataclass(frozen=True)
class Counts:
    """Both have a number for each length from 1. `divide` has them for each first move."""

    counts: list[int]
    divide: dict[str, list[int]]
    engine: str


def perft(
    game: Game,
    start: State,
    depth: int,
    engine: str = "native",
    progress: Progress = lambda done, planned: None,
) -> Counts:
    """Raises the first `Fault` that it meets, with the moves that lead there."""
    if engine == "native" and not native.available():
        notice = game.words.phrase("report_slow_for_library", library="llvmlite")
        warnings.warn(notice, EngineNotice, stacklevel=2)
        engine = "reference"
    divide = {move.text: [1] for move in start.moves()}
    if divide and depth > 1:
        below = _native(game, start, depth) if engine == "native" else partial(_walk, start, depth)
        for done, move in enumerate(start.moves()):
            progress(done, len(divide))
            divide[move.text] += below(done)
    counts = [sum(each[level] for each in divide.values()) for level in range(depth)]
    return Counts(counts, divide, engine)


def _after(state: State, line: Sequence[Move]) -> State:
    """Plays the last move of the line."""
    child = state.copy()
    try:
        child.play(line[-1])
    except Fault as fault:
        cause, moves = fault.diagnostics[0], ", ".join(move.text for move in line)
        raise Fault(cause._replace(message=f"{cause.message}, after the moves: {moves}")) from None
    return child


def _native(game: Game, start: State, depth: int) -> Counter:
    from interpreter.native.perft import Perft

    compiled = Perft(game.program, depth)

    def below(first: int) -> list[int]:
        (counts, fault), state, line = compiled.walk(start, first), start, list[Move]()
        for number in fault or ():  # the reference engine has the words for it
            line = [*line, state.moves()[number]]
            state = _after(state, line)
        assert fault is None, "only the native engine faults here"
        return counts

    return below


def _walk(start: State, depth: int, first: int) -> list[int]:
    def children(state: State, line: list[Move]) -> Iterator[tuple[State, list[Move]]]:
        for move in state.moves():
            yield _after(state, longer := [*line, move]), longer

    line = [start.moves()[first]]
    counts, levels = [0] * (depth - 1), [iter([(_after(start, line), line)])]
    while levels:
        if (reached := next(levels[-1], None)) is None:
            levels.pop()
            continue
        counts[len(levels) - 1] += len(reached[0].moves())
        if len(levels) < len(counts):
            levels.append(children(*reached))
    return counts
