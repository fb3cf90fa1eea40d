"""Two modern games are fair when their own bots play them, on both engines alike."""

import pytest

import interpreter


@pytest.mark.parametrize("players", [5, 6, 7, 8])
def test_village_and_wreckers_both_have_a_chance(players):
    result = interpreter.simulate(interpreter.load("traitors", players=players), games=500, seed=1)
    assert 0.3 < result["measures"]["village_wins"]["mean"] < 0.7


@pytest.mark.parametrize("players", [2, 5])
def test_no_seat_is_ahead_in_the_draft(players):
    result = interpreter.simulate(interpreter.load("draft", players=players), games=2000, seed=1)
    assert [seat["mean"] for seat in result["wins"]] == pytest.approx(
        [1 / players] * players, abs=0.05
    )


@pytest.mark.parametrize("name", ["traitors", "draft"])
def test_the_engines_agree(name):
    game = interpreter.load(name, players=5)
    one, other = (
        interpreter.simulate(game, games=10, seed=1, engine=engine)
        for engine in ("native", "reference")
    )
    for key in ("wins", "scores", "moves", "measures"):
        assert one[key] == other[key]
