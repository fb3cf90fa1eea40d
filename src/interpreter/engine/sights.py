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
from interpreter.program.machine import Program

Cells = Callable[[Memory], object]
KEPT_PROGRAMS = 8


class Sight:
    """Its answers share their parts with earlier ones, and so must not be changed."""

    def __init__(self, program: Program, seat: int | None) -> None:
        self.program, self._seat = program, seat
        self._of_variables, self._of_views = _footing(program)
        self._known: dict[str | None, object] = dict.fromkeys([*program.variables, None])
        self._variables: dict[str, Any] = {}
        self._views: dict[str, Any] = {}

    def view(self, state: State) -> dict[str, Any]:
        """Equal to `state.view(seat)`."""
        program, seat, m, known = self.program, self._seat, state.memory, self._known
        for name, cells in self._of_variables:
            if (now := cells(m)) != known[name]:
                declared = program.variables[name]
                seen = views.variable(state.runner, m, seat, declared)
                written = to_json.value(program, declared.type, seen)
                self._variables, known[name] = {**self._variables, name: written}, now
        if (now := self._of_views(m)) != known[None]:
            self._views, known[None] = to_json.derived(program, state.derived(seat)), now
        return {**state.standing(seat), "state": self._variables, "view": self._views}


@lru_cache(KEPT_PROGRAMS)
def _footing(program: Program) -> tuple[list[tuple[str, Cells]], Cells]:
    """What each variable rests on as it is seen, and what the `view` section does."""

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
    return variables, cells(reading(read - {program.viewer}))
