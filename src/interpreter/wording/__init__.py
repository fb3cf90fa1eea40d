"""A game's wording in one language: a document and a program go in, plain text comes out."""

from interpreter.wording.mistakes import wording_mistakes
from interpreter.wording.words import Words

__all__ = ["Words", "wording_mistakes"]
