"""What an audit finds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from interpreter.analysis.answers import FOR_REPORTS
from interpreter.analysis.statistics.effects import Effect
from interpreter.game import Game
from interpreter.model.declarations import Declaration

Verdict = Literal["matters", "inconclusive", "negligible", "untested"]  # as they are ranked


@dataclass(frozen=True)
class Threshold:
    """The least change that matters: in points of a share of games, and in percent of a mean."""

    points: float = 1
    percent: float = 2


@dataclass(frozen=True)
class Declared:
    """Where a declaration stands."""

    name: str
    path: str
    file: str
    line: int
    declaration: Declaration = field(metadata=FOR_REPORTS)


@dataclass(frozen=True)
class Assumption(Declared):
    """A declaration that is `assumed` or `ambiguous`, or has a `try`. `value` is the one in use."""

    assumed: str | None
    ambiguous: str | None
    cite: str | None
    value: str | None


@dataclass(frozen=True)
class VariantAssumption(Assumption):
    variant: str


@dataclass(frozen=True)
class JudgedEffect(Effect):
    """`size` is the change in multiples of the `threshold`."""

    threshold: float
    size: float
    verdict: Verdict


@dataclass(frozen=True)
class Alternative:
    """It has the verdict and size of its gravest effect. `problem` is a mistake or a fault."""

    value: str
    verdict: Verdict = "inconclusive"
    size: float = 0
    games: int = 0
    effects: Sequence[JudgedEffect] = ()
    same_rules: bool = False
    problem: str | None = None
    game: Game | None = field(default=None, metadata=FOR_REPORTS)  # unless it does not load


@dataclass(frozen=True)
class Finding(Assumption):
    """It has the verdict and size of its gravest alternative, which comes first."""

    verdict: Verdict
    size: float
    alternatives: list[Alternative]


@dataclass(frozen=True)
class Audit:
    """`games` were played of the rules as they stand, and `problem` is their first fault."""

    game: str
    seed: int
    bots: list[str]
    games: int
    budget: int
    threshold: Threshold
    problem: str | None
    findings: list[Finding]
    in_other_variants: list[VariantAssumption]
    sections_without_scenario: list[str]
    uncited: list[Declared]
    searches: int = 0
    lost_searches: int = 0

    @property
    def alternatives(self) -> list[Alternative]:
        return [each for finding in self.findings for each in finding.alternatives]
