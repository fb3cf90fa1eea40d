"""`simulate(start=state)`: right figures from a position, and the same on both engines."""

import json
import pickle
from pathlib import Path

import pytest
from agreement import SEED, seated, written
from both_states import somewhere
from random_richer_rules import component_rule_file, richer_rule_file
from random_rules import rule_file

from interpreter import Fault, Limits, RulesError, load, simulate
from interpreter.engine import batch
from interpreter.native.llvm import jit
from interpreter.native.openings import Opened
from interpreter.play import record_files, records

ROOT = Path(__file__).parents[2]
ENGINES = ["native", "reference"]

# Seat 2 is told a number, and later wins by naming it. Seat 1 may spoil the game instead.
RECALL = """
format: 1
name: Recall
players: 2
state:
  secret: {type: 0..4, seen_by: nobody}
events:
  whispered: {with: {number: 1..4}}
actions:
  hum: ""
  spoil: secret = 1 // (secret - secret)
  name:
    choose: {number: 1..4}
    do: |
      if number == secret:
        win 2
flow: |
  secret = chance 1..4
  tell whispered(secret) to 2
  repeat 2:
    ask 1 to hum or spoil
  ask 2 to name
  win 1
measures:
  hums: times(hum)
bots:
  attentive:
    memory: {heard: 0..4}
    notices: {whispered: heard = number}
    prefers: {name: 1 if number == heard else 0, hum: 1}
  absent:
    prefers: {name: 0 - number, hum: 1}
"""


def after(game, *moves, engine="reference"):
    state = game.start(engine)
    for move in moves:
        state.play(move)
    return state


@pytest.fixture(scope="module")
def recall(tmp_path_factory):
    return written(tmp_path_factory.mktemp("recall"), RECALL)


@pytest.fixture(scope="module")
def tictactoe():
    return load("tictactoe.yaml")


def marks(game, *squares, engine="reference"):
    return after(game, *(f"mark {square}" for square in squares), engine=engine)


def test_the_odds_of_a_position(tictactoe):
    """Of c1, a3 and b3, X wins with c1 at once, or after O has left it: 1/3 + 2/3 * 1/2."""
    state = marks(tictactoe, "a1", "a2", "b1", "b2", "c2", "c3", engine="native")
    before, result = state.key(), simulate(tictactoe, 100_000, start=state)
    assert result.wins[0].mean == pytest.approx(2 / 3, abs=0.006)  # 4 deviations
    assert result.moves.mean == pytest.approx(7 / 3 + 2 * 9 / 3, abs=0.012)
    assert (result.wins[1].mean, state.key()) == (0, before)


def test_any_engine_and_workers_from_a_state_of_either_engine(tictactoe):
    first, *others = (
        simulate(tictactoe, 200, engine=engine, workers=n, start=marks(tictactoe, "b2", engine=of))
        for engine, n, of in [
            ("native", 1, "native"),
            ("native", 2, "reference"),
            ("reference", 1, "native"),
            ("reference", 2, "native"),
        ]
    )
    assert others == [first] * 3


def test_the_first_position_changes_nothing(recall):
    settings = {"games": 50, "bots": ["attentive", "absent"], "rotate": True}
    assert simulate(recall, start=recall.start(), **settings) == simulate(recall, **settings)


def test_another_position_is_neither_loaded_nor_compiled(tictactoe, monkeypatch):
    simulate(tictactoe, 1, start=tictactoe.start())
    monkeypatch.setattr(jit, "Executable", None)
    monkeypatch.setattr(type(tictactoe), "_load", None)
    assert simulate(tictactoe, 9, start=marks(tictactoe, "a1", "c3")).finished == 9


@pytest.mark.parametrize("engine", ENGINES)
def test_bots_remember_what_their_seat_was_told_and_the_whole_game_counts(recall, engine):
    state, bots = after(recall, "chance 3", "hum"), ["attentive", "absent"]
    result = simulate(recall, 10, bots=bots, rotate=True, engine=engine, start=state)
    assert [each.mean for each in result.wins] == [0.5, 0.5]
    assert [each.mean for each in result.bot_wins] == [1, 0]
    assert (result.measures.hums.mean, result.decisions.mean, result.moves.mean) == (2, 3, 4)


class Listener:
    def choose(self, view, events, moves):
        return next(f"name {e['values']['number']}" for e in events if e["name"] == "whispered")


def test_a_python_bot_gets_the_earlier_events(recall):
    with pytest.warns(UserWarning, match="reference engine"):
        result = simulate(recall, 3, bots=["absent", Listener], start=after(recall, "chance 3"))
    assert (result.wins[1].mean, result.decisions.mean) == (1, 3)


def test_the_record_of_a_fault_replays_from_the_start(recall):
    result = simulate(recall, 20, bots="random", start=after(recall, "chance 2", "hum"))
    record = record_files.from_json(json.dumps(result.fault.record))
    assert record.moves == ("chance 2", "hum", "spoil")
    with pytest.raises(Fault) as fault:
        list(records.replay(record, record.game()))
    assert result.fault.text.endswith(str(fault.value))


@pytest.mark.parametrize("engine", ENGINES)
def test_a_finished_game_and_one_past_the_limit(tictactoe, engine):
    state = marks(tictactoe, "a1", "a2", "b1", "b2", "c1")
    result = simulate(tictactoe, 5, engine=engine, start=state)
    assert (result.finished, result.wins[0].mean, result.moves.mean) == (5, 1, 5)
    short = load("tictactoe.yaml", limits=Limits(game_moves=3))
    assert simulate(short, 5, engine=engine, start=state).truncated == 5


def test_a_state_must_be_of_the_same_rules():
    game = load("pig.yaml", parameters={"target": 20})
    for alike in (
        pickle.loads(pickle.dumps(game.start())),
        load("pig.yaml", parameters={"target": 20}, language="de").start(),
    ):
        assert simulate(game, 1, engine="reference", start=alike).games == 1
    for other in (load("pig.yaml"), game.changed(players=3), load("nim.yaml")):
        with pytest.raises(RulesError, match=f"`start` is a state of <Game '{other.name}'"):
            simulate(game, start=other.start())
    with pytest.raises(RulesError, match="`start` takes a state"):
        simulate(game, start=["roll"])


def same_totals_from_positions(game, lengths, *bots):
    program = seated(game, *bots).program
    for length in lengths:
        opening = somewhere(game, length).opening()
        totals = Opened(program, opening).run(SEED, 3, 3, rotate=True)
        assert totals == batch.run(program, SEED, 3, 3, True, opening)


@pytest.mark.parametrize(
    "name",
    ["offers", "race"]
    + [
        pytest.param(name, marks=pytest.mark.deep)
        for name in ["sealed", "subsets", "few_among_many", "layouts", "othello", "kleinemagier"]
    ],
)
def test_both_engines_agree(name):
    path = ROOT / "tests" / "language" / f"{name}.yaml"
    game = load(path if path.exists() else f"{name}.yaml")
    same_totals_from_positions(game, [1, 4, 58], game.default_bot, "random")


@pytest.mark.deep
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("write", [rule_file, richer_rule_file, component_rule_file])
def test_both_engines_agree_on_generated_rule_files(tmp_path, write, seed):
    game = written(tmp_path, write(seed), game_moves=30, loop_steps=100_000)
    same_totals_from_positions(game, [2, 9, 30], *(["keen", "random"] if seed % 2 else []))
