"""Kernel: finds one step that fits the next sighting, or is silent.

An *exact* replay gives up where its guess does not fit. Any other tries the alternatives there.
Within a tolerance, a step that does not fit may pass as a *flaw*.
"""

from __future__ import annotations

from interpreter.native.llvm.structs import Struct, Words, copy, size_of
from interpreter.native.planning.board import (
    BROKEN,
    CHANCE,
    HIDDEN,
    PICKS_RACER,
    Board,
    Luck,
    Move,
    Offer,
    Spot,
)
from interpreter.native.planning.candidates import Step
from interpreter.native.planning.history import History, Sighting
from interpreter.native.planning.mismatch import DEAD_END, ILLEGAL, Judge, Mismatch, new_mismatch

MOST_EXCHANGES = 16
WEIGHED = 256  # past so many offers, they are tried without regard to their odds
PROBES = 2  # silent outcomes of a draw, before the rest are taken to be silent too


class Fitter(Struct):
    board: Board
    history: History
    luck: Luck
    judge: Judge
    here: Spot
    there: Spot
    order: Words
    exchanges: Words  # a sort, a value that has been put in, and the one that it replaced
    exchange_count: int
    substitute: Move
    is_exact: bool
    measured: int  # mismatches before this sighting are of no interest

    number: int  # of the sighting
    sighting: Sighting
    last: Step
    heard: Move  # what the sighting tells of the move to be made
    mismatch: Mismatch  # the least so far, for this sighting
    is_telling: bool  # it is a draw, with outcomes that show
    closest: Offer
    least: int  # the distance of `closest`

    shown: int  # these four describe `there`
    is_silent: bool
    flaw: int
    lasting: int  # the part of its distance that is in the view, and so may be there next time too

    def begin(self, is_exact: bool, measured: int) -> None:
        self.is_exact, self.measured, self.exchange_count = is_exact, measured, 0
        self.mismatch.reset(DEAD_END)

    def go_on(self) -> None:
        self.here, self.there = self.there, self.here

    def fit(self, number: int, last: Step, tolerance: int, guess: Move, before: Step) -> Offer:
        """Leaves the step played in `there`. The guess stands for the step `before` the change."""
        board, here = self.board, self.here
        self.number, self.sighting, self.last = number, self.history.sightings[number], last
        self.closest, self.least, self.heard = Offer(0), DEAD_END, self.heard_move()
        self.is_telling = False
        if self.heard and board.shown_actor(here.position, self.history.seat) == CHANCE:
            # A racer may first make moves that the seat does not notice.
            is_settled = self.is_exact or (guess and number < self.measured)
            offer = Offer(0) if is_settled else board.find(here, self.heard)
            if offer and self.fits(offer):
                return offer
            if not offer or guess or self.luck.one_in(2):
                self.heard = Move(0)
        offer = self.follow() if self.is_whole(self.heard) else self.search(guess, before)
        if offer or not tolerance:
            return offer
        penalty = 0
        if self.heard and not self.closest and last.flaws + ILLEGAL <= tolerance:
            self.heard, penalty = Move(0), ILLEGAL
            offer = self.try_each(here.count)
        offer = offer if offer else self.closest
        if not offer or not self.play(offer):
            return Offer(0)
        self.flaw += penalty
        return offer if last.flaws + self.flaw <= tolerance else Offer(0)

    def follow(self) -> Offer:
        offer = self.board.find(self.here, self.heard)
        if not offer:
            self.refuse()
        return offer if offer and self.fits(offer) else Offer(0)

    def search(self, guess: Move, before: Step) -> Offer:
        board, here, sighting = self.board, self.here, self.sighting
        if guess and (self.is_exact or not before.is_resort):
            offer = board.find(here, guess)
            if not offer and not self.is_exact and not before.is_sure:
                offer = board.find(here, self.exchanged(guess))
            if offer and self.fits(offer):
                return offer
            is_hopeless = not offer if before.is_sure else self.is_exact
            if is_hopeless and (self.is_exact or self.number < self.measured):
                return Offer(0)
        elif sighting.sure and here.position.actor == CHANCE and not self.is_pick():
            offer = board.find(here, sighting.sure)
            if offer and self.fits(offer) and not self.is_silent:
                return offer
        elif self.is_pick() and sighting.told_count and not self.is_exact:
            for i in range(0 if self.luck.one_in(4) else here.count):
                offer = board.offer(here, i)
                if offer.move.values[0] == board.told(sighting.told, 0).mover and self.fits(offer):
                    return offer
        return self.try_each(1 if self.is_exact and not guess else here.count)

    def is_pick(self) -> bool:
        return bool(self.board.rules.manners[self.here.position.decision] & PICKS_RACER)

    def try_each(self, most: int) -> Offer:
        """In an order drawn by the odds. Where outcomes tell, a silent one is a last resort."""
        board, here, order, count = self.board, self.here, self.order, self.list_agreeing()
        is_draw, total = here.position.actor == CHANCE, here.total
        probes = PROBES if is_draw and not self.is_pick() and most > 1 else 0
        silent = Offer(0)
        if not count:
            self.refuse()
        for tried in range(min(most, count)):
            n = tried + self.luck.below(count - tried)
            if is_draw and count != here.total and count <= WEIGHED:
                left, n = self.luck.below(total), tried
                while left >= board.offer(here, order[n]).weight:
                    left -= board.offer(here, order[n]).weight
                    n += 1
            offer = board.offer(here, order[n])
            if not self.fits(offer):
                self.is_telling = probes > 0
            elif self.is_silent and probes:
                silent, probes = silent if silent else offer, probes - (not self.is_telling)
                if not probes:
                    break
            elif self.is_telling or not silent:
                return offer
            else:
                break
            order[n], total = order[tried], total - offer.weight
        return silent if silent and self.fits(silent) else Offer(0)

    def play(self, offer: Offer) -> bool:
        """Gives whether play can go on from there."""
        board, there, seat = self.board, self.there, self.history.seat
        board.step(self.here.position, offer.move, there)
        if there.position.actor == BROKEN:
            return False
        self.shown, heard = board.look(there, seat), board.listen(there, seat, 0)
        is_same = not heard and self.shown == self.last.view
        self.is_silent = is_same and board.shown_actor(self.here.position, seat) == CHANCE
        self.flaw, self.lasting = 0, self.last.lasting if self.is_silent else 0
        if self.is_silent or (self.shown == self.sighting.view and heard == self.sighting.heard):
            return True
        self.flaw = DEAD_END
        if self.number >= self.measured:
            self.lasting = self.judge.compare(there, self.number)
            self.flaw = self.judge.found.distance - min(self.lasting, self.last.lasting)
            self.judge.found.distance = self.flaw
        return True

    def fits(self, offer: Offer) -> bool:
        if not self.play(offer):
            return False
        if not self.flaw and (self.is_silent or not self.lasting):
            return True
        if self.flaw < self.least:
            self.closest, self.least = offer, self.flaw
            self.note_mismatch()
        return False

    def refuse(self) -> None:
        if self.number >= self.measured:
            self.judge.refuse(self.here, self.heard)
            self.note_mismatch()

    def note_mismatch(self) -> None:
        if self.judge.found.distance < self.mismatch.distance:
            self.mismatch.become(self.judge.found)

    def is_only_way(self, offer: Offer) -> bool:
        """Whether no other outcome gives the sighting, and some give another."""
        matching, is_telling = 0, False
        for i in range(self.here.count):
            if matching < 2 and self.play(self.board.offer(self.here, i)) and not self.is_silent:
                matching += not (self.flaw or self.lasting)
                is_telling = is_telling or bool(self.flaw or self.lasting)
        self.play(offer)
        return matching == 1 and is_telling

    def is_sure(self) -> bool:
        return not self.is_silent and bool(self.sighting.sure or self.is_whole(self.heard_move()))

    # What was heard of a move

    def heard_move(self) -> Move:
        actor = self.here.position.actor
        for n in range(self.sighting.told_count if actor >= 0 else 0):
            told = self.board.told(self.sighting.told, n)
            if told.mover == actor:
                return told.move
        return Move(0)

    def is_whole(self, heard: Move) -> bool:
        for i in range(self.board.rules.width - 1 if heard else 0):
            if heard.values[i] == HIDDEN:
                return False
        return bool(heard)

    def list_agreeing(self) -> int:
        """Puts in `order` the offers that agree with what was heard."""
        heard, count = self.heard, 0
        for i in range(self.here.count):
            move = self.board.offer(self.here, i).move
            agrees = not heard or heard.kind == move.kind
            for j in range(self.board.rules.width - 1 if heard else 0):
                agrees = agrees and (heard.values[j] == HIDDEN or heard.values[j] == move.values[j])
            self.order[count] = i
            count += agrees
        return count

    def share_agreeing(self) -> float:
        return max(1, self.list_agreeing()) / self.here.count if self.heard else 1.0

    # A value that an earlier step has now taken gives way to the one that this has set free.

    def note_exchange(self, old: Move, new: Move) -> None:
        for j in range(self.board.rules.width - 1 if old.kind == new.kind else 0):
            if old.values[j] != new.values[j] and self.exchange_count < MOST_EXCHANGES:
                exchange = self.exchanges + 3 * self.exchange_count
                exchange[0] = self.board.sort(new, j)
                exchange[1], exchange[2] = new.values[j], old.values[j]
                self.exchange_count += 1

    def exchanged(self, guess: Move) -> Move:
        move, width = self.substitute, self.board.rules.width
        copy(move, guess, width)
        for j in range(width - 1):
            for n in range(self.exchange_count):
                exchange = self.exchanges + 3 * n
                if exchange[0] == self.board.sort(move, j) and exchange[1] == guess.values[j]:
                    move.values[j] = exchange[2]
        return move


def new_fitter(board: Board, history: History, luck: Luck) -> Fitter:
    fitter, judge = Fitter(board.take(size_of(Fitter))), Judge(board.take(size_of(Judge)))
    rules = board.rules
    judge.board, judge.history = board, history
    judge.view, judge.found = board.take(rules.view_size), new_mismatch(board)
    fitter.board, fitter.history, fitter.luck, fitter.judge = board, history, luck, judge
    fitter.exchanges, fitter.mismatch = board.take(3 * MOST_EXCHANGES), new_mismatch(board)
    fitter.substitute = Move(board.take(rules.width))
    fitter.here, fitter.there = board.new_spot(), board.new_spot()
    fitter.order = board.reserve(rules.most_offers)
    return fitter
