"""Gathers all that can be said exactly about how two games differ."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

from interpreter.analysis.diff.changes import Change, changes, touch_play
from interpreter.analysis.diff.overlap import Overlap, overlap
from interpreter.analysis.diff.twins import Twins
from interpreter.analysis.diff.witness import Search, search
from interpreter.game import Game
from interpreter.program.shapes import play_alike


@dataclass(frozen=True)
class Findings:
    """`beyond` is a second search, made if the first found only that one game shows more."""

    rules: list[Change]
    wording: list[Change]
    setups: Overlap
    search: Search
    beyond: Search | None = None

    @property
    def equivalent_constraints(self) -> bool:
        return self.setups.equal and any(change.is_constraint for change in self.rules)

    def to_json(self) -> dict[str, Any]:
        return {
            "equivalent": True if self.search.proof else False if self.search.difference else None,
            "rules": [
                {**each.to_json(), "equivalent": each.is_constraint and self.setups.equal}
                for each in self.rules
            ],
            "wording": [each.to_json() for each in self.wording],
            "setups": {**self.setups.to_json(), "equivalent": self.setups.equal},
            **_searched(self.search),
            "beyond": self.beyond and _searched(self.beyond),
        }


def _searched(found: Search) -> dict[str, Any]:
    difference = found.difference and asdict(found.difference)
    return {"witness": found.moves, "difference": difference, "search": found.to_json()}


def diff(
    a: Game,
    b: Game,
    seed: int = 1,
    effort: int = 1,
    progress: Callable[[int, int], object] = lambda done, whole: None,
) -> Findings:
    """The games must have equally many players."""
    rules, wording = changes(a, b)
    setups = overlap(a.program, b.program)
    # `fits` looks at one group. Once a layout is spoilt, its answer depends on how they are cut.
    fits_alike = setups.same_groups or not (a.program.layouts.placed or b.program.layouts.placed)
    only_constraints = setups.equal and fits_alike and not touch_play(rules, a, b)
    if only_constraints or play_alike(a.program, b.program):
        return Findings(rules, wording, setups, Search(None, proof="rules"))
    twins = Twins(a, b)
    found, beyond = search(twins, seed, effort, progress), None
    if twins.unshared and found.difference and found.difference.kind in ("view", "events"):
        beyond = search(Twins(a, b, shared=True), seed, effort, progress)
    same = beyond and (beyond.moves, beyond.difference) == (found.moves, found.difference)
    return Findings(rules, wording, setups, found, None if same else beyond)
