"""Random games stepped from Python, ours beside pyspiel's: one core, CPU time, medians.

Both sides run the same loop, which also starts each game.

    python benchmarks/stepping.py [GAME ...]
"""

from __future__ import annotations

import random
import statistics
import sys
import time
from collections.abc import Callable

import pyspiel

import interpreter

Play = Callable[[], int]  # one game, which gives its number of moves

ROUNDS = 5
SECONDS = 0.25  # for each side in each round
FLOOR = 0.5
GAMES = {"connectfour": "connect_four", "othello": "othello", "chess": "chess"}


def ours(name: str, engine: str) -> Play:
    game, choice = interpreter.load(f"{name}.yaml"), random.Random(1).choice

    def play() -> int:
        state, steps = game.start(engine=engine), 0
        while not state.over:
            state.play(choice(state.moves()))
            steps += 1
        return steps

    game.start(engine=engine)  # compiles
    return play


def openspiel(name: str) -> Play:
    game, choice = pyspiel.load_game(name), random.Random(1).choice

    def play() -> int:
        state, steps = game.new_initial_state(), 0
        while not state.is_terminal():
            state.apply_action(choice(state.legal_actions()))
            steps += 1
        return steps

    return play


def rate(play: Play) -> float:
    """Steps a CPU second. Reading that clock is slow, so the wall clock says when to stop."""
    began, until, steps = time.process_time(), time.monotonic() + SECONDS, 0
    while not steps or time.monotonic() < until:
        steps += play()
    return steps / (time.process_time() - began)


def row(label: str, *cells: str) -> None:
    print(f"{label:<16}" + "".join(f"{cell:>12}" for cell in cells), flush=True)


def main(names: list[str]) -> int:
    missed = False
    row("Steps a second", "reference", "native", "pyspiel", "ratio", "floor")
    for name in names:
        sides = ours(name, "native"), openspiel(GAMES.get(name, name))
        rounds = [[rate(side) for side in sides] for _ in range(ROUNDS)]
        mine, peer = map(statistics.median, zip(*rounds, strict=True))
        missed |= mine < FLOOR * peer
        rates = (f"{each:,.0f}" for each in (rate(ours(name, "reference")), mine, peer))
        row(name, *rates, f"{mine / peer:.2f}x", f"{FLOOR}x")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or [*GAMES]))
