"""Messages with placeholders, in ICU's spelling, and the program's own phrases in each language.

    {name}                    the value as it is, and `{name.form}` one of its forms
    {n, number}               a number, with its thousands marked
    {n, plural, =0 {no game} one {# game} other {# games}}
    {who, select, host {You} other {{name}}}

Whatever is given no value, or is not spelt like this, stays as it was written: the table's page
fills in some placeholders itself. An apostrophe is only an apostrophe.
"""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from interpreter.wording.values import typed

# Not `str.format`, which would let a text reach into objects.
PLACEHOLDER = re.compile(r"\{([^{}.\s]+)(?:\.([^{}\s]+))?\}")
_OPENING = re.compile(r"\{\s*(?P<name>\w+)\s*,\s*(?P<kind>number|plural|select)")
_BRANCH = re.compile(r"\s*(=?[\w-]+)\s*\{((?:[^{}]|\{[^{}]*\})*)\}")
_CHOICE = re.compile(rf"{_OPENING.pattern}(?:\s*,(?P<branches>(?:{_BRANCH.pattern})+))?\s*\}}")


@cache
def phrases() -> dict[str, dict[str, str]]:
    """The program's own phrases, by key and then by language. Each has at least English."""
    files = sorted(Path(__file__).with_name("phrases").glob("*.json"))
    return {key: said for file in files for key, said in json.loads(file.read_bytes()).items()}


class Phrases:
    """The program's phrases in one language. `own` replaces some of them, by key."""

    def __init__(self, language: str = "en", own: Mapping[str, str] | None = None) -> None:
        self.language = language
        self._own = own or {}

    def phrase(self, key: str, /, **values: object) -> str:
        return self.fill(self._message(key), values)

    def clause(self, key: str, subordinate: bool, /, **values: object) -> str:
        """A phrase that may give, after ` | `, the word order that it has after "if"."""
        orders = self._message(key).split(" | ")
        return self.fill(orders[-1] if subordinate else orders[0], values)

    def listing(self, parts: Sequence[str]) -> str:
        if len(parts) < 2:
            return "".join(parts)
        return self.phrase("and", first=", ".join(parts[:-1]), last=parts[-1])

    def number(self, value: float, places: int | None = None, signed: bool = False) -> str:
        """With that many decimal `places`, or all that it has. What rounds to 0 has no sign."""
        rounded = value if places is None else round(value, places)
        digits = f"{abs(value):,}" if places is None else f"{abs(value):,.{places}f}"
        if rounded < 0:
            return f"-{digits}"
        return f"+{digits}" if signed and rounded else digits

    def fill(self, message: str, values: Mapping[str, object]) -> str:
        """A value that has forms is given as a function from the form, or "", to the text.

        Choices are settled from the last to the first, so one that lies within another is plain
        text by the time that the outer one is read. Values go in afterwards, in a single pass, so
        that no value is ever read as a message.
        """
        for opening in reversed(list(_OPENING.finditer(message))):
            choice = _CHOICE.match(message, opening.start())
            if choice and choice["name"] in values:
                chosen = self._chosen(choice, values[choice["name"]])
                message = message[: choice.start()] + chosen + message[choice.end() :]

        def say(placeholder: re.Match[str]) -> str:
            value = values.get(placeholder[1], placeholder[0])
            return str(value(placeholder[2] or "") if callable(value) else value)

        return PLACEHOLDER.sub(say, message)

    def _chosen(self, choice: re.Match[str], value: object) -> str:
        branches: dict[str, str] = dict(_BRANCH.findall(choice["branches"] or ""))
        otherwise = branches.get("other", choice[0])
        if callable(value):
            return choice[0]
        if choice["kind"] == "select":
            return branches.get(typed(value), otherwise)
        if not isinstance(value, int | float):
            return choice[0]
        if choice["kind"] == "number":
            return self.number(value)
        category = "one" if value == 1 else "other"  # as English and German have it
        branch = branches.get(f"={value}", branches.get(category, otherwise))
        return branch.replace("#", self.number(value))

    def _message(self, key: str) -> str:
        built_in = phrases()[key]
        return self._own.get(key) or built_in.get(self.language.split("-")[0]) or built_in["en"]


ENGLISH = Phrases()
