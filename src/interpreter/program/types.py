"""The types of the rule language, and how their values are stored as integers.

A truth value is 0 or 1, a number is itself, and an item is its index from 0. `none` is
`NO_NUMBER` for numbers and -1 for the rest.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

from interpreter.program.expressions import LARGEST, NO_NUMBER, Board


@dataclass(frozen=True)
class Bool:
    low = 0
    high = 1
    none = -1

    def __str__(self) -> str:
        return "true or false"

    def show(self, value: int) -> str:
        return "true" if value else "false"


@dataclass(frozen=True)
class Number:
    low: int = -LARGEST
    high: int = LARGEST
    none = NO_NUMBER

    def __str__(self) -> str:
        return "a number"

    def show(self, value: int) -> str:
        return str(value)


@dataclass(eq=False)
class Items:
    """A component: named things in a fixed order.

    `parts` is set for products and grids, first part first, as `Square(left, 1)` takes them.
    A product's last part counts fastest; a grid's column does.
    """

    name: str
    names: tuple[str, ...]
    ring: bool = False
    board: Board | None = None
    parts: dict[str, Plain] = field(default_factory=dict)
    attributes: dict[str, tuple[Scalar, tuple[int, ...]]] = field(default_factory=dict)
    low = 0
    none = -1

    @property
    def high(self) -> int:
        return len(self.names) - 1

    @cached_property
    def index(self) -> dict[str, int]:
        return {name: i for i, name in enumerate(self.names)}

    def __str__(self) -> str:
        return f"{'an' if self.name[:1].upper() in 'AEIOU' else 'a'} {self.name}"

    def show(self, value: int) -> str:
        return self.names[value]


@dataclass(frozen=True)
class Maybe:
    """`optional T`. `low` and `high` are those of T."""

    of: Plain

    @property
    def low(self) -> int:
        return self.of.low

    @property
    def high(self) -> int:
        return self.of.high

    @property
    def none(self) -> int:
        return self.of.none

    def __str__(self) -> str:
        return f"{self.of} (or none)"

    def show(self, value: int) -> str:
        return "none" if value == self.none else self.of.show(value)


@dataclass(frozen=True)
class Per:
    """One `of` for each value of `index`, stored one after another."""

    of: Type
    index: Plain

    def __str__(self) -> str:
        each = self.index.name if isinstance(self.index, Items) else "number"
        return f"{self.of} per {each}"


@dataclass(frozen=True)
class Pile:
    """Stored as its size, then how many it holds of each value. So it has no order."""

    of: Plain
    capacity: int

    def __str__(self) -> str:
        return "a pile"


@dataclass(frozen=True)
class List:
    """Stored as its length, then its entries. Unused cells hold `blank(of)`."""

    of: Scalar
    capacity: int

    def __str__(self) -> str:
        return "a list"


Plain = Bool | Number | Items
Scalar = Plain | Maybe
Type = Scalar | Per | Pile | List

BOOL = Bool()
NUMBER = Number()


def plain(kind: Scalar) -> Plain:
    return kind.of if isinstance(kind, Maybe) else kind


def optional(kind: Scalar) -> Maybe:
    return Maybe(plain(kind))


def width(kind: Plain) -> int:
    return kind.high - kind.low + 1


def values(kind: Scalar) -> list[int]:
    """Every stored value of the type, ascending, so `none` comes first."""
    return [kind.none] * isinstance(kind, Maybe) + list(range(kind.low, kind.high + 1))


def blank(kind: Scalar) -> int:
    """What a variable holds at first: none, false, the first item, or the number nearest 0."""
    return kind.none if isinstance(kind, Maybe) else min(max(0, kind.low), kind.high)


def cells(kind: Type) -> int:
    match kind:
        case Per():
            return width(kind.index) * cells(kind.of)
        case Pile():
            return 1 + width(kind.of)
        case List():
            return 1 + kind.capacity
    return 1


def blank_cells(kind: Type) -> list[int]:
    match kind:
        case Per():
            return blank_cells(kind.of) * width(kind.index)
        case Pile():
            return [0] * cells(kind)
        case List():
            return [0] + [blank(kind.of)] * kind.capacity
    return [blank(kind)]


def stored_range(kind: Type) -> tuple[int, int]:
    """The least and greatest integer that any cell of the type can hold."""
    match kind:
        case Per():
            return stored_range(kind.of)
        case Pile():
            return 0, kind.capacity
        case List():
            low, high = stored_range(kind.of)
            return min(0, low), max(kind.capacity, high)
        case Maybe():
            return kind.none, kind.high
    return kind.low, kind.high


def innermost(kind: Type) -> Scalar | Pile | List:
    return innermost(kind.of) if isinstance(kind, Per) else kind
