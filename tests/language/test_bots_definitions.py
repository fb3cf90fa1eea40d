"""What a bot's `define` sees, and who sees it."""

import pytest
from tiny import load_text, marked, text_of

import interpreter
from interpreter import RulesError

PICK = {"actions": "{pick: {choose: {k: 1..3}, do: n = k}}", "flow": "ask 1 to pick"}


@pytest.mark.parametrize(
    ("define", "message"),
    [
        ("{liking: «k»}", "`k`"),
        ("{liking: 1, spare: «lsat» + 1}", "`lsat`"),
        ("{liking: 1, «last»: 2}", "two things are called `last`"),
    ],
)
def test_mistakes(define, message):
    bots = f"{{b: {{memory: {{last: 0..3}}, define: {define}, prefers: {{pick: liking}}}}}}"
    with pytest.raises(RulesError) as problem:
        load_text(text := text_of(**PICK, bots=bots))
    (diagnostic,) = problem.value.diagnostics
    assert message in diagnostic.message
    assert diagnostic.span[1:] == marked(text)


def test_they_read_no_secret():
    with pytest.raises(RulesError, match="`secret`"):
        load_text(text_of(**PICK, bots="{b: {define: {liking: secret}, prefers: {pick: liking}}}"))


def test_the_rules_cannot_use_them():
    with pytest.raises(RulesError, match="`liking`"):
        load_text(text_of("n = liking", bots="{b: {define: {liking: 1}}}"))


def test_each_seat_has_its_own_parameters():
    bots = """
  b:
    parameters: {goal: {type: 1..3, default: 1}}
    define: {goals: "goal + i for i in [0, 0]"}
    prefers: {pick: "1 if k in goals else 0"}"""
    actions = "{pick: {choose: {k: 1..3}, do: 'hand[player] = k'}}"
    flow = "for player in Player:\n  ask player to pick"
    game = load_text(text_of(flow, actions=actions, bots=bots, result="hand[player]"))
    result = interpreter.simulate(game, games=3, bots=["b:goal=2", "b:goal=3"], engine="reference")
    assert [each.mean for each in result.scores] == [2, 3]
