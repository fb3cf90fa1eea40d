"""What only the host may see: every secret, and where the rules stand."""

from __future__ import annotations

from pathlib import PurePath
from typing import Any

from interpreter.diagnostics import Span
from interpreter.engine import to_json
from interpreter.read import declarations
from interpreter.read.nodes import Map
from interpreter.table.timeline import Timeline

CONTEXT_LINES = 3


def designers_view(timeline: Timeline) -> dict[str, Any]:
    state, document = timeline.state, timeline.game.document
    places = _places(document)
    running = None
    if state.decision:
        span = state.decision.site.span
        first = max(1, span.line - CONTEXT_LINES)
        lines = span.source.lines[first - 1 : span.line + CONTEXT_LINES]
        running = {**_cited(span, places), "first": first, "lines": lines}
    return {
        "state": to_json.variables(state.program, state.everything()),
        "running": running,
        "trail": [_cited(mark.span, places) for mark in timeline.trail if mark.kind != "flow"],
    }


def _places(document: Map) -> list[tuple[Span, str, str]]:
    """Where each declaration that can hold statements starts, its path, and its citation."""
    found = []
    for path, declaration in declarations(document):
        if "do" in declaration or (path[0] == "actions" and len(path) == 2):
            parent = document.map(path[0]) if len(path) > 1 else document
            key, code = parent.keys[path[-1]], declaration.keys.get("do")
            # A variant's code stands far from the key that the base game gave it.
            for start in {key.span, (code or key).span}:
                found.append((start, ".".join(path), declaration.string("cite")))
    return found


def _cited(span: Span, places: list[tuple[Span, str, str]]) -> dict[str, Any]:
    above = [p for p in places if p[0].source.name == span.source.name and p[0].line <= span.line]
    _, rule, cite = max(above, key=lambda place: place[0].line, default=(span, "", ""))
    return {
        "file": PurePath(span.source.name).name,
        "line": span.line,
        "code": span.source_line.strip(),
        "rule": rule,
        "cite": cite,
    }
