"""Collections that take work: passed to definitions, joined, and chosen from."""

import pytest
from agreement import same_moves, same_totals, seated, written

SHEDDING = """
format: 1
name: Shedding
players: 1
components:
  Card: {ring: 52}
state:
  hand: {type: pile of 12 Card, start: "[c for c in Card if c.number <= 11] + [Card(11)]"}
  spare: optional Card
define:
  shed(cards): c for c in cards if c != min(cards)
  above(cards): c for c in cards if count(d for d in cards if d < c) >= spare.number
  either(cards): 0 if spare == none else count(cards) + count(unique(cards))
flow: draw
measures:
  m: %s
"""


@pytest.mark.parametrize(
    ("measure", "value"),
    [
        ("sum(c.number for c in " + "shed(" * 7 + "hand" + ")" * 8, 8 + 9 + 10 + 11 + 11),
        ("either(above(hand))", 0),  # which would fault if it were worked out beforehand
    ],
)
def test_a_dear_argument_is_worked_out_once_unless_that_could_fault(tmp_path, measure, value):
    game = written(tmp_path, SHEDDING % measure, loop_steps=50_000)
    assert game.start().measures() == {"m": value}
    assert same_totals(seated(game), 1).faulted == 0


LINES = """
format: 1
name: Lines
players: 2
components:
  Cell: {grid: [8, 8]}
state:
  board: optional Player per Cell
define:
  far(c, d): 1 + count(x for x in ray(c, d) + ray(c, opposite(d)) if board[x] != none)
  is_free(c, d): all(board[step(c, d, n)] != next(player) for n in 1..far(c, d) - 1)
setup: |
  for c in Cell if (c.row in [1, 8]) != (c.column in [1, 8]):
    board[c] = 1 if c.row in [1, 8] else 2
actions:
  move:
    choose:
      from: c for c in Cell if board[c] == player
      to: >
        step(from, d, far(from, d)) for d in Direction
        if step(from, d, far(from, d)) != none and is_free(from, d)
    require: {not_own: "board[to] != player"}
    do: |
      board[to] = player
      clear board[from]
flow: |
  repeat 6:
    for player in Player:
      ask player to move
  draw
"""


def test_lines_of_action_has_its_known_numbers_of_moves(tmp_path):
    game = written(tmp_path, LINES)
    start, replies = game.start(engine="native"), 0
    for move in start.moves():
        (state := start.copy()).play(move)
        replies += len(state.moves())
    assert (len(start.moves()), replies) == (36, 1244)  # as OpenSpiel counts them
    assert same_moves(seated(game), 2).faulted == 0
