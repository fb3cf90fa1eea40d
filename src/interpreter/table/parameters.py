"""A game's parameters as fields of the form, shown and typed in the table's language."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from interpreter.game import Game
from interpreter.play.spelling import meant, unmarked
from interpreter.program import types as t
from interpreter.syntax import tree as s

MOST_CHOICES = 200  # in a menu; with more, the word is typed
LISTED = 12  # of the choices, in a sentence
SEPARATOR = re.compile("[,;，；、،؛]")
TERM = re.compile(r"-?[\w.]+")


class Field:
    """`game` has the parameter's default. Values are as after `--set`, and texts as on the page."""

    def __init__(self, game: Game, name: str) -> None:
        self.words, self.declared = game.words, game.model.parameters[name]
        self.kind, self._default = game.parameters[name]
        self.is_list = isinstance(self._default, list)
        self.is_seat = t.plain(self.kind) is game.program.player
        self.choices: dict[str, str] = {}  # the word for each value
        if self.is_seat:
            seats = range(game.player_counts[-1])
            self.choices = {str(seat + 1): self.words.player(seat) for seat in seats}
        elif not isinstance(t.plain(self.kind), t.Number):
            values = t.values(t.plain(self.kind))
            self.choices = {self.kind.show(v): self.words.value(self.kind, v) for v in values}
        if isinstance(self.kind, t.Maybe):
            self.choices["none"] = self.words.phrase("none")
        self.is_menu = not self.is_list and 0 < len(self.choices) <= MOST_CHOICES
        self.is_menu &= not isinstance(t.plain(self.kind), t.Number)

    def described(self, given: str | None) -> dict[str, Any]:
        words, default = self.words, self.default()
        return {
            "name": self.declared.name,
            "word": words.name(self.declared.name),
            "about": words.note(self.declared, "about"),
            "takes": self.takes(),
            "menu": self.is_menu,
            "seat": self.is_seat,
            "choices": list(self.choices.items())[:MOST_CHOICES],
            "default": "" if default is None else self.shown(default),
            "computed": default is None,
            "given": given and self.shown(given),
        }

    def default(self) -> str | None:
        """None if it is worked out, since it may then change with the players or other fields."""
        values = self._default if isinstance(self._default, list) else [self._default]
        terms = [self.kind.show(value) for value in values]
        return (
            ", ".join(terms)
            if terms == TERM.findall(self.declared.written["default"].text)
            else None
        )

    def shown(self, value: str) -> str:
        if self.is_menu:
            return value
        return ", ".join(map(self._word, self._entries(value)))

    def _word(self, value: str) -> str:
        """A word that could not be read back, such as one that two items share, is not used."""
        word = self.choices.get(value, value)
        return word if not SEPARATOR.search(word) and self._value(word) == value else value

    def read(self, text: str) -> str:
        """What is no word of the language is left as it is, so a rule's spelling works too."""
        if self.is_menu:
            return text
        if not self.is_list:
            return self._value(text.strip())
        entries = self._entries(text)
        if (
            len(entries) == 1
            and re.fullmatch(r"[-\d ]+", unmarked(entries[0]))
            and not self.choices
        ):
            entries = entries[0].split()
        return ", ".join(map(self._value, entries))

    def _entries(self, text: str) -> list[str]:
        bare = text.strip()
        if self.is_list and bare.startswith("[") and bare.endswith("]"):
            bare = bare[1:-1]
        return [each.strip() for each in SEPARATOR.split(bare) if each.strip()]

    def _value(self, text: str) -> str:
        if len(found := meant(text, self.choices)) == 1:
            return found[0]
        plain = unmarked(text)
        digits = re.sub(r"[^-0-9]", "", plain)
        if re.fullmatch(r"-?[0-9]{1,18}", digits):
            number = int(digits)
            if plain in (digits, unmarked(self.words.number(number))):
                return str(number)
        return text

    def takes(self) -> str:
        """A sentence that says what may be entered."""
        words, many = self.words, "_list" if self.is_list else ""
        if isinstance(t.plain(self.kind), t.Number):
            if (bounds := _bounds(self.declared.type)) is None:
                return words.phrase(f"table_takes_number{many}")
            return words.phrase(f"table_takes_range{many}", low=bounds[0], high=bounds[1])
        if self.is_seat:
            return words.phrase(f"table_takes_seat{many}")
        some = [*self.choices.values()]
        choices = ", ".join([*some[:LISTED], "…"] if some[LISTED:] else some)
        return words.phrase(f"table_takes_word{many}", choices=choices)


def read_all(game: Game, texts: Mapping[str, str]) -> dict[str, str]:
    """In the order of their declarations, so that each comes after those that it may rest on."""
    known = {name: Field(game, name).read(texts[name]) for name in game.parameters if name in texts}
    return known | {name: text for name, text in texts.items() if name not in known}


def _bounds(written: s.Type | None) -> tuple[int, int] | None:
    """Of a range that is written with two plain numbers."""
    while isinstance(written, s.Container | s.Optional):
        written = written.of
    if not isinstance(written, s.Range):
        return None
    ends = [each.text.replace(" ", "") for each in (written.first, written.last)]
    return (int(ends[0]), int(ends[1])) if all(re.fullmatch("-?[0-9]+", e) for e in ends) else None
