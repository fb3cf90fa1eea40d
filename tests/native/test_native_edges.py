"""Limits, huge numbers, huge files and interruptions."""

import json
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import CancelledError

import pytest
from agreement import SEED, same_moves, same_totals, seated, written

from interpreter import native
from interpreter.native.llvm import jit
from interpreter.native.llvm.module import Module
from interpreter.native.llvm.streams import Streams
from interpreter.native.playouts import Compiled
from interpreter.program import streams

LARGEST = 2**63 - 1


def game_of(folder, flow, limits=(), players=2, **sections):
    text = json.dumps({"format": 1, "name": "Edge", "players": players, "flow": flow, **sections})
    return seated(written(folder, text, **dict(limits)), *sections.get("bots", ()))


def fault_of(game):
    """The message of the first game's fault, once both engines agree on it."""
    same_moves(game, 1)
    site, _ = native.compile(game.program).trace(SEED, 0).fault or (None, 0)
    return site and site.message


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (f"n + {LARGEST - 3}", None),
        (f"n + {LARGEST - 2}", "64 bits"),
        (f"-{LARGEST - 2} - n", "64 bits"),  # the least 64-bit number is out of range too
        (f"n * {2**62}", "64 bits"),
        (f"sum({2**62} for i in 1..n)", "64 bits"),
        ("7 // (n - 3)", "zero"),
    ],
)
def test_arithmetic_faults(tmp_path, value, message):
    state = {"n": {"type": "0..9", "start": 3}}
    found = fault_of(game_of(tmp_path, "draw", state=state, measures={"it": value}))
    assert found is None if message is None else message in found


def test_division_rounds_down_for_every_pair_of_signs(tmp_path):
    game = game_of(
        tmp_path,
        "a = chance (-7..7)\nb = chance [-3, -2, 2, 3]",
        state={"a": "-7..7", "b": "-3..3"},
        measures={"quotient": "a // b", "rest": "a % b", "whole": "a // b * b + a % b == a"},
    )
    assert same_totals(game, 300).measures["whole"].total == 300


def test_sums_of_huge_measures_are_exact(tmp_path):
    game = game_of(
        tmp_path,
        "n = chance (-1100..1100)",
        state={"n": "-1100..1100"},
        measures={"near": "n", "far": f"n * {LARGEST // 1100}", "end": f"-{LARGEST} + 0 * n"},
    )
    assert same_totals(game, 60).measures["end"].squares == 60 * LARGEST**2


def test_the_generator_agrees_even_when_many_numbers_are_thrown_back():
    bound, module = 3 * 2**61, Module()  # a quarter of all 64-bit numbers would be unfair
    generator, drawn = Streams(module, 1), module.heap(200)
    generator.seed(streams.mix(SEED + streams.GAMMA), 4, 0)
    for i in module.code.count(0, drawn.size - 1):
        drawn.store(module.code, i, generator.below(0, bound))
    module.code.end("ret void")
    executable = jit.Executable(module)
    executable.run(heap := executable.heap())
    state = streams.stream(SEED, 4, 0)
    for number in drawn.within(heap):
        state, expected = streams.below(state, bound)
        assert number == expected


@pytest.mark.parametrize("over", [0, 1])
@pytest.mark.parametrize(
    ("limit", "flow"),
    [
        ("choices", "ask 1 to pick"),
        ("events", "repeat n:\n  tell ping"),
        ("game_moves", "repeat n:\n  ask 1 to rest"),
    ],
)
def test_limits_just_below_and_just_above(tmp_path, limit, flow, over):
    game = game_of(
        tmp_path,
        flow,
        {limit: 20},
        state={"n": {"type": "0..30", "start": 20 + over}},
        actions={"pick": {"choose": {"k": "1..n"}}, "rest": {}},
        events={"ping": "Ping."},
    )
    totals = same_moves(game, 1)
    assert (totals.truncated if limit == "game_moves" else totals.faulted) == over


def test_an_endless_loop_runs_out_of_steps(tmp_path):
    game = game_of(
        tmp_path, "while not on:\n  on = false", {"loop_steps": 999}, state={"on": "bool"}
    )
    assert "loop steps" in fault_of(game)


def test_the_largest_position_and_the_most_players(tmp_path):
    game = game_of(
        tmp_path,
        "turns until count(p for p in Player if empty(heap[p])) == 0:\n  ask player to put",
        players=64,
        components={"Cell": {"grid": [250, 200]}},
        state={"board": f"0..{2**40} per Cell", "heap": "list of 200 Cell per Player"},
        actions={
            "put": {
                "choose": {"row": "1..199"},
                "do": "board[Cell(player.number, row)] = 1\nadd Cell(1, row) to heap[player]",
            }
        },
        measures={
            "blank": "count(connected(board, Cell.last))",
            "longest": "line(board, Cell.last)",
            "apart": "distinct(c.number * 1000 + board[c] for c in Cell)",
        },
    )
    assert same_totals(game, 1).measures["longest"].total == 250


def test_a_huge_program(tmp_path):
    lines = [f"if n % {3 + i % 7} == 1:\n  n = (n * {i + 2} + 1) % 997" for i in range(40)]
    steps = {"few": "\n".join(lines), "many": "few()\n" * 8 + "n = chance 0..996"}
    game = game_of(tmp_path, "many()\n" * 6, state={"n": "0..996"}, steps=steps, result="n")
    assert same_totals(game, 2).finished == 2


def slow_game(folder) -> Compiled:
    """One game of it would take hours, and one of its moves a minute."""
    game = game_of(
        folder,
        "turns:\n  ask player to pick",
        state={"n": "1..9"},
        actions={"pick": {"choose": {"k": "1..60000"}, "do": "n = 1 + k % 9"}},
        bots={"deep": {"prefers": {"pick": "sum((i * k) % (n + i) for i in 1..100)"}}},
    )
    compiled = native.compile(game.program)
    compiled.run(1, 0, 0)
    return compiled


def wait_until_alone(threads):
    for thread in set(threading.enumerate()) - threads:
        thread.join(10)
        assert not thread.is_alive()


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_ends_a_slow_game(tmp_path):
    compiled, threads = slow_game(tmp_path), set(threading.enumerate())
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()
        with pytest.raises(KeyboardInterrupt):
            compiled.run(1, 0, 1)
    finally:
        signal.signal(signal.SIGINT, usual)
    wait_until_alone(threads)


def test_another_thread_can_stop_a_run(tmp_path):
    compiled, threads, stop = slow_game(tmp_path), set(threading.enumerate()), threading.Event()
    threading.Timer(0.05, stop.set).start()
    with pytest.raises(CancelledError):
        compiled.run(1, 0, 1, stop=stop)
    wait_until_alone(threads)


def test_no_text_of_the_rule_file_reaches_llvm(tmp_path, monkeypatch):
    texts, real = [], Module.text
    monkeypatch.setattr(Module, "text", lambda self: texts.append(real(self)) or texts[-1])
    game = game_of(
        tmp_path,
        "ask 1 to zebra_act",
        components={"ZebraKind": ["zebra_a", "zebra_b"]},
        state={"zebra_var": "0..1"},
        actions={
            "zebra_act": {"choose": {"zebra": "ZebraKind"}, "do": "zebra_var += zebra.number"}
        },
        measures={"zebra_measure": "zebra_var"},
    )
    assert same_totals(game, 20).faulted > 0
    assert texts
    assert "zebra" not in "".join(texts).lower()


def test_importing_the_package_does_not_load_llvm():
    code = "import sys, interpreter.native as n; print(n.available(), 'llvmlite' in sys.modules)"
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert ran.stdout == "True False\n"
