"""Writes estimates for people: no more digits than the interval bears out."""

from __future__ import annotations

import math

from interpreter.analysis.statistics.estimates import Estimate
from interpreter.report.sentences import say
from interpreter.wording import Phrases

UNKNOWN = "?"


def _digits(
    words: Phrases, value: float, estimate: Estimate, rate: bool, signed: bool = False
) -> str:
    scale = 100 if rate else 1
    places = 2 if value % 1 else 0
    if half := sum(estimate.margins) * scale / 2:
        places = min(4, max(0, math.ceil(-math.log10(half / 1.5))))
    return words.number(value * scale, min(2, max(1, places)) if rate else places, signed)


def short(words: Phrases, value: float, places: int = 6) -> str:
    """With no zeros at the end of its decimals."""
    decimals = f"{value:.{places}f}".rstrip("0").partition(".")[2]
    return words.number(value, len(decimals))


def value(
    words: Phrases, estimate: Estimate, rate: bool = False, like: Estimate | None = None
) -> str:
    """With as many decimals as the interval of `like` calls for, or else its own."""
    if estimate.mean is None:
        return UNKNOWN
    if not rate and not estimate.mean % 1:  # mostly because every game gave this
        return words.number(estimate.mean, 0)
    digits = _digits(words, estimate.mean, like or estimate, rate)
    return say(words, "percent", number=digits) if rate else digits


def counted(words: Phrases, estimate: Estimate) -> dict[str, object]:
    """A mean for a sentence: the `number` to write, and the `count` that picks the plural."""
    mean, number = estimate.mean or 0, value(words, estimate)
    return {"number": number, "count": round(mean) if number == words.number(mean, 0) else mean}


def change(words: Phrases, difference: Estimate, rate: bool = False) -> str:
    if not difference.mean:
        return UNKNOWN if difference.mean is None else words.number(0)
    digits = _digits(words, difference.mean, difference, rate, signed=True)
    return say(words, "points", number=digits) if rate else digits


def interval(words: Phrases, estimate: Estimate, rate: bool = False, signed: bool = False) -> str:
    if estimate.low is None or estimate.high is None:
        return UNKNOWN
    if estimate.low == estimate.high:  # the rules allow no other value
        return say(words, "in_every_game")
    low, high = (_digits(words, x, estimate, rate, signed) for x in (estimate.low, estimate.high))
    return say(words, "range_percent" if rate and not signed else "range", low=low, high=high)


def margined(words: Phrases, estimate: Estimate, rate: bool = False) -> str:
    """The value, give or take the longer arm of its interval."""
    if estimate.low == estimate.high:
        return "-" if estimate.mean is None else value(words, estimate, rate)
    margin = _digits(words, max(estimate.margins), estimate, rate)
    return f"{value(words, estimate, rate)} ±{margin}"
