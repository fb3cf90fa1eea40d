"""A seat's view as JSON, move after move. Only what rests on changed cells is worked out again."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache
from operator import itemgetter
from typing import Any

from interpreter.engine import to_json, views
from interpreter.engine.state import State
from interpreter.program.build import free
from interpreter.program.evaluator import Memory
from interpreter.program.expressions import Var
from interpreter.program.machine import Program, Variable

Cells = Callable[[Memory], object]
KEPT_PROGRAMS = 8


class Sight:
    """Its answers share their parts with earlier ones, and so must not be changed."""

    def __init__(self, program: Program, seat: int | None) -> None:
        self.program, self._seat = program, seat
        self._of_variables, self._of_views, self._alike = _footing(program)
        self._known: dict[str | None, object] = dict.fromkeys([*program.variables, None])
        self._variables: dict[str, Any] = {}
        self._views: dict[str, Any] = {}

    def view(self, state: State) -> dict[str, Any]:
        """Equal to `state.view(seat)`."""
        program, seat, m, known = self.program, self._seat, state.memory, self._known
        for name, cells in self._of_variables:
            if (now := cells(m)) != known[name]:
                written = self._written(state, program.variables[name], now)
                self._variables, known[name] = {**self._variables, name: written}, now
        if (now := self._of_views(m)) != known[None]:
            self._views, known[None] = to_json.derived(program, state.derived(seat)), now
        return {**state.standing(seat), "state": self._variables, "view": self._views}

    def _written(self, state: State, declared: Variable, cells: object) -> Any:
        """What all seats see alike is worked out by the first of them."""
        last = self._alike.get(declared.name)
        if last and last[0] == cells:
            return last[1]
        seen = views.variable(state.runner, state.memory, self._seat, declared)
        written = to_json.value(self.program, declared.type, seen)
        if declared.viewer not in declared.visible.reads:
            self._alike[declared.name] = cells, written
        return written


@lru_cache(KEPT_PROGRAMS)
def _footing(program: Program) -> tuple[list[tuple[str, Cells]], Cells, dict[str, Any]]:
    """What each variable rests on as it is seen, and what the `view` section does.

    With them comes the place where the program's sights leave their work for each other.
    """

    def cells(reads: Iterable[Var]) -> Cells:
        return itemgetter(slice(0), *(slice(var.offset, var.offset + var.size) for var in reads))

    def reading(reads: frozenset[Var]) -> frozenset[Var]:
        """`fits` reads all the variables of the setup, though it names only one."""
        placed = program.layouts.placed
        return reads if reads.isdisjoint(placed) else reads.union(placed, placed.values())

    variables = [
        (name, cells(reading(each.visible.reads - {each.viewer, each.entry}) | {each.var}))
        for name, each in program.variables.items()
    ]
    read = frozenset[Var]().union(*(free(q.clauses or (), q.value) for q in program.views.values()))
    return variables, cells(reading(read - {program.viewer})), {}
