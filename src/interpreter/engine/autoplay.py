"""Lets chance and the rule file's bots choose, from the streams of one numbered game."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Protocol, TypeVar

from interpreter.engine.refusals import Wording
from interpreter.engine.runner import CHANCE, Move, Runner, Tracer, set_fields
from interpreter.engine.state import Loaded, Opening, State
from interpreter.engine.unlisted import Unlisted
from interpreter.program import streams
from interpreter.program.machine import Ask, Bot

Seated = TypeVar("Seated")


def rotated(players: Sequence[Seated], turns: int) -> list[Seated]:
    """Who sits where after so many turns of the table: player i at seat (i + turns) % seats."""
    first = -turns % len(players)
    return [*players[first:], *players[:first]]


def weighted(stream: int, options: list[Move], weights: Sequence[int]) -> tuple[int, Move]:
    """Draws one of the options. Gives the stream as it goes on, too."""
    ends = list(accumulate(weights))
    stream, drawn = streams.below(stream, ends[-1])
    return stream, options[bisect_right(ends, drawn)]


def _picked_evenly(state: State, bot: Bot) -> Unlisted | None:
    """The moves, if they are not listed and the bot has no need of that."""
    offer = state.offer
    if isinstance(offer, Unlisted) and not any(c.action in bot.prefers for c in offer.ask.choices):
        return offer
    return None


class SelfPlaying(Protocol):
    @property
    def state(self) -> State: ...
    def pick(self) -> Move: ...
    def play(self, move: Move, /) -> None: ...


def positions(game: SelfPlaying) -> Iterator[State]:
    """Plays to the end, and gives the one state as it stands now and again after each move."""
    state = game.state
    yield state
    while not state.over:
        game.play(game.pick())
        yield state


def play_out(game: SelfPlaying) -> int:
    """Plays to the end, and gives the number of moves that seats made on the way."""
    return sum(not (state.weights or state.over) for state in positions(game))


def play_opening(game: SelfPlaying, opening: Opening) -> int:
    """Likewise for these moves and draws. No bot chooses, so only noticing spends randomness."""
    decisions = 0
    for _, move in opening:
        if not game.state.over:  # the limit of moves may be lower than where they were made
            decisions += isinstance(game.state.stop, Ask)
            game.play(move)
    return decisions


class Autoplay:
    """Needs a program with bots. With `rotate`, bot i sits at seat (i + number) % players."""

    def __init__(
        self,
        runner: Runner,
        words: Wording,
        seed: int,
        number: int = 0,
        rotate: bool = False,
        tracer: Tracer | None = None,
    ) -> None:
        program = runner.program
        self.seated = rotated(program.bots, number if rotate else 0)
        memory = program.memory.copy()
        for seat, bot in enumerate(self.seated):
            memory[bot.seat.offset] = seat
            memory[bot.stream.offset] = streams.stream(seed, number, seat + 1)
        self.chance = streams.stream(seed, number, streams.CHANCE_STREAM)
        self.state = State(runner, words, memory, tracer)

    @classmethod
    def start(
        cls,
        game: Loaded,
        seed: int,
        number: int,
        rotate: bool = False,
        tracer: Tracer | None = None,
    ) -> Autoplay:
        return cls(game.runner, game.words, seed, number, rotate, tracer)

    def go_to(self, state: State) -> None:
        """Takes over a position of the same program, but keeps its own seats and streams."""
        own, self.state = self.state.memory, state.copy()
        for var in (var for bot in self.seated for var in (bot.seat, bot.stream)):
            self.state.memory[var.offset] = own[var.offset]

    def play(self, move: Move) -> None:
        self.state.play(move)

    def pick(self) -> Move:
        """The next draw, or the move of the bot whose turn it is. It is not yet played."""
        state, actor = self.state, self.state.actor
        assert actor is not None
        if actor != CHANCE:
            return self.choose(state, actor)
        weights = state.weights
        if state.racing:
            weights = [self.pace(move.values[0]) for move in state.options]
        self.chance, move = weighted(self.chance, state.options, weights)
        return move

    def skip(self) -> None:
        """Spends the randomness that `pick` would, for a move that is known already."""
        state, actor = self.state, self.state.actor
        bot = None if actor is None or actor == CHANCE else self.seated[actor]
        if not bot or not (unlisted := _picked_evenly(state, bot)):
            self.pick()
            return
        # So few that they were gone through, they take a second number once in 10^12 draws.
        count, m = unlisted.count if unlisted.is_countable else 1, state.memory
        m[bot.stream.offset], _ = streams.below(m[bot.stream.offset], count)

    def pace(self, seat: int) -> int:
        return self.state.runner.evaluator.value(self.seated[seat].pace)(self.state.memory)

    def choose(self, state: State, seat: int) -> Move:
        bot, m = self.seated[seat], state.memory
        if unlisted := _picked_evenly(state, bot):
            m[bot.stream.offset], index = streams.below(m[bot.stream.offset], unlisted.count)
            return unlisted.nth(index)
        best = state.options
        if bot.prefers:
            scores = [self._score(state, bot, seat, move) for move in best]
            top = max(scores)
            best = [move for move, score in zip(best, scores, strict=True) if score == top]
        m[bot.stream.offset], index = streams.below(m[bot.stream.offset], len(best))
        return best[index]

    def _score(self, state: State, bot: Bot, seat: int, move: Move) -> int:
        action = state.program.events[move.name]
        if action not in bot.prefers:
            return 0
        set_fields(state.memory, action, (seat, *move.values))
        return state.runner.evaluator.value(bot.prefers[action])(state.memory)
