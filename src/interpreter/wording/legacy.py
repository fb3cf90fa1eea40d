"""The entries for callers that still hand over a YAML document. Delete this once none does."""

from __future__ import annotations

from dataclasses import replace
from functools import cache, lru_cache, partial

from interpreter.model import Model, model_of
from interpreter.model.declarations import Address, Declaration
from interpreter.read import RuleFile
from interpreter.read.document import bare
from interpreter.read.nodes import Map


@lru_cache(16)
def _made_from(document: Map) -> list[Model]:
    return []


def as_model(source: Model | Map, rules: RuleFile | None = None) -> Model:
    if isinstance(source, Model):
        return source
    if not (made := _made_from(source)):
        rules = rules or RuleFile((source.span.source,), (), {}, [], source, {})
        model = model_of(replace(rules, base=source, _latest={}))
        model.plain = cache(partial(model_of, rules))
        made.append(model)
    return made[0]


def as_declaration(source: Declaration | Address, body: Map | None) -> Declaration:
    if isinstance(source, Declaration):
        return source
    assert body is not None
    about, cite, assumed, ambiguous = map(body.string, ("about", "cite", "assumed", "ambiguous"))
    path = source if source[0] == "variants" else tuple(map(bare, source))
    return Declaration(path, body.span, False, about, cite, assumed, ambiguous, "")
