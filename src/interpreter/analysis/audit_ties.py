"""Reads a game's ties to its rulebook: what is in doubt, and what is neither cited nor tested."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from interpreter.analysis.estimates import Figures
from interpreter.diagnostics import Span
from interpreter.game import Game, as_text
from interpreter.read import Trial, declarations, main_key
from interpreter.read.document import Address, bare
from interpreter.read.nodes import Map, Node, plain

DOUBTS = ("assumed", "ambiguous")
NOT_RULES = ("view", "events", "measures", "invariants", "bots")  # a rulebook has none of these


class Alternative(NamedTuple):
    value: str
    options: dict[str, Any]  # for `Game.changed`


class Doubt(NamedTuple):
    facts: Figures
    alternatives: list[Alternative]


def doubts(game: Game) -> list[Doubt]:
    """All that is `assumed` or `ambiguous`, or has a `try`, in the rules as they are played."""
    variants = [(("variants", name), game.rules.variants[name]) for name in game.options.variants]
    found = [Doubt(_facts(game, *each), []) for each in variants if _doubted(each[1])]
    if _doubted(game.document):
        found.append(Doubt(_facts(game, (game.name,), game.document), []))
    for path, declaration in declarations(game.document):
        if _doubted(declaration):
            facts = _facts(game, path, declaration)
            own = declaration.values.get(main_key(path, declaration))
            chosen = game.options.parameters.get(path[-1]) if path[0] == "parameters" else None
            facts["value"] = chosen or (own and _written(own))
            others = {each.value: each for each in _alternatives(game, path, declaration)}
            found.append(
                Doubt(facts, [each for text, each in others.items() if text != facts.value])
            )
    return found


def _doubted(declaration: Map) -> bool:
    return any(key in declaration for key in (*DOUBTS, "try"))


def _facts(game: Game, path: Address, declaration: Map) -> Figures:
    span = next(declaration.keys[key].span for key in (*DOUBTS, "try") if key in declaration)
    return Figures(
        _whereabouts(path, span),
        **{key: game.words.note(path, key, declaration) or None for key in DOUBTS},
        cite=declaration.string("cite") or None,
        value=None,
    )


def _whereabouts(path: Address, span: Span) -> Figures:
    names = [bare(step) for step in path]
    return Figures(name=names[-1], path=".".join(names), file=span.source.name, line=span.line)


def _written(node: Node) -> str:
    return as_text(plain(node)).strip()


def _alternatives(game: Game, path: Address, declaration: Map) -> Iterator[Alternative]:
    parameters = dict(game.options.parameters)
    if path[0] == "parameters":
        parameters.pop(path[-1], None)  # a value that was set would hide every trial
        # Where a variant or the caller has chosen otherwise, the plain reading is an alternative.
        usual = game.rules.resolve()[0].map("parameters").map(path[-1]).values.get("default")
        if usual:
            text = _written(usual)
            yield Alternative(text, {"parameters": {**parameters, path[-1]: text}})
    for index, node in enumerate(declaration.seq("try")):
        yield Alternative(_written(node), {"parameters": parameters, "trial": Trial(path, index)})


def _layer(variant: Map) -> list[tuple[Address, Map]]:
    return [*declarations(variant), *declarations(variant.map("add"))]


def doubts_elsewhere(game: Game) -> list[Figures]:
    """The doubts of the variants that are not in play."""
    return [
        Figures(_facts(game, path, declaration), variant=name)
        for name, variant in game.rules.variants.items()
        if name not in game.options.variants
        for path, declaration in ((("variants", name), variant), *_layer(variant))
        if _doubted(declaration)
    ]


def uncited(game: Game) -> list[Figures]:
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
            found.append(_whereabouts(path, _key(game.document, path)))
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
