"""What lanes can tell of a test that they cannot work out whole.

In Go a point may be played if it has a free neighbour, or else if a trial shows so. The first half
is a few shifts for the whole board, and leaves only a handful of points for the trial. So the parts
of a test are judged one by one, and combined in three-valued logic.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from interpreter.native.llvm.code import ALL, Unsuitable, Value
from interpreter.native.writers.emitter import MASK_LINES
from interpreter.native.writers.lanes import FUNCTION_SIZE, Lanes
from interpreter.program import build
from interpreter.program import expressions as x

SKIPPED_SIZE = 60  # operations; a larger arm is worth a branch


class Verdict(NamedTuple):
    """Lanes. In a `risky` one the test may fault or have an effect, so the others do not count."""

    sure: Value
    maybe: Value
    risky: Value = 0


YES, NO = Verdict(ALL, ALL), Verdict(0, 0)


def judge(lanes: Lanes, node: x.Expr, active: int) -> Verdict:
    if not active:
        return NO
    found = lanes.e.attempt(lambda: _judge(lanes, node, active), MASK_LINES)
    return found or Verdict(0, ALL, 0 if build.is_idle(node) else ALL)


def _judge(lanes: Lanes, node: x.Expr, active: int) -> Verdict:
    match node if lanes.varies(node) else None:
        case x.If(test, then, otherwise):
            if not lanes.varies(test) and node.size - test.size > SKIPPED_SIZE:
                return _branch(lanes, test, then, otherwise, active)
            return _blend(
                lanes,
                judge(lanes, test, active),
                lambda some: judge(lanes, then, active & some),
                lambda some: judge(lanes, otherwise, active & some),
            )
        case x.Binary("==", x.If() | x.Fold("any") | x.Let() | x.Apply() as inner, x.Const(0)):
            sure, maybe, risky = judge(lanes, inner, active)
            return Verdict(lanes.m.flip(maybe), lanes.m.flip(sure), risky)
        case x.Let(var, value, body):

            def bind() -> Value:
                lanes.bind(var, value, active)
                return 0

            risky = _doubting(lanes, value, bind).risky
            found = judge(lanes, body, active)
            return found._replace(risky=lanes.m.either(risky, found.risky))
        case x.Apply(function) as call if function.size <= FUNCTION_SIZE:
            lanes.enter(call, active)
            return judge(lanes, function.body, active)
        case x.Fold("any", clauses) as fold:
            whole = partial(_doubting, lanes, fold, partial(_at_once, lanes, fold, active))
            if verdict := lanes.e.attempt(whole, MASK_LINES):
                return verdict
            if not any(isinstance(clause, x.While) for clause in clauses):
                return _any(lanes, clauses, active)
    return _doubting(lanes, node, lambda: lanes.test(node, active))


def _at_once(lanes: Lanes, fold: x.Fold, active: int) -> Value:
    if (whole := lanes.at_once(fold, active)) is None:
        raise Unsuitable
    return lanes.mask(whole, active)


def _exact(mask: Value) -> Verdict:
    return Verdict(mask, mask)


def _doubting(lanes: Lanes, node: x.Expr, write: Callable[[], Value]) -> Verdict:
    """If a check that all lanes share should fail, they are all risky."""
    if not node.may_fault:
        return _exact(write())
    with lanes.e.doubting() as doubt:
        mask = write()
    return Verdict(mask, mask, lanes.m.every(lanes.code.get(doubt)))


Arm = Callable[[int], Verdict]  # is told which lanes may come that way


def _blend(lanes: Lanes, test: Verdict, then: Arm, otherwise: Arm) -> Verdict:
    m = lanes.m
    fails, may_fail = m.flip(test.maybe), m.flip(test.sure)
    a = then(m.ones(test.maybe)) if m.ones(test.maybe) & lanes.all else NO
    b = otherwise(m.ones(may_fail)) if m.ones(may_fail) & lanes.all else NO
    agreed = 0 if test.sure == test.maybe else m.both(a.sure, b.sure)
    return Verdict(
        m.either(m.both(test.sure, a.sure), m.both(fails, b.sure), agreed),
        m.either(m.both(test.maybe, a.maybe), m.both(may_fail, b.maybe)),
        m.either(test.risky, m.both(test.maybe, a.risky), m.both(may_fail, b.risky)),
    )


def _branch(lanes: Lanes, test: x.Expr, then: x.Expr, otherwise: x.Expr, active: int) -> Verdict:
    """All lanes go the same way, so the other arm is skipped."""
    e, m, code, holds = lanes.e, lanes.m, lanes.code, list[Value]()

    def decide() -> Value:
        holds.append(e.test(test))
        return 0

    risky = _doubting(lanes, test, decide).risky
    slots, arms = [m.slot(0) for _ in NO], list[Verdict]()
    for goes, arm in ((holds[0], then), (code.negate(holds[0]), otherwise)):
        for _ in code.when(goes):
            arms.append(judge(lanes, arm, active))
            for slot, mask in zip(slots, arms[-1], strict=True):
                m.set(slot, mask)
    if len(arms) == 1:
        return arms[0]._replace(risky=m.either(risky, arms[0].risky))
    ones = [m.ones(a) | m.ones(b) for a, b in zip(*arms, strict=True)]
    found = Verdict(*(some and m.get(slot, some) for slot, some in zip(slots, ones, strict=True)))
    maybe = found.sure if all(arm.sure == arm.maybe for arm in arms) else found.maybe
    return Verdict(found.sure, maybe, m.either(risky, found.risky))


def _any(lanes: Lanes, clauses: Sequence[x.Clause], active: int) -> Verdict:
    if not clauses or not active:
        return YES
    clause, rest = clauses[0], clauses[1:]

    def onward(test: Verdict) -> Verdict:
        return _blend(lanes, test, lambda some: _any(lanes, rest, active & some), lambda _: NO)

    if isinstance(clause, x.Guard):
        test = clause.test
        if lanes.varies(test) or build.extent(rest)[1] + _size(rest) <= SKIPPED_SIZE:
            return onward(judge(lanes, test, active))
        return _branch(lanes, test, build.fold("any", rest), build.FALSE, active)
    if isinstance(clause, x.While):
        raise Unsuitable
    found = NO
    for passing in lanes.passes(clause, active, [ALL]):
        row = onward(_exact(passing))
        found = _blend(lanes, found, lambda _: YES, lambda _, row=row: row)  # type: ignore[misc]
    return found


def _size(clauses: Sequence[x.Clause]) -> int:
    return sum(operand.size for clause in clauses for operand in x.operands(clause))
