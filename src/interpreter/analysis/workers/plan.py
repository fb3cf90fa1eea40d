"""The settings that every question shares, if it is answered by playing many games."""

from __future__ import annotations

from dataclasses import dataclass

from interpreter.analysis.jobs import Bots, Job
from interpreter.analysis.workers.pool import Progress, Workers
from interpreter.engine.state import Opening
from interpreter.game import Game

MOST_GAMES = 10**15


@dataclass(frozen=True)
class Plan:
    """How many `games` of each set of rules, between which bots, and where they are played."""

    games: int = 10_000
    seed: int = 1
    bots: Bots = None
    workers: int | None = 1
    engine: str = "native"
    rotate: bool = False
    cluster: str | None = None
    opening: Opening | None = None

    def job(self, game: Game) -> Job:
        return Job(game, self.bots, self.seed, self.engine, self.rotate, self.opening)

    def pool(self, progress: Progress | None) -> Workers:
        return Workers(self.workers, self.cluster, progress)
