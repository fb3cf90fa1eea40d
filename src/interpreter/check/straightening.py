"""A function that changes no variable, as one expression.

Engines can work an expression out for a whole board at once, and statements only cell by cell.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping

from interpreter.check import tree
from interpreter.check.distinct import counted
from interpreter.check.groups import Rows, for_loop, plain
from interpreter.check.scope import Scope
from interpreter.program import bodies
from interpreter.program import build as b
from interpreter.program import expressions as x
from interpreter.program.expressions import Const, Do, Expr, Guard, Load, Var
from interpreter.program.machine import Store

MOST_STEPS = 100  # what follows an `if` counts once for each arm that comes to it

Named = frozenset[Var]  # the variables that have a value by then
Sequel = Callable[[Named], Expr]
Exits = Mapping[tree.Section, Sequel]


class _Crooked(Exception):
    """It changes a variable, breaks off a loop, or would grow too long."""


def straightened(inside: Scope, node: Expr) -> Expr:
    """`node` has the statements that were emitted inside."""
    if not isinstance(node, Do) or node.restores or not isinstance(node.result, Load):
        return node
    if any(isinstance(step, bodies.Guarded) and step.on_entry for step in bodies.walk(node.body)):
        return node
    writer = _Writer(inside, node.result.var)
    try:
        found = writer.run(inside.out or [], {}, lambda _: node.result)(frozenset())
    except _Crooked:
        return node
    return found if found.size <= 2 * node.size and found.cost <= node.cost else node


class _Writer:
    def __init__(self, scope: Scope, result: Var) -> None:
        self.scope, self.result, self.steps = scope, result, iter(range(MOST_STEPS))
        self.returned: list[Expr] | None = None  # while only asking whether a loop returns

    def run(self, body: tree.Body, exits: Exits, end: Sequel) -> Sequel:
        body = plain(body)

        def write(named: Named) -> Expr:
            if next(self.steps, None) is None:
                raise _Crooked
            if shorter := counted(self.scope, body):
                return self.run(shorter, exits, end)(named)
            match for_loop(body):
                case rows, block, tree.Section(), sequel:
                    return self._loop(rows, block, exits, self.run(sequel, exits, end), named)
            rest = self.run(body[1:], exits, end)
            match body[0]:
                case Store(self.result, _, value) if self.returned is not None:
                    self.returned.append(value)
                    return rest(named)
                case Store(var, _, value) if var.size == 1 and var not in named:
                    then = rest(named | {var})
                    is_all = isinstance(then, Load) and then.var is var
                    return value if is_all else b.let(var, value, then)
                case tree.When(test, then, otherwise):
                    return b.choose(
                        test, *(self.run(a, exits, rest)(named) for a in (then, otherwise))
                    )
                case tree.Section(_, False, inner) as section:
                    return self.run(inner, {**exits, section: rest}, rest)(named)
                case tree.Leave(section) if section in exits:
                    return exits[section](named)
            raise _Crooked

        return write if body else end

    def _loop(self, rows: Rows, block: tree.Body, exits: Exits, rest: Sequel, named: Named) -> Expr:
        """A `for` that does nothing until it returns: a search for the row that does."""
        (each,), outer = x.bound_by(rows[-1]), self.returned
        if not all(b.is_idle(part) for row in rows for part in x.operands(row)):
            raise _Crooked  # all of the collection is made first, which could show
        self.returned = returned = [] if outer is None else outer
        leaving = dict.fromkeys(exits, lambda _: b.TRUE)
        rows = *rows, Guard(self.run(block, leaving, lambda _: b.FALSE)(named | {each}))
        self.returned = outer
        if outer is not None:
            return b.either(b.fold("any", rows), rest(named))
        if all(isinstance(v, Const) for v in returned) and len({v.low for v in returned}) == 1:
            return b.choose(b.fold("any", rows), returned[0], rest(named))
        if each.low <= x.NO_NUMBER:
            raise _Crooked
        found = self.scope.unit.local(none := each.low - 1, each.high)
        again = self.run(block, exits, lambda _: b.const(self.result.low))(named | {each})
        there = b.let(each, b.load(found, within=(each.low, each.high)), again)
        choice = b.choose(b.equal(b.load(found), b.const(none)), rest(named), there)
        return b.let(found, b.fold("first", rows, b.load(each), none), choice)
