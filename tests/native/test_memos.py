"""What a function of one cell gave is kept, and must never be given when it has gone stale."""

import pytest
from agreement import answers_of, same_moves, seated, written

from interpreter.native.writers import memos

RULES = """
format: 1
name: Towers
players: 1
components:
  Cell: {grid: [%d, %d]}
state:
  tower: bool per Cell
  height: 0..9 per Cell
  mist: 0..2 per Cell
  reach: {type: 1..7, start: 7}
  flag: optional Cell
  total: 0..1000000
define:
  line(c, d):
    do: |
      let found: list of 7 Cell
      for n in 1..reach:
        let t = step(c, d, n)
        if t == none:
          break
        add t to found
        if tower[t] or height[t] > height[c] or mist[t] == 1:
          break
      return found
  sight(c):
    do: |
      if height[c] == 3:
        return [step(c, d) for d in orthogonal]
      return [t for d in orthogonal for t in line(c, d)]
  wider(c):
    do: |
      if height[c] == 4:
        return [c]
      return sight(c)
  seen(t): count(c for c in Cell if tower[c] and t in %s(c))
setup: |
  for c in [a1, c2, d5, e1]:
    tower[c] = true
  height[e1] = 3
actions:
  shift:
    choose: {from: "c for c in Cell if tower[c]", to: "t for t in sight(from) if t != none"}
    require:
      free: not tower[to]
      apart: to.row > 2 or after(seen(to) < 2)
    do: |
      tower[from] = false
      tower[to] = true
  raise:
    choose: {cell: [a2, b2, c3, d3]}
    do: height[cell] = (height[cell] + 1) %% 10
  limit:
    choose: {far: [2, 7]}
    do: reach = far
  plant:
    choose: {cell: [a3, c4]}
    do: |
      flag = cell if flag == none else none
      mist[cell] = (mist[cell] + 1) %% 3
flow: |
  repeat 25:
    ask 1 to raise or limit or plant
    total += seen(flag)
    ask 1 to shift or raise
    total = (3 * total + seen(flag) + 5 * seen(c3)) %% 999983
  draw
measures:
  answers: total
"""


@pytest.fixture
def kept(monkeypatch, tmp_path):
    return answers_of(memos, "_kept", monkeypatch, tmp_path)


@pytest.mark.parametrize(("board", "function"), [(6, "sight"), (8, "wider"), (9, "sight")])
def test_both_engines_agree_as_cells_and_numbers_change(tmp_path, kept, board, function):
    game = seated(written(tmp_path, RULES % (board, board, function)))
    assert same_moves(game, 2).faulted == 0
    assert any(kept)


def test_a_state_sees_that_a_line_has_been_shut(tmp_path, kept):
    state = written(tmp_path, RULES % (6, 6, "sight")).start(engine="native")

    def from_a1():
        return {str(move).split()[2] for move in state.moves() if str(move).startswith("shift a1")}

    state.play("limit 7")
    assert {"a2", "a4", "a6"} <= from_a1()
    state.play("raise b2")
    state.play("raise a2")
    assert {"a2", "a4", "a6"} & from_a1() == {"a2"}
    assert any(kept)


def test_a_function_that_reads_whole_masks_is_not_kept(tmp_path, kept):
    rules = (RULES % (6, 6, "sight")).replace(
        "[step(c, d) for d in orthogonal]", "[t for t in Cell if tower[t] and t != c]"
    )
    assert same_moves(seated(written(tmp_path, rules)), 1).faulted == 0
    assert None in kept
