"""A choice among very many subsets is played without a list, alike on both engines."""

import json
import pickle
from itertools import product

import pytest
from agreement import SEED, reference_trace, same_moves, seated, written

from interpreter.diagnostics import Fault, IllegalMove
from interpreter.engine.unlisted import Unlisted
from interpreter.play.lineup import Lineup
from interpreter.play.picking import abridged
from interpreter.play.timeline import Timeline
from interpreter.program import pools
from interpreter.terminal.choosing import Chooser
from interpreter.terminal.looks import Looks

CARDS = "abcdefghijklmnopqrst"
WORTH = "sum(k.number for k in cards)"


def dealt(folder, actions, hand=CARDS, flow=None, bots=None, **limits):
    document = {
        "format": 1,
        "name": "Hands",
        "players": 2,
        "components": {"Card": sorted(set(hand))},
        "state": {"hand": {"type": "list of 20 Card", "start": [*hand]}},
        "actions": actions,
        "flow": flow or f"ask 1 to {' or '.join(actions)}\nask 2 to {' or '.join(actions)}",
    }
    return written(folder, json.dumps(document | ({"bots": bots} if bots else {})), **limits)


def paying(rule=None, sizes="0..20"):
    require = {"require": {"price": {"rule": rule, "because": "Wrong price."}}} if rule else {}
    return {"pay": {"choose": {"cards": f"subsets(hand, {sizes})"}, **require}}


MIXED = {
    "free": {"choose": {"n": "1..2", "cards": "subsets(hand, [0, n, 4])", "m": "n..3"}},
    "rest": {},
    "pay": {
        "choose": {"cards": "subsets(hand, 1..4)", "best": "cards"},
        "require": {"price": f"{WORTH} == 6"},
    },
    "swap": {"choose": {"some": "subsets(hand, 1..2)", "others": "subsets(some, 0..1)"}},
    "never": {"choose": {"cards": "subsets(hand, 2)"}, "require": {"price": f"{WORTH} == 8"}},
}


@pytest.fixture
def never_listed(monkeypatch):
    monkeypatch.setattr(Unlisted, "moves", property(lambda _: pytest.fail("they were listed")))


def test_without_a_list_every_answer_is_that_of_the_list(tmp_path, monkeypatch):
    listed = dealt(tmp_path, MIXED, "cabdcac").start()
    monkeypatch.setattr(pools, "FEW", 0)
    state = dealt(tmp_path, MIXED, "cabdcac").start()
    assert isinstance(listed.offer, list) and isinstance(state.offer, Unlisted)
    assert [*map(state.offer.nth, range(state.offer.count))] == listed.moves() == state.moves()
    assert [state.legal(move.text) for move in listed.moves()] == listed.moves()
    for picked in (each for size in range(4) for each in product(range(4), repeat=size)):
        for action, earlier in (("pay", []), ("free", [2]), ("free", [3]), ("never", [])):
            assert state.picks(action, earlier, picked) == listed.picks(action, earlier, picked)
    reached, waiting = set(), [""]
    while waiting:
        texts = abridged(state, begun := waiting.pop())
        assert texts == abridged(listed, begun)
        for text in texts:
            waiting.append(text) if text.endswith("+") else reached.add(text)
    assert reached == {*map(str, listed.moves())}


@pytest.mark.deep
def test_a_seed_gives_the_games_that_it_gives_with_a_list(tmp_path, monkeypatch):
    game = seated(dealt(tmp_path, MIXED, "cabdcac"))
    wanted = [reference_trace(game, number, False) for number in range(40)]
    monkeypatch.setattr(pools, "FEW", 0)
    game = seated(dealt(tmp_path, MIXED, "cabdcac", choices=9))
    assert [reference_trace(game, number, False) for number in range(40)] == wanted
    assert same_moves(game, 40).faulted == 0


def test_random_draws_from_a_million(tmp_path, never_listed):
    game = seated(dealt(tmp_path, paying()))
    assert game.start().offer.count == 2**20
    assert same_moves(game, 10).faulted == 0


def test_only_a_bot_that_needs_the_list_faults(tmp_path):
    bots = {"keen": {"prefers": {"pay": WORTH}}}
    game = dealt(tmp_path, paying(sizes="0..3"), flow="ask 1 to pay", bots=bots, choices=50)
    assert same_moves(seated(game, "keen", "random"), 4, rotate=True).faulted == 2
    with pytest.raises(Fault, match="seat `random`"):
        game.start().moves()


def test_a_person_picks_from_a_million(tmp_path, never_listed):
    game = dealt(tmp_path, paying(f"{WORTH} >= 200"))  # all twenty are worth 210
    state = pickle.loads(pickle.dumps(game.start()))
    with pytest.raises(IllegalMove, match="Wrong price"):
        state.play("pay a+t")
    with pytest.raises(IllegalMove, match="cannot be chosen"):
        state.play("pay t+t")
    assert state.picks("pay", [], []) == ([*range(20)], None)
    chooser = Chooser(Looks(game), state)
    chooser.answer(" ".join(CARDS[:3:-1]))
    state.play(chooser.answer(""))
    assert state.events(0)[0]["values"]["cards"] == [*CARDS[4:]]


def test_a_pick_is_kept_back_only_once_it_is_known_to_lead_nowhere(tmp_path, never_listed):
    state = dealt(tmp_path, paying(f"{WORTH} == 60")).start()
    assert state.picks("pay", [], [19, 18, 17]).more[:3] == [0, 1, 2]  # 57, and 1 + 2 or 3
    assert state.picks("pay", [], [19, 18, 17, 2]).done is not None
    assert state.picks("pay", [], range(10, 20)) == ([], None)  # only 1,024 are left to try


def test_replaying_spends_what_the_bot_spent(tmp_path, never_listed):
    game = dealt(tmp_path, paying(f"{WORTH} > 5", "0..3"), flow="ask 2 to pay\nask 2 to pay")
    timeline = Timeline(Lineup(game, ["human", "random"]), SEED)
    timeline.finish()
    moves = timeline.moves
    timeline.go_to(moves, 1)
    assert str(timeline.pick()) == moves[1]


def test_with_no_legal_subset_the_flow_goes_on_or_the_steps_run_out(tmp_path):
    actions, flow = paying(f"{WORTH} == 75", "0..4") | {"rest": {}}, "ask 1 to pay otherwise rest"
    assert [*map(str, dealt(tmp_path, actions, flow=flow).start().moves())] == ["rest"]
    with pytest.raises(Fault, match="loop steps"):
        dealt(tmp_path, actions, flow=flow, loop_steps=3_000).start()
