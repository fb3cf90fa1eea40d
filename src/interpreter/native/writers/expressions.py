"""Writes the code for each kind of IR expression."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import assert_never, cast

from interpreter.limits import Limits
from interpreter.native.llvm.code import Unsuitable, Value
from interpreter.native.llvm.masks import MaskCode
from interpreter.native.llvm.module import Module
from interpreter.native.writers import boards, bodies, folds, paths
from interpreter.native.writers.emitter import ARITHMETIC, COMPARISONS, Emitter
from interpreter.program import expressions as x
from interpreter.program.evaluator import OPERATORS
from interpreter.program.machine import Program

BRANCHLESS_SIZE = 40


class ExpressionEmitter(Emitter):
    def __init__(self, module: Module, program: Program) -> None:
        super().__init__(module, program)
        self._seats = {bot.stream: bot.seat for bot in program.bots}

    def value(self, expression: x.Expr) -> Value:
        code, node = self.code, cast(x.Node, expression)
        self.add_effort()
        match node:
            case x.Const():
                return node.value
            case x.Load(var) if var in self.bound:
                self.value(node.index)
                return self.bound[var]
            case x.Load(var):
                return self.storage.load(var, self.inside(node.index, 0, var.size - 1))
            case x.Lookup(table):
                return self.module.look_up(table, self.inside(node.index, 0, len(table) - 1))
            case x.Binary():
                return self._binary(node)
            case x.If(x.Charge(site=None)):
                return self._allowed(node)
            case x.If():
                return self._if(node)
            case x.Check():
                return self._check(node)
            case x.Let() if (passes := folds.first_passes(self, node)) is not None:
                return passes
            case x.Let():
                self.bind(node.var, node.value)
                return self.value(node.body)
            case x.Fold():
                return folds.fold(self, node)
            case x.Line():
                return boards.line(self, node)
            case x.Fits(var):
                index = self.inside(node.index, 0, var.size - 1)
                return self.fitting.fits(var, index, self.value(node.value))
            case x.Random():
                if self.speculating:
                    raise Unsuitable
                bound = self.value(node.bound)
                return self.streams.below(code.add(self.read(self._seats[node.stream]), 1), bound)
            case x.Apply():
                return self._apply(node)
            case x.Charge():
                return self._charge(node)
            case x.Do():
                return bodies.do(self, node)
        assert_never(node)

    def members(
        self, clauses: Sequence[x.Clause], value: x.Expr, origin: int, m: MaskCode
    ) -> Value:
        return folds.members(self, clauses, value, origin, m)

    def _check(self, node: x.Check) -> Value:
        code, value, least, most = self.code, self.value(node.value), node.least, node.most
        beyond = 1 if least > most else code.compare("ult", most - least, code.sub(value, least))
        if self.speculating and self.doubt:
            code.set(self.doubt, code.either(code.get(self.doubt), beyond))
            return code.clamp(value, node.low, node.high)
        self.fault(beyond, node.site, value)
        return code.clamp(value, node.low, node.high) if isinstance(value, int) else value

    def _charge(self, node: x.Charge) -> Value:
        if self.speculating:
            raise Unsuitable
        code, before = self.code, self.storage.load(node.budget)
        left, short = code.sub(before, node.amount), code.compare("slt", before, node.amount)
        if node.site is None:
            self.storage.store(node.budget, 0, code.select(short, before, left))
            return code.negate(short)
        self.fault(short, node.site)
        self.storage.store(node.budget, 0, left)
        if node.budget.high > Limits.loop_steps:
            self.module.poll()
        return 1

    def _apply(self, node: x.Apply) -> Value:
        function, pairs = node.function, zip(node.function.parameters, node.arguments, strict=True)
        arguments = [self.inside(argument, var.low, var.high) for var, argument in pairs]
        if self.storage.watch or self.inlines(function):
            self.bound.update(zip(function.parameters, arguments, strict=True))
            return self.value(function.body)
        return self._call(function.body, function.parameters, arguments)

    def _call(self, node: x.Expr, parameters: Sequence[x.Var], arguments: list[Value]) -> Value:
        """Evaluates the expression in a function of its own."""
        if self.speculating:
            raise Unsuitable
        # A single cell may be bound here and stored nowhere, so it goes along as an argument.
        cells = [
            v
            for v in node.reads
            if v.size == 1 and v.role not in ("stream", "budget") and v not in parameters
        ]
        cells.sort(key=lambda var: var.offset)

        own = partial(self.storage.scratch, node.reads.union(x.gives(node)))
        call = self.function(node, [*parameters, *cells], partial(self.value, node), own)
        return call(*arguments, *map(self.read, cells))

    def _allowed(self, node: x.If) -> Value:
        """The metered copy runs only once the allowance is spent, so it is kept out of the way."""
        code, result, spent, after = self.code, self.code.slot(), self.code.name(), self.code.name()
        code.leave(code.negate(self.test(node.test)), spent, rarely=True)
        code.set(result, self.value(node.then))
        code.jump(after)
        code.place(spent)
        self.cold, was_cold = True, self.cold
        code.set(result, self._call(node.otherwise, (), []))
        self.cold = was_cold
        code.place(after)
        return code.get(result)

    def _if(self, node: x.If) -> Value:
        test = self.test(node.test)
        return self.choose(
            test,
            lambda: self.value(node.then),
            lambda: self.value(node.otherwise),
            small=node.size - node.test.size <= BRANCHLESS_SIZE,
        )

    def _binary(self, node: x.Binary) -> Value:
        code, op = self.code, node.op
        if op in COMPARISONS:
            short = self._holds(node) if op in ("==", "!=") else boards.reaches(self, node)
            if short is not None:
                return short
            return code.compare(
                COMPARISONS[op],
                self._compared(node.left, node.right),
                self._compared(node.right, node.left),
            )
        left, right = self.value(node.left), self.value(node.right)
        if op in ARITHMETIC:
            return self.calculate(op, left, right, node.site)
        if isinstance(right, int):
            right = right or 1  # 0 only in code that never runs
            if isinstance(left, int):
                return code.add(OPERATORS[op](left, right))
        if self.speculating and not (isinstance(right, int) and right > 0):
            raise Unsuitable
        if node.left.low >= 0 and node.right.low >= 0:
            return code.op("udiv" if op == "//" else "urem", left, right)
        # LLVM rounds towards 0, which is one too high if the remainder's sign is the wrong one.
        rest = code.op("srem", left, right)
        opposed = code.compare("slt", code.op("xor", rest, right), 0)
        wrong = code.both(code.compare("ne", rest, 0), opposed)
        if op == "%":
            return code.add(rest, code.select(wrong, right, 0))
        return code.sub(code.op("sdiv", left, right), wrong)

    def _compared(self, node: x.Expr, other: x.Expr) -> Value:
        enough = paths.count_past(self, node, other.value) if isinstance(other, x.Const) else None
        return self.value(node) if enough is None else enough

    def _holds(self, node: x.Binary) -> Value | None:
        """Compares a cell that is kept in masks by testing one bit."""
        for cell, other in ((node.left, node.right), (node.right, node.left)):
            if isinstance(cell, x.Load) and self.storage.masked(cell.var):
                if cell is node.left:
                    index, value = self.value(cell.index), self.value(other)
                else:
                    value, index = self.value(other), self.value(cell.index)
                equal = self.storage.holds(cell.var, index, value)
                return equal if node.op == "==" else self.code.negate(equal)
        return None
