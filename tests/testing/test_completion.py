"""Tab in a shell."""

import os
import pty
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

GAME = "extends: nim\nvariants:\n  quick: {}\n  quiet: {}\n"


@pytest.fixture(autouse=True)
def folder(rulesrun):
    for name in ("rules", "test", "ideas"):
        Path(name).mkdir()
    for name in ("rules/mine.yaml", "ideas/my $game.yaml"):
        Path(name).write_text(GAME)
    Path("ideas/settings.yaml").write_text("colour: red\n")
    Path("torn.yaml").write_text("format: 1\nplayers: [\n")


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("te", ["test"]),
        ("che", ["check", "chess.yaml"]),
        ("help sim", ["simulate"]),
        ("check --str", ["--strict"]),
        ("check torn.yaml mi", ["mine.yaml"]),
        ("check ide", ["ideas/"]),
        ("check ideas/", ["ideas/my $game.yaml"]),
        ("new x --from tic", ["tictactoe.yaml"]),
        ("mine --variant qui", ["quick", "quiet"]),
        ("check mine --variant quick --variant quie", ["quiet"]),
        ("diff mine base quic", ["quick"]),
        ("simulate kleinemagier --games 5 --bots random,by_c", ["random,by_colour"]),
        ("simulate mine --variant nonsense --bots sea", ["search"]),
        ("torn.yaml --variant ", []),
        ("missing.yaml --bots ran", ["random"]),
    ],
)
def test_what_is_offered(rulesrun, monkeypatch, line, offered):
    monkeypatch.setenv("_RULESRUN_COMPLETE", "bash_complete")
    monkeypatch.setenv("LINE", f"rulesrun {line}")
    monkeypatch.setenv("WORD", line.rpartition(" ")[2])
    status, printed = rulesrun()
    words = [each.partition(",")[2] for each in printed.splitlines() if each]
    assert (status, words) == (0, offered)


@pytest.mark.deep
@pytest.mark.skipif(not shutil.which("bash"), reason="needs Bash")
def test_in_bash():
    completed = {
        "simu\t": "simulate",
        "check ide\t\t": "check|ideas/my $game.yaml",
        "ideas/my\\ \t--variant=quic\t": "ideas/my $game.yaml|--variant=quick",
        "mine --bots mcts:simulations=9,sea\t": "mine|--bots|mcts:simulations=9,search",
        "replay tor\t": "replay|torn.yaml",
    }
    script = 'eval "$(_RULESRUN_COMPLETE=bash_source rulesrun)"\n'
    script += 'rulesrun() { local IFS="|"; echo "$*" >> typed; }\n'
    script += "".join(f"rulesrun {keys}\n" for keys in completed) + "exit\n"
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    ours, theirs = pty.openpty()
    with subprocess.Popen(
        ["bash", "--norc", "-i"],
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        env={**os.environ, "PATH": path, "HISTFILE": "history", "INPUTRC": os.devnull},
        start_new_session=True,
    ) as bash:
        try:
            os.write(ours, script.encode())
            bash.wait(120)  # the little that it prints fits the terminal's buffer
        finally:
            bash.kill()
            os.close(ours)
            os.close(theirs)
    assert Path("typed").read_text().splitlines() == list(completed.values())
