"""Tells rule files from other YAML, and finds the files that belong together."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from interpreter.diagnostics import OptionError, RulesError, Source
from interpreter.limits import DEFAULT_LIMITS, EXTENDS_DEPTH
from interpreter.lsp.texts import Texts
from interpreter.read import files, read_tree, schemas, sheet_files
from interpreter.read.nodes import Map

_KEY = re.compile(r"""(?m)^( *)["']?(\w+)["']? *:(?: +["']?([^#\n"']*))?""")
_OUR_OWN = {"players", "flow", "state", "define", "variants", "words", "scenarios", "measures"}
_SKIPPED = ("node_modules", "__pycache__", "site-packages")


def is_beside_rules(path: str) -> bool:
    """Whether it is named like a catalogue or a sheet."""
    return path.lower().endswith((".po", *sheet_files.SUFFIXES))


def _top(texts: Texts, path: str) -> dict[str, str]:
    """The outermost keys with their values, even while the YAML is broken."""
    text = "\n".join(texts.lines(path))
    if not re.search("format|extends|flow", text):
        return {}
    with suppress(RulesError):
        root, _ = read_tree(Source(path, text), DEFAULT_LIMITS)
        if isinstance(root, Map) and root.values:
            return {key: root.string(key) for key in root.values}
    found = _KEY.findall(text)
    return {key: value.strip() for indent, key, value in found if indent == found[0][0]}


def _base(texts: Texts, path: str) -> str | None:
    if (name := _top(texts, path).get("extends")) and not files.is_remote(name):
        with suppress(OptionError, OSError, ValueError), texts.reading():
            return os.path.realpath(files.find(name.replace("\\", "/"), beside=Path(path)))
    return None


def lineage(texts: Texts, path: str) -> list[str]:
    """The file, and then those that it extends."""
    found = [path]
    while len(found) <= EXTENDS_DEPTH and (base := _base(texts, found[-1])) and base not in found:
        found.append(base)
    return found


def is_rule_file(texts: Texts, path: str) -> bool:
    """Other tools have `format`, `extends` or `steps` too, so no one key decides."""
    if is_beside_rules(path):
        return False
    top = _top(texts, path)
    if "extends" in top:
        top = _top(texts, lineage(texts, path)[-1]) | top
    ours = {key for key in top if key in schemas.whole("rules")["properties"]}
    if re.fullmatch("[0-9]+", top.get("format", "")):
        return ours == top.keys() or bool(ours & _OUR_OWN)
    if "extends" in top:
        return ours == top.keys() and bool(ours & {*_OUR_OWN, "set", "add", "remove"})
    return {"players", "flow"} <= ours


def rule_files(texts: Texts, folders: Iterable[str], deep: Iterable[str] = ()) -> list[str]:
    """Those that are open, those in the `folders`, and those anywhere below the `deep` ones."""
    near = (str(each) for folder in set(folders) for each in files.listed(Path(folder)))
    below = (each for folder in deep for each in _below(folder))
    paths = {*texts.open, *(os.path.realpath(x) for x in (*near, *below) if os.path.isfile(x))}
    return [path for path in sorted(paths) if is_rule_file(texts, path)]


def _below(folder: str) -> Iterator[str]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name[0] != "." and name not in _SKIPPED]
        yield from (os.path.join(parent, x) for x in names if x.lower().endswith(files.SUFFIXES))


def users(texts: Texts, path: str) -> list[str]:
    """The rule files that may read this catalogue or sheet, from its folder or the one above."""
    folder, name = os.path.split(path)
    found = rule_files(texts, [folder, os.path.dirname(folder)])
    if name.lower().endswith(".po"):
        return [each for each in found if os.path.splitext(each)[0] == path.rsplit(".", 2)[0]]
    return [each for each in found if any(name in line for line in texts.lines(each))]


def family(texts: Texts, path: str, folders: Iterable[str]) -> list[str]:
    """The rule file, those that it extends, and all the editions of these that can be found."""
    line = lineage(texts, path)
    near = rule_files(texts, map(os.path.dirname, line), folders)
    return [*line, *(x for x in near if x not in line and line[-1] in lineage(texts, x))]
