"""The reference engine: a `Program` goes in, and `State`s that play it come out.

`runner` runs blocks, and `state` is the public face. `views` is the one door through which a seat
learns anything, as typed values, which `to_json` writes out and `sights` keeps up to date.
`refusals` explains illegal moves, `unlisted` stands in for too many subsets, `picking` builds a
move a part at a time, `editing` sets positions up for scenarios, and `autoplay` and `batch` let
bots play. `actions` numbers the moves, and `vectors` writes views as numbers, for learning agents.

Only this package and `native` touch a position's memory. It has no words of its own: whoever starts
a game hands it a `Wording`.
"""

from interpreter.engine.runner import CHANCE, Move, Runner
from interpreter.engine.state import State
from interpreter.engine.views import FaceDown, Heard, Observation, Value

__all__ = ["CHANCE", "FaceDown", "Heard", "Move", "Observation", "Runner", "State", "Value"]
