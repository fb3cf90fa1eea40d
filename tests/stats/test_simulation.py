"""`interpreter.simulate`: right figures, the same however they are played."""

import json
import tracemalloc

import pytest
from small_games import DIE, PRIZE, TROUBLE, agrees, game_of

import interpreter
from interpreter import Fault, Limits, RulesError, native, simulate
from interpreter.play import record_files, records


def test_figures_agree_with_arithmetic():
    result = simulate(game_of(DIE), games=100_000)
    assert agrees(result.wins[0], 0.30) and agrees(result.wins[1], 0.69)
    assert agrees(result.draws, 0.01) and agrees(result.scores[0], 0.30)
    assert agrees(result.measures.pips, 50.5) and agrees(result.measures.low, 0.1)
    deviation = ((100**2 - 1) / 12) ** 0.5
    assert result.measures.pips.high - result.measures.pips.mean == pytest.approx(
        1.96 * deviation / 100_000**0.5, rel=0.01
    )
    assert (result.moves.mean, result.decisions.mean, result.shared_losses.mean) == (2, 1, 0)
    assert sum(result.histograms.measures.pips.counts) == result.finished == 100_000
    assert json.loads(json.dumps(result)) == result


def test_one_seed_gives_one_result_on_any_engine_and_workers():
    game = interpreter.load("pig.yaml", players=3, parameters={"target": 20})
    first, *others = (
        simulate(game, games=301, seed=7, workers=workers, engine=engine)
        for engine, workers in (("native", 1), ("native", 3), ("reference", 1), ("reference", 2))
    )
    assert others == [first] * 3
    assert simulate(game, games=301, seed=8) != first


def test_rotation_tells_bots_from_seats():
    result = simulate(game_of(PRIZE), games=10, bots=["shy", "keen"], rotate=True)
    assert [each.mean for each in result.wins] == [0.5, 0]
    assert [each.mean for each in result.bot_wins] == [0, 0.5]


def test_unfinished_games_are_counted_apart_and_a_fault_replays():
    result = simulate(game_of(TROUBLE, limits=Limits(game_moves=20)), games=5000, workers=2)
    assert result.faulted + result.truncated + result.finished == result.games == 5000
    assert abs(result.faulted - 500) < 85 and abs(result.truncated - 500) < 85  # 4 deviations
    assert (result.wins[0].mean, result.draws.mean, result.moves.mean) == (1, 0, 2)
    record = record_files.from_json(json.dumps(result.fault.record))
    assert record.moves == ("roll", "chance 1")
    with pytest.raises(Fault) as fault:
        list(records.replay(record, record.game()))
    assert str(fault.value) == result.fault.text


@pytest.mark.parametrize("rotate", [False, True])
def test_both_engines_keep_the_same_record_of_a_fault(rotate):
    native, reference = (
        simulate(
            game_of(TROUBLE, limits=Limits(game_moves=20)),
            games=60,
            seed=3,
            rotate=rotate,
            engine=engine,
        ).fault
        for engine in ("native", "reference")
    )
    assert native == reference
    assert native.record["moves"] == ["roll", "chance 1"]


def test_a_fault_before_the_first_move():
    broken = TROUBLE.replace("  ask 1 to roll", "  share = 60 // face\n  ask 1 to roll")
    result = simulate(game_of(broken), games=3)
    assert (result.faulted, result.wins[0].mean, result.fault.record["moves"]) == (3, None, [])


class Grabber:
    def __init__(self):
        self.asked = 0

    def choose(self, view, events, moves):
        self.asked += 1
        return "grab"


def test_a_python_bot_plays_in_this_process_and_says_so():
    bot = Grabber()
    with pytest.warns(UserWarning, match="“Grabber” is not a bot of the rule file") as notices:
        result = simulate(game_of(PRIZE), games=20, bots=[bot, "shy"], workers=2, rotate=True)
    assert notices[0].filename == __file__
    assert (bot.asked, [each.mean for each in result.bot_wins]) == (10, [0.5, 0])


def test_mcts_gives_one_result_for_any_workers():
    with pytest.warns(UserWarning, match="reference engine"):
        one, two = (simulate(game_of(PRIZE), 6, bots=["mcts"], workers=n) for n in (1, 2))
    assert one == two and one.wins[0].mean == 1


def test_without_llvmlite_there_is_a_notice(monkeypatch):
    expected = simulate(game_of(DIE), games=50)
    monkeypatch.setattr(native, "available", lambda: False)
    monkeypatch.setattr(native, "compile", None)
    with pytest.warns(UserWarning, match="llvmlite is not installed"):
        assert simulate(game_of(DIE), games=50) == expected


def test_memory_does_not_grow_with_the_games():
    peaks = []
    for games in (10, 30_000, 3_000_000):
        tracemalloc.start()
        simulate(game_of(DIE), games=games)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < peaks[1] + 300_000


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"games": 0}, "`games` takes a whole number from 1"),
        ({"games": 1e3}, "not 1000.0"),
        ({"seed": -1}, "`seed` takes"),
        ({"workers": 0}, "`workers` takes"),
        ({"engine": "nativ"}, "did you mean `native`"),
        ({"bots": ["human"]}, "only bots can sit"),
        ({"bots": ["kean"]}, "did you mean `keen`"),
    ],
)
def test_wrong_arguments(wrong, message):
    with pytest.raises(RulesError, match=message):
        simulate(game_of(PRIZE), **wrong)
