"""Plays one scenario: makes its position, plays its moves, and draws what it leaves to chance."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy

from interpreter.diagnostics import Diagnostic, IllegalMove, Span
from interpreter.engine import CHANCE, Move, State
from interpreter.engine.autoplay import weighted
from interpreter.engine.editing import Editor, EndlessRoutine
from interpreter.engine.runner import Told, Tracer
from interpreter.game import Game
from interpreter.model.sections import Scenario
from interpreter.program import machine as ir
from interpreter.program import streams
from interpreter.read.nodes import Text
from interpreter.testing import spelling
from interpreter.testing.findings import Finding, mismatch

SEED = 0  # Scenarios in users' files depend on the draws that this gives, so it never changes.
SHOWN_MOVES = 8


class Rehearsal:
    """A scenario's game in progress. `told` is what has been told since a player last moved."""

    def __init__(self, game: Game, scenario: Scenario, tracer: Tracer) -> None:
        self.game, self.program = game, game.program
        self.stream = streams.stream(SEED, 0, streams.CHANCE_STREAM)
        self.in_setup = True
        self._editor, self._tracer = Editor(game, self._any), tracer
        opening = scenario.given
        with self._routine(opening) as routine:
            self.state = State.start(game, self._editor.after_setup(routine, self._passes))
            while opening and self.in_setup and not self.state.over:
                self.state.play(self._any(self.state.options, self.state.weights))
        if opening and self.in_setup:
            message = "the game ends during the setup, so `given` never runs"
            raise Finding(Diagnostic(scenario.keys["given"], message))
        self.told: list[Told] = [*self.state.told]

    def _passes(self, mark: ir.Mark, m: list[int]) -> None:
        self._tracer(mark, m)
        self.in_setup = self.in_setup and mark.kind != "flow"

    def _any(self, options: list[Move], weights: list[int]) -> Move:
        self.stream, move = weighted(self.stream, options, weights or [1] * len(options))
        return move

    @contextmanager
    def _routine(self, code: Text | None) -> Iterator[int | None]:
        try:
            yield self.program.routines.get(code) if code else None
        except EndlessRoutine:
            assert code
            raise Finding(Diagnostic(code.span, "this `given` never stops drawing")) from None

    def change(self, code: Text) -> None:
        """A `given` in mid-game."""
        with self._routine(code) as routine:
            self.told = [*self.told, *self._editor.change(self.state, routine)]

    def settle(self, until_race: bool = False) -> None:
        """Draws at random until a player is asked."""
        while self.state.actor == CHANCE and not (until_race and self.state.racing):
            self._play(self._any(self.state.options, self.state.weights))

    def ready_for(self, words: list[str]) -> None:
        """Makes the draws that stand before this move or draw."""
        if not spelling.is_draw(self.program, words):
            self.settle()
        elif words[0] == spelling.SEAT:
            self.settle(until_race=True)

    def ahead(self) -> Rehearsal:
        """A copy on which to look past pending draws."""
        twin = copy(self)
        twin.state = self.state.copy()
        twin.state.tracer = twin._passes
        return twin

    def _play(self, move: Move) -> None:
        earlier = self.told if self.state.actor == CHANCE else []
        self.state.play(move)
        self.told = [*earlier, *self.state.told]

    def play(self, entry: Text) -> None:
        if entry.value.strip() == spelling.CHANCE:
            self.settle()
        else:
            self._play(self.allowed(entry))

    def allowed(self, entry: Text) -> Move:
        words = spelling.move(self.program, entry)
        self.ready_for(words)
        try:
            return self.state.legal(" ".join(words))
        except IllegalMove as refusal:
            raise self._refused(entry.span, words, str(refusal)) from None

    def _refused(self, span: Span, words: list[str], reason: str) -> Finding:
        hint = ""
        if self.in_setup and not self.state.over:
            hint = "the setup is still going on; a `given`, even an empty one, skips it"
        elif isinstance(self.state.decision, ir.Ask):
            hint = self._some_moves(words[0])
        actual = self.standing() if self.state.over else f"{self.standing()}. {reason}"
        actual = reason if self.state.actor == CHANCE else actual
        return mismatch(
            span, "this cannot be played", f"`{' '.join(words)}` is legal", actual, hint
        )

    def _some_moves(self, action: str) -> str:
        """Those of the action come first. Subsets that are too many to list are left out."""
        moves = self.state.offer if isinstance(self.state.offer, list) else []
        shown = sorted(moves, key=lambda move: move.name != action)[:SHOWN_MOVES]
        listed = ", ".join(f"`{move}`" for move in shown) + ", ..." * (len(moves) > SHOWN_MOVES)
        return listed and f"legal here: {listed}"

    def standing(self) -> str:
        actor = self.state.actor
        if actor is None:
            return f"the game is over: {self.state.outcome()}"
        return "a draw comes next" if actor == CHANCE else f"seat {actor + 1} is to move"
