"""Finds a rule file's translations, `NAME.CODE.po`, and reads one when its language is wanted.

Babel reads a damaged catalogue without a word, dropping whatever it does not understand. So each
line is first held to gettext's grammar, which also tells where each translation stands.
"""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from interpreter.diagnostics import OptionError, Source, Span, error
from interpreter.limits import DEFAULT_LIMITS, Limits
from interpreter.read import files
from interpreter.read.nodes import Text

if TYPE_CHECKING:
    from babel.messages import Catalog

CODE = r"[A-Za-z]{2,3}(?:[-_][A-Za-z0-9]{1,8})*"
Key = tuple[str, str]  # a message's context and its source text
Marks = list[tuple[int, int, int]]

_NAME = re.compile(rf"(?s)(.+)\.({CODE})\.[Pp][Oo]")
_LINE = re.compile(r"\s*(?:#~\s*)?(msg\w+(?:\[\d\])?)?\s*")
_STRING = re.compile(r'"((?:[^"\\]|\\[\\"abfnrtv])*)')
_FOLLOWS = {  # what may come next, after each keyword
    "": ("msgctxt", "msgid"),
    "msgctxt": ("msgid",),
    "msgid": ("msgstr", "msgid_plural"),
    "msgid_plural": ("msgstr[]",),
    "msgstr": ("msgctxt", "msgid"),
    "msgstr[]": ("msgctxt", "msgid", "msgstr[]"),
}


@dataclass(frozen=True)
class Catalogue:
    """`data` is None if it could not be read. `path` is None if it came in a record."""

    name: str
    data: bytes | None = field(repr=False)
    path: Path | None = None
    limits: Limits = field(default=DEFAULT_LIMITS, repr=False)

    def __reduce__(self) -> tuple[object, ...]:
        return Catalogue, (self.name, self.data, self.path, self.limits)

    @property
    def language(self) -> str:
        return _split(self.name)[1]

    @property
    def is_shipped(self) -> bool:
        """It came with the program, and so is not the user's to mend."""
        return self.path is not None and self.path.is_relative_to(files.data_folder("rules"))

    def translates(self, rule_file: str) -> bool:
        return _split(self.name)[0] == _stem(rule_file)

    @cached_property
    def source(self) -> Source:
        if self.data is None:
            raise OptionError(f"cannot read `{self.name}`")
        return files.source_of(self.name, self.data, self.limits)

    def read(self) -> tuple[Catalog, dict[int, Marks]]:
        """With where each translation stands, by the line of its `msgid`. Raises `RulesError`."""
        from babel.messages.pofile import PoFileError, read_po

        lines, marks = _lines(self.source)
        try:
            return read_po(lines, abort_invalid=True), marks
        except PoFileError as problem:
            cause = str(problem).rpartition(" on ")[0]
            raise error(Span(self.source, problem.lineno + 1, 1), cause) from None
        except (ValueError, LookupError, AttributeError) as problem:
            header = Span(self.source, min(marks, default=1), 1)
            cause = "a date is broken" if isinstance(problem, AttributeError) else str(problem)
            raise error(header, f"this header cannot be read: {cause}", "delete it") from None

    @cached_property
    def translations(self) -> Mapping[Key, Text]:
        """Those that are ready: neither empty nor marked as fuzzy."""
        catalog, marks = self.read()
        found = {}
        for each in catalog:
            if each.lineno and isinstance(each.id, str) and isinstance(each.string, str):
                own = marks[each.lineno]
                if each.string.strip() and not each.fuzzy:
                    start = [mark[1:] for mark in own if mark[0] == 0][-1]
                    text = Text(_nfc(each.string), Span(self.source, *start), tuple(own))
                    found[_nfc(each.context or ""), _nfc(each.id)] = text
        return found


def find(rule_files: Iterable[Path], limits: Limits) -> tuple[Catalogue, ...]:
    found: dict[str, Catalogue] = {}
    for path in places(rule_files):
        data = None
        with suppress(OSError):
            data = files.load_bytes(path, limits)
        found.setdefault(os.path.realpath(path), Catalogue(files.shown(path), data, path, limits))
    return tuple(found.values())


def places(rule_files: Iterable[Path]) -> Iterator[Path]:
    """Beside each file, but for a bundled game first in the current folder."""
    for rule_file in rule_files:
        for folder in [Path()] * files.is_bundled(rule_file) + [rule_file.parent]:
            yield from _within(folder, rule_file.name)


def _within(folder: Path, rule_file: str) -> Iterator[Path]:
    with suppress(OSError):
        names = sorted(name for name in os.listdir(folder) if name[-3:].lower() == ".po")
        own = (name for name in names if _split(name)[0] == _stem(rule_file))
        yield from (folder / name for name in own if (folder / name).is_file())


@lru_cache  # each look-up of a message asks which file a catalogue translates
def _split(name: str) -> tuple[str | None, str]:
    found = _NAME.fullmatch(PurePath(name).name)
    return (_nfc(found[1]), found[2]) if found else (None, "")


@lru_cache
def _stem(rule_file: str) -> str:
    return _nfc(PurePath(rule_file).stem)


def _nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _lines(source: Source) -> tuple[list[str], dict[int, Marks]]:
    """Each line as Babel expects it, and where the translations stand."""
    lines, marks = [], dict[int, Marks]()
    seen: dict[tuple[str, ...], int] = {}
    last, start, length, key = "", 0, 0, {"msgctxt": "", "msgid": ""}
    for number, line in enumerate(source.lines, 1):
        bare = line.strip()
        if not bare or (bare[0] == "#" and not re.match(r'#~\s*["m]', bare)):
            is_comment = bare[:2] not in ("", "#~", "#-")
            if is_comment and "msgctxt" not in _FOLLOWS[last]:
                raise _out_of_order(Span(source, number, 1, len(line)), last)
            lines.append(bare if is_comment else "")
            continue
        keyword, string, column = _line(Span(source, number, 1, len(line)))
        kind, is_obsolete = re.sub(r"\d", "", keyword), bare[0] == "#"
        if kind not in _FOLLOWS[last] and (kind or not last):
            raise _out_of_order(Span(source, number, 1, len(line)), last)
        if kind and last.startswith("msgstr") and not kind.startswith("msgstr"):
            key = dict.fromkeys(key, "")
        last = kind or last
        if last in key:
            key[last] += string
        if kind == "msgid":
            start, length = number, 0
        if kind == "msgstr" and not is_obsolete:
            first = seen.setdefault(tuple(key.values()), start)
            if first != start:
                message = f"this message is there twice: here, and on line {first}"
                raise error(Span(source, start, 1, 5), message, "delete one of the two")
        if last.startswith("msgstr"):
            for piece in re.finditer(r"\\.|[^\\]+|^$", string):
                marks.setdefault(start, []).append((length, number, column + piece.start()))
                length += 1 if piece[0].startswith("\\") else len(piece[0])
        lines.append(f'{"#~ " if is_obsolete else ""}{keyword} "{string}"')
    if "msgctxt" not in _FOLLOWS[last]:
        raise _out_of_order(Span(source, len(source.text.rstrip().split("\n")), 1), last)
    return lines, marks


def _line(span: Span) -> tuple[str, str, int]:
    """Its keyword if it has one, what stands in its quotes, and the column of that."""
    line = span.source_line.rstrip()
    opening = _LINE.match(line)
    assert opening
    if not (string := _STRING.match(line, opening.end())):
        place = span._replace(column=opening.end() + 1, length=max(1, len(line) - opening.end()))
        if re.match(r"<{7}|={7}|>{7}", line):
            raise error(place, "a merge left a conflict here", "keep one side, without the marks")
        hint = 'a translation reads msgstr "like this", between straight quotes'
        raise error(place, "a text in quotes should start here", hint)
    if (rest := line[string.end() :]) != '"':
        place = span._replace(column=string.end() + 1, length=1)
        if not rest:
            raise error(place, "this text has no closing quote", 'end the line with "')
        if rest[0] == "\\":
            raise error(place, "this backslash stands for nothing", "for a backslash, write \\\\")
        raise error(place, "the text goes on after this quote", 'within a text, write \\"')
    return opening[1] or "", string[1], string.start(1) + 1


def _out_of_order(span: Span, last: str) -> Exception:
    wanted = "msgid" if "msgid" in _FOLLOWS[last] else "msgstr"
    hint = "each message has a `msgctxt`, a `msgid` and a `msgstr`, in that order"
    return error(span, f"a line with `{wanted}` should come here", hint)
