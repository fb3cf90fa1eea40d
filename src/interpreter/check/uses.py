"""Finds what a block does with the names that its `let`s give."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from interpreter.check.scope import Unit
from interpreter.syntax import Syntax


class Uses:
    def __init__(self, block: Syntax) -> None:
        self.changed: set[str] = set()
        self.reads: Counter[str] = Counter()
        for node in block.walk() if any(each.kind == "let" for each in block.parts) else ():
            if node.kind == "name":
                self.reads[node.text] += 1
            overwritten = [*map(_root, _overwritten(node))]
            self.reads.subtract(overwritten)
            self.changed.update(overwritten, map(_root, _drawn_on(node)))

    def warn_if_in_vain(self, unit: Unit, let: Syntax) -> None:
        """A `let` that is written as if it changed the state, and is never read."""
        name, _, source = let.parts
        state = unit.document.map("state")
        if name.text == "player" or self.reads[name.text]:  # other rules may read `player`
            return
        if name.text in state:
            message = f"this makes a new `{name.text}`, and leaves the game's as it is"
            unit.warn(name.span, message, "drop the `let` to change the state")
        elif name.text in self.changed and _root(source) in state:
            message = f"`{name.text}` is a copy, so changing it leaves `{_root(source)}` as it is"
            unit.warn(name.span, message, f"change `{source.text}` itself")


def _root(node: Syntax) -> str:
    return _root(node.parts[0]) if node.kind == "index" else node.text


def _overwritten(node: Syntax) -> Sequence[Syntax]:
    """What the statement changes without handing on what it held."""
    if node.kind in ("assign", "shuffle"):
        return node.parts[:1]
    if node.kind in ("add", "remove", "move"):
        return node.parts[1:]
    if node.kind == "deal":
        return node.parts[2:]
    return node.parts if node.kind == "places" else ()


def _drawn_on(node: Syntax) -> Sequence[Syntax]:
    if node.kind == "take" or (node.kind == "move" and not node.parts[1]):
        return node.parts[:1]
    return node.parts[1:2] if node.kind == "deal" else ()
