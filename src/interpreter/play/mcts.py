"""The built-in `mcts` bot. It searches from the whole state, so it refuses games with secrets."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import TYPE_CHECKING

from interpreter import native
from interpreter.diagnostics import OptionError, suggest
from interpreter.engine import Move, State
from interpreter.game import Game
from interpreter.program import machine as ir
from interpreter.program.secrets import first_secret

if TYPE_CHECKING:
    from interpreter.native.search import Search

SIMULATIONS, MOST_SIMULATIONS = 1_000, 1_000_000_000


class Mcts:
    def __init__(self, game: Game, settings: Mapping[str, str]) -> None:
        for name in settings.keys() - {"simulations"}:
            hint = suggest(name, ["simulations"])
            raise OptionError(f"the bot `mcts` has no parameter `{name}`; {hint}")
        text = settings.get("simulations", str(SIMULATIONS))
        if not (text.isdecimal() and len(text) < 20 and 1 <= int(text) <= MOST_SIMULATIONS):
            raise OptionError(
                f"`simulations` is a number from 1 to {MOST_SIMULATIONS:,}, and not `{text}`"
            )
        if secret := first_secret(game.program):
            raise OptionError(
                f"the bot `mcts` would have to peek in this game: {secret};"
                " seat `random`, or a bot from the rule file"
            )
        if not native.available():
            raise OptionError("the bot `mcts` needs llvmlite: pip install llvmlite")
        self.simulations = int(text)

    def search(self, state: State, seed: int) -> Move:
        """The move that was tried most often. The same state and seed give the same move."""
        position, moves = state.snapshot(), state.moves()
        if len(moves) == 1:
            return moves[0]
        tried = _compiled(state.program).weigh_moves(*position, len(moves), self.simulations, seed)
        return moves[tried.index(max(tried))]


@lru_cache(4)
def _compiled(program: ir.Program) -> Search:
    from interpreter.native.search import Search

    return Search(program)
