"""Kernel: the entry. Python writes a `Task` at the start of the heap, and reads its answer."""

from __future__ import annotations

from interpreter.native.llvm.structs import Struct, Words, copy, size_of, sqrt
from interpreter.native.planning.belief import Belief, new_belief
from interpreter.native.planning.board import BROKEN, Ban, Board, Move, Rules, joined
from interpreter.native.planning.habits import Lore, new_habits
from interpreter.native.planning.history import History, Witness, new_witness
from interpreter.native.planning.tree import Tree, new_tree

SEARCH, SAMPLE, PRACTISE = range(3)
LEAD_WEIGHT, HEAVIEST_LEAD = 3.0, 0.5  # it fades with the root of the number of simulations


class Task(Struct):
    """The fields before `what` never change. With no `candidates`, the rules have no secrets."""

    rules: Rules
    heaps: Words
    free: Words
    room: int
    seat: int
    seed: int
    candidates: int
    effort: int
    rescue_effort: int
    simulations: int
    for_score: bool
    slots: int
    tree_room: int
    lore: Lore  # if it has practised, or is to

    what: int
    moves: Words  # those of the true game since the last task
    move_count: int
    luck: int  # for a sample; or the games to practise
    ban: Ban

    answer: Words  # moves
    answer_count: int
    answer_room: int
    turns: int
    is_lost: bool  # no candidate fits the whole history
    is_full: bool  # the heap was too small, and is of no more use

    board: Board
    witness: Witness
    belief: Belief
    tree: Tree

    def prepare(self, stop: Words) -> None:
        board, history = Board(self.free), History(0)
        board.rules, board.heaps, board.stop = self.rules, self.heaps, stop
        board.free, board.room = self.free + size_of(Board), self.room - size_of(Board)
        board.is_full, board.work = False, 0
        board.prepare()
        self.board = board
        if self.candidates:
            history = History(board.take(size_of(History)))
            history.seat = self.seat
            self.belief = new_belief(board, history, self.candidates, self.effort, self.seed)
            self.belief.rescue_effort = self.rescue_effort
        self.witness = new_witness(board, self.seat, history)
        if self.simulations:
            tree = new_tree(board, self.candidates + 1, self.slots, self.tree_room)
            tree.seat, tree.for_score = self.seat, self.for_score
            tree.lead_weight = min(HEAVIEST_LEAD, LEAD_WEIGHT / sqrt(self.simulations))
            tree.has_secrets = self.candidates > 0
            if self.lore:
                tree.habits = new_habits(board, self.lore)
            self.tree = tree

    def start_answer(self, moves: int) -> bool:
        if moves > self.answer_room:
            self.answer_room = 2 * moves
            self.answer = self.board.reserve(self.answer_room * self.rules.width)
        return not self.board.is_full

    def add_answer(self, move: Move) -> None:
        copy(self.answer + self.answer_count * self.rules.width, move, self.rules.width)
        self.answer_count += 1

    def search(self) -> None:
        """Answers with the best move. If it `is_lost`, that may be illegal, so the rest follow."""
        tree, belief = self.tree, self.belief
        tree.ban, tree.start_count = self.ban, 0
        for i in range(self.candidates):
            candidate, first = belief.candidates[i], belief.candidates[0]
            is_ready = belief.fits(candidate) and candidate.now.actor == self.seat
            if is_ready and candidate.view() == first.view():  # so with the same moves
                tree.starts[tree.start_count] = candidate.now
                tree.start_count += 1
        if not belief:  # all that is in the position is known to all
            tree.starts[0], tree.start_count = self.witness.here.position, 1
        if not tree.start_count:
            return
        count = tree.search(self.simulations, joined(self.seed, self.witness.turns))
        if self.start_answer(count):
            for i in range(count if self.is_lost else min(count, 1)):
                self.add_answer(self.board.offer(tree.root, tree.ranking[i].offer).move)

    def sample(self) -> None:
        """Answers with the steps of one candidate, stirred some more."""
        belief = self.belief
        belief.luck.state = self.luck
        candidate = belief.candidates[belief.luck.below(belief.count)]
        belief.stir_one(candidate)
        if self.start_answer(candidate.length):
            for i in range(candidate.length):
                self.add_answer(candidate.step(i).move)


def perform(task: Task, stop: Words) -> None:
    if not task.board:
        task.prepare(stop)
    task.board.stop, task.answer_count = stop, 0
    for i in range(task.move_count):
        task.witness.follow(Move(task.moves + i * task.rules.width))
    if task.belief:
        task.belief.catch_up()
    is_broken = task.witness.here.position.actor == BROKEN
    task.is_lost = is_broken or bool(task.belief and task.belief.flaws)
    if not is_broken and not task.board.is_halted():
        if task.what == SEARCH:
            task.search()
        elif task.what == SAMPLE:
            task.sample()
        else:
            task.tree.practise(task.luck)
    task.turns, task.is_full = task.witness.turns, task.board.is_full
