"""Retells a game's rules in plain words: a game goes in, and a `Sheet` of dataclasses comes out.

It reads the model, from the small to the large. `kinds` guesses what an expression stands for, and
`names` what to call it. `values`, `ranges`, `collections` and `conditions` retell expressions, and
use each other. Then come `statements`, `entries` for declarations, and the `sheet`. Sentences are
put together by `phrasing`, with `prose` and `grammar`. `rulebook` finds the sections of a
rulebook's text, and `citations` sets the entries beside them. `report.rules_sheet` makes a document
of it all. For people at a table, `guide` has the rules to learn from, and `closing` says why a game
ended.
"""

from interpreter.explain.citations import Concordance, concordance
from interpreter.explain.entries import Entry
from interpreter.explain.prose import pieces
from interpreter.explain.sheet import Sheet, retold, rules_sheet

__all__ = ["Concordance", "Entry", "Sheet", "concordance", "pieces", "retold", "rules_sheet"]
