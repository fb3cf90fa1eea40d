"""Uniformly random playouts, ours beside OpenSpiel's: one core, CPU time, medians.

The two take turns, so that both meet the same load. OpenSpiel's loop runs wholly in C++: an MCTS
bot of one simulation, whose evaluator plays all the rollouts. That bot cannot start at a chance
node, so where a game begins with a deal, OpenSpiel is spared the deal and we are not.

    python benchmarks/playouts.py [GAME ...]
"""

from __future__ import annotations

import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import pyspiel

import interpreter
from interpreter import native
from interpreter.engine import batch
from interpreter.play.lineup import Lineup

Play = Callable[[int], object]

ROUNDS = 5
SECONDS = 0.25  # for each side in each round

PLAIN = Path(__file__).parent / "plain"  # as a newcomer writes them, with no care for speed

# Our file and its parameters; OpenSpiel's game; the least ratio that we accept.
GAMES = {
    "tictactoe": ("tictactoe", {}, "tic_tac_toe", 12),
    "connectfour": ("connectfour", {}, "connect_four", 24),
    "breakthrough": ("breakthrough", {}, "breakthrough", 22),
    "othello": ("othello", {}, "othello", 45),
    "pig": ("pig", {}, "pig", 6),
    "leducpoker": ("leducpoker", {}, "leduc_poker", 8),
    "liarsdice": ("liarsdice", {}, "liars_dice", 8),
    "chess": ("chess", {}, "chess", 3),
    "amazons": ("amazons", {}, "amazons", 3),
    "go9": ("go", {"size": 9}, "go(board_size=9)", 2),
    "go13": ("go", {"size": 13}, "go(board_size=13)", 1),
    "go19": ("go", {"size": 19}, "go(board_size=19)", 1),
    "quoridor": ("quoridor", {}, "quoridor", 1),
    "plain-chess": (PLAIN / "chess", {}, "chess", 1),
    "plain-go9": (PLAIN / "go", {"size": 9}, "go(board_size=9)", 1),
    "plain-go19": (PLAIN / "go", {"size": 19}, "go(board_size=19)", 1),
    "plain-trials": (PLAIN / "go-trials", {"size": 9}, "go(board_size=9)", 1),
    "plain-quoridor": (PLAIN / "quoridor", {}, "quoridor", 0.2),
    "plain-flood": (PLAIN / "quoridor-flood", {}, "quoridor", 0.2),
    "plain-stack": (PLAIN / "quoridor-stack", {}, "quoridor", 0.2),
    "after-chess": (PLAIN / "chess-lists", {}, "chess", 1),
    "after-go9": (PLAIN / "go-after", {"size": 9}, "go(board_size=9)", 1),
    "after-quoridor": (PLAIN / "quoridor-after", {}, "quoridor", 1),
    "function-chess": (PLAIN / "chess-rays", {}, "chess", 1),
    "function-go19": (PLAIN / "go-functions", {"size": 19}, "go(board_size=19)", 1),
    "function-quoridor": (PLAIN / "quoridor-function", {}, "quoridor", 1),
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


def program(name: str | Path, bot: str, **parameters: int):
    return Lineup(interpreter.load(f"{name}.yaml", parameters=parameters), [bot]).game.program


def ours(name: str | Path, bot: str = "random", **parameters: int) -> Play:
    compiled = native.compile(program(name, bot, **parameters))
    compiled.run(1, 0, 1)  # compiles
    return lambda games: compiled.run(1, 0, games)


def reference(name: str, bot: str = "random") -> Play:
    seated = program(name, bot)
    return lambda games: batch.run(seated, 1, 0, games, False)


def openspiel(name: str) -> Play:
    game = pyspiel.load_game(name)
    start = game.new_initial_state()
    while start.is_chance_node():
        start.apply_action(start.chance_outcomes()[0][0])

    def play(games: int) -> None:
        evaluator = pyspiel.RandomRolloutEvaluator(games, 1)
        bot = pyspiel.MCTSBot(game, evaluator, 2, 1, 100, False, 1, False)
        bot.mcts_search(start)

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


def row(label: str, *cells: str) -> None:
    print(f"{label:<24}" + "".join(f"{cell:>12}" for cell in cells), flush=True)


def main(names: list[str]) -> int:
    missed = False
    row("Random games a second", "native", "OpenSpiel", "ratio", "floor")
    for name, (file, parameters, theirs, floor) in GAMES.items():
        if name in names:
            mine, peer = rates(ours(file, **parameters), openspiel(theirs))
            missed |= mine < floor * peer
            row(name, f"{mine:,.0f}", f"{peer:,.0f}", f"{mine / peer:.2f}x", f"{floor}x")
    if "tictactoe" in names:
        row("\nIn Python".ljust(25), "reference", "OpenSpiel", "ratio", "floor")
        mine, peer = rates(reference("tictactoe"), openspiel_in_python("python_tic_tac_toe"))
        missed |= mine < peer
        row("tictactoe", f"{mine:,.0f}", f"{peer:,.0f}", f"{mine / peer:.1f}x", "1x")
    row("\nWith `child` bots".ljust(25), "native", "reference", "ratio")
    for name in WITH_BOTS:
        if name in names:
            mine, slow = rates(ours(name, "child"), reference(name, "child"))
            row(name, f"{mine:,.0f}", f"{slow:,.0f}", f"{mine / slow:,.0f}x")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or [*GAMES, *WITH_BOTS]))
