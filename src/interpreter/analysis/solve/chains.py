"""Exact expected values in a Markov chain, by sparse elimination.

Where positions lead back to each other, each one's value is a weighted sum of the others': a system
of linear equations. Take one position, solve its equation for its own value, and substitute that
into every equation that uses it. When none is left, go back in reverse order to fill in the values.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Callable, Hashable, Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple

# Several fractions over one denominator, which comes first. This needs far fewer divisions than
# a `Fraction` for each.
Vector = tuple[int, ...]
Weight = Fraction | int


def mix(terms: Iterable[tuple[Weight, Vector]], total: Weight = 1) -> Vector:
    """The weighted sum of the vectors, divided by `total`, in its lowest terms."""
    terms = list(terms)
    below = [weight.denominator * vector[0] for weight, vector in terms]
    common = math.lcm(*below)
    sums = [0] * (len(terms[0][1]) - 1)
    for (weight, vector), own in zip(terms, below, strict=True):
        scale = weight.numerator * total.denominator * (common // own)
        sums = [so_far + scale * each for so_far, each in zip(sums, vector[1:], strict=True)]
    common *= total.numerator
    divisor = math.gcd(common, *sums)
    return common // divisor, *[each // divisor for each in sums]


class Equation(NamedTuple):
    """A position's value is `known`, plus those of the `unknown` positions times their odds."""

    known: Vector
    unknown: dict[Hashable, Fraction]


def eliminate(
    equations: Mapping[Hashable, Equation], endless: Vector, spend: Callable[[int], None]
) -> dict[Hashable, Vector]:
    """Every position's value. One from which there is no way out is worth `endless`."""
    known = {key: equation.known for key, equation in equations.items()}
    rows = {key: dict(equation.unknown) for key, equation in equations.items()}
    users: dict[Hashable, dict[Hashable, None]] = {key: {} for key in rows}
    for key, row in rows.items():
        for other in row:
            users[other][key] = None

    # Taking the least connected position first keeps the rows short.
    queue = [(len(rows[key]) * len(users[key]), n, key) for n, key in enumerate(rows)]
    heapq.heapify(queue)
    order = []
    while queue:
        cost, n, key = heapq.heappop(queue)
        row = rows[key]
        if (now := len(row) * len(users[key])) > cost:
            heapq.heappush(queue, (now, n, key))
            continue
        order.append(key)
        if stays := row.pop(key, 0):
            known[key] = endless if stays == 1 else mix([(1, known[key])], 1 - stays)
            rows[key] = row = {other: odds / (1 - stays) for other, odds in row.items()}
        for other in (key, *row):
            users[other].pop(key, None)
        for user in users.pop(key):
            odds = rows[user].pop(key)
            spend((1 + len(row)) * (1 + odds.denominator.bit_length() // 256))
            known[user] = mix([(1, known[user]), (odds, known[key])])
            for other, onward in row.items():
                rows[user][other] = rows[user].get(other, 0) + odds * onward
                users[other][user] = None
    for key in reversed(order):
        if rows[key]:
            later = ((odds, known[other]) for other, odds in rows[key].items())
            known[key] = mix([(1, known[key]), *later])
    return known
