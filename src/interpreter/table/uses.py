"""What the rules do with a board, as far as that shows how to draw it."""

from __future__ import annotations

from typing import Any

from interpreter.explain.closing import named, unfolded
from interpreter.game import Game
from interpreter.model import declarations as d
from interpreter.program import types as t
from interpreter.syntax import tree as s


def laying(game: Game, tile: str, board: str) -> list[str]:
    """The actions whose own code or rules name both the tile and the board."""
    found = []
    for name, action in game.model.actions.items() if tile else ():
        parts = action.do, *(each.rule for each in action.require.values())
        if {tile, board} <= {each.name for part in parts for each in named(game.model, part)}:
            found.append(name)
    return found


def turned(game: Game, action: str, argument: str) -> dict[str, Any] | None:
    """If the action begins by rotating a small board by this argument: which, and over what."""
    declared = game.model.actions.get(action)
    match declared.do.statements if declared and declared.do else ():
        case [s.Rotate([s.Name(text=name)], s.Listing(items=over), s.Name(text=by)), *_]:
            kind = getattr(game.program.variables.get(name), "type", None)
            if by != argument or not isinstance(kind, t.Per) or not isinstance(kind.of, t.Scalar):
                return None
            places, keys = kind.index, [each.text for each in over]
            is_square = isinstance(places, t.Items) and places.board and not places.board.hexagonal
            if is_square and keys and set(keys) <= set(getattr(places, "names", ())):
                return {"name": name, "over": keys}
    return None


def source(game: Game, action: str, argument: str) -> str:
    """The variable that an argument is plainly chosen out of, such as a hand. Else empty."""
    declared = game.model.actions.get(action)
    node = declared.choose[argument].source if declared and argument in declared.choose else None
    while True:
        match node:
            case s.Index(inner) | s.Call(s.Name(text="subsets" | "unique"), (inner, *_)):
                node = inner
            case s.Comprehension(s.Name() as each, [clause]) if each.text == clause.name.text:
                node = clause.source
            case s.Name(text=name) if isinstance(game.model.binding(node), d.Variable):
                variable = game.program.variables.get(name)
                holds_many = variable and isinstance(t.innermost(variable.type), t.Pile | t.List)
                return name if holds_many else ""
            case _:
                return ""


def is_counted(game: Game, board: str) -> bool:
    """Whether the score counts the players' pieces on it, so that they want to see that count."""
    result, kind = game.model.result, getattr(game.program.variables.get(board), "type", None)
    if not isinstance(kind, t.Per) or not isinstance(kind.of, t.Scalar):
        return False
    is_owned = t.plain(kind.of) is game.program.player
    for node in unfolded(game.model, result.score) if result and is_owned else ():
        match node:
            case s.Call(s.Name(text="copies" | "count")):
                if any(isinstance(each, s.Name) and each.text == board for each in node.walk()):
                    return True
    return False
