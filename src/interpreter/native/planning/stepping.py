"""Generates the routine that plays a `move` from `source`, and writes the `Spot` at `target`.

With no move it only lists the offers at `source`. Of an action with very many subsets it lists an
even spread: of them all, or else of `span` of them from `first` on.
"""

from __future__ import annotations

from interpreter.native.llvm.code import Value
from interpreter.native.llvm.module import FAULT, STOPPED
from interpreter.native.llvm.structs import place_of, size_of
from interpreter.native.planning.board import BROKEN, CHANCE, OVER, START, Position, Spot
from interpreter.native.planning.tables import RoutineModule, Tables, field, inline, words_at
from interpreter.native.writers import loops, move_codes
from interpreter.native.writers.expressions import ExpressionEmitter
from interpreter.native.writers.flow import ENDED, TRUNCATED, Flow
from interpreter.native.writers.move_codes import Offered
from interpreter.native.writers.moves import CountedRows
from interpreter.program import build, pools
from interpreter.program import expressions as x
from interpreter.program import machine as m

SPREAD = 256
MOST_TOLD = 2**14
STANDING = "%standing"


def most_offers(tables: Tables) -> int:
    limit, most = tables.program.limits.choices, 1
    for each in tables.decisions:
        if isinstance(each, m.Draw):
            most = max(most, each.var.high - each.var.low + 1)
        elif pools.is_wide(each, limit):
            most = max(most, SPREAD * len(each.choices))
        else:
            most = max(most, min(limit, sum(build.extent(c.clauses)[0] for c in each.choices)))
    return most


def most_told(tables: Tables) -> int:
    return min(tables.program.limits.events + 4 * tables.program.players, MOST_TOLD)


class Stepping(Flow):
    """It is its own `Driver`."""

    shows_positions = True

    def __init__(self, tables: Tables) -> None:
        self.module, self.tables = RoutineModule(), tables
        super().__init__(ExpressionEmitter(self.module, tables.program), tables.program, self)
        self.layout = self.e.storage.layout(tables.kept)
        code, module = self.code, self.module
        self._count, self._total, self._told = code.slot(0), code.slot(0), code.slot(0)
        self._decision, self._actor = code.slot(0), code.slot(OVER)
        self.e.storage.restore(tables.kept, module.source_image())
        self.e.fitting.forget()
        self.refill()
        code.set(self.moves, code.add(module.source("length"), code.compare("ne", self._move(), 0)))
        self._enter()
        self.write()
        for label in (FAULT, TRUNCATED, STOPPED):
            code.place(label)
        code.set(self._actor, BROKEN)
        code.set(self._count, 0)
        self._report()
        code.place(ENDED)
        code.place(STANDING)
        position = inline(code, Spot, module.given("target"))
        self.e.storage.keep(tables.kept, words_at(code, inline(code, Position, position)).pointer)
        self._report()

    def _move(self) -> Value:
        return self.module.given("move")

    def _report(self) -> None:
        code = self.code
        spot = words_at(code, self.module.given("target"))
        counts = {"count": self._count, "total": self._total, "told_count": self._told}
        for name, slot in counts.items():
            spot.store(code, place_of(Spot, name), code.get(slot))
        header = {"decision": self._decision, "length": self.moves, "actor": self._actor}
        for name, slot in header.items():
            spot.store(code, size_of(Spot) + place_of(Position, name), code.get(slot))
        code.end("ret void")

    def _enter(self) -> None:
        code, tables = self.code, self.tables
        blocks = {block.exit: at for at, block in enumerate(self.program.blocks)}
        code.leave(code.compare("slt", self.module.source("actor"), CHANCE), FAULT, rarely=True)
        for _ in code.when(code.negate(self._move())):
            labels = {n: self.label(blocks[each]) for n, each in enumerate(tables.decisions)}
            code.switch(self.module.source("decision"), {**labels, START: self.label(0)})
        kinds = len(tables.signatures)
        ways = {
            n * kinds + tables.kind(offered): (code.name(), offered)
            for n, decision in enumerate(tables.decisions)
            for offered in move_codes.offers(decision)
        }
        kind = words_at(code, self._move()).load(code, 0)
        way = code.add(code.mul(self.module.source("decision"), kinds), kind)
        code.switch(way, {**{key: label for key, (label, _) in ways.items()}, -1: FAULT})
        for label, offered in ways.values():
            code.place(label)
            self._known = {}
            for i, var in enumerate(move_codes.variables(offered), 1):
                self.assign(var, words_at(code, self._move()).load(code, i))
            code.jump(self.label(offered.target))

    def _append(self, row: str, count: str, head: list[Value], values: list[Value]) -> None:
        """A struct whose `head` ends with a move's kind."""
        code = self.code
        struct = [*head, *values, *[0] * (self.tables.width - 1 - len(values))]
        words = words_at(code, field(code, Spot, row, self.module.given("target")))
        start = code.mul(code.bump(count), len(struct))
        for i, value in enumerate(struct):
            words.store(code, code.add(start, i), value)

    def _tell(self, tell: m.Tell) -> None:
        e, code = self.e, self.code
        code.leave(code.compare("sle", most_told(self.tables), code.get(self._told)), FAULT, True)
        values, hearers = [*map(e.value, tell.values)], code.slot(-tell.audience.low)
        for viewer in code.count(0, -1 if tell.audience.low else self.program.players - 1):
            e.bound[tell.viewer] = viewer
            code.bump(hearers, code.up(e.test(tell.audience), viewer))
        mover = values.pop(0) if tell.event.is_move else CHANCE
        self._append(
            "told", self._told, [code.get(hearers), mover, self.tables.kind(tell.event)], values
        )

    def _list(self, offered: Offered, weight: Value) -> None:
        values = [self.e.bound[var] for var in move_codes.variables(offered)]
        self._append("offers", self._count, [weight, self.tables.kind(offered)], values)

    def _stop(self, decision: m.Ask | m.Draw) -> None:
        self.code.set(self._decision, self.tables.decisions.index(decision))
        self.code.jump(STANDING)

    def _draw(self, draw: m.Draw) -> None:
        e, code, var = self.e, self.code, draw.var
        outcomes = x.Range(var, build.const(var.low), build.const(var.high))
        for _ in loops.Loops(e, draw.weight.size + 40, draw.weight.cost).rows([outcomes]):
            for _ in code.when(weight := e.value(draw.weight)):
                self._list(draw, weight)
                code.bump(self._total, weight)
        code.leave(code.negate(code.get(self._count)), FAULT, rarely=True)
        self._stand(draw.live)
        code.set(self._actor, CHANCE)
        self._stop(draw)

    def _take(self, ask: m.Ask, offers: list[CountedRows], total: Value, lists: bool) -> None:
        code = self.code
        code.set(self._actor, self.e.read(ask.seat))
        code.set(self._total, total)
        # All goes through slots, since entering a row may jump back to where the rows were counted.
        numbers = [code.slot(rows.number) for rows in offers]
        for choice, rows, end in zip(ask.choices, offers, numbers, strict=True):
            place, stride = code.slot(0), code.slot(1)
            if not lists:
                code.set(place, first := self.module.given("first"))
                span = code.op("umin", code.sub(self.module.given("span"), 1), code.get(end))
                code.set(end, code.op("smin", code.add(first, span, 1), code.get(end)))
                many = code.op("smax", code.sub(code.get(end), first), 1)
                code.set(stride, code.op("udiv", code.add(many, SPREAD - 1), SPREAD))
            for after in code.repeat():
                code.leave(code.compare("sle", code.get(end), code.get(place)), after)
                self._rebind()
                rows.enter(code.bump(place, code.get(stride)))
                self._list(choice, code.get(stride))
        self._stop(ask)

    # The `Driver`

    def lists(self, ask: m.Ask, seat: Value) -> Value:
        return 0

    def choose(self, ask: m.Ask, seat: Value, offers: list[CountedRows], total: Value) -> Value:
        raise AssertionError("`_take` lists the moves, and takes none")

    def draw(self, draw: m.Draw) -> tuple[Value, CountedRows]:
        raise AssertionError("`_draw` lists the outcomes, and draws none")

    def played(self, decision: Offered, values: list[Value]) -> None:
        raise AssertionError("`_enter` plays the moves")
