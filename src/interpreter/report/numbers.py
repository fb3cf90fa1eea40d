"""Writes estimates for people: no more digits than the interval bears out."""

from __future__ import annotations

import math

from interpreter.analysis.statistics.estimates import Estimate
from interpreter.report.sentences import say
from interpreter.wording import ENGLISH

UNKNOWN = "?"


def _digits(value: float, estimate: Estimate, rate: bool, signed: bool = False) -> str:
    scale = 100 if rate else 1
    places = 2 if value % 1 else 0
    if half := sum(estimate.margins) * scale / 2:
        places = min(4, max(0, math.ceil(-math.log10(half / 1.5))))
    return ENGLISH.number(value * scale, min(2, max(1, places)) if rate else places, signed)


def value(estimate: Estimate, rate: bool = False, like: Estimate | None = None) -> str:
    """With as many decimals as the interval of `like` calls for, or else its own."""
    if estimate.mean is None:
        return UNKNOWN
    if not rate and not estimate.mean % 1:  # mostly because every game gave this
        return ENGLISH.number(estimate.mean, 0)
    digits = _digits(estimate.mean, like or estimate, rate)
    return say("percent", n=digits) if rate else digits


def change(difference: Estimate, rate: bool = False) -> str:
    if not difference.mean:
        return UNKNOWN if difference.mean is None else "0"
    digits = _digits(difference.mean, difference, rate, signed=True)
    return say("points", n=digits) if rate else digits


def interval(estimate: Estimate, rate: bool = False, signed: bool = False) -> str:
    if estimate.low is None or estimate.high is None:
        return UNKNOWN
    if estimate.low == estimate.high:  # the rules allow no other value
        return say("in_every_game")
    low, high = (_digits(end, estimate, rate, signed) for end in (estimate.low, estimate.high))
    return say("range", low=low, high=say("percent", n=high) if rate and not signed else high)


def margined(estimate: Estimate, rate: bool = False) -> str:
    """The value, give or take the longer arm of its interval."""
    if estimate.low == estimate.high:
        return "-" if estimate.mean is None else value(estimate, rate)
    return f"{value(estimate, rate)} ±{_digits(max(estimate.margins), estimate, rate)}"
