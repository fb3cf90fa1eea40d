"""Proves from their compiled form, with no play, that two games are the same."""

from __future__ import annotations

from interpreter.analysis.diff.overlap import Overlap
from interpreter.game import Game
from interpreter.program.shapes import essence, play_alike


def same_rules(a: Game, b: Game, setups: Overlap) -> bool:
    """They are one machine, or would be but for constraints that allow the same layouts."""
    if play_alike(a.program, b.program):
        return True
    # `fits` looks at one group. Once a layout is spoilt, its answer depends on how they are cut.
    fits_alike = setups.same_groups or not (a.program.layouts.placed or b.program.layouts.placed)
    return setups.equal and fits_alike and _outline(a) == _outline(b)


def _outline(game: Game) -> object:
    checked = game.outline()
    return essence(checked.program, checked.main)
