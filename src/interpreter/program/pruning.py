"""Leaves the statements out of a `Do` on which its result cannot depend."""

from __future__ import annotations

from collections.abc import Callable, Container
from dataclasses import replace

from interpreter.program import bodies, build
from interpreter.program.expressions import Do, Expr, Var, gives, operands


def pruned(node: Do, is_spare: Callable[[Expr], bool]) -> Expr:
    """A variable that nothing needs still stays, unless each value that it gets is spare."""
    body, size = node.body, -1
    while size != (size := sum(1 for _ in bodies.walk(body))):
        body = _only(body, _needed(body, {*node.result.reads, *node.gives}, is_spare))
    written = bodies.written(body)
    return build.do(body, node.result, tuple(v for v in node.restores if v in written), node.gives)


def _needed(body: bodies.Body, needed: set[Var], is_spare: Callable[[Expr], bool]) -> set[Var]:
    sources: dict[Var, set[Var]] = {}
    for step in bodies.walk(body):
        if isinstance(step, bodies.Guarded):
            needed |= step.test.reads
        elif isinstance(step, bodies.Put):
            needed |= build.free(step.clauses)
            for var, index, value in step.stores:
                sources.setdefault(var, set()).update(index.reads, value.reads)
                if not (build.is_idle(index) and is_spare(value)):
                    needed.add(var)
    while reached := needed & sources.keys():
        needed.update(*map(sources.pop, reached))
    return needed


def _only(body: bodies.Body, needed: Container[Var]) -> bodies.Body:
    found: list[bodies.Step] = []
    for step in body:
        match step:
            case bodies.Put(clauses, stores):
                step = bodies.Put(clauses, tuple(each for each in stores if each[0] in needed))
                parts = (each for clause in clauses for each in operands(clause))
                stays = bool(step.stores) or any(gives(e) or not build.is_idle(e) for e in parts)
            case bodies.Guarded(test, inner, None):
                step = replace(step, body=_only(inner, needed))
                stays = not (all(map(_is_mark, step.body)) and build.is_idle(test))
            case bodies.Part(_, inner, passes, shortcut=None):
                step = replace(step, body=_only(inner, needed))
                stays = passes > 0 or not all(map(_is_mark, step.body))
            case _:
                stays = True
        if stays:
            found.append(step)
    return tuple(found)


def _is_mark(step: bodies.Step) -> bool:
    return isinstance(step, bodies.Guarded) and step.on_entry is not None
