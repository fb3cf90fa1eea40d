"""Finds every mistake in a rule file, those in its scenarios included, without playing it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from interpreter.diagnostics import Diagnostic, OptionError, RulesError, in_order, suggest
from interpreter.game import Game, Options, as_text
from interpreter.read import RuleFile
from interpreter.read.nodes import Map, plain
from interpreter.testing import spelling, survey
from interpreter.testing.scenarios import Scenario, by_setting, scenarios, texts, with_code


def mistakes(rules: RuleFile, options: Options) -> list[Diagnostic]:
    """Loading is what takes time, so scenarios ride along with the loads of the survey.

    Those that do not come through cleanly there get a load with their own options, which decides.
    """
    waiting = [scenario for scenario in scenarios(rules) if not scenario.inherited]

    def load(rules: RuleFile, each: Options) -> Game:
        riders = [scenario for scenario in waiting if _can_ride(scenario, each)]
        if riders:
            with suppress(RulesError):
                game = Game(rules, with_code(each, riders))
                for scenario in riders:
                    if _plausible(game, scenario):
                        waiting.remove(scenario)
                return game
        return Game(rules, each)

    found = survey.mistakes(rules, options, load)
    known = {mistake.span[:3] for mistake in found}
    for group in by_setting(waiting).values():
        found += [each for each in _own_load(rules, options, group) if each.span[:3] not in known]
    return in_order(found)


def _can_ride(scenario: Scenario, options: Options) -> bool:
    variants, players, _ = scenario.setting
    return variants == options.variants and players in (None, options.players) and not options.trial


def _plausible(game: Game, scenario: Scenario) -> bool:
    """Its words make sense here, and it sets only values that the parameters themselves list."""
    if game.players != (scenario.setting.players or game.player_counts[0]):
        return False
    for name, value in scenario.setting.parameters:
        declared = game.document.map("parameters").map(name)
        listed = [*declared.seq("try"), *declared.seq("default")]
        listed += declared.seq("type") if not declared.text("type") else []
        built_in = {"bool": ("true", "false"), "Player": game.program.player.names}
        usual = built_in.get(declared.string("type"), ())
        if value not in (*usual, *(as_text(plain(each)) for each in listed)):
            return False
    return not any(spelling.mistakes(game.program, scenario))


def _own_load(rules: RuleFile, base: Options, group: Sequence[Scenario]) -> Iterator[Diagnostic]:
    try:
        game = load_group(rules, base, group)
    except RulesError as problem:
        yield from problem.diagnostics
        with suppress(RulesError):  # one run reports the misspelt moves too
            game = Game(rules, group[0].setting.options(base))
            yield from (m for each in group for m in spelling.mistakes(game.program, each))


def load_group(rules: RuleFile, base: Options, group: Sequence[Scenario]) -> Game:
    """The game for scenarios that share a setting. Raises `RulesError`, never `OptionError`."""
    options = replace(group[0].setting.options(base), language=None)
    try:
        game = Game(rules, with_code(options, group))
    except OptionError as problem:
        raise RulesError(*(_blamed(rules, each.body, problem) for each in group)) from None
    if slips := [m for scenario in group for m in spelling.mistakes(game.program, scenario)]:
        raise RulesError(*slips)
    return game


def _blamed(rules: RuleFile, body: Map, problem: OptionError) -> Diagnostic:
    """What would be a mistake on the command line is one in the file here."""
    for name in texts(body.seq("variants")):
        if name.value.strip() not in rules.variants:
            hint = suggest(name.value, rules.variants)
            return Diagnostic(name.span, f"no variant is called `{name.value}`", hint)
    message, _, hint = str(problem.args[0]).partition("; ")
    named = (key for name, key in body.map("set").keys.items() if f"`{name}`" in message)
    keys = ("players", "set") if message.startswith("this game takes") else ("set",)
    blamed = next(named, None) or next((body.keys[key] for key in keys if key in body), body)
    return Diagnostic(blamed.span, message, hint)
