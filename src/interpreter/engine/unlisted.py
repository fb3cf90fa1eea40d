"""The moves of a decision that has too many subsets to list. They are found as they are needed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from interpreter.diagnostics import Fault
from interpreter.program import machine as ir
from interpreter.program import pools
from interpreter.program.evaluator import Memory

if TYPE_CHECKING:
    from interpreter.engine.runner import Move, Runner

TRIES = 2_000  # the values that one question may try, so that a person never waits for its answer
TRIES_EACH = 100  # of those, for one of several answers

Values = tuple[int, ...]


class GaveUp(Exception):
    """A search has used up its tries."""


class Unlisted:
    """It is true even if there is no move: whoever makes one asks `has_move`."""

    def __init__(self, runner: Runner, ask: ir.Ask, m: Memory) -> None:
        self._runner, self.ask, self._memory = runner, ask, m.copy()

    def search(self, action: str) -> Search | None:
        """None if the action is not on offer."""
        choice = next((each for each in self.ask.choices if each.action.name == action), None)
        return Search(self._runner, choice, self._memory.copy()) if choice else None

    @cached_property
    def moves(self) -> list[Move]:
        """All of them after all. Faults if they are more than the limit."""
        return self._runner.listing(self.ask)(self._memory.copy())[0]

    def has_move(self) -> bool:
        """A few tries mostly find one. Only going through the subsets in order shows that none is
        legal, and that has the budget of a listing."""
        m = self._memory.copy()
        for choice in self.ask.choices:
            with suppress(GaveUp, Fault):
                if Search(self._runner, choice, m).finds_move():
                    return True
        return any(weight for choice in self.ask.choices for weight in self._runs(choice, m))

    def allows(self, move: Move) -> bool:
        """Raises `Fault` if a rule does while it is tested."""
        search = self.search(move.name)
        return (
            search is not None
            and len(move.values) == len(search.choice.arguments)
            and search.enter(move.values)
            and self._runner.move(search.choice, move.values) == move
        )

    @property
    def is_countable(self) -> bool:
        """Whether `count` need not go through subsets."""
        return all(pools.countable(c) or not pools.split(c.clauses) for c in self.ask.choices)

    @property
    def steps(self) -> int:
        """The loop steps that counting them takes, roughly."""
        dear = (c for c in self.ask.choices if not pools.countable(c))
        return pools.FEW + sum(self._runner.steps_to_list(self._memory, c) for c in dear)

    @property
    def count(self) -> int:
        return sum(self._counts)

    @cached_property
    def _counts(self) -> list[int]:
        return [sum(self._runs(choice, self._memory.copy())) for choice in self.ask.choices]

    def _runs(self, choice: ir.Choice, m: Memory) -> Iterator[int]:
        """The moves in order, a run at a time: one alone, or all that share a countable pool."""
        if not (parts := pools.countable(choice)):
            yield from (1 for _ in self._runner.rows(choice.clauses)(m))
            return
        for _ in self._runner.rows(parts.before)(m):
            values, sizes = contents(self._runner, parts.pool, m)
            by_size = pools.ways(values, max(sizes, default=0))[0]
            if subsets := sum(by_size[size] for size in sizes):
                yield subsets * sum(1 for _ in self._runner.rows(parts.after)(m))

    def nth(self, k: int) -> Move:
        """The move that would be listed at place k, from 0."""
        m, rows = self._memory.copy(), self._runner.rows
        for choice, count in zip(self.ask.choices, self._counts, strict=True):  # noqa: B007
            if k < count:
                break
            k -= count
        for run in self._runs(choice, m):
            if k < run:
                break
            k -= run
        if parts := pools.countable(choice):
            for budget in self._runner.program.budgets:  # counting has paid for what follows
                m[budget.offset] = budget.high
            values, sizes = contents(self._runner, parts.pool, m)
            by_size = pools.ways(values, max(sizes))[0]
            subset, later = divmod(k, run // sum(by_size[size] for size in sizes))
            _hold(parts.pool, pools.nth(values, sizes, subset), m)
            next(islice(rows(parts.after)(m), later, None))
        return self._runner.move(choice, tuple(m[each.var.offset] for each in choice.arguments))


class Search:
    """Tries values for the arguments of one action, on a memory of its own."""

    def __init__(self, runner: Runner, choice: ir.Choice, m: Memory) -> None:
        self._runner, self.choice, self._m = runner, choice, m
        self._left = self._share = TRIES

    def enter(self, values: Sequence[int]) -> bool:
        """Sets the first arguments. Tells whether the rules allow that, as far as they go."""
        return self._meets(self.choice.requirements) and all(
            offers(self._runner, argument, value, self._m) and self._meets(argument.requirements)
            for argument, value in zip(self.choice.arguments, values, strict=False)
        )

    def finds_move(self) -> bool:
        return self.enter(()) and self._completes(0)

    def beginnings(self, start: int, end: int) -> Iterator[Values]:
        """The first `end` arguments of each move that may be legal, after `start` are entered.

        None of those between is a subset.
        """
        arguments = self.choice.arguments
        if start < end:
            for _ in self._runner.rows(arguments[start].clauses)(self._m):
                if self._meets(arguments[start].requirements):
                    yield from self.beginnings(start + 1, end)
        elif self._may_complete(end):
            yield tuple(self._m[each.var.offset] for each in arguments[:end])

    def picks(self, place: int, picked: Sequence[int]) -> tuple[set[int], bool]:
        """The values with which the subset at that place may go on, and whether it may stop."""
        argument = self.choice.arguments[place]
        pool, values, sizes = _opened(self._runner, argument, self._m)
        if Counter(picked) - Counter(values):
            return set(), False
        known: dict[Values, bool] = {}

        def is_legal(members: Values) -> bool:
            if members not in known:
                self._try()
                _hold(pool, members, self._m)
                known[members] = self._meets(argument.requirements) and self._completes(place + 1)
            return known[members]

        done, more, rest = True, set[int](), _without(values, picked)
        with suppress(GaveUp, Fault):
            done = len(picked) in sizes and is_legal(tuple(sorted(picked)))
        by_size = pools.ways(rest, len(rest[: pool.kind.most]))[0]
        is_small = sum(by_size[n - len(picked)] for n in sizes if n >= len(picked)) <= TRIES
        for value in sorted(set(rest)):
            self._left = self._share = TRIES if is_small else TRIES_EACH
            try:
                if value not in more:
                    found = next(filter(is_legal, _supersets(values, sizes, [*picked, value])), ())
                    more.update(_without(found, picked))
            except (GaveUp, Fault):
                more.add(value)
        return more, done

    def _meets(self, requirements: list[ir.Requirement]) -> bool:
        return all(self._runner.evaluator.value(rule.test)(self._m) for rule in requirements)

    def _try(self) -> None:
        self._left, self._share = self._left - 1, self._share - 1
        if self._share < 0:
            raise GaveUp

    def _may_complete(self, place: int) -> bool:
        self._share = max(self._left // 2, TRIES_EACH // 10)
        try:
            return self._completes(place)
        except (GaveUp, Fault):
            return True

    def _completes(self, place: int) -> bool:
        """Whether the arguments from that place on have legal values."""
        if place == len(self.choice.arguments):
            return True
        argument = self.choice.arguments[place]
        for _ in self._candidates(argument):
            self._try()
            if self._meets(argument.requirements) and self._completes(place + 1):
                return True
        return False

    def _candidates(self, argument: ir.Argument) -> Iterator[None]:
        if not pools.split(argument.clauses):
            yield from self._runner.rows(argument.clauses)(self._m)
            return
        pool, values, sizes = _opened(self._runner, argument, self._m)
        for members in _supersets(values, sizes, []):
            _hold(pool, members, self._m)
            yield None


def offers(runner: Runner, argument: ir.Argument, value: int, m: Memory) -> bool:
    """Whether the value is one of the argument's `from`. If so, the memory now holds it."""
    if not pools.split(argument.clauses):
        return any(m[argument.var.offset] == value for _ in runner.rows(argument.clauses)(m))
    pool, values, sizes = _opened(runner, argument, m)
    if not 0 <= value <= pool.kind.high:
        return False
    members = pool.kind.members(value)
    _hold(pool, members, m)
    return len(members) in sizes and Counter(members) <= Counter(values)


def _opened(
    runner: Runner, argument: ir.Argument, m: Memory
) -> tuple[pools.Pool, list[int], list[int]]:
    parts = pools.split(argument.clauses)
    assert parts
    for _ in runner.rows(parts.before)(m):
        return parts.pool, *contents(runner, parts.pool, m)
    return parts.pool, [], []


def contents(runner: Runner, pool: pools.Pool, m: Memory) -> tuple[list[int], list[int]]:
    """The pool's values, and the sizes that a subset of them may have; both ascending."""
    length, member, allows = map(runner.evaluator.value, (pool.length, pool.member, pool.allows))
    values, sizes = [], []
    for m[pool.var.offset] in range(1, length(m) + 1):
        values.append(int(member(m)))
    for size in range(min(len(values), pool.kind.most) + 1):
        m[pool.size.offset] = size
        if allows(m):
            sizes.append(size)
    return values, sizes


def _hold(pool: pools.Pool, members: Sequence[int], m: Memory) -> None:
    """Leaves the memory as the subset's loops do. The members are ascending."""
    held = [0] * (pool.kind.most - len(members)) + [v + 1 - pool.kind.of.low for v in members]
    for slot, each in zip(pool.slots, held, strict=True):
        m[slot.offset] = each
    m[pool.size.offset], m[pool.number.offset] = len(members), pool.kind.number(members)


def _without(values: Sequence[int], taken: Sequence[int]) -> list[int]:
    return sorted((Counter(values) - Counter(taken)).elements())


def _supersets(values: list[int], sizes: list[int], picked: list[int]) -> Iterator[Values]:
    """The subsets that hold what is picked. The sizes take turns, since rules often ask for one."""
    rest = _without(values, picked)
    turns = [_combinations(rest, 0, size - len(picked)) for size in sizes if size >= len(picked)]
    while turns:
        for turn in turns.copy():
            if (added := next(turn, None)) is None:
                turns.remove(turn)
            else:
                yield tuple(sorted([*picked, *added]))


def _combinations(values: list[int], start: int, size: int) -> Iterator[Values]:
    """Each once, though values may repeat."""
    if not size:
        yield ()
        return
    for i in range(start, len(values) - size + 1):
        if i == start or values[i] != values[i - 1]:
            yield from ((values[i], *rest) for rest in _combinations(values, i + 1, size - 1))
