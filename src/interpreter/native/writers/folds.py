"""`Fold`: by counting or scanning a mask where the rows make one, and else by a loop."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from interpreter.native.llvm.code import Unsuitable, Value
from interpreter.native.llvm.masks import MaskCode
from interpreter.native.writers import loops, paths, scans, sieves
from interpreter.native.writers.emitter import MASK_LINES, Emitter
from interpreter.native.writers.lanes import Lanes
from interpreter.native.writers.loops import Loops
from interpreter.native.writers.sieves import Sieve
from interpreter.program import build
from interpreter.program import expressions as x
from interpreter.program.expressions import LARGEST, NO_NUMBER, Clause
from interpreter.program.streams import GAMMA

LAYERS = 16
BRANCHLESS_SIZE = 20


class Layers(NamedTuple):
    """Nested loops as masks over the outer one: a mask for each pass of the inner ones."""

    m: MaskCode
    masks: list[Value]
    values: list[list[list[int]]]  # for each mask, the wanted variables lane by lane


def layers(e: Emitter, clauses: Sequence[Clause], wanted: Sequence[x.Var] = ()) -> Layers | None:
    loop, rest = clauses[0], clauses[1:]
    if not isinstance(loop, x.Range | x.Flood) or not any(isinstance(c, x.Loop) for c in rest):
        return None

    def write() -> Layers:
        opened = sieves.open_lanes(e, loop, sieves.bounds(e, loop))
        if not opened or opened[0].count <= sieves.FEW_LANES:
            raise Unsuitable
        lanes, _, mask = opened
        found = Layers(lanes.m, [], [])
        for row in lanes.rows(rest, mask, [lanes.all]):
            found.masks.append(row)
            found.values.append([lanes.known(var) for var in wanted])
        return found

    if build.extent(rest)[0] > LAYERS or any(isinstance(c, x.While) for c in rest):
        return None
    return e.attempt(write, MASK_LINES)


def members(
    e: Emitter, clauses: Sequence[Clause], value: x.Expr, origin: int, m: MaskCode
) -> Value:
    """See `Emitter.members`."""
    code, clauses = e.code, build.separate(clauses)
    if clauses and not origin and (near := paths.around(e, clauses, value, m.count)) is not None:
        return m.both(near, m.all)
    found = m.slot(0)

    def whole(sieved: Sieve) -> bool:
        names = {sieved.var}
        for clause in sieved.rest:
            if isinstance(clause, x.Bind) and _names(clause.value, names):
                names.add(clause.var)
        fits = _names(value, names) and (sieved.origin, sieved.m.words) == (origin, m.words)
        if fits:
            m.set(found, m.either(m.get(found), sieved.mask))
        return fits

    shaped = sieves.pattern(e, clauses, value)
    if not (shaped and shaped.complete and whole(shaped)):
        soft = value.size == 2 and isinstance(value, x.Load)
        nest = Loops(e, value.size + 9, value.cost, soft, whole, value.reads)
        for taken in nest.rows(clauses, shaped):
            place = code.sub(e.value(value), origin)
            if e.speculating or value.low < origin or value.high >= origin + m.count:
                taken = code.both(taken, code.compare("ult", place, m.count))
            m.set(found, m.either(m.get(found), m.select(taken, m.single(place), 0)))
    return m.both(m.get(found), m.all)


def _names(node: x.Expr, variables: set[x.Var]) -> bool:
    return isinstance(node, x.Load) and node.var in variables


def fold(e: Emitter, node: x.Fold) -> Value:
    code, clauses = e.code, build.separate(node.clauses)
    each = node.value.value if isinstance(node.value, x.Const) else None
    counts = node.op == "sum" and each is not None and not node.site
    sieved = sieves.pattern(e, clauses, build.ONE) if node.op == "any" else None
    if clauses and (reached := paths.search(e, node, clauses)) is not None:
        return reached
    if (listed := scans.search(e, node, lambda: _loop(e, node, None, False))) is not None:
        return listed
    if clauses and not sieved and (node.op == "any" or counts) and (found := layers(e, clauses)):
        return _count(e, node, found.m, found.masks)
    if clauses and not sieved and isinstance(loop := clauses[0], x.Loop):
        # A failed sieve leaves the operands to be evaluated again, so they must have no effect.
        idle = not any(var.role == "stream" for end in x.operands(loop) for var in end.reads)
        mark, is_set = code.mark(), isinstance(loop, x.Flood | x.Among)
        if idle and e.optimising and (clauses[1:] or is_set):
            sieved = sieves.sieve(e, clauses, sieves.bounds(e, loop))
        if not sieved or not (sieved.tested or is_set):
            sieved = None
            code.undo(mark)
    if sieved and counts:
        sieved = loops.settled(e, sieved)
    if sieved and sieved.complete:
        if node.op == "any" or counts:
            return _count(e, node, sieved.m, [sieved.mask])
        if node.op in ("first", "last"):
            return _end(e, node, sieved)
    return _loop(e, node, sieved, counts)


def first_passes(e: Emitter, node: x.Let) -> Value | None:
    """A test of the first thing on a ray, by masks: the cell's number is never needed."""
    match node:
        case x.Let(var, x.Fold("first", (x.Walk() as ray, *tests), x.Load(cell), empty), body) if (
            cell is ray.var and (body.low, body.high) == (0, 1) and not node.may_fault
        ):
            pass
        case _:
            return None

    def write() -> Value:
        e.bound[var] = empty
        if e.value(body) != 0:
            raise Unsuitable
        sieved = sieves.sieve(e, build.separate((ray, *tests)), sieves.bounds(e, ray))
        if not sieved or not sieved.complete or sieved.m.words > 1:
            raise Unsuitable
        code, mask, lanes = e.code, sieved.mask, Lanes(e, var, 0, sieved.m.count)
        highest = code.both(mask, code.up(1, code.highest(mask)))
        first = code.select(sieved.descending, highest, code.both(mask, code.sub(0, mask)))
        return sieved.m.any(code.both(first, lanes.test(body, lanes.all)))

    return e.attempt(write, MASK_LINES)


def _count(e: Emitter, node: x.Fold, m: MaskCode, masks: list[Value]) -> Value:
    if node.op == "any":
        return m.any(m.either(*masks))
    return e.code.mul(e.code.add(*map(m.population, masks)), node.value.low)


def _end(e: Emitter, node: x.Fold, sieved: Sieve) -> Value:
    code, mask = e.code, sieved.mask
    from_top = sieved.descending if node.op == "first" else code.negate(sieved.descending)

    def value() -> Value:
        place = sieved.m.end(mask, from_top)
        if e.speculating:  # the mask may be empty
            place = code.clamp(
                place, sieved.var.low - sieved.origin, sieved.var.high - sieved.origin
            )
        sieved.enter(e, place)
        return e.value(node.value)

    small = node.value.size <= BRANCHLESS_SIZE
    return e.choose(sieved.m.any(mask), value, lambda: node.empty, small)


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
