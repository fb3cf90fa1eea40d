"""After a store to a whole board, its cells and its masks tell the same."""

import pytest
from agreement import same_moves, seated, written

RULES = """
format: 1
name: Boards
players: 2
components:
  Cell: {grid: [%d, 9]}
state:
  board: optional Player per Cell
  other: optional Player per Cell
  flag: bool per Cell
  total: 0..1000003
define:
  by_masks: count(c for c in Cell if other[c] == player or (flag[c] and other[c] == none))
  by_cells: sum(c.number * (2 if flag[c] else 1) for c in Cell while c.row < 9 if other[c] != none)
actions:
  put:
    choose: {cell: "c for c in Cell if board[c] == none and (other[c] == none or c.row > 1)"}
    do: board[cell] = player
flow: |
  turns until count(c for c in Cell if board[c] != none) == 20:
    ask player to put
    %s
    total = (3 * total + by_masks + by_cells) %% 1000003
  draw
measures:
  all: total
"""
STORES = [
    "other = board",
    "other = player",
    "clear other",
    "for c in Cell: flag[c] = board[c] == player",
    "for c in Cell: other[c] = board[c] if c.column > 2 else next(player)",
    "for c in Cell: flag[c] = any(board[n] != none for n in neighbours(c))",
    "for c in Cell: other[Cell(count(Cell) + 1 - c.number)] = board[c]",
    "for i in 2..count(Cell): other[Cell(i)] = player",
]


@pytest.mark.parametrize("columns", [9, 19])
@pytest.mark.parametrize("store", STORES)
def test_both_engines_see_the_same_board(tmp_path, store, columns):
    assert same_moves(seated(written(tmp_path, RULES % (columns, store))), 2).finished == 2
