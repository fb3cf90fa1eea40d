"""Renames all of something, or nothing: the changed files are loaded and compared with the old."""

from __future__ import annotations

import json
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from pathlib import Path

from interpreter.check.statements import WORDS
from interpreter.limits import DEFAULT_LIMITS
from interpreter.lsp import findings, labels, projects, trees
from interpreter.lsp.index import Index, Uses, uses
from interpreter.lsp.symbols import BUILT_IN, Mention, words
from interpreter.lsp.texts import Edits, Place, Texts
from interpreter.read import files, sheet_files
from interpreter.read.grids import item_name
from interpreter.read.nodes import Text
from interpreter.syntax.parser import RESERVED

# The language gives these a meaning even where an author declares them.
MEANINGFUL = {
    "local": ("player",),
    "actions": ("decline", "wait"),
    "text": ("title",),
    "attribute": ("title",),
    "steps": WORDS,
}


class Refusal(Exception):
    """Says why a rename cannot be made whole."""


def prepare(index: Index, cursor: Place) -> Mention:
    if not (found := index.at(cursor)):
        raise Refusal("there is no name here")
    if not index.symbols(cursor):
        raise Refusal(f"`{found[0].name}` is built in, or is not declared anywhere")
    return found[0]


def rename(texts: Texts, path: str, cursor: Place, new: str, folders: Sequence[str]) -> Edits:
    new = unicodedata.normalize("NFC", new.strip())
    family = projects.family(texts, path, folders)
    for each in family:
        if trees.tree(texts, each) is None:
            raise Refusal(f"the YAML of {os.path.basename(each)} cannot be read; mend that first")
    before = [Index(texts, each) for each in family]
    old, used = prepare(before[0], cursor).name, uses(before, cursor)
    if new == old:
        return {}
    try:
        _refuse_names(before, used, old, new)
        _refuse_files(texts, {place.path for place in used.mentions}, path, folders)
        for index in before:
            _refuse_unread(index, used, old)
        edits = {place: _spelt(texts, place, old, new) for place in used.mentions}
        edits = labels.kept(before, used, edits, new)
        edits |= labels.sources(before, texts.edited(edits), edits, old, new)
        _refuse_changes(before, texts, texts.edited(edits))
    except Refusal as reason:
        raise Refusal(f"`{old}` cannot be renamed to `{new}`: {reason}") from None
    return edits


def _refuse_names(indexes: list[Index], used: Uses, old: str, new: str) -> None:
    kinds = {symbol.sort.kind for symbol in used.symbols}
    spelt = new.replace("-", "_") if kinds == {"variants"} else new
    if not spelt.isidentifier() or new in RESERVED:
        why = "is a word of the language" if new in RESERVED else "is no name"
        raise Refusal(f"that {why}; a name is letters, digits and `_`, and starts with no digit")
    if old.isdigit():
        raise Refusal("a number stands for this item wherever it fits")
    for name in {old, new} & {name for kind in kinds for name in MEANINGFUL.get(kind, ())}:
        raise Refusal(f"the language gives `{name}` a meaning of its own here")
    for index in indexes:
        for symbol in used.symbols & index.found.declared.keys():
            if symbol in index.found.implied:
                raise Refusal("that name is not written where it is declared, but worked out")
            if taken := index.found.declared.get(symbol._replace(name=new)):
                raise Refusal(f"that name is taken, at {taken[0]}")


def _refuse_files(texts: Texts, paths: Iterable[str], own: str, folders: Sequence[str]) -> None:
    for path in sorted(paths):
        name = os.path.basename(path)
        if sheet_files.is_workbook(path):
            raise Refusal(f"it is written in the workbook {name}, which an editor cannot change")
        is_at_hand = any(Path(path).is_relative_to(each) for each in folders)
        if files.is_bundled(Path(path)) and not (is_at_hand or files.is_bundled(Path(own))):
            raise Refusal(f"it is written in {name}, which comes with rulesrun")
        if os.path.exists(path) and not os.access(path, os.W_OK):
            raise Refusal(f"it is written in {name}, which is read-only")
        if path not in texts.open:
            try:
                data = files.load_bytes(Path(path), DEFAULT_LIMITS)
                data.decode(json.detect_encoding(data))
            except (OSError, UnicodeDecodeError):
                raise Refusal(f"it is written in {name}, which is not in UTF-8") from None


def _refuse_unread(index: Index, used: Uses, old: str) -> None:
    """Code that has a mistake may use the name, and nothing would tell."""
    is_local = all(symbol.sort.kind == "local" for symbol in used.symbols)
    lines = [place[:2] for place in used.mentions]
    known = {each.place for each in index.mentions}
    if index.rules is None:
        raise Refusal(f"{os.path.basename(index.path)} cannot be loaded; mend that first")
    for text, start, end in _unread(index):
        first, last = (index.texts.place(text.locate(at))[:2] for at in (0, len(text.value)))
        if is_local and not any(first <= each <= last for each in lines):
            continue
        bare = Text(re.sub("#.*", lambda x: " " * len(x[0]), text.value), text.span, text.marks)
        for word in words(bare, start, end):
            place = index.texts.place(word.span)
            if word.value == old and place not in known:
                raise Refusal(f"{place} may use it, and has a mistake; mend that first")
    for mistake in index.rules.diagnostics if not is_local else ():
        if mistake.span.source.cell and mistake.severity == "error":
            raise Refusal(f"the sheet has a mistake at {mistake.span}; mend that first")


def _unread(index: Index) -> Iterator[tuple[Text, int, int | None]]:
    yield from ((each.code, each.start, each.end) for each in index.code.unread)
    read = {(index.texts.path(x.span.source.name), x.span[1:3]) for x in index.code.read}
    for part in index.parts[index.path]:
        if part.schema is None and part.key:
            yield part.key, 0, None
        if isinstance(text := part.node, Text) and (index.path, text.span[1:3]) not in read:
            is_plain = part.path[-1] == "seen_by" and text.value == "owner"
            if part.schema is None or (part.is_code and not is_plain):
                yield text, 0, None
        elif getattr(part.node, "broken", False):  # YAML misread it, and its text is lost
            span = part.node.span._replace(column=1)
            yield Text(span.source_line, span), 0, None


def _spelt(texts: Texts, place: Place, old: str, new: str) -> str:
    """A sheet that says `Black Market` goes on saying its names so."""
    typed = unicodedata.normalize("NFC", texts.at(place))
    if typed == old or not projects.is_beside_rules(place.path):
        return new
    spaced = new.replace("_", " ") if old.count("_") == typed.count(" ") else new
    styled = spaced.title() if typed.istitle() else spaced
    return styled if item_name(styled) == new else new


def _refuse_changes(before: list[Index], texts: Texts, renamed: Texts) -> None:
    for index in before:
        had, has = (findings.mistakes(each, index.path)[0] for each in (texts, renamed))
        room = Counter((each.span.source.name, each.severity) for each in had)
        said = {each.message for each in had}
        for each in sorted(has, key=lambda each: each.message not in said):
            room[key := (each.span.source.name, each.severity)] -= 1
            if room[key] < 0:
                raise Refusal(f"then, at {renamed.place(each.span)}, {each.message}")
        for was, now in zip_longest(_meanings(index), _meanings(Index(renamed, index.path))):
            if not was or not now or was[1] != now[1]:
                raise Refusal(f"a name at {(was or now)[0]} would stand for something else")


def _meanings(index: Index) -> Iterator[tuple[Place, list[object]]]:
    """The same for two games that differ only in what things are called."""
    numbers = {symbol: number for number, symbol in enumerate(index.found.declared)}
    for each in index.mentions:
        is_wording = each.role == "label" or each.sorts[0].kind == "text"  # these may be copied
        if not is_wording and not each.place.path.lower().endswith(".po"):
            yield each.place, [x.name if x.sort == BUILT_IN else numbers[x] for x in each.symbols]
