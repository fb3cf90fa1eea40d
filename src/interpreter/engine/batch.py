"""Plays numbered games to their ends and adds them up. The native engine must give the same."""

from __future__ import annotations

from interpreter.diagnostics import Fault, Source, Span
from interpreter.engine.autoplay import Autoplay
from interpreter.engine.runner import Runner
from interpreter.engine.state import State
from interpreter.program import machine as ir
from interpreter.program.totals import Totals
from interpreter.read.nodes import Map
from interpreter.wording import Words


def run(
    program: ir.Program, seed: int, first_game: int, count: int, rotate: bool = False
) -> Totals:
    runner, totals = Runner(program), Totals.empty(program)
    words = Words(Map(Span(Source("", ""), 1, 1)), program)  # nobody reads these games
    for number in range(first_game, first_game + count):
        decisions = 0
        try:
            game = Autoplay(runner, words, seed, number, rotate)
            while not game.state.over:
                decisions += not game.state.weights
                game.state.play(game.pick())
            add_game(totals, game.state, decisions, number if rotate else 0)
        except Fault:
            add_fault(totals, number)
    return totals


def add_fault(totals: Totals, number: int) -> None:
    """Games are added in rising order."""
    totals.games += 1
    totals.faulted += 1
    totals.first_fault = number if totals.first_fault is None else totals.first_fault


def measures(state: State) -> dict[str, int]:
    """Those that are not `none` in this game."""
    declared = state.runner.program.measures
    found = {
        name: state.runner.meaning.value(q.value)(state.memory) for name, q in declared.items()
    }
    return {name: int(value) for name, value in found.items() if value != declared[name].none}


def add_game(totals: Totals, state: State, decisions: int, shift: int) -> None:
    """`shift` is how far the bots were rotated. A measure's fault leaves the totals unchanged."""
    program, measured = state.runner.program, {} if state.truncated else measures(state)
    totals.games += 1
    if state.truncated:
        totals.truncated += 1
        return
    for seat in state.winners:
        totals.wins[seat] += 1
        totals.bot_wins[(seat - shift) % program.players] += 1
    totals.draws += state.cells(program.ending) == [ir.DRAWN]
    totals.shared_losses += state.cells(program.ending) == [ir.LOST]
    totals.moves.add(state.length)
    totals.decisions.add(decisions)
    for sample, score in zip(totals.scores, state.scores, strict=True):
        sample.add(score)
    for name, value in measured.items():
        totals.measures[name].add(value)
