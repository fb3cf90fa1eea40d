"""How many layouts the setup constraints allow: a game goes in, and its `Setups` come out."""

from typing import Any

from interpreter.analysis.answers import as_json
from interpreter.analysis.setups.counting import Setups, count_setups, shown
from interpreter.game import Game

__all__ = ["Setups", "count_setups", "setups", "shown"]


def setups(game: Game, examples: int, seed: int) -> Any:
    """`count_setups`, as JSON."""
    return as_json(count_setups(game, examples, seed))
