"""Exact values: a game goes in, and a `Solution` comes out, with its chances as fractions.

`size` refuses hopeless searches, `graph` walks the positions, `chains` solves those that can
recur, `best` picks the best moves, and `preconditions` says for which games there are any.
"""

from interpreter.analysis.solve.solution import Solution, solve

__all__ = ["Solution", "solve"]
