"""Lists the named rules that two documents state differently, apart from their mere wording.

This is for people to read. No proof rests on it, since texts can mislead.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from interpreter.diagnostics import RulesError
from interpreter.game import Game
from interpreter.read import declarations, main_key
from interpreter.read.document import TIES, Address, bare, place_of
from interpreter.read.nodes import Map, Node, Seq, Text
from interpreter.read.translations import full_key
from interpreter.read.variants import WORDING
from interpreter.syntax import Syntax, parse
from interpreter.syntax.parser import Start

GRAMMARS: dict[str, Start] = {
    **dict.fromkeys(("do", "notices"), "statements"),
    **dict.fromkeys(("type", "with"), "type_only"),
}
# Where the order of the names has a meaning: in moves and their texts, in faults, in first values.
ORDERED = ("actions", "choose", "require", "state")


@dataclass(frozen=True)
class Stated:
    """How one game has it."""

    text: str
    cite: str
    place: str


@dataclass(frozen=True)
class Change:
    """A side that lacks it is None."""

    path: Address
    a: Stated | None
    b: Stated | None

    @property
    def name(self) -> str:
        return ".".join(self.path)

    @property
    def is_constraint(self) -> bool:
        return self.path[:2] == ("setup", "constraints")

    def to_json(self) -> dict[str, Any]:
        return {"name": self.name, "a": self.a, "b": self.b}


@dataclass(frozen=True)
class _Rule:
    written: Address  # with a definition's or step's arguments
    declaration: Map
    parts: dict[str, Node]  # without the declarations inside it


def _rules(game: Game) -> dict[Address, _Rule]:
    found = {}
    for path, declaration in declarations(game.document):
        parts = {k: v for k, v in declaration.values.items() if not place_of((*path, k))}
        if bare(path[-1]) != path[-1]:
            parts["arguments"] = Text(path[-1][len(bare(path[-1])) :].strip(), declaration.span)
        if path[0] == "parameters" and path[1] in game.options.parameters:
            parts["default"] = Text(game.options.parameters[path[1]], declaration.span)
        found[tuple(map(bare, path))] = _Rule(path, declaration, parts)
    return found


def changes(a: Game, b: Game) -> tuple[list[Change], list[Change]]:
    """The changes of rule, and those of wording."""
    rules: list[Change] = []
    wording: list[Change] = []
    first, second = _rules(a), _rules(b)
    for path in first | second:
        if path not in first or path not in second:
            rules.append(Change(path, _stated(first.get(path)), _stated(second.get(path))))
            continue
        one, other = first[path], second[path]
        differing = []
        for key in one.parts | other.parts:
            nodes = one.parts.get(key), other.parts.get(key)
            if key not in WORDING and _meaning(nodes[0], key) != _meaning(nodes[1], key):
                differing.append(key)
            elif key != "cite" or not differing:
                wording += _leaves((*path, key), *nodes)
        if differing:
            rules.append(Change(path, _stated(one, differing), _stated(other, differing)))
    cited = {(*change.path, "cite") for change in rules}
    wording = [change for change in wording if change.path not in cited]
    rules += _orders(first, second)
    if a.player_counts != b.player_counts:
        rules += _leaves(("players",), a.document.values["players"], b.document.values["players"])
    for key in ("name", "language", *TIES, "words", "table"):
        wording += _leaves((key,), a.document.values.get(key), b.document.values.get(key))
    own = [_own_words(a, first), _own_words(b, second)]
    return rules, [
        change
        for change in wording
        if (change.path, change.b and change.b.text) not in own[0] or change.a
        if (change.path, change.a and change.a.text) not in own[1] or change.b
    ]


def _own_words(game: Game, rules: dict[Address, _Rule]) -> set[tuple[Address, str | None]]:
    """A game's own sentences, where an edition in another language files them under `words`."""
    language = game.document.string("language", "en")
    return {
        (("words", language, section, name), text.value.strip())
        for path, rule in rules.items()
        for name in (path[-1], full_key(path))
        for key, section in (("text", "texts"), ("because", "because"))
        if (text := rule.declaration.text(key))
    }


def _stated(rule: _Rule | None, keys: list[str] | None = None) -> Stated | None:
    if rule is None:
        return None
    shown = [key for key in keys or rule.parts if key not in WORDING]
    lines = {key: _text(rule.parts[key]) if key in rule.parts else "(not given)" for key in shown}
    if shown == [main_key(rule.written, rule.declaration)]:
        text = lines[shown[0]]
    else:
        text = "\n".join(f"{k}:" + ("\n" if "\n" in v else " ") + v for k, v in lines.items())
    span = next((rule.parts[key].span for key in shown if key in rule.parts), rule.declaration.span)
    return Stated(text, rule.declaration.string("cite"), str(span))


def _orders(first: dict[Address, _Rule], second: dict[Address, _Rule]) -> Iterator[Change]:
    orders: dict[Address, tuple[list[Address], list[Address]]] = {}
    for side, rules in enumerate((first, second)):
        for path in rules:
            if path in first and path in second and len(path) > 1 and path[-2] in ORDERED:
                orders.setdefault(path[:-1], ([], []))[side].append(path)
    for section, lists in orders.items():
        if lists[0] != lists[1]:
            a, b = (
                Stated(
                    "in the order " + ", ".join(path[-1] for path in paths),
                    "",
                    str(rules[paths[0]].declaration.span),
                )
                for paths, rules in zip(lists, (first, second), strict=True)
            )
            yield Change(section, a, b)


def _leaves(path: Address, a: Node | None, b: Node | None) -> Iterator[Change]:
    if isinstance(a, Map | None) and isinstance(b, Map | None):
        one, other = (each.values if each else {} for each in (a, b))
        for key in one | other:
            yield from _leaves((*path, key), one.get(key), other.get(key))
    elif (a and _text(a)) != (b and _text(b)):
        first, second = (Stated(_text(n), "", str(n.span)) if n else None for n in (a, b))
        yield Change(path, first, second)


def _text(node: Node) -> str:
    if isinstance(node, Text):
        return node.value.strip()
    if isinstance(node, Seq):
        return f"[{', '.join(map(_text, node.items))}]"
    return "{" + ", ".join(f"{key}: {_text(value)}" for key, value in node.values.items()) + "}"


def _meaning(node: Node | None, key: str) -> object:
    """Some code as it is parsed, and so without its comments and idle spacing."""
    if isinstance(node, Seq):
        return "list", [_meaning(item, key) for item in node.items]
    if isinstance(node, Map):
        return "keys", [(name, _meaning(value, key)) for name, value in node.values.items()]
    if node is None:
        return None
    try:
        return _parsed(parse(node, GRAMMARS.get(key, "expression")))
    except RulesError:  # no code, such as the arguments of a step
        return node.value.replace(" ", "")


def _parsed(code: Syntax) -> object:
    return code.kind, [*map(_parsed, code.parts)] or (code.kind != "list" and code.text)
