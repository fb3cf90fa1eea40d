"""Finds the flood fills and path searches that a rule file writes out as loops.

`rows` reads the body of a loop as rows of clauses. `closures` finds the loops that sweep a board
until no more can be marked. `searches` finds those that take their cells from `worklists` or
`rings`, and set `marks`; `tracking` follows their counters, and `uses` tells what is read of them.
Each loop stays as it is written, behind a shortcut that the native engine may take instead.
"""

from contextlib import suppress

from interpreter.check import tree
from interpreter.lower.floods.closures import closure
from interpreter.lower.floods.rows import OtherLoop
from interpreter.lower.floods.searches import Searching
from interpreter.lower.floods.tracking import Opening
from interpreter.lower.floods.uses import read_variables
from interpreter.program.expressions import Var


def find(checked: tree.Checked) -> dict[tree.Section, tree.Quicker]:
    program, found, searches = checked.program, {}, {}

    def inputs(loop: tree.Section, opening: Opening) -> frozenset[Var] | None:
        with suppress(OtherLoop):
            searches[loop] = Searching(loop, opening, program.limits.loop_steps)
            return searches[loop].inputs
        found[loop] = closure(loop, program)
        return None

    read = read_variables(checked, inputs)
    found |= {loop: search.quicker(program, read) for loop, search in searches.items()}
    return {loop: quicker for loop, quicker in found.items() if quicker}
