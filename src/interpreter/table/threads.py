"""Keeps the rules off the event loop, so that one table's slow move holds up no other table.

Each table does its work as jobs in a `Lane`: one at a time, each in a thread. Nearly all jobs take
about a millisecond, and many threads that compete for the interpreter would only slow each other.
So the loop waits for a job, but no longer than `PATIENCE`, and then goes on without it.

On an overloaded machine every job would overrun, and a crowd of threads would make that worse. So
the wait doubles for each job that is overrunning already.
"""

from __future__ import annotations

import asyncio
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

# In seconds.
PATIENCE, MOST_DOUBLINGS = 0.01, 6
SWITCH_INTERVAL = 0.0005  # how long a busy thread keeps the interpreter from one that needs it

Result = TypeVar("Result")
_LOADER = ThreadPoolExecutor(1, "rules")  # one, as the parser holds state
_PLAYERS = ThreadPoolExecutor(1000, "table")  # each is started only when all the others are busy
_UNFINISHED: set[Future[Any]] = set()
_OVERRUNNING: set[Future[Any]] = set()


def start(job: Callable[[], Result], pool: ThreadPoolExecutor = _PLAYERS) -> Future[Result]:
    _UNFINISHED.add(work := pool.submit(job))
    work.add_done_callback(_UNFINISHED.discard)
    return work


def are_busy() -> bool:
    return bool(_UNFINISHED)


async def loading(job: Callable[[], Result]) -> Result:
    """For work that reads or checks rules. It must not play them, which may take far longer."""
    return await asyncio.wrap_future(start(job, _LOADER))


async def apart(job: Callable[[], Result]) -> Result:
    """For work that plays rules which are loaded, away from any table."""
    return await asyncio.wrap_future(start(job))


class Lane:
    """`after` is called on the loop after each job, before the next one starts."""

    def __init__(self, after: Callable[[], None]) -> None:
        self._after = after
        self._waiting: deque[tuple[Callable[[], Any], asyncio.Future[Any]]] = deque()
        self._is_busy = self._was_slow = False

    def do(self, job: Callable[[], Result]) -> asyncio.Future[Result]:
        """The job is done even if nobody awaits it."""
        answer: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._waiting.append((job, answer))
        self._advance()
        return answer

    def _advance(self) -> None:
        if self._is_busy or not self._waiting:
            return
        job, answer = self._waiting.popleft()
        self._is_busy, others = True, min(len(_OVERRUNNING), MOST_DOUBLINGS)
        patience = 0 if self._was_slow and others < 2 else PATIENCE * 2**others
        work = start(partial(self._timed, job))
        try:
            work.exception(patience)
        except TimeoutError:
            _OVERRUNNING.add(work)
            work.add_done_callback(_OVERRUNNING.discard)
            work.add_done_callback(partial(self._finish_late, answer))
        else:
            self._finish(answer, work)

    def _timed(self, job: Callable[[], Result]) -> Result:
        began = time.thread_time()
        try:
            return job()
        finally:
            self._was_slow = time.thread_time() - began > PATIENCE

    def _finish_late(self, answer: asyncio.Future[Any], work: Future[Any]) -> None:
        with suppress(RuntimeError):  # the server has stopped
            answer.get_loop().call_soon_threadsafe(self._finish, answer, work)

    def _finish(self, answer: asyncio.Future[Any], work: Future[Any]) -> None:
        if not answer.cancelled():
            if problem := work.exception():
                answer.set_exception(problem)
            else:
                answer.set_result(work.result())
        self._is_busy = False
        self._after()
        if self._waiting:
            answer.get_loop().call_soon(self._advance)
