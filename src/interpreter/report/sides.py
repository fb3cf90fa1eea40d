"""The two games that a report compares."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property

from interpreter.game import Game
from interpreter.report import blocks as b
from interpreter.report.paths import shortened
from interpreter.report.sentences import say
from interpreter.wording import Words


@dataclass(frozen=True)
class Sides:
    """`speaker` is the one whose words the report is in: the other may lack the language."""

    games: tuple[Game, Game]
    names: tuple[str, str]
    speaker: Game

    @property
    def words(self) -> Words:
        return self.speaker.words

    @cached_property
    def named_alike(self) -> list[Game]:
        """Files in different languages get the speaker's names, so that only their rules differ."""
        one, other = (game.words.languages for game in self.games)
        games = [copy(game) for game in self.games] if one != other else []
        for game in games:
            game.words = game.words.with_names_of(self.words)
        return games or [*self.games]

    def __iter__(self) -> Iterator[tuple[Game, str]]:
        return zip(self.games, self.names, strict=True)

    def say(self, key: str, /, **values: object) -> str:
        """A phrase that may name both."""
        return say(self.words, key, first=self.names[0], second=self.names[1], **values)

    def shortened(self, text: str) -> str:
        return shortened(text, *self.games)

    def beside(self, columns: Iterable[Sequence[b.Block]]) -> b.Beside:
        return beside(self.names, columns)


def beside(names: Sequence[str], columns: Iterable[Sequence[b.Block]]) -> b.Beside:
    """Two columns, each under its name and in its colour."""
    left, right = ([b.Entry(name), *x] for name, x in zip(names, columns, strict=True))
    return b.Beside(left, right, coloured=True)
