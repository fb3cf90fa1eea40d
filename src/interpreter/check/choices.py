"""Turns an action's `choose` and `require` into the choice that one seat is offered."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from interpreter.check import collections, convert, hopeless, pitfalls, procedures, subsets
from interpreter.check import expressions as e
from interpreter.check.scope import Move, Names, Scope, Sight, Unit
from interpreter.check.values import BROKEN, Many, Named, Place, Thing, Value
from interpreter.diagnostics import RulesError, Span, error, suggest
from interpreter.model import declarations as d
from interpreter.program import build as b
from interpreter.program import types as t
from interpreter.program.expressions import Expr, Var, bound_by
from interpreter.program.machine import Argument, Choice, Event, Field, Requirement
from interpreter.program.subsets import Subsets
from interpreter.syntax import tree as s

WAIT, DECLINE = "wait", "decline"  # the moves that are built in


class Given(NamedTuple):
    """An action's parameters. They are `secret` if they read what its chooser cannot see."""

    names: Names
    secret: bool = False
    public: frozenset[Var] = frozenset()  # the locals that hold what everyone can work out


def declaration(unit: Unit, name: s.Expression) -> d.Action:
    actions, action = unit.model.actions, isinstance(name, s.Name) and unit.model.binding(name)
    if not isinstance(action, d.Action):
        hint = suggest(name.text, actions, "" if actions else "declare it under `actions`")
        if name.text in ("pass", "skip") and "?" not in hint:
            hint = f"write `{DECLINE}`, which is built in; or declare it under `actions`"
        if name.text == WAIT:
            hint = "`wait` is built in only for a `race`"
        raise error(name.span, f"no action is called `{name.text}`", hint)
    if action.broken:
        raise RulesError
    return action


def field(unit: Unit, name: str, kind: t.Scalar, private: bool = False) -> Field:
    return Field(name, kind, unit.local(*t.stored_range(kind), name), private)


def _parameters(scope: Scope, action: d.Action, use: s.Expression) -> Names:
    nodes = use.arguments if isinstance(use, s.Call) else ()
    e.count_arguments(use, action.name, action.parameters, nodes)
    things = procedures.arguments(scope, nodes)
    return dict(zip(scope.unit.model.parameters_of(action), things, strict=True))


def given(scope: Scope, action: d.Action, use: s.Expression, chooser: Expr | None) -> Given:
    """The parameters as they are now. `chooser` is None if it could be any seat."""
    if not action.parameters:
        return Given(_parameters(scope, action, use))
    sight = Sight(chooser or b.load(scope.unit.local(0, scope.unit.player.high)))
    watched = scope.but(sight=sight)
    names = _parameters(watched, action, use)
    seat, public = hopeless.seat_locals(chooser), set[Var]()
    for name, thing in names.items():
        match thing:
            case Value(kind, value):
                names[name] = Value(kind, kept := scope.keep(value))
                public |= kept.reads if hopeless.is_public(scope.unit, value, seat) else set()
            case Many():
                names[name] = collections.snapshot(scope, thing, use.span)
            case Place():
                watched.looks_at(thing, use)
                names[name] = replace(scope.fix(thing), secrecy=None)
    read = {
        name for code in _offering(action) for name in map(scope.unit.model.binding, _names(code))
    }
    matters = not read.isdisjoint(names)
    return Given(names, matters and _reveals(scope, sight, action), frozenset(public))


def _offering(action: d.Action) -> list[s.Expression]:
    sources = [argument.source for argument in action.choose.values()]
    return sources + [each.rule for each in action.require.values()]


def _names(code: s.Node) -> Iterator[s.Name]:
    return (part for part in code.walk() if isinstance(part, s.Name))


def offer(
    scope: Scope, what: d.Action | str, seat: Expr, span: Span, parameters: Given
) -> tuple[Choice, Scope]:
    """The choice, and the scope in which the action's `do` runs. A built-in move is a name."""
    unit = scope.unit
    action, name = (None, what) if isinstance(what, str) else (what, what.name)
    scope = scope.entering(name, span, {})
    scope = scope.but(player=Value(unit.player, seat), sortings=scope.sortings.copy(), move=None)
    scope = scope.but(names=parameters.names)
    choose = action.choose if action else {}
    arguments: list[Argument] = []
    fields, chosen = [], Names()
    for local, each in zip(unit.model.locals(action), choose.values(), strict=True):
        meaning: Named = BROKEN
        pitfalls.hidden_seat(unit, each)
        with unit.attempt():
            argument, kind, meaning = _argument(scope, each, seat)
            if isinstance(kind, Subsets):  # once it is chosen, only its number is left
                chosen[local] = subsets.members(scope, kind, b.load(argument.var), each.span)
            arguments.append(argument)
            fields.append((each.name, kind, each.private))
        scope = scope.naming({local: meaning})
    if len(arguments) < len(choose):
        unit.broken_moves.add(name)
    if name not in unit.moves:
        mover = field(unit, "mover", unit.player)
        others = [field(unit, *each) for each in fields]
        unit.moves[name] = Event(name, (mover, *others), True, bool(action and action.fleeting))
    elif parameters.names and name not in unit.broken_moves:
        for known, (_, kind, _) in zip(unit.moves[name].fields[1:], fields, strict=True):
            _widen(known, kind, span)
    choice = Choice(unit.moves[name], tuple(arguments), [])
    if action:
        _require(scope, action, choice, seat)
    if parameters.secret:
        for argument in arguments:
            argument.secret = True
        for rule in (*choice.requirements, *(r for a in arguments for r in a.requirements)):
            rule.secret = True
    return choice, scope.naming(chosen)


def _widen(known: Field, kind: t.Plain, span: Span) -> None:
    """What is chosen may depend on the parameters, and the move's event must hold all of it."""
    one, other = (each.of if isinstance(each, Subsets) else each for each in (known.type, kind))
    if not convert.alike(one, other):
        message = f"`{known.name}` would be {other} here, but is {one} in another use"
        raise error(span, message, "make two actions of it")
    if not isinstance(kind, Subsets):
        known.type = convert.join([known.type, kind])
    elif one != other:
        message = f"the subsets for `{known.name}` are of another range in another use"
        raise error(span, message, "choose from all of them, and narrow that with `require`")
    elif kind.high > known.type.high:
        known.type = kind
    known.var.low, known.var.high = t.stored_range(known.type)


def _require(scope: Scope, action: d.Action, choice: Choice, seat: Expr) -> None:
    """A move is tried only once all else allows it, since its `do` may rely on that."""
    trials = []
    stages: list[Argument | Choice] = [*choice.arguments[::-1], choice]
    for rule in action.require.values():
        with scope.unit.attempt():
            move = Move(action, scope.names, Value(scope.unit.player, seat))
            watched, sight = _watching(scope.but(move=move), seat)
            test = e.truth(watched, rule.rule)
            made = Requirement(rule.name, test, _reveals(scope, sight, rule), sight.fits)
            if move.tried:
                trials.append(made)
            else:
                uses = (a for a in choice.arguments[::-1] if _uses(test, a))
                next(uses, choice).requirements.append(made)
    stages[0].requirements += trials


def _uses(test: Expr, argument: Argument) -> bool:
    return any(var in test.reads for clause in argument.clauses for var in bound_by(clause))


def _argument(scope: Scope, choose: d.Argument, seat: Expr) -> tuple[Argument, t.Plain, Thing]:
    """With its type, and what its name stands for while the moves are listed."""
    (watched, sight), node = _watching(scope, seat), choose.source
    model = scope.unit.model
    if isinstance(node, s.Call) and node.callee.text == "subsets" and not model.callee(node):
        several, var, clauses, members = subsets.listed(watched, node)
        return Argument(var, clauses, _reveals(scope, sight, choose)), several, members
    domain = collections.unique(watched, e.many(watched, node), is_gathered=True)
    rows, var = collections.named(watched, domain.open(False))
    kind = t.plain(domain.type)
    return (
        Argument(var, rows.clauses, _reveals(scope, sight, choose)),
        kind,
        Value(kind, b.load(var)),
    )


def _watching(scope: Scope, seat: Expr) -> tuple[Scope, Sight]:
    if scope.sight:  # `can`, asked on another's behalf: what it reads counts against them
        return scope.pure(), scope.sight
    sight = Sight(seat)
    return scope.but(sight=sight, out=None), sight


def _reveals(scope: Scope, sight: Sight, rule: d.Rule | d.Argument | d.Action) -> bool:
    if sight.secrets and not scope.sight and not rule.reveals:
        span, name = sight.secrets[0]
        scope.unit.warn(
            span,
            f"whether this move is legal depends on `{name}`, which its chooser cannot see",
            "the legal moves then give the secret away; if that is meant, say why under `reveals`",
        )
    return bool(sight.secrets)


def can(scope: Scope, call: s.Expression, who: s.Expression, name: s.Expression) -> Thing:
    action = declaration(scope.unit, name.callee if isinstance(name, s.Call) else name)
    parameters = Given(_parameters(scope.pure(), action, name))
    # Testing for an action from within its own `do` is no recursion: only its choice is needed.
    asking = scope.but(callers=tuple(c for c in scope.callers if c not in scope.running))

    def has_move(seat: Expr) -> Expr:
        return b.fold("any", offer(asking, action, seat, name.span, parameters)[0].clauses)

    seat, last = e.typed(scope, who, scope.unit.player), scope.unit.player.high
    if (seat.low, seat.high) == (0, last):
        return Value(t.BOOL, scope.share(seat, has_move))
    # The first offer settles the types of the action's arguments, so it must hold for any seat.
    var = scope.unit.local(0, last)
    return Value(t.BOOL, b.let(var, seat, has_move(b.load(var))))
