"""Workers need no guard in the caller's script, and never outlive it."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
from small_games import DIE, TROUBLE

pytestmark = pytest.mark.skipif(os.name != "posix", reason="sends signals to a process group")

SCRIPT = """
import interpreter
print("started")
game = interpreter.load("die.yaml")
results = [interpreter.simulate(game, 200, workers=2, engine=e) for e in ("native", "reference")]
print(results[0] == results[1])
"""


def test_a_plain_script(tmp_path):
    (tmp_path / "die.yaml").write_text(DIE)
    (tmp_path / "script.py").write_text(SCRIPT)
    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True)
    assert (done.stdout, done.stderr, done.returncode) == (b"started\nTrue\n", b"", 0)


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def endless(tmp_path):
    """Starts a simulation in which each worker is soon held by a single game."""
    (tmp_path / "trouble.yaml").write_text(TROUBLE.replace("chance 1..10", "chance 2..2"))
    started = []

    def start(engine):
        code = "import signal; signal.signal(2, signal.default_int_handler)\n"
        code += "from interpreter.cli import main; main()"
        flags = f"--engine {engine} --workers 2 --limit game_moves={10**14}".split()
        command = [sys.executable, "-c", code, "simulate", "trouble.yaml", *flags]
        parent = psutil.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, start_new_session=True)
        started.append(parent)
        if engine == "native":
            until(lambda: parent.num_threads() >= 5)  # two workers, and each one's native thread
        else:
            until(lambda: sum(child.num_threads() > 1 for child in parent.children()) == 2)
        started.extend(parent.children())
        return parent, started[1:]

    yield start
    for process in started:
        if not gone(process):
            process.kill()


@pytest.mark.parametrize("engine", ["native", "reference"])
def test_ctrl_c(endless, engine):
    parent, children = endless(engine)
    os.killpg(parent.pid, signal.SIGINT)
    assert (parent.communicate(timeout=60)[1].strip(), parent.returncode) == (b"", 130)
    assert all(map(gone, children))


def test_workers_end_with_a_killed_parent(endless):
    parent, children = endless("reference")
    parent.kill()
    assert parent.communicate(timeout=60)[1] == b""  # they share the pipe, so they have closed it
    until(lambda: all(map(gone, children)))


def test_a_killed_worker_is_an_error_and_no_hang(endless):
    parent, children = endless("reference")
    children[0].kill()
    assert b"a worker ended early" in parent.communicate(timeout=60)[1]
    assert parent.returncode and all(map(gone, children))
