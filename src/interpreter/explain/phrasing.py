"""Parts of sentences, which are worded only once it is known where they stand.

A phrase asks for a part in some form, as `{pile.dative}` or `{condition.subordinate}` do. The
phrase that words that part finds the form's name in its value `form`, and may select on it. So a
language has the cases and word orders that its own phrases ask for.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import cache
from typing import Literal

from interpreter.explain.grammar import joined
from interpreter.explain.prose import BEGIN, END, capital, closed
from interpreter.wording import Phrases
from interpreter.wording.messages import phrases


class Looseness(IntEnum):
    """Prose has no precedence, so a part is put in brackets where it could fall apart."""

    TIGHT = 0  # the hat of that square
    COMPOUND = 1  # the lesser of this and that; the squares whose hat is red
    SUM = 2  # this plus that
    CHAIN = 3  # this and that hold; this if so, otherwise that


class Said:
    """Gives its text for the name of a form, where "" is the plain one."""

    def __init__(self, text: Callable[[str], str], looseness: Looseness = Looseness.TIGHT) -> None:
        self._text, self.looseness = cache(text), looseness

    def __call__(self, form: str = "") -> str:
        return self._text(form)

    def within(self, limit: Looseness) -> Said:
        """In brackets, if it is that loose."""
        return Said(lambda form: f"({self(form)})") if self.looseness >= limit else self

    def loosened(self, looseness: Looseness) -> Said:
        return Said(self._text, max(looseness, self.looseness))

    def open_ended(self) -> Said:
        """It gets brackets if more of the sentence follows it."""
        return Said(lambda form: f"{BEGIN}{self(form)}{END}", Looseness.COMPOUND)


def fixed(text: str) -> Said:
    return Said(lambda _: text)


def has_phrase(key: str) -> bool:
    return f"sheet_{key}" in phrases()


class Speaker:
    def __init__(self, words: Phrases) -> None:
        self._words = words
        self.language = words.language.split("-")[0]

    def say(self, key: str, /, **values: Said | str | int) -> Said:
        """A value called `head` is put in the form that the whole is asked for."""
        head = values.get("head")

        def text(form: str) -> str:
            given: dict[str, object] = {**values, "form": form or "other"}
            if isinstance(head, Said):
                given["head"] = lambda own: head(own or form)
            return self._words.phrase(f"sheet_{key}", **given)

        is_compound = any(isinstance(each, Said) and each.looseness for each in values.values())
        return Said(text, Looseness.COMPOUND if is_compound else Looseness.TIGHT)

    def listing(self, parts: Sequence[Said], word: Literal["and", "or"] = "and") -> Said:
        if len(parts) == 1:
            return parts[0]
        each = [part.within(Looseness.COMPOUND) for part in parts]
        return Said(
            lambda form: self._words.listing([part(form) for part in each], word),
            Looseness.COMPOUND,
        )

    def chain(self, key: str, parts: Sequence[Said]) -> Said:
        """Joins parts by a phrase for two. Halving keeps a long chain shallow."""
        if len(parts) == 1:
            return parts[0]
        half = len(parts) // 2
        first, second = self.chain(key, parts[:half]), self.chain(key, parts[half:])
        return self.say(key, first=first, second=second)

    def text(self, said: Said) -> str:
        return joined(closed(said()), self.language).strip()

    def quoting(self, key: str, /, **texts: str) -> str:
        """A phrase around an author's own sentence, which no rule of grammar may touch."""
        return self._words.phrase(f"sheet_{key}", **texts)

    def line(self, key: str, /, **values: Said | str | int) -> str:
        return capital(self.text(self.say(key, **values)))
