"""Describes a game's scene to the browser, with its words and its types. It has no state."""

from __future__ import annotations

from typing import Any

from interpreter.engine import to_json
from interpreter.explain.entries import Reteller
from interpreter.game import Game
from interpreter.program import types as t
from interpreter.program.machine import Ask
from interpreter.program.subsets import Subsets
from interpreter.scene.areas import Area, Scene
from interpreter.scene.faces import Fact
from interpreter.scene.maps import map_of
from interpreter.table import teaching, uses

Json = dict[str, Any]
COLOURS = ("black", "white", "red", "green", "blue", "yellow", "orange", "purple", "pink", "brown")


def described(game: Game) -> Json:
    words, actions, painter = game.words, game.model.actions, _Painter(Scene(game))
    teller, asks = Reteller(game), [block.exit for block in game.program.blocks]
    sealed = {
        c.action for x in asks if isinstance(x, Ask) and x.manner == "sealed" for c in x.choices
    }
    return {
        "guide": teaching.guide(teller),
        "title": words.title,
        "about": words.about,
        "translated": words.language != game.model.languages[0],
        "colour": game.model.table.colour,
        "areas": [painter.area(area) for area in painter.scene.areas()],
        "events": {
            name: {
                "word": words.name(name),
                "key": actions[name].key if name in actions else "",
                "sealed": event in sealed,
                "fields": [
                    {
                        "name": f.name,
                        "word": words.name(f.name),
                        "type": painter.key(f.type.of if isinstance(f.type, Subsets) else f.type),
                        "several": isinstance(f.type, Subsets),
                        "source": uses.source(game, name, f.name),
                        "turns": uses.turned(game, name, f.name),
                        **teaching.asking(teller, name, f.name),
                    }
                    for f in event.fields[event.is_move :]
                ],
            }
            for name, event in game.program.events.items()
        },
        "things": {name: painter.drawable(name) for name in painter.scene.drawables},
        "types": painter.types,  # last, since describing the rest fills it
    }


class _Painter:
    def __init__(self, scene: Scene) -> None:
        self.scene, self.game, self.program = scene, scene.game, scene.program
        self.types: dict[str, Json] = {}
        self.key(self.program.player)  # the page lists by seat, even where no value is one

    def look(self, name: str) -> Json:
        look = zip(("glyph", "colour"), self.scene.look(name), strict=True)
        return {key: value for key, value in look if value}

    def drawable(self, name: str) -> Json:
        drawable = self.scene.drawables[name]
        worded: Json = {"word": self.scene.word(name), "type": self.shape(drawable.type)}
        if drawable.source == "attribute" and isinstance(items := drawable.places, t.Items):
            of, table = items.attributes[drawable.field]
            worded["fixed"] = [to_json.value(self.program, of, each) for each in table]
        variable = self.program.variables.get(name)
        worded["secret"] = bool(variable and not variable.visible.low)
        worded["unseen"] = bool(variable and not variable.visible.high)
        return {**drawable._asdict(), **worded, **self.look(name)}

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
                    **self.face(kind, value),
                    **({"colour": name, "painted": True} if self.is_painted(name) else {}),
                    **self.look(name),
                }
                for value, name in enumerate(kind.names)
            ],
        }

    def is_painted(self, item: str) -> bool:
        """One that is called by a colour has it, unless the rule file says how it looks."""
        return item in COLOURS and not self.look(item)

    def face(self, kind: t.Items, value: int) -> Json:
        """A glyph that is only lent is an `emblem`, since it does not tell the item from others."""
        face, (emblem, colour) = self.scene.faces.of(kind, value), self.scene.lent_look(kind, value)
        # A sort that the emblem shows, and the words of amounts, are the first to go for room.
        name, look = self.game.words.name, self.scene.look
        sorts = {name(each): look(each)[0] for each in self.scene.faces.sorts(kind, value)}
        shown = {word for word, glyph in sorts.items() if emblem and glyph == emblem}
        facts = [
            [x.label, x.value, "" if x.value in shown else self.brief(x), x.value in sorts]
            for x in face.facts
            if x.main
        ]
        found = {"about": str(face), "facts": facts, "texts": list(face.texts)} if face else {}
        return found | {k: v for k, v in (("emblem", emblem), ("colour", colour)) if v}

    def brief(self, fact: Fact) -> str | None:
        """Amounts, with glyphs for words. None if that cannot be done."""
        glyphs = [(count, self.scene.look(name)[0]) for count, name in fact.amounts]
        return " ".join(map("".join, glyphs)) if glyphs and all(x for _, x in glyphs) else None

    def map(self, area: Area) -> Json | None:
        kind = self.scene.drawables[area.name].places
        if area.layout != "map" or not (atlas := map_of(self.game, kind)):
            return None
        towns, links = ([[round(p.real, 3), round(-p.imag, 3)] for p in x] for x in atlas.points())
        return {
            "type": self.key(atlas.places),
            "towns": towns,
            "links": [[*ends, at] for ends, at in zip(atlas.ends, links, strict=True)],
            "on_links": kind is atlas.links,
            "turnable": not atlas.coordinates,
        }

    def area(self, area: Area) -> Json:
        drawable, items = self.scene.drawables[area.name], area.scenery
        is_bare = drawable.one_on_each_place and not (
            area.piece or area.layers or area.covers or area.pawns
        )
        scenery: dict[str, list[str]] = {}
        for item, home in zip(items.names, drawable.homes(items), strict=True) if items else ():
            if home != drawable.held.none:
                scenery.setdefault(drawable.held.show(home), []).append(item)
        return {
            "name": area.name,
            "as": area.layout,
            "map": self.map(area),
            "piece": area.piece,
            "centre": self.area(area.centre) if area.centre else "",
            "click": area.click,
            "with": list(area.layers),
            "covers": list(area.covers),
            "pawns": list(area.pawns),
            "ground": area.ground,
            "owners": {side: seat for side, seat in area.owners if seat < self.game.players},
            "walls": dict(area.walls),
            "lays": area.lays,
            "laid_by": uses.laying(self.game, area.lays, area.name),
            "tallies": area.layout == "row" and is_bare and isinstance(drawable.held, t.Number),
            "counted": area.layout == "grid" and uses.is_counted(self.game, area.name),
            "scenery": items and {"type": self.key(items), "on": scenery},
            "turns": {"when": area.turns_when, "by": list(area.turns_by)},
        }
