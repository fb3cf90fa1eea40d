"""A route that is kept from an earlier search never changes an answer."""

import pytest
from agreement import answers_of, same_moves, same_totals, seated, written

from interpreter.native.writers import paths, routes

# Rocks come and go, and the start and the goal move, so kept routes go stale in every way.
RULES = """
format: 1
name: Rockfall
players: 1
components:
  Cell: {grid: [%(columns)d, %(rows)d]}
state:
  rock: bool per Cell
  start: Cell
  edge: {type: 1..%(rows)d, start: %(rows)d}
  todo: list of Cell
  seen: bool per Cell
  found: bool
  total: 0..1000003
  open: 0..1000
define:
  near(c): n for n in neighbours(c) if not rock[n]
actions:
  toggle:
    choose: {cell: "c for c in Cell if c != start"}
    do: rock[cell] = not rock[cell]
  jump:
    choose: {cell: "c for c in Cell if not rock[c] and c.number %% 31 < 3"}
    do: start = cell
  aim:
    choose: {row: [1, %(rows)d]}
    do: edge = row
steps:
  search: |
    %(search)s
flow: |
  repeat 150:
    ask 1 to toggle or jump or aim
    search
    total = (total * 3 + (1 if found else 0)) %% 1000003
    open += 1 if found else 0
  draw
measures:
  answers: total
  opened: open
"""
DISTANCE = "distance(start, (c for c in Cell if c.row == edge), n for c in Cell for n in near(c))"
SEARCHES = {
    "connected": "found = any(c.row == edge for c in connected(rock, start))",
    "not connected": "found = not all(c.row != edge for c in connected(rock, start))",
    "a distance": f"found = {DISTANCE} != none",
    "no distance": f"found = not ({DISTANCE} == none)",
    "a stack": """clear todo, seen, found
    add start to todo
    seen[start] = true
    while not empty(todo):
      let c = take todo
      if c.row == edge:
        found = true
        break
      for n in near(c) if not seen[n]:
        seen[n] = true
        add n to todo""",
}


@pytest.mark.parametrize("board", [(1, 6), (9, 9), pytest.param((13, 11), marks=pytest.mark.deep)])
@pytest.mark.parametrize("style", SEARCHES)
def test_each_answer_is_that_of_a_fresh_search(tmp_path, monkeypatch, style, board):
    kept = answers_of(routes, "exists", monkeypatch, tmp_path)
    parts = {"columns": board[0], "rows": board[1], "search": SEARCHES[style]}
    game = seated(written(tmp_path, RULES % parts))
    totals = same_totals(game, 6)  # in one run, so that routes last from game to game
    assert 0 < totals.measures["opened"].total < 6 * 150
    assert same_moves(game, 1).faulted == 0
    assert kept


PIECES = """
format: 1
name: Rocks as pieces
players: 1
components:
  Cell: {grid: [9, 9]}
  Rock: 1..30
state:
  place: optional Cell per Rock
  size: 1..2 per Rock
  total: 0..1000003
define:
  rock(c, n): c != none and any(place[r] == c and size[r] == n for r in Rock)
  free(c): not rock(c, 1) and not rock(c, 2) and not rock(step(c, west), 2)
  reached: reachable(e5, n for c in Cell for n in neighbours(c) if free(n))
actions:
  drop:
    choose: {cell: Cell, cells: 1..2}
    do: |
      let r = first(r for r in Rock if place[r] == none)
      place[r] = cell
      size[r] = cells
flow: |
  repeat 30:
    ask 1 to drop
  draw
measures:
  cells: sum(c.number for c in reached)
"""


def test_pieces_that_every_step_looks_for_are_gathered_once(tmp_path, monkeypatch):
    found = answers_of(paths.StepLanes, "members", monkeypatch, tmp_path)
    same_totals(seated(written(tmp_path, PIECES)), 12)
    assert len(found) > len(set(found)) == 2  # small rocks, and large ones
