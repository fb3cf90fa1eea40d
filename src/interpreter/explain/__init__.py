"""Retells a game's rules in plain words: a game goes in, and a `Sheet` of dataclasses comes out.

`report.rules_sheet` makes a document of it.
"""

from interpreter.explain.prose import pieces
from interpreter.explain.sheet import Entry, Sheet, retold, rules_sheet

__all__ = ["Entry", "Sheet", "pieces", "retold", "rules_sheet"]
