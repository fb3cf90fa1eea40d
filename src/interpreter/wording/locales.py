"""What CLDR knows of a language, through Babel, which is imported only once something is said."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from babel import Locale

CATEGORIES = ("zero", "one", "two", "few", "many", "other")


def tidy(code: str) -> str:
    """One spelling for `pt_BR` and `pt-br`."""
    return code.casefold().replace("_", "-")


def lineage(code: str) -> list[str]:
    """The code, and then those that it narrows: `zh-hant-tw`, `zh-hant`, `zh`."""
    parts = tidy(code).split("-")
    return ["-".join(parts[:length]) for length in range(len(parts), 0, -1)]


def alike(one: str, other: str) -> bool:
    """Whether they differ at most in region or script."""
    return lineage(one)[-1] == lineage(other)[-1]


def nearest(code: str, known: Iterable[str]) -> str | None:
    codes = {tidy(each): each for each in reversed(list(known))}
    return next((codes[each] for each in lineage(code) if each in codes), None)


@cache
def known_locale(code: str) -> Locale | None:
    from babel import Locale, UnknownLocaleError

    for each in lineage(code):
        with suppress(UnknownLocaleError, ValueError):
            return Locale.parse(each, sep="-")
    return None


def locale(code: str) -> Locale:
    """Plain `en` is international English, whose lists have no comma before "and"."""
    found = (tidy(code) != "en" and known_locale(code)) or known_locale("en-001")
    assert found
    return found


def language_name(code: str) -> str:
    """What the language calls itself, or else its code."""
    return ((found := known_locale(code)) and found.display_name) or code


def spoken_in(country: str) -> str:
    """The main language there, since people take `cz` or `jp` for a language's code."""
    from babel.languages import get_official_languages

    return next(iter(get_official_languages(country.upper(), de_facto=True)), "").replace("_", "-")


def category(code: str, number: float, ordinal: bool = False) -> str:
    rules = locale(code)
    return str((rules.ordinal_form if ordinal else rules.plural_form)(abs(number)))


@cache
def examples(code: str, ordinal: bool = False) -> dict[str, list[int]]:
    """The plural forms that counting in a game can call for, each with its numbers."""
    found: dict[str, list[int]] = {}
    for number in range(200):
        found.setdefault(category(code, number, ordinal), []).append(number)
    return {name: found[name] for name in CATEGORIES if name in found}
