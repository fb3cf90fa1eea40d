"""A `Sight` keeps what it worked out, and must still say what a fresh view does."""

from itertools import islice

import pytest

import interpreter
from interpreter.engine.autoplay import positions
from interpreter.engine.sights import Sight
from interpreter.play.lineup import Lineup
from interpreter.play.match import Match

CHANGING = """\
format: 1
name: Changing sight
players: 2
components: {Box: [left, right], Toy: [ball, doll]}
state:
  open: bool per Box
  toy: {type: optional Toy per Box, seen_by: "open[entry]"}
  mine: {type: 0..3 per Player, seen_by: owner}
view:
  twice: 2 * mine[player]
actions:
  flip: {choose: {box: Box}, do: "open[box] = not open[box]"}
  fill: {choose: {box: Box, what: Toy}, do: "toy[box] = what"}
  count: mine[player] = (mine[player] + 1) % 4
flow: |
  turns:
    ask player to flip or fill or count
"""


@pytest.mark.parametrize("name", ["changing", "hexherbei", "kleinemagier", "kuhnpoker", "pairs"])
def test_it_equals_the_view_after_every_move(name, tmp_path):
    (own := tmp_path / "changing.yaml").write_text(CHANGING)
    match = Match(Lineup(interpreter.load(own if name == "changing" else name), ["random"]), 1)
    sights = {seat: Sight(match.game.program, seat) for seat in (0, 1, None)}
    for state in islice(positions(match), 200):
        for seat, sight in sights.items():
            assert sight.view(state) == state.view(seat)
