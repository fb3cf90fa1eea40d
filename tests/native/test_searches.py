"""Searches with a stack or queue of their own, and loops that only look like them."""

import random
from textwrap import indent

import pytest
from agreement import answers_of, same_moves, seated, written

from interpreter.native.writers import searches
from interpreter.program.machine import Search

RULES = """
format: 1
name: Maze
players: 1
components:
  Cell: {grid: [%(columns)d, %(rows)d]}
  Slot: 0..%(last)d
  Place: 1..%(cells)d
state:
  rock: bool per Cell
  start: Cell
  todo: list of Cell
  fresh: list of Cell
  rocks: list of Cell
  few: list of 3 Cell
  many: list of %(many)d Cell
  queue: Cell per Slot
  stack: Cell per Place
  head: 0..%(many)d
  tail: 0..%(cells)d
  seen: bool per Cell
  far: optional Slot per Cell
  found: bool
  steps: 0..%(cells)d
  last: Cell
  total: 0..1000000000
define:
  goal(c): c.row == %(rows)d
  near(c): n for n in neighbours(c) if not rock[n]
actions:
  drop:
    choose: {cell: "c for c in Cell if c != start and not rock[c]"}
    do: |
      rock[cell] = true
      add cell to rocks
steps:
  push(n): |
    seen[n] = true
    add n to todo
  visit(n): |
    if n == none:
      stop
    if not rock[n] and not seen[n]:
      push(n)
  search: |
%(search)s
flow: |
  repeat count(Cell) // 2:
    ask 1 to drop
    clear found, steps
    search
    total = (total * 3 + steps + (1 if found else 0) + %(also)s) %% 1000003
  draw
measures:
  answers: total
"""
OPENING = "clear todo, seen\nadd start to todo\nseen[start] = true\n"
GOAL = "if goal(c):\n  found = true\n  break"
PUT = "for n in near(c):\n  if not seen[n]:\n    seen[n] = true\n    add n to todo"
MARKS = "sum(c.number for c in Cell if seen[c])"
DISTANCES = "sum(c.number * far[c] for c in Cell if far[c] != none)"


def loop(*body, opening=OPENING, test="while not empty(todo)", take="let c = take todo"):
    return f"{opening}{test}:\n" + indent("\n".join([take, *body]), "  ")


def queue(*body, head=0, test="while head < tail", take="let c = queue[head]\nhead += 1"):
    opening = f"clear far\nfar[start] = 0\nqueue[0] = start\nhead = {head}\ntail = 1\n"
    return loop(*body, opening=opening, test=test, take=take)


def stack(*body, top=1):
    opening = f"clear seen\nlet top = {top}\nstack[top] = start\nseen[start] = true\n"
    return loop(*body, opening=opening, test="while top > 0", take="let c = stack[top]\ntop -= 1")


MEASURE = "if goal(c):\n  steps = far[c]\n  stop"
ENQUEUE = (
    "for n in near(c) if far[n] == none:\n  far[n] = far[c] + 1\n  queue[tail] = n\n  tail += 1"
)
PUSH = "for n in near(c) if not seen[n]:\n  seen[n] = true\n  top += 1\n  stack[top] = n"
ON_TAKING = "if not seen[c]:\n  seen[c] = true\n  for n in near(c):\n    add n to many"
MANY = {
    "opening": "clear seen\nmany = [start]\n",
    "test": "while count(many) > 0",
    "take": "let c = take many",
}
GROW = PUT.replace("todo", "fresh")
UNTIL_GOAL = "repeat until empty(todo) or any(goal(s) for s in todo)"
ARRIVED = "\nif not empty(todo):\n  found = true"


def rings(*body, first="", last="clear todo\nmove fresh to todo", **others):
    return loop("for c in todo:", indent("\n".join(body), "  "), last, take=first, **others)


SEARCHES = {  # each with what the rules read of it afterwards
    "stack": (loop(GOAL, PUT), 0),
    "queue": (loop(GOAL, PUT, take="let c = take todo[1]"), 0),
    "first, then remove": (loop(GOAL, PUT, take="let c = first(todo)\nremove c from todo"), 0),
    "last, then remove": (loop(GOAL, PUT, take="let c = last(todo)\nremove c from todo"), 0),
    "flag": (loop("if goal(c):\n  found = true", PUT, test="repeat until empty(todo) or found"), 0),
    "goes on": (loop("if goal(c):\n  found = true\nelse:", indent(PUT, "  ")), MARKS),
    "no goal": (loop(PUT), MARKS),
    "goal as it is put in": (
        loop(PUT, indent(GOAL.replace("(c)", "(n)"), "    ")[:-5] + "stop"),
        0,
    ),
    "steps": (
        loop(
            GOAL,
            *(f"visit(step(c, {way}))" for way in ("north", "east", "south", "west")),
            opening="clear todo, seen\npush(start)\n",
        ),
        0,
    ),
    "marks as it takes": (loop(GOAL, ON_TAKING, **MANY), 0),
    "marks all as it takes": (loop(ON_TAKING, **MANY), MARKS),
    "list and a counter": (
        loop(
            GOAL,
            PUT,
            opening=OPENING + "head = 1\n",
            test="while head <= count(todo)",
            take="let c = todo[head]\nhead += 1",
        ),
        0,
    ),
    "own stack": (stack(GOAL, PUSH), 0),
    "own queue": (queue(MEASURE, ENQUEUE), 0),
    "moves on last": (queue(MEASURE, ENQUEUE, "head += 1", take="let c = queue[head]"), 0),
    "rings": (rings(GROW), MARKS),
    "rings to a goal": (
        rings(GOAL.replace("break", "stop"), GROW, first="clear fresh", last="todo = fresh"),
        0,
    ),
    "rings with a flag": (rings(GOAL, GROW, test="while not empty(todo) and not found"), 0),
    "rings until one has a goal": (rings(GROW, test=UNTIL_GOAL) + ARRIVED, 0),
    "rings until one has a cell": (
        rings(GROW, test="while not empty(todo) and d3 not in todo") + "\nfound = not empty(todo)",
        0,
    ),
    "walls in a list": (
        loop(GOAL, PUT.replace("near(c)", "neighbours(c) if not any(r == n for r in rocks)")),
        0,
    ),
    "all distances": (queue(ENQUEUE, test="repeat until head == tail"), DISTANCES),
}
OTHERS = {  # here the order shows, or something else is not as in a search
    "marks are read": (loop(GOAL, PUT), MARKS),
    "worklist is read": (loop(GOAL, PUT), "count(todo)"),
    "counter is read": (queue(MEASURE, ENQUEUE), "head"),
    "notes the goal": (loop("if goal(c):\n  last = c\n  break", PUT), "last.number"),
    "counts": (loop("steps += 1", GOAL, PUT), 0),
    "keeps old marks": (loop(GOAL, PUT, opening=OPENING.replace(", seen", "")), 0),
    "keeps old cells": (loop(GOAL, PUT, opening=OPENING.replace("todo, ", "")), 0),
    "leaves one": (loop(GOAL, PUT, test="while count(todo) > 1"), 0),
    "skips one": (
        loop(GOAL, PUT, take="let c = take todo[1]\nif not empty(todo):\n  clear todo"),
        0,
    ),
    "takes another": (loop(GOAL, PUT, take="let c = first(todo)\nlet d = take todo"), 0),
    "one neighbour": (loop(GOAL, PUT, "    break"), 0),
    "avoids marks": (loop(GOAL, PUT.replace("not seen[n]", "not seen[n] and not seen[b2]")), 0),
    "goal by its way": (
        loop(PUT, "    if goal(n) and n.column == c.column + 1:\n      found = true"),
        0,
    ),
    "depth as distance": (
        loop(
            MEASURE,
            "for n in near(c) if far[n] == none:\n  far[n] = far[c] + 1\n  add n to todo",
            opening="clear todo, far\nadd start to todo\nfar[start] = 0\n",
        ),
        0,
    ),
    "last distance": (queue("if goal(c):\n  steps = far[c]", ENQUEUE), 0),
    "stale queue": (queue(MEASURE, ENQUEUE, head=1, test="while head <= tail"), 0),
    "overwrites": (
        stack(GOAL, PUSH.replace("top += 1\n  stack[top] = n", "stack[top] = n\n  top += 1")),
        0,
    ),
    "goal on one way": (
        loop(
            "for n in neighbours(c, [north]) if not rock[n]:",
            "  if not seen[n]:\n    push(n)\n    if goal(n):\n      found = true",
            *(f"visit(step(c, {way}))" for way in ("east", "south", "west")),
        ),
        0,
    ),
    "two steps at once": (loop(PUT, "    visit(step(n, north))"), MARKS),
    "only flags": (loop(GOAL, PUT, test="repeat until found or found and steps == 0"), 0),
    "leaves a ring behind": (rings(GOAL.replace("break", "stop"), GROW), 0),
    "breaks off a ring": (rings(GOAL, GROW), 0),
    "keeps the last ring": (rings(GROW, last="todo = fresh"), MARKS),
    "counts the goal's ring": (rings(GROW, test=UNTIL_GOAL) + "\nsteps = count(todo)", 0),
    "asks if a stack is left": (loop(GOAL, PUT) + ARRIVED, 0),
    "goal in another list": (rings(GROW, test=UNTIL_GOAL.replace("in todo", "in rocks")), 0),
    "no room": (loop(GOAL, PUT).replace("todo", "few"), 0),
}
BOARDS = [(5, 4), (9, 9), (13, 11)]


def maze(tmp_path, search, also=0, board=(5, 4), **limits):
    cells = board[0] * board[1]
    sizes = {"columns": board[0], "rows": board[1], "cells": cells, "last": cells - 1}
    parts = {"many": 4 * cells, "search": indent(search, "    "), "also": also}
    return seated(written(tmp_path, RULES % (sizes | parts), **limits))


def has_search(game):
    return any(isinstance(s, Search) for block in game.program.blocks for s in block.statements)


@pytest.fixture
def taken(monkeypatch, tmp_path):
    """For each search that the compiler is asked for, whether it writes one."""
    return answers_of(searches, "search", monkeypatch, tmp_path)


@pytest.mark.parametrize("style", SEARCHES)
def test_a_search_in_any_style_is_done_with_masks(tmp_path, taken, style):
    assert same_moves(maze(tmp_path, *SEARCHES[style]), 12).faulted == 0
    assert taken
    assert all(taken)


@pytest.mark.parametrize("board", BOARDS[1:])
@pytest.mark.parametrize("style", ["stack", "no goal", "own queue", "all distances"])
def test_so_it_is_on_a_larger_board(tmp_path, taken, style, board):
    assert same_moves(maze(tmp_path, *SEARCHES[style], board), 2).faulted == 0
    assert taken
    assert all(taken)


@pytest.mark.parametrize("style", OTHERS)
def test_any_other_loop_runs_as_it_is_written(tmp_path, style):
    assert not has_search(maze(tmp_path, *OTHERS[style]))


def test_a_state_shows_what_the_search_left_behind(tmp_path):
    game, rng = maze(tmp_path, *SEARCHES["stack"]), random.Random(3)
    quick, plain = game.start(engine="native"), game.start()
    for _ in range(3):
        move = str(rng.choice(plain.moves()))
        quick.play(move)
        plain.play(move)
        assert quick.view(0) == plain.view(0)
    assert has_search(game)
    assert plain.view(0)["state"]["todo"]


def test_two_cells_at_the_start_are_searched_as_written(tmp_path, taken):
    search = loop(PUT, opening=OPENING + "add e4 to todo\n")
    assert same_moves(maze(tmp_path, search, MARKS), 12).games == 12
    assert taken


def test_a_search_that_steps_off_the_board_faults_on_both_engines(tmp_path, taken):
    put = (
        "let n = step(c, north)\nif not rock[c] and not seen[n]:\n  seen[n] = true\n  add n to todo"
    )
    totals = same_moves(maze(tmp_path, loop(put), MARKS), 20)
    assert 0 < totals.faulted < 20
    assert all(taken)


def test_a_runaway_around_a_search_is_stopped_on_both_engines(tmp_path):
    game = maze(tmp_path, "repeat:\n" + indent(SEARCHES["stack"][0], "  "), loop_steps=5000)
    assert has_search(game)
    assert same_moves(game, 1).faulted == 1


GRAPH = """
format: 1
name: Graph
players: 1
components:
  Node: 0..80
  Way:
    items: {up: {by: 9}, right: {by: 1}, down: {by: -9}, left: {by: -1}}
state:
  edge: bool per Way per Node
  seen: bool per Node
  todo: list of Node
actions:
  cut:
    choose: {n: Node, way: "w for w in Way if edge[n][w]"}
    do: edge[n][way] = false
flow: |
  for n in Node:
    edge[n] = [n < %d, n %% 9 < 8, n > 8, n %% 9 > 0]
  repeat 150:
    ask 1 to cut
  clear seen, todo
  seen[40] = true
  add 40 to todo
  while not empty(todo):
    let n = take todo
    for way in Way if edge[n][way]:
      if not seen[n + way.by]:
        seen[n + way.by] = true
        add n + way.by to todo
  draw
measures:
  reached: sum(n * n for n in Node if seen[n])
"""


def test_a_table_of_edges_may_be_all_that_keeps_a_search_on_the_board(tmp_path, taken):
    assert same_moves(seated(written(tmp_path, GRAPH % 72)), 10).faulted == 0
    assert 0 < same_moves(seated(written(tmp_path, GRAPH % 74)), 30).faulted < 30
    assert taken
    assert all(taken)


DOORS = """
format: 1
name: Doors
players: 1
components:
  Cell: {grid: [9, 9]}
state:
  doors: pile of 5 Direction per Cell
  seen: bool per Cell
  todo: list of Cell
actions:
  shut:
    choose: {cell: Cell, way: "doors[cell]"}
    do: remove way from doors[cell]
flow: |
  for c in Cell:
    for way in orthogonal if step(c, way) != none:
      add way to doors[c]
  %s
  repeat 60:
    ask 1 to shut
  clear seen, todo
  seen[e5] = true
  add e5 to todo
  while not empty(todo):
    let c = take todo
    for n in [step(c, way) for way in doors[c] if not seen[step(c, way)]]:
      seen[n] = true
      add n to todo
  draw
measures:
  reached: sum(c.number for c in Cell if seen[c])
"""


@pytest.mark.parametrize("more", ["", "add north to doors[e5]", "add north to doors[e9]"])
def test_a_pile_of_ways_may_hold_one_twice_or_one_that_leads_nowhere(tmp_path, taken, more):
    assert bool(same_moves(seated(written(tmp_path, DOORS % more)), 3).faulted) == ("e9" in more)
    assert taken
    assert all(taken)
