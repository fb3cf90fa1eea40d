"""`rulesrun new`, and the tutorial followed word for word."""

import json
from pathlib import Path

import pytest
from pages import BLOCK, DOCS, assert_shown, edit

import interpreter


def test_the_tutorial_prints_what_it_says_and_ends_with_its_files(rulesrun):
    commands = []
    for instruction, kind, text in BLOCK.findall((DOCS / "tutorial.md").read_text("utf-8")):
        if kind == "yaml":
            edit(instruction, text)
            continue
        command, _, shown = text.removeprefix("$ rulesrun ").partition("\n")
        commands.append(command.split()[0])
        status, printed = rulesrun(*command.split())
        assert_shown(shown, printed)
        assert status == (1 if ": error: " in shown else 0)
    assert commands[-1] == "diff"
    kept = {path.name: path.read_text("utf-8") for path in (DOCS / "tutorial").iterdir()}
    assert {path.name: path.read_text("utf-8") for path in Path().glob("*.yaml")} == kept
    assert "Der Würfel zeigt" in rulesrun("froesche.yaml", "--watch", "--seed", "1")[1]


@pytest.mark.parametrize(
    ("name", "file", "title"),
    [
        ("my-game", "my-game.yaml", "My game"),
        ("Würfel: #1 FILE.YML", "Würfel: #1 FILE.YML", "Würfel: #1 FILE"),
        ("no", "no.yaml", "No"),
    ],
)
def test_a_new_game_has_its_name_and_no_mistakes(rulesrun, name, file, title):
    assert rulesrun("new", name)[0] == 0
    assert interpreter.load(file).name == title
    assert rulesrun("check", file) == (0, f"{file}: fine\n")


def test_a_new_game_plays_and_passes_its_tests(rulesrun):
    rulesrun("new", "heap")
    assert json.loads(rulesrun("heap.yaml", "--json")[1])["winners"]
    status, printed = rulesrun("test", "heap.yaml", "--games", "10")
    assert (status, printed) == (0, "heap.yaml: passed (2 scenarios, 30 games)\n")


def test_new_never_overwrites(rulesrun):
    Path("mine.yaml").write_text("a week's work")
    status, printed = rulesrun("new", "mine")
    assert (status, Path("mine.yaml").read_text()) == (2, "a week's work")
    assert "mine.yaml is there already" in printed


@pytest.mark.parametrize("name", ["", ".yaml", ".", "two\nlines", "no/such/folder", "folder/"])
def test_new_refuses_what_can_name_no_file(rulesrun, name):
    status, printed = rulesrun("new", name)
    assert (status, printed[:7], list(Path().iterdir())) == (2, "error: ", [])
