"""Turns an action's `choose` and `require` into the choice that one seat is offered."""

from __future__ import annotations

from dataclasses import replace

from interpreter.check import collections, pitfalls
from interpreter.check import expressions as e
from interpreter.check.functions import function
from interpreter.check.scope import Scope, Sight, Unit
from interpreter.check.values import BROKEN, Named, Thing, Value
from interpreter.diagnostics import RulesError, Span, error, suggest
from interpreter.program import build as b
from interpreter.program import types as t
from interpreter.program.expressions import Expr
from interpreter.program.machine import Argument, Choice, Event, Field, Requirement
from interpreter.read.nodes import Map
from interpreter.syntax import Syntax, parse_value

WAIT = "wait"


def declaration(unit: Unit, name: str, span: Span) -> Map:
    actions = unit.document.map("actions")
    if name not in actions:
        hint = suggest(name, actions.values, "" if actions.values else "declare it under `actions`")
        if name == WAIT:
            hint = "`wait` is built in only for a `race`"
        raise error(span, f"no action is called `{name}`", hint)
    if actions.map(name).broken:
        raise RulesError
    return actions.map(name)


def field(unit: Unit, name: str, kind: t.Scalar, private: bool = False) -> Field:
    return Field(name, kind, unit.local(*t.stored_range(kind), name), private)


def offer(scope: Scope, name: str, action: Map, seat: Expr, span: Span) -> tuple[Choice, Scope]:
    """The choice, and the scope in which the action's `do` runs."""
    unit = scope.unit
    scope = replace(scope.entering(name, span, {}), player=Value(unit.player, seat))
    scope = scope.but(sortings=scope.sortings.copy())
    arguments: list[Argument] = []
    fields = []
    for key, choose in action.map("choose").declarations():
        meaning: Named = BROKEN
        pitfalls.hidden_seat(unit, key)
        with unit.attempt():
            argument, kind = _argument(scope, choose, seat)
            meaning = Value(kind, b.load(argument.var))
            arguments.append(argument)
            fields.append((key.value, kind, choose.string("seen_by") == "owner"))
        scope = scope.naming({key.value: meaning})
    if len(arguments) < len(action.map("choose").values):
        unit.broken_moves.add(name)
    if name not in unit.moves:
        mover = field(unit, "mover", unit.player)
        others = [field(unit, *each) for each in fields]
        unit.moves[name] = Event(name, (mover, *others), True, action.flag("fleeting"))
    choice = Choice(unit.moves[name], tuple(arguments), [])
    for key, rule in action.map("require").declarations():
        with unit.attempt():
            watched, sight = _watching(scope, rule, seat)
            test = e.truth(watched, node := parse_value(rule.values["rule"]))
            stage = next((a for a in arguments[::-1] if a.var in test.reads), choice)
            secret = _reveals(scope, sight, rule)
            stage.requirements.append(Requirement(key.value, test, secret, sight.fits))
            e.within_limits(scope, node, b.extent(choice.clauses)[1])
    return choice, scope


def _argument(scope: Scope, choose: Map, seat: Expr) -> tuple[Argument, t.Plain]:
    watched, sight = _watching(scope, choose, seat)
    node = parse_value(choose.values["from"])
    domain = collections.unique(watched, e.many(watched, node))
    rows, var = collections.named(watched, domain.open(False))
    e.within_limits(scope, node, b.extent(rows.clauses)[1])
    return Argument(var, rows.clauses, _reveals(scope, sight, choose)), t.plain(domain.type)


def _watching(scope: Scope, rule: Map, seat: Expr) -> tuple[Scope, Sight]:
    if rule.broken:
        raise RulesError
    if scope.sight:  # `can`, asked on another's behalf: what it reads counts against them
        return scope.pure(), scope.sight
    sight = Sight(seat)
    return replace(scope, sight=sight, out=None), sight


def _reveals(scope: Scope, sight: Sight, rule: Map) -> bool:
    if sight.secrets and not scope.sight and "reveals" not in rule:
        span, name = sight.secrets[0]
        scope.unit.warn(
            span,
            f"whether this move is legal depends on `{name}`, which its chooser cannot see",
            "the legal moves then give the secret away; if that is meant, say why under `reveals`",
        )
    return bool(sight.secrets)


@function("can seat action")
def can(scope: Scope, call: Syntax, who: Syntax, name: Syntax) -> Thing:
    action = declaration(scope.unit, name.text, name.span)
    # Testing for an action from within its own `do` is no recursion: only its choice is needed.
    asking = replace(scope, callers=tuple(c for c in scope.callers if c not in scope.running))

    def has_move(seat: Expr) -> Expr:
        return b.fold("any", offer(asking, name.text, action, seat, name.span)[0].clauses)

    seat, last = e.typed(scope, who, scope.unit.player), scope.unit.player.high
    if (seat.low, seat.high) == (0, last):
        return Value(t.BOOL, scope.share(seat, has_move))
    # The first offer settles the types of the action's arguments, so it must hold for any seat.
    var = scope.unit.local(0, last)
    return Value(t.BOOL, b.let(var, seat, has_move(b.load(var))))
