import copy
import random
from functools import cache

import numpy
import pyspiel
import pytest
from adapted_games import deep_unless, elsewhere, written
from open_spiel.python import rl_environment
from open_spiel.python.algorithms import (
    cfr,
    expected_game_score,
    exploitability,
    generate_playthrough,
    get_all_states,
    mcts,
    minimax,
    tabular_qlearner,
)
from open_spiel.python.observation import INFO_STATE_OBS_TYPE, make_observation

import interpreter

load = cache(interpreter.load)
KINDS = pyspiel.GameType.Utility


def adapted(name, rewards=None, recall=None, engine="native", **options):
    game = interpreter.load(name, **options) if options else load(name)
    return interpreter.adapters.openspiel.game(game, rewards=rewards, recall=recall, engine=engine)


@pytest.mark.parametrize("name", ["tictactoe", "kuhnpoker"])
def test_random_sim_test_with_serialisation(name):
    pyspiel.random_sim_test(adapted(name), num_sims=2, serialize=True, verbose=False)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("pig", {"parameters": {"target": 10}}),
        ("goofspiel", {}),
        ("sandcastle", {}),
        deep_unless(False, "kleinemagier", {"players": 3}),
        deep_unless(False, "hexherbei", {"limits": interpreter.Limits(game_moves=150)}),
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


def test_a_private_observer_sees_the_card_and_no_bet():
    game, kind = adapted("kuhnpoker"), {"perfect_recall": False, "public_info": False}
    deals = [
        (first, second, *bets) for first in range(3) for second in range(2) for bets in ((), (1,))
    ]
    seen = {observed(game, dealt(game, *deal), 0, **kind) for deal in deals}
    assert len({tensor for _, tensor in seen}) == len(seen) == 3
    assert min(seen)[0] == '{"seat": 0, "state": {"card": ["jack", null]}}'


def test_openspiel_writes_a_playthrough():
    text = generate_playthrough.playthrough(str(adapted("kuhnpoker")), [2, 0, 1, 3], seed=1)
    assert "Returns() = [2, -2]" in text


def test_a_public_observer_lacks_a_seats_own_view_entries():
    game = adapted("hexherbei", engine="reference")
    kind = {"perfect_recall": False, "private_info": pyspiel.PrivateInfoType.NONE}
    assert "your_ball" not in observed(game, game.new_initial_state(), 0, **kind)[0]


@pytest.mark.parametrize(
    "kind", [{"public_info": False}, {"private_info": pyspiel.PrivateInfoType.ALL_PLAYERS}]
)
def test_an_observer_that_cannot_be_honoured_is_refused(kind):
    with pytest.raises(ValueError, match="use "):
        make_observation(
            adapted("kuhnpoker"), pyspiel.IIGObservationType(perfect_recall=True, **kind)
        )


def test_a_state_and_its_game_travel_to_a_process_that_has_imported_nothing():
    state = dealt(adapted("kuhnpoker", rewards="wins"), 2, 0, 1)
    code = """
state, game = sent
seen = state.history(), state.information_state_string(1), state.information_state_tensor(1)
state.apply_action(3)
answer = seen, state.returns(), game.get_type().short_name, state
"""
    seen, returns, name, back = elsewhere(code, (state, state.get_game()))
    own = state.information_state_string(1), state.information_state_tensor(1)
    assert seen == ([2, 0, 1], *own)
    assert returns == back.returns() == [1, -1]  # the king's bet is called
    assert name == state.get_game().get_type().short_name


@pytest.mark.deep
def test_a_serialised_state_finds_its_game_whatever_was_loaded_first():
    state = dealt(adapted("kuhnpoker"), 2, 0, 1)
    code = """
import interpreter, pyspiel
for name in ("tictactoe", "kuhnpoker"):
    interpreter.adapters.openspiel.game(interpreter.load(name), engine="reference")
game, state = pyspiel.deserialize_game_and_state(sent)
legal = [*map(state.action_to_string, state.legal_actions())]
answer = game.get_type().long_name, str(state), legal
"""
    text = pyspiel.serialize_game_and_state(state.get_game(), state)
    assert elsewhere(code, text) == ("Kuhn poker", str(state), ["fold", "call"])


def test_a_name_stands_for_the_rules_and_the_options(tmp_path):
    def name(path="pig", **options):
        return adapted(path, engine="reference", **options).get_type().short_name

    text = load("pig").rules.sources[0].text
    (same := tmp_path / "same.yaml").write_text(text)
    (other := tmp_path / "pig.yaml").write_text(text.replace("1..6", "1..4"))
    assert name() == name(same) == name(rewards="wins") and name().startswith("rulesrun_pig_")
    options = {"players": 3}, {"parameters": {"target": 9}}, {"rewards": "scores"}, {"recall": 2}
    assert len({name(), name(other), *(name(**each) for each in options)}) == 6
    assert pyspiel.load_game(name(players=3)).num_players() == 3


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy])
def test_a_copy_is_independent(duplicate):
    state = dealt(adapted("kuhnpoker"), 0, 0)
    (twin := duplicate(state)).apply_action(1)
    assert (state.history(), state.current_player()) == ([0, 1], 0)
    assert (twin.history(), twin.current_player()) == ([0, 1, 1], 1)


@pytest.mark.parametrize(
    ("name", "rewards", "kind"),
    [
        ("othello", "wins", KINDS.ZERO_SUM),
        ("kalah", "wins", KINDS.ZERO_SUM),
        ("go", "wins", KINDS.ZERO_SUM),
        ("leducpoker", "scores", KINDS.ZERO_SUM),
        ("kalah", "scores", KINDS.GENERAL_SUM),
        ("goofspiel", "wins", KINDS.GENERAL_SUM),  # equal scores share the win
    ],
)
def test_zero_sum_where_it_is_so(name, rewards, kind):
    assert adapted(name, rewards, engine="reference").get_type().utility == kind


@pytest.mark.parametrize(
    ("ending", "ties", "is_zero_sum"),
    [
        ("if pile[1] == pile[2]: draw", "", True),
        ("if pile[2] != pile[1]: finish; draw", "", True),
        ("if pile[1] <= pile[2]: win 2", "", True),
        ("pile[1] = 0", ", ties: player.number", True),
        ("pile[1] = 0", "", False),
        ("pile[1] = 0", ", ties: player.number > 2", False),
        ("if pile[1] == pile[2]: finish; draw", "", False),
        ("if pile[1] < pile[2]: win 2", "", False),
        ("if pile[1] == pile[2] + 1: draw", "", False),
        ("if pile[1] == spare[2]: draw", "", False),
        ("if pile[1] == pile[2]: draw; pile[1] = 5", "", False),
        ("if pile[1] == 5: finish; if pile[1] == pile[2]: draw", "", False),
    ],
)
def test_a_tie_is_ruled_out_only_where_there_is_none(
    tmp_path, monkeypatch, ending, ties, is_zero_sum
):
    rules = f"""
state: {{pile: 0..9 per Player, spare: 0..9 per Player}}
actions: {{take: {{choose: {{n: 0..9}}, do: "pile[player] = n"}}}}
result: {{score: "pile[player]"{ties}}}
flow: |
  ask 1 to take
  ask 2 to take
  """ + ending.replace("; ", "\n  ")
    game = written(tmp_path, rules)
    searched = interpreter.adapters.openspiel.game(game, rewards="wins", engine="reference")
    ends = (dealt(searched, a, b).returns() for a in range(10) for b in range(10))
    assert all(sum(each) == 0 for each in ends) == is_zero_sum
    monkeypatch.setattr("interpreter.adapters.survey.SMALL_GAME", 0)
    proved = interpreter.adapters.openspiel.game(game, rewards="wins", engine="reference")
    assert (proved.get_type().utility == KINDS.ZERO_SUM) == is_zero_sum


def test_openspiel_s_transform_makes_any_game_zero_sum():
    game = pyspiel.load_game(f"zerosum(game={adapted('goofspiel')})")
    assert game.get_type().utility == KINDS.ZERO_SUM
    returns = dealt(game, *[0, -1, 0] * 13).returns()
    assert returns[0] == -returns[1] != 0


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("kuhnpoker", {}, 12),
        deep_unless(False, "leducpoker", {}, 936),
        deep_unless(False, "liarsdice", {"parameters": {"sides": 3}}, 192),
    ],
)
def test_the_tensor_tells_the_same_information_states_apart_as_the_string(name, options, expected):
    game = adapted(name, **options)
    states = get_all_states.get_all_states(game, include_terminals=False).values()
    pairs = {(s.information_state_string(), tuple(s.information_state_tensor())) for s in states}
    assert [len(pairs), *(len(set(side)) for side in zip(*pairs, strict=True))] == [expected] * 3
    assert game.get_type().provides_information_state_tensor


def test_the_tensor_holds_the_latest_moments_and_events():
    game = adapted("tictactoe", recall=2)
    state, observer = game.new_initial_state(), make_observation(game, INFO_STATE_OBS_TYPE)
    views = []
    for cell in (4, 0, 8):
        state.apply_action(cell)
        views.insert(0, state.observation_tensor(0))
    observer.set_from(state, 0)
    assert observer.dict["observations"].tolist() == views[:2]
    # How long ago; the one kind of event; who; which cell.
    assert observer.dict["events"].tolist() == [
        [0, 1, *[1, 0], *numpy.eye(9)[8]],
        [1, 1, *[0, 1], *numpy.eye(9)[0]],
    ]
    assert state.information_state_tensor(0) == observer.tensor.tolist()


@pytest.mark.parametrize("recall", [0, 1.5, "all"])
def test_a_bad_recall(recall):
    with pytest.raises(ValueError, match="`recall` is a whole number"):
        adapted("kuhnpoker", recall=recall)


def test_legal_moves_that_betray_a_secret_belong_to_the_information_state(tmp_path):
    rules = """
state: {most: {type: 1..3, seen_by: nobody}}
actions: {bid: {choose: {n: 1..3}, require: {low: n <= most}, do: win player}}
flow: |
  most = chance 1..3
  ask 1 to bid
"""
    game = interpreter.adapters.openspiel.game(written(tmp_path, rules), engine="reference")
    assert len({dealt(game, most).information_state_string() for most in range(3)}) == 3


def test_alpha_beta_values_an_ending_of_a_scored_game():
    game = adapted("kalah", "wins", engine="reference", parameters={"seeds_per_house": 1})
    state = game.new_initial_state()
    for _ in range(9):
        state.apply_action(state.legal_actions()[0])

    def value(state):
        if state.is_terminal():
            return state.returns()[0]
        best = min if state.current_player() else max
        return best(value(state.child(action)) for action in state.legal_actions())

    assert minimax.alpha_beta_search(game, state, maximizing_player_id=0)[0] == value(state)


@pytest.mark.parametrize("language", ["python", "c++"])
def test_mcts_blocks_a_line(language):
    game = adapted("tictactoe")
    state = game.new_initial_state()
    for cell in (0, 4, 1):
        state.apply_action(cell)
    if language == "python":
        rng = numpy.random.RandomState(1)
        bot = mcts.MCTSBot(game, 2, 300, mcts.RandomRolloutEvaluator(1, rng), random_state=rng)
    else:
        bot = pyspiel.MCTSBot(
            game, pyspiel.RandomRolloutEvaluator(1, 1), 2, 300, 10, True, 1, False
        )
    # The C++ `step` lets go of Python's lock, which no game written in Python survives.
    assert bot.step_with_policy(state)[1] == 2


@pytest.mark.deep
def test_q_learning_finds_that_a_king_calls_and_a_jack_folds():
    env = rl_environment.Environment(adapted("kuhnpoker"))
    env.seed(1)
    numpy.random.seed(1)
    rng, learner = random.Random(1), tabular_qlearner.QLearner(player_id=1, num_actions=4)
    for _ in range(600):
        step = env.reset()
        while not step.last():
            if step.current_player() == 0:
                step = env.step([rng.choice(step.observations["legal_actions"][0])])
            else:
                step = env.step([learner.step(step).action])
        learner.step(step)
    for deal, answer in (((0, 1), "call"), ((2, 0), "fold")):
        env.set_state(state := dealt(env.game, *deal, 1))
        chosen = learner.step(env.get_time_step(), is_evaluation=True).action
        assert state.action_to_string(chosen) == answer


def test_a_learner_of_an_open_game_gets_the_view():
    env = rl_environment.Environment(adapted("tictactoe"))
    assert env.observation_spec()["info_state"] == (2 * 3 + 9 * 3,)
