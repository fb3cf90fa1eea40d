"""Reads a game's ties to its rulebook: what is assumed, and what is neither cited nor tested."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from interpreter.analysis.audit.answer import Assumption, Declared, VariantAssumption
from interpreter.diagnostics import Span
from interpreter.game import Game, as_text
from interpreter.read import Trial, declarations, main_key
from interpreter.read.document import Address, bare
from interpreter.read.nodes import Map, Node, plain

MARKS = ("assumed", "ambiguous", "try")  # any of these makes a declaration an assumption
NOT_RULES = ("view", "events", "measures", "invariants", "bots")  # a rulebook has none of these


class Reading(NamedTuple):
    """Another value for an assumption."""

    value: str
    options: dict[str, Any]  # for `Game.changed`


def assumptions(game: Game) -> list[tuple[Assumption, list[Reading]]]:
    """Those of the rules as they are played."""
    wholes = [(("variants", name), game.rules.variants[name]) for name in game.options.variants]
    found: list[tuple[Assumption, list[Reading]]] = [
        (_assumption(game, path, whole), [])
        for path, whole in (*wholes, ((game.name,), game.document))
        if _is_assumed(whole)
    ]
    for path, declaration in declarations(game.document):
        if _is_assumed(declaration):
            own = declaration.values.get(main_key(path, declaration))
            chosen = game.options.parameters.get(path[-1]) if path[0] == "parameters" else None
            value = chosen or (_written(own) if own else None)
            others = {each.value: each for each in _readings(game, path, declaration)}
            readings = [each for text, each in others.items() if text != value]
            found.append((_assumption(game, path, declaration, value), readings))
    return found


def _is_assumed(declaration: Map) -> bool:
    return any(key in declaration for key in MARKS)


def _assumption(
    game: Game, path: Address, declaration: Map, value: str | None = None
) -> Assumption:
    span = next(declaration.keys[key].span for key in MARKS if key in declaration)
    return Assumption(
        **vars(_declared(path, span)),
        assumed=game.words.note(path, "assumed", declaration) or None,
        ambiguous=game.words.note(path, "ambiguous", declaration) or None,
        cite=declaration.string("cite") or None,
        value=value,
    )


def _declared(path: Address, span: Span) -> Declared:
    names = [bare(step) for step in path]
    return Declared(names[-1], ".".join(names), span.source.name, span.line)


def _written(node: Node) -> str:
    return as_text(plain(node)).strip()


def _readings(game: Game, path: Address, declaration: Map) -> Iterator[Reading]:
    parameters = dict(game.options.parameters)
    if path[0] == "parameters":
        parameters.pop(path[-1], None)  # a value that was set would hide every trial
        # Where a variant or the caller has chosen otherwise, the plain reading is an alternative.
        usual = game.rules.resolve()[0].map("parameters").map(path[-1]).values.get("default")
        if usual:
            text = _written(usual)
            yield Reading(text, {"parameters": {**parameters, path[-1]: text}})
    for index, node in enumerate(declaration.seq("try")):
        yield Reading(_written(node), {"parameters": parameters, "trial": Trial(path, index)})


def _layer(variant: Map) -> list[tuple[Address, Map]]:
    return [*declarations(variant), *declarations(variant.map("add"))]


def assumptions_elsewhere(game: Game) -> list[VariantAssumption]:
    """Those of the variants that are not in play."""
    return [
        VariantAssumption(**vars(_assumption(game, path, declaration)), variant=name)
        for name, variant in game.rules.variants.items()
        if name not in game.options.variants
        for path, declaration in ((("variants", name), variant), *_layer(variant))
        if _is_assumed(declaration)
    ]


def uncited(game: Game) -> list[Declared]:
    """A rule has the citation of the action, setup or variant that it stands in."""
    variants = [game.rules.variants[name] for name in game.options.variants]
    cited = {
        path for each in variants if each.string("cite") for path, _ in _layer(each) if path[1:]
    }
    found = []
    for path, declaration in declarations(game.document):
        if declaration.string("cite"):
            cited.add(path)
        covered = any(path[:length] in cited for length in range(1, len(path) + 1))
        is_rule = path[0] not in NOT_RULES and path[2:3] != ("choose",)
        if is_rule and not covered and (path != ("setup",) or "do" in declaration):
            found.append(_declared(path, _key(game.document, path)))
    return found


def _key(parent: Map, path: Address) -> Span:
    return _key(parent.map(path[0]), path[1:]) if path[1:] else parent.keys[path[0]].span


def sections_without_scenario(game: Game) -> list[str]:
    """Over the whole file, with every variant. Case and spacing do not matter."""
    document, variants = game.rules.resolve()[0], game.rules.variants.values()
    rules = [each for _, each in declarations(document)]
    rules += [*variants, *(each for variant in variants for _, each in _layer(variant))]
    scenarios = [each for _, each in document.map("scenarios").declarations()]
    cited, tested = (
        {" ".join(each.string("cite").casefold().split()): each.string("cite") for each in group}
        for group in (rules, scenarios)
    )
    return [section for key, section in cited.items() if key and key not in tested]
