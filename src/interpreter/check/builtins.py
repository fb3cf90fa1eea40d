"""Every name and function that the language has built in."""

from __future__ import annotations

from functools import partial

from interpreter.check import (
    boards,
    choices,
    collections,
    functions,
    names,
    ordering,
    paths,
    positions,
    subsets,
    trying,
)
from interpreter.check.convert import number
from interpreter.check.scope import Builtin, Scope
from interpreter.check.values import NONE, Thing, Value
from interpreter.program import build as b
from interpreter.program import types as t

FUNCTIONS = {
    "count": Builtin(functions.count, "collection"),
    "empty": Builtin(functions.empty, "collection"),
    "sum": Builtin(functions.total, "numbers"),
    "any": Builtin(functions.some, "tests"),
    "all": Builtin(functions.every, "tests"),
    "min": Builtin(partial(functions.extreme, "min"), "collection*"),
    "max": Builtin(partial(functions.extreme, "max"), "collection*"),
    "first": Builtin(partial(functions.pick, "first"), "collection"),
    "last": Builtin(partial(functions.pick, "last"), "collection"),
    "best": Builtin(ordering.best, "collection"),
    "sorted": Builtin(ordering.in_order, "collection"),
    "subsets": Builtin(subsets.misplaced, "collection sizes"),
    "distinct": Builtin(functions.distinct, "collection"),
    "same": Builtin(functions.same, "collection"),
    "unique": Builtin(functions.unique, "collection"),
    "copies": Builtin(functions.copies, "value collection"),
    "position": Builtin(positions.position, "variable*"),
    "abs": Builtin(functions.absolute, "number"),
    "next": Builtin(functions.following, "item steps?"),
    "previous": Builtin(functions.preceding, "item steps?"),
    "fits": Builtin(functions.fits, "entry value"),
    "times": Builtin(functions.times, "name"),
    "sometimes": Builtin(functions.sometimes, "percent"),
    "can": Builtin(choices.can, "seat action"),
    "after": Builtin(trying.after, "test*"),
    "ray": Builtin(boards.ray, "cell direction"),
    "step": Builtin(boards.step, "cell direction steps?"),
    "neighbours": Builtin(paths.neighbours, "cell directions?"),
    "links": Builtin(paths.links, "place"),
    "reachable": Builtin(paths.reachable, "place ways?"),
    "distance": Builtin(paths.distance, "place goal ways?"),
    "longest": Builtin(paths.longest, "links places?"),
    "opposite": Builtin(boards.opposite, "direction"),
    "line": Builtin(boards.line, "board cell"),
    "connected": Builtin(boards.connected, "board cell"),
}
# For an editor to offer: the usual spellings in `values`, and the two that depend on the place.
VALUES = (
    *("true", "false", "none", "bool", "Player", "everyone", "players", "Position", "Direction"),
    *("orthogonal", "diagonal", *names.DIRECTION.names, "player", "winners"),
)


def values(scope: Scope) -> dict[str, Thing]:
    everyone = collections.whole(scope, scope.unit.player)
    return {
        # As YAML and spreadsheets spell them, too.
        **dict.fromkeys(("TRUE", "True", "true"), Value(t.BOOL, b.TRUE)),
        **dict.fromkeys(("FALSE", "False", "false"), Value(t.BOOL, b.FALSE)),
        "none": NONE,
        "bool": collections.whole(scope, t.BOOL),
        "Player": everyone,
        "everyone": everyone,
        "players": number(b.const(everyone.most)),
        "Position": collections.whole(scope, positions.POSITION),
        "Direction": collections.whole(scope, names.DIRECTION),
        "orthogonal": boards.directions(scope, (1, 3, 4, 6)),
        "diagonal": boards.directions(scope, (0, 2, 5, 7)),
        **{name: names.item(names.DIRECTION, name) for name in names.DIRECTION.names},
    }
