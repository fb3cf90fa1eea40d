"""Tests for any row that skip a detour, each beside a count that takes it."""

import json

import pytest
from agreement import same_moves, seated, written

BETWEEN = "for d in Direction if b in ray(a, d) for s in ray(a, d) while s != b"
NEAR = "n for s in connected(rock, a) for n in neighbours(s) if n.row == b.row and rock[n]"
WAYS = "n for c in Cell for n in neighbours(c) if not any(r == n for r in rocks)"
PAIRS = {
    "between": (f"any(rock[s] {BETWEEN})", f"sum(1 if rock[s] else 0 {BETWEEN}) >= 1"),
    "all between": (f"all(rock[s] {BETWEEN})", f"sum(0 if rock[s] else 2 {BETWEEN}) < 2"),
    "unique": (f"not empty(unique({NEAR}))", f"sum(c.number for c in unique({NEAR})) >= 1"),
    "a long list": ("b in rocks", "rock[b]"),
    "a goal within reach": (
        f"any(c.row == b.row for c in reachable(a, {WAYS}))",
        f"sum(c.number for c in reachable(a, {WAYS}) if c.row == b.row) >= 1",
    ),
}


@pytest.mark.parametrize("size", [[5, 4], [9, 9]])
@pytest.mark.parametrize("style", PAIRS)
def test_both_ways_to_ask_give_one_answer(tmp_path, style, size):
    short, long = PAIRS[style]
    rules = {
        "format": 1,
        "name": "Rocks",
        "players": 1,
        "components": {"Cell": {"grid": size}},
        "state": {"rock": "bool per Cell", "rocks": "list of Cell", "yes": "0..99", "odd": "0..99"},
        "actions": {
            "drop": {
                "choose": {"a": "c for c in Cell if not rock[c]", "b": "Cell"},
                "do": f"yes += 1 if {short} else 0\nodd += 1 if ({short}) != ({long}) else 0\n"
                "rock[a] = true\nadd a to rocks",
            }
        },
        "flow": "repeat count(Cell) - 2:\n  ask 1 to drop\ndraw",
        "measures": {"held": "yes", "differed": "odd"},
    }
    found = same_moves(seated(written(tmp_path, json.dumps(rules))), 3).measures
    assert found["differed"].total == 0
    assert 0 < found["held"].total < 3 * (size[0] * size[1] - 2)
