"""A piece's targets, chosen by its kind from collections that are no lists."""

import pytest
from agreement import same_moves, seated, written

RULES = """
format: 1
name: Targets
players: 1
components:
  Square: {grid: [8, 8]}
  Kind:
    items:
      king: {slides: []}
      rook: {slides: [north, south, east, west]}
      bishop: {slides: [north_east, north_west, south_east, south_west]}
state:
  kind: optional Kind per Square
define:
  slide(s): >
    t for d in kind[s].slides for t in ray(s, d)
    while t == step(s, d) or kind[step(t, opposite(d))] == none
  targets(s): neighbours(s, Direction) if kind[s] == king else slide(s)
  reaches(s, t): t in neighbours(s, Direction) if kind[s] == king else t in slide(s)
setup: |
  kind[a1] = king
  kind[a4] = rook
  kind[d4] = bishop
actions:
  move:
    choose: {from: "%s", to: "%s"}
    do: |
      kind[to] = kind[from]
      clear kind[from]
flow: |
  repeat 6:
    ask 1 to move
  draw
"""
OCCUPIED = "s for s in Square if kind[s] != none"
WAYS = ["targets(from)", "t for t in Square if reaches(from, t)"]


@pytest.mark.parametrize("way", WAYS)
def test_each_way_to_say_it_gives_the_same_moves(tmp_path, way):
    game = written(tmp_path, RULES % (OCCUPIED, way))
    starts = [str(move).split()[1] for move in game.start().moves()]
    # The rook has 4 up, 3 down and 3 along; the bishop 4 + 3 + 3 + 3.
    assert {s: starts.count(s) for s in starts} == {"a1": 3, "a4": 10, "d4": 13}
    assert same_moves(seated(game), 20).faulted == 0


@pytest.mark.parametrize("way", WAYS)
def test_an_empty_square_has_no_slides_on_either_engine(tmp_path, way):
    game = written(tmp_path, RULES % ("[a1, a4, d4]", way))
    assert same_moves(seated(game), 5).faulted == 5  # one of the three is empty after a move


def test_a_negative_number_of_steps_goes_the_other_way(tmp_path):
    rules = """
format: 1
name: Back
players: 1
components:
  Cell: {grid: [5, 4]}
state:
  right: 0..60
actions:
  go:
    choose: {from: Cell, way: Direction, far: -5..5}
    do: |
      if step(from, way, far) == step(from, far * way.right, far * way.up):
        right += 1
flow: |
  repeat 60:
    ask 1 to go
  draw
measures:
  agreed: right
"""
    assert same_moves(seated(written(tmp_path, rules)), 5).measures["agreed"].total == 5 * 60


LEAPS = """
format: 1
name: Leaps
players: 1
components:
  Cell: {grid: [5, 4]}
  Kind:
    items: {knight: {leaps: %s}}
define:
  rights: "[1, 2]"
  ups: "[2, 1]"
actions:
  go:
    choose: {to: "step(a1, rights[i], ups[i]) for i in 1..2"}
flow: ask 1 to go
"""


def test_the_columns_of_a_step_may_come_from_a_list(tmp_path):
    game = written(tmp_path, LEAPS % "[1, 2]")
    assert {str(move) for move in game.start().moves()} == {"go b3", "go c2"}
    assert not any("nest" in each.message for each in game.warnings)


def test_a_list_of_lists_in_an_attribute_gets_a_warning(tmp_path):
    game = written(tmp_path, LEAPS % "[[1, 2], [2, 1]]")
    assert ["do not nest" in each.message for each in game.warnings].count(True) == 1
