"""The variables, views, events and attributes of a game that have a value to draw."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal, NamedTuple

from interpreter.engine.views import view_type
from interpreter.game import Game
from interpreter.program import types as t
from interpreter.program.build import free
from interpreter.program.subsets import Subsets
from interpreter.syntax import tree as s


class Drawable(NamedTuple):
    """Something with a value to draw. If there is one `per_seat`, `type` is that of one seat's."""

    source: Literal["state", "view", "event", "attribute"]
    type: t.Type
    per_seat: bool = False
    field: str = ""  # of an event: the argument that is drawn; of an attribute: its name

    @property
    def places(self) -> t.Plain | None:
        return self.type.index if isinstance(self.type, t.Per) else None

    @property
    def held(self) -> t.Plain:
        kind = t.innermost(self.type)
        return t.plain(kind if isinstance(kind, t.Scalar) else kind.of)

    @property
    def one_on_each_place(self) -> bool:
        return isinstance(self.type, t.Per) and isinstance(self.type.of, t.Scalar)

    def fits_over(self, other: Drawable) -> bool:
        """Whether both have one value for each of the same places."""
        same = self.places == other.places and self.per_seat == other.per_seat
        return same and self.one_on_each_place and other.one_on_each_place

    def homes(self, items: t.Items) -> tuple[int, ...]:
        """For each item, the value of this that one of its attributes names."""
        attributes = items.attributes.values()
        return next((table for kind, table in attributes if t.plain(kind) is self.held), ())


def drawables(game: Game) -> dict[str, Drawable]:
    """An attribute is among them if a `with` names it, and is then called as `layer` says."""
    program, found = game.program, dict[str, Drawable]()
    for name, variable in program.variables.items():
        kind = variable.type
        if isinstance(kind, t.Per) and kind.index is program.player:
            found[name] = Drawable("state", kind.of, per_seat=True)
        else:
            found[name] = Drawable("state", kind)
    for name, query in program.views.items():
        personal = program.viewer in free(query.clauses or (), query.value)
        places = _laid_on(game, name)
        kind = t.Per(query.type, places) if places else view_type(query)
        found.setdefault(name, Drawable("view", kind, personal))
    for name, event in program.events.items():
        for field in event.fields:
            is_thing = t.plain(field.type) is not program.player
            if is_thing and not isinstance(field.type, Subsets) and not event.fleeting:
                found.setdefault(name, Drawable("event", field.type, field=field.name))
    for name, area in game.model.table.show.items():
        if name in found and isinstance(items := found[name].places, t.Items):
            for key in (each.value for each in area.layers if each.value in items.attributes):
                if not (key in found and found[key].fits_over(found[name])):
                    kind = t.Per(items.attributes[key][0], items)
                    own = Drawable("attribute", kind, found[name].per_seat, key)
                    found[f"{items.name}.{key}"] = own
    return found


def layer(known: Mapping[str, Drawable], area: str, name: str) -> str:
    """What a name in an area's `with` stands for. A variable or view that fits comes first."""
    attribute = f"{getattr(known[area].places, 'name', '')}.{name}"
    fits = name in known and known[name].fits_over(known[area])
    return attribute if attribute in known and not fits else name


def _laid_on(game: Game, view: str) -> t.Items | None:
    """The component of a view `f(x) for x in Component`, if `table` has it lie on places."""
    show, node = game.model.table.show, game.model.view[view].value
    own = show.get(view)
    layout = own.layout.value if own and own.layout else ""
    is_layer = any(each.value == view for area in show.values() for each in area.layers)
    if not (is_layer or (own and own.layers) or layout in ("grid", "wheels", "map")):
        return None
    match node:
        case s.Comprehension(clauses=[only]) if not node.by and not only.filters:
            return game.program.components.get(only.source.text)
    return None
