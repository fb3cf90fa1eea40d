"""`interpreter.simulate`, whose signature and result are part of the public API."""

from __future__ import annotations

import json
from typing import Any

from interpreter.analysis.answers import as_json
from interpreter.analysis.jobs import Bots, whole_number
from interpreter.analysis.simulation.summary import simulations
from interpreter.analysis.workers import MOST_GAMES, Plan, Progress
from interpreter.game import Game


class Result(dict[str, Any]):
    """A JSON object whose keys are attributes too: `result.moves.mean`."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"there is no `{name}` among {', '.join(self)}")
        return self[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]


def simulate(
    game: Game,
    games: int = 10_000,
    seed: int = 1,
    bots: Bots = None,
    workers: int | None = 1,
    engine: str = "native",
    *,
    rotate: bool = False,
    cluster: str | None = None,
    progress: Progress | None = None,
) -> Result:
    """What `rulesrun simulate --json` prints, as a dict whose keys are attributes too.

    One bot fills every seat, and none means the game's default. `workers=None` uses every core.
    The figures depend on neither `workers`, `engine` nor `cluster`.
    """
    games = whole_number("games", games, 1, MOST_GAMES)
    plan = Plan(games, seed, bots, workers, engine, rotate, cluster)
    job = plan.job(game)
    with plan.pool(progress) as pool:
        (answer,) = simulations([job], games, pool)
    result: Result = json.loads(json.dumps(as_json(answer)), object_hook=Result)
    return result
