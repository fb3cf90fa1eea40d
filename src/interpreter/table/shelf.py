"""The place in the user's data folder where one server keeps its tables, as files of bytes.

Each rule file has a folder, which a running server locks. A second server of the same file gets a
second folder. The files hold keys and secrets, so only the user may read them.
"""

from __future__ import annotations

import json
import os
import re
import secrets
import shutil
import tempfile
from contextlib import suppress
from hashlib import sha256
from itertools import chain, count
from pathlib import Path
from typing import Any

import platformdirs
from filelock import FileLock, Timeout

from interpreter.cache import BLOCK, is_private

MOST_BYTES = 256 * 2**20  # in all the folders together
LARGEST_FILE = 32 * 2**20
MOST_EMPTY_FOLDERS = 100
BETWEEN_CLEARINGS = 8 * 2**20  # bytes written
NAME = re.compile("[0-9a-f]{8}")
TABLE, DAMAGED, DRAFT = ".table", ".damaged", ".draft"
SERVER_FILES = ("server.json", "server.copy.json")  # all the tables' links hang on these
APPENDING = os.O_WRONLY | os.O_APPEND | getattr(os, "O_BINARY", 0)
_FOLDER = re.compile(r"[0-9a-f]{16}-\d+")


def folder() -> Path:
    if chosen := os.environ.get("RULESRUN_DATA"):
        return Path(chosen).expanduser().absolute() / "tables"
    usual = platformdirs.user_data_path("rulesrun", appauthor=False)
    return (usual if usual.is_absolute() else Path.home() / ".local/share/rulesrun") / "tables"


def new_key() -> str:
    return secrets.token_urlsafe(18)


class Shelf:
    """`command` tells servers of one file apart. All of it may raise `OSError`."""

    def __init__(self, rule_file: Path, command: str = "") -> None:
        self._command, self._written = sha256(os.fsencode(command)).hexdigest()[:16], 0
        self._root, game = folder(), sha256(os.fsencode(rule_file.resolve())).hexdigest()[:16]
        _make_private(self._root)
        old = sorted(each for each in self._root.glob(f"{game}-*") if each.is_dir())
        own = [each for each in old if _server(each).get("command") == self._command]
        places = chain(own, old, (self._root / f"{game}-{number}" for number in count()))
        self.folder, self._lock = next((each, lock) for each in places if (lock := _locked(each)))
        server = _server(self.folder)
        self.host_key: str = server.get("host_key") or new_key()
        self.port: int | None = server.get("port")
        for draft in self.folder.glob(f"*{DRAFT}"):
            draft.unlink()
        self._make_room()

    def close(self) -> None:
        self._lock.release()

    def remember(self, port: int) -> None:
        server = {"host_key": self.host_key, "port": port, "command": self._command}
        for name in SERVER_FILES:
            self._replace(self.folder / name, json.dumps(server).encode())

    def path(self, name: str, kind: str = TABLE) -> Path:
        return self.folder / f"{name}{kind}"

    def names(self) -> list[str]:
        return sorted(p.stem for p in self.folder.glob(f"*{TABLE}") if NAME.fullmatch(p.stem))

    def read(self, name: str) -> bytes:
        return _read(self.path(name))

    def write(self, name: str, data: bytes) -> None:
        self._replace(self.path(name), data)
        self._count(max(len(data), BLOCK))

    def append(self, name: str, data: bytes) -> None:
        """Once this returns, the data outlives the process. The file must exist."""
        handle = os.open(
            f"{self.folder}{os.sep}{name}{TABLE}", APPENDING
        )  # a `Path` is slow to make
        try:
            while data:
                self._count(written := os.write(handle, data))
                data = data[written:]
        finally:
            os.close(handle)

    def remove(self, name: str) -> None:
        self.path(name).unlink(missing_ok=True)

    def set_aside(self, name: str) -> None:
        self.path(name).replace(self.path(name, DAMAGED))

    def was_damaged(self, name: str) -> bool:
        return bool(NAME.fullmatch(name)) and os.path.exists(self.path(name, DAMAGED))

    def _replace(self, path: Path, data: bytes) -> None:
        for each in (self._root, self.folder):  # either may have been deleted meanwhile
            _make_private(each)
        handle, draft = tempfile.mkstemp(DRAFT, dir=self.folder)
        try:
            with open(handle, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(handle)
            os.replace(draft, path)
        finally:
            Path(draft).unlink(missing_ok=True)

    def _count(self, size: int) -> None:
        self._written += size
        if self._written > BETWEEN_CLEARINGS:
            self._written = 0
            self._make_room()

    def _make_room(self) -> None:
        """Deletes the tables that were played longest ago, of any game, and then empty folders."""
        tables, empty = [], []
        for place in (each for each in self._root.iterdir() if _FOLDER.fullmatch(each.name)):
            with suppress(OSError):  # another server may be making room too
                paths = [each for each in place.iterdir() if each.suffix in (TABLE, DAMAGED)]
                tables += [(p.stat().st_mtime, p.stat().st_size, p) for p in paths]
                if not paths and place != self.folder:
                    empty.append((place.stat().st_mtime, place))
        room = MOST_BYTES - BETWEEN_CLEARINGS
        for _, size, path in sorted(tables, reverse=True):
            if (room := room - max(size, BLOCK)) < 0:
                with suppress(OSError):
                    path.unlink()
        for _, place in sorted(empty, reverse=True)[MOST_EMPTY_FOLDERS:]:
            with suppress(OSError):
                if lock := _locked(place):
                    lock.release()
                    shutil.rmtree(place)


def _make_private(place: Path) -> None:
    place.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    place.mkdir(mode=0o700, exist_ok=True)
    place.chmod(0o700)
    if not is_private(place.stat()):
        raise PermissionError(0, "it belongs to another user", str(place))


def _locked(place: Path) -> FileLock | None:
    """The system frees the lock when its process ends, however that comes about."""
    _make_private(place)
    lock = FileLock(place / "lock", timeout=0, mode=0o600, thread_local=False)
    with suppress(Timeout):
        lock.acquire()
        return lock
    return None


def _read(path: Path) -> bytes:
    if not path.is_file():
        raise FileNotFoundError(0, "it is no ordinary file", str(path))
    with path.open("rb") as file:
        return file.read(min(LARGEST_FILE, os.fstat(file.fileno()).st_size))


def _server(place: Path) -> dict[str, Any]:
    """From the first copy that is whole."""
    for name in SERVER_FILES:
        with suppress(OSError, ValueError, RecursionError):
            match found := json.loads(_read(place / name)):
                case {"host_key": str(key), "port": int(port)} if 0 < port < 2**16:
                    if re.fullmatch(r"[A-Za-z0-9_-]{24,}", key):
                        return dict(found)
    return {}
