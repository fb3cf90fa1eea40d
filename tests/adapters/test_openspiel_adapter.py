import pyspiel
import pytest
from open_spiel.python.algorithms import cfr, expected_game_score, exploitability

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
