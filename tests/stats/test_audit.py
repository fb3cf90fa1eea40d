"""Verdicts on alternatives whose true effects are known."""

import json
import re
from pathlib import Path

import pytest
from small_games import DIE, PRIZE, game_of, run

from interpreter.analysis.audit import BUDGET, Threshold, audit
from interpreter.analysis.workers import Plan
from interpreter.read import bundled

USUAL = Plan(BUDGET)
DOUBTS = """
format: 1
name: Doubts
players: 2
parameters:
  edge: {type: 0..1000, default: 500, cite: Winning, assumed: A guess., try: [502, 550]}
  slight: {type: 0..9, default: 0, cite: Winning, assumed: Two in a thousand., try: [2]}
  borderline: {type: 0..10, default: 0, ambiguous: Just one point., try: [10]}
  unused: {type: bool, default: true, cite: Box, assumed: No rule reads it., try: [false]}
  pips: {type: 1..999, default: 100, cite: Scoring, assumed: Three percent., try: [103]}
  pence: {type: 1..999, default: 100, cite: Scoring, assumed: One percent., try: [101]}
state:
  face: {type: 0..1000, cite: Box, assumed: There is nothing to try.}
actions:
  roll:
    cite: Rolling
    require: {fresh: face == 0}
    do: face = chance 1..1000
flow: |
  ask 1 to roll
  if face <= edge + slight + borderline:
    win 1
  win 2
measures:
  points: pips
  money: pence
variants:
  steep:
    cite: Variations
    set: {pips: 103}
  loaded:
    add:
      parameters:
        weight: {type: bool, default: true, ambiguous: Who knows?}
scenarios:
  a roll: {cite: rolling, play: [roll, chance 1], winners: [1]}
  a win: {cite: Winning, play: [roll, chance 1000], winners: [2]}
"""


def by_name(result):
    return {finding.name: finding for finding in result.findings}


@pytest.fixture(scope="module")
def result():
    return audit(game_of(DOUBTS), Plan(32_000))


def test_verdicts_are_ranked(result):
    assert [(each.name, each.verdict) for each in result.findings] == [
        ("edge", "matters"),
        ("pips", "matters"),
        ("borderline", "inconclusive"),
        ("pence", "negligible"),
        ("slight", "negligible"),
        ("unused", "negligible"),
        ("face", "untested"),
    ]
    tried = by_name(result)["edge"].alternatives
    assert [(each.value, each.verdict) for each in tried] == [
        ("550", "matters"),
        ("502", "negligible"),
    ]


def test_only_open_questions_use_up_the_budget(result):
    games = {each.name: [x.games for x in each.alternatives] for each in result.findings}
    assert games["borderline"] == [32_000] and games["edge"][0] <= 4000
    assert games["unused"] == [0] and by_name(result)["unused"].alternatives[0].same_rules


def test_gaps_in_the_ties(result):
    assert result.sections_without_scenario == ["Box", "Scoring", "Variations"]
    assert [each.path for each in result.uncited] == ["parameters.borderline", "flow"]
    assert [(each.name, each.variant) for each in result.in_other_variants] == [
        ("weight", "loaded")
    ]


ONE = DIE.replace("default: 30", "default: 30, assumed: A guess., try: [35]")


def test_the_threshold_can_be_changed():
    verdicts = [
        audit(game_of(ONE), USUAL, Threshold(points)).findings[0].verdict for points in (1, 8)
    ]
    assert verdicts == ["matters", "negligible"]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (ONE, {"parameters": {"edge": "35"}}),
        (ONE + "variants: {wide: {set: {edge: 35}}}", {"variants": ("wide",)}),
    ],
)
def test_a_value_that_is_already_chosen_is_tried_against_the_default(text, options):
    (finding,) = audit(game_of(text, **options), USUAL).findings
    assert (finding.value, finding.verdict) == ("35", "matters")
    assert [each.value for each in finding.alternatives] == ["30"]


def test_doubts_are_told_in_the_chosen_language():
    words = "words: {de: {notes: {edge: {assumed: Geraten.}}}}"
    assert audit(game_of(ONE + words, language="de"), Plan(1)).findings[0].assumed == "Geraten."


def test_an_absent_bot_is_untested():
    mood = "parameters: {mood: {default: 1, type: -1..1, assumed: A guess., try: [-1]}}"
    game = game_of(PRIZE + f"  moody: {{{mood}, prefers: {{grab: mood}}}}")
    verdicts = [
        audit(game, Plan(BUDGET, bots=[bot])).findings[0].verdict for bot in ("keen", "moody")
    ]
    assert verdicts == ["untested", "matters"]


def test_broken_alternatives_are_shown_and_fail_the_command(tmp_path, capsys):
    tries = "{value: face, assumed: A guess., try: [fface, 1 // (face - 1)]}"
    (tmp_path / "die.yaml").write_text(DIE.replace("pips: face", f"pips: {tries}"))
    status, shown, _ = run(capsys, "audit", tmp_path / "die.yaml", "--games=2000")
    assert status == 1 and "Trying question 1 ran into a mistake" in shown
    assert "did you mean `face`?" in shown and "unfinished games" in shown
    assert shown.count("    die.yaml:19:") == 2 and str(tmp_path) not in shown


def test_nothing_to_audit(capsys):
    status, shown, _ = run(capsys, "audit", "pig.yaml")
    assert status == 0 and shown.startswith("Nothing in these rules is marked")


@pytest.mark.deep
@pytest.mark.parametrize(("players", "verdict"), [(2, "negligible"), (4, "matters")])
def test_where_the_magic_mile_lands(players, verdict, tmp_path, capsys):
    (source,) = (path for path in bundled() if path.name == "hexherbei.yaml")
    alone = re.sub(r" +try: (?!\[level\]).*\n", "", source.read_text("utf-8"))  # for speed
    (tmp_path / "hex.yaml").write_text(alone, "utf-8")
    _, shown, _ = run(capsys, "audit", tmp_path / "hex.yaml", "--players", players, "--json")
    verdicts = {each["name"]: each["verdict"] for each in json.loads(shown)["findings"]}
    assert verdicts["mile_lands"] == verdict


def test_the_examples_in_the_manual():
    docs = Path(__file__).parents[2] / "docs"
    exec(re.search("```python\n(.*?)```", (docs / "simulating.md").read_text("utf-8"), re.S)[1], {})  # noqa: S102
    rules = re.search("```yaml\n(.*?)```", (docs / "auditing.md").read_text("utf-8"), re.S)[1]
    result = audit(game_of(rules), USUAL)
    assert [(each.name, each.verdict) for each in result.findings] == [("most", "matters")]


@pytest.mark.parametrize(("written", "tried"), [(400, 399), (399, 400)])
def test_a_reading_that_seldom_faults_is_never_negligible(written, tried):
    text = f"""
        format: 1
        players: 1
        parameters: {{room: {{type: 1..400, default: {written}, try: [{tried}]}}}}
        state: {{n: 0..room}}
        flow: n = chance 1..400
    """
    (finding,) = audit(game_of(text), USUAL).findings
    assert finding.verdict == "inconclusive"
    assert "negligible" not in [each.verdict for each in finding.alternatives[0].effects]


def test_a_prize_too_rare_to_have_come_up_is_not_negligible():
    text = """
        format: 1
        players: 1
        parameters: {prize: {type: 0..999, default: 100, try: [900]}}
        state: {won: 0..999}
        flow: "won = prize if (chance 1..9999) == 1 else 0"
        measures: {paid: won}
    """
    assert audit(game_of(text), Plan(2000, seed=2)).findings[0].verdict == "inconclusive"


def test_a_measure_that_never_happens_settles():
    text = ONE.replace("[35]", "[31]").replace("pips: face", "pips: 2 if face == 0 else 0")
    assert audit(game_of(text), USUAL, Threshold(5)).findings[0].verdict == "negligible"
