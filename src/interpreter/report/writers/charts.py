"""Draws a document's charts with matplotlib, as SVG that can stand inside a page."""

from __future__ import annotations

import io
import math
import re
import warnings
from collections.abc import Sequence
from itertools import cycle
from typing import Any, assert_never

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from interpreter.analysis.statistics.estimates import Estimate
from interpreter.diagnostics import printable
from interpreter.report import numbers
from interpreter.report.blocks import Chart, Effects, Histogram, Rates, Sweep
from interpreter.report.sentences import say

INK, QUIET, RULE = "#22262e", "#646b78", "#e3e0d8"
COLOURS = ("#2c5f8a", "#e08a2e", "#3f9b6e", "#a4508b", "#6cb0d6", "#8a6d3b")
TONES = {"good": "#23724a", "bad": "#b3421a", "unsure": "#b88700", "quiet": QUIET}
WIDE, SMALL = 8.4, (4.2, 2.7)  # inches
LONGEST_LABEL = 44

_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",  # the browser sets the text, and so has a font for any script
    "svg.hashsalt": "rulesrun",  # equal figures give an equal page
    "text.parse_math": False,
    "text.color": INK,
    "font.size": 9.5,
    "axes.edgecolor": QUIET,
    "axes.labelcolor": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": RULE,
    "xtick.color": QUIET,
    "ytick.color": QUIET,
    "ytick.left": False,
    "legend.frameon": False,
}


def draw(chart: Chart, small: bool) -> tuple[str, str]:
    """The SVG, and a description for those who cannot see it."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        matplotlib.rcdefaults()  # a user's own settings could ask for TeX
        matplotlib.rcParams.update(_STYLE)
        figure = Figure(SMALL if small else (WIDE, 3), layout="constrained")
        axes = figure.add_subplot()
        match chart:
            case Histogram():
                description = _histogram(axes, chart)
            case Sweep():
                description = _sweep(axes, chart)
            case Rates():
                description = _rates(axes, chart)
                figure.set_size_inches(WIDE, 0.6 + 0.36 * len(chart.labels) * len(chart.series))
            case Effects():
                description = _effects(axes, chart)
                figure.set_size_inches(WIDE, 0.8 + 0.3 * len(chart.rows))
            case _:
                assert_never(chart)
        out = io.StringIO()
        unsigned = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(out, format="svg", transparent=True, metadata=unsigned)
    svg = out.getvalue()
    # Groups are numbered alike in every chart, and a page's ids must differ.
    return re.sub(r'<g id="[^"]*"', "<g", svg[svg.index("<svg") :]), description


def _label(text: str, longest: int = LONGEST_LABEL) -> str:
    text = printable(text)
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def _points(estimates: Sequence[Estimate]) -> tuple[list[float], list[list[float]]]:
    """The means, and how far their intervals reach down and up. What is unknown is not drawn."""
    means = [math.nan if each.mean is None else each.mean for each in estimates]
    return means, [[each.margins[side] for each in estimates] for side in (0, 1)]


def _legend(axes: Axes, drawn: list[Any], names: Sequence[str]) -> None:
    if len(drawn) > 1:
        labels = [_label(name, 28) for name in names]
        columns = 4 if max(map(len, labels)) < 8 else 2
        axes.figure.legend(drawn, labels, loc="outside upper center", ncols=columns, fontsize=8.5)


def _histogram(axes: Axes, chart: Histogram) -> str:
    drawn, alone = [], len(chart.series) == 1
    finest = min(each.width for each in chart.series.values())
    for each, colour in zip(chart.series.values(), cycle(COLOURS)):
        # Wider bars are lowered in proportion, so that equal areas are equal shares.
        games = max(1, sum(each.counts)) * each.width / finest
        middles = [each.first + (i + 0.5) * each.width - 0.5 for i in range(len(each.counts))]
        shares = [count / games for count in each.counts]
        alpha = 1 if alone else 0.6
        drawn.append(axes.bar(middles, shares, each.width * 0.9, color=colour, alpha=alpha))
    left, right = axes.get_xlim()
    spare = max(0, 5 - (right - left)) / 2
    axes.set(xlabel=_label(chart.label), ylabel=say("share_of_games"))
    axes.set_xlim(left - spare, right + spare)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid(axis="y")
    _legend(axes, drawn, list(chart.series))
    return say("chart_histogram", label=chart.label)


def _rates(axes: Axes, chart: Rates) -> str:
    drawn, height = [], 0.7 / len(chart.series)
    for i, (estimates, colour) in enumerate(zip(chart.series.values(), cycle(COLOURS))):
        means, margins = _points(estimates)
        rows = [row - 0.35 + (i + 0.5) * height for row in range(len(means))]
        drawn.append(axes.barh(rows, means, height, xerr=margins, color=colour, capsize=3))
        for row, each in zip(rows, estimates, strict=True):
            text, end = numbers.value(each, rate=True), (each.high or 0, row)
            axes.annotate(text, end, (7, 0), textcoords="offset points", va="center")
    _rows(axes, chart.labels)
    axes.set_xlim(0, axes.get_xlim()[1] * 1.08)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    _legend(axes, drawn, list(chart.series))
    return say("chart_rates", labels=", ".join(chart.labels))


def _sweep(axes: Axes, chart: Sweep) -> str:
    numeric = all(re.fullmatch("-?[0-9]{1,15}", value) for value in chart.values)
    places = [int(value) for value in chart.values] if numeric else range(len(chart.values))
    order = sorted(range(len(places)), key=places.__getitem__)
    drawn = []
    for estimates, colour, marker in zip(chart.series.values(), cycle(COLOURS), cycle("os^Dv")):
        means, margins = _points([estimates[i] for i in order])
        style = f"{marker}-" if numeric else marker  # a line would suggest values between words
        drawn.append(
            axes.errorbar(sorted(places), means, margins, fmt=style, color=colour, capsize=3, ms=4)
        )
    if not numeric or len(places) <= 8:
        room = max(6, 48 // len(places))
        axes.set_xticks(places, [_label(value, room) for value in chart.values])
    axes.margins(x=0.06 if numeric else 0.25)
    axes.set(xlabel=_label(chart.parameter), ylabel=_label(chart.label, 28))
    if chart.rate:
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y")
    _legend(axes, drawn, list(chart.series))
    return say("chart_sweep", label=chart.label, parameter=chart.parameter)


def _effects(axes: Axes, chart: Effects) -> str:
    if band := chart.negligible:
        axes.axvspan(-band, band, color=TONES["good"], alpha=0.12, linewidth=0)
    axes.axvline(0, color=QUIET, linewidth=0.8)
    for row, (name, difference) in enumerate(chart.rows):
        means, margins = _points([difference])
        axes.errorbar(means, [row], xerr=margins, fmt="o", color=TONES[name.tone], capsize=3, ms=5)
    if band and max(map(abs, axes.get_xlim())) > 8 * band:  # keeps the band in sight
        axes.set_xscale("symlog", linthresh=2 * band)
        steps = [lead * 10**power * band for power in range(6) for lead in (1, 2, 5)]
        left, right = axes.get_xlim()
        ticks = [x for x in (*(-step for step in steps), 0, *steps) if left <= x <= right]
        axes.set_xticks(ticks)
        axes.minorticks_off()
    axes.xaxis.set_major_formatter(lambda x, _: f"{x:+.6g}" if abs(x) > 1e-12 else "0")
    _rows(axes, [name.text for name, _ in chart.rows])
    axes.set_xlabel(_label(chart.label, 110))
    return say("chart_effects", label=chart.label)


def _rows(axes: Axes, labels: Sequence[str]) -> None:
    axes.set_yticks(range(len(labels)), list(map(_label, labels)), color=INK)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.grid(axis="x")
