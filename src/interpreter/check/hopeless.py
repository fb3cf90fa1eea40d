"""Finds when everyone can see that an offer has no legal move, so that it need not be made.

The test is made of the first clauses of each choice, for as far as they read only what is in plain
view. If those give no row, the rest cannot add one. Where a secret comes in, the test stops and
assumes that there is a move. So it is a function of public things, and skipping gives nothing away.
"""

from __future__ import annotations

from collections.abc import Iterator

from interpreter.check import convert, variables
from interpreter.check import expressions as e
from interpreter.check.scope import Scope, Unit
from interpreter.check.values import Place
from interpreter.model import declarations as d
from interpreter.program import build as b
from interpreter.program import expressions as x
from interpreter.program import types as t
from interpreter.program.expressions import Clause, Expr, Var
from interpreter.program.machine import Choice
from interpreter.program.subsets import Subsets
from interpreter.syntax import tree as s

Vars = frozenset[Var]
CONTAINERS = t.Pile, t.List


def seat_locals(seat: Expr | None) -> Vars:
    """Everyone would see who is asked, so a local that is just that seat counts as public."""
    is_local = isinstance(seat, x.Load) and seat.var.role == "local" and seat.var.size == 1
    return seat.reads if seat and is_local else frozenset()


def is_public(unit: Unit, node: Expr, known: Vars) -> bool:
    """`known` are the locals that are. Of a hidden pile or list, everyone sees the size."""
    if all(var in known or _is_open(unit, var) for var in node.reads):
        return True
    match node:
        case x.Load(var, index, is_size=True) if _place(unit, var):
            return is_public(unit, index, known)
        case x.Binary() | x.If() | x.Check() | x.Lookup():
            return all(is_public(unit, child, known) for child in x.children(node))
    return False


def _place(unit: Unit, var: Var) -> Place | None:
    """Of state that players are shown, in whole or in part."""
    declared = unit.model.state.get(var.name)
    place = unit.resolved.get(declared) if declared else None
    if declared and isinstance(place, Place) and place.var is var:
        return None if variables.is_internal(declared, place.type) else place
    return None


def _is_open(unit: Unit, var: Var) -> bool:
    place = _place(unit, var)
    return bool(place and not place.secrecy) and var not in unit.constrained  # `fits` reads more


def could_move(scope: Scope, action: d.Action, choice: Choice, known: Vars) -> Expr:
    """False only if the choice is empty. `scope` is the one inside the action."""
    unit, clauses = scope.unit, list[Clause]()
    for clause in _in_order(scope, action, choice):
        is_open = not isinstance(clause, x.Flood) or _is_open(unit, clause.array)
        if not is_open or not all(is_public(unit, each, known) for each in x.operands(clause)):
            break
        clauses.append(clause)
        known = known.union(x.bound_by(clause))
    while clauses and _always_passes(clauses[-1]):
        clauses.pop()
    if len(clauses) == 1 and isinstance(clauses[0], x.Guard):
        return clauses[0].test
    return b.fold("any", clauses) if clauses else b.TRUE


def _always_passes(clause: Clause) -> bool:
    if isinstance(clause, x.Range):
        return clause.first.high <= clause.last.low
    return isinstance(clause, x.Bind)


def _is_state(unit: Unit, node: s.Expression) -> bool:
    while isinstance(node, s.Index):
        node = node.subject
    return isinstance(node, s.Name) and isinstance(unit.model.binding(node), d.Variable)


def _in_order(scope: Scope, action: d.Action, choice: Choice) -> Iterator[Clause]:
    """As the moves are listed, but that a hidden pile's size is tested before its contents."""
    yield from (x.Guard(rule.test) for rule in choice.requirements)
    fields, sources = choice.action.fields[1:], action.choose.values()
    for argument, field, choose in zip(choice.arguments, fields, sources, strict=False):
        if isinstance(field.type, Subsets):
            return
        if _is_state(scope.unit, node := choose.source):
            place = e.evaluate(scope.pure(), node)
            if isinstance(place, Place) and place.secrecy and isinstance(place.type, CONTAINERS):
                yield x.Guard(b.binary("!=", convert.size_of(place), b.ZERO))
        yield from argument.clauses
        yield from (x.Guard(rule.test) for rule in argument.requirements)
