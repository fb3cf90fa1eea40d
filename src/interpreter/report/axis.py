"""What is swept, and its values, in words."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from interpreter.game import Game
from interpreter.program import types as t
from interpreter.report.sentences import say
from interpreter.report.subjects import named_value, parameter_name, setting


class Axis(NamedTuple):
    """If the values are numbers, they have `places`."""

    name: str
    values: list[str]
    places: list[int] | None


def said(game: Game, parameter: str, value: str) -> str:
    """A value as it was typed, in the words of the game that has it."""
    is_own = parameter in game.options.parameters
    return setting(game, parameter) if is_own else named_value(game.words, value)


def axis(game: Game, parameter: str, values: Mapping[str, str]) -> Axis:
    """`game` is any one value's. `values` gives each as it was typed, with how it is `said`."""
    words = game.words
    if parameter in game.options.parameters:
        name = parameter_name(words, parameter)
    elif parameter == "players":
        name = say(words, "number_of_players")
    else:
        bot, _, own = parameter.partition(":")
        name = say(words, "attribute_of", item=words.bot(bot), attribute=words.bot_word(bot, own))
    declared = game.parameters.get(parameter)
    is_number = declared is None or isinstance(t.plain(declared.type), t.Number)
    if is_number and all(re.fullmatch("-?[0-9]{1,15}", value) for value in values):
        places = [*map(int, values)]
        return Axis(name, [*map(words.number, places)], places)
    return Axis(name, [*values.values()], None)
