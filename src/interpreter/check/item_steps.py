"""Runs the code that items carry, as in `card.effect()`.

A use with a card that is known calls that card's code like any step. Any other goes through a
*dispatcher*: one procedure with the code of all the cards, which finds the right one by halving.

With a `depth`, a procedure that leads back to the step is compiled once for each level. So the few
cards that may do so have a dispatcher of their own, and all the others share one between levels.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from interpreter.check import convert, names, piles, procedures, tree
from interpreter.check import expressions as e
from interpreter.check.scope import Names, Scope
from interpreter.check.values import Value
from interpreter.diagnostics import error, suggest
from interpreter.model import declarations as d
from interpreter.model.binding import Local
from interpreter.program import build as b
from interpreter.program import types as t
from interpreter.program.expressions import Const, Expr
from interpreter.program.machine import Mark, Store
from interpreter.syntax import tree as s

Check = Callable[[Scope, s.Block], tree.Section]
Cards = Sequence[tuple[int, d.ItemRoutine]]


def run(scope: Scope, call: s.Run, name: s.Attribute, check: Check) -> None:
    model = scope.unit.model
    kind, item, step = _find(scope, name)
    procedures.refuse_in_function(scope, call, name.text)
    component = model.components[kind.name]
    e.count_arguments(call, name.text, step.parameters, call.arguments)
    if not isinstance(item, Const):  # in its whole range, so that all uses share the dispatchers
        scope.emit(Store(held := scope.unit.local(0, kind.high), b.ZERO, item))
        item = b.load(held)
    things = procedures.arguments(scope, call.arguments)
    given: Names = dict(zip(model.locals(step), things, strict=True))
    (this,) = model.locals(component)
    given[this] = Value(kind, item)
    piles.count_up(scope, step.name)
    inside: Scope | None = scope
    if step.depth or not isinstance(item, Const):
        inside = procedures.entered(scope, step, f"{kind.name}.{step.name}()", call.span)
    if inside is None:
        return
    cards = [(i, x.steps[step.name]) for i, x in enumerate(component.items) if step.name in x.steps]
    if isinstance(item, Const):
        if routine := dict(cards).get(item.value):
            procedures.call(_entered(inside, routine, call), routine, given, call.span, check)
        return
    nests = {i for i, routine in cards if model.may_nest(routine)}
    arms: list[tree.Body] = [[], []]
    for nesting, arm in enumerate(arms):
        if own := [card for card in cards if (card[0] in nests) == nesting]:
            write = partial(_dispatcher, step, this, own, call, check)
            procedures.shared(inside.but(out=arm), step, given, call.span, write, nesting)
    test = b.lookup([int(i in nests) for i in range(kind.high + 1)], item)
    scope.emit(*(arms[test.value] if isinstance(test, Const) else [tree.When(test, *arms[::-1])]))


def _find(scope: Scope, name: s.Attribute) -> tuple[t.Items, Expr, d.Routine]:
    model, key = scope.unit.model, name.key
    homes = [each for each in model.components.values() if key.text in each.steps]
    expect = scope.unit.components.get(homes[0].name) if len(homes) == 1 else None
    value = convert.present(scope, e.value(scope, name.subject, expect), name.subject)
    if not isinstance(kind := value.type, t.Items):
        hint = "only a component's items carry steps"
        raise convert.mismatch(name.subject, value, "an item", hint)
    steps = model.components[kind.name].steps if kind.name in model.components else {}
    if key.text not in steps:
        hint = suggest(key.text, steps, f"list it in the component, as in `steps: [{key.text}]`")
        raise error(key.span, f"{kind} has no step `{key.text}`", hint)
    return kind, value.expr, steps[key.text]


def _entered(scope: Scope, routine: d.ItemRoutine, call: s.Run) -> Scope:
    scope.emit(Mark("step", routine.name, routine.span))
    piles.count_up(scope, routine.name)
    return scope.entering(".".join(routine.path[1:]) + "()", call.span, {})


def _dispatcher(
    step: d.Routine, this: Local, cards: Cards, call: s.Run, check: Check, scope: Scope
) -> tree.Section:
    item = scope.names[this]
    assert isinstance(item, Value)
    kind, bodies = item.type, list[tree.Body]()
    assert isinstance(kind, t.Items)
    places = [len(cards)] * len(kind.names)
    unit, context = scope.unit, (call, scope.callers, scope.reached)
    # The warning on who is asked must still find one card that asks.
    asker = next((routine for _, routine in cards if _asks(routine)), None)
    players = len(unit.player.names)
    for i, routine in cards:
        assert routine.do
        unit.used.add(routine)
        if unit.cleared and (cost := unit.cleared.cost(players, routine, context)) is not None:
            unit.has_skipped = True
            unit.spend(cost, routine.span)
            continue
        places[i], before, moves = len(bodies), unit.operations, len(unit.moves)
        bodies.append([])
        with unit.attempt():
            inside = _entered(scope.but(out=bodies[-1]), routine, call)
            given = scope.names | {this: names.item(kind, kind.names[i])}
            inside.emit(check(inside.naming(given), routine.do))
        # The first offer of a move declares it, and an argument's range may depend on the seats.
        if len(unit.moves) == moves and not step.parameters and routine is not asker:
            unit.item_costs[routine, context] = unit.operations - before
    places = [min(place, len(bodies)) for place in places]
    bodies += [[]] * (len(bodies) < len(places))
    whole = tree.Section(step.span)
    place_of_item = scope.but(out=whole.body).keep(b.lookup(places, item.expr))
    whole.body += _halved(place_of_item, bodies, 0, len(bodies))
    return whole


def _asks(routine: d.Routine) -> bool:
    return (
        any(isinstance(part, s.Ask | s.May) for part in routine.do.walk()) if routine.do else False
    )


def _halved(place: Expr, bodies: Sequence[tree.Body], start: int, end: int) -> tree.Body:
    if end - start == 1:
        return bodies[start]
    middle = (start + end) // 2
    lower, upper = _halved(place, bodies, start, middle), _halved(place, bodies, middle, end)
    return [tree.When(b.binary("<", place, b.const(middle)), lower, upper)]
