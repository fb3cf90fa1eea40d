"""Keeps the rules off the event loop, so that one table's slow move holds up no other table.

Each table does its work as jobs in a `Lane`, one at a time. Nearly all jobs take well under a
millisecond, which is less than handing them to another thread costs. So the loop's own thread does
them, between two rounds of the loop. If one outlasts `PATIENCE`, it keeps that thread, and the loop
goes on in another. What nobody is waiting for, such as a bot's act, comes `at_leisure`.

On an overloaded machine every job would overrun, and a crowd of threads would make that worse. So
the patience doubles for each job that is overrunning already.
"""

from __future__ import annotations

import asyncio
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

if sys.platform == "win32":
    from asyncio import new_event_loop
else:
    from uvloop import new_event_loop

# In seconds.
PATIENCE, MOST_DOUBLINGS = 0.01, 5
BETWEEN_ROUNDS = 0.003  # of jobs, after which the loop sends their answers
LONGEST_PUT_OFF = 0.25
IDLE = 0.5  # on Windows, Ctrl-C does not end a wait
SWITCH_INTERVAL = 0.0005  # how long a busy thread keeps the interpreter from one that needs it

Result = TypeVar("Result")
Job = Callable[[], Callable[[], None]]  # gives what is then to be done on the loop
_LOADER = ThreadPoolExecutor(1, "rules")  # one, as the parser holds state
_PLAYERS = ThreadPoolExecutor(1000, "table")  # each is started only when all the others are busy
_UNFINISHED: set[Future[Any]] = set()
_RELAYS: dict[asyncio.AbstractEventLoop, _Relay] = {}


def start(job: Callable[[], Result], pool: ThreadPoolExecutor = _PLAYERS) -> Future[Result]:
    _UNFINISHED.add(work := pool.submit(job))
    work.add_done_callback(_UNFINISHED.discard)
    return work


def are_busy() -> bool:
    return bool(_UNFINISHED)


async def loading(job: Callable[[], Result]) -> Result:
    """For work that reads or checks rules. It must not play them, which may take far longer."""
    return await asyncio.wrap_future(start(job, _LOADER))


def loaded(job: Callable[[], Result]) -> Result:
    """The same, from within a table's job."""
    return start(job, _LOADER).result()


async def apart(job: Callable[[], Result]) -> Result:
    """For work that plays rules which are loaded, away from any table."""
    return await asyncio.wrap_future(start(job))


def at_leisure(then: Callable[[], object]) -> None:
    """Calls that on the loop, once no job is waiting or it has been put off for long enough."""
    if relay := _RELAYS.get(asyncio.get_running_loop()):
        relay.put_off(then)


def when_done(work: Future[Any], then: Callable[[], None]) -> None:
    """Calls that on the loop."""
    loop = asyncio.get_running_loop()
    work.add_done_callback(lambda _: on_loop(loop, then))


def on_loop(loop: asyncio.AbstractEventLoop, then: Callable[[], None]) -> None:
    """From any thread."""
    with suppress(RuntimeError):  # the server has stopped
        loop.call_soon_threadsafe(then)


def run(main: Coroutine[Any, Any, Result]) -> Result:
    """As `asyncio.run`, for code that uses lanes. The calling thread only keeps watch."""
    with asyncio.Runner(loop_factory=new_event_loop) as runner:
        loop = runner.get_loop()
        relay = _RELAYS[loop] = _Relay(loop, task := loop.create_task(main))
        try:
            relay.watch()
        finally:
            del _RELAYS[loop]
        return task.result()


class _Relay:
    """Runs the loop and the jobs by turns, and goes on in a new thread when a job is slow."""

    def __init__(self, loop: asyncio.AbstractEventLoop, main: asyncio.Task[Any]) -> None:
        self.loop = loop
        self._jobs: deque[Job] = deque()
        self._put_off: deque[tuple[float, Callable[[], object]]] = deque()  # each until when
        self._holding: set[Job] = set()  # whoever takes the running job out of this has the loop
        self._stirred = threading.Event()
        self._is_stopping = self._is_over = False
        main.add_done_callback(self._end)

    def _end(self, main: object) -> None:
        self._interrupt()
        self._is_over = True

    def _interrupt(self) -> None:
        """Makes the loop return after this round."""
        if not (self._is_stopping or self._is_over):
            self._is_stopping = True
            self.loop.stop()

    def add(self, job: Job) -> None:
        self._jobs.append(job)
        self._interrupt()

    def put_off(self, then: Callable[[], object]) -> None:
        self._put_off.append((time.monotonic() + LONGEST_PUT_OFF, then))
        self._interrupt()

    def watch(self) -> None:
        driver, overrunning = start(self._drive), list[Future[None]]()
        while not driver.done():
            self._stirred.clear()
            held = self._holding.copy()
            if not (held or self._stirred.wait(IDLE)):
                continue
            overrunning = [each for each in overrunning if not each.done()]
            with suppress(TimeoutError):
                driver.result(PATIENCE * 2 ** min(len(overrunning), MOST_DOUBLINGS))
            if any(map(self._take_from, held)):
                overrunning.append(driver)
                driver = start(self._drive)
        driver.result()

    def _take_from(self, job: Job) -> bool:
        try:
            self._holding.remove(job)
        except KeyError:
            return False
        return True

    def _drive(self) -> None:
        while not self._is_over:
            if self._put_off and not self._jobs:
                self.loop.call_soon(self._put_off.popleft()[1])
            while self._put_off and self._put_off[0][0] < time.monotonic():
                self.loop.call_soon(self._put_off.popleft()[1])
            until = time.monotonic() + BETWEEN_ROUNDS
            while self._jobs and time.monotonic() < until:
                self._holding.add(job := self._jobs.popleft())
                if not self._stirred.is_set():
                    self._stirred.set()
                then = job()
                if not self._take_from(job):
                    return on_loop(self.loop, then)
                self.loop.call_soon(then)
            if self._jobs or self._put_off:
                self._interrupt()
            self.loop.run_forever()
            self._is_stopping = False
        self._stirred.set()


class Lane:
    """`after` is called on the loop after each job, before the next one starts."""

    def __init__(self, after: Callable[[], None]) -> None:
        self._after = after
        self._unfinished: deque[Job] = deque()

    def do(self, job: Callable[[], Result]) -> asyncio.Future[Result]:
        """The job is done even if nobody awaits it."""
        answer: asyncio.Future[Result] = asyncio.get_running_loop().create_future()

        def attempt() -> Callable[[], None]:
            try:
                return partial(self._finish, answer, answer.set_result, job())
            except Exception as problem:
                return partial(self._finish, answer, answer.set_exception, problem)

        self._unfinished.append(attempt)
        if len(self._unfinished) == 1:
            self._advance()
        return answer

    def _advance(self) -> None:
        if self._unfinished and (relay := _RELAYS.get(asyncio.get_running_loop())):
            relay.add(self._unfinished[0])

    def _finish(
        self, answer: asyncio.Future[Any], tell: Callable[[Any], None], outcome: Any
    ) -> None:
        if not answer.cancelled():
            tell(outcome)
        self._after()
        self._unfinished.popleft()
        self._advance()
