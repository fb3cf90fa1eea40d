"""`resample_from_infostate`, and OpenSpiel's own information-set search on top of it."""

import random
from collections import Counter
from functools import cache

import numpy
import pyspiel
import pytest
from adapted_games import deep_unless
from open_spiel.python.algorithms import ismcts, mcts

import interpreter


@cache
def adapted(name):
    return interpreter.adapters.openspiel.game(interpreter.load(name))


def after(name, moves):
    state = adapted(name).new_initial_state()
    for move in moves.split(", "):
        state.apply_action(state.string_to_action(move))
    return state


def samples(state, seat, count):
    sampler = pyspiel.UniformProbabilitySampler(1, 0.0, 1.0)
    return [state.resample_from_infostate(seat, sampler) for _ in range(count)]


@pytest.mark.deep
def test_the_other_card_is_either_of_the_two_whichever_it_truly_is():
    found = [
        [tuple(each.history()) for each in samples(after("kuhnpoker", deal), 1, 300)]
        for deal in ("chance jack, chance queen, bet", "chance king, chance queen, bet")
    ]
    assert found[0] == found[1]
    counts = Counter(found[0])
    assert set(counts) == {(0, 1, 1), (2, 1, 1)} and min(counts.values()) > 110


@pytest.mark.parametrize(
    "name",
    [
        deep_unless(name == "kuhnpoker", name)
        for name in ("kuhnpoker", "goofspiel", "liarsdice", "crazyeights", "traitors")
    ],
)
def test_a_seat_cannot_tell_a_sample_from_the_truth(name):
    state, rng, differed = adapted(name).new_initial_state(), random.Random(1), False
    while not state.is_terminal() and state.move_number() < 30:
        state.apply_action(rng.choice(state.legal_actions()))
        seat = state.move_number() % state.num_players()
        for other in samples(state, seat, 3):
            assert other.information_state_string(seat) == state.information_state_string(seat)
            assert other.information_state_tensor(seat) == state.information_state_tensor(seat)
            differed |= other.history() != state.history()
    assert differed


def test_without_secrets_a_sample_is_a_copy():
    state = after("tictactoe", "mark b2")
    (other,) = samples(state, 1, 1)
    assert other is not state and other.history() == [4]
    with pytest.raises(ValueError, match="no seat 2"):
        samples(state, 2, 1)


def searcher(game, simulations):
    rng = numpy.random.RandomState(1)
    bot = ismcts.ISMCTSBot(
        game, mcts.RandomRolloutEvaluator(1, rng), 4, simulations, random_state=rng
    )
    bot.set_resampler(lambda state, seat: state.resample_from_infostate(seat, rng.uniform))
    return bot


@pytest.mark.parametrize(("card", "answer"), [("king", "call"), ("jack", "fold")])
def test_is_mcts_answers_a_bet_by_its_own_card(card, answer):
    state = after("kuhnpoker", f"chance queen, chance {card}, bet")
    bot = ismcts.ISMCTSBot(state.get_game(), mcts.RandomRolloutEvaluator(), 2, 50)
    assert state.action_to_string(bot.step(state)) == answer


@pytest.mark.deep
def test_is_mcts_takes_chips_from_a_random_player_at_leduc_poker():
    game, rng, won = adapted("leducpoker"), random.Random(1), 0
    bot = searcher(game, 25)
    for hand in range(200):
        state, seat = game.new_initial_state(), hand % 2
        while not state.is_terminal():
            if state.is_chance_node():
                action = rng.choices(*zip(*state.chance_outcomes(), strict=True))[0]
            elif state.current_player() == seat:
                action = bot.step(state)
            else:
                action = rng.choice(state.legal_actions())
            state.apply_action(action)
        won += state.returns()[seat]
    assert won / 200 > 0.4  # a random player takes 0, give or take 0.3
