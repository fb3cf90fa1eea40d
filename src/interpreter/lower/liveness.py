"""Finds the locals that matter at each decision, so that equal positions have equal keys.

A local is live where some way on reads it before writing it. That is found by passing sets
backwards along the jumps until nothing changes. A procedure has many callers, and what one of them
needs must not count for another. So each block is first summed up as far as its procedure's return:
what it *needs* on the way, and what it may *spare*, that is leave unwritten. A call then needs what
its procedure needs, and whatever the code after it needs that the procedure spares. A last pass
finds what is live for any caller at all. Sets are integers, with a bit for each local.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable

from interpreter.program import build as b
from interpreter.program import machine as ir
from interpreter.program.expressions import Var, bound_by

Vars = frozenset[Var]
EVERY = -1


def mark_live(program: ir.Program) -> None:
    found, kept = _Liveness(program.blocks), set[Var]()
    for block in program.blocks:
        if isinstance(jump := block.exit, ir.Ask | ir.Draw | ir.Call):
            jump.live = ir.Live(found.at(jump, found.needed), found.at(jump, found.possible))
        if isinstance(jump, ir.Ask | ir.Draw):
            kept.update(jump.live.possible)
    for block in program.blocks:
        block.statements = [
            each for each in block.statements if not isinstance(each, ir.Wipe) or each.var in kept
        ]


class _Liveness:
    def __init__(self, blocks: list[ir.Block]) -> None:
        self.blocks = blocks
        self.places: dict[Var, int] = {}
        self.effects = [[*map(self._bits, _effect(block.statements))] for block in blocks]
        self.ways = {block.exit: self._ways(block.exit) for block in blocks}
        self.locals = list(self.places)
        self.sources: list[list[int]] = [[] for _ in blocks]
        for index, block in enumerate(blocks):
            backs = [block.exit.back] if isinstance(block.exit, ir.Call) else []
            for target in ir.targets(block.exit) + backs:
                self.sources[target].append(index)
        self.spared, self.needed, self.possible = ([0] * len(blocks) for _ in range(3))
        self._settle(self.spared, self._spares)
        self._settle(self.needed, lambda at: self._needs(at, self.needed))
        if any(isinstance(block.exit, ir.Call) for block in blocks):
            self._settle(self.possible, lambda at: self._needs(at, self.possible))
        else:
            self.possible = self.needed

    def at(self, jump: ir.Ask | ir.Draw | ir.Call, live: list[int]) -> tuple[Var, ...]:
        bits = live[jump.back] if isinstance(jump, ir.Call) else self._at_exit(jump, live)
        found = []
        while bits:
            found.append(self.locals[place := bits.bit_length() - 1])
            bits ^= 1 << place
        return tuple(sorted(found, key=lambda var: var.offset))

    def _bits(self, variables: Iterable[Var]) -> int:
        locals_ = {var for var in variables if var.role == "local"}
        return sum(1 << self.places.setdefault(var, len(self.places)) for var in locals_)

    def _ways(self, jump: ir.Exit) -> tuple[int, list[tuple[int, int]]]:
        """What the exit reads; and each block that it leads to, with what it writes on the way."""
        reads: Iterable[Var] = ()
        written: list[Iterable[Var]] = [() for _ in ir.targets(jump)]
        match jump:
            case ir.Branch():
                reads = jump.test.reads
            case ir.Draw():
                reads, written = jump.weight.reads - {jump.var}, [[jump.var]]
            case ir.Ask():
                reads = {jump.seat}.union(*(b.free(choice.clauses) for choice in jump.choices))
                for i, choice in enumerate(jump.choices):
                    written[i] = [argument.var for argument in choice.arguments]
            case ir.Call():
                written = [[jump.slot]]
            case ir.Return():
                reads = [jump.slot]
        return self._bits(reads), [*zip(ir.targets(jump), map(self._bits, written), strict=True)]

    def _settle(self, sets: list[int], work_out: Callable[[int], int]) -> None:
        waiting = dict.fromkeys(range(len(sets)))
        while waiting:
            at, _ = waiting.popitem()
            if (now := work_out(at)) != sets[at]:
                sets[at] = now
                waiting |= dict.fromkeys(self.sources[at])

    def _onward(self, jump: ir.Exit, sets: list[int]) -> int:
        found = 0
        for target, written in self.ways[jump][1]:
            found |= sets[target] & ~written
        return found

    def _spares(self, at: int) -> int:
        jump = self.blocks[at].exit
        spared = EVERY if isinstance(jump, ir.Return) else self._onward(jump, self.spared)
        if isinstance(jump, ir.Call):
            spared &= self.spared[jump.back]
        return spared & ~self.effects[at][1]

    def _needs(self, at: int, live: list[int]) -> int:
        reads, writes = self.effects[at]
        return reads | self._at_exit(self.blocks[at].exit, live) & ~writes

    def _at_exit(self, jump: ir.Exit, live: list[int]) -> int:
        reads = self.ways[jump][0]
        if isinstance(jump, ir.Call):
            later = live[jump.back] & self._onward(jump, self.spared)
            return self._onward(jump, self.needed) | later
        if isinstance(jump, ir.Return) and live is self.needed:
            return reads
        return reads | self._onward(jump, live)


def _effect(statements: Iterable[ir.Statement]) -> tuple[Vars, Vars]:
    """What the statements read before writing it, and what they overwrite whole."""
    reads: set[Var] = set()
    writes: set[Var] = set()
    for statement in statements:
        match statement:
            case ir.Store(var, index, value):
                reads |= (index.reads | value.reads) - writes
                if var.size == 1:
                    writes.add(var)
            case ir.Wipe(var):
                writes.add(var)
            case ir.Each(clauses, stores):
                bound = {var for clause in clauses for var in bound_by(clause)}
                reads |= (b.free(clauses) | _effect(stores)[0]) - bound - writes
            case ir.Tell(_, values, viewer, audience):
                reads |= b.free((), audience, *values) - {viewer} - writes
    return frozenset(reads), frozenset(writes)
