"""Retells a game's rules in plain words: a game goes in, and a `Sheet` of dataclasses comes out.

It reads the model, from the small to the large: `names`, `expressions`, `statements`, `entries`
for declarations, and the `sheet`. `report.rules_sheet` makes a document of that.
"""

from interpreter.explain.entries import Entry
from interpreter.explain.prose import pieces
from interpreter.explain.sheet import Sheet, retold, rules_sheet

__all__ = ["Entry", "Sheet", "pieces", "retold", "rules_sheet"]
