"""Any answer as JSON. A dataclass gives its fields, so their names are public `--json` keys."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from fractions import Fraction
from typing import Any

FOR_REPORTS = {"json": False}  # the metadata of a field that has no key


def as_json(answer: object) -> Any:
    """An answer whose JSON has another shape than its fields gives that shape by `to_json`."""
    if hasattr(answer, "to_json"):
        return as_json(answer.to_json())
    if is_dataclass(answer):
        keys = (field.name for field in fields(answer) if field.metadata != FOR_REPORTS)
        return {key: as_json(getattr(answer, key)) for key in keys}
    if isinstance(answer, Mapping):
        return {key: as_json(value) for key, value in answer.items()}
    if isinstance(answer, list | tuple):
        return [as_json(each) for each in answer]
    return str(answer) if isinstance(answer, Fraction) else answer
