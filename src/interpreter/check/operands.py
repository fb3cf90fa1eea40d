"""Checks names, numbers, calls, entries and attributes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from interpreter.check import collections, convert, names, pitfalls
from interpreter.check.convert import as_many, as_value, is_collection, number, quoted
from interpreter.check.expressions import (
    Expect,
    count_arguments,
    evaluate,
    form,
    integer,
    overflow,
    typed,
)
from interpreter.check.scope import Scope, is_cheap
from interpreter.check.values import Many, Named, Nothing, Place, Routine, Rows, Thing, Value
from interpreter.diagnostics import RulesError, error, suggest
from interpreter.program import build as b
from interpreter.program import expressions as x
from interpreter.program import types as t
from interpreter.program.expressions import Expr, Site
from interpreter.syntax import Syntax, parse_value

_AS_FUNCTION = {"top": "last", "bottom": "first", "size": "count", "length": "count"}


@form("name")
def _name(scope: Scope, node: Syntax, expect: Expect) -> Thing:
    found = names.find(scope, node, expect)
    if isinstance(found, Routine):
        return _define(scope, found, node, (), expect)
    if isinstance(found, Value):
        scope.unit.spend(found.expr.size - 1, node)
    return found


@form("number")
def _number(scope: Scope, node: Syntax, expect: Expect) -> Thing:
    digits = node.text.lstrip("0") or "0"
    if len(digits) > 19 or int(digits) > x.LARGEST:
        raise error(*overflow(node))
    return number(b.const(int(digits)))


@form("group")
def _group(scope: Scope, node: Syntax, expect: Expect) -> Thing:
    return evaluate(scope, node.parts[0], expect)


def _define(
    scope: Scope, define: Routine, node: Syntax, arguments: Sequence[Syntax], expect: Expect
) -> Thing:
    count_arguments(node, define.name, define.parameters, arguments)
    if known := scope.unit.constants.get((define.name, expect)):
        return known
    given: dict[str, Named] = {}
    shared: list[x.Bind] = []
    for name, argument in zip(define.parameters, arguments, strict=True):
        given[name] = thing = evaluate(scope, argument)
        if isinstance(thing, Value) and not is_cheap(thing.expr):
            shared.append(x.Bind(scope.unit.local(thing.expr.low, thing.expr.high), thing.expr))
            given[name] = Value(thing.type, b.load(shared[-1].var))
    scope.unit.used.add(define.declaration)
    body = parse_value(define.declaration.values["value"])
    within = scope.pure().entering(define.name, node.span, given)
    try:
        result = evaluate(within, body, expect)
    except RulesError as problem:
        note = ((node.span, f"`{define.name}` is used here"),)
        if not arguments or isinstance(problem, names.Ambiguous):
            raise
        raise RulesError(
            *(d._replace(notes=d.notes or note) for d in problem.diagnostics)
        ) from None
    if not arguments and not (scope.player and isinstance(scope.player.expr, x.Const)):
        return _as_table(scope, define, expect, result)
    if not shared or isinstance(result, Nothing):
        return result

    def bound(expr: Expr) -> Expr:
        return reduce(lambda e, bind: b.let(bind.var, bind.value, e), shared[::-1], expr)

    # A bot's draw must be made just once, and a place works its address out at each use.
    if isinstance(result, Place) and not any(scope.stream in bind.value.reads for bind in shared):
        return replace(result, base=bound(result.base), entry=result.entry and bound(result.entry))
    if is_collection(result):
        inner = as_many(scope, result, node)

        def rows(repeats: bool) -> Rows:
            clauses, each = inner.open(repeats)
            return Rows((*shared, *clauses), each)

        return replace(inner, open=rows, count=None, at=None, copies=None, domain=None)
    kind, expr = as_value(scope, result, node)
    return Value(kind, bound(expr))


def _as_table(scope: Scope, define: Routine, expect: Expect, result: Thing) -> Thing:
    """A computed list that never changes is worked out once, however often it is used."""
    if not isinstance(result, Many) or result.at or result.ascending or result.unordered:
        return result
    if (values := b.constants(*result.open(True))) is None:
        return result
    table = collections.listed(scope, result.type, [b.const(value) for value in values])
    scope.unit.constants[define.name, expect] = table
    return table


@form("call")
def _call(scope: Scope, node: Syntax, expect: Expect) -> Thing:
    callee, arguments = node.parts[0], node.parts[1:]
    found = names.own(scope, callee) if callee.kind == "name" else None
    if isinstance(found, Routine):
        return _define(scope, found, node, arguments, expect)
    # A variable cannot be called, so one named `count` need not hide that function.
    is_component = isinstance(found, Many) and found.domain
    if callee.text in scope.unit.functions and not is_component:
        return scope.unit.functions[callee.text](scope, node, arguments)
    thing = evaluate(scope, callee)
    if not isinstance(thing, Many) or not isinstance(kind := thing.domain, t.Items):
        hint = f"pick an entry with `{callee.text}[...]`" if is_collection(thing) else ""
        raise error(callee.span, f"{quoted(callee)} is no function", hint or "drop the brackets")
    if len(arguments) == 1 and len(kind.parts) != 1:
        return Value(kind, b.plus(typed(scope, arguments[0], t.Number(1, len(kind.names))), -1))
    count_arguments(node, kind.name, list(kind.parts) or ["number"], arguments)
    parts = [
        (b.plus(typed(scope, argument, part), -part.low), t.width(part))
        for argument, part in zip(arguments, kind.parts.values(), strict=True)
    ]
    index: Expr = b.ZERO
    for digit, base in parts[::-1] if kind.board else parts:
        index = b.plus(b.times(index, base), digit)
    return Value(kind, index)


@form("index")
def _index(scope: Scope, node: Syntax, expect: Expect) -> Thing:
    subject, index = node.parts
    thing = evaluate(scope, subject, expect)
    if isinstance(thing, Place) and isinstance(thing.type, t.Per):
        key = typed(scope, index, thing.type.index)
        if scope.stream in key.reads and (thing.secrecy or not isinstance(thing.type.of, t.Scalar)):
            # It would be drawn afresh for each use, and for the test of whether it may be seen.
            hint = "draw it first, in `notices`: `let x = chance ...`"
            raise error(
                index.span, f"a bot cannot pick an entry of `{thing.name}` by chance here", hint
            )
        return convert.entry(thing, key)
    if isinstance(thing, Many) and thing.keys:
        place = b.plus(typed(scope, index, thing.keys), -thing.keys.low)
        return Value(thing.type, collections.at(scope, thing, place))
    if not is_collection(thing):
        message = f"{quoted(subject)} is {convert.describe(thing)}, and has no entries"
        raise error(subject.span, message, f"drop the `[{index.text}]`")
    source, n = as_many(scope, thing, subject), integer(scope, index)
    site = Site(node.span, f"{quoted(subject)} has no entry there", "entries count from 1")
    if index.text.lstrip("-").isdigit() and n.high < 1:
        raise error(site.span, site.message, f"{site.hint}, and end with `last({subject.text})`")
    length = collections.count(source)
    n = b.check(n, 1, max(1, source.most), site)
    if n.high > length.low:
        n = scope.share(n, lambda i: b.require(b.binary("<=", i, length), site, i))
    if isinstance(thing, Place) and isinstance(thing.type, t.List):
        return Place(thing.name, thing.type.of, thing.var, b.plus(thing.base, n))
    return Value(source.type, collections.at(scope, source, b.plus(n, -1)))


@form("attribute")
def _attribute(scope: Scope, node: Syntax, expect: Expect) -> Thing:
    subject, key = node.parts
    name = key.text
    if node.text.replace(".", "_").isidentifier() and not scope.names.get(node.text.split(".")[0]):
        for kind in scope.unit.components.values():
            if kind.parts and node.text in kind.index and subject.text not in scope.unit.declared:
                wanted = expect and t.plain(expect)
                is_wanted = isinstance(wanted, t.Items) and node.text in wanted.index
                return names.item(wanted if is_wanted else kind, node.text)  # type: ignore[arg-type]
    thing = evaluate(scope, subject)
    if isinstance(thing, Many) and (domain := thing.domain):
        if isinstance(domain, t.Items) and name in domain.index:
            return names.item(domain, name)
        if name in ("first", "last"):
            return Value(domain, b.const(domain.low if name == "first" else domain.high))
        known = ["first", "last", *(domain.names if isinstance(domain, t.Items) else ())]
        raise error(key.span, f"{quoted(subject)} has no item `{name}`", suggest(name, known))
    function = _AS_FUNCTION.get(name, name)
    call = f"write `{function}({subject.text})`" if function in scope.unit.functions else ""
    if call and is_collection(thing):
        raise error(key.span, f"{quoted(subject)} has no `{name}`", call)
    owner, expr = convert.present(scope, as_value(scope, thing, subject), subject)
    if not isinstance(owner, t.Items):
        raise convert.mismatch(
            subject, thing, "an item", "only a component's items have attributes"
        )
    if name in owner.attributes:
        of, table = owner.attributes[name]
        found = Value(of, b.lookup(table, expr))
        if isinstance(of, t.Bool | t.Items):
            pitfalls.note_sorting(scope, found)
        return found
    if (owner, name) in scope.unit.links:
        return scope.unit.links[owner, name](expr)
    if name == "number":
        return number(b.plus(expr, 1))
    known = [*owner.attributes, *(n for k, n in scope.unit.links if k is owner), "number"]
    raise error(key.span, f"{owner} has no `{name}`", suggest(name, known, call))
