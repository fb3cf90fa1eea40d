"""Turns nested statements into blocks, with their work charged to the budgets.

Each statement is appended to the current block. One that jumps ends that block, starts others for
its arms, and gives the block in which they meet again. This leaves many empty blocks to tidy.
A procedure that is not written out gets its blocks once, after those of the routine that calls it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from interpreter.check import tree
from interpreter.diagnostics import Span
from interpreter.limits import give_way
from interpreter.lower import arranging
from interpreter.lower.budgets import Budgets, Meter
from interpreter.lower.procedures import Procedures
from interpreter.program import build as b
from interpreter.program.expressions import Const, Expr
from interpreter.program.machine import (
    Block,
    Branch,
    Call,
    Draw,
    Each,
    End,
    Goto,
    Program,
    Return,
    Search,
    Shortcut,
    Spend,
    Statement,
    Store,
    Tell,
    Wave,
)

FREE_STEPS = 1_000  # what runs once between decisions is not charged for so little
SHORT_STEPS = 16  # what may run often is charged its worst case, if that is so little


class _Spot(NamedTuple):
    """The innermost loop or piece of code, and whether it may run often without a decision."""

    span: Span
    spins: bool
    is_paid: bool = False  # for all that happens in it


class Flattener:
    def __init__(
        self, program: Program, budgets: Budgets, floods: Mapping[tree.Section, tree.Quicker]
    ) -> None:
        self.program, self.budgets, self.floods = program, budgets, floods
        self.blocks = program.blocks
        self.spots: dict[Block, _Spot] = {}
        self.steps: Counter[Block] = Counter()  # to charge on entering each
        self.tells: dict[Tell, Span] = {}
        self.after: dict[tree.Section, int] = {}

    def routine(self, section: tree.Section) -> int:
        """Each routine has its own return slots, since it may run while another is in a call."""
        self.procedures = Procedures(section)
        self.calls: dict[tree.Procedure, list[Call]] = {}
        self.unwritten: list[tree.Procedure] = []
        spot = _Spot(section.span, False)
        entry = self._new(spot)
        self._body([section], entry, spot)
        returns = {}
        while self.unwritten:
            procedure = self.unwritten.pop()
            first, spot = self.calls[procedure][0], _Spot(procedure.body.span, True)
            returns[procedure] = self.blocks[self._body([procedure.body], first.target, spot)]
        for procedure, block in returns.items():
            calls = self.calls[procedure]
            calls[0].slot.high = len(calls) - 1
            block.exit = Return(calls[0].slot, {call.number: call.back for call in calls})
        return entry

    def _new(self, spot: _Spot) -> int:
        self.blocks.append(Block([], End()))
        self.spots[self.blocks[-1]] = spot
        return len(self.blocks) - 1

    def _body(self, body: Iterable[tree.Statement], at: int, spot: _Spot) -> int:
        """Appends the statements to block `at`, and gives the block where they end."""
        give_way()
        for statement in body:
            at = self._statement(statement, at, spot)
        return at

    def _arm(self, body: tree.Body, spot: _Spot, then: int) -> int:
        start = self._new(spot)
        self.blocks[self._body(body, start, spot)].exit = Goto(then)
        return start

    def _statement(self, statement: tree.Statement, at: int, spot: _Spot) -> int:
        block = self.blocks[at]
        match statement:
            case Shortcut() | Search() | Wave():
                block.statements.append(statement)
            case Store(_, index, value):
                index, value = self._value(index, block, spot), self._value(value, block, spot)
                store = replace(statement, index=index, value=value)
                block.statements += arranging.with_flags(self.program, store)
            case Each():
                return self._each(statement, at, spot)
            case tree.Say(tell, span):
                block.statements.append(tell := replace(tell))
                self.tells[tell] = span
            case tree.Arrange():
                return self._body(arranging.arrange(self.program, statement), at, spot)
            case tree.When():
                return self._when(statement, at, spot)
            case tree.Call():
                return self._call(statement, at, spot)
            case tree.Section():
                if not spot.is_paid and (found := self.floods.get(statement)):
                    return self._flood(statement, found, at, spot)
                return self._section(statement, block, spot)
            case tree.Leave(section):
                block.exit, at = Goto(self.after[section]), self._new(spot)
            case End():
                at = self._new(spot)
            case Draw():
                at = self._new(spot)
                weight = self.budgets.value(statement.weight, statement.site.span)
                block.exit = replace(statement, weight=weight, target=at)
            case tree.Decision(ask, bodies, otherwise):
                at = self._new(spot)
                choices = tuple(self.budgets.choice(each, ask.site.span) for each in ask.choices)
                for choice, body in zip(choices, bodies, strict=True):
                    choice.target = self._arm(body, spot, at)
                fallback = None if otherwise is None else self._arm(otherwise, spot, at)
                block.exit = replace(ask, choices=choices, otherwise=fallback)
            case _:
                block.statements.append(statement)
        return at

    def _when(self, first: tree.When, at: int, spot: _Spot) -> int:
        after, (arms, last) = self._new(spot), tree.chain(first)
        for before, when in arms:
            block = self.blocks[self._body(before, at, spot)]
            if not isinstance(when.test, Const):
                then, at = self._arm(when.then, spot, after), self._new(spot)
                block.exit = Branch(self._value(when.test, block, spot), then, at)
                continue
            block.exit = Goto(at := self._new(spot))
            if when.test.value:
                last = when.then
                break
        self.blocks[self._body(last, at, spot)].exit = Goto(after)
        return after

    def _call(self, call: tree.Call, at: int, spot: _Spot) -> int:
        procedure, block = call.procedure, self.blocks[at]
        if spot.is_paid:
            return self._section(procedure.body, block, spot)
        if steps := self.procedures.charge(procedure):
            block.statements.append(Spend(self.budgets.shared(call.span).charge(steps)))
        if self.procedures.is_inlined(procedure):
            return self._section(procedure.body, block, spot)
        if calls := self.calls.setdefault(procedure, []):
            slot, start = calls[0].slot, calls[0].target
        else:
            slot = self.program.allocate("local", 1, 0, 0)
            start = self._new(_Spot(procedure.body.span, True))
            self.unwritten.append(procedure)
        block.exit = Call(slot, len(calls), start, back := self._new(spot))
        calls.append(block.exit)
        return back

    def _section(self, section: tree.Section, block: Block, spot: _Spot) -> int:
        self.after[section] = after = self._new(spot)
        spins = self.procedures.spins(section) and not spot.is_paid
        if spins or not spot.spins:
            spot = _Spot(section.span, spins)
        start = self._new(spot)
        if spins:
            self.steps[self.blocks[start]] += 1
        end = self._body(section.body, start, spot)
        block.exit = Goto(start)
        self.blocks[end].exit = Goto(start if section.repeats else after)
        return after

    def _flood(self, loop: tree.Section, found: tree.Quicker, at: int, spot: _Spot) -> int:
        paid = _Spot(loop.span, True, is_paid=True)
        self.blocks[at].exit = Goto(start := self._new(paid))
        self.steps[self.blocks[start]] += found.charge
        end = self._body(found.body, start, paid)
        self.blocks[end].exit = Goto(after := self._new(spot))
        return after

    def _is_counted(self, steps: int, block: Block, spot: _Spot) -> bool:
        """Whether work of that worst case needs a meter. If not, it is paid for here or is free."""
        if spot.is_paid:
            return False
        if not spot.spins:
            return steps > min(FREE_STEPS, self.budgets.limit)
        if steps <= SHORT_STEPS:
            self.steps[block] += steps
        return steps > SHORT_STEPS

    def _value(self, node: Expr, block: Block, spot: _Spot) -> Expr:
        if not self._is_counted(node.cost, block, spot):
            return node
        allowed = self.budgets.allows(node.cost)
        return b.choose(allowed, node, self._meter(allowed, spot).value(node))

    def _meter(self, allowed: Expr, spot: _Spot) -> Meter:
        if allowed is b.FALSE:
            return self.budgets.sparing(spot.span)
        return self.budgets.shared(spot.span)

    def _each(self, each: Each, at: int, spot: _Spot) -> int:
        stores = tuple(s for own in each.stores for s in arranging.with_flags(self.program, own))
        steps = b.extent(each.clauses, sum(s.index.cost + s.value.cost for s in stores))[1]
        block, versions = self.blocks[at], [Each(each.clauses, stores)]
        if not self._is_counted(steps, block, spot):
            block.statements += versions
            return at
        meter = self._meter(allowed := self.budgets.allows(steps), spot)
        stores = tuple(
            replace(s, index=meter.value(s.index), value=meter.value(s.value)) for s in stores
        )
        versions.append(Each(meter.rows(each.clauses), stores))
        plain, metered, after = self._new(spot), self._new(spot), self._new(spot)
        for number, version in zip((plain, metered), versions, strict=True):
            self.blocks[number].statements.append(version)
            self.blocks[number].exit = Goto(after)
        block.exit = Goto(metered) if allowed is b.FALSE else Branch(allowed, plain, metered)
        return after

    def finish(self) -> None:
        """Charges each block for its short loops, and for its events if there can be too many."""
        may_flood = len(self.tells) > self.program.limits.events or any(
            self.spots[block].spins and any(isinstance(s, Tell) for s in block.statements)
            for block in self.blocks
        )
        for block in self.blocks:
            charged: list[Statement] = []
            if steps := self.steps[block]:
                charged.append(Spend(self.budgets.shared(self.spots[block].span).charge(steps)))
            for statement in block.statements:
                if may_flood and isinstance(statement, Tell):
                    charged.append(self.budgets.event(self.tells[statement]))
                charged.append(statement)
            block.statements = charged
