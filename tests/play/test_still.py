"""A position as SVG."""

from pathlib import Path
from xml.etree import ElementTree

import pytest

import interpreter
from interpreter.play.lineup import Lineup
from interpreter.play.match import Match
from interpreter.read import bundled
from interpreter.scene.still import still


def texts(svg):
    found = ElementTree.fromstring(svg).iterfind("{*}text")
    return [(each.text, float(each.get("x")), float(each.get("y"))) for each in found]


@pytest.mark.parametrize("path", bundled(), ids=lambda path: path.stem)
def test_every_game_is_painted_within_its_frame(path):
    match = Match(Lineup(interpreter.load(path), "random"), seed=1)
    while match.state.length < 30 and not match.state.over:
        match.play(match.pick())
    svg = still(match.game, match.state.observe(0))
    _, _, width, height = map(int, ElementTree.fromstring(svg).get("viewBox").split())
    assert texts(svg)
    assert all(0 < x < width and 0 < y < height for _, x, y in texts(svg))


def test_a_board_has_its_first_cell_at_the_bottom_left_however_the_layout_is_given():
    game = interpreter.load("tictactoe")
    (state := game.start()).play("mark a1")
    svg = still(game, state.everything())
    at = {text: (x, y) for text, x, y in texts(svg)}
    assert at["a1"][0] < at["Player 1"][0] < at["b1"][0]
    assert at["a2"][1] < at["a1"][1] < at["Player 1"][1]
    assert still(game, state.view(0)["state"]) == svg


def test_a_seat_is_painted_only_its_own_card():
    game = interpreter.load("kuhnpoker")
    state = game.start()
    state.play("chance king")
    state.play("chance jack")
    shown = {text for text, _, _ in texts(still(game, state.observe(0)))}
    assert shown & {"jack", "queen", "king"} == {"king"}


def test_an_authors_words_stay_text(tmp_path):
    rules = (Path(__file__).parent / "games/sticks.yaml").read_text()
    words = 'words: {en: {names: {sticks: "</text><script>&\\e"}}}\n'
    (path := tmp_path / "game.yaml").write_text(rules + words)
    game = interpreter.load(path)
    svg = still(game, game.start().observe(None))
    assert "<script" not in svg
    assert any(text.startswith("</text><script>&") for text, _, _ in texts(svg))
