"""Reads a message in ICU's spelling into its parts.

    {name}                    a value, and `{name.form}` one of its forms
    {n, number}               a number, with its thousands marked
    {n, plural, =0 {no game} one {# game} other {# games}}
    {n, selectordinal, one {#st} two {#nd} few {#rd} other {#th}}
    {who, select, host {You} other {{name}}}

A brace that is not spelt like this is `Stray`, and stays as it was written. An apostrophe is only
an apostrophe, since ICU's quoting would swallow the placeholder of `l'{animal}`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

DEEPEST = 20  # choices within choices

PLACEHOLDER = re.compile(r"\{([^{}.\s]+)(?:\.([^{}\s]+))?\}")
_VALUE = r"\{\s*(\w+)(?:\.([\w.]+))?\s*,\s*"
_NUMBER = re.compile(_VALUE + r"number\s*(?:,\s*integer\s*)?\}")
_CHOICE = re.compile(_VALUE + r"(plural|selectordinal|select)\s*,(?:\s*offset:\s*([0-9]{1,9}))?")
_BRANCH = re.compile(r"\s*(=?[\w.-]+)\s*\{")
_CLOSING = re.compile(r"\s*\}")
_PLAIN = re.compile(r"[^{}#]+|#")


class Slot(NamedTuple):
    """Where a value goes in. A `kind` of "" has it as it is."""

    name: str
    form: str
    start: int
    end: int
    kind: str = ""
    branches: Mapping[str, Pattern] = {}
    offset: int = 0


class Stray(NamedTuple):
    start: int


Pattern = tuple[str | Slot | Stray, ...]  # `#` is a part by itself


@lru_cache(4096)
def parse(message: str) -> Pattern:
    parts: list[str | Slot | Stray] = []
    at = 0
    while True:
        at = _parts(message, at, parts, 0)
        if at == len(message):
            return tuple(parts)
        parts.append(Stray(at))
        at += 1


def _parts(message: str, at: int, parts: list[str | Slot | Stray], depth: int) -> int:
    """Adds what stands before the next brace that opens no slot, and says where that is."""
    while True:
        if plain := _PLAIN.match(message, at):
            parts.append(plain[0])
            at = plain.end()
        elif slot := _slot(message, at, depth):
            parts.append(slot)
            at = slot.end
        else:
            return at


def _slot(message: str, start: int, depth: int) -> Slot | None:
    if found := _NUMBER.match(message, start):
        return Slot(found[1], found[2] or "", start, found.end(), "number")
    if not (found := _CHOICE.match(message, start)):
        found = PLACEHOLDER.match(message, start)
        return found and Slot(found[1], found[2] or "", start, found.end())
    branches: dict[str, Pattern] = {}
    at = found.end()
    while depth < DEEPEST and (branch := _BRANCH.match(message, at)):
        parts: list[str | Slot | Stray] = []
        at = _parts(message, branch.end(), parts, depth + 1) + 1
        if message[at - 1 : at] != "}":
            return None
        branches.setdefault(branch[1], tuple(parts))
    if not branches or not (end := _CLOSING.match(message, at)):
        return None
    return Slot(found[1], found[2] or "", start, end.end(), found[3], branches, int(found[4] or 0))


def slots(pattern: Pattern) -> Iterator[Slot]:
    """All of them, also those within branches."""
    for part in pattern:
        if isinstance(part, Slot):
            yield part
            for branch in part.branches.values():
                yield from slots(branch)


def names(message: str) -> set[str]:
    return {slot.name for slot in slots(parse(message))}


def printed(pattern: Pattern, counted: str = "") -> set[str]:
    """The values that can appear in the text, and are not just there to choose a branch."""
    found = {counted} if counted and "#" in pattern else set()
    for slot in (part for part in pattern if isinstance(part, Slot)):
        if not slot.branches:
            found.add(slot.name)
        for branch in slot.branches.values():
            found |= printed(branch, counted if slot.kind == "select" else slot.name)
    return found


def strays(message: str) -> list[int]:
    return [part.start for part in parse(message) if isinstance(part, Stray)]
