"""The cache folder saves work when it can, and does no harm when it cannot."""

import os
import stat
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from interpreter import cache

posix = pytest.mark.skipif(not hasattr(os, "geteuid"), reason="needs owners and modes")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("RULESRUN_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def fetch(key, fresh):
    return cache.fetch("test", key, lambda: fresh)


def test_a_key_is_made_once(folder):
    assert [fetch(1, b"a"), fetch(2, b"b"), fetch(1, b"c")] == [b"a", b"b", b"a"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:10],
        lambda data: data[:-1],
        lambda data: data + b"\0",
        lambda data: data[:-1] + bytes([data[-1] ^ 1]),
        lambda data: bytes([data[0] ^ 1]) + data[1:],
    ],
)
def test_a_damaged_entry_is_replaced(folder, damage):
    fetch(1, b"old")
    (entry,) = folder.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert [fetch(1, b"new"), fetch(1, b"newer")] == [b"new", b"new"]


def test_an_entry_under_the_name_of_another_is_not_used(folder):
    fetch(1, b"one")
    (first,) = folder.iterdir()
    fetch(2, b"two")
    (second,) = set(folder.iterdir()) - {first}
    second.replace(first)
    assert fetch(1, b"again") == b"again"


@pytest.mark.parametrize("make", ["mkdir", pytest.param("mkfifo", marks=posix)])
def test_something_else_in_the_place_of_an_entry(folder, make):
    fetch(1, b"old")
    (entry,) = folder.iterdir()
    entry.unlink()
    getattr(os, make)(entry)
    assert fetch(1, b"new") == b"new"
    assert [*folder.iterdir()] == [entry]


def test_a_file_in_the_place_of_the_folder(folder):
    folder.write_text("mine")
    assert [fetch(1, b"a"), fetch(1, b"b")] == [b"a", b"b"]
    assert folder.read_text() == "mine"


def test_a_failed_write_leaves_nothing_behind(folder, monkeypatch):
    def refuse(*_):
        raise OSError("no space left")

    monkeypatch.setattr(os, "replace", refuse)
    assert fetch(1, b"a") == b"a"
    assert not [*folder.iterdir()]


@posix
def test_only_the_user_can_read_or_write_it(folder, monkeypatch):
    fetch(1, b"old")
    (entry,) = folder.iterdir()
    assert [stat.S_IMODE(each.stat().st_mode) for each in (folder, entry)] == [0o700, 0o600]
    entry.chmod(0o666)
    assert fetch(1, b"new") == b"new"
    monkeypatch.setattr(os, "geteuid", lambda: entry.stat().st_uid + 1)
    assert fetch(1, b"newer") == b"newer"


def test_the_least_recently_used_goes_and_other_files_stay(folder, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 35_000)
    folder.mkdir()
    (folder / "notes.txt").write_bytes(bytes(50_000))
    for key in range(3):
        before = set(folder.iterdir())
        fetch(key, bytes(10_000))
        (entry,) = set(folder.iterdir()) - before
        os.utime(entry, (key, key))
    fetch(0, b"")
    fetch(3, bytes(10_000))
    assert [len(fetch(key, b"")) for key in (0, 2, 3, 1)] == [10_000, 10_000, 10_000, 0]
    assert (folder / "notes.txt").exists()


def test_many_writers_at_once(folder, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 200_000)  # so that they also delete each other's
    wanted = [bytes([n % 7]) * 50_000 for n in range(200)]
    with ThreadPoolExecutor(8) as pool:
        assert [*pool.map(lambda data: fetch(data[0], data), wanted)] == wanted
    assert not [*folder.glob("*.draft")]


@pytest.mark.skipif(sys.platform != "linux", reason="each system has its own place")
def test_where_it_lies(tmp_path, monkeypatch):
    monkeypatch.delenv("RULESRUN_CACHE")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "caches"))
    assert cache.folder() == tmp_path / "caches" / "rulesrun"
    monkeypatch.setenv("XDG_CACHE_HOME", "relative")
    assert cache.folder() == tmp_path / ".cache" / "rulesrun"
