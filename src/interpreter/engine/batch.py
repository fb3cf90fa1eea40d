"""Plays numbered games to their ends and adds them up. The native engine must give the same."""

from __future__ import annotations

from typing import cast

from interpreter.diagnostics import Fault
from interpreter.engine.autoplay import Autoplay, play_opening, play_out
from interpreter.engine.refusals import Wording
from interpreter.engine.runner import Runner
from interpreter.engine.state import Opening, State
from interpreter.engine.unlisted import Unlisted
from interpreter.program import machine as ir
from interpreter.program.totals import Totals


def run(
    program: ir.Program,
    seed: int,
    first_game: int,
    count: int,
    rotate: bool = False,
    opening: Opening = (),
) -> Totals:
    runner, totals = Runner(program), Totals.empty(program)
    words = cast(Wording, None)  # bots pick legal moves, and nobody reads these games
    opened: State | None = None  # if no bot notices anything, the opening is played just once
    for number in range(first_game, first_game + count):
        try:
            game = Autoplay(runner, words, seed, number, rotate)
            if opened:
                game.go_to(opened)
            else:
                earlier = play_opening(game, opening)
                if opening and not any(bot.notices for bot in program.bots):
                    opened = game.state.copy()
            add_game(totals, game.state, earlier + play_out(game), number if rotate else 0)
        except Fault:
            add_fault(totals, number)
    return totals


def add_fault(totals: Totals, number: int) -> None:
    """Games are added in rising order."""
    totals.games += 1
    totals.faulted += 1
    totals.first_fault = number if totals.first_fault is None else totals.first_fault


def add_game(totals: Totals, state: State, decisions: int, shift: int) -> None:
    """`shift` is how far the bots were rotated. A measure's fault leaves the totals unchanged."""
    program, measured = state.program, {} if state.truncated else state.measures()
    if isinstance(state.offer, Unlisted):
        state.offer.nth(0)  # the native engine counts the moves, and may fault, before it truncates
    totals.games += 1
    if state.truncated:
        totals.truncated += 1
        return
    for seat in state.winners:
        totals.wins[seat] += 1
        totals.bot_wins[(seat - shift) % program.players] += 1
    teams = state.teams
    for name in filter(None, dict.fromkeys(teams)):
        team = totals.teams[name]
        team.games += 1
        team.wins += teams.index(name) in state.winners
        team.seats = [n + (own == name) for n, own in zip(team.seats, teams, strict=True)]
    totals.draws += state.ending == ir.DRAWN
    totals.shared_losses += state.ending == ir.LOST
    totals.moves.add(state.length)
    totals.decisions.add(decisions)
    for sample, score in zip(totals.scores, state.scores, strict=True):
        sample.add(score)
    for name, value in measured.items():
        totals.measures[name].add(value)
