"""Judges choices, seats and teams by their intervals, and says how much each needs more games.

A choice is judged in the games where it is on offer, so that a card which seldom comes to market
can still be essential. Neighbouring verdicts overlap: a worth near the line between two would
otherwise never be settled.

Among hundreds of choices some would stand out by chance, so a verdict that calls for a change
shares its risk with all the others. That a choice is fair or rare can be wrong only of the few that
are not, so it rests on the choice's own interval.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from interpreter.analysis.balance.answer import Verdict
from interpreter.analysis.balance.evidence import Evidence, Standing
from interpreter.analysis.statistics.estimates import RISK, Estimate

MARGIN = 0.2  # the least worth that matters, as a part of an average player's wins
LEAST_MARGIN, MOST_MARGIN = 0.02, 0.1
ESSENTIAL = 0.5  # the part of their wins that a player loses without such a choice
# How often a choice not worth taking seems to be picked, and surely is, beside its fellows.
SEEMS_SHUNNED, SHUNNED = 0.5, 0.7
TASTE = 0.7  # times those, after practice, whose whims alone can halve how often a card is picked
LEAST_POPULARITY = 0.2  # so that fellows who are all shunned do not excuse each other
SELDOM, RARELY = 0.25, 0.1  # the most that a choice too rare to matter is offered, and taken
PRECISION = 0.03  # a settled interval is narrowed to this on either side, if games are left
OPEN, LEANING, UNSURE, SETTLED = 1.0, 8.0, 0.1, 0.05  # claims on the next games
FEW = 20  # games, whose mean is too wild to leave at that
PATIENCE = 150  # the games after which a choice that only leans has half of that claim


class Judged(NamedTuple):
    verdict: Verdict
    need: float = 0.0


def margin_for(wins: float) -> float:
    return round(max(LEAST_MARGIN, min(MOST_MARGIN, MARGIN * wins)), 2)


def of_standing(standing: Standing, margin: float, risk: float) -> Judged:
    low, high = standing.lead.ends(risk)
    spare = OPEN / 2 if max(standing.wins.estimate(RISK).margins) > PRECISION else 0
    if -margin / 2 < low and high < margin / 2:
        return Judged(Verdict.FAIR, spare)
    if low > 0 or high < 0:
        is_sure = min(abs(low), abs(high)) > margin / 4
        return Judged(Verdict.AHEAD if low > 0 else Verdict.BEHIND, spare if is_sure else OPEN)
    return Judged(Verdict.OPEN, OPEN)


def _ends(estimate: Estimate) -> tuple[float, float]:
    low, high = estimate.low, estimate.high
    return -1.0 if low is None else low, 1.0 if high is None else high


def _popularity(family: Sequence[Evidence]) -> float:
    """An action that is seldom right is seldom picked with any of its items."""
    picks = sum(x.popularity.values for x in family) / sum(x.popularity.weights for x in family)
    return max(LEAST_POPULARITY, min(1.0, picks))


class Judge:
    """`everything` are all the choices, since each is compared with the others of its action.

    `risk` is one choice's share of that of a false alarm.
    """

    def __init__(
        self, everything: Sequence[Evidence], margin: float, risk: float, is_practised: bool
    ) -> None:
        self._margin, self._risk = margin, risk
        families = defaultdict[object, list[Evidence]](list)
        for each in everything:
            if each.is_tested:
                families[each.group.family].append(each)
        taste = TASTE if is_practised else 1
        self._popularity = {key: taste * _popularity(own) for key, own in families.items()}
        self._worths = {
            key: {x: x.rate_if_offered * (x.loss.mean or 0) for x in own if x.is_measured}
            for key, own in families.items()
        }

    def __call__(self, choice: Evidence) -> Judged:
        if not choice.popularity.weights:
            return Judged(Verdict.FORCED if choice.offered else Verdict.NEVER)
        if choice.follows:
            return Judged(Verdict.FOLLOWS)
        surely_above, surely_below = _ends(choice.worth_if_offered(self._risk))
        if_offered, worth = choice.worth_if_offered(RISK), choice.worth(RISK)
        (low, high), margin, vital = _ends(if_offered), self._margin, self._vital(choice)
        usual = self._usual_worth(choice)
        line, ceiling = min(vital, usual + margin / 2), min(vital, usual + margin)
        size = math.sqrt(choice.rate + 0.01)  # the more it is picked, the more there is to learn
        spare = size * (OPEN if choice.games < FEW else SETTLED)
        spare = spare if max(worth.margins) > PRECISION else 0
        if surely_above > vital:
            return Judged(Verdict.ESSENTIAL, spare)
        if surely_below < 0:
            return Judged(Verdict.WEAK, spare)
        if surely_above > line and high > ceiling:
            need = spare if high < vital else size + self._lean(choice, vital)
            return Judged(Verdict.STRONG, need)
        picks, fellows = choice.popularity, self._popularity[choice.group.family]
        is_shunned = low <= 0 and picks.values < SEEMS_SHUNNED * fellows * picks.weights
        if high < ceiling and is_shunned and picks.rules_out(SHUNNED * fellows, self._risk):
            return Judged(Verdict.WEAK, spare)
        if high < ceiling and low > -margin and not is_shunned:
            return Judged(Verdict.FAIR, spare)
        (least, most), lean = _ends(worth), self._lean(choice, line)
        is_rare = (
            choice.offered < SELDOM * choice.chances and choice.taken < RARELY * choice.chances
        )
        if is_rare and max(-least, most) < margin / 2:
            return Judged(Verdict.RARE, max(spare, UNSURE * size) + lean)
        seems_fair = -margin < (if_offered.mean or 0) < ceiling and not is_shunned
        if seems_fair and high < vital and -margin < least and most < ceiling:
            return Judged(Verdict.FAIR, max(spare, UNSURE * size) + lean)
        return Judged(Verdict.OPEN, OPEN * size + lean)

    def may_be_essential(self, choice: Evidence) -> bool:
        high = _ends(choice.worth_if_offered(RISK))[1]
        return choice.is_tested and high > self._vital(choice)

    def _vital(self, choice: Evidence) -> float:
        return max(self._margin, ESSENTIAL * choice.wins_if_offered / choice.offered)

    def _lean(self, choice: Evidence, line: float) -> float:
        """The more its worth seems to lie above the line, the sooner more games will show it."""
        if not (rate := choice.rate_if_offered):
            return 0
        errors = ((choice.loss.mean or 0) - line / rate) / choice.loss.error
        return LEANING * max(0.0, min(1.0, (errors - 0.5) / 2)) / (1 + choice.games / PATIENCE)

    def _usual_worth(self, choice: Evidence) -> float:
        """Where every card beats passing, none is strong for that alone."""
        others = [x for each, x in self._worths[choice.group.family].items() if each != choice]
        return max(0.0, median(others or [0.0]))
