"""Exact values: a game goes in, and the chances of its endings come out, as fractions.

`size` refuses hopeless searches, `graph` walks the positions, `chains` solves those that can
recur, `best` picks the best moves, and `fitness` says for which games there are any.
"""

from interpreter.analysis.solve.solution import Solution, solve

__all__ = ["Solution", "solve"]
