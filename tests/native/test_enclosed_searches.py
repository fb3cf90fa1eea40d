"""The floods and searches of the two neighbouring files, in a function and in an `after`."""

from textwrap import indent

import pytest
import test_closures as closures
import test_searches as lists
from agreement import answers_of, same_moves, seated, written

import interpreter
from interpreter.native.writers import searches

RULES = """
format: 1
name: Maze
players: 1
components:
  Cell: {grid: [%d, %d]}
state:
  rock: bool per Cell
  total: 0..1000000000
define:
  goal(c): c.row == %d
  near(c): n for n in neighbours(c) if not rock[n]
  answer(start):
    do: |
      let seen: bool per Cell
      let far: optional 0..200 per Cell
      let todo: list of Cell
      let fresh: list of Cell
      let found = false
%s
actions:
  drop:
    choose: {cell: "c for c in Cell if c != a1 and not rock[c]"}
    require: {wanted: "%s"}
    do: rock[cell] = true
flow: |
  repeat count(Cell) // 3:
    ask 1 to drop
    total = (total * 3 + answer(a1)) %% 1000003
  draw
measures:
  answers: total
  last: answer(a1)
"""
GOAL = "if goal(c):\n  return 1"
FLAG = "if goal(c):\n  found = true"
QUEUE = {"opening": "far[start] = 0\nadd start to todo\n", "take": "let c = take todo[1]"}
FARTHER = "for n in near(c) if far[n] == none:\n  far[n] = far[c] + 1\n  add n to todo"
FLOOD = """\
seen[start] = true
let more = true
while more:
  more = false
  for c in Cell if not seen[c] and any(seen[n] for n in near(c)) and not rock[c]:
    seen[c] = true
    more = true
"""
FUNCTIONS = {
    "returns at a goal": lists.loop(GOAL, lists.PUT) + "\nreturn 0",
    "sets a flag": lists.loop(FLAG, lists.PUT, test="while not empty(todo) and not found")
    + "\nreturn 1 if found else 0",
    "returns a distance": lists.loop("if goal(c):\n  return far[c]", FARTHER, **QUEUE)
    + "\nreturn 0",
    "reads its marks": lists.loop(lists.PUT) + f"\nreturn {lists.MARKS}",
    "rings": lists.rings(GOAL, lists.GROW, first="clear fresh", last="todo = fresh") + "\nreturn 0",
    "flood": f"{FLOOD}return {lists.MARKS}",
}
OTHERS = {
    "returns the goal": lists.loop("if goal(c):\n  return c.number", lists.PUT) + "\nreturn 0",
    "returns what is left": lists.loop("if goal(c):\n  return count(todo)", lists.PUT)
    + "\nreturn 0",
    "reads its marks after a goal": lists.loop(lists.GOAL, lists.PUT) + f"\nreturn {lists.MARKS}",
    "two answers": lists.loop(GOAL, "if c.column == 5:\n  return 2", lists.PUT) + "\nreturn 0",
    "returns from a flood": f"{FLOOD}    if goal(c):\n      return c.number\nreturn 0",
}


def maze(tmp_path, function, board=(5, 4), wanted="true", **limits):
    text = RULES % (*board, board[1], indent(function, " " * 6), wanted)
    return seated(written(tmp_path, text, **limits))


@pytest.fixture
def taken(monkeypatch, tmp_path):
    return answers_of(searches, "taken", monkeypatch, tmp_path)


@pytest.mark.parametrize("board", [(5, 4), (9, 9)])
@pytest.mark.parametrize("style", FUNCTIONS)
def test_a_search_in_a_function_is_done_with_masks(tmp_path, taken, style, board):
    assert same_moves(maze(tmp_path, FUNCTIONS[style], board), 4).faulted == 0
    assert taken
    assert all(taken)


@pytest.mark.parametrize("style", OTHERS)
def test_one_whose_order_shows_runs_as_it_is_written(tmp_path, taken, style):
    assert same_moves(maze(tmp_path, OTHERS[style]), 4).faulted == 0
    assert not taken


def test_a_state_refuses_the_rock_that_shuts_the_way(tmp_path, taken):
    game = maze(tmp_path, FUNCTIONS["returns at a goal"], wanted="after(answer(a1) == 1)")
    state = game.start(engine="native")
    state.play("drop b1")
    state.play("drop b2")
    taken_or_shutting = {"a1", "b1", "b2", "a2", "a3"}
    cells = {column + row for column in "abcde" for row in "1234"}
    assert {str(move) for move in state.moves()} == {f"drop {c}" for c in cells - taken_or_shutting}
    assert any(taken)


@pytest.mark.parametrize("style", ["stack", "own queue", "no goal", "rings with a flag"])
def test_so_is_a_step_that_is_tried(tmp_path, taken, style):
    search, also = lists.SEARCHES[style]
    tried = f"after(search, steps + (1 if found else 0) + {also})"
    sizes = {"columns": 9, "rows": 9, "cells": 81, "last": 80, "many": 324}
    text = lists.RULES % (sizes | {"search": indent(search, "    "), "also": tried})
    assert same_moves(seated(written(tmp_path, text.replace("    search\n", ""))), 3).faulted == 0
    assert taken
    assert all(taken)


def test_and_a_flood_that_is_tried(tmp_path, taken):
    text = closures.RULES % (9, 9, indent(closures.FLOODS["push"], "    "))
    text = text.replace("      flood\n", "      rounds = after(flood, size)\n")
    assert same_moves(seated(written(tmp_path, text)), 3).faulted == 0
    assert taken
    assert all(taken)


def test_a_search_in_a_function_that_steps_off_the_board_faults_on_both_engines(tmp_path):
    put = (
        "let n = step(c, north)\nif not rock[c] and not seen[n]:\n  seen[n] = true\n  add n to todo"
    )
    game = maze(tmp_path, lists.loop(put) + f"\nreturn {lists.MARKS}")
    assert same_moves(game, 8).faulted > 0


def test_a_runaway_around_it_is_stopped(tmp_path):
    search = indent(lists.loop(lists.GOAL, lists.PUT), "  ")
    game = maze(tmp_path, f"while not rock[a1]:\n{search}\nreturn 0", loop_steps=5000)
    assert same_moves(game, 1).faulted == 1
    with pytest.raises(interpreter.Fault, match="more than 5,000 loop steps"):
        game.start().play("drop c3")
