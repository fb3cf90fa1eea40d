"""Reads a game's ties to its rulebook: what is assumed, and what is neither cited nor tested."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from interpreter.analysis.audit.answer import Assumption, Declared, VariantAssumption
from interpreter.diagnostics import Span
from interpreter.game import Game
from interpreter.model.declarations import Declaration
from interpreter.read import Trial
from interpreter.wording import typed

MARKS = ("assumed", "ambiguous", "try")  # any of these makes a declaration an assumption
NOT_RULES = ("view", "events", "measures", "invariants", "bots")  # a rulebook has none of these


class Reading(NamedTuple):
    """Another value for an assumption."""

    value: str
    options: dict[str, Any]  # for `Game.changed`


def assumptions(game: Game) -> list[tuple[Assumption, list[Reading]]]:
    """Those of the rules as they are played."""
    model = game.model
    wholes = [*(model.variants[name] for name in game.options.variants), model.heading]
    found: list[tuple[Assumption, list[Reading]]] = [
        (_assumption(game, whole), []) for whole in filter(_is_assumed, wholes)
    ]
    for each in filter(_is_assumed, model.declarations):
        chosen = game.options.parameters.get(each.name) if each.path[0] == "parameters" else None
        value = chosen or _value(each)
        readings = {other.value: other for other in _readings(game, each) if other.value != value}
        found.append((_assumption(game, each, value), list(readings.values())))
    return found


def _is_assumed(declaration: Declaration) -> bool:
    return any(key in declaration.written for key in MARKS)


def _assumption(game: Game, declaration: Declaration, value: str | None = None) -> Assumption:
    span = next(declaration.written[key].key for key in MARKS if key in declaration.written)
    return Assumption(
        **vars(_declared(game, declaration, span)),
        assumed=game.words.note(declaration, "assumed") or None,
        ambiguous=game.words.note(declaration, "ambiguous") or None,
        cite=declaration.cite or None,
        value=value,
    )


def _declared(game: Game, declaration: Declaration, span: Span) -> Declared:
    path = declaration.path or (game.model.title,)
    return Declared(path[-1], ".".join(path), span.source.name, span.line, declaration)


def _value(declaration: Declaration) -> str | None:
    written = declaration.written.get(declaration.main)
    return typed(written.text) if written else None


def _readings(game: Game, declaration: Declaration) -> Iterator[Reading]:
    path, parameters = declaration.path, dict(game.options.parameters)
    if path[0] == "parameters":
        parameters.pop(declaration.name, None)  # a value that was set would hide every trial
        # Where a variant or the caller has chosen otherwise, the plain reading is an alternative.
        usual = game.model.plain().parameters.get(declaration.name)
        if usual and (text := _value(usual)):
            yield Reading(text, {"parameters": {**parameters, declaration.name: text}})
    for index, each in enumerate(declaration.alternatives):
        yield Reading(_value(each) or "", {"parameters": parameters, "trial": Trial(path, index)})


def assumptions_elsewhere(game: Game) -> list[VariantAssumption]:
    """Those of the variants that are not in play."""
    return [
        VariantAssumption(**vars(_assumption(game, each)), variant=name)
        for name, variant in game.model.variants.items()
        if name not in game.options.variants
        for each in filter(_is_assumed, (variant, *variant.declarations))
    ]


def uncited(game: Game) -> list[Declared]:
    """A rule has the citation of the action, setup or variant that it stands in."""
    variants = [game.model.variants[name] for name in game.options.variants]
    cited = {x.path for each in variants if each.cite for x in each.declarations if x.path[1:]}
    found = []
    for each in game.model.declarations:
        path = each.path
        if each.cite:
            cited.add(path)
        covered = any(path[:length] in cited for length in range(1, len(path) + 1))
        is_rule = path[0] not in NOT_RULES and path[2:3] != ("choose",)
        if is_rule and not covered and (path != ("setup",) or "do" in each.written):
            found.append(_declared(game, each, each.span))
    return found


def sections_without_scenario(game: Game) -> list[str]:
    """Over the whole file, with every variant. Case and spacing do not matter."""
    model, variants = game.model.plain(), game.model.variants.values()
    rules = [*model.declarations, *variants, *(x for each in variants for x in each.declarations)]
    cited, tested = (
        {" ".join(cite.casefold().split()): cite for cite in cites}
        for cites in ([each.cite for each in rules], [each.cite for each in model.scenarios])
    )
    return [section for key, section in cited.items() if key and key not in tested]
