"""The declarations of a rule file. None is ever changed, and each is equal only to itself."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple, Self

from interpreter.diagnostics import Span
from interpreter.read.nodes import Text
from interpreter.syntax.tree import Block, Expression, Type

if TYPE_CHECKING:
    from dataclasses import dataclass as declared
else:
    declared = dataclass(eq=False, repr=False)  # making these methods would slow every start

Address = tuple[str, ...]
Common = tuple[Address, Span, bool, str, str, str, str, str]  # what every declaration starts with


class Written(NamedTuple):
    """One key of a declaration as it stands in the file, for quoting and comparing."""

    key: Span
    span: Span  # of its value
    text: str
    meaning: object  # equal if only comments and idle spacing differ; None for mere wording


@declared
class Declaration:
    """One that is `broken` has lost its keys to a mistake, which is already reported."""

    path: Address  # such as ("actions", "lift", "require", "free"); () for the game itself
    span: Span  # of its name
    broken: bool
    about: str
    cite: str
    assumed: str
    ambiguous: str
    main: str  # the key that shorthand and `try` stand for
    written: Mapping[str, Written] = field(init=False)  # without the declarations inside it
    alternatives: tuple[Self, ...] = field(init=False)  # itself, under each entry of its `try`

    @property
    def name(self) -> str:
        return self.path[-1] if self.path else ""

    def inner(self) -> Iterator[Declaration]:
        """The declarations inside this one."""
        return iter(())


@declared
class Parameter(Declaration):
    type: Type | None
    words: tuple[Text, ...] | None  # in place of a type, if it is one of a few words
    default: Expression


class Item(NamedTuple):
    name: Text
    attributes: Mapping[str, Expression]
    texts: Mapping[str, Text] = {}
    steps: Mapping[str, ItemRoutine] = {}


@declared
class Component(Declaration):
    """Its `main` is its kind. Of the fields, those are empty that the kind does not have."""

    items: tuple[Item, ...] = ()
    numbers: Expression | None = None  # a range, or how many a ring has
    size: tuple[Expression, ...] = ()  # columns and rows
    parts: Mapping[str, Expression] = field(default_factory=dict)
    texts: tuple[str, ...] = ()
    # Each has parameters and a depth, but no `do`: the items have the code.
    steps: Mapping[str, Routine] = field(default_factory=dict)
    link: str = ""  # the component of its links, if it is a map

    def inner(self) -> Iterator[ItemRoutine]:
        return (routine for item in self.items for routine in item.steps.values())


@declared
class Variable(Declaration):
    """State, or a bot's memory."""

    type: Type
    start: Expression | None
    seen_by: Literal["everyone", "nobody", "owner"] | Expression
    internal: bool


@declared
class Definition(Declaration):
    """An entry of `define`, `view` or `measures`. Only the first can have parameters or `do`."""

    parameters: tuple[str, ...]
    value: Expression  # `Invalid` in a function
    do: Block | None  # set in a function

    @property
    def code(self) -> Block | Expression:
        return self.do or self.value


@declared
class Rule(Declaration):
    """A requirement, a setup constraint or an invariant."""

    rule: Expression
    reason: Text | None  # its `because`, as it was written
    reveals: bool

    @property
    def because(self) -> str:
        return self.reason.value.strip() if self.reason else ""


@declared
class Argument(Declaration):
    source: Expression
    private: bool
    reveals: bool


@declared
class Routine(Declaration):
    """A step, the flow or the setup."""

    parameters: tuple[str, ...]
    do: Block | None
    depth: Expression | None  # how often a step may be under way at once


@declared
class ItemRoutine(Routine):
    """One item's code for a step of its component. Its path ends in the item and the step."""

    @property
    def name(self) -> str:
        return ".".join(self.path[-2:])


@declared
class Action(Declaration):
    parameters: tuple[str, ...]  # given by whoever asks, while the player gives what is chosen
    choose: Mapping[str, Argument]
    require: Mapping[str, Rule]
    do: Block | None
    text: Text | None
    private: bool
    fleeting: bool
    key: str
    reveals: bool

    def inner(self) -> Iterator[Declaration]:
        yield from (*self.choose.values(), *self.require.values())


@declared
class Event(Declaration):
    fields: Mapping[str, Type]
    text: Text | None
    fleeting: bool


@declared
class Result(Declaration):
    score: Expression | None  # None only beside a `team`
    best: Literal["highest", "lowest"]
    ties: tuple[Expression, ...]
    team: Expression | None


@declared
class Bot(Declaration):
    """`notices` and `prefers` pair the name of an event or action with its code."""

    parameters: Mapping[str, Parameter]
    memory: Mapping[str, Variable]
    define: Mapping[str, Definition]
    notices: tuple[tuple[Text, Block], ...]
    prefers: tuple[tuple[Text, Expression], ...]
    pace: Expression | None
    default: bool

    def inner(self) -> Iterator[Declaration]:
        yield from (*self.parameters.values(), *self.memory.values(), *self.define.values())


@declared
class Variant(Declaration):
    """`declarations` are those that it replaces or adds. Their names are not bound."""

    declarations: tuple[Declaration, ...]
    removes: tuple[str, ...]  # such as `actions.pass`
    draws: frozenset[str]  # the entries of `table` that it states, as `looks.red` or `show.hat`
