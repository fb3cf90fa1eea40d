"""`--sweep`: one setting, and the values to try for it."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

import click

from interpreter.cli.options import Shared, pairs
from interpreter.diagnostics import OptionError, suggest
from interpreter.game import Game
from interpreter.model import model_of
from interpreter.play.lineup import bot_choice

MOST_VALUES = 1_000

option = click.option(
    "--sweep",
    multiple=True,
    metavar="NAME=A,B,C",
    help="Try values of a parameter, a bot's (BOT:NAME), an attribute, or `players`.",
)


@dataclass(frozen=True)
class Sweep:
    """Of `players`, a parameter, an attribute like `Card.witch.cost`, or `BOT:PARAMETER`."""

    shared: Shared
    name: str
    values: list[str]
    bot: str = ""  # whose parameter it is, if a bot's

    def at(self, value: str) -> Shared:
        """The command's options, as if this value had been given on its own."""
        options = self.shared.options
        if self.bot:
            return replace(self.shared, bots=self._bots(value))
        if self.name != "players":
            options = replace(options, parameters={**options.parameters, self.name: value})
        elif re.fullmatch("[0-9]{1,9}", value):
            options = replace(options, players=int(value))
        else:
            raise OptionError(f"`{value}` is no number of players")
        return replace(self.shared, options=options)

    def first(self, file: str) -> Game:
        """The game at the first value, with a hint if the name may be meant for a bot."""
        shared = self.at(self.values[0])
        rules, options = shared.read(file), shared.options
        try:
            return shared.seated(rules)
        except OptionError as problem:
            model = model_of(rules, options.variants, limits=options.limits)
            own = self.name.rpartition(".")[2]
            owners = [name for name, bot in model.bots.items() if own in bot.parameters]
            given = (text.partition(":")[0] for text in shared.bots or ())
            owners += [name for name in given if name not in (*model.bots, "random")]
            is_games = self.name.count(".") > 1 or self.name in ("players", *model.parameters)
            if self.bot or is_games or not owners:
                raise
            hint = f"if it is a bot's, sweep `{owners[0]}:{own}`"
            raise OptionError(f"{problem}; {hint}") from None

    def _bots(self, value: str) -> list[str]:
        """A bot that sets the parameter itself keeps its value, and so serves as a yardstick."""
        given, parameter = self.shared.bots or [self.bot], self.name.rpartition(":")[2]
        bots, names = [], []
        for text in given:
            name, settings = bot_choice(self.shared.phrases(), text)
            is_swept = name == self.bot and parameter not in settings
            bots.append(f"{text}:{parameter}={value}" if is_swept else text)
            names.append(name)
        if self.bot not in names:
            raise OptionError(f"--bots seats no `{self.bot}`; {suggest(self.bot, names)}")
        if bots == given:
            raise OptionError(f"`{self.name}` cannot be both set and swept")
        return bots


def parse(shared: Shared, texts: tuple[str, ...]) -> Sweep | None:
    if not texts:
        return None
    if len(texts) > 1:
        raise OptionError("--sweep takes one parameter at a time")
    ((name, text),) = pairs(texts, "--sweep").items()
    options, values = shared.options, list[str]()
    for value in map(str.strip, re.split(r",(?![^\[\]]*\])", text)):  # a [list] is one value
        if ends := re.fullmatch(r"(-?[0-9]{1,18})\s*\.\.\s*(-?[0-9]{1,18})", value):
            values += map(str, range(int(ends[1]), int(ends[2]) + 1)[: MOST_VALUES + 1])
        elif value:
            values.append(value)
    if not 1 <= len(values) <= MOST_VALUES:
        raise OptionError(f"--sweep takes from 1 to {MOST_VALUES:,} values, as in {name}=1,2,3")
    if name in options.parameters or (name == "players" and options.players is not None):
        raise OptionError(f"`{name}` cannot be both set and swept")
    if ":" in name and "." not in name:  # an item's name may hold a colon
        parts = [part.strip() for part in name.split(":")]
        if len(parts) > 2 or not all(parts):
            raise OptionError(f"a bot's parameter is swept as BOT:NAME, not as `{name}`")
        return Sweep(shared, ":".join(parts), [*dict.fromkeys(values)], parts[0])
    return Sweep(shared, name, [*dict.fromkeys(values)])
