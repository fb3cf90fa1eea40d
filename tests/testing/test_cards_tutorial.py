"""The tutorial on cards from a spreadsheet, followed word for word."""

import re
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"
BLOCK = re.compile(r"(?:<!-- ([^\n]*) -->\n)?```(\w+)\n(.*?)```", re.DOTALL)


def edit(instruction, text):
    path = Path(instruction.split()[-1])
    lines = path.read_text("utf-8").splitlines(keepends=True) if path.exists() else []
    if instruction.startswith("add to "):
        lines.append(text)
    elif instruction.startswith("replace the last line of "):
        lines[-1] = text
    else:
        lines[int(re.fullmatch(r"replace line (\d+) of \S+", instruction)[1]) - 1] = text
    path.write_text("".join(lines), "utf-8")


def test_the_tutorial_prints_what_it_says_and_ends_with_its_files(rulesrun):
    commands = []
    for instruction, kind, text in BLOCK.findall((DOCS / "cards-tutorial.md").read_text("utf-8")):
        if kind != "console":
            edit(instruction, text)
            continue
        command, _, shown = text.removeprefix("$ rulesrun ").partition("\n")
        commands.append(command)
        status, printed = rulesrun(*command.split())
        pattern = ".*".join(re.escape(" ".join(part.split())) for part in shown.split("..."))
        assert re.fullmatch(pattern, " ".join(printed.split())), printed
        assert status == (1 if ": error: " in shown else 0)
    assert any("--sweep Card." in command for command in commands)
    kept = {path.name: path.read_text("utf-8") for path in (DOCS / "cards-tutorial").iterdir()}
    assert {name: Path(name).read_text("utf-8") for name in ("cards.csv", "garden.yaml")} == kept
