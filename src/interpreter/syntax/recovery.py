"""Lets parsing go on after a mistake in a block of statements.

The statement with the mistake is *masked*: the next attempt gets a few stand-in tokens in its
place, shaped so that the lines around it still fit. A block under it stays a block, and an `else`
after it still has its `if`. Each attempt finds one more mistake, until the rest parses.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from interpreter.diagnostics import Span
from interpreter.read.nodes import Text
from interpreter.syntax.tokens import Token


class Line(NamedTuple):
    """One statement's own text, which runs on over several lines while a bracket is open."""

    start: int
    end: int
    margin: int


def lines(code: Text) -> list[Line]:
    found: list[Line] = []
    brackets = 0
    for match in re.finditer(r"(?m)^([^\S\n]*)([^#\s][^#\n]*)", code.value):
        margin, text = len(match[1]), match[2].rstrip()
        end = match.start(2) + len(text)
        if brackets > 0 and (margin > found[-1].margin or text[0] in ")]"):
            found[-1] = found[-1]._replace(end=end)
        else:
            found.append(Line(match.start(2), end, margin))
            brackets = 0
        brackets += sum(map(text.count, "([{")) - sum(map(text.count, ")]}"))
        if text.endswith(":"):
            brackets = 0
    return found


def line_of(code: Text, statements: list[Line], span: Span) -> int:
    """The number of the statement that this place lies in, or after."""
    starts = (code.locate(each.start) for each in statements)
    return max(0, sum((each.line, each.column) <= (span.line, span.column) for each in starts) - 1)


def stand_ins(code: Text, statements: list[Line], number: int) -> Iterator[Token]:
    start, end, margin = statements[number]
    has_block = any(each.margin > margin for each in statements[number + 1 : number + 2])
    word = _first_word(code, statements[number])
    if word in ("elif", "else"):
        is_arm = _sibling(code, statements[:number][::-1], margin) in ("if", "elif", "else")
        opening = ["elif" if is_arm else "if"]
    elif word == "if" or _sibling(code, statements[number + 1 :], margin) in ("elif", "else"):
        opening = ["if"]
    else:
        opening = ["turns", "until"] if has_block else []  # it allows `player`, `break` and `again`
    yield from (Token("mark", each, start) for each in opening)
    yield Token("INVALID", code.value[start:end], start)
    if opening:
        yield Token("mark", ":", end)
    if opening and not has_block:
        yield Token("INVALID", "", end)


def _sibling(code: Text, statements: list[Line], margin: int) -> str:
    """The first word of the nearest of these in the same block."""
    line = next((each for each in statements if each.margin <= margin), None)
    return _first_word(code, line) if line and line.margin == margin else ""


def _first_word(code: Text, line: Line) -> str:
    return re.split(r"\W", code.value[line.start : line.end], maxsplit=1)[0].lower()
