"""How one value is written: its word, and the glyph and colour that `table.looks` gives it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache

import webcolors
from rich.text import Text

from interpreter.diagnostics import printable
from interpreter.game import Game
from interpreter.program import types as t
from interpreter.scene.areas import Area, Scene
from interpreter.scene.picture import Layer, Pawn, Shown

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


@cache
def _colour(css: str) -> str:
    """Nothing for a colour that would vanish on a dark or on a light background."""
    try:
        red, green, blue = webcolors.html5_parse_legacy_color(css)
    except ValueError:
        return ""
    return f"rgb({red},{green},{blue})" if 50 < (3 * red + 6 * green + blue) / 10 < 225 else ""


class Looks:
    """Values are given as a seat observes them. Without `unicode`, our own signs are ASCII."""

    def __init__(self, game: Game, unicode: bool = True) -> None:
        self.game, self.words, self.unicode = game, game.words, unicode
        self.player, self.scene = game.program.player, Scene(game)
        self._initials: dict[t.Items, list[str]] = {}

    def sign(self, signs: str, style: str = "dim") -> Text:
        return Text(signs if self.unicode else signs.translate(_TO_PLAIN), style)

    def phrase(self, key: str, style: str = "", /, **values: object) -> Text:
        return text(self.words.phrase(key, **values), style)

    def label(self, shown: Shown | Layer) -> Text:
        name = text(self.words.name(shown.name), "dim")
        return joined([name, *(self.full(*index) for index in shown.within)])

    def glyph(self, name: str) -> Text:
        return self._drawn(*self.scene.look(name))

    def _drawn(self, glyph: str, colour: str) -> Text:
        glyph = glyph.replace("\ufe0f", "")  # terminals disagree on how wide this makes a glyph
        return text(glyph if self.unicode or glyph.isascii() else "", _colour(colour))

    def seat_style(self, seat: int) -> str:
        return SEAT_COLOURS[seat % len(SEAT_COLOURS)]

    def mark(self, seat: int) -> Text:
        few = self.game.players <= SEAT_MARKS
        return self.sign(SIGNS[seat] if few else str(seat + 1), self.seat_style(seat))

    def pawns(self, pawns: Iterable[Pawn]) -> Text:
        figures = (
            self.glyph(name) or text("@", "bold") if seat is None else self.mark(seat)
            for name, seat in pawns
        )
        return joined(figures, "")

    def full(self, kind: t.Scalar, number: int | None) -> Text:
        """Its glyph and its word."""
        if number is None or number == kind.none:
            return self.sign("?" if number is None else "·")
        plain = t.plain(kind)
        word = text(self.words.value(plain, number))
        if plain is self.player:
            mark = self.mark(number) if self.game.players <= SEAT_MARKS else Text()
            return joined([mark, text(word, self.seat_style(number))])
        if not isinstance(plain, t.Items):
            return word
        if glyphs := self._glyphs_of_parts(plain, number):
            return glyphs
        lent = self.scene.lent_look(plain, number)
        glyph = self._drawn(*lent) if any(lent) else self.glyph(plain.names[number])
        word.style = glyph.style
        return word if glyph.plain.isalnum() else joined([glyph, word])

    def short(self, kind: t.Scalar, number: int | None) -> Text:
        """As little as tells it from the others, for a cell of a board."""
        if number is None or number == kind.none:
            return self.sign("░░" if number is None else "·")
        plain = t.plain(kind)
        if plain is self.player:
            return self.mark(number)
        if not isinstance(plain, t.Items) or plain.board:
            return text(self.words.value(plain, number))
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
            cuts = ([word[:length].capitalize() for word in words] for length in range(1, 9))
            distinct = (cut for cut in cuts if len(set(cut)) == len(cut))
            self._initials[kind] = next(distinct, words)
        return self._initials[kind]

    def gauge(self, area: Area, kind: t.Scalar, value: int | None, length: int) -> Text:
        """A number with its counters, or with a bar if `table` has it walk a track or ring."""
        number = self.full(kind, value)
        if not isinstance(t.plain(kind), t.Number) or value is None or value == kind.none:
            return number
        number.style = "bold"
        if area.piece == "counters" and (glyph := self.glyph(area.name)):
            copies = value if 0 <= value <= length else 1
            return joined([number, joined([glyph] * copies, "")]) if value else number
        if area.name in self.scene.pawns and kind.low == 0 < kind.high:
            length = min(length, kind.high)
            filled = value * length // kind.high
            bar = self.sign("▰" * filled, "") + self.sign("▱" * (length - filled))
            return joined([bar, text(f"{value}/{kind.high}")])
        return number

    def sentence(self, words: str, style: str = "") -> Text:
        """With each player's name in that player's colour."""
        line = text(words, style)
        for seat in range(self.game.players):
            line.highlight_words([self.words.player(seat)], self.seat_style(seat))
        return line
