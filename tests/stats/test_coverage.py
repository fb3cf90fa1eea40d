"""How often the 95% intervals hold, on games with known means, and what is said of them."""

import csv
import json
from dataclasses import replace

import pytest
from small_games import agrees, game_of, run

from interpreter import simulate
from interpreter.analysis.diff.comparison import compare
from interpreter.analysis.jobs import Job
from interpreter.analysis.simulation import summary
from interpreter.analysis.statistics.estimates import rate
from interpreter.analysis.workers import Plan
from interpreter.report.simulation import simulation

RUNS = 400


def solo(flow, measure="score"):
    lines = "".join(f"  {line}\n" for line in flow.split("\n"))
    head = "format: 1\nplayers: 1\nstate: {score: -9999..9999}\n"
    return f"{head}flow: |\n{lines}measures:\n  it: {measure}\n"


def intervals(text, games):
    job = Job(game_of(text), None, 1, "native")
    runs = (job.play(number * games, games)[0] for number in range(RUNS))
    return [summary(job, totals).measures["it"] for totals in runs]


PRIZE = "if (chance 1..{}) == 1: score += {}"
DIE = "score = chance 1..6\n"
DOUBLING = "score = 1\nrepeat 12:\n  if chance [true, false]: break\n  score = 2 * score"


@pytest.mark.parametrize(
    ("text", "truth", "games"),
    [
        *((solo(PRIZE.format(1000, 100)), 0.1, games) for games in (100, 1000, 3000, 10_000)),
        (solo(PRIZE.format(500, -900)), -1.8, 1000),
        *((solo(DIE + PRIZE.format(2000, 5000)), 6, games) for games in (500, 4000)),
        (solo(DIE + PRIZE.format(200, 40)), 3.7, 200),
        (solo("score = chance 0..999", "score % 6 + (9000 if score == 7 else 0)"), 11.496, 300),
        (solo(DOUBLING), 12 / 2 + 1, 300),
        (solo("while (chance 1..20) > 1: score += 1"), 19, 25),
        *((solo(PRIZE.format(1000, 1), "score == 1"), 0.001, games) for games in (170, 2000)),
    ],
)
def test_skewed_results_are_covered(text, truth, games):
    covered = sum(each.low <= truth <= each.high for each in intervals(text, games))
    assert covered >= 0.92 * RUNS  # which a true 95% misses once in 200 tries


def test_ordinary_results_keep_a_narrow_interval_under_a_loose_range():
    found = intervals(solo("repeat 10: score += chance 1..6"), 1000)
    assert 0.92 * RUNS <= sum(each.low <= 35 <= each.high for each in found) <= 0.98 * RUNS
    half = 1.96 * (10 * 35 / 12 / 1000) ** 0.5
    assert sum(each.high - each.low for each in found) / RUNS == pytest.approx(2 * half, rel=0.02)


def test_only_the_rules_can_make_an_interval_of_no_width(tmp_path, capsys):
    text = solo(PRIZE.format(60_000, 100)) + "  sure: 7\n"
    result = simulate(game_of(text), games=50)
    assert result.measures.it.mean == 0 < result.measures.it.high
    assert list(result.measures.sure.values()) == [7, 7, 7]
    (tmp_path / "rare.yaml").write_text(text)
    shown = " ".join(run(capsys, "simulate", tmp_path / "rare.yaml", "--games=50")[1].split())
    assert "the same for “it”, but 50 games cannot tell" in shown


def test_a_difference_allows_for_a_prize_that_neither_side_has_won():
    a, b = (game_of(solo(PRIZE.format(5000, prize))) for prize in (100, 900))
    for seed in range(5):
        found = compare(a, b, Plan(400, seed)).measures["it"].difference
        assert found.low <= 800 / 5000 <= found.high


SOME = solo(DIE.strip(), "10 * score if score > 4 else none") + (
    "  six: score == 6 if score > 2 else none\n"
    "  never: min(n for n in 1..6 if n > 6 * score)\n"
    "  huge: 1000000 * score if score > 4 else none\n"
)


def test_none_leaves_a_game_out_of_that_measure_alone():
    result = simulate(game_of(SOME), games=6000)
    assert (result.faulted, result.finished) == (0, 6000)
    assert agrees(result.measures.it, 55) and agrees(result.measures.six, 1 / 4)
    assert result.measured.it == result.measured.huge == pytest.approx(2000, abs=150)
    assert (result.measured.never, result.measures.never.mean) == (0, None)
    assert result == simulate(game_of(SOME), games=6000, engine="reference")


def test_the_count_of_games_with_a_measure_is_shown(tmp_path, capsys):
    (path := tmp_path / "some.yaml").write_text(SOME)
    count = json.loads(run(capsys, "simulate", path, "--json")[1])["measured"]["it"]
    status, shown, _ = run(capsys, "simulate", path, "--html", tmp_path / "some.html")
    assert status == 0 and f"of the {count:,} games that have it" in shown
    rows = csv.DictReader(run(capsys, "simulate", path, "--csv")[1].splitlines())
    assert {row["quantity"]: int(row["measured"]) for row in rows}["measures.it"] == count
    assert run(capsys, "test", path)[0] == 0


def test_a_comparison_sees_that_fewer_games_have_a_measure():
    result = compare(game_of(SOME), game_of(SOME.replace("if score > 4", "if score > 5")), Plan())
    moved = {each.label: each.difference.mean for each in result.effects if each.differs}
    assert moved["games with it"] == pytest.approx(-1 / 6, abs=0.02)
    assert moved["it"] == pytest.approx(5, abs=0.4)


@pytest.mark.parametrize(
    ("shares", "answer"),
    [
        ((59, 51), "Seat 1 wins most: 59.0% of games, while seat 2 wins 51.0%"),
        ((52, 48), "No seat is clearly ahead."),
        ((40, 39, 21), "Seat 1 wins 40.0% of games and seat 3 only 21.0%, but seat 2 is not"),
        ((28, 22, 25, 25), "Seat 1 won 28.0% of games and seat 2 22.0%, but among 4 players"),
    ],
)
def test_the_headline_agrees_with_the_table(shares, answer):
    """Of 1,000 games, a share is known to within about 3 points."""
    game = game_of(f"format: 1\nplayers: {len(shares)}\nflow: win 1")
    job, wins = Job(game, None, 1, "reference"), [rate(10 * share, 1000) for share in shares]
    result = replace(summary(job, job.play(0, 1000)[0]), wins=wins)
    assert simulation(game, result).answer.startswith(answer)
