"""LLVM aborts the process on some vectors, and on which depends on the processor."""

import platform
import subprocess
import sys

import pytest

# Each program is also translated for the other processor. Only this machine's code is run.
PROGRAM = """
import sys

import interpreter
from interpreter.native.llvm import jit

translate, host, made = jit._translate, jit._host, []
host()

def other():
    return sys.argv[1], ""

def twice(text, level):
    made.append(translate(text, level))
    jit._host = host
    code, jit._host = translate(text, level), other
    return code

jit._host, jit._translate = other, twice
for name in sys.argv[2:]:
    game = interpreter.load(name)
    interpreter.simulate(game, games=1)
    interpreter.Batch(game, size=1)
    interpreter.adapters.pettingzoo.env(game).reset()
print(len(made))
"""
GAMES = ["tictactoe", "connectfour", "hex", "go", "amazons", "hearts", "kalah", "suitors"]


@pytest.mark.deep
@pytest.mark.skipif(platform.machine() != "x86_64", reason="these are its processors")
@pytest.mark.parametrize("processor", ["x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4"])
def test_games_compile_for_other_processors(tmp_path, monkeypatch, processor):
    monkeypatch.setenv("RULESRUN_CACHE", str(tmp_path))
    command = [sys.executable, "-c", PROGRAM, processor, *GAMES]
    ran = subprocess.run(command, capture_output=True, text=True, check=False)
    assert ran.returncode == 0, ran.stderr[-2000:]
    assert int(ran.stdout) >= 3 * len(GAMES)
