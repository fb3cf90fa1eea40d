"""A long list is searched a vector at a time."""

import pytest
from agreement import answers_of, same_moves, seated, written

from interpreter.native.writers import scans

RULES = """
format: 1
name: Row
players: 1
state:
  row: list of 99 0..%(most)d
actions:
  swap:
    choose: {old: 0..40, new: 0..40}
    require: {there: "%(test)s"}
    do: |
      remove old from row
      add new to row
flow: |
  for n in 1..%(length)d:
    add n * n %% 41 to row
  repeat 12:
    ask 1 to swap
  draw
measures:
  order: sum(n * row[n] for n in 1..%(length)d)
"""


@pytest.mark.parametrize("length", [3, 16, 17, 99])
@pytest.mark.parametrize("most", [40, 4000])
def test_the_first_of_equal_entries_is_removed(tmp_path, monkeypatch, length, most):
    found = answers_of(scans, "search", monkeypatch, tmp_path)
    game = written(tmp_path, RULES % {"most": most, "length": length, "test": "old in row"})
    state, row = game.start(engine="native"), [n * n % 41 for n in range(1, length + 1)]
    for new in (0, 0, 7):
        state.play(f"swap {row[-1]} {new}")
        row.remove(row[-1])
        row.append(new)
    assert state.view(0)["state"]["row"] == row
    assert any(found)


def test_removing_what_it_lacks_faults_on_both_engines(tmp_path):
    game = written(tmp_path, RULES % {"most": 40, "length": 20, "test": "new == 0 and old < 4"})
    assert same_moves(seated(game), 6).faulted == 6  # 3 is no square modulo 41, and 1 comes once
