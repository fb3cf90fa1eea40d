"""Seats rule-file bots, Python bots and people."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import Any, Protocol, runtime_checkable

from interpreter.diagnostics import OptionError
from interpreter.engine import Move, State
from interpreter.game import BotChoice, Game
from interpreter.play.search import SEARCH, Search
from interpreter.wording import Phrases

HUMAN = "human"


@runtime_checkable
class Agent(Protocol):
    """A bot written in Python. It learns only what its seat may know.

    Seat the class itself to get a new instance for each seat of each game.
    """

    def choose(
        self, view: dict[str, Any], events: list[dict[str, Any]], moves: list[Move]
    ) -> Move | str:
        """`events` are those told to the seat since it last chose in this game."""


@runtime_checkable
class Searcher(Protocol):
    """A built-in bot that needs the whole state, and so refuses games with secrets."""

    def search(self, state: State, seed: int) -> Move: ...


def split_bots(text: str) -> list[str]:
    """`a:x=1,y=2,b` names two bots: a part with `=` and no `:` belongs to the bot before it."""
    names: list[str] = []
    for part in (part.strip() for part in text.split(",")):
        if names and "=" in part and ":" not in part.partition("=")[0]:
            names[-1] += f":{part}"
        else:
            names.append(part)
    return names


def bot_names(own: Iterable[str]) -> list[str]:
    """All that can take a seat in a game with these bots of its own."""
    return ["random", *own, "mcts", SEARCH, HUMAN]


def bot_choice(words: Phrases, text: str) -> BotChoice:
    name, *settings = (part.strip() for part in unicodedata.normalize("NFC", text).split(":"))
    if not all("=" in setting for setting in settings):
        raise OptionError(words.phrase("bot_misspelt", typed=text))
    return name, {k.strip(): v.strip() for k, _, v in (s.partition("=") for s in settings)}


class Lineup:
    """One entry for each seat, before any rotation. One name fills every seat.

    `game` is compiled with the rule-file bots. A person or a Python bot, listed in `outside`, has
    `random` standing in for it there.
    """

    def __init__(self, game: Game, bots: Sequence[str | Agent] | str | None = None) -> None:
        given = list(split_bots(bots) if isinstance(bots, str) else bots or [game.default_bot])
        if len(given) not in (1, game.players):
            counts = {"bots": len(given), "players": game.players}
            raise OptionError(game.words.phrase("bots_miscounted", **counts, option="--players"))
        given *= game.players // len(given)
        self.names = [_name(each) for each in given]
        self.outside = [_outsider(game, each) for each in given]
        seated = tuple(
            bot_choice(game.words, name) if outsider is None else ("random", {})
            for name, outsider in zip(self.names, self.outside, strict=True)
        )
        self.game = game.seating(seated)


def _name(bot: object) -> str:
    return bot if isinstance(bot, str) else getattr(bot, "__name__", type(bot).__name__)


def _outsider(game: Game, given: str | Agent) -> Agent | Searcher | Search | str | None:
    if not isinstance(given, str):
        if not isinstance(given, Agent):
            raise OptionError(f"{given!r} is no bot: it needs `choose(view, events, moves)`")
        return given
    name, settings = bot_choice(game.words, given)
    if name in game.model.bots:
        return None
    if name == SEARCH:
        return Search(game, settings)
    if name == "mcts":
        from interpreter.play.mcts import Mcts

        return Mcts(game, settings)
    if name not in (HUMAN, "random"):
        known = bot_names(game.model.bots)
        if near := get_close_matches(name[:80], known, n=1):
            raise OptionError(game.words.phrase("bot_unknown_near", typed=name, near=near[0]))
        choices = ", ".join(f"`{each}`" for each in known)
        raise OptionError(game.words.phrase("bot_unknown", typed=name, choices=choices))
    return HUMAN if name == HUMAN else None
