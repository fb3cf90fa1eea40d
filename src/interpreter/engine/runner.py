"""Runs a program's blocks on a memory, from one decision to the next."""

from __future__ import annotations

import struct
from collections import deque
from collections.abc import Callable, Sequence
from functools import cache, cached_property, lru_cache
from itertools import compress, islice
from operator import itemgetter
from typing import NamedTuple, assert_never

from interpreter.engine.unlisted import Unlisted
from interpreter.program import machine as ir
from interpreter.program import pools
from interpreter.program.build import charge, extent, free
from interpreter.program.evaluator import Evaluate, Evaluator, ListRows, Memory, SiteFault, fail
from interpreter.program.expressions import (
    Binary,
    Bind,
    Clause,
    Const,
    Expr,
    Guard,
    Let,
    Load,
    Site,
    Var,
    bound_by,
)
from interpreter.program.types import Scalar

CHANCE = -1
PACKERS = 16_384


class Move(NamedTuple):
    """A move or a chance outcome. `str(move)` is how a person types it."""

    text: str
    name: str  # the action; or `chance` for a draw, and `seat` for who is next in a race
    values: tuple[int, ...]

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"Move({self.text!r})"


class Told(NamedTuple):
    """`hears` has an entry for each seat, and a last one for onlookers."""

    event: ir.Event
    values: tuple[int, ...]
    hears: tuple[int, ...]


Tracer = Callable[[ir.Mark, Memory], None]


class Output:
    """What one run between decisions has told."""

    __slots__ = ("told", "tracer")

    def __init__(self, tracer: Tracer | None) -> None:
        self.told: list[Told] = []
        self.tracer = tracer


Step = Callable[[Memory, Output], object]
Offer = list[Move] | Unlisted
Listing = Callable[[Memory], tuple[list[Move], list[int]]]  # with the weights, for a draw
Options = Callable[[Memory], tuple[Offer, list[int]]]


class Runner:
    def __init__(self, program: ir.Program, game: object = None) -> None:
        self.program = program
        self.game = game  # closures cannot be pickled, but the game that has them can
        self.evaluator = Evaluator(program.layouts)
        self.exits = [block.exit for block in program.blocks]
        # What a `State` is asked all the time, by its block.
        self.decisions = [x if isinstance(x, ir.Ask | ir.Draw) else None for x in self.exits]
        self.seat_cells = [x.seat.offset if isinstance(x, ir.Ask) else None for x in self.exits]
        self.races = [*map(_is_race, self.exits)]
        self.most_moves = program.limits.game_moves
        self._budgets = program.budgets
        self._known = cache(_Moves)
        self._rows = cache(self.evaluator.rows)
        self.listing = cache(self._listing)
        self._worst = cache(lambda choice: extent(choice.clauses)[1])
        self._steps = [[*map(self._statement, block.statements)] for block in program.blocks]
        self._jumps = [*map(self._jump, self.exits)]
        self._options: dict[int, Options] = {
            index: self._moves(jump) if isinstance(jump, ir.Ask) else self._outcomes(jump)
            for index, jump in enumerate(self.exits)
            if isinstance(jump, ir.Ask | ir.Draw)
        }
        self._calls = {(c.slot, c.number): c for c in self.exits if isinstance(c, ir.Call)}
        self._slots = {slot for slot, _ in self._calls}
        self._packer = lru_cache(PACKERS)(self._new_packer)
        # For `views`: what each entry reads, and its answers by the values read.
        self.answers: dict[str, tuple[tuple[Var, ...], dict[tuple[int, ...], object]]] = {}

    def run(self, m: Memory, at: int, output: Output) -> tuple[int, Offer, list[int]]:
        """Runs from block `at` to a decision or an end: its block, its options, their weights."""
        for budget in self._budgets:
            m[budget.offset] = budget.high
        return self._run(m, at, output)

    def _run(self, m: Memory, at: int, output: Output) -> tuple[int, Offer, list[int]]:
        while True:
            for step in self._steps[at]:
                step(m, output)
            if onward := self._jumps[at]:
                at = onward(m)
                continue
            if at not in self._options:
                return at, [], []
            options, weights = self._options[at](m)
            if options:
                return at, options, weights
            jump = self.exits[at]
            assert isinstance(jump, ir.Ask | ir.Draw)
            if isinstance(jump, ir.Draw) or jump.otherwise is None:
                fail(jump.site)
            at = jump.otherwise

    def _jump(self, jump: ir.Exit) -> Evaluate | None:
        """Gives the next block, for an exit that play does not stop at."""
        match jump:
            case ir.Goto(target):
                return lambda m: target
            case ir.Branch(condition, then, otherwise):
                test = self.evaluator.value(condition)
                return lambda m: then if test(m) else otherwise
            case ir.Call(slot, number, target):

                def call(m: Memory) -> int:
                    m[slot.offset] = number
                    return target

                return call
            case ir.Return(slot, backs):
                return lambda m: backs[m[slot.offset]]
        return None

    def offer(self, m: Memory, at: int) -> tuple[Offer, list[int]]:
        """The options of the decision that ends block `at`, and their weights."""
        return self._options[at](m)

    def rows(self, clauses: Sequence[Clause]) -> ListRows:
        return self._rows(tuple(clauses))

    def move(self, offered: ir.Choice | ir.Draw, values: tuple[int, ...]) -> Move:
        return self._moves_of(offered)[values]

    def _moves_of(self, offered: ir.Choice | ir.Draw) -> _Moves:
        if isinstance(offered, ir.Draw):
            return self._known("seat" if offered.race else "chance", offered.type)
        return self._known(offered.action.name, *(f.type for f in offered.action.fields[1:]))

    def steps_to_list(self, m: Memory, choice: ir.Choice) -> int:
        """The loop steps that listing its moves takes: as counted, or else at their worst."""
        match choice.metered:
            case [Bind(budget, Let(allowance)), *_]:
                m = m.copy()
                deque(self.rows(choice.clauses)(m), maxlen=0)
                return sum(each.high - m[each.offset] for each in (budget, allowance))
        return self._worst(choice)

    def enter(self, m: Memory, at: int, move: Move) -> int:
        """Writes a legal move's values, and gives the block that goes on from it."""
        jump = self.exits[at]
        if isinstance(jump, ir.Draw):
            m[jump.var.offset] = move.values[0]
            return jump.target
        assert isinstance(jump, ir.Ask)
        for choice in jump.choices:
            if choice.action.name == move.name:
                for argument, value in zip(choice.arguments, move.values, strict=True):
                    m[argument.var.offset] = value
                return choice.target
        raise AssertionError(move)

    def _statement(self, statement: ir.Statement) -> Step:
        match statement:
            case ir.Store(var, Const(cell)):
                offset, value = var.offset + cell, self.evaluator.value(statement.value)

                def store(m: Memory, output: Output) -> None:
                    m[offset] = value(m)

                return store
            case ir.Store(var):
                offset, index = var.offset, self.evaluator.value(statement.index)
                value = self.evaluator.value(statement.value)
                return lambda m, output: m.__setitem__(offset + index(m), value(m))
            case ir.Wipe(var):
                cells, blanks = slice(var.offset, var.offset + var.size), [blank(var)] * var.size
                return lambda m, output: m.__setitem__(cells, blanks)
            case ir.Each():
                return self._each(statement)
            case ir.Tell():
                return self._tell(statement)
            case ir.Spend():
                charge = self.evaluator.value(statement.charge)
                return lambda m, output: charge(m)
            case ir.Mark() as mark:
                return lambda m, output: output.tracer(mark, m) if output.tracer else None
        assert_never(statement)

    def _each(self, each: ir.Each) -> Step:
        rows, stores = self.evaluator.rows(each.clauses), [*map(self._statement, each.stores)]

        def run(m: Memory, output: Output) -> None:
            for _ in rows(m):
                for store in stores:
                    store(m, output)

        return run

    def _tell(self, tell: ir.Tell) -> Step:
        event, audience = tell.event, self.evaluator.value(tell.audience)
        values = [self.evaluator.value(value) for value in tell.values]
        listeners = [(bot, bot.notices[event]) for bot in self.program.bots if event in bot.notices]
        viewers = range(self.program.players + 1)
        everyone = (1,) * len(viewers) if tell.audience.low else ()

        def hears(m: Memory, viewer: int) -> int:
            m[tell.viewer.offset] = viewer
            return audience(m)

        def run(m: Memory, output: Output) -> None:
            said = tuple([value(m) for value in values])
            told = Told(event, said, everyone or tuple(hears(m, viewer) for viewer in viewers))
            output.told.append(told)
            for bot, routine in listeners:
                if told.hears[m[bot.seat.offset]]:
                    set_fields(m, event, said)
                    self._run(m, routine, output)

        return run

    def _moves(self, ask: ir.Ask) -> Options:
        """A wide decision is listed only if, in this position, that takes few subsets."""
        if not pools.is_wide(ask, self.program.limits.choices):
            return self._listing(ask)
        crowded = pools.crowded(ask)
        listing = self._listing(ask, Var("", "budget", -1, 1, 0, pools.FEW))  # after the memory

        def options(m: Memory) -> tuple[Offer, list[int]]:
            try:
                return listing([*m, pools.FEW])
            except SiteFault as fault:
                is_long = fault.site == crowded
            unlisted = Unlisted(self, ask, m)
            # Counting meets any other fault again, unless it lies in loops that counting skips.
            return (unlisted if (unlisted.has_move() if is_long else unlisted.count) else []), []

        return options

    def _listing(self, ask: ir.Ask, subsets: Var | None = None) -> Listing:
        limit, crowded = self.program.limits.choices, pools.crowded(ask)
        choices = []
        for choice in ask.choices:
            clauses, cells = choice.clauses, [each.var.offset for each in choice.arguments]
            if subsets:
                clauses = (*with_subsets_charged(clauses, subsets, crowded),)
            first, later = (None if subsets else _independent(choice)) or (len(cells), len(clauses))
            rest = (self.rows(clauses[later:]), _getter(cells[first:])) if clauses[later:] else None
            rows, chosen = self.rows(clauses[:later]), _getter(cells[:first])
            choices.append((rows, chosen, rest, self._moves_of(choice)))

        def options(m: Memory) -> tuple[list[Move], list[int]]:
            moves = []
            for rows, chosen, rest, known in choices:
                ends = None
                for _ in rows(m):
                    values = chosen(m)
                    if rest is None:
                        moves.append(known[values])
                    else:
                        if ends is None:  # not before, or it might meet a fault that play cannot
                            most = islice(rest[0](m), limit + 1 - len(moves))
                            ends = [rest[1](m) for _ in most]
                        moves += [known[values + end] for end in ends]
                    if len(moves) > limit:
                        fail(crowded)
            return moves, []

        return options

    def _outcomes(self, draw: ir.Draw) -> Options:
        known = self._moves_of(draw)
        weight, offset = self.evaluator.value(draw.weight), draw.var.offset
        values = range(draw.var.low, draw.var.high + 1)

        def options(m: Memory) -> tuple[list[Move], list[int]]:
            moves, weights = [], []
            for m[offset] in values:
                if odds := weight(m):
                    moves.append(known[m[offset],])
                    weights.append(int(odds))
            return moves, weights

        if not (isinstance(draw.weight, Load) and _counts_along(draw.weight.index, draw.var)):
            return options
        end, index = draw.weight.var.offset + 1, self.evaluator.value(draw.weight.index)

        def from_a_pile(m: Memory) -> tuple[list[Move], list[int]]:
            m[offset] = values[-1]
            counts = m[(stop := end + index(m)) - len(values) : stop]
            moves = map(known.__getitem__, zip(compress(values, counts)))
            return [*moves], [*map(int, filter(None, counts))]

        return from_a_pile

    def key(self, m: Memory, at: int) -> bytes:
        """The position, packed: where the flow stands, the state, and the live locals."""
        calls: list[ir.Call] = []  # those under way, innermost first
        live = self._live(at).certain if self._slots else ()
        while slot := next((var for var in live if var in self._slots), None):
            calls.append(self._calls[slot, m[slot.offset]])
            live = calls[-1].live.certain
        return self._packer(at, *calls)(m)

    def _live(self, at: int) -> ir.Live:
        jump = self.exits[at]
        return jump.live if isinstance(jump, ir.Ask | ir.Draw) else ir.Live()

    def _new_packer(self, at: int, *calls: ir.Call) -> Callable[[Memory], bytes]:
        live: list[Var] = []
        for certain, possible in reversed([self._live(at), *(call.live for call in calls)]):
            wanted = {*certain, *live}
            live = [var for var in possible if var in wanted]
        # The return slots come first, since they settle what the other cells are.
        variables = [*(call.slot for call in calls), *self._state, *live]
        cells = _getter([v.offset + i for v in variables for i in range(v.size)])
        layout = struct.Struct("<i" + "".join(f"{v.size}{_code(v)}" for v in variables))
        return lambda m: layout.pack(at, *cells(m))

    @cached_property
    def _state(self) -> list[Var]:
        return [var for var in self.program.vars if var.role == "state"]


def with_subsets_charged(clauses: Sequence[Clause], budget: Var, site: Site) -> Sequence[Clause]:
    """Each subset takes 1 from the budget, which faults at the site when it runs out."""
    if not (parts := pools.split(clauses)):
        return clauses
    after = with_subsets_charged(parts.after, budget, site)
    return [*parts.before, *parts.loops, Guard(charge(budget, 1, site)), *after]


def _independent(choice: ir.Choice) -> tuple[int, int] | None:
    """After how many arguments, and clauses, the rest give the same rows whatever those are."""
    clauses, at = choice.clauses, len(choice.requirements)
    for count, argument in enumerate(() if choice.metered else choice.arguments[:-1], 1):
        at += len(argument.clauses) + len(argument.requirements)
        bound = {var for each in clauses[:at] for var in bound_by(each)}
        if not any(var in bound or var.role == "budget" for var in free(clauses[at:])):
            return count, at
    return None


def _is_race(jump: ir.Exit) -> bool:
    if isinstance(jump, ir.Ask):
        return jump.manner == "race"
    return isinstance(jump, ir.Draw) and jump.race


def _counts_along(index: Expr, var: Var) -> bool:
    """Whether it is the variable plus something else."""
    if isinstance(index, Binary) and index.op == "+" and not index.site:
        ends = [each for each in (index.left, index.right) if var in each.reads]
        return len(ends) == 1 and _counts_along(ends[0], var)
    return isinstance(index, Load) and index.var is var


def blank(var: Var) -> int:
    """What a wiped local holds. It lies in the range, so that the native engine can hold it too."""
    return min(max(0, var.low), var.high)


def set_fields(m: Memory, event: ir.Event, values: tuple[int, ...]) -> None:
    for field, value in zip(event.fields, values, strict=True):
        m[field.var.offset] = value


def _code(var: Var) -> str:
    largest = max(-var.low, var.high)
    return "b" if largest < 2**7 else "h" if largest < 2**15 else "q"


def _getter(offsets: list[int]) -> Callable[[Memory], tuple[int, ...]]:
    if len(offsets) == 1:
        (offset,) = offsets
        return lambda m: (m[offset],)
    return itemgetter(*offsets) if offsets else lambda m: ()


class _Moves(dict[tuple[int, ...], Move]):
    """The moves of one action by their values, each made when it is first legal."""

    MOST = 100_000

    def __init__(self, name: str, *types: Scalar) -> None:
        self.name, self.shows = name, [kind.show for kind in types]

    def __missing__(self, values: tuple[int, ...]) -> Move:
        if len(self) > self.MOST:
            self.clear()
        words = (show(int(value)) for show, value in zip(self.shows, values, strict=True))
        self[values] = move = Move(" ".join((self.name, *words)), self.name, (*map(int, values),))
        return move
