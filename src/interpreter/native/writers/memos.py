"""Keeps what a function of one cell gave, and gives it again while the cells that it read stay.

In chess each move is tried by working out what every enemy piece attacks, and most moves touch no
cell that a piece looks at. An entry is checked against the position, so a stale one does no harm.
"""

from __future__ import annotations

from collections.abc import Callable

from interpreter.native.llvm.code import Value
from interpreter.native.llvm.masks import MOST_BITS
from interpreter.native.writers.emitter import Emitter
from interpreter.native.writers.storage import Watch
from interpreter.program import expressions as x
from interpreter.program.expressions import Var

COSTS = range(48, 2000)  # loop steps: less is not worth keeping, and more reads too many cells
FEW_CELLS = 16
MOST_OPERATIONS = 2000
MOST_BYTES = 1 << 18  # for one function


def remembered(e: Emitter, node: x.Do, write: Callable[[], Value]) -> Value:
    """`write` writes the function itself."""
    if not (key := _key(e, node)):
        return write()
    mark = e.code.mark()
    if (found := _kept(e, node, key, write)) is not None:
        return found
    e.code.undo(mark)  # it reads whole masks, which is quick, and which any move changes
    return write()


def _kept(e: Emitter, node: x.Do, key: Var, write: Callable[[], Value]) -> Value | None:
    code, storage, at = e.code, e.storage, e.code.sub(e.read(key), key.low)
    read = sorted(node.reads - {key}, key=lambda var: (var.offset, var.low, var.high))
    arrays = {var: storage.mask_code(var) for var in read if var.size > 1}

    def room(words: int) -> str:
        return e.module.heap(_values(key) * words).address(code, code.mul(at, words))

    def number(address: str) -> str:
        return code.load(f"i64, ptr {address}")

    result, given = room(1), room(storage.image_bytes(node.gives) // 8)
    numbers = {room(1): now for now in (1, *(e.read(var) for var in read if var.size == 1))}
    images = {var: room(storage.image_bytes([var]) // 8) for var in arrays}
    looked = {var: room(m.words) for var, m in arrays.items()}
    stale = [code.compare("ne", number(address), now) for address, now in numbers.items()]
    for var, m in arrays.items():
        stale.append(m.any(m.both(storage.differing(var, images[var]), m.load(looked[var]))))
    for _ in code.when(code.either(*stale)):
        storage.watch = watch = Watch({var: m.slot(0) for var, m in arrays.items()})
        found = write()
        storage.watch = None
        for address, value in {result: found, **numbers}.items():
            code.do(f"store i64 {value}, ptr {address}")
        storage.keep(node.gives, given)
        for var, m in arrays.items():
            storage.keep([var], images[var])
            m.store(looked[var], m.get(watch.cells[var]))
    storage.restore(node.gives, given)
    return number(result) if watch.is_exact else None


def _values(var: Var) -> int:
    return var.high - var.low + 1


def _key(e: Emitter, node: x.Do) -> Var | None:
    """The cell that it is a function of, if it is worth keeping."""
    if node.cost not in COSTS or node.restores or e.storage.watch or not e.optimising:
        return None
    keys = [v for v in node.reads if (v.role, v.size) == ("local", 1) and v.high >= FEW_CELLS]
    suits = (
        len(keys) == 1
        and all(var.role in ("state", "local") for var in node.reads)
        and keys[0].high + 1 == max(var.size for var in node.reads) <= MOST_BITS
        and node.reads.isdisjoint(e.fitting.watched)
        and _values(keys[0]) * e.storage.image_bytes([*node.reads, *node.gives]) <= MOST_BYTES
        and x.Function("", (), node).size <= MOST_OPERATIONS
    )
    return keys[0] if suits else None
