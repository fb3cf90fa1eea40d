"""The types that the checker finds, kept for each expression, event and action."""

from __future__ import annotations

from contextlib import suppress

from interpreter.check import Request, check, watching
from interpreter.check.expressions import element_type
from interpreter.check.scope import Unit
from interpreter.check.values import Many, Nothing, Thing
from interpreter.diagnostics import RulesError
from interpreter.game import Options
from interpreter.lower.diagrams import build_groups
from interpreter.lsp.symbols import ANY, Sort
from interpreter.model import Model
from interpreter.program import types as t
from interpreter.program.machine import Event
from interpreter.program.subsets import Subsets
from interpreter.syntax import tree as s


class Kinds:
    """Code that has a mistake, or that nothing uses, has no types."""

    def __init__(self) -> None:
        self.things: dict[s.Node, dict[object, Thing]] = {}
        self.events: dict[str, list[Event]] = {}  # in each variant; an action is one too

    def learn(self, model: Model, code: Options) -> None:
        units: dict[Unit, None] = {}

        def note(unit: Unit, node: s.Expression, thing: Thing) -> None:
            units[unit] = None
            if not isinstance(thing, Nothing):
                self.things.setdefault(node, {})[type(thing), thing.type] = thing

        if not model.broken:
            request = Request(model.players[0], queries=code.queries, routines=code.routines)
            with suppress(RulesError), watching(note):
                check(model, request, build_groups)
        for unit in units:
            for event in filter(None, (*unit.moves.values(), *unit.events.values())):
                self.events.setdefault(event.name, []).append(event)

    def of(self, node: s.Node) -> list[Thing]:
        return list(self.things.get(node, {}).values())

    def cells(self, board: str) -> list[str]:
        """Those of a board that some move or event names."""
        fields = (x.type for events in self.events.values() for each in events for x in each.fields)
        boards = (x for x in map(single, fields) if isinstance(x, t.Items) and x.board)
        return next(([*each.names] for each in boards if each.name == board), [])

    def elements(self, node: s.Node) -> list[t.Scalar]:
        return [kind for thing in self.of(node) if (kind := element_type(thing))]


def sorts(kind: str, types: list[t.Scalar]) -> list[Sort]:
    """The items or attributes of these types. If none is known, those of any component."""
    names = (getattr(single(each), "name", "") for each in types)
    return [Sort(kind, name) for name in dict.fromkeys(names)] or [Sort(kind, ANY)]


def single(kind: t.Scalar) -> t.Scalar:
    return t.plain(kind.of if isinstance(kind, Subsets) else kind)


def leaves(kind: t.Scalar) -> list[t.Scalar]:
    """The type of each word in one of its items, such as `left.1`."""
    items = single(kind)
    parts = items.parts.values() if isinstance(items, t.Items) and not items.board else ()
    return [leaf for part in parts for leaf in leaves(part)] or [items]


def spelt(thing: Thing) -> str:
    if isinstance(thing, Nothing):
        return "none"
    return ("collection of " if isinstance(thing, Many) else "") + written(thing.type)


def written(kind: t.Type) -> str:
    """As a rule file writes it, but for ranges, which differ from one use to the next."""
    match kind:
        case Subsets():
            return f"collection of {written(kind.of)}"
        case t.Items():
            return kind.name
        case t.Maybe():
            return f"optional {written(kind.of)}"
        case t.Per():
            return f"{written(kind.of)} per {written(kind.index)}"
        case t.Pile() | t.List():
            return f"{'pile' if isinstance(kind, t.Pile) else 'list'} of {written(kind.of)}"
    return "bool" if kind == t.BOOL else "number"
