"""Turns an action's `choose` and `require` into the choice that one seat is offered."""

from __future__ import annotations

from interpreter.check import collections, pitfalls
from interpreter.check import expressions as e
from interpreter.check.scope import Move, Scope, Sight, Unit
from interpreter.check.values import BROKEN, Named, Thing, Value
from interpreter.diagnostics import RulesError, Span, error, suggest
from interpreter.model import declarations as d
from interpreter.program import build as b
from interpreter.program import types as t
from interpreter.program.expressions import Expr
from interpreter.program.machine import Argument, Choice, Event, Field, Requirement
from interpreter.syntax import tree as s

WAIT = "wait"


def declaration(unit: Unit, name: s.Expression) -> d.Action:
    actions, action = unit.model.actions, isinstance(name, s.Name) and unit.model.binding(name)
    if not isinstance(action, d.Action):
        hint = suggest(name.text, actions, "" if actions else "declare it under `actions`")
        if name.text == WAIT:
            hint = "`wait` is built in only for a `race`"
        raise error(name.span, f"no action is called `{name.text}`", hint)
    if action.broken:
        raise RulesError
    return action


def field(unit: Unit, name: str, kind: t.Scalar, private: bool = False) -> Field:
    return Field(name, kind, unit.local(*t.stored_range(kind), name), private)


def offer(scope: Scope, action: d.Action | None, seat: Expr, span: Span) -> tuple[Choice, Scope]:
    """The choice, and the scope in which the action's `do` runs. None is a race's `wait`."""
    unit, name = scope.unit, action.name if action else WAIT
    scope = scope.entering(name, span, {})
    scope = scope.but(player=Value(unit.player, seat), sortings=scope.sortings.copy(), move=None)
    choose = action.choose if action else {}
    arguments: list[Argument] = []
    fields = []
    for local, each in zip(unit.model.locals(action), choose.values(), strict=True):
        meaning: Named = BROKEN
        pitfalls.hidden_seat(unit, each)
        with unit.attempt():
            argument, kind = _argument(scope, each, seat)
            meaning = Value(kind, b.load(argument.var))
            arguments.append(argument)
            fields.append((each.name, kind, each.private))
        scope = scope.naming({local: meaning})
    if len(arguments) < len(choose):
        unit.broken_moves.add(name)
    if name not in unit.moves:
        mover = field(unit, "mover", unit.player)
        others = [field(unit, *each) for each in fields]
        unit.moves[name] = Event(name, (mover, *others), True, bool(action and action.fleeting))
    choice = Choice(unit.moves[name], tuple(arguments), [])
    if action:
        _require(scope, action, choice, seat)
    return choice, scope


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
                uses = (a for a in choice.arguments[::-1] if a.var in test.reads)
                next(uses, choice).requirements.append(made)
    stages[0].requirements += trials


def _argument(scope: Scope, choose: d.Argument, seat: Expr) -> tuple[Argument, t.Plain]:
    (watched, sight), node = _watching(scope, seat), choose.source
    domain = collections.unique(watched, e.many(watched, node))
    rows, var = collections.named(watched, domain.open(False))
    return Argument(var, rows.clauses, _reveals(scope, sight, choose)), t.plain(domain.type)


def _watching(scope: Scope, seat: Expr) -> tuple[Scope, Sight]:
    if scope.sight:  # `can`, asked on another's behalf: what it reads counts against them
        return scope.pure(), scope.sight
    sight = Sight(seat)
    return scope.but(sight=sight, out=None), sight


def _reveals(scope: Scope, sight: Sight, rule: d.Rule | d.Argument) -> bool:
    if sight.secrets and not scope.sight and not rule.reveals:
        span, name = sight.secrets[0]
        scope.unit.warn(
            span,
            f"whether this move is legal depends on `{name}`, which its chooser cannot see",
            "the legal moves then give the secret away; if that is meant, say why under `reveals`",
        )
    return bool(sight.secrets)


def can(scope: Scope, call: s.Expression, who: s.Expression, name: s.Expression) -> Thing:
    action = declaration(scope.unit, name)
    # Testing for an action from within its own `do` is no recursion: only its choice is needed.
    asking = scope.but(callers=tuple(c for c in scope.callers if c not in scope.running))

    def has_move(seat: Expr) -> Expr:
        return b.fold("any", offer(asking, action, seat, name.span)[0].clauses)

    seat, last = e.typed(scope, who, scope.unit.player), scope.unit.player.high
    if (seat.low, seat.high) == (0, last):
        return Value(t.BOOL, scope.share(seat, has_move))
    # The first offer settles the types of the action's arguments, so it must hold for any seat.
    var = scope.unit.local(0, last)
    return Value(t.BOOL, b.let(var, seat, has_move(b.load(var))))
