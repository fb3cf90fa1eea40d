"""Turns nested statements into blocks, and charges their work to the budgets."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from interpreter.check import tree
from interpreter.diagnostics import Span
from interpreter.limits import raise_hint
from interpreter.lower import arranging
from interpreter.lower.procedures import Procedures, chain
from interpreter.program import build as b
from interpreter.program.expressions import Const, Site
from interpreter.program.machine import (
    Ask,
    Block,
    Branch,
    Call,
    Draw,
    Each,
    End,
    Exit,
    Goto,
    Program,
    Return,
    Spend,
    Statement,
    Store,
    Tell,
    targets,
)

FREE_STEPS = 1_000  # a block that runs once between decisions is not charged for so little


class _Spot(NamedTuple):
    """The innermost loop or piece of code, and whether it can go round without a decision."""

    span: Span
    spins: bool


class Flattener:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.blocks = program.blocks
        self.spots: dict[Block, _Spot] = {}
        self.heads: set[Block] = set()  # where a spinning loop starts again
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
            case Store():
                block.statements += arranging.with_flags(self.program, statement)
            case Each(clauses, stores):
                flagged = (s for store in stores for s in arranging.with_flags(self.program, store))
                block.statements.append(Each(clauses, tuple(flagged)))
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
                return self._section(statement, block, spot)
            case tree.Leave(section):
                block.exit, at = Goto(self.after[section]), self._new(spot)
            case End():
                at = self._new(spot)
            case Draw():
                at = self._new(spot)
                block.exit = replace(statement, target=at)
            case tree.Decision(ask, bodies, otherwise):
                at = self._new(spot)
                choices = tuple(
                    replace(choice, target=self._arm(body, spot, at))
                    for choice, body in zip(ask.choices, bodies, strict=True)
                )
                fallback = None if otherwise is None else self._arm(otherwise, spot, at)
                block.exit = replace(ask, choices=choices, otherwise=fallback)
            case _:
                block.statements.append(statement)
        return at

    def _when(self, first: tree.When, at: int, spot: _Spot) -> int:
        after, (arms, last) = self._new(spot), chain(first)
        for before, when in arms:
            block = self.blocks[self._body(before, at, spot)]
            if not isinstance(when.test, Const):
                then, at = self._arm(when.then, spot, after), self._new(spot)
                block.exit = Branch(when.test, then, at)
                continue
            block.exit = Goto(at := self._new(spot))
            if when.test.value:
                last = when.then
                break
        self.blocks[self._body(last, at, spot)].exit = Goto(after)
        return after

    def _call(self, call: tree.Call, at: int, spot: _Spot) -> int:
        procedure, block = call.procedure, self.blocks[at]
        if steps := self.procedures.charge(procedure):
            block.statements.append(self._spend(steps, call.span))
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

    def _spend(self, steps: int, span: Span) -> Spend:
        limit = self.program.limits.loop_steps
        message = f"more than {limit:,} loop steps pass without a move or draw"
        hint = f"see that this loop ends; or else {raise_hint('loop_steps')}"
        return Spend("loop_steps", steps, Site(span, message, hint))

    def _section(self, section: tree.Section, block: Block, spot: _Spot) -> int:
        self.after[section] = after = self._new(spot)
        spins = self.procedures.spins(section)
        if spins or not spot.spins:
            spot = _Spot(section.span, spins)
        start = self._new(spot)
        if spins:
            self.heads.add(self.blocks[start])
        end = self._body(section.body, start, spot)
        block.exit = Goto(start)
        self.blocks[end].exit = Goto(start if section.repeats else after)
        return after

    def finish(self) -> None:
        self._charge()
        self._tidy()

    def _charge(self) -> None:
        limits = self.program.limits
        may_flood = len(self.tells) > limits.events or any(
            self.spots[block].spins and any(isinstance(s, Tell) for s in block.statements)
            for block in self.blocks
        )
        for block in self.blocks:
            charged: list[Statement] = []
            cost, spot = _cost(block) + (block in self.heads), self.spots[block]
            if cost > (0 if spot.spins else FREE_STEPS):
                charged.append(self._spend(cost, spot.span))
            for statement in block.statements:
                if may_flood and isinstance(statement, Tell):
                    message = f"more than {limits.events:,} events pass without a move or draw"
                    site = Site(self.tells[statement], message, raise_hint("events"))
                    charged.append(Spend("events", 1, site))
                charged.append(statement)
            block.statements = charged

    def _tidy(self) -> None:
        """Skips empty blocks, joins straight runs, and drops what nothing reaches."""
        program, blocks = self.program, self.blocks
        skips: dict[int, int] = {}

        def skip(index: int) -> int:
            passed = []
            while index not in skips and not blocks[index].statements:
                if not isinstance(jump := blocks[index].exit, Goto):
                    break
                passed.append(index)
                index = jump.target
            index = skips.get(index, index)
            skips.update(dict.fromkeys(passed, index))
            return index

        for block in blocks:
            _retarget(block.exit, skip)
        roots = [
            0,
            *program.routines.values(),
            *(i for bot in program.bots for i in bot.notices.values()),
        ]
        entries = _entries(blocks, roots)
        for index in list(entries):
            block = blocks[index]
            while index in entries and isinstance(jump := block.exit, Goto):
                if entries[jump.target] > 1 or jump.target == index:
                    break
                del entries[jump.target]
                block.statements += blocks[jump.target].statements
                block.exit = blocks[jump.target].exit
        numbers = {old: new for new, old in enumerate(sorted(entries))}
        blocks[:] = [blocks[old] for old in numbers]
        made = {(b.exit.slot, b.exit.number) for b in blocks if isinstance(b.exit, Call)}
        for block in blocks:
            if isinstance(end := block.exit, Return):
                end.backs = {n: back for n, back in end.backs.items() if (end.slot, n) in made}
            _retarget(block.exit, numbers.__getitem__)
        program.routines = {text: numbers[old] for text, old in program.routines.items()}
        for bot in program.bots:
            bot.notices = {event: numbers[old] for event, old in bot.notices.items()}


def _entries(blocks: list[Block], roots: list[int]) -> dict[int, int]:
    """For each block that can be reached, how many ways lead into it."""
    entries = dict.fromkeys(roots, 1)
    reached = list(roots)
    for index in reached:
        jump = blocks[index].exit
        if isinstance(jump, Return):
            continue  # its ways on are counted at the calls, of which some may not be reached
        for target in [jump.target, jump.back] if isinstance(jump, Call) else targets(jump):
            if target not in entries:
                reached.append(target)
            entries[target] = entries.get(target, 0) + 1
    return entries


def _retarget(jump: Exit, new: Callable[[int], int]) -> None:
    match jump:
        case Goto() | Draw():
            jump.target = new(jump.target)
        case Call():
            jump.target, jump.back = new(jump.target), new(jump.back)
        case Return():
            jump.backs = {number: new(back) for number, back in jump.backs.items()}
        case Branch():
            jump.then, jump.otherwise = new(jump.then), new(jump.otherwise)
        case Ask():
            for choice in jump.choices:
                choice.target = new(choice.target)
            jump.otherwise = None if jump.otherwise is None else new(jump.otherwise)


def _cost(block: Block) -> int:
    """The block's loop steps at worst, apart from listing a decision's moves or outcomes."""
    cost = block.exit.test.cost if isinstance(block.exit, Branch) else 0
    if isinstance(block.exit, Ask) and block.exit.otherwise is not None:
        cost += sum(b.extent(choice.clauses)[1] for choice in block.exit.choices)
    for statement in block.statements:
        match statement:
            case Store():
                cost += statement.index.cost + statement.value.cost
            case Each(clauses, stores):
                cost += b.extent(clauses, sum(s.index.cost + s.value.cost for s in stores))[1]
    return cost
