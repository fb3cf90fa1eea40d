import pyspiel
import pytest
from open_spiel.python.algorithms import cfr, expected_game_score, exploitability
from open_spiel.python.observation import make_observation

import interpreter


def adapted(name, **options):
    return interpreter.adapters.openspiel.game(interpreter.load(name, **options))


@pytest.mark.parametrize("name", ["tictactoe", "kuhnpoker"])
def test_random_sim_test_with_serialisation(name):
    pyspiel.random_sim_test(adapted(name), num_sims=2, serialize=True, verbose=False)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("pig", {"parameters": {"target": 10}}),
        ("goofspiel", {}),
        ("sandcastle", {}),
        ("kleinemagier", {"players": 3}),
        ("hexherbei", {"limits": interpreter.Limits(game_moves=150)}),
    ],
)
def test_random_sim_test(name, options):
    pyspiel.random_sim_test(adapted(name, **options), num_sims=1, serialize=False, verbose=False)


def test_cfr_solves_kuhn_poker():
    game = adapted("kuhnpoker")
    solver = cfr.CFRPlusSolver(game)
    for _ in range(100):
        solver.evaluate_and_update_policy()
    policy = solver.average_policy()
    assert len(policy.state_lookup) == 12
    value = expected_game_score.policy_value(game.new_initial_state(), [policy] * 2)
    assert value[0] == pytest.approx(-1 / 18, abs=1e-3)
    assert exploitability.exploitability(game, policy) < 0.005


def test_what_a_game_says_of_itself():
    kinds = pyspiel.GameType
    board, poker, together = (adapted(n).get_type() for n in ("nim", "kuhnpoker", "sandcastle"))
    assert board.information == kinds.Information.PERFECT_INFORMATION
    assert board.chance_mode == kinds.ChanceMode.DETERMINISTIC
    assert poker.information == kinds.Information.IMPERFECT_INFORMATION
    assert board.utility == poker.utility == kinds.Utility.ZERO_SUM
    assert together.utility == kinds.Utility.GENERAL_SUM


def observed(game, state, player, **kind):
    observer = make_observation(game, pyspiel.IIGObservationType(**kind))
    observer.set_from(state, player)
    return observer.string_from(state, player), observer.tensor.tobytes()


def dealt(game, *picks):
    state = game.new_initial_state()
    for pick in picks:
        state.apply_action(state.legal_actions()[pick])
    return state


@pytest.mark.parametrize("recall", [False, True])
def test_a_public_observer_sees_no_card(recall):
    game, kinds = adapted("kuhnpoker"), pyspiel.PrivateInfoType
    states = [dealt(game, first, second, 1) for first in range(3) for second in range(2)]
    seen = {
        private: {
            observed(game, state, player, perfect_recall=recall, private_info=private)
            for state in states
            for player in (0, 1)
        }
        for private in (kinds.NONE, kinds.SINGLE_PLAYER)
    }
    assert [len(each) for each in seen.values()] == [1, 3 * 2]  # three cards, in either seat
    checked = observed(
        game, dealt(game, 0, 0, 0), 0, perfect_recall=recall, private_info=kinds.NONE
    )
    assert checked not in seen[kinds.NONE]


def test_a_public_observer_lacks_a_seats_own_view_entries():
    game = adapted("hexherbei")
    kind = {"perfect_recall": False, "private_info": pyspiel.PrivateInfoType.NONE}
    assert "your_ball" not in observed(game, game.new_initial_state(), 0, **kind)[0]


@pytest.mark.parametrize(
    "kind", [{"public_info": False}, {"private_info": pyspiel.PrivateInfoType.ALL_PLAYERS}]
)
def test_an_observer_that_cannot_be_honoured_is_refused(kind):
    with pytest.raises(ValueError, match="use "):
        make_observation(
            adapted("kuhnpoker"), pyspiel.IIGObservationType(perfect_recall=False, **kind)
        )
