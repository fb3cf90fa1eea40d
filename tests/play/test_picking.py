"""Picking a subset one member at a time, and how the end of a game is told."""

from pathlib import Path

import pytest

import interpreter
from interpreter.diagnostics import IllegalMove
from interpreter.play.ending import announced
from interpreter.play.picking import abridged
from interpreter.terminal.choosing import Chooser
from interpreter.terminal.looks import Looks

HERE = Path(__file__).parent
BAZAAR = interpreter.load(HERE / "games" / "bazaar.yaml")


def after(game, *moves):
    state = game.start()
    for move in moves:
        state.play(move)
    return state


def answered(state, *lines):
    chooser = Chooser(Looks(state.runner.game), state)
    moves = [chooser.back() if line == "esc" else chooser.answer(line) for line in lines]
    return chooser, str(moves[-1])


def test_every_move_and_no_other_is_reached_by_picks():
    game = interpreter.load(HERE.parent / "language" / "subsets.yaml")
    dice = after(game, "pay gold+silver", "pay gold+silver", "pay", "pay copper copper copper")
    for state in (BAZAAR.start(), dice):
        texts, reached, waiting = [*map(str, state.options)], set(), [""]
        while waiting:
            for text in abridged(state, waiting.pop()):
                waiting.append(text) if text.endswith("+") else reached.add(text)
        assert reached == set(texts)
    assert answered(dice, "6", "2", "", "6")[1] == "keep 2+6 6"
    assert answered(dice, "6+2", "esc", "esc", "6 done 2")[1] == "keep 2+6 2"


@pytest.mark.parametrize(
    ("lines", "move"),
    [
        (["sell", "gold", "cop", ""], "sell copper+gold"),
        (["1", "4 1 1", "0"], "sell copper+copper+black_pearl"),
        (["sell", "gold", "silver", "esc", "done"], "sell gold"),
        (["sell", "black pearl + copper"], "sell copper+black_pearl"),
        (["sell black pearl silver"], "sell silver+black_pearl"),
        (["sell gold+copper"], "sell copper+gold"),
        (["sell", "none"], "sell none"),
        (["sell", ""], "None"),
        (["decl"], "decline"),
    ],
)
def test_the_terminal_takes_members_one_at_a_time(lines, move):
    assert answered(BAZAAR.start(), *lines)[1] == move


def test_a_member_that_leads_nowhere_is_refused_with_the_reason():
    chooser, _ = answered(BAZAAR.start(), "sell", "gold")
    with pytest.raises(IllegalMove, match="more than nine"):
        chooser.answer("black")
    shown = " ".join(line.plain for line in chooser.lines(200))
    assert "So far: gold." in shown and "silver" in shown and "pearl" not in shown


@pytest.mark.parametrize(
    ("moves", "told"),
    [
        (["sell gold", "sell silver"], "Team sun wins: Player 1 and Player 3."),
        (
            ["sell gold", "sell gold"],
            "The best scores are level, and the tie-break decides: coins."
            " Team moon wins: Player 2 and Player 4.",
        ),
    ],
)
def test_the_end_names_the_team_and_the_tie_break(moves, told):
    assert announced(after(BAZAAR, *moves)) == told


@pytest.mark.parametrize(
    ("flow", "told"),
    [
        ("win 1", "Player 1 wins."),
        ("finish", "The best scores are level, and tie-break 2 decides. Player 2 wins."),
    ],
)
def test_a_tie_break_is_named_only_if_it_decided(tmp_path, flow, told):
    (path := tmp_path / "game.yaml").write_text(
        f"format: 1\nname: T\nplayers: 2\nflow: {flow}\n"
        "result: {score: 0, ties: [1, player.number, -player.number]}"
    )
    assert announced(interpreter.load(path).start()) == told
