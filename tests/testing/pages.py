"""Follows a page of the manual: its edits to files, and its commands."""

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


def assert_shown(shown, printed):
    """Three dots stand for output that the page leaves out."""
    pattern = ".*".join(re.escape(" ".join(part.split())) for part in shown.split("..."))
    assert re.fullmatch(pattern, " ".join(printed.split())), printed
