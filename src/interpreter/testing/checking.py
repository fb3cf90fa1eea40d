"""Finds every mistake in a rule file, those in its scenarios included, without playing it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from interpreter.check import Cleared
from interpreter.diagnostics import Diagnostic, OptionError, RulesError, in_order, suggest
from interpreter.game import Draft, Game, Options
from interpreter.model import Model, model_of
from interpreter.model.sections import Scenario
from interpreter.read import RuleFile
from interpreter.testing import spelling, survey
from interpreter.testing.scenarios import Setting, by_setting, is_inherited, with_code
from interpreter.wording import catalogue_mistakes
from interpreter.wording.locales import alike


def mistakes(rules: RuleFile, options: Options) -> list[Diagnostic]:
    """Loading is what takes time, so scenarios ride along with the loads of the survey.

    Those that do not come through cleanly there get a load with their own options, which decides.
    """
    model = model_of(rules, limits=options.limits)
    waiting = [scenario for scenario in model.scenarios if not is_inherited(scenario, rules)]
    cleared: dict[Model, Cleared] = {}
    plain: list[Game] = []  # the first load with the options as they were given

    def draft(rules: RuleFile, each: Options, with_blocks: bool = False) -> Game:
        game = Draft(rules, each, with_blocks, cleared)
        is_first = game.players == (options.players or game.player_counts[0])
        if is_first and each.variants == options.variants and not each.trial:
            plain.append(game)
        return game

    def load(rules: RuleFile, each: Options) -> Game:
        riders = [scenario for scenario in waiting if _can_ride(scenario, each)]
        if riders:
            with suppress(RulesError):
                game = draft(rules, with_code(each, riders), with_blocks=True)  # for their draws
                for scenario in riders:
                    if _plausible(game, scenario):
                        waiting.remove(scenario)
                return game
        return draft(rules, each)

    found = survey.mistakes(rules, options, load)
    known = {mistake.span[:3] for mistake in found}
    errors = {mistake for mistake in found if mistake.severity == "error"}
    for group in by_setting(waiting).values():
        found += [
            each for each in _own_load(rules, options, group, errors) if each.span[:3] not in known
        ]
    return in_order([*found, *translation_mistakes(rules, options, game=next(iter(plain), None))])


def translation_mistakes(
    rules: RuleFile, options: Options, language: str = "", game: Game | None = None
) -> list[Diagnostic]:
    """Those in the user's catalogues: in all, or in one language's."""
    found: list[Diagnostic] = []
    own = [each for each in rules.catalogues if not each.is_shipped]
    if not (own := [each for each in own if not language or alike(each.language, language)]):
        return found
    with suppress(RulesError):
        game = game or Draft(rules, replace(options, language=None))
    for each in own:
        try:
            if each.translations and game:
                found += catalogue_mistakes(game.model, game.program, each)
        except OptionError:
            raise
        except RulesError as problem:
            found += problem.diagnostics
    return in_order(found)


def _can_ride(scenario: Scenario, options: Options) -> bool:
    variants, players, _ = Setting.of(scenario)
    return variants == options.variants and players in (None, options.players) and not options.trial


def _plausible(game: Game, scenario: Scenario) -> bool:
    """Its words make sense here, and it sets only values that the parameters themselves list."""
    if game.players != (scenario.players or game.player_counts[0]):
        return False
    for name, value in scenario.parameters:
        if (declared := game.model.parameters.get(name.value)) is None:
            return False
        listed = [each.written["default"].text for each in (declared, *declared.alternatives)]
        listed += [word.value for word in declared.words or ()]
        built_in = {"bool": ("true", "false"), "Player": game.program.player.names}
        if value not in (*listed, *built_in.get(declared.type.text if declared.type else "", ())):
            return False
    return not any(spelling.mistakes(game.program, scenario))


def _own_load(
    rules: RuleFile, base: Options, group: Sequence[Scenario], errors: set[Diagnostic]
) -> Iterator[Diagnostic]:
    """`errors` are those of the rules themselves, without any scenario's code."""
    try:
        game = load_group(rules, base, group)
    except RulesError as problem:
        yield from problem.diagnostics
        if not errors.isdisjoint(problem.diagnostics):
            return
        with suppress(RulesError):  # one run reports the misspelt moves too
            game = Game(rules, Setting.of(group[0]).options(base))
            yield from (m for each in group for m in spelling.mistakes(game.program, each))


def load_group(rules: RuleFile, base: Options, group: Sequence[Scenario]) -> Game:
    """The game for scenarios that share a setting. Raises `RulesError`, never `OptionError`."""
    options = replace(Setting.of(group[0]).options(base), language=None)
    try:
        game = Game(rules, with_code(options, group))
    except OptionError as problem:
        raise RulesError(*(_blamed(model_of(rules), each, problem) for each in group)) from None
    if misspelt := [m for scenario in group for m in spelling.mistakes(game.program, scenario)]:
        raise RulesError(*misspelt)
    return game


def _blamed(model: Model, scenario: Scenario, problem: OptionError) -> Diagnostic:
    """What would be a mistake on the command line is one in the file here."""
    for name in scenario.variants:
        if name.value.strip() not in model.variants:
            hint = suggest(name.value, model.variants)
            return Diagnostic(name.span, f"no variant is called `{name.value}`", hint)
    message, _, hint = str(problem.args[0]).partition("; ")
    places = [key.span for key, _ in scenario.parameters if f"`{key.value}`" in message]
    keys = ("players", "set") if message.startswith("this game takes") else ("set",)
    places += [scenario.keys[key] for key in keys if key in scenario.keys]
    return Diagnostic(places[0] if places else scenario.name.span, message, hint)
