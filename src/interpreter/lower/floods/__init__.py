"""Finds the flood fills and path searches that a rule file writes out as loops.

`rows` reads the body of a loop as rows of clauses. `closures` finds the loops that sweep a board
until no more can be marked. `searches` finds those that take their cells from `worklists` or
`rings`, and set `marks`; `tracking` follows their counters, and `uses` tells what is read of them.
Each loop stays as it is written, behind a shortcut that the native engine may take instead.
"""

from interpreter.lower.floods.closures import closure
from interpreter.lower.floods.rows import Quicker
from interpreter.lower.floods.searches import searches

__all__ = ["Quicker", "closure", "searches"]
