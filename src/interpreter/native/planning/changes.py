"""Kernel: proposes changes to a candidate's guesses.

`shuffle` is blind, and as likely to propose the way back, which fair sampling needs. `mend` follows
the clues of a mismatch. Both favour late guesses, and those that it has been of use to change.
"""

from __future__ import annotations

from interpreter.native.planning.board import HIDDEN, Board, Luck, Move
from interpreter.native.planning.candidates import Candidate, Step
from interpreter.native.planning.history import History
from interpreter.native.planning.mismatch import Clue
from interpreter.native.records import Record, Words, bit_length, copy, size_of

MOST_EDITS = 32
NONE, NEVER = -1, 1 << 40  # in place of a step
TRIES = 24  # to pick a step
WARM, COLDEST = (
    8,
    400,
)  # so many failures halve the odds that a step is picked; and the most counted
NEAR = 256  # guesses to go through for a value


class Changes(Record):
    board: Board
    history: History
    luck: Luck
    of: Candidate
    start: int  # the first step that differs
    count: int
    places: Words  # these steps get these moves; or a fresh one, if the kind is `NONE`
    moves: Words
    fresh_from: int  # all the guesses in this range are made afresh
    fresh_to: int
    sort: int  # in all guesses from `start`, these two values change places
    one: int
    other: int
    is_loose: bool  # a seat's move is made afresh if the number of its alternatives has changed
    guess: Move

    def begin(self, candidate: Candidate) -> None:
        self.of, self.start, self.count, self.sort = candidate, candidate.length, 0, NONE
        self.fresh_from, self.fresh_to, self.is_loose = 0, 0, False

    def apply(self, i: int) -> Move:
        """What step i is to be now, or nothing if it is to be made afresh."""
        board, step, width = self.board, self.of.step(i), self.board.rules.width
        if not step.is_sure and self.fresh_from <= i < self.fresh_to:
            return Move(0)
        if not step.is_guess:
            return step.move
        for n in range(self.count):
            if self.places[n] == i:
                move = Move(self.moves + n * width)
                return Move(0) if move.kind == NONE else move
        if self.sort == NONE:
            return step.move
        copy(self.guess, step.move, width)
        for j in range(width - 1):
            value = step.move.values[j]
            if board.sort(step.move, j) == self.sort and (value == self.one or value == self.other):
                self.guess.values[j] = self.one ^ self.other ^ value
        return self.guess

    def edit(self, i: int) -> Move:
        width, n = self.board.rules.width, 0
        while n < self.count and self.places[n] != i:
            n += 1
        move = Move(self.moves + n * width)
        if n == self.count:
            copy(move, self.of.step(i).move, width)
            self.places[n], self.count = i, min(n + 1, MOST_EDITS - 1)
        self.start = min(self.start, i)
        return move

    def refresh(self, first: int, end: int) -> None:
        self.fresh_from, self.fresh_to, self.start = first, end, min(self.start, first)

    # Picking steps

    def failures(self, step: Step) -> Words:
        sighting = self.history.sightings[step.sighting]
        return sighting.failures + step.place % sighting.length if sighting.length else Words(0)

    def learn(self, was_of_use: bool) -> None:
        for n in range(self.count):
            failures = self.failures(self.of.step(self.places[n]))
            if failures:
                failures[0] = failures[0] // 4 if was_of_use else min(failures[0] + 1, COLDEST)

    def is_warm(self, i: int) -> bool:
        failures = self.failures(self.of.step(i))
        return not failures or self.luck.below(WARM + failures[0]) < WARM

    def reach(self, count: int) -> int:
        """A number below `count`, of any number of digits as likely as another."""
        return self.luck.below(min(count, 4 << self.luck.below(bit_length(count))))

    def pick(self, sort: int) -> int:
        """A guess with a value of that sort, unless it is `NONE`."""
        count = self.of.guesses()
        for _ in range(TRIES if count else 0):
            i = self.of.guess(count - 1 - self.reach(count))
            if (sort == NONE or self.argument(i, sort, HIDDEN) != NONE) and self.is_warm(i):
                return i
        return NONE

    def pick_near(self, i: int, sort: int) -> int:
        count, n = self.of.guesses(), self.of.step(i).guesses - 1
        for _ in range(TRIES):
            away = 1 + self.reach(count)
            other = n + away if self.luck.one_in(2) else n - away
            if 0 <= other < count:
                j = self.of.guess(other)
                if self.argument(j, sort, HIDDEN) != NONE and self.is_warm(j):
                    return j
        return NONE

    def argument(self, i: int, sort: int, value: int) -> int:
        """Where a step has this value of this sort; or any value, for `HIDDEN`."""
        move, found, count = self.of.step(i).move, NONE, 0
        for j in range(self.board.rules.width - 1):
            if self.board.sort(move, j) == sort and (value == HIDDEN or move.values[j] == value):
                count += 1
                if count == 1 or self.luck.one_in(count):
                    found = j
        return found

    def holder(self, clue: Clue) -> int:
        """A guess that has the clue's value. It is likely to be the latest."""
        found, i, passed = NONE, self.of.length - 1, 0
        while i >= 0 and (found == NONE or passed < NEAR):
            step = self.of.step(i)
            if step.is_guess and self.argument(i, clue.sort, clue.value) != NONE:
                found = i
                if self.luck.one_in(2) and self.is_warm(i):
                    break
            passed += found != NONE
            i -= 1
        return found

    # Proposals

    def shuffle(self) -> None:
        i, luck = self.pick(NONE), self.luck
        if i == NONE:
            return
        self.is_loose = luck.one_in(2)
        way, move = luck.below(8), self.of.step(i).move
        at = luck.below(self.board.rules.width - 1)
        while at and self.board.sort(move, at) < 0:
            at = luck.below(at)
        sort = self.board.sort(move, at)
        j = self.pick_near(i, sort) if way >= 4 and sort >= 0 else NONE
        if j != NONE:
            other = self.argument(j, sort, HIDDEN)
            one, two = move.values[at], self.of.step(j).move.values[other]
            if one != two:
                self.edit(i).values[at], self.edit(j).values[other] = two, one
                if way >= 6:
                    self.sort, self.one, self.other = sort, one, two
        else:
            self.edit(i).kind = NONE
            if way >= 2:
                self.refresh(i, NEVER if way == 3 else i + 2 + self.reach(self.of.length - i))

    def mend(self) -> None:
        luck, mismatch = self.luck, self.of.mismatch
        if luck.one_in(4):
            self.reveal()
        if luck.one_in(8):
            for n in range(mismatch.count):
                if mismatch.clue(n).is_missing:
                    self.plant(mismatch.clue(n))
        while self.start == self.of.length or luck.one_in(4):
            way = luck.below(16)
            if way == 0 or not self.of.guesses():
                self.start_again()
                return
            if way < 4 or not mismatch.count:
                self.shuffle()
                continue
            clue = mismatch.clue(luck.below(mismatch.count))
            if clue.is_missing and way < 13:
                self.plant(clue)
            else:
                self.uproot(clue, mismatch.clue(luck.below(mismatch.count)))

    def start_again(self) -> None:
        """From the last sighting that fits."""
        i = self.of.length
        while i and self.of.step(i - 1).sighting == self.of.seen:
            i -= 1
        self.refresh(i, NEVER)

    def reveal(self) -> None:
        """A move that is told only now may be one that its seat sealed a little earlier."""
        board, sighting = self.board, self.history.sightings[self.of.seen]
        for n in range(sighting.told_count):
            told, i = board.told(sighting.told, n), self.of.length - 1
            while told.mover >= 0 and i >= max(0, self.of.length - board.rules.players):
                step = self.of.step(i)
                if step.actor == told.mover and step.is_guess:
                    move = self.edit(i)
                    move.kind = told.move.kind
                    for j in range(board.rules.width - 1):
                        if told.move.values[j] != HIDDEN:
                            move.values[j] = told.move.values[j]
                    break
                i -= 1

    def plant(self, clue: Clue) -> None:
        """Gives a guess the clue's value, mostly in exchange with one that has it."""
        i = self.pick(clue.sort)
        if i != NONE:
            at = self.argument(i, clue.sort, HIDDEN)
            self.exchange(i, at, clue)

    def uproot(self, clue: Clue, other: Clue) -> None:
        """Takes the clue's value from a guess that has it."""
        i = self.holder(clue)
        if i == NONE:
            return
        if other.sort == clue.sort and other.value != clue.value and not self.luck.one_in(4):
            self.exchange(i, self.argument(i, clue.sort, clue.value), other)
        else:
            self.edit(i).kind = NONE

    def exchange(self, i: int, at: int, clue: Clue) -> None:
        old, j = self.of.step(i).move.values[at], NONE
        if old == clue.value:
            return
        if not self.luck.one_in(3):
            j = self.holder(clue)
        self.edit(i).values[at] = clue.value
        if j != NONE:
            self.edit(j).values[self.argument(j, clue.sort, clue.value)] = old
        if self.luck.one_in(3):
            self.sort, self.one, self.other = clue.sort, old, clue.value


def new_changes(board: Board, history: History, luck: Luck) -> Changes:
    changes, width = Changes(board.take(size_of(Changes))), board.rules.width
    changes.board, changes.history, changes.luck = board, history, luck
    changes.places, changes.moves = board.take(MOST_EDITS), board.take(MOST_EDITS * width)
    changes.guess = Move(board.take(width))
    return changes
