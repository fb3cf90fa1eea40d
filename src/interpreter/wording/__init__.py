"""Everything that is said to people: a key or a value goes in, and plain text comes out.

`Phrases` speaks one language without a game: messages by key, lists and numbers. `Words` adds one
game's names, values and sentences. `typed` spells a value as a person would type it.
"""

from interpreter.wording.locales import language_name
from interpreter.wording.messages import ENGLISH, Phrases
from interpreter.wording.mistakes import catalogue_mistakes, wording_mistakes
from interpreter.wording.values import typed
from interpreter.wording.words import Words

__all__ = [
    "ENGLISH",
    "Phrases",
    "Words",
    "catalogue_mistakes",
    "language_name",
    "typed",
    "wording_mistakes",
]
