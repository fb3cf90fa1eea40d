"""Finds the sections of a rulebook, and the sections that a citation means.

Markdown says which lines are headings. In plain text, a heading is a short line with no full stop
that is neither part of a wrapped paragraph nor of a list. In both, so is a line that a citation
names exactly.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from interpreter.diagnostics import OptionError
from interpreter.explain.prose import tidy
from interpreter.limits import Limits
from interpreter.read.files import load_source

NO_TEXT = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".epub")
MOST_WORDS, LONGEST = 8, 64  # of a heading that nothing marks or cites
WRAPPED = 120  # in a text whose lines are all shorter, a paragraph may take several
_HASHES = re.compile(r" {0,3}(#{1,6})(?:\s+|(?=[^\W\d]))(.*)")
_UNDERLINE = re.compile(r"\s*([=~_*-])\1{2,}\s*")
_BOLD = re.compile(r"(\*\*|__)([^*_]+)\1:?")
_BULLET = re.compile(r"[-*+•·–—▪◦]\s+")
_NUMBER = re.compile(
    r"\s*(?:§\s*)?(\d+(?:\.\d+)*(?:[.):]|(?=\s|$))|[IVX]+[.)]|[A-Za-z][.)](?=\s))\s*"
)
_STOPS = ".,;!?…。，、！？؟"
_NARROWING = re.compile(r"[,;:(\[/>›→，、：（]|\s[-–—]\s|[–—]")


class Paragraph(NamedTuple):
    lines: list[str]
    is_item: bool  # of a list


@dataclass(eq=False)
class Section:
    """What stands before the first heading is a section with none."""

    heading: str
    paragraphs: list[Paragraph] = field(default_factory=list)

    @cached_property
    def key(self) -> tuple[str, str]:
        return _key(self.heading)


def read_rulebook(path: Path, limits: Limits) -> str:
    if path.suffix.lower() in NO_TEXT:
        raise OptionError(f"`{path.name}` is no plain text; save the rulebook as .txt or .md")
    return load_source(path, limits).text


def _key(heading: str) -> tuple[str, str]:
    """Its number, and its words without case, spaces or punctuation."""
    heading = unicodedata.normalize("NFKC", heading)
    number = _NUMBER.match(heading)
    rest = heading[number.end() :] if number else heading
    letters = "".join(x for x in rest.casefold() if unicodedata.category(x)[0] in "LNM")
    return (number[1].rstrip(".):") if number else "", letters)


def _plain(line: str) -> str:
    """Without Markdown's emphasis, links and anchors."""
    line = re.sub(r"!?\[([^\[\]]*)\]\([^()]*\)|\{#[^{}]*\}", lambda x: x[1] or "", tidy(line))
    line = re.sub(r"(?<![\w*])(\*\*|__|\*|_|`)(?=\S)([^*_`]+)(?<=\S)\1(?![\w*])", r"\2", line)
    return re.sub(r"\\([^\w\s])", r"\1", line).removeprefix("> ").strip()


def _marked(lines: list[str]) -> dict[int, int]:
    """The level of each line that is marked as a heading. The marks are taken out of `lines`."""
    levels: dict[int, int] = {}
    is_code = False
    for at, line in enumerate(lines):
        if line.lstrip().startswith("```"):
            is_code, lines[at] = not is_code, ""
        elif is_code:
            continue
        elif hashes := _HASHES.fullmatch(line):
            levels[at], lines[at] = len(hashes[1]), hashes[2].rstrip("# \t")
        elif _UNDERLINE.fullmatch(line):
            above, lines[at] = lines[at - 1].strip() if at else "", ""
            if 0 < len(above) <= LONGEST and above[-1] != "." and not _BULLET.match(above):
                levels.setdefault(at - 1, 1 if "=" in line else 2)
        elif (bold := _BOLD.fullmatch(line.strip())) and bold[2][-1] != ".":
            levels[at] = 6
    return levels


def _looks_like_heading(line: str, above: str, is_wrapped: bool) -> bool:
    number = _NUMBER.match(line)
    words = (line[number.end() :] if number else line).split()
    if not words or len(words) > MOST_WORDS or len(line) > LONGEST or "..." in line:
        return False
    if not words[0][0].isalpha() or words[0][0].islower():
        return False
    is_title = all(not word[0].islower() for word in words if len(word) > 4)
    if line[-1] in "?!？" and not above and len(words) <= MOST_WORDS // 2:
        return True
    if line.rstrip("\"'”»)")[-1] in _STOPS or (line[-1] == ":" and not is_title):
        return False
    is_going_on = len(above) > LONGEST // 2 and above[-1] not in _STOPS + ':"”»)'
    return not (is_wrapped and is_going_on and not _BULLET.match(above))


def _guessed(lines: Sequence[str], is_wrapped: bool) -> Iterator[int]:
    """Many short lines in a row are a list. Only its first and last line can be headings."""

    def is_short(at: int) -> bool:
        above, below = lines[at - 1] if at else "", "".join(lines[at + 1 : at + 2])
        if below[:1].islower() or (
            _NUMBER.match(lines[at]) and _is_counting(above, lines[at], below)
        ):
            return False
        return _looks_like_heading(lines[at], above, is_wrapped)

    for is_run, found in groupby(range(len(lines)), is_short):
        run = [next(alike) for _, alike in groupby(found, lines.__getitem__)] if is_run else []
        if len(run) <= 2:
            yield from run
            continue
        if run[0]:
            yield run[0]
        if "".join(lines[run[-1] + 1 : run[-1] + 2]):
            yield run[-1]


def _is_counting(above: str, line: str, below: str) -> bool:
    """Whether a numbered line has a neighbour that is numbered in the same way."""
    numbers = (_NUMBER.match(each) for each in (line, above, below))
    own, *others = (each and re.sub(r"\w+", "0", each[1]) for each in numbers)
    return own in others


def sections(text: str, citations: Collection[str]) -> list[Section]:
    text = re.sub(r"\A---\n(?:[\w-]+:.*\n)+---\n", "", text)  # Markdown's front matter
    lines = text.splitlines()
    levels = _marked(lines)
    lines = [*map(_plain, lines)]
    is_wrapped = max(map(len, lines), default=0) <= WRAPPED
    starts = {at for at in levels if lines[at]}
    if len(starts) < 2:
        starts.update(_guessed(lines, is_wrapped))
    missing = {_key(each)[1] for each in citations} - {_key(lines[at])[1] for at in starts} - {""}
    run_in = {}  # what follows the heading on its own line, as in "Setup: Shuffle the cards."
    for at, line in reversed([*enumerate(lines)]):
        heading, _, rest = line.partition(": ")
        for words, after in ((line, ""), (heading, rest)):
            if at not in starts and not _BULLET.match(line) and _key(words)[1] in missing:
                missing.remove(_key(words)[1])
                starts.add(at)
                lines[at], run_in[at] = words, after
    found, is_open = [Section("")], False
    for at, line in enumerate(lines):
        if at in starts:
            found.append(Section(line.rstrip(":： ")))
            line, is_open = run_in.get(at, ""), False
        paragraphs, bullet = found[-1].paragraphs, _BULLET.match(line)
        if line == found[-1].heading and not paragraphs:
            continue  # a heading twice over, as text copied from a web page has it
        if line and is_open and not bullet and not _NUMBER.match(line):
            paragraphs[-1].lines.append(line)
        elif line:
            paragraphs.append(Paragraph([line[bullet.end() :] if bullet else line], bool(bullet)))
        is_open = is_wrapped and len(line) > LONGEST // 2
    top = [at for at, level in levels.items() if level == 1]
    has_title = len(starts) > 1 and (top == [min(starts)] or not found[1].paragraphs)
    if has_title and not found[0].paragraphs and not any(cited(x, found[1:2]) for x in citations):
        found[:2] = [Section("", found[1].paragraphs)]
    last = {each.key[1]: each for each in found}  # the others are a table of contents
    return [each for each in found if each.paragraphs or last[each.key[1]] is each]


def cited(citation: str, among: Sequence[Section]) -> list[Section]:
    """The section that it names or narrows, and any other that it goes on to name."""
    ends = [each.start() for each in _NARROWING.finditer(citation)]
    for end in (len(citation), *reversed(ends)):
        if found := _named(citation[:end], among):
            parts = _NARROWING.split(citation[end:])
            return [*dict.fromkeys((*found, *(x for part in parts for x in _named(part, among))))]
    return []


def _named(name: str, among: Sequence[Section]) -> list[Section]:
    number, words = _key(name)
    numbered = [each for each in among if number and each.key[0] == number]
    if not words:
        return numbered
    worded = [each for each in among if each.key[1] == words]
    return [each for each in worded if each in numbered] or worded
