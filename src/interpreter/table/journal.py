"""The format of a saved table. `schemas/saved-table.schema.json` describes its keys.

Each line is a CRC-32 in eight hexadecimal digits, a space, and the JSON object that it checks. The
first line has the whole table. Each later line has the keys that changed, so that saving a move
costs one short write. There, `moves` follow on from the first `keep` moves that stood before.
"""

from __future__ import annotations

import json
import zlib
from typing import Any, NamedTuple

import msgspec

from interpreter.read.schemas import json_checker

VERSION = 1


class Damaged(Exception):
    """Says what is wrong, in English."""


class TooNew(Exception):
    """A later release wrote the file."""


class Read(NamedTuple):
    table: dict[str, Any]  # as after the last whole line
    is_cut_short: bool


def encoded(value: object) -> bytes:
    try:
        return msgspec.json.encode(value)
    except UnicodeEncodeError:  # a file's name need not be text
        return json.dumps(value).encode()


def line(entry: dict[str, Any]) -> bytes:
    text = encoded(entry)
    return b"%08x %s\n" % (zlib.crc32(text), text)


def read(data: bytes) -> Read:
    """Raises `Damaged` or `TooNew`."""
    *lines, rest = data.split(b"\n")
    if not lines:
        raise Damaged("it is cut short")
    table: dict[str, Any] = {}
    moves: list[str] = []
    for number, text in enumerate(lines, 1):
        entry = _entry(text, number)
        if isinstance(version := entry.get("table"), int) and version > VERSION:
            raise TooNew
        keep, more = entry.pop("keep", len(moves)), entry.pop("moves", [])
        if not (isinstance(keep, int) and 0 <= keep <= len(moves) and _are_texts(more)):
            raise Damaged(f"the moves in line {number} do not follow on")
        moves[keep:] = more
        table |= entry
    if mistake := json_checker("saved-table")(table):
        raise Damaged(mistake)
    return Read(table | {"moves": moves}, bool(rest))


def _entry(text: bytes, number: int) -> dict[str, Any]:
    if text[:9] != b"%08x " % zlib.crc32(text[9:]):
        raise Damaged(f"line {number} does not match its checksum")
    try:
        entry = json.loads(text[9:])
        json.dumps(entry, ensure_ascii=False).encode()  # half a surrogate pair is no text
    except (ValueError, RecursionError):
        entry = None
    if not isinstance(entry, dict):
        raise Damaged(f"line {number} is no JSON object")
    return entry


def _are_texts(values: object) -> bool:
    return isinstance(values, list) and all(isinstance(each, str) for each in values)
