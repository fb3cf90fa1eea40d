"""Writes the loops of a list of clauses.

A loop first has its guards worked out for all values at once, as a `Sieve`, and then visits only
the bits that are left. A short loop with constant bounds is written out.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from interpreter.native.llvm.code import Value
from interpreter.native.llvm.masks import mask_code
from interpreter.native.writers import boards, handfuls, paths, sieves
from interpreter.native.writers.emitter import UNROLLED_SIZE, Emitter
from interpreter.native.writers.sieves import Sieve
from interpreter.program import build
from interpreter.program import expressions as x
from interpreter.program.expressions import Clause, Var
from interpreter.program.places import by_place

UNROLLED_PASSES = 9
UNPOLLED_STEPS = 100_000


def settled(e: Emitter, sieved: Sieve) -> Sieve:
    """Tests the lanes that are in doubt one by one, if that completes the sieve."""
    m, rest = sieved.m, sieved.rest
    names = tuple(clause for clause in rest if not isinstance(clause, x.Guard))
    if not 0 < len(sieved.sure) == len(rest) - len(names) or not sieves.only_names(names):
        return sieved
    sure = sieved.mask
    for _, lanes in sieved.sure:
        sure = m.both(sure, lanes)
    found, doubtful = m.slot(sure), sieved._replace(mask=m.without(sieved.mask, sure), ended=0)
    if len(sieved.sure) == 1:
        doubtful = doubtful._replace(sure=((sieved.sure[0][0], 0),))
    for taken in Loops(e, 9, soft=True).rows(rest, doubtful):
        lane = m.single(e.code.sub(e.bound[sieved.var], sieved.origin))
        m.set(found, m.either(m.get(found), m.select(taken, lane, 0)))
    return sieved._replace(mask=m.get(found, m.ones(sieved.mask)), rest=names, sure=())


class Loops:
    """The loops of one list of clauses. `size` and `cost` are those of the work for each row.

    With `soft`, a last guard makes no branch: the row is written all the same, and is told
    whether it counts. `whole` is offered the innermost loop if it is a complete sieve, and says
    whether it has dealt with those rows. `reads` is all that the work for a row reads, if known.
    """

    def __init__(
        self,
        e: Emitter,
        size: int,
        cost: int = 0,
        soft: bool = False,
        whole: Callable[[Sieve], bool] | None = None,
        reads: frozenset[Var] | None = None,
    ) -> None:
        self.e, self.code, self.size, self.cost, self.soft = e, e.code, size, cost, soft
        self.whole, self.reads = whole, reads
        self.done = self.code.name()  # the label after all the loops
        self._tallies: dict[Var, str] = {}

    def rows(self, clauses: Sequence[Clause], sieved: Sieve | None = None) -> Iterator[Value]:
        self._tallies = {c.var: self.code.slot(0) for c in clauses if isinstance(c, x.Tally)}
        yield from self._sieved(sieved) if sieved else self._rows(build.separate(clauses))
        self.code.join(self.done)

    def _rows(self, clauses: Sequence[Clause]) -> Iterator[Value]:
        e, code, skip = self.e, self.code, None
        for i, clause in enumerate(clauses):
            if isinstance(clause, x.Bind):
                e.bind(clause.var, clause.value)
            elif isinstance(clause, x.Tally):
                e.bound[clause.var] = code.bump(self._tallies[clause.var])
            elif isinstance(clause, x.Guard | x.While):
                holds = e.test(clause.test)
                if isinstance(clause, x.While):
                    code.leave(code.negate(holds), self.done)
                elif holds != 0 and self.soft and i == len(clauses) - 1:
                    yield holds
                    break
                elif isinstance(holds, str):
                    code.leave(code.negate(holds), skip := skip or code.name())
                if holds == 0:
                    break
            else:
                yield from self._loop(clauses[i:])
                break
        else:
            yield 1
        if skip:
            code.place(skip)

    def _loop(self, clauses: Sequence[Clause]) -> Iterator[Value]:
        e, loop, rest = self.e, clauses[0], clauses[1:]
        assert isinstance(loop, x.Loop)
        if direct := by_place(clauses, self.reads):
            inner = Loops(e, self.size, self.cost, self.soft, self.whole, self.reads)
            yield from inner.rows(direct)
            return
        a, b = operands = sieves.bounds(e, loop)
        if not self.whole and (values := handfuls.ascending(e, loop, a, b)):
            yield from self._each(loop.var, values, clauses)
            return
        is_set = isinstance(loop, x.Flood | x.Among)
        sieved = sieves.sieve(e, clauses, operands) if rest or is_set or self.whole else None
        if sieved and sieved.complete and self.whole and self.whole(sieved):
            self.code.leave(sieved.ended, self.done)
        elif sieved and (sieved.tested or is_set):
            yield from self._sieved(sieved)
        elif isinstance(loop, x.Flood):
            yield from self._each(loop.var, boards.flood(e, loop, operands), clauses)
        elif isinstance(loop, x.Spread):
            yield from self._each(loop.var, self._spread(loop, a), clauses)
        elif isinstance(loop, x.Among):
            yield from self._each(loop.var, self._among(loop, a, b), clauses)
        elif isinstance(loop, x.Walk):
            yield from self._each(loop.var, self._walk(loop, a, b), clauses)
        elif isinstance(a, int) and isinstance(b, int) and self._unrolls(b - a + 1, rest):
            copies = e.copies
            for e.bound[loop.var] in range(a, b + 1):
                e.copies = copies * (b - a + 1)
                yield from self._rows(rest)
            e.copies = copies
        else:
            yield from self._each(loop.var, self.code.count(a, b), clauses)

    def _unrolls(self, passes: int, rest: Sequence[Clause]) -> bool:
        size = self.size + sum(4 + self.e.size(operand) for c in rest for operand in x.operands(c))
        most = UNROLLED_SIZE if self.e.is_small else UNROLLED_SIZE // 4
        small = passes <= UNROLLED_PASSES and self.e.copies * passes * size <= most
        return passes <= 1 or (small and self.e.optimising)

    def _sieved(self, sieved: Sieve) -> Iterator[Value]:
        for place in sieved.m.places(sieved.mask, sieved.descending):
            sieved.visit(self.e, place)
            self._poll(sieved.rest, sieved.m.count)
            yield from self._rows(sieved.rest)
        self.code.leave(sieved.ended, self.done)

    def _each(
        self, var: Var, values: Iterator[Value], clauses: Sequence[Clause]
    ) -> Iterator[Value]:
        for self.e.bound[var] in values:
            self._poll(clauses)
            yield from self._rows(clauses[1:])

    def _poll(self, clauses: Sequence[Clause], times: int = 1) -> None:
        if times * build.extent(clauses, self.cost)[1] > UNPOLLED_STEPS:
            self.e.module.poll()

    def _among(self, loop: x.Among, first: Value, last: Value) -> Iterator[Value]:
        e, code, origin, source = self.e, self.code, loop.first.low, loop.source
        marks = e.module.array(-(-build.passes(loop) // 64))
        marks.clear(code)
        for _ in Loops(e, source.value.size + 9, source.value.cost).rows(source.clauses):
            value = e.value(source.value)
            inside = code.both(code.compare("sle", first, value), code.compare("sle", value, last))
            marks.mark(code, code.select(inside, code.sub(value, origin), 0), inside)
        for place in marks.marked(code):
            yield code.add(place, origin)

    def _spread(self, loop: x.Spread, start: Value) -> Iterator[Value]:
        e, code, source = self.e, self.code, loop.source
        if (ways := paths.steps(e, loop)) is not None:
            m = mask_code(e.module, loop.var.high + 1)
            for e.bound[loop.far], places in paths.rounds(m, start, ways):
                yield from m.places(places)
            return
        seen, newest, reached = (e.module.array(loop.var.high // 64 + 1) for _ in range(3))
        for marks in (seen, newest):
            marks.clear(code)
            marks.mark(code, start, 1)
        far = code.slot(0)
        for after in code.repeat():
            e.bound[loop.far] = code.bump(far)
            yield from newest.marked(code)
            reached.clear(code)
            found = code.slot(0)
            for e.bound[loop.var] in newest.marked(code):
                for _ in Loops(e, e.size(source.value) + 20, source.value.cost).rows(
                    source.clauses
                ):
                    there = e.inside(source.value, 0, loop.var.high)
                    reached.mark(code, there, is_new := code.negate(seen.mark(code, there, 1)))
                    code.bump(found, is_new)
            newest.copy(code, reached.pointer)
            code.leave(code.negate(code.get(found)), after)

    def _walk(self, loop: x.Walk, start: Value, direction: Value) -> Iterator[Value]:
        code = self.code
        at, edge = code.slot(start), code.name()
        for _ in code.count(1, loop.most):
            index = code.add(code.mul(code.get(at), 8), direction)
            cell = self.e.module.look_up(loop.board.steps, index)
            code.leave(code.compare("slt", cell, 0), edge)
            code.set(at, cell)
            yield cell
        code.place(edge)
