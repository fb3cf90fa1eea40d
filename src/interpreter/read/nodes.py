"""A rule file as a tree that remembers where each part was written. Every scalar is text."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field

from interpreter.diagnostics import Span


@dataclass(eq=False, slots=True)
class Text:
    """A scalar as it was typed, in NFC. An empty value is `""`.

    `marks` holds (offset in `value`, line, column) wherever the value stops running in step with
    the file: at each new line, escape or composed accent. Without marks it starts at `span`.
    """

    value: str
    span: Span
    marks: tuple[tuple[int, int, int], ...] = ()

    def locate(self, offset: int, length: int = 1) -> Span:
        """Where some characters of the value stand in the file."""
        marks = self.marks or ((0, self.span.line, self.span.column),)
        start, line, column = marks[max(0, bisect_right(marks, offset, key=lambda m: m[0]) - 1)]
        return Span(self.span.source, line, column + offset - start, length)


@dataclass(eq=False, slots=True)
class Seq:
    items: list[Node]
    span: Span


@dataclass(eq=False, slots=True)
class Map:
    """A mapping in file order. `broken` marks a declaration whose fault is already reported."""

    span: Span
    values: dict[str, Node] = field(default_factory=dict)
    keys: dict[str, Text] = field(default_factory=dict)
    broken: bool = False

    def __contains__(self, key: str) -> bool:
        return key in self.values

    def text(self, key: str) -> Text | None:
        node = self.values.get(key)
        return node if isinstance(node, Text) else None

    def string(self, key: str, default: str = "") -> str:
        node = self.text(key)
        return node.value.strip() if node else default

    def flag(self, key: str) -> bool:
        return self.string(key).lower() == "true"

    def map(self, key: str) -> Map:
        """The mapping under `key`, or an empty one."""
        node = self.values.get(key)
        return node if isinstance(node, Map) else Map(self.span)

    def seq(self, key: str) -> list[Node]:
        """The list under `key`; a single value counts as a list of one."""
        node = self.values.get(key)
        return node.items if isinstance(node, Seq) else [] if node is None else [node]

    def declarations(self) -> Iterator[tuple[Text, Map]]:
        for name, node in self.values.items():
            yield self.keys[name], node if isinstance(node, Map) else Map(node.span, broken=True)


Node = Text | Seq | Map
Plain = str | list["Plain"] | dict[str, "Plain"]


def plain(node: Node) -> Plain:
    """The same tree without its positions."""
    if isinstance(node, Text):
        return node.value
    if isinstance(node, Seq):
        return [plain(item) for item in node.items]
    return {key: plain(value) for key, value in node.values.items()}
