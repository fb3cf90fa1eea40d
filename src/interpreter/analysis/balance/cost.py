"""Roughly how long a game between searching bots takes.

It is worked out and never timed, since the same command must give the same report twice. The
yardstick is how many Python calls the reference engine makes in a random game, which goes with the
time of both engines far better than the number of moves does.
"""

from __future__ import annotations

import sys
from dataclasses import dataclass
from itertools import islice

from interpreter.diagnostics import Fault
from interpreter.engine.autoplay import positions
from interpreter.play.lineup import Lineup
from interpreter.play.match import Match
from interpreter.program.secrets import first_secret
from interpreter.program.totals import Totals

COUNTED_POSITIONS = 300
GAME, MOVE, DECISION, SIMULATION = 3e-4, 1e-5, 5e-5, 4e-7  # the seconds for each
CALL, NATIVE_CALL = 2e-7, 1.6e-10  # and for a call: on the reference engine, and in a simulation
# To guess at the secrets: for a simulation, and at a decision in a game of so many moves.
STIRRING, GUESSING, LONG = 4e-6, 2e-3, 1_000
HABIT = 1.4  # how much longer a game takes after practice
PRACTICE_MOVE, PRACTICE_CALL = 2e-7, 2e-10


@dataclass(frozen=True)
class Cost:
    decisions: float  # in a random game
    unsearched: float  # between the rule file's bots, on the reference engine
    fixed: float
    for_simulation: float
    of_practice: float  # for one game of it

    def seconds(self, simulations: int, practice: int = 0) -> float:
        if not simulations:
            return self.unsearched
        return (self.fixed + simulations * self.for_simulation) * (HABIT if practice else 1)


def cost(lineup: Lineup, pilot: Totals) -> Cost:
    """`pilot` are some games of this lineup of random bots."""
    program = lineup.game.program
    moves, decisions = (
        each.total / pilot.finished if pilot.finished else program.limits.game_moves
        for each in (pilot.moves, pilot.decisions)
    )
    calls = moves * _calls_for_a_move(lineup)
    stirring, guessing = STIRRING, GUESSING * min(1, moves / LONG) ** 2
    if not first_secret(program):
        stirring = guessing = 0
    fixed = GAME + moves * MOVE + decisions * (DECISION + guessing)
    simulation = decisions * (SIMULATION + stirring + calls * NATIVE_CALL)
    practice = (moves + 1) * PRACTICE_MOVE + calls * PRACTICE_CALL
    return Cost(decisions, GAME + calls * CALL, fixed, simulation, practice)


def _calls_for_a_move(lineup: Lineup) -> float:
    calls, profiler = 0, sys.getprofile()

    def count(frame: object, event: str, argument: object) -> None:
        nonlocal calls
        calls += event == "call"

    def play() -> int:
        return sum(1 for _ in islice(positions(Match(lineup, 0)), COUNTED_POSITIONS))

    try:
        moves = play()  # the first time also builds the closures
        sys.setprofile(count)
        play()
    except Fault:
        return 0
    finally:
        sys.setprofile(profiler)
    return calls / moves
