"""`rulesrun perft`: its counts by arithmetic, its two engines side by side, and its mistakes."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import interpreter
from interpreter import native
from interpreter.analysis.perft import perft

LANGUAGE = Path(__file__).parents[1] / "language"
ENGINES = ["native", "reference"]
TOLL = """\
format: 1
name: Toll
players: 2
parameters: {most: 3}
state:
  paid: 0..7
actions:
  pay:
    choose: {coins: 1..most}
    do: paid += coins
  bid:
    choose: {coins: 1..2}
flow: |
  ask everyone at once to bid
  paid = chance [0, 0, 0, 1]
  turns:
    ask player to pay
scenarios:
  Under Way:
    set: {most: 2}
    play: [bid 1, bid 1, chance 0, over: true]
  impossible:
    play: [pay 1]
"""


@pytest.fixture
def toll(tmp_path):
    (tmp_path / "toll.yaml").write_text(TOLL)
    return tmp_path / "toll.yaml"


def counted(rulesrun, *arguments):
    status, said, errors = rulesrun("perft", *arguments, "--json")
    assert status == 0, errors
    return json.loads(said)


@pytest.mark.parametrize("engine", ENGINES)
def test_sealed_choices_and_outcomes_count_once_each(rulesrun, toll, engine):
    found = counted(rulesrun, toll, "--depth=5", "--divide", "--engine", engine)
    assert found == {
        "counts": [2, 4, 8, 24, 72],
        "engine": engine,
        "divide": {"bid 1": [1, 2, 4, 12, 36], "bid 2": [1, 2, 4, 12, 36]},
    }


@pytest.mark.parametrize("engine", ENGINES)
def test_the_limit_of_moves_ends_a_line(rulesrun, toll, engine):
    found = counted(rulesrun, toll, "--depth=5", "--limit=game_moves=3", "--engine", engine)
    assert found["counts"] == [2, 4, 8, 0, 0]


def test_games_that_have_ended_do_not_count_deeper(rulesrun):
    known = [9, 72, 504, 3024, 15120, 54720, 148176, 200448, 127872, 0]
    assert counted(rulesrun, "tictactoe", "--depth=10")["counts"] == known


@pytest.mark.parametrize("name", ["offers", "subsets", "race", "layouts"])
def test_the_engines_agree(name):
    game = interpreter.load(LANGUAGE / f"{name}.yaml")
    ours, reference = (perft(game, game.start(), 3, engine) for engine in ENGINES)
    assert ours.divide == reference.divide
    assert ours.counts[1]


def test_a_scenario_gives_the_position_and_options_go_on_top(rulesrun, toll):
    command = (toll, "--depth=2", "--from", "under way")
    assert counted(rulesrun, *command)["counts"] == [2, 4]
    assert counted(rulesrun, *command, "--set=most=4")["counts"] == [4, 16]


def test_the_report_speaks_the_language(rulesrun, toll):
    said = rulesrun("perft", toll, "--depth=1", "--from=Under Way", "--divide", "--lang=de")[1]
    assert said.startswith("Ab dem Szenario „Under Way“ hat Toll 2 Folgen aus 1 Zug.")
    assert "pay 2" in said


@pytest.mark.parametrize("engine", ENGINES)
def test_a_fault_names_its_line_and_the_moves(rulesrun, toll, engine):
    status, said, errors = rulesrun("perft", toll, "--depth=7", "--engine", engine)
    assert (status, said) == (1, "")
    assert "toll.yaml:10:" in errors
    assert "bid 1, bid 1, chance 0, pay 2, pay 3, pay 3" in errors


@pytest.mark.parametrize(
    ("option", "status", "cause"),
    [
        ("--from=under weigh", 2, "did you mean `Under Way`"),
        ("--from=impossible", 1, "this cannot be played"),
        ("--bots=random", 2, "takes no `--bots`"),
        ("--depth=0", 2, "--depth"),
    ],
)
def test_mistakes(rulesrun, toll, option, status, cause):
    ended, _, errors = rulesrun("perft", toll, "--depth=1", option)
    assert ended == status
    assert cause in errors


def test_without_llvm_the_reference_engine_counts(rulesrun, toll, monkeypatch):
    monkeypatch.setattr(native, "available", lambda: False)
    _, said, errors = rulesrun("perft", toll, "--depth=3", "--json")
    assert json.loads(said) == {"counts": [2, 4, 8], "engine": "reference"}
    assert "slower reference engine" in errors


def test_ctrl_c_ends_a_count_that_would_take_years():
    script = """
import signal, sys, threading
signal.signal(signal.SIGINT, signal.default_int_handler)  # a job in the background ignores it
from interpreter.cli import main
start = threading.Thread.start
threading.Thread.start = lambda thread: (start(thread), print("running", flush=True))
main(["perft", "connectfour", "--depth=40"])
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline() == b"running\n"
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130
        finally:
            process.kill()
