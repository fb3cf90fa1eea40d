"""Writes `arrange` as a walk down the constraints' diagrams, and keeps track of what is set."""

from __future__ import annotations

from collections.abc import Iterator
from math import gcd

from interpreter.check import tree
from interpreter.diagnostics import error
from interpreter.program import build as b
from interpreter.program import types as t
from interpreter.program.expressions import LARGEST, Expr, Site, Var
from interpreter.program.machine import Draw, Group, Program, Store, Wipe


def add_placed_flags(program: Program) -> None:
    for variable in program.layouts.variables:
        program.layouts.placed[variable.var] = program.allocate("state", variable.var.size, 0, 1)


def with_flags(program: Program, store: Store) -> list[Store]:
    """The store, and what it takes to note that its cell is set."""
    if (placed := program.layouts.placed.get(store.var)) is None:
        return [store]
    index = program.allocate("local", 1, store.index.low, store.index.high)
    return [
        Store(index, b.ZERO, store.index),
        Store(store.var, b.load(index), store.value),
        Store(placed, b.load(index), b.const(not store.unsets)),
    ]


def arrange(program: Program, statement: tree.Arrange) -> Iterator[tree.Statement]:
    kinds = {v.var: t.innermost(v.type) for v in program.layouts.variables}
    site = Site(statement.span, "there is no layout left")  # cannot happen: `ways` is never 0
    for group in program.layouts.groups:
        left_out = [var for var, _ in group.cells if var not in statement.vars]
        if len(left_out) == len(group.cells):
            continue
        if left_out:
            message = f"the constraints tie this to `{left_out[0].name}`"
            raise error(statement.span, message, "name both in one `arrange`")
        walk = _walk if group.edges else _shuffle
        yield from walk(program, group, kinds, site)


def _outcome(program: Program, kind: t.Type, site: Site) -> tuple[Var, t.Scalar, Expr]:
    """A variable to draw into, the type that names its values, and the cell's value."""
    assert isinstance(kind, t.Scalar)
    low = kind.low - isinstance(kind, t.Maybe)
    if kind.high - low >= program.limits.choices:
        message = f"this draws from more than {program.limits.choices:,} values"
        raise error(site.span, message, "narrow the variable's type")
    var = program.allocate("local", 1, low, kind.high)
    if t.values(kind)[0] == low:
        return var, kind, b.load(var)
    # An optional number: draw its `none` as the number below the range.
    return var, t.plain(kind), b.lookup(t.values(kind), b.plus(b.load(var), -low))


def _shuffle(
    program: Program, group: Group, kinds: dict[Var, t.Scalar | t.Pile | t.List], site: Site
) -> Iterator[tree.Statement]:
    used = program.allocate("local", len(group.values[0]), 0, 1)
    yield Wipe(used)
    for var, index in group.cells:
        drawn, kind, value = _outcome(program, kinds[var], site)
        place = b.plus(b.load(drawn), -drawn.low)
        yield Draw(drawn, kind, b.negate(b.load(used, place)), site)
        yield Store(used, place, b.ONE)
        yield Store(var, b.const(index), value)


def _walk(
    program: Program, group: Group, kinds: dict[Var, t.Scalar | t.Pile | t.List], site: Site
) -> Iterator[tree.Statement]:
    level = [0]  # the diagram's nodes before this cell; `node` counts within them
    node: Expr = b.ZERO
    for (var, index), values in zip(group.cells, group.values, strict=True):
        rows = [group.edges[each] for each in level]
        level = sorted({child for row in rows for child in row} - {-1})
        rank = {child: i for i, child in enumerate(level)}
        possible = {k for row in rows for k, child in enumerate(row) if child >= 0}
        edge = b.times(node, len(values))
        if len(possible) == 1:  # no draw for a cell that is the same in every layout
            edge, value = b.plus(edge, min(possible)), b.const(values[min(possible)])
            yield Store(var, b.const(index), value)
        else:
            drawn, kind, drawn_value = _outcome(program, kinds[var], site)
            edge = b.plus(edge, b.plus(b.load(drawn), -drawn.low))
            weights = [weight for row in rows for weight in _weights(group, row, site)]
            yield Draw(drawn, kind, b.lookup(weights, edge), site)
            yield Store(var, b.const(index), drawn_value)
        node = b.lookup([rank.get(child, 0) for row in rows for child in row], edge)
        if len(level) > 1:
            kept = program.allocate("local", 1, 0, len(level) - 1)
            yield Store(kept, b.ZERO, node)
            node = b.load(kept)


def _weights(group: Group, row: tuple[int, ...], site: Site) -> list[int]:
    ways = [group.ways[child] if child >= 0 else 0 for child in row]
    divisor = gcd(*ways)
    if sum(ways) // divisor > LARGEST:
        hint = "split the constraints into parts that share no entries"
        raise error(site.span, "the odds of these layouts do not fit in 64 bits", hint)
    return [each // divisor for each in ways]
