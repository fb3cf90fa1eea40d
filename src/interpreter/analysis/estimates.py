"""Turns exact totals into estimates with intervals, and into histograms."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import count
from statistics import NormalDist
from typing import Any

from interpreter.program.totals import EXACT_BITS, Sample

RISK = 0.05  # the chance that an interval misses
BINS = 30
NEARLY_NORMAL = 500  # degrees of freedom


class Figures(dict[str, Any]):
    """A JSON object whose keys are attributes too: `result.moves.mean`."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"there is no `{name}` among {', '.join(self)}")
        return self[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]


def estimate(mean: float | None, low: float | None, high: float | None) -> Figures:
    return Figures(mean=mean, low=low, high=high)


@lru_cache(maxsize=256)
def student(risk: float, freedom: int) -> float:
    """The width, in standard errors, that Student's t exceeds on either side with this chance."""
    if freedom > NEARLY_NORMAL:
        z = NormalDist().inv_cdf(1 - risk / 2)
        return z + (z**3 + z) / (4 * freedom)
    low, high = 0.0, math.pi / 2
    for _ in range(50):
        angle = (low + high) / 2
        low, high = (angle, high) if _within(angle, freedom) < 1 - risk else (low, angle)
    return math.sqrt(freedom) * math.tan(high)


def _within(angle: float, freedom: int) -> float:
    """The chance that |t| < √freedom · tan(angle): a power of the cosine, integrated by parts."""
    sine, cosine = math.sin(angle), math.cos(angle)
    part, whole = (angle, math.pi / 2) if freedom % 2 else (sine, 1.0)
    for k in range(3 - freedom % 2, freedom, 2):
        part, whole = (sine * cosine ** (k - 1) + (k - 1) * part) / k, (k - 1) * whole / k
    return part / whole


def rate(hits: int, games: int) -> Figures:
    """With Wilson's interval, which also holds near never and always."""
    if not games:
        return estimate(None, None, None)
    z = NormalDist().inv_cdf(1 - RISK / 2)
    middle = (hits + z * z / 2) / (games + z * z)
    half = z * math.sqrt(hits * (games - hits) / games + z * z / 4) / (games + z * z)
    low, high = middle - half if hits else 0.0, middle + half if hits < games else 1.0
    return estimate(hits / games, low, high)


def mean(sample: Sample, games: int) -> Figures:
    """With Student's interval. One game alone gives none."""
    if games < 2:
        return estimate(float(sample.total) if games else None, None, None)
    # The subtraction is done in whole numbers, so large values lose no precision.
    variance = (games * sample.squares - sample.total**2) / (games * (games - 1))
    middle, half = sample.total / games, student(RISK, games - 1) * math.sqrt(variance / games)
    return estimate(middle, middle - half, middle + half)


def histogram(sample: Sample) -> Figures:
    """`counts[i]` games gave one of the `width` values from `first + i * width`."""
    least, most = min(sample.histogram, default=0), max(sample.histogram, default=0)
    # Large values arrive rounded. A width that splits their steps would draw a false comb.
    grain = 1 << max(0, max(-least, most).bit_length() - EXACT_BITS)
    widths = (math.ceil(width / grain) * grain for width in _round_numbers())
    width = next(w for w in widths if most // w - least // w < BINS)
    counts = [0] * (most // width - least // width + 1) if sample.histogram else []
    for value, games in sample.histogram.items():
        counts[value // width - least // width] += games
    return Figures(first=least // width * width, width=width, counts=counts)


def _round_numbers() -> Iterator[int]:
    return (lead * 10**power for power in count() for lead in (1, 2, 5))
