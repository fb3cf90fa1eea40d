"""The program's own phrases, and messages, lists and numbers as a language has them."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

from interpreter.wording import locales
from interpreter.wording.patterns import Pattern, Slot, Stray, parse
from interpreter.wording.values import typed

LANGUAGES = ("en", "de", "fr")  # each phrase is there in all of these


@cache
def phrase_files() -> dict[str, dict[str, dict[str, str]]]:
    """By area, key and language. Beside the languages there may be a `note` for translators."""
    files = sorted(Path(__file__).with_name("phrases").glob("*.json"))
    return {file.stem: json.loads(file.read_bytes()) for file in files}


@cache
def phrases() -> dict[str, dict[str, str]]:
    """The program's own phrases, by key and then by language."""
    return {
        key: {code: said[code] for code in LANGUAGES if code in said}
        for area in phrase_files().values()
        for key, said in area.items()
    }


class Worded(str):
    """A value in words. `raw` is what a plural counts, or a `select` picks by."""

    raw: object

    def __new__(cls, text: str, raw: object = None) -> Worded:
        made = super().__new__(cls, text)
        made.raw = raw
        return made


class _Filling(NamedTuple):
    phrases: Phrases
    message: str
    values: Mapping[str, object]
    language: str

    def of(self, pattern: Pattern, count: float | None) -> str:
        return "".join([self._said(part, count) for part in pattern])

    def _said(self, part: str | Slot | Stray, count: float | None) -> str:
        phrases, message, values, language = self
        if isinstance(part, str):
            return phrases.number(count) if part == "#" and count is not None else part
        if isinstance(part, Stray):
            return message[part.start]
        if part.name not in values:
            return message[part.start : part.end]
        value = values[part.name]
        value = value(part.form) if callable(value) else value
        raw = value.raw if isinstance(value, Worded) else value
        number = raw if isinstance(raw, int | float) else None
        if not part.branches:
            return phrases.number(number) if part.kind and number is not None else str(value)
        keys = [typed(raw)]
        if part.kind != "select":
            if number is None:  # hidden or none, so that no form can be chosen
                other = part.branches.get("other") or [*part.branches.values()][-1]
                return self.of(tuple(str(value) if x == "#" else x for x in other), None)
            count, ordinal = number - part.offset, part.kind == "selectordinal"
            keys = [f"={number}", locales.category(language, count, ordinal)]
        branch = next((key for key in (*keys, "other") if key in part.branches), None)
        return self.of(part.branches[branch or [*part.branches][-1]], count)


class Phrases:
    """The program's phrases in one language. `own` replaces some of them, by key."""

    def __init__(self, language: str = "en", own: Mapping[str, str] | None = None) -> None:
        self.language = language
        self._own = own or {}

    @property
    def direction(self) -> str:
        """`ltr` or `rtl`."""
        return str(locales.locale(self.language).text_direction)

    def phrase(self, key: str, /, **values: object) -> str:
        message, language = self._message(key)
        return self.fill(message, values, language)

    def listing(self, parts: Sequence[str], joint: Literal["and", "or"] = "and") -> str:
        from babel.lists import format_list

        if len(parts) < 2:
            return "".join(parts)
        if joint in self._own:  # a game may word its own `and`
            return self.phrase(joint, first=", ".join(parts[:-1]), last=parts[-1])
        style: Literal["or", "standard"] = "or" if joint == "or" else "standard"
        return format_list(parts, style, locales.locale(self.language))

    def number(self, value: float, places: int | None = None, signed: bool = False) -> str:
        """With that many decimal `places`, or all that it has. What rounds to 0 has no sign."""
        from decimal import MAX_PREC, localcontext

        from babel.numbers import format_decimal

        rounded = value if places is None else round(value, places)
        locale = locales.locale(self.language)
        whole = locale.decimal_formats[None].pattern.split(";")[0].partition(".")[0]
        with localcontext(prec=MAX_PREC):  # a count of layouts may have any number of digits
            pattern = f"{whole}.{'0' * places}" if places else whole
            digits = format_decimal(abs(rounded), pattern, locale, places is not None)
        if rounded < 0:
            return f"-{digits}"
        return f"+{digits}" if signed and rounded else digits

    def fill(self, message: str, values: Mapping[str, object], language: str = "") -> str:
        """A value that has forms is given as a function from the form, or "", to the text.

        What has no value stays as it was written, and no value is ever read as a message.
        `language` is that of the message, whose plurals it decides, if it is not translated.
        """
        return _Filling(self, message, values, language or self.language).of(parse(message), None)

    def _message(self, key: str) -> tuple[str, str]:
        """With the language that it is in."""
        own = self._own.get(key)
        return (own, self.language) if own else _built_in(key, self.language)


@lru_cache(4096)
def _built_in(key: str, language: str) -> tuple[str, str]:
    known = phrases()[key]
    code = locales.nearest(language, known) or "en"
    return known[code], code


ENGLISH = Phrases()
