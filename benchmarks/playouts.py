"""Uniformly random playouts, ours beside OpenSpiel's: one core, CPU time, medians.

The two take turns, so that both meet the same load. OpenSpiel's loop runs wholly in C++: an MCTS
bot of one simulation, whose evaluator plays all the rollouts.

    python benchmarks/playouts.py [GAME ...]
"""

from __future__ import annotations

import statistics
import sys
import time
from collections.abc import Callable

import pyspiel
from _process import RULESRUN, measure

import interpreter
from interpreter import native
from interpreter.engine import batch
from interpreter.play.lineup import Lineup

Play = Callable[[int], object]

ROUNDS = 5
SECONDS = 0.25  # for each side in each round

# Our file: OpenSpiel's game, and the least ratio that we accept.
CLASSICS = {
    "tictactoe": ("tic_tac_toe", 4),
    "connectfour": ("connect_four", 9),
    "breakthrough": ("breakthrough", 3),
    "othello": ("othello", 6),
    "pig": ("pig", 3),
}
WITH_BOTS = ("kleinemagier", "hexherbei")


def rates(*sides: Play) -> list[float]:
    """For each side, the median of its rounds, in units a CPU second."""

    def timed(play: Play, count: int) -> float:
        began = time.process_time()
        play(count)
        return time.process_time() - began

    counts = []
    for play in sides:
        count = 1
        while (taken := timed(play, count)) < SECONDS / 8:
            count *= 4
        counts.append(max(1, round(count * SECONDS / taken)))
    rounds = [
        [count / timed(play, count) for play, count in zip(sides, counts, strict=True)]
        for _ in range(ROUNDS)
    ]
    return [statistics.median(side) for side in zip(*rounds, strict=True)]


def program(name: str, bot: str):
    return Lineup(interpreter.load(f"{name}.yaml"), [bot]).game.program


def ours(name: str, bot: str = "random") -> Play:
    compiled = native.compile(program(name, bot))
    compiled.run(1, 0, 1)  # compiles
    return lambda games: compiled.run(1, 0, games)


def reference(name: str, bot: str = "random") -> Play:
    seated = program(name, bot)
    return lambda games: batch.run(seated, 1, 0, games, False)


def openspiel(name: str) -> Play:
    game = pyspiel.load_game(name)

    def play(games: int) -> None:
        evaluator = pyspiel.RandomRolloutEvaluator(games, 1)
        bot = pyspiel.MCTSBot(game, evaluator, 2, 1, 100, False, 1, False)
        bot.mcts_search(game.new_initial_state())

    return play


def openspiel_in_python(name: str) -> Play:
    import random

    import open_spiel.python.games.tic_tac_toe  # noqa: F401  (registers the game)

    game, choice = pyspiel.load_game(name), random.Random(1).choice

    def play(games: int) -> None:
        for _ in range(games):
            state = game.new_initial_state()
            while not state.is_terminal():
                state.apply_action(choice(state.legal_actions()))

    return play


def cold_start(name: str) -> list[str]:
    """CPU time and memory from a new command to its first result. Nothing compiled is kept."""
    flag, command = RULESRUN
    quiet = f"import io, sys; sys.stderr = io.StringIO(); {command}"
    runs = [measure(flag, quiet, "simulate", f"{name}.yaml", "--games", "1") for _ in range(3)]
    seconds, megabytes = map(statistics.median, zip(*runs, strict=True))
    return [f"{seconds:.2f} s", f"{megabytes:.0f} MB"]


def row(label: str, *cells: str) -> None:
    print(f"{label:<24}" + "".join(f"{cell:>12}" for cell in cells), flush=True)


def main(names: list[str]) -> int:
    missed = False
    row("Random games a second", "native", "OpenSpiel", "ratio", "floor", "cold start", "memory")
    for name, (theirs, floor) in CLASSICS.items():
        if name in names:
            mine, peer = rates(ours(name), openspiel(theirs))
            missed |= mine < floor * peer
            cold = cold_start(name)
            row(name, f"{mine:,.0f}", f"{peer:,.0f}", f"{mine / peer:.1f}x", f"{floor}x", *cold)
    if "tictactoe" in names:
        row("\nIn Python".ljust(25), "reference", "OpenSpiel", "ratio", "floor")
        mine, peer = rates(reference("tictactoe"), openspiel_in_python("python_tic_tac_toe"))
        missed |= mine < peer
        row("tictactoe", f"{mine:,.0f}", f"{peer:,.0f}", f"{mine / peer:.1f}x", "1x")
    row("\nWith `child` bots".ljust(25), "native", "reference", "ratio", "", "cold start", "memory")
    for name in WITH_BOTS:
        if name in names:
            mine, slow = rates(ours(name, "child"), reference(name, "child"))
            cold = cold_start(name)
            row(name, f"{mine:,.0f}", f"{slow:,.0f}", f"{mine / slow:,.0f}x", "", *cold)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or [*CLASSICS, *WITH_BOTS]))
