"""Random games through each adapter, beside the library's own game: one core, CPU time, medians.

Both sides run the same loop, which reads an observation for each move and also starts each game.

    python benchmarks/adapters.py
"""

from __future__ import annotations

import random
import statistics
import sys
from typing import Any

import pettingzoo
import pyspiel
from stepping import Play, rate, row

import interpreter

ROUNDS = 9
FLOOR = 2  # for PettingZoo


def through_pettingzoo(env: Any, sampling: bool) -> Play:
    """Gymnasium's `sample`, which PettingZoo's manual uses, takes longer than a step of ours."""
    choice = random.Random(1).choice

    def play() -> int:
        env.reset()
        steps = 0
        for agent in env.agent_iter():
            seen, _, ended, truncated, _ = env.last()
            if ended or truncated:
                action = None
            elif sampling:
                action = env.action_space(agent).sample(seen["action_mask"])
            else:
                action = choice(seen["action_mask"].nonzero()[0].tolist())
            env.step(action)
            steps += action is not None
        return steps

    return play


def through_openspiel(game: Any) -> Play:
    choice = random.Random(1).choice

    def play() -> int:
        state = game.new_initial_state()
        while not state.is_terminal():
            state.observation_tensor()
            state.apply_action(choice(state.legal_actions()))
        return state.move_number()

    return play


def compare(label: str, *sides: Play) -> float:
    for side in sides:
        side()
    rounds = [[rate(side) for side in sides] for _ in range(ROUNDS)]
    mine, peer = map(statistics.median, zip(*rounds, strict=True))
    row(label, f"{mine:,.0f}", f"{peer:,.0f}", f"{mine / peer:.2f}x")
    return mine / peer


def main() -> int:
    game, adapters = interpreter.load("connectfour.yaml"), interpreter.adapters
    row("Connect Four", "steps/s", "its own", "ratio")
    envs = adapters.pettingzoo.env(game), pettingzoo.make("aec", "classic/connect_four-v3")
    ratio = min(
        compare(label, *(through_pettingzoo(env, sampling) for env in envs))
        for label, sampling in (("PettingZoo", False), ("  with sample", True))
    )
    games = adapters.openspiel.game(game), pyspiel.load_game("connect_four")
    compare("OpenSpiel", *map(through_openspiel, games))
    return int(ratio < FLOOR)


if __name__ == "__main__":
    sys.exit(main())
