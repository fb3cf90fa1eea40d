"""How one value is written: its word, and the glyph and colour that `table.looks` gives it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import webcolors  # type: ignore[import-untyped]
from rich.text import Text

from interpreter.diagnostics import printable
from interpreter.engine.to_json import HIDDEN
from interpreter.game import Game
from interpreter.program import types as t
from interpreter.read import nodes

SEAT_COLOURS = ("bright_red", "bright_cyan", "bright_yellow", "bright_green", "bright_magenta")
ITEM_COLOURS = ("cyan", "magenta", "green", "yellow", "red", "bright_blue")
SIGNS, PLAIN_SIGNS = "●○▲■◆·░▰▱╭╮╰╯─│→←↓↑↻›…×", "XOAHV.?#-++++-|><v^@>~x"
_TO_PLAIN = str.maketrans(SIGNS, PLAIN_SIGNS)
SEAT_MARKS = 5  # the first of the signs


def text(words: object = "", style: str = "") -> Text:
    """Any text as one line that cannot steer the terminal."""
    return Text(printable(" ".join(str(words).splitlines())), style)


def joined(parts: Iterable[Text], gap: str = " ") -> Text:
    return Text(gap).join(part for part in parts if part)


def padded(cell: Text, width: int, centred: bool = False) -> Text:
    spare = max(0, width - cell.cell_len)
    left = spare // 2 if centred else 0
    return Text.assemble(" " * left, cell, " " * (spare - left))


def flowed(
    parts: Iterable[Text], width: int, gap: str = "  ", lead: Text | None = None
) -> list[Text]:
    """Fills lines with whole parts. The lines after the first hang under the end of `lead`."""
    lines, fresh = [lead.copy() if lead else Text()], True
    indent = min(lines[0].cell_len, width // 3)
    for part in parts:
        crowded = lines[-1].cell_len + len(gap) * (not fresh) + part.cell_len > width
        if crowded and (not fresh or lines[-1].cell_len > indent):
            lines.append(Text(" " * indent))
        elif not fresh:
            lines[-1].append(gap)
        lines[-1].append(part)
        fresh = False
    return lines


def wrapped(line: Text, width: int, lead: Text | None = None) -> list[Text]:
    return flowed(line.split(" "), width, " ", lead)


@cache
def _colour(css: str) -> str:
    """Nothing for a colour that would vanish on a dark or on a light background."""
    try:
        red, green, blue = webcolors.html5_parse_legacy_color(css)
    except ValueError:
        return ""
    return f"rgb({red},{green},{blue})" if 50 < (3 * red + 6 * green + blue) / 10 < 225 else ""


class Looks:
    """Values are given as they stand in a view. Without `unicode`, our own signs are ASCII."""

    def __init__(self, game: Game, unicode: bool = True) -> None:
        self.game, self.words, self.unicode = game, game.words, unicode
        self.player = game.program.player
        self.shows = game.document.map("table").map("show")
        self._looks = game.document.map("table").map("looks")
        self._initials: dict[t.Items, list[str]] = {}

    def sign(self, signs: str, style: str = "dim") -> Text:
        return Text(signs if self.unicode else signs.translate(_TO_PLAIN), style)

    def phrase(self, key: str, style: str = "", /, **values: object) -> Text:
        return text(self.words.phrase(key, **values), style)

    def label(self, name: str) -> Text:
        return text(self.words.name(name), "dim")

    def glyph(self, name: str) -> Text:
        look = self._looks.map(name)
        # Terminals disagree on how wide a variation selector makes a glyph.
        glyph = look.string("glyph").replace("\ufe0f", "")
        return text(
            glyph if self.unicode or glyph.isascii() else "", _colour(look.string("colour"))
        )

    def seat_style(self, seat: int) -> str:
        return SEAT_COLOURS[seat % len(SEAT_COLOURS)]

    def mark(self, seat: int) -> Text:
        few = self.game.players <= SEAT_MARKS
        return self.sign(SIGNS[seat] if few else str(seat + 1), self.seat_style(seat))

    def stored(self, kind: t.Scalar, value: Any) -> int:
        plain = t.plain(kind)
        named = isinstance(plain, t.Items) and isinstance(value, str)
        return plain.index[value] if isinstance(plain, t.Items) and named else int(value)

    def full(self, kind: t.Scalar, value: Any) -> Text:
        """Its glyph and its word."""
        if value is None or value == HIDDEN:
            return self.sign("·" if value is None else "?")
        plain, number = t.plain(kind), self.stored(kind, value)
        word = text(self.words.value(plain, number))
        if plain is self.player:
            mark = self.mark(number) if self.game.players <= SEAT_MARKS else Text()
            return joined([mark, text(word, self.seat_style(number))])
        if not isinstance(plain, t.Items):
            return word
        if glyphs := self._glyphs_of_parts(plain, number):
            return glyphs
        glyph = self.glyph(plain.names[number])
        word.style = glyph.style
        return word if glyph.plain.isalnum() else joined([glyph, word])

    def short(self, kind: t.Scalar, value: Any) -> Text:
        """As little as tells it from the others, for a cell of a board."""
        if value is None or value == HIDDEN:
            return self.sign("·" if value is None else "░░")
        plain, number = t.plain(kind), self.stored(kind, value)
        if plain is self.player:
            return self.mark(number)
        if not isinstance(plain, t.Items) or plain.board:
            return text(plain.show(number))
        glyph = self.glyph(plain.names[number])
        if found := glyph or self._glyphs_of_parts(plain, number):
            return found
        if plain.parts:
            parts = (plain.attributes[part] for part in plain.parts)
            return joined((self.short(of, table[number]) for of, table in parts), "")
        colour = str(glyph.style) or ITEM_COLOURS[number % len(ITEM_COLOURS)]
        return text(self._initials_of(plain)[number], colour)

    def _glyphs_of_parts(self, kind: t.Items, number: int) -> Text | None:
        parts = [kind.attributes[part] for part in kind.parts if not kind.board]
        glyphs = [self.glyph(of.show(table[number])) for of, table in parts]
        if not glyphs or not all(glyphs) or self.glyph(kind.names[number]):
            return None
        whole = joined(glyphs, "")
        whole.style = next((glyph.style for glyph in glyphs if glyph.style), "")
        return whole

    def _initials_of(self, kind: t.Items) -> Sequence[str]:
        if kind not in self._initials:
            words = [self.words.value(kind, value) for value in t.values(kind)]
            cuts = ([word[:length].capitalize() for word in words] for length in range(1, 5))
            distinct = (cut for cut in cuts if len(set(cut)) == len(cut))
            self._initials[kind] = next(distinct, kind.names)  # type: ignore[arg-type]
        return self._initials[kind]

    def gauge(self, name: str, kind: t.Scalar, value: Any, length: int) -> Text:
        """A number with its counters, or with a bar if `table` has it walk a track or ring."""
        number = self.full(kind, value)
        if not isinstance(t.plain(kind), t.Number) or not isinstance(value, int):
            return number
        number.style = "bold"
        glyph = self.glyph(name)
        if self.shows.map(name).string("piece") == "counters" and glyph:
            return (
                joined([number, joined([glyph] * (value if 0 < value <= length else 1), "")])
                if value
                else number
            )
        if name in self.pawns() and kind.low == 0 < kind.high:
            length = min(length, kind.high)
            filled = value * length // kind.high
            bar = self.sign("▰" * filled, "") + self.sign("▱" * (length - filled))
            return joined([bar, text(f"{value}/{kind.high}")])
        return number

    def pawns(self, name: str | None = None) -> list[str]:
        """The variables that `table` stands on the places of `name`, or on any."""
        areas = [self.shows.map(each) for each in ([name] if name else self.shows.values)]
        return [getattr(node, "value", "") for area in areas for node in area.seq("pawns")]

    def turning(self, name: str) -> list[int]:
        """How many places each wheel of that variable goes at a time, if `table` says so."""
        parameter = self.shows.map(name).map("turns").string("by")
        default = self.game.document.map("parameters").map(parameter).values.get("default")
        written = self.game.options.parameters.get(parameter) or str(
            default and nodes.plain(default)
        )
        return [int(each) for each in re.findall(r"(?<![\w.])-?[0-9]{1,9}\b", written)]

    def sentence(self, words: str, style: str = "") -> Text:
        """With each player's name in that player's colour."""
        line = text(words, style)
        for seat in range(self.game.players):
            line.highlight_words([self.words.player(seat)], self.seat_style(seat))
        return line
