"""A function of nothing but `let`, `if` and `return`, as one expression.

Engines can work an expression out for a whole board at once, and statements only cell by cell.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping

from interpreter.program import bodies
from interpreter.program import build as b
from interpreter.program.expressions import Do, Expr, Load, Var

MOST_STEPS = 100  # what follows an `if` counts once for each arm that comes to it

Sequel = Callable[[frozenset[Var]], Expr]  # is told which variables have a value by then


class _Crooked(Exception):
    """It has a loop, changes a variable, or would grow too long."""


def straightened(node: Expr) -> Expr:
    if not isinstance(node, Do) or node.restores or node.gives:
        return node
    steps = iter(range(MOST_STEPS))

    def run(body: bodies.Body, exits: Mapping[int, Sequel], end: Sequel) -> Sequel:
        def write(named: frozenset[Var]) -> Expr:
            if next(steps, None) is None:
                raise _Crooked
            rest = run(body[1:], exits, end)
            match body[0]:
                case bodies.Put((), ((var, _, value),)) if var.size == 1 and var not in named:
                    then = rest(named | {var})
                    is_all = isinstance(then, Load) and then.var is var
                    return value if is_all else b.let(var, value, then)
                case bodies.Guarded(test, inner, None):
                    return b.choose(test, run(inner, exits, rest)(named), rest(named))
                case bodies.Part(label, inner, 0):
                    return run(inner, {**exits, label: rest}, rest)(named)
                case bodies.Exit(label):
                    return exits[label](named)
            raise _Crooked

        return write if body else end

    try:
        found = run(node.body, {}, lambda _: node.result)(frozenset())
    except _Crooked:
        return node
    return found if found.size <= 2 * node.size and found.cost <= node.cost else node
