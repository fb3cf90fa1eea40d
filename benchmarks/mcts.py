"""Tree search from Connect Four's first position, ours beside OpenSpiel's C++: one core, CPU time.

Both use UCT with the same exploration, and one random rollout for each simulation.

    python benchmarks/mcts.py
"""

from __future__ import annotations

import sys

import pyspiel
from playouts import Play, rates, row

import interpreter
from interpreter.play.mcts import Mcts


def ours(simulations: int) -> Play:
    game = interpreter.load("connectfour.yaml")
    bot, state = Mcts(game, {"simulations": str(simulations)}), game.start()
    bot.search(state, 0)  # compiles
    return lambda searches: [bot.search(state, seed) for seed in range(searches)]


def openspiel(simulations: int) -> Play:
    game = pyspiel.load_game("connect_four")
    evaluator, state = pyspiel.RandomRolloutEvaluator(1, 1), game.new_initial_state()
    bot = pyspiel.MCTSBot(game, evaluator, 2, simulations, 1000, False, 1, False)
    return lambda searches: [bot.step(state) for _ in range(searches)]


def main() -> int:
    missed = False
    row("Simulations a second", "native", "OpenSpiel", "ratio", "floor")
    for simulations in (1_000, 10_000, 100_000):
        mine, peer = (
            simulations * rate for rate in rates(ours(simulations), openspiel(simulations))
        )
        missed |= mine < peer
        row(
            f"{simulations:,} a search", f"{mine:,.0f}", f"{peer:,.0f}", f"{mine / peer:.1f}x", "1x"
        )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
