"""Finds the entries of a rule file's `table` that name nothing, or do not fit its type."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from interpreter.diagnostics import Diagnostic, suggest
from interpreter.game import Game
from interpreter.model.sections import Area, Look
from interpreter.program import types as t
from interpreter.read.nodes import Text
from interpreter.scene.drawables import Drawable, drawables, layer
from interpreter.scene.maps import map_of

DRAWABLE = "variable, view or event"


def table_mistakes(game: Game) -> list[Diagnostic]:
    """A variant or an edition answers only for its own entries; others that it outdates lapse."""
    model = game.model
    variants = [model.variants[name] for name in game.options.variants]

    def own(section: str, key: Text) -> bool:
        stated = not variants or any(f"{section}.{key.value}" in each.draws for each in variants)
        return stated and key.span.source == model.source

    looks = [look for look in model.table.looks.values() if own("looks", look.key)]
    areas = [area for area in model.table.show.values() if own("show", area.key)]
    known = drawables(game)
    misfits = (each for area in areas for each in area_mistakes(game, known, area))
    return [*_look_mistakes(game, looks), *misfits]


def _look_mistakes(game: Game, looks: list[Look]) -> Iterator[Diagnostic]:
    program = game.program
    known = {*program.variables, *program.internals, *program.views, *program.events}
    known.update(*(items.names for items in program.components.values()))
    for look in looks:
        if not look.key.value[-1:].isdigit():  # a numbered item may exist under other parameters
            yield from _unknown(look.key, known, "item or variable")


def area_mistakes(game: Game, known: dict[str, Drawable], area: Area) -> Iterator[Diagnostic]:
    program, key = game.program, area.key
    if key.value in program.events and key.value not in known:
        hint = "only an event that is not `fleeting`, and tells more than a player, stays in sight"
        yield Diagnostic(key.span, f"`{key.value}` leaves nothing to draw", hint)
        return
    yield from _undrawable(game, key, known)
    if (thing := known.get(key.value)) is None:
        return
    layout = area.layout.value if area.layout else ""
    if area.layout and (needs := _needs(game, layout, thing)):
        message = f"`{key.value}` cannot be drawn as `{layout}`"
        yield Diagnostic(area.layout.span, message, f"that takes {needs}")
    if area.piece and area.piece.value == "counters" and not isinstance(thing.held, t.Number):
        message = f"`{key.value}` holds no numbers to count"
        yield Diagnostic(area.piece.span, message, "choose another piece")
    roles = {"with": area.layers, "covers": [area.covers], "pawns": area.pawns}
    for role, names in (*roles.items(), ("centre", [area.centre])):
        for name in filter(None, names):
            meant = layer(known, key.value, name.value) if role == "with" else name.value
            if meant not in known:
                attributes = getattr(thing.places, "attributes", ()) if role == "with" else ()
                yield from _undrawable(game, name, [*known, *attributes])
            elif needs := _misfit(role, thing, known[meant]):
                message = f"`{name.value}` does not fit `{role}` of `{key.value}`"
                yield Diagnostic(name.span, message, f"that takes {needs}")
    for role, wanted in (("scenery", "ring"), ("centre", "ring"), ("turns", "wheels")):
        if role in area.keys and layout != wanted:
            message = f"`{role}` has no meaning without `as: {wanted}`"
            yield Diagnostic(area.keys[role], message, "add that, or remove this")
    yield from _board_mistakes(game, known, area, layout)
    yield from _unknown(area.scenery, program.components, "component")
    items = program.components.get(area.scenery.value) if area.scenery else None
    if area.scenery and items and not thing.homes(items):
        message = f"no attribute of `{items.name}` names a value of `{key.value}`"
        yield Diagnostic(
            area.scenery.span, message, "give its items one that says where they belong"
        )
    plain = [n for n, event in program.events.items() if event.is_move and len(event.fields) == 1]
    yield from _unknown(area.click, plain, "action without arguments")
    yield from _unknown(area.turns_when, program.events, "event")
    lists = [
        name
        for name, (kind, value) in game.parameters.items()
        if isinstance(value, list) and (isinstance(kind, t.Number) or not value)
    ]
    yield from _unknown(area.turns_by, lists, "parameter with a list of numbers")


def _board_mistakes(
    game: Game, known: dict[str, Drawable], area: Area, layout: str
) -> Iterator[Diagnostic]:
    def board(thing: Drawable) -> str:
        found = thing.one_on_each_place and getattr(thing.places, "board", None)
        return "" if not found else "hex" if found.hexagonal else "square"

    thing, most = known[area.key.value], game.player_counts[-1]
    shape = board(thing) if layout in ("", "grid") else ""
    for role in (each for each in ("ground", "sides", "lays") if each in area.keys):
        if not shape or (shape == "hex" and role != "sides"):
            what = "a board" if role == "sides" else "a board of squares"
            yield Diagnostic(area.keys[role], f"`{role}` is only for {what}", "remove this")
            return
    for side in area.sides.values():
        if (name := side.value.strip()).removeprefix("-").isdecimal():
            if len(name) > len(str(most)) or not 1 <= int(name) <= most:
                yield Diagnostic(side.span, f"there is no player {name}", f"write 1 to {most}")
        elif name not in known:
            yield from _undrawable(game, side, known)
        elif shape == "hex" or not known[name].fits_over(thing):
            hint = "a wall takes one value for each square of the same board"
            yield Diagnostic(
                side.span, f"`{name}` does not fit `sides` of `{area.key.value}`", hint
            )
    if area.lays and (tile := known.get(area.lays.value)) is None:
        yield from _undrawable(game, area.lays, known)
    elif area.lays and tile and (board(tile) != "square" or tile.per_seat or tile is thing):
        message = f"`{area.lays.value}` does not fit `lays` of `{area.key.value}`"
        yield Diagnostic(area.lays.span, message, "that takes one variable `per` a smaller board")


def _needs(game: Game, layout: str, thing: Drawable) -> str:
    index = thing.places
    if layout == "map" and not (map_of(game, index) and thing.one_on_each_place):
        return "one value `per` a component that has `links`, or `per` those links"
    if layout in ("grid", "wheels") and not (isinstance(index, t.Items) and len(index.parts) == 2):
        return "a variable `per` a board, or `per` a component of two `parts`"
    if layout in ("ring", "track", "row") and not isinstance(thing.type, t.Per | t.List):
        return "a `per` variable or a list"
    is_even = thing.one_on_each_place and index and t.width(index) % 2 == 0
    if layout in ("pits", "points") and not is_even:
        return "one value `per` an even number of places"
    if layout in ("hand", "pile") and isinstance(t.innermost(thing.type), t.Scalar):
        return "a pile or a list"
    return ""


def _misfit(role: str, thing: Drawable, other: Drawable) -> str:
    if role == "pawns":
        single = isinstance(t.innermost(other.type), t.Scalar)
        placed = thing.one_on_each_place or isinstance(thing.type, t.List)
        return (
            "" if single and placed else "places to stand on, and a place or number for each pawn"
        )
    if role == "centre":
        fits = other.one_on_each_place and not other.per_seat and other is not thing
        return "" if fits else "another `per` variable"
    lone = role == "with" and isinstance(thing.type, t.Scalar) and isinstance(other.type, t.Scalar)
    fits = (lone and other.per_seat == thing.per_seat) or other.fits_over(thing)
    return "" if fits else "one value for each of the same places"


def _undrawable(game: Game, name: Text, known: Collection[str]) -> Iterator[Diagnostic]:
    if name.value in game.program.internals:
        hint = "to show something of it, work that out under `view`"
        yield Diagnostic(name.span, f"`{name.value}` is internal, so it is never on show", hint)
    else:
        yield from _unknown(name, known, DRAWABLE)


def _unknown(name: Text | None, known: Collection[str], what: str) -> Iterator[Diagnostic]:
    if name and name.value not in known:
        message = f"no {what} is called `{name.value}`"
        yield Diagnostic(name.span, message, suggest(name.value, known))
