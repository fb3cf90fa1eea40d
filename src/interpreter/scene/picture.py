"""One position's values, sorted for drawing: what has places, what players have, and the rest."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from interpreter.engine.views import Value
from interpreter.program import types as t
from interpreter.scene.areas import Area, Scene
from interpreter.wording.values import entries, stored


class Shown(NamedTuple):
    """A variable or view with its observed value, or the part of it that lies `within` indexes."""

    name: str
    kind: t.Type
    value: Any
    within: tuple[tuple[t.Plain, int], ...] = ()


class Layer(NamedTuple):
    """Like `Shown`, with one value of the `kind` for each place."""

    name: str
    kind: t.Scalar
    entries: tuple[int | None, ...]
    within: tuple[tuple[t.Plain, int], ...] = ()


class Pawn(NamedTuple):
    name: str  # of the variable that says where it stands
    seat: int | None


class Places(NamedTuple):
    """All that lies on the values of one type."""

    kind: t.Plain
    layers: list[Layer]
    pawns: dict[int, list[Pawn]]
    apart: bool = False  # one of several on these places, such as each player's own board


class Picture:
    def __init__(
        self, scene: Scene, state: Mapping[str, Value], view: Mapping[str, Value] | None = None
    ) -> None:
        """With a `view` the values are a seat's, and those that tell it nothing are left out."""
        self.scene, program = scene, scene.program
        shown = [Shown(name, program.variables[name].type, each) for name, each in state.items()]
        if view is not None:
            shown = [each for each in shown if self._tells(each)]
            shown += [Shown(name, scene.drawables[name].type, v) for name, v in view.items()]
            shown = [each for each in shown if scene.area(each.name).layout != "nothing"]
        self.shown = {each.name: each for each in shown}
        self.of_players: list[Shown] = []
        self.loose: list[Shown] = []
        self._layers: dict[t.Plain, list[Layer]] = {}
        for each in shown:
            self._sort(each)
        for drawable in scene.drawables.values():
            items = drawable.places
            if drawable.source == "attribute" and isinstance(items, t.Items):
                attribute = Layer(drawable.field, *items.attributes[drawable.field])
                self._layers.get(items, []).append(attribute)

    @classmethod
    def of_layout(cls, scene: Scene, layout: Mapping[str, Any]) -> Picture:
        """Some variables with nothing hidden, from `views.of_layout` or as JSON."""
        declared = scene.program.variables
        return cls(scene, {name: _stored(declared[name].type, v) for name, v in layout.items()})

    def _tells(self, shown: Shown) -> bool:
        """Of what nobody can see, only the size of a deck or of a player's pile is drawn."""
        program, drawable = self.scene.program, self.scene.drawables[shown.name]
        if isinstance(drawable.type, t.Pile | t.List):
            return True
        all_hidden = drawable.per_seat and shown.value == (None,) * program.players
        return bool(program.variables[shown.name].visible.high) and not all_hidden

    def _sort(self, shown: Shown) -> None:
        name, kind, value, within = shown
        if not isinstance(kind, t.Per):
            self.loose.append(shown)
        elif kind.index is self.scene.program.player and not isinstance(kind.of, t.Per):
            self.of_players.append(shown)
        elif isinstance(kind.of, t.Scalar):
            self._layers.setdefault(kind.index, []).append(Layer(name, kind.of, value, within))
        else:
            for index, each in entries(kind, value):
                self._sort(Shown(name, kind.of, each, (*within, (kind.index, index))))

    def area(self, shown: Shown | Layer) -> Area:
        """What `table` says of a variable does not hold for its parts."""
        is_part = shown.within or shown.name not in self.scene.drawables
        return Area("", "") if is_part else self.scene.area(shown.name)

    def places(self) -> Iterator[Places]:
        for kind, layers in self._layers.items():
            # One board for each player, say, would be a muddle if they were drawn as one.
            is_board = isinstance(kind, t.Items) and kind.parts
            apart = [layer for layer in layers if is_board and layer.within]
            if together := [layer for layer in layers if layer not in apart]:
                yield Places(kind, together, self.pawns(together[0], kind))
            yield from (Places(kind, [layer], {}, apart=True) for layer in apart)

    def pawns(self, on: Shown | Layer, places: t.Plain | None = None) -> dict[int, list[Pawn]]:
        """The figures that stand on each place. A number is so many steps from the start."""
        found: dict[int, list[Pawn]] = {}
        named = places.index if isinstance(places, t.Items) else {}
        for shown in filter(None, map(self.shown.get, self.area(on).pawns)):
            held = self.scene.drawables[shown.name].held
            figures: Any = [(None, shown.value)]
            for seat, at in enumerate(shown.value) if shown in self.of_players else figures:
                if not isinstance(at, int) or at == held.none:
                    continue
                if isinstance(held, t.Items) and held is not self.scene.program.player:
                    at = named.get(held.show(at))
                elif isinstance(places, t.Items) and places.ring:
                    at %= t.width(places)
                if at is not None:
                    found.setdefault(at, []).append(Pawn(shown.name, seat))
        return found


def _stored(kind: t.Type, value: Any) -> Value:
    if isinstance(kind, t.Scalar):
        return stored(kind, value)
    return tuple(
        _stored(kind.of, v) for v in (value.values() if isinstance(value, dict) else value)
    )
