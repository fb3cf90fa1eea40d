"""The many ways to ask about the cells beside a group, which are all made into one flood."""

import pytest
from agreement import answers_of, same_moves, seated, written

from interpreter.native.writers import handfuls

RULES = """
format: 1
name: Liberties
players: 1
components:
  Point: {grid: [9, 8]}
state:
  taken: bool per Point
define:
  group(at): connected(taken, at)
  free(at): n for s in group(at) for n in neighbours(s) if not taken[n]
actions:
  fill:
    choose: {at: "p for p in Point if not taken[p]"}
    do: taken[at] = true
  name:
    choose: {at: "p for p in Point if taken[p]"}
    require: {fits: "%s"}
    do: taken[at] = true
  rest: {}
setup: |
  for p in Point if p.number * p.number * p.number %% 13 < 6:
    taken[p] = true
flow: |
  repeat count(p for p in Point if not taken[p]) + 1:
    ask 1 to fill or name or rest
  draw
"""
SIDES = [(0, 1), (0, -1), (1, 0), (-1, 0)]
OPEN = "p for p in Point if not taken[p] and"
# The test; the steps that lead from a stone to a liberty; and for which numbers of them it holds.
WAYS = [
    ("not same(free(at))", SIDES, lambda n: n > 1),
    ("min(free(at)) == max(free(at))", SIDES, lambda n: n <= 1),
    (
        "sum(count(n for n in neighbours(s) if not taken[n]) for s in group(at)) < 1",
        SIDES,
        (0).__eq__,
    ),
    (f"count({OPEN} any(n in group(at) for n in neighbours(p))) > 4", SIDES, lambda n: n > 4),
    (f"count({OPEN} any(s in neighbours(p) for s in group(at))) <= 4", SIDES, lambda n: n <= 4),
    (f"count({OPEN} any(p in neighbours(s) for s in group(at))) > 2", SIDES, lambda n: n > 2),
    (
        "any(not taken[p] and any(n in group(at) for n in neighbours(p, [north])) for p in Point)",
        [(0, -1)],
        bool,
    ),
    (
        f"count({OPEN} any(n in group(at) for n in ray(p, west))) > 5",
        [(far, 0) for far in range(1, 9)],
        lambda n: n > 5,
    ),
]


def liberties(stone, taken, steps):
    group = [stone]
    for x, y in group:
        group += {(x + i, y + j) for i, j in SIDES} & taken - set(group)
    near = {(x + i, y + j) for x, y in group for i, j in steps} - taken
    return sum(0 <= x < 9 and 0 <= y < 8 for x, y in near)


def point(name):
    return ord(name[0]) - ord("a"), int(name[1]) - 1


@pytest.mark.parametrize(("test", "steps", "holds"), WAYS)
def test_each_way_finds_the_stones_that_it_should(tmp_path, test, steps, holds):
    game = written(tmp_path, RULES % test)
    state, outcomes = game.start(engine="native"), set()
    while not state.over:
        taken = {
            point(name) for name, is_taken in state.view(0)["state"]["taken"].items() if is_taken
        }
        moves = [str(move).split() for move in state.moves()]
        fitting = {stone for stone in taken if holds(liberties(stone, taken, steps))}
        assert {point(move[1]) for move in moves if move[0] == "name"} == fitting
        outcomes |= {stone in fitting for stone in taken}
        state.play(state.moves()[0])
    assert outcomes == {True, False}


@pytest.mark.deep
@pytest.mark.parametrize("loop_steps", [1_000_000, 20_000])
@pytest.mark.parametrize("test", [way[0] for way in WAYS])
def test_both_engines_agree_however_much_of_the_work_is_counted(tmp_path, test, loop_steps):
    same_moves(seated(written(tmp_path, RULES % test, loop_steps=loop_steps)), 1)


NUMBERED = """
format: 1
name: Plots
players: 1
components:
  Cell: {grid: [4, 4]}
state:
  owner: optional -40..90 per Cell
  total: 0..1000003
actions:
  claim:
    choose: {cell: Cell, number: [-40, -1, 0, 23, 24, 90]}
    do: |
      owner[cell] = number
      for each in unique(owner[n] for n in neighbours(cell, Direction)):
        total = (total * 131 + each + 41) % 1000003
flow: |
  repeat 40:
    ask 1 to claim
  draw
measures:
  answers: total
"""


def test_the_numbers_around_a_cell_come_once_each_and_ascending(tmp_path, monkeypatch):
    answers = answers_of(handfuls, "ascending", monkeypatch, tmp_path)
    assert same_moves(seated(written(tmp_path, NUMBERED)), 20).faulted == 0
    assert any(answers)
