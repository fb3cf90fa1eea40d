"""The data of a *kernel*: Python that is never run, but compiled by `kernels`.

Every value is one word. A whole number wraps at 64 bits, `>>` shifts in zeroes, and `//` and `%`
are for numbers that are not negative. A `Struct` or a `Row` is an address, which is false if it is
0, and calling its class takes any address for one. Nothing is checked, and nothing is freed.
"""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Sequence
from functools import cache
from typing import Annotated, Any, Generic, NoReturn, TypeVar, get_type_hints

from interpreter.native.llvm.code import signed

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., object])

INLINE = "inline"
Inline = Annotated[T, INLINE]  # a struct's last field, which lies there instead of its address
PRIMITIVES: dict[object, str] = {}


def _never_run() -> NoReturn:
    raise TypeError("a kernel runs only as machine code")


class Struct:
    """A word for each annotated field, in order."""

    def __init__(self, address: object) -> None:
        _never_run()


class Row(Generic[T]):
    """Words side by side. Adding a number gives the row from that word on."""

    def __init__(self, address: object) -> None:
        _never_run()

    def __getitem__(self, index: int) -> T:
        _never_run()

    def __setitem__(self, index: int, value: T) -> None:
        _never_run()

    def __add__(self, words: int) -> Row[T]:
        _never_run()


Words = Row[int]


@cache
def fields(struct: type) -> dict[str, Any]:
    return get_type_hints(struct, include_extras=True)


def size_of(struct: type) -> int:
    """In words, up to an `Inline` field."""
    return sum(INLINE not in getattr(kind, "__metadata__", ()) for kind in fields(struct).values())


def place_of(struct: type, field: str) -> int:
    return [*fields(struct)].index(field)


@cache
def structure(struct: type) -> Any:
    """For Python to read and write such a struct."""
    layout = [(name, ctypes.c_int64) for name in fields(struct)]
    return type(struct.__name__, (ctypes.Structure,), {"_fields_": layout})


class Constants:
    """Gives addresses to rows and structs, which hold for as long as this object lives."""

    def __init__(self) -> None:
        self._kept: list[object] = []

    def row(self, values: Sequence[int]) -> int:
        self._kept.append(row := (ctypes.c_int64 * (len(values) + 1))(*map(signed, values)))
        return ctypes.addressof(row)

    def struct(self, struct: type, **values: int) -> int:
        return self.row([values[name] for name in fields(struct)])


def _primitive(body: str) -> Callable[[F], F]:
    """A function whose body is LLVM. Its parameters are `%a`, `%b` and `%c`."""

    def note(function: F) -> F:
        PRIMITIVES[function] = body
        return function

    return note


@_primitive("""
  %to = inttoptr i64 %a to ptr
  %from = inttoptr i64 %b to ptr
  %bytes = shl i64 %c, 3
  call void @llvm.memmove.p0.p0.i64(ptr %to, ptr %from, i64 %bytes, i1 false)
  ret i64 0""")
def copy(to: object, source: object, words: int) -> None:
    _never_run()


@_primitive("""
  %code = inttoptr i64 %a to ptr
  %heap = inttoptr i64 %b to ptr
  %stop = inttoptr i64 %c to ptr
  call void %code(ptr %heap, ptr %stop)
  ret i64 0""")
def run(executable: int, heap: Words, stop: Words) -> None:
    _never_run()


@_primitive("""
  %at = inttoptr i64 %a to ptr
  %word = load volatile i64, ptr %at
  ret i64 %word""")
def is_raised(flag: Words) -> bool:
    """Reads a word that another thread may write."""
    _never_run()


@_primitive("""
  %x = zext i64 %a to i128
  %y = zext i64 %b to i128
  %product = mul i128 %x, %y
  %high = lshr i128 %product, 64
  %word = trunc i128 %high to i64
  ret i64 %word""")
def high_product(a: int, b: int) -> int:
    _never_run()


@_primitive("""
  %zeroes = call i64 @llvm.ctlz.i64(i64 %a, i1 false)
  %bits = sub i64 64, %zeroes
  ret i64 %bits""")
def bit_length(number: int) -> int:
    _never_run()


@_primitive("""
  %square = bitcast i64 %a to double
  %root = call double @llvm.sqrt.f64(double %square)
  %word = bitcast double %root to i64
  ret i64 %word""")
def sqrt(number: float) -> float:
    _never_run()


def are_equal(a: object, b: object, words: int) -> bool:
    i = 0
    while i < words and Words(a)[i] == Words(b)[i]:
        i += 1
    return i == words
