"""Describes a game to the browser: its words, its types, and the areas to draw. It has no state."""

from __future__ import annotations

from typing import Any

from interpreter.engine import to_json, views
from interpreter.game import Game
from interpreter.program import types as t
from interpreter.read.nodes import Map, Text
from interpreter.table_section import Thing, area_mistakes, homes, names, things

Json = dict[str, Any]


def scene(game: Game) -> Json:
    program, words, builder = game.program, game.words, _Builder(game)
    actions = game.document.map("actions")
    return {
        "title": words.title,
        "about": words.about,
        "colour": builder.table.string("colour"),
        "areas": builder.areas(),
        "events": {
            name: {
                "word": words.name(name),
                "key": actions.map(name).string("key"),
                "fields": [
                    {"name": f.name, "word": words.name(f.name), "type": builder.key(f.type)}
                    for f in event.fields[event.is_move :]
                ],
            }
            for name, event in program.events.items()
        },
        "things": {name: builder.thing(name) for name in builder.things},
        "types": builder.types,  # last, since describing the rest fills it
    }


class _Builder:
    def __init__(self, game: Game) -> None:
        self.game, self.program = game, game.program
        self.table = game.document.map("table")
        self.things = things(game.program)
        self.types: dict[str, Json] = {}
        self.key(self.program.player)  # the page lists by seat, even where no value is one

    def look(self, name: str) -> Json:
        look = self.table.map("looks").map(name)
        return {key: look.string(key) for key in look.values}

    def thing(self, name: str) -> Json:
        thing = self.things[name]
        described = {"word": self.game.words.name(name), "type": self.shape(thing.type)}
        return {**thing._asdict(), **described, **self.look(name)}

    def shape(self, kind: t.Type) -> Json:
        if isinstance(kind, t.Per):
            return {"is": "per", "index": self.key(kind.index), "of": self.shape(kind.of)}
        if isinstance(kind, t.Pile | t.List):
            return {"is": "pile" if isinstance(kind, t.Pile) else "list", "of": self.key(kind.of)}
        return {"is": "value", "of": self.key(kind)}

    def key(self, scalar: t.Scalar) -> str:
        """The type's name in `types`. No component can be called as the built-in ones are here."""
        kind = t.plain(scalar)
        if isinstance(kind, t.Number):
            key = f"{kind.low}..{kind.high}"
            self.types[key] = {"is": "number", "low": kind.low, "high": kind.high}
        elif isinstance(kind, t.Bool):
            self.types[key := "(bool)"] = {"is": "bool"}
        elif kind is self.program.player:
            self.types[key := "(seat)"] = {"is": "seat"}
        elif (key := kind.name) not in self.types:
            self.types[key] = {}  # entered first, since an attribute may be of the same type
            self.types[key] = self.component(kind)
        return key

    def component(self, kind: t.Items) -> Json:
        seats = [n for n, (of, _) in kind.attributes.items() if t.plain(of) is self.program.player]
        board = kind.board

        def attribute(name: str, value: int) -> Any:
            of, table = kind.attributes[name]
            return to_json.value(self.program, of, table[value])

        return {
            "is": "items",
            "ring": kind.ring,
            "board": board and ("hex" if board.hexagonal else "square"),
            "parts": [{"name": name, "type": self.key(of)} for name, of in kind.parts.items()],
            "items": [
                {
                    "name": name,
                    "word": self.game.words.value(kind, value),
                    "parts": [attribute(part, value) for part in kind.parts],
                    "seat": attribute(seats[0], value) if seats else None,
                    **self.look(name),
                }
                for value, name in enumerate(kind.names)
            ],
        }

    def areas(self) -> list[Json]:
        """Those that `show` lists, and then all else that is worth seeing."""
        areas = {
            key.value: self.area(key.value, entry)
            for key, entry in self.table.map("show").declarations()
            if not any(area_mistakes(self.game, key, entry))
        }
        taken = set(areas)
        for area in areas.values():
            taken.update(area["with"], area["pawns"], area["covers"])
        for name, thing in self.things.items():
            if name not in taken and thing.source != "event" and self.in_sight(name):
                twins = (a for a in areas.values() if _same_places(self.things[a["name"]], thing))
                if twin := next((area for area in twins if area["as"] != "nothing"), None):
                    twin["with"].append(name)
                else:
                    areas[name] = self.area(name, Map(self.table.span))
        for area in list(areas.values()):
            if area["name"] in areas and (inner := area["centre"]):
                plain = self.area(inner, Map(self.table.span))
                area["centre"] = {**areas.pop(inner, plain), "as": "ring", "centre": ""}
        return [area for area in areas.values() if area["as"] != "nothing"]

    def in_sight(self, name: str) -> bool:
        """What nobody sees is drawn only as a face-down pile, or as places that a move names."""
        variable, thing = self.program.variables.get(name), self.things[name]
        if variable is None or variable.visible.high or isinstance(thing.type, t.Pile | t.List):
            return True
        moves = [event for event in self.program.events.values() if event.is_move]
        return any(t.plain(f.type) == thing.places for move in moves for f in move.fields[1:])

    def area(self, name: str, entry: Map) -> Json:
        thing, turns = self.things[name], entry.map("turns")
        scenery: dict[str, list[str]] = {}
        if items := self.program.components.get(entry.string("scenery")):
            held = thing.held
            for item, home in zip(items.names, homes(items, thing), strict=True):
                if home != held.none:
                    scenery.setdefault(held.show(home), []).append(item)
        return {
            "name": name,
            "as": entry.string("as") or self.layout(thing),
            **{key: entry.string(key) for key in ("piece", "centre", "click")},
            **{key: [n.value for n in names(entry, key)] for key in ("with", "covers", "pawns")},
            "scenery": items and {"type": self.key(items), "on": scenery},
            "turns": {"when": turns.string("when"), "by": self.numbers(turns.text("by"))},
        }

    def layout(self, thing: Thing) -> str:
        if not isinstance(thing.type, t.Per):
            return "value" if isinstance(thing.type, t.Scalar) else "hand"
        index = thing.type.index
        if not isinstance(index, t.Items) or index is self.program.player:
            return "row"
        return "grid" if len(index.parts) == 2 else "ring" if index.ring else "row"

    def numbers(self, parameter: Text | None) -> list[int]:
        """A parameter is compiled away, so its value is had as one side of a fact about it."""
        if parameter is None:
            return []
        fact = Text(f"0 in {parameter.value}", parameter.span)
        game = self.game.changed(queries=(fact,), bots=())
        query = game.program.queries[fact].sides[1]
        return list(views.answer(game.runner, game.program.memory.copy(), query))  # type: ignore[arg-type]


def _same_places(first: Thing, second: Thing) -> bool:
    """Variables on one board are layers of one picture."""
    return (
        isinstance(first.type, t.Per)
        and isinstance(second.type, t.Per)
        and isinstance(first.type.of, t.Scalar)
        and isinstance(second.type.of, t.Scalar)
        and isinstance(first.places, t.Items)
        and first.places is second.places
        and first.per_seat == second.per_seat
    )
