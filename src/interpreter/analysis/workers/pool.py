"""Shares runs of numbered games among threads, processes or a cluster.

A game depends only on its number, and totals are exact, so no split changes a figure.
"""

from __future__ import annotations

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import Any, Self
from weakref import WeakKeyDictionary

from interpreter.analysis.jobs import whole_number
from interpreter.analysis.workers.cluster import Cluster
from interpreter.analysis.workers.processes import Process
from interpreter.analysis.workers.work import Kind, Run, Timed, Work

MOST_WORKERS = 1024
PIECE_SECONDS = 0.2  # long enough to hide the overhead, short enough for a lively progress bar
GROWTH = 8  # how much larger than the last one a piece may be

Progress = Callable[[int, int], None]  # games played, and the most that there will be
Played = Future[Timed]


def cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


class Workers:
    """A context that ends all of its workers on the way out. With no `count`, one for each core."""

    def __init__(
        self, count: int | None = 1, cluster: str | None = None, progress: Progress | None = None
    ) -> None:
        self._count = cores() if count is None else whole_number("workers", count, 1, MOST_WORKERS)
        self._progress, self.played = progress, 0
        self.planned = 0  # the most games that will be played, for the sake of `progress`
        self._piece = WeakKeyDictionary[Work, int]()
        self._stop, self._own = threading.Event(), threading.local()
        self._processes: list[Process] = []
        self._cluster = None if cluster is None else Cluster(cluster)
        self._threads = ThreadPoolExecutor(self._count)

    @property
    def is_local(self) -> bool:
        return self._cluster is None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *problem: object) -> None:
        self._stop.set()
        self._threads.shutdown(wait=False, cancel_futures=True)
        for process in self._processes.copy():
            process.end()
        self._threads.shutdown()
        if self._cluster:
            self._cluster.close()

    def play(self, runs: Iterable[Run[Kind]]) -> Iterator[tuple[Run[Kind], Any]]:
        """Each run with the result of a piece of it, in any order, until all are played."""
        waiting = deque((run, 0) for run in runs if run.games)
        busy: dict[Played, tuple[Run[Kind], int]] = {}
        while waiting or busy:
            room = 2 * (self._cluster.width() if self._cluster else self._count)
            while waiting and len(busy) < room:
                run, done = waiting.popleft()
                games = min(run.games - done, self._piece.get(run.job, 1))
                busy[self._submit(run.job, run.first + done, games)] = run, games
                if done + games < run.games:
                    waiting.appendleft((run, done + games))
            for future in wait(busy, PIECE_SECONDS, FIRST_COMPLETED).done:
                run, games = busy.pop(future)
                result, seconds = self._cluster.result(future) if self._cluster else future.result()
                self._note(run.job, games, seconds)
                yield run, result

    def _note(self, job: Work, games: int, seconds: float) -> None:
        fitting = max(1, int(games * PIECE_SECONDS / max(seconds, 1e-6)))
        self._piece[job] = min(fitting, max(GROWTH * games, self._piece.get(job, 1)))
        self.played += games
        if self._progress:
            self._progress(self.played, self.planned)

    def _submit(self, job: Work, first: int, games: int) -> Played:
        if self._cluster:
            return self._cluster.submit(job, first, games)
        if job.engine == "native":  # which lets go of Python's lock
            return self._threads.submit(job.play, first, games, self._stop)
        if self._count > 1 and not job.has_agents:
            return self._threads.submit(self._in_process, job, first, games)
        played: Played = Future()
        played.set_result(job.play(first, games))
        return played

    def _in_process(self, job: Work, first: int, games: int) -> Timed:
        process: Process | None = getattr(self._own, "process", None)
        if process is None:
            process = self._own.process = Process()
            self._processes.append(process)
            if self._stop.is_set():  # it started too late to be ended with the others
                process.end()
        return process.play(job.errand(first, games))
