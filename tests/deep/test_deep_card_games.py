"""Suitors and Big Top are fair and reward sense, on both engines alike."""

import pytest

import interpreter

GAMES = {"suitors": "watchful", "deckbuilder": "showman"}


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("players", [2, 4])
def test_no_seat_is_ahead(name, players):
    result = interpreter.simulate(interpreter.load(name, players=players), games=2000, seed=1)
    assert result.finished == 2000
    assert [seat.mean for seat in result.wins] == pytest.approx([1 / players] * players, abs=0.05)


@pytest.mark.parametrize(("name", "bot"), GAMES.items())
def test_the_games_own_bot_beats_random_play(name, bot):
    game = interpreter.load(name)
    result = interpreter.simulate(game, games=500, seed=1, bots=[bot, "random"], rotate=True)
    assert result.bot_wins[0].low > 2 / 3


@pytest.mark.parametrize("name", GAMES)
def test_the_engines_agree(name):
    game = interpreter.load(name, players=3)
    one, other = (
        interpreter.simulate(game, games=10, seed=1, bots=["random"], engine=engine)
        for engine in ("native", "reference")
    )
    for key in ("wins", "scores", "moves", "measures"):
        assert one[key] == other[key]
