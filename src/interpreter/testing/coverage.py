"""Notes which actions, steps and branches ran, in scenarios and random play together."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import fields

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
    tried = _tried(model)
    for each in model.declarations:
        if not isinstance(each, Action | Routine) or (each in tried and each.span not in ran):
            continue
        if each not in (model.setup, model.flow) and each.span not in ran:
            yield each.span, f"the {'action' if isinstance(each, Action) else 'step'} `{each.name}`"
        elif each.do:
            yield from ((span, "this branch") for span in _branches(each.do, ran))


def _tried(model: Model) -> list[Routine]:
    """The steps that an `after` may run. That leaves no trace, so nothing is known of them."""
    code = [getattr(each, field.name) for each in model.declarations for field in fields(each)]
    code += [score for bot in model.bots.values() for _, score in bot.prefers]
    nodes = (node for root in code if isinstance(root, s.Node) for node in root.walk())
    calls = (node for node in nodes if isinstance(node, s.Call) and node.callee.text == "after")
    waiting: list[s.Node] = [step for call in calls for step in call.arguments[:-1]]
    found: list[Routine] = []
    while waiting:
        for node in waiting.pop().walk():
            step = model.steps.get(node.text) if isinstance(node, s.Name) else None
            if step and step not in found:
                found.append(step)
                waiting += filter(None, [step.do])
    return found


def _branches(node: s.Node, ran: set[Span]) -> Iterator[Span]:
    """Only the outermost: all inside a branch that never ran goes without saying."""
    for child in node.children():
        is_branch = isinstance(node, s.If | s.Arm)
        if is_branch and isinstance(child, s.Block) and child.statements[0].span not in ran:
            yield child.statements[0].span
        else:
            yield from _branches(child, ran)
