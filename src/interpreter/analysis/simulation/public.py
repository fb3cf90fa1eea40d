"""`interpreter.simulate`, whose signature and result are part of the public API."""

from __future__ import annotations

import json
from typing import Any

from interpreter.analysis.answers import as_json
from interpreter.analysis.jobs import Bots, whole_number
from interpreter.analysis.simulation.summary import simulations
from interpreter.analysis.workers import MOST_GAMES, Plan, Progress
from interpreter.diagnostics import OptionError
from interpreter.engine.state import Opening, State
from interpreter.game import Game
from interpreter.program.shapes import play_alike


class Result(dict[str, Any]):
    """A JSON object whose keys are attributes too: `result.moves.mean`."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"there is no `{name}` among {', '.join(self)}")
        return self[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]


def _opening(game: Game, start: State) -> Opening:
    if not isinstance(start, State):
        found = type(start).__name__
        raise OptionError(f"`start` takes a state, as `game.start()` gives, and not a `{found}`")
    if start.program is not game.program and not play_alike(start.program, game.program):
        raise OptionError(
            f"`start` is a state of {start.runner.game!r}, and not of {game!r} with these rules;"
            " load both with the same file, players, variants, parameters and limits"
        )
    if len(opening := start.opening()) != start.length:
        raise OptionError("`start` was pickled by an older version, without its moves so far")
    return opening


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
    start: State | None = None,
) -> Result:
    """What `rulesrun simulate --json` prints, as a dict whose keys are attributes too.

    One bot fills every seat, and none means the game's default. `workers=None` uses every core.
    The figures depend on neither `workers`, `engine` nor `cluster`.
    With a `start`, each game begins with the moves and draws that led to that state.
    """
    games = whole_number("games", games, 1, MOST_GAMES)
    opening = None if start is None else _opening(game, start)
    plan = Plan(games, seed, bots, workers, engine, rotate, cluster, opening)
    job = plan.job(game)
    with plan.pool(progress) as pool:
        (answer,) = simulations([job], games, pool)
    result: Result = json.loads(json.dumps(as_json(answer)), object_hook=Result)
    return result
