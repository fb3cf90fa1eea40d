"""Numbers one program's kinds of move and sorts of value, and says what the routines share."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from interpreter.native.llvm.code import Code, Value
from interpreter.native.llvm.module import Array, Module
from interpreter.native.llvm.structs import place_of, size_of
from interpreter.native.planning.board import (
    IN_RACE,
    NUMBERS,
    PICKS_RACER,
    RACER,
    SEALED,
    Position,
    Request,
)
from interpreter.native.writers import move_codes
from interpreter.native.writers.positions import Resumable
from interpreter.program import machine as m
from interpreter.program import types as t
from interpreter.program.subsets import Subsets

STACK_ARRAY_BYTES = 64  # larger ones would take time to clear on every call


class Tables:
    def __init__(self, program: m.Program) -> None:
        self.positions = Resumable(program)
        self.program = program = self.positions.program
        self.kept, self.decisions = self.positions.kept, self.positions.decisions
        self.events = [*program.events.values()]
        self.sorts: dict[Hashable, int] = {t.NUMBER: NUMBERS}
        self.draws: dict[Hashable, m.Draw] = {}  # one of each kind
        for each in self.decisions:
            if isinstance(each, m.Draw):
                self.draws.setdefault((each.race, self.sort(each.type)), each)
        self.signatures = [[field.type for field in arguments(each)] for each in self.events]
        self.signatures += [[draw.type] for draw in self.draws.values()]
        self.width = 1 + max([1, *map(len, self.signatures)])

    def sort(self, kind: t.Scalar) -> int:
        plain = t.plain(kind)
        key = t.NUMBER if type(plain) is t.Number else plain
        return self.sorts.setdefault(key, len(self.sorts))

    def kind(self, offered: move_codes.Offered | m.Event) -> int:
        if isinstance(offered, m.Draw):
            return len(self.events) + [*self.draws].index((offered.race, self.sort(offered.type)))
        return self.events.index(offered.action if isinstance(offered, m.Choice) else offered)

    def by_kind(self, rows: Sequence[Sequence[int]], spare: int) -> list[int]:
        return [each for row in rows for each in (*row, *[spare] * (self.width - len(row)))]

    def subsets(self) -> dict[int, Subsets]:
        """By sort."""
        return {sort: kind for kind, sort in self.sorts.items() if isinstance(kind, Subsets)}


def arguments(event: m.Event) -> Sequence[m.Field]:
    return event.fields[event.is_move :]


def manner(decision: m.Ask | m.Draw) -> int:
    if isinstance(decision, m.Ask):
        return {"open": 0, "sealed": SEALED, "race": IN_RACE | RACER}[decision.manner]
    return IN_RACE | PICKS_RACER if decision.race else IN_RACE * decision.during_race


def words_at(code: Code, address: Value) -> Array:
    return Array(code.pure(f"inttoptr i64 {address} to ptr"), 2**40, 8)


def field(code: Code, struct: type, name: str, address: Value) -> Value:
    return words_at(code, address).load(code, place_of(struct, name))


def inline(code: Code, struct: type, address: Value) -> Value:
    """The address of a struct's last field."""
    return code.add(address, 8 * size_of(struct))


class RoutineModule(Module):
    """Code that the kernel calls very often, with a `Request` in its heap."""

    def __init__(self, stack_array_bytes: int = STACK_ARRAY_BYTES) -> None:
        super().__init__()
        self.request, self._small = self.heap(size_of(Request)), stack_array_bytes

    def array(self, size: int, width: int = 8) -> Array:
        return (self.heap if size * width > self._small else super().array)(size, width)

    def given(self, name: str) -> Value:
        return self.request.load(self.code, place_of(Request, name))

    def source(self, name: str) -> Value:
        return field(self.code, Position, name, self.given("source"))

    def source_image(self) -> str:
        return words_at(self.code, inline(self.code, Position, self.given("source"))).pointer
