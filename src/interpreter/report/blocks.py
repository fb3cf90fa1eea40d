"""The parts of a document. All text in them but `Drawing.svg` is plain: its writer escapes it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

from interpreter.wording import ENGLISH, Phrases

if TYPE_CHECKING:
    from rich.text import Text

    from interpreter.analysis.statistics.estimates import Bins, Estimate

Tone = Literal["good", "bad", "unsure", "quiet", "typed"]


@dataclass(frozen=True)
class Toned:
    """Text that stands out, such as a verdict, or that is `typed`, such as a move."""

    text: str
    tone: Tone


@dataclass(frozen=True)
class Emphasis:
    """A name within a sentence."""

    text: str


Prose = str | Sequence[str | Emphasis]


def runs(prose: Prose) -> Sequence[str | Emphasis]:
    return [prose] if isinstance(prose, str) else prose


@dataclass(frozen=True)
class Heading:
    """A terminal draws a line under one that is `ruled`, to find it by in a long document."""

    text: str
    level: Literal[2, 3] = 2
    badge: Toned | None = None
    ruled: bool = False


@dataclass(frozen=True)
class Paragraph:
    text: Prose
    quiet: bool = False


@dataclass(frozen=True)
class Entry:
    """Opens an entry, as in a glossary: "Title: lead (cite)". Any of the three may be empty."""

    title: str
    lead: str = ""
    cite: str = ""


@dataclass(frozen=True)
class Bullets:
    """A nested list: each point with its depth, from 0."""

    points: Sequence[tuple[int, Prose]]


@dataclass(frozen=True)
class Note:
    """A caution about what stands before it."""

    text: Prose


@dataclass(frozen=True)
class Code:
    """Lines that keep their shape: a rule, or a diagnostic."""

    text: str


@dataclass(frozen=True)
class Drawing:
    """One position, as lines of text and as an `<svg>` element that is already safe in a page."""

    text: str
    svg: str
    coloured: Text | None = None  # the text, for a terminal that has colours


@dataclass(frozen=True)
class Tabular:
    """`align` has an `l` or an `r` for each column; left is the default."""

    header: Sequence[str]
    rows: Sequence[Sequence[str | Toned]]
    align: str = ""


@dataclass(frozen=True)
class Histogram:
    """One or more of a simulation's `histograms`, each under its name."""

    label: str
    series: Mapping[str, Bins]


class BarGroup(NamedTuple):
    """For each series, an estimate and how it is written."""

    label: str
    bars: Sequence[tuple[Estimate, str]]
    note: str = ""


@dataclass(frozen=True)
class Bars:
    """Estimates as bars with intervals. Groups that have different units lack `one_scale`."""

    title: str
    groups: Sequence[BarGroup]
    series: Sequence[str] = ()
    one_scale: bool = True


@dataclass(frozen=True)
class Sweep:
    """For each series, an estimate at each value of a parameter."""

    parameter: str
    values: Sequence[int]
    label: str
    series: Mapping[str, Sequence[Estimate]]
    rate: bool


class Shift(NamedTuple):
    """A `difference` in multiples of the least that matters. `figure` has it in its own unit."""

    label: str
    figure: str
    verdict: Toned
    difference: Estimate


@dataclass(frozen=True)
class Effects:
    """Differences with their intervals, around a band in which they do not matter."""

    title: str
    rows: Sequence[Shift]
    band: str  # what the legend calls it


@dataclass(frozen=True)
class Beside:
    """Two columns on a wide page. On a phone and in a terminal, `left` and then `right`.

    If they are `coloured`, they have the colours of a chart's first two series.
    """

    left: Sequence[Block]
    right: Sequence[Block]
    coloured: bool = False


Chart = Histogram | Bars | Sweep | Effects
Block = Heading | Paragraph | Entry | Bullets | Note | Code | Drawing | Tabular | Beside | Chart


@dataclass(frozen=True)
class Document:
    """One that has an `answer` leads with it. One that has none leads with its title."""

    title: str
    blocks: Sequence[Block]
    answer: str = ""
    setting: str = ""  # what was played, by whom and how often
    opening: Sequence[Prose] = ()  # paragraphs before the first block
    words: Phrases = ENGLISH  # its language, in which the writers add phrases of their own
