"""Groups a file's scenarios by the game that they need, and compiles their code along with it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from interpreter.game import Options
from interpreter.model.sections import Scenario
from interpreter.read import RuleFile
from interpreter.read.nodes import Text


class Setting(NamedTuple):
    """How a scenario's game is loaded. No `players` means the fewest."""

    variants: tuple[str, ...]
    players: int | None
    parameters: tuple[tuple[str, str], ...]

    @classmethod
    def of(cls, scenario: Scenario) -> Setting:
        variants = tuple(each.value.strip() for each in scenario.variants)
        return cls(variants, scenario.players, tuple((k.value, v) for k, v in scenario.parameters))

    def options(self, base: Options) -> Options:
        given = dict(self.parameters)
        return replace(base, variants=self.variants, players=self.players, parameters=given)


def is_inherited(scenario: Scenario, rules: RuleFile) -> bool:
    return scenario.name.span.source != rules.sources[0]


def by_setting(listed: Iterable[Scenario]) -> dict[Setting, list[Scenario]]:
    groups: dict[Setting, list[Scenario]] = {}
    for scenario in listed:
        groups.setdefault(Setting.of(scenario), []).append(scenario)
    return groups


def with_code(options: Options, group: Sequence[Scenario]) -> Options:
    code: dict[str, list[Text]] = {"expect": [], "given": []}
    for scenario in group:
        steps = [(step.kind, step.entries) for step in scenario.steps if step.kind in code]
        for kind, entries in [("given", (scenario.given,)), *steps]:
            code[kind] += [text for text in entries if text and text.value.strip()]
    return replace(options, queries=tuple(code["expect"]), routines=tuple(code["given"]))
