"""Finds the variables of which play may read what it did not just set."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from interpreter.check import tree
from interpreter.check.floods.tracking import Opening
from interpreter.check.groups import plain
from interpreter.program import build as b
from interpreter.program.expressions import Binary, Const, Expr, Load, Var
from interpreter.program.machine import Draw, Each, Store

Inputs = Callable[[tree.Section, Opening], frozenset[Var] | None]


class Uses(NamedTuple):
    read: set[Var]
    tested: set[Var]  # the lists of which it asks just whether they are empty


def uses(whole: tree.Body, inputs: Inputs) -> Uses:
    """`inputs` is offered each `while` loop, and may answer with all that counts as read in it."""
    read, tested, called, waiting = set[Var](), set[Var](), set[tree.Procedure](), [whole]
    while waiting:
        opening = Opening()
        for statement in _written_out(waiting.pop()):
            match statement:
                case Store(_, Const(), value) if _asks_if_empty(value):
                    tested |= value.reads
                    opening.add(statement)
                    continue
                case Store() | Each():
                    read |= _reads(statement) - opening.defined
                    opening.add(statement)
                    continue
                case tree.Section(first_local=int()) if (
                    own := inputs(statement, opening)
                ) is not None:
                    read |= own
                case tree.Section(body=body):
                    waiting.append(body)
                case tree.Call(procedure) if procedure not in called:
                    called.add(procedure)
                    waiting.append(procedure.body.body)
                case tree.When(test, then, otherwise):
                    (tested if _asks_if_empty(test) else read).update(test.reads)
                    waiting += then, otherwise
                case tree.Decision(ask, bodies, otherwise):
                    read.update([ask.seat], *(b.free(choice.clauses) for choice in ask.choices))
                    waiting += *bodies, otherwise or []
                case tree.Say(tell):
                    read |= b.free((), tell.audience, *tell.values)
                case Draw(weight=weight):
                    read |= weight.reads
            opening = Opening()
    return Uses(read, tested)


def _asks_if_empty(test: Expr) -> bool:
    match test:
        case Binary("==" | "!=", Load(_, Const(0), True), Const(0)):
            return True
    return False


def _reads(statement: Store | Each) -> frozenset[Var]:
    each = statement if isinstance(statement, Each) else Each((), (statement,))
    return b.free(each.clauses, *(part for s in each.stores for part in (s.index, s.value)))


def _written_out(body: tree.Body) -> Iterator[tree.Statement]:
    """With the stores of each step that does nothing else."""
    for statement in plain(body):
        inner = plain(statement.procedure.body.body) if isinstance(statement, tree.Call) else []
        is_straight = inner and all(isinstance(each, Store | Each) for each in inner)
        yield from inner if is_straight else [statement]


def read_from_outside(checked: tree.Checked) -> set[Var]:
    program = checked.program
    scratch = {each.var for each in program.variables.values()}
    scratch -= {each.var for each in program.layouts.variables}
    read = {var for var in program.vars if var.role not in ("local", "memory")} - scratch
    for query in program.measures.values():
        read |= b.free(query.clauses or (), query.value)
    for each in checked.bots:
        read |= b.free((), each.bot.pace, *each.bot.prefers.values())
    return read
