"""Writes the code for each kind of IR expression."""

from __future__ import annotations

from collections.abc import Callable
from typing import assert_never, cast

from interpreter.limits import Limits
from interpreter.native import boards, bodies, folds
from interpreter.native.code import Unsuitable, Value
from interpreter.native.emitter import ARITHMETIC, COMPARISONS, Emitter
from interpreter.native.module import Module
from interpreter.program import expressions as x
from interpreter.program.evaluator import OPERATORS
from interpreter.program.machine import Program

BRANCHLESS_SIZE = 40


class ExpressionEmitter(Emitter):
    def __init__(self, module: Module, program: Program) -> None:
        super().__init__(module, program)
        self._seats = {bot.stream: bot.seat for bot in program.bots}
        self._functions: dict[x.Function, Callable[..., Value]] = {}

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
            case x.Check(_, least, most):
                value = self.value(node.value)
                beyond = code.compare("ult", most - least, code.sub(value, least))
                self.fault(1 if least > most else beyond, node.site, value)
                return code.clamp(value, node.low, node.high) if isinstance(value, int) else value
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
        if self.inlines(function):
            self.bound.update(zip(function.parameters, arguments, strict=True))
            return self.value(function.body)
        if self.speculating:
            raise Unsuitable
        # A single cell may be bound here and stored nowhere, so it goes along as an argument.
        cells = [var for var in function.reads if var.size == 1 and var.role != "stream"]
        cells.sort(key=lambda var: var.offset)

        def body(values: list[str]) -> Value:
            self.bound, self.copies = dict(zip(variables, values, strict=True)), 1
            self.module.poll()
            return self.value(function.body)

        if function not in self._functions:
            variables, outer = [*function.parameters, *cells], (self.bound, self.copies)
            self._functions[function] = self.module.function(len(variables), body)
            self.bound, self.copies = outer
        return self._functions[function](*arguments, *map(self.read, cells))

    def _allowed(self, node: x.If) -> Value:
        """The metered copy runs only once the allowance is spent, so it is kept short."""
        code, result, spent, after = self.code, self.code.slot(), self.code.name(), self.code.name()
        code.leave(code.negate(self.test(node.test)), spent, rarely=True)
        code.set(result, self.value(node.then))
        code.jump(after)
        code.place(spent)
        self.cold = True
        code.set(result, self.value(node.otherwise))
        self.cold = False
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
        left, right = self.value(node.left), self.value(node.right)
        if op in COMPARISONS:
            return code.compare(COMPARISONS[op], left, right)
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

    def _holds(self, node: x.Binary) -> Value | None:
        """Compares a cell that is kept in masks by testing one bit."""
        for cell, other in ((node.left, node.right), (node.right, node.left)):
            if isinstance(cell, x.Load) and (masks := self.storage.masks(cell.var)):
                if cell is node.left:
                    index, value = self.value(cell.index), self.value(other)
                else:
                    value, index = self.value(other), self.value(cell.index)
                equal = self.code.bit(self.code.pick(masks, value), index)
                return equal if node.op == "==" else self.code.negate(equal)
        return None
