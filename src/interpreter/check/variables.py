"""Checks parameters, state and bots' memory."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

from interpreter.check import collections, components, convert
from interpreter.check import expressions as e
from interpreter.check.scope import Scope
from interpreter.check.values import Place, Secrecy, Thing, Value
from interpreter.diagnostics import OptionError, RulesError, Source, Span, error, suggest
from interpreter.program import build as b
from interpreter.program import types as t
from interpreter.program.expressions import Expr, Role
from interpreter.program.machine import Variable
from interpreter.read.nodes import Map, Node, Seq, Text
from interpreter.syntax import Syntax, parse_value


def refuse_unknown(settings: Mapping[str, str], declared: Map, owner: str) -> None:
    for name in settings:
        if name not in declared:
            raise OptionError(
                f"{owner} has no parameter `{name}`; {suggest(name, declared.values)}"
            )


def words_of(key: Text, declaration: Map) -> t.Items | None:
    """The type of a parameter that is one of a few words."""
    node = declaration.values.get("type")
    if not isinstance(node, Seq):
        return None
    words = [word for word in node.items if isinstance(word, Text)]
    return components.named_items(key.value, words, key.span)


def parameter(scope: Scope, key: Text, declaration: Map, setting: str | None) -> Thing:
    default = parse_value(declaration.values["default"])
    kind: t.Type | None = scope.unit.words.get(declaration)
    if kind is None and "type" in declaration:
        kind = components.declared_type(scope, declaration.values["type"])
    if kind is None:
        thing = e.evaluate(scope, default)
        each = e.element_type(thing) or t.NUMBER
        each = t.NUMBER if isinstance(each, t.Number) else each
        kind = t.List(each, 0) if convert.is_collection(thing) else each
    if isinstance(kind, t.Per | t.Pile):
        hint = "a parameter is `bool`, a range, a component, or a `list of` one of those"
        raise error(declaration.values["type"].span, f"a parameter cannot be {kind}", hint)
    result = _constant(scope, default, kind)
    for alternative in declaration.seq("try"):
        with scope.unit.attempt():
            _constant(scope, parse_value(alternative), kind)
    if setting is None:
        return result
    text = f"[{setting}]" if isinstance(kind, t.List) and setting[:1] != "[" else setting
    try:
        return _constant(scope, parse_value(Text(text, Span(Source("", text), 1, 1))), kind)
    except RulesError:
        each = kind.of if isinstance(kind, t.List) else kind
        listing = "a list, of which each is " if isinstance(kind, t.List) else ""
        message = f"`{key.value}` cannot be `{setting}`: it takes {listing}{_allowed(each)}"
        scope.unit.refusal = OptionError(message)
        return result


def _allowed(kind: t.Scalar) -> str:
    if isinstance(kind, t.Number) and kind != t.NUMBER:
        return f"a whole number from {kind.low} to {kind.high}"
    if isinstance(kind, t.Items):
        return "one of " + ", ".join(kind.names[:30]) + ", ..." * (len(kind.names) > 30)
    return str(kind)


def _constant(scope: Scope, node: Syntax, kind: t.Scalar | t.List) -> Thing:
    if isinstance(kind, t.List):
        values = _constants(scope, node, kind.of)
        each = kind.of
        if isinstance(each, t.Number) and values:
            each = t.Number(min(values), max(values))
        return collections.listed(scope, each, [b.const(value) for value in values])
    expr = b.const(components.fixed(e.typed(scope, node, kind), node))
    return convert.number(expr) if isinstance(kind, t.Number) else Value(kind, expr)


def _constants(scope: Scope, node: Syntax, kind: t.Scalar) -> list[int]:
    if node.kind == "list":
        return [components.fixed(e.typed(scope, part, kind), part) for part in node.parts]
    values = convert.one_or_many(scope, e.evaluate(scope, node, kind), kind, node)
    return components.fixed_values(values, node)


def variable(scope: Scope, key: Text, declaration: Map, role: Role) -> Place:
    kind = components.declared_type(scope, declaration.values["type"])
    place = scope.unit.variable(key.value, role, kind, key.span)
    if "start" in declaration:
        with scope.unit.attempt():
            cells = _start(scope, parse_value(declaration.values["start"]), kind)
            scope.unit.memory[place.var.offset : place.var.offset + len(cells)] = cells
    return replace(place, secrecy=_secrecy(scope, declaration.text("seen_by"), kind))


def _start(scope: Scope, node: Syntax, kind: t.Type) -> list[int]:
    """The first value of every cell."""
    if isinstance(kind, t.Scalar):
        return [components.fixed(e.typed(scope, node, kind), node)]
    if isinstance(kind, t.Per):
        return list(_start_of_each(scope, node, kind))
    values = _constants(scope, node, kind.of)
    if len(values) > kind.capacity:
        message = f"these are {len(values)} values, but there is room for {kind.capacity}"
        raise error(node.span, message, f"write `{str(kind)[2:]} of {len(values)} ...`")
    cells = t.blank_cells(kind)
    cells[0] = len(values)
    for i, value in enumerate(values, 1):
        if isinstance(kind, t.Pile):
            cells[1 + value - kind.of.low] += 1
        else:
            cells[i] = value
    return cells


def _start_of_each(scope: Scope, node: Syntax, kind: t.Per) -> Iterator[int]:
    entries = t.width(kind.index)
    if isinstance(kind.of, t.Scalar):
        single = node.kind != "list" and not convert.is_collection(e.evaluate(scope, node, kind.of))
        starts = [[value] for value in _constants(scope, node, kind.of)] * (
            entries if single else 1
        )
    elif node.kind == "list" and node.parts and all(part.kind == "list" for part in node.parts):
        starts = [_start(scope, part, kind.of) for part in node.parts]
    else:
        starts = [_start(scope, node, kind.of)] * entries
    if len(starts) != entries:
        message = f"these are {len(starts)} values, but there are {entries} entries"
        raise error(node.span, message, "give one value for each entry, or a single value for all")
    for cells in starts:
        yield from cells


def _secrecy(scope: Scope, rule: Text | None, kind: t.Type) -> Secrecy | None:
    unit = scope.unit
    if rule is None or rule.value == "everyone":
        return None
    if rule.value == "nobody":
        return Secrecy(lambda viewer, entry: b.FALSE, False)
    if rule.value == "owner":
        if not isinstance(kind, t.Per) or kind.index is not unit.player:
            hint = "its type must end in `per Player`; or give a condition on `viewer`"
            raise error(rule.span, "this variable has no owner", hint)
        return Secrecy(b.equal, False)
    return Secrecy(lambda viewer, entry: _condition(scope, rule, kind, viewer, entry), True)


def _condition(scope: Scope, rule: Node, kind: t.Type, viewer: Expr, entry: Expr) -> Expr:
    words = {"viewer": Value(scope.unit.player, viewer)}
    if isinstance(kind, t.Per):
        words["entry"] = Value(kind.index, entry)
    node = parse_value(rule)
    if node.kind == "name" and node.text not in scope.unit.declared:
        hint = suggest(node.text, ["everyone", "owner", "nobody"])
        raise error(node.span, f"nobody is called `{node.text}`", f"{hint} Or give a condition")
    return e.truth(scope.naming({**words}), node)


def described(scope: Scope, place: Place) -> Variable:
    index = place.type.index if isinstance(place.type, t.Per) else t.BOOL
    viewer = scope.unit.local(0, scope.unit.player.high)
    entry = scope.unit.local(index.low, index.high)
    visible = place.secrecy.visible(b.load(viewer), b.load(entry)) if place.secrecy else b.TRUE
    return Variable(place.name, place.type, place.var, viewer, entry, visible)
