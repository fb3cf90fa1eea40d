"""The built-in `search` bot, which plays any game from what its seat has seen."""

from __future__ import annotations

import threading
from array import array
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from interpreter import native
from interpreter.diagnostics import IllegalMove, OptionError, printable
from interpreter.engine import Move, State
from interpreter.engine.unlisted import Unlisted
from interpreter.game import Game
from interpreter.program import streams
from interpreter.program.bans import Ban

if TYPE_CHECKING:
    from interpreter.native.planning.mind import Mind

SEARCH = "search"
SIMULATIONS, MOST_SIMULATIONS = 1_000, 1_000_000_000
GOALS = ("win", "score")


class Search:
    """Its settings, which all games share."""

    def __init__(self, game: Game, settings: Mapping[str, str]) -> None:
        phrase = game.words.phrase
        for name in settings.keys() - {"simulations", "goal", "practice"}:
            raise OptionError(phrase("search_unknown_parameter", typed=printable(name[:80])))

        def number(name: str, default: int, least: int) -> int:
            text = settings.get(name, str(default))
            if not (text.isdecimal() and len(text) < 20 and least <= int(text) <= MOST_SIMULATIONS):
                most, typed = game.words.number(MOST_SIMULATIONS), printable(text[:80])
                raise OptionError(phrase(f"search_bad_{name}", most=most, typed=typed))
            return int(text)

        self.simulations = number("simulations", SIMULATIONS, 1)
        self.practice, goal = number("practice", 0, 0), settings.get("goal", GOALS[0])
        if goal not in GOALS:
            raise OptionError(phrase("search_bad_goal", typed=printable(goal[:80])))
        if goal == "score" and not game.program.best:
            raise OptionError(phrase("search_no_score"))
        if not native.available():
            raise OptionError(phrase("search_needs_library", library="llvmlite"))
        self.game, self.goal = game, goal

    def compile(self) -> None:
        """Now, and not at its first move."""
        from interpreter.native.planning.compiled import compiled

        compiled(self.game.program)
        self.lore()

    def lore(self) -> array[float] | None:
        """What it has learned in practice."""
        from interpreter.native.planning.mind import practised

        games = self.practice
        return practised(self.game.runner, games, self.goal == "score") if games else None


class Thinker:
    """The bot in one seat of one game. Of its `searches`, so many were `lost`: no guess fitted."""

    def __init__(self, bot: Search, seat: int, seed: int) -> None:
        self.bot, self.seat, self.seed = bot, seat, seed
        self.ban: Ban | None = None
        self.searches = self.lost = 0
        self._mind: Mind | None = None
        self._thinking = threading.Lock()  # a table may ask again before it has had its answer

    def think(self, state: State, history: Sequence[Move]) -> Move:
        """Of the state, it reads only the seat's own legal moves."""
        offer = state.offer
        if not isinstance(offer, Unlisted) and len(offer) == 1:
            return offer[0]
        with self._thinking:
            mind = self._mind = self._mind or self._new_mind()
            ranked = mind.best(history, self.ban)
            self.searches += 1
            self.lost += mind.is_lost
        for move in ranked:
            with suppress(IllegalMove):
                return state.legal(move)
        luck = streams.stream(self.seed, mind.turns, 0)
        if isinstance(offer, Unlisted):
            return offer.nth(streams.below(luck, offer.count)[1])
        return offer[streams.below(luck, len(offer))[1]]

    def _new_mind(self) -> Mind:
        from interpreter.native.planning.mind import Mind

        bot, for_score = self.bot, self.bot.goal == "score"
        return Mind(bot.game.runner, self.seat, self.seed, bot.simulations, for_score, bot.lore())
