"""Kernel: a game's routines, the memory that they work in, and random numbers."""

from __future__ import annotations

from interpreter.native.llvm.structs import (
    Inline,
    Row,
    Struct,
    Words,
    copy,
    high_product,
    is_raised,
    run,
    size_of,
)
from interpreter.program.expressions import NO_NUMBER
from interpreter.program.streams import GAMMA

CHANCE, OVER, BROKEN = -1, -2, -3  # in place of an actor; `BROKEN` is a fault, or too many moves
START = -1  # in place of a decision
HIDDEN = NO_NUMBER + 1  # in place of a value
OFFERS_PER_STEP = 48  # listing so many counts as another step
NUMBERS = 0  # the sort of all numbers
IN_RACE, RACER, PICKS_RACER, SEALED = 1, 2, 4, 8  # the bits of a decision's manner
SHOWN_ACTOR, SHOWN_RACE, MOVE_COUNT, MOVE_HASH, FIRST_CELL = range(5)  # the cells of a view


class Move(Struct):
    """A kind is an event's number, or a later one for one sort's draws. Spare values are 0."""

    kind: int
    values: Inline[Words]


class Offer(Struct):
    """A draw's weight is its odds. A seat's move stands for so many, where not all are listed."""

    weight: int
    move: Inline[Move]


class Told(Struct):
    hearers: int  # a bit for each seat
    mover: int  # `CHANCE` for an event that is no move
    move: Inline[Move]


class Position(Struct):
    decision: int
    length: int
    actor: int
    image: Inline[Words]


class Spot(Struct):
    """A position, with what was told on the way there and what is on offer."""

    offers: Words
    count: int
    total: int  # of the draw's weights, or of the legal moves
    told: Words
    told_count: int
    position: Inline[Position]


class Subsets(Struct):
    """As in `program.subsets`."""

    high: int
    most: int
    kinds: int
    low: int
    sort: int
    tables: Words


class Ban(Struct):
    """As in `program.bans`. The `argument` is -1 for a whole action."""

    seat: int
    kind: int
    argument: int
    value: int


class Ending(Struct):
    how: int  # or `BROKEN`
    moves: int
    seats: Inline[Words]  # for each: whether it won, its score, and its team


class Request(Struct):
    """What a routine is given. Each says which of these it reads."""

    source: Position
    move: Move
    target: Words
    first: int
    span: int
    seat: int
    seed: int
    ban: Ban


class Routine(Struct):
    address: int
    heap: int  # this and the next count words from the start of all the routines' heaps
    request: int


class Rules(Struct):
    """A value's *sort* numbers its type. Tables by kind have `width` entries for each."""

    players: int
    direction: int  # 1 if a high score is best, -1 if a low one is, and 0 with no scores
    has_teams: bool
    shares_fate: bool
    width: int  # these three count the words of a move, a position and a view
    position_size: int
    view_size: int
    most_offers: int
    most_told: int
    start: Position
    manners: Words
    sorts: Words  # by kind, and -1 for a spare value
    is_private: Words  # by kind
    subsets: Row[Subsets]  # by sort
    traits: Words  # by kind: an argument's first, as `habits` numbers them
    spans: Words  # by kind: how many it has
    most_traits: int  # of one move
    trait_count: int
    cell_sorts: Words
    cell_members: Words  # what a pile's cell counts, or else `HIDDEN`
    stepper: Routine
    observer: Routine
    roller: Routine


def mix(z: int) -> int:
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB
    return z ^ (z >> 31)


def joined(hashed: int, word: int) -> int:
    return mix(hashed + GAMMA + word * 0xD6E8FEB86659FD93)


def folded(hashed: int, word: int) -> int:
    """A quicker way to hash many words."""
    hashed = (hashed + word) * GAMMA
    return hashed ^ hashed >> 29


class Luck(Struct):
    state: int

    def word(self) -> int:
        self.state += GAMMA
        return mix(self.state)

    def below(self, bound: int) -> int:
        return high_product(self.word(), bound)

    def one_in(self, count: int) -> bool:
        return not self.below(count)

    def fraction(self) -> float:
        return (self.word() >> 11) / (1 << 53)


class Board(Struct):
    """`work` counts the steps played. It is the only clock, so all machines think alike."""

    rules: Rules
    heaps: Words
    free: Words
    room: int
    stop: Words
    is_full: bool
    work: int
    view: Words  # the one that `look` gave last
    factors: Words
    spare: Spot

    def prepare(self) -> None:
        size = self.rules.view_size
        self.view, self.factors, self.spare = self.take(size), self.take(size), self.new_spot()
        for i in range(size):
            self.factors[i] = joined(0, i) | 1

    def reserve(self, words: int) -> Words:
        """There is room for all that is taken at the start. Later, it may give no address."""
        if words > self.room:
            self.is_full = True
            return Words(0)
        taken = self.free
        self.free, self.room = taken + words, self.room - words
        return taken

    def take(self, words: int) -> Words:
        """The same, but zeroes."""
        taken = self.reserve(words)
        for i in range(words if taken else 0):
            taken[i] = 0
        return taken

    def is_halted(self) -> bool:
        return self.is_full or is_raised(self.stop)

    def new_spot(self) -> Spot:
        rules = self.rules
        spot = Spot(self.take(size_of(Spot) + rules.position_size))
        spot.offers = self.reserve(rules.most_offers * (size_of(Offer) + rules.width))
        spot.told = self.reserve(rules.most_told * (size_of(Told) + rules.width))
        return spot

    def offer(self, spot: Spot, i: int) -> Offer:
        return Offer(spot.offers + i * (size_of(Offer) + self.rules.width))

    def told(self, events: Words, i: int) -> Told:
        return Told(events + i * (size_of(Told) + self.rules.width))

    def request(self, routine: Routine) -> Request:
        return Request(self.heaps + routine.request)

    def call(self, routine: Routine) -> None:
        run(routine.address, self.heaps + routine.heap, self.stop)

    def step(self, source: Position, move: Move, target: Spot) -> None:
        """Plays a legal move. With none, it only lists what is on offer."""
        request = self.request(self.rules.stepper)
        request.source, request.move, request.target = source, move, Words(target)
        self.call(self.rules.stepper)
        self.work += 1 + target.count // OFFERS_PER_STEP

    def keep(self, to: Position, position: Position) -> None:
        copy(to, position, self.rules.position_size)

    def pick(self, spot: Spot, luck: Luck) -> Offer:
        """By the odds of a draw, or evenly among a seat's moves."""
        left, i = luck.below(spot.total), 0
        if spot.total == spot.count:
            return self.offer(spot, left)
        while left >= self.offer(spot, i).weight:
            left -= self.offer(spot, i).weight
            i += 1
        return self.offer(spot, i)

    def odds(self, spot: Spot, offer: Offer) -> float:
        return (offer.weight if spot.position.actor == CHANCE else 1) / spot.total

    def find(self, spot: Spot, move: Move) -> Offer:
        """The move's offer, if it is legal. Among too many to list, it closes in on it."""
        listing, first, width = spot, 0, self.rules.width
        while True:
            before, passed = Offer(0), 0
            for i in range(listing.count):
                offer = self.offer(listing, i)
                if offer.move.kind == move.kind:
                    j = 0
                    while j < width - 1 and offer.move.values[j] == move.values[j]:
                        j += 1
                    if j == width - 1:
                        return offer
                    if offer.move.values[j] < move.values[j]:
                        before, passed = offer, passed + 1
            if not before or before.weight == 1 or spot.position.actor == CHANCE:
                return Offer(0)
            first += (passed - 1) * before.weight
            request, listing = self.request(self.rules.stepper), self.spare
            request.first, request.span = first, before.weight
            self.step(spot.position, Move(0), listing)
            request.first, request.span = 0, 0

    def sort(self, move: Move, i: int) -> int:
        return self.rules.sorts[move.kind * self.rules.width + i]

    def member(self, subsets: Subsets, value: int, slot: int) -> int:
        """What a subset holds in one of its slots, or `HIDDEN` if that is empty."""
        later, held = subsets.high - value, 0
        for i in range(slot + 1):
            table, held = subsets.tables + i * (subsets.kinds + 1), 0
            while table[held] > later:
                held += 1
            later -= table[held]
        return held - 1 + subsets.low if held else HIDDEN

    def copies(self, subsets: Subsets, value: int, member: int) -> int:
        count = 0
        for slot in range(subsets.most):
            count += self.member(subsets, value, slot) == member
        return count

    def forbids(self, ban: Ban, move: Move) -> bool:
        if move.kind != ban.kind or ban.argument < 0:
            return move.kind == ban.kind
        subsets, value = (
            self.rules.subsets[self.sort(move, ban.argument)],
            move.values[ban.argument],
        )
        return self.copies(subsets, value, ban.value) > 0 if subsets else value == ban.value

    # What a seat learns

    def shown_actor(self, position: Position, seat: int) -> int:
        actor = position.actor
        is_other = actor >= 0 and actor != seat
        return CHANCE if is_other and self.rules.manners[position.decision] & RACER else actor

    def look(self, spot: Spot, seat: int) -> int:
        """Writes `view`, and gives its hash. It includes who is asked, and the seat's own moves."""
        rules, view, position, moves = self.rules, self.view, spot.position, 0
        request = self.request(rules.observer)
        request.source, request.seat, request.target = position, seat, view
        self.call(rules.observer)
        if position.actor == seat:
            for i in range(spot.count * (size_of(Offer) + rules.width)):
                moves = folded(moves, spot.offers[i])
        view[SHOWN_ACTOR] = self.shown_actor(position, seat)
        view[SHOWN_RACE] = position.actor >= CHANCE and rules.manners[position.decision] & IN_RACE
        view[MOVE_COUNT], view[MOVE_HASH] = spot.total if position.actor == seat else 0, moves
        hashed, factors = 0, self.factors
        for i in range(rules.view_size):
            hashed += (view[i] ^ view[i] >> 32) * factors[i]
        return hashed

    def heard_value(self, told: Told, i: int, seat: int) -> int:
        is_private = self.rules.is_private[told.move.kind * self.rules.width + i]
        return HIDDEN if is_private and told.mover != seat else told.move.values[i]

    def listen(self, spot: Spot, seat: int, hashed: int) -> int:
        """Adds the events that reach the seat to a hash."""
        for n in range(spot.told_count):
            told = self.told(spot.told, n)
            if told.hearers >> seat & 1:
                hashed = folded(hashed + 1, told.move.kind << 8 | told.mover & 255)
                for i in range(self.rules.width - 1):
                    hashed = folded(hashed, self.heard_value(told, i, seat))
        return hashed
