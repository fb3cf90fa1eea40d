"""Tells moves in words, each beside the form in which it is typed."""

from __future__ import annotations

from collections.abc import Sequence

from interpreter.engine import State
from interpreter.game import Game
from interpreter.program.machine import Ask, Draw
from interpreter.report.blocks import Tabular, Toned
from interpreter.report.sentences import paragraph, say


def told(game: Game, state: State, text: str) -> str:
    """A move that is legal here as a sentence, or the outcome of a draw as a word."""
    move, decision, words = state.legal(text), state.decision, game.words
    if isinstance(decision, Ask):
        action = next(x.action for x in decision.choices if x.action.name == move.name)
        return words.event(action, (state.actor, *move.values))
    assert decision
    return (
        words.player(move.values[0])
        if decision.race
        else words.value(decision.type, move.values[0])
    )


def line_of_play(game: Game, moves: Sequence[str]) -> Tabular:
    """Draws that follow each other share a row. The last move is not played: it may fault."""
    words, state = game.words, game.start()
    rows: list[list[str | Toned]] = []
    run: list[tuple[str, str]] = []
    for number, move in enumerate(moves, 1):
        run.append((told(game, state, move), move))
        was_draw, was_race, events = _is_draw(state), isinstance(state.decision, Draw), []
        if number < len(moves):
            state.play(move)
            events = [words.event(x.event, x.values) for x in state.told if not x.event.is_move]
            if was_draw and _is_draw(state) and not events:
                continue
        said = words.listing([each for each, _ in run])
        if was_draw:
            said = say(words, "chance_gives", outcomes=said)
        elif was_race:
            said = say(words, "is_quickest", player=said)
        typed = Toned(", ".join(each for _, each in run), "typed")
        rows.append([words.number(number + 1 - len(run)), paragraph([said, *events]), typed])
        run = []
    return Tabular(["", say(words, "what_happens"), say(words, "as_typed")], rows, "rll")


def _is_draw(state: State) -> bool:
    return isinstance(state.decision, Draw) and not state.decision.race
