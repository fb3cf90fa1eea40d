"""The options that every command on a game shares, and the ways of printing."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from functools import wraps
from typing import Any

import click

from interpreter.diagnostics import OptionError, RulesError, has_errors, printable, suggest
from interpreter.game import Game, Options
from interpreter.limits import Limits
from interpreter.model import model_of
from interpreter.play.lineup import bot_choice, split_bots
from interpreter.read import RuleFile, read_rules
from interpreter.read.files import noting_reads
from interpreter.wording import ENGLISH, Phrases, typed
from interpreter.wording.lexicon import Lexicon
from interpreter.wording.words import phrases_of

LARGEST_SEED = 2**64 - 1


@dataclass(frozen=True)
class Shared:
    options: Options
    seed: int | None
    bots: list[str] | None
    json: bool

    @property
    def fixed_seed(self) -> int:
        """For an analysis, which should give the same answer twice even without `--seed`."""
        return 1 if self.seed is None else self.seed

    def read(self, file: str) -> RuleFile:
        return read_rules(file, self.options.limits)

    def phrases(self, rules: RuleFile | None = None) -> Phrases:
        """For what is said about a file, which may not load. It is English without `--lang`."""
        if not (code := self.options.language):
            return ENGLISH
        with suppress(RulesError):
            if rules:
                return phrases_of(Lexicon(model_of(rules, limits=self.options.limits), code))
        return Phrases(code)

    def load(self, file: str) -> Game:
        rules = self.read(file)
        return Game(rules, self._counted(rules))

    def seated(self, rules: RuleFile) -> Game:
        """The game with the file's own bots already in it, which spares `Lineup` a second load.

        With any other bot or any mistake it is loaded plainly, and that says what is wrong.
        """
        options = self._counted(rules)
        with suppress(RulesError, OptionError):
            model = model_of(rules, options.variants, limits=options.limits)
            usual = [name for name, bot in model.bots.items() if bot.default] or ["random"]
            bots = tuple(bot_choice(ENGLISH, each) for each in self.bots or usual)
            players = options.players or min(model.players, default=0)
            is_own = all(name in model.bots or name == "random" for name, _ in bots)
            if is_own and players in model.players and len(bots) in (1, players):
                return Game(rules, replace(options, bots=bots * (players // len(bots))))
        return Game(rules, options)

    def _counted(self, rules: RuleFile) -> Options:
        """Without `--players`, a list of bots says how many there are."""
        options, wanted = self.options, len(self.bots or ())
        if options.players is not None or wanted < 2 or has_errors(rules.diagnostics):
            return options
        counts = model_of(rules, options.variants, limits=options.limits).players
        return replace(options, players=wanted) if wanted in counts else options


def pairs(texts: tuple[str, ...], flag: str) -> dict[str, str]:
    for text in texts:
        if "=" not in text:
            raise OptionError(f"{flag} takes NAME=VALUE, not `{text}`")
    split = (typed(text).partition("=") for text in texts)
    return {name.strip(): value.strip() for name, _, value in split}


def _limits(texts: tuple[str, ...]) -> Limits:
    known, raised = [field.name for field in fields(Limits)], {}
    for name, value in pairs(texts, "--limit").items():
        if name not in known:
            raise OptionError(f"no limit is called `{name}`; {suggest(name, known)}")
        digits = value.replace(",", "").replace("_", "")
        if not (digits.isascii() and digits.isdigit() and len(digits) <= 15 and int(digits)):
            raise OptionError(f"the limit `{name}` takes a positive whole number, not `{value}`")
        raised[name] = int(digits)
    return Limits(**raised)


language_option = click.option("--lang", metavar="CODE", help="The language to speak.")
_OPTIONS = (
    click.option("--players", type=int, metavar="N", help="How many play."),
    click.option("--variant", multiple=True, metavar="NAME", help="A variant; may be repeated."),
    click.option("--set", "sets", multiple=True, metavar="NAME=VALUE", help="Set a parameter."),
    language_option,
    click.option(
        "--seed", type=click.IntRange(0, LARGEST_SEED), metavar="N", help="Fix all chance."
    ),
    click.option("--bots", metavar="A,B:NAME=VALUE", help="Who sits where; one fills every seat."),
    click.option("--limit", multiple=True, metavar="NAME=N", help="Raise a limit."),
    click.option("--json", "as_json", is_flag=True, help="Print the result as JSON."),
)


def shared_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the shared options, and passes them to the command as `shared`."""

    @wraps(command)
    def run(**given: Any) -> Any:
        take = given.pop
        parameters, limits = pairs(take("sets"), "--set"), _limits(take("limit"))
        options = Options(take("players"), take("variant"), parameters, take("lang"), limits)
        bots = None if (text := take("bots")) is None else split_bots(text)
        shared = Shared(options, take("seed"), bots, take("as_json"))
        with noting_reads():
            return command(shared=shared, **given)

    decorated: Callable[..., Any] = run
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


def echo(text: str, err: bool = False, **how: Any) -> None:
    """Goes on if the reader has left, since the files and the exit status still count."""
    try:
        click.echo(text, err=err, **how)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), (sys.stderr if err else sys.stdout).fileno())


def say(text: object = "", err: bool = False) -> None:
    """Prints text that may hold a user's words, without letting them steer the terminal."""
    echo("\n".join(map(printable, str(text).split("\n"))), err=err)


def say_json(result: object) -> None:
    echo(json.dumps(result, indent=2))
