"""Kernel: a liking for each move, learned by playing the rules against itself, and play by it.

A move's *traits* are its action, and each item that it names. Its liking is the sum of theirs,
which depend only on the seat and on how late it is: so habits know no secret. A seat picks by the
softmax of the likings. Learning is policy gradient with an entropy bonus, so a liking comes to be
the move's advantage over `WARMTH`.
"""

from __future__ import annotations

from interpreter.native.llvm.structs import Inline, Row, Struct, Words, size_of
from interpreter.native.planning.board import CHANCE, Ban, Board, Luck, Move, Position, Spot, joined

WARMTH = 0.04  # in wins
CAUTION = 200.0  # the evidence that a weight starts with
MEMORY = 0.1  # how much of its evidence a weight keeps, since play changes as it learns
OWN = 0.25  # how readily a seat comes to differ from the others
WHIM = 0.12  # the odds of a move at random, in practice and in the tree
SPAN = 512  # the most traits for one argument
TERMS = 3  # a trait's weights for any time, for late, and for the very end; each seat's follow
MOST_NOTES = 2**16
LEAST_STEPS, PATIENCE = 200, 3.0  # habits may go round in circles: so many usual games at most
LONGEST = 10_000.0  # steps of the first game of practice, before any is usual


class Lore(Struct):
    """All that practice leaves. Any number of searches may read it at once."""

    length: float  # of a usual game
    weights: Inline[Row[float]]


class Note(Struct):
    """A trait that was on offer in practice."""

    trait: int
    seat: int
    time: float
    pull: float  # 1 if it was taken, less the odds of that
    excess: float  # the liking of the move taken, above the mean


class Habits(Struct):
    board: Board
    lore: Lore
    focus: float  # below 1, it tries more of what it dislikes
    chance: Luck
    luck: Luck
    here: Spot
    there: Spot
    traits: Words  # of the move last looked at
    likings: Row[float]  # this and the next are by offer
    odds: Row[float]
    evidence: Row[float]  # by weight. This and the rest are for practice only
    places: Words  # by trait: its latest note
    notes: Words
    note_count: int

    def find_traits(self, move: Move) -> int:
        """Gives their number."""
        rules, count = self.board.rules, 1
        row = move.kind * rules.width
        self.traits[0] = move.kind
        for i in range(rules.width - 1):
            sort, first, span = rules.sorts[row + i], rules.traits[row + i], rules.spans[row + i]
            if sort < 0:
                break
            subsets = rules.subsets[sort]
            if not subsets:
                self.traits[count] = first + (move.values[i] + (1 << 62)) % span
                count += 1
                continue
            later = subsets.high - move.values[i]
            for slot in range(subsets.most):
                table, held = subsets.tables + slot * (subsets.kinds + 1), 0
                while table[held] > later:
                    held += 1
                later -= table[held]
                if held:
                    self.traits[count] = first + held % span
                    count += 1
        return count

    def time(self, position: Position) -> float:
        """From -1 at the start to 1 at the usual end."""
        return min(1.0, 2 * position.length / self.lore.length - 1)

    def liking(self, move: Move, seat: int, time: float) -> float:
        size, end, liking = TERMS + self.board.rules.players, ending(time), 0.0
        for i in range(self.find_traits(move)):
            own = self.lore.weights + self.traits[i] * size
            liking += own[0] + own[1] * time + own[2] * end + own[TERMS + seat]
        return liking

    def weigh(self, spot: Spot, ban: Ban) -> float:
        """Writes `odds`, and gives their sum."""
        board, seat, time = self.board, spot.position.actor, self.time(spot.position)
        is_bound, most, total = bool(ban) and ban.seat == seat, -1e300, 0.0
        for i in range(spot.count):
            move = board.offer(spot, i).move
            is_banned = is_bound and board.forbids(ban, move)
            self.likings[i] = -1e9 if is_banned else self.liking(move, seat, time)
            most = max(most, self.likings[i])
        for i in range(spot.count):
            self.odds[i] = fading(self.focus * (most - self.likings[i]))
            if self.notes:
                self.odds[i] += WHIM / spot.count
            total += self.odds[i]
        return total

    def pick(self, spot: Spot, ban: Ban) -> int:
        total = self.weigh(spot, ban)
        left, picked = self.luck.fraction() * total, 0
        while picked < spot.count - 1 and left >= self.odds[picked]:
            left -= self.odds[picked]
            picked += 1
        if self.notes:
            self.note(spot, picked, total)
        return picked

    def play(self, position: Position, seed: int, ban: Ban) -> Position:
        """As a rule, to the end."""
        board = self.board
        self.chance.state, self.luck.state, self.note_count = seed, joined(seed, 1), 0
        board.step(position, Move(0), self.here)
        last = position.length + LEAST_STEPS + PATIENCE * self.lore.length
        while self.here.position.actor >= CHANCE and self.here.position.length < last:
            here = self.here
            if here.position.actor == CHANCE:
                offer = board.pick(here, self.chance)
            else:
                offer = board.offer(here, self.pick(here, ban) if here.count > 1 else 0)
            board.step(here.position, offer.move, self.there)
            self.here, self.there = self.there, here
        return self.here.position

    # Practice

    def begin_practice(self) -> None:
        board = self.board
        self.evidence = Row[float](
            board.take(board.rules.trait_count * (TERMS + board.rules.players))
        )
        self.places = board.take(board.rules.trait_count)
        self.notes, self.lore.length = board.reserve(MOST_NOTES * size_of(Note)), LONGEST

    def note(self, spot: Spot, picked: int, total: float) -> None:
        excess, time = self.likings[picked], self.time(spot.position)
        for i in range(spot.count):
            excess -= self.likings[i] * self.odds[i] / total
        first = self.note_count
        for i in range(spot.count):
            for n in range(self.find_traits(self.board.offer(spot, i).move)):
                at = self.places[self.traits[n]]
                note = Note(self.notes + at * size_of(Note))
                if not first <= at < self.note_count or note.trait != self.traits[n]:
                    if self.note_count == MOST_NOTES:
                        self.note_count = first
                        return
                    self.places[self.traits[n]] = self.note_count
                    note = Note(self.notes + self.note_count * size_of(Note))
                    note.trait, note.seat, note.pull = self.traits[n], spot.position.actor, 0.0
                    note.time, note.excess = time, excess
                    self.note_count += 1
                note.pull += (i == picked) - self.odds[i] / total

    def learn(self, gains: Row[float]) -> None:
        """From the game just played, in which each seat did so much better than usual."""
        size = TERMS + self.board.rules.players
        for i in range(self.note_count):
            note = Note(self.notes + i * size_of(Note))
            first, surprise = note.trait * size, gains[note.seat] / WARMTH - note.excess
            self.adjust(first, note.pull, surprise)
            self.adjust(first + 1, note.pull * note.time, surprise)
            self.adjust(first + 2, note.pull * ending(note.time), surprise)
            self.adjust(first + TERMS + note.seat, note.pull, surprise * OWN)

    def adjust(self, weight: int, pull: float, surprise: float) -> None:
        """A step of Newton's method."""
        self.evidence[weight] += MEMORY * pull * pull
        self.lore.weights[weight] += pull * surprise / (CAUTION + self.evidence[weight])


def ending(time: float) -> float:
    """From 0 to 1, over the last sixth of a game."""
    return max(0.0, 3 * time - 2)


def fading(x: float) -> float:
    """Near enough to e to the -x."""
    y = max(0.0, 1 - x / 32)
    for _ in range(5):
        y *= y
    return y


def new_habits(board: Board, lore: Lore) -> Habits:
    habits, rules = Habits(board.take(size_of(Habits))), board.rules
    habits.board, habits.lore, habits.traits = board, lore, board.take(rules.most_traits)
    habits.luck, habits.chance = Luck(board.take(size_of(Luck))), Luck(board.take(size_of(Luck)))
    habits.here, habits.there, habits.focus = board.new_spot(), board.new_spot(), 1.0
    habits.likings = Row[float](board.reserve(rules.most_offers))
    habits.odds = Row[float](board.reserve(rules.most_offers))
    return habits
