"""The built-in functions on collections, numbers and items."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial, reduce
from itertools import product
from typing import Literal

from interpreter.check import amounts, collections, convert
from interpreter.check import expressions as e
from interpreter.check.choices import DECLINE
from interpreter.check.convert import as_type, number
from interpreter.check.existence import exists
from interpreter.check.scope import Scope
from interpreter.check.values import Many, Place, Rows, Thing, Value
from interpreter.diagnostics import error, suggest
from interpreter.program import build as b
from interpreter.program import types as t
from interpreter.program.expressions import Const, Expr, FoldOp, Guard
from interpreter.syntax import tree as s

MOST_TIMES = 2**48  # more than any game can reach, so counting needs no check


def _rows(scope: Scope, node: s.Expression, kind: t.Scalar, repeats: bool) -> Rows:
    source = e.many(scope, node)
    clauses, each = source.open(repeats)
    element = node.element if isinstance(node, s.Comprehension) else node
    return Rows(clauses, as_type(scope, Value(source.type, each), kind, element))


def _filters(node: s.Comprehension) -> bool:
    """Whether a `for` expression keeps only those of its values for which they themselves hold."""
    filters = (each for clause in node.clauses for each in clause.filters)
    return any(each.word == "if" and each.test.text == node.element.text for each in filters)


def _count(scope: Scope, thing: Thing, node: s.Expression) -> Expr:
    if isinstance(thing, Place) and isinstance(thing.type, t.Pile | t.List):
        return convert.size_of(thing)  # no secret, even if the contents are
    source = convert.as_many(scope, thing, node)
    if isinstance(node, s.Comprehension) and source.type == t.BOOL and not _filters(node):
        hint = "to count where a test holds, write `count(x for x in C if test)`"
        raise error(node.span, "this would count the false values along with the true", hint)
    return collections.count(source)


def count(scope: Scope, call: s.Call, node: s.Expression) -> Thing:
    thing = e.evaluate(scope, node)
    match thing:
        case Place(type=t.Per(t.Bool() | t.Maybe() as of)):
            test, unwanted = ("x", "false") if of == t.BOOL else ("x != none", "`none`")
            message = f"this would count the {unwanted} entries along with the others"
            raise error(node.span, message, f"write `count(x for x in {node.text} if {test})`")
    return number(_count(scope, thing, node))


def empty(scope: Scope, call: s.Call, node: s.Expression) -> Thing:
    thing = e.evaluate(scope, node)
    if isinstance(thing, Place) and isinstance(thing.type, t.Per):
        hint = f"test its entries, as in `all(x == none for x in {node.text})`"
        raise error(
            node.span, f"{convert.quoted(node)} is never empty: it keeps all its entries", hint
        )
    if isinstance(thing, Many) and thing.count is None:
        return Value(t.BOOL, b.negate(exists(thing.open(False).clauses)))
    return Value(t.BOOL, b.equal(_count(scope, thing, node), b.ZERO))


def total(scope: Scope, call: s.Call, node: s.Expression) -> Thing:
    return number(b.fold("sum", *_rows(scope, node, t.NUMBER, True), site=e.overflow(call)))


def some(scope: Scope, call: s.Call, node: s.Expression) -> Thing:
    clauses, test = _rows(scope, node, t.BOOL, False)
    return Value(t.BOOL, exists((*clauses, Guard(test))))


def every(scope: Scope, call: s.Call, node: s.Expression) -> Thing:
    clauses, test = _rows(scope, node, t.BOOL, False)
    return Value(t.BOOL, b.negate(exists((*clauses, Guard(b.negate(test))))))


def pick(op: FoldOp, scope: Scope, call: s.Call, node: s.Expression) -> Thing:
    source = e.many(scope, node)
    clauses, each = source.open(False)
    kind = source.type
    if op in ("min", "max"):
        kind, each = convert.present(scope, Value(kind, each), node)
    if source.count is not None and source.count.low > 0:
        return Value(kind, b.fold(op, clauses, each, each.low))
    return Value(t.optional(kind), b.fold(op, clauses, each, kind.none))


def extreme(op: Literal["min", "max"], scope: Scope, call: s.Call, *nodes: s.Expression) -> Thing:
    if len(nodes) == 1:
        return pick(op, scope, call, nodes[0])
    things, combine = [e.evaluate(scope, nodes[0], t.NUMBER)], partial(b.binary, op)
    kind = t.plain(e.element_type(things[0]) or t.NUMBER)
    kind = kind if isinstance(kind, t.Items) and not convert.is_collection(things[0]) else t.NUMBER
    things += [e.evaluate(scope, node, kind) for node in nodes[1:]]
    if len(nodes) == 2 and any(map(amounts.keys_of, things)):
        return amounts.bounded(scope, nodes, things, combine)
    values = [as_type(scope, thing, kind, node) for thing, node in zip(things, nodes, strict=True)]
    found = reduce(combine, values)
    return number(found) if kind == t.NUMBER else Value(kind, found)


def distinct(scope: Scope, call: s.Call, node: s.Expression) -> Thing:
    return Value(t.BOOL, b.fold("distinct", *e.many(scope, node).open(True)))


def same(scope: Scope, call: s.Call, node: s.Expression) -> Thing:
    rows = e.many(scope, node).open(False)
    return Value(t.BOOL, b.equal(b.fold("min", *rows), b.fold("max", *rows)))


def unique(scope: Scope, call: s.Call, node: s.Expression) -> Thing:
    return collections.unique(scope, e.many(scope, node))


def copies(scope: Scope, call: s.Call, node: s.Expression, among: s.Expression) -> Thing:
    needle, haystack = e.together(scope, (node, among), None)
    source = convert.as_many(scope, haystack, among)
    wanted = convert.retype(scope, needle, source.type, node).expr
    return number(scope.share(wanted, lambda value: collections.copies(source, value)))


def absolute(scope: Scope, call: s.Call, node: s.Expression) -> Thing:
    def size(n: Expr) -> Expr:
        return b.binary("max", b.binary("max", n, b.binary("-", b.ZERO, n)), b.ZERO)

    return number(scope.share(e.integer(scope, node), size))


def item(scope: Scope, node: s.Expression, may_be_seat: bool = False) -> tuple[t.Items, Expr]:
    value = convert.present(scope, e.value(scope, node), node)
    match node, value.type, value.expr:
        case s.Name(), t.Number(), Const(n) if may_be_seat and str(n) in scope.unit.player.index:
            value = convert.retype(scope, value, scope.unit.player, node)  # as after `lead(1)`
    if not isinstance(value.type, t.Items):
        raise convert.mismatch(node, value, "an item", "for the nth seat, write `Player(n)`")
    return value.type, value.expr


def onward(scope: Scope, kind: t.Items, start: Expr, by: Expr) -> Value:
    size = len(kind.names)
    if kind.ring:
        if isinstance(by, Const) and size <= 256:
            return Value(kind, b.lookup([(i + by.low) % size for i in range(size)], start))
        ring = b.const(size)
        return Value(kind, b.binary("%", b.plus(start, b.binary("%", by, ring)), ring))
    by = b.binary("max", b.binary("min", by, b.const(size)), b.const(-size))

    def within(place: Expr) -> Expr:
        kept = b.binary("max", b.binary("min", place, b.const(kind.high)), b.const(-1))
        return b.choose(b.binary("<", place, b.const(size)), kept, b.const(-1))

    return Value(t.Maybe(kind), scope.share(b.plus(start, by), within))


def following(
    scope: Scope, call: s.Call, node: s.Expression, by: s.Expression | None = None
) -> Thing:
    return onward(
        scope, *item(scope, node, may_be_seat=True), e.integer(scope, by) if by else b.ONE
    )


def preceding(
    scope: Scope, call: s.Call, node: s.Expression, by: s.Expression | None = None
) -> Thing:
    kind, start = item(scope, node, may_be_seat=True)
    return onward(scope, kind, start, b.binary("-", b.ZERO, e.integer(scope, by) if by else b.ONE))


def fits(scope: Scope, call: s.Call, entry: s.Expression, value: s.Expression) -> Thing:
    place = e.place(scope, entry)
    if not isinstance(place.type, t.Scalar):
        raise convert.mismatch(entry, place, "a single entry")
    wanted = e.typed(scope, value, place.type)
    if scope.unit.constraining:
        raise error(call.span, "a constraint cannot use `fits`", "`fits` rests on the constraints")
    if place.var not in scope.unit.constrained:
        return Value(t.BOOL, b.TRUE)  # so that a variant may remove the last constraint on it
    if scope.trying:
        raise error(call.span, "`after` cannot use `fits`", "make it a requirement of its own")
    scope.unit.uses_fits = True
    if scope.sight:
        scope.sight.fits = True
        for secret in _tied_secrets(scope, place):
            scope.looks_at(secret, entry)
    return Value(t.BOOL, b.fits(place.var, place.base, wanted))


def _tied_secrets(scope: Scope, place: Place) -> Iterator[Place]:
    """The secrets that bear on what fits a place: each whole, or only the entry beside it."""
    constrained = scope.unit.constrained
    for other in (each for each in constrained.values() if each.secrecy):
        pairs: set[tuple[object, object]] = set()
        for group in scope.unit.groups():
            own, theirs = (
                {_outermost(constrained[var], i) for var, i in group.cells if var is wanted.var}
                for wanted in (place, other)
            )
            pairs.update(product(own, theirs))
        if pairs and place.entry and all(own == theirs for own, theirs in pairs):
            yield convert.entry(other, place.entry)
        elif pairs:
            yield other


def _outermost(variable: Place, cell: int) -> tuple[t.Plain, int] | None:
    kind = variable.type
    return (kind.index, cell // t.cells(kind.of)) if isinstance(kind, t.Per) else None


def times(scope: Scope, call: s.Call, node: s.Expression) -> Thing:
    unit, name = scope.unit, node.text
    if not scope.measuring:
        hint = "count it in a state variable if the rules depend on it"
        raise error(call.span, "only a measure can use `times`", hint)
    known = [*unit.model.actions, *unit.model.events, *unit.model.steps]
    components = unit.model.components.values()
    carried = {x.name for each in components for x in (*each.steps.values(), *each.inner())}
    known += sorted(carried)
    known += [DECLINE] * (DECLINE not in known)
    if name not in known:
        message = f"no action, event or step is called `{name}`"
        raise error(node.span, message, suggest(name, known))
    if known.count(name) > 1:
        message = f"`{name}` is a step, and also an action or event"
        raise error(node.span, message, "rename the step, so that it is clear which to count")
    if name not in unit.counters:
        unit.counters[name] = unit.allocate(name, "counter", 0, MOST_TIMES, [0])
    return number(b.load(unit.counters[name]))


def sometimes(scope: Scope, call: s.Call, node: s.Expression) -> Thing:
    if not scope.stream:
        hint = "in the rules, draw a number: `chance 1..100 <= 30`"
        raise error(call.span, "only a bot can use `sometimes`", hint)
    percent = e.integer(scope, node)
    return Value(t.BOOL, b.binary("<", b.random(scope.stream, b.const(100)), percent))
