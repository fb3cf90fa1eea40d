"""A game as a state machine: blocks of statements, which stop at each decision.

A game starts at block 0 on a copy of `Program.memory`. Reaching a `Draw` or an `Ask` finds its
outcomes or moves at once, so a fault there belongs to the move before. Every move and every draw
counts towards `Limits.game_moves`, and refills the budgets before anything else runs. A game that
stands at a decision with that count used up is truncated.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from interpreter.diagnostics import Span
from interpreter.limits import Limits
from interpreter.program.expressions import Clause, Expr, Guard, Role, Site, Var
from interpreter.program.types import Items, Maybe, Plain, Scalar, Type
from interpreter.read.nodes import Text

WON, DRAWN, LOST = range(3)  # the values of `Program.ending`


@dataclass(eq=False, repr=False, slots=True)
class Field:
    """An argument of an event. A private one reaches only the mover."""

    name: str
    type: Scalar
    var: Var  # where bots' `notices` and `prefers` read it; the engine writes it first
    private: bool = False


@dataclass(eq=False, repr=False, slots=True)
class Event:
    """Something that seats are told. Each action is one too, whose first field is the mover."""

    name: str
    fields: tuple[Field, ...]
    is_move: bool = False
    fleeting: bool = False  # shown briefly, and kept out of every history that a seat can read


@dataclass(eq=False, repr=False, slots=True)
class Store:
    """Evaluates `index`, then `value`. `unsets` marks a `clear`, for the sake of `Fits`."""

    var: Var
    index: Expr
    value: Expr
    unsets: bool = False


class Rule(NamedTuple):
    """Each row marks a cell."""

    clauses: tuple[Clause, ...]
    cell: Expr


@dataclass(eq=False, repr=False, slots=True, kw_only=True)
class Shortcut(Store):
    """Stores 0. An engine may instead apply the rules until they mark no more, and store 1.

    It may do so only if they cannot fault. After a 0, a loop follows that does the same.
    """

    marks: Var
    rules: tuple[Rule, ...]


EXHAUSTED, FOUND = 1, 2


class Marking(NamedTuple):
    """Each cell that a search reaches gets `first`, and `more` for each step that it lies away."""

    var: Var
    first: int
    more: int


@dataclass(eq=False, repr=False, slots=True, kw_only=True)
class Search(Store):
    """Stores 0. An engine that never shows a position may instead search, breadth first.

    It may do so only if `ready` holds, and nothing in `steps` or `goals` can fault. Both are about
    one `cell`: where it leads, and the rows of which any makes it a goal. No cell has two steps to
    the same one. The engine stores `EXHAUSTED` if it reaches no goal, and else `FOUND` plus, if it
    `measures`, the steps to the nearest. After a 0, a loop follows that does the same, and also
    changes variables that are not read again.
    """

    ready: Expr
    cell: Var
    start: Expr
    steps: tuple[Rule, ...]
    goals: tuple[tuple[Clause, ...], ...]
    measures: bool
    marking: Marking | None = None


@dataclass(eq=False, repr=False, slots=True, kw_only=True)
class Wave(Store):
    """Stores 0. An engine may also do some rounds of the loop that follows, if they cannot fault.

    There is a round unless `leaving` holds. It gives the counter's next number to each `blank` cell
    that lies a step from one with its present number, moves the counter on, and stores the `flags`.
    That is so if the present number is among `numbers`, neither is `blank`, and some cell gets one.
    `step` leads from each `cell`, or if it `pulls` to it.
    """

    leaving: Expr
    marks: Var
    blank: int
    counter: Var
    numbers: range
    flags: tuple[Store, ...]
    cell: Var
    step: Rule
    pulls: bool


Quick = Shortcut | Search | Wave


@dataclass(eq=False, repr=False, slots=True)
class Wipe:
    """Sets all of a local's cells to 0, so that what it held before is no part of the position."""

    var: Var


@dataclass(eq=False, repr=False, slots=True)
class Each:
    """Runs the stores for each row. They write nothing that decides which rows there are."""

    clauses: tuple[Clause, ...]
    stores: tuple[Store, ...]


@dataclass(eq=False, repr=False, slots=True)
class Tell:
    """Evaluates `values`, then `audience` for each seat as `viewer`; neither can fault.

    Then each bot that hears it runs its notice, in the order of `Program.bots`.
    """

    event: Event
    values: tuple[Expr, ...]
    viewer: Var
    audience: Expr


@dataclass(eq=False, repr=False, slots=True)
class Spend:
    """Evaluates a `Charge`."""

    charge: Expr


@dataclass(eq=False, repr=False, slots=True)
class Mark:
    """Does nothing but tell a tracer that play came this way. `flow` follows the setup, once."""

    kind: Literal["action", "step", "branch", "flow"]
    name: str
    span: Span


Statement = Store | Wipe | Each | Tell | Spend | Mark


@dataclass(eq=False, repr=False, slots=True)
class Requirement:
    name: str
    test: Expr
    secret: bool  # reads what the chooser cannot see, so a refusal must not name it
    fits: bool = False  # rests on `fits`, so the setup constraints can explain a refusal


@dataclass(eq=False, repr=False, slots=True)
class Argument:
    """`clauses` set `var` to each candidate: ascending, never twice, and without `While`/`Tally`.

    `requirements` are those that can be tested once this argument is known.
    """

    var: Var
    clauses: tuple[Clause, ...]
    secret: bool
    requirements: list[Requirement] = field(default_factory=list)


@dataclass(eq=False, repr=False, slots=True)
class Choice:
    """An action on offer. Each row of `clauses` is a legal move.

    Playing one writes the arguments' variables, and goes on at `target`.
    """

    action: Event
    arguments: tuple[Argument, ...]
    requirements: list[Requirement]
    target: int = -1
    metered: tuple[Clause, ...] = ()  # the clauses with their charges, if they may pass the limit

    @property
    def clauses(self) -> tuple[Clause, ...]:
        if self.metered:
            return self.metered
        clauses: list[Clause] = [Guard(r.test) for r in self.requirements]
        for argument in self.arguments:
            clauses += [*argument.clauses, *(Guard(r.test) for r in argument.requirements)]
        return tuple(clauses)


class Live(NamedTuple):
    """The locals that belong to the position at some point, because play may yet read them.

    In a procedure that depends on the caller: one of `possible` that is not `certain` belongs only
    if it does where the call comes back. The procedure's return slot is among the `certain`.
    """

    certain: tuple[Var, ...] = ()
    possible: tuple[Var, ...] = ()


@dataclass(eq=False, repr=False, slots=True)
class Goto:
    target: int


@dataclass(eq=False, repr=False, slots=True)
class Branch:
    test: Expr
    then: int
    otherwise: int


@dataclass(eq=False, repr=False, slots=True)
class Draw:
    """Sets `var` to one of `var.low..var.high`, each as likely as `weight` is with `var` set to it.

    A total weight of 0 faults at `site`. To draw, take `below(total)` from the chance stream and
    count it off in ascending order. In a `race` the values are seats and the weights 0 or 1; bots
    multiply each 1 by the `pace` of the bot in that seat.
    """

    var: Var
    type: Scalar
    weight: Expr
    site: Site
    race: bool = False
    during_race: bool = False  # an ordinary draw, made by a racer's move
    target: int = -1
    live: Live = field(default_factory=Live)


@dataclass(eq=False, repr=False, slots=True)
class Ask:
    """The seat in `seat` picks a move. With none legal, goes to `otherwise` or faults at `site`.

    More than `Limits.choices` moves fault at `crowded`.
    """

    seat: Var
    choices: tuple[Choice, ...]
    site: Site
    crowded: Site
    manner: Literal["open", "sealed", "race"] = "open"
    otherwise: int | None = None
    live: Live = field(default_factory=Live)


@dataclass(eq=False, repr=False, slots=True)
class End:
    """Ends the game, whose outcome is already stored, or else the routine that is running."""


@dataclass(eq=False, repr=False, slots=True)
class Call:
    """Stores `number` in a procedure's return slot, and goes to its first block, `target`.

    No procedure is entered again before it has returned, so one slot and one set of locals do.
    """

    slot: Var
    number: int
    target: int
    back: int
    live: Live = field(default_factory=Live)  # at `back`


@dataclass(eq=False, repr=False, slots=True)
class Return:
    """Goes to the `back` of the call whose number is in `slot`."""

    slot: Var
    backs: dict[int, int]


Exit = Goto | Branch | Draw | Ask | Call | Return | End


def targets(jump: Exit) -> list[int]:
    """The blocks that can come next."""
    match jump:
        case Goto() | Draw() | Call():
            return [jump.target]
        case Return():
            return list(jump.backs.values())
        case Branch():
            return [jump.then, jump.otherwise]
        case Ask():
            fallback = [] if jump.otherwise is None else [jump.otherwise]
            return [*(choice.target for choice in jump.choices), *fallback]
    return []


@dataclass(eq=False, repr=False, slots=True)
class Block:
    statements: list[Statement]
    exit: Exit


@dataclass(eq=False, repr=False, slots=True)
class Variable:
    """A variable of the rule file. A seat sees an entry if `visible` holds for `viewer`, `entry`.

    `entry` is the value of the outermost index, and is unused if the type is no `Per`.
    """

    name: str
    type: Type
    var: Var
    viewer: Var
    entry: Var
    visible: Expr
    span: Span | None = None  # where to report that `visible` ran out of loop steps


@dataclass(eq=False, repr=False, slots=True)
class Query:
    """A named expression to evaluate on a position: one `value`, or one for each row."""

    name: str
    span: Span
    type: Scalar
    value: Expr
    clauses: tuple[Clause, ...] | None = None
    sides: tuple[Query, ...] = ()  # of a comparison, to show why it failed
    entry: tuple[tuple[Plain, int], ...] = ()  # of a measure for each: the seat or items

    @property
    def none(self) -> int | None:
        """The value that stands for `none`, if it can be that."""
        return self.type.none if isinstance(self.type, Maybe) else None

    @property
    def bounds(self) -> tuple[int, int]:
        """The least and the greatest value, other than `none`."""
        low = max(self.type.low, self.value.low)
        return low, max(low, min(self.type.high, self.value.high))


@dataclass(eq=False, repr=False, slots=True)
class Group:
    """Cells, as (variable, index), whose legal layouts depend on no other cell.

    `values[i]` are the values of cell i's type, ascending. The layouts are the paths of a diagram
    with one level for each cell: from node 0, `edges[node][k]` is the node after taking the kth
    value, or -1. Children are numbered after their parents, and the last node, with no edges, ends
    every path. `ways[node]` counts the paths on from a node, and is never 0.

    With no `edges` the group is a shuffle: its cells, of one type, need only all differ.
    """

    cells: tuple[tuple[Var, int], ...]
    values: tuple[tuple[int, ...], ...]
    count: int
    edges: tuple[tuple[int, ...], ...] = ()
    ways: tuple[int, ...] = ()


@dataclass(eq=False, repr=False, slots=True)
class Layouts:
    """The setup constraints. Each cell of each variable that they name is in exactly one group.

    Where the rules use `fits`, `placed` gives each such variable a twin in the position whose
    cells are 1 where it has been set. Ordinary stores keep the twins up to date.
    """

    constraints: tuple[Query, ...] = ()
    variables: tuple[Variable, ...] = ()
    groups: tuple[Group, ...] = ()
    placed: dict[Var, Var] = field(default_factory=dict)


@dataclass(eq=False, repr=False, slots=True)
class Bot:
    """One seat's bot. Whoever seats it sets `seat` and `stream` before block 0.

    `notices` gives the first block of a routine: blocks with no decision and no `Tell`,
    which write only memory and locals. To choose, a bot scores each legal move in order (0 for an
    action not in `prefers`), then takes `below(n)` of the n best from its stream, even if n is 1.
    """

    name: str
    seat: Var
    stream: Var
    pace: Expr  # from 1 to 1,000,000
    notices: dict[Event, int] = field(default_factory=dict)
    prefers: dict[Event, Expr] = field(default_factory=dict)
    span: Span | None = None  # where to report that `pace` or `prefers` ran out of loop steps


@dataclass(eq=False, repr=False, slots=True)
class Teams:
    """Each seat's team, which is stored as the game ends. A seat with `none` plays alone."""

    type: Scalar
    var: Var

    @property
    def names(self) -> list[str]:
        """From the value `type.low` upwards."""
        return [self.type.show(value) for value in range(self.type.low, self.type.high + 1)]


@dataclass(eq=False, repr=False, slots=True)
class Program:
    player: Items
    limits: Limits
    vars: list[Var]
    memory: list[int]  # every cell's first value
    winners: Var  # 1 for each seat that won; this and the next two are `state`
    scores: Var
    ending: Var
    viewer: Var  # the seat that `views` are evaluated for
    components: dict[str, Items]
    blocks: list[Block] = field(default_factory=list)
    variables: dict[str, Variable] = field(default_factory=dict)
    internals: dict[str, Variable] = field(default_factory=dict)  # those that no view shows
    events: dict[str, Event] = field(default_factory=dict)  # actions first, as declared
    layouts: Layouts = field(default_factory=Layouts)
    views: dict[str, Query] = field(default_factory=dict)
    measures: dict[str, Query] = field(default_factory=dict)  # evaluated in order at the end
    invariants: dict[str, Query] = field(default_factory=dict)
    bots: list[Bot] = field(default_factory=list)  # none, or one for each seat
    best: Literal["highest", "lowest"] | None = None  # score, if the rules have a `result`
    teams: Teams | None = None
    shared_fate: bool = False  # whether a `win` or `lose` might name every seat
    # Code that a caller had compiled along with the game, such as a scenario's.
    queries: dict[Text, Query] = field(default_factory=dict)
    routines: dict[Text, int] = field(default_factory=dict)

    def allocate(self, role: Role, size: int, low: int, high: int, first: int = 0) -> Var:
        var = Var("", role, len(self.memory), size, low, high)
        self.vars.append(var)
        self.memory += [first] * size
        return var

    @property
    def budgets(self) -> list[Var]:
        return [var for var in self.vars if var.role == "budget"]

    @property
    def players(self) -> int:
        return len(self.player.names)
