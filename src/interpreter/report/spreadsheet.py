"""Writes simulations as CSV: one row for each estimate."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator, Mapping
from dataclasses import astuple

from interpreter.analysis.simulation import Simulation
from interpreter.analysis.statistics.estimates import Estimate
from interpreter.diagnostics import printable

COUNTS = ("games", "finished", "truncated", "faulted")


def spreadsheet(results: Mapping[str, Simulation], parameter: str | None = None) -> str:
    """With a `parameter`, a first column holds each result's value of it."""
    rows: list[list[object]] = [
        [_text(parameter or ""), "quantity", "mean", "low", "high", *COUNTS, "measured"]
    ]
    for value, result in results.items():
        counts = result.games, result.finished, result.truncated, result.faulted
        for name, estimate, games in _estimates(result):
            rows.append([_text(value), name, *astuple(estimate), *counts, games])
    out, start = io.StringIO(), 1 if parameter is None else 0
    csv.writer(out, lineterminator="\n").writerows(row[start:] for row in rows)
    return out.getvalue()


def _estimates(result: Simulation) -> Iterator[tuple[str, Estimate, int]]:
    """Each under its JSON key, with the number of games that it is of."""
    for key in ("wins", "bot_wins", "scores"):
        for number, each in enumerate(getattr(result, key), 1):
            yield f"{key}.{number}", each, result.finished
    for name, each in result.team_wins.items():
        yield f"team_wins.{printable(name)}", each, result.team_games[name]
    for key in ("draws", "shared_losses", "moves", "decisions"):
        yield key, getattr(result, key), result.finished
    for name, each in result.measures.items():
        yield f"measures.{printable(name)}", each, result.measured[name]


def _text(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running a cell, also where `;` splits cells."""
    if re.fullmatch("-?[0-9]+", text):
        return text
    return re.sub(r"(^|;)(?=[\s\"]*[-=+@＝＋－＠])", r"\1'", printable(text))
