"""Shortcuts through `after` never change which moves are legal."""

import json

import pytest
from agreement import answers_of, same_moves, seated, written

from interpreter.native.rewriting import filters, trials

PLACE = "board[at] = player\n"
CAPTURE = """
for n in neighbours(at):
  if board[n] == next(player) and not free(n):
    let group = connected(board, n)
    for s in group:
      board[s] = none
      taken += 1
"""
MOVES = {
    "captures": PLACE + CAPTURE,
    "fills a neighbour": PLACE + "if step(at, east) != none:\n  board[step(at, east)] = 1",
    "fills all neighbours": PLACE + "for n in neighbours(at):\n  board[n] = next(player)",
    "fills a corner": PLACE + "board[a1] = 2\nboard[b2] = 1",
    "renames": "let p = at\nboard[p] = player\np = first(neighbours(at))\nboard[p] = 2",
    "stores twice": PLACE + CAPTURE + "board[at] = board[a1]\nboard[at] = player",
}
TESTS = {
    "a liberty": "after(free(at))",
    "a friend": "after(any(board[n] == 1 for s in connected(board, at) for n in neighbours(s)))",
    "itself": "after(any(board[s] == none for s in connected(board, at))) or at.row > 2",
    "a position": "after(position(board)) % 3 != 0",
    "a history": "after(position(board) not in history and position(board, player) % 5 > 0)",
}


def game_of(folder, do, test, size):
    rules = {
        "format": 1,
        "name": "Stones",
        "players": 2,
        "components": {"Point": {"grid": size}},
        "state": {
            "board": "optional Player per Point",
            "history": "list of 99 Position",
            "taken": "0..9999",
        },
        "define": {
            "free(p)": "any(board[n] == none for s in connected(board, p) for n in neighbours(s))"
        },
        "actions": {
            "put": {
                "choose": {"at": "p for p in Point if p.row < 5 and p.column < 5"},
                "require": {"vacant": "board[at] == none", "tried": test},
                "do": do,
            },
            "lift": {"choose": {"at": "[a1, b2]"}, "do": "clear board[at]"},
        },
        "flow": "for p in Point if p.row == 5 or p.column == 5:\n  board[p] = 1\n"
        "turns until count(history) == 40:\n  add position(board) to history\n"
        "  ask player to put or lift\ndraw",
    }
    return seated(written(folder, json.dumps(rules)))


@pytest.mark.parametrize("test", TESTS)
@pytest.mark.parametrize("move", MOVES)
def test_both_engines_allow_the_same_moves(tmp_path, move, test):
    assert same_moves(game_of(tmp_path, MOVES[move], TESTS[test], [13, 11]), 3).finished == 3


@pytest.mark.parametrize("size", [[5, 5], [9, 9]])
def test_a_free_neighbour_spares_the_trial(tmp_path, monkeypatch, size):
    made = answers_of(trials, "foreseen", monkeypatch, tmp_path)
    same_moves(game_of(tmp_path, MOVES["captures"], TESTS["a liberty"], size), 5)
    assert "If" in {type(each).__name__ for each in made}


def test_a_position_is_not_summed_anew_in_each_trial(tmp_path, monkeypatch):
    made = answers_of(trials, "running", monkeypatch, tmp_path)
    same_moves(game_of(tmp_path, MOVES["captures"], TESTS["a position"], [9, 9]), 5)
    assert made


def test_a_board_that_the_history_holds_is_refused_behind_the_filter(tmp_path, monkeypatch):
    made = answers_of(filters, "ahead_of", monkeypatch, tmp_path)
    game = game_of(tmp_path, PLACE, "after(position(board) not in history)", [9, 9])
    state = game.start(engine="native")
    for move in ("put a1", "lift a1"):
        state.play(move)
    assert {"put a1", "put a2"} & {str(move) for move in state.moves()} == {"put a2"}
    assert any(made)


def test_a_history_that_the_move_adds_to_is_searched_as_it_then_is(tmp_path):
    do = PLACE + "if at.row == 1:\n  add position(board) to history"
    game = game_of(tmp_path, do, "after(position(board) in history)", [9, 9])
    moves = {str(move) for move in game.start(engine="native").moves()}
    assert moves == {"put a1", "put b1", "put c1", "put d1", "lift a1", "lift b2"}
