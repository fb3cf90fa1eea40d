"""The sentences about a game's legal layouts. They are never wrapped, so a count stays whole."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from interpreter.analysis.setups import Setups
from interpreter.explain import retold
from interpreter.game import Game
from interpreter.report.sentences import listing, say


def counts(game: Game, found: Setups) -> str:
    if not found.variables:
        return say("no_constraints", game=game.name)
    names = listing([f"`{game.words.name(name)}`" for name in found.variables])
    lines = [say("layouts", game=game.name, n=found.count, names=names)]
    for rule in found.constraints:
        meaning = rule.because or retold(game, ("setup", "constraints", rule.name))
        about = [meaning, *rule.rule.split("\n")]
        if rule.without:
            key = "idle_constraint" if rule.without == found.count else "without_constraint"
            about.append(say(key, n=rule.without))
        lines += ["", f"{rule.name} ({rule.cite})" if rule.cite else rule.name]
        lines += [f"    {line}" for line in about if line]
    return "\n".join(lines)


def examples(found: Setups) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each under its heading."""
    key = "layout_n" if len(found.examples) == found.count else "example_n"
    for number, example in enumerate(found.examples, 1):
        yield say(key, n=number, count=found.count), example
