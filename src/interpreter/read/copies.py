"""The files that make an editable copy of a game."""

from __future__ import annotations

import json
import re
from pathlib import Path

from interpreter.diagnostics import OptionError, Source
from interpreter.limits import Limits
from interpreter.read import files
from interpreter.read.nodes import Map
from interpreter.read.rulefile import RuleFile
from interpreter.read.tree import read_tree

SCHEMA_LINE = re.compile(r"\A# yaml-language-server: \$schema=(?!\w+://).*\n")  # a relative path


def copy_of(rules: RuleFile, target: Path, limits: Limits) -> dict[Path, str]:
    """The text of each. What the game extends goes beside it, unless that is bundled."""
    places = [target]
    for path in rules.paths[1:]:
        if files.is_bundled(path):
            break
        if (place := target.with_name(path.name)) in places:
            raise OptionError(f"the copy needs two files called `{path.name}`; pick another name")
        places.append(place)
    copies = {}
    for number, (place, source) in enumerate(zip(places, rules.sources, strict=False)):
        text = source.text
        if rules.paths[number + 1 :]:
            text = _extending(source, rules.paths[number + 1].name, limits)
        is_itself = place.exists() and place.samefile(rules.paths[number])
        if number and is_itself:
            break
        copies[place] = SCHEMA_LINE.sub("", text)
        for each in rules.catalogues:
            if each.translates(source.name):
                name = f"{place.stem}.{each.language}.po"
                copies.setdefault(place.with_name(name), each.source.text)
    return copies


def _extending(source: Source, base: str, limits: Limits) -> str:
    root = read_tree(source, limits)[0]
    assert isinstance(root, Map)
    if (named := root.text("extends")) is None or not re.search(r"[/\\]", named.value):
        return source.text
    lines, line = [*source.lines], named.span.line - 1
    old = rf"""(['"]?){re.escape(named.value)}\1"""
    lines[line] = re.sub(old, lambda _: json.dumps(base, ensure_ascii=False), lines[line], count=1)
    return "\n".join(lines)
