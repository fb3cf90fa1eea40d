"""Checks blocks of statements: branches, loops, turns, steps and endings."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from interpreter.check import (
    changes,
    collections,
    convert,
    decisions,
    functions,
    piles,
    pitfalls,
    tree,
)
from interpreter.check import expressions as e
from interpreter.check.scope import Scope
from interpreter.check.uses import Uses
from interpreter.check.values import BROKEN, Named, Nothing, Place, Value
from interpreter.diagnostics import RulesError, error, suggest
from interpreter.program import build as b
from interpreter.program import machine
from interpreter.program.expressions import Const, Expr
from interpreter.program.machine import Each, Mark, Store
from interpreter.read.nodes import Map, Text
from interpreter.syntax import Syntax, parse

_WORDS = ("again", "break", "draw", "finish", "stop")
_FLOW_ONLY = ("ask", "sealed", "race", "tell", "arrange", "win", "lose")


def run_code(scope: Scope, code: Text | None) -> None:
    """Emits a piece of code that `stop` can leave."""
    if code is None:
        return
    section = tree.Section(code.span)
    with scope.unit.attempt():
        block(
            replace(scope.into(section.body, code.span), routine=section), parse(code, "statements")
        )
    scope.emit(section)


def run_declaration(scope: Scope, declaration: Map) -> None:
    scope.unit.used.add(declaration)
    run_code(scope, declaration.text("do"))


def block(scope: Scope, node: Syntax) -> None:
    uses = Uses(node)
    for statement in node.parts:
        meaning: Named = BROKEN
        if name := _assigned_but_unknown(scope, statement):
            known = [*scope.names, *scope.unit.declared]
            hint = f"write `let {name.text} = ...`, or declare it under `state`"
            message = f"nothing is called `{name.text}`"
            with scope.unit.attempt():
                raise error(name.span, message, suggest(name.text, known, hint))
            scope = scope.naming({name.text: BROKEN})
            continue
        with scope.unit.attempt():
            scope.unit.spend(1, statement)
            pitfalls.read_beside_take(scope, statement)
            if statement.kind == "let":
                meaning = changes.let(scope, statement, statement.parts[0].text in uses.changed)
                uses.warn_if_in_vain(scope.unit, statement)
            else:
                if statement.kind in _FLOW_ONLY:
                    _needs_flow(scope, statement)
                _FORMS[statement.kind](scope, statement)
        if statement.kind == "let":
            scope = scope.naming({statement.parts[0].text: meaning})


def _assigned_but_unknown(scope: Scope, node: Syntax) -> Syntax | None:
    if node.kind != "assign" or (name := node.parts[0]).kind != "name":
        return None
    unit = scope.unit
    known = scope.names, unit.declared, unit.builtins, unit.item_homes, ("player",)
    return None if any(name.text in each for each in known) else name


def _needs_flow(scope: Scope, node: Syntax) -> None:
    if scope.endings is None:
        who = "a bot" if scope.stream else "this code"
        message = f"{who} cannot use `{node.text.split()[0]}`"
        raise error(node.span, message, "that belongs in the setup, the flow, a step or an action")


def _test(scope: Scope, node: Syntax) -> Expr:
    """A condition. After a mistake it stands in for one, so that the block is still checked."""
    with scope.unit.attempt():
        return e.truth(scope, node)
    return b.FALSE


def _branch(scope: Scope, node: Syntax) -> None:
    test = _test(scope, node.parts[0])
    bodies: list[tree.Body] = [[], []]
    for body, part in zip(bodies, node.parts[1:], strict=True):
        arm = scope.behind(test, passed=body is bodies[0])
        if part and part.kind == "block":
            body.append(Mark("branch", "", part.parts[0].span))
            block(arm.into(body, node.span), part)
        elif part:
            pitfalls.read_beside_take(scope, part)
            _branch(arm.into(body, node.span), part)
    if isinstance(test, Const):
        scope.emit(*bodies[0 if test.value else 1])
    else:
        scope.emit(tree.When(test, *bodies))


def _loop(scope: Scope, node: Syntax) -> None:
    head, body = node.parts
    if node.kind == "repeat" and head:
        rounds: Expr = b.ZERO
        with scope.unit.attempt():
            rounds = e.integer(scope, head)
        piles.repeat(scope, rounds, node, lambda inner: block(inner, body))
        return
    loop = tree.Section(node.span, repeats=True)
    inner = replace(scope.into(loop.body, node.span), loop=loop)
    if head:
        test = _test(inner, head)
        over = test if node.kind == "until_loop" else b.negate(test)
        inner.emit(tree.When(over, [tree.Leave(loop)]))
    block(inner, body)
    scope.emit(loop)


def _for(scope: Scope, node: Syntax) -> None:
    name, source, test, body = node.parts
    try:
        values = e.many(scope, source)
        if test:
            inner = scope
            if changes.draws(source):  # which must not be made a second time
                inner, source = scope.naming({source.text: values}), replace(source, kind="name")
            clause = replace(node, kind="for_clause", parts=(name, source))
            only = replace(test, kind="if_clause", parts=(test,))
            parts = replace(name, kind="name"), clause, only, replace(node, kind="absent")
            values = e.many(inner, replace(node, kind="comprehension", parts=parts))
    except RulesError as mistake:
        scope.unit.diagnostics += mistake.diagnostics
        broken = replace(scope.into([], node.span), loop=tree.Section(node.span))
        block(broken.naming({name.text: BROKEN}), body)
        return
    piles.for_each(scope, values, node, lambda s, each: block(s.naming({name.text: each}), body))


def _turns(scope: Scope, node: Syntax) -> None:
    first, until, body = node.parts
    player = scope.unit.player
    now, coming = scope.unit.local(0, player.high), scope.unit.local(0, player.high)
    with scope.unit.attempt():
        scope.emit(Store(coming, b.ZERO, e.typed(scope, first, player) if first else b.ZERO))
    loop = tree.Section(node.span, repeats=True)
    mover = Value(player, b.load(now))
    inner = replace(scope.into(loop.body, node.span), loop=loop, turn=(now, coming))
    inner = inner.naming({"player": mover}) if "player" in scope.names else inner.but(player=mover)
    inner.emit(Store(now, b.ZERO, b.load(coming)))
    if until:
        inner.emit(tree.When(_test(inner, until), [tree.Leave(loop)]))
    inner.emit(Store(coming, b.ZERO, functions.onward(scope, player, mover.expr, b.ONE).expr))
    block(inner, body)
    scope.emit(loop)


def _give(scope: Scope, node: Syntax) -> None:
    """`give turn to` and `again`."""
    if scope.turn is None:
        raise error(node.span, "nobody is taking turns here", "this belongs inside `turns`")
    now, coming = scope.turn
    seat = e.typed(scope, node.parts[0], scope.unit.player) if node.kind == "give" else b.load(now)
    scope.emit(Store(coming, b.ZERO, seat))


def _outcome(scope: Scope, node: Syntax) -> None:
    """`win` and `lose`."""
    assert scope.endings
    named, winners = decisions.seats(scope, node.parts[0]), scope.endings.winners
    clauses, seat = collections.whole(scope, scope.unit.player).open(True)
    scope.endings.shared |= named.most > scope.unit.player.high
    is_named = collections.contains(scope, named, seat)
    wins = is_named if node.kind == "win" else b.negate(is_named)
    scope.emit(Each(clauses, (Store(winners, seat, wins),)))
    clauses, seat = collections.whole(scope, scope.unit.player).open(True)
    anyone = b.fold("max", clauses, b.load(winners, seat))
    nobody = machine.DRAWN if node.kind == "win" else machine.LOST
    _end(scope, b.choose(anyone, b.const(machine.WON), b.const(nobody)))


def _end(scope: Scope, ending: Expr) -> None:
    assert scope.endings
    scope.emit(Store(scope.endings.ending, b.ZERO, ending), tree.Leave(scope.endings.decided))


def _run(scope: Scope, node: Syntax) -> None:
    (call,) = node.parts
    name, *arguments = call.parts if call.kind == "call" else (call,)
    if name.text in scope.unit.steps:
        _step(scope, call, name.text, arguments)
    elif call.text == "again":
        _give(scope, node)
    elif call.text in ("draw", "finish"):
        _needs_flow(scope, node)
        assert scope.endings
        if call.text == "draw":
            _end(scope, b.const(machine.DRAWN))
        else:
            scope.emit(tree.Leave(scope.endings.by_result))
    elif call.text in ("break", "stop"):
        section = scope.loop if call.text == "break" else scope.routine
        if section is None:
            hint = "a loop in another rule does not count; `stop` leaves an action or step"
            raise error(node.span, "there is no loop here to break out of", hint)
        scope.emit(tree.Leave(section))
    else:
        hint = suggest(name.text, [*scope.unit.steps, *_WORDS], "declare it under `steps`")
        if name.text in scope.unit.document.map("actions"):
            hint = f"it is an action: write `ask player to {name.text}`"
        elif name.text in scope.unit.events:
            hint = f"it is an event: write `tell {call.text}`"
        elif name.text in ("continue", "pass"):
            hint = "put the rest of the block under an `if`; `stop` leaves an action or step"
        elif name.text in ("win", "lose") and arguments:
            hint = f"put a space after `{name.text}`"
        elif name.text in ("win", "lose"):
            hint = f"say who, as in `{name.text} player`"
        raise error(name.span, f"no step is called `{name.text}`", hint)


def _step(scope: Scope, call: Syntax, name: str, arguments: list[Syntax]) -> None:
    step = scope.unit.steps[name]
    if step.declaration.broken:
        return
    e.count_arguments(call, name, step.parameters, arguments)
    given: dict[str, Named] = {}
    for parameter, argument in zip(step.parameters, arguments, strict=True):
        thing = e.evaluate(scope, argument)
        if isinstance(thing, Nothing):
            given[parameter] = thing
        elif not convert.is_collection(thing):
            kind, expr = convert.as_value(scope, thing, argument)
            given[parameter] = Value(kind, scope.keep(expr))
        elif isinstance(thing, Place):
            given[parameter] = scope.fix(thing)
        else:
            many = convert.as_many(scope, thing, argument)
            given[parameter] = collections.snapshot(scope, many, call.span)
    scope.emit(Mark("step", name, step.key.span))
    piles.count_up(scope, name)
    run_declaration(scope.entering(f"{name}()", call.span, given), step.declaration)


_FORMS: dict[str, Callable[[Scope, Syntax], None]] = {
    "assign": changes.assign,
    "clear": changes.clear,
    "arrange": changes.arrange,
    "shuffle": changes.shuffle,
    "rotate": changes.rotate,
    "add": changes.transfer,
    "remove": changes.transfer,
    "move": changes.transfer,
    "deal": changes.deal,
    "tell": decisions.tell,
    "ask": partial(decisions.ask, run=run_declaration),
    "sealed": partial(decisions.sealed, run=run_declaration),
    "race": partial(decisions.race, run=run_declaration),
    "branch": _branch,
    "while_loop": _loop,
    "until_loop": _loop,
    "repeat": _loop,
    "for_loop": _for,
    "turns": _turns,
    "give": _give,
    "win": _outcome,
    "lose": _outcome,
    "run": _run,
}
