"""The position at which a scenario ends, for a tool to start from."""

from __future__ import annotations

from dataclasses import replace

from interpreter.diagnostics import OptionError, RulesError, has_errors, suggest
from interpreter.engine import State
from interpreter.game import Game, Options
from interpreter.model import model_of
from interpreter.model.sections import Scenario
from interpreter.read import RuleFile
from interpreter.testing.findings import Finding
from interpreter.testing.rehearsal import Rehearsal
from interpreter.testing.scenarios import Setting, with_code


def named(rules: RuleFile, options: Options, name: str) -> Scenario:
    """Letter case counts only where it tells two scenarios apart."""
    if has_errors(rules.diagnostics):
        raise RulesError(*rules.diagnostics)
    known = {each.name.value: each for each in model_of(rules, limits=options.limits).scenarios}
    alike = [each for each in known if each.casefold().split() == name.casefold().split()]
    if name in known or len(alike) == 1:
        return known[name if name in known else alike[0]]
    hint = suggest(name, list(known)) if known else "this file has none"
    raise OptionError(f"no scenario is called `{name}`; {hint}")


def reach(rules: RuleFile, options: Options, scenario: Scenario) -> tuple[Game, State]:
    """The `options` go on top of the scenario's own. Its checks are left out."""
    own = Setting.of(scenario).options(options)
    both = replace(
        own,
        variants=tuple(dict.fromkeys((*own.variants, *options.variants))),
        players=options.players or own.players,
        parameters={**own.parameters, **options.parameters},
    )
    game = Game(rules, replace(with_code(both, [scenario]), queries=()))
    try:
        rehearsal = Rehearsal(game, scenario, lambda mark, memory: None)
        for step in scenario.steps:
            if step.kind == "play":
                rehearsal.play(step.entries[0])
            elif step.kind == "given":
                rehearsal.change(step.entries[0])
    except Finding as failure:
        cause, actual = failure.diagnostic, failure.details.get("actual")
        message = f"{cause.message}: {actual}" if actual else cause.message
        raise RulesError(cause._replace(message=message)) from None
    rehearsal.state.tracer = None
    return game, rehearsal.state
