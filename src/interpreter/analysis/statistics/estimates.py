"""Turns exact totals into estimates with intervals, and into histograms."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import astuple, dataclass
from functools import lru_cache
from itertools import count
from statistics import NormalDist

from interpreter.analysis.statistics.reach import Reach
from interpreter.program.totals import EXACT_BITS, Sample

RISK = 0.05  # the chance that an interval misses
Z = NormalDist().inv_cdf(1 - RISK / 2)
# Wilson's bound is too bold for so few hits. These are Poisson's, at 5% on one side.
FEW_HITS = (0, 0.0513, 0.3554, 0.8177)
LEEWAY = 1.25  # Gaffke's bound errs on the safe side, so Student's stands unless it is far off
MOST_BINS = 30
NEARLY_NORMAL = 500  # degrees of freedom


@dataclass(frozen=True)
class Estimate:
    """A mean with its interval. No game at all gives no mean, and too few give no interval."""

    mean: float | None = None
    low: float | None = None
    high: float | None = None

    @property
    def margins(self) -> tuple[float, float]:
        """How far the interval goes down and up."""
        if self.mean is None or self.low is None or self.high is None:
            return 0, 0
        return abs(self.mean - self.low), abs(self.high - self.mean)

    def scaled(self, unit: float) -> Estimate:
        return Estimate(*(None if each is None else each / unit for each in astuple(self)))


@dataclass(frozen=True)
class Bins:
    """A histogram: `counts[i]` games gave one of the `width` values from `first + i * width`."""

    first: int
    width: int
    counts: list[int]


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


def rate(hits: int, games: int) -> Estimate:
    """With Wilson's interval, which also holds near never and always."""
    if not games:
        return Estimate()
    return Estimate(hits / games, _least(hits, games), 1 - _least(games - hits, games))


def _least(hits: int, games: int) -> float:
    middle = (hits + Z * Z / 2) / (games + Z * Z)
    half = Z * math.sqrt(hits * (games - hits) / games + Z * Z / 4) / (games + Z * Z)
    return max(0.0, min(middle - half, FEW_HITS[hits] / games if hits < len(FEW_HITS) else 1))


def mean(sample: Sample, games: int, reach: Reach | None = None) -> Estimate:
    """With Student's interval, unless skew or the `reach` calls for a wider one."""
    if games < 2:
        return Estimate(float(sample.total) if games else None)
    # The subtraction is done in whole numbers, so large values lose no precision.
    variance = (games * sample.squares - sample.total**2) / (games * (games - 1))
    middle, half = sample.total / games, student(RISK, games - 1) * math.sqrt(variance / games)
    if reach:
        step = reach.step
        if not variance:  # nothing shows how this varies, so allow for all that it might
            step = reach.high - reach.low if reach.bounded else max(1, abs(round(middle)))
        least = max(reach.low, min(middle, *sample.histogram) - step)
        most = min(reach.high, max(middle, *sample.histogram) + step)
        squares, cubes = variance * (games - 1), _cubes(sample)
        down = _arm(games, squares, -cubes, middle - least)
        up = _arm(games, squares, cubes, most - middle)
        if max(down, up) > LEEWAY * half:
            return Estimate(middle, max(least, middle - down), min(most, middle + up))
        return Estimate(middle, max(reach.low, middle - half), min(reach.high, middle + half))
    return Estimate(middle, middle - half, middle + half)


def _cubes(sample: Sample) -> float:
    counts = sample.histogram.items()
    centre = sum(value * times for value, times in counts) / sample.histogram.total()
    return math.fsum((value - centre) ** 3 * times for value, times in counts)


def _arm(games: int, squares: float, cubes: float, far: float) -> float:
    """How far above a sample's mean the true one may lie, by Gaffke's bound.

    Add one imagined game, `far` above the mean. Give all the games random weights that sum to 1,
    with every way of doing so equally likely. The bound is the weighted mean that is exceeded with
    half the risk. `squares` and `cubes` sum the powers of the sample's distances from its mean.
    They give the weighted mean's spread and skew, and the Wilson-Hilferty formula its quantile.
    """
    n = games + 1
    cubes += far**3 * games * (games - 1) / n**2 - 3 * squares * far / n
    squares += far**2 * games / n
    spread = math.sqrt(squares / (n * (n + 1)))
    skew = max(-2, min(2, 2 * cubes / (n * (n + 1) * (n + 2)) / spread**3)) if spread else 0
    bend = Z / 6 - skew / 36
    return far / n + spread * 2 * bend * (3 + 3 * skew * bend + (skew * bend) ** 2)


def clearance(count: int) -> float:
    """How many of their margins must part the furthest two of so many estimates."""
    return NormalDist().inv_cdf(1 - RISK / max(2, count * (count - 1))) / Z


def histogram(sample: Sample) -> Bins:
    least, most = min(sample.histogram, default=0), max(sample.histogram, default=0)
    # Large values arrive rounded. A width that splits their steps would draw a false comb.
    grain = 1 << max(0, max(-least, most).bit_length() - EXACT_BITS)
    widths = (math.ceil(width / grain) * grain for width in _round_numbers())
    width = next(w for w in widths if most // w - least // w < MOST_BINS)
    counts = [0] * (most // width - least // width + 1) if sample.histogram else []
    for value, games in sample.histogram.items():
        counts[value // width - least // width] += games
    return Bins(least // width * width, width, counts)


def _round_numbers() -> Iterator[int]:
    return (lead * 10**power for power in count() for lead in (1, 2, 5))
