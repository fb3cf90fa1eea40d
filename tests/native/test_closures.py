"""Floods that are written out as loops, and loops that only look like them."""

import random
from textwrap import indent

import pytest
from agreement import answers_of, same_moves, seated, written

import interpreter
from interpreter.native.writers import paths
from interpreter.program.machine import Shortcut

RULES = """
format: 1
name: Maze
players: 1
components:
  Cell: {grid: [%d, %d]}
state:
  rock: bool per Cell
  seen: bool per Cell
  more: bool
  last: optional Cell
  rounds: 0..999
define:
  joins(c): not rock[c] and any(seen[n] for n in neighbours(c))
  fresh(c): not seen[c] and joins(c)
  size: count(c for c in Cell if seen[c])
actions:
  drop:
    choose: {cell: "c for c in Cell if c != a1 and not rock[c]"}
    do: |
      rock[cell] = true
      clear seen
      seen[a1] = true
      flood
steps:
  visit(c): |
    if fresh(c):
      seen[c] = true
      more = true
  flood: |
%s
flow: |
  repeat count(Cell) // 2:
    ask 1 to drop
  draw
measures:
  reached: size
  cells: sum(c.number for c in Cell if seen[c])
  ending: rounds + (1 if more else 0) + (0 if last == none else last.number)
"""
FLAG = "more = true\nwhile more:\n  more = false\n"
MARK = "seen[c] = true\nmore = true"


def flagged(*heads, body=MARK):
    lines = [indent(head + ":", "  " * depth) for depth, head in enumerate(heads, 1)]
    return FLAG + "\n".join([*lines, indent(body, "  " * (len(heads) + 1))])


FLOODS = {
    "pull": flagged("for c in Cell", "if not seen[c] and joins(c)"),
    "filter": flagged("for c in Cell if fresh(c)"),
    "push": flagged(
        "for s in Cell if seen[s]", "for c in neighbours(s)", "if not rock[c] and not seen[c]"
    ),
    "directions first": flagged(
        "for d in orthogonal",
        "for s in Cell if seen[s] and step(s, d) != none",
        body=f"let c = step(s, d)\nif not (rock[c]) and not seen[c]:\n{indent(MARK, '  ')}",
    ),
    "break": flagged(
        "for c in Cell if not seen[c] and not rock[c]",
        "for n in neighbours(c)",
        "if seen[n]",
        body=MARK + "\nbreak",
    ),
    "step": flagged("for c in Cell", body="visit(c)"),
    "counted neighbours": flagged(
        "for c in Cell",
        "if not seen[c] and not rock[c] and count(n for n in neighbours(c) if seen[n]) > 0",
    ),
    "until": """\
let done = false
repeat until done:
  done = true
  for c in Cell if fresh(c):
    seen[c] = true
    done = false""",
    "test at the end": """\
repeat:
  let grew = false
  for c in Cell if fresh(c):
    seen[c] = true
    grew = true
  if not grew:
    break""",
    "count": """\
let before = 0
while before != size:
  before = size
  for c in Cell if joins(c):
    seen[c] = true""",
    "search": """\
while any(fresh(c) for c in Cell):
  for c in Cell if fresh(c):
    seen[c] = true""",
}
OTHERS = {  # here the order matters, or the loop may stop before all is marked
    "notes the last": flagged("for c in Cell", "if fresh(c)", body=MARK + "\nlast = c"),
    "counts rounds": flagged("for c in Cell if fresh(c)") + "\n  rounds += 1",
    "stops": flagged("for c in Cell", "if fresh(c)", body=MARK + "\nif c.row == 3:\n  stop"),
    "keeps apart": flagged(
        "for c in Cell",
        "if fresh(c) and count(n for n in neighbours(c) if seen[n]) == 1",
    ),
    "avoids marks": flagged("for c in Cell", "if fresh(c) and (c == a2 or not seen[a2])"),
    "reads its flag": flagged("for c in Cell", "if fresh(c) and (c.row == 1 or not more)")
    + "\nmore = seen[b2]",
    "forgets its flag": flagged(
        "for c in Cell", "if fresh(c)", body="seen[c] = true\nif c.row == 1:\n  more = true"
    ),
    "breaks at old marks": """\
let before = 0
while before != size:
  before = size
  for c in Cell if joins(c):
    if c.row > 1:
      seen[c] = true
      break""",
    "counts one row": """\
let before = 0
while before != count(c for c in Cell if seen[c] and c.row == 1):
  before = count(c for c in Cell if seen[c] and c.row == 1)
  for c in Cell if joins(c):
    seen[c] = true""",
    "searches one row": """\
while any(fresh(c) and c.row == 1 for c in Cell):
  for c in Cell if fresh(c):
    seen[c] = true""",
    "changes a name": flagged(
        "for c in Cell",
        body="let ok = not rock[c]\nif c.row > 2:\n  ok = false\n"
        f"if ok and fresh(c):\n{indent(MARK, '  ')}",
    ),
}
BOARDS = [(5, 4), (9, 9), (13, 11)]  # one mask in a register, and wide ones beside an array


def maze(tmp_path, flood, board=(5, 4), **limits):
    return seated(written(tmp_path, RULES % (*board, indent(flood, "    ")), **limits))


def has_shortcut(game):
    return any(isinstance(s, Shortcut) for block in game.program.blocks for s in block.statements)


@pytest.fixture
def taken(monkeypatch, tmp_path):
    """For each shortcut that the compiler meets, whether it takes it."""
    return answers_of(paths, "close", monkeypatch, tmp_path)


def joined(columns, rows, rocks):
    found = [(0, 0)]
    for x, y in found:
        near = [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]
        inside = [(i, j) for i, j in near if 0 <= i < columns and 0 <= j < rows]
        found += [cell for cell in inside if cell not in found and cell not in rocks]
    return found


@pytest.mark.parametrize("style", FLOODS)
def test_a_flood_in_any_style_is_done_with_masks(tmp_path, taken, style):
    game = maze(tmp_path, FLOODS[style])
    assert same_moves(game, 6).faulted == 0
    assert taken
    assert all(taken)


@pytest.mark.parametrize("board", BOARDS)
@pytest.mark.parametrize("style", ["pull", "push"])
def test_it_marks_the_cells_that_are_joined(tmp_path, taken, style, board):
    state, rng, rocks = (
        maze(tmp_path, FLOODS[style], board).start(engine="native"),
        random.Random(2),
        [],
    )
    while not state.over:
        state.play(move := rng.choice(state.moves()))
        cell = str(move).split()[1]
        rocks.append((ord(cell[0]) - ord("a"), int(cell[1:]) - 1))
        seen = {name for name, is_seen in state.view(0)["state"]["seen"].items() if is_seen}
        assert seen == {f"{chr(ord('a') + x)}{y + 1}" for x, y in joined(*board, rocks)}
    assert taken
    assert all(taken)


@pytest.mark.parametrize("style", OTHERS)
def test_any_other_loop_runs_as_it_is_written(tmp_path, style):
    game = maze(tmp_path, OTHERS[style])
    assert not has_shortcut(game)
    assert same_moves(game, 3).faulted == 0


def test_a_flood_that_can_fault_does_so_on_both_engines(tmp_path, taken):
    flood = flagged("for c in Cell", "if fresh(c) and (c.row < 4 or not rock[step(c, north)])")
    assert same_moves(maze(tmp_path, flood), 10).faulted > 0
    assert taken
    assert not any(taken)


def test_a_loop_that_marks_the_same_cell_for_ever_is_stopped(tmp_path):
    game = maze(tmp_path, flagged("for c in Cell if joins(c)"), loop_steps=5000)
    with pytest.raises(interpreter.Fault, match="more than 5,000 loop steps"):
        game.start().play("drop c3")


def test_a_runaway_around_a_flood_is_stopped_on_both_engines(tmp_path):
    flood = "repeat:\n" + indent(FLOODS["pull"], "  ")
    game = maze(tmp_path, flood, loop_steps=5000)
    assert has_shortcut(game)
    assert same_moves(game, 1).faulted == 1


TWO_GRIDS = """
format: 1
name: Pillars
players: 1
components:
  Cell: {grid: [9, 9]}
  Joint: {grid: [8, 8]}
state:
  pillar: bool per Joint
  seen: bool per Cell
define:
  shaded(c): c.column < 9 and c.row < 9 and pillar[Joint(c.column, c.row)]
actions:
  build:
    choose: {at: "j for j in Joint if not pillar[j] and not seen[Cell(j.column + 1, j.row + 1)]"}
    do: pillar[at] = true
flow: |
  pillar[Joint(3, 2)] = true
  repeat 12:
    clear seen
    seen[a1] = true
    let more = true
    while more:
      more = false
      for c in Cell if not seen[c] and any(seen[n] for n in neighbours(c, [west, south])):
        if c.row < 6 and not shaded(c):
          seen[c] = true
          more = true
    ask 1 to build
  draw
"""


def test_a_flood_may_read_a_grid_of_another_size(tmp_path, taken):
    game = seated(written(tmp_path, TWO_GRIDS))
    # Five rows are flooded but for c2. So these are open: the joint before c2, and rows 5 to 8.
    joints = {str(move).split()[1] for move in game.start(engine="native").moves()}
    assert joints == {"b1"} | {f"{column}{row}" for column in "abcdefgh" for row in (5, 6, 7, 8)}
    assert same_moves(game, 4).faulted == 0
    assert taken
    assert all(taken)


COORDINATES = """
format: 1
name: Paper
players: 1
components:
  X: 1..10
  Y: 1..8
state:
  rock: bool per Y per X
  seen: bool per Y per X
actions:
  drop:
    choose: {x: X, y: Y}
    require: {free: "x + y > 2 and not rock[x][y]"}
    do: rock[x][y] = true
flow: |
  repeat 30:
    ask 1 to drop
  seen[1][1] = true
  let more = true
  while more:
    more = false
    for %s:
      for %s:
        if not seen[x][y] and not rock[x][y]:
          if (x > 1 and seen[x - 1][y]) or (y > 1 and seen[x][y - 1]) or (y < 8 and seen[x][y + 1]):
            seen[x][y] = true
            more = true
  draw
measures:
  cells: sum(x * x * y for x in X for y in Y if seen[x][y])
"""


@pytest.mark.parametrize("loops", [("x in X", "y in Y"), ("y in 1..8", "x in 1..10")])
def test_a_board_may_be_kept_by_columns_and_rows(tmp_path, taken, loops):
    assert same_moves(seated(written(tmp_path, COORDINATES % loops)), 10).faulted == 0
    assert taken
    assert all(taken)
