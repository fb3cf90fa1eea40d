"""One program's routines as machine code, with the `Rules` that describe them to the kernel."""

from __future__ import annotations

import ctypes
import threading
from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from itertools import accumulate

from interpreter.engine import Move
from interpreter.limits import Limits, deep_recursion
from interpreter.native.llvm import jit, kernels
from interpreter.native.llvm.structs import Constants, size_of
from interpreter.native.planning import board, habits, stepping, tasks
from interpreter.native.planning.observing import NO_SORT, Observing
from interpreter.native.planning.rolling import Rolling
from interpreter.native.planning.tables import RoutineModule, Tables, arguments, manner
from interpreter.native.state import SMALL_FRAME_REGISTERS
from interpreter.native.writers import images, move_codes
from interpreter.program import machine as m
from interpreter.program import types as t
from interpreter.program.secrets import first_secret
from interpreter.program.subsets import Subsets

_COMPILING = threading.Lock()


@cache
def kernel() -> jit.Executable:
    return jit.Executable(kernels.compiled(tasks.perform))


def _traits(kind: t.Scalar) -> int:
    named = kind.of if isinstance(kind, Subsets) else t.plain(kind)
    return min(habits.SPAN, t.width(named) + 1)  # with one for `none`


class Compiled:
    """Any number of threads may use it at once."""

    def __init__(self, program: m.Program) -> None:
        self.tables = tables = Tables(program)
        self.has_secrets = first_secret(program) is not None
        self.kernel, self.constants, self._executables = kernel(), Constants(), list[object]()
        self.call = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)(self.kernel.address)
        self.heap_words = 0  # of all the routines
        self.is_light = program.limits.loop_steps <= Limits.loop_steps  # so any thread may run it
        self.spare_heaps = deque[memoryview](maxlen=program.players + 1)
        self.pace = 1.0  # seconds for a simulation, when last timed
        self._kinds = {event.name: kind for kind, event in enumerate(tables.events)}
        with deep_recursion():
            stepper, observer, roller = (
                stepping.Stepping(tables),
                Observing(tables),
                Rolling(tables),
            )
        assert stepper.layout == observer.layout == roller.layout
        image = memoryview(images.pack(stepper.layout, program.memory)).cast("q").tolist()
        row, self.most_offers = self.constants.row, stepping.most_offers(tables)
        sorts = tables.by_kind([[*map(tables.sort, each)] for each in tables.signatures], NO_SORT)
        private = [[field.private for field in arguments(event)] for event in tables.events]
        subsets = {sort: self._subsets(sort) for sort in tables.subsets()}
        spans = tables.by_kind([[*map(_traits, each)] for each in tables.signatures], 0)
        *firsts, traits = accumulate(spans, initial=len(tables.signatures))
        self.weight_count = traits * (habits.TERMS + program.players)
        self.rules = self.constants.struct(
            board.Rules,
            players=program.players,
            direction={"highest": 1, "lowest": -1, None: 0}[program.best],
            has_teams=program.teams is not None,
            shares_fate=program.shared_fate,
            width=tables.width,
            position_size=size_of(board.Position) + len(image),
            view_size=len(observer.cells),
            most_offers=self.most_offers,
            most_told=stepping.most_told(tables),
            start=row([board.START, 0, board.CHANCE, *image]),
            manners=row([*map(manner, tables.decisions)]),
            sorts=row(sorts),
            is_private=row(tables.by_kind(private, 0)),
            subsets=row([subsets.get(sort, 0) for sort in range(len(tables.sorts))]),
            traits=row(firsts),
            spans=row(spans),
            most_traits=tables.width * max([1, *(x.most for x in tables.subsets().values())]),
            trait_count=traits,
            cell_sorts=row([cell.sort for cell in observer.cells]),
            cell_members=row([cell.member for cell in observer.cells]),
            stepper=self._routine(stepper.module),
            observer=self._routine(observer.module),
            roller=self._routine(roller.module),
        )
        self.position_words = len(image) + len(observer.cells)  # with a view of it
        self.spot_words = (self.most_offers + stepping.most_told(tables)) * (tables.width + 2)

    def _subsets(self, sort: int) -> int:
        kind = self.tables.subsets()[sort]
        return self.constants.struct(
            board.Subsets,
            high=kind.high,
            most=kind.most,
            kinds=t.width(kind.of),
            low=kind.of.low,
            sort=self.tables.sort(kind.of),
            tables=self.constants.row([each for table in kind.tables for each in table]),
        )

    def _routine(self, module: RoutineModule) -> int:
        self._executables.append(executable := jit.Executable(module))
        self.kernel.stack_bytes = max(self.kernel.stack_bytes, executable.stack_bytes)
        self.is_light &= module.code.names <= SMALL_FRAME_REGISTERS
        heap, self.heap_words = self.heap_words, self.heap_words + executable.heap_bytes // 8
        request = heap + module.request.offset // 8
        return self.constants.struct(
            board.Routine, address=executable.address, heap=heap, request=request
        )

    def heap(self, words: int) -> memoryview:
        """With anything in it. Touching fresh memory would take as long as a short search."""
        with suppress(IndexError):
            if len(heap := self.spare_heaps.pop()) >= 8 * words:
                return heap
        return self.kernel.heap(8 * words)

    def words(self, moves: Iterable[Move]) -> list[int]:
        """As the kernel has them; but a draw's kind is left to the witness, who stands at it."""
        words, spare = list[int](), [0] * self.tables.width
        for _, name, values in moves:
            words += (self._kinds.get(name, 0), *values, *spare[1 + len(values) :])
        return words

    def kind(self, action: str) -> int:
        return self._kinds[action]

    @cached_property
    def _examples(self) -> dict[int, m.Choice | m.Draw]:
        offered = (each for at in self.tables.decisions for each in move_codes.offers(at))
        return {self.tables.kind(each): each for each in offered}

    def offered(self, words: Sequence[int]) -> tuple[m.Choice | m.Draw, tuple[int, ...]]:
        """A place that offers the move with these words, and its values."""
        kind = words[0]
        return self._examples[kind], tuple(words[1 : 1 + len(self.tables.signatures[kind])])


_compiled = lru_cache(8)(Compiled)


def compiled(program: m.Program) -> Compiled:
    with _COMPILING:
        return _compiled(program)
