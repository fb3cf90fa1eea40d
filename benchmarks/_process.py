"""Runs Python in a new process, and measures it."""

import os
import subprocess
import sys
import tempfile
from functools import cache

RULESRUN = ["-c", "from interpreter.cli import main; main()"]


@cache
def _bytecode_folder() -> tempfile.TemporaryDirectory:
    return tempfile.TemporaryDirectory()


def measure(*arguments: str) -> tuple[float, float]:
    """CPU seconds and peak megabytes. Bytecode is kept between runs, as after an install."""
    environment = os.environ | {"PYTHONPYCACHEPREFIX": _bytecode_folder().name}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    child = subprocess.Popen(
        [sys.executable, *arguments],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=environment,
    )
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"failed: {arguments}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
