"""A file's YAML as it is written, even while broken, with what the schema says of each part."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from interpreter.diagnostics import RulesError, Source
from interpreter.limits import DEFAULT_LIMITS
from interpreter.lsp.texts import Texts
from interpreter.read import read_tree, schemas
from interpreter.read.document import Address
from interpreter.read.items import listed
from interpreter.read.nodes import Map, Node, Seq, Text

MOST_READINGS = 60  # in mending one file
LOOKED_BACK = 6  # lines; a quote or bracket that is left open shows only further down
Schema = dict[str, Any]


class Part(NamedTuple):
    """A value, and the key that it stands under. The entries of a list share their list's."""

    path: Address
    key: Text | None  # None for the whole file, and for an entry of a list
    node: Node
    schema: Schema | None  # None under a key that no rule file has
    is_code: bool


def _read(path: str, lines: list[str]) -> Map | int:
    """The tree, or the line from 0 at which it breaks."""
    try:
        root, _ = read_tree(Source(path, "\n".join(lines)), DEFAULT_LIMITS)
    except RulesError as problem:
        return min(problem.args[-1].span.line, len(lines)) - 1
    return root if isinstance(root, Map) else Map(root.span)


def tree(texts: Texts, path: str) -> Map | None:
    return found if isinstance(found := _read(path, texts.lines(path)), Map) else None


def mended(texts: Texts, path: str) -> Texts:
    """With the lines cut short that YAML cannot read. All else stays where it is."""
    lines, left = texts.lines(path), MOST_READINGS
    found = _read(path, lines)
    while isinstance(found, int):
        for attempt in _attempts(lines, found):
            if not (left := left - 1):
                return texts
            if isinstance(next_ := _read(path, attempt), Map) or next_ > found + 1:
                lines, found = attempt, next_
                break
        else:
            return texts
    return texts if left == MOST_READINGS else texts.changed({path: "\n".join(lines)})


def _attempts(lines: list[str], broken: int) -> Iterator[list[str]]:
    near = [n for n in range(broken, -1, -1) if lines[n].strip()][:LOOKED_BACK]
    unclosed = [n for n in range(broken, -1, -1) if closers(lines[n])][:2]
    for number in dict.fromkeys([*(n for n in unclosed if n in near), *near, *unclosed]):
        line = lines[number]
        key = re.match(r" *[^\s:#\"'\[{][^:]*:(?=\s)", line)
        bare = line.rstrip() + ":" if re.fullmatch(r" *\w+\s*", line) else line
        for each in dict.fromkeys([line + closers(line), bare, key[0] if key else "", ""]):
            if each != line:
                yield [*lines[:number], each, *lines[number + 1 :]]


def closers(line: str) -> str:
    """What closes the brackets and the quote that this line leaves open."""
    due = ""
    for mark in re.findall(r"""[()\[\]{}"]|(?<![\w'])'|'(?![\w'])""", line.partition(" #")[0]):
        if mark in due[:1]:
            due = due[1:]
        elif mark in "([{\"'":
            due = {"(": ")", "[": "]", "{": "}"}.get(mark, mark) + due
    return due


def _flat(schema: Schema) -> Schema:
    """With all that its conditions and alternatives allow."""
    whole: Schema = {}
    for each in (*schema.get("allOf", ()), *(schema[k] for k in ("then", "else") if k in schema)):
        whole = _flat(each) | whole
    return whole | schema


def _below(schema: Schema | None, key: str | None) -> Schema | None:
    if schema is None:
        return None
    if key is None:
        found = schema.get("items")
    else:
        found = schema.get("properties", {}).get(key, schema.get("additionalProperties"))
    return _flat(found) if isinstance(found, dict) else None


def parts(root: Map) -> Iterator[Part]:
    """Each before those inside it."""
    return _parts(Part((), None, root, _flat(schemas.whole("rules")), False), set())


def _parts(part: Part, prose: set[str]) -> Iterator[Part]:
    yield part
    path, _, node, schema, _ = part
    if isinstance(node, Map) and path[-2:-1] == ("components",):
        prose = {each.value for each in listed(node, "texts")}
    inner: list[tuple[Text | None, Node]] = []
    if isinstance(node, Map):
        inner += zip(node.keys.values(), node.values.values(), strict=True)
    elif isinstance(node, Seq):
        inner += [(None, each) for each in node.items]
    for key, value in inner:
        here, own = (*path, key.value) if key else path, _below(schema, key.value if key else None)
        is_code = isinstance(value, Text) and "x-" in (own or {}).get("contentMediaType", "")
        yield from _parts(Part(here, key, value, own, is_code and here[-1] not in prose), prose)


def in_layer(path: Address) -> Address:
    """Without the variant or `add` that it lies in."""
    path = path[2:] if path[:1] == ("variants",) and path[2:] else path
    return path[1:] if path[:1] == ("add",) else path
