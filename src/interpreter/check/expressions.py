"""Checks an expression and builds its IR. `expect` settles bare item names and numbers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce

from interpreter.check import collections, convert, names, piles
from interpreter.check.convert import as_many, as_type, as_value, is_collection, number, quoted
from interpreter.check.scope import Scope, TooLarge, is_cheap
from interpreter.check.values import Many, Named, Nothing, Place, Routine, Rows, Thing, Value
from interpreter.diagnostics import Diagnostic, error, suggest
from interpreter.limits import CODE_NESTING, raise_hint
from interpreter.program import build as b
from interpreter.program import expressions as x
from interpreter.program import types as t
from interpreter.program.expressions import Const, Expr, Site
from interpreter.syntax import Syntax, parse_value

Expect = t.Scalar | None


def evaluate(scope: Scope, node: Syntax, expect: Expect = None) -> Thing:
    scope.unit.spend(1, node)
    thing = _FORMS[node.kind](scope, node, expect)
    if isinstance(thing, Value):
        within_limits(scope, node, thing.expr.cost, thing.expr.depth)
    return thing


def within_limits(scope: Scope, node: Syntax, cost: int, depth: int = 0) -> None:
    if cost > (limit := scope.unit.limits.loop_steps):
        message = f"working this out could take more than {limit:,} loop steps"
        raise error(node.span, message, raise_hint("loop_steps"))
    if depth > 2 * CODE_NESTING:  # one level of code makes up to two levels of IR
        message = f"written out, this is nested more than {CODE_NESTING} deep, which is the limit"
        raise TooLarge(Diagnostic(node.span, message, "work out a part of it with `let`"))


def value(scope: Scope, node: Syntax, expect: Expect = None) -> Value:
    return as_value(scope, evaluate(scope, node, expect), node)


def typed(scope: Scope, node: Syntax, kind: t.Scalar) -> Expr:
    return as_type(scope, evaluate(scope, node, kind), kind, node)


def truth(scope: Scope, node: Syntax) -> Expr:
    return typed(scope, node, t.BOOL)


def integer(scope: Scope, node: Syntax) -> Expr:
    return typed(scope, node, t.NUMBER)


def many(scope: Scope, node: Syntax, expect: Expect = None) -> Many:
    found = as_many(scope, evaluate(scope, node, expect), node)
    within_limits(scope, node, found.most)
    return found


def place(scope: Scope, node: Syntax) -> Place:
    found = evaluate(scope, node)
    if not isinstance(found, Place):
        hint = "only state, a bot's memory and a `let` can change"
        raise error(node.span, f"{quoted(node)} is not a variable", hint)
    return found


def overflow(node: Syntax) -> Site:
    return Site(node.span, f"{quoted(node)} is too large for 64 bits", "keep the numbers smaller")


def together(scope: Scope, nodes: Sequence[Syntax], expect: Expect) -> list[Thing]:
    """Evaluates expressions that are of one type, so that each can settle the others' names."""
    things: dict[Syntax, Thing] = {}
    for node in nodes:
        try:
            things[node] = thing = evaluate(scope, node, expect)
        except names.Ambiguous:
            continue
        if (kind := element_type(thing)) and (expect is None or isinstance(t.plain(kind), t.Items)):
            expect = kind
    return [things[node] if node in things else evaluate(scope, node, expect) for node in nodes]


def element_type(thing: Thing) -> t.Scalar | None:
    if isinstance(thing, Nothing):
        return None
    kind = t.innermost(thing.type)
    return kind.of if isinstance(kind, t.Pile | t.List) else kind


def common(
    scope: Scope, nodes: Sequence[Syntax], things: Sequence[Thing], expect: Expect
) -> tuple[t.Scalar, list[Expr]]:
    """Single values, brought to one type."""
    kinds = [kind for thing in things if (kind := element_type(thing))]
    items = [k for k in (*kinds, expect) if k and isinstance(t.plain(k), t.Items)]
    kind = next(iter(items or kinds), expect or t.Number(0, 0))
    values = [convert.retype(scope, *triple) for triple in _with(things, kind, nodes)]
    return convert.join([v.type for v in values] or [kind]), [v.expr for v in values]


def _with(
    things: Sequence[Thing], kind: t.Scalar, nodes: Sequence[Syntax]
) -> list[tuple[Thing, t.Scalar, Syntax]]:
    return [(thing, kind, node) for thing, node in zip(things, nodes, strict=True)]


def _name(scope: Scope, node: Syntax, expect: Expect) -> Thing:
    found = names.find(scope, node, expect)
    if isinstance(found, Routine):
        return _define(scope, found, node, (), expect)
    if isinstance(found, Value):
        scope.unit.spend(found.expr.size - 1, node)
    return found


def _number(scope: Scope, node: Syntax, expect: Expect) -> Thing:
    digits = node.text.lstrip("0") or "0"
    if len(digits) > 19 or int(digits) > x.LARGEST:
        raise error(*overflow(node))
    return number(b.const(int(digits)))


def _define(
    scope: Scope, define: Routine, node: Syntax, arguments: Sequence[Syntax], expect: Expect
) -> Thing:
    count_arguments(node, define.name, define.parameters, arguments)
    given: dict[str, Named] = {}
    shared: list[x.Bind] = []
    for name, argument in zip(define.parameters, arguments, strict=True):
        given[name] = thing = evaluate(scope, argument)
        if isinstance(thing, Value) and not is_cheap(thing.expr):
            shared.append(x.Bind(scope.unit.local(thing.expr.low, thing.expr.high), thing.expr))
            given[name] = Value(thing.type, b.load(shared[-1].var))
    scope.unit.used.add(define.declaration)
    body = parse_value(define.declaration.values["value"])
    result = evaluate(scope.pure().entering(define.name, node.span, given), body, expect)
    if not shared or isinstance(result, Nothing):
        return result
    if is_collection(result):
        inner = as_many(scope, result, node)

        def rows(repeats: bool) -> Rows:
            clauses, each = inner.open(repeats)
            return Rows((*shared, *clauses), each)

        return Many(inner.type, inner.most, rows, inner.ascending, unordered=inner.unordered)
    kind, expr = as_value(scope, result, node)
    return Value(kind, reduce(lambda e, bind: b.let(bind.var, bind.value, e), shared[::-1], expr))


def count_arguments(
    node: Syntax, name: str, wanted: Sequence[str], given: Sequence[Syntax], optional: int = 0
) -> None:
    if not len(wanted) - optional <= len(given) <= len(wanted):
        needs = " or ".join(map(str, range(len(wanted) - optional, len(wanted) + 1)))
        message = f"`{name}` takes {needs} argument{'s' * (needs != '1')}, but has {len(given)}"
        raise error(node.span, message, f"write `{name}({', '.join(wanted)})`")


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


def _index(scope: Scope, node: Syntax, expect: Expect) -> Thing:
    subject, index = node.parts
    thing = evaluate(scope, subject, expect)
    if isinstance(thing, Place) and isinstance(thing.type, t.Per):
        return convert.entry(thing, typed(scope, index, thing.type.index))
    if not is_collection(thing):
        message = f"{quoted(subject)} is {convert.describe(thing)}, and has no entries"
        raise error(subject.span, message, f"drop the `[{index.text}]`")
    source, n = as_many(scope, thing, subject), integer(scope, index)
    site = Site(node.span, f"{quoted(subject)} has no entry there", "entries count from 1")
    length = collections.count(source)
    n = b.check(n, 1, max(1, source.most), site)
    if n.high > length.low:
        n = scope.share(n, lambda i: b.require(b.binary("<=", i, length), site, i))
    if isinstance(thing, Place) and isinstance(thing.type, t.List) and is_cheap(thing.base):
        return Place(thing.name, thing.type.of, thing.var, b.plus(thing.base, n))
    return Value(source.type, collections.at(scope, source, b.plus(n, -1)))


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
    owner, expr = convert.present(as_value(scope, thing, subject), subject)
    if not isinstance(owner, t.Items):
        raise convert.mismatch(
            subject, thing, "an item", "only a component's items have attributes"
        )
    if name in owner.attributes:
        of, table = owner.attributes[name]
        return Value(of, b.lookup(table, expr))
    if (owner, name) in scope.unit.links:
        return scope.unit.links[owner, name](expr)
    if name == "number":
        return number(b.plus(expr, 1))
    known = [*owner.attributes, *(n for k, n in scope.unit.links if k is owner), "number"]
    raise error(key.span, f"{owner} has no `{name}`", suggest(name, known))


def _list(scope: Scope, node: Syntax, expect: Expect) -> Thing:
    things = together(scope, node.parts, expect)
    return collections.listed(scope, *common(scope, node.parts, things, expect))


def _span(scope: Scope, node: Syntax, expect: Expect) -> Thing:
    first, last = (integer(scope, part) for part in node.parts)
    kind = t.Number(first.low, max(first.low, last.high))
    if isinstance(first, Const) and isinstance(last, Const) and first.value <= last.value:
        return collections.whole(scope, kind)
    return collections.between(scope, kind, first, last)


def arithmetic(node: Syntax, op: str, left: Expr, right: Expr, scope: Scope) -> Expr:
    if op in ("//", "%") and right.low <= 0 <= right.high:
        site = Site(node.span, f"{quoted(node)} divides by zero", "test the divisor first")
        right = scope.share(
            right, lambda r: b.choose(b.check(b.binary("!=", r, b.ZERO), 1, 1, site), r, b.ONE)
        )
    return b.binary(op, left, right, overflow(node))  # type: ignore[arg-type]


def _arithmetic(scope: Scope, node: Syntax, expect: Expect) -> Thing:
    left = integer(scope, node.parts[0]) if node.kind == "arithmetic" else b.ZERO
    op, right = node.parts[-2:]
    return number(arithmetic(node, op.text, left, integer(scope, right), scope))


def _logic(scope: Scope, node: Syntax, expect: Expect) -> Thing:
    tests = [truth(scope.pure() if i else scope, part) for i, part in enumerate(node.parts)]
    if node.kind == "negated":
        return Value(t.BOOL, b.negate(tests[0]))
    join = b.both if node.kind == "conjunction" else b.either
    while len(tests) > 1:  # in pairs, so that a long chain does not nest deeply
        tests = [reduce(join, tests[i : i + 2]) for i in range(0, len(tests), 2)]
    return Value(t.BOOL, tests[0])


def _conditional(scope: Scope, node: Syntax, expect: Expect) -> Thing:
    test, sides = truth(scope, node.parts[1]), node.parts[::2]
    things = together(scope.pure(), sides, expect)
    if not all(map(is_collection, things)):
        kind, (then, otherwise) = common(scope, sides, things, expect)
        return Value(kind, b.choose(test, then, otherwise))
    if isinstance(test, Const):
        return things[0 if test.value else 1]
    one, other = (as_many(scope, thing, side) for thing, side in zip(things, sides, strict=True))
    kinds = [side.type for side in (one, other) if side.most] or [one.type]
    if not convert.alike(kinds[0], kinds[-1]):
        raise convert.mismatch(sides[1], Value(other.type, b.ZERO), one.type)

    def at(i: Expr) -> Expr:
        found = [
            collections.at(scope, side, b.binary("min", i, b.const(side.most - 1)))
            for side in (one, other)
            if side.most
        ] or [b.ZERO]
        return b.choose(test, found[0], found[-1])

    length = b.choose(test, collections.count(one), collections.count(other))
    return collections.indexed(scope, convert.join(kinds), length, at)


def _comparison(scope: Scope, node: Syntax, expect: Expect) -> Thing:
    sides = node.parts[::2]
    things = together(scope, sides, None)
    result: Expr = b.TRUE
    for i, op in enumerate(node.parts[1::2]):
        result = b.both(result, _compare(scope, op.text, sides[i : i + 2], things[i : i + 2]))
    return Value(t.BOOL, result)


def _compare(scope: Scope, op: str, sides: Sequence[Syntax], things: Sequence[Thing]) -> Expr:
    if op in ("==", "!=") and all(map(is_collection, things)):
        same = _same_contents(scope, sides, things)
        return same if op == "==" else b.negate(same)
    kind, exprs = common(scope, sides, things, None)
    if op in ("==", "!="):
        return b.binary("==" if op == "==" else "!=", *exprs)  # type: ignore[arg-type]
    wanted = t.NUMBER if isinstance(t.plain(kind), t.Number) else t.plain(kind)
    left, right = (as_type(scope, *triple) for triple in _with(things, wanted, sides))
    if op[0] == ">":
        left, right = right, left
    return b.binary("<=" if op.endswith("=") else "<", left, right)


def _same_contents(scope: Scope, sides: Sequence[Syntax], things: Sequence[Thing]) -> Expr:
    one, other = (as_many(scope, thing, side) for thing, side in zip(things, sides, strict=True))
    if not convert.alike(one.type, other.type):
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


def _member(scope: Scope, node: Syntax, expect: Expect) -> Thing:
    needle, haystack = together(scope, node.parts, None)
    source = as_many(scope, haystack, node.parts[1])
    kind = element_type(needle)
    if kind and isinstance(t.plain(kind), t.Items) and isinstance(source.type, t.Number):
        source = convert.one_or_many(scope, source, t.plain(kind), node.parts[1])
    wanted = convert.retype(scope, needle, source.type, node.parts[0])
    test = collections.contains(scope, source, wanted.expr)
    return Value(t.BOOL, test if node.kind == "member" else b.negate(test))


def clauses_of(
    scope: Scope, parts: Sequence[Syntax], repeats: bool
) -> tuple[Scope, tuple[x.Clause, ...], list[Many]]:
    """The `for`, `if` and `while` of a comprehension, with the scope inside and the sources."""
    scope = scope.pure()
    clauses: list[x.Clause] = []
    sources = []
    for part in parts:
        if part.kind == "for_clause":
            sources.append(many(scope, part.parts[1]))
            rows, var = collections.named(scope, sources[-1].open(repeats))
            clauses += rows.clauses
            scope = scope.naming({part.parts[0].text: Value(sources[-1].type, b.load(var))})
        else:
            test = truth(scope, part.parts[0])
            clauses.append(x.Guard(test) if part.kind == "if_clause" else x.While(test))
        within_limits(scope, part, b.extent(clauses)[1], len(clauses))
    inner = [c for c in clauses if isinstance(c, x.While | x.Tally)]
    if len(inner) > sum(part.kind == "while_clause" for part in parts) and len(sources) > 1:
        hint = "use `any`, `all` or `sum` for the outer loop, with the inner one inside it"
        raise error(
            parts[0].span, "a collection with `while` cannot be one of several `for`s", hint
        )
    return scope, tuple(clauses), sources


def _comprehension(scope: Scope, node: Syntax, expect: Expect) -> Thing:
    element, *parts, by = node.parts
    if by:
        raise error(
            by.span, "`by` belongs inside `best(...)`", "write `best(x for x in C by score)`"
        )

    def make(repeats: bool) -> tuple[Rows, t.Scalar, list[Many]]:
        inner, clauses, sources = clauses_of(scope, parts, repeats)
        kind, expr = value(inner, element, expect)
        return Rows(clauses, expr), kind, sources

    first, kind, sources = make(False)
    unused = [first]
    unordered = any(source.unordered for source in sources)

    def rows(repeats: bool) -> Rows:
        return unused.pop() if unused and not (repeats and unordered) else make(repeats)[0]

    filters = element.text == parts[0].parts[0].text and all(
        p.kind == "if_clause" for p in parts[1:]
    )
    most = reduce(lambda product, source: product * source.most, sources, 1)
    return Many(kind, most, rows, filters and sources[0].ascending, unordered=unordered)


def _draw(scope: Scope, node: Syntax, expect: Expect) -> Thing:
    if node.kind == "take":
        return piles.take(scope, place(scope, node.parts[0]), node)
    return piles.chance(scope, many(scope, node.parts[0], expect), node)


_FORMS: dict[str, Callable[[Scope, Syntax, Expect], Thing]] = {
    "name": _name,
    "number": _number,
    "group": lambda scope, node, expect: evaluate(scope, node.parts[0], expect),
    "call": _call,
    "index": _index,
    "attribute": _attribute,
    "list": _list,
    "span": _span,
    "arithmetic": _arithmetic,
    "negative": _arithmetic,
    "conjunction": _logic,
    "disjunction": _logic,
    "negated": _logic,
    "conditional": _conditional,
    "comparison": _comparison,
    "member": _member,
    "not_member": _member,
    "comprehension": _comprehension,
    "chance": _draw,
    "take": _draw,
}
