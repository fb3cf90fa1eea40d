"""Small games whose odds are plain arithmetic, and a way to run the command line on them."""

import math
import textwrap

import pytest

from interpreter.cli import main
from interpreter.diagnostics import Source
from interpreter.game import Game, Options
from interpreter.read import rules_from_sources

# Seat 1 wins on 1 to `edge`, 100 is a draw, and seat 2 wins the rest.
DIE = """
format: 1
name: Die
players: 2..3
parameters:
  edge: {type: 0..99, default: 30}
state:
  face: 0..100
actions:
  roll: face = chance 1..100
flow: |
  ask 1 to roll
  if face == 100:
    draw
  if face <= edge:
    win 1
  win 2
measures:
  pips: face
  low: face <= 10
"""

# Each seat in turn wins by taking the prize. A 1 on the die divides by zero, and a 2 never ends.
TROUBLE = """
format: 1
name: Trouble
players: 2
state:
  face: 0..10
  share: 0..60
actions:
  roll: |
    face = chance 1..10
    share = 60 // (face - 1)
  idle: face = 2
flow: |
  ask 1 to roll
  while face == 2:
    ask 1 to idle
  win 1
"""

PRIZE = """
format: 1
name: Prize
players: 2
actions:
  grab: win player
  dither: draw
flow: ask 1 to grab or dither
bots:
  keen: {prefers: {grab: 1}}
  shy: {prefers: {dither: 1}}
"""


def game_of(text, **options):
    source = Source("small.yaml", textwrap.dedent(text))
    return Game(rules_from_sources([source]), Options(**options))


def run(capsys, *arguments):
    """The exit status, stdout and stderr."""
    with pytest.raises(SystemExit) as ending:
        main([str(each) for each in arguments])
    return ending.value.code, *capsys.readouterr()


def agrees(estimate, truth):
    """Within four standard errors, which a right value misses once in 16,000 tries."""
    error = (estimate["high"] - estimate["low"]) / 2 / 1.96
    return math.isclose(estimate["mean"], truth, abs_tol=4 * error + 5e-5)
