"""Runs the search within its limits, and reads off the answer."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NoReturn

from interpreter.analysis.solve import values
from interpreter.analysis.solve.best import BestPlay
from interpreter.analysis.solve.graph import components
from interpreter.analysis.solve.preconditions import Preconditions
from interpreter.analysis.solve.size import too_large
from interpreter.analysis.stepping import after
from interpreter.diagnostics import error
from interpreter.engine import CHANCE, Move, State
from interpreter.game import Game

DIGITS = 2_000  # where positions recur, fractions lengthen fast, and arithmetic slows with them
REFINING = 25  # how much dearer best play is where positions recur, and need several passes
LONGEST_LINE = 200
_TOO_LONG = 10**DIGITS


@dataclass(frozen=True)
class Solution:
    """`moves` is the mean length, draws included, or None if a game may go on for ever.

    `line` has the actor of each move. It follows the likeliest outcome of each draw.
    """

    positions: int
    wins: list[Fraction]
    scores: list[Fraction]
    draws: Fraction
    lost: Fraction
    endless: Fraction
    moves: Fraction | None
    line: list[tuple[int, Move]] | None
    ending: str  # how the line ends, if it does

    def to_json(self) -> dict[str, Any]:
        line = None if self.line is None else [str(move) for _, move in self.line]
        return {key: value for key, value in vars(self).items() if key != "ending"} | {"line": line}


def solve(
    game: Game, best: bool = False, progress: Callable[[int, int], object] = lambda done, most: None
) -> Solution:
    """Raises `OptionError` if the game has no best play, and `RulesError` past a limit."""
    limit, positions, steps = game.program.limits.positions, 0, 0

    def refuse(reason: str, most: int) -> NoReturn:
        say = game.words.phrase
        hint = say("report_too_big_hint", command="`rulesrun simulate`", option="`--set`")
        if reason != "digits":
            hint += " " + say("report_raise_limit", option="`--limit positions=N`")
        raise error(game.model.flow.span, say(f"report_too_big_{reason}", count=most), hint)

    def met(state: State) -> None:
        nonlocal positions
        positions += 1
        if positions > limit:
            refuse("positions", limit)
        if positions % 1000 == 0:
            progress(positions, limit)
        if preconditions:
            preconditions.check(state)

    def spend(more: int) -> None:
        nonlocal steps
        steps += more
        if steps > limit:
            refuse("steps", limit)

    preconditions = Preconditions(game) if best else None
    start = game.start()
    if (most := too_large(start, limit, REFINING if best else 1)) is not None:
        refuse("slow_sample" if most < limit else "sample", most)
    play = BestPlay(game, spend) if best else values.RandomPlay(game.players, spend)
    for component in components(start, play.values, met):
        play.settle(component)
        if any(max(map(abs, play.values[key])) >= _TOO_LONG for key in component):
            refuse("digits", DIGITS)
    vector = play.values[start.key()]
    value = [Fraction(each, vector[0]) for each in vector]
    line, ending = _line(start, play) if isinstance(play, BestPlay) else (None, "")
    return Solution(
        positions,
        wins=value[values.WINS : -game.players],
        scores=value[-game.players :],
        draws=value[values.DRAWN],
        lost=value[values.LOST],
        endless=value[values.ENDLESS],
        moves=None if value[values.ENDLESS] else value[values.MOVES],
        line=line,
        ending=ending,
    )


def _line(state: State, play: BestPlay) -> tuple[list[tuple[int, Move]], str]:
    """Best moves, up to the end or to a position that has been seen before."""
    line: list[tuple[int, Move]] = []
    seen = set()
    while (actor := state.actor) is not None and state.key() not in seen:
        seen.add(state.key())
        if len(line) == LONGEST_LINE:
            break
        if actor == CHANCE:
            keys = [after(state, move).key() for move in state.options]
            ranks = [(key not in seen, w) for key, w in zip(keys, state.weights, strict=True)]
            likeliest = [i for i, rank in enumerate(ranks) if rank == max(ranks)]
            pick = likeliest[len(likeliest) // 2]  # a die's lowest face tends to lead nowhere
        else:
            pick = play.choices[state.key()]
        line.append((actor, state.options[pick]))
        state = after(state, state.options[pick])
    return line, state.outcome()
