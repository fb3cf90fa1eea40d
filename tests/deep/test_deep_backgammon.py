"""Many more games of backgammon beside OpenSpiel than the quick suite has time for."""

import pytest
from backgammon_peer import play_beside

pyspiel = pytest.importorskip("pyspiel", reason="needs OpenSpiel: install rulesrun[openspiel]")


def test_backgammon_reaches_the_same_positions_in_many_games():
    play_beside(pyspiel, range(2, 32))
