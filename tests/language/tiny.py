"""Tiny games for tests. «Guillemets» mark where a diagnostic must point."""

import textwrap

from interpreter.diagnostics import Source
from interpreter.game import Game, Options
from interpreter.read import rules_from_sources

BASE = {
    "format": "1",
    "name": "Tiny",
    "players": "2",
    "components": "\n  Colour: [red, green]\n  Light: [red, amber]\n  Cell: {grid: [2, 2]}",
    "state": """
  n: 0..3
  hat: optional Colour per Cell
  bag: pile of 2 Colour
  row: list of 2 Colour
  secret: {type: 0..3, seen_by: nobody}
  hand: {type: 0..3 per Player, seen_by: owner}""",
    "flow": "draw",
}


def text_of(flow=None, **sections):
    if flow is not None:
        sections["flow"] = "|\n" + textwrap.indent(flow, "  ")
    return "".join(f"{key}: {value}\n" for key, value in (BASE | sections).items())


def load_text(text, **options):
    options = Options(**options)
    source = Source("tiny.yaml", text.replace("«", "").replace("»", ""))
    return Game(rules_from_sources([source], options.limits), options)


def marked(text):
    """The line, column and length between the guillemets."""
    before, _, rest = text.partition("«")
    return before.count("\n") + 1, len(before.rpartition("\n")[2]) + 1, rest.index("»")
