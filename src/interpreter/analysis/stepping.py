"""Single steps for searches, and what they cost.

Budgets count these costs, which are rough microseconds, and never the clock: so a search gives the
same answer on any machine.
"""

from __future__ import annotations

from interpreter.engine import Move, State
from interpreter.program.build import extent
from interpreter.program.machine import Program


def after(state: State, move: Move) -> State:
    """The next position. Its length is forgotten, so that no search meets the limit of moves."""
    child = state.copy()
    child.length = -1
    child.play(move)
    return child


def step_cost(state: State) -> int:
    """Of arriving at this position, which includes listing its moves."""
    listing = state.listing_steps()
    return 25 + 2 * len(state.options) + len(state.program.memory) // 10 + listing // 8


def view_cost(program: Program) -> int:
    cells = sum(variable.var.size for variable in program.variables.values())
    steps = sum(extent(view.clauses or (), view.value.cost)[1] for view in program.views.values())
    return 20 + cells // 2 + steps
