"""The native engine: a `Program` goes in, and machine code that plays whole games comes out.

It gives the same moves, results and faults as the reference engine. LLVM is loaded only when
something is compiled. `docs/native.md` describes the design.
"""

from __future__ import annotations

from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from interpreter.native.playouts import Compiled
    from interpreter.program.machine import Program


def available() -> bool:
    return find_spec("llvmlite") is not None


def compile(program: Program, origin: bytes | None = None) -> Compiled:
    """The program needs a bot in each seat."""
    from interpreter.native.playouts import Compiled

    return Compiled(program, origin)
