"""Batches of games that all begin with the same moves and draws, which are given as data.

Each game goes through the opening again, so that its bots notice what their seats were told. That
is quick, since nothing is listed, weighed or chosen on the way.
"""

from __future__ import annotations

from array import array
from functools import lru_cache
from threading import Event

from interpreter.engine.state import Opening
from interpreter.native import move_codes
from interpreter.native.emitter import Emitter
from interpreter.native.flow import Driver, Flow
from interpreter.native.module import FAULT, Array
from interpreter.native.playouts import Playouts
from interpreter.program import machine as m
from interpreter.program.totals import Totals

KEPT_PROGRAMS = 4
OFFSET, STEPS = range(2)  # of the script, which ends the heap and has a row for each step:
BLOCK, OFFER, VALUES = range(3)  # where it was, which of the actions there, and its arguments


class _Following(Flow):
    """Takes each decision from the script, for as long as that lasts."""

    def __init__(self, e: Emitter, program: m.Program, driver: Driver) -> None:
        super().__init__(e, program, driver)
        self._blocks = {block.exit: at for at, block in enumerate(program.blocks)}
        offers = (each for jump in self._blocks for each in move_codes.offers(jump))
        self.width = VALUES + max((len(move_codes.variables(each)) for each in offers), default=0)
        self.script = e.module.heap(2)

    def _exit(self, exit: m.Exit, resume: str) -> None:
        code, known = self.code, dict(self._known)
        if isinstance(exit, m.Ask | m.Draw):
            follows = code.compare("slt", code.get(self.moves), self.script.load(code, STEPS))
            for _ in code.when(follows):
                self._follow(exit)
            self._known = known
            self._rebind()
        super()._exit(exit, resume)

    def _follow(self, decision: m.Ask | m.Draw) -> None:
        code = self.code
        start = code.add(
            self.script.load(code, OFFSET), code.mul(code.get(self.moves), 8 * self.width)
        )
        row = Array(code.pure(f"getelementptr i8, ptr %heap, i64 {start}"), self.width, 8)
        if isinstance(decision, m.Ask) and decision.otherwise is not None:
            had_no_move = code.compare("ne", row.load(code, BLOCK), self._blocks[decision])
            code.leave(had_no_move, self.label(decision.otherwise))
        self._stand(decision.live)
        for number, offered in enumerate(move_codes.offers(decision)):
            for _ in code.when(code.compare("eq", row.load(code, OFFER), number)):
                self._rebind()
                variables = move_codes.variables(offered)
                self.e.bound |= {var: row.load(code, i) for i, var in enumerate(variables, VALUES)}
                self._play(offered, variables)
        code.jump(FAULT)


class _OpeningPlayouts(Playouts):
    flow_class = _Following
    flow: _Following

    def heap_with(self, script: bytes, steps: int) -> memoryview:
        heap, offset = self._executable.heap(len(script)), self.module.heap_bytes
        heap[offset:], place = script, self.flow.script.within(heap)
        place[OFFSET], place[STEPS] = offset, steps
        return heap


@lru_cache(KEPT_PROGRAMS)
def _playouts(program: m.Program) -> _OpeningPlayouts:
    playouts = _OpeningPlayouts(program, traced=False)
    playouts.run(0, 0, 0, False)  # compiles now, and so only once
    return playouts


class Opened:
    """Like `Compiled`, for the games of one opening. All openings share the machine code."""

    def __init__(self, program: m.Program, opening: Opening) -> None:
        self._playouts, self._steps, self._script = _playouts(program), len(opening), array("q")
        for at, move in opening:
            jump = program.blocks[at].exit
            names = [c.action.name for c in jump.choices] if isinstance(jump, m.Ask) else None
            row = [at, names.index(move.name) if names else 0, *move.values]
            self._script.extend(row + [0] * (self._playouts.flow.width - len(row)))

    def run(
        self,
        seed: int,
        first_game: int,
        count: int,
        rotate: bool = False,
        stop: Event | None = None,
    ) -> Totals:
        heap = self._playouts.heap_with(self._script.tobytes(), self._steps)
        self._playouts.run(seed, first_game, count, rotate, stop, heap)
        return self._playouts.totals(heap, first_game, count)
