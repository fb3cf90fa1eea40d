"""Paints one position as SVG that needs no script, style sheet or font, for a report.

Everything is a grid of equal boxes: a board's cells, the places of a row, or the entries of a pile.
A box has a small heading and a line for each value in it. No text can be measured here, so widths
are estimated from the number of characters.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any, NamedTuple

from interpreter.diagnostics import printable
from interpreter.engine import FaceDown, Observation
from interpreter.game import Game
from interpreter.program import types as t
from interpreter.scene.areas import Scene
from interpreter.scene.picture import Layer, Picture, Places, Shown

SEAT_COLOURS = ("#ff7a59", "#4cc3ff", "#ffd84d", "#c792ff", "#7be08f", "#ff8fc7")  # as at the table
PAPER, INK, FAINT, EDGE = "#f6f3ec", "#222", "#4d4d4d", "#c9c3b6"
LINE, LETTER, GAP, DOT, ROW_WIDTH = 18, 8, 6, 16, 340  # in pixels; a row fits a phone


class _Token(NamedTuple):
    text: str
    colour: str = ""


class _Box(NamedTuple):
    heading: str
    tokens: list[_Token]


def still(game: Game, position: Observation | Mapping[str, Any]) -> str:
    """An `<svg>` element, of what a seat observes or of a layout of the setup."""
    scene = Scene(game)
    if isinstance(position, Observation):
        return _Painter(Picture(scene, position.state, position.view)).svg()
    return _Painter(Picture.of_layout(scene, position)).svg()


def _safe(text: str) -> str:
    return escape(printable(" ".join(text.split())))


def _width(text: str) -> float:
    """Latin letters are the narrowest, and those of East Asia and the pictures the widest."""
    return LETTER * sum(1 if c < "\u0370" else 1.3 if c < "\u1100" else 2.2 for c in text)


class _Painter:
    def __init__(self, picture: Picture) -> None:
        self.picture, self.scene, self.words = picture, picture.scene, picture.scene.game.words
        self.player = self.scene.program.player
        self.elements: list[str] = []
        self.right, self.bottom = 0.0, float(GAP)

    def svg(self) -> str:
        for places in self.picture.places():
            self._places(places)
        for shown in self.picture.of_players:
            assert isinstance(shown.kind, t.Per)
            own = (self._tokens(shown.kind.of, value) for value in shown.value)
            self._grid([shown], [_Box(self.words.player(n), each) for n, each in enumerate(own)])
        singles = [each for each in self.picture.loose if isinstance(each.kind, t.Scalar)]
        self._grid([], [_Box(self._label(s), self._tokens(s.kind, s.value)) for s in singles])
        for shown in (each for each in self.picture.loose if each not in singles):
            pawns, tokens = self.picture.pawns(shown), self._tokens(shown.kind, shown.value)
            standing = ([*map(self._pawn, pawns.get(at + 1, ()))] for at in range(len(tokens)))
            self._grid([shown], [_Box("", [a, *b]) for a, b in zip(tokens, standing, strict=True)])
        width, height = round(self.right + GAP), round(self.bottom + GAP)
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}"'
            f' width="{width}" font-family="sans-serif" font-size="13">'
            f"<title>{_safe(self.words.title)}</title>"
            f'<rect width="{width}" height="{height}" rx="8" fill="{PAPER}"/>'
            f"{''.join(self.elements)}</svg>"
        )

    def _label(self, shown: Shown | Layer) -> str:
        return " ".join(
            [self.words.name(shown.name), *(self.words.value(*i) for i in shown.within)]
        )

    def _token(self, kind: t.Scalar, value: int | None) -> _Token:
        if value is None or value == kind.none:
            return _Token("?" if value is None else "·")
        word = self.words.value(kind, value)
        if t.plain(kind) is self.player:
            return _Token(word, SEAT_COLOURS[value % len(SEAT_COLOURS)])
        glyph, colour = self.scene.look(kind.show(value))
        is_picture = glyph >= "\u2600"  # a letter or a plain shape adds nothing to word and colour
        return _Token(f"{glyph} {word}" if is_picture else word, colour)

    def _tokens(self, kind: t.Type, value: Any) -> list[_Token]:
        if isinstance(kind, t.Scalar):
            return [self._token(kind, value)]
        if isinstance(value, FaceDown):
            return [_Token(f"? ×{value.size}")]
        tokens = [token for each in value for token in self._tokens(kind.of, each)]
        if isinstance(kind, t.Pile):
            copies = Counter(tokens).items()
            return [e._replace(text=f"{e.text} ×{n}") if n > 1 else e for e, n in copies]
        return tokens

    def _pawn(self, pawn: tuple[str, int | None]) -> _Token:
        name, seat = pawn
        if seat is not None:
            return self._token(self.player, seat)
        glyph, colour = self.scene.look(name)
        return _Token(f"{glyph} {self.words.name(name)}".strip(), colour)

    def _places(self, places: Places) -> None:
        kind, boxes = places.kind, []
        for at, place in enumerate(t.values(kind)):
            tokens = []
            for layer in places.layers:
                value = layer.entries[at]
                if t.plain(layer.kind) == t.BOOL and value is not None:
                    tokens += [self._pawn((layer.name, None))] if value == 1 else []
                elif value != layer.kind.none:
                    tokens.append(self._token(layer.kind, value))
            tokens += map(self._pawn, places.pawns.get(at, ()))
            boxes.append(_Box(self.words.value(kind, place), tokens))
        if isinstance(kind, t.Items) and (board := kind.board):
            rows = [boxes[at : at + board.columns] for at in range(0, len(boxes), board.columns)]
            upright = [box for row in reversed(rows) for box in row]
            self._grid(places.layers, upright, board.columns, board.hexagonal)
        elif isinstance(kind, t.Items) and len(kind.parts) == 2:
            depth = t.width([*kind.parts.values()][1])
            across = [box for row in range(depth) for box in boxes[row::depth]]
            self._grid(places.layers, across, len(boxes) // depth)
        else:
            self._grid(places.layers, boxes)

    def _grid(
        self, of: Sequence[Shown | Layer], boxes: list[_Box], columns: int = 0, slant: bool = False
    ) -> None:
        """With `slant`, each row lies half a box right of the one below, as on a hex board."""
        if not boxes:
            return
        if caption := ", ".join(map(self._label, of)):
            self._text(GAP, self.bottom, caption, f'fill="{INK}" font-weight="bold"')
            self.bottom += LINE + 2
        tokens = [token for box in boxes for token in box.tokens]
        needed = [_width(each.text) + (DOT if each.colour else 0) for each in tokens]
        width = 2 * GAP + max(LINE, *needed, *(0.85 * _width(box.heading) for box in boxes))
        head = LINE if boxes[0].heading else 0
        height = GAP + head + LINE * max(1, *(len(box.tokens) for box in boxes))
        columns = columns or max(1, int(ROW_WIDTH // (width + 2)))
        rows = -(-len(boxes) // columns)
        for at, box in enumerate(boxes):
            row, column = divmod(at, columns)
            x = GAP + (column + ((rows - 1 - row) / 2 if slant else 0)) * (width + 2)
            y = self.bottom + row * (height + 2)
            shape = f'x="{x:.0f}" y="{y:.0f}" width="{width:.0f}" height="{height}" rx="4"'
            self.elements.append(f'<rect {shape} fill="#fff" stroke="{EDGE}"/>')
            if tint := next((each.colour for each in box.tokens if each.colour), ""):
                self.elements.append(f'<rect {shape} fill="{_safe(tint)}" fill-opacity=".35"/>')
            self.right = max(self.right, x + width)
            if box.heading:
                self._text(x + GAP, y, box.heading, f'fill="{FAINT}" font-size="11"')
            for line, token in enumerate(box.tokens):
                self._line(x + GAP, y + 2 + head + line * LINE, token)
        self.bottom += rows * (height + 2) + GAP

    def _line(self, x: float, y: float, token: _Token) -> None:
        if token.colour:
            self.elements.append(
                f'<circle cx="{x + 6:.0f}" cy="{y + 9:.0f}" r="6" fill="{_safe(token.colour)}"'
                f' stroke="{FAINT}"/>'
            )
        self._text(x + (DOT if token.colour else 0), y, token.text, f'fill="{INK}"')

    def _text(self, x: float, y: float, text: str, style: str) -> None:
        # These marks give the words their own direction, while the line still starts at `x`.
        said = f"\u2068{_safe(text)}\u2069" if self.words.direction == "rtl" else _safe(text)
        self.elements.append(f'<text x="{x:.0f}" y="{y + 14:.0f}" {style}>{said}</text>')
        self.right = max(self.right, x + 0.85 * _width(text))
