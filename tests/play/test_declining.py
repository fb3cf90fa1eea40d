"""What people are told of an offer, and of the actions that they could choose instead."""

import pytest

import interpreter
from interpreter.diagnostics import IllegalMove
from interpreter.play.lineup import Lineup
from interpreter.play.timeline import Timeline
from interpreter.terminal.choosing import Chooser
from interpreter.terminal.looks import Looks

RULES = """
format: 1
players: 2
state:
  coins: {type: 0..9, seen_by: SEER}
actions:
  beg: coins += 1
  buy: {require: {rich: "false"}}
  nap:
flow: |
  1 may beg or buy
  ask 2 to nap
"""


def timeline(tmp_path, seer="everyone"):
    (path := tmp_path / "offer.yaml").write_text(RULES.replace("SEER", seer))
    return Timeline(Lineup(interpreter.load(path), ["human", "human"]), 1)


@pytest.mark.parametrize(
    ("seer", "others"), [("everyone", "declines: beg / buy."), ("nobody", "declines.")]
)
def test_only_the_seat_learns_the_offer_where_there_are_secrets(tmp_path, seer, others):
    played = timeline(tmp_path, seer)
    played.play("decline")
    said = [played.news[viewer][0].text for viewer in (0, 1, None)]
    assert said == ["Player 1 declines: beg / buy.", *[f"Player 1 {others}"] * 2]


def test_the_terminal_says_what_is_declined_and_lists_only_legal_actions(tmp_path):
    played = timeline(tmp_path)
    chooser = Chooser(Looks(played.game), played.state)
    assert "decline: beg / buy" in "".join(map(str, chooser.lines(80)))
    for refused in (lambda: chooser.answer("nap"), lambda: played.legal(0, "nap")):
        with pytest.raises(IllegalMove, match=r"Choose from: beg, decline\.$"):
            refused()
