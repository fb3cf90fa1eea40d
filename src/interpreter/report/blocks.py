"""The parts of a report. All text in them is plain: whoever shows it escapes it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from interpreter.analysis.estimates import Figures

Tone = Literal["good", "bad", "unsure", "quiet"]


@dataclass(frozen=True)
class Toned:
    """A table's cell that stands out, such as a verdict."""

    text: str
    tone: Tone


@dataclass(frozen=True)
class Heading:
    text: str
    level: Literal[2, 3] = 2
    badge: Toned | None = None


@dataclass(frozen=True)
class Paragraph:
    text: str
    quiet: bool = False


@dataclass(frozen=True)
class Code:
    """Lines that keep their shape: a rule, a drawing, a diagnostic."""

    text: str


@dataclass(frozen=True)
class Table:
    """`align` has an `l` or an `r` for each column; left is the default."""

    header: Sequence[str]
    rows: Sequence[Sequence[str | Toned]]
    align: str = ""


@dataclass(frozen=True)
class Histogram:
    """One or more of a simulation's `histograms`, each under its name."""

    label: str
    series: Mapping[str, Figures]


@dataclass(frozen=True)
class Rates:
    """Shares of the games, as bars with intervals: for each series, one estimate for each label."""

    labels: Sequence[str]
    series: Mapping[str, Sequence[Figures]]


@dataclass(frozen=True)
class Sweep:
    """For each series, an estimate at each value of a parameter."""

    parameter: str
    values: Sequence[str]
    label: str
    series: Mapping[str, Sequence[Figures]]
    rate: bool


@dataclass(frozen=True)
class Effects:
    """Differences with their intervals, each under its name, around a band that is `negligible`."""

    label: str
    rows: Sequence[tuple[str, Figures, Tone]]
    negligible: float = 0


Chart = Histogram | Rates | Sweep | Effects
Block = Heading | Paragraph | Code | Table | Chart


@dataclass(frozen=True)
class Report:
    title: str
    setting: str  # what was played, by whom and how often
    answer: str
    blocks: Sequence[Block]
