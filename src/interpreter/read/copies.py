"""The files that make an editable copy of a game."""

from __future__ import annotations

import json
import re
from collections.abc import Collection
from itertools import accumulate, count
from pathlib import Path, PureWindowsPath

from interpreter.diagnostics import OptionError, Source
from interpreter.limits import Limits
from interpreter.read import files, sheet_files
from interpreter.read.nodes import Map, Text
from interpreter.read.rulefile import RuleFile, layers_of
from interpreter.read.scalars import Scalar
from interpreter.read.tree import read_tree

SCHEMA_LINE = re.compile(r"\A# yaml-language-server: \$schema=(?!\w+://).*\n")  # a relative path


def copy_of(rules: RuleFile, target: Path, limits: Limits) -> dict[Path, str | bytes]:
    """What each holds. What the game extends goes beside it, unless that is bundled."""
    places = [target]
    for path in rules.paths[1:]:
        if files.is_bundled(path):
            break
        if (place := target.with_name(path.name)) in places:
            raise OptionError(f"the copy needs two files called `{path.name}`; pick another name")
        places.append(place)
    copies: dict[Path, str | bytes] = {}
    for number, (place, source) in enumerate(zip(places, rules.sources, strict=False)):
        is_itself = place.exists() and place.samefile(rules.paths[number])
        if number and is_itself:
            break
        root, changes = read_tree(source, limits)[0], []
        assert isinstance(root, Map)
        if (base := root.text("extends")) and re.search(r"[/\\]", base.value):
            changes.append((base, rules.paths[number + 1].name))
        copies[place] = ""  # it comes before its sheets
        renamed = {}
        for sheet in source.sheets:
            if sheet.trouble:
                raise OptionError("; ".join(sheet.trouble))
            own = _sheet_place(place, sheet.written, rules.paths[number].stem, copies)
            copies[own], renamed[sheet.written] = sheet.data, own.name
        for named in (each for layer in layers_of(root) for each in sheet_files.references(layer)):
            file, worksheet = sheet_files.split(named)
            if file in renamed:
                changes.append((named, renamed[file] + (f"#{worksheet}" if worksheet else "")))
        copies[place] = SCHEMA_LINE.sub("", _rewritten(source, changes))
        for each in rules.catalogues:
            if each.translates(source.name):
                name = f"{place.stem}.{each.language}.po"
                copies.setdefault(place.with_name(name), each.source.text)
    return copies


def _sheet_place(rule_file: Path, written: str, old_stem: str, taken: Collection[Path]) -> Path:
    """Named after the copy, so that two copies in one folder each have their own."""
    old = PureWindowsPath(written)
    stem = re.sub(rf"\A{re.escape(old_stem)}([-_. ]|\Z)", "", old.stem)
    stem = "-".join(filter(None, (rule_file.stem, stem)))
    names = (f"{stem}{f'-{n}' if n > 1 else ''}{old.suffix}" for n in count(1))
    return next(place for place in map(rule_file.with_name, names) if place not in taken)


def _rewritten(source: Source, changes: list[tuple[Text, str]]) -> str:
    """The same text, with other values for these scalars."""
    starts = [0, *accumulate(len(line) + 1 for line in source.lines)]
    edits = {}
    for old, new in changes:
        assert isinstance(old, Scalar)
        start = starts[old.span.line - 1] + old.span.column - 1
        if old.style in ("|", ">"):
            edits[start] = start + old.span.length, new
        else:
            is_plain = not old.style and re.fullmatch(r"\w[\w.#-]*", new)
            end = starts[old.end[0] - 1] + old.end[1] - 1
            edits[start] = end, new if is_plain else json.dumps(new, ensure_ascii=False)
    text = source.text
    for start, (end, new) in sorted(edits.items(), reverse=True):
        text = text[:start] + new + text[end:]
    return text
