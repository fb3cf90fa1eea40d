"""What the adapters' tests share."""

import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import interpreter

ROOT = Path(__file__).parents[2]
BUNDLED = sorted(ROOT.glob("rules/**/*.yaml"))


def deep_unless(quick, *values, **more):
    return pytest.param(*values, marks=() if quick else pytest.mark.deep, **more)


def written(folder, text, **options):
    (path := folder / "game.yaml").write_text(f"format: 1\nname: Tiny\nplayers: 2\n{text}")
    return interpreter.load(path, **options)


def elsewhere(code, sent):
    """What the code makes of `sent` in a new process, as `answer`."""
    program = (
        "import pickle, sys\nsent = pickle.load(sys.stdin.buffer)\n"
        f"{code}\npickle.dump(answer, sys.stdout.buffer)"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], input=pickle.dumps(sent), capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()
    return pickle.loads(done.stdout)
