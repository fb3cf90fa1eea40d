"""A game goes in, and what its seats, skill and choices are worth to competent players comes out.

`effort` fits the bots and the number of games to the game, `audition` picks among those bots, and
`choices` groups its moves. `games` plays numbered games, also with a choice forbidden, and `wins`
says what each was worth to whom.
`evidence` keeps the results, `verdicts` judges them, and `study` plays on where one is open.
`skill` is the ladder of bots, and `blind_spots` tries the choices that they pass over.
"""

from interpreter.analysis.balance.answer import Balance, Choice, Contest, Verdict
from interpreter.analysis.balance.study import Study, run_all

__all__ = ["Balance", "Choice", "Contest", "Study", "Verdict", "run_all"]
