"""Makes IR expressions, folding constants and working out ranges and costs on the way."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from typing import TypeVar, cast

from interpreter.diagnostics import Fault
from interpreter.program import bodies
from interpreter.program import expressions as x
from interpreter.program.evaluator import OPERATORS, Evaluator, Memory
from interpreter.program.expressions import LARGEST, Clause, Const, Expr, Site, Var

FOLDING_STEPS = 70_000  # dearer constants are left for run time, so that loading stays quick
FOLDING_IN_ALL = 1_000_000  # and so are all constants, once a load has worked this much on them
_folding_left: ContextVar[int | None] = ContextVar("folding_left", default=None)
_NOTHING: frozenset[Var] = frozenset()
E = TypeVar("E", bound=Expr)


@contextmanager
def folding_budget() -> Iterator[None]:
    token = _folding_left.set(FOLDING_IN_ALL)
    try:
        yield
    finally:
        _folding_left.reset(token)


def _worth_folding(steps: int) -> bool:
    left = _folding_left.get()
    if left is None or not 64 < steps <= FOLDING_STEPS:
        return steps <= FOLDING_STEPS
    _folding_left.set(left - steps)
    return steps <= left


def _with_calls(loop: x.Fold | x.Do) -> int:
    """Its steps at worst, counting the calls that play does not charge for."""
    summary = x.Function("", (), loop)
    return max(loop.cost, 1) * (summary.charge + summary.unpaid)


def _known(node: E, low: int, high: int, *, reads: Var | None = None, faults: bool = False) -> E:
    node.low, node.high = low, min(high, LARGEST)
    node.reads = frozenset((reads,)) if reads else _NOTHING
    node.size, node.depth, node.cost, node.may_fault = 1, 1, 0, faults
    for child in x.children(node):
        if child.reads:
            node.reads |= child.reads
        node.size += child.size
        node.depth = max(node.depth, child.depth + 1)
        node.cost += child.cost
        node.may_fault |= child.may_fault
    return node


@lru_cache(4096)
def const(value: int) -> Const:
    return _known(Const(int(value)), int(value), int(value))


ZERO = FALSE = const(0)
ONE = TRUE = const(1)


def name_for(value: Expr) -> Var:
    """A local that can hold the value. It has no memory, so only the native engine can bind it."""
    return Var("", "local", -1, 1, value.low, value.high)


def load(var: Var, index: Expr = ZERO, within: tuple[int, int] | None = None) -> Expr:
    """`within` narrows the range where the caller knows more than the variable does."""
    return _known(x.Load(var, index), *(within or (var.low, var.high)), reads=var)


def size(var: Var, index: Expr, capacity: int) -> Expr:
    return _known(x.Load(var, index, is_size=True), 0, capacity, reads=var)


def lookup(table: Sequence[int], index: Expr) -> Expr:
    if isinstance(index, Const):
        return const(table[index.value])
    reachable = table[max(0, index.low) : index.high + 1] or table
    low, high = min(reachable), max(reachable)
    if low == high and is_idle(index):
        return const(low)
    return _known(x.Lookup(tuple(table), index), low, high)


def is_idle(node: Expr) -> bool:
    """Whether leaving the expression out could go unnoticed."""
    return not node.may_fault and all(var.role != "stream" for var in node.reads)


def binary(op: x.Op, left: Expr, right: Expr, site: Site | None = None) -> Expr:
    if isinstance(left, Const) and op in ("+", "*", "==", "!="):
        left, right = right, left
    if isinstance(right, Const):
        if (op, right.value) in (("+", 0), ("-", 0), ("*", 1), ("//", 1)):
            return left
        if op == "-":
            return binary("+", left, const(-right.value), site)
        match left:
            case x.Binary("+", inner, Const(more), None) if op == "+" and abs(more) < 2**32:
                if abs(right.value) < 2**32:
                    return binary("+", inner, const(more + right.value), site)
            case x.Binary("+", inner, Const(more), None) if op in ("==", "!="):
                if abs(right.value - more) <= LARGEST:
                    return binary(op, inner, const(right.value - more))
    if op in ("==", "!=") and _same_cell(left, right):
        return const(op == "==")
    low, high = _bounds(op, left, right)
    overflows = op in ("+", "-", "*") and (low < -LARGEST or high > LARGEST)
    if overflows:
        low, high = (min(max(end, -LARGEST), LARGEST) for end in (low, high))
    elif low == high and is_idle(left) and is_idle(right):
        return const(low)
    site = site if overflows else None
    return _known(x.Binary(op, left, right, site), low, high, faults=site is not None)


def _same_cell(left: Expr, right: Expr) -> bool:
    match left, right:
        case x.Load(one, Const(i)), x.Load(other, Const(j)):
            return one is other and i == j
    return False


def _bounds(op: x.Op, a: Expr, b: Expr) -> tuple[int, int]:
    operate = OPERATORS[op]
    if a.low == a.high and b.low == b.high and (b.low or op not in ("//", "%")):
        return int(operate(a.low, b.low)), int(operate(a.low, b.low))
    if op in ("==", "!="):
        apart = a.high < b.low or b.high < a.low
        return (int(op == "!="), int(op == "!=")) if apart else (0, 1)
    if op == "%":
        return min(0, b.low + 1), max(0, b.high - 1)
    if op == "//" and b.low <= 0 <= b.high:
        return -max(-a.low, a.high), max(-a.low, a.high)
    corners = [int(operate(p, q)) for p in (a.low, a.high) for q in (b.low, b.high)]
    return min(corners), max(corners)


def plus(left: Expr, right: Expr | int) -> Expr:
    """A sum that the caller knows to be small, such as an address."""
    return binary("+", left, const(right) if isinstance(right, int) else right)


def times(left: Expr, right: int) -> Expr:
    return binary("*", left, const(right))


def equal(left: Expr, right: Expr) -> Expr:
    return binary("==", left, right)


def choose(test: Expr, then: Expr, otherwise: Expr) -> Expr:
    if isinstance(test, Const):
        return then if test.value else otherwise
    match then, otherwise:
        case Const(1), Const(0):
            return test
    low, high = min(then.low, otherwise.low), max(then.high, otherwise.high)
    node = _known(x.If(test, then, otherwise), low, high)
    node.cost -= min(then.cost, otherwise.cost)
    return node


def both(left: Expr, right: Expr) -> Expr:
    return choose(left, right, FALSE)


def either(left: Expr, right: Expr) -> Expr:
    return choose(left, TRUE, right)


def negate(test: Expr) -> Expr:
    match test:
        case x.Binary("==", inner, Const(0)) if (inner.low, inner.high) == (0, 1):
            return inner
        case x.Binary("==" | "!=" as op, left, right):
            return binary("!=" if op == "==" else "==", left, right)
        case x.Binary("<" | "<=" as op, left, right) if is_idle(test):
            return binary("<=" if op == "<" else "<", right, left)
    return equal(test, FALSE)


def check(value: Expr, least: int, most: int, site: Site) -> Expr:
    least, most = x.within_64_bits(least, most)
    if least <= value.low and value.high <= most:
        return value
    low, high = max(least, value.low), min(most, value.high)
    if low > high:  # it always faults, so any range within the demanded one is true
        low = high = least
    return _known(x.Check(value, least, most, site), low, high, faults=True)


def require(test: Expr, site: Site, then: Expr) -> Expr:
    """`then`, but a fault unless `test` holds."""
    return choose(check(test, 1, 1, site), then, const(then.low))


def let(var: Var, value: Expr, body: Expr) -> Expr:
    node = _known(x.Let(var, value, body), body.low, body.high)
    node.reads -= {var}
    return node


def apply(function: x.Function, arguments: Sequence[Expr]) -> Expr:
    """Each argument must lie in its parameter's range."""
    body = function.body
    node = _known(x.Apply(function, tuple(arguments)), body.low, body.high, faults=body.may_fault)
    node.reads |= function.reads
    node.cost += body.cost + function.charge
    return node


def line(board: x.Board, var: Var, base: Expr, cell: Expr) -> Expr:
    node = _known(x.Line(board, var, base, cell), 1, max(board.columns, board.rows), reads=var)
    node.cost += 4 * node.high
    return node


def fits(var: Var, index: Expr, value: Expr) -> Expr:
    node = _known(x.Fits(var, index, value), 0, 1, reads=var)
    node.cost += var.size
    return node


def random(stream: Var, bound: Expr) -> Expr:
    return _known(x.Random(stream, bound), 0, bound.high - 1, reads=stream)


def charge(budget: Var, amount: int, site: Site | None) -> Expr:
    return _known(x.Charge(budget, min(amount, LARGEST), site), 0, 1, reads=budget, faults=True)


def passes(clause: Clause) -> int:
    """At most how many values a clause gives each time it is entered."""
    match clause:
        case x.Range() | x.Among():
            return max(0, clause.last.high - clause.first.low + 1)
        case x.Walk():
            return clause.most
        case x.Flood():
            return clause.board.columns * clause.board.rows
        case x.Spread():
            return clause.var.high + 1
    return 1


def extent(clauses: Iterable[Clause], each: int = 0) -> tuple[int, int]:
    """At most how many rows there are, and how many loop steps they take at `each` more a row."""
    rows, steps = 1, 0
    for clause in clauses:
        steps += rows * sum(operand.cost for operand in x.operands(clause))
        if isinstance(clause, x.Spread):
            steps += rows * clause.var.high * clause.source.cost
        if isinstance(clause, x.Loop):
            rows *= passes(clause)
            steps += rows
    return rows, steps + rows * each


def free(clauses: Iterable[Clause], *values: Expr) -> frozenset[Var]:
    """The variables that the clauses and values read and do not bind."""
    reads: set[Var] = set().union(*(value.reads for value in values))
    bound: set[Var] = set()
    for clause in clauses:
        reads.update(*(operand.reads for operand in x.operands(clause)))
        if isinstance(clause, x.Flood):
            reads.add(clause.array)
        bound.update(x.bound_by(clause))
    return frozenset(reads - bound)


def separate(clauses: Sequence[Clause]) -> tuple[Clause, ...]:
    """The clauses with a guard for each side of an `and`, so that each can be used alone."""
    found: list[Clause] = []
    waiting = list(reversed(clauses))
    while waiting:
        match waiting.pop():
            case x.Guard(x.If(left, right, x.Const(0))):
                waiting += [x.Guard(right), x.Guard(left)]
            case clause:
                found.append(clause)
    return tuple(found)


def _fold(
    op: x.FoldOp, clauses: Sequence[Clause], value: Expr, empty: int, site: Site | None
) -> x.Fold:
    clauses = tuple(c for c in clauses if not (isinstance(c, x.Guard) and is_true(c.test)))
    rows, cost = extent(clauses, value.cost)
    if op in ("any", "distinct"):
        low, high, empty = 0, 1, int(op == "distinct")
    elif op == "sum":
        low, high = min(0, value.low * rows), max(0, value.high * rows)
    else:
        low, high = min(value.low, empty), max(value.high, empty)
    if op == "sum" and (low < -LARGEST or high > LARGEST):
        low, high = max(low, -LARGEST), min(high, LARGEST)
    else:
        site = None
    node = _known(x.Fold(op, clauses, value, empty, site), low, high, faults=site is not None)
    node.reads, node.cost = free(clauses, value), cost
    node.depth += len(clauses)
    return node


def fold(
    op: x.FoldOp,
    clauses: Sequence[Clause],
    value: Expr = ONE,
    empty: int = 0,
    site: Site | None = None,
) -> Expr:
    return _folded(_fold(op, clauses, value, empty, site))


def source(clauses: Sequence[Clause], value: Expr) -> x.Fold:
    """The rows for an `Among` or a `Spread`."""
    return _fold("last", clauses, value, value.low, None)


def do(body: bodies.Body, result: Expr, restores: tuple[Var, ...], gives: tuple[Var, ...]) -> Expr:
    node = _known(x.Do(body, result, restores, gives), result.low, result.high)
    reads = set(result.reads)
    for step in bodies.walk(body):
        node.size += 1
        if isinstance(step, bodies.Guarded):
            reads |= step.test.reads
        elif isinstance(step, bodies.Put):
            reads |= free(step.clauses, *(each for _, *parts in step.stores for each in parts))
    node.reads = frozenset(reads.difference(bodies.written(body)).union(restores))
    cost, depth = _work(body)
    node.cost, node.depth = cost + result.cost, node.depth + depth
    node.may_fault |= node.cost >= bodies.ENDLESS
    return node if gives else _folded(node)


def _work(body: bodies.Body) -> tuple[int, int]:
    """The loop steps at worst, and how deeply the statements nest."""
    total = deepest = 0
    for step in reversed(body):
        cost = depth = 0
        match step:
            case bodies.Put(clauses, stores):
                cost = extent(clauses, sum(index.cost + v.cost for _, index, v in stores))[1]
            case bodies.Guarded(test, inner):
                cost, depth = _work(inner)
                if inner and isinstance(inner[-1], bodies.Exit):  # then nothing after it runs
                    cost = max(cost - total, 0)
                cost += test.cost
            case bodies.Part(_, inner, most, paid):
                cost, depth = _work(inner)
                cost = paid or ((cost + 1) * most if most else cost)
        total, deepest = total + cost, max(deepest, depth + 1)
    return total, deepest


def _folded(node: x.Fold | x.Do) -> Expr:
    if not node.reads and _worth_folding(max(_with_calls(node), node.size)):
        try:
            return const(Evaluator().value(node)(_scratch()))
        except Fault:
            pass  # it may lie on a path that play never takes
    return node


def is_true(test: Expr) -> bool:
    return isinstance(test, Const) and test.value == 1


def constants(clauses: Sequence[Clause], value: Expr) -> list[int] | None:
    """The value in each row, if that is the same in every position and quick to find."""
    if free(clauses, value):
        return None
    whole = _known(x.Fold("last", tuple(clauses), value, 0, None), 0, 0)
    whole.cost = extent(clauses, value.cost)[1]
    if not _worth_folding(_with_calls(whole)):
        return None
    evaluator, memory = Evaluator(), _scratch()
    try:
        return [int(evaluator.value(value)(memory)) for _ in evaluator.rows(clauses)(memory)]
    except Fault:
        return None


def tabulate(value: Expr, var: Var) -> Expr:
    """The expression as a table, if `var` is all that it reads."""
    if value.reads != {var}:
        return value
    table = constants([x.Range(var, const(var.low), const(var.high))], value)
    return value if table is None else lookup(table, plus(load(var), -var.low))


def _scratch() -> Memory:
    return cast(Memory, defaultdict(int))
