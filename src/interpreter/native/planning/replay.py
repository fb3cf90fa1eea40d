"""Kernel: plays a changed candidate again, for as long as it fits the history.

A later guess is kept if it stands at the same place after the same sighting. `ratio` is that of
Metropolis and Hastings, if the replay was exact.
"""

from __future__ import annotations

from interpreter.native.llvm.structs import Struct, are_equal, copy, size_of
from interpreter.native.planning.board import CHANCE, PICKS_RACER, Board, Luck, Move, Offer
from interpreter.native.planning.candidates import Candidate, Step, new_candidate
from interpreter.native.planning.changes import NEVER, Changes, new_changes
from interpreter.native.planning.fitting import Fitter, new_fitter
from interpreter.native.planning.history import History
from interpreter.native.planning.mismatch import DEAD_END, Mismatch, new_mismatch

PICKS_PER_RACER = 4  # with nothing to be seen, before a race counts as stuck


class Replay(Struct):
    board: Board
    history: History
    luck: Luck
    fitter: Fitter
    changes: Changes
    trial: Candidate  # from `changes.start` on
    last: Step  # the latest step, or one that stands for the start
    opening: Step
    ratio: float
    was_steered: bool  # by the sighting, where it had to guess
    has_merged: bool  # the trial breaks off, since the rest would be as it was
    flaw: Mismatch  # one of the trial's, and how many it is one of
    flaw_count: int

    def rewind(self, candidate: Candidate, start: int) -> None:
        """Brings the fitter to the position before that step."""
        board, fitter = self.board, self.fitter
        first = start if start == candidate.length else start - start % candidate.spacing
        source = candidate.now if start == candidate.length else candidate.snapshot(start)
        if first == start:
            board.step(source, Move(0), fitter.here)
        for i in range(first, start):
            board.step(source, candidate.step(i).move, fitter.there)
            fitter.go_on()
            source = fitter.here.position
        self.last = candidate.step(start - 1) if start else self.opening

    def play(self, goal: int, tolerance: int, is_exact: bool) -> None:
        """Until so many sightings are passed, or the flaws would come to more than `tolerance`."""
        old, trial, fitter, i = self.changes.of, self.trial, self.fitter, self.changes.start
        self.rewind(old, i)
        fitter.begin(is_exact, 0 if tolerance else NEVER if is_exact else old.seen)
        self.ratio, self.flaw_count, self.has_merged, trial.length = 1.0, 0, False, i
        trial.seen = old.step(i).sighting if i < old.length else old.seen
        self.flaw.become(old.mismatch)
        self.was_steered = False
        while trial.seen < goal and self.can_go_on():
            while i < old.length and old.step(i).sighting < trial.seen:
                self.ratio /= old.step(i).evidence
                i += 1
            has_before = i < old.length and old.step(i).sighting == trial.seen
            before = old.step(i) if has_before else Step(0)
            guess = self.changes.apply(i) if before and self.is_alike(before) else Move(0)
            i += has_before
            offer = fitter.fit(trial.seen, self.last, tolerance, guess, before)
            if not offer:
                break
            self.append(offer, before, guess)
            self.has_merged = i == trial.length and self.merges(i)
            if self.has_merged:
                return
        for rest in range(i, old.length):
            self.ratio /= old.step(rest).evidence
        self.board.keep(trial.now, fitter.here.position)
        trial.flaws, trial.guesses = self.last.flaws, self.last.guesses
        trial.mismatch.become(fitter.mismatch if trial.seen < goal else self.flaw)

    def merges(self, i: int) -> bool:
        old, last = self.changes.of, self.last
        if i % old.spacing or i >= old.length or not self.changes.are_done(i):
            return False
        was, size = old.step(i - 1), self.board.rules.position_size
        is_in_step = was.sighting == last.sighting and old.step(i).sighting == self.trial.seen
        is_level = was.guesses == last.guesses and was.flaws == last.flaws
        return is_in_step and is_level and are_equal(old.snapshot(i), self.trial.snapshot(i), size)

    def can_go_on(self) -> bool:
        is_stuck = self.last.picks > PICKS_PER_RACER * self.board.rules.players
        has_room = self.trial.make_room(self.trial.length + 1)
        return has_room and not is_stuck and self.fitter.here.count > 0

    def is_alike(self, before: Step) -> bool:
        here = self.fitter.here
        if before.actor != here.position.actor:
            return False
        if before.actor == CHANCE:
            return before.move.kind == self.board.offer(here, 0).move.kind
        return not self.changes.is_loose or before.odds == 1 / here.total

    def append(self, offer: Offer, before: Step, guess: Move) -> None:
        board, trial, fitter, last = self.board, self.trial, self.fitter, self.last
        here, step = fitter.here, trial.step(trial.length)
        is_pick = bool(board.rules.manners[here.position.decision] & PICKS_RACER)
        copy(step.move, offer.move, board.rules.width)
        step.sighting, step.actor, step.view = trial.seen, here.position.actor, fitter.shown
        step.place = last.place + 1 if last.sighting == trial.seen else 0
        step.picks = last.picks + is_pick if fitter.is_silent else 0
        step.is_resort = fitter.is_silent and fitter.is_telling
        step.flaws, step.lasting = last.flaws + fitter.flaw, fitter.lasting
        if not fitter.is_silent:
            self.examine(offer, step)
        step.odds, step.is_sure = board.odds(here, offer), fitter.is_sure()
        step.evidence = step.odds if step.is_sure else fitter.share_agreeing()
        step.is_guess = not step.is_sure and not is_pick and here.count > 1
        step.guesses = last.guesses + step.is_guess
        self.changes.families |= step.is_guess << step.family()
        if guess and are_equal(guess, step.move, board.rules.width):
            self.ratio *= step.odds / before.odds
        else:
            self.ratio *= step.evidence / (before.evidence if before else 1.0)
        self.was_steered |= is_pick or (step.is_guess and fitter.least < DEAD_END)
        if before:
            fitter.note_exchange(before.move, step.move)
        if fitter.flaw:
            self.flaw_count += 1
            if self.luck.one_in(self.flaw_count):
                self.flaw.become(fitter.mismatch)
        if not fitter.is_silent:
            trial.seen += 1
            fitter.mismatch.reset(DEAD_END)
        fitter.go_on()
        self.last, trial.length = step, trial.length + 1
        if not trial.length % trial.spacing:
            board.keep(trial.snapshot(trial.length), fitter.here.position)

    def examine(self, offer: Offer, step: Step) -> None:
        """The first time that a sighting fits."""
        board, sighting = self.board, self.fitter.sighting
        if sighting.length or self.fitter.flaw or self.fitter.lasting:
            return
        words = board.take(step.place + 1 + board.rules.width)
        if words:
            sighting.failures, sighting.length = words, step.place + 1
            if step.actor == CHANCE and self.fitter.is_only_way(offer):
                sighting.sure = Move(words + sighting.length)
                copy(sighting.sure, step.move, board.rules.width)


def new_replay(board: Board, history: History, luck: Luck) -> Replay:
    replay, fitter = Replay(board.take(size_of(Replay))), new_fitter(board, history, luck)
    replay.board, replay.history, replay.luck, replay.fitter = board, history, luck, fitter
    replay.changes, replay.flaw = new_changes(board, history, luck), new_mismatch(board)
    board.step(board.rules.start, Move(0), fitter.here)
    replay.trial = new_candidate(board, fitter.here.position)
    replay.opening = Step(board.take(size_of(Step)))
    replay.opening.view = board.look(fitter.here, history.seat)
    return replay
