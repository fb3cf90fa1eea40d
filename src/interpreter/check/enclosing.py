"""Encloses checked statements in an expression, so that they can run wherever a value can stand."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from functools import cached_property, partial
from itertools import count

from interpreter.check import collections, tree
from interpreter.check.scope import Enclosure, Scope
from interpreter.check.values import Many
from interpreter.diagnostics import Span
from interpreter.program import bodies
from interpreter.program import build as b
from interpreter.program.expressions import Bind, Clause, Expr, Var
from interpreter.program.machine import Each, Mark, Quick, Store

STATEMENT_COST = 2  # operations, for each statement as it is written out
_marks = ContextVar[set[Mark] | None]("marks", default=None)


@contextmanager
def noting(marks: set[Mark]) -> Iterator[None]:
    """Games that are loaded meanwhile add the marks that their functions and trials pass.

    No tracer sees those, and some are passed while loading, as constants are worked out.
    """
    before = _marks.set(marks)
    try:
        yield
    finally:
        _marks.reset(before)


def opened(scope: Scope, enclosure: Enclosure | None = None) -> Scope:
    """The scope in which to emit the statements. Without `enclosure`, they are none of a rule's."""
    enclosure = enclosure or Enclosure(len(scope.unit.memory))
    return scope.but(out=[], enclosure=enclosure, endings=None, loop=None, routine=None, turn=None)


def closed(inside: Scope, result: Expr, span: Span, gives: tuple[Var, ...] = ()) -> Expr:
    """Runs what was emitted, works `result` out, and undoes all changes that could be seen."""
    assert inside.out is not None
    assert inside.enclosure
    body = _Writer(inside, span, {*result.reads, *gives}).body(inside.out)
    foreign = (var for var in bodies.written(body) if not inside.enclosure.owns(var))
    return b.do(body, result, tuple(foreign), gives)


def filled(scope: Scope, inside: Scope, outline: Many, kept: collections.Kept) -> tuple[Bind, Many]:
    """A clause that runs what was emitted, and the collection that it leaves in `kept`."""
    length = scope.unit.local(0, kept.length.high)
    fill = closed(inside, b.load(kept.length), kept.span, (kept.values,))
    return Bind(length, fill), kept._replace(length=length).holding(scope, outline)


def collection(scope: Scope, make: Callable[[], tuple[Scope, Many, collections.Kept]]) -> Many:
    """A collection that is worked out by statements, afresh for each loop over it.

    `make` emits them, and gives their scope, the collection's outline, and where they put it.
    """
    first = make()
    unused, outline = [first], first[1]

    def prepare() -> tuple[tuple[Clause, ...], Many]:
        inside, _, kept = unused.pop() if unused else make()
        fill, ready = filled(scope, inside, outline, kept)
        return (fill,), ready

    return collections.prepared(replace(outline, most=first[2].length.high), prepare)


class _Writer:
    """Steps are written out in place, which counts towards the limit on operations."""

    def __init__(self, scope: Scope, span: Span, results: set[Var]) -> None:
        self.unit, self.span, self.whole, self.results = scope.unit, span, scope.out, results
        self.numbers, self.labels = count(1), dict[tree.Section, int]()
        self.is_paid = False

    @cached_property
    def floods(self) -> dict[tree.Section, tree.Quicker]:
        from interpreter.check import floods  # which rules without such loops are spared

        context = floods.Context(self.unit.local, self.unit.limits.loop_steps, self.results)
        return floods.within(self.whole or [], context)

    def body(self, body: tree.Body) -> bodies.Body:
        self.unit.spend(STATEMENT_COST * len(body), self.span)
        return tuple(step for statement in body for step in self._steps(statement))

    def _steps(self, statement: tree.Statement) -> Iterator[bodies.Step]:
        match statement:
            case Store(var, index, value) if isinstance(statement, Quick):
                plainly = bodies.Put((), ((var, index, value),))
                yield bodies.Part(next(self.numbers), (plainly,), shortcut=statement)
            case Store():
                yield from self._steps(Each((), (statement,)))
            case Each(clauses, stores):
                yield bodies.Put(clauses, tuple((s.var, s.index, s.value) for s in stores))
            case Mark() if (marks := _marks.get()) is not None:
                yield bodies.Guarded(b.TRUE, (), partial(marks.add, statement))
            case tree.When(test, then, []):
                yield bodies.Guarded(test, self.body(then))
            case tree.When():
                (arms, last), label = tree.chain(statement), next(self.numbers)
                steps: list[bodies.Step] = []
                for before, when in arms:
                    taken = *self.body(when.then), bodies.Exit(label)
                    steps += [*self.body(before), bodies.Guarded(when.test, taken)]
                yield bodies.Part(label, (*steps, *self.body(last)))
            case tree.Call(procedure):
                yield from self._steps(procedure.body)
            case tree.Section(first_local=int()) if not self.is_paid and statement in self.floods:
                quicker, self.is_paid = self.floods[statement], True
                yield bodies.Part(next(self.numbers), self.body(quicker.body), 0, quicker.charge)
                self.is_paid = False
            case tree.Section(_, repeats, body, most):
                label = self.labels[statement] = next(self.numbers)
                passes = bodies.ENDLESS if most is None else most + 1
                yield bodies.Part(label, self.body(body), passes if repeats else 0)
            case tree.Leave(section):
                yield bodies.Exit(self.labels[section])
