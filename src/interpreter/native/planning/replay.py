"""Kernel: plays a changed candidate again, for as long as it fits the history.

A later guess is kept if it stands at the same place after the same sighting. An *exact* replay
gives up where a guess no longer fits, and works out the Metropolis-Hastings `ratio`. Any other
tries the alternatives there.
"""

from __future__ import annotations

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
from interpreter.native.planning.candidates import Candidate, Step
from interpreter.native.planning.changes import Changes
from interpreter.native.planning.history import History, Sighting
from interpreter.native.planning.mismatch import DEAD_END, Judge
from interpreter.native.records import Record, Words, are_equal, copy

MOST_EXCHANGES = 16
WEIGHED = 256  # past so many offers, they are tried without regard to their odds
PICKS_PER_RACER = 12  # with nothing to be seen, before a race counts as stuck


class Replay(Record):
    board: Board
    history: History
    luck: Luck
    judge: Judge
    changes: Changes
    trial: Candidate  # from `changes.start` on
    here: Spot
    there: Spot
    order: Words
    exchanges: Words  # a sort, a value that has been put in, and the one that it replaced
    exchange_count: int
    substitute: Move
    is_exact: bool
    ratio: float
    sighting: Sighting
    view: int  # of `here`
    shown: int  # the view of `there`
    is_silent: bool
    closest: Offer
    heard: Move  # what the sighting tells of the move to be made

    def rewind(self, candidate: Candidate, start: int) -> None:
        """Makes `here` the position before that step."""
        board = self.board
        first = start if start == candidate.length else start - start % candidate.spacing
        source = candidate.now if start == candidate.length else candidate.snapshot(start)
        if first == start:
            board.step(source, Move(0), self.here)
        for i in range(first, start):
            board.step(source, candidate.step(i).move, self.there)
            self.here, self.there = self.there, self.here
            source = self.here.position

    def play(self, goal: int, is_exact: bool) -> None:
        """Until so many sightings fit, or one does not."""
        old, trial, start = self.changes.of, self.trial, self.changes.start
        self.rewind(old, start)
        self.is_exact, self.ratio, self.exchange_count = is_exact, 1.0, 0
        trial.length, trial.seen = (
            start,
            old.step(start).sighting if start < old.length else old.seen,
        )
        last = old.step(start - 1) if start else Step(0)
        self.view = last.view if last else self.history.sightings[0].view
        place = last.place + 1 if last and last.sighting == trial.seen else 0
        guesses, i, picks = last.guesses if last else 0, start, 0
        trial.mismatch.reset(DEAD_END)
        while trial.seen < goal and self.here.count and trial.make_room(trial.length + 1):
            self.sighting = self.history.sightings[trial.seen]
            is_pick = bool(self.board.rules.manners[self.here.position.decision] & PICKS_RACER)
            picks += is_pick
            if picks > PICKS_PER_RACER * self.board.rules.players:
                break
            while i < old.length and old.step(i).sighting < trial.seen:
                self.ratio /= old.step(i).evidence
                i += 1
            before = (
                old.step(i) if i < old.length and old.step(i).sighting == trial.seen else Step(0)
            )
            guess = self.changes.apply(i) if before and self.is_alike(before) else Move(0)
            i += bool(before)
            offer = self.decide(guess, before, is_pick)
            if not offer:
                break
            step = trial.step(trial.length)
            self.write(step, offer, before, guess)
            step.is_guess = not step.is_sure and not is_pick and self.here.count > 1
            guesses += step.is_guess
            step.place, step.guesses = place, guesses
            place += 1
            if not self.is_silent:
                self.examine(offer, step)
                guesses, place, picks = step.guesses, 0, 0
                trial.seen += 1
                trial.mismatch.reset(DEAD_END)
            self.here, self.there, self.view = self.there, self.here, self.shown
            trial.length += 1
            if not trial.length % trial.spacing:
                self.board.keep(trial.snapshot(trial.length), self.here.position)
        for rest in range(i, old.length):
            self.ratio /= old.step(rest).evidence
        self.board.keep(trial.now, self.here.position)

    def is_alike(self, before: Step) -> bool:
        here = self.here
        if before.actor != here.position.actor:
            return False
        if before.actor == CHANCE:
            return before.move.kind == self.board.offer(here, 0).move.kind
        return not self.changes.is_loose or before.odds == 1 / here.total

    def write(self, step: Step, offer: Offer, before: Step, guess: Move) -> None:
        board, here, width = self.board, self.here, self.board.rules.width
        copy(step.move, offer.move, width)
        step.sighting, step.actor, step.view = self.trial.seen, here.position.actor, self.shown
        step.odds, step.evidence = board.odds(here, offer), 1.0
        step.is_sure = self.is_whole(self.heard) or bool(self.sighting.sure and not self.is_silent)
        if step.is_sure:
            step.evidence = step.odds
        elif self.heard:
            step.evidence = max(1, self.list_agreeing()) / here.count
        if guess and are_equal(guess, step.move, width):
            self.ratio *= step.odds / before.odds
        else:
            self.ratio *= step.evidence / (before.evidence if before else 1.0)
        if before and before.move.kind == step.move.kind:
            for j in range(width - 1):
                new, old = step.move.values[j], before.move.values[j]
                if new != old and self.exchange_count < MOST_EXCHANGES:
                    exchange = self.exchanges + 3 * self.exchange_count
                    exchange[0], exchange[1], exchange[2] = board.sort(step.move, j), new, old
                    self.exchange_count += 1

    def examine(self, offer: Offer, step: Step) -> None:
        """The first time that a sighting fits: would any other step have done as well?"""
        board, sighting, fitting = self.board, self.sighting, 0
        if sighting.length:
            return
        words = board.take(step.place + 1 + board.rules.width)
        if not words:
            return
        sighting.failures, sighting.length = words, step.place + 1
        if not step.is_guess or step.actor != CHANCE or sighting.is_waived:
            return
        for i in range(self.here.count):
            fitting += fitting < 2 and self.fits(board.offer(self.here, i))
        self.fits(offer)
        if fitting == 1:
            sighting.sure = Move(words + sighting.length)
            copy(sighting.sure, step.move, board.rules.width)
            step.is_sure, step.is_guess, step.evidence = True, False, step.odds
            step.guesses -= 1

    # One step

    def decide(self, guess: Move, before: Step, is_pick: bool) -> Offer:
        """Leaves a step that fits played in `there`."""
        board, here, sighting = self.board, self.here, self.sighting
        self.heard, self.closest = self.heard_move(), Offer(0)
        if self.is_whole(self.heard):
            offer = board.find(here, self.heard)
            if offer and (self.fits(offer) or self.may_pass()):
                return offer
            if not offer and self.is_measured():
                self.judge.refuse(here, self.heard)
                self.note_mismatch(offer)
            if not sighting.is_waived:
                return Offer(0)
            self.heard = Move(0)
        if guess:
            offer = board.find(here, guess)
            if not offer and not self.is_exact and not before.is_sure:
                offer = board.find(here, self.exchanged(guess))
            if offer and (self.fits(offer) or self.may_pass()):
                return offer
            is_hopeless = not offer if before.is_sure else self.is_exact
            if is_hopeless and not self.is_measured():
                return Offer(0)
        elif is_pick and sighting.told_count and not self.is_exact and not self.luck.one_in(4):
            for i in range(here.count):
                offer = board.offer(here, i)
                if offer.move.values[0] == board.told(sighting.told, 0).mover and self.fits(offer):
                    return offer
        elif sighting.sure and here.position.actor == CHANCE:
            offer = board.find(here, sighting.sure)
            if offer and self.fits(offer) and not self.is_silent:
                return offer
        return self.try_each(1 if self.is_exact and not guess else here.count)

    def try_each(self, most: int) -> Offer:
        """In an order drawn by the odds."""
        board, here, order, count = self.board, self.here, self.order, self.list_agreeing()
        is_weighed = count == here.count and count != here.total and count <= WEIGHED
        total = here.total
        if not count and self.is_measured():
            self.judge.refuse(here, self.heard)
            self.note_mismatch(Offer(0))
        for tried in range(min(most, count)):
            n = tried + self.luck.below(count - tried)
            if is_weighed and here.position.actor == CHANCE:
                left, n = self.luck.below(total), tried
                while left >= board.offer(here, order[n]).weight:
                    left -= board.offer(here, order[n]).weight
                    n += 1
            offer = board.offer(here, order[n])
            if self.fits(offer):
                return offer
            order[n], total = order[tried], total - offer.weight
        if not self.sighting.is_waived:
            return Offer(0)
        offer = self.closest if self.closest else board.pick(here, self.luck)
        return offer if self.fits(offer) or self.may_pass() else Offer(0)

    def fits(self, offer: Offer) -> bool:
        board, there, seat = self.board, self.there, self.history.seat
        board.step(self.here.position, offer.move, there)
        if there.position.actor == BROKEN:
            return False
        self.shown, heard = board.look(there, seat), board.listen(there, seat, 0)
        is_same = not heard and self.shown == self.view
        self.is_silent = is_same and board.shown_actor(self.here.position, seat) == CHANCE
        if self.is_silent or (self.shown == self.sighting.view and heard == self.sighting.heard):
            return True
        if self.is_measured():
            self.judge.compare(there, self.trial.seen)
            self.note_mismatch(offer)
        return False

    def may_pass(self) -> bool:
        return self.sighting.is_waived and self.there.position.actor != BROKEN

    def is_measured(self) -> bool:
        """A trial that fails earlier than its candidate is of no interest."""
        return not self.is_exact and self.trial.seen >= self.changes.of.seen

    def note_mismatch(self, offer: Offer) -> None:
        if self.judge.found.distance < self.trial.mismatch.distance:
            self.trial.mismatch.become(self.judge.found)
            self.closest = offer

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

    def exchanged(self, guess: Move) -> Move:
        """A value that an earlier step has now taken gives way to the one that this set free."""
        move, width = self.substitute, self.board.rules.width
        copy(move, guess, width)
        for j in range(width - 1):
            for n in range(self.exchange_count):
                exchange = self.exchanges + 3 * n
                if exchange[0] == self.board.sort(move, j) and exchange[1] == guess.values[j]:
                    move.values[j] = exchange[2]
        return move
