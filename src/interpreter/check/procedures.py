"""Runs a step or an action as a procedure, which is checked once for each kind of use."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence

from interpreter.check import changes, collections, constants, convert, tree
from interpreter.check import expressions as e
from interpreter.check.frames import frame_for
from interpreter.check.scope import Names, Scope
from interpreter.check.values import Many, Nothing, Place, Thing, Value
from interpreter.diagnostics import Span, error
from interpreter.limits import CODE_NESTING
from interpreter.model import declarations as d
from interpreter.program import build as b
from interpreter.program import types as t
from interpreter.program.machine import Store
from interpreter.syntax import tree as s

DEPTH = t.Number(1, CODE_NESTING)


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


def refuse_in_function(scope: Scope, call: s.Run, name: str) -> None:
    if scope.enclosure and scope.enclosure.function:
        hint = f"it changes no state; to see what would happen, write `after({call.text}, test)`"
        raise error(call.span, f"a function cannot run the step `{name}`", hint)


def entered(scope: Scope, step: d.Routine, name: str, span: Span) -> Scope | None:
    """The scope inside the step. None if this use passes its `depth`, and so only faults."""
    if step.depth:
        most = constants.fixed(e.typed(Scope(scope.unit), step.depth, DEPTH), step.depth)
        scope.unit.context_reads += 1
        if scope.levels.count(name) == most:
            message = f"`{step.name}` would go deeper than its `depth` of {most}"
            site = scope.site(span, message, "raise its `depth`, or see that it ends sooner")
            scope.hold(b.check(b.FALSE, 1, 1, site))
            return None
        scope = scope.but(levels=(*scope.levels, name), depth=0)
    return scope.entering(name, span, {})


def call(
    scope: Scope,
    rule: d.Routine | d.Action,
    given: Names,
    span: Span,
    check: Callable[[Scope, s.Block], tree.Section],
) -> None:
    """`scope` has entered the rule, and its `player` is the caller's."""
    scope.unit.used.add(rule)
    if code := rule.do:
        shared(scope, rule, given, span, lambda inside: check(inside, code))


def shared(
    scope: Scope,
    rule: d.Declaration,
    given: Names,
    span: Span,
    write: Callable[[Scope], tree.Section],
    *more: Hashable,
) -> None:
    """Calls the procedure that `write` makes. `more` tells several of one rule apart."""
    unit = scope.unit
    frame, use = frame_for(
        scope, rule, given, span, lambda inside: tree.Procedure(rule.name, write(inside)), *more
    )
    unit.frame_slots.update(frame.slots)
    skipped = use.passes_player and not frame.reads_player
    for slot, value in [*zip(frame.slots, use.values, strict=True)][skipped:]:
        scope.emit(Store(slot, b.ZERO, value))
    for kept, values in zip(frame.lists, use.lists, strict=True):
        kept.fill(scope, values)
    scope.emit(tree.Call(frame.body, span))
