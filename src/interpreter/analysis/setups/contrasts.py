"""For each setup constraint, a layout that it allows and one that it forbids.

The forbidden one is sought among small changes to the allowed one, so that the two can be compared
at a glance, and should keep all other constraints. Only if no small change does that are the
layouts counted that break just this constraint.
"""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, islice
from typing import Literal

from interpreter.analysis.setups.counting import RECOUNT_STEPS, Example
from interpreter.diagnostics import RulesError
from interpreter.game import Game
from interpreter.lower.diagrams import build_groups
from interpreter.program import build, layouts
from interpreter.program.layouts import Layout
from interpreter.program.machine import Group, Program, Query

TRIED = 2_000  # small changes of each sort, for one constraint

# What the forbidden layout breaks: `only` this constraint, or others too. Then the others have it
# `implied`, or that was too much to work out and is `unsure`. With no forbidden layout, the
# constraint is `idle` or, again, it is `unsure`.
Verdict = Literal["only", "implied", "idle", "unsure"]


@dataclass(frozen=True)
class Contrast:
    """The layouts have the variables that the constraint reads."""

    allowed: Example | None
    forbidden: Example | None
    verdict: Verdict

    def to_json(self) -> dict[str, object]:
        allowed, forbidden = (each and each.to_json() for each in (self.allowed, self.forbidden))
        return {"allowed": allowed, "forbidden": forbidden, "verdict": self.verdict}


def contrasts(game: Game, seed: int = 0) -> dict[str, Contrast]:
    """By the constraint's name. One that is true whatever the layout has none to show."""
    program, picker = game.program, random.Random(seed)
    rules = program.layouts.constraints
    allowed = _pick(program.layouts.groups, picker)
    alone = {rule.name: _groups(program, [rule]) for rule in rules}
    found = {rule.name: Contrast(None, None, "idle") for rule in rules}
    for rule in rules:
        read = [each.name for each in program.layouts.variables if each.var in rule.value.reads]
        if read:
            forbidden, verdict = _forbidden(program, rule, allowed, alone, picker)
            other = Example(program, forbidden, read) if forbidden else None
            found[rule.name] = Contrast(Example(program, allowed, read), other, verdict)
    return found


def _forbidden(
    program: Program,
    rule: Query,
    allowed: Layout,
    alone: dict[str, Sequence[Group] | None],
    picker: random.Random,
) -> tuple[Layout | None, Verdict]:
    own, fallback = alone[rule.name], None
    others = [groups for name, groups in alone.items() if name != rule.name]
    if own and layouts.count(own) == layouts.count(_groups(program, [_true(rule)]) or ()):
        return None, "idle"
    for changed in _changes(program, rule, allowed) if own else ():
        if not _keeps(own or (), changed):
            if all(groups and _keeps(groups, changed) for groups in others):
                return changed, "only"
            fallback = fallback or changed
    rules = program.layouts.constraints
    rest = _groups(program, [_true(each) if each is rule else each for each in rules])
    broken = replace(rule, value=build.negate(rule.value))
    is_implied = rest and layouts.count(rest) == layouts.count(program.layouts.groups)
    if not is_implied and (only := _groups(program, [broken if x is rule else x for x in rules])):
        return _pick(only, picker), "only"
    if not fallback and (breaking := _groups(program, [broken])):
        fallback = _pick(breaking, picker)
    return fallback, "implied" if is_implied and fallback else "unsure"


def _true(rule: Query) -> Query:
    return replace(rule, value=build.TRUE)


def _groups(program: Program, rules: Sequence[Query]) -> Sequence[Group] | None:
    """None if they allow no layout, or take too long to count."""
    steps = RECOUNT_STEPS // len(program.layouts.constraints)
    limits = replace(program.limits, diagram_steps=min(steps, program.limits.diagram_steps))
    try:
        return build_groups(rules, program.layouts.variables, limits)
    except RulesError:
        return None


def _pick(groups: Sequence[Group], picker: random.Random) -> Layout:
    return layouts.layout(groups, picker.randrange(layouts.count(groups)))


def _changes(program: Program, rule: Query, layout: Layout) -> Iterator[Layout]:
    """Two entries swapped, which keeps the material, and then one entry changed."""
    groups = program.layouts.groups
    options = {cell: x for each in groups for cell, x in zip(each.cells, each.values, strict=True)}
    cells = [cell for cell in options if cell[0] in rule.value.reads]
    pairs = islice(combinations(cells, 2), TRIED)
    for one, other in pairs:
        if one[0] is other[0] and layout[one] != layout[other]:
            yield layout | {one: layout[other], other: layout[one]}
    singles = ((cell, value) for cell in cells for value in reversed(options[cell]))
    for cell, value in islice(singles, TRIED):
        yield layout | {cell: value}


def _keeps(groups: Sequence[Group], layout: Layout) -> bool:
    for group in groups:
        chosen = [layout[cell] for cell in group.cells]
        if not group.edges:
            if len(set(chosen)) < len(chosen):
                return False
            continue
        node = 0
        for values, value in zip(group.values, chosen, strict=True):
            if (node := group.edges[node][values.index(value)]) < 0:
                return False
    return True
