"""Runs a tabletop game's rules, written as YAML. The names here are the public API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from interpreter.adapters.batch import Batch
    from interpreter.analysis.simulation import simulate
    from interpreter.diagnostics import Fault, IllegalMove, RulesError
    from interpreter.engine import CHANCE, Move, State
    from interpreter.game import Game, load
    from interpreter.limits import Limits

__all__ = [
    "CHANCE",
    "Batch",
    "Fault",
    "Game",
    "IllegalMove",
    "Limits",
    "Move",
    "RulesError",
    "State",
    "load",
    "simulate",
]

# Each is imported on first use, so that a command pays only for what it needs.
_HOMES = {
    "diagnostics": ("Fault", "IllegalMove", "RulesError"),
    "engine": ("CHANCE", "Move", "State"),
    "game": ("Game", "load"),
    "limits": ("Limits",),
    "adapters.batch": ("Batch",),
    "analysis.simulation": ("simulate",),
}


def __getattr__(name: str) -> Any:
    if name == "adapters":
        return import_module("interpreter.adapters")
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"interpreter.{module}"), name)
    raise AttributeError(f"module 'interpreter' has no attribute {name!r}")
