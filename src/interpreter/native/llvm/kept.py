"""Keeps a driver in the user's cache, ready to run, so that its LLVM text need not even be written.

Machine code is found by its text, but writing that takes most of a second for a large game. A kept
driver is found by its *origin* instead: whatever its program was made from, together with every
source file of this package.
"""

from __future__ import annotations

import functools
import io
import pickle
import sys
from collections.abc import Callable, Sequence
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

from interpreter import cache
from interpreter.native.llvm import jit

PACKAGE = Path(__file__).parents[2]
SOURCES = (".py", ".lark", ".json")

Driver = TypeVar("Driver")


@functools.cache
def _package() -> bytes | None:
    """A hash of the sources. None if they may not be the ones that this process has imported."""
    digest = sha256()
    try:
        paths = sorted(path for path in PACKAGE.rglob("*") if path.suffix in SOURCES)
        for path in paths:
            digest.update(sha256(path.read_bytes()).digest())
            if path.stat().st_ctime > cache.STARTED:
                return None
    except OSError:
        return None
    return digest.digest() if Path(__file__) in paths else None


def fetch(
    origin: bytes, make: Callable[[], Driver], given: Sequence[object], writers: tuple[type, ...]
) -> Driver:
    """What `make` gives, less its `writers`. What is `given` is not stored, but put back in."""
    if (package := _package()) is None:
        return make()
    outside = [*given, None]
    places = {id(each): place for place, each in enumerate(given) if each is not None}

    class Pickler(pickle.Pickler):
        def persistent_id(self, part: object) -> int | None:
            return len(given) if isinstance(part, writers) else places.get(id(part))

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, place: int) -> object:
            return outside[place]

    def pickled() -> bytes:
        Pickler(file := io.BytesIO()).dump(make())
        return file.getvalue()

    key = sys.version, package, jit.translator(), sha256(origin).digest()
    driver: Driver = Unpickler(io.BytesIO(cache.fetch("driver", key, pickled))).load()
    return driver
