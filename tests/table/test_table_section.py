"""Mistakes in a rule file's `table`, and what is drawn without one."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from table_helpers import loaded

from interpreter.game import Options
from interpreter.read import read_rules
from interpreter.table.painting import described
from interpreter.testing import survey

RULES = """\
format: 1
players: 2
name: Hats
components:
  Colour: [red, green]
  Spot: {ring: 4}
state:
  hat: Colour per Spot
  spare: pile of Colour
  steps: 0..9 per Player
actions:
  rest: {}
  paint: {choose: {spot: Spot}}
flow: ask 1 to rest or paint
"""


def mistakes(tmp_path, table, more=""):
    (path := tmp_path / "game.yaml").write_text(f"{RULES}table: {table}\n{more}")
    return survey.mistakes(read_rules(path), Options())


@pytest.mark.parametrize(
    ("table", "culprit", "says"),
    [
        ("{looks: {gren: {glyph: G}}}", "gren", "did you mean `green`?"),
        ("{looks: {red: {colour: crimsn}}}", "crimsn", "crimson"),
        ("{show: {hats: {}}}", "hats", "did you mean `hat`?"),
        ("{show: {hat: {as: rink}}}", "rink", "ring"),
        ("{show: {hat: {as: wheels}}}", "wheels", "two `parts`"),
        ("{show: {spare: {as: pits}}}", "pits", "an even number of places"),
        ("{show: {hat: {ground: lines}}}", "ground", "only for a board of squares"),
        ("{show: {hat: {as: hand}}}", "hand", "a pile or a list"),
        ("{show: {hat: {pawns: [steps, stops]}}}", "stops", "no variable"),
        ("{show: {hat: {covers: spare}}}", "spare", "same places"),
        ("{show: {hat: {as: ring, scenery: Color}}}", "Color", "did you mean `Colour`?"),
        ("{show: {hat: {as: ring, scenery: Spot}}}", "Spot", "no attribute"),
        ("{show: {hat: {as: ring, centre: steps}}}", "steps", "another `per` variable"),
        ("{show: {hat: {turns: {when: rest}}}}", "turns", "without `as: wheels`"),
        ("{show: {hat: {click: paint}}}", "paint", "without arguments"),
        ("{show: {hat: {piece: counters}}}", "counters", "no numbers"),
        ("{show: {rest: {}}}", "rest", "nothing to draw"),
    ],
)
def test_a_mistake_is_located_and_explained(tmp_path, table, culprit, says):
    (found,) = mistakes(tmp_path, table)
    assert (found.span.line, found.span.column) == (15, len("table: ") + table.index(culprit) + 1)
    assert says in f"{found.message} {found.hint}"


def test_a_variant_answers_for_its_own_entries_only(tmp_path):
    variant = "variants: {lean: {remove: [state.spare], table: {show: {hut: {}}}}}"
    (found,) = mistakes(tmp_path, "{show: {spare: {as: pile}}}", variant)
    assert "`hut`" in found.message


def test_the_manuals_example_has_no_mistake(tmp_path):
    page = (Path(__file__).parents[2] / "docs/looks.md").read_text("utf-8")
    (example,) = re.findall(r"```yaml\n(.*?)```", page, re.S)
    (path := tmp_path / "example.yaml").write_text(example, "utf-8")
    assert survey.mistakes(read_rules(path), Options()) == []


def test_checking_loads_no_web_library():
    code = (
        "import sys, interpreter.testing.survey; print({'starlette', 'uvicorn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_variables_on_one_board_become_layers_of_one_grid():
    board = next(area for area in described(loaded("draughts"))["areas"] if area["name"] == "board")
    assert (board["as"], board["with"]) == ("grid", ["king"])


def test_the_wheels_turn_as_the_parameter_says():
    game = loaded("kleinemagier").changed(parameters={"gear_train": "[2, 0, -1]"})
    assert described(game)["areas"][0]["turns"] == {"when": "turned", "by": [2, 0, -1]}
