"""Lets chance and the rule file's bots choose, from the streams of one numbered game."""

from __future__ import annotations

from bisect import bisect_right
from itertools import accumulate

from interpreter.engine.runner import CHANCE, Move, Runner, Tracer, set_fields
from interpreter.engine.state import State
from interpreter.program import streams
from interpreter.program.machine import Bot
from interpreter.wording import Words


class Autoplay:
    """Needs a program with bots. With `rotate`, bot i sits at seat (i + number) % players."""

    def __init__(
        self,
        runner: Runner,
        words: Words,
        seed: int,
        number: int = 0,
        rotate: bool = False,
        tracer: Tracer | None = None,
    ) -> None:
        program = runner.program
        shift = -number % program.players if rotate else 0
        self.seated: list[Bot] = program.bots[shift:] + program.bots[:shift]
        memory = program.memory.copy()
        for seat, bot in enumerate(self.seated):
            memory[bot.seat.offset] = seat
            memory[bot.stream.offset] = streams.stream(seed, number, seat + 1)
        self.chance = streams.stream(seed, number, streams.CHANCE_STREAM)
        self.state = State(runner, words, memory, tracer)

    def pick(self) -> Move:
        """The next draw, or the move of the bot whose turn it is. It is not yet played."""
        state, actor = self.state, self.state.actor
        assert actor is not None
        if actor != CHANCE:
            return self.choose(state, actor)
        weights = state.weights
        if state.racing:
            weights = [self.pace(move.values[0]) for move in state.options]
        ends = list(accumulate(weights))
        self.chance, drawn = streams.below(self.chance, ends[-1])
        return state.options[bisect_right(ends, drawn)]

    def pace(self, seat: int) -> int:
        return self.state.runner.meaning.value(self.seated[seat].pace)(self.state.memory)

    def choose(self, state: State, seat: int) -> Move:
        bot, m, best = self.seated[seat], state.memory, state.options
        if bot.prefers:
            scores = [self._score(state, bot, seat, move) for move in best]
            top = max(scores)
            best = [move for move, score in zip(best, scores, strict=True) if score == top]
        m[bot.stream.offset], index = streams.below(m[bot.stream.offset], len(best))
        return best[index]

    def _score(self, state: State, bot: Bot, seat: int, move: Move) -> int:
        action = state.runner.program.events[move.name]
        if action not in bot.prefers:
            return 0
        set_fields(state.memory, action, (seat, *move.values))
        return state.runner.meaning.value(bot.prefers[action])(state.memory)
