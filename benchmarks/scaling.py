"""How `simulate` scales from one worker to two, and its memory for few games and for many.

Scaling is a ratio of wall-clock times, so it needs two quiet cores. The two settings take turns,
and compiling is left out.

    python benchmarks/scaling.py
"""

import statistics
import time

from _process import RULESRUN, measure

import interpreter
from interpreter.analysis.jobs import Job
from interpreter.analysis.simulation import simulations
from interpreter.analysis.workers import Workers

ROUNDS = 3
MOST_MEGABYTES = 300

# Each takes one worker a second or two.
CASES = (
    ("connectfour", "native", 3_000_000),
    ("kleinemagier", "native", 250_000),
    ("hexherbei", "native", 40_000),
    ("kleinemagier", "reference", 600),
)


def speeds(name: str, engine: str, games: int) -> list[float]:
    """Games a second, with one worker and with two."""
    job = Job(interpreter.load(f"{name}.yaml"), None, 1, engine)
    with Workers(1) as one, Workers(2) as two:
        rounds = [[seconds(job, games, pool) for pool in (one, two)] for _ in range(1 + ROUNDS)]
    return [games / statistics.median(times) for times in zip(*rounds[1:], strict=True)]


def seconds(job: Job, games: int, pool: Workers) -> float:
    began = time.perf_counter()
    simulations([job], games, pool)
    return time.perf_counter() - began


def main() -> None:
    # First, since a child's peak memory starts from its parent's.
    print(f"{'peak memory':<26}{'games':>12}{'MB':>8}   (at most {MOST_MEGABYTES})")
    for name, engine, games in CASES[:3]:
        for count in (games // 100, games * 4):
            _, peak = measure(*RULESRUN, "simulate", f"{name}.yaml", f"--games={count}")
            print(f"{name:<15}{engine:<11}{count:>12,}{peak:>8.0f}", flush=True)
    print(f"\n{'games a second':<26}{'1 worker':>12}{'2 workers':>12}{'ratio':>8}")
    for name, engine, games in CASES:
        one, two = speeds(name, engine, games)
        print(f"{name:<15}{engine:<11}{one:>12,.0f}{two:>12,.0f}{two / one:>8.2f}", flush=True)


if __name__ == "__main__":
    main()
