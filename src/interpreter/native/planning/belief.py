"""Kernel: keeps candidates that fit a seat's history, and keeps them a fair sample.

It takes in one sighting at a time, whenever it is called. So the candidates depend on the history
and the seed alone.
"""

from __future__ import annotations

from interpreter.native.planning.board import Board, Luck, Move
from interpreter.native.planning.candidates import Candidate, new_candidate
from interpreter.native.planning.changes import NONE, Changes, new_changes
from interpreter.native.planning.history import History
from interpreter.native.planning.mismatch import WRONG_ITEM, Judge, new_mismatch
from interpreter.native.planning.replay import MOST_EXCHANGES, Replay
from interpreter.native.records import Record, Row, are_equal, size_of

PATIENCE = 96  # changes that bring a candidate no closer, before it is left
RESCUE, LEAST_RESCUE = 2_000_000, 2_000  # steps, for a sighting that no candidate fits
PROPOSAL = 2  # the steps that it is worth to propose a change
STIRS = 4  # for each guess of each candidate, at most


class Belief(Record):
    board: Board
    history: History
    luck: Luck
    changes: Changes
    replay: Replay
    candidates: Row[Candidate]
    count: int
    effort: int  # steps, to repair at each sighting and to stir at each decision
    seen: int
    waived: int
    turn: int  # the candidate to work on next

    def catch_up(self) -> None:
        while self.seen < self.history.count and not self.board.is_halted():
            self.seen += 1
            self.take_in()
            if self.history.sightings[self.seen - 1].choices > 1:
                self.stir_all()

    def next(self) -> Candidate:
        self.turn = (self.turn + 1) % self.count
        return self.candidates[self.turn]

    def take_in(self) -> None:
        fitting, end = self.extend_all(), self.board.work + self.effort
        for _ in range(self.count if fitting < self.count else 0):
            if self.board.work < end:
                candidate = self.next()
                fitting += candidate.seen < self.seen and self.repair(candidate, end)
        if not fitting and not self.rescue():
            self.history.sightings[self.seen - 1].is_waived = True
            self.waived += 1
            self.extend_all()
        self.replace_unfit()

    def extend_all(self) -> int:
        fitting = 0
        for i in range(self.count):
            candidate = self.candidates[i]
            if candidate.seen == self.seen - 1:
                self.changes.begin(candidate)
                self.replay.play(self.seen, False)
                candidate.become(self.replay.trial, self.changes.start)
            fitting += candidate.seen == self.seen
        return fitting

    def replace_unfit(self) -> None:
        """By copies of those that fit, in turn."""
        candidates, fitting = self.candidates, 0
        for i in range(self.count):
            if candidates[i].seen == self.seen:
                candidates[i], candidates[fitting] = candidates[fitting], candidates[i]
                fitting += 1
        first = self.luck.below(self.count)
        for i in range(fitting, self.count if fitting else 0):
            candidates[i].become(candidates[(first + i) % fitting], 0)

    def repair(self, candidate: Candidate, end: int) -> bool:
        """Keeps each change that fits as far and as closely, and now and then a worse one."""
        board, changes, trial, idle = self.board, self.changes, self.replay.trial, 0
        seen, least = candidate.seen, candidate.mismatch.distance
        while candidate.seen < self.seen and idle < PATIENCE and board.work < end:
            board.work += PROPOSAL
            changes.begin(candidate)
            changes.mend()
            self.replay.play(self.seen, False)
            worse = trial.mismatch.distance - candidate.mismatch.distance
            is_kept = trial.seen > candidate.seen or (
                trial.seen == candidate.seen
                and (worse <= 0 or (worse <= 2 * WRONG_ITEM and self.luck.one_in(16)))
            )
            changes.learn(trial.seen >= candidate.seen and self.has_effect(candidate))
            if is_kept:
                candidate.become(trial, changes.start)
            idle += 1
            if candidate.seen > seen or candidate.mismatch.distance < least:
                seen, least, idle = candidate.seen, candidate.mismatch.distance, 0
        return candidate.seen == self.seen

    def has_effect(self, candidate: Candidate) -> bool:
        return not are_equal(candidate.now, self.replay.trial.now, self.board.rules.position_size)

    def rescue(self) -> bool:
        """All but the first may take back their late guesses, and fit the history anew."""
        board = self.board
        end = board.work + max(LEAST_RESCUE, RESCUE >> min(2 * self.waived, 32))
        while board.work < end and not board.is_halted():
            candidate = self.next()
            if self.repair(candidate, end):
                return True
            if self.turn and self.luck.one_in(4):
                self.take_back(candidate)
        return False

    def take_back(self, candidate: Candidate) -> None:
        changes, replay = self.changes, self.replay
        changes.begin(candidate)
        i = changes.pick(NONE)
        if i != NONE:
            replay.rewind(candidate, i)
            self.board.keep(candidate.now, replay.here.position)
            candidate.seen, candidate.length = candidate.step(i).sighting, i
            changes.begin(candidate)
            replay.play(self.seen, False)
            candidate.become(replay.trial, i)

    def stir_all(self) -> None:
        board, end = self.board, self.board.work + self.effort
        for _ in range(self.count * STIRS * self.candidates[0].guesses()):
            if board.work >= end or board.is_halted():
                break
            self.stir(self.next())

    def stir_one(self, candidate: Candidate) -> None:
        end = self.board.work + self.effort // self.count
        for _ in range(STIRS * candidate.guesses()):
            if self.board.work < end:
                self.stir(candidate)

    def stir(self, candidate: Candidate) -> None:
        """One step of Metropolis-Hastings, in which other seats pick evenly among their moves."""
        changes, replay, trial = self.changes, self.replay, self.replay.trial
        self.board.work += PROPOSAL
        changes.begin(candidate)
        changes.shuffle()
        if changes.start == candidate.length or candidate.seen < self.seen:
            return
        replay.play(self.seen, True)
        fits = trial.seen == self.seen
        changes.learn(fits and self.has_effect(candidate))
        guesses = trial.guesses() if trial.length > changes.start else 0
        if fits and self.luck.fraction() * guesses < replay.ratio * candidate.guesses():
            candidate.become(trial, changes.start)


def new_belief(board: Board, history: History, count: int, effort: int, seed: int) -> Belief:
    rules, luck = board.rules, Luck(board.take(size_of(Luck)))
    luck.state = seed
    judge = Judge(board.take(size_of(Judge)))
    judge.board, judge.history = board, history
    judge.view, judge.found = board.take(rules.view_size), new_mismatch(board)
    replay = Replay(board.take(size_of(Replay)))
    replay.board, replay.history, replay.luck, replay.judge = board, history, luck, judge
    replay.changes = new_changes(board, history, luck)
    replay.exchanges, replay.substitute = (
        board.take(3 * MOST_EXCHANGES),
        Move(board.take(rules.width)),
    )
    replay.here, replay.there = board.new_spot(), board.new_spot()
    replay.order = board.take(rules.most_offers)
    board.step(rules.start, Move(0), replay.here)
    replay.trial = new_candidate(board, replay.here.position)
    belief = Belief(board.take(size_of(Belief)))
    belief.board, belief.history, belief.luck = board, history, luck
    belief.changes, belief.replay = replay.changes, replay
    belief.count, belief.effort, belief.seen = count, effort, 1
    belief.candidates = Row[Candidate](board.take(count))
    for i in range(count):
        belief.candidates[i] = new_candidate(board, replay.here.position)
    return belief
