"""The reference engine: a `Program` goes in, and `State`s that play it come out.

`runner` runs blocks, `state` is the public face, `views` is the one door through which a seat
learns anything, `refusals` explains illegal moves, and `autoplay` and `batch` let bots play.
"""

from interpreter.engine.runner import CHANCE, Move, Runner
from interpreter.engine.state import State

__all__ = ["CHANCE", "Move", "Runner", "State"]
