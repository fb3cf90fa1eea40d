"""Writes estimates for people: no more digits than the interval bears out."""

from __future__ import annotations

import math
from collections.abc import Sequence

from interpreter.analysis.estimates import Figures

UNKNOWN = "?"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def listing(parts: Sequence[str]) -> str:
    return f"{', '.join(parts[:-1])} and {parts[-1]}" if len(parts) > 1 else "".join(parts)


def _write(value: float, estimate: Figures, rate: bool, sign: str) -> str:
    scale = 100 if rate else 1
    half = 0 if estimate.low is None else (estimate.high - estimate.low) * scale / 2
    places = min(4, max(0, math.ceil(-math.log10(half / 1.5)))) if half else 2 * bool(value % 1)
    places = min(2, max(1, places)) if rate else places
    return f"{value * scale:{sign if round(value * scale, places) else ''}z,.{places}f}"


def value(estimate: Figures, rate: bool = False, like: Figures | None = None) -> str:
    """With as many decimals as the interval of `like` calls for, or else its own."""
    if estimate.mean is None:
        return UNKNOWN
    if not rate and not estimate.mean % 1:  # mostly because every game gave this
        return f"{estimate.mean:z,.0f}"
    return _write(estimate.mean, like or estimate, rate, "") + "%" * rate


def change(difference: Figures, rate: bool = False) -> str:
    if not difference.mean:
        return UNKNOWN if difference.mean is None else "0"
    return _write(difference.mean, difference, rate, "+") + " points" * rate


def interval(estimate: Figures, rate: bool = False, signed: bool = False) -> str:
    if estimate.low is None:
        return UNKNOWN
    if estimate.low == estimate.high:  # the rules allow no other value
        return "in every game"
    low, high = (_write(end, estimate, rate, "+" * signed) for end in (estimate.low, estimate.high))
    return f"{low} to {high}" + "%" * (rate and not signed)


def margined(estimate: Figures, rate: bool = False) -> str:
    """The value, give or take the longer arm of its interval."""
    if estimate.low is None or estimate.low == estimate.high:
        return "-" if estimate.mean is None else value(estimate, rate)
    margin = max(estimate.high - estimate.mean, estimate.mean - estimate.low)
    return f"{value(estimate, rate)} ±{_write(margin, estimate, rate, '')}"


def seating(bots: Sequence[str]) -> str:
    if len(set(bots)) > 1:
        return f"the bots {listing(bots)}"
    return counted(len(bots), f"{bots[0]} bot")
