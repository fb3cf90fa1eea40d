"""Intervals and histograms, against printed tables and arithmetic."""

from dataclasses import asdict, astuple

import pytest
from small_games import DIE, game_of

from interpreter.analysis.diff.comparison import compare
from interpreter.analysis.jobs import Job
from interpreter.analysis.statistics import estimates
from interpreter.analysis.statistics.effects import Side, effect, extend, quantities
from interpreter.analysis.statistics.reach import Reach, reach
from interpreter.analysis.workers import Plan, Workers
from interpreter.program import build as b
from interpreter.program.expressions import Function
from interpreter.program.totals import Sample


def sample_of(values):
    sample = Sample()
    for value in values:
        sample.add(value)
    return sample


@pytest.mark.parametrize(
    ("risk", "freedom", "width"),
    [
        (0.05, 1, 12.706),
        (0.05, 2, 4.303),
        (0.05, 5, 2.571),
        (0.01, 10, 3.169),
        (0.001, 40, 3.551),
        (0.05, 1000, 1.962),
        (0.001, 10**15, 3.291),
    ],
)
def test_students_t(risk, freedom, width):
    assert estimates.student(risk, freedom) == pytest.approx(width, abs=6e-4)


def test_wilson_interval():
    assert astuple(estimates.rate(5, 10)) == pytest.approx([0.5, 0.2366, 0.7634], abs=1e-4)
    assert astuple(estimates.rate(0, 10)) == pytest.approx([0, 0, 0.2775], abs=1e-4)
    assert estimates.rate(10, 10).high == 1


def test_a_mean_keeps_its_precision_far_from_zero():
    found = estimates.mean(sample_of([10**12 + n for n in (1, 2, 3)]), 3)
    assert found.high - found.mean == pytest.approx(4.303 / 3**0.5, abs=1e-3)


def test_one_game_has_no_interval_and_none_has_no_mean():
    assert asdict(estimates.mean(sample_of([7]), 1)) == {"mean": 7, "low": None, "high": None}
    assert estimates.mean(Sample(), 0).mean is estimates.rate(0, 0).mean is None


def test_histograms():
    assert asdict(estimates.histogram(sample_of([-1, 2, 2]))) == {
        "first": -1,
        "width": 1,
        "counts": [1, 0, 0, 2],
    }
    even = estimates.histogram(sample_of(range(20_000, 22_400)))
    assert len(even.counts) <= 30
    assert set(even.counts[1:-1]) == {even.width}, "rounded values must not make a comb"


@pytest.mark.parametrize("amounts", [(2, 50), (50, 2)])
def test_reach_follows_every_call_of_a_function(amounts):
    program = game_of(DIE).program
    amount = program.allocate("local", 1, 0, 9999)
    doubled = Function("doubled", (amount,), b.times(b.load(amount), 2))
    calls = (b.apply(doubled, [b.const(each)]) for each in amounts)
    program.measures["pips"].value = b.plus(*calls)
    assert reach(program, "measures", "pips").step == 2 * 50


MIRRORED = DIE.replace("face <= edge", "100 - face <= edge")


@pytest.mark.parametrize("other", [DIE, MIRRORED], ids=["alike", "opposed"])
def test_a_difference_is_covered_however_the_games_are_correlated(other):
    games = game_of(DIE, parameters={"edge": "45"}), game_of(other, parameters={"edge": "50"})
    jobs, covered, widths = [Job(game, None, 1, "native") for game in games], 0, []
    with Workers() as pool:
        for seed in range(25):
            jobs[0].seed = jobs[1].seed = seed
            sides = [Side(job) for job in jobs]
            extend(sides, 4000, pool)
            _, low, high = astuple(effect(quantities(*games)[0], *sides, risk=0.05).difference)
            covered += low <= 0.05 <= high
            widths.append((high - low) / 2)
    # The games differ in 5 of 100 or, when opposed, in 95 of 100.
    spread = ((0.05 if other is DIE else 0.95) - 0.05**2) ** 0.5
    assert covered >= 21
    assert 1 < sum(widths) / 25 / (1.96 * spread / 4000**0.5) < 1.25


def test_compare():
    result = compare(game_of(DIE), game_of(DIE, parameters={"edge": "40"}), Plan(4000))
    assert [each.differs for each in result.wins] == [True, True]
    assert result.wins[0].difference.mean == pytest.approx(0.1, abs=4 * (0.1 * 0.9 / 4000) ** 0.5)
    assert result.wins[0].a == result.a.wins[0]
    pips = result.measures["pips"]
    assert pips.difference.low < pips.difference.mean == 0 < pips.difference.high
    assert not pips.differs
    assert "shared losses" not in [each.label for each in result.effects]


def test_an_interval_ends_where_the_rules_do():
    # The mean is 294 and the standard error 118, so Student's interval would start below 0.
    lengths = sample_of([42, 100, 178, 520, 630])
    found = estimates.mean(lengths, 5, Reach(0, 2**62, 1))
    assert astuple(found) == pytest.approx((294, 0, 294 + 2.776 * (278568 / 20) ** 0.5), rel=1e-3)
