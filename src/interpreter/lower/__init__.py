"""Lowers a `Checked` tree to a `Program`: a state machine that stops at each decision.

`diagrams` compiles the setup constraints, `arranging` serves `arrange` and `fits` from them,
`flatten` makes the blocks, and `liveness` finds which locals belong to a position.
"""

from interpreter.check import Checked
from interpreter.lower.arranging import add_placed_flags
from interpreter.lower.diagrams import build_groups
from interpreter.lower.flatten import Flattener
from interpreter.lower.liveness import mark_live
from interpreter.program.machine import Program

__all__ = ["lower"]


def lower(checked: Checked) -> Program:
    """Raises `RulesError` if the constraints are impossible or too large."""
    program, layouts = checked.program, checked.program.layouts
    if layouts.constraints:
        layouts.groups = build_groups(layouts.constraints, layouts.variables, program.limits)
    if checked.uses_fits:
        add_placed_flags(program)
    flattener = Flattener(program)
    flattener.routine(checked.main)
    for each in checked.bots:
        each.bot.notices = {event: flattener.routine(code) for event, code in each.notices.items()}
        program.bots.append(each.bot)
    program.routines = {text: flattener.routine(code) for text, code in checked.routines.items()}
    flattener.finish()
    mark_live(program)
    return program
