"""Draws the charts that have axes with matplotlib, as SVG that can stand inside a page.

Only numbers are written here. Titles and legends are left to the page, since a browser can shape
and wrap any script.
"""

from __future__ import annotations

import io
import math
import re
import warnings
from itertools import cycle
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from interpreter.report import numbers
from interpreter.report.blocks import Histogram, Sweep
from interpreter.report.sentences import say
from interpreter.report.writers.bars import COLOURS, TONES
from interpreter.wording import Phrases

QUIET, RULE = TONES["quiet"], "#e3e0d8"
SIZE = 4.0, 2.3  # inches: its numbers can still be read on a phone

_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",  # the browser sets the text
    "svg.hashsalt": "rulesrun",  # equal figures give an equal page
    "text.parse_math": False,
    "font.size": 10,
    "axes.edgecolor": QUIET,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.axisbelow": True,
    "grid.color": RULE,
    "xtick.color": QUIET,
    "ytick.color": QUIET,
    "ytick.left": False,
}


def draw(chart: Histogram | Sweep, words: Phrases) -> str:
    def percent(share: float, _: float) -> str:
        return say(words, "percent", number=numbers.short(words, 100 * share))

    def plain(value: float, _: float) -> str:
        return numbers.short(words, value)

    with matplotlib.rc_context(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        matplotlib.rcdefaults()  # a user's own settings could ask for TeX
        matplotlib.rcParams.update(_STYLE)
        figure = Figure(SIZE, layout="constrained")
        axes = figure.add_subplot()
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        if isinstance(chart, Histogram):
            _histogram(axes, chart)
        else:
            _sweep(axes, chart)
        axes.xaxis.set_major_formatter(plain)
        axes.yaxis.set_major_formatter(
            percent if isinstance(chart, Histogram) or chart.rate else plain
        )
        axes.grid(axis="y")
        out = io.StringIO()
        unsigned = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(out, format="svg", transparent=True, metadata=unsigned)
    svg = out.getvalue()
    # Groups are numbered alike in every chart, and a page's ids must differ.
    return re.sub(r'<g id="[^"]*"', "<g", svg[svg.index("<svg") :])


def _histogram(axes: Axes, chart: Histogram) -> None:
    """Several series stand side by side, since colours that blend would be in no legend."""
    finest, among = min(each.width for each in chart.series.values()), len(chart.series)
    for at, (each, colour) in enumerate(zip(chart.series.values(), cycle(COLOURS))):
        # Wider bars are lowered in proportion, so that equal areas are equal shares.
        games = max(1, sum(each.counts)) * each.width / finest
        thick = 0.9 / among
        middle = 0.05 + (at + 0.5) * thick
        places = [each.first + (i + middle) * each.width - 0.5 for i in range(len(each.counts))]
        axes.bar(places, [count / games for count in each.counts], each.width * thick, color=colour)
    left, right = axes.get_xlim()
    spare = max(0, 5 - (right - left)) / 2
    axes.set_xlim(left - spare, right + spare)


def _sweep(axes: Axes, chart: Sweep) -> None:
    order = sorted(range(len(chart.values)), key=chart.values.__getitem__)
    for series, colour, marker in zip(chart.series.values(), cycle(COLOURS), cycle("os^Dv")):
        estimates = [series[i] for i in order]
        means = [math.nan if each.mean is None else each.mean for each in estimates]
        margins = [[each.margins[side] for each in estimates] for side in (0, 1)]
        style = f"{marker}-"
        axes.errorbar(
            sorted(chart.values), means, margins, fmt=style, color=colour, capsize=3, ms=4
        )
    if len(chart.values) <= 8:
        axes.set_xticks(chart.values)
    axes.margins(x=0.06)
