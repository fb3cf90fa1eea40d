"""What each IR expression means: a Python function of the memory, built from closures.

The checker folds constants with these functions and the reference engine plays with them.
Clauses become nested generators, which yield nothing of use: each row is passed on in the memory,
where the clauses' variables have just been set.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from typing import Any, NoReturn, assert_never, cast

from interpreter.diagnostics import Diagnostic, Fault
from interpreter.program import bodies
from interpreter.program import expressions as x
from interpreter.program.layouts import fitting
from interpreter.program.machine import Group, Layouts
from interpreter.program.streams import below

Memory = list[int]
Evaluate = Callable[[Memory], int]
ListRows = Callable[[Memory], Iterable[Any]]

OPERATORS: dict[x.Op, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
    "min": min,
    "max": max,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
}


class SiteFault(Fault):
    """A fault that knows its `Site`, by which the two engines are compared."""

    site: x.Site


def fault_at(site: x.Site, value: int) -> SiteFault:
    fault = SiteFault(Diagnostic(site.span, site.message.replace("$value", str(value)), site.hint))
    fault.site = site
    return fault


def fail(site: x.Site, value: int = 0) -> NoReturn:
    raise fault_at(site, value)


class Evaluator:
    """Turns expressions and clauses into functions. `layouts` serves `Fits`."""

    def __init__(self, layouts: Layouts | None = None) -> None:
        self.layouts = layouts or Layouts()
        self._known: dict[x.Expr, Evaluate] = {}
        self._bodies: dict[x.Function, Evaluate] = {}

    def value(self, node: x.Expr) -> Evaluate:
        if node not in self._known:
            self._known[node] = self._value(cast(x.Node, node))
        return self._known[node]

    def _value(self, node: x.Node) -> Evaluate:
        match node:
            case x.Const(constant):
                return lambda m: constant
            case x.Load(var, x.Const(constant)):
                return operator.itemgetter(var.offset + constant)
            case x.Load():
                offset, index = node.var.offset, self.value(node.index)
                return lambda m: m[offset + index(m)]
            case x.Lookup(table):
                index = self.value(node.index)
                return lambda m: table[index(m)]
            case x.Binary():
                return self._binary(node)
            case x.If():
                test, then, otherwise = map(self.value, (node.test, node.then, node.otherwise))
                return lambda m: then(m) if test(m) else otherwise(m)
            case x.Check(_, least, most, site):
                value = self.value(node.value)
                return lambda m: v if least <= (v := value(m)) <= most else fail(site, v)
            case x.Let():
                return partial(_let, node.var.offset, self.value(node.value), self.value(node.body))
            case x.Fold():
                return _fold(node, self.rows(node.clauses), self.value(node.value))
            case x.Line():
                return partial(_line, node, self.value(node.base), self.value(node.cell))
            case x.Fits():
                return self._fits(node)
            case x.Random():
                return partial(_random, node.stream.offset, self.value(node.bound))
            case x.Apply():
                return self._apply(node)
            case x.Charge():
                return _charge(node)
            case x.Do():
                saved = [slice(var.offset, var.offset + var.size) for var in node.restores]
                return partial(_do, saved, self._body(node.body), self.value(node.result))
        assert_never(node)

    def _body(self, body: bodies.Body) -> Evaluate:
        """A function that runs the steps, and gives the label that they leave, or else 0."""
        steps = [*map(self._step, body)]

        def run(m: Memory) -> int:
            for step in steps:
                if label := step(m):
                    return label
            return 0

        return steps[0] if len(steps) == 1 else run

    def _step(self, step: bodies.Step) -> Evaluate:
        match step:
            case bodies.Put(clauses, stores):
                cells = [(var.offset, self.value(i), self.value(v)) for var, i, v in stores]
                return partial(_put, self.rows(clauses), cells)
            case bodies.Guarded():
                test, body = self.value(step.test), self._body(step.body)
                if step.on_entry:
                    body = partial(_entered, step.on_entry, body)
                return lambda m: body(m) if test(m) else 0
            case bodies.Part():
                return partial(_part, step, self._body(step.body))
            case bodies.Exit(label):
                return lambda m: label
        assert_never(step)

    def _apply(self, node: x.Apply) -> Evaluate:
        for function in node.function.callees_first(self._bodies):
            self._bodies[function] = self.value(function.body)
        body, arguments = self._bodies[node.function], [*map(self.value, node.arguments)]
        offsets = [var.offset for var in node.function.parameters]

        def apply(m: Memory) -> int:
            for offset, value in zip(offsets, [each(m) for each in arguments], strict=True):
                m[offset] = value
            return body(m)

        return apply

    def _binary(self, node: x.Binary) -> Evaluate:
        apply, site = OPERATORS[node.op], node.site
        left, right = self.value(node.left), self.value(node.right)
        if site:
            return lambda m: v if abs(v := apply(left(m), right(m))) <= x.LARGEST else fail(site)
        if isinstance(node.right, x.Const):
            constant = node.right.value
            match node.op:  # the commonest, for which a call would take as long as the rest
                case "+":
                    return lambda m: left(m) + constant
                case "*":
                    return lambda m: left(m) * constant
                case "==":
                    return lambda m: left(m) == constant
            return lambda m: apply(left(m), constant)
        return lambda m: apply(left(m), right(m))

    def _fits(self, node: x.Fits) -> Evaluate:
        index, value = self.value(node.index), self.value(node.value)
        homes = {}
        for group in self.layouts.groups:
            cells = [v.offset + i for v, i in group.cells]
            cells += [self.layouts.placed[v].offset + i for v, i in group.cells]
            options = lru_cache(4096)(partial(_fitting, group))
            for level, (var, i) in enumerate(group.cells):
                if var is node.var:
                    homes[i] = operator.itemgetter(*cells), options, level

        def fits(m: Memory) -> int:
            read, options, level = homes[index(m)]
            return value(m) in options(read(m))[level]

        return fits

    def rows(self, clauses: Sequence[x.Clause]) -> ListRows:
        """A function that yields once for each row, with the clauses' variables set."""
        tallies = [clause.var.offset for clause in clauses if isinstance(clause, x.Tally)]
        rows: ListRows = lambda m: (None,)  # noqa: E731
        for i, clause in enumerate(clauses):
            rows = self._clause(clause, rows, first=i == 0)

        def tallied(m: Memory) -> Iterable[Any]:
            for offset in tallies:
                m[offset] = -1
            return rows(m)

        return tallied if tallies else rows

    def _clause(self, clause: x.Clause, outer: ListRows, first: bool) -> ListRows:
        if isinstance(clause, x.Guard | x.While):
            test, ends = self.value(clause.test), isinstance(clause, x.While)

            def guarded(m: Memory) -> Iterator[None]:
                for _ in outer(m):
                    if test(m):
                        yield None
                    elif ends:
                        return

            return guarded
        offset, values = clause.var.offset, self._values(clause)

        def alone(m: Memory) -> Iterator[None]:
            for m[offset] in values(m):
                yield None

        def nested(m: Memory) -> Iterator[None]:
            for _ in outer(m):
                for m[offset] in values(m):
                    yield None

        return alone if first else nested

    def _values(self, clause: x.Loop | x.Bind | x.Tally) -> ListRows:
        operands = [self.value(operand) for operand in x.operands(clause)]
        match clause:
            case x.Range():
                first, last = operands
                return lambda m: range(first(m), last(m) + 1)
            case x.Walk():
                start, direction = operands
                return lambda m: walk(clause.board, start(m), direction(m), clause.most)
            case x.Flood():
                return partial(_flood, clause, operands[0], operands[1])
            case x.Among(source=source):
                rows, value = self.rows(source.clauses), self.value(source.value)
                return partial(_among, operands[0], operands[1], rows, value)
            case x.Spread(source=source):
                rows, value = self.rows(source.clauses), self.value(source.value)
                return partial(_spread, clause, operands[0], rows, value)
            case x.Bind():
                return lambda m: (operands[0](m),)
        return lambda m: (m[clause.var.offset] + 1,)


def walk(board: x.Board, cell: int, direction: int, most: int) -> Iterator[int]:
    for _ in range(most):
        cell = board.steps[cell * 8 + direction]
        if cell < 0:
            return
        yield cell


def _fitting(group: Group, read: tuple[int, ...]) -> tuple[frozenset[int], ...]:
    """`read` has the group's cells, and then for each whether it is placed."""
    pairs = zip(read, read[len(group.cells) :], strict=False)
    return fitting(group, tuple([value if placed else None for value, placed in pairs]))


def _let(offset: int, value: Evaluate, body: Evaluate, m: Memory) -> int:
    m[offset] = value(m)
    return body(m)


def _do(saved: list[slice], body: Evaluate, result: Evaluate, m: Memory) -> int:
    before = [m[cells] for cells in saved]
    try:
        body(m)
        return result(m)
    finally:
        for cells, values in zip(saved, before, strict=True):
            m[cells] = values


def _put(rows: ListRows, stores: list[tuple[int, Evaluate, Evaluate]], m: Memory) -> int:
    for _ in rows(m):
        for offset, index, value in stores:
            cell = offset + index(m)
            m[cell] = value(m)
    return 0


def _entered(on_entry: Callable[[], object], body: Evaluate, m: Memory) -> int:
    on_entry()
    return body(m)


def _part(part: bodies.Part, body: Evaluate, m: Memory) -> int:
    while not (label := body(m)) and part.passes:
        pass
    return 0 if label == part.label else label


def _random(offset: int, bound: Evaluate, m: Memory) -> int:
    limit = bound(m)
    m[offset], number = below(m[offset], limit)
    return number


def _charge(node: x.Charge) -> Evaluate:
    offset, amount, site = node.budget.offset, node.amount, node.site

    def charge(m: Memory) -> int:
        if m[offset] < amount:
            return fail(site) if site else 0
        m[offset] -= amount
        return 1

    return charge


def _fold(node: x.Fold, rows: ListRows, value: Evaluate) -> Evaluate:
    empty, site = node.empty, node.site

    def first(m: Memory) -> int:
        for _ in rows(m):
            return 1 if node.op == "any" else value(m)
        return empty

    def total(m: Memory) -> int:
        result = 0
        for _ in rows(m):
            result += value(m)
            if site and abs(result) > x.LARGEST:
                fail(site)
        return result

    def distinct(m: Memory) -> int:
        seen = set()
        for _ in rows(m):
            if (each := value(m)) in seen:
                return 0
            seen.add(each)
        return 1

    def extreme(m: Memory) -> int:
        return (min if node.op == "min" else max)((value(m) for _ in rows(m)), default=empty)

    def last(m: Memory) -> int:
        result = empty
        for _ in rows(m):
            result = value(m)
        return result

    named = {"any": first, "first": first, "sum": total, "distinct": distinct, "last": last}
    return named.get(node.op, extreme)


def _line(node: x.Line, base: Evaluate, cell: Evaluate, m: Memory) -> int:
    offset, start, steps = node.var.offset + base(m), cell(m), node.board.steps
    wanted, longest = m[offset + start], 1
    for axis in range(4):
        length = 1
        for direction in (axis, 7 - axis):
            at = steps[start * 8 + direction]
            while at >= 0 and m[offset + at] == wanted:
                length += 1
                at = steps[at * 8 + direction]
        longest = max(longest, length)
    return longest


def _among(
    first: Evaluate, last: Evaluate, rows: ListRows, value: Evaluate, m: Memory
) -> list[int]:
    low, high = first(m), last(m)
    return sorted({each for _ in rows(m) if low <= (each := value(m)) <= high})


def _spread(
    clause: x.Spread, start: Evaluate, rows: ListRows, value: Evaluate, m: Memory
) -> Iterator[int]:
    newest, far = [start(m)], 0
    seen = set(newest)
    while newest:
        m[clause.far.offset] = far
        yield from newest
        reached: set[int] = set()
        for m[clause.var.offset] in newest:
            reached.update(value(m) for _ in rows(m))
        newest, far = sorted(reached - seen), far + 1
        seen.update(newest)


def _flood(clause: x.Flood, base: Evaluate, start: Evaluate, m: Memory) -> list[int]:
    offset, found = clause.array.offset + base(m), [start(m)]
    wanted, seen, board = m[offset + found[0]], set(found), clause.board
    for cell in found:
        for direction in board.touching:
            near = board.steps[cell * 8 + direction]
            if near >= 0 and near not in seen and m[offset + near] == wanted:
                seen.add(near)
                found.append(near)
    return sorted(found)
