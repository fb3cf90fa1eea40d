"""Offers that are skipped, piles that size themselves, shared preferences, and kinder refusals."""

import pytest
from tiny import load_text, marked, text_of

from interpreter import Fault, IllegalMove, RulesError
from interpreter.game import Draft, Options

OFFERS = {
    "state": """
  n: 0..3
  bag: pile of 2 Colour
  secret: {type: 0..3, seen_by: nobody}
  notes: {type: pile of 2 Colour, internal: true}
  purse: {type: 0..3 per Player, seen_by: owner}
  hand: {type: pile of 2 Colour per Player, seen_by: owner}""",
    "actions": """
  pay: {require: {rich: n > 0}}
  spend: {require: {rich: "purse[player] > 0"}}
  grab: {choose: {colour: bag}}
  recall: {choose: {colour: notes}, reveals: It is a test.}
  show: {choose: {colour: "hand[player]"}, require: {is_green: colour == green}}
  bid(most): {choose: {amount: 1..most}}
  rest:""",
}


def first_moves(flow, **sections):
    state = load_text(text_of(f"{flow}\nask 2 to rest", **OFFERS | sections)).start()
    return [str(move) for move in state.moves()]


@pytest.mark.parametrize(
    "flow",
    [
        "1 may pay",
        "1 may pay or grab repeatedly",
        "1 may show",
        "1 may bid(0)",
        "for player in Player:\n  player may bid(n + count(hand[player])) up to 2 times",
    ],
)
def test_an_offer_that_everyone_sees_to_be_empty_is_skipped(flow):
    assert first_moves(flow) == ["rest"]


@pytest.mark.parametrize(
    "flow",
    [
        "1 may spend",
        "1 may pay or spend",
        "add red to hand[1]\n1 may show",
        "1 may bid(purse[1])",
        "let most = purse[1]\n1 may bid(most)",
        "1 may recall",
        "ask 1 to pay or decline",
    ],
)
def test_one_that_is_empty_for_a_secret_reason_is_made(flow):
    assert first_moves(flow) == ["decline"]


def test_a_skipped_offer_runs_its_else_and_a_repeated_one_ends_when_it_runs_dry():
    assert first_moves("1 may pay else: n = 1\n1 may pay") == ["pay", "decline"]
    actions = "{grab: {choose: {colour: bag}, do: remove colour from bag}, rest: }"
    flow = "bag = [red]\n1 may grab repeatedly\nask 2 to rest"
    state = load_text(text_of(flow, actions=actions)).start()
    state.play("grab red")
    assert [str(move) for move in state.moves()] == ["rest"]


def test_a_decline_with_an_effect_is_still_played():
    actions = OFFERS["actions"] + "\n  decline: n += 1"
    assert first_moves("1 may pay", actions=actions) == ["decline"]


@pytest.mark.parametrize(
    ("declared", "count"),
    [
        ("{type: pile of Colour, start: c for c in Colour for copy in 1..3}", "count(heap) == 6"),
        ("{type: list of Colour per Player, start: [red, red, red]}", "count(heap[2]) == 3"),
        ("{type: pile of Colour per Player, start: [[], [red, red, red]]}", "count(heap[2]) == 3"),
    ],
)
def test_a_pile_of_no_stated_size_has_room_for_its_start(declared, count):
    game = load_text(text_of(f"win 1 if {count} else 2", state=f"{{heap: {declared}}}"))
    assert game.start().winners == [0]


def test_a_stated_size_holds():
    with pytest.raises(RulesError, match="these are 3 values, but there is room for 2"):
        load_text(text_of(state="{heap: {type: pile of 2 Colour, start: [red, red, red]}}"))


def test_an_assignment_that_is_sure_to_overfill_is_warned_of():
    text = text_of("bag = «c for c in Colour for copy in 1..2»\ndraw")
    (warning,) = load_text(text).warnings
    assert warning.span[1:] == marked(text) and "`pile of 4 ...`" in warning.hint
    assert load_text(text_of("bag = c for c in Colour for copy in 1..n\ndraw")).warnings == []


def test_a_fault_in_a_trial_says_so():
    actions = "{jump: {require: {low: after(n < 3)}, do: n += 4}, leap: n += 4}"
    with pytest.raises(Fault, match=r"this arose in a trial, by the `after` at tiny.yaml:\d+"):
        load_text(text_of("ask 1 to jump", actions=actions)).start().moves()
    with pytest.raises(Fault) as real:
        load_text(text_of("ask 1 to leap", actions=actions)).start().play("leap")
    assert "trial" not in str(real.value)


def test_a_refusal_lists_only_actions_that_are_legal():
    state = load_text(text_of("bag = [red, green]\nask 1 to pay or grab otherwise rest", **OFFERS))
    with pytest.raises(IllegalMove, match=r"Choose from: grab\.$"):
        state.start().play("rest")


def test_one_preference_serves_several_actions():
    sections = {
        "actions": "{low: {choose: {x: 1..3}}, high: {choose: {y: Colour, x: 4..6}}}",
        "bots": "{keen: {prefers: {low or high: x}}}",
    }
    game = load_text(text_of("ask 1 to low or high", **sections), bots=(("keen", {}),))
    ranges = {a.name: (score.low, score.high) for a, score in game.program.bots[0].prefers.items()}
    assert ranges == {"low": (1, 3), "high": (4, 6)}
    text = text_of("ask 1 to low or high", **sections).replace("or high: x", "or «hihg»: x")
    with pytest.raises(RulesError) as problem:
        load_text(text)
    assert marked(text) in [each.span[1:] for each in problem.value.diagnostics]


@pytest.mark.parametrize(
    "code", ["n += 1", "if secret > 0: ask 1 to rest", "bag = [red, red, red]"]
)
def test_checking_finds_as_much_as_loading_where_cards_say_the_same(code):
    cards = "".join(f"\n      {name}: {{effect: '{code}'}}" for name in ("ace", "king", "queen"))
    components = f"\n  Colour: [red, green]\n  Card:\n    steps: [effect]\n    items:{cards}"
    flow = "let card = chance Card\ncard.effect()"
    game = load_text(text_of(flow, **OFFERS | {"components": components}))
    assert Draft(game.rules, Options()).warnings == game.warnings
    assert len(game.warnings) == (0 if code == "n += 1" else 3)


def test_a_counter_that_a_trial_does_not_need_overflows_only_when_the_move_is_played():
    do = r"hat[a1] = red\nn += 4\nif n > 1:\n  hat[a1] = hat[a1]"
    spare = do.replace("hat[a1] = hat[a1]", "add red to bag")
    actions = '{jump: {require: {hatted: "after(hat[a1] == red)"}, do: "%s"}}'
    state = load_text(text_of("ask 1 to jump", actions=actions % spare)).start()
    assert [str(move) for move in state.moves()] == ["jump"]
    with pytest.raises(Fault, match="comes to 4"):
        state.play("jump")
    with pytest.raises(Fault, match="in a trial"):
        load_text(text_of("ask 1 to jump", actions=actions % do)).start().moves()
