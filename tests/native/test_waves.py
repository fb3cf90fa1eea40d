"""Loops that number cells by their distance, sweep by sweep, and loops that only look like them."""

from textwrap import indent

import pytest
from agreement import answers_of, same_moves, seated, written

from interpreter.native.writers import searches

RULES = """
format: 1
name: Maze
players: 1
components:
  Cell: {grid: [%(columns)d, %(rows)d]}
state:
  rock: bool per Cell
  far: %(far)s per Cell
  wave: 0..%(waves)d
  grew: bool
  last: Cell
  total: 0..1000000000
define:
  goal: Cell(%(columns)d, %(rows)d)
  near(c): n for n in neighbours(c) if not rock[n]
  numbers: sum(c.number * far[c] for c in Cell if far[c] != %(blank)s)
  answer: wave + (1 if grew else 0) + last.number + numbers
actions:
  drop:
    choose: {cell: "c for c in Cell if c != a1 and not rock[c]"}
    do: rock[cell] = true
steps:
  search: |
    for c in Cell:
      far[c] = %(blank)s
    far[a1] = 0
    wave = 0
    grew = true
%(search)s
flow: |
  repeat count(Cell) // 3:
    ask 1 to drop
    %(use)s
    total = (total * 3 + %(answer)s) %% 1000003
  draw
measures:
  answers: total
"""
PUSH = (
    "for c in Cell if far[c] == wave:\n  for n in near(c) if far[n] == none:\n    far[n] = wave + 1"
)
NESTED = """\
for c in Cell:
  if far[c] == wave:
    for d in orthogonal:
      let n = step(c, d)
      if n != none and not rock[n] and far[n] == none:
        far[n] = wave + 1
        grew = true"""
PULL = """\
for c in Cell if far[c] == none and not rock[c] and any(far[n] == wave for n in neighbours(c)):
  far[c] = wave + 1"""
ON = "wave += 1"


def loop(*body, test="while wave in far"):
    return f"{test}:\n" + indent("\n".join(body), "  ")


WAVES = {
    "to the end": loop(PUSH, ON),
    "to a goal": loop(PUSH, ON, test="while far[goal] == none and wave in far"),
    "flag": loop("grew = false", NESTED, ON, test="while grew"),
    "so far": loop(PUSH, ON, test="repeat until wave == 4"),
    "pulls": loop(PULL, ON),
    "counts first": loop(ON, PUSH.replace("== wave", "== wave - 1").replace("wave + 1", "wave")),
    "one way": loop(
        PUSH.replace("near(c) if", "neighbours(c, [north, east]) if not rock[c] and"), ON
    ),
    "pulls one way": loop(PULL.replace("neighbours(c)", "neighbours(c, [west, south])"), ON),
    "has later numbers": "far[c3] = 2\nfar[e1] = 9\n" + loop(PUSH, ON),
}
OTHERS = {
    "notes the last": loop(PUSH + "\n    last = n", ON),
    "skips a number": loop(PUSH.replace("+ 1", "+ 2"), ON),
    "overwrites": loop(PUSH.replace(" if far[n] == none", ""), ON, test="while wave < 5"),
    "avoids numbers": loop(PUSH.replace("== none", "== none and far[b2] == none"), ON),
    "steps by its number": loop(PUSH.replace("== none", "== none and n.row <= wave + 1"), ON),
    "no sweep": loop("far[b2] = wave + 1", ON, test="while wave < 5"),
    "one neighbour": loop(PUSH + "\n    break", ON),
    "part of the board": loop(PUSH.replace("in Cell", "in [a1, a2, b1, b2]"), ON),
}


def maze(tmp_path, search, board=(5, 4), **others):
    parts = {"far": "optional 0..200", "blank": "none", "waves": 200, "use": "search"}
    parts |= {"answer": "answer", "columns": board[0], "rows": board[1]}
    search = search.replace("== none", f"== {others.get('blank', 'none')}")
    return seated(written(tmp_path, RULES % (parts | others | {"search": indent(search, "    ")})))


@pytest.fixture
def taken(monkeypatch, tmp_path):
    return answers_of(searches, "wave", monkeypatch, tmp_path)


@pytest.mark.parametrize("style", WAVES)
def test_sweeps_in_any_style_are_done_with_masks(tmp_path, taken, style):
    assert same_moves(maze(tmp_path, WAVES[style]), 8).faulted == 0
    assert taken
    assert all(taken)


@pytest.mark.parametrize(
    ("far", "blank"),
    [("optional 0..200", "none"), ("0..99", "99"), ("-1..30", "-1"), ("0..40", "3")],
)
def test_whatever_stands_for_no_number(tmp_path, taken, far, blank):
    same_moves(maze(tmp_path, WAVES["flag"], (9, 9), far=far, blank=blank), 2)
    assert taken
    assert all(taken)


def test_so_are_those_of_a_step_that_is_tried(tmp_path, taken):
    tried = {"use": "last = b1", "answer": "after(search, answer) + answer"}
    assert same_moves(maze(tmp_path, WAVES["flag"], (9, 9), **tried), 2).faulted == 0
    assert taken
    assert all(taken)


@pytest.mark.parametrize("style", OTHERS)
def test_any_other_loop_runs_as_it_is_written(tmp_path, taken, style):
    assert same_moves(maze(tmp_path, OTHERS[style]), 2).faulted == 0
    assert not taken


def test_a_state_shows_each_distance_up_to_the_goal(tmp_path, taken):
    state = maze(tmp_path, WAVES["to a goal"], (3, 3)).start(engine="native")
    state.play("drop b1")
    far = state.view(0)["state"]["far"]
    assert [far[c] for c in ("a1", "a2", "b2", "c2", "c1", "c3", "b1")] == [0, 1, 2, 3, 4, 4, None]
    assert any(taken)


@pytest.mark.parametrize("narrow", [{"far": "optional 0..5"}, {"waves": 5}])
def test_a_number_that_leaves_its_range_faults_on_both_engines(tmp_path, taken, narrow):
    assert same_moves(maze(tmp_path, WAVES["to the end"], **narrow), 6).faulted > 0
    assert all(taken)
