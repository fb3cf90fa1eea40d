"""The syntax tree. Nodes are never changed, and each is equal only to itself."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from interpreter.diagnostics import Diagnostic, Span
from interpreter.read.nodes import Text

if TYPE_CHECKING:
    from dataclasses import dataclass as node
else:

    def node(cls):
        """Making these methods, or a docstring from the signature, would slow every start."""
        cls.__doc__ = cls.__doc__ or cls.__name__
        return dataclass(cls, eq=False, repr=False)


@node
class Node:
    code: Text = field(kw_only=True)
    start: int = field(kw_only=True)
    end: int = field(kw_only=True)

    @cached_property
    def text(self) -> str:
        return self.code.value[self.start : self.end]

    @cached_property
    def span(self) -> Span:
        return self.code.locate(self.start, len(self.text.partition("\n")[0]))

    def fields(self) -> list[object]:
        names: tuple[str, ...] = self.__match_args__
        return [getattr(self, name) for name in names]

    def children(self) -> Iterator[Node]:
        for value in self.fields():
            for each in value if isinstance(value, tuple) else (value,):
                if isinstance(each, Node):
                    yield each

    def walk(self) -> Iterator[Node]:
        yield self
        for child in self.children():
            yield from child.walk()


def structure(part: object) -> object:
    """Equal for two pieces of code that differ only in comments and idle spacing."""
    if isinstance(part, tuple):
        return tuple(map(structure, part))
    if isinstance(part, Name | Word | Number | Invalid):
        return part.text
    return (type(part), *map(structure, part.fields())) if isinstance(part, Node) else part


@node
class Invalid(Node):
    """Stands for code that could not be read. `mistake` is None if another node reports it."""

    mistake: Diagnostic | None


@node
class Word(Node):
    """An operator, or what follows a dot. Unlike a `Name`, it is not bound."""


@node
class Name(Node):
    pass


@node
class Number(Node):
    pass


@node
class Group(Node):
    inner: Expression


@node
class Listing(Node):
    items: tuple[Expression, ...]


@node
class Amounts(Node):
    """`{wood: 2, clay: 1}`. The keys name the items of one component."""

    keys: tuple[Word, ...]
    values: tuple[Expression, ...]


@node
class Range(Node):
    first: Expression
    last: Expression


@node
class Index(Node):
    subject: Expression
    index: Expression


@node
class Attribute(Node):
    subject: Expression
    key: Word


@node
class Call(Node):
    callee: Expression
    arguments: tuple[Expression, ...]


@node
class Negative(Node):
    operand: Expression


@node
class Arithmetic(Node):
    left: Expression
    operator: Word
    right: Expression


@node
class Comparison(Node):
    """`a < b <= c` has three sides and two operators."""

    sides: tuple[Expression, ...]
    operators: tuple[Word, ...]


@node
class Member(Node):
    value: Expression
    collection: Expression
    negated: bool


@node
class Not(Node):
    operand: Expression


@node
class Logic(Node):
    operator: Literal["and", "or"]
    operands: tuple[Expression, ...]


@node
class Conditional(Node):
    then: Expression
    test: Expression
    otherwise: Expression


@node
class Draw(Node):
    verb: Literal["chance", "take"]
    source: Expression


@node
class Filter(Node):
    word: Literal["if", "while"]
    test: Expression


@node
class ForClause(Node):
    name: Name
    source: Expression
    filters: tuple[Filter, ...]


@node
class Comprehension(Node):
    element: Expression
    clauses: tuple[ForClause, ...]
    by: Expression | None


Expression = (
    Invalid
    | Name
    | Number
    | Group
    | Listing
    | Amounts
    | Range
    | Index
    | Attribute
    | Call
    | Negative
    | Arithmetic
    | Comparison
    | Member
    | Not
    | Logic
    | Conditional
    | Draw
    | Comprehension
)


@node
class Optional(Node):
    of: Expression


@node
class Container(Node):
    kind: Literal["pile", "list"]
    capacity: Expression | None
    of: Expression


@node
class Per(Node):
    of: Type
    index: Expression


Type = Optional | Container | Per | Expression


@node
class Block(Node):
    statements: tuple[Statement, ...]


@node
class Assign(Node):
    target: Expression
    operator: Word
    value: Expression


@node
class Let(Node):
    name: Name
    operator: Word
    value: Expression


@node
class Declare(Node):
    """`let name: type`, with a first value or without."""

    name: Name
    type: Type
    operator: Word | None
    value: Expression | None


@node
class Return(Node):
    value: Expression


@node
class Run(Node):
    """A step, or a word such as `stop`. `call` is all of it, with any arguments."""

    call: Expression

    @property
    def name(self) -> Expression:
        return self.call.callee if isinstance(self.call, Call) else self.call

    @property
    def arguments(self) -> tuple[Expression, ...]:
        return self.call.arguments if isinstance(self.call, Call) else ()


@node
class Tell(Node):
    event: Run
    audience: Expression | None


@node
class Clear(Node):
    places: tuple[Expression, ...]


@node
class Arrange(Node):
    places: tuple[Expression, ...]


@node
class Shuffle(Node):
    place: Expression


@node
class Rotate(Node):
    places: tuple[Expression, ...]
    over: Expression | None
    by: Expression


@node
class Transfer(Node):
    """`add` has no `origin`, `remove` no `target`, and `move P to Q` no `what`: it moves all.

    `remove row[2]` has neither `origin` nor `target`.
    """

    verb: Literal["add", "remove", "move"]
    what: Expression | None
    origin: Expression | None
    target: Expression | None


@node
class Deal(Node):
    number: Expression
    origin: Expression
    target: Expression
    may_run_out: bool


@node
class Offer(Node):
    """Each use is an action's name, or a call of it."""

    uses: tuple[Name | Call, ...]

    @property
    def actions(self) -> tuple[Name, ...]:
        names = (use.callee if isinstance(use, Call) else use for use in self.uses)
        return tuple(name for name in names if isinstance(name, Name))


@node
class Ask(Node):
    """Each offer after the first follows an `otherwise`."""

    who: Expression
    offers: tuple[Offer, ...]
    at_once: bool


@node
class May(Node):
    """An offer that can be declined. With `rounds` or `test` it `repeats`, too."""

    who: Expression
    offer: Offer
    rounds: Expression | None
    repeats: bool
    test: Expression | None
    declined: Block | None


@node
class Race(Node):
    who: Expression
    offers: tuple[Offer, ...]
    until: Expression


@node
class GiveTurn(Node):
    seat: Expression


@node
class Outcome(Node):
    verb: Literal["win", "lose"]
    seats: Expression


@node
class Arm(Node):
    test: Expression
    body: Block


@node
class If(Node):
    """The first arm is the `if`, and the others are its `elif`s."""

    arms: tuple[Arm, ...]
    otherwise: Block | None


@node
class While(Node):
    """With `until`, it is `repeat until`."""

    test: Expression
    body: Block
    until: bool


@node
class Repeat(Node):
    rounds: Expression | None
    body: Block


@node
class For(Node):
    clause: ForClause
    body: Block


@node
class Turns(Node):
    first: Expression | None
    until: Expression | None
    body: Block


Statement = (
    Invalid
    | Assign
    | Let
    | Declare
    | Return
    | Run
    | Tell
    | Clear
    | Arrange
    | Shuffle
    | Rotate
    | Transfer
    | Deal
    | Ask
    | May
    | Race
    | GiveTurn
    | Outcome
    | If
    | While
    | Repeat
    | For
    | Turns
)
