"""Presents a `Game` to research libraries: `pettingzoo.env`, `openspiel.game` and `batch.Batch`.

The first two need their extras, and each is imported on first use. All three share an `encoding`
of moves as numbers and of views as vectors, and the `rewards`. `episodes` draws chance for those
that do not show it. For OpenSpiel, `history` keeps what each seat has observed, `recall` writes
that as a vector, `observers` hands both out, and `survey` finds what a game may claim of itself.
`rendering` draws a position for PettingZoo, and `batch_engines` does the work of a batch.
"""

from importlib import import_module
from types import ModuleType


def __getattr__(name: str) -> ModuleType:
    if name in ("openspiel", "pettingzoo"):
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
