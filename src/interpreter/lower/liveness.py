"""Finds the locals that matter at each decision, so that equal positions have equal keys."""

from __future__ import annotations

from collections.abc import Iterable

from interpreter.program import build as b
from interpreter.program.expressions import Var
from interpreter.program.machine import (
    Ask,
    Block,
    Branch,
    Draw,
    Each,
    Exit,
    Goto,
    Program,
    Statement,
    Store,
    Tell,
    Wipe,
    targets,
)

Vars = frozenset[Var]
_NONE: Vars = frozenset()


def mark_live(program: Program) -> None:
    blocks = program.blocks
    effects = [_effect(block.statements) for block in blocks]
    live = [_NONE] * len(blocks)
    sources: list[list[int]] = [[] for _ in blocks]
    for index, block in enumerate(blocks):
        for target in targets(block.exit):
            sources[target].append(index)
    waiting = dict.fromkeys(range(len(blocks)))
    while waiting:
        index, _ = waiting.popitem()
        reads, writes = effects[index]
        now = _locals(reads | (_at_exit(blocks[index].exit, live) - writes))
        if now != live[index]:
            live[index] = now
            waiting |= dict.fromkeys(sources[index])
    kept: set[Var] = set()
    for block in blocks:
        if isinstance(block.exit, Ask | Draw):
            here = _locals(_at_exit(block.exit, live))
            block.exit.live = tuple(sorted(here, key=lambda var: var.offset))
            kept |= here
    for block in blocks:
        _drop_idle_wipes(block, kept)


def _drop_idle_wipes(block: Block, kept: set[Var]) -> None:
    block.statements = [s for s in block.statements if not isinstance(s, Wipe) or s.var in kept]


def _locals(variables: Iterable[Var]) -> Vars:
    return frozenset(var for var in variables if var.role == "local")


def _effect(statements: Iterable[Statement]) -> tuple[Vars, Vars]:
    """What the statements read before writing it, and what they overwrite whole."""
    reads: set[Var] = set()
    writes: set[Var] = set()
    for statement in statements:
        match statement:
            case Store(var, index, value):
                reads |= (index.reads | value.reads) - writes
                if var.size == 1:
                    writes.add(var)
            case Wipe(var):
                writes.add(var)
            case Each(clauses, stores):
                bound = {getattr(clause, "var", None) for clause in clauses}
                reads |= (b.free(clauses) | _effect(stores)[0]) - bound - writes
            case Tell(_, values, viewer, audience):
                reads |= b.free((), audience, *values) - {viewer} - writes
    return frozenset(reads), frozenset(writes)


def _at_exit(jump: Exit, live: list[Vars]) -> Vars:
    match jump:
        case Goto():
            return live[jump.target]
        case Branch():
            return jump.test.reads | live[jump.then] | live[jump.otherwise]
        case Draw():
            return (jump.weight.reads | live[jump.target]) - {jump.var}
        case Ask():
            needed = {jump.seat} | (_NONE if jump.otherwise is None else live[jump.otherwise])
            for choice in jump.choices:
                needed |= b.free(choice.clauses)
                needed |= live[choice.target] - {argument.var for argument in choice.arguments}
            return frozenset(needed)
    return _NONE
