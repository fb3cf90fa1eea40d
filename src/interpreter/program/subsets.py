"""A choice of several values as one number, so that it is an argument like any other.

Subsets are numbered by size, and then in dictionary order; a value may occur more than once. The
numbers depend only on the kind of value, and neither on what is at hand nor on the largest size.

Write a subset as `most` *slots* in ascending order: 0 for an empty one, and from 1 for the values.
Each slot has a *table* of how many subsets come later on its account, and those counts add up.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from math import comb
from operator import neg

from interpreter.program import types as t

EMPTY, JOINER = "none", "+"


@dataclass(frozen=True)
class Subsets(t.Number):
    of: t.Plain = t.BOOL
    most: int = 1

    @classmethod
    def up_to(cls, most: int, of: t.Plain) -> Subsets:
        return cls(0, comb(t.width(of) + most, most) - 1, of, most)

    def __str__(self) -> str:
        return "several things"

    @cached_property
    def tables(self) -> list[list[int]]:
        """For each slot, by what it holds."""
        kinds = t.width(self.of)
        return [
            [comb(kinds - held + left - 1, left) for held in range(kinds + 1)]
            for left in range(self.most, 0, -1)
        ]

    def number(self, members: Iterable[int]) -> int:
        held = sorted(member - self.of.low + 1 for member in members)
        slots = [0] * (self.most - len(held)) + held
        return self.high - sum(row[each] for row, each in zip(self.tables, slots, strict=True))

    def members(self, value: int) -> list[int]:
        """Ascending."""
        later, found = self.high - value, []
        for row in self.tables:
            held = bisect_left(row, -later, key=neg)  # the first whose count is no greater
            later -= row[held]
            if held:
                found.append(held - 1 + self.of.low)
        return found

    def show(self, value: int) -> str:
        return JOINER.join(map(self.of.show, self.members(value))) or EMPTY

    def read(self, text: str) -> int | None:
        """The subset that is written so, in any order and letter case."""
        named = {self.of.show(value): value for value in t.values(self.of)}
        named = {name.casefold(): value for name, value in named.items()} | named
        words = [] if text.casefold() == EMPTY else text.split(JOINER)
        with suppress(KeyError):
            members = [named[word if word in named else word.casefold()] for word in words]
            return self.number(members) if len(members) <= self.most else None
        return None
