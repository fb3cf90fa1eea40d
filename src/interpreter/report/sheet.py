"""Writes simulations as CSV: one row for each estimate."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator, Mapping

from interpreter.analysis.estimates import Figures
from interpreter.diagnostics import printable

COUNTS = ("games", "finished", "truncated", "faulted")


def sheet(results: Mapping[str, Figures], parameter: str | None = None) -> str:
    """With a `parameter`, a first column holds each result's value of it."""
    out, start = io.StringIO(), parameter is None
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(
        [_text(parameter or ""), "quantity", "mean", "low", "high", *COUNTS, "measured"][start:]
    )
    for value, result in results.items():
        counts = [result[key] for key in COUNTS]
        measured = {f"measures.{printable(name)}": n for name, n in result.measured.items()}
        for name, estimate in _estimates(result):
            row = [
                _text(value),
                name,
                *estimate.values(),
                *counts,
                measured.get(name, result.finished),
            ]
            writer.writerow(row[start:])
    return out.getvalue()


def _estimates(result: Figures) -> Iterator[tuple[str, Figures]]:
    for key in ("wins", "bot_wins", "scores"):
        yield from ((f"{key}.{number}", each) for number, each in enumerate(result[key], 1))
    yield from ((key, result[key]) for key in ("draws", "shared_losses", "moves", "decisions"))
    yield from ((f"measures.{printable(name)}", each) for name, each in result.measures.items())


def _text(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running a cell, also where `;` splits cells."""
    if re.fullmatch("-?[0-9]+", text):
        return text
    return re.sub(r"(^|;)(?=[\s\"]*[-=+@＝＋－＠])", r"\1'", printable(text))
