"""Paints a picture as lines of text: what has places, then the players, then all the rest."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rich.text import Text

from interpreter.engine import FaceDown, Observation
from interpreter.game import Game
from interpreter.program import types as t
from interpreter.scene.picture import Picture, Shown
from interpreter.terminal.looks import Looks, joined, text
from interpreter.terminal.places import Focus, PlacesDrawing, side_by_side
from interpreter.terminal.screen import has_unicode
from interpreter.terminal.wrapping import flowed, wrapped

ON_TOP = 3  # what is written out of a list that `table` shows as a pile


def draw(game: Game, layout: Mapping[str, Any], width: int = 80) -> list[Text]:
    """A layout of the setup."""
    looks = Looks(game, has_unicode())
    return Drawing(looks, Picture.of_layout(looks.scene, layout), width).lines()


def draw_view(
    looks: Looks,
    seen: Observation,
    width: int,
    roles: Sequence[str] = (),
    focus: Focus | None = None,
) -> list[Text]:
    """All of an observation that tells something. `roles` says who holds each seat."""
    picture = Picture(looks.scene, seen.state, seen.view)
    return Drawing(looks, picture, width, focus).lines(roles, seen.actor)


class Drawing:
    def __init__(
        self, looks: Looks, picture: Picture, width: int, focus: Focus | None = None
    ) -> None:
        self.looks, self.picture, self.width, self.focus = looks, picture, width, focus or Focus()

    def lines(self, roles: Sequence[str] = (), actor: int | None = None) -> list[Text]:
        blocks = [*self._places(), self._players(roles, actor), self._loose()]
        lines = [line for block in blocks if block for line in (*block, Text())][:-1]
        for line in lines:
            line.rstrip()
        return lines

    def _places(self) -> Iterator[list[Text]]:
        for places in self.picture.places():
            lines = PlacesDrawing(self.looks, places, self.focus, self.width).lines()
            caption = wrapped(self.looks.label(places.layers[0]), self.width)
            yield [*caption, *lines] if places.apart else lines

    def _players(self, roles: Sequence[str], actor: int | None) -> list[Text]:
        looks, seats = self.looks, range(self.looks.game.players)
        if not roles and not self.picture.of_players:
            return []
        names = [
            joined([looks.full(looks.player, seat), text(roles[seat] if roles else "", "dim")])
            for seat in seats
        ]
        turn = [looks.sign("›", "bold") if seat == actor else Text(" ") for seat in seats]
        heads = side_by_side([[joined(pair) for pair in zip(turn, names, strict=True)]])
        columns, piles = [], []
        for shown in self.picture.of_players:
            assert isinstance(shown.kind, t.Per)
            own = [shown._replace(kind=shown.kind.of, value=value) for value in shown.value]
            cells = [self._brief(each) for each in own]
            columns.append([cell or Text() for cell in cells])
            piles += [(seat, own[seat]) for seat in seats if cells[seat] is None]
        rows = side_by_side([heads, *columns])
        fits = max(row.cell_len for row in rows) <= self.width
        lines = []
        for seat in seats:
            own_cells = filter(None, (column[seat] for column in columns))
            lines += (
                [rows[seat]] if fits else flowed(own_cells, self.width, lead=heads[seat] + "  ")
            )
            for pile in (pile for owner, pile in piles if owner == seat):
                lines += self._listed(pile, "    ")
        return lines

    def _brief(self, shown: Shown) -> Text | None:
        """The label and value, unless it is a pile or list that needs lines of its own."""
        if isinstance(shown.kind, t.Scalar):
            return joined(
                [
                    self.looks.label(shown),
                    self.looks.gauge(self.picture.area(shown), shown.kind, shown.value, 10),
                ]
            )
        if isinstance(shown.value, FaceDown):
            return joined([self.looks.label(shown), text(shown.value.size)])
        return None if shown.value else joined([self.looks.label(shown), self.looks.sign("·")])

    def _loose(self) -> list[Text]:
        singles = [
            shown
            for shown in self.picture.loose
            if isinstance(shown.kind, t.Scalar) or isinstance(shown.value, FaceDown)
        ]
        lines = (
            flowed(filter(None, map(self._brief, singles)), self.width, "    ") if singles else []
        )
        for shown in self.picture.loose:
            # An empty list keeps its line if others like it would look incomplete without.
            if shown not in singles and (shown.value or shown.within):
                lines += self._listed(shown)
        return lines

    def _listed(self, shown: Shown, indent: str = "") -> list[Text]:
        assert isinstance(shown.kind, t.Pile | t.List)
        looks, of, values = self.looks, shown.kind.of, shown.value
        lead = Text.assemble(indent, self.looks.label(shown), " ")
        if isinstance(shown.kind, t.Pile):
            parts = [
                joined([looks.full(of, value), looks.sign(f"×{copies}" if copies > 1 else "")])
                for value, copies in Counter(values).items()
            ]
        elif pawns := self.picture.pawns(shown):
            places = [looks.sign("·"), *(looks.short(of, value) for value in values)]
            parts = [
                looks.pawns(pawns[at]) if at in pawns else place for at, place in enumerate(places)
            ]
            return flowed(parts, self.width, "" if looks.unicode else " ", lead)
        else:
            stacked = self.picture.area(shown).layout == "pile"
            below = max(0, len(values) - ON_TOP) if stacked else 0
            parts = [looks.sign(f"+{below} …")] if below else []
            parts += [looks.full(of, value) for value in values[below:]]
            for top in parts[-1:] if shown.kind.capacity else ():  # a view's list has no top
                top.stylize("bold")
        return flowed(parts or [looks.sign("·")], self.width, lead=lead)
