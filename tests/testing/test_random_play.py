"""`rulesrun test` finds what is planted in a game, and leaves a short record of it."""

import json
from pathlib import Path

import pytest

from interpreter.engine import State

GAME = """\
format: 1
players: 2..3
parameters:
  bonus: false
state:
  count: 0..40
  lamp: bool
actions:
  idle:
    choose: {way: 1..4}
    do: lamp = chance [true, false]
  add: count += 1
flow: |
  turns until count == 9:
    ask player to idle or add
"""


@pytest.fixture
def run_tests(rulesrun):
    def run(text, *flags):
        Path("game.yaml").write_text(text)
        status, printed = rulesrun("test", "game.yaml", "--json", "--games", "5", *flags)
        result = json.loads(printed)
        assert status == (result["failed"] > 0)
        return result, result["files"][0]["findings"]

    return run


def moves_of(finding):
    return json.loads(Path(finding["record"]).read_text())["moves"]


def test_a_sound_game_passes_at_each_number_of_players(run_tests):
    result, findings = run_tests(GAME)
    assert (result["passed"], result["failed"], findings) == (2, 0, [])
    assert result["files"][0]["games"] == 10


@pytest.mark.parametrize(
    ("text", "said", "adds"),
    [
        (GAME.replace("0..40", "0..6").replace("== 9", "> 6"), "comes to 7", 7),
        (GAME + "invariants: {low: count < 5}", "the invariant `low` does not hold", 5),
        (GAME + "measures: {ratio: 1 // (count - 9)}", "zero", 9),
        (GAME.replace("to idle or add", "to idle or add\n    let x = 1 // (count - 3)"), "zero", 3),
        (
            GAME.replace(
                "  add: count += 1", "  add: {require: {ok: count < 4}, do: count += 1}"
            ).replace("    do: lamp", "    require: {ok: count < 4}\n    do: lamp"),
            "has no legal move",
            4,
        ),
    ],
    ids=["range", "invariant", "measure", "division", "no move"],
)
def test_a_fault_is_reported_once_with_the_shortest_record(run_tests, rulesrun, text, said, adds):
    result, (finding,) = run_tests(text)
    assert (result["passed"], result["failed"]) == (0, 2)
    assert said in finding["message"]
    assert moves_of(finding) == ["add"] * adds
    status, printed = rulesrun("replay", finding["record"])
    assert status == 1
    assert finding["message"] in printed


def test_a_fault_in_a_view_or_at_the_start_is_found(run_tests):
    _, (finding,) = run_tests(GAME + "view: {share: 1 // (count - 2)}")
    assert (finding["line"], moves_of(finding)) == (16, ["add", "add"])
    _, (finding,) = run_tests(GAME + "setup: count = 1 // count")
    assert (finding["line"], moves_of(finding)) == (16, [])


def test_invariants_wait_for_the_setup_and_for_draws(run_tests):
    text = GAME.replace("lamp = chance [true, false]", "flicker()") + (
        "setup: |\n  ask 1 to add\n  lamp = true\n"
        "steps:\n  flicker: |\n    lamp = false\n    lamp = chance [true, true]\n"
        "invariants: {lit: lamp}"
    )
    assert run_tests(text)[1] == []


def test_a_fault_of_one_variant_and_player_count_says_which(run_tests):
    variant = "variants:\n  odd:\n    actions: {add: count += 1 // (3 - players)}"
    result, (finding,) = run_tests(GAME + variant)
    assert (result["passed"], result["failed"]) == (3, 1)
    assert finding["options"] == "--variant odd --players 3"
    assert run_tests(GAME + variant, "--players", "2")[0]["failed"] == 0


def test_a_bots_fault_replays(run_tests, rulesrun):
    _, (finding,) = run_tests(GAME + "bots: {rash: {prefers: {add: 9 // (2 - count)}}}")
    assert finding["options"] == "--players 2 --bots rash,rash"
    assert finding["message"] in rulesrun("replay", finding["record"])[1]


def test_a_game_that_can_never_end_is_proved_so(run_tests, rulesrun):
    text = GAME.replace("count += 1", "count = min(count + 1, 8)")
    _, (finding,) = run_tests(text, "--players", "2")
    assert "can never end" in finding["message"]
    assert (finding["line"], moves_of(finding)) == (15, [])


def test_a_trap_is_shown_from_where_it_closes(run_tests):
    text = GAME.replace("count += 1", "count = min(count + (7 if lamp else 1), 11)")
    _, (finding,) = run_tests(text, "--players", "2")
    assert "can never end" in finding["message"]
    assert moves_of(finding)[-1] == "add"


def test_long_games_fail_only_if_none_ends(run_tests):
    result, findings = run_tests(GAME, "--limit", "game_moves=8")
    assert result["failed"] == 1
    assert findings[0]["message"] == "a game has not ended after 8 moves"
    eager = GAME + "bots: {eager: {prefers: {add: 1}}}"
    result, findings = run_tests(eager, "--limit", "game_moves=10")
    assert (result["failed"], {each["severity"] for each in findings}) == (0, {"warning"})


DEAD = GAME.replace(
    "  add: count += 1\n",
    """\
  add: |
    count += 1
    if bonus:
      if lamp:
        count = 9
    elif count == 30:
      cheer()
  jump:
    require: {far: count > 20}
    do: |
      if lamp:
        count = 9
steps:
  cheer: lamp = true
""",
).replace("idle or add", "idle or add or jump")


def test_few_games_do_not_judge_what_never_ran(rulesrun, monkeypatch):
    monkeypatch.setattr("interpreter.testing.suite.USUAL_MOVES", 4)
    Path("game.yaml").write_text(
        "format: 1\nplayers: 1\nactions: {go: {}, fly: {}, swim: {}}\n"
        "flow: |\n  repeat 4: ask 1 to go\n  draw\n"
    )
    said = rulesrun("test", "game.yaml")[1]
    # Four times the share of 4 moves, at 4 moves a game.
    assert "4 games are too few to tell whether this rule and 1 more can ever run" in said
    assert "` never ran" not in said
    assert rulesrun("test", "game.yaml", "--games", "4")[1].count("` never ran") == 2


def test_a_refused_scenario_shows_what_is_legal(run_tests):
    (finding,) = run_tests(GAME + "scenarios: {far: {play: idle 5}}", "--games", "0")[1]
    assert finding["hint"] == "legal here: `idle 1`, `idle 2`, `idle 3`, `idle 4`, `add`"


def test_what_never_ran_is_a_warning_until_a_scenario_runs_it(run_tests):
    result, findings = run_tests(DEAD)
    assert result["failed"] == 0
    assert [(each["line"], each["message"]) for each in findings] == [
        (15, "this branch never ran"),
        (18, "this branch never ran"),
        (19, "the action `jump` never ran"),
        (25, "the step `cheer` never ran"),
    ]
    scenarios = """scenarios:
      bonus: {set: {bonus: true}, given: lamp = true, play: add, over: true}
      far: {given: count = 29, play: [add, jump], over: true}"""
    assert run_tests(DEAD + scenarios)[1] == []


def test_an_engine_whose_copies_or_keys_are_wrong_is_caught(run_tests, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(State, "key", lambda state: 0)
        assert "equal keys have unequal moves" in run_tests(GAME)[1][0]["message"]
    monkeypatch.setattr(State, "copy", lambda state: state)
    monkeypatch.setattr("interpreter.testing.playouts.shrink", lambda *_: None)
    monkeypatch.setattr("interpreter.play.records._seek_fault_of_bots", lambda *_: None)
    assert "a move on a copy changes the original" in run_tests(GAME)[1][0]["message"]


def test_one_seed_gives_one_result_and_records_go_where_asked(run_tests):
    text = GAME + "invariants: {dark: not lamp or count < 3}"
    first = run_tests(text, "--records", "out", "--seed", "7")
    assert run_tests(text, "--records", "out", "--seed", "7") == first
    assert [str(path) for path in Path("out").iterdir()] == [first[1][0]["record"]]


def test_every_file_is_tested_whatever_became_of_the_others(rulesrun):
    Path("good.yaml").write_text(GAME)
    Path("bad.yaml").write_text(GAME.replace("count +=", "cuont +="))
    status, printed = rulesrun("test", "bad.yaml", "good.yaml", "--games", "1")
    assert status == 1
    assert "bad.yaml:12:8: error: nothing is called `cuont`" in printed
    assert "bad.yaml: not tested" in printed
    assert "good.yaml: passed (0 scenarios, 2 games)" in printed
    assert rulesrun("test", "missing.yaml", "good.yaml", "--games", "1")[0] == 2
    assert rulesrun("test", "good.yaml", "--players", "9")[0] == 2
    assert rulesrun("test", "good.yaml", "--bots", "human")[0] == 2
