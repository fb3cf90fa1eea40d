"""Builds Lark's parse tables from the grammar, once for each user and grammar.

Building takes longer than all the rest of `rulesrun check`. Lark's own `cache=True` would unpickle
a predictable file in the shared temp folder, so the tables go in the user's own cache folder.
"""

from __future__ import annotations

import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import lark

GRAMMAR = Path(__file__).with_name("grammar.lark")
STARTS = ["statements", "expression", "type_only"]


class _NoLexer(lark.lexer.Lexer):
    def __init__(self, conf: Any) -> None:
        pass

    def lex(self, *_: Any) -> Iterator[lark.Token]:
        return iter(())


def _cache_file(grammar: bytes) -> Path:
    base = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    folder = Path(base) if base and os.path.isabs(base) else Path.home() / ".cache"
    version = f"{zlib.crc32(grammar):08x}-{lark.__version__}-{sys.implementation.cache_tag}"
    return folder / "rulesrun" / f"grammar-{version}"


def load_parser() -> lark.Lark:
    grammar = GRAMMAR.read_bytes()
    # Whatever is wrong with the cache, the tables can be built again.
    with suppress(Exception), _cache_file(grammar).open("rb") as saved:
        if not hasattr(os, "getuid") or os.fstat(saved.fileno()).st_uid == os.getuid():
            return lark.Lark.load(saved)
    parser = lark.Lark(
        grammar.decode(), parser="lalr", lexer=_NoLexer, start=STARTS, propagate_positions=True
    )
    with suppress(OSError, RuntimeError):
        path = _cache_file(grammar)
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with (draft := path.with_name(f"draft-{os.getpid()}")).open("wb") as file:
            parser.save(file)
        draft.replace(path)
    return parser
