"""The statements that a `Do` runs inside an expression. None of them asks, draws or tells."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from interpreter.program.expressions import Clause, Expr, Var
    from interpreter.program.machine import Quick

ENDLESS = 2**64  # the passes of a loop that has no bound, which no budget allows


@dataclass(eq=False, repr=False, slots=True)
class Put:
    """For each row, each of `stores` evaluates its index, then its value, and sets that cell.

    With no clauses there is one row. The stores write nothing that decides which rows there are.
    """

    clauses: tuple[Clause, ...]
    stores: tuple[tuple[Var, Expr, Expr], ...]


@dataclass(eq=False, repr=False, slots=True)
class Guarded:
    """The reference engine calls `on_entry` when the test holds. It has no effect on play."""

    test: Expr
    body: Body
    on_entry: Callable[[], object] | None = None


@dataclass(eq=False, repr=False, slots=True)
class Part:
    """Statements that an `Exit` can leave. With `passes` they repeat until one does.

    `passes` is the most that there can be. A `label` is never 0. A `charge` stands for all the
    loop steps that it takes. An engine may take the `shortcut` instead of the statements.
    """

    label: int
    body: Body
    passes: int = 0
    charge: int = 0
    shortcut: Quick | None = None


@dataclass(eq=False, repr=False, slots=True)
class Exit:
    label: int


Step = Put | Guarded | Part | Exit
Body = tuple[Step, ...]


def walk(body: Body) -> Iterator[Step]:
    """Every step, each before those inside it."""
    waiting = list(body[::-1])
    while waiting:
        yield (step := waiting.pop())
        if isinstance(step, Guarded | Part):
            waiting += step.body[::-1]


def stores(body: Body) -> Iterator[tuple[Put, Var, Expr, Expr]]:
    return ((put, *each) for put in walk(body) if isinstance(put, Put) for each in put.stores)


def written(body: Body) -> list[Var]:
    return [*dict.fromkeys(var for _, var, _, _ in stores(body))]
