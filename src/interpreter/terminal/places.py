"""Lays out values that have places: boards, products, maps, rings and rows."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from rich.text import Text

from interpreter.program import types as t
from interpreter.scene.maps import Map, map_of
from interpreter.scene.picture import Layer, Places
from interpreter.terminal.looks import Looks, joined, padded, text
from interpreter.terminal.wrapping import flowed, wrapped

BOX_WIDTH = 22  # so that a box need not grow when something is shown in it
LOOP_FROM = 8


@dataclass
class Focus:
    """What stands out among the places of one type, by their stored values."""

    kind: t.Plain | None = None
    lit: Collection[int] = ()  # may be chosen now
    tags: Mapping[int, str] = field(default_factory=dict)  # what to type for them
    cursor: Collection[int] = ()
    by_column: bool = False  # a column's number is asked for, so boards number their columns
    shown_on: t.Plain | None = None
    shown: Mapping[int, Sequence[tuple[t.Scalar, int]]] = field(default_factory=dict)


class PlacesDrawing:
    def __init__(self, looks: Looks, places: Places, focus: Focus, width: int) -> None:
        self.looks, self.index, self.layers, self.width = looks, places.kind, places.layers, width
        self.pawns = {place: looks.pawns(each) for place, each in places.pawns.items()}
        self.focus = focus if focus.kind == places.kind else Focus()
        self.shown = focus.shown if focus.shown_on == places.kind else {}

    def lines(self) -> list[Text]:
        index = self.index
        if isinstance(index, t.Items) and index.board:
            return self._board(index)
        if isinstance(index, t.Items) and len(index.parts) == 2 and not self.pawns:
            return self._boxes(index)
        atlas = map_of(self.looks.game, index)
        layouts = (self.looks.scene.declared.get(each.name) for each in self.layers)
        if atlas and (index is atlas.links or any(x and x.layout == "map" for x in layouts)):
            return self._map(atlas)
        return self._row()

    def _map(self, atlas: Map) -> list[Text]:
        """A line for each link, or for each place with its neighbours, in columns."""
        looks, rows, ends = self.looks, [], atlas.ends
        for place in t.values(self.index):
            style = "bold" if place in self.focus.lit else "dim"
            row = [self._marked(place, text(looks.words.value(self.index, place), style))]
            for layer in self.layers:
                is_seat = t.plain(layer.kind) is looks.player
                row.append(
                    (looks.short if is_seat else looks.full)(layer.kind, layer.entries[place])
                )
            row.append(joined([self.pawns.get(place, Text()), self._extra(place)]))
            if self.index is atlas.places:
                beside = sorted({a + b - place for a, b in ends if place in (a, b)})
                names = text(", ".join(looks.words.value(self.index, n) for n in beside), "dim")
                row.append(joined([looks.sign("→"), names]) if beside else names)
            rows.append(row)
        lines = side_by_side([*zip(*rows, strict=True)], " ")
        tall = -(-len(lines) // max(1, (self.width + 3) // (_widest(lines) + 3)))
        columns = [
            [*lines[n : n + tall], *[Text()] * tall][:tall] for n in range(0, len(lines), tall)
        ]
        caption = wrapped(joined(map(looks.label, self.layers), ", "), self.width)
        if _widest(lines) > self.width:
            return [*caption, *(x for row in rows for x in wrapped(joined(row), self.width))]
        return [*caption, *side_by_side(columns, "   ")]

    def _marked(self, place: int, cell: Text) -> Text:
        if place in self.focus.cursor:
            cell.stylize("reverse")
        return cell

    def _board(self, cells: t.Items) -> list[Text]:
        assert cells.board
        columns, rows, slant = cells.board.columns, cells.board.rows, cells.board.hexagonal
        tokens = [self._token(place) for place in range(columns * rows)]
        heads = [name.rstrip("0123456789") for name in cells.names[:columns]]
        heads = [str(n + 1) for n in range(columns)] if self.focus.by_column else heads
        margin = len(str(rows)) + 1
        tight = max(token.cell_len for token in [*tokens, Text(heads[-1])]) + 1
        sizes = [n + n % 2 * slant for n in (max(4, tight + 1), tight + 1, tight)]
        span = columns + slant * rows / 2
        size = next((n for n in sizes if margin + n * span <= self.width), sizes[-1])

        def line(row: int, head: str, parts: Sequence[Text]) -> Text:
            # Each row of a hex grid lies half a cell right of the one below, so that north-west
            # and north are the two cells that touch from above.
            indent = " " * (slant * row * size // 2)
            return Text.assemble(indent, (head.rjust(margin), "dim"), *parts)

        # A board that is still too wide is cut into bands of columns, one under the other.
        abreast = max(4, int((self.width - margin) / size - slant * rows / 2))
        lines = []
        for first in range(0, columns, abreast):
            band = range(first, min(columns, first + abreast))
            for row in reversed(range(rows)):
                places = (row * columns + column for column in band)
                parts = [self._marked(p, padded(tokens[p], size, centred=True)) for p in places]
                lines.append(line(row, f"{row + 1} ", parts))
            foot = [padded(text(heads[column], "dim"), size, centred=True) for column in band]
            lines.append(line(-slant, "", foot))
        return [*lines, *self._legend()]

    def _token(self, place: int) -> Text:
        looks = self.looks
        parts = [looks.short(*each) for each in self.shown.get(place, ())]
        for layer in () if parts else self.layers:
            value = layer.entries[place]
            if t.plain(layer.kind) == t.BOOL and value is not None:
                parts += [self._flag(layer)] if value == 1 else []
            elif value != layer.kind.none:
                parts.append(looks.short(layer.kind, value))
        few = 2 * len(self.focus.lit) <= t.width(self.index)  # a board that is all lit says nothing
        token, lit = joined(parts, ""), few and place in self.focus.lit
        if not token:
            return text("+", "bold green") if lit else looks.sign("·")
        if lit or place in self.shown:
            token.stylize("bold underline")
        return token

    def _flag(self, layer: Layer) -> Text:
        flags = [each.name for each in self.layers if t.plain(each.kind) == t.BOOL]
        return self.looks.glyph(layer.name) or text("*'\"^~"[flags.index(layer.name) % 5])

    def _legend(self) -> list[Text]:
        looks, keys = self.looks, {}
        for layer in self.layers:
            plain = t.plain(layer.kind)
            if plain == t.BOOL and 1 in layer.entries:
                keys[layer.name] = joined([self._flag(layer), looks.label(layer)])
            elif isinstance(plain, t.Items) and plain is not looks.player:
                for value in {each for each in layer.entries if each is not None and each >= 0}:
                    word = text(looks.words.value(plain, value), "dim")
                    keys[plain.show(value)] = joined([looks.short(plain, value), word])
        return flowed((keys[key] for key in sorted(keys)), self.width) if keys else []

    def _tag(self, place: int) -> Text:
        tag = self.focus.tags.get(place)
        return text(f"[{tag}]", "bold") if tag else Text()

    def _extra(self, place: int) -> Text:
        """What an event shows at this place, apart from what lies there for all to see."""
        there = [(t.plain(layer.kind), layer.entries[place]) for layer in self.layers]
        shown = ((k, v) for k, v in self.shown.get(place, ()) if (t.plain(k), v) not in there)
        extra = joined(self.looks.full(*each) for each in shown)
        extra.stylize("bold")
        return extra

    def _boxes(self, product: t.Items) -> list[Text]:
        """A box for each of the first part, with a row for each of the second."""
        looks, sign = self.looks, self.looks.sign
        outer, inner = product.parts.values()
        depth, tall = t.width(inner), self._events_name(product)
        boxes, turning = [], looks.scene.area(self.layers[0].name).turns_by
        for number, value in enumerate(t.values(outer)):
            rows = []
            for place, each in enumerate(t.values(inner), number * depth):
                held = [looks.full(layer.kind, layer.entries[place]) for layer in self.layers]
                name = text(looks.words.value(inner, each), "dim")
                extra = self._extra(place)
                extra = joined([sign("→", "bold"), extra]) if extra else extra
                rows.append((place, joined([name, *held]), self._tag(place)))
                if tall:
                    rows.append((-1, Text.assemble(" " * (name.cell_len + 1), extra), Text()))
            by = max(-3, min(3, turning[number])) if number < len(turning) else 0
            boxes.append(
                (joined([looks.full(outer, value), sign(("↓" if by > 0 else "↑") * abs(by))]), rows)
            )
        # What is shown for a moment must not move the boxes, so it has no say in their width.
        needed = max(
            *(head.cell_len + 2 for head, _ in boxes),
            *(r.cell_len + tag.cell_len + 1 for _, rows in boxes for at, r, tag in rows if at >= 0),
        )
        inside = max(needed, min(BOX_WIDTH if tall else 0, self.width // len(boxes) - 3))
        inside = max(min(inside, self.width - 2), *(head.cell_len + 2 for head, _ in boxes))
        drawn = [self._box(head, rows, inside) for head, rows in boxes]
        abreast = max(1, (self.width + 1) // (inside + 3))
        bands = (drawn[at : at + abreast] for at in range(0, len(drawn), abreast))
        caption = wrapped(joined(map(looks.label, self.layers), ", "), self.width)
        blank = Text(" " * (inside + 2))
        lines = [joined(row) for band in bands for row in zip_longest(*band, fillvalue=blank)]
        return [*caption, *lines] if len(self.layers) > 1 or not tall else lines

    def _events_name(self, kind: t.Items) -> bool:
        events = self.looks.game.program.events.values()
        return any(t.plain(f.type) is kind for e in events if e.fleeting for f in e.fields)

    def _box(self, head: Text, rows: list[tuple[int, Text, Text]], inside: int) -> list[Text]:
        sign = self.looks.sign
        rule = sign("─" * (inside - head.cell_len - 2) + "╮")
        lines = [Text.assemble(sign("╭"), " ", head, " ", rule)]
        for place, row, tag in rows:
            room = inside - tag.cell_len - 1
            for number, part in enumerate(wrapped(row, room) if row.cell_len > room else [row]):
                cell = padded(Text.assemble(" ", padded(part, room), "" if number else tag), inside)
                lines.append(Text.assemble(sign("│"), self._marked(place, cell), sign("│")))
        return [*lines, sign("╰" + "─" * inside + "╯")]

    def _row(self) -> list[Text]:
        looks, index, pawns = self.looks, self.index, self.pawns
        columns = []
        for place, value in enumerate(t.values(index)):
            head = text(
                looks.words.value(index, value), "bold" if value in self.focus.lit else "dim"
            )
            cells = [looks.full(layer.kind, layer.entries[place]) for layer in self.layers]
            cells += [pawns.get(place, Text())] if pawns else []
            cells += [self._extra(place)] if self.shown else []
            columns.append([self._marked(value, head), *cells])
        ring = isinstance(index, t.Items) and index.ring
        labels = [looks.sign("↻" if ring else ""), *map(looks.label, self.layers)]
        labels += [Text()] * (len(columns[0]) - len(labels))
        if ring and not pawns and len(columns) >= LOOP_FROM and len(columns) % 2 == 0:
            loop = self._loop(labels, columns)
            if max(line.cell_len for line in loop) <= self.width:
                return loop
        lines: list[Text] = []
        if _widest(labels) + 2 + max(map(_widest, columns)) > self.width:  # so they go on top
            lines = wrapped(joined([labels[0], joined(labels[1:], ", ")]), self.width)
            labels = [Text()] * len(labels)
        band = [labels]
        for column in columns:
            if (
                len(band) > 1
                and sum(_widest(each) + 2 for each in [*band, column]) > self.width + 2
            ):
                lines, band = lines + side_by_side(band), [labels]
            band.append(column)
        return lines + side_by_side(band)

    def _loop(self, labels: list[Text], columns: list[list[Text]]) -> list[Text]:
        """Out along the bottom and back along the top, so that opposite places face each other."""
        half, gap = len(columns) // 2, [Text()] * len(labels)
        tops = [labels, *reversed(columns[half:]), gap]
        bottoms = [labels, gap, *columns[:half]]
        ends = {0: ("←", "→")}
        both = []
        for at, (top, bottom) in enumerate(zip(tops, bottoms, strict=True)):
            upper, lower = map(self.looks.sign, ends[at]) if at in ends else (top[0], bottom[0])
            both.append([upper, *top[1:], *reversed(bottom[1:]), lower])
        return side_by_side(both)


def _widest(column: Sequence[Text]) -> int:
    return max(cell.cell_len for cell in column)


def side_by_side(columns: Sequence[Sequence[Text]], gap: str = "  ") -> list[Text]:
    """Columns side by side, each as wide as its widest cell."""
    even = [
        [padded(cell, size) for cell in column] for column in columns if (size := _widest(column))
    ]
    return [Text(gap).join(row) for row in zip(*even, strict=True)]
