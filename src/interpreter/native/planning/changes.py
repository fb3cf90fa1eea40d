"""Kernel: proposes changes to a candidate's guesses.

`shuffle` is blind, and as likely to propose the way back, which fair sampling needs. `mend` follows
the clues of a mismatch. Both favour the latest guesses, then the first, and those that it has been
of use to change.
"""

from __future__ import annotations

from interpreter.native.llvm.structs import Struct, Words, bit_length, copy, size_of
from interpreter.native.planning.board import HIDDEN, NUMBERS, Board, Luck, Move, joined
from interpreter.native.planning.candidates import Candidate, Step
from interpreter.native.planning.history import History, Sighting
from interpreter.native.planning.mismatch import Clue, Judge

MOST_EDITS = 32
NONE, NEVER = -1, 1 << 40  # in place of a step
FEW = 8  # guesses, among which all are as likely to be picked
SHOWN = 512  # places in a hash table
TRIES = 48  # to pick a step
WARM, COLDEST = (
    8,
    400,
)  # so many failures halve the odds that a step is picked; and the most counted
NEAR = 256  # guesses to go through for a value


class Changes(Struct):
    board: Board
    history: History
    luck: Luck
    of: Candidate
    start: int  # the first step that differs
    count: int
    places: Words  # these steps get these moves; or a fresh one, if the kind is `NONE`
    moves: Words
    fresh_from: int  # the guesses from this step on are made afresh, up to this sighting
    fresh_to: int
    sort: int  # in all guesses from `start`, these two values change places
    one: int
    other: int
    is_loose: bool  # a seat's move is made afresh if the number of its alternatives has changed
    guess: Move
    families: int  # a bit for each that has had a guess
    shown: Words  # for each value, the last sighting that showed it
    spares_shown: bool  # guesses whose value has been shown since are taken to be settled

    def begin(self, candidate: Candidate) -> None:
        self.of, self.start, self.count, self.sort = candidate, candidate.length, 0, NONE
        self.fresh_from, self.fresh_to, self.is_loose, self.spares_shown = 0, 0, False, False

    def apply(self, i: int) -> Move:
        """What step i is to be now, or nothing if it is to be made afresh."""
        board, step, width = self.board, self.of.step(i), self.board.rules.width
        if not step.is_sure and i >= self.fresh_from and step.sighting < self.fresh_to:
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

    def are_done(self, i: int) -> bool:
        """Whether all lie before step i."""
        for n in range(self.count):
            if self.places[n] >= i:
                return False
        return self.sort == NONE and self.fresh_to <= self.of.step(i).sighting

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

    def last_shown(self, sort: int, value: int) -> Words:
        return self.shown + joined(sort, value) % SHOWN

    def note_shown(self, judge: Judge, number: int) -> None:
        board, rules, sighting = self.board, self.board.rules, self.history.sightings[number]
        for n in range(sighting.told_count):
            move = board.told(sighting.told, n).move
            for j in range(rules.width - 1):
                self.last_shown(board.sort(move, j), move.values[j])[0] = number
        judge.turn_to(number)
        for n in range(sighting.change_count):
            cell = sighting.changes[2 * n]
            sort, member = rules.cell_sorts[cell], rules.cell_members[cell]
            if judge.view[cell] > 0 if member != HIDDEN else sort != NUMBERS:
                self.last_shown(sort, judge.view[cell] if member == HIDDEN else member)[0] = number

    def is_settled(self, step: Step, move: Move) -> bool:
        return self.last_shown(self.board.sort(move, 0), move.values[0])[0] >= step.sighting

    def is_warm(self, i: int) -> bool:
        if self.spares_shown and self.is_settled(self.of.step(i), self.of.step(i).move):
            return False
        failures = self.failures(self.of.step(i))
        return not failures or self.of.guesses <= FEW or self.luck.below(WARM + failures[0]) < WARM

    def reach(self, count: int) -> int:
        """A number below `count`, of any number of digits as likely as another."""
        return self.luck.below(min(count, FEW << self.luck.below(bit_length(count))))

    def pick(self, sort: int) -> int:
        """A guess with a value of that sort. For `NONE`, each family may get an equal chance."""
        count, luck, family = self.of.guesses, self.luck, NONE
        if sort == NONE and count > FEW and luck.one_in(2):
            family = luck.below(bit_length(self.families))
            while not self.families >> family & 1:
                family = luck.below(bit_length(self.families))
        is_early = luck.one_in(16)
        for tried in range(min(TRIES, 4 * count)):
            n = self.reach(count)
            self.board.work += tried % 8 == 7
            i = self.of.guess(n if is_early or tried >= TRIES // 2 else count - 1 - n)
            is_akin = family == NONE or self.of.step(i).family() == family
            has_sort = sort == NONE or self.argument(i, sort, HIDDEN) != NONE
            if is_akin and has_sort and self.is_warm(i):
                return i
        return NONE

    def pick_near(self, i: int, sort: int) -> int:
        count, n = self.of.guesses, self.of.step(i).guesses - 1
        for _ in range(min(TRIES, 4 * count - 4)):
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
                if self.luck.one_in(2):
                    break
            passed += found != NONE
            i -= 1
        self.board.work += (self.of.length - i) // 64
        return found

    # Proposals

    def shuffle(self) -> None:
        luck, way = self.luck, self.luck.below(8)
        self.spares_shown = way >= 4 and luck.one_in(2)
        i = self.pick(NONE)
        if i == NONE:
            return
        self.is_loose, move = luck.one_in(2), self.of.step(i).move
        at = luck.below(self.board.rules.width - 1)
        while at and self.board.sort(move, at) < 0:
            at = luck.below(at)
        sort = self.board.sort(move, at)
        j = self.pick_near(i, sort) if way >= 4 and sort >= 0 else NONE
        if j != NONE:
            self.swap(i, at, j, self.argument(j, sort, HIDDEN), way >= 6)
            for n in range(self.count if self.spares_shown else 0):  # or there is no way back
                if self.is_settled(self.of.step(self.places[n]), self.edit(self.places[n])):
                    self.begin(self.of)
                    return
        elif way < 4:
            self.edit(i).kind = NONE
            if way >= 2:
                first = self.of.step(i).sighting
                self.refresh(
                    i, NEVER if way == 3 else first + 1 + self.reach(self.of.seen + 1 - first)
                )

    def swap(self, i: int, at: int, j: int, to: int, is_throughout: bool) -> None:
        move = self.of.step(i).move
        one, other = move.values[at], self.of.step(j).move.values[to]
        if one != other:
            self.edit(i).values[at], self.edit(j).values[to] = other, one
            if is_throughout:
                self.swap_throughout(self.board.sort(move, at), one, other)

    def swap_throughout(self, sort: int, one: int, other: int) -> None:
        self.sort, self.one, self.other = sort, one, other
        if self.luck.one_in(2):  # back to where the two were dealt, perhaps
            self.start = max(0, self.start - self.luck.below(NEAR // 4))

    def mend(self, sighting: int) -> None:
        luck, mismatch = self.luck, self.of.mismatch
        if luck.one_in(4):
            self.reveal(self.history.sightings[sighting])
        if luck.one_in(8):
            for n in range(mismatch.count):
                if mismatch.clue(n).is_missing:
                    self.plant(mismatch.clue(n))
        while self.start == self.of.length or luck.one_in(4):
            way = luck.below(16)
            if way == 0 or not self.of.guesses:
                self.start_again(sighting)
                return
            if way < 5 or not mismatch.count:
                self.shuffle()
                continue
            clue, self.spares_shown = mismatch.clue(luck.below(mismatch.count)), luck.one_in(2)
            if clue.is_missing and way < 13:
                self.plant(clue)
            else:
                self.uproot(clue, mismatch.clue(luck.below(mismatch.count)))

    def start_again(self, sighting: int) -> None:
        """From the last sighting that fits."""
        i = self.of.length
        while i and self.of.step(i - 1).sighting == sighting:
            i -= 1
        self.refresh(i, NEVER)

    def reveal(self, sighting: Sighting) -> None:
        """A move that is told only now may be one that its seat sealed a little earlier."""
        board = self.board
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
        if other.sort == clue.sort and other.is_missing and self.luck.one_in(2):
            self.exchange(i, self.argument(i, clue.sort, clue.value), other)
            return
        j = self.pick_near(i, clue.sort) if self.luck.one_in(2) else NONE
        if j != NONE:
            at, to = self.argument(i, clue.sort, clue.value), self.argument(j, clue.sort, HIDDEN)
            self.swap(i, at, j, to, self.luck.one_in(2))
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
            self.swap_throughout(clue.sort, old, clue.value)


def new_changes(board: Board, history: History, luck: Luck) -> Changes:
    changes, width = Changes(board.take(size_of(Changes))), board.rules.width
    changes.board, changes.history, changes.luck = board, history, luck
    changes.places, changes.moves = board.take(MOST_EDITS), board.take(MOST_EDITS * width)
    changes.guess, changes.shown = Move(board.take(width)), board.take(SHOWN)
    return changes
