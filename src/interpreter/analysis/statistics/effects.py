"""Estimates how two games differ in play, from the same numbered games of one seed.

Both games meet the same dice, so what they share cancels out. The games are played in batches, and
the spread of the batches' differences gives the interval, however the two are correlated.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, TypeVar

from interpreter.analysis.jobs import Job
from interpreter.analysis.statistics import estimates
from interpreter.analysis.statistics.estimates import Estimate
from interpreter.analysis.statistics.reach import Reach, is_rate, reach
from interpreter.analysis.workers import Run, Workers
from interpreter.game import Game
from interpreter.program.totals import Sample, Totals
from interpreter.wording import ENGLISH, Phrases, Words

BATCHES = 40  # each time that more games are played
RARE_OUTCOMES = ("draws", "shared_losses", "unfinished")


@dataclass(frozen=True)
class Effect:
    """One quantity under two sets of rules. It `differs` if the difference is surely not 0.

    `label` is the same in every language; a report asks the `quantity` for its own.
    """

    quantity: Quantity
    label: str
    rate: bool
    a: Estimate
    b: Estimate
    difference: Estimate
    differs: bool


AnyEffect = TypeVar("AnyEffect", bound=Effect)


class Quantity(NamedTuple):
    """`key` and `which` say where it stands in a simulation's result, as in `wins[0]`."""

    key: str
    which: int | str | None
    rate: bool

    def label(self, words: Words, phrases: Phrases | None = None) -> str:
        if self.key == "measures":
            return words.measure(str(self.which))
        if self.key == "team_wins":
            team = words.team(str(self.which))
            return (phrases or words).phrase("report_label_team_wins", name=team)
        if isinstance(self.which, int):
            return (phrases or words).phrase(f"report_label_{self.key}", seat=self.which + 1)
        measure = words.measure(self.which) if self.which else ""
        return (phrases or words).phrase(f"report_label_{self.key}", measure=measure)

    def to_json(self) -> str:
        """As the CSV of a simulation has it: `wins.1`, `measures.NAME`."""
        which = self.which + 1 if isinstance(self.which, int) else self.which
        return f"{self.key}.{which}" if which else self.key

    def sample(self, totals: Totals) -> tuple[Sample | int, int]:
        """The values or the number of hits, and the number of games that they come from."""
        if self.key == "unfinished":
            return totals.games - totals.finished, totals.games
        if self.key == "measured":
            return totals.measures[str(self.which)].games, totals.finished
        if self.key == "team_wins":
            team = totals.teams[str(self.which)]
            return team.wins, team.games
        found = getattr(totals, self.key)
        found = found if self.which is None else found[self.which]
        return found, totals.finished if isinstance(found, int) else found.games

    def sums(self, totals: Totals) -> tuple[int, int]:
        found, games = self.sample(totals)
        return found if isinstance(found, int) else found.total, games


def quantities(*games: Game) -> list[Quantity]:
    """What can be compared between all of these games."""
    seats = range(min(game.players for game in games))
    scored = seats if any(game.program.best for game in games) else ()
    found = [Quantity("wins", seat, True) for seat in seats]
    teams = [game.program.teams.names if game.program.teams else [] for game in games]
    found += [Quantity("team_wins", x, True) for x in teams[0] if all(x in each for each in teams)]
    found += [Quantity(key, None, True) for key in RARE_OUTCOMES]
    found += [Quantity("scores", seat, False) for seat in scored]
    found += [Quantity(key, None, False) for key in ("decisions", "moves")]
    for name in games[0].program.measures:
        if all(name in game.program.measures for game in games):
            rate = all(is_rate(game.program.measures[name]) for game in games)
            found.append(Quantity("measures", name, rate))
            if any(game.program.measures[name].none is not None for game in games):
                found.append(Quantity("measured", name, True))
    return found


class Side:
    """The games played so far under one set of rules."""

    def __init__(self, job: Job) -> None:
        self.job, self.totals = job, Totals.empty(job.game.program)
        self.own_words = Words(job.game.model, job.game.program)  # whatever language is chosen
        # By a batch's first game. Histograms are dropped, since they take up the memory.
        self.batches: dict[int, Totals] = defaultdict(lambda: Totals.empty(job.game.program))

    def reach(self, quantity: Quantity) -> Reach:
        return reach(self.job.game.program, quantity.key, quantity.which)

    def add(self, first: int, piece: Totals) -> None:
        self.totals.merge(piece)
        for sample in (piece.moves, piece.decisions, *piece.scores, *piece.measures.values()):
            sample.histogram.clear()
        self.batches[first].merge(piece)


def extend(sides: Sequence[Side], games: int, pool: Workers) -> None:
    """Plays on until each has this many games. They must all have had equally many before."""
    had, by_job = sides[0].totals.games, {side.job: side for side in sides}
    edges = [had + (games - had) * i // BATCHES for i in range(BATCHES + 1)]
    runs = (Run(job, first, end - first) for job in by_job for first, end in pairwise(edges))
    for run, piece in pool.play(runs):
        by_job[run.job].add(run.first, piece)


def effect(quantity: Quantity, a: Side, b: Side, risk: float) -> Effect:
    """B less A, with an interval that misses with the chance `risk`."""
    before, after = (_estimate(quantity, side) for side in (a, b))
    change = low = high = None
    if before.mean is not None and after.mean is not None:
        change = after.mean - before.mean
        if (half := _margin(quantity, a, b, risk)) is not None:
            most = 1.0 if quantity.rate else math.inf
            low, high = max(-most, change - half), min(most, change + half)
    differs = low is not None and high is not None and not low <= 0 <= high
    label, difference = quantity.label(a.own_words, ENGLISH), Estimate(change, low, high)
    return Effect(quantity, label, quantity.rate, before, after, difference, differs)


def _estimate(quantity: Quantity, side: Side) -> Estimate:
    found, games = quantity.sample(side.totals)
    if quantity.rate or isinstance(found, int):
        return estimates.rate(*quantity.sums(side.totals))
    return estimates.mean(found, games, side.reach(quantity))


def _margin(quantity: Quantity, a: Side, b: Side, risk: float) -> float | None:
    sizes = [batch.games for batch in a.batches.values()]
    worth = sum(sizes) ** 2 / sum(size**2 for size in sizes)  # so many batches of equal size
    samples, games = zip(*(quantity.sample(side.totals) for side in (a, b)), strict=True)
    if min(worth, *games) < 2:
        return None
    pairs = zip(_residuals(quantity, a), _residuals(quantity, b), strict=True)
    error = math.sqrt(math.fsum((y - x) ** 2 for x, y in pairs) * worth / (worth - 1))
    # Games so rare that none has come up yet could still differ: by as much as any values seen,
    # and by the largest step that a rule can add to that.
    span = 1
    if not quantity.rate:
        seen = [value for each in samples for value in each.histogram]
        reaches = [side.reach(quantity) for side in (a, b)]
        widest = max(each.high for each in reaches) - min(each.low for each in reaches)
        span = min(widest, max(seen) - min(seen) + max(each.step for each in reaches))
    unseen = span * math.log(2 / risk) / min(games)
    return float(estimates.student(risk, int(worth) - 1) * error + unseen)


def _residuals(quantity: Quantity, side: Side) -> Iterator[float]:
    """What each batch adds to the error of the mean, in the order of the games."""
    total, games = quantity.sums(side.totals)
    for first in sorted(side.batches):
        part, count = quantity.sums(side.batches[first])
        yield (part * games - total * count) / games**2


def is_unseen(found: Effect) -> bool:
    """Whether no game on either side had this measure or team."""
    return found.a.mean is None and found.b.mean is None


def worth_showing(effects: Iterable[tuple[Quantity, AnyEffect]]) -> list[AnyEffect]:
    """Without the outcomes that never came up, or moves that are all decisions."""
    found = {quantity[:2]: each for quantity, each in effects}
    omitted: list[tuple[str, int | str | None]] = [
        (key, None)
        for key in RARE_OUTCOMES
        if not found[key, None].a.mean and not found[key, None].b.mean
    ]
    omitted += [
        key for key, e in found.items() if key[0] == "measured" and e.a.mean == e.b.mean == 1
    ]
    omitted += [key for key, e in found.items() if key[0] == "team_wins" and is_unseen(e)]
    moves, decisions = found.get(("moves", None)), found.get(("decisions", None))
    if moves and decisions and (moves.a, moves.b) == (decisions.a, decisions.b):
        omitted.append(("moves", None))
    return [each for key, each in found.items() if key not in omitted]
