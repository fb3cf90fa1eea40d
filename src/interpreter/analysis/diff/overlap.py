"""Counts exactly the layouts that two games both allow, and those that only one does.

Entries and values are matched by name. The two games' groups are walked side by side, one entry
at a time, keeping for each pair of places how many beginnings of a layout lead there.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, cast

from interpreter.analysis.setups import Example
from interpreter.diagnostics import error
from interpreter.limits import raise_hint
from interpreter.program import layouts
from interpreter.program import types as t
from interpreter.program.expressions import Var
from interpreter.program.machine import Group, Program

Entry = tuple[str, ...]  # a variable's name, then those of its indices
Chosen = dict[Entry, str]
# How far a group has got: its node, or the values that a shuffle has used; then its next cell; and
# the values that came before their turn, as they do if the two games order their entries unalike.
Cursor = tuple[int | frozenset[str], int, frozenset[tuple[Entry, str]]]
Cursors = tuple[Cursor, ...] | None  # None once the game forbids the layout
BOTH, ONLY_A, ONLY_B = (True, True), (True, False), (False, True)
KINDS = {"both": BOTH, "only_a": ONLY_A, "only_b": ONLY_B}


@dataclass(frozen=True)
class Overlap:
    """`comparable` is False if the games lay out different things, so that no layout is in both."""

    counts: dict[str, int]
    examples: dict[str, Example | None]
    comparable: bool = True
    same_groups: bool = False

    @property
    def equal(self) -> bool:
        return not self.counts["only_a"] and not self.counts["only_b"]

    def to_json(self) -> dict[str, Any]:
        return {**self.counts, "comparable": self.comparable, "examples": self.examples}


class _NamedGroup(NamedTuple):
    group: Group
    entries: tuple[Entry, ...]

    @property
    def start(self) -> Cursor:
        return 0 if self.group.edges else frozenset(), 0, frozenset()


class _Layouts:
    """One game's entries, among the variables that either game constrains."""

    def __init__(self, program: Program, names: list[str]) -> None:
        self.program = program
        self.cells: dict[Entry, tuple[Var, int]] = {}
        self.values: dict[Entry, dict[str, int]] = {}
        self.ranks: dict[Entry, dict[str, int]] = {}
        for variable in (program.variables[name] for name in names):
            kind = cast(t.Scalar, t.innermost(variable.type))
            values = {kind.show(value): value for value in t.values(kind)}
            ranks = {name: k for k, name in enumerate(values)}
            for index, path in enumerate(_paths(variable.type)):
                entry = (variable.name, *path)
                self.cells[entry] = variable.var, index
                self.values[entry], self.ranks[entry] = values, ranks
        entries = {cell: entry for entry, cell in self.cells.items()}
        self.named_groups = [
            _NamedGroup(group, tuple(entries[cell] for cell in group.cells))
            for group in program.layouts.groups
            if len(group.cells) > 1 or group.count < len(group.values[0])
        ]

    def step(
        self,
        named_groups: list[_NamedGroup],
        place: Cursors,
        own: int | None,
        entry: Entry,
        value: str,
    ) -> Cursors:
        """`own` is the number of the entry's group, if it has one."""
        if place is None or value not in self.values[entry]:
            return None
        if own is None:
            return place
        (group, entries), (at, cell, early) = named_groups[own], place[own]
        if isinstance(at, frozenset):
            if value in at:
                return None
            at, cell = at | {value} if cell + 1 < len(entries) else frozenset(), cell + 1
        else:
            waiting = dict([*early, (entry, value)])
            while cell < len(entries) and entries[cell] in waiting:
                at = group.edges[at][self.ranks[entries[cell]][waiting.pop(entries[cell])]]
                cell += 1
                if at < 0:
                    return None
            early = frozenset(waiting.items())
        return *place[:own], (at, cell, early), *place[own + 1 :]

    def layout(self, chosen: Chosen) -> Example:
        return Example(self.program, {self.cells[e]: self.values[e][v] for e, v in chosen.items()})


def _paths(kind: t.Type) -> Iterator[tuple[str, ...]]:
    indices = []
    while isinstance(kind, t.Per):
        indices.append([*map(kind.index.show, t.values(kind.index))])
        kind = kind.of
    return itertools.product(*indices)


def overlap(a: Program, b: Program) -> Overlap:
    names = list(dict.fromkeys(v.name for each in (a, b) for v in each.layouts.variables))
    if not all(_can_lay_out(each, name) for each in (a, b) for name in names):
        return _apart(a, b)
    sides = _Layouts(a, names), _Layouts(b, names)
    if sides[0].cells.keys() != sides[1].cells.keys():
        return _apart(a, b)
    walk = _Walk(sides)
    parts = [walk.part(entries) for entries in _parts(sides)]

    def total(*kinds: tuple[bool, bool]) -> int:
        return math.prod(sum(part[k][0] for k in kinds if k in part) for part in parts)

    counts = {name: total(*{BOTH, kind}) for name, kind in KINDS.items()}
    counts |= {name: counts[name] - counts["both"] for name in ("only_a", "only_b")}
    examples: dict[str, Example | None] = dict.fromkeys(KINDS)
    for name, kind in KINDS.items():
        if counts[name] and names:
            chosen = [(part.get(kind) or part[BOTH])[1] for part in parts]
            examples[name] = sides[kind == ONLY_B].layout({e: c[e] for c in chosen for e in c})
    first, second = ({frozenset(named.entries) for named in side.named_groups} for side in sides)
    return Overlap(counts, examples, same_groups=first == second)


def _can_lay_out(program: Program, name: str) -> bool:
    kind = t.innermost(program.variables[name].type) if name in program.variables else None
    return isinstance(kind, t.Scalar) and t.width(t.plain(kind)) <= program.limits.diagram_steps


def _apart(a: Program, b: Program) -> Overlap:
    counts, examples = {"both": 0}, dict[str, Example | None](both=None)
    for name, program in (("only_a", a), ("only_b", b)):
        counts[name] = layouts.count(program.layouts.groups)
        examples[name] = Example(program, layouts.layout(program.layouts.groups, 0)) or None
    return Overlap(counts, examples, comparable=False)


def _parts(sides: tuple[_Layouts, _Layouts]) -> Iterator[list[Entry]]:
    """Sets of entries that neither game ties to others, each in its widest group's order."""
    named_groups: dict[Entry, list[_NamedGroup]] = {entry: [] for entry in sides[0].cells}
    for named in (*sides[0].named_groups, *sides[1].named_groups):
        for entry in named.entries:
            named_groups[entry].append(named)
    seen: set[Entry] = set()
    for start in named_groups:
        if start in seen:
            continue
        entries, groups = [start], dict[Group, tuple[Entry, ...]]()
        seen.add(start)
        for entry in entries:
            for group, tied in named_groups[entry]:
                if group not in groups:
                    groups[group] = tied
                    entries += [each for each in tied if each not in seen]
                    seen.update(tied)
        widest = max((tied for group, tied in groups.items() if group.edges), key=len, default=())
        yield list(dict.fromkeys([*widest, *entries]))


class _Walk:
    def __init__(self, sides: tuple[_Layouts, _Layouts]) -> None:
        self.sides = sides
        self.steps = 0
        self.group_of = [
            {e: named for named in side.named_groups for e in named.entries} for side in sides
        ]

    def part(self, entries: list[Entry]) -> dict[tuple[bool, bool], tuple[int, Chosen]]:
        """For each of BOTH, ONLY_A and ONLY_B that occurs: how often, and an example."""
        a, b = self.sides
        named_groups = [
            [*{h[e].group: h[e] for e in entries if e in h}.values()] for h in self.group_of
        ]
        owners = [
            {e: n for n, named in enumerate(each) for e in named.entries} for each in named_groups
        ]
        start_a, start_b = (tuple(named.start for named in each) for each in named_groups)
        shuffles_only = not any(named.group.edges for each in named_groups for named in each)
        domains = [*{id(s.values[e]): s.values[e] for s in self.sides for e in entries}.values()]
        # An example is kept as a chain of (value, the values before it).
        layer: dict[tuple[Cursors, Cursors], tuple[int, Any]] = {(start_a, start_b): (1, ())}
        for entry in entries:
            values = list(a.values[entry] | b.values[entry])
            onward: dict[tuple[Cursors, Cursors], tuple[int, Any]] = {}
            for (in_a, in_b), (ways, example) in layer.items():
                self._spend(len(values))
                # Shuffles cannot tell apart two values that are allowed and used in the same ways.
                sets = [*domains, *(each[0] for each in (*(in_a or ()), *(in_b or ())))]
                for value, times in _alike(values, sets if shuffles_only else None):
                    pair = (
                        a.step(named_groups[0], in_a, owners[0].get(entry), entry, value),
                        b.step(named_groups[1], in_b, owners[1].get(entry), entry, value),
                    )
                    if pair != (None, None):
                        before, first = onward.get(pair, (0, (value, example)))
                        onward[pair] = before + ways * times, first
            layer = onward
        found = {}
        for (in_a, in_b), (ways, example) in layer.items():
            chosen = {}
            for entry in reversed(entries):
                chosen[entry], example = example
            found[in_a is not None, in_b is not None] = ways, chosen
        return found

    def _spend(self, steps: int) -> None:
        self.steps += steps
        a, b = (side.program for side in self.sides)
        if self.steps > (limit := a.limits.diagram_steps):
            rule = (*b.layouts.constraints, *a.layouts.constraints)[0]
            message = f"comparing the two games' layouts takes more than {limit:,} steps"
            raise error(rule.span, message, raise_hint("diagram_steps"))


def _alike(values: list[str], sets: list[Any] | None) -> list[tuple[str, int]]:
    """One value for each way of being in or out of the sets, and how many it stands for."""
    kinds: dict[object, list[str]] = {}
    for value in values:
        kinds.setdefault(tuple(value in each for each in sets) if sets else value, []).append(value)
    return [(each[0], len(each)) for each in kinds.values()]
