"""Checks arithmetic, logic, comparisons and draws."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial, reduce

from interpreter.check import amounts, collections, convert, ordering, piles, pitfalls, powers
from interpreter.check.convert import as_many, as_type, is_collection, number, quoted
from interpreter.check.expressions import (
    Expect,
    common,
    element_type,
    evaluate,
    integer,
    many,
    overflow,
    place,
    together,
    truth,
)
from interpreter.check.scope import Scope
from interpreter.check.values import Many, Nothing, Place, Thing, Value
from interpreter.diagnostics import error
from interpreter.program import build as b
from interpreter.program import expressions as x
from interpreter.program import types as t
from interpreter.program.expressions import Const, Expr
from interpreter.syntax import tree as s


def arithmetic(node: s.Node, op: str, left: Expr, right: Expr, scope: Scope) -> Expr:
    if op in ("//", "%") and right.low <= 0 <= right.high:
        site = scope.site(node.span, f"{quoted(node)} divides by zero", "test the divisor first")
        right = scope.share(
            right, lambda r: b.choose(b.check(b.binary("!=", r, b.ZERO), 1, 1, site), r, b.ONE)
        )
    return b.binary(op, left, right, overflow(node))  # type: ignore[arg-type]


def calculation(scope: Scope, node: s.Arithmetic | s.Negative, expect: Expect) -> Thing:
    if isinstance(node, s.Negative):
        return number(arithmetic(node, "-", b.ZERO, integer(scope, node.operand), scope))
    op = node.operator.text
    first = evaluate(scope, node.left, expect if isinstance(node.left, s.Listing) else t.NUMBER)
    if op == "+" and _can_join(first):
        second = evaluate(scope, node.right, element_type(first))
        if _can_join(second):
            sides = as_many(scope, first, node.left), as_many(scope, second, node.right)
            return ordering.joined(scope, node, *sides)
        if not is_collection(second) and not isinstance(element_type(first), t.Number):
            raise convert.mismatch(
                node.right, second, "a collection", f"write `[{node.right.text}]`"
            )
    else:
        second = evaluate(scope, node.right, t.NUMBER)
    if op == "-" and _holds_items(first) and not amounts.keys_of(second):
        test = "not in" if is_collection(second) else "!="
        hint = f"write `x for x in {node.left.text} if x {test} {node.right.text}`"
        raise error(node.operator.span, "`-` takes nothing out of a collection", hint)
    if amounts.keys_of(first) or amounts.keys_of(second):
        combine = partial(arithmetic, node, op, scope=scope)
        return amounts.calculation(scope, node, (first, second), combine)
    if op == "*" and _holds_items(first):
        hint = f"write `x for x in {node.left.text} for n in 1..{node.right.text}`"
        raise error(node.operator.span, "`*` does not repeat a collection", hint)
    left = as_type(scope, first, t.NUMBER, node.left)
    right = as_type(scope, second, t.NUMBER, node.right)
    if op == "**":
        return number(powers.power(scope, node, left, right))
    return number(arithmetic(node, op, left, right, scope))


def _can_join(thing: Thing) -> bool:
    """Not the entries of a `per` variable, where `+` would read as adding them."""
    if isinstance(thing, Place):
        return isinstance(thing.type, t.Pile | t.List)
    return isinstance(thing, Many) and thing.keys is None


def _holds_items(thing: Thing) -> bool:
    return _can_join(thing) and isinstance(t.plain(element_type(thing) or t.NUMBER), t.Items)


def logic(scope: Scope, node: s.Logic) -> Thing:
    tests = []
    for operand in node.operands:
        tests.append(truth(scope, operand))
        scope = scope.pure().behind(tests[-1], passed=node.operator == "and")
    join = b.both if node.operator == "and" else b.either
    while len(tests) > 1:  # in pairs, so that a long chain does not nest deeply
        tests = [reduce(join, tests[i : i + 2]) for i in range(0, len(tests), 2)]
    return Value(t.BOOL, tests[0])


def conditional(scope: Scope, node: s.Conditional, expect: Expect) -> Thing:
    test, sides = truth(scope, node.test), (node.then, node.otherwise)
    scopes = {side: scope.pure().behind(test, passed=side is sides[0]) for side in sides}
    things = together(scope, sides, expect, scopes)
    if not all(map(is_collection, things)):
        kind, (then, otherwise) = common(scope, sides, things, expect, scopes)
        return Value(kind, b.choose(test, then, otherwise))
    if isinstance(test, Const):
        return things[0 if test.value else 1]
    one, other = (as_many(scope, thing, side) for thing, side in zip(things, sides, strict=True))
    kinds = [side.type for side in (one, other) if side.most] or [one.type]
    if not convert.alike(kinds[0], kinds[-1]):
        raise convert.mismatch(sides[1], Value(other.type, b.ZERO), one.type)
    return ordering.either(scope, node.span, test, one, other, convert.join(kinds))


def comparison(scope: Scope, node: s.Comparison) -> Thing:
    sides = node.sides
    things = together(scope, sides, None)
    result: Expr = b.TRUE
    for i, op in enumerate(node.operators):
        result = b.both(result, _compare(scope, op, sides[i : i + 2], things[i : i + 2]))
    return Value(t.BOOL, result)


def _compare(
    scope: Scope, word: s.Word, sides: Sequence[s.Expression], things: Sequence[Thing]
) -> Expr:
    op, are_collections = word.text, all(map(is_collection, things))
    if op not in ("==", "!=") and are_collections and any(map(amounts.keys_of, things)):
        return amounts.covers(scope, word, sides, things)
    if op in ("==", "!=") and are_collections:
        same = _same_contents(scope, sides, things)
        return same if op == "==" else b.negate(same)
    kind, exprs = common(scope, sides, things, None)
    if op in ("==", "!="):
        _warn_if_never_none(scope, sides, things)
        pitfalls.note_sorting(scope, *things)
        return b.binary("==" if op == "==" else "!=", *exprs)  # type: ignore[arg-type]
    wanted = t.NUMBER if isinstance(t.plain(kind), t.Number) else t.plain(kind)
    left, right = (as_type(scope, each, wanted, n) for each, n in zip(things, sides, strict=True))
    if op[0] == ">":
        left, right = right, left
    return b.binary("<=" if op.endswith("=") else "<", left, right)


def _warn_if_never_none(
    scope: Scope, sides: Sequence[s.Expression], things: Sequence[Thing]
) -> None:
    """Not where a bot may read the variable as `none`, or where other callers may pass one."""
    one, other = things
    if (
        isinstance(other, Nothing)
        and isinstance(one, Place)
        and not isinstance(one.type, t.Maybe)
        and not (one.secrecy and one.secrecy.conditional)
        and sides[0].text.partition("[")[0] == one.name
        and one.var.role != "local"
        and scope.reached
    ):
        hint = f"if it can be empty, put `optional` before the type of `{one.name}`"
        scope.unit.warn(sides[0].span, f"{quoted(sides[0])} is never none", hint)


def _same_contents(scope: Scope, sides: Sequence[s.Expression], things: Sequence[Thing]) -> Expr:
    one, other = (as_many(scope, thing, side) for thing, side in zip(things, sides, strict=True))
    if not convert.alike(one.type, other.type):
        if isinstance(one.type, t.Number):  # `[1, 2]` may name items, and `[]` is of any type
            one = convert.one_or_many(scope, one, other.type, sides[0])
        else:
            other = convert.one_or_many(scope, other, one.type, sides[1])
    if one.unordered or other.unordered:
        (clauses, each), _ = collections.named(scope, one.open(False))
        differs = b.binary("!=", collections.copies(one, each), collections.copies(other, each))
    else:
        most = b.const(max(0, min(one.most, other.most) - 1))
        indices = collections.indexed(scope, t.NUMBER, collections.count(one), lambda i: i)
        clauses, i = indices.open(True)
        i = b.binary("min", i, most)
        differs = b.binary("!=", collections.at(scope, one, i), collections.at(scope, other, i))
    equally_many = b.equal(collections.count(one), collections.count(other))
    return b.both(equally_many, b.negate(b.fold("any", (*clauses, x.Guard(differs)))))


def member(scope: Scope, node: s.Member) -> Thing:
    needle, haystack = together(scope, (node.value, node.collection), None)
    source = as_many(scope, haystack, node.collection)
    kind = element_type(needle)
    if kind and isinstance(t.plain(kind), t.Items) and isinstance(source.type, t.Number):
        source = convert.one_or_many(scope, source, t.plain(kind), node.collection)
    if kind and isinstance(node.collection, s.Listing):
        pitfalls.note_sorting(scope, needle, Value(t.plain(kind), b.ZERO))
    wanted = convert.retype(scope, needle, source.type, node.value)
    test = collections.contains(scope, source, wanted.expr)
    return Value(t.BOOL, b.negate(test) if node.negated else test)


def draw(scope: Scope, node: s.Draw, expect: Expect) -> Thing:
    if node.verb == "take":
        return piles.take(scope, place(scope, node.source), node)
    match node.source:
        case s.Range(first, s.Arithmetic(s.Number() as die, s.Word(text="+"), bonus) as end):
            scope.unit.warn(
                end.span,
                f"this draws from {first.text} up to {quoted(end)}, and adds nothing afterwards",
                f"write `(chance {first.text}..{die.text}) + {bonus.text}`; or else `({end.text})`",
            )
    return piles.chance(scope, many(scope, node.source, expect), node)
