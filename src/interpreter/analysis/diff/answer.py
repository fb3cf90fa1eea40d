"""Gathers all that can be said about how two games differ."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from interpreter.analysis.diff.changes import Change, changes
from interpreter.analysis.diff.comparison import Comparison
from interpreter.analysis.diff.overlap import Overlap, overlap
from interpreter.analysis.diff.proof import same_rules
from interpreter.analysis.diff.twins import Twins
from interpreter.analysis.diff.witness import Search, search
from interpreter.game import Game

FAULT_EFFORT = 0.1  # of a whole search, for the faults of two games that are proved alike


@dataclass(frozen=True)
class Diff:
    """`beyond` is a second search, made if the first found only that one game shows more.

    `played` is there if bots have played the two.
    """

    rules: list[Change]
    wording: list[Change]
    setups: Overlap
    search: Search
    beyond: Search | None = None
    played: Comparison | None = None

    @property
    def bots_faulted(self) -> bool:
        return bool(self.played and (self.played.a.fault or self.played.b.fault))

    @property
    def equivalent(self) -> bool | None:
        """None if that is not known. Games that go wrong are never called the same."""
        if difference := self.search.difference:
            return None if difference.both_fault else False
        return True if self.search.proof and not self.bots_faulted else None

    @property
    def faulted(self) -> bool:
        found = (each.difference for each in (self.search, self.beyond) if each)
        return self.bots_faulted or any(each and each.kind == "fault" for each in found)

    @property
    def equivalent_constraints(self) -> bool:
        return self.setups.equal and any(change.is_constraint for change in self.rules)

    def to_json(self) -> dict[str, Any]:
        played = vars(self.played) if self.played else {}
        return {
            "equivalent": self.equivalent,
            "rules": [
                {**each.to_json(), "equivalent": each.is_constraint and self.setups.equal}
                for each in self.rules
            ],
            "wording": self.wording,
            "setups": {**self.setups.to_json(), "equivalent": self.setups.equal},
            **_searched(self.search),
            "beyond": self.beyond and _searched(self.beyond),
            "measures": {},
            **{key: value for key, value in played.items() if key != "effects"},
        }


def _searched(found: Search) -> dict[str, Any]:
    return {"witness": found.moves, "difference": found.difference, "search": found}


def diff(
    a: Game,
    b: Game,
    seed: int = 1,
    effort: int = 1,
    progress: Callable[[int, int], object] = lambda done, whole: None,
) -> Diff:
    """The games must have equally many players."""
    rules, wording = changes(a, b, by_item=True)
    setups = overlap(a.program, b.program)
    if same_rules(a, b, setups):
        fault = search(Twins(a, a), seed, effort * FAULT_EFFORT, progress)
        proved = Search(None, proof="rules")
        return Diff(rules, wording, setups, fault if fault.difference else proved)
    twins = Twins(a, b)
    found, beyond = search(twins, seed, effort, progress), None
    if twins.unshared and found.difference and found.difference.kind in ("view", "events"):
        beyond = search(Twins(a, b, shared=True), seed, effort, progress)
    same = beyond and (beyond.moves, beyond.difference) == (found.moves, found.difference)
    return Diff(rules, wording, setups, found, None if same else beyond)
