"""Tells people how a game ended: with the team that won, and the tie-break that decided."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from interpreter.diagnostics import Fault
from interpreter.engine import State
from interpreter.game import Game
from interpreter.program import machine as ir
from interpreter.program import types as t
from interpreter.wording import Words

NAMED = re.compile(r"-?\s*(\w+)(?:\[player\]|\(player\))?")  # a tie-break that has a name


def announced(state: State) -> str:
    """Empty before the end."""
    if not state.over:
        return ""
    words, game = state.words, state.runner.game
    assert isinstance(words, Words) and isinstance(game, Game)
    outcome, result = _team_win(state, words) or state.outcome(), game.model.result
    if result is None or (number := _deciding(state, len(result.ties))) is None:
        return outcome
    if named := NAMED.fullmatch(result.ties[number - 1].text.strip()):
        return f"{words.phrase('tie_broken_by', name=words.noun(named[1]))} {outcome}"
    return f"{words.phrase('tie_broken', number=number)} {outcome}"


def _team_win(state: State, words: Words) -> str:
    teams, winners = state.teams, state.winners
    won = {teams[seat] for seat in winners if teams}
    if state.program.teams is None or len(won) != 1 or (team := won.pop()) is None:
        return ""
    players = words.listing([*map(words.player, winners)])
    if isinstance(t.plain(state.program.teams.type), t.Bool):  # "team yes" would say nothing
        return words.phrase("win_as_team", players=players) if winners[1:] else ""
    return words.phrase("team_wins", name=words.team(team), players=players)


def _deciding(state: State, ties: int) -> int | None:
    """The last tie-break, from 1, that put out a seat which did not win with its team anyway."""
    if not ties or state.offer:
        return None
    with suppress(Fault):
        rivals = [leaders - set(state.winners) for leaders in islice(_leaders(state), ties + 1)]
        return sum(map(bool, rivals)) or None
    return None


def _leaders(state: State) -> Iterator[set[int]]:
    """Who is ahead by score, and then after each tie-break. Nothing if a rule named the winner.

    The position does not keep this, so what the last block does after scoring is run again.
    """
    program, evaluator, m = state.program, state.runner.evaluator, state.memory.copy()
    for budget in program.budgets:
        m[budget.offset] = budget.high
    scored = False
    for statement in program.blocks[state.at].statements:
        if isinstance(statement, ir.Store):
            statement = ir.Each((), (statement,))
        if not isinstance(statement, ir.Each):
            continue
        for _ in evaluator.rows(statement.clauses)(m) if scored else ():
            for store in statement.stores:
                cell = store.var.offset + evaluator.value(store.index)(m)
                m[cell] = evaluator.value(store.value)(m)
        written = [store.var for store in statement.stores]
        if scored and program.winners in written:
            yield {seat for seat in range(program.players) if m[program.winners.offset + seat]}
        scored = scored or program.scores in written
