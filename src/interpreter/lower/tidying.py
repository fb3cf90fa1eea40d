"""Skips empty blocks, joins straight runs, and drops what nothing reaches."""

from __future__ import annotations

from collections.abc import Callable

from interpreter.program.machine import (
    Ask,
    Block,
    Branch,
    Call,
    Draw,
    Exit,
    Goto,
    Program,
    Return,
    targets,
)


def tidy(program: Program) -> None:
    blocks = program.blocks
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
