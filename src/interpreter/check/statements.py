"""Checks blocks of statements: branches, loops, turns, steps and endings."""

from __future__ import annotations

from typing import assert_never

from interpreter.check import (
    changes,
    collections,
    comprehensions,
    decisions,
    functions,
    item_steps,
    piles,
    pitfalls,
    probing,
    procedures,
    tree,
)
from interpreter.check import expressions as e
from interpreter.check.names import known_names
from interpreter.check.scope import Names, Return, Scope
from interpreter.check.values import BROKEN, Named, Value
from interpreter.diagnostics import RulesError, error, suggest
from interpreter.model import declarations as d
from interpreter.program import build as b
from interpreter.program import machine
from interpreter.program.expressions import Const, Expr
from interpreter.program.machine import Each, Mark, Store
from interpreter.syntax import tree as s

WORDS = ("again", "break", "draw", "finish", "stop")


def run_code(scope: Scope, code: s.Block | None) -> None:
    if code:
        scope.emit(_section(scope, code))


def _section(scope: Scope, code: s.Block) -> tree.Section:
    """A piece of code that `stop` can leave."""
    section = tree.Section(code.code.span)
    with scope.unit.attempt():
        block(scope.into(section.body, section.span).but(routine=section), code)
    return section


def run_action(scope: Scope, action: d.Action) -> None:
    """`scope` has the action's arguments."""
    procedures.call(scope, action, scope.names, action.span, _section)


def block(scope: Scope, node: s.Block) -> None:
    unit = scope.unit
    for statement in node.statements:
        meaning: Named = BROKEN
        with unit.attempt():
            unit.spend(1, statement)
            pitfalls.read_beside_take(scope, statement)
            try:
                meaning = _statement(scope, statement)
            except RulesError as problem:
                if unit.unknown is not None and not problem.diagnostics:
                    probing.check_parts(scope, statement)
                raise
        if isinstance(statement, s.Let | s.Declare):
            scope = scope.naming({unit.model.local(statement.name): meaning})


def _statement(scope: Scope, node: s.Statement) -> Named:
    """Gives what a `let` names."""
    if isinstance(node, s.Ask | s.May | s.Race | s.Tell | s.Arrange | s.Outcome):
        _needs_flow(scope, node)
    match node:
        case s.Let():
            meaning = changes.let(scope, node)
            pitfalls.let_in_vain(scope.unit, node)
            return meaning
        case s.Declare():
            return changes.declare(scope, node)
        case s.Return():
            _return(scope, node)
        case s.Assign():
            _needs_declaring(scope, node.target)
            changes.assign(scope, node)
        case s.Clear():
            changes.clear(scope, node)
        case s.Arrange():
            changes.arrange(scope, node)
        case s.Shuffle():
            changes.shuffle(scope, node)
        case s.Rotate():
            changes.rotate(scope, node)
        case s.Transfer():
            changes.transfer(scope, node)
        case s.Deal():
            changes.deal(scope, node)
        case s.Tell():
            decisions.tell(scope.but(out=[], sight=None) if scope.enclosure else scope, node)
        case s.Ask():
            (decisions.sealed if node.at_once else decisions.ask)(scope, node, run_action)
        case s.May():
            decisions.may(scope, node, run_action, block)
        case s.Race():
            decisions.race(scope, node, run_action)
        case s.If():
            _branch(scope, node)
        case s.While() | s.Repeat():
            _loop(scope, node)
        case s.For():
            _for(scope, node)
        case s.Turns():
            _turns(scope, node)
        case s.GiveTurn():
            _give(scope, node, node.seat)
        case s.Outcome():
            _outcome(scope, node)
        case s.Run():
            _run(scope, node)
        case s.Invalid():
            raise RulesError(*filter(None, [node.mistake]))
        case _:
            assert_never(node)
    return BROKEN


def _needs_declaring(scope: Scope, target: s.Expression) -> None:
    unit, name = scope.unit, target.text
    is_unbound = isinstance(target, s.Name) and unit.model.binding(target) is None
    if is_unbound and name not in (*unit.builtins, "player"):
        hint = suggest(
            name, known_names(scope), f"write `let {name} = ...`, or declare it under `state`"
        )
        raise error(target.span, f"nothing is called `{name}`", hint)


def _return(scope: Scope, node: s.Return) -> None:
    enclosure, storing = scope.enclosure, tree.Section(node.span)
    assert enclosure
    assert enclosure.function
    kinds = (e.element_type(each.thing) for each in enclosure.returns)
    thing = e.evaluate(scope, node.value, enclosure.expect or next(filter(None, kinds), None))
    enclosure.returns.append(Return(node.value, thing, scope.but(out=storing.body)))
    scope.emit(storing, tree.Leave(enclosure.function))


def _needs_flow(scope: Scope, node: s.Statement) -> None:
    enclosure, word = scope.enclosure, "may" if isinstance(node, s.May) else node.text.split()[0]
    if enclosure and (enclosure.function or not isinstance(node, s.Tell | s.Outcome | s.Run)):
        raise enclosure.refusal(node, f"use `{word}`")
    if scope.endings is None:
        who = "a bot" if scope.stream else "this code"
        message = f"{who} cannot use `{word}`"
        raise error(node.span, message, "that belongs in the setup, the flow, a step or an action")


def _test(scope: Scope, node: s.Expression) -> Expr:
    """A condition. After a mistake it stands in for one, so that the block is still checked."""
    with scope.unit.attempt():
        return e.truth(scope, node)
    return b.FALSE


def _branch(scope: Scope, node: s.If) -> None:
    """Each `elif` lies in the `otherwise` of the arm before it, but counts as no deeper."""

    def arm(scope: Scope, code: s.Block) -> tree.Body:
        body: tree.Body = [Mark("branch", "", code.statements[0].span)]
        block(scope.into(body, node.span), code)
        return body

    for each in node.arms:
        test = _test(scope, each.test)
        then, otherwise = arm(scope.behind(test), each.body), tree.Body()
        if not isinstance(test, Const):
            scope.emit(tree.When(test, then, otherwise))
            scope = scope.but(out=otherwise)
        elif test.value:
            scope.emit(*then)
            scope = scope.behind(test, passed=False).but(out=otherwise)
    if node.otherwise:
        scope.emit(*arm(scope, node.otherwise))


def _loop(scope: Scope, node: s.While | s.Repeat) -> None:
    if isinstance(node, s.Repeat) and node.rounds:
        rounds: Expr = b.ZERO
        with scope.unit.attempt():
            rounds = e.integer(scope, node.rounds)
        piles.repeat(scope, rounds, node, lambda inner: block(inner, node.body))
        return
    loop = tree.Section(node.span, repeats=True, first_local=len(scope.unit.memory))
    inner = scope.into(loop.body, node.span).but(loop=loop)
    if isinstance(node, s.While):
        test = _test(inner, node.test)
        inner.emit(tree.When(test if node.until else b.negate(test), [tree.Leave(loop)]))
    block(inner, node.body)
    scope.emit(loop)


def _for(scope: Scope, node: s.For) -> None:
    clause, body = node.clause, node.body
    values = None
    pitfalls.loop_in_vain(scope.unit, clause.name)
    with scope.unit.attempt():
        source = e.many(scope, clause.source)
        values = comprehensions.filtered(scope, source, clause) if clause.filters else source
    if values is None:
        if scope.unit.unknown is not None:
            probing.check_parts(scope, clause)
        block(scope.into([], node.span).but(loop=tree.Section(node.span)), body)
        return
    name = scope.unit.model.local(clause.name)
    piles.for_each(scope, values, node, lambda inner, each: block(inner.naming({name: each}), body))


def _turns(scope: Scope, node: s.Turns) -> None:
    first, until, body = node.first, node.until, node.body
    player = scope.unit.player
    now, coming = scope.unit.local(0, player.high), scope.unit.local(0, player.high)
    with scope.unit.attempt():
        scope.emit(Store(coming, b.ZERO, e.typed(scope, first, player) if first else b.ZERO))
    loop = tree.Section(node.span, repeats=True)
    mover = Value(player, b.load(now))
    inner = scope.into(loop.body, node.span).but(loop=loop, turn=(now, coming))
    inner = inner.naming(dict.fromkeys(scope.unit.model.locals(node), mover)).but(player=mover)
    inner.emit(Store(now, b.ZERO, b.load(coming)))
    if until:
        inner.emit(tree.When(_test(inner, until), [tree.Leave(loop)]))
    inner.emit(Store(coming, b.ZERO, functions.onward(scope, player, mover.expr, b.ONE).expr))
    block(inner, body)
    scope.emit(loop)


def _give(scope: Scope, node: s.Statement, to: s.Expression | None) -> None:
    """`give turn to` and `again`."""
    if scope.turn is None and scope.enclosure and scope.enclosure.after:
        return  # no test can tell who comes next
    if scope.turn is None:
        raise error(node.span, "nobody is taking turns here", "this belongs inside `turns`")
    now, coming = scope.turn
    seat = e.typed(scope, to, scope.unit.player) if to else b.load(now)
    scope.emit(Store(coming, b.ZERO, seat))


def _outcome(scope: Scope, node: s.Outcome) -> None:
    """`win` and `lose`."""
    assert scope.endings
    named, winners = decisions.seats(scope, node.seats), scope.endings.winners
    clauses, seat = collections.whole(scope, scope.unit.player).open(True)
    scope.endings.shared |= named.most > scope.unit.player.high or bool(scope.endings.team_up)
    is_named = collections.contains(scope, named, seat)
    wins = is_named if node.verb == "win" else b.negate(is_named)
    scope.emit(Each(clauses, (Store(winners, seat, wins),)))
    scope.emit(*scope.endings.team_up.get(node.verb, ()))
    clauses, seat = collections.whole(scope, scope.unit.player).open(True)
    anyone = b.fold("max", clauses, b.load(winners, seat))
    nobody = machine.DRAWN if node.verb == "win" else machine.LOST
    _end(scope, b.choose(anyone, b.const(machine.WON), b.const(nobody)))


def _end(scope: Scope, ending: Expr) -> None:
    assert scope.endings
    scope.emit(Store(scope.endings.ending, b.ZERO, ending), tree.Leave(scope.endings.decided))


def _run(scope: Scope, node: s.Run) -> None:
    model, call, name, arguments = scope.unit.model, node.call, node.name, node.arguments
    if isinstance(name, s.Name) and isinstance(step := model.binding(name), d.Routine):
        run_step(scope, node, step)
    elif isinstance(name, s.Attribute):
        run_step(scope, node, name)
    elif call.text == "again":
        _give(scope, node, None)
    elif call.text in ("draw", "finish"):
        _needs_flow(scope, node)
        assert scope.endings
        if call.text == "draw":
            _end(scope, b.const(machine.DRAWN))
        else:
            scope.emit(tree.Leave(scope.endings.by_result))
    elif call.text in ("break", "stop"):
        section = scope.loop if call.text == "break" else scope.routine
        if section is None and call.text == "stop":
            raise error(node.span, "a function cannot use `stop`", "`return` a value instead")
        if section is None:
            hint = "a loop in another rule does not count; `stop` leaves an action or step"
            raise error(node.span, "there is no loop here to break out of", hint)
        scope.emit(tree.Leave(section))
    else:
        hint = suggest(name.text, [*model.steps, *WORDS], "declare it under `steps`")
        if name.text in model.actions:
            hint = f"it is an action: write `ask player to {call.text}`"
        elif name.text in scope.unit.events:
            hint = f"it is an event: write `tell {call.text}`"
        elif any(name.text in each.steps for each in model.components.values()):
            hint = f"say of which item, as in `card.{name.text}(...)`"
        elif name.text in ("continue", "pass"):
            hint = "put the rest of the block under an `if`; `stop` leaves an action or step"
        elif name.text in ("win", "lose") and arguments:
            hint = f"put a space after `{name.text}`"
        elif name.text in ("win", "lose"):
            hint = f"say who, as in `{name.text} player`"
        raise error(name.span, f"no step is called `{name.text}`", hint)


def run_step(scope: Scope, call: s.Run, step: d.Routine | s.Attribute) -> None:
    """An `Attribute` names a step that an item carries."""
    if isinstance(step, s.Attribute):
        item_steps.run(scope, call, step, _section)
        return
    procedures.refuse_in_function(scope, call, step.name)
    if step.broken:
        return
    e.count_arguments(call, step.name, step.parameters, call.arguments)
    things = procedures.arguments(scope, call.arguments)
    given: Names = dict(zip(scope.unit.model.locals(step), things, strict=True))
    scope.emit(Mark("step", step.name, step.span))
    piles.count_up(scope, step.name)
    if inside := procedures.entered(scope, step, f"{step.name}()", call.span):
        procedures.call(inside, step, given, call.span, _section)
