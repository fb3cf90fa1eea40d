"""`after`: works a value out as it would be after a move or some steps, and changes nothing."""

from __future__ import annotations

from interpreter.check import collections, convert, enclosing, statements, tree
from interpreter.check import expressions as e
from interpreter.check.scope import Enclosure, Endings, Names, Scope
from interpreter.check.values import Many, Place, Thing, Value
from interpreter.diagnostics import error, suggest
from interpreter.model import declarations as d
from interpreter.model.binding import Local
from interpreter.program import build as b
from interpreter.program.expressions import Binary, Check, Do, Expr, children
from interpreter.program.machine import LOST, WON
from interpreter.program.pruning import pruned
from interpreter.syntax import tree as s


def after(scope: Scope, call: s.Call, *arguments: s.Expression) -> Thing:
    unit, (*steps, test) = scope.unit, arguments
    if unit.constraining:
        raise error(call.span, "a constraint cannot use `after`", "it describes one layout")
    inside = enclosing.opened(scope, Enclosure(len(unit.memory), after=call))
    inside = _with_arguments_fixed(inside.but(trying=call, move=None), call)
    # An ending only stops what is tried, and the test is then made as things stand.
    whole = tree.Section(call.span)
    winners = unit.allocate("", "local", 0, 1, [0] * len(unit.player.names))
    endings = Endings(whole, whole, winners, unit.local(WON, LOST))
    running = inside.into(whole.body, call.span).but(endings=endings)
    if not steps:
        _move(scope, running, call)
    for step in steps:
        statements.run_step(running, *_step(scope, step))
    inside.emit(whole)
    thing = e.evaluate(inside.pure(), test)
    if convert.is_collection(thing):
        raise convert.mismatch(test, thing, "a test or a single value")
    kind, value = convert.as_value(inside, thing, test)
    trial = enclosing.closed(inside, value, call.span)
    return Value(kind, pruned(trial, _only_overflows) if isinstance(trial, Do) else trial)


def _only_overflows(value: Expr) -> bool:
    """At worst it leaves its variable's range, as a counter may in a move that is only tried."""
    inner = value.value if isinstance(value, Check) else value
    return all(map(b.is_idle, children(inner) if isinstance(inner, Binary) else [inner]))


def _move(scope: Scope, running: Scope, call: s.Call) -> None:
    if (move := scope.move) is None:
        hint = "that is for `require`, and `prefers` of an action without parameters; elsewhere,"
        hint += " write `after(step(...), test)`"
        raise error(call.span, "there is no move here for `after` to try", hint)
    move.tried = True
    scope.unit.context_reads += 1
    callers = (*(name for name in scope.callers if name != move.action.name), move.action.name)
    running = running.but(names={}, player=move.mover, callers=callers, running=())
    statements.run_action(running.naming(move.names), move.action)


def _step(scope: Scope, node: s.Expression) -> tuple[s.Run, d.Routine | s.Attribute]:
    model, run = scope.unit.model, s.Run(node, code=node.code, start=node.start, end=node.end)
    if isinstance(run.name, s.Name) and isinstance(step := model.binding(run.name), d.Routine):
        return run, step
    if isinstance(run.name, s.Attribute):
        return run, run.name
    hint = suggest(run.name.text, model.steps, "write `after(step(...), test)`")
    if run.name.text in model.actions:
        hint = "it is an action: put its `do` in a step, or write `after(test)` in its `require`"
    raise error(run.name.span, f"no step is called `{run.name.text}`", hint)


def _with_arguments_fixed(inside: Scope, call: s.Call) -> Scope:
    """A definition's arguments are worked out where they are used, but must be as they were."""
    model, fixed = inside.unit.model, Names()
    if inside.player and any(var.role == "state" for var in inside.player.expr.reads):
        inside = inside.but(player=Value(inside.player.type, inside.keep(inside.player.expr)))
    for node in call.walk():
        name = model.binding(node) if isinstance(node, s.Name) else None
        if not isinstance(name, Local) or name.kind != "argument" or name in fixed:
            continue
        match inside.names.get(name):
            case Many() as many:
                fixed[name] = collections.snapshot(inside, many, call.span)
            case Place() as place if convert.is_collection(place):
                fixed[name] = inside.fix(place)
            case Value() | Place() as single:
                kind, value = convert.as_value(inside, single, node)
                fixed[name] = Value(kind, inside.keep(value))
    return inside.naming(fixed)
