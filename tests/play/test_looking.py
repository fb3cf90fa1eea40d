"""A person reads in the terminal what stands on the items in sight, and on no others."""

from pathlib import Path

import pytest

import interpreter
from interpreter.game import Options
from interpreter.read import read_rules
from interpreter.scene.areas import Scene
from interpreter.scene.maps import map_of
from interpreter.terminal.choosing import Chooser
from interpreter.terminal.looks import Looks
from interpreter.translation.messages import wanted

ISLAND = Path(__file__).parent / "games" / "island.yaml"
AXE = "axe: kind tool · cost 2 wood, 1 clay · fame 3 · copies 1 — Chop <b>twice</b>."


def typing(rulesrun, typed, *more):
    _, out, errors = rulesrun(ISLAND, "--bots", "human,random", *more, typed=typed)
    return " ".join((out + errors).split())


def test_only_the_highlighted_choice_is_read_out():
    game = interpreter.load(ISLAND)
    chooser = Chooser(Looks(game), game.start())
    assert "cost" not in str([line.plain for line in chooser.lines(200)])
    chooser.press("down")
    assert chooser.lines(200)[-2].plain == f"  🔨 {AXE}"
    chooser.press("down")
    assert chooser.lines(200)[-2].plain == "  🔨 saw: kind tool · cost 1 wood · copies 1"


def test_what_is_hidden_cannot_be_looked_at(rulesrun):
    said = typing(rulesrun, "saw\n?\n?curse\n?ax\n")
    assert said.count(AXE) == 3  # on offer, among all in sight, and by its name
    assert "curse" not in said
    assert "secret" not in said
    assert said.count("You see no such thing") == 1


def test_in_the_games_language(rulesrun):
    said = typing(rulesrun, "Axt\nErle–birk\n", "--lang", "de")
    assert "Kosten 2 Holz, 1 Lehm" in said
    assert "Hacke zweimal." in said
    assert "Erle–birk ● 6 3" in said  # its owner, its toll and its length
    assert "birk–crag 2 · 10 5" in said


def test_no_link_is_put_to_a_translator():
    contexts = {each.message.context for each in wanted(read_rules(ISLAND), Options())}
    assert {"names.alder", "names.cost", "names.fame"} <= contexts
    assert "names.alder_birk" not in contexts


@pytest.mark.parametrize("name", ["kalah", "hexherbei", "chess"])
def test_geometry_and_parts_stand_on_nothing(name):
    scene = Scene(interpreter.load(name))
    assert not any(scene.faces.of(items, 0) for items in scene.program.components.values())


def test_a_map_without_coordinates_is_spread_out():
    game = interpreter.load("routes")
    towns, links = map_of(game, game.program.components["Line"]).points()
    points = [*towns, *links]
    assert min(abs(a - b) for n, a in enumerate(points) for b in points[:n]) > 0.3


def test_a_diff_names_only_the_cards_that_differ(rulesrun, tmp_path):
    text = ISLAND.read_text().replace("{wood: 2, clay: 1}", "{clay: 1, wood: 3}")
    text = text.replace("A secret.}", "A riddle.}\n      drill: {fame: 8, copies: 0, kind: tool}")
    (other := tmp_path / "other.yaml").write_text(text)
    _, out, _ = rulesrun("diff", ISLAND, other, "--games", "0")
    written = out.partition("as they are written")[2]
    assert "Cost of axe" in out
    assert "1 clay, 3 wood" in out
    assert "drill: {fame: 8, copies: 0, kind: tool}" in written
    assert "components.Card.curse.text" in written
    assert "saw" not in written
