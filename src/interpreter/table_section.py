"""Reads a rule file's `table`, and finds the entries that name nothing or do not fit its type."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple

from interpreter.diagnostics import Diagnostic, suggest
from interpreter.game import Game
from interpreter.program import types as t
from interpreter.program.build import free
from interpreter.program.machine import Program
from interpreter.read.nodes import Map, Seq, Text

DRAWABLE = "variable, view or event"


class Thing(NamedTuple):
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


def things(program: Program) -> dict[str, Thing]:
    found = {}
    for name, variable in program.variables.items():
        kind = variable.type
        if isinstance(kind, t.Per) and kind.index is program.player:
            found[name] = Thing("state", kind.of, per_seat=True)
        else:
            found[name] = Thing("state", kind)
    for name, query in program.views.items():
        personal = program.viewer in free(query.clauses or (), query.value)
        kind = query.type if query.clauses is None else t.List(query.type, 0)
        found.setdefault(name, Thing("view", kind, personal))
    for name, event in program.events.items():
        for field in event.fields:
            if t.plain(field.type) is not program.player and not event.fleeting:
                found.setdefault(name, Thing("event", field.type, field=field.name))
    return found


def names(entry: Map, key: str) -> list[Text]:
    return [each for each in entry.seq(key) if isinstance(each, Text)]


def table_mistakes(game: Game) -> list[Diagnostic]:
    """A variant or an edition answers only for its own entries; others that it outdates lapse."""
    table = game.document.map("table")
    layers = [game.rules.variants[name].map("table") for name in game.options.variants]
    found: list[Diagnostic] = []
    for section, check in (("looks", _look_mistakes), ("show", area_mistakes)):
        for key, entry in table.map(section).declarations():
            own = not layers or any(key.value in layer.map(section) for layer in layers)
            if own and key.span.source == game.rules.sources[0]:
                found += check(game, key, entry)
    return found


def _look_mistakes(game: Game, key: Text, _: Map) -> Iterator[Diagnostic]:
    program = game.program
    known = {*program.variables, *program.views, *program.events}
    known.update(*(items.names for items in program.components.values()))
    if not key.value[-1:].isdigit():  # a numbered item may exist only under other parameters
        yield from _unknown(key, known, "item or variable")


def area_mistakes(game: Game, key: Text, entry: Map) -> Iterator[Diagnostic]:
    program, known = game.program, things(game.program)
    if key.value in program.events and key.value not in known:
        hint = "only an event that is not `fleeting`, and tells more than a player, stays in sight"
        yield Diagnostic(key.span, f"`{key.value}` leaves nothing to draw", hint)
        return
    yield from _unknown(key, known, DRAWABLE)
    if (thing := known.get(key.value)) is None:
        return
    layout = entry.string("as")
    if needs := _needs(layout, thing):
        message = f"`{key.value}` cannot be drawn as `{layout}`"
        yield Diagnostic(entry.values["as"].span, message, f"that takes {needs}")
    if entry.string("piece") == "counters" and not isinstance(thing.held, t.Number):
        message = f"`{key.value}` holds no numbers to count"
        yield Diagnostic(entry.values["piece"].span, message, "choose another piece")
    for role in ("with", "covers", "pawns", "centre"):
        for name in names(entry, role):
            yield from _unknown(name, known, DRAWABLE)
            if name.value in known and (needs := _misfit(role, thing, known[name.value])):
                message = f"`{name.value}` does not fit `{role}` of `{key.value}`"
                yield Diagnostic(name.span, message, f"that takes {needs}")
    for role, wanted in (("scenery", "ring"), ("centre", "ring"), ("turns", "wheels")):
        if role in entry and layout != wanted:
            message = f"`{role}` has no meaning without `as: {wanted}`"
            yield Diagnostic(entry.keys[role].span, message, "add that, or remove this")
    for name in names(entry, "scenery"):
        yield from _unknown(name, program.components, "component")
        if name.value in program.components and not homes(program.components[name.value], thing):
            message = f"no attribute of `{name.value}` names a value of `{key.value}`"
            yield Diagnostic(name.span, message, "give its items one that says where they belong")
    plain = [n for n, event in program.events.items() if event.is_move and len(event.fields) == 1]
    for name in names(entry, "click"):
        yield from _unknown(name, plain, "action without arguments")
    for name in names(entry.map("turns"), "when"):
        yield from _unknown(name, program.events, "event")
    for name in names(entry.map("turns"), "by"):
        yield from _unknown(name, _lists_of_numbers(game), "parameter with a list of numbers")


def _lists_of_numbers(game: Game) -> list[str]:
    return [
        key.value
        for key, parameter in game.document.map("parameters").declarations()
        if isinstance(default := parameter.values.get("default"), Seq)
        and all(isinstance(n, Text) and n.value.lstrip("-").isdigit() for n in default.items)
    ]


def homes(items: t.Items, thing: Thing) -> tuple[int, ...]:
    """For each item, the value of `thing` that one of its attributes names."""
    attributes = items.attributes.values()
    return next((table for kind, table in attributes if t.plain(kind) is thing.held), ())


def _needs(layout: str, thing: Thing) -> str:
    index = thing.places
    if layout in ("grid", "wheels") and not (isinstance(index, t.Items) and len(index.parts) == 2):
        return "a variable `per` a board, or `per` a component of two `parts`"
    if layout in ("ring", "track", "row") and not isinstance(thing.type, t.Per | t.List):
        return "a `per` variable or a list"
    if layout in ("hand", "pile") and isinstance(t.innermost(thing.type), t.Scalar):
        return "a pile or a list"
    return ""


def _misfit(role: str, thing: Thing, other: Thing) -> str:
    if role == "pawns":
        single = isinstance(t.innermost(other.type), t.Scalar)
        placed = _one_each(thing) or isinstance(thing.type, t.List)
        return (
            "" if single and placed else "places to stand on, and a place or number for each pawn"
        )
    if role == "centre":
        fits = _one_each(other) and not other.per_seat and other is not thing
        return "" if fits else "another `per` variable"
    lone = role == "with" and isinstance(thing.type, t.Scalar) and isinstance(other.type, t.Scalar)
    layered = _one_each(thing) and _one_each(other) and other.places == thing.places
    fits = (lone or layered) and other.per_seat == thing.per_seat
    return "" if fits else "one value for each of the same places"


def _one_each(thing: Thing) -> bool:
    return isinstance(thing.type, t.Per) and isinstance(thing.type.of, t.Scalar)


def _unknown(name: Text, known: Collection[str], what: str) -> Iterator[Diagnostic]:
    if name.value not in known:
        message = f"no {what} is called `{name.value}`"
        yield Diagnostic(name.span, message, suggest(name.value, known))
