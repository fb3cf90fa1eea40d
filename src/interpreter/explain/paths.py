"""Retells the built-ins that follow paths, and the ways that they are allowed to take."""

from __future__ import annotations

from interpreter.check.ways import describes_steps
from interpreter.explain import collections, ranges, values
from interpreter.explain.kinds import DIRECTION, bare
from interpreter.explain.names import Names
from interpreter.explain.phrasing import Looseness, Said
from interpreter.syntax import tree as s


def placed(names: Names, head: Said, node: s.Call) -> Said | None:
    """Adds to `head` which places or links the call gives, if it is one that gives some."""
    match names.kinds.function(node), node.arguments:
        case "links", [place]:
            said = names.say("members_links_1", head=head, place=values.part(names, place))
            return said.loosened(Looseness.COMPOUND)
        case "reachable", [place, *ways]:
            said = names.say("members_reachable_1", head=head, place=values.part(names, place))
        case "neighbours", [place, *ways] if ways and not _are_directions(names, place, ways[0]):
            said = names.say("members_neighbours_1", head=head, cell=values.part(names, place))
        case _:
            return None
    return _along(names, said, place, ways[0]) if ways else said.loosened(Looseness.COMPOUND)


def value(names: Names, node: s.Call) -> Said | None:
    kinds = names.kinds
    thing = names.noun(kinds.of(node).kind)
    match kinds.function(node), node.arguments:
        case "distance", [place, goal, *ways]:
            if kinds.of(goal).many:
                end = ranges.members(names, goal, "any_one")
            else:
                end = values.part(names, goal, kinds.of(place).kind)
            said = names.say("call_distance_2", place=values.part(names, place), goal=end)
            return _along(names, said, place, ways[0]) if ways else said.open_ended()
        case "longest", [links, *places]:
            things, length = _measured(names, links)
            said = names.say("call_longest_1", links=things)
            for each in places:
                said = names.say("ways_through", head=said, places=values.part(names, each))
            return _counting(names, said, length)
        case "step", [cell, right, up] if kinds.is_numeric(kinds.of(right).kind):
            given = {"cell": cell, "right": right, "up": up}
            parts = {name: values.part(names, each) for name, each in given.items()}
            return names.say("offset", thing=thing, **parts).loosened(Looseness.COMPOUND)
    return placed(names, names.say("all_the", thing=thing), node)


def _are_directions(names: Names, place: s.Expression, ways: s.Expression) -> bool:
    items = names.components.get(names.kinds.of(place).kind)
    is_map = items is not None and not items.board
    return names.kinds.of(ways).kind in (DIRECTION, "") and not is_map


def _along(names: Names, head: Said, place: s.Expression, ways: s.Expression) -> Said:
    kind, ways = names.kinds.of(place).kind or names.kinds.of(ways).kind, bare(ways)
    items = names.components.get(kind)
    if items and isinstance(ways, s.Comprehension) and describes_steps(ways, items):
        with names.scope():
            each = ranges.ranging(names, ways.clauses, "each")
            here, there = (values.part(names, x) for x in (ways.clauses[0].name, ways.element))
            length = values.side(names, ways.by) if ways.by else None
        said = names.say("ways_steps", head=head, range=each, here=here, there=there)
    else:
        things, length = _measured(names, ways)
        key = "ways_places" if names.kinds.of(ways).kind == kind else "ways_links"
        said = names.say(key, head=head, ways=things)
    return _counting(names, said, length)


def _measured(names: Names, node: s.Expression) -> tuple[Said, Said | None]:
    """The links or places, and the length that `by` gives each."""
    node = bare(node)
    if not isinstance(node, s.Comprehension) or not node.by:
        return values.part(names, node), None
    with names.scope():
        return collections.bound(names, node), values.side(names, node.by)


def _counting(names: Names, head: Said, length: Said | None) -> Said:
    said = names.say("ways_length", head=head, length=length) if length else head
    return said.open_ended()
