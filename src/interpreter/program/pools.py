"""What an engine needs in order to deal with subsets without going through them all.

A *pool* is the sorted values that a subset is taken from. A decision is *wide* if it offers subsets
and may have many moves. There a bot that picks evenly needs only their number, and then the one
that it drew; and where nothing looks at the subset before it is played, both are arithmetic.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from interpreter.limits import raise_hint
from interpreter.program import build
from interpreter.program import machine as ir
from interpreter.program.expressions import Bind, Clause, Expr, Range, Site, Var, bound_by
from interpreter.program.subsets import Subsets

FEW = 1_000  # subsets, which are listed in no time
MOST_COUNTED = 2**56  # moves of one action, so that those of a decision add up within 64 bits


@dataclass(eq=False, repr=False, slots=True)
class Pool(Range):
    """The loop of a subset's first slot, which also says what the loops from here on will do.

    They end with a `Bind` of `size` and one of `number`. Later clauses read only these and `slots`.
    """

    kind: Subsets
    length: Expr
    member: Expr  # the value at the place `var`, from 1
    allows: Expr  # whether a subset may be of `size`
    slots: tuple[Var, ...]
    size: Var
    number: Var


class Split(NamedTuple):
    """Clauses, cut around the loops of a subset."""

    before: Sequence[Clause]
    pool: Pool
    loops: Sequence[Clause]
    after: Sequence[Clause]


def split(clauses: Sequence[Clause]) -> Split | None:
    """At the first subset, if there is one."""
    for start, pool in enumerate(clauses):
        if isinstance(pool, Pool):
            ends = (isinstance(each, Bind) and each.var is pool.number for each in clauses)
            end = [*ends].index(True) + 1
            return Split(clauses[:start], pool, clauses[start:end], clauses[end:])
    return None


def is_wide(ask: ir.Ask, limit: int) -> bool:
    rows = (build.extent(choice.clauses)[0] for choice in ask.choices)
    return any(split(choice.clauses) for choice in ask.choices) and sum(rows) > min(FEW, limit)


def countable(choice: ir.Choice) -> Split | None:
    """Its clauses, if each subset is as legal as any other."""
    if not (parts := split(choice.clauses)):
        return None
    chosen = {var for clause in parts.loops for var in bound_by(clause)}
    subsets = min(parts.pool.kind.high + 1, 2 ** min(parts.pool.length.high, 64))
    most = build.extent([*parts.before, *parts.after])[0] * subsets
    return parts if most <= MOST_COUNTED and chosen.isdisjoint(build.free(parts.after)) else None


def crowded(ask: ir.Ask) -> Site:
    """The fault of listing more moves than the limit."""
    if not any(split(choice.clauses) for choice in ask.choices):
        return ask.crowded
    hint = (
        "people and the bot `random` choose a subset without a list, but other bots, searches and"
        " `moves()` need one: seat `random`, allow fewer sizes, or offer one value at a time with"
        f" `may`; or else {raise_hint('choices')}"
    )
    return ask.crowded._replace(hint=hint)


def ways(pool: Sequence[int], most: int) -> list[list[int]]:
    """At [i][n]: how many different subsets of n values there are of `pool[i:]`.

    Each either takes the value at i, or else none that equals it.
    """
    table = [[1] + [0] * most for _ in range(len(pool) + 1)]
    for i in reversed(range(len(pool))):
        taking, leaving = table[i + 1], table[_past(pool, i)]
        table[i][1:] = [taking[n] + leaving[n + 1] for n in range(most)]
    return table


def nth(pool: Sequence[int], sizes: Sequence[int], k: int) -> list[int]:
    """The subset that is listed at place k, from 0."""
    table, members, i = ways(pool, max(sizes)), list[int](), 0
    for size in sizes:
        if k < table[0][size]:
            break
        k -= table[0][size]
    while left := size - len(members):
        if k < (taking := table[i + 1][left - 1]):
            members.append(pool[i])
            i += 1
        else:
            k, i = k - taking, _past(pool, i)
    return members


def _past(pool: Sequence[int], i: int) -> int:
    return next((j for j in range(i, len(pool)) if pool[j] != pool[i]), len(pool))
