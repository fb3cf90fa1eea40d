"""Runs a step or an action as a procedure, which is checked once for each kind of use."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from interpreter.check import changes, collections, convert, tree
from interpreter.check import expressions as e
from interpreter.check.frames import frame_for
from interpreter.check.scope import Names, Scope
from interpreter.check.values import Many, Nothing, Place, Thing, Value
from interpreter.diagnostics import Span
from interpreter.model import declarations as d
from interpreter.program import build as b
from interpreter.program.machine import Store
from interpreter.syntax import tree as s


def arguments(scope: Scope, nodes: Sequence[s.Expression]) -> list[Thing]:
    """From left to right: each is worked out before a later one draws."""
    found: list[Thing] = []
    for place, node in enumerate(nodes):
        thing, draws_later = e.evaluate(scope, node), any(map(changes.draws, nodes[place + 1 :]))
        if not isinstance(thing, Nothing) and not convert.is_collection(thing):
            thing = convert.as_value(scope, thing, node)
        if draws_later and isinstance(thing, Value):
            thing = Value(thing.type, scope.keep(thing.expr))
        elif draws_later and isinstance(thing, Place):
            thing = scope.fix(thing)
        elif isinstance(thing, Many) and (
            draws_later or b.constants(*thing.open(True)) is not None
        ):
            thing = collections.snapshot(scope, thing, node.span)
        found.append(thing)
    return found


def call(
    scope: Scope,
    rule: d.Routine | d.Action,
    given: Names,
    span: Span,
    check: Callable[[Scope, s.Block], tree.Section],
) -> None:
    """`scope` has entered the rule, and its `player` is the caller's."""
    unit, code = scope.unit, rule.do
    unit.used.add(rule)
    if code is None:
        return
    frame, use = frame_for(
        scope, rule, given, span, lambda inside: tree.Procedure(rule.name, check(inside, code))
    )
    unit.frame_slots.update(frame.slots)
    skipped = use.passes_player and not frame.reads_player
    for slot, value in [*zip(frame.slots, use.values, strict=True)][skipped:]:
        scope.emit(Store(slot, b.ZERO, value))
    for kept, values in zip(frame.lists, use.lists, strict=True):
        kept.fill(scope, values)
    scope.emit(tree.Call(frame.body, span))
