"""`Batch` beside Pgx: steps with observations and masks, on one core, in CPU time, as medians.

Both sides get random legal actions, whose choosing is not timed. Ours starts a finished game again
within the step. Pgx is spared that: its finished games are replaced between the timed steps.

    python benchmarks/batch.py [GAME ...]
"""

from __future__ import annotations

import os
import statistics
import sys
import time
from collections.abc import Callable

if hasattr(os, "sched_setaffinity"):  # before JAX counts the cores
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
os.environ["JAX_PLATFORMS"] = "cpu"

import jax
import numpy
import pgx

import interpreter

Step = Callable[[], float]  # one step of the whole batch, which gives its CPU seconds

SIZES = 128, 1024, 8192
ROUNDS, STEPS = 5, 40
FLOOR = 3
GAMES = {
    "tictactoe": "tic_tac_toe",
    "connectfour": "connect_four",
    "othello": "othello",
    "hex": "hex",
}
RANDOM = numpy.random.default_rng(1)


def any_legal(masks: numpy.ndarray) -> numpy.ndarray:
    return ((1 + RANDOM.random(masks.shape, "float32")) * masks).argmax(axis=1).astype("int32")


def ours(name: str, size: int) -> Step:
    batch = interpreter.Batch(interpreter.load(f"{name}.yaml"), size, seed=1)

    def step() -> float:
        actions = any_legal(batch.masks)
        began = time.process_time()
        batch.step(actions)
        return time.process_time() - began

    return step


def theirs(name: str, size: int) -> Step:
    env = pgx.make(name)
    state = first = jax.vmap(env.init)(jax.random.split(jax.random.PRNGKey(1), size))
    play = jax.jit(jax.vmap(env.step))
    restart = jax.jit(jax.vmap(lambda s, new: jax.lax.cond(s.terminated, lambda: new, lambda: s)))

    def step() -> float:
        nonlocal state
        actions = jax.device_put(any_legal(numpy.asarray(state.legal_action_mask)))
        began = time.process_time()
        state = jax.block_until_ready(play(state, actions))
        seconds = time.process_time() - began
        state = jax.block_until_ready(restart(state, first))
        return seconds

    return step


def row(label: str, *cells: str) -> None:
    print(f"{label:<16}" + "".join(f"{cell:>12}" for cell in cells), flush=True)


def main(names: list[str]) -> int:
    missed = False
    row("Steps a second", "size", "Batch", "Pgx", "ratio", "floor")
    for name in names:
        for size in SIZES:
            sides = ours(name, size), theirs(GAMES.get(name, name), size)
            rounds = [
                [size * STEPS / sum(side() for _ in range(STEPS)) for side in sides]
                for _ in range(1 + ROUNDS)
            ]
            mine, peer = map(statistics.median, zip(*rounds[1:], strict=True))  # the first compiles
            missed |= mine < FLOOR * peer
            row(
                name,
                f"{size:,}",
                f"{mine:,.0f}",
                f"{peer:,.0f}",
                f"{mine / peer:.1f}x",
                f"{FLOOR}x",
            )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or [*GAMES]))
