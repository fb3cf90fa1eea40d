"""Lets modules that differ only in their numbers share one compile, as the values of a sweep do.

Modules have the same *shape* if their texts agree, line by line, apart from the contents of
constant tables, the lengths of arrays on the stack, and literal operands. Their *template* is that
text with each differing table or operand made an external constant, and each array as long as the
longest. Each module then links the template's machine code with its own constants. That computes
just what its own text would, whatever the numbers stand for.

This knows LLVM's syntax, and nothing of how a game is written in it. Where LLVM insists on a
literal, as for some intrinsics, it refuses the template, and each module is compiled on its own.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

_TABLE = re.compile(r"(@\S+) = (?:private|internal) (?:unnamed_addr )?(constant .*?)(, align \d+)?")
_ARRAY = re.compile(r"(\s*%\S+ = alloca \[)(\d+)( x .*)")
_CLOSED = re.compile(r"[@!]|define |declare |attributes |\s*(switch|\S+ = (phi|shufflevector)) ")
_TOKEN = re.compile(
    r"\[[^\]]*\]|align \d+|!.*"  # these stay as they are
    r"|(?<![^ (])(?P<type>i\d+|<\d+ x i\d+>)(?= )"
    r"|(?<= )(?P<literal>-?\d+|true|false|zeroinitializer|<i\d[^>%]*>|splat \([^)]*\))(?=[,) ]|$)"
)


class Family(NamedTuple):
    """A template, and for the number of each text that it stands for, a module of constants."""

    template: str
    constants: dict[int, str]


def families(texts: Sequence[str]) -> list[Family]:
    """A text whose shape no other has is its own template."""
    groups: list[dict[int, list[str]]] = []
    for number, text in enumerate(texts):
        lines = text.split("\n")
        for group in groups:
            if shared := _beside(lines, next(iter(group.values()))):
                group[number] = shared
                break
        else:
            groups.append({number: lines})
    return [_merge(group) for group in groups]


def _beside(these: list[str], those: list[str]) -> list[str] | None:
    """If they have the same shape: these lines, sharing their memory with those that are equal."""
    if len(these) != len(those):
        return None
    shared = those.copy()
    for at, (this, that) in enumerate(zip(these, those, strict=True)):
        if this != that:
            if _shape(this) != _shape(that):
                return None
            shared[at] = this
    return shared


def _shape(line: str) -> object:
    if found := _TABLE.fullmatch(line) or _ARRAY.fullmatch(line):
        return found[1], found[3]
    return _operands(line)[0]


def _operands(line: str) -> tuple[list[str], list[tuple[str, str]]]:
    """The text around the line's literal operands, and each of those after its type."""
    around, operands, start, kind = [], [], 0, ""
    for token in () if _CLOSED.match(line) else _TOKEN.finditer(line):
        kind = token["type"] or kind
        if token["literal"] and kind:
            around.append(line[start : token.start()])
            operands.append((kind, token["literal"]))
            start = token.end()
    return [*around, line[start:]], operands


def _merge(texts: dict[int, list[str]]) -> Family:
    template, constants = list[str](), [list[str]() for _ in texts]
    names: dict[tuple[tuple[str, str], ...], str] = {}  # by what an operand is in all the texts
    for lines in zip(*texts.values(), strict=True):
        first = lines[0]
        if lines.count(first) == len(lines):
            template.append(first)
        elif table := _TABLE.fullmatch(first):
            template.append(f"{table[1]} = external constant [0 x i8]{table[3] or ''}")
            for own, each in zip(
                constants, filter(None, map(_TABLE.fullmatch, lines)), strict=True
            ):
                own.append(f"{each[1]} = {each[2]}{each[3] or ''}")
        elif array := _ARRAY.fullmatch(first):
            longest = max(int(each[2]) for each in map(_ARRAY.fullmatch, lines) if each)
            template.append(f"{array[1]}{longest}{array[3]}")
        else:
            line, *following = _operands(first)[0]
            places = zip(*(_operands(each)[1] for each in lines), strict=True)
            for operands, after in zip(places, following, strict=True):
                kind, value = operands[0]
                if len(set(operands)) > 1:
                    name = names.setdefault(operands, f"@open.{len(names)}")
                    value = f"%open.{len(template)}"
                    template.append(f"{value} = load {kind}, ptr {name}, align 1")
                line += value + after
            template.append(line)
    for operands, name in names.items():
        template.append(f"{name} = external constant {operands[0][0]}, align 1")
        for own, (kind, value) in zip(constants, operands, strict=True):
            own.append(f"{name} = constant {kind} {value}")
    return Family("\n".join(template), dict(zip(texts, map("\n".join, constants), strict=True)))
