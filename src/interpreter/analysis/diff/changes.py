"""Lists the named rules that two games state differently, apart from their mere wording.

This is for people to read. No proof rests on it, since texts can mislead.
"""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

from interpreter.analysis.diff import items
from interpreter.game import Game
from interpreter.model import declarations as d
from interpreter.model.declarations import Address, Declaration, Written
from interpreter.model.reading import code
from interpreter.read.nodes import Text
from interpreter.read.translations import full_key
from interpreter.syntax.tree import structure
from interpreter.wording import typed

# Where the order of the names has a meaning: in moves and their texts, in faults, in first values.
ORDERED = ("actions", "choose", "require", "state")
NOT_GIVEN = "-"
HEADING = ("name", "language", "about", "cite", "assumed", "ambiguous", "try")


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


class _Rule(NamedTuple):
    declaration: Declaration
    parts: Mapping[str, Written]  # as it is played: with its arguments, or the value that was set


def _rules(game: Game) -> dict[Address, _Rule]:
    found = {}
    for each in game.model.declarations:
        parts = dict(each.written)
        if isinstance(each, d.Definition | d.Routine | d.Action) and each.parameters:
            text = f"({', '.join(each.parameters)})"
            parts["arguments"] = Written(each.span, each.span, text, each.parameters)
        if each.path[0] == "parameters" and each.name in game.options.parameters:
            text = game.options.parameters[each.name]
            meaning = structure(code(Text(text, each.span)))
            parts["default"] = Written(each.span, each.span, text.strip(), meaning)
        found[each.path] = _Rule(each, parts)
    return found


def changes(a: Game, b: Game, by_item: bool = False) -> tuple[list[Change], list[Change]]:
    """The changes of rule, and those of wording. `by_item`, each attribute of an item is one."""
    rules: list[Change] = []
    wording: list[Change] = []
    first, second = _rules(a), _rules(b)
    for path in first | second:
        if path not in first or path not in second:
            rules.append(Change(path, _stated(first.get(path)), _stated(second.get(path))))
            continue
        cells: list[items.Pair] = []
        match first[path], second[path]:
            case _Rule(d.Component() as x, one), _Rule(d.Component() as y, other):
                if by_item and items.carry_something(x, y):
                    left, right = items.rosters(x, y)
                    first[path] = _Rule(x, {**one, x.main: left})
                    second[path] = _Rule(y, {**other, y.main: right})
                    cells += items.cells(x, y)
        one, other = first[path].parts, second[path].parts
        keys = {**one, **other}
        differing = [key for key in keys if _meaning(one.get(key)) != _meaning(other.get(key))]
        if differing:
            rules.append(
                Change(path, _stated(first[path], differing), _stated(second[path], differing))
            )
        for key in keys:
            if key not in differing and (key != "cite" or not differing):
                wording += _reworded((*path, key), one.get(key), other.get(key))
        for cell, *sides in cells:
            if _meaning(sides[0]) != _meaning(sides[1]):
                rules.append(Change(cell, *map(_quoted, sides)))
            else:
                wording += _reworded(cell, *sides)
    rules += _orders(first, second)
    one, other = a.model.heading.written, b.model.heading.written
    if a.player_counts != b.player_counts:
        rules += _reworded(("players",), one["players"], other["players"])
    for key in HEADING:
        wording += _reworded((key,), one.get(key), other.get(key))
    return rules, [*wording, *_trimmings(a, b)]


def _meaning(part: Written | None) -> object:
    return part.meaning if part else None


def _reworded(path: Address, a: Written | None, b: Written | None) -> Iterator[Change]:
    if (a and a.text) != (b and b.text):
        yield Change(path, _quoted(a), _quoted(b))


def _quoted(part: Written | None) -> Stated | None:
    return Stated(part.text, "", str(part.span)) if part else None


def _trimmings(a: Game, b: Game) -> Iterator[Change]:
    """The changes under `words` and `table`, with those of one section kept together."""
    first, second = a.model.trimmings(), b.model.trimmings()
    first, second = _folded(first, second), _folded(second, first)
    paths, rank = {**first, **second}, dict[Address, int]({("words",): 0})
    order = {
        path: [rank.setdefault(path[: n + 1], len(rank)) for n in range(len(path))]
        for path in paths
    }
    own_a, own_b = _own_words(a), _own_words(b)
    for path in sorted(paths, key=order.__getitem__):
        one, other = first.get(path), second.get(path)
        only_refiled = (path, paths[path].text) in (own_b if one else own_a)
        if (one and other) or not only_refiled:
            yield from _reworded(path, one, other)


def _folded(own: Mapping[Address, Written], other: Container[Address]) -> dict[Address, Written]:
    """Where the other game has one word and this has several forms of it, they are one entry."""
    found: dict[Address, Written] = {}
    for parent, paths in groupby(own, lambda path: path[:-1]):
        forms = {path: own[path] for path in paths}
        if parent in other:
            start = next(iter(forms.values())).key
            text = typed({path[-1]: each.text for path, each in forms.items()})
            forms = {parent: Written(start, start, text, None)}
        found |= forms
    return found


def _own_words(game: Game) -> set[tuple[Address, str]]:
    """A game's own sentences, where an edition in another language files them under `words`."""
    return {
        (("words", game.model.languages[0], section, name), each.written[key].text)
        for each in game.model.declarations
        for name in (each.name, full_key(each.path))
        for key, section in (("text", "texts"), ("because", "because"))
        if key in each.written
    }


def _stated(rule: _Rule | None, keys: list[str] | None = None) -> Stated | None:
    if rule is None:
        return None
    declaration, parts = rule
    shown = keys or [key for key, part in parts.items() if part.meaning is not None]
    lines = {key: parts[key].text if key in parts else NOT_GIVEN for key in shown}
    if shown == [declaration.main]:
        text = lines[declaration.main]
    else:
        text = "\n".join(f"{k}:" + ("\n" if "\n" in v else " ") + v for k, v in lines.items())
    span = next((parts[key].span for key in shown if key in parts), declaration.span)
    return Stated(text, declaration.cite, str(span))


def _orders(first: dict[Address, _Rule], second: dict[Address, _Rule]) -> Iterator[Change]:
    orders: dict[Address, tuple[list[Declaration], list[Declaration]]] = {}
    for side, rules in enumerate((first, second)):
        for path, rule in rules.items():
            if path in first and path in second and len(path) > 1 and path[-2] in ORDERED:
                orders.setdefault(path[:-1], ([], []))[side].append(rule.declaration)
    for section, lists in orders.items():
        if (a := _order(lists[0])).text != (b := _order(lists[1])).text:
            yield Change(section, a, b)


def _order(declarations: list[Declaration]) -> Stated:
    names = ", ".join(each.name for each in declarations)
    return Stated(names, "", str(declarations[0].span))
