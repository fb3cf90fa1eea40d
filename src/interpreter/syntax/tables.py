"""Builds Lark's parse tables from the grammar, once for each user and grammar.

Building takes longer than all the rest of `rulesrun check`. Lark's own `cache=True` would unpickle
a predictable file in the shared temp folder, so the tables go in the user's own cache folder.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Any

import lark

from interpreter import cache

GRAMMAR = Path(__file__).with_name("grammar.lark")
STARTS = ["statements", "expression", "type_only"]


class _NoLexer(lark.lexer.Lexer):
    def __init__(self, conf: Any) -> None:
        pass

    def lex(self, *_: Any) -> Iterator[lark.Token]:
        return iter(())


def load_parser() -> lark.Lark:
    grammar = GRAMMAR.read_text("utf-8")

    def build() -> bytes:
        parser = lark.Lark(
            grammar, parser="lalr", lexer=_NoLexer, start=STARTS, propagate_positions=True
        )
        parser.save(saved := BytesIO())
        return saved.getvalue()

    key = grammar, STARTS, __name__, lark.__version__, sys.implementation.cache_tag
    return lark.Lark.load(BytesIO(cache.fetch("grammar", key, build)))
