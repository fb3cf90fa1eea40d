"""What people who share a screen must keep from each other, worked out without playing."""

from __future__ import annotations

from collections.abc import Iterator

from interpreter.program import machine as ir
from interpreter.program.build import free
from interpreter.program.expressions import Var


def private_variables(program: ir.Program) -> list[ir.Variable]:
    """Those that one seat may see while another does not."""
    return [each for each in program.variables.values() if each.viewer in each.visible.reads]


def has_private(program: ir.Program) -> bool:
    """Whether one seat can know what another does not."""
    statements = (each for block in program.blocks for each in block.statements)
    whispers = any(isinstance(each, ir.Tell) and not each.audience.low for each in statements)
    fields = (field for event in program.events.values() for field in event.fields)
    return whispers or any(field.private for field in fields) or bool(private_variables(program))


def touched_by(program: ir.Program, ask: ir.Ask) -> set[Var]:
    """The variables that decide which moves are legal here, and those that the moves then test."""
    found = {var for choice in ask.choices for var in free(choice.clauses)}
    # Each block comes with whether this walk has called its procedure. If so, it is known where
    # that returns to, and what other callers go on to do has no part in the moves.
    waiting = [(choice.target, False) for choice in ask.choices]
    seen = set(waiting)
    while waiting:
        at, called = waiting.pop()
        jump = program.blocks[at].exit
        found.update(store.var for store in _stores(program.blocks[at]))
        if isinstance(jump, ir.Branch):
            found |= jump.test.reads
        onward = {(target, called) for target in ir.targets(jump)}
        if isinstance(jump, ir.Call):
            onward = {(jump.target, True), (jump.back, called)}
        returns = called and isinstance(jump, ir.Return)
        if not (returns or isinstance(jump, ir.Ask) or getattr(jump, "race", False)):
            waiting += onward - seen
            seen |= onward
    return found


def _stores(block: ir.Block) -> Iterator[ir.Store]:
    for statement in block.statements:
        if isinstance(statement, ir.Store):
            yield statement
        elif isinstance(statement, ir.Each):
            yield from statement.stores
