"""Diagnostics as the workflow commands of GitHub Actions, which mark lines in a pull request."""

from __future__ import annotations

import os
import re
from pathlib import Path

from interpreter.diagnostics import Diagnostic, Span, printable

IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
IN_PROPERTY = IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def annotation(diagnostic: Diagnostic, repository: Path) -> str:
    """The message is the whole diagnostic, since a job's log shows nothing else of the line."""
    properties = {"title": "rulesrun", **_place(diagnostic.span, repository)}
    listed = ",".join(f"{k}={str(v).translate(IN_PROPERTY)}" for k, v in properties.items())
    return f"::{diagnostic.severity} {listed}::{str(diagnostic).translate(IN_MESSAGE)}"


def inert(text: str) -> str:
    """For the rest of the log. The runner obeys `::` at a line's start, and `##[` anywhere."""
    return re.sub(r"^\s*:(?=:)|##(?=\[)", r"\g<0>\\", printable(text))


def _place(span: Span, repository: Path) -> dict[str, object]:
    """A bundled game has no place in the repository, and a workbook has no lines."""
    path, root = Path(os.path.realpath(span.source.name)), os.path.realpath(repository)
    if not path.is_relative_to(root) or not os.path.isfile(path):
        return {}
    file = path.relative_to(root).as_posix()
    if cell := span.source.cell:
        return {"file": file, "line": cell.file_line} if cell.file_line else {"file": file}
    last = span.column + max(1, span.length) - 1
    return {"file": file, "line": span.line, "col": span.column, "endColumn": last}
