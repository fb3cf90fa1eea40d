"""What an expression can stand for while it is being checked."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from interpreter.program import types as t
from interpreter.program.expressions import Clause, Expr, Var


class Value(NamedTuple):
    type: t.Scalar
    expr: Expr


class Nothing:
    """`none`, before the context has said of which type."""


@dataclass(frozen=True)
class Secrecy:
    """Who sees a state variable: `visible(viewer, entry)`."""

    visible: Callable[[Expr, Expr], Expr]
    conditional: bool
    why: str = ""  # if the author did not say that it is a secret


@dataclass(frozen=True)
class Place:
    """A variable or a part of one. `entry` is the outermost index, once there is one."""

    name: str
    type: t.Type
    var: Var
    base: Expr
    secrecy: Secrecy | None = None
    entry: Expr | None = None
    within: Place | None = None  # the list of which this is an entry


class Rows(NamedTuple):
    clauses: tuple[Clause, ...]
    value: Expr


@dataclass(frozen=True)
class Many:
    """A collection of at most `most` values.

    `open(repeats)` gives loops over fresh variables, so a collection can nest within itself.
    Without `repeats`, equal values may come just once; then they rise if `ascending`.
    The other fields are short cuts, where the collection has them.
    """

    type: t.Scalar
    most: int
    open: Callable[[bool], Rows]
    ascending: bool = False
    count: Expr | None = None
    at: Callable[[Expr], Expr] | None = None  # from 0, for an index known to be below `count`
    copies: Callable[[Expr], Expr] | None = None  # of a value known to be of the type
    domain: t.Plain | None = None  # set if this is all of a type
    unordered: bool = False
    keys: t.Plain | None = None  # set if these are a `per` variable's values, which `[]` picks by
    # If it is dear to work out: clauses with one row that do so, and the collection after them.
    prepare: Callable[[], tuple[tuple[Clause, ...], Many]] | None = None


class Broken:
    """A name whose declaration has a mistake that is already reported."""


NONE = Nothing()
BROKEN = Broken()
Thing = Value | Nothing | Place | Many
Named = Thing | Broken


class Setting(NamedTuple):
    """A parameter's value in this game: a stored value of the type, or a list of them."""

    type: t.Scalar
    value: int | list[int]
