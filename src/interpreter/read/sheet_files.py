"""The sheets that a rule file names: finding them on disk, and what travels with its text."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path, PurePath

from interpreter.diagnostics import Attachment, error, suggest
from interpreter.limits import Limits
from interpreter.read import files
from interpreter.read.nodes import Map, Text

WORKBOOKS = (".xlsx", ".ods")
SUFFIXES = (".csv", ".tsv", ".txt", *WORKBOOKS)
MOST_SHEETS = 64

_REFERENCE = re.compile(r"(?is)(.*?\.(?:xlsx|ods))\s*#(.*)")


def references(layer: Map) -> Iterator[Text]:
    for _, component in layer.map("components").declarations():
        yield from filter(None, map(component.text, ("sheet", "links")))


def split(reference: Text) -> tuple[str, str]:
    """The file, and the worksheet if one is named."""
    written = reference.value.strip()
    found = _REFERENCE.fullmatch(written)
    return (found[1], found[2].strip()) if found else (written, "")


def is_workbook(name: str) -> bool:
    return name.lower().endswith(WORKBOOKS)


def load_all(
    named: list[Text], beside: Path, limits: Limits
) -> tuple[tuple[Attachment, ...], tuple[Path, ...]]:
    if named[MOST_SHEETS:]:
        message = f"a rule file may name at most {MOST_SHEETS} sheets"
        raise error(named[MOST_SHEETS].span, message, "this limit is fixed")
    found = [_load(each, beside, limits) for each in dict.fromkeys(split(x)[0] for x in named)]
    return tuple(sheet for sheet, _ in found), tuple(path for _, path in found if path)


def _load(written: str, beside: Path, limits: Limits) -> tuple[Attachment, Path | None]:
    """With the path that is worth watching, even if nothing is there yet."""

    def refused(message: str, hint: str) -> Attachment:
        return Attachment(written, written, b"", (message, hint))

    if files.is_remote(written):
        hint = "download it as .csv or .xlsx, save it beside this file, and name that"
        return refused("a sheet must be a file on this computer", hint), None
    if not written.lower().endswith(SUFFIXES) or not written.isprintable():
        hint = f"save it as one of {', '.join(SUFFIXES)}"
        return refused(f"`{written}` is not named like a sheet", hint), None
    path = files.near(beside, written.replace("\\", "/"), SUFFIXES)
    if not os.path.isfile(path):
        near = [files.shown(each.name) for each in files.listed(path.parent, SUFFIXES)]
        hint = suggest(path.name, near, f"it is looked for at `{files.shown(path)}`")
        return refused(f"there is no sheet called `{written}`", hint), path
    if PurePath(os.path.realpath(path)).suffix.lower() not in SUFFIXES:
        return refused(f"`{written}` leads to a file that is no sheet", "name a sheet"), None
    try:
        return Attachment(written, files.shown(path), files.load_bytes(path, limits)), path
    except OSError as problem:
        hint = "if another program has it locked, close it there"
        return refused(f"cannot read `{written}`: {problem.strerror}", hint), path
