"""Writes the code for an IR expression.

Random play defeats branch prediction, so the emitter likes to work things out before it knows that
they are needed. While it is `speculating`, the facts that tests had established may not hold: it
clamps what it uses as an index, and gives up on whatever could fault or draw.
"""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from interpreter.limits import Limits
from interpreter.native import boards, folds
from interpreter.native.code import Unsuitable, Value
from interpreter.native.fits import Fitting
from interpreter.native.lane_values import COMPARISONS
from interpreter.native.module import Module
from interpreter.native.storage import Storage
from interpreter.native.streams import Streams
from interpreter.program import expressions as x
from interpreter.program.expressions import NO_NUMBER, Expr, Site, Var
from interpreter.program.machine import Program
from interpreter.program.meaning import OPERATORS

T = TypeVar("T")

# Past these, the rest of a program is written plainly, so that compiling stays quick.
EFFORT = 150_000
LAVISH_LINES = 20_000
BRANCHLESS_SIZE, BRANCHLESS_LINES = 40, 60
INLINE_SIZE = 400  # operations; a larger function is written once, and called
FRAMES = 10_000
_WRITING = threading.Lock()  # the recursion limit is a setting of the whole process

_ARITHMETIC = {"+": "add", "-": "sub", "*": "mul", "min": "smin", "max": "smax"}


@contextmanager
def deep_recursion() -> Iterator[None]:
    """Each level of an expression takes the emitter several frames."""
    with _WRITING:
        usual = sys.getrecursionlimit()
        sys.setrecursionlimit(max(usual, FRAMES))
        try:
            yield
        finally:
            sys.setrecursionlimit(usual)


class Emitter:
    def __init__(self, module: Module, program: Program) -> None:
        self.module, self.code, self.limits = module, module.code, program.limits
        self.storage = Storage(module, program)
        self.fitting = Fitting(module, self.storage, program.layouts)
        self.streams = Streams(module, program.players + 1)
        self.bound: dict[Var, Value] = {}  # variables whose value is at hand
        self.speculating = False
        self.copies = 1  # how often unrolled loops repeat what is being written
        self._seats = {bot.stream: bot.seat for bot in program.bots}
        self._functions: dict[x.Function, Callable[..., Value]] = {}
        self._effort = 0
        self._plain: dict[Expr, bool] = {}

    @property
    def lavish(self) -> bool:
        """Whether there is still time to spend on making the code quick."""
        return self._effort < EFFORT and self.code.length < LAVISH_LINES

    def exert(self, effort: int = 1) -> None:
        self._effort += effort
        if self.speculating and not self.lavish:
            raise Unsuitable

    def attempt(self, write: Callable[[], T], lines: int, branches: bool = True) -> T | None:
        """Writes speculative code, or takes it back if it proves unsuitable or too long."""
        if not self.lavish:
            return None
        code, mark, blocks = self.code, self.code.mark(), self.code.blocks
        before = self.speculating, self.copies
        self.speculating = True
        try:
            result = write()
            if code.mark() - mark <= lines and (branches or code.blocks == blocks):
                return result
        except (Unsuitable, RecursionError):
            pass
        finally:
            self.speculating, self.copies = before
        self._effort += code.mark() - mark
        code.undo(mark)
        return None

    def fault(self, test: Value, site: Site, value: Value = 0) -> None:
        if self.speculating and test != 0:
            raise Unsuitable
        self.module.fault(test, site, value)

    def read(self, var: Var) -> Value:
        return self.bound[var] if var in self.bound else self.storage.load(var)

    def bind(self, var: Var, node: Expr) -> None:
        self.bound[var] = self.inside(node, var.low, var.high)
        if var.role == "budget":
            self.storage.store(var, 0, self.bound[var])

    def inside(self, node: Expr, low: int, high: int) -> Value:
        """The value, which is sure to lie in the range even while speculating."""
        value = self.value(node)
        if self.speculating and not (low <= node.low and node.high <= high and self.plain(node)):
            return self.code.clamp(value, low, high)
        return value

    def plain(self, node: Expr) -> bool:
        """Whether the node's range holds wherever it is evaluated."""
        if node not in self._plain:
            narrowed = isinstance(node, x.Load) and (
                node.low > node.var.low or node.high < node.var.high
            )
            body = [node.function.body] if isinstance(node, x.Apply) else []
            self._plain[node] = not narrowed and all(map(self.plain, [*x.children(node), *body]))
        return self._plain[node]

    def test(self, node: Expr) -> Value:
        return self.code.compare("ne", self.value(node), 0)

    def value(self, node: Expr) -> Value:
        code = self.code
        self.exert()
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
        raise AssertionError(node)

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

    def inlines(self, function: x.Function) -> bool:
        return function.size <= INLINE_SIZE and self.lavish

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
            if function.charge:
                self.module.poll()
            return self.value(function.body)

        if function not in self._functions:
            variables, outer = [*function.parameters, *cells], (self.bound, self.copies)
            self._functions[function] = self.module.function(len(variables), body)
            self.bound, self.copies = outer
        return self._functions[function](*arguments, *map(self.read, cells))

    def _if(self, node: x.If) -> Value:
        test = self.test(node.test)
        return self.choose(
            test,
            lambda: self.value(node.then),
            lambda: self.value(node.otherwise),
            small=node.size - node.test.size <= BRANCHLESS_SIZE,
        )

    def choose(
        self, test: Value, then: Callable[[], Value], otherwise: Callable[[], Value], small: bool
    ) -> Value:
        """One of two values, without a branch if both are cheap."""
        code = self.code
        if isinstance(test, int):
            return then() if test else otherwise()

        def both() -> Value:
            return code.select(test, then(), otherwise())

        if small and self.speculating:
            return both()
        if small and (value := self.attempt(both, BRANCHLESS_LINES, branches=False)) is not None:
            return value
        result, after = code.slot(), code.name()
        for _ in code.when(test):
            code.set(result, then())
            code.jump(after)
        code.set(result, otherwise())
        code.place(after)
        return code.get(result)

    def _binary(self, node: x.Binary) -> Value:
        code, op = self.code, node.op
        if op in COMPARISONS:
            short = self._holds(node) if op in ("==", "!=") else boards.reaches(self, node)
            if short is not None:
                return short
        left, right = self.value(node.left), self.value(node.right)
        if op in COMPARISONS:
            return code.compare(COMPARISONS[op], left, right)
        if op in _ARITHMETIC:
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

    def calculate(self, op: x.Op, left: Value, right: Value, site: Site | None) -> Value:
        code, name = self.code, _ARITHMETIC[op]
        if site is None:
            return code.op(name, left, right)
        if isinstance(left, int) and isinstance(right, int):
            self.fault(int(abs(OPERATORS[op](left, right)) > x.LARGEST), site)
            return code.op(name, left, right)
        pair = code.pure(
            f"call {{i64, i1}} @llvm.s{name}.with.overflow.i64(i64 {left}, i64 {right})"
        )
        result, flag = (code.pure(f"extractvalue {{i64, i1}} {pair}, {i}") for i in (0, 1))
        self.fault(code.either(code.truth(flag), code.compare("eq", result, NO_NUMBER)), site)
        return result
