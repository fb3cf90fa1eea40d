"""Finds the flood fills and path searches that a rule file writes out as loops.

`closures` finds the loops that sweep a board until no more can be marked, and `waves` those that
sweep it once for each distance. `searches` finds those that take their cells from `worklists` or
`rings`, and set `marks`; `tracking` follows their counters, and `uses` tells what is read of them.
Each loop stays as it is written, behind a shortcut that the native engine may take instead.
"""

from collections.abc import Iterable
from contextlib import suppress

from interpreter.check import tree
from interpreter.check.floods import uses
from interpreter.check.floods.closures import closure
from interpreter.check.floods.searches import Searching
from interpreter.check.floods.tracking import Opening
from interpreter.check.floods.waves import wave
from interpreter.check.groups import Context, OtherLoop
from interpreter.program.expressions import Var

__all__ = ["Context", "in_play", "within"]


def in_play(checked: tree.Checked) -> dict[tree.Section, tree.Quicker]:
    program = checked.program
    notices = (code for bot in checked.bots for code in bot.notices.values())
    context = Context(
        lambda low, high: program.allocate("local", 1, low, high),
        program.limits.loop_steps,
        uses.read_from_outside(checked),
    )
    return within([checked.main, *notices, *checked.routines.values()], context)


def within(body: Iterable[tree.Statement], context: Context) -> dict[tree.Section, tree.Quicker]:
    found, searches = {}, {}

    def inputs(loop: tree.Section, opening: Opening) -> frozenset[Var] | None:
        with suppress(OtherLoop):
            searches[loop] = Searching(loop, opening, context)
            return searches[loop].inputs
        found[loop] = closure(loop, context) or wave(loop, context)
        return None

    used = uses.uses([*body], inputs)
    used.read.update(context.results)
    found |= {loop: search.quicker(used) for loop, search in searches.items()}
    return {loop: quicker for loop, quicker in found.items() if quicker}
