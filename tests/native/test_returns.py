"""Functions that become one expression, or one mark in place of their list."""

import json

import pytest
from agreement import answers_of, same_moves, seated, written

import interpreter
from interpreter.check import returning
from interpreter.native.rewriting import simplify
from interpreter.program.expressions import Do

DIFFERENT = """\
let found: list of %s
for n in 0..a:
  for m in [0, 2]:
    let c = %s
    if %s:
      add c to found
return count(found)"""
MARKED = """\
let seen: bool per 0..12
let total = 0
for n in 0..a:
  for m in [0, 2]:
    let c = n * b %% 6 + m
    %s
return total"""
# Each with the same in Python, and whether it becomes one expression, where that is sure.
NUMBERS = {
    "arms": (
        "if a < 2:\n  return 7\nelif a < b:\n  return b\nelse:\n  return a * b",
        lambda a, b: 7 if a < 2 else b if a < b else a * b,
        True,
    ),
    "falls through": (
        "let c = a + b\nif a > 1:\n  let d = c * 2\n  if d > 9:\n    return d\nreturn c",
        lambda a, b: 2 * (a + b) if a > 1 and a + b > 4 else a + b,
        True,
    ),
    "guards a fault": (
        "if b == 0:\n  return 1\nlet c = a // b\nreturn c",
        lambda a, b: a // b if b else 1,
        True,
    ),
    "seeks a row": (
        "for n in a..4 if n != 3:\n  let c = n * b\n  if c == 4:\n    return 8\nreturn a",
        lambda a, b: 8 if any(n * b == 4 for n in range(a, 5)) else a,
        True,
    ),
    "gives its row": (
        "for n in 0..4:\n  if n + a == 6:\n    return 50\n"
        "  if n * b > 3:\n    return n + a\nreturn 99",
        lambda a, b: next(
            (50 if n + a == 6 else n + a for n in range(5) if n + a == 6 or n * b > 3), 99
        ),
        True,
    ),
    "two loops": (
        "for m in 0..a:\n  for n in 0..b:\n    if m * n > 2:\n      return 10 * m + n\nreturn 7",
        lambda a, b: next((10 * m + n for m in range(a + 1) for n in range(b + 1) if m * n > 2), 7),
        None,
    ),
    "breaks off": (
        "for n in 0..4:\n  if n == a:\n    break\n  if n == b:\n    return 1\nreturn 0",
        lambda a, b: int(b < a),
        False,
    ),
    "counts different values": (
        DIFFERENT % ("13 0..12", "n * b % 6 + m", "c not in found"),
        lambda a, b: len({n * b % 6 + m for n in range(a + 1) for m in (0, 2)}),
        True,
    ),
    "looks for another value": (
        DIFFERENT % ("13 0..12", "n * b % 2 + m", "m not in found"),
        lambda a, b: 2,
        False,
    ),
    "counts marks": (
        MARKED % "if not seen[c]:\n      total += 1\n      seen[c] = true",
        lambda a, b: len({n * b % 6 + m for n in range(a + 1) for m in (0, 2)}),
        True,
    ),
    "marks another value": (
        MARKED % "if not seen[c]:\n      total += 1\n      seen[12] = true",
        lambda a, b: 2 * (a + 1),
        False,
    ),
    "counts each twice": (
        MARKED
        % "if not seen[c]:\n      for k in 1..2:\n        total += 1\n        seen[c] = true",
        lambda a, b: 2 * len({n * b % 6 + m for n in range(a + 1) for m in (0, 2)}),
        False,
    ),
    "tests all before it adds any": (
        "let found: list of 9 0..4\nfor c in [a, b] if c not in found:\n  add c to found\n"
        "return count(found)",
        lambda a, b: 2,
        False,
    ),
    "counts all values": (
        DIFFERENT % ("13 0..12", "n * b % 6 + m", "c < 9"),
        lambda a, b: 2 * (a + 1),
        False,
    ),
    "changes a name": (
        "let c = a\nif b > 2:\n  c = 9\n  return c + b\nreturn c",
        lambda a, b: 9 + b if b > 2 else a,
        False,
    ),
}


def game_of(folder, function, do, test="true"):
    rules = {
        "format": 1,
        "name": "Sums",
        "players": 1,
        "state": {"total": "0..99999"},
        "define": {
            "f(a, b)": {"do": function},
            "g(a, b)": {"do": "if a > b:\n  return [0, 4]\nreturn [b]"},
        },
        "actions": {"go": {"choose": {"a": "0..4", "b": "0..4"}, "require": {"r": test}, "do": do}},
        "flow": "repeat 20:\n  ask 1 to go\ndraw",
        "measures": {"answers": "total"},
    }
    return seated(written(folder, json.dumps(rules)))


@pytest.mark.parametrize("style", NUMBERS)
def test_a_function_gives_what_its_statements_would(tmp_path, monkeypatch, style):
    function, same, is_straight = NUMBERS[style]
    made = answers_of(returning, "straightened", monkeypatch, tmp_path)
    game = game_of(tmp_path, function, "total += f(a, b)")
    assert made
    assert all(isinstance(each, Do) is not is_straight for each in made)
    for move in game.start().moves():
        state = game.start()
        state.play(move)
        assert state.view(0)["state"]["total"] == same(*move.values)
    assert same_moves(game, 5).finished == 5


def test_a_list_that_is_too_short_for_the_different_values_still_faults(tmp_path):
    game = game_of(tmp_path, DIFFERENT % ("3 0..12", "n + m", "c not in found"), "total += f(a, b)")
    game.start().play("go 0 0")
    with pytest.raises(interpreter.Fault, match="found"):
        game.start().play("go 1 0")


LISTS = {
    "arms": (
        "if a == 0:\n  return [1, 3]\nelif a == 1:\n  return (n for n in 0..4 if n != b)\n"
        "return (n * a for n in 0..b)",
        lambda a, b: [1, 3] if a == 0 else {*range(5)} - {b} if a == 1 else range(0, a * b + 1, a),
    ),
    "another function's": (
        "if b == 4:\n  return [a]\nreturn g(a, b)",
        lambda a, b: [a] if b == 4 else [0, 4] if a > b else [b],
    ),
    "a list of its own": (
        "let found: list of 5 0..9\nfor n in a..4:\n  add n + 1 to found\n  if n == b:\n    break\n"
        "return found",
        lambda a, b: range(a + 1, b + 2 if a <= b else 6),
    ),
}


@pytest.mark.parametrize("style", LISTS)
def test_a_value_is_found_in_a_list_that_is_never_made(tmp_path, monkeypatch, style):
    function, same = LISTS[style]
    made = answers_of(simplify, "member", monkeypatch, tmp_path)
    game = game_of(tmp_path, function, "total += a", "(a + b) % 5 in f(a, b)")
    wanted = {(a, b) for a in range(5) for b in range(5) if (a + b) % 5 in same(a, b)}
    assert {tuple(move.values) for move in game.start(engine="native").moves()} == wanted
    assert same_moves(game, 5).finished == 5
    assert any(made)
