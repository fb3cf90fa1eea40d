"""What all commands share: names in any locale, files that must survive, and honest JSON."""

import json
import os
import subprocess
import sys

import pytest

EDITION = """
extends: nim.yaml
name: Hölzchen
variants: {größer: {parameters: {piles: {type: list of 1..99, default: [9, 9]}}}}
"""
RULESRUN = [sys.executable, "-c", "from interpreter.cli import main; main()"]
WRITERS = [
    ("nim",),
    ("diff", "nim", "piles=1,2", "--games", 0),
    ("simulate", "nim", "--games", 1, "--engine", "reference", "--workers", 1),
]


def test_names_are_typed_and_shown_as_they_are_in_an_ascii_locale(tmp_path):
    (tmp_path / "遊び ö.yaml").write_bytes(EDITION.encode())
    (tmp_path / "plain.yaml").write_bytes(EDITION.encode())
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}

    def run(*arguments):
        command = [*RULESRUN, *arguments]
        done = subprocess.run(
            command, env=os.environ | locale, cwd=tmp_path, capture_output=True, check=True
        )
        return (done.stdout + done.stderr).decode()

    said = run("遊び ö", "--variant", "größer", "--record", "ü.json")
    assert said.startswith("Hölzchen\n") and said.endswith("The record is in ü.json.\n")
    assert json.loads((tmp_path / "ü.json").read_bytes())["options"]["variants"] == ["größer"]
    assert run("plain").startswith("Hölzchen\n")


@pytest.mark.parametrize("command", WRITERS, ids=lambda command: command[0])
def test_a_record_replaces_only_a_record(rulesrun, tmp_path, command):
    (notes := tmp_path / "notes.json").write_text('{"idea": "a record of my thoughts"}')
    status, _, errors = rulesrun(*command, "--record", notes)
    assert (status, "is no record" in errors, "thoughts" in notes.read_text()) == (2, True, True)
    assert rulesrun("nim", "--record", old := tmp_path / "old.json")[0] == 0
    assert rulesrun(*command, "--record", old)[0] == 0


def test_a_place_that_cannot_be_written_is_named(rulesrun, tmp_path):
    assert rulesrun("nim", "--record", "")[0] == 2
    for command in (("nim", "--record"), ("new",)):
        status, _, errors = rulesrun(*command, tmp_path / "none" / "game")
        assert (status, f"there is no folder `{tmp_path / 'none'}`" in errors) == (2, True)


@pytest.mark.parametrize("command", ["check", "test"])
def test_a_missing_file_gives_no_clean_bill(rulesrun, command):
    assert rulesrun(command, "nowhere.yaml", "--json")[:2] == (2, "")


@pytest.mark.parametrize("command", ["check", "play"])
def test_a_closed_pipe_does_not_hide_a_failure(tmp_path, monkeypatch, command):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    (tmp_path / "wrong.yaml").write_text("format: 1")
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [*RULESRUN, command, tmp_path / "wrong.yaml"], stdout=writer, stderr=writer, check=False
    )
    os.close(writer)
    assert done.returncode == 1


def test_a_game_may_be_named_much_like_a_command(rulesrun, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "did you mean `check`?" in rulesrun("cheek")[2]
    (tmp_path / "cheek.yaml").write_text("extends: nim.yaml")
    assert rulesrun("cheek")[0] == 0


def test_help_is_a_command_too(rulesrun):
    assert rulesrun("help") == rulesrun("--help")
    assert rulesrun("help", "check") == rulesrun("check", "--help")


def test_a_side_of_diff_is_found_like_any_rule_file(rulesrun):
    status, output, _ = rulesrun("diff", "nim", "tictactoe", "--games", 0)
    assert (status, output.startswith("“nim” and “tictactoe” differ in")) == (0, True)


def test_diff_does_not_compare_a_variant_with_itself_unnoticed(rulesrun):
    variant = "master-magician-de"
    status, _, errors = rulesrun("diff", "kleinemagier", "base", variant, "--variant", variant)
    assert (status, "both sides" in errors) == (2, True)


@pytest.mark.skipif(not os.path.isdir("/proc"), reason="needs a folder that nobody may write in")
def test_a_page_is_refused_before_the_games_are_played(rulesrun):
    assert rulesrun("simulate", "nim", "--html", "/proc/page.html")[:2] == (2, "")


def test_diff_says_each_constraint_in_words(rulesrun):
    output = rulesrun("diff", "kleinemagier", "master-magician-de", "--games", 0)[1]
    assert "For every colour, all hats of that colour are on the same cogwheel." in output
