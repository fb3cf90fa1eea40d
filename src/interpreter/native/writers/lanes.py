"""Evaluates an expression for every value of a loop's variable at once, as bit masks.

Take `c for c in Cell if owner[c] == player`. A loop would test 64 cells in turn. Here each cell is
a *lane*, which is one bit of a mask, and the test is worked out once, to the mask of the lanes
that pass. What depends only on the lane, such as a cell's row or its neighbour, is computed now,
while compiling. What depends on the position costs a few shifts and logical operations at run time.
An `if` works out both arms and blends them, and a short inner loop is written out pass by pass.

All of it is speculative, so it runs inside `Emitter.attempt` and may raise `Unsuitable`.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from interpreter.native.llvm.code import Unsuitable, Value
from interpreter.native.writers import boards
from interpreter.native.writers.emitter import COMPARISONS, Emitter
from interpreter.native.writers.lane_values import (
    SHIFTS,
    Cases,
    Held,
    Lane,
    LaneArithmetic,
    Same,
    Tabulated,
    constant,
    if_else,
)
from interpreter.program import build
from interpreter.program import expressions as x
from interpreter.program.evaluator import OPERATORS
from interpreter.program.expressions import Clause, Expr, Var

FUNCTION_SIZE = 2000  # operations; lanes go into a function up to this size
INNER_PASSES = 16  # a loop inside the lanes is written out, up to this length


class Lanes(LaneArithmetic):
    """Lane i stands for `var` being `origin + i`."""

    def __init__(self, emitter: Emitter, var: Var, origin: int, count: int) -> None:
        super().__init__(emitter, count)
        self.varying: dict[Var, Lane] = {var: Tabulated([list(range(origin, origin + count))])}

    def varies(self, node: Expr) -> bool:
        return not node.reads.isdisjoint(self.varying)

    def bind(self, var: Var, node: Expr, active: int) -> Var:
        if self.varies(node):
            self.varying[var] = self.value(node, active)
        else:
            self.e.bind(var, node)
            self.varying.pop(var, None)
        return var

    def known(self, var: Var) -> list[int]:
        """A variable's value in each lane, if that is known now."""
        return self.fixed(self.varying.get(var) or Same(self.e.read(var), var.low, var.high))

    def test(self, node: Expr, active: int) -> Value:
        """The lanes in which the expression holds."""
        m = self.m
        if not active:
            return 0
        match node if self.varies(node) else None:
            case x.Binary(op, left, right) if op in COMPARISONS:
                return self.compare(op, self.value(left, active), self.value(right, active), active)
            case x.If(test, then, otherwise):
                yes = self.test(test, active)
                no = m.flip(yes)
                taken = m.both(yes, self.test(then, active & m.ones(yes)))
                other = self.test(otherwise, active & m.ones(no))
                return m.either(taken, other if taken == yes else m.both(no, other))
        return self.mask(self.value(node, active), active)

    def test_singly(self, node: Expr, active: int) -> Value:
        """The same, one lane at a time but still without a loop."""
        known = {var: self.known(var) for var in self.varying if var in node.reads}
        mask: Value = 0
        self.e.copies *= self.count
        for lane in self.lanes(active):
            for var, values in known.items():
                self.e.bound[var] = min(max(values[lane], var.low), var.high)
            mask = self.m.either(mask, self.m.shift(self.e.test(node), lane))
        return mask

    def value(self, node: Expr, active: int) -> Lane:
        self.e.add_effort()
        if not active:
            return constant(node.low)
        if not self.varies(node):
            value = self.e.value(node)
            known = isinstance(value, int)
            return (
                constant(int(value))
                if known
                else Same(value, node.low, node.high, self.e.plain(node))
            )
        match node:
            case x.Load(var) if var in self.varying:
                return self.varying[var]
            case x.Load(var, index):
                return self._load(var, index, active)
            case x.Lookup(table, index):
                at = self.value(index, active)
                return self.apply(lambda i: table[i if 0 <= i < len(table) else 0], active, at)
            case x.Binary(op, left, right, None):
                a, b = self.value(left, active), self.value(right, active)
                if op in COMPARISONS:
                    table_ = self.tabulate(OPERATORS[op], a, b)
                    return table_ or self.from_mask(self.compare(op, a, b, active))
                return self.apply(_total(op), active, a, b)
            case x.If():
                return self._if(node, active)
            case x.Check():
                return self._check(node, active)
            case x.Let():
                self.bind(node.var, node.value, active)
                return self.value(node.body, active)
            case x.Apply(function) if function.size <= FUNCTION_SIZE:
                self.enter(node, active)
                return self.value(function.body, active)
            case x.Fold() if node.op != "distinct" and not node.site:
                return self.at_once(node, active) or self._fold(node, active)
        raise Unsuitable

    def enter(self, node: x.Apply, active: int) -> None:
        """Sets the parameters, once all the arguments are known."""
        varying, shared = {}, {}
        for var, argument in zip(node.function.parameters, node.arguments, strict=True):
            if self.varies(argument):
                varying[var] = self.value(argument, active)
            else:
                shared[var] = self.e.inside(argument, var.low, var.high)
        self.varying = {v: lane for v, lane in self.varying.items() if v not in shared} | varying
        self.e.bound.update(shared)

    def _load(self, var: Var, index: Expr, active: int) -> Lane:
        """The terms of the index that all lanes share stay apart, however wide their range."""
        base, terms = constant(0), [index]
        offset: Expr = build.ZERO
        for term in terms:
            if not self.varies(term):
                same = self.value(term, active)
                assert isinstance(same, Same)
                if isinstance(same.value, int):
                    offset = build.plus(offset, same.value)
                else:
                    low, high = base.low + same.low, base.high + same.high
                    base = Same(self.code.add(base.value, self.inside(same)), low, high)
            elif isinstance(term, x.Binary) and term.op == "+" and not term.site:
                terms += [term.left, term.right]
            else:
                offset = build.plus(offset, term)
        return self.gather(var, base, self.value(offset, active), active)

    def _if(self, node: x.If, active: int) -> Lane:
        test = self.value(node.test, active)
        mask = self.mask(test, active)
        then = self.value(node.then, active & self.m.ones(mask))
        otherwise = self.value(node.otherwise, active & self.m.ones(self.m.flip(mask)))
        table = self.tabulate(if_else, test, then, otherwise)
        return table or self.blend(mask, then, otherwise, active)

    def _check(self, node: x.Check, active: int) -> Lane:
        """Passes only if no active lane can fail."""
        lane = self.value(node.value, active)
        if isinstance(lane, Tabulated):
            values = {row[i] for i in self.lanes(active) for row in lane.rows}
        elif isinstance(lane, Held):
            values = set(lane.values.values())
        else:
            values = set(self.cases(lane, active))
        if not all(node.least <= value <= node.most for value in values):
            raise Unsuitable
        return lane

    def rows(self, clauses: Sequence[Clause], live: Value, going: list[Value]) -> Iterator[Value]:
        """For each row, the lanes that have it. `going[0]` is those that no `While` has ended."""
        m = self.m
        live = m.both(live, going[0])
        if live == 0:
            return
        if not clauses:
            yield live
            return
        for lanes in self.passes(clauses[0], live, going):
            yield from self.rows(clauses[1:], m.both(live, lanes), going)

    def passes(self, clause: Clause, live: Value, going: list[Value]) -> Iterator[Value]:
        m = self.m
        active = m.ones(live) & self.all
        match clause:
            case x.Bind():
                self.bind(clause.var, clause.value, active)
                yield live
            case x.Guard():
                yield self.test(clause.test, active)
            case x.While(x.Binary("!=", one, other)) if _is_name(one) and _is_name(other):
                raise Unsuitable  # the way from one cell to another: few lanes ever come so far
            case x.While():
                holds = self.test(clause.test, active)
                going[0] = m.both(going[0], m.either(holds, m.flip(live)))
                yield holds
            case x.Range(var, first, last) if build.passes(clause) <= INNER_PASSES:
                low, high = self.value(first, active), self.value(last, active)
                for value in range(max(first.low, var.low), min(last.high, var.high) + 1):
                    self.e.bound[var] = value
                    self.varying.pop(var, None)
                    begun = self.compare("<=", low, constant(value), active)
                    yield m.both(begun, self.compare("<=", constant(value), high, active))
            case x.Walk(var, board, start, way, most) if most <= INNER_PASSES and not (
                self.varies(start) or self.varies(way)
            ):
                code, e = self.code, self.e
                cell, heading = e.inside(start, 0, boards.size(board) - 1), e.inside(way, 0, 7)
                for _ in range(most):
                    near = e.module.look_up(board.steps, code.add(code.mul(cell, 8), heading))
                    on_board = code.compare("sle", 0, near)
                    e.bound[var] = cell = code.select(on_board, near, cell)
                    self.varying.pop(var, None)
                    yield m.every(on_board)
            case x.Walk(var, board, most=most) if most <= INNER_PASSES:
                at = self.value(clause.start, active)
                direction, steps = self.value(clause.direction, active), board.steps

                def step(cell: int, d: int) -> int:
                    return steps[cell * 8 + d] if 0 <= cell * 8 < len(steps) and 0 <= d < 8 else -1

                for _ in range(most):
                    at = self.varying[var] = self.apply(step, active, at, direction)
                    yield self.compare("<=", constant(0), at, active)
            case _:
                raise Unsuitable

    def steps(
        self, clauses: Sequence[Clause], value: Expr, live: Value
    ) -> Iterator[tuple[int, Value]]:
        """Row by row: a distance from lane to value, and the values that lie so far up."""
        m = self.m
        for row in self.rows(clauses, live, [self.all]):
            active, starts = m.ones(row) & self.all, defaultdict[int, int](int)
            ends = self.fixed(self.value(value, active))
            for lane in self.lanes(active):
                if 0 <= ends[lane] < self.count:
                    starts[ends[lane] - lane] |= 1 << lane
            yield from ((up, m.shift(m.both(row, some), up)) for up, some in starts.items())

    def leads_to(self, clauses: Sequence[Clause], value: Expr, live: Value) -> dict[int, Value]:
        """The `steps`, by their distance."""
        found: dict[int, Value] = {}
        for up, ends in self.steps(clauses, value, live):
            found[up] = self.m.either(found.get(up, 0), ends)
            if len(found) > 2 * SHIFTS:
                raise Unsuitable
        return found

    def _fold(self, node: x.Fold, active: int) -> Lane:
        m, op = self.m, node.op
        result: Lane = constant(node.empty)
        found: Value = 0
        for row in self.rows(node.clauses, active, [self.all]):
            if op != "any":
                here = m.ones(row) & self.all
                new = self.value(node.value, here)
                if op == "sum":
                    new = self.apply(OPERATORS["+"], here, result, new)
                elif op == "min" or op == "max":
                    new = self.blend(found, self.apply(OPERATORS[op], here, result, new), new, here)
                taken = m.both(row, m.flip(found)) if op == "first" else row
                result = self.blend(taken, new, result, active)
            found = m.either(found, row)
        return self.from_mask(found) if op == "any" else result

    def at_once(self, node: x.Fold, active: int) -> Lane | None:
        """The folds whose loops need not be written out."""
        return self._belongs(node, active) or self._look_along(node)

    def _belongs(self, node: x.Fold, active: int) -> Lane | None:
        """Whether each lane's value is in a collection that they all share."""
        match node:
            case x.Fold("any", (_, *_, x.Guard(x.Binary("==", left, right)))):
                rows = node.clauses[:-1]
                each, wanted = (right, left) if self.varies(left) else (left, right)
            case _:
                return None
        bound = {var for clause in rows for var in x.bound_by(clause)}
        for var in bound:
            self.varying.pop(var, None)
        if not build.free(rows, each).isdisjoint(self.varying) or bound & wanted.reads:
            return None
        table = self.table(self.value(wanted, active))
        if not table or len(table.rows) > 1:
            return None
        values = [table.rows[0][lane] for lane in self.lanes(active)]
        origin = min(values) if min(values) < 0 or max(values) >= self.count else 0
        places = [value - origin for value in table.rows[0]]
        apart = {lane - places[lane] for lane in self.lanes(active)}
        if max(values) - origin >= self.count or len(apart) > SHIFTS:
            return None
        found = self.members(rows, each, origin)
        return self.from_mask(self.m.moved(found, self.shifts(places, active)))

    def members(self, rows: Sequence[Clause], each: Expr, origin: int) -> Value:
        return self.e.members(rows, each, origin, self.m)

    def _look_along(self, node: x.Fold) -> Lane | None:
        """The first thing on a ray from every cell, by doubling shifts rather than step by step."""
        m, (ray, *tests) = self.m, node.clauses or (None,)
        if not isinstance(ray, x.Walk) or node.op not in ("any", "first"):
            return None
        board, cells = ray.board, Tabulated([list(range(boards.size(ray.board)))])
        if (
            ray.most < max(board.columns, board.rows) - 1
            or not all(isinstance(test, x.Guard | x.While | x.Bind) for test in tests)
            or not (build.free(node.clauses[1:], node.value) - {ray.var}).isdisjoint(self.varying)
            or self.count != boards.size(board)
            or self.value(ray.start, self.all) != cells
        ):
            return None
        direction = self.value(ray.direction, self.all)
        if not isinstance(direction, Same) or direction.value not in range(8):
            return None
        way, going = int(direction.value), list[Value]([self.all])
        self.varying[ray.var] = cells
        hits = m.either(*self.rows(node.clauses[1:], self.all, going))
        clear = boards.from_next(m, board, way, m.both(going[0], m.flip(hits)))

        def seen(targets: Value) -> Value:
            found, passing, reach = boards.from_next(m, board, way, targets), clear, 1
            while reach < ray.most:
                back = -reach * boards.stride(board, way)
                found = m.either(found, m.both(passing, m.shift(found, back)))
                passing, reach = m.both(passing, m.shift(passing, back)), reach * 2
            return found

        if node.op == "any":
            return self.from_mask(seen(hits))
        active = m.ones(hits) & self.all
        values = self.cases(self.value(node.value, active), active)
        result: Cases = {value: seen(m.both(hits, mask)) for value, mask in values.items()}
        result[node.empty] = m.either(result.get(node.empty, 0), m.flip(seen(hits)))
        return result


def _is_name(node: Expr) -> bool:
    return not isinstance(node, x.Const) and all(var.size == 1 for var in node.reads)


def _total(op: x.Op) -> Callable[[int, int], int]:
    """The operator, made safe for the junk in lanes that do not matter."""
    apply = OPERATORS[op]
    return (lambda a, b: apply(a, b or 1)) if op in ("//", "%") else apply
