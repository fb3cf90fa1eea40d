"""Notes which actions, steps and branches ran, in scenarios and random play together."""

from __future__ import annotations

from collections.abc import Iterator

from interpreter.diagnostics import Diagnostic, Span, in_order
from interpreter.model import Model
from interpreter.model.declarations import Action, Routine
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
    for each in model.declarations:
        if not isinstance(each, Action | Routine):
            continue
        if each not in (model.setup, model.flow) and each.span not in ran:
            yield each.span, f"the {'action' if isinstance(each, Action) else 'step'} `{each.name}`"
        elif each.do:
            yield from ((span, "this branch") for span in _branches(each.do, ran))


def _branches(node: s.Node, ran: set[Span]) -> Iterator[Span]:
    """Only the outermost: all inside a branch that never ran goes without saying."""
    for child in node.children():
        is_branch = isinstance(node, s.If | s.Arm)
        if is_branch and isinstance(child, s.Block) and child.statements[0].span not in ran:
            yield child.statements[0].span
        else:
            yield from _branches(child, ran)
