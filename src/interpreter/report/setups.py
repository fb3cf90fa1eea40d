"""The report of a game's legal layouts."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from interpreter.analysis.setups import Setups
from interpreter.explain import retold
from interpreter.game import Game
from interpreter.report import blocks as b
from interpreter.report.sentences import say

Draw = Callable[[Game, Mapping[str, Any]], b.Drawing]


def setups(game: Game, found: Setups, draw: Draw) -> b.Document:
    words = game.words
    if not found.variables:
        return b.Document(say(words, "no_constraints", game=game.name), [], words=words)
    names = words.listing([say(words, "quoted", text=words.name(x)) for x in found.variables])
    answer = say(words, "layouts", game=game.name, count=found.count, names=names)
    return b.Document(answer, [*_blocks(game, found, draw)], words=words)


def _blocks(game: Game, found: Setups, draw: Draw) -> Iterator[b.Block]:
    words = game.words
    for rule in found.constraints:
        meaning = rule.because or retold(game, ("setup", "constraints", rule.name))
        cite = rule.cite and say(words, "cited", heading=words.heading(rule.cite))
        yield b.Entry("", meaning, cite)
        yield b.Code(f"{rule.name}: {rule.rule}")
        if rule.without == found.count:
            yield b.Paragraph(say(words, "idle_constraint"))
        elif rule.without:
            yield b.Paragraph(say(words, "without_constraint", count=rule.without))
    for number, example in enumerate(found.examples, 1):
        if len(found.examples) == found.count:
            yield b.Heading(say(words, "layout_n", number=number, count=found.count), 3)
        else:
            yield b.Heading(say(words, "example_n", number=number), 3)
        yield draw(game, example)
