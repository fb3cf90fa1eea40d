"""Notes which actions, steps, functions and branches ran, in scenarios and random play together."""

from __future__ import annotations

from collections.abc import Iterator

from interpreter.diagnostics import Diagnostic, Span, in_order
from interpreter.model import Model
from interpreter.model.declarations import Action, Definition, Routine
from interpreter.program.machine import Mark
from interpreter.syntax import tree as s

_HINT = "if it can, show how with a scenario, or try more --games; if not, a rule is wrong or spare"


class Coverage:
    def __init__(self) -> None:
        self.marks: set[Mark] = set()

    def trace(self, mark: Mark, memory: object) -> None:
        self.marks.add(mark)

    def gaps(self, models: list[Model]) -> list[Diagnostic]:
        """Read off the text and not the program, which has lost what a parameter switches off."""
        ran = {mark.span for mark in self.marks}
        return in_order(
            Diagnostic(span, f"{what} never ran", _HINT, "warning")
            for model in models
            for span, what in _gaps(model, ran)
        )


def _gaps(model: Model, ran: set[Span]) -> Iterator[tuple[Span, str]]:
    of_bots = _used_by_bots(model)
    for each in model.declarations:
        if not isinstance(each, Action | Routine | Definition) or each.path[0] == "bots":
            continue
        if isinstance(each, Definition) and not each.do:
            continue
        if each in (model.setup, model.flow) or each.span in ran:
            yield from ((span, "this branch") for span in _branches(each.do, ran))
        elif each not in of_bots:
            kind = {Action: "action", Definition: "function"}.get(type(each), "step")
            yield each.span, f"the {kind} `{each.name}`"


def _used_by_bots(model: Model) -> set[Routine | Definition]:
    """A bot that did not play leaves no trace, so nothing is known of these."""
    bots, found = model.bots.values(), set[Routine | Definition]()
    waiting: list[s.Node | None] = [each for x in bots for _, each in (*x.prefers, *x.notices)]
    while waiting:
        code = waiting.pop()
        for node in code.walk() if code else ():
            used = model.binding(node) if isinstance(node, s.Name) else None
            if isinstance(used, Routine | Definition) and used not in found:
                found.add(used)
                waiting.append(used.code if isinstance(used, Definition) else used.do)
    return found


def _branches(node: s.Node | None, ran: set[Span]) -> Iterator[Span]:
    """Only the outermost: all inside a branch that never ran goes without saying."""
    for child in node.children() if node else ():
        is_branch = isinstance(node, s.If | s.Arm)
        if is_branch and isinstance(child, s.Block) and child.statements[0].span not in ran:
            yield child.statements[0].span
        else:
            yield from _branches(child, ran)
