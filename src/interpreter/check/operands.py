"""Checks names, numbers, calls, entries and attributes."""

from __future__ import annotations

from interpreter.check import collections, convert, definitions, names, pitfalls
from interpreter.check.convert import as_many, as_value, is_collection, number, quoted
from interpreter.check.expressions import (
    Expect,
    count_arguments,
    element_type,
    evaluate,
    integer,
    overflow,
    typed,
)
from interpreter.check.scope import Scope
from interpreter.check.values import Many, Place, Thing, Value
from interpreter.diagnostics import error, suggest
from interpreter.model import declarations as d
from interpreter.model.binding import Local
from interpreter.program import build as b
from interpreter.program import expressions as x
from interpreter.program import types as t
from interpreter.program.expressions import Expr
from interpreter.syntax import tree as s

_AS_FUNCTION = {"top": "last", "bottom": "first", "size": "count", "length": "count"}


def name(scope: Scope, node: s.Name, expect: Expect) -> Thing:
    if isinstance(define := scope.unit.model.binding(node), d.Definition):
        return definitions.use(scope, define, node, (), expect)
    found = names.find(scope, node, expect)
    if isinstance(found, Value):
        scope.unit.spend(found.expr.size - 1, node)
    return found


def literal(node: s.Number) -> Thing:
    digits = node.text.lstrip("0") or "0"
    if len(digits) > 19 or int(digits) > x.LARGEST:
        raise error(*overflow(node))
    return number(b.const(int(digits)))


def call(scope: Scope, node: s.Call, expect: Expect) -> Thing:
    callee, arguments = node.callee, node.arguments
    if isinstance(define := scope.unit.model.callee(node), d.Definition):
        return definitions.use(scope, define, node, arguments, expect)
    # A variable cannot be called, so one named `count` need not hide that function.
    found = names.own(scope, callee) if isinstance(callee, s.Name) else None
    is_component = isinstance(found, Many) and found.domain
    if (builtin := scope.unit.functions.get(callee.text)) and not is_component:
        wanted = [each.strip("?*") for each in builtin.parameters.split()]
        if not (builtin.parameters.endswith("*") and arguments):
            count_arguments(node, callee.text, wanted, arguments, builtin.parameters.count("?"))
        return builtin.check(scope, node, *arguments)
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


def entry(scope: Scope, node: s.Index, expect: Expect) -> Thing:
    subject, index = node.subject, node.index
    thing = evaluate(scope, subject, expect)
    if isinstance(thing, Place) and isinstance(thing.type, t.Per):
        key = _key(scope, node, thing.type)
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
    site = scope.site(node.span, f"{quoted(subject)} has no entry there", "entries count from 1")
    if index.text.lstrip("-").isdigit() and n.high < 1:
        raise error(site.span, site.message, f"{site.hint}, and end with `last({subject.text})`")
    length = collections.count(source)
    n = b.check(n, 1, max(1, source.most), site)
    if n.high > length.low:
        n = scope.share(n, lambda i: b.require(b.binary("<=", i, length), site, i))
    if isinstance(thing, Place) and isinstance(thing.type, t.List):
        return Place(thing.name, thing.type.of, thing.var, b.plus(thing.base, n), within=thing)
    return Value(source.type, collections.at(scope, source, b.plus(n, -1)))


def _key(scope: Scope, node: s.Index, kind: t.Per) -> Expr:
    given = evaluate(scope, node.index, kind.index)
    own = None if is_collection(given) else element_type(given)
    if (
        isinstance(kind.of, t.Per)
        and own == kind.of.index != kind.index
        and isinstance(own, t.Items)
    ):
        hint = f"the last `per` comes first: `{node.subject.text}[...][{node.index.text}]`"
        raise convert.mismatch(node.index, given, kind.index, hint)
    return convert.as_type(scope, given, kind.index, node.index)


def attribute(scope: Scope, node: s.Attribute, expect: Expect) -> Thing:
    subject, key, name = node.subject, node.key, node.key.text
    if _may_name_an_item(scope, node):
        for kind in scope.unit.components.values():
            if kind.parts and node.text in kind.index:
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
    each = t.plain(element_type(thing) or t.NUMBER) if is_collection(thing) else None
    if isinstance(each, t.Items) and (name in each.attributes or (each, name) in scope.unit.links):
        hint = f"for that of each, write `x.{name} for x in {subject.text}`"
        raise convert.mismatch(subject, thing, "one item", hint)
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
        return scope.unit.links[owner, name](scope, expr, node.span)
    if name == "number":
        return number(b.plus(expr, 1))
    declared = scope.unit.model.components.get(owner.name)
    if declared and name in declared.texts:
        hint = "it is wording, which can be translated; give the items an attribute for the rules"
        raise error(key.span, f"a rule cannot read the text `{name}`", hint)
    if declared and name in declared.steps:
        hint = (
            f"write `{node.text}()` as a statement of its own; to ask which items have this step,"
            f" give those an attribute, as in `has_{name}: true`"
        )
        raise error(key.span, f"`{name}` is a step, and has no value", hint)
    known = [*owner.attributes, *(n for k, n in scope.unit.links if k is owner), "number"]
    variable = scope.unit.model.state.get(name)
    if variable and isinstance(variable.type, s.Per) and variable.type.index.text == owner.name:
        raise error(key.span, f"{owner} has no `{name}`", f"write `{name}[{subject.text}]`")
    raise error(key.span, f"{owner} has no `{name}`", suggest(name, known, call))


def _may_name_an_item(scope: Scope, node: s.Attribute) -> bool:
    """`left.1` is one item of a product, unless the author has given `left` another meaning."""
    first = node.subject
    while isinstance(first, s.Attribute):
        first = first.subject
    if not isinstance(first, s.Name):
        return False
    binding = scope.unit.model.binding(first)
    is_declared = first is node.subject and isinstance(binding, d.Declaration)
    return not (is_declared or isinstance(binding, Local) or binding in scope.names)
