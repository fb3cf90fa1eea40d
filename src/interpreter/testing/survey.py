"""Loads a rule file in every way that it offers, to find all of its mistakes in one run."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from interpreter.diagnostics import Diagnostic, OptionError, RulesError, Span, in_order
from interpreter.game import Game, Options
from interpreter.model import Model, model_of
from interpreter.model.declarations import Parameter
from interpreter.read import RuleFile, Trial
from interpreter.scene.mistakes import table_mistakes


def configurations(rules: RuleFile, options: Options) -> Iterator[tuple[Model, Options]]:
    """The base game and each variant, at each number of players, unless `options` fixes these."""
    offered = model_of(rules, options.variants, limits=options.limits).variants
    for variants in [options.variants, *((name,) for name in offered if not options.variants)]:
        model = model_of(rules, variants, limits=options.limits)
        fixed = options.players is not None or model.broken  # loading a broken one will say so
        for players in [options.players] if fixed else model.players:
            yield model, replace(options, variants=variants, players=players)


def mistakes(
    rules: RuleFile, options: Options, load: Callable[[RuleFile, Options], Game] = Game
) -> list[Diagnostic]:
    found: dict[tuple[object, str], Diagnostic] = {}
    first = True
    for each in _worth_loading(rules, options):
        try:
            game = load(rules, each)
            diagnostics = [*game.warnings, *table_mistakes(game)]
        except OptionError:
            if first:
                raise
            continue  # a variant may lack the parameter or player count that was asked for
        except RulesError as problem:
            diagnostics = problem.diagnostics
        for mistake in diagnostics:
            noted = mistake if first else mistake._replace(hint=_context(mistake, each))
            found.setdefault((mistake.span[1:3], mistake.span.source.name), noted)
        first = False
    return in_order(found.values())


def _worth_loading(rules: RuleFile, options: Options) -> Iterator[Options]:
    """Each variant, each number of players and each `try` once. `test` plays all pairings."""
    variants: set[tuple[str, ...]] = set()
    counts: set[int | None] = set()
    tried: set[Span] = set()
    for model, each in configurations(rules, options):
        if each.variants in variants and each.players in counts:
            continue
        yield each
        counts.add(each.players)
        if each.variants in variants:
            continue
        variants.add(each.variants)
        for declared in model.declarations:
            # A parameter's alternatives are checked against its type at every load.
            for index, other in enumerate(
                () if isinstance(declared, Parameter) else declared.alternatives
            ):
                if (span := other.written[other.main].span) not in tried:
                    tried.add(span)
                    yield replace(each, trial=Trial(declared.path, index))


def _context(mistake: Diagnostic, options: Options) -> str:
    """The hint, with the circumstances in which the mistake shows."""
    when = [f"--variant {name}" for name in options.variants]
    if options.players is not None:
        when.append(f"--players {options.players}")
    trying = f"a `try` of `{options.trial.path[-1]}`" if options.trial else ""
    return f"{mistake.hint} (found with {trying or ' '.join(when)})".strip()
