"""Does all the work in one thread, so that the server keeps listening, and drops what is stale.

What someone is waiting for comes first, then checks, then what an editor asks for by itself.
"""

from __future__ import annotations

import gc
import logging
import threading
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextlib import AbstractContextManager, nullcontext
from typing import Any, TypeVar

from interpreter.limits import Overtaken, deep_recursion, giving_way

STACK = 64 * 2**20  # bytes; a thread's own is too small for deeply nested rules on macOS
IDLE = 5  # seconds
Answer = TypeVar("Answer")
Job = tuple[Callable[[], Any], Future[Any]]


class Desk:
    def __init__(self, check: Callable[[str], None]) -> None:
        self._check = check
        self._changed = threading.Condition()
        self._urgent, self._patient = deque[Job](), deque[Job]()
        self._due: list[str] = []
        self._is_overtaken = False
        usual = threading.stack_size(STACK)
        threading.Thread(target=self._work, daemon=True).start()
        threading.stack_size(usual)

    def check(self, paths: Iterable[str]) -> None:
        """These go before all that are due. One that is under way starts again later."""
        with self._changed:
            self._due = list(dict.fromkeys([*paths, *self._due]))
            self._is_overtaken = True
            self._changed.notify()

    def ask(self, job: Callable[[], Answer], urgent: bool) -> Future[Answer]:
        future = Future[Answer]()
        with self._changed:
            (self._urgent if urgent else self._patient).append((job, future))
            self._is_overtaken |= urgent
            self._changed.notify()
        return future

    def _has_work(self) -> bool:
        return bool(self._urgent or self._due or self._patient)

    def _work(self) -> None:
        while True:
            with self._changed:
                if not self._changed.wait_for(self._has_work, IDLE):
                    gc.collect()
                self._changed.wait_for(self._has_work)
                self._is_overtaken = False
                path = self._due.pop(0) if self._due and not self._urgent else None
                queue = self._urgent or self._patient
                job = queue.popleft() if path is None else None
            if path is not None:
                self._run_check(path)
            elif job:
                self._answer(*job, urgent=queue is self._urgent)

    def _giving_way(self) -> AbstractContextManager[None]:
        return giving_way(lambda: self._is_overtaken)

    def _run_check(self, path: str) -> None:
        try:
            with self._giving_way():
                self._check(path)
        except Overtaken:
            with self._changed:
                self._due += [] if path in self._due else [path]
        except Exception:
            logging.getLogger(__name__).exception("checking %s", path)

    def _answer(self, job: Callable[[], Any], future: Future[Any], urgent: bool) -> None:
        if future.running() or future.set_running_or_notify_cancel():
            try:
                with deep_recursion(), nullcontext() if urgent else self._giving_way():
                    future.set_result(job())
            except Overtaken:
                with self._changed:
                    self._patient.appendleft((job, future))
            except Exception as problem:
                future.set_exception(problem)
