"""Counts the layouts that a game's setup constraints allow, and picks examples."""

from __future__ import annotations

import random
from collections.abc import Container
from dataclasses import dataclass, replace
from typing import Any

from interpreter.diagnostics import RulesError
from interpreter.engine import to_json, views
from interpreter.game import Game
from interpreter.lower.diagrams import build_groups
from interpreter.program import build, layouts
from interpreter.program.machine import Program, Query

RECOUNT_STEPS = 300_000  # shared among all the counts that leave out one constraint


class Example(dict[str, views.Value]):
    """A layout as the values of its variables, secret or not, or of `only` some of them."""

    def __init__(self, program: Program, layout: layouts.Layout, only: Container[str] = ()) -> None:
        values = views.of_layout(program, layout).items()
        super().__init__((name, value) for name, value in values if not only or name in only)
        self._program = program

    def to_json(self) -> dict[str, Any]:
        return to_json.variables(self._program, self)


@dataclass(frozen=True)
class Constraint:
    name: str
    rule: str
    because: str
    cite: str
    without: int | None  # the count if it were left out, unless that takes too long


@dataclass(frozen=True)
class Setups:
    count: int
    variables: list[str]
    constraints: list[Constraint]
    examples: list[Example]


def count_setups(game: Game, examples: int = 3, seed: int = 0) -> Setups:
    """The examples all differ, and are picked evenly. With no constraint, the count is 1."""
    program, declared = game.program, game.model.constraints
    groups, count = program.layouts.groups, layouts.count(program.layouts.groups)
    numbers = set(range(count)) if count <= examples else set()
    picker = random.Random(seed)
    while len(numbers) < min(count, examples):
        numbers.add(picker.randrange(count))
    constraints = [
        Constraint(
            rule.name,
            declared[rule.name].written["rule"].text,
            game.words.because(rule.name, ("setup", "constraints")),
            declared[rule.name].cite,
            _without(program, rule),
        )
        for rule in program.layouts.constraints
    ]
    picked = [Example(program, layouts.layout(groups, n)) for n in sorted(numbers) if groups]
    return Setups(count, [each.name for each in program.layouts.variables], constraints, picked)


def _without(program: Program, rule: Query) -> int | None:
    rules = program.layouts.constraints
    rest = [replace(each, value=build.TRUE) if each is rule else each for each in rules]
    limits = replace(program.limits, diagram_steps=RECOUNT_STEPS // len(rules))
    try:
        return layouts.count(build_groups(rest, program.layouts.variables, limits))
    except RulesError:
        return None
