"""Counts of layouts, in one game and shared between two, against arithmetic and brute force."""

import itertools
import math
import random

import pytest
from solvable_games import game_of, run

from interpreter import Limits, RulesError
from interpreter.analysis.diff.overlap import overlap
from interpreter.analysis.setups import count_setups


@pytest.mark.parametrize(
    ("variant", "count"), [("", 216), ("-de", 6), ("-en", 168), ("-en-strict", 162)]
)
def test_the_hat_rules(capsys, variant, count):
    chosen = ["--variant", f"master-magician{variant}"] if variant else []
    found = run(capsys, "setups", "kleinemagier.yaml", *chosen, "--json")
    assert found["count"] == count
    assert {rule["name"]: rule["without"] for rule in found["constraints"]}["hat_colours"] == 1680


def test_forests_and_balls(capsys):
    count = math.factorial(7) * math.factorial(4) ** 8
    assert f"has {count:,} legal layouts" in run(capsys, "setups", "hexherbei.yaml")


def test_examples_differ_and_are_legal(capsys):
    arguments = "setups kleinemagier.yaml --variant master-magician-de --examples 9 --json"
    hats = [tuple(each["hat"].values()) for each in run(capsys, *arguments.split())["examples"]]
    wheels = itertools.permutations(["red", "yellow", "green"])
    assert sorted(hats) == sorted(tuple(hat for hat in each for _ in range(3)) for each in wheels)


def test_a_game_without_constraints(capsys):
    assert "nothing to count" in run(capsys, "setups", "pig.yaml")


# Each is in the rule language and in Python. The blanks take numbers from 1 to 3.
RULES = [
    ("distinct(x)", lambda x, y, i, j: len(set(x)) == 3),
    ("distinct(y)", lambda x, y, i, j: len(set(y)) == 3),
    ("not same(y)", lambda x, y, i, j: len(set(y)) > 1),
    ("x[{0}] <= y[{1}]", lambda x, y, i, j: x[i - 1] <= y[j - 1]),
    ("y[{0}] != {1}", lambda x, y, i, j: y[i - 1] != j),
    ("y[x[{0}]] == {1}", lambda x, y, i, j: x[i - 1] < 4 and y[x[i - 1] - 1] == j),
    ("{0} in x or max(y) == {1}", lambda x, y, i, j: i in x or max(y) == j),
    ("sum(x) % 3 == {0} - 1", lambda x, y, i, j: sum(x) % 3 == i - 1),
    ("all(x[k] != y[k] for k in 1..{0})", lambda x, y, i, j: all(x[k] != y[k] for k in range(i))),
    ("count(unique(y)) >= {0}", lambda x, y, i, j: len(set(y)) >= i),
]


def random_game(picker):
    """Two rows of three numbers, of varying range and order, and all their legal layouts."""
    top, chosen = picker.choice([3, 3, 4]), picker.sample(RULES, picker.randint(1, 3))
    rules = [(text, test, picker.randint(1, 3), picker.randint(1, 3)) for text, test in chosen]
    state = picker.sample([f"x: 1..{top} per 1..3", "y: 1..3 per 1..3"], 2)
    lines = ["state:", *(f"  {each}" for each in state), "flow: draw", "setup:", "  constraints:"]
    lines += [f"    r{n}: {text.format(i, j)}" for n, (text, _, i, j) in enumerate(rules)]
    lines += ["    both_named: x[1] * y[1] != 7"]
    rows = (itertools.product(range(1, most + 1), repeat=3) for most in (top, 3))
    pairs = itertools.product(*rows)
    return "\n".join(lines), {p for p in pairs if all(t(*p, i, j) for _, t, i, j in rules)}


def as_pair(example):
    return example["x"], example["y"]


def test_random_constraints_and_their_overlap_agree_with_brute_force():
    compared = 0
    for seed in range(80):
        picker = random.Random(seed)
        (text_a, a), (text_b, b) = random_game(picker), random_game(picker)
        if not a or not b:
            with pytest.raises(RulesError, match="no layout"):
                game_of(text_b if a else text_a)
            continue
        games = game_of(text_a), game_of(text_b)
        if any(len(game.program.layouts.variables) < 2 for game in games):
            continue
        assert count_setups(games[0]).count == len(a), seed
        found = overlap(games[0].program, games[1].program)
        for kind, expected in {"both": a & b, "only_a": a - b, "only_b": b - a}.items():
            assert found.counts[kind] == len(expected), seed
            example = found.examples[kind]
            assert as_pair(example) in expected if expected else example is None
        compared += 1
    assert compared > 40


def deck(cards, rule="distinct(deck)", places=52, **options):
    text = f"state: {{deck: 1..{cards} per 1..{places}}}\nflow: draw\n"
    return game_of(f"{text}setup:\n  constraints:\n    dealt: {rule}", **options).program


def test_whole_decks_are_compared_without_listing_them():
    orders = math.factorial(52)
    with_jokers = {"both": orders, "only_a": 0, "only_b": math.perm(54, 52) - orders}
    assert overlap(deck(52), deck(54)).counts == with_jokers
    assert overlap(deck(52), deck(52, "true")).counts["only_b"] == 52**52 - orders


def test_different_things_have_no_layout_in_common():
    found = overlap(deck(4, places=3), deck(4, places=2))
    assert (found.counts, found.comparable) == ({"both": 0, "only_a": 24, "only_b": 12}, False)


def test_a_comparison_past_the_limit_names_it():
    limits = Limits(diagram_steps=20_000)
    with pytest.raises(RulesError, match="diagram_steps"):
        overlap(deck(52, limits=limits), deck(52, "deck[52] == 1"))
