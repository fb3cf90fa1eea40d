"""Groups a game's moves into the choices that a designer thinks of, such as `buy gold`.

An action gives a choice for each item that one of its arguments can name, and a move belongs to
each choice that it has a part in. A subset has a part in the choice of each member. Squares of a
large board, seats and wide ranges of numbers say nothing about a design, so they split nothing, and
an action that has only such arguments is one choice.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from interpreter.diagnostics import OptionError, suggest
from interpreter.engine import Move
from interpreter.game import Game
from interpreter.play.trials import Ban
from interpreter.program import types as t
from interpreter.program.machine import Event, Program
from interpreter.program.subsets import Subsets
from interpreter.read.grids import item_name

MOST_SQUARES = 16
MOST_NUMBERS = 16
KEPT_MOVES = 100_000


@dataclass(frozen=True)
class Group:
    """The moves of an action whose `argument`, counted from 0, is or holds `value`; or all."""

    action: Event
    argument: int | None = None
    value: int = 0
    is_named: bool = False  # the value alone would not tell which argument is meant

    @property
    def kind(self) -> t.Plain:
        assert self.argument is not None
        return _member(self.action.fields[1 + self.argument].type)

    @property
    def argument_name(self) -> str:
        return "" if self.argument is None else self.action.fields[1 + self.argument].name

    @property
    def item(self) -> str:
        return "" if self.argument is None else self.kind.show(self.value)

    @property
    def is_item(self) -> bool:
        return self.argument is not None and isinstance(self.kind, t.Items)

    @property
    def family(self) -> tuple[str, int | None]:
        """Equal for choices that differ only in their item."""
        return self.action.name, self.argument

    @property
    def move(self) -> str:
        item = f"{self.argument_name}={self.item}" if self.is_named else self.item
        return f"{self.action.name} {item}".strip()

    def ban(self, seat: int) -> Ban:
        return Ban(seat, self.action.name, self.argument, self.value)

    def is_called(self, text: str, by_item: bool = True) -> bool:
        names = self.move, self.action.name, self.item if by_item else ""
        return " ".join(text.split()).casefold() in (name.casefold() for name in names if name)


def _member(kind: t.Scalar) -> t.Plain:
    return kind.of if isinstance(kind, Subsets) else t.plain(kind)


def _splits(program: Program, kind: t.Plain) -> bool:
    if isinstance(kind, t.Items):
        return kind is not program.player and not (kind.board and t.width(kind) > MOST_SQUARES)
    return t.width(kind) <= MOST_NUMBERS


def _of_action(program: Program, action: Event) -> Iterator[Group]:
    kinds = [_member(field.type) for field in action.fields[1:]]
    split = [(at, kind) for at, kind in enumerate(kinds) if _splits(program, kind)]
    shown = Counter(kind.show(value) for _, kind in split for value in t.values(kind))
    for at, kind in split:
        is_vague = not isinstance(kind, t.Items) and len(kinds) > 1
        is_named = is_vague or any(shown[kind.show(value)] > 1 for value in t.values(kind))
        yield from (Group(action, at, value, is_named) for value in t.values(kind))
    if not split:
        yield Group(action)


class Groups:
    """The choices of the author's own actions, in the order of the rule file."""

    def __init__(self, game: Game) -> None:
        program = game.program
        actions = [program.events[name] for name in game.model.actions if name in program.events]
        self.all = [group for action in actions for group in _of_action(program, action)]
        self.things = [(x.kind, x.value) if x.is_item else None for x in self.all]
        self._events = program.events
        self._numbers = {(*x.family, x.value): number for number, x in enumerate(self.all)}
        self.of_move = lru_cache(KEPT_MOVES)(self._of_move)

    def _of_move(self, move: Move) -> list[int]:
        """The numbers of the choices that a move belongs to."""
        action = move.name
        keys: list[tuple[str, int | None, int]] = [(action, None, 0)]
        for at, value in enumerate(move.values):
            kind = self._events[action].fields[1 + at].type
            members = dict.fromkeys(kind.members(value)) if isinstance(kind, Subsets) else [value]
            keys += [(action, at, member) for member in members]
        return [self._numbers[key] for key in keys if key in self._numbers]


def check_names(game: Game, names: Sequence[str]) -> None:
    groups = Groups(game).all
    for name in names:
        if not any(group.is_called(name) for group in groups):
            hint = suggest(name, [group.move for group in groups])
            raise OptionError(f"there is no choice `{name}`; {hint}")


def about_item(game: Game, parameter: str) -> list[str]:
    """The item that a name such as `Card.witch.cost` belongs to, once for each of its choices."""
    component, item = [*(step.strip() for step in parameter.split(".")), ""][:2]
    return [
        group.item
        for group in Groups(game).all
        if group.item in (item, item_name(item)) and item
        if isinstance(group.kind, t.Items) and group.kind.name in (component, item_name(component))
    ]
