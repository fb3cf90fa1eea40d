"""Tells which word a person means, who may not have all of its letters on the keyboard."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Mapping
from typing import TypeVar

from anyascii import anyascii

Key = TypeVar("Key")


def exact(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def caseless(text: str) -> str:
    """Also makes full-width and half-width forms the usual ones."""
    return exact(unicodedata.normalize("NFKC", text).casefold())


def unmarked(text: str) -> str:
    """Without accents, strokes or ligatures: `Żółć` is `zolc`. Other scripts keep their letters."""
    return "".join(map(_unmarked, unicodedata.normalize("NFKD", caseless(text))))


def _unmarked(character: str) -> str:
    category = unicodedata.category(character)
    if unicodedata.combining(character) or category == "Cf":
        return ""
    is_latin = unicodedata.name(character, "").startswith("LATIN")
    if is_latin or category in ("Nd", "Sm") or category.startswith("P"):
        return anyascii(character).lower()
    return character


SPELLINGS: tuple[Callable[[str], str], ...] = (exact, caseless, unmarked)


def meant(typed: str, words: Mapping[Key, str]) -> list[Key]:
    """The keys of the words that fit, by the strictest spelling in which any does."""
    for spelt in SPELLINGS:
        wanted = spelt(typed)
        if wanted and (found := [key for key, word in words.items() if spelt(word) == wanted]):
            return found
    return []
