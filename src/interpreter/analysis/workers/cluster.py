"""Sends games to the workers of a Dask scheduler, which hands a lost worker's share to another."""

from __future__ import annotations

import logging
import time
from concurrent.futures import Executor, Future

from interpreter.analysis.workers.work import Timed, Work
from interpreter.diagnostics import OptionError, RulesError, require

PATIENCE = 10  # seconds to wait for the scheduler
IDLE_PATIENCE = 120  # and for a worker, which a queueing system may be slow to start


class Cluster:
    def __init__(self, address: str) -> None:
        distributed, self._address = require("distributed", "cluster"), address
        if not address.strip():
            raise OptionError("a cluster needs its scheduler's address, such as tcp://host:8786")
        try:
            self._client = distributed.Client(address, timeout=PATIENCE, set_as_default=False)
        except (OSError, ValueError, TypeError):
            raise OptionError(
                f"no Dask scheduler answers at `{address}`; start one with `dask scheduler`,"
                " and give the address that it prints"
            ) from None
        self._executor: Executor = self._client.get_executor(pure=False)
        self._width, self._asked, self._staffed = 0, 0.0, time.monotonic()

    def close(self) -> None:
        """The scheduler then forgets the games that are still to be played."""
        # Closing cancels any attempt to reach a lost scheduler, which Dask logs as a traceback.
        log = logging.getLogger("distributed.client")
        log.addFilter(quiet := lambda record: not record.exc_info)
        try:
            self._client.close()
        finally:
            log.removeFilter(quiet)

    def width(self) -> int:
        """How many games can run at once. Workers come and go, so this asks once a second."""
        now = time.monotonic()
        if now - self._asked > 1:
            try:
                self._width, self._asked = sum(self._client.nthreads().values()), now
            except Exception as problem:
                raise self._failure(problem) from problem
        if self._width:
            self._staffed = now
        elif now - self._staffed > IDLE_PATIENCE:
            raise OptionError(
                f"the scheduler at `{self._address}` has no workers; start some with"
                f" `dask worker {self._address}`"
            )
        return max(1, self._width)

    def submit(self, job: Work, first: int, games: int) -> Future[Timed]:
        if job.has_agents:
            raise OptionError("a bot written in Python plays in this process; leave out `cluster`")
        return self._executor.submit(job.errand(first, games))

    def result(self, future: Future[Timed]) -> Timed:
        try:
            return future.result()
        except RulesError:
            raise
        except Exception as problem:  # whatever went wrong on another computer
            raise self._failure(problem) from problem

    def _failure(self, problem: Exception) -> OptionError:
        return OptionError(
            f"the cluster at `{self._address}` failed ({repr(problem)[:200]}); its scheduler and"
            " workers must keep running, each with this version of rulesrun installed"
        )
