"""Values of the rule language, as they are typed. `Words.value` says them in a sentence.

A single value is given either as the integer that stores it, or as a view has it: an item by its
name, a seat by its number from 0, and `none` as `None`. Several come as a list or a mapping.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

from interpreter.program import types as t

HIDDEN = "?"  # a view's stand-in for a secret; a secret pile or list is `{HIDDEN: size}`


def stored(kind: t.Scalar, value: int | str | None) -> int:
    if value is None:
        return kind.none
    if isinstance(value, str) and isinstance(items := t.plain(kind), t.Items):
        return items.index[value]
    return int(value)


def entries(kind: t.Per, value: Any) -> Iterable[tuple[int, Any]]:
    """Each stored index of a `per`, with what is there."""
    held = value.values() if isinstance(value, Mapping) else value
    return zip(t.values(kind.index), held, strict=True)


def typed(value: Any, kind: t.Type | None = None) -> str:
    """As in a rule, a move, or after `--set`. Only `kind` tells a seat or item from a number."""
    if isinstance(kind, t.Per):
        pairs = (f"{kind.index.show(i)}: {typed(v, kind.of)}" for i, v in entries(kind, value))
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key}: {typed(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list | tuple):
        of = kind.of if isinstance(kind, t.Pile | t.List) else kind
        return f"[{', '.join(typed(each, of) for each in value)}]"
    if isinstance(kind, t.Scalar) and isinstance(value, int):
        return kind.show(int(value))
    if value is None or isinstance(value, bool):
        return str(value).lower()
    return unicodedata.normalize("NFC", str(value))
