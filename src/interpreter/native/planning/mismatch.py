"""Kernel: how far a step is from a sighting, and which values are to blame."""

from __future__ import annotations

from interpreter.native.llvm.structs import Struct, Words, bit_length, copy, size_of
from interpreter.native.planning.board import HIDDEN, NUMBERS, Board, Move, Spot, Told
from interpreter.native.planning.history import History, Sighting

MOST_CLUES = 24
IN_THE_WAY = 3  # offers to blame for a move that is illegal
WRONG_ITEM, WRONG_EVENT, ILLEGAL, DEAD_END = 16, 64, 1 << 12, 1 << 40  # distances


class Clue(Struct):
    sort: int
    value: int
    is_missing: bool  # or else it showed up where it should not


class Mismatch(Struct):
    distance: int
    count: int
    clues: Words

    def clue(self, i: int) -> Clue:
        return Clue(self.clues + i * size_of(Clue))

    def reset(self, distance: int) -> None:
        self.distance, self.count = distance, 0

    def become(self, other: Mismatch) -> None:
        self.distance, self.count = other.distance, other.count
        copy(self.clues, other.clues, other.count * size_of(Clue))

    def blame(self, sort: int, value: int, is_missing: bool) -> None:
        if self.count < MOST_CLUES and sort >= 0 and value > HIDDEN:
            clue = self.clue(self.count)
            clue.sort, clue.value, clue.is_missing = sort, value, is_missing
            self.count += 1

    def add(self, sort: int, wanted: int, found: int) -> None:
        if sort == NUMBERS and min(wanted, found) > HIDDEN:
            self.distance += 2 + 2 * bit_length(max(wanted - found, found - wanted))
        else:
            self.distance += WRONG_ITEM
        self.blame(sort, wanted, True)
        self.blame(sort, found, False)


def new_mismatch(board: Board) -> Mismatch:
    mismatch = Mismatch(board.take(size_of(Mismatch)))
    mismatch.clues = board.take(MOST_CLUES * size_of(Clue))
    return mismatch


class Judge(Struct):
    """`view` is that of the last of the first `seen` sightings. It writes `found`."""

    board: Board
    history: History
    view: Words
    seen: int
    found: Mismatch

    def turn_to(self, number: int) -> None:
        while self.seen != number + 1:
            is_onward = self.seen <= number
            sighting = self.history.sightings[self.seen if is_onward else self.seen - 1]
            for i in range(sighting.change_count):
                self.view[sighting.changes[2 * i]] ^= sighting.changes[2 * i + 1]
            self.seen += 1 if is_onward else -1

    def compare(self, spot: Spot, number: int) -> int:
        """The board has just looked at the spot. Gives the distance between the views alone."""
        board, rules, found = self.board, self.board.rules, self.found
        self.turn_to(number)
        found.reset(0)
        self.compare_events(spot, self.history.sightings[number])
        of_events = found.distance
        for i in range(rules.view_size):
            wanted, shown, member = self.view[i], board.view[i], rules.cell_members[i]
            if wanted == shown:
                continue
            if member == HIDDEN:
                found.add(rules.cell_sorts[i], wanted, shown)
            else:
                wanted, shown = max(wanted, 0), max(shown, 0)
                found.distance += WRONG_ITEM * max(1, max(wanted - shown, shown - wanted))
                found.blame(rules.cell_sorts[i], member, wanted > shown)
        return found.distance - of_events

    def compare_events(self, spot: Spot, sighting: Sighting) -> None:
        board, seat, n = self.board, self.history.seat, 0
        for each in range(spot.told_count):
            told = board.told(spot.told, each)
            if not told.hearers >> seat & 1:
                continue
            wanted = board.told(sighting.told, n) if n < sighting.told_count else Told(0)
            if wanted and wanted.move.kind == told.move.kind and wanted.mover == told.mover:
                self.compare_values(wanted.move, told.move)
            else:
                self.found.distance += WRONG_EVENT
                if wanted:
                    self.compare_values(wanted.move, Move(0))
            n += 1
        for each in range(n, sighting.told_count):
            self.found.distance += WRONG_EVENT
            self.compare_values(board.told(sighting.told, each).move, Move(0))

    def compare_values(self, wanted: Move, shown: Move) -> None:
        """With nothing `shown`, all are missing."""
        board, found = self.board, self.found
        for i in range(board.rules.width - 1):
            sort, value = board.sort(wanted, i), wanted.values[i]
            other = shown.values[i] if shown and value != HIDDEN else HIDDEN
            if sort < 0 or value == other:
                continue
            subsets = board.rules.subsets[sort]
            if not subsets:
                found.add(sort, value, other)
                continue
            found.distance += 1
            last, run = HIDDEN, 0
            for slot in range(subsets.most):
                member = board.member(subsets, value, slot)
                last, run = member, run + 1 if member == last else 1
                if member != HIDDEN and (not shown or run > board.copies(subsets, other, member)):
                    found.distance += WRONG_ITEM
                    found.blame(subsets.sort, member, True)

    def refuse(self, spot: Spot, heard: Move) -> None:
        """For a move that was heard, but is not on offer: how near the nearest offer comes.

        The offers themselves may be in its way, as where one must follow suit. So fewer are better.
        """
        board, found, nearest, least = self.board, self.found, Move(0), DEAD_END
        for i in range(spot.count):
            move = board.offer(spot, i).move
            if move.kind == heard.kind:
                found.reset(0)
                self.compare_values(heard, move)
                if found.distance < least:
                    nearest, least = move, found.distance
        found.reset(ILLEGAL)
        self.compare_values(heard, nearest)
        distance = found.distance + min(spot.count, WRONG_ITEM)
        if nearest and board.rules.width > 2:  # the values that it shares may be the ones at fault
            self.compare_values(heard, Move(0))
        for i in range(min(spot.count, IN_THE_WAY)):
            move = board.offer(spot, i).move
            found.blame(board.sort(move, 0), move.values[0], False)
        found.distance = distance
