"""The user's cache folder, which keeps whatever is slow to make and can be made again.

What lies there is run, as a pickle or as machine code. So an entry counts only if nobody but the
user could have written it, and if it matches its checksum. Any other trouble is a miss too: the
folder may be absent, full, read-only or deleted at any moment.
"""

from __future__ import annotations

import os
import re
import stat
import time
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import platformdirs

MOST_BYTES = 256 * 2**20
BLOCK = 4096  # the least that a file takes up
STARTED = time.time() - 2  # about when this process began to import its code
_CHECKSUM = sha256().digest_size
_OURS = re.compile(r"[a-z]+-[0-9a-f]{40}(\.\w+\.draft)?")  # nothing else is ever deleted


def folder() -> Path:
    if chosen := os.environ.get("RULESRUN_CACHE"):
        return Path(chosen).expanduser()
    usual = platformdirs.user_cache_path("rulesrun", appauthor=False)
    return usual if usual.is_absolute() else Path.home() / ".cache" / "rulesrun"


def fetch(kind: str, key: object, make: Callable[[], bytes]) -> bytes:
    """What `make` gives, now or in an earlier run. `repr(key)` must hold all that it depends on."""
    name = f"{kind}-{sha256(repr(key).encode()).hexdigest()[:40]}"
    with suppress(OSError, RuntimeError):  # the latter if the user has no home
        if (data := _read(folder() / name)) is not None:
            return data
    data = make()
    with suppress(OSError, RuntimeError):
        _write(folder() / name, data)
    return data


def _checksum(path: Path, data: bytes) -> bytes:
    return sha256(path.name.encode() + data).digest()


def is_private(facts: os.stat_result) -> bool:
    if not hasattr(os, "geteuid"):  # on Windows, the user's profile is private as a whole
        return True
    return facts.st_uid == os.geteuid() and not facts.st_mode & (stat.S_IWGRP | stat.S_IWOTH)


def _read(path: Path) -> bytes | None:
    if not path.is_file():
        return None
    with path.open("rb") as file:
        if not is_private(os.fstat(file.fileno())):
            return None
        checksum, data = file.read(_CHECKSUM), file.read(MOST_BYTES)
    if checksum != _checksum(path, data):
        return None
    with suppress(OSError):
        os.utime(path)  # the time of its last use
    return data


def _write(path: Path, data: bytes) -> None:
    import tempfile  # slow to import, and most runs only read

    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    _make_room(path.parent, len(data))
    handle, draft = tempfile.mkstemp(".draft", f"{path.name}.", path.parent)
    try:
        with open(handle, "wb") as file:
            file.write(_checksum(path, data) + data)
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)


def _make_room(place: Path, wanted: int) -> None:
    """Deletes the entries that were used longest ago."""
    entries = []
    for name in filter(_OURS.fullmatch, os.listdir(place)):
        with suppress(OSError):  # another process may be making room too
            facts = (place / name).lstat()
            entries.append((facts.st_mtime_ns, facts.st_size, name))
    room = MOST_BYTES - wanted - BLOCK
    for _, size, name in sorted(entries, reverse=True):
        if (room := room - max(size, BLOCK)) < 0:
            with suppress(OSError):
                (place / name).unlink()
