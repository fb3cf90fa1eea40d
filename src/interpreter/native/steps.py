"""Machine code that plays one move, and runs on until it has listed the next ones.

It reads a request from the heap, and changes the position there:

    request    the code of a move; then a position
    position   the words of the `HEADER`; an image; then a trail of words
    trail      what the move told; at a draw, each outcome's weight; the codes of the legal moves

Whatever is rare it *declines*, for the reference engine to do: an illegal move, a fault, the
limit of moves, and a decision among very many subsets.
"""

from __future__ import annotations

from dataclasses import replace

from interpreter.engine.runner import blank, with_subsets_charged
from interpreter.limits import Limits
from interpreter.native.llvm.code import Value
from interpreter.native.llvm.module import FAULT, STOPPED, Array, Module
from interpreter.native.writers import images, loops, move_codes
from interpreter.native.writers.expressions import ExpressionEmitter
from interpreter.native.writers.flow import ENDED, TRUNCATED, Flow
from interpreter.native.writers.move_codes import MoveCodes, Offered
from interpreter.native.writers.moves import CountedRows
from interpreter.native.writers.positions import Resumable
from interpreter.program import build, pools
from interpreter.program import expressions as x
from interpreter.program import machine as m
from interpreter.program.expressions import Var

# A position's bytes, the block that it stands at, its moves so far and on offer, and who moves.
SIZE, AT, LENGTH, LISTED, MOVER, HEADER = range(6)
NOBODY, BY_CHANCE, FIRST_SEAT = range(3)  # as `MOVER`
DECLINED, UNFINISHED = -1, -2  # as `AT`, with a `SIZE` of 0
MOST_LISTED = MOST_TOLD = 2**20  # moves, and words
STACK_ARRAY_BYTES = 64  # larger ones would take time to clear on every call
STANDING = "%standing"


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

    shows_positions = True

    def __init__(self, program: m.Program, codes: MoveCodes) -> None:
        counters = [var for var in program.vars if var.role == "counter"]
        self.kept = [*Resumable(program).kept, *counters]
        self.module = module = _Module(program.limits)
        program = _prepared(program)
        super().__init__(ExpressionEmitter(module, program), program, self)
        self._move_codes = codes
        self._blocks = {block.exit: at for at, block in enumerate(program.blocks)}
        self._events = {event: number for number, event in enumerate(program.events.values())}
        self.layout = self.e.storage.layout(self.kept)
        self._trail = 1 + HEADER + len(images.pack(self.layout, program.memory)) // 8
        self.patience, self._outcomes = module.heap(1), module.heap(MOST_LISTED + 1)
        self.request = module.heap(self._trail + MOST_TOLD + 2 * MOST_LISTED + 2)
        self._end, self._listed = self.code.slot(), self.code.slot()
        self._write()

    def _get(self, field: int) -> Value:
        return self.request.load(self.code, 1 + field)

    def _set(self, field: int, value: Value) -> None:
        self.request.store(self.code, 1 + field, value)

    def _write(self) -> None:
        code, storage = self.code, self.e.storage
        if self.module.patience:
            code.set(self.module.patience, self.patience.load(code))
        self._refuse_illegal()
        storage.restore(self.kept, self.request.address(code, 1 + HEADER))
        self.e.fitting.forget()
        self.refill()
        code.set(self._end, self._trail)
        code.set(self._listed, 0)
        code.set(self.moves, code.add(self._get(LENGTH), 1))
        self._enter()
        self.write()
        code.place(ENDED)
        code.place(STANDING)
        storage.keep(self.kept, self.request.address(code, 1 + HEADER))
        self._set(SIZE, code.mul(code.sub(code.get(self._end), 1), 8))
        self._set(LENGTH, code.get(self.moves))
        self._set(LISTED, code.get(self._listed))
        code.end("ret void")
        code.place(FAULT)
        code.place(TRUNCATED)
        self._give_up(DECLINED)
        code.place(STOPPED)
        self._give_up(UNFINISHED)

    def _give_up(self, reason: int) -> None:
        self._set(SIZE, 0)
        self._set(AT, reason)
        self.code.end("ret void")

    def _refuse_illegal(self) -> None:
        code, request, legal = self.code, self.request, self.code.name()
        last = code.shift(self._get(SIZE), -3)
        for back in code.count(0, code.sub(self._get(LISTED), 1)):
            listed = request.load(code, code.sub(last, back))
            code.leave(code.compare("eq", listed, request.load(code)), legal)
        code.jump(FAULT)
        code.place(legal)

    def _enter(self) -> None:
        """Goes on from the move of the request."""
        code, codes = self.code, self._move_codes
        ways = {
            at * codes.kinds + codes.kind(offered): (code.name(), offered)
            for jump, at in self._blocks.items()
            for offered in move_codes.offers(jump)
        }
        kind = code.op("urem", self.request.load(code), max(codes.kinds, 1))
        way = code.add(code.mul(self._get(AT), codes.kinds), kind)
        code.switch(way, {**{key: label for key, (label, _) in ways.items()}, -1: FAULT})
        for label, offered in ways.values():
            code.place(label)
            self._known = {}
            values = codes.read(code, offered, self.request.load(code))
            for var, value in zip(move_codes.variables(offered), values, strict=True):
                self.assign(var, value)
            code.jump(self.label(offered.target))

    def _append(self, *values: Value) -> None:
        for value in values:
            self.request.store(self.code, self.code.bump(self._end), value)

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

    def _list(self, offered: Offered) -> Value:
        """Counts the move whose values are at hand, and gives its code."""
        code, values = self.code, [self.e.bound[var] for var in move_codes.variables(offered)]
        number, outside = self._move_codes.write(code, offered, values)
        too_many = code.compare("sle", MOST_LISTED, code.bump(self._listed))
        code.leave(code.either(outside, too_many), FAULT, rarely=True)
        return number

    def _stop(self, jump: m.Exit, mover: Value) -> None:
        self._set(AT, self._blocks[jump])
        self._set(MOVER, mover)
        self.code.jump(STANDING)

    def _exit(self, exit: m.Exit, resume: str) -> None:
        if isinstance(exit, m.End):
            self._stop(exit, NOBODY)
        else:
            super()._exit(exit, resume)

    def _draw(self, draw: m.Draw) -> None:
        e, code, var = self.e, self.code, draw.var
        outcomes = x.Range(var, build.const(var.low), build.const(var.high))
        for _ in loops.Loops(e, draw.weight.size + 12, draw.weight.cost).rows([outcomes]):
            for _ in code.when(weight := e.value(draw.weight)):
                self._outcomes.store(code, code.get(self._listed), self._list(draw))
                self._append(weight)
        code.leave(code.negate(code.get(self._listed)), FAULT, rarely=True)
        self._stand(draw.live)
        for k in code.count(0, code.sub(code.get(self._listed), 1)):
            self._append(self._outcomes.load(code, k))
        self._stop(draw, BY_CHANCE)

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
                self._append(self._list(choice))
        self._stop(ask, self.code.add(seat, FIRST_SEAT))
        return 0

    def draw(self, draw: m.Draw) -> tuple[Value, CountedRows]:
        raise AssertionError("`_draw` lists the outcomes, and draws none")

    def played(self, decision: Offered, values: list[Value]) -> None:
        raise AssertionError("`_enter` plays the moves")
