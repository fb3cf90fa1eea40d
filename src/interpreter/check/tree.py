"""The checker's result: typed statements that still nest, for `lower` to flatten."""

from __future__ import annotations

from dataclasses import dataclass, field

from interpreter.diagnostics import Diagnostic, Span
from interpreter.program import machine
from interpreter.program.expressions import Expr, Var
from interpreter.read.nodes import Text


@dataclass(eq=False, repr=False, slots=True)
class Say:
    tell: machine.Tell
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class When:
    test: Expr
    then: Body
    otherwise: Body = field(default_factory=list)


@dataclass(eq=False, repr=False, slots=True)
class Section:
    """Statements that a `Leave` can jump out of. If it `repeats`, there is no other way out."""

    span: Span
    repeats: bool = False
    body: Body = field(default_factory=list)
    most: int | None = None  # rounds, if that is known
    first_local: int | None = None  # of a `while` or `repeat`: locals from here on are its own


@dataclass(eq=False, repr=False, slots=True)
class Leave:
    section: Section


@dataclass(eq=False, repr=False, slots=True)
class Decision:
    """`bodies` has one entry for each choice. `otherwise` runs if none is legal."""

    ask: machine.Ask
    bodies: list[Body]
    otherwise: Body | None


@dataclass(eq=False, repr=False, slots=True)
class Arrange:
    vars: list[Var]
    span: Span


@dataclass(eq=False, repr=False, slots=True)
class Procedure:
    """Statements that are checked once and used from many places, though never from within.

    The body may leave itself, or one of the sections that end the game.
    """

    name: str
    body: Section


@dataclass(eq=False, repr=False, slots=True)
class Call:
    """Ordinary stores have put the arguments in the procedure's locals."""

    procedure: Procedure
    span: Span


Statement = (
    machine.Store
    | machine.Wipe
    | machine.Each
    | machine.Mark
    | machine.Draw
    | machine.End
    | Say
    | When
    | Section
    | Leave
    | Decision
    | Arrange
    | Call
)
Body = list[Statement]


@dataclass(eq=False, repr=False, slots=True)
class Quicker:
    """What stands for a loop that is sure to end: a shortcut, and the loop itself."""

    body: Body
    charge: int  # loop steps, the same whichever way is taken


def chain(when: When) -> tuple[list[tuple[Body, When]], Body]:
    """An `if` and its `elif`s in a row, each with what runs before its test; and the `else`."""
    arms: list[tuple[Body, When]] = [([], when)]
    while when.otherwise and isinstance(last := when.otherwise[-1], When):
        arms.append((when.otherwise[:-1], last))
        when = last
    return arms, when.otherwise


@dataclass(eq=False)
class CheckedBot:
    bot: machine.Bot
    notices: dict[machine.Event, Section]


@dataclass(eq=False)
class Checked:
    """`program` is complete but for its blocks, constraint groups, bots and routines."""

    program: machine.Program
    main: Section
    bots: list[CheckedBot]
    routines: dict[Text, Section]
    uses_fits: bool
    diagnostics: list[Diagnostic]
