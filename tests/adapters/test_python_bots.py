import json

import pytest

import interpreter


class Remembers:
    """Plays the memory game from events alone; the die in these tests never turns the wheels."""

    def __init__(self):
        self.where = {}

    def choose(self, view, events, moves):
        assert set(view["state"]["tile"].values()) == {"?"}
        for event in json.loads(json.dumps(events)):
            if event["name"] == "hide":
                assert event["values"]["animal"] not in self.where
                self.where[event["values"]["animal"]] = event["values"]["square"]
        return moves[0] if moves[0].name == "hide" else f"lift {self.where[view['view']['sought']]}"


def test_a_python_bot_plays_from_its_view_and_events():
    game = interpreter.load("kleinemagier", parameters={"die": ["three"]})
    result = interpreter.simulate(game, games=5, bots=[Remembers], engine="reference")
    assert result["measures"]["stars_won"]["mean"] == 9  # Merlin stops on 3, 6, ..., 27


def test_what_is_no_bot_is_refused():
    with pytest.raises(interpreter.RulesError, match="choose"):
        interpreter.simulate(interpreter.load("nim"), games=1, bots=[object()])
