"""Gathers all that can be said exactly about how two games differ."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

from interpreter.analysis.diff.changes import Change, changes
from interpreter.analysis.diff.overlap import Overlap, overlap
from interpreter.analysis.diff.proof import same_rules
from interpreter.analysis.diff.twins import Twins
from interpreter.analysis.diff.witness import Search, search
from interpreter.game import Game

FAULT_EFFORT = 0.1  # of a whole search, for the faults of two games that are proved alike


@dataclass(frozen=True)
class Findings:
    """`beyond` is a second search, made if the first found only that one game shows more.

    `bots_faulted` says that a game went wrong when bots played the two.
    """

    rules: list[Change]
    wording: list[Change]
    setups: Overlap
    search: Search
    beyond: Search | None = None
    bots_faulted: bool = False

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
        return {
            "equivalent": self.equivalent,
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
    if same_rules(a, b, setups):
        fault = search(Twins(a, a), seed, effort * FAULT_EFFORT, progress)
        proved = Search(None, proof="rules")
        return Findings(rules, wording, setups, fault if fault.difference else proved)
    twins = Twins(a, b)
    found, beyond = search(twins, seed, effort, progress), None
    if twins.unshared and found.difference and found.difference.kind in ("view", "events"):
        beyond = search(Twins(a, b, shared=True), seed, effort, progress)
    same = beyond and (beyond.moves, beyond.difference) == (found.moves, found.difference)
    return Findings(rules, wording, setups, found, None if same else beyond)
