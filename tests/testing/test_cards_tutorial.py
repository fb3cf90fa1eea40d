"""The tutorial on cards from a spreadsheet, followed word for word."""

from pathlib import Path

from pages import BLOCK, DOCS, assert_shown, edit


def test_the_tutorial_prints_what_it_says_and_ends_with_its_files(rulesrun):
    commands = []
    for instruction, kind, text in BLOCK.findall((DOCS / "cards-tutorial.md").read_text("utf-8")):
        if kind != "console":
            edit(instruction, text)
            continue
        command, _, shown = text.removeprefix("$ rulesrun ").partition("\n")
        commands.append(command)
        status, printed = rulesrun(*command.split())
        assert_shown(shown, printed)
        assert status == (1 if ": error: " in shown else 0)
    assert any("--sweep Card." in command for command in commands)
    kept = {path.name: path.read_text("utf-8") for path in (DOCS / "cards-tutorial").iterdir()}
    assert {name: Path(name).read_text("utf-8") for name in ("cards.csv", "garden.yaml")} == kept
