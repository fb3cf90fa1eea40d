"""A `Plan` says what to play. Runs of numbered games go in to `Workers`, and totals come out."""

from interpreter.analysis.workers.plan import MOST_GAMES, Plan
from interpreter.analysis.workers.pool import MOST_WORKERS, Progress, Workers
from interpreter.analysis.workers.work import Run

__all__ = ["MOST_GAMES", "MOST_WORKERS", "Plan", "Progress", "Run", "Workers"]
