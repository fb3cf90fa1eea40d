"""What a test has to say: a diagnostic, and the evidence for it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from interpreter.diagnostics import Diagnostic, Span, printable
from interpreter.play.records import Record


@dataclass
class Finding(Exception):
    """`details` are labelled lines, such as `expected` and `actual`."""

    diagnostic: Diagnostic
    details: dict[str, str] = field(default_factory=dict)
    record: Record | None = None  # a game that leads to it

    def __str__(self) -> str:
        if not self.details:
            return str(self.diagnostic)
        lines = [str(self.diagnostic._replace(hint=""))]
        details = {**self.details, "hint": self.diagnostic.hint}
        lines += [printable(f"    {label}: {text}") for label, text in details.items() if text]
        return "\n".join(lines)

    def to_json(self) -> dict[str, Any]:
        return {**self.diagnostic.to_json(), **self.details}


def mismatch(span: Span, message: str, expected: str, actual: str, hint: str = "") -> Finding:
    return Finding(Diagnostic(span, message, hint), {"expected": expected, "actual": actual})
