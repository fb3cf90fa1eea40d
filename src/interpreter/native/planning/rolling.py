"""Generates the routine that plays at random from `source`, and writes the `Ending` at `target`.

It draws from `seed`. A seat that picks a move under the `ban` picks again.
"""

from __future__ import annotations

from interpreter.native.llvm.code import Value
from interpreter.native.llvm.module import FAULT, STACK_ARRAY_BYTES, STOPPED
from interpreter.native.llvm.structs import place_of, size_of
from interpreter.native.planning.board import OVER, Ban, Ending
from interpreter.native.planning.tables import RoutineModule, Tables, field, words_at
from interpreter.native.writers import chance
from interpreter.native.writers.expressions import ExpressionEmitter
from interpreter.native.writers.flow import ENDED, TRUNCATED, Flow
from interpreter.native.writers.moves import CountedRows
from interpreter.program import machine as m
from interpreter.program import types as t
from interpreter.program.expressions import LARGEST, NO_NUMBER, Var
from interpreter.program.streams import CHANCE_STREAM
from interpreter.program.subsets import Subsets

HORIZON = 10_000  # moves, after which a game counts as cut short
RETRIES = 64  # after which the seat seems to have only banned moves


class Rolling(Flow):
    """It is its own `Driver`."""

    def __init__(self, tables: Tables) -> None:
        program = tables.program
        self.module, self.tables = RoutineModule(STACK_ARRAY_BYTES), tables
        super().__init__(ExpressionEmitter(self.module, program), program, self)
        self.layout = self.e.storage.layout(tables.kept)
        code, module = self.code, self.module
        for number in range(program.players + 1):
            self.e.streams.seed(module.given("seed"), 0, number)
        self._banned, self._retries = code.slot(-1), code.slot(0)
        for _ in code.when(module.given("ban")):
            code.set(self._banned, self._ban("kind"))
        for _ in code.when(code.compare("eq", module.source("actor"), OVER)):
            self.e.storage.restore(tables.kept, module.source_image())
            self._end(0)
        limit = min(program.limits.game_moves, LARGEST)
        first = code.op("smax", module.source("length"), limit - HORIZON)
        tables.positions.resume(self, module.source_image(), module.source("decision"), first)
        self.write()
        code.place(ENDED)
        self._end(code.sub(code.get(self.moves), first))
        for label in (FAULT, TRUNCATED, STOPPED):
            code.place(label)
        code.end("ret void")

    def _end(self, moves: Value) -> None:
        code, storage, program = self.code, self.e.storage, self.program
        out = words_at(code, self.module.given("target"))
        out.store(code, place_of(Ending, "how"), storage.load(program.ending))
        out.store(code, place_of(Ending, "moves"), moves)
        for seat in code.count(0, program.players - 1):
            team = alone = code.add(NO_NUMBER + 1, seat)
            if teams := program.teams:
                team = storage.load(teams.var, seat)
                if isinstance(teams.type, t.Maybe):
                    team = code.select(code.compare("eq", team, teams.type.none), alone, team)
            result = storage.load(program.winners, seat), storage.load(program.scores, seat), team
            for i, value in enumerate(result, size_of(Ending)):
                out.store(code, code.add(code.mul(seat, 3), i), value)
        code.end("ret void")

    def _ban(self, name: str) -> Value:
        return field(self.code, Ban, name, self.module.given("ban"))

    def _ask(self, ask: m.Ask) -> None:
        self._asked, self._again = ask, self.code.name()
        self.code.place(self._again)
        super()._ask(ask)

    def _play(self, decision: m.Choice | m.Draw, variables: list[Var]) -> None:
        code = self.code
        if isinstance(decision, m.Choice):
            after = code.name()
            code.leave(
                code.compare("ne", code.get(self._banned), self.tables.kind(decision)), after
            )
            code.leave(code.compare("ne", self._ban("seat"), self.e.read(self._asked.seat)), after)
            named, value = self._ban("argument"), self._ban("value")
            applies = code.slot(code.compare("slt", named, 0))
            for i, (var, given) in enumerate(
                zip(variables, decision.action.fields[1:], strict=True)
            ):
                for _ in code.when(code.compare("eq", named, i)):
                    code.set(applies, self._holds(given.type, self.e.bound[var], value))
            for _ in code.when(code.get(applies)):
                code.leave(code.compare("slt", code.bump(self._retries), RETRIES), self._again)
            code.set(self._retries, 0)
            code.place(after)
        super()._play(decision, variables)

    def _holds(self, kind: t.Scalar, value: Value, member: Value) -> Value:
        code = self.code
        if not isinstance(kind, Subsets):
            return code.compare("eq", value, member)
        tables = self.module.table([each for row in kind.tables for each in row])
        later, found = code.slot(code.sub(kind.high, value)), code.slot(0)
        for slot in code.count(0, kind.most - 1):
            held, start = code.slot(0), code.mul(slot, t.width(kind.of) + 1)
            for after in code.repeat():
                count = tables.load(code, code.add(start, code.get(held)))
                code.leave(code.compare("sle", count, code.get(later)), after)
                code.bump(held)
            code.bump(later, code.sub(0, count))
            is_it = code.compare("eq", code.get(held), code.add(member, 1 - kind.of.low))
            code.set(found, code.either(code.get(found), is_it))
        return code.get(found)

    # The `Driver`

    def lists(self, ask: m.Ask, seat: Value) -> Value:
        return 0

    def choose(self, ask: m.Ask, seat: Value, offers: list[CountedRows], total: Value) -> Value:
        return self.e.streams.below(self.code.add(seat, 1), total)

    def draw(self, draw: m.Draw) -> tuple[Value, CountedRows]:
        return CHANCE_STREAM, chance.weigh(self.e, draw)

    def played(self, decision: m.Choice | m.Draw, values: list[Value]) -> None:
        pass
