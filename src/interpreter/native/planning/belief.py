"""Kernel: keeps candidates that fit a seat's history, and keeps them a fair sample.

It takes in one sighting at a time, whenever it is called. So the candidates depend on the history
and the seed alone.
"""

from __future__ import annotations

from interpreter.native.llvm.structs import Row, Struct, are_equal, bit_length, size_of
from interpreter.native.planning.board import Board, Luck
from interpreter.native.planning.candidates import Candidate, new_candidate
from interpreter.native.planning.changes import Changes
from interpreter.native.planning.history import History
from interpreter.native.planning.mismatch import DEAD_END, ILLEGAL
from interpreter.native.planning.replay import Replay, new_replay

PATIENCE = 96  # changes that bring a candidate no closer, before it is left
LEAST_RESCUE = 2_000  # steps
RESCUED = 8  # candidates
STRICT = -1  # in place of a heat
PROPOSAL = 2  # the steps that it is worth to propose a change
STIRS = 8  # for each guess of a candidate


class Belief(Struct):
    board: Board
    history: History
    luck: Luck
    changes: Changes
    replay: Replay
    candidates: Row[Candidate]
    count: int
    effort: int  # steps, to repair at each sighting and to stir at each decision
    rescue_effort: int  # steps, for a sighting that no candidate fits
    seen: int
    flaws: int  # that a candidate may have, since none with fewer was found
    failures: int  # rescues in vain, less those that have succeeded since
    turn: int  # the candidate to work on next

    def catch_up(self) -> None:
        while self.seen < self.history.count and not self.board.is_halted():
            self.seen += 1
            self.take_in()
            self.changes.note_shown(self.replay.fitter.judge, self.seen - 1)
            if self.history.sightings[self.seen - 1].choices > 1:
                self.stir_all()

    def next(self) -> Candidate:
        self.turn = (self.turn + 1) % self.count
        return self.candidates[self.turn]

    def fits(self, candidate: Candidate) -> bool:
        return candidate.seen == self.seen and candidate.flaws <= self.flaws

    def take_in(self) -> None:
        fitting = self.extend_all(self.flaws)
        end = self.board.work + self.effort
        for _ in range(self.count if fitting < self.count else 0):
            if self.board.work < end:
                candidate = self.next()
                fitting += not self.fits(candidate) and self.repair(candidate, end, STRICT)
        if not fitting and not self.rescue():
            self.failures += 1
            self.extend_all(DEAD_END - 1)
            self.flaws = DEAD_END
        self.replace_unfit()

    def extend_all(self, tolerance: int) -> int:
        """Those that fit are still a fair sample, if the sighting was as likely for each."""
        replay, fitting, odds, is_fair = self.replay, 0, 0.0, True
        for i in range(self.count):
            candidate = self.candidates[i]
            if candidate.seen < self.seen:
                self.changes.begin(candidate)
                replay.play(self.seen, tolerance, False)
                candidate.become(replay.trial, self.changes.start)
            if self.fits(candidate):
                is_fair &= not replay.was_steered and (not fitting or replay.ratio == odds)
                fitting, odds = fitting + 1, replay.ratio
        for i in range(self.count):
            candidate = self.candidates[i]
            if not is_fair or not self.fits(candidate):
                candidate.debt = STIRS * max(1, candidate.guesses)
        return fitting

    def replace_unfit(self) -> None:
        """By copies of those with the fewest flaws, in turn."""
        candidates, fitting = self.candidates, 0
        for i in range(self.count):
            if self.fits(candidates[i]):
                self.flaws = candidates[i].flaws
        for i in range(self.count):
            if self.fits(candidates[i]):
                candidates[i], candidates[fitting] = candidates[fitting], candidates[i]
                fitting += 1
        first = self.luck.below(self.count)
        for i in range(fitting, self.count if fitting else 0):
            candidates[i].become(candidates[(first + i) % fitting], 0)

    def cost(self, candidate: Candidate) -> int:
        stuck = candidate.mismatch.distance if candidate.seen < self.seen else 0
        return candidate.flaws + stuck + max(0, self.seen - 1 - candidate.seen) * DEAD_END

    def repair(self, candidate: Candidate, end: int, heat: int) -> bool:
        """Keeps each change that comes as close, and now and then a worse one.

        Unless it is `STRICT`, a change may put a flaw in an earlier sighting.
        """
        board, changes, trial, idle = self.board, self.changes, self.replay.trial, 0
        least = self.cost(candidate)
        while not self.fits(candidate) and idle < PATIENCE and board.work < end:
            board.work += PROPOSAL
            halvings = 64 - bit_length(self.luck.word())
            slack = 32 * (halvings >= 4) if heat == STRICT else (halvings << heat) // 2
            most = self.cost(candidate) + slack
            changes.begin(candidate)
            changes.mend(min(candidate.seen, self.seen - 1))
            tolerance = self.flaws if heat == STRICT else min(most, self.flaws + ILLEGAL - 1)
            self.replay.play(self.seen, tolerance, False)
            changes.learn(trial.seen >= candidate.seen and self.has_effect(candidate))
            if self.replay.has_merged:
                candidate.splice(trial, changes.start)
            elif self.cost(trial) <= most:
                candidate.become(trial, changes.start)
            idle += 1
            if self.cost(candidate) < least:
                least, idle = self.cost(candidate), 0
        return self.fits(candidate)

    def has_effect(self, candidate: Candidate) -> bool:
        replay, size = self.replay, self.board.rules.position_size
        return not replay.has_merged and not are_equal(candidate.now, replay.trial.now, size)

    def rescue(self) -> bool:
        """Some candidates are repaired strictly, and the others annealed, each at its own heat."""
        board, count, turn = self.board, min(self.count, RESCUED), 0
        end = board.work + max(LEAST_RESCUE, self.rescue_effort >> min(2 * self.failures, 32))
        while board.work < end and not board.is_halted():
            n = turn % count
            if self.repair(self.candidates[n], end, (n // 2 + 1) % 4 if n % 2 else STRICT):
                self.failures -= self.failures > 0
                return True
            turn += 1
        return False

    def stir_all(self) -> None:
        board, end, settled = self.board, self.board.work + self.effort, 0
        while settled < self.count and board.work < end and not board.is_halted():
            candidate = self.next()
            settled += 1
            if candidate.debt and candidate.guesses:
                self.stir(candidate)
                candidate.debt, settled = candidate.debt - 1, 0

    def stir_one(self, candidate: Candidate) -> None:
        end = self.board.work + self.effort // self.count
        for _ in range(STIRS * candidate.guesses):
            if self.board.work < end:
                self.stir(candidate)

    def stir(self, candidate: Candidate) -> None:
        """One step of Metropolis-Hastings, in which other seats pick evenly among their moves."""
        changes, replay, trial = self.changes, self.replay, self.replay.trial
        self.board.work += PROPOSAL
        changes.begin(candidate)
        changes.shuffle()
        if changes.start == candidate.length or not self.fits(candidate):
            return
        replay.play(self.seen, self.flaws, True)
        is_alike = trial.length == candidate.length and trial.guesses == candidate.guesses
        fits = self.fits(trial) and (is_alike or changes.count < 2)  # or a swap has no way back
        changes.learn(fits and self.has_effect(candidate))
        if replay.has_merged:
            if self.luck.fraction() < replay.ratio:
                candidate.splice(trial, changes.start)
        elif fits and self.luck.fraction() * trial.guesses < replay.ratio * candidate.guesses:
            candidate.become(trial, changes.start)


def new_belief(board: Board, history: History, count: int, effort: int, seed: int) -> Belief:
    belief, luck = Belief(board.take(size_of(Belief))), Luck(board.take(size_of(Luck)))
    luck.state, belief.replay = seed, new_replay(board, history, luck)
    belief.board, belief.history, belief.luck = board, history, luck
    belief.changes, belief.candidates = belief.replay.changes, Row[Candidate](board.take(count))
    belief.count, belief.effort, belief.seen = count, effort, 1
    for i in range(count):
        belief.candidates[i] = new_candidate(board, belief.replay.trial.now)
    return belief
