"""Plays seeded random games here and in OpenSpiel, comparing every decision and the result."""

import random

import pytest

import interpreter

pyspiel = pytest.importorskip("pyspiel", reason="needs OpenSpiel: install rulesrun[openspiel]")

RANKS = "two three four five six seven eight nine ten jack queen king ace".split()  # noqa: SIM905
SUITS = ["clubs", "diamonds", "hearts", "spades"]
CARDS = [f"{suit}.{rank}" for rank in RANKS for suit in SUITS]  # in OpenSpiel's order


def starts(name, peer_name, games, peer_parameters=None, **options):
    """For each game: our state, OpenSpiel's, and a generator."""
    game = interpreter.load(name, **options)
    peer_game = pyspiel.load_game(peer_name, peer_parameters or {})
    for seed in range(games):
        yield game.start(), peer_game.new_initial_state(), random.Random(seed)


def step(state, peer, rng, spell):
    """One move in both. `spell` turns OpenSpiel's state, action and its text into our text."""
    theirs = {spell(peer, a, peer.action_to_string(a)): a for a in peer.legal_actions()}
    assert sorted(theirs) == sorted(map(str, state.moves()))
    if peer.is_chance_node():
        odds = {theirs[str(move)]: float(chance) for move, chance in state.odds().items()}
        assert odds == pytest.approx(dict(peer.chance_outcomes()))
    else:
        assert state.actor == peer.current_player()
    text = rng.choice(sorted(theirs))
    state.play(text)
    peer.apply_action(theirs[text])
    return text


def assert_same_winners(state, peer):
    assert state.over
    assert state.winners == [seat for seat, got in enumerate(peer.returns()) if got > 0]


def play_out(state, peer, rng, spell):
    while not peer.is_terminal():
        step(state, peer, rng, spell)
    assert_same_winners(state, peer)


def tic_tac_toe(peer, action, text):
    return f"mark {'abc'[action % 3]}{action // 3 + 1}"


def connect_four(peer, action, text):
    return f"drop {action + 1}"


def breakthrough(peer, action, text):
    """OpenSpiel's first player starts at the top."""
    top = peer.get_game().get_parameters()["rows"] + 1
    return f"move {text[0]}{top - int(text[1])} {text[2]}{top - int(text[3])}"


def othello(peer, action, text):
    return text if text == "pass" else f"place {text}"


def nim(peer, action, text):
    return "take " + " ".join(part.partition(":")[2] for part in text.rstrip(";").split(","))


def pig(peer, action, text):
    return f"chance {action + 1}" if peer.is_chance_node() else text


def kalah(peer, action, text):
    return f"sow a{action}" if action < 7 else f"sow b{action - 7}"


@pytest.mark.parametrize(
    ("name", "peer_name", "spell", "games", "theirs", "ours"),
    [
        ("tictactoe", "tic_tac_toe", tic_tac_toe, 100, {}, {}),
        ("connectfour", "connect_four", connect_four, 60, {}, {}),
        ("connectfour", "connect_four", connect_four, 60, *[{"columns": 5, "rows": 4}] * 2),
        ("breakthrough", "breakthrough", breakthrough, 15, {}, {}),
        ("breakthrough", "breakthrough", breakthrough, 40, *[{"columns": 2, "rows": 5}] * 2),
        ("othello", "othello", othello, 25, {}, {}),
        ("nim", "nim", nim, 50, {}, {}),
        ("nim", "nim", nim, 20, {"pile_sizes": "4;9"}, {"piles": [4, 9]}),
        ("pig", "pig", pig, 30, {}, {}),
        ("pig", "pig", pig, 30, {"winscore": 10}, {"target": 10}),
        ("kalah", "mancala", kalah, 100, {}, {}),
    ],
)
def test_move_for_move(name, peer_name, spell, games, theirs, ours):
    for each in starts(name, peer_name, games, theirs, parameters=ours):
        play_out(*each, spell)


def test_kuhn_poker():
    def spell(peer, action, text):
        if peer.is_chance_node():
            return "chance " + ["jack", "queen", "king"][action]
        return (["fold", "call"] if 1 in peer.history()[2:] else ["check", "bet"])[action]

    for state, peer, rng in starts("kuhnpoker", "kuhn_poker", 150):
        play_out(state, peer, rng, spell)
        assert state.scores == peer.returns()


def test_draughts():
    """OpenSpiel calls a draw after 40 moves with no capture, which is always before we do."""

    def spell(peer, action, text):
        verb = "jump" if abs(int(text[1]) - int(text[3])) == 2 else "move"
        return f"{verb} {text[:2]} {text[2:]}"

    decided = 0
    for state, peer, rng in starts("draughts", "checkers", 30):
        moves = []
        while not peer.is_terminal():
            moves.append(step(state, peer, rng, spell))
        if any(peer.returns()):
            assert_same_winners(state, peer)
            decided += 1
        else:
            assert all(move.startswith("move") for move in moves[-40:])
    assert decided > 20


@pytest.mark.parametrize(("size", "swap", "games"), [(11, False, 6), (4, True, 150)])
def test_hex(size, swap, games):
    swapping = size * size

    def spell(peer, action, text):
        if action == swapping:
            return "swap"
        row, column = divmod(action, size)
        return f"place {chr(ord('a') + column)}{row + 1}"

    theirs, ours = {"board_size": size, "swap": swap}, {"size": size, "swap_rule": swap}
    for each in starts("hex", "hex", games, theirs, parameters=ours):
        play_out(*each, spell)


@pytest.mark.parametrize("players", [2, 3])
def test_goofspiel(players):
    """OpenSpiel plays the last round, where nobody has a choice, by itself."""
    theirs = {"players": players, "returns_type": "total_points"}
    for state, peer, rng in starts("goofspiel", "goofspiel", 30, theirs, players=players):
        while not peer.is_terminal():
            step(state, peer, rng, lambda peer, action, text: f"chance {action + 1}")
            hands = [peer.legal_actions(seat) for seat in range(players)]
            bids = [rng.choice(hand) for hand in hands]
            choose_at_once(state, hands, bids, lambda card: f"bid {card + 1}")
            peer.apply_actions(bids)
        for _ in range(1 + players):
            (only,) = state.moves()
            state.play(only)
        assert state.over
        assert state.scores == peer.returns()


def choose_at_once(state, hands, picks, spell):
    for seat, (hand, pick) in enumerate(zip(hands, picks, strict=True)):
        assert state.actor == seat
        assert sorted(map(str, state.moves())) == sorted(map(spell, hand))
        state.play(spell(pick))


def deal(state, peer, rng, seats, stacked=False):
    """OpenSpiel deals to `seats` in that order, and we deal each hand whole.

    If our deck is `stacked` by a shuffle, the card drawn last is dealt first.
    """
    cards = rng.sample(range(52), len(seats))
    for card in cards:
        peer.apply_action(card)
    for _, card in sorted(zip(seats, cards, strict=True), reverse=stacked):
        state.play(f"chance {CARDS[card]}")


def test_hearts():
    """OpenSpiel's game is one deal, which returns 26 less the points."""
    for state, fresh, rng in starts("hearts", "hearts", 4):
        totals, deals = [0] * 4, 0
        while max(totals) < 100:
            peer = fresh.clone()
            direction = ["Left", "Right", "Across", "No Pass"][deals % 4]
            peer.apply_action(peer.string_to_action(direction))
            deal(state, peer, rng, [0, 1, 2, 3] * 13, stacked=True)
            if direction != "No Pass":
                pass_cards(state, peer, rng)
            while not peer.is_terminal():
                step(state, peer, rng, lambda peer, card, text: f"play {CARDS[card]}")
            totals = [had + 26 - got for had, got in zip(totals, peer.returns(), strict=True)]
            deals += 1
            assert state.view(0)["state"]["score"] == totals
        assert state.over
        assert state.winners == [seat for seat in range(4) if totals[seat] == min(totals)]


def pass_cards(state, peer, rng):
    """There, each seat picks its three cards in a row. Here, all pick one card, three times."""
    hands, picks = [], []
    for _ in range(12):
        hands.append(peer.legal_actions())
        picks.append(rng.choice(hands[-1]))
        peer.apply_action(picks[-1])
    for n in range(3):
        choose_at_once(state, hands[n::3], picks[n::3], lambda card: f"pass {CARDS[card]}")


@pytest.mark.deep
@pytest.mark.parametrize("players", [2, 5])
def test_crazy_eights(players):
    """OpenSpiel values the cards left in hand differently, so only the winner is compared."""

    def spell(peer, action, text):
        if action < 52:
            return ("chance " if peer.is_chance_node() else "play ") + CARDS[action]
        return ["draw", "pass", *(f"name {suit}" for suit in SUITS)][action - 52]

    theirs = {"players": players, "reshuffle": True, "max_turns": 100000}
    options = {"players": players, "parameters": {"draw_limit": 5, "draw_freely": True}}
    for state, peer, rng in starts("crazyeights", "crazy_eights", 15, theirs, **options):
        peer.apply_action(52 + players - 1)  # the last seat deals
        deal(state, peer, rng, [*range(players)] * (7 if players == 2 else 5))
        starter = rng.choice(state.moves())
        state.play(starter)
        peer.apply_action(CARDS.index(str(starter).split()[1]))
        while not peer.is_terminal():
            step(state, peer, rng, spell)
        assert state.over
        assert state.winners == [peer.returns().index(0)]
