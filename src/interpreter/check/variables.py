"""Checks parameters, state and bots' memory."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial

from interpreter.check import amounts, collections, components, constants, convert, positions
from interpreter.check import expressions as e
from interpreter.check.scope import Scope, Unit
from interpreter.check.values import Many, Place, Secrecy, Setting, Thing, Value
from interpreter.diagnostics import OptionError, RulesError, Source, Span, error, suggest
from interpreter.model import declarations as d
from interpreter.program import build as b
from interpreter.program import types as t
from interpreter.program.expressions import Const, Expr, Role
from interpreter.program.machine import Variable
from interpreter.read.nodes import Text
from interpreter.syntax import tree as s


def refuse_unknown(settings: Mapping[str, str], declared: Mapping[str, object], owner: str) -> None:
    for name in settings:
        if name not in declared:
            raise OptionError(f"{owner} has no parameter `{name}`; {suggest(name, declared)}")


def words_of(declared: d.Parameter) -> t.Items | None:
    """The type of a parameter that is one of a few words."""
    if declared.words is None:
        return None
    return components.named_items(declared.name, declared.words, declared.span)


def parameter(scope: Scope, declared: d.Parameter, setting: str | None) -> Thing:
    default = declared.default
    kind: t.Type | None = scope.unit.words.get(declared)
    if declared.words is not None and kind is None:
        raise RulesError
    if declared.type:
        kind = components.type_of(scope, declared.type)
    if kind is None:
        thing = e.evaluate(scope, default)
        each = e.element_type(thing) or t.NUMBER
        each = t.NUMBER if isinstance(each, t.Number) else each
        kind = t.List(each, 0) if convert.is_collection(thing) else each
    if isinstance(kind, t.Per | t.Pile):
        hint = "a parameter is `bool`, a range, a component, or a `list of` one of those"
        raise error(declared.written["type"].span, f"a parameter cannot be {kind}", hint)
    result = _constant(scope, default, kind)
    for alternative in declared.alternatives:
        with scope.unit.attempt():
            _constant(scope, alternative.default, kind)
    if setting is None:
        return result
    text = f"[{setting}]" if isinstance(kind, t.List) and setting[:1] != "[" else setting
    try:
        own = {each.name: each for each in scope.names}  # a bot's, which come before the game's
        typed = scope.unit.model.read(Text(text, Span(Source("", text), 1, 1)), "expression", own)
        return _constant(scope, typed, kind)
    except RulesError:
        each = kind.of if isinstance(kind, t.List) else kind
        listing = "a list, of which each is " if isinstance(kind, t.List) else ""
        message = f"`{declared.name}` cannot be `{setting}`: it takes {listing}{_allowed(each)}"
        scope.unit.refusal = OptionError(message)
        return result


def settings(unit: Unit) -> dict[str, Setting]:
    found = {}
    for name, declared in unit.model.parameters.items():
        match unit.resolved[declared]:
            case Value(kind, Const(value)):
                found[name] = Setting(kind, value)
            case Many(type=kind, count=Const(length), at=at) if at:
                found[name] = Setting(kind, [at(b.const(i)).low for i in range(length)])
    return found


def _allowed(kind: t.Scalar) -> str:
    if isinstance(kind, t.Number) and kind != t.NUMBER:
        return f"a whole number from {kind.low} to {kind.high}"
    if isinstance(kind, t.Items):
        return "one of " + ", ".join(kind.names[:30]) + ", ..." * (len(kind.names) > 30)
    return str(kind)


def _constant(scope: Scope, node: s.Expression, kind: t.Scalar | t.List) -> Thing:
    if isinstance(kind, t.List):
        values = _constants(scope, node, kind.of)
        each = kind.of
        if isinstance(each, t.Number) and values:
            each = t.Number(min(values), max(values))
        return collections.listed(scope, each, [b.const(value) for value in values])
    expr = b.const(constants.fixed(e.typed(scope, node, kind), node))
    return convert.number(expr) if isinstance(kind, t.Number) else Value(kind, expr)


def _constants(scope: Scope, node: s.Expression, kind: t.Scalar) -> list[int]:
    if isinstance(node, s.Listing):
        return [constants.fixed(e.typed(scope, part, kind), part) for part in node.items]
    values = convert.contents(scope, e.evaluate(scope, node, kind), kind, node)
    return constants.fixed_values(values, node)


def variable(scope: Scope, declared: d.Variable, role: Role) -> Place:
    kind = components.type_of(scope, declared.type)
    if declared.start:
        with suppress(RulesError):  # reported below
            kind = _with_room(scope, declared.type, declared.start, kind)
    leaf = t.innermost(kind)
    is_container = isinstance(leaf, t.Pile | t.List) and leaf.of is positions.POSITION
    if is_container and t.cells(leaf) > positions.PRIME:
        hint = "write `list of 200 Position`, with room for as many as must be remembered"
        raise error(declared.type.span, "positions are kept in a list of a stated length", hint)
    place = scope.unit.variable(declared.name, role, kind, declared.span)
    if declared.start:
        with scope.unit.attempt():
            cells = _start(scope, declared.start, kind)
            scope.unit.memory[place.var.offset : place.var.offset + len(cells)] = cells
    return replace(place, secrecy=_secrecy(scope, declared, kind))


def _with_room(scope: Scope, written: s.Type, start: s.Expression, kind: t.Type) -> t.Type:
    """A pile or list whose size is not stated has room for its start, at least."""
    if isinstance(written, s.Per) and isinstance(kind, t.Per):
        is_nested = isinstance(start, s.Listing) and {*map(type, start.items)} == {s.Listing}
        of = kind.of
        for part in start.items if isinstance(start, s.Listing) and is_nested else [start]:
            of = _with_room(scope, written.of, part, of)
        return replace(kind, of=of)
    if isinstance(written, s.Container) and isinstance(kind, t.Pile | t.List):
        needed = 0 if written.capacity else len(_constants(scope, start, kind.of))
        return replace(kind, capacity=max(kind.capacity, needed))
    return kind


def is_internal(declared: d.Variable, kind: t.Type) -> bool:
    """Positions mean nothing to a player, so they always are."""
    leaf = t.innermost(kind)
    each = leaf.of if isinstance(leaf, t.Pile | t.List | t.Maybe) else leaf
    return declared.internal or each is positions.POSITION


def _start(scope: Scope, node: s.Expression, kind: t.Type) -> list[int]:
    """The first value of every cell."""
    if isinstance(kind, t.Scalar):
        return [constants.fixed(e.typed(scope, node, kind), node)]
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


def _start_of_each(scope: Scope, node: s.Expression, kind: t.Per) -> Iterator[int]:
    entries = t.width(kind.index)
    if isinstance(node, s.Amounts) and isinstance(kind.of, t.Number):
        row = amounts.known_row(scope, node, kind.index, kind.of)
        starts = [[value] for value in row]
    elif isinstance(kind.of, t.Scalar):
        single = not isinstance(node, s.Listing) and not convert.is_collection(
            e.evaluate(scope, node, kind.of)
        )
        starts = [[value] for value in _constants(scope, node, kind.of)] * (
            entries if single else 1
        )
    elif isinstance(node, s.Listing) and {*map(type, node.items)} == {s.Listing}:
        starts = [_start(scope, part, kind.of) for part in node.items]
    else:
        starts = [_start(scope, node, kind.of)] * entries
    if len(starts) != entries:
        message = f"these are {len(starts)} values, but there are {entries} entries"
        raise error(node.span, message, "give one value for each entry, or a single value for all")
    for cells in starts:
        yield from cells


def _secrecy(scope: Scope, declared: d.Variable, kind: t.Type) -> Secrecy | None:
    match declared.seen_by:
        case "everyone" if (source := scope.unit.tainted.get(declared.name)) and is_internal(
            declared, kind
        ):
            why = (
                f"internal state is a secret if it is written from one, and this rests on {source}"
            )
            return Secrecy(lambda viewer, entry: b.FALSE, False, why)
        case "everyone":
            return None
        case "nobody":
            return Secrecy(lambda viewer, entry: b.FALSE, False)
        case "owner":
            if not isinstance(kind, t.Per) or kind.index is not scope.unit.player:
                hint = "its type must end in `per Player`; or give a condition on `viewer`"
                raise error(declared.written["seen_by"].span, "this variable has no owner", hint)
            return Secrecy(b.equal, False)
        case condition:
            return Secrecy(partial(_condition, scope, condition, kind), True)


def _condition(scope: Scope, node: s.Expression, kind: t.Type, viewer: Expr, entry: Expr) -> Expr:
    model = scope.unit.model
    if isinstance(node, s.Name) and not isinstance(model.binding(node), d.Declaration):
        hint = suggest(node.text, ["everyone", "owner", "nobody"])
        hint += " Or give a condition" if hint.endswith("?") else ", or give a condition"
        raise error(node.span, f"nobody is called `{node.text}`", hint)
    index = kind.index if isinstance(kind, t.Per) else t.BOOL
    given = Value(scope.unit.player, viewer), Value(index, entry)
    return e.truth(scope.naming(dict(zip(model.locals(node), given, strict=False))), node)


def described(scope: Scope, place: Place) -> Variable:
    index = place.type.index if isinstance(place.type, t.Per) else t.BOOL
    viewer = scope.unit.local(0, scope.unit.player.high)
    entry = scope.unit.local(index.low, index.high)
    visible = place.secrecy.visible(b.load(viewer), b.load(entry)) if place.secrecy else b.TRUE
    span = scope.unit.model.state[place.name].span
    return Variable(place.name, place.type, place.var, viewer, entry, visible, span)
