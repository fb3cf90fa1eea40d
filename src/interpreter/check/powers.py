"""`a ** b`, by multiplying."""

from __future__ import annotations

from interpreter.check import enclosing
from interpreter.check.convert import quoted
from interpreter.check.expressions import overflow
from interpreter.check.scope import Scope
from interpreter.program import build as b
from interpreter.program.expressions import LARGEST, Const, Expr, Range
from interpreter.program.machine import Each, Store
from interpreter.syntax import tree as s

_BITS = 64  # past this exponent, only -1, 0 and 1 have powers that fit
_WRITTEN_OUT = 4


def power(scope: Scope, node: s.Node, base: Expr, exponent: Expr) -> Expr:
    negative = scope.site(
        node.span, f"{quoted(node)} has a negative exponent", "there are no fractions"
    )
    exponent, site = b.check(exponent, 0, LARGEST, negative), overflow(node)
    if isinstance(base, Const) and abs(base.value) > 1:
        table = [base.value**n for n in range(_BITS) if abs(base.value**n) <= LARGEST]
        return b.lookup(table, b.check(exponent, 0, len(table) - 1, site))
    if isinstance(exponent, Const) and 0 < exponent.value <= _WRITTEN_OUT:

        def product(factor: Expr) -> Expr:
            result = factor
            for _ in range(exponent.low - 1):
                result = b.binary("*", result, factor, site)
            return result

        return scope.share(base, product)
    inside = enclosing.opened(scope)
    factor, rounds = inside.keep(base), inside.keep(exponent)
    rounds = b.binary("min", rounds, b.plus(b.binary("%", rounds, b.const(2)), _BITS))
    reach = min(LARGEST, max(1, -base.low, base.high) ** min(exponent.high, _BITS))
    result = scope.unit.local(0 if base.low >= 0 else -reach, reach)
    grown = b.check(b.binary("*", b.load(result), factor, site), result.low, reach, site)
    loop = Range(scope.unit.local(1, _BITS + 1), b.ONE, rounds)
    inside.emit(Store(result, b.ZERO, b.ONE), Each((loop,), (Store(result, b.ZERO, grown),)))
    return enclosing.closed(inside, b.load(result), node.span)
