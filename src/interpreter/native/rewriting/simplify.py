"""Rewrites expressions into ones that mean the same, and suit masks and speculation better.

The main thing is to drop each `Check` that an earlier test has settled, as in
`board[s] != none and board[s].kind == pawn`, since code that cannot fault may run for all lanes at
once. A clamp takes its place, so every range stays true even while speculating.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product
from typing import NamedTuple, TypeGuard

from interpreter.lower.gathering import alike, gathered
from interpreter.native.rewriting import filters, trials
from interpreter.native.rewriting.marking import by_parts, marked, member
from interpreter.program import bodies, build, evaluator, shapes
from interpreter.program import expressions as x
from interpreter.program.expressions import Clause, Const, Expr, Var
from interpreter.program.pruning import pruned

COMPARED_SIZE = 120  # operations; nothing is remembered of a larger expression
TABULATED_VALUES = 64
STEP_TABLE = 16_384  # entries


class Fact(NamedTuple):
    low: int
    high: int
    reads: frozenset[Var]


Facts = dict[Hashable, Fact]  # by `Simplifier._key`


class Simplifier:
    def __init__(self) -> None:
        self._keys: dict[Expr, Hashable] = {}
        self._functions: dict[x.Function, x.Function] = {}
        self._done: dict[Expr, Expr] = {}
        self._sums: dict[x.Do, dict[x.Fold, Var]] = {}  # each with what it is before the trial
        self._filtered: dict[x.Do, dict[x.Fold, Expr]] = {}
        self._instead: dict[x.Fold, Expr] = {}  # in the test of the trial at hand

    def value(self, node: Expr) -> Expr:
        if node not in self._done:
            self._done[node] = self._value(node, {})
        return self._done[node]

    def rows(self, clauses: Sequence[Clause]) -> tuple[Clause, ...]:
        before = []
        for clause in clauses:
            for trial, loop in trials.endings(clause.test) if isinstance(clause, x.Guard) else ():
                if trials.can_run(loop, trial):
                    before.append(x.Bind(var := build.name_for(loop), loop))
                    self._sums.setdefault(trial, {})[loop] = var
                elif ahead := filters.ahead_of(loop, trial):
                    before.append(ahead[0])
                    self._filtered.setdefault(trial, {})[loop] = build.both(ahead[1], loop)
        found, self._sums, self._filtered = self._rows(clauses, {})[0], {}, {}
        return *before, *found

    def _value(self, node: Expr, facts: Facts) -> Expr:
        if not node.may_fault and not node.cost:
            return node
        match node:
            case x.Load(var, index):
                return build.load(var, self._value(index, facts), (node.low, node.high))
            case x.Lookup(table, index):
                return build.lookup(table, self._value(index, facts))
            case x.Binary(op, left, right, site):
                left = self._value(left, facts)
                right = self._value(right, self._after(left, None, facts))
                shorter = _searched(op, left, right) or alike(op, left, right)
                return shorter or build.binary(op, left, right, site)
            case x.If(x.Charge(site=None), then, otherwise):
                return build.choose(node.test, self._value(then, facts), otherwise)
            case x.If(test, then, otherwise):
                test = self._value(test, facts)
                then = self._value(then, self._after(test, True, facts))
                otherwise = self._value(otherwise, self._after(test, False, facts))
                return build.choose(test, then, otherwise)
            case x.Check():
                return self._check(node, facts)
            case x.Let(var, value, body):
                value = self._value(value, facts)
                return build.let(var, value, self._value(body, self._bound(var, value, facts)))
            case x.Fold() if node in self._instead:
                return self._instead[node]
            case x.Fold():
                return self._fold(node, facts)
            case x.Apply(function, arguments):
                given = [self._value(argument, facts) for argument in arguments]
                return build.apply(self._function(function), given)
            case x.Do():
                return self._do(node, _without(facts, bodies.written(node.body)))
        return node

    def _do(self, node: x.Do, facts: Facts) -> Expr:
        body, outer = self._body(node.body, facts), self._instead
        self._instead = dict(self._filtered.get(node, {}))
        for total, before in self._sums.get(node, {}).items():
            body = trials.running(body, total, build.load(before), var := build.name_for(total))
            self._instead[total] = build.load(var)
        result, self._instead = self._value(node.result, facts), outer
        return trials.foreseen(pruned(x.Do(body, result, node.restores, node.gives), build.is_idle))

    def _function(self, function: x.Function) -> x.Function:
        for each in function.callees_first(self._functions):
            self._functions[each] = replace(each, body=self._value(each.body, {}))
        return self._functions[function]

    def _check(self, node: x.Check, facts: Facts) -> Expr:
        value = self._value(node.value, facts)
        low, high, _ = self._fact(value, facts)
        if not node.least <= low <= high <= node.most:
            return build.check(value, node.least, node.most, node.site)
        clamped = value
        if value.low < node.low:
            clamped = build.binary("max", clamped, build.const(node.low))
        if value.high > node.high:
            clamped = build.binary("min", clamped, build.const(node.high))
        if not isinstance(clamped, Const):
            self._keys[clamped] = self._key(value)
        return clamped

    def _fold(self, node: x.Fold, facts: Facts) -> Expr:
        if (check := _first_check(node)) and (made := self._check(check, facts)).may_fault:
            known = self._after(made, None, facts)
            if not self._check(check, known).may_fault:
                return build.let(build.name_for(made), made, self._fold(node, known))
        if (parts := by_parts(node) or member(node)) is not None:
            return self._value(parts, facts)
        clauses, inside = self._rows(node.clauses, facts)
        value = self._value(node.value, inside)
        if node.op == "sum" and not node.site and _is_count(value):
            clauses, value = (*clauses, *value.clauses), value.value
        found = build.fold(node.op, clauses, value, node.empty, node.site)
        match [*found.reads]:
            case [var] if var.size == 1 and var.high - var.low < TABULATED_VALUES:
                if build.is_idle(found) and found.cost <= TABULATED_VALUES:
                    return _tabulated(found, var)
        return _stepped(found) or found

    def _rows(self, clauses: Sequence[Clause], facts: Facts) -> tuple[tuple[Clause, ...], Facts]:
        found: list[Clause] = []
        for clause in clauses:
            is_range = isinstance(clause, x.Range) and build.is_idle(clause.first)
            check = _first_check(x.operands(clause)[1]) if is_range else None
            if check and (made := self._check(check, facts)).may_fault:
                found.append(x.Bind(build.name_for(made), made))
                facts = self._after(made, None, facts)
            match clause:
                case x.Guard(test) | x.While(test):
                    clause = replace(clause, test=self._value(test, facts))
                    facts = self._after(clause.test, True, facts)
                case x.Bind(var, value):
                    clause = x.Bind(var, self._value(value, facts))
                    facts = self._bound(var, clause.value, _without(facts, x.bound_by(clause)))
                case _:
                    if isinstance(clause, x.Range):
                        first, last = (self._value(end, facts) for end in x.operands(clause))
                        clause = replace(clause, first=first, last=last)
                    elif isinstance(clause, x.Walk | x.Flood | x.Spread):
                        clause = replace(clause, start=self._value(clause.start, facts))
                    facts = _without(facts, x.bound_by(clause))
                    if isinstance(clause, x.Among | x.Spread):
                        rows, inside = self._rows(clause.source.clauses, facts)
                        source = build.source(rows, self._value(clause.source.value, inside))
                        clause = replace(clause, source=source)
            found.append(clause)
        return tuple(marked(gathered(found, _is_wide))), facts

    def _body(self, body: bodies.Body, facts: Facts) -> bodies.Body:
        """No fact may be about a variable that the body writes."""
        found: list[bodies.Step] = []
        for step in body:
            match step:
                case bodies.Put(clauses, stores):
                    clauses, inside = self._rows(clauses, facts)
                    inside = _without(inside, bodies.written((step,)))
                    value = self._value
                    stores = tuple((v, value(i, inside), value(to, inside)) for v, i, to in stores)
                    step = bodies.Put(clauses, stores)
                case bodies.Guarded(test, inner):
                    test = self._value(test, facts)
                    inside = _without(self._after(test, True, facts), bodies.written(inner))
                    step = bodies.Guarded(test, self._body(inner, inside))
                case bodies.Part(_, inner):
                    step = replace(step, body=self._body(inner, facts))
            found.append(step)
        return tuple(found)

    # Facts

    def _key(self, node: Expr) -> Hashable:
        """Equal only for expressions with the same value."""
        if node not in self._keys:
            key: Hashable = node
            match node if node.size <= COMPARED_SIZE else None:
                case Const(value):
                    key = value
                case x.Check(value):
                    key = self._key(value)
                case x.Load(var, index):
                    key = var, self._key(index)
                case x.Lookup(table, index):
                    key = table, self._key(index)
                case x.Binary(op, left, right):
                    key = op, self._key(left), self._key(right)
                case x.If():
                    key = "if", *map(self._key, x.children(node))
                case x.Fold():
                    form, variables = shapes.shape(node)
                    key = form, *(var if var in node.reads else None for var in variables)
            self._keys[node] = key
        return self._keys[node]

    def _fact(self, node: Expr, facts: Facts) -> Fact:
        return (facts and facts.get(self._key(node))) or Fact(node.low, node.high, node.reads)

    def _narrowed(self, node: Expr, low: int, high: int, facts: Facts) -> Facts:
        known = self._fact(node, facts)
        if any(var.role == "stream" for var in node.reads) or isinstance(node, Const):
            return facts
        fact = Fact(max(known.low, low), min(known.high, high), node.reads)
        return facts if fact == known else {**facts, self._key(node): fact}

    def _bound(self, var: Var, value: Expr, facts: Facts) -> Facts:
        low, high, _ = self._fact(value, facts)
        facts = _without(self._after(value, None, facts), [var])
        return self._narrowed(build.load(var), low, high, facts)

    def _after(self, node: Expr, holds: bool | None, facts: Facts) -> Facts:
        """What is known once the expression has been evaluated, perhaps as a test."""
        match node:
            case x.If(left, right, Const(0)) if holds:
                return self._after(right, True, self._after(left, True, facts))
            case x.If(left, Const(1), right) if holds is False:
                return self._after(right, False, self._after(left, False, facts))
            case x.Binary("==", x.If() as inner, Const(0)) if holds is not None:
                return self._after(inner, not holds, facts)
            case x.Binary("==" | "!=" as op, left, Const(value)) if holds is not None:
                low, high, _ = self._fact(left, facts := self._after(left, None, facts))
                if holds == (op == "=="):
                    return self._narrowed(left, value, value, facts)
                return self._narrowed(left, low + (low == value), high - (high == value), facts)
            case x.Binary("<" | "<=" as op, left, right) if holds is not None:
                lesser, greater = (left, right) if holds else (right, left)
                gap = int(holds == (op == "<"))
                facts = self._narrowed(lesser, lesser.low, greater.high - gap, facts)
                return self._narrowed(greater, lesser.low + gap, greater.high, facts)
            case x.Check(value, least, most):
                return self._narrowed(value, least, most, self._after(value, None, facts))
        if node.may_fault and not isinstance(node, x.Fold):
            for part in _certain(node):
                facts = self._after(part, None, facts)
        return _without(facts, [node.var]) if isinstance(node, x.Let) else facts


def _is_wide(loop: x.Range, source: x.Fold) -> bool:
    return build.passes(loop) > 64 and not source.may_fault


def _without(facts: Facts, changed: Iterable[Var]) -> Facts:
    gone = set(changed) if facts else set()
    return {key: fact for key, fact in facts.items() if fact.reads.isdisjoint(gone)}


def _certain(node: Expr) -> Iterator[Expr]:
    """The operands that are sure to be evaluated, in order."""
    match node:
        case x.If(first) | x.Let(_, first):
            yield first
        case x.Fold(_, clauses):
            for clause in clauses:
                yield from x.operands(clause)[: 1 if isinstance(clause, x.Spread) else 2]
                is_full = isinstance(clause, x.Range) and clause.first.high <= clause.last.low
                if not is_full and not isinstance(clause, x.Bind):
                    break
        case x.Load() | x.Lookup() | x.Binary() | x.Check() | x.Apply():
            yield from x.children(node)


def _first_check(node: Expr) -> x.Check | None:
    """The check that comes before any other fault or effect, if it could come before the node."""
    if (part := next((p for p in _certain(node) if not build.is_idle(p)), None)) is None:
        return node if isinstance(node, x.Check) else None
    check = _first_check(part)
    return check if check and check.reads <= node.reads else None


def _is_count(node: Expr) -> TypeGuard[x.Fold]:
    """Whether it counts rows, and would count the same within other loops."""
    match node:
        case x.Fold("sum", clauses, Const(1)):
            return not any(isinstance(clause, x.While | x.Tally) for clause in clauses)
    return False


def _searched(op: x.Op, left: Expr, right: Expr) -> Expr | None:
    """A count that is only compared with 0 can stop at the first row."""
    match op, left, right:
        case "==" | "!=", far, Const(x.NO_NUMBER) if leads := _leads(far):
            return leads if op == "!=" else build.negate(leads)
        case ("!=", count, Const(0)) | ("<", Const(0), count) | ("<=", Const(1), count):
            wanted = True
        case ("==" | "<=", count, Const(0)) | ("<", count, Const(1)):
            wanted = False
        case _:
            return None
    match count:
        case x.Fold("sum", clauses, Const(1)) if build.is_idle(count):
            found = build.fold("any", clauses)
            return found if wanted else build.negate(found)
    return None


def _leads(far: Expr) -> Expr | None:
    """Whether a `distance` is a number, without working out which."""
    match far:
        case x.Fold("first", (x.Spread() as search, *_), x.Load(var), x.NO_NUMBER):
            return build.fold("any", far.clauses) if var is search.far else None
        case x.Do(body, result, restores, gives) if leads := _leads(result):
            return build.do(body, leads, restores, gives)
    return None


def _tabulated(node: Expr, var: Var) -> Expr:
    try:
        return build.tabulate(node, var)
    except (IndexError, ArithmeticError):  # an earlier test rules some values out
        return node


def _stepped(node: Expr) -> Expr | None:
    """The cell that lies a number of steps away, from a table."""
    match node:
        case x.Fold("first", (x.Walk() as walk, x.Tally(n), x.Guard(test)), x.Load(cell), -1) if (
            cell is walk.var
        ):
            at = build.plus(build.times(walk.start, 8), walk.direction)
        case _:
            return None
    match test:
        case x.Binary("==", x.Load(var), Const(far)) if var is n and 0 <= far < walk.most:
            return build.lookup(_ends(walk.board, far + 1)[far + 1 :: far + 3], at)
        case x.Binary("==", x.Binary("+", x.Load(var), Const(1)), steps) if var is n:
            ways = len(walk.board.steps) * (walk.most + 2)
            if build.is_idle(steps) and steps.reads.isdisjoint((n, cell)) and ways <= STEP_TABLE:
                steps = build.binary("max", steps, build.ZERO)
                steps = build.binary("min", steps, build.const(walk.most + 1))
                at = build.plus(build.times(at, walk.most + 2), steps)
                return build.lookup(_ends(walk.board, walk.most), at)
    return None


@lru_cache(64)
def _ends(board: x.Board, most: int) -> tuple[int, ...]:
    """For each cell and direction: -1, the cells 1 to `most` steps away or else -1, and -1."""
    found: list[int] = []
    for start, way in product(range(board.columns * board.rows), range(8)):
        cells = [*evaluator.walk(board, start, way, most)]
        found += [-1, *cells, *[-1] * (most + 1 - len(cells))]
    return tuple(found)
