"""Kernel: a candidate is a whole game so far, with a guess for each step that the seat missed."""

from __future__ import annotations

from interpreter.native.llvm.structs import Inline, Struct, Words, copy, size_of
from interpreter.native.planning.board import CHANCE, Board, Move, Position
from interpreter.native.planning.mismatch import Mismatch, new_mismatch


class Step(Struct):
    sighting: int  # the one that it gives, or the next if it is silent
    place: int  # among the steps since the sighting before
    picks: int  # of racers, in an unbroken run of silent steps
    actor: int
    odds: float
    evidence: float  # the odds of as much of it as the seat has seen
    is_sure: bool
    is_resort: bool  # a silent outcome, taken since those that show did not fit
    is_guess: bool  # it is not sure, and had alternatives
    guesses: int  # these two count up to and including this step
    flaws: int
    lasting: int  # see `Fitter`
    view: int  # after it
    move: Inline[Move]

    def family(self) -> int:
        """All seats' moves are one, and the draws of each sort another."""
        return 1 + self.move.kind % 63 if self.actor == CHANCE else 0


class Candidate(Struct):
    """It has passed `seen` sightings. `mismatch` is why it got no further, or one of its flaws."""

    seen: int
    length: int
    guesses: int
    flaws: int
    debt: int  # the stirs that it needs to be a fair sample again
    room: int
    step_size: int
    spacing: int  # steps between snapshots
    board: Board
    steps: Words
    snapshots: Words
    now: Position
    mismatch: Mismatch

    def step(self, i: int) -> Step:
        return Step(self.steps + i * self.step_size)

    def snapshot(self, i: int) -> Position:
        """The last that was taken before step i."""
        return Position(self.snapshots + i // self.spacing * self.board.rules.position_size)

    def view(self) -> int:
        return self.step(self.length - 1).view if self.length else 0

    def guess(self, n: int) -> int:
        """Where the nth guess is, from 0."""
        low, high = 0, self.length - 1
        while low < high:
            middle = (low + high) // 2
            if self.step(middle).guesses > n:
                high = middle
            else:
                low = middle + 1
        return low

    def make_room(self, length: int) -> bool:
        if length <= self.room:
            return True
        room, size = 2 * length + self.spacing, self.board.rules.position_size
        steps = self.board.reserve(room * self.step_size + (room // self.spacing + 1) * size)
        if not steps:
            return False
        snapshots = steps + room * self.step_size
        if self.room:
            copy(steps, self.steps, self.room * self.step_size)
            copy(snapshots, self.snapshots, (self.room // self.spacing + 1) * size)
        self.steps, self.snapshots, self.room = steps, snapshots, room
        return True

    def splice(self, other: Candidate, start: int) -> None:
        """Takes the other's steps from `start` on, and keeps any that lie beyond them."""
        copy(self.step(start), other.step(start), (other.length - start) * self.step_size)
        later, count = start + self.spacing, other.length // self.spacing - start // self.spacing
        copy(self.snapshot(later), other.snapshot(later), count * self.board.rules.position_size)

    def become(self, other: Candidate, start: int) -> None:
        """The two already agree before step `start`."""
        if not self.make_room(other.length):
            return
        self.splice(other, start)
        self.board.keep(self.now, other.now)
        self.mismatch.become(other.mismatch)
        self.seen, self.length = other.seen, other.length
        self.guesses, self.flaws = other.guesses, other.flaws


def new_candidate(board: Board, first: Position) -> Candidate:
    candidate, rules = Candidate(board.take(size_of(Candidate))), board.rules
    candidate.board, candidate.seen, candidate.mismatch = board, 1, new_mismatch(board)
    candidate.step_size = size_of(Step) + rules.width
    candidate.spacing = max(4, rules.position_size // 16)
    candidate.now = Position(board.take(rules.position_size))
    candidate.make_room(2)
    board.keep(candidate.now, first)
    board.keep(candidate.snapshot(0), first)
    return candidate
