"""Compiles setup constraints into independent groups of cells, each with its counted layouts.

A constraint is split into parts that must all hold. Parts that read a common cell form a group.
A layout on which a constraint faults is not legal.
"""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple, cast

from interpreter.diagnostics import Diagnostic, RulesError, Span, error
from interpreter.limits import Limits, raise_hint
from interpreter.lower.diagram_nodes import FALSE, FAULT, LEAF, TRUE, Exhausted, Nodes
from interpreter.lower.diagram_values import Unreadable, Values
from interpreter.program import expressions as ir
from interpreter.program import types
from interpreter.program.expressions import Expr, Var
from interpreter.program.machine import Group, Query, Variable
from interpreter.program.shapes import shape

REMEMBERED = 16  # sets of constraints; checking a file loads the same few many times
_built: dict[Hashable, tuple[list[Var], tuple[Group, ...]]] = {}

# What must hold: a diagram of FALSE and TRUE, or some plain cells that must all differ.
Demand = int | frozenset[int]


class Part(NamedTuple):
    constraint: Query
    demand: Demand
    levels: frozenset[int]


def build_groups(
    constraints: Sequence[Query], variables: Sequence[Variable], limits: Limits
) -> tuple[Group, ...]:
    """Groups come in the order of their first cells. Raises RulesError if no layout is legal."""
    own = [variable.var for variable in variables]
    kinds = [(k.low, k.high, isinstance(k, types.Maybe)) for k in map(_scalar, variables)]
    key, _ = shape((own, kinds, [each.value for each in constraints], limits.diagram_steps))
    found = _built.get(key)
    if found is None:
        found = own, _compile(constraints, variables, limits)
        if len(_built) >= REMEMBERED:
            _built.clear()
        _built[key] = found
    renamed = dict(zip(found[0], own, strict=True))
    return tuple(
        dataclasses.replace(group, cells=tuple((renamed[var], i) for var, i in group.cells))
        for group in found[1]
    )


def _scalar(variable: Variable) -> types.Scalar:
    return cast(types.Scalar, types.innermost(variable.type))


def _compile(
    constraints: Sequence[Query], variables: Sequence[Variable], limits: Limits
) -> tuple[Group, ...]:
    # The written order comes first, so that equivalent constraints make `arrange` draw alike.
    # Constraints that compare two variables entry by entry stay small only when interleaved.
    sizes = {variable.var: types.cells(variable.type) for variable in variables}
    written = [(var, index) for var, size in sizes.items() for index in range(size)]
    interleaved = sorted(written, key=lambda cell: cell[1] / sizes[cell[0]])
    for cells in [written] if written == interleaved else [written, interleaved]:
        compiler = _Compiler(cells, Nodes(limits.diagram_steps))
        try:
            return compiler.groups(constraints, variables)
        except Unreadable as reason:
            message = f"a setup constraint cannot depend on {reason}"
            raise error(compiler.current.span, message) from None
        except (Exhausted, RecursionError):
            culprit = compiler.current
    raise error(
        culprit.span,
        f"counting the layouts that `{culprit.name}` allows takes more than "
        f"{limits.diagram_steps:,} steps",
        f"tie fewer entries together, or give them fewer values; {raise_hint('diagram_steps')}",
    )


class _Compiler:
    current: Query  # the constraint to blame
    values: Values

    def __init__(self, cells: list[tuple[Var, int]], nodes: Nodes) -> None:
        self.cells = cells
        self.nodes = nodes
        self.domains: dict[Var, tuple[int, ...]] = {}

    def groups(
        self, constraints: Sequence[Query], variables: Sequence[Variable]
    ) -> tuple[Group, ...]:
        for variable in variables:
            readers = (c for c in constraints if variable.var in c.value.reads)
            self.current = next(readers, constraints[0])
            self.nodes.spend(types.width(types.plain(_scalar(variable))))
            self.domains[variable.var] = tuple(types.values(_scalar(variable)))
        levels: dict[Var, list[int]] = {var: [] for var in self.domains}
        for level, (var, _) in enumerate(self.cells):
            levels[var].append(level)
        self.values = Values(self.nodes, levels, self.domains)
        parts = []
        for self.current in constraints:
            for demand in self._demands(self.current.value, True):
                if demand != TRUE:
                    parts.append(Part(self.current, demand, self._levels(demand)))
        groups = {}
        for related in _related(parts):
            group = self._group(related)
            if not group.count:
                raise self._clash(parts, related)
            groups[min(min(part.levels) for part in related)] = group
        tied = {level for part in parts for level in part.levels}
        free = {var: ((1,) * len(domain), ()) for var, domain in self.domains.items()}
        for level, (var, index) in enumerate(self.cells):
            if level not in tied:
                ways = len(self.domains[var])
                groups[level] = Group(
                    ((var, index),), (self.domains[var],), ways, free[var], (ways, 1)
                )
        return tuple(groups[level] for level in sorted(groups))

    def _demands(self, expr: Expr, wanted: bool) -> Iterator[Demand]:
        """What it takes for `expr` to be true, or false, without a fault."""
        values = self.values
        match expr:
            case ir.If(test, then, ir.Const(value)) if bool(value) != wanted:
                yield from self._demands(test, True)
                yield from self._demands(then, wanted)
            case ir.If(test, ir.Const(value), otherwise) if bool(value) != wanted:
                yield from self._demands(test, False)
                yield from self._demands(otherwise, wanted)
            case ir.If():
                holds = values.of(expr.test)
                yield from self._where(holds, expr.then, wanted)
                yield from self._where(
                    self.nodes.choose(holds, FALSE, TRUE), expr.otherwise, wanted
                )
            case ir.Binary("==" | "!=" as op, operand, ir.Const(0)):
                yield from self._demands(operand, wanted == (op == "!="))
            case ir.Let():
                yield from self._where(values.bind(expr.var, expr.value), expr.body, wanted)
            case ir.Apply(function):
                yield from self._where(values.enter(expr), function.body, wanted)
            case ir.Fold("any", (*clauses, ir.Guard(test)), _, 0) if not wanted:
                for present in values.rows(clauses):
                    yield from self._where(present, test, False)
            case ir.Fold("distinct") if wanted:
                entries = values.entries(expr)
                cells = frozenset(entries)
                if 1 < len(cells) == len(entries) and cells <= values.plain:
                    yield cells
                else:
                    yield self._truth(values.fold("distinct", entries, expr.empty), True)
            case _:
                yield self._truth(values.of(expr), wanted)

    def _where(self, condition: int, expr: Expr, wanted: bool) -> Iterator[Demand]:
        if condition == TRUE:
            yield from self._demands(expr, wanted)
        elif condition != FALSE:
            yield self._truth(self.nodes.choose(condition, TRUE, TRUE), True)
            for demand in self._demands(expr, wanted):
                yield self._truth(self.nodes.choose(condition, self._diagram(demand), TRUE), True)

    def _truth(self, root: int, wanted: bool) -> int:
        def decide(node: int) -> int | None:
            if self.nodes.level[node] != LEAF:
                return None
            return TRUE if node != FAULT and (node != FALSE) == wanted else FALSE

        return self.nodes.apply(decide, root)

    def _diagram(self, demand: Demand) -> int:
        return demand if isinstance(demand, int) else self.values.fold("distinct", [*demand], 1)

    def _levels(self, demand: Demand) -> frozenset[int]:
        if isinstance(demand, int):
            return frozenset(self.nodes.support(demand))
        return frozenset(self.nodes.level[cell] for cell in demand)

    def _group(self, parts: list[Part]) -> Group:
        """The layouts of related parts. Its count is 0 if they clash."""
        levels = sorted({level for part in parts for level in part.levels})
        cells = tuple(self.cells[level] for level in levels)
        domains = tuple(self.domains[var] for var, _ in cells)
        widest = max(parts, key=lambda part: len(part.levels))
        if (
            not any(isinstance(part.demand, int) for part in parts)
            and len(widest.levels) == len(levels)
            and len(set(domains)) == 1
        ):
            return Group(cells, domains, math.perm(len(domains[0]), len(cells)))
        root = TRUE
        # From the bottom up, a part is joined on without copying all that lies below it.
        for part in sorted(parts, key=lambda part: -min(part.levels, default=0)):
            self.current = part.constraint
            root = self.nodes.both(self._diagram(part.demand), root)
            if root == FALSE:
                return Group(cells, domains, 0)
        edges = self._layers(root, levels, domains)
        ways = [1] * len(edges)
        for node in reversed(range(len(edges) - 1)):
            ways[node] = sum(ways[child] for child in edges[node] if child >= 0)
        return Group(cells, domains, ways[0], edges, tuple(ways))

    def _layers(
        self, root: int, levels: list[int], domains: Sequence[Sequence[int]]
    ) -> tuple[tuple[int, ...], ...]:
        """Numbers the nodes level by level, with one put in wherever a path skips a cell."""
        nodes = self.nodes
        edges: list[tuple[int, ...]] = []
        layer = [root]
        for level, domain in zip(levels, domains, strict=True):
            nodes.spend(len(layer) * len(domain))
            first = len(edges) + len(layer)
            numbers = {FALSE: -1}
            for node in layer:
                below = nodes.below[node] if nodes.level[node] == level else [node] * len(domain)
                edges.append(tuple(numbers.setdefault(n, first + len(numbers) - 1) for n in below))
            layer = list(numbers)[1:]
        return (*edges, ())

    def _clash(self, parts: list[Part], related: list[Part]) -> RulesError:
        """Names constraints that cannot hold together, though they could without any one."""
        needed = list(dict.fromkeys(part.constraint for part in related))
        for constraint in needed.copy():
            rest = [p for p in parts if p.constraint in needed and p.constraint is not constraint]
            if not all(self._group(each).count for each in _related(rest)):
                needed.remove(constraint)
        *others, last = needed
        if not others:
            return error(last.span, f"no layout can meet the setup constraint `{last.name}`")
        names = ", ".join(f"`{each.name}`" for each in others) + f" and `{last.name}`"
        notes: tuple[tuple[Span, str], ...] = tuple(
            (each.span, f"`{each.name}` is here") for each in others
        )
        return RulesError(
            Diagnostic(
                last.span,
                f"the setup constraints {names} clash: no layout meets "
                + ("both" if len(others) == 1 else "them all"),
                "loosen or remove one of them; a variant replaces a constraint by using its name",
                notes=notes,
            )
        )


def _related(parts: list[Part]) -> list[list[Part]]:
    """The parts, gathered so that no two gatherings read a common cell."""
    leader = list(range(len(parts)))

    def find(n: int) -> int:
        while leader[n] != n:
            leader[n] = n = leader[leader[n]]
        return n

    reader: dict[int, int] = {}
    for n, part in enumerate(parts):
        for level in part.levels:
            leader[find(reader.setdefault(level, n))] = find(n)
    gathered: dict[int, list[Part]] = {}
    for n, part in enumerate(parts):
        gathered.setdefault(find(n), []).append(part)
    return list(gathered.values())
