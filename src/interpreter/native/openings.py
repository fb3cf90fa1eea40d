"""Batches of games that all begin with the same moves and draws, which are given as data.

Nothing is listed, weighed or chosen during the opening. If a bot notices anything, each game goes
through all of it. Otherwise the first keeps the position before its last step, for the others.
"""

from __future__ import annotations

from array import array
from functools import lru_cache
from threading import Event

from interpreter.engine.state import Opening
from interpreter.native.llvm.code import Value
from interpreter.native.llvm.module import FAULT, Array
from interpreter.native.playouts import Playouts
from interpreter.native.writers import move_codes
from interpreter.native.writers.emitter import Emitter
from interpreter.native.writers.flow import Driver, Flow
from interpreter.native.writers.positions import Resumable
from interpreter.program import machine as m
from interpreter.program.totals import Totals

KEPT_PROGRAMS = 4
# The script ends the heap, and has a row for each step:
BLOCK, OFFER, VALUES = range(3)  # where it was, which of the actions there, and its arguments
OFFSET, STEPS, DECISIONS = range(3)  # of the script as a whole
KEEP, GO_ON = "%keep", "%go_on"


class _Following(Flow):
    """Takes each decision from the script, for as long as that lasts."""

    def __init__(self, e: Emitter, program: m.Program, driver: Driver) -> None:
        super().__init__(e, program, driver)
        self._blocks = {block.exit: at for at, block in enumerate(program.blocks)}
        offers = (each for jump in self._blocks for each in move_codes.offers(jump))
        self.width = VALUES + max((len(move_codes.variables(each)) for each in offers), default=0)
        self.script = e.module.heap(3)
        self._keeps = not any(bot.notices for bot in program.bots)
        self._kept = [*Resumable(program).kept, *(v for v in program.vars if v.role == "counter")]
        self._image = e.module.heap(len(e.storage.image(self._kept, program.memory)), 1)
        self._spots: dict[int, str] = {}  # where the script's steps are played, from 1
        self._kept_at = e.module.slot()

    def skip_ahead(self, decisions: str) -> None:
        """As a game starts: goes to the position that is kept, if there is one."""
        code = self.code
        for _ in code.when(code.get(self._kept_at)):
            self.e.storage.restore(self._kept, self._image.pointer)
            code.set(self.moves, self._last())
            code.set(decisions, self.script.load(code, DECISIONS))
            code.jump(GO_ON)

    def write(self) -> None:
        super().write()
        self.code.place(KEEP)
        self.e.storage.keep(self._kept, self._image.pointer)
        self.code.place(GO_ON)
        self.code.switch(self.code.get(self._kept_at), {**self._spots, 0: FAULT})

    def _last(self) -> Value:
        return self.code.sub(self.script.load(self.code, STEPS), 1)

    def _step(self, field: int) -> Value:
        code = self.code
        row = code.mul(code.get(self.moves), 8 * self.width)
        start = code.add(self.script.load(code, OFFSET), row)
        step = Array(code.pure(f"getelementptr i8, ptr %heap, i64 {start}"), self.width, 8)
        return step.load(code, field)

    def _exit(self, exit: m.Exit, resume: str) -> None:
        code, known = self.code, dict(self._known)
        if isinstance(exit, m.Ask | m.Draw):
            for _ in code.when(code.compare("sle", code.get(self.moves), self._last())):
                self._follow(exit)
            self._known = known
            self._rebind()
        super()._exit(exit, resume)

    def _follow(self, decision: m.Ask | m.Draw) -> None:
        code = self.code
        if isinstance(decision, m.Ask) and decision.otherwise is not None:
            had_no_move = code.compare("ne", self._step(BLOCK), self._blocks[decision])
            code.leave(had_no_move, self.label(decision.otherwise))
        self._stand(decision.live)
        if self._keeps:
            spot = self._spots[len(self._spots) + 1] = code.name()
            is_last = code.compare("eq", code.get(self.moves), self._last())
            code.leave(is_last, KEEP, rarely=True, setting={self._kept_at: len(self._spots)})
            code.place(spot)
        for number, offered in enumerate(move_codes.offers(decision)):
            for _ in code.when(code.compare("eq", self._step(OFFER), number)):
                self._rebind()
                variables = move_codes.variables(offered)
                self.e.bound |= {var: self._step(i) for i, var in enumerate(variables, VALUES)}
                self._play(offered, variables)
        code.jump(FAULT)


class _OpeningPlayouts(Playouts):
    flow_class = _Following
    flow: _Following

    def _start(self, game: Value) -> Value:
        turned = super()._start(game)
        self.flow.skip_ahead(self._decisions)
        return turned

    def heap_with(self, script: bytes, steps: int, decisions: int) -> memoryview:
        """`decisions` are the seats' moves among all steps but the last."""
        heap, offset = self._executable.heap(len(script)), self.module.heap_bytes
        heap[offset:], place = script, self.flow.script.within(heap)
        place[OFFSET], place[STEPS], place[DECISIONS] = offset, steps, decisions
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
        self._decisions = sum(isinstance(program.blocks[at].exit, m.Ask) for at, _ in opening[:-1])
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
        heap = self._playouts.heap_with(self._script.tobytes(), self._steps, self._decisions)
        self._playouts.run(seed, first_game, count, rotate, stop, heap)
        return self._playouts.totals(heap, first_game, count)
