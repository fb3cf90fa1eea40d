"""One numbered game for a study, in which one seat may be forbidden some moves."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from interpreter.diagnostics import Fault
from interpreter.engine import CHANCE, Move, State
from interpreter.engine.unlisted import Unlisted
from interpreter.play.lineup import Lineup
from interpreter.play.match import Match
from interpreter.program import streams
from interpreter.program.bans import Ban

__all__ = ["Ban", "Decision", "Trial", "trial"]

SAMPLE = 100


class Decision(NamedTuple):
    seat: int
    offered: list[Move]  # banned or not; of very many subsets, a sample
    taken: Move


class Trial(NamedTuple):
    """In `lost` of the `searches` that `search` bots made, no guess fitted what they had seen."""

    ending: int = 0
    winners: Sequence[int] = ()
    scores: Sequence[int] = ()
    teams: Sequence[str | None] = ()
    truncated: bool = False
    fault: str | None = None
    decisions: Sequence[Decision] = ()
    searches: int = 0
    lost: int = 0


def trial(
    lineup: Lineup,
    seed: int,
    number: int,
    ban: Ban | None = None,
    noting: bool = False,
    opening: Sequence[Move] = (),
) -> Trial:
    """With no ban it is the game that a `Match` plays. The `decisions` are kept only if `noting`.

    The seats' first moves are those of the `opening`, which has no draws, and take no thought.
    """
    decisions, first = list[Decision](), iter(opening)
    try:
        match = Match(lineup, seed, number)
        if len(match.thinkers) == lineup.game.players and (stepper := lineup.game.stepper):
            match.auto.state = stepper.adopt(match.state)  # other bots write to its memory
        state = match.state
        if ban and ban.seat in match.thinkers:
            match.thinkers[ban.seat].ban = ban
        while (seat := state.actor) is not None:
            given = None if seat == CHANCE else next(first, None)
            move = given or match.pick()
            if ban and seat == ban.seat and not given and ban.forbids(state.program, move):
                move = _instead(match, state, ban) or move
            if noting and seat != CHANCE:
                decisions.append(Decision(seat, _offered(state, move), move))
            (match.follow if given else match.play)(move)
    except Fault as fault:
        return Trial(fault=str(fault), decisions=decisions)
    searches, lost = match.searches()
    result = state.ending, state.winners, state.scores, state.teams, state.truncated
    return Trial(*result, None, decisions, searches, lost)


def _offered(state: State, taken: Move) -> list[Move]:
    offer = state.offer
    if not isinstance(offer, Unlisted) or offer.count <= SAMPLE:
        return state.moves()
    places = (streams.stream(state.length, n, 0) % offer.count for n in range(SAMPLE))
    return [*dict.fromkeys([taken, *map(offer.nth, places)])]


def _instead(match: Match, state: State, ban: Ban) -> Move | None:
    """The bot picks again, among what it is allowed."""
    offer = state.offer
    allowed = [move for move in state.options if not ban.forbids(state.program, move)]
    if not allowed:
        return None
    if ban.seat in match.thinkers:  # which knows the ban, and so has lost track of the game
        return allowed[streams.stream(match.number, state.length, 0) % len(allowed)]
    state.options = allowed
    try:
        return match.pick()
    finally:
        state.offer = offer
