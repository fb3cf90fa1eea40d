"""Changes a position from outside the rules, as a scenario's `given` does."""

from __future__ import annotations

from collections.abc import Callable

from interpreter.engine.runner import Move, Output, Told, Tracer
from interpreter.engine.state import Loaded, State
from interpreter.engine.unlisted import Unlisted
from interpreter.program import machine as ir
from interpreter.program.evaluator import Memory, fail

Pick = Callable[[list[Move], list[int]], Move]  # one of the options, given their weights


class EndlessRoutine(Exception):
    """It has drawn more often than a whole game may."""


class Editor:
    """Runs routines that were compiled with the game, each named by its first block."""

    def __init__(self, game: Loaded, pick: Pick) -> None:
        self._runner, self._pick = game.runner, pick

    def after_setup(self, routine: int | None, tracer: Tracer) -> Tracer:
        """A tracer that also runs the routine, between the setup and the flow."""

        def trace(mark: ir.Mark, m: Memory) -> None:
            tracer(mark, m)
            if mark.kind == "flow":
                self._run(routine, m)

        return trace

    def _run(self, at: int | None, m: Memory) -> None:
        runner = self._runner
        for _ in range(runner.program.limits.game_moves):
            if at is None:
                return
            at, options, weights = runner.run(m, at, Output(None))
            assert not isinstance(options, Unlisted), "a routine only draws"
            at = runner.enter(m, at, self._pick(options, weights)) if options else None
        raise EndlessRoutine

    def change(self, state: State, routine: int | None) -> list[Told]:
        """Offers the decision at hand afresh. If that moves the game on, gives what it told."""
        runner, output = self._runner, Output(state.tracer)
        self._run(routine, state.memory)
        if state.over:
            return []
        state.at = self._first_offer(state.at)
        state.offer, state.weights = runner.offer(state.memory, state.at)
        if not state.offer:
            jump = state.stop
            assert isinstance(jump, ir.Ask | ir.Draw)
            if isinstance(jump, ir.Draw) or jump.otherwise is None:
                fail(jump.site)
            state.at, state.offer, state.weights = runner.run(state.memory, jump.otherwise, output)
        return output.told

    def _first_offer(self, at: int) -> int:
        """In `ask ... otherwise ...`, the moves that were ruled out may be legal now."""
        here = self._runner.exits[at]
        for index, jump in enumerate(self._runner.exits):
            asks = isinstance(jump, ir.Ask) and isinstance(here, ir.Ask) and jump.seat is here.seat
            if asks and index != at and getattr(jump, "otherwise", None) == at:
                return self._first_offer(index)
        return at
