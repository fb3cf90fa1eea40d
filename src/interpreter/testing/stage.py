"""Plays one scenario: makes its position, plays its moves, and draws what it leaves to chance."""

from __future__ import annotations

from bisect import bisect_right
from copy import copy
from itertools import accumulate

from interpreter.diagnostics import Diagnostic, IllegalMove, Span
from interpreter.engine import CHANCE, Move, State
from interpreter.engine.runner import Told, Tracer, Turn
from interpreter.game import Game
from interpreter.program import machine as ir
from interpreter.program import streams
from interpreter.program.meaning import Memory, fail
from interpreter.read.nodes import Text
from interpreter.testing import spelling
from interpreter.testing.findings import Finding, mismatch
from interpreter.testing.scenarios import Scenario

SEED = 0  # Scenarios in users' files depend on the draws that this gives, so it never changes.


class Stage:
    """A scenario's game in progress. `told` is what has been told since a player last moved."""

    def __init__(self, game: Game, scenario: Scenario, tracer: Tracer) -> None:
        self.game, self.program, self.runner = game, game.program, game.runner
        self.stream = streams.stream(SEED, 0, streams.CHANCE_STREAM)
        self.in_setup = True
        self._opening, self._tracer = scenario.body.text("given"), tracer
        self.state = State(game.runner, game.words, tracer=self._passes)
        while self._opening and self.in_setup and not self.state.over:
            self.state.play(self._any(self.state.options, self.state.weights))
        if self._opening and self.in_setup:
            message = "the game ends during the setup, so `given` never runs"
            raise Finding(Diagnostic(scenario.body.keys["given"].span, message))
        self.told: list[Told] = [*self.state.told]

    def _passes(self, mark: ir.Mark, m: Memory) -> None:
        self._tracer(mark, m)
        if mark.kind == "flow":
            self.in_setup = False
            self._run(self._opening, m)

    def _any(self, options: list[Move], weights: list[int]) -> Move:
        ends = list(accumulate(weights or [1] * len(options)))
        self.stream, drawn = streams.below(self.stream, ends[-1])
        return options[bisect_right(ends, drawn)]

    def _run(self, code: Text | None, m: Memory) -> None:
        at = self.program.routines.get(code) if code else None
        for _ in range(self.program.limits.game_moves):
            if at is None:
                return
            at, options, weights = self.runner.run(m, at, Turn(None))
            at = self.runner.enter(m, at, self._any(options, weights)) if options else None
        assert code
        raise Finding(Diagnostic(code.span, "this `given` never stops drawing"))

    def change(self, code: Text) -> None:
        """A `given` in mid-game. The decision at hand is offered afresh."""
        state = self.state
        self._run(code, state.memory)
        if state.over:
            return
        state.at = self._first_offer(state.at)
        state.options, state.weights = self.runner.offer(state.memory, state.at)
        if not state.options:
            jump, turn = self.runner.exits[state.at], Turn(state.tracer)
            assert isinstance(jump, ir.Ask | ir.Draw)
            if isinstance(jump, ir.Draw) or jump.otherwise is None:
                fail(jump.site)
            reached = self.runner.run(state.memory, jump.otherwise, turn)
            state.at, state.options, state.weights = reached
            self.told = [*self.told, *turn.told]

    def _first_offer(self, at: int) -> int:
        """In `ask ... otherwise ...`, the moves that were ruled out may be legal now."""
        here = self.runner.exits[at]
        for index, jump in enumerate(self.runner.exits):
            asks = isinstance(jump, ir.Ask) and isinstance(here, ir.Ask) and jump.seat is here.seat
            if asks and index != at and getattr(jump, "otherwise", None) == at:
                return self._first_offer(index)
        return at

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

    def ahead(self) -> Stage:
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
        actual = self.standing() if self.state.over else f"{self.standing()}. {reason}"
        actual = reason if self.state.actor == CHANCE else actual
        return mismatch(
            span, "this cannot be played", f"`{' '.join(words)}` is legal", actual, hint
        )

    def standing(self) -> str:
        actor = self.state.actor
        if actor is None:
            return f"the game is over: {self.state.outcome()}"
        return "a draw comes next" if actor == CHANCE else f"seat {actor + 1} is to move"
