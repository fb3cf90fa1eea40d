"""Counts the layouts that a game's setup constraints allow, and picks examples."""

from __future__ import annotations

import random
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from interpreter.diagnostics import RulesError
from interpreter.engine import views
from interpreter.game import Game
from interpreter.lower.diagrams import build_groups
from interpreter.program import build, layouts
from interpreter.program.expressions import Var
from interpreter.program.machine import Program, Query

ASIDE_STEPS = 300_000  # for all the counts without one constraint, which are only an aside


def setups(game: Game, examples: int = 3, seed: int = 0) -> dict[str, Any]:
    """The examples all differ, and are picked evenly. With no constraint, the count is 1."""
    program, declared = game.program, game.document.map("setup").map("constraints")
    groups, count = program.layouts.groups, layouts.count(program.layouts.groups)
    numbers = set(range(count)) if count <= examples else set()
    picker = random.Random(seed)
    while len(numbers) < min(count, examples):
        numbers.add(picker.randrange(count))
    return {
        "count": count,
        "variables": [variable.name for variable in program.layouts.variables],
        "constraints": [
            {
                "name": rule.name,
                "rule": declared.map(rule.name).string("rule"),
                "because": game.words.because(rule.name, ("setup", "constraints")),
                "cite": declared.map(rule.name).string("cite"),
                "without": _without(program, rule),
            }
            for rule in program.layouts.constraints
        ],
        "examples": [shown(program, layouts.layout(groups, n)) for n in sorted(numbers) if groups],
    }


def _without(program: Program, rule: Query) -> int | None:
    rules = program.layouts.constraints
    rest = [replace(each, value=build.TRUE) if each is rule else each for each in rules]
    limits = replace(program.limits, diagram_steps=ASIDE_STEPS // len(rules))
    try:
        return layouts.count(build_groups(rest, program.layouts.variables, limits))
    except RulesError:
        return None


def shown(program: Program, layout: Mapping[tuple[Var, int], int]) -> dict[str, Any]:
    """The layout's variables, secret or not, in the form that they have in a view."""
    memory = program.memory.copy()
    for (var, index), value in layout.items():
        memory[var.offset + index] = value
    return {
        name: views.decode(program, variable.type, memory, variable.var.offset, [True])
        for name, variable in program.variables.items()
        if (variable.var, 0) in layout
    }
