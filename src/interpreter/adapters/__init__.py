"""Presents a `Game` to research libraries: `pettingzoo.env(game)` and `openspiel.game(game)`.

Each needs its extra, and is imported on first use. Both see a game only through seats' views,
events and legal moves.
"""

from importlib import import_module
from types import ModuleType


def __getattr__(name: str) -> ModuleType:
    if name in ("openspiel", "pettingzoo"):
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
