"""`Fold`: by counting or scanning a mask where the rows make one, and else by a loop."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from interpreter.native import loops
from interpreter.native.code import Unsuitable, Value
from interpreter.native.emitter import Emitter
from interpreter.native.loops import Loops, Sieve
from interpreter.program import build
from interpreter.program import expressions as x
from interpreter.program.expressions import LARGEST, NO_NUMBER, Clause
from interpreter.program.streams import GAMMA

LAYERS = 16
BRANCHLESS_SIZE = 20


def layers(
    e: Emitter, clauses: Sequence[Clause], wanted: Sequence[x.Var] = ()
) -> list[tuple[Value, list[list[int]]]] | None:
    """Nested loops as masks over the outer one: a mask for each pass of the inner ones.

    With each mask come the values of the `wanted` variables, lane by lane.
    """
    loop, rest = clauses[0], clauses[1:]
    if not isinstance(loop, x.Range) or not any(isinstance(c, x.Range | x.Walk) for c in rest):
        return None

    def write() -> list[tuple[Value, list[list[int]]]]:
        opened = loops.open_lanes(e, loop, loops.bounds(e, loop))
        if not opened or opened[0].count <= loops.FEW_LANES:
            raise Unsuitable
        lanes, _, mask = opened
        return [
            (row, [lanes.known(var) for var in wanted])
            for row in lanes.rows(rest, mask, [lanes.all])
        ]

    if build.extent(rest)[0] > LAYERS or any(isinstance(c, x.While) for c in rest):
        return None
    return e.attempt(write, loops.MASK_LINES)


def fold(e: Emitter, node: x.Fold) -> Value:
    code, clauses = e.code, loops.separate(node.clauses)
    each = node.value.value if isinstance(node.value, x.Const) else None
    counts = node.op == "sum" and each is not None and not node.site
    sieved = None
    if clauses and (node.op == "any" or counts) and (found := layers(e, clauses)) is not None:
        return _count(e, node, [mask for mask, _ in found])
    if len(clauses) > 1 and isinstance(loop := clauses[0], x.Range | x.Walk):
        # A failed sieve leaves the operands to be evaluated again, so they must have no effect.
        idle = not any(var.role == "stream" for end in x.operands(loop) for var in end.reads)
        mark = code.mark()
        if idle and e.optimising:
            sieved = loops.sieve(e, clauses, loops.bounds(e, loop))
        if not sieved or len(sieved.rest) == len(clauses) - 1:
            sieved = None
            code.undo(mark)
    if sieved and sieved.complete:
        if node.op == "any" or counts:
            return _count(e, node, [sieved.mask])
        if node.op in ("first", "last"):
            return _end(e, node, sieved)
    return _loop(e, node, sieved, counts)


def _count(e: Emitter, node: x.Fold, masks: list[Value]) -> Value:
    code = e.code
    if node.op == "any":
        return code.compare("ne", code.either(*masks), 0)
    return code.mul(code.add(*map(code.population, masks)), node.value.low)


def _end(e: Emitter, node: x.Fold, sieved: Sieve) -> Value:
    code, mask = e.code, sieved.mask
    from_top = sieved.descending if node.op == "first" else code.negate(sieved.descending)

    def value() -> Value:
        place = code.select(from_top, code.highest(mask), code.lowest(mask))
        if e.speculating:  # the mask may be empty
            place = code.clamp(
                place, sieved.var.low - sieved.origin, sieved.var.high - sieved.origin
            )
        sieved.enter(e, place)
        return e.value(node.value)

    small = node.value.size <= BRANCHLESS_SIZE
    return e.choose(code.compare("ne", mask, 0), value, lambda: node.empty, small)


def _loop(e: Emitter, node: x.Fold, sieved: Sieve | None, counts: bool) -> Value:
    code, op = e.code, node.op
    result = code.slot(node.empty)
    extreme = code.slot(LARGEST if op == "min" else NO_NUMBER) if op in ("min", "max") else ""
    repeats = _repeats(e, node) if op == "distinct" else None
    nest = Loops(e, node.value.size + 3, node.value.cost, soft=counts)
    for taken in nest.rows(node.clauses, sieved):
        value = 1 if op == "any" else e.value(node.value)
        if op == "sum":
            value = e.calculate("+", code.get(result), code.mul(value, taken), node.site)
        elif op == "min" or op == "max":
            code.set(extreme, value := e.calculate(op, code.get(extreme), value, None))
        elif repeats:
            value = code.negate(repeats(value))
        code.set(result, value)
        code.leave(code.negate(value) if repeats else int(op in ("any", "first")), nest.done)
    return code.get(result, 1 if op in ("any", "distinct") else -1)


def _repeats(e: Emitter, node: x.Fold) -> Callable[[Value], Value]:
    """An empty set, as a function that adds a value and tells whether it was there already."""
    code, low, high = e.code, node.value.low, node.value.high
    if high - low < 64:
        seen = code.slot(0)

        def in_mask(value: Value) -> Value:
            before, place = code.get(seen), code.sub(value, low)
            code.set(seen, code.either(before, code.up(1, place)))
            return code.bit(before, place)

        return in_mask
    # A hash table, at most half full. An entry counts only if it bears this evaluation's stamp.
    bits = (
        min(build.extent(node.clauses)[0], high - low, e.limits.loop_steps) + 1
    ).bit_length() + 1
    stamps, values, clock = e.module.heap(1 << bits), e.module.heap(1 << bits), e.module.heap(1)
    clock.bump(code, 0)
    stamp = clock.load(code)

    def in_table(value: Value) -> Value:
        probe, found = code.slot(code.shift(code.mul(value, GAMMA), bits - 64)), code.slot()
        for after in code.repeat():
            at = code.both(code.bump(probe), (1 << bits) - 1)
            code.set(found, used := code.compare("eq", stamps.load(code, at), stamp))
            code.leave(code.both(used, code.compare("eq", values.load(code, at), value)), after)
            for _ in code.when(code.negate(used)):
                stamps.store(code, at, stamp)
                values.store(code, at, value)
                code.jump(after)
        return code.get(found)

    return in_table
