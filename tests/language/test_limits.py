"""Each limit of the language, at its default: the last input that passes, and the first refused."""

import pytest
from tiny import load_text, text_of

from interpreter import Limits, RulesError


def cells(n):
    return text_of(state=f"\n  a: bool per 1..60000\n  b: bool per 1..{n - 60000}")


def players(n):
    return text_of(players=n)


def moves(n):
    actions = (
        f"{{go: {{choose: {{a: 1..256, b: 1..257}}, require: {{r: b * 256 + a - 256 <= {n}}}}}}}"
    )
    return text_of("ask 1 to go", actions=actions)


def outcomes(n):
    return text_of(f"let x = chance 1..{n}")


def events(n):
    return text_of(f"repeat {n}: tell e", events="{e: {}}")


def nesting(n):
    return text_of("n = " + "(" * (n - 3) + "n" + ")" * (n - 3))


@pytest.mark.parametrize(
    ("make", "most", "cause"),
    [
        (cells, 65_536, "65,536 cells"),
        (players, 64, "64 players"),
        (moves, 65_536, "65,536 legal moves"),
        (outcomes, 65_536, "65,536 values"),
        (events, 4_096, "4,096 events"),
        (nesting, 101, "100 deep"),
    ],
)
def test_just_below_and_just_above(make, most, cause):
    assert load_text(make(most)).start().view(0)
    with pytest.raises(RulesError, match=rf"^tiny\.yaml:\d+:\d+: error: .*{cause}"):
        load_text(make(most + 1)).start()


def test_loop_steps_between_decisions():
    """A round of a loop is one step, and so is the test that ends it."""
    limits = Limits(loop_steps=5_000)
    assert load_text(text_of("repeat 4999: n = 1"), limits=limits).start().over
    with pytest.raises(RulesError, match=r"tiny\.yaml:16:3: error: more than 5,000 loop steps"):
        load_text(text_of("repeat 5000: n = 1"), limits=limits).start()


def test_loop_steps_in_one_expression():
    def search(test, most):
        text = text_of(f"if any({test} for i in 1..{most}): draw")
        return load_text(text, limits=Limits(loop_steps=50_000)).start()

    assert search("i < n", 50_000).over and search("i > n", 10**15).over
    with pytest.raises(RulesError, match=r"tiny\.yaml:16:\d+: error: more than 50,000 loop steps"):
        search("i < n", 50_001)


def test_a_decision_refills_the_loop_steps():
    text = text_of("repeat 3:\n  repeat 60: n = 1\n  ask 1 to go", actions="{go: {}}")
    state = load_text(text, limits=Limits(loop_steps=100)).start()
    for _ in range(3):
        state.play("go")
    assert state.over


def test_operations():
    """A statement and each part of its expressions is an operation, so `n = 1` is three."""
    flow, limits = "n = 1\n" * 1000, Limits(operations=3_050)
    assert load_text(text_of(flow), limits=limits).start().over
    with pytest.raises(RulesError, match="3,050 operations"):
        load_text(text_of(flow + "n = 1\n" * 17), limits=limits)


@pytest.mark.parametrize(("length", "truncated"), [(100_000, False), (100_001, True)])
def test_moves_in_a_game(length, truncated):
    state = load_text(text_of(f"repeat {length}: ask 1 to go\nwin 1", actions="{go: {}}")).start()
    while not state.over:
        state.play(state.moves()[0])
    assert (state.length, state.truncated) == (100_000, truncated)
    assert state.winners == ([] if truncated else [0])


@pytest.mark.parametrize(
    "sections",
    [
        {"state": "{x: bool per 1..99999999999}"},
        {"state": "{x: list of 2000000000 bool}"},
        {"components": "{C: {grid: [999999, 999999]}}", "state": "{}"},
        {"components": "{C: {ring: 99999999999}}", "state": "{}"},
        {"components": "{C: {parts: {a: 1..99999, b: 1..99999}}}", "state": "{}"},
        {"flow": "n = " + "(" * 300_000},
        {"flow": "n = " + "n + " * 300_000 + "1"},
    ],
)
def test_huge_things_are_refused_before_they_are_made(sections):
    with pytest.raises(RulesError, match="limit"):
        load_text(text_of(**sections))


@pytest.mark.parametrize(
    ("flow", "cause"),
    [
        ("for i in 1..999999999999: n = 1", "loop steps"),
        ("let x = i + n for i in 1..9000000", "4,096 values would have to be kept"),
        ("let k = 1\nk = 5000\nfor i in 1..k:\n  if n > 0: draw", "4,096 values"),
    ],
)
def test_what_is_huge_only_in_play_faults_there(flow, cause):
    game = load_text(text_of(flow))
    with pytest.raises(RulesError, match=rf"(?s)^tiny\.yaml:\d+:\d+: error: .*{cause}.*--limit"):
        game.start()


def test_a_collection_that_is_huge_only_at_worst_can_be_kept():
    flow = """\
let top = 1
top += 9
let sums = a + b + c for a in 1..top for b in a + 1..top for c in b + 1..top
for k in 1..top:
  if k in sums:
    total += count(sums)"""
    state = load_text(text_of(flow, state="{total: 0..999}")).start()
    assert state.view(0)["state"]["total"] == 5 * (10 * 9 * 8 // 6)  # the sums 6 to 10
