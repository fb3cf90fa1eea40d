import copy
import json
import pickle
from collections import Counter
from fractions import Fraction

import pytest
from tiny import load_text, text_of

import interpreter
from interpreter.program import streams


def play(state, *moves):
    for move in moves:
        state.play(move)
    return state


def test_the_generator_is_splitmix64():
    """The first outputs from state 1234567, as published with the algorithm."""
    state, outputs = 1234567, []
    for _ in range(3):
        state, output = streams.below(state, 2**64)
        outputs.append(output)
    assert outputs == [6457827717110365317, 3203168211198807973, 9817491932198370423]


def test_streams_differ_by_seed_game_and_seat():
    starts = {streams.stream(s, g, n) for s in range(9) for g in range(9) for n in range(65)}
    assert len(starts) == 9 * 9 * 65


def test_a_game_from_start_to_end():
    state = interpreter.load("tictactoe.yaml").start()
    assert (state.actor, state.odds(), state.winners) == (0, {}, [])
    assert [str(move) for move in state.moves()][:4] == ["mark a1", "mark b1", "mark c1", "mark a2"]
    play(state, "mark a1", " MARK  a2 ", "mark b1", "mark b2")
    twins = [state.copy(), copy.deepcopy(state)]
    state.play("mark c1")
    assert (state.over, state.actor, state.winners, state.scores) == (True, None, [0], [1, 0])
    assert state.moves() == []
    assert not any(twin.over for twin in twins)
    with pytest.raises(interpreter.IllegalMove, match="over"):
        state.play("mark c3")


def test_keys_ignore_the_way_there_and_dead_locals():
    game = load_text(text_of("let x = chance 1..6\nn = x % 2\nask 1 to go", actions="{go: {}}"))
    keys = [play(game.start(), str(die)).key() for die in range(1, 7)]
    assert keys == keys[:2] * 3
    assert keys[0] != keys[1]
    game = load_text(text_of("let x = chance 1..3\nask 1 to go\nn = x", actions="{go: {}}"))
    assert len({play(game.start(), move).key() for move in game.start().moves()}) == 3


def test_odds_follow_how_often_a_value_occurs():
    state = load_text(text_of("let x = chance [2, 3, 2, 2]")).start()
    assert state.actor == interpreter.CHANCE
    odds = {str(move): chance for move, chance in state.odds().items()}
    assert odds == {"chance 2": Fraction(3, 4), "chance 3": Fraction(1, 4)}


def outcomes(state, name, chance=Fraction(1)):
    if state.over:
        return Counter({json.dumps(state.view(0)["state"][name]): chance})
    branches = (outcomes(play(state.copy(), m), name, chance * p) for m, p in state.odds().items())
    return sum(branches, Counter())


@pytest.mark.parametrize(
    ("kind", "rule", "layouts"),
    [
        ("1..4 per Cell", "distinct(x)", 24),
        ("0..2 per Cell", "sum(x) == 2", 10),
        ("optional 1..2 per Cell", "count(v for v in x if v == none) == 3", 8),
        ("optional Colour per 1..2", "distinct(x)", 6),
    ],
)
def test_arrange_is_exactly_uniform(kind, rule, layouts):
    setup = f"{{constraints: {{c: '{rule}'}}, do: arrange x}}"
    found = outcomes(load_text(text_of(state=f"{{x: {kind}}}", setup=setup)).start(), "x")
    assert list(found.values()) == [Fraction(1, layouts)] * layouts


def test_shuffle_is_exactly_uniform():
    state = "{x: {type: list of 4 1..3, start: [1, 1, 2, 3]}}"
    found = outcomes(load_text(text_of("shuffle x", state=state)).start(), "x")
    assert list(found.values()) == [Fraction(1, 12)] * 12


@pytest.mark.parametrize(
    ("flow", "result", "winners", "said"),
    [
        ("win [1, 3]", None, [0, 2], "Player 1 and Player 3 share the win."),
        ("lose 2", None, [0, 2], "Player 1 and Player 3 share the win."),
        ("lose everyone", None, [], "Everyone loses."),
        ("n = 1", None, [], "The game is a draw."),
        ("finish\nwin 1", "player.number", [2], "Player 3 wins."),
        ("n = 1", "{score: player.number // 3, best: lowest}", [0, 1], "share"),
        ("win 1", "player.number", [0], "Player 1 wins."),
    ],
)
def test_outcomes(flow, result, winners, said):
    state = load_text(text_of(flow, players=3, **({"result": result} if result else {}))).start()
    assert state.winners == winners
    assert said in state.outcome()


def test_a_setup_that_breaks_its_constraints_faults():
    with pytest.raises(interpreter.Fault, match="`high` does not hold"):
        load_text(text_of(setup="{constraints: {high: n > 1}, do: n = 1}")).start()


def test_the_german_rule_offers_no_dead_end():
    game = interpreter.load("kleinemagier.yaml", 3, ["master-magician-de"], {"track_length": 20})
    state = play(game.start(), "hide raven left.1 red", "hide owl middle.1 yellow")
    assert {move.text.split()[3] for move in state.moves() if "right" in move.text} == {"green"}
    with pytest.raises(interpreter.IllegalMove, match="one colour stand together"):
        state.play("hide cat right.1 yellow")


@pytest.mark.parametrize(
    ("variant", "moves", "first"),
    [
        ("de", "left.1 red, left.2 yellow", "Hats of one colour stand together"),
        ("de", "left.1 red, left.2 red, left.3 red, right.1 red", "There are three hats"),
        ("en", "left.1 red, left.2 yellow, middle.1 red, middle.2 yellow, right.1 red", "One cog"),
    ],
)
def test_a_refusal_leads_with_the_constraint_that_looks_broken(variant, moves, first):
    state = interpreter.load("kleinemagier.yaml", variants=[f"master-magician-{variant}"]).start()
    animals = ["raven", "owl", "cat", "bat", "frog"]
    with pytest.raises(interpreter.IllegalMove) as refusal:
        for animal, move in zip(animals, moves.split(", "), strict=False):
            state.play(f"hide {animal} {move}")
    assert str(refusal.value).startswith(first) and state.length == moves.count(",")


def test_wording_follows_the_language():
    state = interpreter.load("kleinemagier", language="de-DE").start()
    state.play("hide raven, left.1, red")
    said = "Spieler 1 versteckt den Raben auf links 1, unter einem roten Hut."
    assert [event["text"] for event in state.events(1)] == [said]
    with pytest.raises(interpreter.IllegalMove, match="Dort steht schon ein Hut"):
        state.play("hide owl left.1 green")


def test_a_text_can_name_attributes_and_their_forms():
    parts = "{Colour: [red], Card: {parts: {rank: 1..9, suit: Colour}}}"
    events = "{e: {with: {card: Card}, text: 'the {card.rank} of {card.suit.many}'}}"
    words = "{en: {names: {red: {word: red, many: reds}}}}"
    text = text_of("tell e(Card(7, red))", components=parts, state="{}", events=events, words=words)
    assert load_text(text).start().events(0)[0]["text"] == "The 7 of reds"
    text = text.replace("{card.rank} of {card.suit.many}", "{card}")
    text = text.replace("{red:", "{Card: {word: card, each: '{suit}, {rank}'}, red:")
    assert load_text(text).start().events(0)[0]["text"] == "The red, 7"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"players": 5}, "2 to 4 players"),
        ({"variants": ["master-magician-d"]}, "did you mean `master-magician-de`"),
        ({"parameters": {"star": 3}}, "did you mean `stars`"),
        ({"parameters": {"stars": 100}}, "from 1 to 99"),
        ({"parameters": {"die": ["two", "four"]}}, "one of two, three, symbol"),
        ({"parameters": {"guess_on_target": 1}}, "true or false"),
        ({"language": "sv"}, "no wording in `sv`"),
    ],
)
def test_wrong_options(options, message):
    with pytest.raises(interpreter.RulesError, match=message):
        interpreter.load("kleinemagier.yaml", **options)


def test_a_game_can_be_sent_to_another_process():
    game = interpreter.load("connectfour.yaml", parameters={"columns": 5})
    assert len(pickle.loads(pickle.dumps(game)).start().moves()) == 5


def test_others_cannot_tell_a_racer_s_private_draw_from_waiting():
    actions = "{peek: {seen_by: owner, do: secret = chance 0..3}}"
    game = load_text(text_of("race everyone to peek or wait until n == 1", actions=actions))
    peeking, waiting = (play(game.start(), "seat 1", move) for move in ("peek", "wait"))
    assert (peeking.view(1), peeking.events(1)) == (waiting.view(1), waiting.events(1))


def test_so_can_a_state():
    state = play(interpreter.load("kleinemagier", language="de").start(), "hide owl left.1 red")
    twin = pickle.loads(pickle.dumps(state))
    assert (twin.key(), twin.view(0), twin.events(1)) == (
        state.key(),
        state.view(0),
        state.events(1),
    )
    assert play(twin, "hide cat left.2 green").key() == play(state, "hide cat left.2 green").key()
