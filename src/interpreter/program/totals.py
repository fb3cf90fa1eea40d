"""What a batch of games adds up to. Exact integers, so any split of a batch gives equal totals."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

from interpreter.program.machine import Program

EXACT_BITS = 10


def bucket(value: int) -> int:
    """The value with all but its top bits zeroed, so that a histogram's size has a bound."""
    spare = max(0, abs(value).bit_length() - EXACT_BITS)
    return (abs(value) >> spare << spare) * (1 if value >= 0 else -1)


@dataclass
class Sample:
    """One number, taken once from each finished game that has it."""

    total: int = 0
    squares: int = 0
    histogram: Counter[int] = field(default_factory=Counter)
    games: int = 0

    def add(self, value: int, times: int = 1) -> None:
        if times:
            self.games += times
            self.total += value * times
            self.squares += value * value * times
            self.histogram[bucket(value)] += times

    def merge(self, other: Sample) -> None:
        self.games += other.games
        self.total += other.total
        self.squares += other.squares
        self.histogram.update(other.histogram)


@dataclass
class TeamTotals:
    seats: list[int]  # how often each seat was in it
    games: int = 0  # in which it had a member
    wins: int = 0

    def merge(self, other: TeamTotals) -> None:
        self.seats = [a + b for a, b in zip(self.seats, other.seats, strict=True)]
        self.games += other.games
        self.wins += other.wins


@dataclass
class Totals:
    """Truncated and faulted games count in `games` and in their own fields, and nowhere else."""

    wins: list[int]  # by seat
    bot_wins: list[int]  # by place in `Program.bots`
    scores: list[Sample]  # by seat
    measures: dict[str, Sample]
    moves: Sample = field(default_factory=Sample)  # the players' moves and the draws
    decisions: Sample = field(default_factory=Sample)  # the players' moves alone
    games: int = 0
    draws: int = 0
    shared_losses: int = 0
    truncated: int = 0
    faulted: int = 0  # also by a bot's or a measure's fault
    first_fault: int | None = None  # the lowest number of a faulted game
    teams: dict[str, TeamTotals] = field(default_factory=dict)  # all that there could be
    searches: int = 0  # by `search` bots; these two count in unfinished games too
    lost_searches: int = 0  # with no guess that fitted all that the seat had seen

    @classmethod
    def empty(cls, program: Program) -> Totals:
        seats = range(program.players)
        measures = {name: Sample() for name in program.measures}
        made = cls([0 for _ in seats], [0 for _ in seats], [Sample() for _ in seats], measures)
        for name in program.teams.names if program.teams else ():
            made.teams[name] = TeamTotals([0 for _ in seats])
        return made

    @property
    def finished(self) -> int:
        return self.games - self.truncated - self.faulted

    def merge(self, other: Totals) -> None:
        self.wins = [a + b for a, b in zip(self.wins, other.wins, strict=True)]
        self.bot_wins = [a + b for a, b in zip(self.bot_wins, other.bot_wins, strict=True)]
        for mine, theirs in zip(self._samples(), other._samples(), strict=True):
            mine.merge(theirs)
        for name, team in self.teams.items():
            team.merge(other.teams[name])
        self.games += other.games
        self.draws += other.draws
        self.shared_losses += other.shared_losses
        self.truncated += other.truncated
        self.faulted += other.faulted
        self.searches += other.searches
        self.lost_searches += other.lost_searches
        faults = [n for n in (self.first_fault, other.first_fault) if n is not None]
        self.first_fault = min(faults, default=None)

    def _samples(self) -> list[Sample]:
        return [self.moves, self.decisions, *self.scores, *self.measures.values()]
