"""Semantic colours for the code inside YAML, and for placeholders."""

from __future__ import annotations

import re
from collections.abc import Iterator

from lsprotocol import types as lsp

from interpreter.check.builtins import FUNCTIONS
from interpreter.check.statements import WORDS
from interpreter.lsp.hover import declaration
from interpreter.lsp.index import Index
from interpreter.lsp.symbols import BUILT_IN, Symbol, words
from interpreter.lsp.texts import Place
from interpreter.model import declarations as d
from interpreter.read.nodes import Text
from interpreter.syntax.parser import keywords

BY_KIND = {
    "item": "enumMember",
    "attribute": "property",
    "text": "property",
    "argument": "parameter",
    "steps": "function",
    "actions": "method",
    "events": "event",
    "variants": "namespace",
    "bots": "class",
}
OTHERS = ("variable", "type", "keyword", "number", "operator", "comment")
TYPES = list(dict.fromkeys([*BY_KIND.values(), *OTHERS]))
LEGEND = lsp.SemanticTokensLegend(TYPES, ["readonly", "defaultLibrary"])
READONLY, OF_THE_LANGUAGE = 1, 2
_MARK = re.compile(r"(?P<comment>#.*)|(?P<operator>[-+*/%<>=!]+|\.\.|[.,:()\[\]{}])")


def colour(index: Index, symbol: Symbol) -> tuple[str, int]:
    """A type from `TYPES`, and its modifiers."""
    if symbol.sort == BUILT_IN:
        if symbol.name.isdigit() or symbol.name in WORDS:
            return "number" if symbol.name.isdigit() else "keyword", 0
        kind = "type" if symbol.name[0].isupper() or symbol.name == "bool" else "variable"
        return "function" if symbol.name in FUNCTIONS else kind, READONLY | OF_THE_LANGUAGE
    match declaration(index, symbol) if symbol.sort.kind in ("value", "own") else None:
        case d.Component():
            return "type", 0
        case d.Definition(parameters=parameters) if parameters:
            return "function", 0
        case d.Definition() | d.Parameter():
            return "variable", READONLY
    return BY_KIND.get(symbol.sort.kind, "variable"), 0


def colours(index: Index) -> lsp.SemanticTokens:
    found: dict[Place, tuple[str, int]] = {}
    parts = index.parts.get(index.path, [])
    for part in parts:
        if part.is_code and isinstance(part.node, Text):
            found.update(_tokens(index, part.node))
    keys = {index.texts.place(x.key.locate(0, len(x.key.value))) for x in parts if x.key}
    for each in reversed(index.mentions):
        if each.place.path == index.path and each.role != "label" and each.place not in keys:
            found[each.place] = colour(index, each.symbols[0])
    data: list[int] = []
    last = end = lsp.Position(0, 0)
    for place, (kind, modifiers) in sorted(found.items()):
        where = index.texts.range(place)
        if end <= where.start < where.end:
            start, end = where.start, where.end
            column = start.character - (last.character if start.line == last.line else 0)
            length = end.character - start.character
            data += [start.line - last.line, column, length, TYPES.index(kind), modifiers]
            last = start
    return lsp.SemanticTokens(data)


def _tokens(index: Index, code: Text) -> Iterator[tuple[Place, tuple[str, int]]]:
    """They need no parse, and so a line with a mistake has colours too."""
    for found in _MARK.finditer(code.value):
        yield (
            index.texts.place(code.locate(found.start(), len(found[0]))),
            (str(found.lastgroup), 0),
        )
    for word in words(code):
        kind = "keyword" if word.value in keywords() else "variable"
        place = index.texts.word(word.span, word.value)
        if place:
            yield place, ("number" if word.value.isdigit() else kind, 0)
