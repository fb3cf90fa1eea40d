"""What went wrong in a game of a job, which is found by playing that game again."""

from __future__ import annotations

from interpreter import native
from interpreter.analysis.jobs import Job
from interpreter.diagnostics import Fault
from interpreter.engine.autoplay import rotated
from interpreter.play import records
from interpreter.program.evaluator import fault_at

TRACED_MOVES = 10**7  # a trace has room for the longest game


def faulted(job: Job, number: int) -> tuple[Fault, records.Record]:
    """The reference engine may need an hour for a game that the native one plays in a second."""
    game = job.lineup.game
    if (
        job.engine == "native"
        and job.opening is None
        and game.program.limits.game_moves <= TRACED_MOVES
    ):
        trace = native.compile(game.program).trace(job.seed, number, job.rotate)
        assert trace.fault
        fault: Fault = fault_at(*trace.fault)
        moves = (game.runner.move(*each) for each in trace.played)
        seats = tuple(rotated(job.lineup.names, number if job.rotate else 0))
        return fault, records.of_fault(game, moves, records.Seating(seats, job.seed, number), fault)
    match, fault = job.faulted(number)
    if match:
        return fault, records.of_match(match, faulted=True)
    return fault, records.of_seed(job.lineup, job.seed, number, job.rotate)
