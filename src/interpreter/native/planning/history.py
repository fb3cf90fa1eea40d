"""Kernel: what one seat has learned, and the witness who takes it down from the true game.

Only the witness ever holds a true position. A draw, or another seat's move in a race, that tells
the seat nothing and leaves its view as it was is *silent*, and leaves no trace in the history.
"""

from __future__ import annotations

from interpreter.native.llvm.structs import Row, Struct, Words, copy, size_of
from interpreter.native.planning.board import (
    BROKEN,
    CHANCE,
    MOVE_COUNT,
    Board,
    Move,
    Spot,
    Told,
)


class Sighting(Struct):
    """What one step showed. The fields after `changes` are what guessing has found out about it."""

    view: int  # these two are hashes
    heard: int
    choices: int  # the seat's legal moves
    told_count: int
    told: Words
    change_count: int
    changes: Words  # for each cell of the view that changed: its place, and its bits that did
    sure: Move  # the step, if no other would have shown this
    length: int  # of `failures`
    failures: Words  # for each step since the sighting before: how often changing it was no use


class History(Struct):
    seat: int
    count: int
    room: int
    sightings: Row[Sighting]


class Witness(Struct):
    board: Board
    history: History
    here: Spot
    there: Spot
    view: Words
    seat: int
    turns: int  # how often the seat has been asked

    def follow(self, move: Move) -> None:
        """With no move, starts the game."""
        board, history, here = self.board, self.history, self.here
        if move and here.position.actor == CHANCE:
            move.kind = board.offer(here, 0).move.kind
        board.step(here.position if move else board.rules.start, move, self.there)
        self.here, self.there = self.there, here
        self.turns += self.here.position.actor == self.seat
        if not history or self.here.position.actor == BROKEN:
            return
        view, heard = board.look(self.here, history.seat), board.listen(self.here, history.seat, 0)
        is_quiet = move and not heard and view == history.sightings[history.count - 1].view
        if not is_quiet or board.shown_actor(here.position, history.seat) != CHANCE:
            self.note(view, heard)

    def note(self, view: int, heard: int) -> None:
        board, history, rules, changed = self.board, self.history, self.board.rules, 0
        for i in range(rules.view_size):
            changed += board.view[i] != self.view[i]
        told_size = self.here.told_count * (size_of(Told) + rules.width)
        words = board.take(size_of(Sighting) + told_size + 2 * changed)
        if history.count == history.room:
            longer = Row[Sighting](board.take(2 * history.room + 16))
            if longer:
                copy(longer, history.sightings, history.count)
                history.sightings, history.room = longer, 2 * history.room + 16
        if board.is_full:
            return
        sighting = Sighting(words)
        sighting.view, sighting.heard, sighting.choices = view, heard, board.view[MOVE_COUNT]
        sighting.told = words + size_of(Sighting)
        sighting.changes = sighting.told + told_size
        self.note_events(sighting)
        for i in range(rules.view_size):
            if board.view[i] != self.view[i]:
                change = sighting.changes + 2 * sighting.change_count
                change[0], change[1] = i, board.view[i] ^ self.view[i]
                self.view[i] = board.view[i]
                sighting.change_count += 1
        history.sightings[history.count] = sighting
        history.count += 1

    def note_events(self, sighting: Sighting) -> None:
        board, seat = self.board, self.history.seat
        for n in range(self.here.told_count):
            told = board.told(self.here.told, n)
            if told.hearers >> seat & 1:
                noted = board.told(sighting.told, sighting.told_count)
                noted.mover, noted.move.kind = told.mover, told.move.kind
                for i in range(board.rules.width - 1):
                    noted.move.values[i] = board.heard_value(told, i, seat)
                sighting.told_count += 1


def new_witness(board: Board, seat: int, history: History) -> Witness:
    """With no history, it only follows the game."""
    witness = Witness(board.take(size_of(Witness)))
    witness.board, witness.history, witness.view = board, history, board.take(board.rules.view_size)
    witness.here, witness.there, witness.seat = board.new_spot(), board.new_spot(), seat
    witness.follow(Move(0))
    return witness
