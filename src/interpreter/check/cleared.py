"""Spares `rulesrun check` from checking the code of every card again for each number of players.

Code that has been through one load, and does not depend on that number, is left out of the others.
Such a load cannot be played. If it finds anything new, it is made again in full.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import cached_property

from interpreter.diagnostics import Diagnostic, Span, has_errors
from interpreter.model import Model
from interpreter.model import declarations as d
from interpreter.model.seating import Seating

Costs = dict[tuple[d.Routine, Hashable], int]  # the operations that each took, in each context


class Cleared:
    """Shared by the loads of one model that differ only in the number of players."""

    def __init__(self, model: Model) -> None:
        self._model, self._players = model, 0
        self._costs: Costs = {}
        self._warnings: set[Span] = set()

    @cached_property
    def _seating(self) -> Seating:
        return Seating(self._model)

    def learn(self, players: int, costs: Costs, found: Sequence[Diagnostic]) -> None:
        """From the first load without errors that has secrets, as one player alone has not."""
        if not self._players and players > 1 and not has_errors(found):
            self._players, self._costs = players, costs
            self._warnings = {each.span for each in found}

    def cost(self, players: int, routine: d.Routine, context: Hashable) -> int | None:
        """None if it needs a check. The load that was learnt from may be dropped and made again."""
        cost = self._costs.get((routine, context))
        if cost is None or players == self._players or self._seating.matters_to(routine):
            return None
        return cost

    def knows(self, found: Sequence[Diagnostic]) -> bool:
        return not has_errors(found) and all(each.span in self._warnings for each in found)
