"""Checks the `result`: scores, tie-breaks and teams."""

from __future__ import annotations

from interpreter.check import collections, convert, tree
from interpreter.check import expressions as e
from interpreter.check.scope import Scope
from interpreter.check.values import Many, Rows, Value
from interpreter.diagnostics import error
from interpreter.limits import TEAMS
from interpreter.program import build as b
from interpreter.program import machine
from interpreter.program import types as t
from interpreter.program.expressions import Expr, FoldOp, Guard
from interpreter.program.machine import Each, Program, Store, Teams
from interpreter.syntax import tree as s


def _seats(scope: Scope) -> Rows:
    return collections.whole(scope, scope.unit.player).open(True)


def _for_seat(scope: Scope, seat: Expr) -> Scope:
    return scope.but(player=Value(scope.unit.player, seat), sortings=[], out=None)


def winners(scope: Scope, program: Program) -> Many:
    def rows(repeats: bool) -> Rows:
        clauses, seat = _seats(scope)
        return Rows((*clauses, Guard(b.load(program.winners, seat))), seat)

    return Many(program.player, program.players, rows, ascending=True)


def teams(scope: Scope, program: Program) -> dict[str, tree.Body]:
    """For `win` and `lose`: what finds the teams, and has each follow its members."""
    result = scope.unit.model.result
    if result is None or result.team is None:
        return {}
    clauses, seat = _seats(scope)
    kind, team = e.value(_for_seat(scope, seat), result.team)
    if t.width(t.plain(kind)) > TEAMS:
        hint = "name an item, a truth value or a small number, such as `player.number % 2`"
        raise error(result.team.span, f"this could be one of more than {TEAMS} teams", hint)
    blank = [t.blank(kind)] * program.players
    var = scope.unit.allocate("teams", "state", *t.stored_range(kind), blank)
    program.teams = Teams(kind, var)
    others, other = _seats(scope)
    own = b.load(var, seat)
    mate = b.both(b.equal(b.load(var, other), own), b.binary("!=", own, b.const(kind.none)))
    mates = *others, Guard(b.either(b.equal(other, seat), mate))

    def following(op: FoldOp) -> tree.Body:
        wins = b.fold(op, mates, b.load(program.winners, other))
        stores = Store(var, seat, team), Store(program.winners, seat, wins)
        return [Each(clauses, (store,)) for store in stores]

    return {"win": following("max"), "lose": following("min")}


def decide(program: Program, undecided: Scope, decided: Scope, team_up: tree.Body) -> None:
    """`undecided` takes the statements for the end of the flow, and `decided` for other endings."""
    result = decided.unit.model.result
    clauses, seat = _seats(decided)
    score = b.load(program.winners, seat)
    if result and result.score:
        score = e.integer(_for_seat(decided, seat), result.score)
    program.scores.low, program.scores.high = min(0, score.low), max(0, score.high)
    scoring = Each(clauses, (Store(program.scores, seat, score),))
    decided.emit(scoring, *team_up[:1])
    if result is None or result.score is None:
        undecided.emit(Store(program.ending, b.ZERO, b.const(machine.DRAWN)))
        return
    undecided.emit(scoring)
    scored = b.load(program.scores, seat)
    program.best = result.best
    op: FoldOp = "min" if program.best == "lowest" else "max"
    wins = b.equal(scored, undecided.keep(b.fold(op, clauses, scored)))
    undecided.emit(Each(clauses, (Store(program.winners, seat, wins),)))
    for node in result.ties:
        with decided.unit.attempt():
            key, leads = _tie_break(_for_seat(decided, seat), node), b.load(program.winners, seat)
            best = undecided.keep(b.fold(op, (*clauses, Guard(leads)), key, key.low))
            wins = b.both(leads, b.equal(key, best))
            undecided.emit(Each(clauses, (Store(program.winners, seat, wins),)))
    undecided.emit(*team_up, machine.End())


def _tie_break(scope: Scope, node: s.Expression) -> Expr:
    return convert.present(scope, e.value(scope, node), node).expr
