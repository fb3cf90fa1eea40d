"""How a game is laid out: as its `table` section says, and otherwise as its types suggest."""

from __future__ import annotations

from dataclasses import dataclass, replace

from interpreter.game import Game
from interpreter.model import sections
from interpreter.program import types as t
from interpreter.read.nodes import Text
from interpreter.scene.drawables import Drawable, drawables, layer
from interpreter.scene.faces import Faces
from interpreter.scene.mistakes import area_mistakes


@dataclass(frozen=True)
class Area:
    """The fields are those of an entry of `table.show`, which the manual explains."""

    name: str
    layout: str
    piece: str = ""
    click: str = ""
    layers: tuple[str, ...] = ()
    covers: tuple[str, ...] = ()
    pawns: tuple[str, ...] = ()
    centre: Area | None = None
    scenery: t.Items | None = None
    turns_when: str = ""
    turns_by: tuple[int, ...] = ()
    ground: str = ""
    owners: tuple[tuple[str, int], ...] = ()  # the `sides` that are a seat's
    walls: tuple[tuple[str, str], ...] = ()  # and those that are a variable's
    lays: str = ""


class Scene:
    """An entry of `table.show` that does not suit this game is left out of `declared`."""

    def __init__(self, game: Game) -> None:
        self.game, self.program = game, game.program
        self.drawables = drawables(game)
        self.declared = {
            name: self._declared(name, entry)
            for name, entry in game.model.table.show.items()
            if not any(area_mistakes(game, self.drawables, entry))
        }
        self.pawns = {name for area in self.declared.values() for name in area.pawns}
        self.faces = Faces(game, [area.scenery for area in self.declared.values()])

    def _declared(self, name: str, entry: sections.Area) -> Area:
        by = self.game.parameters[entry.turns_by.value].value if entry.turns_by else []
        sides = [(side, _said(each)) for side, each in entry.sides.items()]
        return Area(
            name,
            layout=_said(entry.layout) or self._usual_layout(self.drawables[name]),
            piece=_said(entry.piece),
            click=_said(entry.click),
            layers=tuple(layer(self.drawables, name, _said(each)) for each in entry.layers),
            covers=(_said(entry.covers),) if entry.covers else (),
            pawns=tuple(map(_said, entry.pawns)),
            centre=Area(_said(entry.centre), "ring") if entry.centre else None,
            scenery=self.program.components.get(_said(entry.scenery)),
            turns_when=_said(entry.turns_when),
            turns_by=tuple(by) if isinstance(by, list) else (by,),
            ground=_said(entry.ground),
            owners=tuple((side, int(each) - 1) for side, each in sides if each.isdecimal()),
            walls=tuple((side, each) for side, each in sides if not each.isdecimal()),
            lays=_said(entry.lays),
        )

    def _usual_layout(self, drawable: Drawable) -> str:
        index = drawable.places
        if index is None:
            return "value" if isinstance(drawable.type, t.Scalar) else "hand"
        if not isinstance(index, t.Items) or index is self.program.player:
            return "row"
        if index in self.game.words.links and drawable.one_on_each_place:
            return "map"
        return "grid" if len(index.parts) == 2 else "ring" if index.ring else "row"

    def area(self, name: str) -> Area:
        return self.declared.get(name) or Area(name, self._usual_layout(self.drawables[name]))

    def look(self, name: str) -> tuple[str, str]:
        """The glyph and the colour of an item or variable. Either may be empty."""
        look = self.game.model.table.looks.get(name)
        return (look.glyph, look.colour) if look else ("", "")

    def lent_look(self, items: t.Items, value: int) -> tuple[str, str]:
        """For an item with no look of its own, that of an item that it has as an attribute."""
        looks = self.game.model.table.looks
        sorts = () if items.names[value] in looks else self.faces.sorts(items, value)
        return self.look(next((each for each in sorts if each in looks), ""))

    def word(self, name: str) -> str:
        """For a drawable."""
        drawable = self.drawables[name]
        return self.game.words.name(drawable.field if drawable.source == "attribute" else name)

    def areas(self) -> list[Area]:
        """Those that are declared, and then all else that is worth seeing."""
        areas = dict(self.declared)
        taken = {n for a in areas.values() for n in (a.name, *a.layers, *a.pawns, *a.covers)}
        taken |= {name for area in areas.values() for _, name in area.walls}
        for name, drawable in self.drawables.items():
            if name not in taken and drawable.source in ("state", "view") and self._in_sight(name):
                twins = (a for a in areas.values() if drawable.fits_over(self.drawables[a.name]))
                twin = next((area for area in twins if area.layout != "nothing"), None)
                if twin and isinstance(drawable.places, t.Items):  # layers of one board
                    areas[twin.name] = replace(twin, layers=(*twin.layers, name))
                else:
                    areas[name] = self.area(name)
        for name in list(areas):
            if name in areas and (centre := areas[name].centre):
                inner = replace(areas.pop(centre.name, centre), layout="ring", centre=None)
                areas[name] = replace(areas[name], centre=inner)
        self._join_maps(areas)
        return [area for area in areas.values() if area.layout != "nothing"]

    def _join_maps(self, areas: dict[str, Area]) -> None:
        """What lies on the places of a map is drawn within the area of its links."""
        maps = {
            self.drawables[name].places: name
            for name, area in reversed(areas.items())
            if area.layout == "map" and not self.drawables[name].per_seat
        }
        for links, places in self.game.words.links.items():
            if links in maps and places in maps:
                areas[maps[links]] = replace(areas[maps[links]], centre=areas.pop(maps[places]))

    def _in_sight(self, name: str) -> bool:
        """What nobody sees is drawn only as a face-down pile, or as places that a move names."""
        variable, drawable = self.program.variables.get(name), self.drawables[name]
        if variable is None or variable.visible.high or isinstance(drawable.type, t.Pile | t.List):
            return True
        moves = [event for event in self.program.events.values() if event.is_move]
        return any(t.plain(f.type) == drawable.places for move in moves for f in move.fields[1:])


def _said(text: Text | None) -> str:
    return text.value.strip() if text else ""
