"""Draws a position from its types: what has places, then the players, then all the rest."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from rich.text import Text

from interpreter.engine.to_json import HIDDEN
from interpreter.game import Game
from interpreter.program import types as t
from interpreter.terminal.looks import Looks, flowed, joined, text
from interpreter.terminal.places import Focus, Layer, Places, table
from interpreter.terminal.screen import has_unicode

ON_TOP = 3  # what is written out of a list that `table` shows as a pile


class Thing(NamedTuple):
    name: str
    label: Text
    kind: t.Type
    value: Any


def draw(game: Game, values: Mapping[str, Any], width: int = 80) -> list[Text]:
    """A layout: some variables, each with a value as it would stand in a view."""
    looks = Looks(game, has_unicode())
    variables = game.program.variables
    things = [Thing(n, looks.label(n), variables[n].type, value) for n, value in values.items()]
    return Drawing(looks, things, width).lines()


def draw_view(
    looks: Looks,
    view: Mapping[str, Any],
    width: int,
    roles: Sequence[str] = (),
    focus: Focus | None = None,
) -> list[Text]:
    """All of a view that tells something. `roles` says who holds each seat."""
    return Drawing(looks, things_in(looks, view), width, focus).lines(roles, view["actor"])


def things_in(looks: Looks, view: Mapping[str, Any]) -> list[Thing]:
    program, things = looks.game.program, []
    for name, value in view["state"].items():
        variable = program.variables[name]
        never_changes = not variable.visible.high and not _worth_counting(variable.type)
        if not never_changes and value != [HIDDEN] * program.players:
            things.append(Thing(name, looks.label(name), variable.type, value))
    for name, value in view["view"].items():
        query = program.views[name]
        kind = query.type if query.clauses is None else t.List(query.type, 0)
        things.append(Thing(name, looks.label(name), kind, value))
    return [each for each in things if looks.shows.map(each.name).string("as") != "nothing"]


def _worth_counting(kind: t.Type) -> bool:
    """Whether the size of a pile that nobody can see is drawn: a deck's or a player's is."""
    if isinstance(kind, t.Per):
        return (
            isinstance(kind.index, t.Items)
            and kind.index.name == "Player"
            and _worth_counting(kind.of)
        )
    return isinstance(kind, t.Pile | t.List)


class Drawing:
    def __init__(
        self, looks: Looks, things: list[Thing], width: int, focus: Focus | None = None
    ) -> None:
        self.looks, self.width, self.focus = looks, width, focus or Focus()
        self.by_name = {thing.name: thing for thing in things}
        self.layers: dict[t.Plain, list[Layer]] = {}
        self.of_players: list[Thing] = []
        self.loose: list[Thing] = []
        for thing in things:
            self._sort(thing)

    def _sort(self, thing: Thing) -> None:
        kind = thing.kind
        if not isinstance(kind, t.Per):
            self.loose.append(thing)
        elif kind.index is self.looks.player and not isinstance(kind.of, t.Per):
            self.of_players.append(thing)
        elif isinstance(kind.of, t.Scalar):
            layer = Layer(thing.name, thing.label, kind.of, _entries(thing.value))
            self.layers.setdefault(kind.index, []).append(layer)
        else:
            for index, value in zip(t.values(kind.index), _entries(thing.value), strict=True):
                label = joined([thing.label, self.looks.full(kind.index, index)])
                self._sort(Thing(f"{thing.name} {index}", label, kind.of, value))

    def lines(self, roles: Sequence[str] = (), actor: int | None = None) -> list[Text]:
        blocks = [*self._places(), self._players(roles, actor), self._loose()]
        lines = [line for block in blocks if block for line in (*block, Text())][:-1]
        for line in lines:
            line.rstrip()
        return lines

    def _places(self) -> Iterator[list[Text]]:
        for index, layers in self.layers.items():
            own = [layer for layer in layers if layer.name in self.by_name]
            is_area = isinstance(index, t.Items) and index.parts
            # One board for each player, say, would be a muddle if they were drawn as one.
            apart = [layer for layer in layers if is_area and layer not in own]
            if together := own if is_area else layers:
                pawns = self._pawns(together[0].name, index, t.width(index))
                yield Places(self.looks, index, together, self.focus, self.width).lines(pawns)
            for layer in apart:
                places = Places(self.looks, index, [layer], self.focus, self.width)
                yield [layer.label, *places.lines({})]

    def _pawns(self, name: str, index: t.Plain | None, places: int) -> dict[int, Text]:
        """The figures that `table` stands on these places. Numbers are steps from the start."""
        found: dict[int, Text] = {}
        for thing in filter(None, map(self.by_name.get, self.looks.pawns(name))):
            kind = t.innermost(thing.kind)
            if thing in self.of_players:
                figures = [(self.looks.mark(seat), at) for seat, at in enumerate(thing.value)]
            else:
                figures = [(self.looks.glyph(thing.name) or text("@", "bold"), thing.value)]
            for figure, at in figures:
                if isinstance(at, str) and isinstance(index, t.Items) and at in index.index:
                    at = index.index[at]
                elif not isinstance(at, int) or not isinstance(kind, t.Scalar):
                    continue
                elif isinstance(index, t.Items) and index.ring:
                    at %= places
                found[at] = joined([found.get(at, Text()), figure], "")
        return found

    def _players(self, roles: Sequence[str], actor: int | None) -> list[Text]:
        looks, seats = self.looks, range(self.looks.game.players)
        if not roles and not self.of_players:
            return []
        names = [
            joined([looks.full(looks.player, seat), text(roles[seat] if roles else "", "dim")])
            for seat in seats
        ]
        turn = [looks.sign("›", "bold") if seat == actor else Text(" ") for seat in seats]
        heads = table([[joined(pair) for pair in zip(turn, names, strict=True)]])
        columns, piles = [], []
        for thing in self.of_players:
            assert isinstance(thing.kind, t.Per)
            own = [thing._replace(kind=thing.kind.of, value=value) for value in thing.value]
            cells = [self._brief(each) for each in own]
            columns.append([cell or Text() for cell in cells])
            piles += [(seat, own[seat]) for seat in seats if cells[seat] is None]
        rows = table([heads, *columns])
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

    def _brief(self, thing: Thing) -> Text | None:
        """The label and value, unless it is a pile or list that needs lines of its own."""
        if isinstance(thing.kind, t.Scalar):
            return joined([thing.label, self.looks.gauge(thing.name, thing.kind, thing.value, 10)])
        if isinstance(thing.value, dict):
            return joined([thing.label, text(thing.value[HIDDEN])])
        return None if thing.value else joined([thing.label, self.looks.sign("·")])

    def _loose(self) -> list[Text]:
        singles = [
            thing
            for thing in self.loose
            if isinstance(thing.kind, t.Scalar) or isinstance(thing.value, dict)
        ]
        lines = (
            flowed(filter(None, map(self._brief, singles)), self.width, "    ") if singles else []
        )
        for thing in self.loose:
            # An empty list keeps its line if others like it would look incomplete without.
            if thing not in singles and (thing.value or thing.name not in self.by_name):
                lines += self._listed(thing)
        return lines

    def _listed(self, thing: Thing, indent: str = "") -> list[Text]:
        assert isinstance(thing.kind, t.Pile | t.List)
        looks, of, values = self.looks, thing.kind.of, thing.value
        lead = Text.assemble(indent, thing.label, " ")
        if isinstance(thing.kind, t.Pile):
            parts = [
                joined([looks.full(of, value), looks.sign(f"×{copies}" * (copies > 1))])
                for value, copies in Counter(values).items()
            ]
        elif pawns := self._pawns(thing.name, None, len(values)):
            places = [looks.sign("·"), *(looks.short(of, value) for value in values)]
            parts = [pawns.get(at, place) for at, place in enumerate(places)]
            return flowed(parts, self.width, "" if looks.unicode else " ", lead)
        else:
            stacked = looks.shows.map(thing.name).string("as") == "pile"
            below = max(0, len(values) - ON_TOP) if stacked else 0
            parts = [looks.sign(f"+{below} …")] * bool(below)
            parts += [looks.full(of, value) for value in values[below:]]
            for top in parts[-1:] if thing.kind.capacity else ():  # a view's list has no top
                top.stylize("bold")
        return flowed(parts or [looks.sign("·")], self.width, lead=lead)


def _entries(value: Any) -> list[Any]:
    return list(value.values()) if isinstance(value, dict) else value
