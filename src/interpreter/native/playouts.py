"""The loop that plays a batch of games between the program's bots, and adds up the results."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from threading import Event
from typing import NamedTuple

from interpreter.limits import deep_recursion
from interpreter.native.llvm import jit, kept
from interpreter.native.llvm.code import Code, Value, signed
from interpreter.native.llvm.module import FAULT, STOPPED, Array, Module
from interpreter.native.llvm.streams import Streams
from interpreter.native.samples import SampleTotals, TeamCounts
from interpreter.native.writers import chance
from interpreter.native.writers.expressions import ExpressionEmitter
from interpreter.native.writers.flow import ENDED, TRUNCATED, Flow
from interpreter.native.writers.loops import UNPOLLED_STEPS
from interpreter.native.writers.moves import CountedRows
from interpreter.program import build, streams
from interpreter.program import machine as m
from interpreter.program.expressions import LARGEST, NO_NUMBER, Const, Site
from interpreter.program.totals import Totals

SEED, FIRST, COUNT, ROTATE = range(4)
CUT_SHORT, FAULTED, FIRST_FAULT, SITE, CULPRIT, LOGGED = range(6)


class Trace(NamedTuple):
    """One game, move by move."""

    played: list[tuple[m.Choice | m.Draw, tuple[int, ...]]]
    fault: tuple[Site, int] | None  # with the value at fault
    totals: Totals

    @property
    def moves(self) -> list[tuple[m.Event | None, tuple[int, ...]]]:
        """A draw has no action."""
        return [(None if isinstance(d, m.Draw) else d.action, values) for d, values in self.played]


class Compiled:
    """A program as machine code, made on first use. Any number of threads may use it at once.

    An `origin` holds all that the program was made from, and lets a later run start sooner.
    """

    def __init__(self, program: m.Program, origin: bytes | None = None) -> None:
        self.program, self._origin = program, origin

    @cached_property
    def _plain(self) -> Playouts:
        program = self.program
        if self._origin is None:
            return Playouts(program, traced=False)
        given, writers = (program, program.teams), (Module, Code, ExpressionEmitter, Flow)
        return kept.fetch(self._origin, lambda: Playouts(program, False).compiled(), given, writers)

    @cached_property
    def _traced(self) -> Playouts:
        return Playouts(self.program, traced=True)

    def run(
        self,
        seed: int,
        first_game: int,
        count: int,
        rotate: bool = False,
        stop: Event | None = None,
    ) -> Totals:
        """Ctrl-C ends it within 50 ms, and so does setting `stop`, with a `CancelledError`."""
        heap = self._plain.run(seed, first_game, count, rotate, stop)
        return self._plain.totals(heap, first_game, count)

    def trace(self, seed: int, game: int, rotate: bool = False) -> Trace:
        traced, heap = self._traced, self._traced.run(seed, game, 1, rotate)
        return Trace(traced.log(heap), traced.fault(heap), traced.totals(heap, game, 1))


def compile_together(programs: Sequence[m.Program]) -> list[Compiled]:
    """Those that differ in nothing but numbers cost one compile between them."""
    compiled = [Compiled(program) for program in programs]
    for number, share in jit.shares([each._plain.module for each in compiled]).items():
        compiled[number]._plain.share = share
    return compiled


class Playouts:
    flow_class = Flow

    def __init__(self, program: m.Program, traced: bool) -> None:
        assert len(program.bots) == program.players, "each seat needs a bot"
        self.program, self.traced = program, traced
        self.module = module = Module()
        self.code, self.e = module.code, ExpressionEmitter(module, program)
        self.flow = self.flow_class(self.e, program, self)
        players, longest = program.players, min(program.limits.game_moves, LARGEST)
        self._arguments, self._report = module.heap(4), module.heap(6)
        self._endings = module.heap(3)
        self._wins = module.heap(players * players)  # by how far the bots are turned, then by seat
        self._draws = any(isinstance(block.exit, m.Draw) for block in program.blocks)
        self._lengths = [SampleTotals(module, 0, longest) for _ in range(1 + self._draws)]
        self._scores = [
            SampleTotals(module, program.scores.low, program.scores.high) for _ in program.bots
        ]
        self._measures = [
            SampleTotals(module, *query.bounds) for query in program.measures.values()
        ]
        self._teams = program.teams and TeamCounts(module, program, program.teams)
        self._decisions, self._logged = self.code.slot(), list[m.Choice | m.Draw]()
        widest = 1 + max([1, *(len(event.fields) for event in program.events.values())])
        self._log = module.heap(widest * longest if traced else 0)
        with deep_recursion():
            self._write()
        self.share: jit.Share | None = None

    @cached_property
    def _executable(self) -> jit.Executable:
        return jit.Executable(self.module, self.share)

    def compiled(self) -> Playouts:
        """Itself, now that `run` and `totals` no longer need the means of writing code."""
        _ = self._executable
        return self

    def _write(self) -> None:
        e, code, program, report = self.e, self.code, self.program, self._report
        arguments = self._arguments
        self._coming = Streams(self.module, program.players + 1)
        self._seed(arguments.load(code, FIRST))
        for number in code.count(0, code.sub(arguments.load(code, COUNT), 1)):
            following = code.name()
            turned = self._start(code.add(arguments.load(code, FIRST), number))
            code.jump(self.flow.label(0))
            self.flow.write()
            code.place(FAULT)
            for _ in code.when(code.negate(report.load(code, FAULTED))):
                report.store(code, FIRST_FAULT, number)
            report.bump(code, FAULTED)
            if self.traced:
                report.store(code, SITE, code.get(self.module.site))
                report.store(code, CULPRIT, code.get(self.module.culprit))
            code.jump(following)
            code.place(TRUNCATED)
            report.bump(code, CUT_SHORT)
            code.jump(following)
            code.place(ENDED)
            e.bound = {}
            self._finish(turned, [e.value(query.value) for query in program.measures.values()])
            code.place(following)
            self.module.poll()
        code.place(STOPPED)
        code.end("ret void")

    def _start(self, game: Value) -> Value:
        """Sets a game up, and gives how many seats the bots are turned by."""
        e, code, program, players = self.e, self.code, self.program, self.program.players
        seats = {bot.seat for bot in program.bots}
        roles = "state", "counter", "memory"
        fresh = [var for var in program.vars if var.role in roles and var not in seats]
        e.storage.restore(fresh, self.module.constant(e.storage.image(fresh, program.memory)))
        e.fitting.forget()
        e.streams.states.copy(code, self._coming.states.pointer)
        self._seed(code.add(game, 1))
        turned = code.mul(code.op("urem", game, players), self._arguments.load(code, ROTATE))
        for i, bot in enumerate(program.bots):
            seat = code.add(turned, i)
            e.storage.store(bot.seat, 0, code.op("umin", seat, code.sub(seat, players)))
        code.set(self.flow.moves, 0)
        code.set(self._decisions, 0)
        self.flow.refill()
        return turned

    def _seed(self, game: Value) -> None:
        """A game ahead, so that a short game's first draw need not wait for this."""
        for number in range(not self._draws, self.program.players + 1):
            self._coming.seed(self._arguments.load(self.code, SEED), game, number)

    def _finish(self, turned: Value, measures: list[Value]) -> None:
        code, storage, program = self.code, self.e.storage, self.program
        self._endings.bump(code, storage.load(program.ending))
        for seat in range(program.players):
            at = code.add(code.mul(turned, program.players), seat)
            self._wins.bump(code, at, storage.load(program.winners, seat))
            self._scores[seat].add(storage.load(program.scores, seat))
        if self._teams:
            self._teams.add(storage)
        lengths = [code.get(self.flow.moves), code.get(self._decisions)][: len(self._lengths)]
        for sample, value in zip(self._lengths, lengths, strict=True):
            sample.add(value)
        queries = program.measures.values()
        for sample, value, query in zip(self._measures, measures, queries, strict=True):
            for _ in code.when(query.none is None or code.compare("ne", value, query.none)):
                sample.add(value)

    # The `Driver`

    def _choosy(self, ask: m.Ask) -> list[m.Bot]:
        return [b for b in self.program.bots if any(c.action in b.prefers for c in ask.choices)]

    def lists(self, ask: m.Ask, seat: Value) -> Value:
        if len(bots := self._choosy(ask)) in (0, len(self.program.bots)):
            return int(bool(bots))
        return self.code.either(*(self.code.compare("eq", self.e.read(b.seat), seat) for b in bots))

    def choose(self, ask: m.Ask, seat: Value, offers: list[CountedRows], total: Value) -> Value:
        e, code, bots = self.e, self.code, self._choosy(ask)
        if not bots or not offers:
            return e.streams.below(code.add(seat, 1), total)
        most = sum(build.extent(choice.clauses)[0] for choice in ask.choices)
        ties = self.module.array(min(most, self.program.limits.choices) + 1, 4)
        chosen, after, known = code.slot(), code.name(), dict(e.bound)
        for bot in bots:
            for _ in code.when(code.compare("eq", e.read(bot.seat), seat)):
                e.bound = dict(known)
                number = self._best(bot, ask, seat, offers, ties)
                code.set(chosen, ties.load(code, e.streams.below(code.add(seat, 1), number)))
                code.jump(after)
        if len(bots) < len(self.program.bots):
            code.set(chosen, e.streams.below(code.add(seat, 1), total))
        else:
            code.end("unreachable")
        code.place(after)
        return code.get(chosen)

    def _best(
        self, bot: m.Bot, ask: m.Ask, seat: Value, offers: list[CountedRows], ties: Array
    ) -> Value:
        """Lists the moves that the bot likes best, and gives their number."""
        e, code = self.e, self.code
        best, number = code.slot(NO_NUMBER), code.slot(0)
        before: Value = 0
        for choice, rows in zip(ask.choices, offers, strict=True):
            liking = bot.prefers.get(choice.action, build.ZERO)
            for k in code.count(0, code.sub(rows.number, 1)):
                rows.enter(k)
                values = [seat, *(e.bound[argument.var] for argument in choice.arguments)]
                e.bound.update(zip((f.var for f in choice.action.fields), values, strict=True))
                score = e.value(liking)
                at = code.select(code.compare("slt", code.get(best), score), 0, code.get(number))
                ties.store(code, at, code.add(before, k))
                code.set(best, code.op("smax", code.get(best), score))
                code.set(number, code.add(at, code.compare("eq", score, code.get(best))))
                if liking.cost * build.extent(choice.clauses)[0] > UNPOLLED_STEPS:
                    self.module.poll()
            before = code.add(before, rows.number)
        return code.get(number)

    def draw(self, draw: m.Draw) -> tuple[Value, CountedRows]:
        return streams.CHANCE_STREAM, chance.weigh(self.e, draw, self._pace if draw.race else None)

    def _pace(self, seat: Value, takes_part: Value) -> Value:
        e, code, bots = self.e, self.code, self.program.bots
        paces = {bot.pace.value if isinstance(bot.pace, Const) else None for bot in bots}
        if len(paces) == 1 and (common := paces.pop()):
            return code.mul(takes_part, common)
        pace = code.slot(0)
        for bot in bots:
            for _ in code.when(
                code.select(takes_part, code.compare("eq", e.read(bot.seat), seat), 0)
            ):
                code.set(pace, e.value(bot.pace))
        return code.get(pace)

    def played(self, decision: m.Choice | m.Draw, values: list[Value]) -> None:
        code = self.code
        code.bump(self._decisions, int(isinstance(decision, m.Choice)))
        if self.traced:
            for value in (len(self._logged), *values):
                self._log.store(code, self._report.load(code, LOGGED), value)
                self._report.bump(code, LOGGED)
            self._logged.append(decision)

    # Running it

    def run(
        self,
        seed: int,
        first_game: int,
        count: int,
        rotate: bool,
        stop: Event | None = None,
        heap: memoryview | None = None,
    ) -> memoryview:
        heap = heap or self._executable.heap()
        mixed = streams.mix((seed + streams.GAMMA) & streams.MASK)
        for i, value in enumerate((mixed, first_game, count, rotate)):
            self._arguments.within(heap)[i] = signed(value)
        self._executable.run(heap, stop)
        return heap

    def totals(self, heap: memoryview, first_game: int, count: int) -> Totals:
        report, endings = self._report.within(heap), self._endings.within(heap)
        measures = (sample.read(heap) for sample in self._measures)
        wins, n = self._wins.within(heap), self.program.players
        return Totals(
            wins=[sum(wins[seat::n]) for seat in range(n)],
            bot_wins=[sum(wins[by * n + (i + by) % n] for by in range(n)) for i in range(n)],
            scores=[sample.read(heap) for sample in self._scores],
            measures=dict(zip(self.program.measures, measures, strict=True)),
            moves=self._lengths[0].read(heap),
            decisions=self._lengths[-1].read(heap),
            games=count,
            draws=endings[m.DRAWN],
            shared_losses=endings[m.LOST],
            truncated=report[CUT_SHORT],
            faulted=report[FAULTED],
            first_fault=first_game + report[FIRST_FAULT] if report[FAULTED] else None,
            teams=self._teams.read(heap) if self._teams else {},
        )

    def fault(self, heap: memoryview) -> tuple[Site, int] | None:
        report = self._report.within(heap)
        return (self.module.sites[report[SITE]], report[CULPRIT]) if report[FAULTED] else None

    def log(self, heap: memoryview) -> list[tuple[m.Choice | m.Draw, tuple[int, ...]]]:
        numbers = iter(self._log.within(heap)[: self._report.within(heap)[LOGGED]])
        return [
            (each, tuple(islice(numbers, 1 if isinstance(each, m.Draw) else len(each.arguments))))
            for each in map(self._logged.__getitem__, numbers)
        ]
