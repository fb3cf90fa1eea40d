"""YAML text to a tree of nodes, built from parser events.

PyYAML's own composer would turn `no` into a truth value, keep the last of two equal keys, forget
where things were written, and follow nesting and aliases without limit.
"""

from __future__ import annotations

from typing import Any

import yaml

from interpreter.diagnostics import Diagnostic, RulesError, Source, Span, error
from interpreter.limits import YAML_NESTING, Limits, give_way, raise_hint
from interpreter.read import slips
from interpreter.read.document import copy
from interpreter.read.nodes import Map, Node, Seq, Text
from interpreter.read.scalars import Scalar, scalar

LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
HARMLESS_TAGS = {f"tag:yaml.org,2002:{kind}" for kind in ("str", "int", "bool", "map", "seq")}


def read_tree(source: Source, limits: Limits) -> tuple[Node, list[Diagnostic]]:
    """The tree, and the mistakes that did not stop the reading. Any other raises `RulesError`.

    A part that cannot be trusted is replaced by a broken `Map`.
    """
    slips.refuse_odd_characters(source)
    builder = _Builder(source, limits)
    try:
        return builder.document(), builder.diagnostics
    except yaml.MarkedYAMLError as problem:
        raise RulesError(*builder.diagnostics, slips.explain(source, problem)) from None


class _Builder:
    def __init__(self, source: Source, limits: Limits) -> None:
        self.source = source
        self.limits = limits
        self.next_event = LOADER(source.text).get_event
        self.diagnostics: list[Diagnostic] = []
        self.count = 0
        self.deepest = 0
        self.anchors: dict[str, tuple[Node, int, int]] = {}  # with its size and height
        self.unused: dict[str, Span] = {}

    def document(self) -> Node:
        root: Node | None = None
        while not isinstance(event := self.next_event(), yaml.StreamEndEvent):
            if not isinstance(event, yaml.NodeEvent):
                continue
            node = self.node(event, 0)
            if isinstance(node, Text) and not node.value:
                continue  # a stray `---` before or after the rules
            if root is not None:
                hint = "remove the `---` or `...` above, or move what follows to a file of its own"
                raise error(node.span, "a second YAML document starts here", hint)
            root = node
        if root is None:
            hint = "`rulesrun new NAME` writes a small game to start from"
            raise error(Span(self.source, 1, 1), "this file is empty", hint)
        self.diagnostics += [slips.unused_anchor(*each) for each in self.unused.items()]
        return root

    def span(self, event: Any) -> Span:
        return Span(self.source, event.start_mark.line + 1, event.start_mark.column + 1)

    def grow(self, event: Any, size: int, depth: int) -> None:
        give_way()
        self.count += size
        self.deepest = max(self.deepest, depth)
        if self.count > self.limits.yaml_nodes:
            message = f"the file has more than {self.limits.yaml_nodes:,} keys and values"
            raise error(self.span(event), f"{message}, counting aliases", raise_hint("yaml_nodes"))
        if depth > YAML_NESTING:
            raise RulesError(slips.too_deep(self.span(event)))

    def node(self, event: Any, depth: int) -> Node:
        if isinstance(event, yaml.AliasEvent):
            return self.alias(event, depth)
        before, deepest, self.deepest = self.count, self.deepest, depth
        node: Node
        if isinstance(event, yaml.ScalarEvent):
            self.grow(event, 1, depth)
            node = scalar(self.source, event)
        else:
            self.grow(event, 1, depth + 1)
            build = self.mapping if isinstance(event, yaml.MappingStartEvent) else self.sequence
            node = build(event, depth + 1)
        if event.tag and event.tag not in HARMLESS_TAGS:
            node = self.distrust(slips.tag(self.span(event)))
        if event.anchor:
            self.anchors[event.anchor] = (node, self.count - before, self.deepest - depth)
            if isinstance(node, Text) and node.value:
                self.unused[event.anchor] = self.span(event)
        self.deepest = max(self.deepest, deepest)
        return node

    def alias(self, event: Any, depth: int) -> Node:
        if event.anchor not in self.anchors:
            self.grow(event, 1, depth)
            return self.distrust(slips.unknown_alias(event.anchor, self.span(event)))
        node, size, height = self.anchors[event.anchor]
        self.unused.pop(event.anchor, None)
        self.grow(event, size, depth + height)
        return copy(node, share_texts=False)  # one piece of code may mean other things elsewhere

    def distrust(self, diagnostic: Diagnostic) -> Map:
        self.diagnostics.append(diagnostic)
        return Map(diagnostic.span, broken=True)

    def sequence(self, start: Any, depth: int) -> Node:
        items = []
        while not isinstance(event := self.next_event(), yaml.SequenceEndEvent):
            items.append(self.node(event, depth))
        if start.flow_style and (slip := slips.split_at_comma([(None, each) for each in items])):
            return self.distrust(slip)
        return Seq(items, self.span(start))

    def mapping(self, start: Any, depth: int) -> Node:
        pairs: list[tuple[Node | None, Node]] = []
        while not isinstance(event := self.next_event(), yaml.MappingEndEvent):
            pairs.append((self.node(event, depth), self.node(self.next_event(), depth)))
        if start.flow_style and (slip := slips.split_at_comma(pairs)):
            return self.distrust(slip)
        result = Map(self.span(start))
        inherited: set[str] = set()
        for key, value in pairs:
            if not isinstance(key, Scalar):
                if key and not (isinstance(key, Map) and key.broken):
                    self.diagnostics.append(slips.complex_key(key.span))
                return Map(result.span, broken=True)
            if slip := slips.in_entry(key, value):
                value = self.distrust(slip)
            elif isinstance(value, Text) and not value.value:
                value = Text("", key.span)
            if key.value == "<<" and not key.style:
                inherited |= self.merge(result, value)
            elif key.value in result and key.value not in inherited:
                self.diagnostics.append(duplicate(key, result.keys[key.value]))
            else:
                inherited.discard(key.value)
                result.keys[key.value], result.values[key.value] = key, value
        return result

    def merge(self, target: Map, value: Node) -> set[str]:
        """Takes over the keys that `<<` brings, and tells which they were."""
        taken = set()
        for other in value.items if isinstance(value, Seq) else [value]:
            if not isinstance(other, Map):
                message = "`<<` can only bring in a mapping"
                other = self.distrust(Diagnostic(other.span, message, "write `<<: *name`"))
            target.broken |= other.broken
            for name in other.values:
                if name not in target:
                    target.keys[name], target.values[name] = other.keys[name], other.values[name]
                    taken.add(name)
        return taken


def duplicate(again: Text, first: Text) -> Diagnostic:
    return Diagnostic(
        again.span,
        f"`{again.value}` is written twice",
        "join the two, or rename or remove one",
        notes=((first.span, "it is first written here"),),
    )
