"""Intervals that hold however often one looks, and whenever one stops.

To test whether a mean is m, add up each game's distance from m. That sum S wanders like a random
walk if m is right, and drifts away if it is not. With V for the sum of the squared distances, the
chance that a random walk *ever* crosses

    S² = (V + c) · ln((V + c) / (c · risk²))

is at most `risk`, for any constant c: this is Robbins's normal mixture boundary. The interval is
each m whose walk is still inside. That is exact where the distances are symmetric, as they are
between two equal players, and close to it otherwise. The constant also stands for outcomes that
have not come up yet, so it suits values of about the size of 1.
"""

from __future__ import annotations

import math

from interpreter.analysis.statistics.estimates import Estimate

UNSEEN = 5.0  # c
HALVINGS = 16


class Ratio:
    """The sum of some values over the sum of their weights, which lies from `least` to `most`.

    With every weight 1, that is their mean.
    """

    def __init__(self, least: float = -1.0, most: float = 1.0) -> None:
        self._least, self._most = least, most
        self.values = self.weights = 0.0  # their sums
        self._squares = self._products = self._squared_weights = 0.0

    def add(self, value: float, weight: float = 1.0) -> None:
        self.values += value
        self.weights += weight
        self._squares += value * value
        self._products += value * weight
        self._squared_weights += weight * weight

    @property
    def mean(self) -> float | None:
        return self.values / self.weights if self.weights else None

    @property
    def error(self) -> float:
        """The standard error, with one imagined game as far out as 1. It allows for one look."""
        return math.sqrt(self._spread(self.mean or 0) + 1) / max(1.0, self.weights)

    def _spread(self, mean: float) -> float:
        return max(0, self._squares - 2 * mean * self._products + mean**2 * self._squared_weights)

    def rules_out(self, mean: float, risk: float) -> bool:
        spread = self._spread(mean) + UNSEEN
        return (self.values - mean * self.weights) ** 2 > spread * math.log(
            spread / (UNSEEN * risk**2)
        )

    def ends(self, risk: float) -> tuple[float, float]:
        """The chance that any interval it ever gives misses is about `risk` at most."""
        return self._end(self._least, risk), self._end(self._most, risk)

    def _end(self, outside: float, risk: float) -> float:
        if (inside := self.mean) is None or not self.rules_out(outside, risk):
            return outside
        for _ in range(HALVINGS):
            middle = (inside + outside) / 2
            inside, outside = (
                (inside, middle) if self.rules_out(middle, risk) else (middle, outside)
            )
        return outside

    def estimate(self, risk: float) -> Estimate:
        return Estimate(self.mean, *self.ends(risk)) if self.weights else Estimate()
