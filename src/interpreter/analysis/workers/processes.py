"""Worker processes for the reference engine, which holds Python's lock while it plays.

`multiprocessing` would run the caller's script again in each worker. These start from this module
instead, speak over their own pipes, and end when those close, so none outlives its parent.
"""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue
from typing import Any

from interpreter.analysis.workers.work import Errand, Timed

_START = "import sys; sys.path[:] = sys.argv[1:]; import {0}; {0}.serve()"


class Process:
    def __init__(self) -> None:
        # In a group of its own, a terminal's Ctrl-C reaches only the parent, which then ends it.
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-c", _START.format(__name__), *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    def play(self, errand: Errand) -> Timed:
        child = self._child
        assert child.stdin and child.stdout
        try:
            pickle.dump(errand, child.stdin)
            child.stdin.flush()
            answer: Timed | Exception = pickle.load(child.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise ChildProcessError(
                f"a worker ended early, with status {child.wait()}; if memory ran out,"
                " use fewer workers"
            ) from None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def end(self) -> None:
        self._child.kill()
        with suppress(OSError), self._child:  # closes the pipes, and waits
            pass


def serve() -> None:
    requests: SimpleQueue[Any] = SimpleQueue()

    def listen() -> None:
        try:
            while True:
                requests.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)  # the parent has gone, perhaps in the middle of a long game

    threading.Thread(target=listen, daemon=True).start()
    while True:
        try:
            answer: object = requests.get()()
        except Exception as problem:
            answer = problem
        with suppress(BrokenPipeError):
            pickle.dump(answer, sys.stdout.buffer)
            sys.stdout.buffer.flush()
