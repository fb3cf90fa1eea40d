"""Proves from their compiled form, with no play, that two games are the same."""

from __future__ import annotations

from interpreter.analysis.diff.overlap import Overlap
from interpreter.check import Request, check
from interpreter.game import Game
from interpreter.lower.diagrams import build_groups
from interpreter.program.shapes import essence, play_alike
from interpreter.read.document import copy, drop

BESIDE_PLAY = ("bots", "measures", "invariants")


def same_rules(a: Game, b: Game, setups: Overlap) -> bool:
    """They are one machine, or would be but for constraints that allow the same layouts."""
    if play_alike(a.program, b.program):
        return True
    # `fits` looks at one group. Once a layout is spoilt, its answer depends on how they are cut.
    fits_alike = setups.same_groups or not (a.program.layouts.placed or b.program.layouts.placed)
    return setups.equal and fits_alike and _outline(a) == _outline(b)


def _outline(game: Game) -> object:
    """Play as it is checked, where `arrange` and `fits` are not yet worked out from constraints."""
    document, options = copy(game.document), game.options
    for section in BESIDE_PLAY:
        drop(document, section)
    request = Request(game.players, options.parameters, limits=options.limits, tests_layout=False)
    checked = check(document, request, build_groups)
    return essence(checked.program, checked.main)
