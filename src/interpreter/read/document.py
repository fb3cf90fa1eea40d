"""Where declarations stand in a rule file, and their long form."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import TypeVar, cast

from interpreter.read.nodes import Map, Node, Seq, Text

Address = tuple[str, ...]
AnyNode = TypeVar("AnyNode", bound=Node)

# Every place that holds a declaration, with its main key. `*` stands for a name.
MAIN_KEYS: dict[Address, str] = {
    ("parameters", "*"): "default",
    ("components", "*"): "items",
    ("state", "*"): "type",
    ("define", "*"): "value",
    ("view", "*"): "value",
    ("setup",): "do",
    ("setup", "constraints", "*"): "rule",
    ("actions", "*"): "do",
    ("actions", "*", "choose", "*"): "from",
    ("actions", "*", "require", "*"): "rule",
    ("steps", "*"): "do",
    ("flow",): "do",
    ("result",): "score",
    ("events", "*"): "text",
    ("measures", "*"): "value",
    ("invariants", "*"): "rule",
    ("bots", "*"): "",
    ("bots", "*", "parameters", "*"): "default",
    ("bots", "*", "memory", "*"): "type",
    ("bots", "*", "define", "*"): "value",
}
SECTIONS = tuple(place[0] for place in MAIN_KEYS if len(place) == 2)
COMPONENT_KINDS = ("items", "ring", "grid", "hex", "parts")
TIES = ("about", "cite", "assumed", "ambiguous", "try")
_WAYS = {place[:length] for place in MAIN_KEYS for length in range(1, len(place) + 1)}


@lru_cache(4096)
def place_of(path: Address) -> Address | None:
    """The path with `*` for each name, if it leads to a declaration or towards one."""
    place: Address = ()
    for key in path:
        place = (*place, "*") if (*place, "*") in _WAYS else (*place, key)
        if place not in _WAYS:
            return None
    return place


def main_key(path: Address, declaration: Map | None = None) -> str:
    """The key that shorthand and `try` stand for, or "" if there is none.

    Given a component's `declaration`, it is whichever of `ring`, `grid` and the rest is there.
    Given a function's, it is `do`.
    """
    if declaration and path[0] == "components":
        return next((kind for kind in COMPONENT_KINDS if kind in declaration), "items")
    if declaration and path[-2:-1] == ("define",) and "do" in declaration:
        return "do"
    return MAIN_KEYS.get(place_of(path) or (), "")


def declarations(document: Map) -> Iterator[tuple[Address, Map]]:
    """Every declaration with its path, in file order, each before those inside it."""
    for path, parent in _walk(document, ()):
        if place_of(path) in MAIN_KEYS:
            yield path, parent.map(path[-1])


def _walk(parent: Map, path: Address) -> Iterator[tuple[Address, Map]]:
    for key in list(parent.values):
        if place_of((*path, key)):
            yield (*path, key), parent
            yield from _walk(parent.map(key), (*path, key))


def write_out(layer: Map) -> None:
    """Turns every declaration of a game, variant or `add` into its long form, in place."""
    for path, parent in _walk(layer, ()):
        key, node = parent.keys[path[-1]], parent.values[path[-1]]
        if not isinstance(node, Map):
            long = parent.values[path[-1]] = Map(key.span)
            if not is_empty(node):
                put(long, Text(main_key(path), key.span), node)


def is_empty(node: Node) -> bool:
    return isinstance(node, Text) and not node.value.strip()


def bare(name: str) -> str:
    """A definition's or step's name without its arguments."""
    return name.partition("(")[0].strip()


def put(target: Map, key: Text, value: Node) -> None:
    target.keys[key.value], target.values[key.value] = key, value


def drop(target: Map, key: str) -> None:
    target.keys.pop(key, None)
    target.values.pop(key, None)


def swap(target: Map, old: str, key: Text, value: Node) -> None:
    """Replaces an entry where it stands, since the order of declarations has a meaning."""
    if key.value != old:
        target.values = {key.value if k == old else k: v for k, v in target.values.items()}
        target.keys = {key.value if k == old else k: v for k, v in target.keys.items()}
    put(target, key, value)


def inner(target: Map, key: Text) -> Map:
    """The mapping under `key`, which is made if it is missing."""
    if not isinstance(target.values.get(key.value), Map):
        put(target, key, Map(key.span))
    return target.map(key.value)


def copy(node: AnyNode, share_texts: bool = True) -> AnyNode:
    """A tree that can be changed without harm to this one."""
    if isinstance(node, Map):
        values = {key: copy(value, share_texts) for key, value in node.values.items()}
        return cast(AnyNode, Map(node.span, values, dict(node.keys), node.broken))
    if isinstance(node, Seq):
        return cast(AnyNode, Seq([copy(item, share_texts) for item in node.items], node.span))
    return node if share_texts else replace(node)
