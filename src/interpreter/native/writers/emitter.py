"""What all the writers of code share: the variables at hand, speculation, and a limit on effort.

Expressions hold loops and loops hold expressions. The writers of loops reach the expressions only
through `Emitter.value`, which `expressions` fills in, and so the imports run one way.

Random play defeats branch prediction, so the emitter likes to work things out before it knows that
they are needed. While it is `speculating`, the facts that tests had established may not hold: it
clamps what it uses as an index, and gives up on whatever could fault or draw.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Container, Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from interpreter.native.llvm.code import Unsuitable, Value
from interpreter.native.llvm.masks import MaskCode
from interpreter.native.llvm.module import Module
from interpreter.native.llvm.streams import Streams
from interpreter.native.rewriting.simplify import Simplifier
from interpreter.native.writers.fits import Fitting
from interpreter.native.writers.storage import Storage
from interpreter.program import expressions as x
from interpreter.program.evaluator import OPERATORS
from interpreter.program.expressions import NO_NUMBER, Expr, Site, Var
from interpreter.program.machine import Program

T = TypeVar("T")

# Past these, the rest of a program is written plainly, so that compiling stays quick.
EFFORT = 150_000
OPTIMISING_LINES = 24_000
BRANCHLESS_LINES = 60
MASK_LINES = 6000
UNROLLED_SIZE = 600  # operations
INLINE_SIZE = 400  # operations; a larger function is written once, and called

ARITHMETIC = {"+": "add", "-": "sub", "*": "mul", "min": "smin", "max": "smax"}
COMPARISONS = {"==": "eq", "!=": "ne", "<": "slt", "<=": "sle"}


class Emitter(ABC):
    def __init__(self, module: Module, program: Program) -> None:
        self.module, self.code, self.limits = module, module.code, program.limits
        self.storage = Storage(module, program)
        self.fitting = Fitting(module, self.storage, program.layouts)
        self.streams = Streams(module, program.players + 1)
        self.simple = Simplifier()
        self.bound: dict[Var, Value] = {}  # variables whose value is at hand
        self.flooded: dict[x.Flood, Value] = {}  # floods that stand at these cells for now
        self.tables: dict[Hashable, list[list[int]]] = {}  # that lanes have worked out
        self.speculating = False
        self.doubt: str | None = None  # a slot that a failing `Check` may set, while speculating
        self.cold = False  # whether play hardly ever runs what is being written
        self.is_small = True  # of the program, as `Flow` finds it
        self.copies = 1  # how often unrolled loops repeat what is being written
        self._effort = 0
        self._functions: dict[tuple[Hashable, bool], Callable[..., Value]] = {}
        self._inlined = Counter[x.Function]()
        self._sizes: dict[Expr, int] = {}
        self._plain: dict[Expr, bool] = {}

    @property
    def optimising(self) -> bool:
        """Whether the code is worth making quick, and there is still time to."""
        return not self.cold and self._effort < EFFORT and self.code.length < OPTIMISING_LINES

    def add_effort(self, effort: int = 1) -> None:
        self._effort += effort
        if self.speculating and not self.optimising:
            raise Unsuitable

    def attempt(self, write: Callable[[], T], lines: int, branches: bool = True) -> T | None:
        """Writes speculative code, or takes it back if it proves unsuitable or too long."""
        if not self.optimising:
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

    @contextmanager
    def doubting(self) -> Iterator[str]:
        """A new slot, which the checks that fail meanwhile set."""
        outer, self.doubt = self.doubt, (slot := self.code.slot(0))
        try:
            yield slot
        finally:
            self.doubt = outer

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

    @abstractmethod
    def value(self, expression: Expr) -> Value:
        """Writes the code for an expression."""

    @abstractmethod
    def members(self, clauses: Sequence[x.Clause], value: Expr, origin: int, m: MaskCode) -> Value:
        """Bit i tells whether `origin + i` is the value in some row."""

    def size(self, node: Expr) -> int:
        """Its operations, with those of the small functions that it applies."""
        if node not in self._sizes:
            parts = (
                (node.test, node.then)
                if isinstance(node, x.If) and x.is_allowance(node.test)
                else x.children(node)
            )
            called = node.function.size if isinstance(node, x.Apply) else 0
            self._sizes[node] = 1 + sum(map(self.size, parts)) + called * (called <= INLINE_SIZE)
        return self._sizes[node]

    def inlines(self, function: x.Function) -> bool:
        """Whether to write it out once more."""
        self._inlined[function] += function.size * (not self.speculating)
        fits = function.size <= INLINE_SIZE and self._inlined[function] <= 3 * INLINE_SIZE
        return fits and self.optimising

    def function(
        self,
        key: Hashable,
        parameters: Sequence[Var],
        write: Callable[[], Value],
        own: Callable[[], Container[str]] = set,
    ) -> Callable[..., Value]:
        """See `Module.function`. It is written the first time that this key is given."""

        def body(values: list[str]) -> Value:
            self.bound, self.copies = dict(zip(parameters, values, strict=True)), 1
            self.module.poll()
            return write()

        if (key, self.cold) not in self._functions:
            outer = self.bound, self.copies
            made = self.module.function(len(parameters), body, own, self.cold)
            self._functions[key, self.cold], (self.bound, self.copies) = made, outer
        return self._functions[key, self.cold]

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

    def calculate(self, op: x.Op, left: Value, right: Value, site: Site | None) -> Value:
        code, name = self.code, ARITHMETIC[op]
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
