"""IR expressions. Each gives one 64-bit integer, and only `Random` and `Charge` have effects.

Operands are evaluated left to right. Make nodes with `build`, which fills in `Expr`'s facts.
Nodes may be shared. An index is always in range: where that was not provable, it holds a `Check`.
"""

from __future__ import annotations

from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Literal, NamedTuple

from interpreter.diagnostics import Span
from interpreter.limits import call_charge
from interpreter.program import bodies

LARGEST = 2**63 - 1  # a result beyond ±LARGEST is an overflow
NO_NUMBER = -(2**63)

# (columns right, rows up), ordered so that a cell's neighbours come in ascending order.
# Direction 7 - d is the opposite of d.
DIRECTIONS = ((-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1))


def within_64_bits(low: int, high: int) -> tuple[int, int]:
    """Cuts down a range that came from a worst case, such as the rows of a huge loop."""
    return max(low, NO_NUMBER), min(high, LARGEST)


class Site(NamedTuple):
    """A place where play can go wrong. `$value` in the message stands for the value at fault."""

    span: Span
    message: str
    hint: str = ""


Role = Literal["state", "local", "counter", "memory", "stream", "budget"]


@dataclass(eq=False, repr=False, slots=True)
class Var:
    """`size` cells of memory from `offset`. Whatever is read from them lies in `low..high`.

    `state` is the position, with the `local`s that are live at a decision. A local is always
    written before it is read. The other roles lie beside the position. A `budget` is filled up to
    `high` at each move and draw, and also by a `Let` or `Bind` of it.
    """

    name: str
    role: Role
    offset: int
    size: int
    low: int
    high: int

    def __post_init__(self) -> None:
        self.low, self.high = within_64_bits(self.low, self.high)


@dataclass(frozen=True)
class Board:
    """Cell number = row * columns + column, both from 0. A hex board lacks directions 0 and 7."""

    columns: int
    rows: int
    hexagonal: bool = False

    @property
    def directions(self) -> tuple[int, ...]:
        return (1, 2, 3, 4, 5, 6) if self.hexagonal else tuple(range(8))

    @property
    def touching(self) -> tuple[int, ...]:
        """The directions in which cells share a side."""
        return self.directions if self.hexagonal else (1, 3, 4, 6)

    @cached_property
    def steps(self) -> tuple[int, ...]:
        """At `cell * 8 + direction`: the next cell that way, or -1."""
        return tuple(
            (row + up) * self.columns + column + right
            if d in self.directions
            and 0 <= column + right < self.columns
            and 0 <= row + up < self.rows
            else -1
            for row in range(self.rows)
            for column in range(self.columns)
            for d, (right, up) in enumerate(DIRECTIONS)
        )


@dataclass(eq=False, repr=False, slots=True)
class Expr:
    """What is known of every expression without running it."""

    low: int = field(init=False)
    high: int = field(init=False)
    reads: frozenset[Var] = field(init=False)  # not those it binds itself
    size: int = field(init=False)  # operations, with shared nodes written out
    depth: int = field(init=False)
    cost: int = field(init=False)  # loop steps at worst
    may_fault: bool = field(init=False)


@dataclass(eq=False, repr=False, slots=True)
class Const(Expr):
    value: int


@dataclass(eq=False, repr=False, slots=True)
class Load(Expr):
    var: Var
    index: Expr
    is_size: bool = False  # of a pile or list, which everyone sees


@dataclass(eq=False, repr=False, slots=True)
class Lookup(Expr):
    table: tuple[int, ...]
    index: Expr


Op = Literal["+", "-", "*", "//", "%", "min", "max", "==", "!=", "<", "<="]


@dataclass(eq=False, repr=False, slots=True)
class Binary(Expr):
    """`//` and `%` round down, and their divisor is never 0. `site` is set if it may overflow."""

    op: Op
    left: Expr
    right: Expr
    site: Site | None


@dataclass(eq=False, repr=False, slots=True)
class If(Expr):
    """Evaluates one branch only. `a and b` is `If(a, b, 0)`, `a or b` is `If(a, 1, b)`."""

    test: Expr
    then: Expr
    otherwise: Expr


@dataclass(eq=False, repr=False, slots=True)
class Check(Expr):
    """`value` if it lies in `least..most`, else a fault."""

    value: Expr
    least: int
    most: int
    site: Site


@dataclass(eq=False, repr=False, slots=True)
class Let(Expr):
    var: Var
    value: Expr
    body: Expr


FoldOp = Literal["any", "sum", "min", "max", "first", "last", "distinct"]


@dataclass(eq=False, repr=False, slots=True)
class Fold(Expr):
    """Combines `value` over the rows of `clauses`, and gives `empty` if there is no row.

    `any` is 1 if there is a row, and ignores `value`. It and `first` stop at the first row, and
    `distinct` at the first repeat. `site` is set if a `sum` may overflow.
    """

    op: FoldOp
    clauses: tuple[Clause, ...]
    value: Expr
    empty: int
    site: Site | None


@dataclass(eq=False, repr=False, slots=True)
class Line(Expr):
    """The longest straight run through `cell` of cells equal to it, in `var` from `base` on."""

    board: Board
    var: Var
    base: Expr
    cell: Expr


@dataclass(eq=False, repr=False, slots=True)
class Fits(Expr):
    """Whether the cell's `Group` has a layout with `value` there that keeps its other set cells."""

    var: Var
    index: Expr
    value: Expr


@dataclass(eq=False, repr=False, slots=True)
class Random(Expr):
    """`below(bound)` from a bot's stream. The bound is at least 1."""

    stream: Var
    bound: Expr


@dataclass(eq=False, repr=False, slots=True)
class Charge(Expr):
    """Takes `amount` from the budget and gives 1. If too little is left it faults, or else gives 0.

    Only `lower` makes these. Each counts as a possible fault, so that none is moved or left out.
    """

    budget: Var
    amount: int
    site: Site | None


@dataclass(eq=False, repr=False, slots=True)
class Function:
    """An expression that is compiled once. It may read any variable, but never applies itself.

    The other fields sum the body up, with the functions that it applies written out.
    """

    name: str
    parameters: tuple[Var, ...]
    body: Expr
    reads: frozenset[Var] = field(init=False)  # not its parameters
    size: int = field(init=False)
    depth: int = field(init=False)
    charge: int = field(init=False)  # loop steps for its calls: see `call_charge`
    unpaid: int = field(init=False)
    callees: tuple[Function, ...] = field(init=False)

    def __post_init__(self) -> None:
        callees: dict[Function, None] = {}

        @cache
        def measure(node: Expr) -> tuple[int, int, int]:
            """The size, the depth, and the most unpaid calls on one way through."""
            parts = [measure(child) for child in children(node)]
            if isinstance(node, Apply):
                callees[callee := node.function] = None
                parts.append((callee.size, callee.depth, callee.unpaid))
            sizes, depths, calls = zip((0, 0, 0), *parts, strict=True)
            skipped = min(calls[-2:]) if isinstance(node, If) else 0
            levels = 1 + len(node.clauses) if isinstance(node, Fold) else 1
            return 1 + sum(sizes), levels + max(depths), sum(calls) - skipped

        self.size, self.depth, calls = measure(self.body)
        self.charge, self.unpaid = call_charge(1 + calls)
        self.reads, self.callees = self.body.reads - set(self.parameters), tuple(callees)

    def callees_first(self, done: Container[Function]) -> Iterator[Function]:
        """This and what it applies, without recursion. The caller adds each to `done` in turn."""
        waiting = [self]
        while waiting:
            if waiting[-1] in done:
                waiting.pop()
            elif missing := [each for each in waiting[-1].callees if each not in done]:
                waiting += missing
            else:
                yield waiting.pop()


@dataclass(eq=False, repr=False, slots=True)
class Apply(Expr):
    """Evaluates all the arguments, then sets the parameters, and gives the body's value.

    Its `size`, `depth` and `children` leave the body out.
    """

    function: Function
    arguments: tuple[Expr, ...]


@dataclass(eq=False, repr=False, slots=True)
class Do(Expr):
    """Runs `body`, evaluates `result`, and puts `restores` back as they were, even on a fault.

    All else that it writes are locals of its own. If it is the value of a `Bind`, the clauses
    after that may read the ones that it `gives`.
    """

    body: bodies.Body
    result: Expr
    restores: tuple[Var, ...]
    gives: tuple[Var, ...]


# Every kind of `Expr`, so that a match can be shown to miss none.
_Plain = Const | Load | Lookup | Binary | If | Check | Let
Node = _Plain | Fold | Line | Fits | Random | Charge | Apply | Do

# Clauses nest from first to last, like those of a comprehension. Each pass through the last is a
# row. A clause evaluates its operands once, on entry.


@dataclass(eq=False, repr=False, slots=True)
class Range:
    """`var` takes `first` to `last`, both included."""

    var: Var
    first: Expr
    last: Expr


class Hull(Range):
    """Only spares passes: a test that follows would refuse the values outside it anyway."""

    __slots__ = ()


@dataclass(eq=False, repr=False, slots=True)
class Walk:
    """`var` takes the cells after `start` in one direction, up to the edge or `most` of them."""

    var: Var
    board: Board
    start: Expr
    direction: Expr
    most: int


@dataclass(eq=False, repr=False, slots=True)
class Flood:
    """`var` takes, ascending, `start` and the equal cells that join it through `touching` sides."""

    var: Var
    board: Board
    array: Var
    base: Expr
    start: Expr


@dataclass(eq=False, repr=False, slots=True)
class Among:
    """`var` takes, ascending, those of `first` to `last` that are values of rows of `source`."""

    var: Var
    first: Expr
    last: Expr
    source: Fold


@dataclass(eq=False, repr=False, slots=True)
class Spread:
    """`var` takes `start`, the places one step from it, those two steps away, and so on.

    `far` is the number of steps. The places at one distance come in ascending order. After the last
    of them, `source` is gone through with `var` set to each in turn: its values are one step on.
    """

    var: Var
    far: Var
    start: Expr
    source: Fold


@dataclass(eq=False, repr=False, slots=True)
class Bind:
    var: Var
    value: Expr


@dataclass(eq=False, repr=False, slots=True)
class Guard:
    """Skips the row unless `test` holds."""

    test: Expr


@dataclass(eq=False, repr=False, slots=True)
class Tally:
    """`var` is how many rows passed here earlier, since the first clause was entered."""

    var: Var


@dataclass(eq=False, repr=False, slots=True)
class While:
    """Ends all the clauses, with no further row, unless `test` holds."""

    test: Expr


Loop = Range | Walk | Flood | Among | Spread
Clause = Loop | Bind | Guard | Tally | While


def operands(clause: Clause) -> tuple[Expr, ...]:
    match clause:
        case Range():
            return clause.first, clause.last
        case Walk():
            return clause.start, clause.direction
        case Flood():
            return clause.base, clause.start
        case Among():
            return clause.first, clause.last, clause.source
        case Spread():
            return clause.start, clause.source
        case Bind():
            return (clause.value,)
        case Guard() | While():
            return (clause.test,)
    return ()


def is_allowance(test: Expr) -> bool:
    """Whether it is the test of an `If` between an expression and its metered copy."""
    return isinstance(test, Charge) and test.site is None


def gives(node: Expr) -> tuple[Var, ...]:
    if isinstance(node, If) and is_allowance(node.test):
        return gives(node.then)
    return node.gives if isinstance(node, Do) else ()


def bound_by(clause: Clause) -> tuple[Var, ...]:
    if isinstance(clause, Bind):
        return clause.var, *gives(clause.value)
    if isinstance(clause, Spread):
        return clause.var, clause.far
    return () if isinstance(clause, Guard | While) else (clause.var,)


def _evaluated(step: bodies.Step) -> Iterator[Expr]:
    if isinstance(step, bodies.Guarded):
        yield step.test
    elif isinstance(step, bodies.Put):
        yield from (operand for clause in step.clauses for operand in operands(clause))
        yield from (each for _, index, value in step.stores for each in (index, value))


def children(node: Expr) -> tuple[Expr, ...]:
    match node:
        case Load() | Lookup():
            return (node.index,)
        case Binary():
            return node.left, node.right
        case If():
            return node.test, node.then, node.otherwise
        case Check():
            return (node.value,)
        case Let():
            return node.value, node.body
        case Fold():
            return (*(e for clause in node.clauses for e in operands(clause)), node.value)
        case Line():
            return node.base, node.cell
        case Fits():
            return node.index, node.value
        case Random():
            return (node.bound,)
        case Apply():
            return node.arguments
        case Do():
            return (*(e for step in bodies.walk(node.body) for e in _evaluated(step)), node.result)
    return ()
