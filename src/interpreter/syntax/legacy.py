"""The tree of unnamed parts, for the tools that do not use `tree` yet."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import lark

from interpreter.diagnostics import Span, error
from interpreter.read.nodes import Map, Node, Text
from interpreter.syntax import parser


@dataclass(eq=False, slots=True)
class Syntax:
    """`kind` is a rule or token of the grammar. An optional part that is missing is `ABSENT`."""

    kind: str
    parts: tuple[Syntax, ...]
    code: Text
    start: int
    end: int

    def __bool__(self) -> bool:
        return self.kind != "absent"

    @property
    def text(self) -> str:
        return self.code.value[self.start : self.end]

    @property
    def span(self) -> Span:
        return self.code.locate(self.start, len(self.text.partition("\n")[0]))

    def walk(self) -> Iterator[Syntax]:
        yield self
        for part in self.parts:
            yield from part.walk()


def parse_value(node: Node) -> Syntax:
    """An expression, which may be written as a YAML list of expressions."""
    if isinstance(node, Text):
        return parse(node, "expression")
    if isinstance(node, Map):
        raise error(node.span, "a value belongs here, not keys", "write a value or a `[list]`")
    return Syntax("list", tuple(map(parse_value, node.items)), Text("", node.span), 0, 0)


@lru_cache(8192)
def parse(code: Text, start: parser.Start) -> Syntax:
    return _convert(parser.lark_tree(code, start, {}), code)


def _convert(tree: Any, code: Text) -> Syntax:
    if tree is None:
        return Syntax("absent", (), code, 0, 0)
    if isinstance(tree, lark.Token):
        return Syntax(tree.type, (), code, tree.start_pos or 0, tree.end_pos or 0)
    start, end = (0, 0) if tree.meta.empty else (tree.meta.start_pos, tree.meta.end_pos)
    parts = tuple(_convert(child, code) for child in tree.children)
    if tree.data == "comprehension":
        clauses = (
            each
            for clause in parts[1:-1]
            for each in (
                Syntax("for_clause", clause.parts[:2], code, clause.start, clause.end),
                *clause.parts[2:],
            )
        )
        parts = (parts[0], *clauses, parts[-1])
    while tree.data == "branch" and len(parts) > 3:
        parts = (*parts[:-3], Syntax("branch", parts[-3:], code, parts[-3].start, end))
    return Syntax(str(tree.data), parts, code, start, end)
