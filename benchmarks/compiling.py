"""What is left of waiting for the compiler: a second run, a sweep, and a long sweep's memory.

Each time is of a whole command in a new process, in CPU time, as the median of several rounds in
which the commands take turns. The user's own cache is left alone.

    python benchmarks/compiling.py
    python benchmarks/compiling.py FILE NAME=FIRST..LAST    # only that sweep
"""

import gc
import os
import sys
import tempfile
from pathlib import Path
from statistics import median

from _process import RULESRUN, measure

import interpreter
from interpreter.analysis.jobs import Job
from interpreter.analysis.simulation import Simulation, series
from interpreter.analysis.workers import Plan
from interpreter.report.sweep import Point, point

MODERN = sorted((Path(__file__).parents[1] / "rules" / "modern").glob("*.yaml"))
SWEEPS = (
    ("deckbuilder.yaml", "Card.trapeze.cost=0..9"),
    ("kleinemagier.yaml", "track_length=20..29"),
)
LONG_SWEEP = "deckbuilder.yaml", "Card.trapeze.cost"
MOST_TIMES_NIM, MOST_TIMES_ONE = 2, 3
MOST_GROWTH = 0.2  # megabytes a value: room for its results, and for the allocator's ups and downs


def simulate(*arguments: str) -> tuple[float, float]:
    return measure(*RULESRUN, "simulate", *arguments)


def from_nothing(*arguments: str) -> tuple[float, float]:
    """With an empty cache."""
    kept = os.environ["RULESRUN_CACHE"]
    with tempfile.TemporaryDirectory() as os.environ["RULESRUN_CACHE"]:
        measured = simulate(*arguments)
    os.environ["RULESRUN_CACHE"] = kept
    return measured


def compared(rounds: list[list[float]]) -> tuple[float, float, float]:
    """The medians of two times, and of their ratio within a round."""
    these, those = zip(*rounds, strict=True)
    return median(these), median(those), median(this / that for this, that in rounds)


def second_runs() -> bool:
    print(f"{'simulate --games 1':<20}{'first':>8}{'second':>8}{'Nim':>8}{'ratio':>8}")
    simulate("nim.yaml", "--games=1")
    ratios = []
    for file in MODERN:
        first, _ = simulate(str(file), "--games=1")
        ways = str(file), "nim.yaml"
        rounds = [[simulate(way, "--games=1")[0] for way in ways] for _ in range(5)]
        second, nim, ratio = compared(rounds)
        print(f"{file.stem:<20}{first:>8.2f}{second:>8.2f}{nim:>8.2f}{ratio:>8.2f}", flush=True)
        ratios.append(ratio)
    return max(ratios) <= MOST_TIMES_NIM


def sweep(file: str, values: str) -> bool:
    ways = values, values.partition("..")[0]
    rounds = [[from_nothing(file, f"--sweep={way}")[0] for way in ways] for _ in range(3)]
    every, one, ratio = compared(rounds)
    print(f"{Path(file).stem} {values}: one {one:.2f} s, all {every:.2f} s, ratio {ratio:.2f}")
    return ratio <= MOST_TIMES_ONE


def long_sweep(file: str, name: str) -> bool:
    """In this process, to see its memory as it goes."""
    game, plan, resident = interpreter.load(file), Plan(games=100, workers=None), []

    def job(value: int) -> Job:
        return plan.job(game.changed(parameters={name: str(value)}))

    def keep(value: int, job: Job, result: Simulation) -> Point:
        pages = int(Path("/proc/self/statm").read_text().split()[1])
        resident.append(pages * os.sysconf("SC_PAGE_SIZE") / 2**20)
        return point(name, str(value), job.game, result)

    gc.set_threshold(50_000)  # as the command does
    series(range(1, 201), job, keep, plan)
    line = [median(resident[first : first + 50]) for first in range(0, 200, 50)]
    print(f"{Path(file).stem} {name}=1..200, MB in each quarter:", *map(round, line))
    return line[-1] - line[0] <= MOST_GROWTH * 150


def main() -> None:
    with tempfile.TemporaryDirectory() as os.environ["RULESRUN_CACHE"]:
        simulate("tictactoe.yaml", "--games=1")  # leaves bytecode and the parse tables
        if sys.argv[1:]:
            met = [sweep(*sys.argv[1:])]
        else:
            met = [second_runs(), *(sweep(*each) for each in SWEEPS), long_sweep(*LONG_SWEEP)]
    if not all(met):
        sys.exit(
            f"missed an aim: {MOST_TIMES_NIM} times Nim, {MOST_TIMES_ONE} times one value,"
            f" or {MOST_GROWTH} MB a value"
        )


if __name__ == "__main__":
    main()
