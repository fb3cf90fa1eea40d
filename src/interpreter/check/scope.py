"""The checker's state: one `Unit` for the whole game, and a `Scope` for each spot in the code."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from interpreter.check import tree
from interpreter.check.cleared import Cleared, Costs
from interpreter.check.values import BROKEN, Named, Place, Thing, Value
from interpreter.diagnostics import Diagnostic, OptionError, RulesError, Span, error
from interpreter.limits import CODE_NESTING, MOST_MISTAKES, Limits, give_way, raise_hint
from interpreter.model import Model
from interpreter.model import declarations as d
from interpreter.model.binding import Local
from interpreter.program import build as b
from interpreter.program import types as t
from interpreter.program.expressions import Const, Expr, Load, Role, Site, Var
from interpreter.program.machine import Event, Group, Store, Wipe
from interpreter.syntax import tree as s

Form = Callable[["Scope", s.Expression, t.Scalar | None], Thing]
Reader = Callable[["Scope", Expr, Span], Thing]  # of an item's attribute
Names = dict[Local | d.Declaration, Named]  # the declarations are a bot's own


class Builtin(NamedTuple):
    """A function of the language. `check` gets the scope, the call, and each argument's syntax."""

    check: Callable[..., Thing]
    parameters: str  # their names, apart by spaces. `?` ends an optional one, `*` one that repeats


class TooLarge(Exception):
    """A limit is spent, so checking cannot go on. The argument is the diagnostic."""


@dataclass(eq=False)
class Unit:
    model: Model
    limits: Limits
    player: t.Items
    form: Form  # checks any expression. The checks of its kinds call it back for their parts
    functions: Mapping[str, Builtin]
    diagnostics: list[Diagnostic] = field(default_factory=list)
    vars: list[Var] = field(default_factory=list)
    memory: list[int] = field(default_factory=list)
    operations: int = 0
    cells: int = 0

    builtins: dict[str, Thing] = field(default_factory=dict)
    declared: dict[d.Declaration, Callable[[], Named]] = field(default_factory=dict)
    resolved: dict[d.Declaration, Named | None] = field(default_factory=dict)  # None: under way
    components: dict[str, t.Items] = field(default_factory=dict)
    links: dict[tuple[t.Items, str], Reader] = field(default_factory=dict)  # attributes but tables
    in_play: list[tuple[t.Items, str]] = field(default_factory=list)  # those that can change
    # The attributes that some items lack, by their table's `id`: the component, name and items.
    gaps: dict[int, tuple[t.Items, str, list[int]]] = field(default_factory=dict)
    constants: dict[tuple[d.Definition, t.Scalar | None], Thing] = field(default_factory=dict)
    events: dict[str, Event | None] = field(default_factory=dict)  # None if broken
    moves: dict[str, Event] = field(default_factory=dict)
    counters: dict[str, Var] = field(default_factory=dict)
    broken_moves: set[str] = field(default_factory=set)
    words: dict[d.Parameter, t.Items] = field(default_factory=dict)  # parameters' own types
    constrained: dict[Var, Place] = field(default_factory=dict)
    groups: Callable[[], Sequence[Group]] = tuple  # of the constraints, made when first needed
    constraining: bool = False
    refusal: OptionError | None = None
    used: set[d.Declaration] = field(default_factory=set)  # those whose code has been checked
    winners: Thing | None = None
    uses_fits: bool = False
    cleared: Cleared | None = None
    item_costs: Costs = field(default_factory=dict)  # for `cleared`
    has_skipped: bool = False  # some code that was `cleared`
    whispers: bool = False  # whether some event is told to only some seats
    tainted: dict[str, str] = field(default_factory=dict)  # internal state, and its secret

    # See `frames`. A `narrow` rule does not check with a wide signature.
    frames: dict[Hashable, Any] = field(default_factory=dict)
    signatures: Counter[d.Declaration] = field(default_factory=Counter)
    narrow: set[d.Declaration] = field(default_factory=set)
    frame_slots: set[Var] = field(default_factory=set)
    player_reads: int = 0
    context_reads: int = 0
    large: set[d.Definition] = field(default_factory=set)  # too much so to write out again
    # While code is probed whose arguments are unknown: the parts that rest on them.
    unknown: set[s.Node] | None = None

    def allocate(self, name: str, role: Role, low: int, high: int, cells: list[int]) -> Var:
        var = Var(name, role, len(self.memory), len(cells), low, max(low, high))
        self.vars.append(var)
        self.memory += cells
        return var

    def local(self, low: int, high: int, name: str = "") -> Var:
        return self.allocate(name, "local", low, high, [0])

    def variable(self, name: str, role: Role, kind: t.Type, span: Span) -> Place:
        if role == "local":
            self.spend(t.cells(kind) // 8, span)
        else:
            self.cells += t.cells(kind)
        if max(self.cells, t.cells(kind) - 1) > self.limits.cells:
            message = f"this takes the position past {self.limits.cells:,} cells"
            raise TooLarge(Diagnostic(span, message, raise_hint("cells")))
        var = self.allocate(name, role, *t.stored_range(kind), t.blank_cells(kind))
        return Place(name, kind, var, b.ZERO)

    def room(self, name: str, kind: t.Type, span: Span) -> Place:
        """A local that can be wiped."""
        place = self.variable(name, "local", kind, span)
        place.var.low, place.var.high = min(0, place.var.low), max(0, place.var.high)
        return place

    def spend(self, operations: int, where: Span | s.Node) -> None:
        give_way()
        self.operations += operations
        if self.operations > self.limits.operations:
            span = where.span if isinstance(where, s.Node) else where
            message = f"the rules pass {self.limits.operations:,} operations"
            raise TooLarge(Diagnostic(span, message, raise_hint("operations")))

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Notes a mistake and goes on after the block."""
        try:
            yield
        except RulesError as mistake:
            self.diagnostics += [d for d in mistake.diagnostics if d not in self.diagnostics]
            if len(self.diagnostics) > MOST_MISTAKES:
                span, message = self.diagnostics.pop().span, f"over {MOST_MISTAKES} mistakes"
                raise TooLarge(Diagnostic(span, message, "checking stops here")) from None

    @contextmanager
    def trial(self) -> Iterator[None]:
        """Checks code that will not run, and gives back the memory that it took."""
        variables, cells, taken = len(self.vars), len(self.memory), self.cells
        counters, uses_fits = dict(self.counters), self.uses_fits
        frames, signatures = len(self.frames), self.signatures.copy()
        with self.attempt():
            yield
        del self.vars[variables:], self.memory[cells:]
        self.cells, self.counters, self.uses_fits = taken, counters, uses_fits
        self.forget_frames(frames)
        self.signatures = signatures

    def forget_frames(self, kept: int) -> None:
        while len(self.frames) > kept:
            self.frames.popitem()

    def warn(self, span: Span, message: str, hint: str) -> None:
        if (warning := Diagnostic(span, message, hint, "warning")) not in self.diagnostics:
            self.diagnostics.append(warning)

    def resolve(self, declaration: d.Declaration, span: Span) -> Named:
        """Each declaration is worked out on first use, so their order does not matter."""
        if declaration not in self.resolved:
            self.resolved[declaration] = None
            result: Named = BROKEN
            with self.attempt():
                result = BROKEN if declaration.broken else self.declared[declaration]()
            self.resolved[declaration] = result
        if (known := self.resolved[declaration]) is None:
            message = f"`{declaration.name}` is defined in terms of itself"
            raise error(span, message, "break the circle")
        return known


@dataclass
class Sight:
    """The seat whose knowledge matters here. Secrets that are read are noted, or refused."""

    seat: Expr
    refuser: str = ""  # what to call the reader in the error, if it may not read secrets
    secrets: list[tuple[Span, str]] = field(default_factory=list)
    fits: bool = False


@dataclass
class Endings:
    """The sections to leave in order to end the game, and where its outcome goes."""

    by_result: tree.Section
    decided: tree.Section
    winners: Var
    ending: Var
    shared: bool = False
    team_up: dict[str, tree.Body] = field(default_factory=dict)  # after a `win` and a `lose`


class Return(NamedTuple):
    """What a `return` gives, and the scope in which to store it once the type is known."""

    node: s.Expression
    thing: Thing
    scope: Scope


@dataclass(eq=False)
class Enclosure:
    """Statements that run inside an expression: a function's, or those that `after` tries."""

    start: int  # of its own locals, in the memory
    after: s.Call | None = None
    function: tree.Section | None = None
    expect: t.Scalar | None = None
    returns: list[Return] = field(default_factory=list)

    def owns(self, var: Var) -> bool:
        return var.role == "local" and var.offset >= self.start

    def refusal(self, node: s.Node, what: str) -> RulesError:
        if self.after is None:
            hint = "a function only works a value out; put this in a step"
            return error(node.span, f"a function cannot {what}", hint)
        hint = "move this to the flow, or try only a part of it with `after(step(...), test)`"
        note = self.after.span, "it is tried here"
        message = f"what `after` tries cannot {what}"
        return RulesError(Diagnostic(node.span, message, hint, notes=(note,)))


@dataclass(eq=False)
class Move:
    """The move that a requirement or a preference is about."""

    action: d.Action
    names: Names
    mover: Value
    tried: bool = False  # by an `after`


@dataclass(eq=False, repr=False)
class Scope:
    """What code can use at one place. It is never changed: `but` makes another."""

    unit: Unit
    names: Names = field(default_factory=dict)
    player: Value | None = None
    sight: Sight | None = None
    stream: Var | None = None  # set in a bot
    bots_own: Names = field(default_factory=dict)  # its parameters and memory, for its definitions
    out: tree.Body | None = None  # where statements go, draws among them; None where none can
    endings: Endings | None = None  # set where the game's flow runs
    loop: tree.Section | None = None
    routine: tree.Section | None = None
    turn: tuple[Var, Var] | None = None  # whose turn it is, and who comes next
    callers: tuple[str, ...] = ()
    levels: tuple[str, ...] = ()  # the callers that are steps with a `depth`
    running: tuple[str, ...] = ()  # the callers that are actions, already chosen
    # What the code so far has told items apart by: an attribute's table, or the item itself.
    sortings: list[tuple[int, ...] | t.Items] = field(default_factory=list)
    depth: int = 0
    enclosure: Enclosure | None = None  # the innermost
    trying: s.Call | None = None  # the `after` whose position this is
    move: Move | None = None
    racing: bool = False
    measuring: bool = False
    reached: bool = True  # not so behind a test that these players and parameters always fail

    def but(self, **changes: object) -> Scope:
        """`dataclasses.replace`, at a fifth of the cost."""
        twin = object.__new__(Scope)
        twin.__dict__ = self.__dict__ | changes
        return twin

    def naming(self, names: Names) -> Scope:
        """A seat that is named `player` is also the `player` of the rules used from here."""
        seat = next((value for key, value in names.items() if key.name == "player"), None)
        if isinstance(seat, Place) and isinstance(seat.type, t.Scalar):
            seat = Value(seat.type, b.load(seat.var, seat.base))
        if not isinstance(seat, Value) or t.plain(seat.type) is not self.unit.player:
            seat = self.player
        return self.but(names=self.names | names, player=seat)

    def behind(self, test: Expr, passed: bool = True) -> Scope:
        """The scope of code that runs only if the test comes out that way."""
        return self.but(reached=False) if isinstance(test, Const) and test.value != passed else self

    def pure(self) -> Scope:
        return self if self.out is None else self.but(out=None)

    def into(self, body: tree.Body, where: Span) -> Scope:
        if self.depth >= CODE_NESTING:
            message = f"this is nested more than {CODE_NESTING} deep, which is the limit"
            raise TooLarge(
                Diagnostic(where, message, "steps and actions count where they are used")
            )
        return self.but(out=body, depth=self.depth + 1)

    def entering(self, name: str, span: Span, names: Names) -> Scope:
        """The scope inside a definition, step or action, which sees none of the caller's names."""
        if name in self.callers:
            circle = self.callers[-1 - self.callers[::-1].index(name) :]
            if set(circle).isdisjoint(self.levels):
                raise self._circular((*circle, name), span)
        if len(set(self.callers)) >= CODE_NESTING:
            message = f"rules use each other more than {CODE_NESTING} deep, which is the limit"
            raise TooLarge(Diagnostic(span, message, "merge some of them"))
        return self.but(names={}, callers=(*self.callers, name), loop=None).naming(names)

    def _circular(self, circle: tuple[str, ...], span: Span) -> RulesError:
        hint = "use a loop instead"
        steps = sorted((name for name in circle if name.endswith("()")), key=lambda n: "." in n)
        if steps and "." in steps[0]:
            step = steps[0][:-2].rpartition(".")[2]
            hint = f"say how deep it may go, as in `steps: {{{step}: {{depth: 3}}}}`"
        elif steps:
            step = steps[0]
            hint += f"; or give the step `{step[:-2]}` a `depth`, which says how deep it may go"
        elif self.trying:
            hint = "`after` runs the move's `do`; put this test in the flow instead"
        return error(span, f"a rule cannot use itself: {' → '.join(circle)}", hint)

    def site(self, span: Span, message: str, hint: str) -> Site:
        """Where play can go wrong, though perhaps only in a position that is being tried."""
        if self.trying:
            hint = f"this arose in a trial, by the `after` at {self.trying.span}; {hint}"
        return Site(span, message, hint)

    def emit(self, *statements: tree.Statement) -> None:
        assert self.out is not None
        self.out.extend(statements)

    def keep(self, value: Expr) -> Expr:
        """The value as it is now, whatever later statements change."""
        if isinstance(value, Const) or self.is_own_seat(value):
            return value  # a bot's seat never changes, and a copy would not be known as its own
        return b.load(self.hold(value))

    def is_own_seat(self, value: Expr) -> bool:
        seat = self.sight and self.sight.seat
        return isinstance(value, Load) and isinstance(seat, Load) and value.var is seat.var

    def hold(self, value: Expr) -> Var:
        var = self.unit.local(value.low, value.high)
        self.emit(Store(var, b.ZERO, value))
        return var

    def scratch(self, name: str, kind: t.Type, span: Span) -> Place:
        """A local of several cells, whose old contents are dropped from the position."""
        place = self.unit.room(name, kind, span)
        self.emit(Wipe(place.var))
        return place

    def fix(self, place: Place) -> Place:
        """The same place, even if what its indices read should change."""
        if self.sight and place.secrecy and place.entry:
            place = replace(place, entry=self.keep(place.entry))
        return replace(place, base=self.keep(place.base))

    def share(self, value: Expr, use: Callable[[Expr], Expr]) -> Expr:
        """An expression that needs `value` several times, and works it out once."""
        if is_cheap(value):
            return use(value)
        var = self.unit.local(value.low, value.high)
        return b.let(var, value, use(b.load(var)))

    def looks_at(self, place: Place, node: s.Node, maskable: bool = False) -> Expr:
        """Notes or refuses the reading of a secret. Gives the test for whether it may be read."""
        if self.sight is None or place.secrecy is None:
            return b.TRUE
        entry = place.entry
        if entry is None:
            index = place.type.index if isinstance(place.type, t.Per) else t.BOOL
            entry = b.load(self.unit.local(index.low, index.high))
        visible = place.secrecy.visible(self.sight.seat, entry)
        if b.is_true(visible):
            return visible
        if not self.sight.refuser:
            self.sight.secrets.append((node.span, place.name))
            return b.TRUE
        # What is tried could turn a card face up, and must not thereby show it.
        if maskable and place.secrecy.conditional and not self.trying:
            return visible
        raise error(
            node.span,
            f"{self.sight.refuser} cannot read `{place.name}` here: it is hidden from that seat",
            place.secrecy.why
            or "a seat knows only what `seen_by` lets it see, and what it is told by events",
        )


def is_cheap(value: Expr) -> bool:
    """Whether working the value out again costs little and gives the same."""
    return value.cost == 0 and value.size < 12 and all(v.role != "stream" for v in value.reads)
