"""A `Batch` shows what the reference `State` does, in every row and after every step."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy
import pytest
from adapted_games import BUNDLED, ROOT, deep_unless, written

import interpreter
from interpreter import CHANCE, Batch, Fault, IllegalMove, Limits, native
from interpreter.adapters.rewards import Rewards
from interpreter.engine.actions import Actions
from interpreter.engine.autoplay import Autoplay
from interpreter.engine.vectors import Layout

ARRAYS = "observations", "masks", "actors", "rewards", "done", "truncated"
load = cache(interpreter.load)


def arrays(batch):
    return [getattr(batch, name).tolist() for name in ARRAYS]


def any_legal(batch, rng):
    return [rng.choice(mask.nonzero()[0]) for mask in batch.masks]


def follows_the_reference(game, size=2, steps=100, **options):
    """Gives how many games ended. Chance is that of the same numbered games in `simulate`."""
    batch, rng = Batch(game, size, seed=7, **options), numpy.random.default_rng(1)
    actions, layout = Actions(game.program), Layout(game.program)
    worth = Rewards(game.program, options.get("rewards"))
    seated, numbers = game.changed(bots=(("random", {}),) * game.players), [*range(size)]

    def drawn(auto):
        while auto.state.actor == CHANCE:
            auto.play(auto.pick())
        return auto

    autos, ended = [drawn(Autoplay.start(seated, 7, number)) for number in numbers], 0
    for _ in range(steps):
        for row, state in enumerate(auto.state for auto in autos):
            layout.write(state, state.actor, seen := numpy.zeros(layout.length, "float32"))
            assert batch.actors[row] == state.actor
            assert numpy.array_equal(batch.observations[row], seen)
            assert {*batch.masks[row].nonzero()[0]} == {*map(actions.number, state.moves())}
        batch.step(chosen := any_legal(batch, rng))
        for row, action in enumerate(chosen):
            autos[row].play(batch.action_text(action))
            state = drawn(autos[row]).state
            assert (batch.done[row], batch.truncated[row]) == (state.over, state.truncated)
            assert batch.rewards[row].tolist() == worth(state)
            if state.over:
                numbers[row] += size
                autos[row], ended = drawn(Autoplay.start(seated, 7, numbers[row])), ended + 1
    return ended


@pytest.mark.parametrize(
    "path", [deep_unless(p.stem in ("kuhnpoker", "tictactoe"), p, id=p.stem) for p in BUNDLED]
)
def test_every_bundled_game(path):
    assert follows_the_reference(interpreter.load(path, limits=Limits(game_moves=90)))


@pytest.mark.deep
@pytest.mark.parametrize("name", ["subsets", "offers"])
def test_features_of_the_language(name):
    assert follows_the_reference(interpreter.load(ROOT / f"tests/language/{name}.yaml"), steps=40)


@pytest.mark.parametrize("options", [{"rewards": "wins"}, {"engine": "reference"}])
def test_options(options):
    assert follows_the_reference(load("kuhnpoker"), steps=20, **options) >= 12


def test_without_llvmlite(monkeypatch):
    monkeypatch.setattr(native, "available", lambda: False)
    with pytest.warns(UserWarning, match="llvmlite"):
        assert follows_the_reference(interpreter.load("kuhnpoker"), steps=6)


def test_a_won_game_pays_and_starts_again():
    batch = Batch(load("tictactoe"), size=2)
    first = batch.observations
    for cells in [(0, 0), (3, 3), (1, 1), (4, 4), (2, 8)]:
        assert not batch.done.any()
        batch.step(cells)
    assert batch.done.tolist() == [True, False] and batch.actors.tolist() == [0, 1]
    assert batch.rewards.tolist() == [[1, -1], [0, 0]]
    assert batch.observations[0].tolist() == first[0].tolist()
    assert batch.masks.sum(axis=1).tolist() == [9, 4]


@pytest.mark.parametrize("engine", ["native", "reference"])
@pytest.mark.parametrize(
    ("actions", "error", "message"),
    [
        ([1, 2, 0], IllegalMove, "^Row 2: .*(taken|already)"),
        ([1, 9, 1], IllegalMove, "^Row 1: There is no action 9: they count from 0 to 8"),
        ([-1, 1, 1], IllegalMove, "^Row 0: There is no action -1"),
        ([1, 2**40, 1], IllegalMove, "^Row 1: There is no action 1099511627776"),
        ([1, 2], ValueError, r"the shape \(3,\), not \(2,\)"),
        ([[1], [2], [3]], ValueError, r"not \(3, 1\)"),
        (None, ValueError, r"not \(\)"),
        ([1, [2], 3], ValueError, "make no array"),
        ([1.0, 2.0, 3.0], ValueError, "as integers, not as float64"),
        ([True] * 3, ValueError, "not as bool"),
    ],
)
def test_a_refused_step_loses_nothing(engine, actions, error, message):
    batch, twin = (Batch(load("tictactoe"), 3, engine=engine) for _ in range(2))
    for each in (batch, twin):
        each.step([0, 0, 0])
    with pytest.raises(error, match=message):
        batch.step(actions)
    assert arrays(batch) == arrays(twin)
    for each in (batch, twin):
        each.step(numpy.arange(1, 7, dtype="uint8")[::2])
    assert arrays(batch) == arrays(twin)


@pytest.mark.parametrize("engine", ["native", "reference"])
def test_a_fault_names_its_row_and_loses_nothing(tmp_path, engine):
    rules = """
state: {n: 0..3}
actions: {go: {choose: {by: 1..3}, do: n += by}}
flow: "turns: ask player to go"
"""
    batch = Batch(written(tmp_path, rules), 2, engine=engine)
    batch.step([0, 1])
    with pytest.raises(Fault, match=r"(?s)game.yaml:6.*\b4\b.*in row 1 of the batch"):
        batch.step([1, 1])
    batch.step([0, 0])
    assert batch.observations[:, -1].tolist() == [2, 3]


@pytest.mark.parametrize("engine", ["native", "reference"])
def test_games_that_end_before_a_move_are_passed_over(tmp_path, engine):
    rules = """
parameters: {least: {type: 1..9, default: 6}}
state: {die: 1..6}
actions: {go: {do: win player}}
flow: |
  die = chance 1..6
  if die >= least:
    ask 1 to go
"""
    batch = Batch(written(tmp_path, rules), 20, seed=1, engine=engine)
    assert not batch.done.any()
    batch.step([0] * 20)
    assert batch.rewards.tolist() == [[1, -1]] * 20 and {*batch.observations[:, -1]} == {6}
    with pytest.raises(ValueError, match="1,000 games in a row ended before"):
        Batch(written(tmp_path, rules, parameters={"least": 7}), 2, engine=engine)


@pytest.mark.parametrize(
    "options",
    [
        {"size": 0},
        {"size": 2.5},
        {"size": 10**12},
        {"seed": "1"},
        {"engine": "x"},
        {"rewards": "x"},
    ],
)
def test_bad_options(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        Batch(load("tictactoe"), **options)


def test_a_path_is_no_game():
    with pytest.raises(ValueError, match=r"interpreter\.load"):
        Batch("tictactoe.yaml")


def test_the_arrays_are_the_callers():
    batch = Batch(load("tictactoe"), 1)
    kept = batch.observations
    before = kept.copy()
    batch.masks[:] = False
    batch.step([4])
    assert numpy.array_equal(kept, before)
    batch.masks[:] = True
    with pytest.raises(IllegalMove):
        batch.step([4])


def test_copies_go_on_alike_even_on_threads():
    def played(batch):
        for _ in range(30):
            batch.step(batch.masks.argmax(axis=1))
        return arrays(batch)

    batch = Batch(load("kuhnpoker"), 500)
    played(batch)
    copies = [batch, copy.copy(batch), copy.deepcopy(batch), pickle.loads(pickle.dumps(batch))]
    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(played, copies)
    assert others == [first] * 3
    assert played(Batch(load("kuhnpoker"), 500)) != played(Batch(load("kuhnpoker"), 500))
