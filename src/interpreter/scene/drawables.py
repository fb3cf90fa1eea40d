"""The variables, views and events of a game that have a value to draw."""

from __future__ import annotations

from typing import Literal, NamedTuple

from interpreter.engine.views import view_type
from interpreter.program import types as t
from interpreter.program.build import free
from interpreter.program.machine import Program
from interpreter.program.subsets import Subsets


class Drawable(NamedTuple):
    """Something with a value to draw. If there is one `per_seat`, `type` is that of one seat's."""

    source: Literal["state", "view", "event"]
    type: t.Type
    per_seat: bool = False
    field: str = ""  # of an event: the argument that is drawn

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


def drawables(program: Program) -> dict[str, Drawable]:
    found = {}
    for name, variable in program.variables.items():
        kind = variable.type
        if isinstance(kind, t.Per) and kind.index is program.player:
            found[name] = Drawable("state", kind.of, per_seat=True)
        else:
            found[name] = Drawable("state", kind)
    for name, query in program.views.items():
        personal = program.viewer in free(query.clauses or (), query.value)
        found.setdefault(name, Drawable("view", view_type(query), personal))
    for name, event in program.events.items():
        for field in event.fields:
            is_thing = t.plain(field.type) is not program.player
            if is_thing and not isinstance(field.type, Subsets) and not event.fleeting:
                found.setdefault(name, Drawable("event", field.type, field=field.name))
    return found
