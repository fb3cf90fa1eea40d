"""Lowers a `Checked` tree to a `Program`: a state machine that stops at each decision.

`diagrams` compiles the setup constraints, `arranging` serves `arrange` and `fits` from them,
`procedures` decides which to write out, `flatten` makes the blocks, `budgets` has their work
counted, `gathering` finds quicker ways through searches in collections, `tidying` drops the idle
blocks, and `liveness` finds which locals belong to a position.
"""

from interpreter.check import Checked
from interpreter.check.tree import Quicker, Section
from interpreter.diagnostics import Span
from interpreter.lower.arranging import add_placed_flags
from interpreter.lower.budgets import Budgets
from interpreter.lower.diagrams import build_groups
from interpreter.lower.flatten import Flattener
from interpreter.lower.liveness import mark_live
from interpreter.lower.tidying import tidy
from interpreter.program.machine import Program

__all__ = ["lower", "lower_for_mistakes"]


def lower(checked: Checked) -> Program:
    """Raises `RulesError` if the constraints are impossible or too large."""
    from interpreter.check import floods  # which a mere check is spared

    program, budgets = checked.program, _make_blocks(checked, floods.in_play(checked))
    _give_own_budgets(program, budgets, checked.main.span)
    mark_live(program)
    return program


def lower_for_mistakes(checked: Checked, with_blocks: bool) -> Program:
    """Raises what `lower` would, but gives a program that cannot be played.

    Only constraints can be at fault here, so without them there are no blocks unless asked for.
    """
    if checked.program.layouts.constraints or with_blocks:
        _make_blocks(checked, {})
    return checked.program


def _make_blocks(checked: Checked, floods: dict[Section, Quicker]) -> Budgets:
    program, layouts = checked.program, checked.program.layouts
    if layouts.constraints:
        layouts.groups = build_groups(layouts.constraints, layouts.variables, program.limits)
    if checked.uses_fits:
        add_placed_flags(program)
    flattener = Flattener(program, budgets := Budgets(program), floods)
    flattener.routine(checked.main)
    for each in checked.bots:
        each.bot.notices = {event: flattener.routine(code) for event, code in each.notices.items()}
        program.bots.append(each.bot)
    program.routines = {text: flattener.routine(code) for text, code in checked.routines.items()}
    flattener.finish()
    tidy(program)
    return budgets


def _give_own_budgets(program: Program, budgets: Budgets, game: Span) -> None:
    for queries in (program.views, program.measures, program.invariants, program.queries):
        for query in queries.values():
            budgets.query(query)
    for name, each in program.variables.items():
        each.visible = budgets.value(each.visible, each.span or game, f"finding who sees `{name}`")
    for bot in program.bots:
        bot.pace = budgets.value(bot.pace, bot.span or game, f"the `pace` of `{bot.name}`")
        for action, liking in bot.prefers.items():
            what = f"what `{bot.name}` prefers of `{action.name}`"
            bot.prefers[action] = budgets.value(liking, bot.span or game, what)
