"""Plays the same numbered games on both engines, and compares them move by move."""

from __future__ import annotations

from pathlib import Path

import interpreter
from interpreter import native
from interpreter.engine import batch
from interpreter.engine.autoplay import Autoplay
from interpreter.game import Game
from interpreter.program.evaluator import SiteFault
from interpreter.program.totals import Totals

SEED = 7


def written(folder: Path, text: str, **limits: int) -> Game:
    path = folder / "game.yaml"
    path.write_text(text, "utf-8")
    return interpreter.load(path, limits=interpreter.Limits(**limits))


def seated(game: Game, *bots: str) -> Game:
    """The bots take the seats in turn."""
    names = bots or ("random",)
    return game.changed(bots=tuple((names[i % len(names)], {}) for i in range(game.players)))


def reference_trace(game: Game, number: int, rotate: bool) -> tuple[list, tuple | None]:
    moves = []
    try:
        play = Autoplay(game.runner, game.words, SEED, number, rotate)
        while not play.state.over:
            move = play.pick()
            moves.append((None if play.state.weights else move.name, move.values))
            play.state.play(move)
        if not play.state.truncated:
            play.state.measures()
    except SiteFault as fault:
        return moves, (fault.site, fault.diagnostics[0].message)
    return moves, None


def same_moves(game: Game, games: int, rotate: bool = False) -> Totals:
    """Each game has the same moves, the same fault after the same move, and the same result."""
    compiled, totals = native.compile(game.program), Totals.empty(game.program)
    for number in range(games):
        moves, fault = reference_trace(game, number, rotate)
        trace = compiled.trace(SEED, number, rotate)
        assert [(event and event.name, values) for event, values in trace.moves] == moves
        site, value = trace.fault or (None, 0)
        assert (site and (site, site.message.replace("$value", str(value)))) == fault
        totals.merge(trace.totals)
    assert totals == batch.run(game.program, SEED, 0, games, rotate)
    return totals


def same_totals(game: Game, games: int, rotate: bool = False) -> Totals:
    totals = native.compile(game.program).run(SEED, 5, games, rotate)
    assert totals == batch.run(game.program, SEED, 5, games, rotate)
    return totals


def answers_of(module: object, name: str, monkeypatch, folder: Path) -> list:
    """What a writer of the compiler gives from now on. The cache starts empty."""
    found, write = [], getattr(module, name)
    monkeypatch.setenv("RULESRUN_CACHE", str(folder / "cache"))
    monkeypatch.setattr(module, name, lambda *given: found.append(write(*given)) or found[-1])
    return found
