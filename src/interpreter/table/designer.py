"""What only the host may see: every secret, and where the rules stand."""

from __future__ import annotations

from pathlib import PurePath
from typing import Any

from interpreter.diagnostics import Span
from interpreter.engine import to_json
from interpreter.model import Model
from interpreter.model.declarations import Action, Routine
from interpreter.play.timeline import Timeline
from interpreter.wording import Words

CONTEXT_LINES = 3


def designers_view(timeline: Timeline) -> dict[str, Any]:
    state, places = timeline.state, _places(timeline.game.model)
    words, running = timeline.words, None
    if state.decision:
        span = state.decision.site.span
        first = max(1, span.line - CONTEXT_LINES)
        lines = span.source.lines[first - 1 : span.line + CONTEXT_LINES]
        running = {**_cited(span, places, words), "first": first, "lines": lines}
    return {
        "state": to_json.variables(state.program, state.everything()),
        "running": running,
        "trail": [
            _cited(mark.span, places, words) for mark in timeline.trail if mark.kind != "flow"
        ],
    }


def _places(model: Model) -> list[tuple[Span, str, str]]:
    """Where each declaration that can hold statements starts, its path, and its citation."""
    found = []
    for each in model.declarations:
        if isinstance(each, Action | Routine):
            # A variant's code stands far from the key that the base game gave it.
            starts = {each.span, each.written["do"].key if each.do else each.span}
            found += [(start, ".".join(each.path), each.cite) for start in starts]
    return found


def _cited(span: Span, places: list[tuple[Span, str, str]], words: Words) -> dict[str, Any]:
    above = [p for p in places if p[0].source.name == span.source.name and p[0].line <= span.line]
    _, rule, cite = max(above, key=lambda place: place[0].line, default=(span, "", ""))
    return {
        "file": PurePath(span.source.name).name,
        "line": span.line,
        "code": span.source_line.strip(),
        "rule": rule,
        "cite": cite,
        "citation": cite and words.phrase("table_cite", section=words.heading(cite)),
    }
