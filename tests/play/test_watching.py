"""Play with no terminal: the bots' story, JSON, and moves that are piped in."""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import interpreter
from interpreter.play.lineup import Lineup
from interpreter.play.match import Match
from interpreter.play.timeline import Timeline
from interpreter.read import bundled
from interpreter.terminal.choosing import Chooser
from interpreter.terminal.drawing import draw, draw_view
from interpreter.terminal.looks import Looks

GAMES = Path(__file__).parent / "games"


def test_a_story_of_thousands_of_moves_fits_a_page_and_repeats(rulesrun):
    command = ("hexherbei", "--seed", 3, "--bots", "random")
    status, story, _ = rulesrun(*command)
    result = json.loads(rulesrun(*command, "--json")[1])
    assert (status, result["seed"], result["moves"] > 1000) == (0, 3, True)
    assert story.splitlines()[-2:] == [f"Player {result['winners'][0] + 1} wins.", "Seed: 3"]
    assert len(story.splitlines()) < 70
    assert "clearing 8" in " ".join(story.split())
    assert "shakes" not in story  # an onlooker is not told of that
    assert rulesrun(*command, "--watch")[1] == story


@pytest.mark.parametrize("path", bundled(), ids=lambda path: path.stem)
def test_every_game_is_drawn_and_every_move_can_be_typed(path):
    match = Match(Lineup(interpreter.load(path), "random"), seed=1)
    looks, asked = Looks(match.game, unicode=path.stem < "l"), 0
    while not match.state.over and asked < 12:
        state, move = match.state, match.pick()
        if state.actor != interpreter.CHANCE:
            asked += 1
            chooser = Chooser(looks, state)
            for token in str(move).split()[len(chooser.chosen) :]:
                lines = draw_view(looks, state.observe(state.actor), 60, focus=chooser.focus())
                assert max(line.cell_len for line in lines + chooser.lines(60)) <= 60
                for member in token.split("+"):
                    (option,) = [each for each in chooser.options() if each.token == member]
                    typed = chooser.answer(option.tag or option.word)
                if chooser.picked and not typed:
                    typed = chooser.answer("")
            assert typed == move
        match.play(move)
    assert asked


def test_a_layout_is_drawn_with_the_first_cell_at_the_bottom_left():
    game = interpreter.load("tictactoe")
    board = game.start().view(0)["state"]["board"] | {"a1": 0, "c3": 1}
    rows = [line.plain.split() for line in draw(game, {"board": board})]
    assert (rows[2][0], rows[3]) == ("1", ["a", "b", "c"])
    assert len({rows[2][1], rows[0][3], rows[1][2]}) == 3  # told apart without colour
    assert rows[2][2] == rows[0][1] == rows[1][2]


def test_a_board_that_is_too_wide_loses_no_cell():
    game = interpreter.load("breakthrough", parameters={"columns": 26})
    lines = draw(game, game.start().view(0)["state"], width=30)
    marks = Counter("".join(line.plain for line in lines))
    assert max(line.cell_len for line in lines) <= 30
    assert [count for mark, count in marks.items() if mark in "●○XO"] == [2 * 26, 2 * 26]


@pytest.mark.parametrize(
    ("language", "typed", "meant"),
    [
        ("en", "owl m2 red", "hide owl middle.2 red"),
        ("en", "hide owl middle.2 red", "hide owl middle.2 red"),
        ("en", "5 5 1", "hide owl middle.2 red"),
        ("en", "RAV right 3 y", "hide raven right.3 yellow"),
        ("de", "verstecken Eule links 1 grun", "hide owl left.1 green"),
    ],
)
def test_short_answers(language, typed, meant):
    game = interpreter.load("kleinemagier", language=language)
    assert str(Chooser(Looks(game), game.start()).answer(typed)) == meant


def test_an_unclear_answer_is_asked_about_and_changes_nothing():
    game = interpreter.load("kleinemagier")
    chooser = Chooser(Looks(game), game.start())
    with pytest.raises(interpreter.IllegalMove, match="Which one: raven, rabbit"):
        chooser.answer("ra")
    with pytest.raises(interpreter.IllegalMove, match="`mauve`"):
        chooser.answer("owl 1 mauve")
    assert chooser.field.name == "animal"


def test_piped_moves_with_a_refusal_and_an_undo(rulesrun):
    typed = "1\nundo\n3\n3\n2\n1\n"
    command = (GAMES / "sticks.yaml", "--bots", "human,human", "--json")
    status, output, questions = rulesrun(*command, typed=typed)
    assert (status, json.loads(output)["winners"], json.loads(output)["moves"]) == (0, [0], 3)
    assert "There are not so many left." in questions


def test_undo_takes_back_the_bots_reply_but_never_a_roll():
    match = Timeline(Lineup(interpreter.load("tictactoe"), "human,random"), seed=1)
    match.play("mark a1")
    match.play(reply := match.pick())
    match.undo()
    assert (match.history, match.state.actor) == ([], 0)
    match.play("mark a1")
    assert match.pick() == reply

    match = Timeline(Lineup(interpreter.load("pig"), "human,random"), seed=1)
    match.play("roll")
    match.play("chance 6")
    with pytest.raises(interpreter.IllegalMove, match="Chance"):
        match.undo()


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        (("--watch", "--bots", "human"), "names a `human`"),
        (("--record", "nowhere/game.json"), "nowhere"),
        (("--record", "sticks.yaml"), "like a rule file"),
        (("--record", "."), "a folder"),
    ],
)
def test_a_wrong_command_line_is_refused_before_play(rulesrun, options, reason):
    status, output, errors = rulesrun(GAMES / "sticks.yaml", *options)
    assert (status, output) == (2, "")
    assert reason in errors


def test_a_closed_pipe_ends_quietly_and_keeps_the_record(tmp_path):
    start = "from interpreter.cli import main; main()"
    command = [sys.executable, "-c", start, "pig", "--record", tmp_path / "game.json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert b"Error" not in process.stderr.read()
    assert process.returncode == 0
    assert json.loads((tmp_path / "game.json").read_text())["result"]["status"] == "finished"


@pytest.mark.parametrize("command", [["play"], ["explain"], ["explain", "--markdown"]])
def test_escapes_in_a_rule_file_are_spelt_out(rulesrun, command):
    status, output, _ = rulesrun(*command, GAMES / "escapes.yaml")
    assert (status, "owned" in output) == (0, True)
    assert output.replace("\n", "").isprintable()
