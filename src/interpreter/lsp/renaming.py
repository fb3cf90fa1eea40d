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

from interpreter.limits import DEFAULT_LIMITS
from interpreter.lsp import findings, labels, projects, trees
from interpreter.lsp.index import Index, Uses, uses
from interpreter.lsp.symbols import BUILT_IN, Mention, Symbol, words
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
    if prepare(before[0], cursor).name == new:
        return {}
    edits = proposed(before, uses(before, cursor), new, folders)
    refuse_changes(before, texts.edited(edits))
    return edits


def proposed(indexes: list[Index], used: Uses, new: str, folders: Sequence[str]) -> Edits:
    texts, old = indexes[0].texts, next(iter(used.symbols)).name
    _refuse_names(indexes, used, old, new)
    _refuse_files(texts, {place.path for place in used.mentions}, indexes[0].path, folders)
    for index in indexes:
        _refuse_unread(index, used, old)
    edits = _respelt(indexes, used, new)
    names = {old: new}
    if any(symbol.sort.kind == "item" for symbol in used.symbols):
        for link, name in list(_links(indexes, texts.edited(edits))):
            edits |= _respelt(indexes, uses(indexes, link.place), name)
            names[link.name] = name
    _refuse_files(texts, {place.path for place in edits}, indexes[0].path, folders)
    renamed = texts.edited(edits)
    for was, now in names.items():
        edits |= labels.sources(indexes, renamed, edits, was, now)
    return edits


def _respelt(indexes: list[Index], used: Uses, new: str) -> Edits:
    texts = indexes[0].texts
    edits = {place: _spelt(texts, place, each.name, new) for place, each in used.mentions.items()}
    return labels.kept(indexes, used, edits, new)


def _links(indexes: list[Index], renamed: Texts) -> Iterator[tuple[Mention, str]]:
    """A link is named after its ends, so that `aran_brod` must follow `aran`."""

    def links(index: Index) -> list[Symbol]:
        return [
            x for x in index.found.declared if x in index.found.implied and x.sort.kind == "item"
        ]

    for index in indexes:
        named = {x: each for each in index.mentions for x in each.symbols}
        if named.keys() & (before := links(index)):
            after = links(Index(renamed, index.path, typed=False))
            for was, now in zip(before, after, strict=False):
                if was != now and was in named:
                    yield named[was], now.name


def _refuse_names(indexes: list[Index], used: Uses, old: str, new: str) -> None:
    kinds = {symbol.sort.kind for symbol in used.symbols}
    spelt = new.replace("-", "_") if kinds == {"variants"} else new
    if not spelt.isidentifier() or new in RESERVED:
        why = "is a word of the language" if new in RESERVED else "is no name"
        raise Refusal(f"`{new}` {why}; a name is letters, digits and `_`, and starts with no digit")
    if old.isdigit():
        raise Refusal("a number stands for this item wherever it fits")
    for name in {old, new} & {name for kind in kinds for name in MEANINGFUL.get(kind, ())}:
        raise Refusal(f"the language gives `{name}` a meaning of its own here")
    for index in indexes:
        for symbol in used.symbols & index.found.declared.keys():
            if symbol in index.found.implied:
                raise Refusal(f"`{old}` is not written where it is declared, but worked out")
            if taken := index.found.declared.get(symbol._replace(name=new)):
                raise Refusal(f"`{new}` is taken, at {taken[0]}")


def _refuse_files(texts: Texts, paths: Iterable[str], own: str, folders: Sequence[str]) -> None:
    for path in sorted(paths, key=lambda each: (projects.is_beside_rules(each), each)):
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
    had = typed.split() or [typed]
    kept = {item_name(each): each for each in had}
    parts = []
    for number, part in enumerate([new] if "_" in typed else new.strip("_").split("_")):
        like = had[min(number, len(had) - 1)]
        cased = part.upper() if like[1:].isupper() else part.capitalize()
        parts.append(kept.get(part) or (cased if like[:1].isupper() else part))
    styled = " ".join(parts)
    return styled if item_name(styled) == new else new


def refuse_changes(before: list[Index], renamed: Texts) -> None:
    for index in before:
        had, has = (findings.mistakes(each, index.path)[0] for each in (index.texts, renamed))
        room = Counter((each.span.source.name, each.severity) for each in had)
        said = {each.message for each in had}
        for each in sorted(has, key=lambda each: each.message not in said):
            room[key := (each.span.source.name, each.severity)] -= 1
            if room[key] < 0:
                raise Refusal(
                    f"that would make a mistake at {renamed.place(each.span)}: {each.message}"
                )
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
