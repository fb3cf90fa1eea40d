"""Tells from a program's form whether any seat can lack knowledge that the position holds.

Most secrets are declared. The hard case is a draw that is kept in a local. From each draw, the
blocks are followed with the set of locals that depend on it. Storing or telling a plain copy makes
it known. If an ask comes while one of them is still live, or a test of one picks between asks that
look alike, the game has a secret.
"""

from __future__ import annotations

from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import Literal

from interpreter.program import expressions as x
from interpreter.program import machine as ir
from interpreter.program.build import free, is_true

Unseen = set[tuple[x.Var, x.Var]]  # a local that depends on a draw, and the one it is a copy of


CLAUSES = {
    "variable": "not everyone sees `{name}`",
    "choices": "seats choose at once, in secret",
    "event": "not everyone hears of `{name}`",
    "argument": "only the mover learns the `{name}` of `{action}`",
    "draw": "what is drawn in line {line} is neither stored nor told in time",
}


@dataclass(frozen=True)
class Secret:
    """A reason why a game has secrets. As text, it is a clause of English."""

    kind: Literal["variable", "choices", "event", "argument", "draw"]
    name: str = ""
    action: str = ""  # that an argument belongs to
    line: int = 0  # of a draw

    def __str__(self) -> str:
        return CLAUSES[self.kind].format(**vars(self))


def first_secret(program: ir.Program) -> Secret | None:
    return next(_secrets(program), None)


def is_private(program: ir.Program) -> bool:
    """Whether one seat may know what another does not. A deck that nobody sees is not enough."""
    variables = (program.variables | program.internals).values()
    is_partly_seen = any(not isinstance(each.visible, x.Const) for each in variables)
    return is_partly_seen or any(each.kind in ("event", "argument") for each in _secrets(program))


def hides_teams(program: ir.Program) -> bool:
    """Whether a seat's team is worked out from a variable that not everyone sees."""
    variables = (program.variables | program.internals).values()
    hidden = {each.var for each in variables if not is_true(each.visible)}
    loops = (s for block in program.blocks for s in block.statements if isinstance(s, ir.Each))
    return program.teams is not None and any(
        store.var is program.teams.var and not hidden.isdisjoint(store.value.reads)
        for loop in loops
        for store in loop.stores
    )


def _secrets(program: ir.Program) -> Iterator[Secret]:
    marks = (s for block in program.blocks for s in block.statements if isinstance(s, ir.Mark))
    performed = {mark.name for mark in marks if mark.kind == "action"}
    for variable in (program.variables | program.internals).values():
        if not is_true(variable.visible):
            yield Secret("variable", variable.name)
    if any(isinstance(b.exit, ir.Ask) and b.exit.manner == "sealed" for b in program.blocks):
        yield Secret("choices")
    for block in program.blocks:
        for event, audience in (
            (s.event, s.audience) for s in block.statements if isinstance(s, ir.Tell)
        ):
            # A race's built-in `wait` is private too, but it changes nothing.
            declared = not event.is_move or event.name in performed
            if declared and not is_true(audience):
                yield Secret("event", event.name)
            for field in event.fields:
                if field.private:
                    yield Secret("argument", field.name, event.name)
        if isinstance(draw := block.exit, ir.Draw) and not draw.race and _withheld(program, draw):
            yield Secret("draw", line=draw.site.span.line)


def _withheld(program: ir.Program, draw: ir.Draw) -> bool:
    """Whether an ask can be reached while a local still depends on the draw, unseen by all."""
    reached: dict[int, Unseen] = {}
    waiting: list[tuple[int, Unseen]] = [(draw.target, {(draw.var, draw.var)})]
    while waiting:
        at, unseen = waiting.pop()
        if unseen <= reached.setdefault(at, set()):
            continue
        reached[at] |= unseen
        block = program.blocks[at]
        for statement in block.statements:
            unseen = _after(statement, unseen)
        if isinstance(block.exit, ir.Ask) and _depends(block.exit.live.possible, unseen):
            return True
        if isinstance(block.exit, ir.Branch) and _depends(block.exit.test.reads, unseen):
            one, other = (_silent(program, arm) for arm in ir.targets(block.exit))
            if _offers(one - other) & _offers(other) or _offers(other - one) & _offers(one):
                return True  # the seat cannot tell which of two asks it stands at
            stored = {s.var for b in one ^ other for s in b.statements if isinstance(s, ir.Store)}
            lets = {var for var in stored if var.role == "local" and var.name}
            lets |= {b.exit.slot for b in one ^ other if isinstance(b.exit, ir.Call)}
            asks = (b.exit for b in one | other if isinstance(b.exit, ir.Ask))
            if any(lets.intersection(ask.live.possible) for ask in asks):
                return True  # or a `let` or a return slot remembers which way it went
        waiting += [(target, unseen) for target in ir.targets(block.exit)]
    return False


def _silent(program: ir.Program, start: int) -> set[ir.Block]:
    """The blocks that can be reached with nothing told, up to the first asks."""
    found, waiting = set(), [start]
    backs: dict[x.Var, list[int]] = {}  # of the calls made on the way, by their return slots
    returned: set[x.Var] = set()
    while waiting:
        block = program.blocks[waiting.pop()]
        if block not in found and not any(isinstance(s, ir.Tell) for s in block.statements):
            found.add(block)
            match block.exit:
                case ir.Call(slot, _, target, back):
                    backs.setdefault(slot, []).append(back)
                    waiting.append(back if slot in returned else target)
                case ir.Return(slot) as jump:
                    returned.add(slot)
                    waiting += backs.get(slot) or ir.targets(jump)
                case ir.Goto() | ir.Branch() | ir.Draw() as jump:
                    waiting += ir.targets(jump)
    return found


def _offers(blocks: set[ir.Block]) -> set[tuple[ir.Event, ...]]:
    asks = (block.exit for block in blocks if isinstance(block.exit, ir.Ask))
    return {tuple(choice.action for choice in ask.choices) for ask in asks}


def _depends(reads: Container[x.Var], unseen: Unseen) -> bool:
    return any(var in reads for var, _ in unseen)


def _after(statement: ir.Statement, unseen: Unseen) -> Unseen:
    match statement:
        case ir.Tell():
            shown = {origin for value in statement.values for origin in _origins(value, unseen)}
        case ir.Store(var, _, value) if var.role == "state":
            shown = _origins(value, unseen)
        case ir.Store(var, index, value) if var.role == "local":
            depends = _depends(index.reads | value.reads, unseen)
            kept = {pair for pair in unseen if pair[0] is not var or var.size > 1}
            return kept | {(var, o) for o in _origins(value, unseen) or [var] if depends}
        case ir.Each(clauses, stores):
            reads = free(clauses, *(e for store in stores for e in (store.index, store.value)))
            depends = _depends(reads, unseen)
            return unseen | {(s.var, s.var) for s in stores if depends and s.var.role == "local"}
        case _:
            return unseen
    return {(var, origin) for var, origin in unseen if origin not in shown}


def _origins(value: x.Expr, unseen: Unseen) -> set[x.Var]:
    """What the value is a plain copy of."""
    while isinstance(value, x.Check):
        value = value.value
    copied = value.var if isinstance(value, x.Load) and value.var.size == 1 else None
    return {origin for var, origin in unseen if var is copied}
