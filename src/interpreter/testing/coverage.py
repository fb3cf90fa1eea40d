"""Notes which actions, steps and branches ran, in scenarios and random play together."""

from __future__ import annotations

from collections.abc import Iterator

from interpreter.diagnostics import Diagnostic, Span, in_order
from interpreter.program.machine import Mark
from interpreter.read.nodes import Map
from interpreter.syntax import Syntax, parse

_HINT = "if it can, show how with a scenario, or try more --games; if not, a rule is wrong or spare"


class Coverage:
    def __init__(self) -> None:
        self.marks: set[Mark] = set()

    def trace(self, mark: Mark, memory: object) -> None:
        self.marks.add(mark)

    def gaps(self, documents: list[Map]) -> list[Diagnostic]:
        """Read off the text and not the program, which has lost what a parameter switches off."""
        ran = {mark.span for mark in self.marks}
        return in_order(
            Diagnostic(span, f"{what} never ran", _HINT, "warning")
            for document in documents
            for span, what in _gaps(document, ran)
        )


def _gaps(document: Map, ran: set[Span]) -> Iterator[tuple[Span, str]]:
    bodies = [document.map("setup"), document.map("flow")]
    for kind in ("action", "step"):
        for name, declaration in document.map(f"{kind}s").declarations():
            if name.span in ran:
                bodies.append(declaration)
            else:
                yield name.span, f"the {kind} `{name.value}`"
    for body in bodies:
        if code := body.text("do"):
            yield from ((span, "this branch") for span in _branches(parse(code, "statements"), ran))


def _branches(node: Syntax, ran: set[Span]) -> Iterator[Span]:
    """Only the outermost: all inside a branch that never ran goes without saying."""
    for part in node.parts:
        if node.kind == "branch" and part.kind == "block" and part.parts[0].span not in ran:
            yield part.parts[0].span
        else:
            yield from _branches(part, ran)
