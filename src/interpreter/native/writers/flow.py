"""Writes the state machine: every block that play can reach, and the bots' routines.

In a game for two, blocks are copied for each value of the variables that say whose turn it is, so
that the mover is a constant in each copy. Who decides, and what becomes of a finished game, is left
to a `Driver`.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import Protocol, assert_never

from interpreter.native.llvm.code import Value
from interpreter.native.writers import fills, loops, moves, searches, subsets
from interpreter.native.writers.emitter import Emitter
from interpreter.native.writers.moves import CountedRows
from interpreter.program import build, pools
from interpreter.program import expressions as x
from interpreter.program import machine as m
from interpreter.program.expressions import Var

ENDED, TRUNCATED = "%ended", "%truncated"
COPIES = 4  # of one block
SMALL_SIZE = 700  # operations; only a program this small repays copies and long unrolled loops
LONG_TEST = 1_000  # operations; such a one, as for mate, gets a function of its own
SHARED = "shared"

Known = frozenset[tuple[Var, int]]


class Driver(Protocol):
    def lists(self, ask: m.Ask, seat: Value) -> Value:
        """Whether it will look at each move, so that the limit `choices` holds even for subsets."""

    def choose(self, ask: m.Ask, seat: Value, offers: list[CountedRows], total: Value) -> Value:
        """The number of a legal move, from 0. There are no `offers` unless it `lists`."""

    def draw(self, draw: m.Draw) -> tuple[Value, CountedRows]:
        """Weighs the outcomes. Gives the stream to draw from, and a row for each unit of weight."""

    def played(self, decision: m.Choice | m.Draw, values: list[Value]) -> None:
        """Hears of each move and each draw."""


class Flow:
    shows_positions = False  # if it does, even what the rules never read again must be right

    def __init__(self, e: Emitter, program: m.Program, driver: Driver) -> None:
        self.e, self.code, self.program, self.driver = e, e.code, program, driver
        self.moves = e.code.slot()
        self._budgets = program.budgets
        branches = [block.exit for block in program.blocks if isinstance(block.exit, m.Branch)]
        self._metered = {each.otherwise for each in branches if x.is_allowance(each.test)}
        usual = (block for i, block in enumerate(program.blocks) if i not in self._metered)
        size = sum(e.size(part) for block in usual for part in _expressions(block))
        e.is_small = size <= SMALL_SIZE
        self._followed = _turn_keepers(program) if e.is_small else set()
        self._known: dict[Var, int] = {}
        self._copies: dict[tuple[int, str], dict[Known, str]] = defaultdict(dict)
        self._waiting: list[tuple[int, str, Known]] = []
        self._caller, self._callers, self._return = e.code.slot(), list[str](), e.code.name()

    def refill(self) -> None:
        for budget in self._budgets:
            self.e.storage.store(budget, 0, budget.high)

    def label(self, block: int, resume: str = "") -> str:
        """Where the block starts, given what is known here.

        In a routine, `resume` is the label to go back to, or `SHARED`.
        """
        known = frozenset(() if resume else self._known.items())
        copies = self._copies[block, resume]
        # What is known beyond an earlier copy's needs is mostly left over from the turn before.
        for needed, label in copies.items():
            if needed == known or (needed and needed <= known):
                return label
        if len(copies) >= COPIES or not self.e.optimising:
            known = frozenset()
        if known not in copies:
            copies[known] = self.code.name()
            self._waiting.append((block, resume, known))
        return copies[known]

    def call(self, routine: int) -> None:
        code, back = self.code, self.code.name()
        if self.e.optimising:
            code.jump(self.label(routine, back))
        else:
            code.set(self._caller, len(self._callers))
            self._callers.append(back)
            code.jump(self.label(routine, SHARED))
        code.place(back)

    def write(self) -> None:
        """Writes the blocks whose labels have been asked for, and those that they lead to."""
        code = self.code
        code.end("unreachable")
        while self._waiting:
            number, resume, known = self._waiting.pop()
            block, self._known = self.program.blocks[number], dict(known)
            code.place(self._copies[number, resume][known])
            for statement in block.statements:
                self._rebind()
                if number in self._metered and isinstance(statement, m.Each):
                    self._aside(statement)
                else:
                    self._statement(statement)
            self._rebind()
            self._exit(block.exit, resume)
        if self._callers:
            code.place(self._return)
            code.switch(code.get(self._caller), dict(enumerate(self._callers)))

    def _aside(self, each: m.Each) -> None:
        """Writes a loop that play hardly ever runs as a function, which is not optimised."""
        known = {v: n for v, n in self._known.items() if all(s.var is not v for s in each.stores)}

        def write() -> Value:
            self._each(each)
            return 0

        self.e.cold, self._known = True, {}
        self.e.function(each, [], write)()
        self.e.cold, self._known = False, known

    def _rebind(self) -> None:
        self.e.bound = dict(self._known)

    def _statement(self, statement: m.Statement) -> None:
        e = self.e
        match statement:
            case m.Search(var) if self.shows_positions:
                self.assign(var, 0)
            case m.Shortcut(var) | m.Search(var) | m.Wave(var):
                for changed in searches.numbers_changed(statement):
                    self._known.pop(changed, None)
                    e.bound.pop(changed, None)
                self.assign(var, searches.taken(e, statement))
            case m.Store():
                self._store(statement)
            case m.Wipe():
                e.storage.wipe(statement.var)
                self._known.pop(statement.var, None)
            case m.Each():
                self._each(statement)
            case m.Tell():
                self._tell(statement)
            case m.Spend():
                e.value(statement.charge)
            case m.Mark():
                pass
            case _:
                assert_never(statement)

    def _store(self, store: m.Store) -> None:
        e = self.e
        index = e.value(e.simple.value(store.index))
        self.assign(store.var, e.value(e.simple.value(store.value)), index)

    def assign(self, var: Var, value: Value, index: Value = 0) -> None:
        e = self.e
        e.storage.store(var, index, value)
        e.bound.pop(var, None)
        self._known.pop(var, None)
        if var in self._followed and isinstance(value, int):
            self._known[var] = value
        if var in e.fitting.watched:
            e.fitting.forget()

    def _each(self, each: m.Each) -> None:
        e, stores = self.e, each.stores
        each = m.Each(e.simple.rows(each.clauses), stores)
        for store in stores:
            self._known.pop(store.var, None)
        self._rebind()
        if not fills.fill(e, each):
            parts = [part for store in stores for part in (store.index, store.value)]
            size, cost = sum(2 + e.size(part) for part in parts), sum(part.cost for part in parts)
            with fills.storing(e, each.clauses, [(s.var, s.index, s.value) for s in stores]):
                for _ in loops.Loops(e, size, cost).rows(each.clauses):
                    for store in stores:
                        self._store(store)
        for store in stores:
            self._known.pop(store.var, None)

    def _tell(self, tell: m.Tell) -> None:
        e, bots = self.e, [bot for bot in self.program.bots if tell.event in bot.notices]
        if bots:
            values = [e.value(value) for value in tell.values]
            for field, value in zip(tell.event.fields, values, strict=True):
                self.assign(field.var, value)
        for bot in bots:
            self._rebind()
            e.bound[tell.viewer] = e.read(bot.seat)
            for _ in self.code.when(e.test(tell.audience)):
                self.call(bot.notices[tell.event])

    def _exit(self, exit: m.Exit, resume: str) -> None:
        code = self.code
        match exit:
            case m.Goto(target):
                code.jump(self.label(target, resume))
            case m.Branch():
                holds = self.e.simple.value(exit.test)
                if holds.size > LONG_TEST:
                    holds = build.apply(x.Function("", (), holds), ())
                test = self.e.test(holds)
                if test != 0:
                    code.leave(test, self.label(exit.then, resume))
                if test != 1:
                    code.jump(self.label(exit.otherwise, resume))
                code.end("unreachable")
            case m.Draw():
                self._draw(exit)
            case m.Ask():
                self._ask(exit)
            case m.Call(slot, number, target):
                self.e.module.poll()
                self.assign(slot, number)
                code.jump(self.label(target, resume))
            case m.Return(slot, backs):
                labels = {number: self.label(back, resume) for number, back in backs.items()}
                code.switch(self.e.read(slot), labels)
            case m.End():
                code.jump(self._return if resume == SHARED else resume or ENDED)
            case _:
                assert_never(exit)

    def _stand(self, live: m.Live) -> None:
        """At a decision that has something to decide."""
        known = self._known.items()
        self._known = {v: n for v, n in known if v.role == "state" or v in live.possible}
        limit = min(self.program.limits.game_moves, x.LARGEST)
        used_up = self.code.compare("sle", limit, self.code.get(self.moves))
        self.code.leave(used_up, TRUNCATED, rarely=True)
        self.e.module.poll()

    def _play(self, decision: m.Choice | m.Draw, variables: list[Var]) -> None:
        values, known = [self.e.bound[var] for var in variables], dict(self._known)
        self.code.bump(self.moves)
        self.refill()
        self.driver.played(decision, values)
        for var, value in zip(variables, values, strict=True):
            self.assign(var, value)
        self.code.jump(self.label(decision.target))
        self._known = known

    def _draw(self, draw: m.Draw) -> None:
        stream, rows = self.driver.draw(draw)
        self.e.fault(self.code.negate(rows.number), draw.site)
        self._stand(draw.live)
        rows.enter(self.e.streams.below(stream, rows.number))
        self._play(draw, [draw.var])

    def _ask(self, ask: m.Ask) -> None:
        e, code = self.e, self.code
        is_wide = pools.is_wide(ask, self.program.limits.choices)
        lists = self.driver.lists(ask, e.read(ask.seat)) if is_wide else 1
        if isinstance(lists, int):
            self._decide(ask, bool(lists))
            return
        known = dict(self._known)
        for _ in code.when(lists):
            self._decide(ask, lists=True)
        self._known = known
        self._rebind()
        self._decide(ask, lists=False)

    def _decide(self, ask: m.Ask, lists: bool) -> None:
        e, code, limit = self.e, self.code, self.program.limits.choices
        crowds = sum(build.extent(choice.clauses)[0] for choice in ask.choices) > limit
        offers: list[CountedRows] = []
        total: Value = 0
        for choice in ask.choices:
            wanted = [argument.var for argument in choice.arguments]
            clauses = e.simple.rows(choice.clauses)
            if not lists and (parts := pools.countable(choice)):
                offers.append(subsets.Counter(e, parts, wanted).rows())
            elif not lists and build.extent(choice.clauses)[0] > limit:
                offers.append(moves.partly_listed(e, clauses, wanted, max(limit, 1)))
            elif lists and crowds:
                crowded = total, limit, pools.crowded(ask)
                offers.append(moves.listed(e, clauses, wanted, crowded))
            elif choice.metered:  # each pass must be made, to be charged
                offers.append(moves.listed(e, clauses, wanted))
            else:
                offers.append(moves.count_rows(e, clauses, wanted))
            total = code.add(total, offers[-1].number)
        if ask.otherwise is None:
            e.fault(code.negate(total), ask.site)
        else:
            code.leave(code.negate(total), self.label(ask.otherwise))
        self._stand(ask.live)
        self._take(ask, offers, total, lists)

    def _take(self, ask: m.Ask, offers: list[CountedRows], total: Value, lists: bool) -> None:
        e, code = self.e, self.code
        k = self.driver.choose(ask, e.read(ask.seat), offers if lists else [], total)
        for choice, rows in zip(ask.choices, offers, strict=True):
            last = choice is ask.choices[-1]
            for _ in code.when(1 if last else code.compare("slt", k, rows.number)):
                self._rebind()
                rows.enter(k)
                self._play(choice, [argument.var for argument in choice.arguments])
            k = code.sub(k, rows.number)
        code.end("unreachable")


def _expressions(block: m.Block) -> Iterator[x.Expr]:
    stores = [each for each in block.statements if isinstance(each, m.Store)]
    clauses: list[x.Clause] = []
    for each in block.statements:
        if isinstance(each, m.Each):
            stores, clauses = [*stores, *each.stores], [*clauses, *each.clauses]
    if isinstance(block.exit, m.Ask):
        clauses += (clause for choice in block.exit.choices for clause in choice.clauses)
    elif isinstance(block.exit, m.Branch):
        yield block.exit.test
    yield from (part for store in stores for part in (store.index, store.value))
    yield from (part for clause in clauses for part in x.operands(clause))


def _turn_keepers(program: m.Program) -> set[Var]:
    """The seats of the open asks, and the small variables that they are worked out from."""
    if program.players > 2 or any(bot.notices for bot in program.bots):
        return set()
    exits = (block.exit for block in program.blocks)
    found = {ask.seat for ask in exits if isinstance(ask, m.Ask) and ask.manner == "open"}
    stores = [s for block in program.blocks for s in block.statements if isinstance(s, m.Store)]
    while more := {
        var
        for store in stores
        if store.var in found
        for var in store.value.reads - found
        if var.size == 1 and var.high - var.low <= 2 and var.role in ("state", "local")
    }:
        found |= more
    return found
