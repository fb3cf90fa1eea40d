"""`position(...)`: one number that stands for the values of some variables.

It is the sum of each cell times a key of its own, modulo a prime. The keys are as good as random,
so two different positions get the same number with odds of one in that prime.
"""

from __future__ import annotations

from interpreter.check import collections, convert
from interpreter.check import expressions as e
from interpreter.check.scope import Scope
from interpreter.check.values import Many, Place, Thing, Value
from interpreter.program import build as b
from interpreter.program import streams
from interpreter.program import types as t
from interpreter.program.expressions import LARGEST, Expr
from interpreter.syntax import tree as s

PRIME = 2**53 - 111
POSITION = t.Number(0, PRIME - 1)
_DIGIT = 512  # this many times the prime, twice over, still fits in 64 bits
_MODULUS = b.const(PRIME)


def position(scope: Scope, call: s.Call, *nodes: s.Expression) -> Thing:
    total: Expr = b.ZERO
    cells = 0
    for node in nodes:
        thing = e.evaluate(scope, node)
        if isinstance(thing, Many):
            hint = "name the variables that it is worked out from"
            raise convert.mismatch(node, thing, "a variable or a single value", hint)
        if isinstance(thing, Place) and convert.is_collection(thing):
            scope.looks_at(thing, node)
            part, cells = _of_place(scope, thing, cells), cells + t.cells(thing.type)
        else:
            value = convert.as_value(scope, thing, node).expr
            part, cells = _reduced(_product(scope, value, b.const(_key(cells)))), cells + 1
        total = _reduced(b.plus(total, part))
    return Value(POSITION, total)


def _key(cell: int) -> int:
    return streams.mix((cell + 1) * streams.GAMMA & streams.MASK) % PRIME


def _reduced(value: Expr) -> Expr:
    return value if value.low >= 0 and value.high < PRIME else b.binary("%", value, _MODULUS)


def _product(scope: Scope, value: Expr, key: Expr) -> Expr:
    """Equal to the product modulo the prime. A large value is multiplied digit by digit."""
    if max(-value.low, value.high) < _DIGIT:
        return b.binary("*", value, key)

    def by_digits(whole: Expr) -> Expr:
        total: Expr = b.ZERO
        for place in reversed(range(-(-whole.high.bit_length() // 9))):
            digit = b.binary("%", b.binary("//", whole, b.const(_DIGIT**place)), b.const(_DIGIT))
            total = _reduced(b.plus(b.times(total, _DIGIT), b.binary("*", digit, key)))
        return total

    return scope.share(_reduced(value), by_digits)


def _of_place(scope: Scope, place: Place, before: int) -> Expr:
    size = t.cells(place.type)
    keys = [_key(before + i) for i in range(size)]
    total: Expr = b.ZERO
    for start in range(0, size, _DIGIT):
        run = t.Number(start, min(start + _DIGIT, size) - 1)
        clauses, i = collections.whole(scope, run).open(True)
        term = _product(scope, b.load(place.var, b.plus(place.base, i)), b.lookup(keys, i))
        if max(-term.low, term.high) * t.width(run) > LARGEST:
            term = _reduced(term)
        total = _reduced(b.plus(total, _reduced(b.fold("sum", clauses, term))))
    return total
