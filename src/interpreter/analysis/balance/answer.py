"""What `balance` finds. Wins, worths and margins are shares of the games, from 0 to 1."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum

from interpreter.analysis.answers import FOR_REPORTS
from interpreter.analysis.balance.choices import Group
from interpreter.analysis.statistics.estimates import Estimate


class Verdict(StrEnum):
    ESSENTIAL = "essential"
    STRONG = "strong"
    UNDERRATED = "underrated"
    FAIR = "fair"
    WEAK = "not worth taking"
    RARE = "too rare to matter"
    FORCED = "forced"
    FOLLOWS = "judged when gained"
    NEVER = "never offered"
    AHEAD = "ahead"
    BEHIND = "behind"
    OPEN = "cannot tell yet"


class Contest(StrEnum):
    """What the players try to do."""

    RIVALS = "rivals"  # beat each other
    TOGETHER = "together"  # beat the game, alone or all together
    SCORE = "score"  # all win anyway, so a win is a better score than in another competent game


@dataclass(frozen=True)
class Choice:
    """`offered` and `taken` are the shares of a player's games in which that happens at all.

    `worth` is the wins lost without it, and `worth_if_offered` that over `offered`. So many `games`
    were played without it. With `foresight`, the player knew of the ban from the start. `gain` is
    the further wins of a player who is made to take it, where the bot passed over its first chance.
    """

    move: str
    offered: float
    taken: float
    worth: Estimate
    worth_if_offered: Estimate
    gain: Estimate
    verdict: Verdict
    games: int
    foresight: bool
    wins: float | None = field(metadata=FOR_REPORTS)  # of the seats that ever have it on offer
    may_be_essential: bool = field(metadata=FOR_REPORTS)
    group: Group = field(metadata=FOR_REPORTS)


@dataclass(frozen=True)
class Seat:
    seat: int  # from 1
    wins: Estimate
    verdict: Verdict


@dataclass(frozen=True)
class Team:
    """Of the games in which it had a member."""

    team: str
    wins: Estimate
    verdict: Verdict


@dataclass(frozen=True)
class Rung:
    """A bot's `wins` among random players, and its `gain` in wins over the bot `against`.

    That is measured at a table of the other bot, in one seat. Without rivals, it takes every seat.
    """

    bot: str
    wins: Estimate
    against: str | None = None
    gain: Estimate = field(default_factory=Estimate)


@dataclass(frozen=True)
class Balance:
    """`games` counts all that were played, and `free_games` those with nothing forbidden."""

    game: str
    seed: int
    bot: str
    beaten_by: str | None  # a bot of the rule file that plays better
    secret_teams: bool
    contest: Contest
    games: int
    free_games: int
    truncated: int
    faulted: int
    fault: str | None
    wins: float | None  # of an average competent player
    margin: float  # the least worth that matters
    seats: list[Seat]
    teams: list[Team]
    skill: list[Rung]
    choices: list[Choice]
    is_naive: bool = field(metadata=FOR_REPORTS)  # the bot infers no secret from others' choices
    budget: int = field(metadata=FOR_REPORTS)  # the most games that were allowed
    is_whole: bool = field(metadata=FOR_REPORTS)  # no choice was left out
    game_moves: int = field(metadata=FOR_REPORTS)  # after which a game was stopped
