"""Checks a function: a definition whose statements work a value out, and `return` it."""

from __future__ import annotations

from dataclasses import replace

from interpreter.check import collections, convert, enclosing, statements, tree
from interpreter.check import expressions as e
from interpreter.check.scope import Enclosure, Return, Scope
from interpreter.check.straightening import straightened
from interpreter.check.values import Many, Nothing, Thing, Value
from interpreter.diagnostics import RulesError, error
from interpreter.model import declarations as d
from interpreter.program import build as b
from interpreter.program import types as t
from interpreter.program.machine import Mark, Store
from interpreter.syntax import tree as s


def function(scope: Scope, define: d.Definition, expect: e.Expect) -> Thing:
    """`scope` has its arguments."""
    inside, returns = _run(scope, define, expect)
    if any(convert.is_collection(each.thing) for each in returns):
        runs = [(inside, returns)]
        return enclosing.collection(
            scope, lambda: _collect(*(runs.pop() if runs else _run(scope, define, expect)))
        )
    nodes, things = [each.node for each in returns], [each.thing for each in returns]
    if expect is None and all(isinstance(thing, Nothing) for thing in things):
        return things[0]
    kind, values = e.common(inside, nodes, things, expect, {r.node: r.scope for r in returns})
    result = scope.unit.local(min(v.low for v in values), max(v.high for v in values))
    for each, value in zip(returns, values, strict=True):
        each.scope.emit(Store(result, b.ZERO, value))
    return Value(kind, straightened(inside, enclosing.closed(inside, b.load(result), define.span)))


def _run(scope: Scope, define: d.Definition, expect: e.Expect) -> tuple[Scope, list[Return]]:
    code, whole = define.do, tree.Section(define.span)
    assert code
    enclosure = Enclosure(len(scope.unit.memory), function=whole, expect=expect)
    inside = enclosing.opened(scope, enclosure)
    inside.emit(Mark("step", define.name, define.span))
    statements.block(inside.into(whole.body, define.span), code)
    inside.emit(whole)
    parts = [*code.walk()]
    if any(isinstance(part, s.Invalid) for part in parts):
        raise RulesError
    if not _always_returns(code):
        hint = "end it with `return` and a value, such as `return none` or `return false`"
        raise error(define.span, f"`{define.name}` can come to its end without a `return`", hint)
    if len({each.node for each in enclosure.returns}) < sum(isinstance(p, s.Return) for p in parts):
        raise RulesError  # one has a mistake
    if not enclosure.returns:
        raise error(define.span, f"`{define.name}` has no `return`", "say what it gives")
    return inside, enclosure.returns


def _always_returns(block: s.Block) -> bool:
    for statement in block.statements:
        match statement:
            case s.Return():
                return True
            case s.If(arms, s.Block() as last):
                if all(map(_always_returns, (*(arm.body for arm in arms), last))):
                    return True
            case s.Repeat(None, body) | s.While(s.Name(text="true"), body, False):
                if not _breaks(body):
                    return True
    return False


def _breaks(node: s.Node) -> bool:
    if isinstance(node, s.While | s.Repeat | s.For | s.Turns):
        return False
    return node.text == "break" if isinstance(node, s.Run) else any(map(_breaks, node.children()))


def _collect(inside: Scope, returns: list[Return]) -> tuple[Scope, Many, collections.Kept]:
    """Has each `return` put its collection in one place."""
    for each in returns:
        if not convert.is_collection(each.thing):
            hint = f"another `return` gives one; write `[{each.node.text}]`, or `[]` for nothing"
            raise convert.mismatch(each.node, each.thing, "a collection", hint)
    sources = [convert.as_many(each.scope, each.thing, each.node) for each in returns]
    kinds = [source.type for source in sources if source.most] or [sources[0].type]
    for each, source in zip(returns, sources, strict=True):
        if source.most and not convert.alike(source.type, kinds[0]):
            raise convert.mismatch(each.node, Value(source.type, b.ZERO), t.plain(kinds[0]))
    outline = replace(
        sources[0],
        type=convert.join(kinds),
        most=max(source.most for source in sources),
        unordered=any(source.unordered for source in sources),
        keys=sources[0].keys if len({source.keys for source in sources}) == 1 else None,
    )
    kept = collections.Kept.room(inside, outline, returns[0].node.span)
    for each, source in zip(returns, sources, strict=True):
        kept.fill(each.scope, source)
    return inside, outline, kept
