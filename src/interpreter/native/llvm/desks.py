"""Calls a module again and again, without starting a thread where that is safe."""

from __future__ import annotations

import ctypes
from functools import partial

from interpreter.limits import Limits
from interpreter.native.llvm import jit
from interpreter.native.llvm.module import Array

SMALL_FRAME_REGISTERS = 64_000  # at worst a word of stack is spilt for each


class Desk:
    """A heap, for one thread at a time. Other threads run on while the machine code does.

    Called directly, the code has its caller's stack and cannot be interrupted. So it needs a small
    frame, and the default limits, within which no rule runs for long.
    """

    def __init__(self, executable: jit.Executable, registers: int, limits: Limits) -> None:
        self._executable, self._heap = executable, executable.heap()
        self._is_safe = (
            registers <= SMALL_FRAME_REGISTERS and limits.loop_steps <= Limits.loop_steps
        )
        start, never = ctypes.c_char.from_buffer(self._heap), ctypes.c_int64(0)
        function = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)(executable.address)
        self._call = partial(function, ctypes.byref(start), ctypes.byref(never))

    def run(
        self, place: Array, request: bytes, lent: object = None, long: bool = False
    ) -> memoryview:
        """Puts the request in its place, runs, and gives the heap.

        `lent` is whatever the request points into. After Ctrl-C it lives until the code stops.
        """
        direct = self._is_safe and not long
        heap = self._heap if direct else self._executable.heap()
        heap[place.offset : place.offset + len(request)] = request
        if direct:
            self._call()
        else:
            owner = (ctypes.c_char * len(heap)).from_buffer(heap)
            vars(owner)["lent"] = lent
            self._executable.run(memoryview(owner))
        return heap
