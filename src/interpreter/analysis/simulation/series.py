"""Simulates many jobs, a few at a time, so that memory does not grow with their number."""

from __future__ import annotations

import gc
from collections.abc import Callable, Sequence
from typing import TypeVar

from interpreter.analysis.jobs import Job
from interpreter.analysis.simulation.summary import Simulation, simulations
from interpreter.analysis.workers import Plan, Progress

AT_ONCE = 12  # jobs in memory, which may share a compile

Case = TypeVar("Case")
Kept = TypeVar("Kept")


def series(
    cases: Sequence[Case],
    job: Callable[[Case], Job],
    keep: Callable[[Case, Job, Simulation], Kept],
    plan: Plan,
    progress: Progress | None = None,
) -> list[Kept]:
    """What `keep` takes of each case. If any has no `job`, that is said before play."""
    jobs = [job(case) for case in cases[:AT_ONCE]]
    for number, case in enumerate(reversed(cases[AT_ONCE:])):  # a range goes wrong at its end
        if not number % AT_ONCE:
            gc.collect()
        job(case)
    kept: list[Kept] = []
    with plan.pool(progress) as pool:
        pool.planned = plan.games * len(cases)
        for first in range(0, len(cases), AT_ONCE):
            some = cases[first : first + AT_ONCE]
            if first:
                jobs.clear()
                gc.collect()  # games and machine code lie in cycles
                jobs += map(job, some)
            kept += map(keep, some, jobs, simulations(jobs, plan.games, pool))
    return kept
