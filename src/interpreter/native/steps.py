"""Machine code that plays one move, and runs on until it has listed the next ones.

It reads a request from the heap, and leaves there the new position and the codes of its moves:

    request    the kind of move and its values; then a position
    position   the words `AT` and `LENGTH`; an image; then a trail of words
    trail      what the move told; then, at a draw, each outcome's weight

Whatever is rare it *declines*, for the reference engine to do: a fault, the limit of moves, and a
decision among very many subsets.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from interpreter.engine.runner import blank, with_subsets_charged
from interpreter.limits import Limits
from interpreter.native import images, loops, move_codes
from interpreter.native.code import Value
from interpreter.native.expressions import ExpressionEmitter
from interpreter.native.flow import ENDED, TRUNCATED, Flow
from interpreter.native.module import FAULT, STOPPED, Array, Module
from interpreter.native.move_codes import MoveCodes, Offered
from interpreter.native.moves import CountedRows
from interpreter.native.positions import Resumable
from interpreter.program import build, pools
from interpreter.program import expressions as x
from interpreter.program import machine as m
from interpreter.program.expressions import Var

AT, LENGTH, HEADER = range(3)  # the block that a position stands at, and the moves so far
POSITION_END, CODES_END, PATIENCE, REPORT = range(4)
DECLINED, UNFINISHED = 0, -1  # in place of a `POSITION_END`
MOST_LISTED = MOST_TOLD = 2**20  # moves, and words
STACK_ARRAY_BYTES = 64  # larger ones would take time to clear on every call
STANDING = "%standing"


class Places(NamedTuple):
    """`request` and `position` count bytes of the heap, and `report` and `codes` its words."""

    report: int
    request: int
    position: int
    codes: int
    values: int  # how many a request has room for
    layout: tuple[images.Entry, ...]


class _Module(Module):
    """Runs on its caller's thread, where nobody could tell it to stop.

    Within the default limits every move is short. Beyond them, it breaks off after so many polls.
    """

    def __init__(self, limits: Limits) -> None:
        super().__init__()
        self.patience = self.slot() if limits.loop_steps > Limits.loop_steps else None

    def array(self, size: int, width: int = 8) -> Array:
        return (self.heap if size * width > STACK_ARRAY_BYTES else super().array)(size, width)

    def poll(self) -> None:
        super().poll()
        if self.patience:
            self.code.leave(self.code.negate(self.code.bump(self.patience, -1)), STOPPED, True)


def _prepared(program: m.Program) -> m.Program:
    """The same blocks, in which the position comes out cell for cell as the reference engine's."""
    program = replace(program, vars=[*program.vars], memory=[*program.memory], bots=[])
    subsets = program.allocate("budget", 1, 0, pools.FEW)

    def statement(each: m.Statement) -> m.Statement:
        if not isinstance(each, m.Wipe) or not blank(each.var):
            return each
        cell = program.allocate("local", 1, 0, each.var.size - 1)
        cells = x.Range(cell, build.ZERO, build.const(cell.high))
        return m.Each(
            (cells,), (m.Store(each.var, build.load(cell), build.const(blank(each.var))),)
        )

    def exit(jump: m.Exit) -> m.Exit:
        if not isinstance(jump, m.Ask) or not pools.is_wide(jump, program.limits.choices):
            return m.End() if isinstance(jump, m.End) else jump
        choices = (
            replace(c, metered=tuple(with_subsets_charged(c.clauses, subsets, jump.crowded)))
            for c in jump.choices
        )
        return replace(jump, choices=tuple(choices))

    program.blocks = [
        m.Block([*map(statement, block.statements)], exit(block.exit)) for block in program.blocks
    ]
    return program


class Step(Flow):
    """Writes the code into `module`. It is its own `Driver`."""

    def __init__(self, program: m.Program, codes: MoveCodes) -> None:
        counters = [var for var in program.vars if var.role == "counter"]
        self._kept = [*Resumable(program).kept, *counters]
        self.module = module = _Module(program.limits)
        program = _prepared(program)
        super().__init__(ExpressionEmitter(module, program), program, self)
        self._move_codes = codes
        self._blocks = {block.exit: at for at, block in enumerate(program.blocks)}
        self._events = {event: number for number, event in enumerate(program.events.values())}
        offers = [each for jump in self._blocks for each in move_codes.offers(jump)]
        values = max((len(move_codes.variables(each)) for each in offers), default=0)
        layout = self.e.storage.layout(self._kept)
        self._header = 1 + values
        self._trail = self._header + HEADER + len(images.pack(layout, program.memory)) // 8
        self._report, self._codes = module.heap(REPORT), module.heap(MOST_LISTED + 1)
        self._words = module.heap(self._trail + MOST_TOLD + MOST_LISTED + 1)
        self._end, self._listed = self.code.slot(), self.code.slot()
        request = self._words.offset
        position = request + 8 * self._header
        self.places = Places(
            self._report.offset // 8, request, position, self._codes.offset // 8, values, layout
        )
        self._write()

    def _write(self) -> None:
        code, storage, words, report = self.code, self.e.storage, self._words, self._report
        if self.module.patience:
            code.set(self.module.patience, report.load(code, PATIENCE))
        storage.restore(self._kept, words.address(code, self._header + HEADER))
        self.e.fitting.forget()
        self.refill()
        code.set(self._end, self._trail)
        code.set(self._listed, 0)
        words.bump(code, self._header + LENGTH)
        code.set(self.moves, words.load(code, self._header + LENGTH))
        self._enter()
        self.write()
        code.place(ENDED)
        code.place(STANDING)
        storage.keep(self._kept, words.address(code, self._header + HEADER))
        report.store(code, CODES_END, code.add(code.get(self._listed), self.places.codes))
        self._finish(code.add(code.mul(code.get(self._end), 8), self.places.request))
        code.place(FAULT)
        code.place(TRUNCATED)
        self._finish(DECLINED)
        code.place(STOPPED)
        self._finish(UNFINISHED)

    def _finish(self, position_end: Value) -> None:
        self._report.store(self.code, POSITION_END, position_end)
        self.code.end("ret void")

    def _enter(self) -> None:
        """Goes on from the move of the request, which is known to be legal."""
        code, words, codes = self.code, self._words, self._move_codes
        ways = {
            at * codes.kinds + codes.kind(offered): (code.name(), offered)
            for jump, at in self._blocks.items()
            for offered in move_codes.offers(jump)
        }
        at = words.load(code, self._header + AT)
        way = code.add(code.mul(at, codes.kinds), words.load(code, 0))
        code.switch(way, {**{key: label for key, (label, _) in ways.items()}, -1: FAULT})
        for label, offered in ways.values():
            code.place(label)
            self._known = {}
            for i, var in enumerate(move_codes.variables(offered), 1):
                self.assign(var, words.load(code, i))
            code.jump(self.label(offered.target))

    def _append(self, *values: Value) -> None:
        for value in values:
            self._words.store(self.code, self.code.bump(self._end), value)

    def _tell(self, tell: m.Tell) -> None:
        """The event's number, its values and who hears it; or its complement, if all do."""
        e, code, number = self.e, self.code, self._events[tell.event]
        viewers = 0 if tell.audience.low else self.program.players + 1
        room = self._trail + MOST_TOLD - 1 - len(tell.values) - viewers
        code.leave(code.compare("slt", room, code.get(self._end)), FAULT, rarely=True)
        self._append(number if viewers else ~number, *map(e.value, tell.values))
        for viewer in code.count(0, viewers - 1):
            e.bound[tell.viewer] = viewer
            self._append(e.test(tell.audience))

    def _list(self, offered: Offered) -> None:
        """Adds the move whose values are at hand."""
        code, values = self.code, [self.e.bound[var] for var in move_codes.variables(offered)]
        number, outside = self._move_codes.write(code, offered, values)
        place = code.bump(self._listed)
        code.leave(code.either(outside, code.compare("sle", MOST_LISTED, place)), FAULT, True)
        self._codes.store(code, place, number)

    def _stop(self, jump: m.Exit) -> None:
        self._words.store(self.code, self._header + AT, self._blocks[jump])
        self.code.jump(STANDING)

    def _exit(self, exit: m.Exit, resume: str) -> None:
        if isinstance(exit, m.End):
            self._stop(exit)
        else:
            super()._exit(exit, resume)

    def _draw(self, draw: m.Draw) -> None:
        e, code, var = self.e, self.code, draw.var
        outcomes = x.Range(var, build.const(var.low), build.const(var.high))
        for _ in loops.Loops(e, draw.weight.size + 12, draw.weight.cost).rows([outcomes]):
            for _ in code.when(weight := e.value(draw.weight)):
                self._list(draw)
                self._append(weight)
        code.leave(code.negate(code.get(self._listed)), FAULT, rarely=True)
        self._stand(draw.live)
        self._stop(draw)

    def _play(self, decision: Offered, variables: list[Var]) -> None:
        """The next call will, by `_enter`."""
        self.code.end("unreachable")

    # The `Driver`

    def lists(self, ask: m.Ask, seat: Value) -> Value:
        return 1

    def choose(self, ask: m.Ask, seat: Value, offers: list[CountedRows], total: Value) -> Value:
        for choice, rows in zip(ask.choices, offers, strict=True):
            for k in self.code.count(0, self.code.sub(rows.number, 1)):
                self._rebind()
                rows.enter(k)
                self._list(choice)
        self._stop(ask)
        return 0

    def draw(self, draw: m.Draw) -> tuple[Value, CountedRows]:
        raise AssertionError("`_draw` lists the outcomes, and draws none")

    def played(self, decision: Offered, values: list[Value]) -> None:
        raise AssertionError("`_enter` plays the moves")
