"""Imports a library that comes with an optional extra, or says how to get it."""

from importlib import import_module
from typing import Any

from interpreter.diagnostics import OptionError


class MissingExtra(OptionError, ImportError):
    pass


def require(module: str, extra: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        raise MissingExtra(
            f"this needs `{module}`, which is not installed; in a clone of rulesrun, run:"
            f' pip install ".[{extra}]"'
        ) from None
