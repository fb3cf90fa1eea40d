"""Charts of labelled rows, whose text is HTML: a label of any length or script wraps on a phone.

Every figure is written beside its mark as the tables have it, so these charts need no axis. All
text comes through `safe`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import cycle

from interpreter.analysis.statistics.estimates import Estimate
from interpreter.report.blocks import Bars, Effects

COLOURS = ("#2c5f8a", "#e08a2e", "#3f9b6e", "#a4508b", "#6cb0d6", "#8a6d3b")
TONES = {"good": "#23724a", "bad": "#b3421a", "unsure": "#b88700", "quiet": "#646b78"}
INK, BAND = "#22262e", "#cfe6d7"
Safe = Callable[[str], str]


def legend(keys: Iterable[tuple[str, str]], safe: Safe) -> str:
    """Each name with its colour."""
    each = (
        f'<span><i style="background:{colour}"></i>{safe(name)}</span>' for name, colour in keys
    )
    return f'<div class="legend">{"".join(each)}</div>'


def series_legend(names: Sequence[str], safe: Safe) -> str:
    return legend(zip(names, cycle(COLOURS)), safe) if len(names) > 1 else ""


class _Scale:
    """From the least to the greatest of some estimates, with 0 and any further `points`."""

    def __init__(self, estimates: Iterable[Estimate], *points: float) -> None:
        ends = [x for each in estimates for x in (each.low, each.mean, each.high) if x is not None]
        self.least = min(0, 0, *ends, *points)
        self.length = max(0, 0, *ends, *points) - self.least or 1

    def at(self, value: float) -> str:
        return f"{(value - self.least) / self.length:.2%}"

    def box(self, start: float, end: float, colour: str) -> str:
        width = f"{abs(end - start) / self.length:.2%}"
        place = f'x="{self.at(min(start, end))}" y="10%" width="{width}" height="80%"'
        return f'<rect {place} fill="{colour}"/>'

    def interval(self, estimate: Estimate, colour: str) -> str:
        if estimate.low is None or estimate.high is None:
            return ""
        ends = f'x1="{self.at(estimate.low)}" x2="{self.at(estimate.high)}" y1="50%" y2="50%"'
        return f'<line {ends} stroke="{colour}" stroke-width="2"/>'


def _row(kind: str, marks: str, figure: str) -> str:
    return f'<div class="{kind}"><svg aria-hidden="true">{marks}</svg><span>{figure}</span></div>'


def bars(chart: Bars, safe: Safe) -> str:
    common = _Scale(each for group in chart.groups for each, _ in group.bars)
    lines = [series_legend(chart.series, safe)]
    for group in chart.groups:
        scale = common if chart.one_scale else _Scale(each for each, _ in group.bars)
        note = f" <strong>{safe(group.note)}</strong>" if group.note else ""
        lines.append(f"<p>{safe(group.label)}{note}</p>")
        for (each, text), colour in zip(group.bars, cycle(COLOURS)):
            if each.mean is not None:
                marks = scale.box(0, each.mean, colour) + scale.interval(each, INK)
                lines.append(_row("row", marks, safe(text)))
    return "\n".join(lines)


def effects(chart: Effects, safe: Safe) -> str:
    scale = _Scale((row.difference for row in chart.rows), -1.5, 1.5)
    verdicts = {row.verdict.text: TONES[row.verdict.tone] for row in chart.rows}
    lines, last = [legend([*verdicts.items(), (chart.band, BAND)], safe)], None
    for label, figure, verdict, each in chart.rows:
        if label != last:
            lines.append(f"<p>{safe(label)}</p>")
        colour, last = TONES[verdict.tone], label
        zero, middle = scale.at(0), scale.at(each.mean or 0)
        marks = [
            scale.box(-1, 1, BAND),
            f'<line x1="{zero}" x2="{zero}" y2="100%" stroke="{INK}"/>',
            scale.interval(each, colour),
            f'<circle cx="{middle}" cy="50%" r="5" fill="{colour}"/>',
        ]
        lines.append(_row("row shift", "".join(marks), safe(figure)))
    return "\n".join(lines)
