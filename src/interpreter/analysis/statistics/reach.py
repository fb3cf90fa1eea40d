"""How far a game that has not come up yet could lie from those that have, going by the rules.

A sample cannot show a prize that is too rare to be in it, but the rules can. A declared range says
little, since authors write `0..999` for "large enough". So the value is traced back through every
store that feeds it, to the largest single amount that can enter it: 6 for `score += chance 1..6`,
and 100 for `score += 100`.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from interpreter.program import build as b
from interpreter.program import expressions as x
from interpreter.program import machine as ir

UNBOUNDED = 2**31  # a range this wide was never declared, and says nothing


class Reach(NamedTuple):
    """A quantity lies in `low..high`, and no one rule moves it by more than `step`."""

    low: int
    high: int
    step: int

    @property
    def bounded(self) -> bool:
        return self.high - self.low < UNBOUNDED


def reach(program: ir.Program, key: str, measure: object = None) -> Reach:
    """Of the `scores`, `moves` or `decisions`, or of one of the `measures`."""
    if key in ("moves", "decisions"):
        counted = (ir.Ask, ir.Draw) if key == "moves" else ir.Ask
        happens = any(isinstance(block.exit, counted) for block in program.blocks)
        return Reach(0, x.LARGEST if happens else 0, int(happens))
    if key == "scores":
        value, (low, high) = b.load(program.scores), (program.scores.low, program.scores.high)
    else:
        query = program.measures[str(measure)]
        value, (low, high) = query.value, query.bounds
    return Reach(low, high, min(high - low, max(_amounts(program, value), default=0) or 1))


def is_rate(measure: ir.Query) -> bool:
    """A measure that is true or false gives a share of the games."""
    return measure.bounds == (0, 1)


def _amounts(program: ir.Program, value: x.Expr) -> Iterator[int]:
    sources: dict[x.Var, list[x.Expr]] = defaultdict(list)
    for block in program.blocks:
        for statement in block.statements:
            if isinstance(statement, ir.Each):
                _bind(sources, statement.clauses)
            for store in statement.stores if isinstance(statement, ir.Each) else (statement,):
                if isinstance(store, ir.Store):
                    sources[store.var].append(store.value)
    factors: dict[int, int] = {}  # the greatest by which each expression has been multiplied
    loaded: dict[x.Var, int] = {}  # and each variable
    waiting = [(value, 1)]
    while waiting:
        node, factor = waiting.pop()
        if factors.get(id(node), 0) >= factor or factor >= UNBOUNDED:
            continue
        factors[id(node)] = factor
        inputs: list[x.Expr] = []
        match node:
            case x.Load(var) if sources[var]:
                loaded[var] = max(loaded.get(var, 0), factor)
                inputs = sources[var]
            case x.Binary("*", left, x.Const(times)):
                waiting.append((left, factor * abs(times)))
                continue
            case x.Binary("*", left, right):
                waiting += [(left, factor * _size(right)), (right, factor * _size(left))]
                continue
            case x.Binary("+" | "-", left, right):
                inputs = [left, right]
            case x.Binary("min", left, right):  # a constant here is a cap, and no amount
                inputs = [each for each in (left, right) if not isinstance(each, x.Const)]
            case x.Binary("max", left, right) | x.If(_, left, right):
                inputs = [left, right]
            case x.Binary("//", left, right):
                waiting.append((left, max(1, factor // max(1, right.low))))
                continue
            case x.Check(inner):
                inputs = [inner]
            case x.Let(var, bound, body):
                sources[var].append(bound)
                inputs = [body]
            case x.Apply(function, arguments):
                for parameter, argument in zip(function.parameters, arguments, strict=True):
                    sources[parameter].append(argument)
                    if parameter in loaded:  # the body was traced for another call
                        waiting.append((argument, loaded[parameter]))
                inputs = [function.body]
            case x.Fold("sum" | "min" | "max" | "first" | "last", clauses, each):
                _bind(sources, clauses)
                inputs = [each]
        if not inputs:
            yield factor * _size(node)
        waiting += [(each, factor) for each in inputs]


def _bind(sources: dict[x.Var, list[x.Expr]], clauses: tuple[x.Clause, ...]) -> None:
    for clause in clauses:
        if isinstance(clause, x.Bind):
            sources[clause.var].append(clause.value)


def _size(node: x.Expr) -> int:
    """Ignores `none`, and an end that nothing bounds."""
    return max((abs(end) for end in (node.low, node.high) if abs(end) < UNBOUNDED), default=0)
