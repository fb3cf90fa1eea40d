"""Spares the work of `after`, which a listing does once for each move."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from interpreter.native.rewriting.snapshots import is_load
from interpreter.program import bodies, build
from interpreter.program import expressions as x
from interpreter.program.expressions import Bind, Clause, Const, Do, Expr, Guard, Load, Var


def foreseen(trial: Expr) -> Expr:
    """With a test ahead of it that settles most moves, and that masks can work out.

    A group has a liberty after a move if the new stone lies beside a free point beforehand, since
    the move only takes stones away elsewhere. So it is with any search of a flood for one value.
    """
    match trial:
        case Do(body, x.Fold("any", (x.Flood(var, _, board, _, start), *rest, Guard(test))), _, ()):
            names = _names(body)
        case _:
            return trial
    match test:
        case x.Binary("==", Load(read, cell), Const(wanted)) if read is board:
            rows: list[Clause] = [*names, Bind(var, start), *rest]
        case _:
            return trial
    for put, stored, index, value in bodies.stores(body):
        if stored is board and not value.low == value.high == wanted:
            if put.clauses:
                return trial
            rows.append(Guard(build.binary("!=", cell, index)))
    early = build.fold("any", (*rows, Guard(test)))
    is_steady = build.free(rows, cell).isdisjoint(bodies.written(body))
    if not is_steady or any(isinstance(clause, x.While | x.Tally) for clause in rest):
        return trial
    return build.either(early, trial) if build.is_idle(trial) else trial


def _names(body: bodies.Body) -> list[Bind]:
    """The locals that it sets before all else, and never again."""
    stored, found = [var for _, var, _, _ in bodies.stores(body)], []
    for step in bodies.walk(body):
        match step:
            case bodies.Part(passes=0):
                pass
            case bodies.Put((), ((var, _, value),)) if (
                var.role == "local" and var.size == 1 and stored.count(var) == 1
            ):
                found.append(Bind(var, value))
            case _:
                break
    return found


def endings(node: Expr) -> Iterator[tuple[Do, x.Fold]]:
    """Each trial, with each loop of its test."""
    if isinstance(node, Do):
        yield from ((node, each) for each in _outermost(node.result))
    elif isinstance(node, x.If) and x.is_allowance(node.test):
        yield from endings(node.then)
    elif node.cost:
        for child in x.children(node):
            yield from endings(child)


def _outermost(node: Expr) -> Iterator[x.Fold]:
    if isinstance(node, x.Fold):
        yield node
    elif node.cost and not isinstance(node, Do):
        for child in x.children(node):
            yield from _outermost(child)


def can_run(total: x.Fold, trial: Do) -> bool:
    """Whether it is a sum over all cells of a board, as `position` is, that stores can adjust."""
    match total, [*total.reads]:
        case x.Fold("sum", (x.Range(i, Const(0), Const(last)),), term), [board] if (
            board in trial.restores and 64 < board.size == last + 1 and build.is_idle(total)
        ):
            cells = (index for _, var, index, _ in bodies.stores(trial.body) if var is board)
            are_plain = all(build.is_idle(cell) and board not in cell.reads for cell in cells)
            is_cut_short = any(
                isinstance(s, bodies.Part) and s.charge for s in bodies.walk(trial.body)
            )
            return are_plain and not is_cut_short and _reads_only(term, i)
    return False


def _reads_only(term: Expr, cell: Var) -> bool:
    """Whether it reads a board in no other cell."""
    if isinstance(term, Load):
        return term.var is cell or is_load(term.index, cell)
    is_plain = isinstance(term, Const | x.Binary | x.Lookup)
    return is_plain and all(_reads_only(child, cell) for child in x.children(term))


def running(body: bodies.Body, total: x.Fold, before: Expr, var: Var) -> bodies.Body:
    """The statements, keeping that sum in `var` as they go. It starts at `before`."""
    (board,), (cell,) = total.reads, x.bound_by(total.clauses[0])

    def change(op: x.Op, index: Expr) -> tuple[Var, Expr, Expr]:
        return (
            var,
            build.ZERO,
            build.binary(op, build.load(var), build.let(cell, index, total.value)),
        )

    def follow(step: bodies.Step) -> bodies.Step:
        if isinstance(step, bodies.Put):
            around = (
                [change("-", s[1]), s, change("+", s[1])] if s[0] is board else [s]
                for s in step.stores
            )
            return bodies.Put(step.clauses, tuple(each for some in around for each in some))
        if isinstance(step, bodies.Exit):
            return step
        return replace(step, body=tuple(map(follow, step.body)))

    return bodies.Put((), ((var, build.ZERO, before),)), *map(follow, body)
