"""Plays in rounds, and gives each round's games to the questions that are still open.

A choice spends its share on playing the free games again, in their order. If it has been through
them all, it spends the rest on new ones, which serve every question. Each round is planned from the
whole of the rounds before, so neither the workers nor the clock change a figure.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from interpreter.analysis.balance import verdicts
from interpreter.analysis.balance.answer import Balance, Choice, Contest, Rung, Seat, Team, Verdict
from interpreter.analysis.balance.blind_spots import BlindSpots, corrected
from interpreter.analysis.balance.choices import Groups, check_names
from interpreter.analysis.balance.effort import Effort
from interpreter.analysis.balance.evidence import Evidence, Free, Standing
from interpreter.analysis.balance.games import Games, Order, Outcome
from interpreter.analysis.balance.skill import Ladder
from interpreter.analysis.balance.verdicts import Judge
from interpreter.analysis.balance.wins import Wins, sides
from interpreter.analysis.statistics.estimates import RISK, Estimate
from interpreter.analysis.workers import Workers
from interpreter.engine import Move
from interpreter.program.secrets import hides_teams, is_private

FIRST_GAMES, FIRST_PART = 400, 0.08  # the free games to begin with: at most so many, and this part
BLIND_SPOTS_PART = 0.1
LEAST_ROUND, GROWTH = 64, 0.15
STANDINGS_PART = 0.1  # the least part of a round, while a seat or team is open
COMMON = 0.05  # a choice that is picked in fewer games does without foresight


class Study:
    """With `only`, it is about the choices of these names alone, and has no ladder.

    `among` is the number of studies in one report, which share the risk of a wrong verdict.
    """

    def __init__(self, effort: Effort, seed: int, only: Sequence[str] = (), among: int = 1) -> None:
        self.effort, self._seed, self._risk = effort, seed, RISK / among
        self.game = game = effort.game
        self._games, groups = Games(game, seed), Groups(game).all
        check_names(game, only)
        self._everything = [Evidence(n, group, game.players) for n, group in enumerate(groups)]
        self._choices = [
            each for each in self._everything if not only or any(map(each.group.is_called, only))
        ]
        for each in self._choices:
            each.is_asked_for = any(each.group.is_called(name, by_item=False) for name in only)
        has_ladder = not only and among == 1
        self._ladder = Ladder(effort, effort.ladder_games if has_ladder else 0)
        self._skill: list[Rung] = []
        self._bots = (effort.bot,) * game.players
        self._free: list[Free] = []
        self._moves: dict[Move, Move] = {}
        self._seats = [Standing() for _ in self._bots] if effort.contest == Contest.RIVALS else []
        self._seat_wins = [0.0] * game.players  # in all free games
        self._teams = defaultdict[str, Standing](Standing)
        self._played = self._dealt = self._truncated = self._faulted = 0
        self._fault: str | None = None

    def run(self, pool: Workers) -> None:
        self._pool, budget = pool, self.effort.games
        first = self._play(self._new_games(min(FIRST_GAMES, max(1, int(budget * FIRST_PART)))))
        self._wins = Wins(self.game.program, self.effort.contest, first)
        self._note_free(first)
        common = [each for each in self._everything if each.rate > COMMON]
        for each in common if len(common) <= self.effort.foresight else ():
            each.foreseeing = sorted(each.seats)
        self._skill = self._ladder.climb(self._play, self._wins)
        BlindSpots(self._bots, first, self._wins).probe(
            self._choices, self._play, int(budget * BLIND_SPOTS_PART), *self._judging()[:2]
        )
        while self._free and (left := budget - self._played) > 0:
            size = min(left, max(LEAST_ROUND, int(self._played * GROWTH)))
            if not self._round(*self._shares(size)):
                break

    @property
    def has_begun(self) -> bool:
        return bool(self._played)

    def _play(self, orders: Sequence[Order]) -> list[Outcome]:
        outcomes = self._games.outcomes(orders, self._pool)
        self._played += len(orders)
        for outcome in outcomes:
            self._truncated += outcome.truncated
            self._faulted += bool(outcome.fault)
            self._fault = self._fault or outcome.fault
        return outcomes

    def _new_games(self, count: int) -> list[Order]:
        self._dealt += count
        return [Order(n, self._bots, noting=True) for n in range(self._dealt - count, self._dealt)]

    def _note_free(self, outcomes: Sequence[Outcome]) -> None:
        for number, outcome in enumerate(outcomes, self._dealt - len(outcomes)):
            if outcome.fault:
                continue
            wins = self._wins(outcome)
            self._free.append(Free.of(number, wins, outcome, self._moves))
            for choice in self._everything:
                choice.note(wins, outcome.uses)
            self._seat_wins = [a + b for a, b in zip(self._seat_wins, wins, strict=True)]
            for standing, won in zip(self._seats, wins, strict=False):
                standing.add(won, fmean(wins))
            by_side = dict(zip(sides(outcome), wins, strict=True))
            for side, won in by_side.items():
                if isinstance(side, str) and self._seats:
                    self._teams[side].add(won, fmean(by_side.values()))

    @property
    def _usual_wins(self) -> float | None:
        return fmean(self._seat_wins) / len(self._free) if self._free else None

    def _judging(self) -> tuple[float, float, float]:
        """The margin, and the risks for one choice and for one seat or team."""
        tested = sum(each.is_tested for each in self._choices)
        standings = sum(
            n - (n == 2) for n in (len(self._seats), len(self._teams))
        )  # two mirror each other
        margin = verdicts.margin_for(self._usual_wins or 0)
        return margin, self._risk / max(1, tested), self._risk / max(1, standings)

    def _shares(self, size: int) -> tuple[dict[Evidence, float], float]:
        """How many of a round's games each choice gets, and how many the seats and teams."""
        margin, risk, standing_risk = self._judging()
        judge = Judge(self._everything, margin, risk, self.effort.is_practised)
        needs = {each: need for each in self._choices if (need := judge(each).need)}
        total = sum(needs.values())
        standings = (*self._seats, *self._teams.values())
        need = max([0, *(verdicts.of_standing(x, margin, standing_risk).need for x in standings)])
        theirs = size * need * max(STANDINGS_PART, 1 / (need + total)) if need else 0
        return {each: (size - theirs) * need / total for each, need in needs.items()}, theirs

    def _round(self, shares: dict[Evidence, float], new: float) -> bool:
        """Tells whether anything was left to find out."""
        left = self.effort.games - self._played
        replays: list[tuple[Evidence, Free, dict[int, int]]] = []
        for choice in self._choices:
            choice.credit += shares.get(choice, 0)
            while choice.offered and choice.next < len(self._free):
                seats = choice.to_replay(free := self._free[choice.next])
                if len(seats) > min(choice.credit, left):
                    break
                replays += [(choice, free, seats)] if seats else []
                choice.next += 1
                choice.credit, left = choice.credit - len(seats), left - len(seats)
            else:
                new, choice.credit = new + choice.credit, 0
        orders = [
            Order(free.number, self._bots, choice.group.ban(seat), free.moves[:kept])
            for choice, free, seats in replays
            for seat, kept in seats.items()
        ]
        if shares or new:
            orders += self._new_games(min(left, max(round(new), not orders)))
        outcomes = iter(self._play(orders))
        for choice, free, seats in replays:
            without = {seat: next(outcomes) for seat in seats}
            if not any(outcome.fault for outcome in without.values()):
                choice.add(free, {seat: self._wins(x)[seat] for seat, x in without.items()})
        self._note_free([*outcomes])
        return bool(orders)

    def answer(self) -> Balance:
        """Also of a run that was interrupted, since the intervals hold whenever one stops."""
        margin, risk, standing_risk = self._judging()
        judge = Judge(self._everything, margin, risk, self.effort.is_practised)

        def stands(standing: Standing) -> tuple[Estimate, Verdict]:
            verdict = verdicts.of_standing(standing, margin, standing_risk).verdict
            return standing.wins.estimate(RISK), verdict

        program, effort = self.game.program, self.effort
        teams, own = program.teams, self.game.default_bot
        is_beaten = any(
            x.bot == own != x.against == effort.bot and (x.gain.low or 0) > 0 for x in self._skill
        )
        return Balance(
            game=self.game.name,
            seed=self._seed,
            bot=effort.bot,
            beaten_by=own if is_beaten else effort.beaten_by,
            secret_teams=hides_teams(program),
            contest=self.effort.contest,
            games=self._played,
            free_games=len(self._free),
            truncated=self._truncated,
            faulted=self._faulted,
            fault=self._fault,
            wins=self._usual_wins,
            margin=margin,
            seats=[Seat(seat, *stands(each)) for seat, each in enumerate(self._seats, 1)],
            teams=[
                Team(name, *stands(self._teams[name]))
                for name in (teams.names if teams else ())
                if name in self._teams
            ],
            skill=self._skill,
            choices=[self._choice(each, judge) for each in self._choices if self._free],
            is_naive=effort.is_search and is_private(program),
            budget=self.effort.games,
            is_whole=len(self._choices) == len(self._everything),
            game_moves=self.game.options.limits.game_moves,
        )

    def _choice(self, each: Evidence, judge: Judge) -> Choice:
        wins = [self._seat_wins[seat] / len(self._free) for seat in each.seats]
        worth, if_offered = (
            x if each.is_measured else replace(x, mean=None)
            for x in (each.worth(RISK), each.worth_if_offered(RISK))
        )
        return Choice(
            move=each.group.move,
            offered=each.offered / (each.chances or 1),
            taken=each.taken / (each.chances or 1),
            worth=worth,
            worth_if_offered=if_offered,
            gain=each.gain.estimate(RISK),
            verdict=corrected(judge(each).verdict, each, *self._judging()[:2]),
            games=each.games,
            foresight=each.foresight,
            wins=fmean(wins) if wins else None,
            may_be_essential=judge.may_be_essential(each),
            group=each.group,
        )


def run_all(studies: Sequence[Study], pool: Workers) -> None:
    left = sum(study.effort.games for study in studies)
    for study in studies:
        pool.planned = pool.played + left
        study.run(pool)
        left -= study.effort.games
