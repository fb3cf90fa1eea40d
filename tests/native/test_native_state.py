"""A native `State` shows the same as a reference one, after every move."""

import copy
import os
import pickle
import signal
import subprocess
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from agreement import written
from both_states import same_steps, shown, somewhere
from random_richer_rules import component_rule_file, richer_rule_file
from random_rules import rule_file

import interpreter
from interpreter import Fault, IllegalMove, RulesError, native
from interpreter.lower import procedures
from interpreter.native import state as states
from interpreter.native.writers import emitter

ROOT = Path(__file__).parents[2]
FILES = sorted([*ROOT.glob("rules/**/*.yaml"), *ROOT.glob("tests/language/*.yaml")])
QUICK = {"connectfour", "kuhnpoker", "race", "sealed", "teams"}


def deep_unless(quick, *values, **more):
    return pytest.param(*values, marks=() if quick else pytest.mark.deep, **more)


@pytest.mark.parametrize("path", [deep_unless(p.stem in QUICK, p, id=p.stem) for p in FILES])
def test_bundled_games_and_each_feature_of_the_language(path):
    same_steps(interpreter.load(path), most=120)


@pytest.mark.parametrize("seed", [deep_unless(seed < 1, seed) for seed in range(5)])
@pytest.mark.parametrize("write", [rule_file, richer_rule_file, component_rule_file])
def test_generated_rule_files(tmp_path, monkeypatch, write, seed):
    if seed == 3:
        monkeypatch.setattr(procedures, "INLINE_DEPTH", 0)
        monkeypatch.setattr(emitter, "INLINE_SIZE", 0)
    loop_steps = 1_500 if seed == 4 else 100_000
    same_steps(written(tmp_path, write(seed), game_moves=30, loop_steps=loop_steps), games=3)


@pytest.fixture(scope="module")
def poker():
    return interpreter.load("kuhnpoker.yaml")


def test_only_what_is_rare_is_left_to_the_reference_engine(poker, monkeypatch):
    poker.start("native")
    monkeypatch.setattr(interpreter.State, "play", None)
    assert somewhere(poker, 99, "native").over


@pytest.mark.parametrize("duplicate", [interpreter.State.copy, copy.copy, copy.deepcopy])
def test_a_copy_is_independent(poker, duplicate):
    state = somewhere(poker, 2, "native")
    before, twin = shown(state), duplicate(state)
    twin.moves().clear()
    twin.play(twin.moves()[0])
    assert (shown(state), twin.length) == (before, 3)


@pytest.mark.parametrize("wrong", ["", "fly", None, 3, ["bet"], b"bet", "chance 1"])
def test_what_is_no_move_is_refused_alike(poker, wrong):
    said = []
    for engine in ("reference", "native"):
        state = somewhere(poker, 2, engine)
        with pytest.raises(IllegalMove) as refusal:
            state.play(wrong)
        said.append((str(refusal.value), shown(state)))
    assert said[0] == said[1]


def test_a_pickle_plays_on_natively_in_another_process(poker):
    state = somewhere(poker, 2, "native")
    script = (
        "import pickle, sys; state = pickle.load(sys.stdin.buffer); state.play(state.moves()[0]);"
        " pickle.dump((type(state).__name__, state), sys.stdout.buffer)"
    )
    command = [sys.executable, "-c", script]
    ran = subprocess.run(command, input=pickle.dumps(state), capture_output=True, check=True)
    kind, back = pickle.loads(ran.stdout)
    state.play(state.moves()[0])
    assert (kind, shown(back)) == ("NativeState", shown(state))


def test_unpickled_states_share_one_game_and_copied_games_do_not(poker):
    one, other = (pickle.loads(pickle.dumps(somewhere(poker, n))) for n in (1, 2))
    assert one.program is other.program
    assert len({id(game) for game in [poker, copy.copy(poker), copy.copy(poker)]}) == 3


def test_without_llvmlite_there_is_a_notice_and_a_reference_state(poker, monkeypatch):
    monkeypatch.setattr(native, "available", lambda: False)
    with pytest.warns(UserWarning, match="llvmlite is not installed") as notices:
        state = copy.copy(poker).start(engine="native")
    assert (type(state), notices[0].filename) == (interpreter.State, __file__)


def test_an_unknown_engine(poker):
    with pytest.raises(RulesError, match="did you mean `native`"):
        poker.start(engine="nativ")


def test_threads_share_a_game(poker):
    def played(engine, moves):
        return [shown(somewhere(poker, moves, engine), views=False) for _ in range(20)]

    usual, lengths = sys.getswitchinterval(), range(1, 9)
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            found = [*pool.map(played, ["native"] * 8, lengths)]
    finally:
        sys.setswitchinterval(usual)
    assert found == [played("reference", moves) for moves in lengths]


def test_stepping_leaks_nothing(poker):
    def play():
        for _ in range(2000):
            state = poker.start("native")
            while not state.over:
                state.play(state.moves()[-1])

    play()
    tracemalloc.start()
    play()
    kept = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert kept < 20_000


@pytest.mark.parametrize(("name", "value"), [("SMALL_FRAME_REGISTERS", 0), ("KEPT_MOVES", 1)])
def test_a_game_with_a_huge_frame_or_very_many_moves(poker, monkeypatch, name, value):
    monkeypatch.setattr(states, name, value)
    same_steps(copy.copy(poker), games=3)


SPINNING = """
format: 1
name: Spinning
players: 1
state: {n: 0..9, i: 0..1000000000000}
actions:
  spin:
    choose: {turns: "[0, 100000, 1000000000000]"}
    do: |
      while i < turns:
        i += 1
        n = (max(n, 3) + i) % 7
  fail: n = 1 // (n - n)
flow: |
  turns:
    ask player to spin or fail
"""


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_a_long_move_is_finished_and_ctrl_c_ends_an_endless_one(tmp_path):
    state = written(tmp_path, SPINNING, loop_steps=10**15).start("native")
    state.play("spin 100000")
    n = 0
    for i in range(1, 100_001):
        n = (max(n, 3) + i) % 7
    before, usual = shown(state), signal.signal(signal.SIGINT, signal.default_int_handler)
    assert state.view(0)["state"] == {"n": n, "i": 100_000}
    try:
        threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()
        with pytest.raises(KeyboardInterrupt):
            state.play("spin 1000000000000")
    finally:
        signal.signal(signal.SIGINT, usual)
    with pytest.raises(Fault):
        state.play("fail")
    assert shown(state) == before
