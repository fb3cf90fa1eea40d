"""Finds the variables of which play may read what it did not just set."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from interpreter.check import tree
from interpreter.check.floods.tracking import Opening
from interpreter.check.groups import plain
from interpreter.program import build as b
from interpreter.program.expressions import Var
from interpreter.program.machine import Draw, Each, Store

Inputs = Callable[[tree.Section, Opening], frozenset[Var] | None]


def read_variables(whole: tree.Body, inputs: Inputs) -> set[Var]:
    """`inputs` is offered each `while` loop, and may answer with all that counts as read in it."""
    read, called, waiting = set[Var](), set[tree.Procedure](), [whole]
    while waiting:
        opening = Opening()
        for statement in _written_out(waiting.pop()):
            match statement:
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
                    read |= test.reads
                    waiting += then, otherwise
                case tree.Decision(ask, bodies, otherwise):
                    read.update([ask.seat], *(b.free(choice.clauses) for choice in ask.choices))
                    waiting += *bodies, otherwise or []
                case tree.Say(tell):
                    read |= b.free((), tell.audience, *tell.values)
                case Draw(weight=weight):
                    read |= weight.reads
            opening = Opening()
    return read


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
