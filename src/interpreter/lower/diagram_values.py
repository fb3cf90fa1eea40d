"""Evaluates IR on every layout at once: an expression's value is a decision diagram.

A diagram asks for the cells in a fixed order, and its leaves hold the expression's value on the
layouts that lead there. Reading a cell is a diagram of one question. An operator walks its
operands' diagrams together and combines their leaves. A loop is written out: each value that its
variable might take gives a row, with a diagram of the layouts on which that row is present.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from interpreter.lower.diagram_nodes import FALSE, FAULT, LEAF, SKIP, TRUE, Nodes
from interpreter.program import expressions as ir
from interpreter.program.evaluator import OPERATORS
from interpreter.program.expressions import Clause, Expr, Var

FOLDED: dict[ir.FoldOp, ir.Op] = {"sum": "+", "min": "min", "max": "max"}


class Unreadable(Exception):
    """The expression depends on more than the layout. The text says on what."""


class Values:
    """`levels[var][index]` is a cell's level, and `domains[var]` are the values it can hold.

    A branch is worked out even on layouts that do not take it, so any index may be out of range.
    """

    def __init__(
        self,
        nodes: Nodes,
        levels: Mapping[Var, Sequence[int]],
        domains: Mapping[Var, Sequence[int]],
    ) -> None:
        self.nodes = nodes
        self.levels = levels
        self.options = {var: tuple(map(nodes.leaf, domain)) for var, domain in domains.items()}
        self.bound: dict[Var, int] = {}
        self.plain: set[int] = set()  # the nodes that are just some cell's value

    def of(self, expr: Expr) -> int:
        nodes = self.nodes
        nodes.spend(1)
        match expr:
            case ir.Const():
                return nodes.leaf(expr.value)
            case ir.Load():
                if expr.var in self.bound:
                    return self.bound[expr.var]
                return self._select(self.of(expr.index), partial(self._cell, expr.var))
            case ir.Lookup():
                table = expr.table
                index = self.of(expr.index)
                return nodes.map(lambda i: table[i] if 0 <= i < len(table) else None, index)
            case ir.Binary():
                return nodes.map(
                    partial(_operate, expr.op), self.of(expr.left), self.of(expr.right)
                )
            case ir.If():
                test = self.of(expr.test)
                then = FAULT if test in (FALSE, FAULT) else self.of(expr.then)
                otherwise = FAULT if test in (TRUE, FAULT) else self.of(expr.otherwise)
                return nodes.choose(test, then, otherwise)
            case ir.Check():
                least, most = expr.least, expr.most
                return nodes.map(lambda v: v if least <= v <= most else None, self.of(expr.value))
            case ir.Let():
                return nodes.choose(self.bind(expr.var, expr.value), self.of(expr.body), FAULT)
            case ir.Apply(function):
                return nodes.choose(self.enter(expr), self.of(function.body), FAULT)
            case ir.Fold():
                return self.fold(expr.op, self.entries(expr), expr.empty)
            case ir.Line():
                line, cell = partial(self._line, expr), self.of(expr.cell)
                return self._select(
                    self.of(expr.base), lambda b: self._select(cell, partial(line, b))
                )
            case ir.Do():
                raise Unreadable("a function with `do`, or what needs one")
        raise Unreadable("`fits`" if isinstance(expr, ir.Fits) else "chance")

    def bind(self, var: Var, expr: Expr) -> int:
        """Names a value. Gives TRUE, or FAULT where working it out fails."""
        self.bound[var] = value = self.of(expr)
        return self.nodes.map(lambda _: 1, value) if expr.may_fault else TRUE

    def enter(self, call: ir.Apply) -> int:
        """Sets the parameters. Gives TRUE, or FAULT where an argument fails."""
        values = [self.of(argument) for argument in call.arguments]
        self.bound.update(zip(call.function.parameters, values, strict=True))
        risky = [
            v for v, argument in zip(values, call.arguments, strict=True) if argument.may_fault
        ]
        return self.nodes.map(lambda *_: 1, *risky) if risky else TRUE

    def entries(self, fold: ir.Fold) -> list[int]:
        """The value of each possible row: SKIP on the layouts that lack it."""
        return [
            self.nodes.choose(present, TRUE if fold.op == "any" else self.of(fold.value), SKIP)
            for present in self.rows(fold.clauses)
        ]

    def fold(self, op: ir.FoldOp, entries: Sequence[int], empty: int) -> int:
        nodes, total = self.nodes, SKIP
        if op in ("any", "first"):
            for entry in reversed(entries):
                total = nodes.apply(self._first, entry, total)
        elif op == "last" or (op == "distinct" and any(FAULT in nodes.leaves(e) for e in entries)):
            for entry in entries:  # the order decides the value, or whether a fault is reached
                total = nodes.apply(partial(self._next, op), total, entry)
        else:
            stop = FALSE if op == "distinct" else FAULT
            total = nodes.combine(entries, partial(self._step, op), stop)

        def finish(node: int) -> int | None:
            if nodes.level[node] != LEAF:
                return None
            if node == SKIP:
                return nodes.leaf(empty)
            return TRUE if isinstance(nodes.value[node], frozenset) else node

        return nodes.apply(finish, total)

    def _first(self, entry: int, rest: int) -> int | None:
        return rest if entry == SKIP else entry if self.nodes.level[entry] == LEAF else None

    def _next(self, op: ir.FoldOp, total: int, entry: int) -> int | None:
        if entry == SKIP or total == FAULT or (op == "distinct" and total == FALSE):
            return total
        if self.nodes.level[total] == self.nodes.level[entry] == LEAF:
            return self._step(op, total, entry)
        return None

    def _step(self, op: ir.FoldOp, total: int, entry: int) -> int:
        nodes = self.nodes
        if entry == FAULT or op == "last":
            return entry
        if op == "distinct":
            seen = frozenset() if total == SKIP else nodes.value[total]
            return FALSE if entry in seen else nodes.leaf(seen | {entry})
        if total == SKIP:
            return entry
        value = _operate(FOLDED[op], nodes.value[total], nodes.value[entry])
        return FAULT if value is None else nodes.leaf(value)

    def rows(self, clauses: Sequence[Clause]) -> Iterator[int]:
        """Binds each possible row in turn, and yields where it is present: TRUE, FALSE or FAULT."""
        nodes = self.nodes
        tallies = dict.fromkeys(range(len(clauses)), FALSE)
        running = TRUE  # where no `While` has failed

        def enter(depth: int, present: int) -> Iterator[int]:
            nonlocal running
            present = nodes.choose(running, present, FALSE)
            if present == FALSE:
                return
            if depth == len(clauses) or present == FAULT:
                yield present
                return
            match clause := clauses[depth]:
                case ir.Guard():
                    passes = self.of(clause.test)
                case ir.While():
                    passes = self.of(clause.test)
                    ends = nodes.choose(present, nodes.map(operator.not_, passes), FALSE)
                    running = nodes.choose(self._is(ends, 1), FALSE, running)
                case ir.Bind():
                    passes = self.bind(clause.var, clause.value)
                case ir.Tally():
                    self.bound[clause.var] = tallies[depth]
                    tallies[depth] = nodes.map(operator.add, tallies[depth], self._is(present, 1))
                    passes = TRUE
                case _:
                    for value, passes in self._candidates(clause):
                        nodes.spend(1)
                        self.bound[clause.var] = value
                        yield from enter(depth + 1, nodes.choose(present, passes, FALSE))
                        if running == FALSE:
                            break
                    return
            yield from enter(depth + 1, nodes.choose(present, passes, FALSE))

        return enter(0, TRUE)

    def _candidates(self, clause: ir.Loop) -> Iterator[tuple[int, int]]:
        """Each value that the clause's variable may take, and where it does."""
        nodes = self.nodes
        one, other = map(self.of, ir.operands(clause))
        yield FAULT, nodes.map(lambda *_: 0, one, other)  # a row only where the operands fail
        if isinstance(clause, ir.Range):
            low, high = min(self._numbers(one), default=1), max(self._numbers(other), default=0)
            for i in range(low, high + 1):
                value = nodes.leaf(i)
                yield value, nodes.map(lambda a, x, b: a <= x <= b, one, value, other)
        elif isinstance(clause, ir.Walk):
            steps = clause.board.steps

            def step(cell: int, direction: int) -> int:
                return steps[cell * 8 + direction] if 0 <= cell * 8 + direction < len(steps) else -1

            for _ in range(min(clause.most, max(clause.board.columns, clause.board.rows))):
                one = nodes.map(step, one, other)
                yield one, nodes.map(lambda cell: cell >= 0, one)
        else:
            assert isinstance(clause, ir.Flood)
            for cell, joined in enumerate(self._flood(clause, one, other)):
                yield nodes.leaf(cell), joined

    def _flood(self, clause: ir.Flood, base: int, start: int) -> list[int]:
        nodes, board = self.nodes, clause.board
        cells = range(board.columns * board.rows)
        held = [
            self._select(
                nodes.map(partial(operator.add, c), base), partial(self._cell, clause.array)
            )
            for c in cells
        ]
        joined = [self._is(start, cell) for cell in cells]
        grown = set(cells)
        while grown:
            cell = grown.pop()
            for near in (board.steps[cell * 8 + d] for d in board.touching):
                if near >= 0 and joined[cell] != FALSE:
                    equal = self._is(nodes.map(operator.eq, held[cell], held[near]), 1)
                    wider = nodes.choose(nodes.both(joined[cell], equal), TRUE, joined[near])
                    if wider != joined[near]:
                        joined[near] = wider
                        grown.add(near)
        return joined

    def _line(self, line: ir.Line, base: int, cell: int) -> int:
        nodes, board = self.nodes, line.board
        if not 0 <= cell < board.columns * board.rows:
            return FAULT
        own, longest = self._cell(line.var, base + cell), TRUE
        for direction in (d for d in board.directions if d < 4):
            length = TRUE
            for way in (direction, 7 - direction):
                unbroken, near = TRUE, board.steps[cell * 8 + way]
                while near >= 0:
                    equal = nodes.map(operator.eq, own, self._cell(line.var, base + near))
                    unbroken = nodes.choose(unbroken, equal, FALSE)
                    length = nodes.map(operator.add, length, unbroken)
                    near = board.steps[near * 8 + way]
            longest = nodes.map(max, longest, length)
        return longest

    def _cell(self, var: Var, index: int) -> int:
        if var not in self.levels:
            raise Unreadable(f"`{var.name}`")
        if not 0 <= index < len(self.levels[var]):
            return FAULT
        node = self.nodes.branch(self.levels[var][index], self.options[var])
        if self.nodes.level[node] != LEAF:
            self.plain.add(node)
        return node

    def _numbers(self, root: int) -> list[int]:
        return [self.nodes.value[leaf] for leaf in self.nodes.leaves(root) if leaf != FAULT]

    def _is(self, root: int, number: int) -> int:
        """Where the value is that number. FALSE where it is a fault."""
        level, wanted = self.nodes.level, self.nodes.leaf(number)
        return self.nodes.apply(lambda n: int(n == wanted) if level[n] == LEAF else None, root)

    def _select(self, index: int, entry: Callable[[int], int]) -> int:
        result = FAULT
        for number in self._numbers(index):
            result = self.nodes.choose(self._is(index, number), entry(number), result)
        return result


def _operate(op: ir.Op, a: int, b: int) -> int | None:
    """None stands for a fault."""
    if b == 0 and op in ("//", "%"):
        return None
    value = OPERATORS[op](a, b)
    if op not in ("+", "-", "*"):
        return value
    return value if abs(value) <= ir.LARGEST else None
