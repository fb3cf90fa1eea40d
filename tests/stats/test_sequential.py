"""Intervals that must hold however often one looks."""

import random

import pytest

from interpreter.analysis.statistics.sequential import Ratio


def looks(draw, games, every, risk):
    ratio = Ratio()
    for game in range(1, games + 1):
        ratio.add(*draw())
        if game % every == 0:
            yield ratio.estimate(risk)


@pytest.mark.parametrize(
    ("kinds", "weights", "truth"),
    [
        ([(1, 1), (0, 1), (-1, 1)], [4, 4, 2], 0.2),
        ([(1, 1), (0, 1)], [1, 99], 0.01),
        ([(0.5, 0.5), (-1, 1), (0, 0)], [6, 1, 13], (3 - 1) / (3 + 1)),
    ],
    ids=["paired wins", "rare", "seldom offered"],
)
def test_no_look_misses_more_often_than_the_risk(kinds, weights, truth):
    chance = random.Random(1)

    def misses():
        seen = looks(lambda: chance.choices(kinds, weights)[0], 400, 20, 0.1)
        return any(each.low is not None and not each.low <= truth <= each.high for each in seen)

    assert sum(misses() for _ in range(100)) <= 10


def test_the_interval_is_not_much_wider_than_one_for_a_single_look():
    chance = random.Random(2)
    (estimate,) = looks(lambda: (chance.choice([-1, 1]), 1), 2500, 2500, 0.05)
    single = 2 * 1.96 / 2500**0.5
    assert single < estimate.high - estimate.low < 1.8 * single


def test_what_has_never_happened_may_still_be_rare():
    """With a chance of 3 in 1,000, 1,000 games show none of it one time in twenty."""
    ratio = Ratio(0, 1)
    for _ in range(1000):
        ratio.add(0)
    low, high = ratio.ends(0.05)
    assert low == 0 and 0.003 < high < 0.006
