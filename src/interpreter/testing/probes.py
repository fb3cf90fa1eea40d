"""What random play looks at in a position. Each probe raises a `Fault` or finds nothing."""

from __future__ import annotations

import json
from collections.abc import Hashable

from interpreter.diagnostics import Diagnostic, Fault, Span
from interpreter.engine import Move, State
from interpreter.engine.unlisted import Unlisted
from interpreter.play.match import Match
from interpreter.program import machine as ir


def inspect(state: State, in_flow: bool, thorough: bool = True) -> None:
    """Evaluates the rules that moves alone never do: invariants, views and measures."""
    program = state.program
    # A draw can come in the middle of a statement, when a card is neither here nor there.
    if in_flow and not state.weights:
        state.check_invariants()
    if thorough:
        for seat in (*range(program.players), None):
            json.dumps([state.view(seat), state.events(seat)])
    elif program.views and not state.weights:
        state.derived(state.actor or 0)
    if state.over and not state.truncated:
        state.measures()


class Probed:
    """A match that notes each move that is tried. While `thorough`, it also checks the promises of
    `State` that searches and records rest on. A failure there is ours.
    """

    def __init__(self, match: Match, tried: list[Move]) -> None:
        self.match, self.state, self.pick = match, match.state, match.pick
        self.tried, self.thorough = tried, False
        self.known: dict[Hashable, tuple[int | None, list[Move], list[int]]] = {}

    def play(self, move: Move) -> None:
        self.tried.append(move)
        if self.thorough:
            self._check(self.state, move)
        self.match.play(move)

    def _check(self, state: State, move: Move) -> None:
        listed = [] if isinstance(state.offer, Unlisted) else state.offer
        key, offer = state.key(), (state.actor, listed, state.weights)
        self._demand(self.known.setdefault(key, offer) == offer, "equal keys have unequal moves")
        texts = {each.text for each in listed}
        self._demand(len(texts) == len(listed), "two moves are spelt alike")
        self._demand(state.legal(move.text) == move, f"`{move}` is read as another move")
        one, other = state.copy(), state.copy()
        one.tracer = other.tracer = None
        self._demand(one.key() == key, "a copy has another key")
        try:
            one.play(move)
        except Fault:
            self._demand(one.key() == key, "a fault changes the position")
            return
        self._demand(state.key() == other.key() == key, "a move on a copy changes the original")
        other.play(move.text)
        self._demand(one.key() == other.key(), f"`{move}` leads to two positions")

    def _demand(self, holds: bool, problem: str) -> None:
        if not holds:
            message = f"rulesrun itself has a fault here, not your rules: {problem}"
            span = self.match.game.model.flow.span
            raise Fault(Diagnostic(span, message, "please report it, with the record"))


def trap(state: State, effort: int) -> set[Hashable]:
    """All positions that can follow, if `effort` moves prove that none ends the game; else none."""
    start = state.copy()
    start.tracer, start.length = None, 0
    found, waiting = {start.key()}, [start]
    while waiting:
        position = waiting.pop()
        if isinstance(position.offer, Unlisted):
            return set()
        effort -= len(position.options)
        if effort < 0:
            return set()
        for move in position.options:
            after = position.copy()
            try:
                after.play(move)
            except Fault:
                return set()
            if after.over:
                return set()
            if (key := after.key()) not in found:
                found.add(key)
                waiting.append(after)
    return found


def waiting_at(state: State) -> Span:
    jump = state.stop
    assert isinstance(jump, ir.Ask | ir.Draw)
    return jump.site.span
