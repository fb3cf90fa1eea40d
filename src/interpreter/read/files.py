"""Finding a rule file on disk, and turning its bytes into text."""

from __future__ import annotations

import json
import os
import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from interpreter.diagnostics import OptionError, RulesError, Source, Span, error, suggest
from interpreter.limits import DEFAULT_LIMITS, Limits, raise_hint

SUFFIXES = (".yaml", ".yml")
FOLDERS = ("classics", "modern")  # of `rules`
SHEET_ENCODINGS = ("cp1252", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_EDITION_KEY = re.compile(r"""(?im)^["']?extends["']? *: *[^\s#\[{]""")
_GAME_KEY = re.compile(r"""(?im)^["']?(format["']? *: *["']?[0-9]|flow["']? *:)""")
_READ: ContextVar[list[Path] | None] = ContextVar("read", default=None)
_UNSAVED: ContextVar[Mapping[str, str] | None] = ContextVar("unsaved", default=None)


@contextmanager
def with_unsaved(texts: Mapping[str, str]) -> Iterator[None]:
    """Within this, these texts are read in place of the files with those real paths."""
    token = _UNSAVED.set(texts)
    try:
        yield
    finally:
        _UNSAVED.reset(token)


def _unsaved(path: Path) -> str | None:
    texts = _UNSAVED.get()
    return texts.get(os.path.realpath(path)) if texts and "\0" not in str(path) else None


@contextmanager
def noting_reads() -> Iterator[None]:
    """Within this, `was_read` knows every file that rules were loaded from."""
    token = _READ.set([])
    try:
        yield
    finally:
        _READ.reset(token)


def is_same(one: Path, other: Path) -> bool:
    if one.exists() and other.exists():
        return one.samefile(other)
    return os.path.realpath(one) == os.path.realpath(other)


def was_read(path: str | os.PathLike[str]) -> bool:
    """Under any name, and through any link."""
    known = (each for each in _READ.get() or () if each.exists())
    return os.path.exists(path) and any(each.samefile(path) for each in known)


def data_folder(name: str) -> Path:
    """`rules` or `schemas`: inside the package in a wheel, and at the top of a checkout."""
    package = Path(__file__).resolve().parent.parent
    packed = package / "data" / name
    return packed if packed.is_dir() else package.parent.parent / name


def bundled() -> list[Path]:
    """The games that come with the program."""
    return [path for folder in _with_folders(data_folder("rules")) for path in listed(folder)]


def own_games() -> list[Path]:
    """Those under `./rules/`, which are found by their names alone."""
    return [path for folder in _with_folders(Path("rules")) for path in listed(folder)]


def holds_rules(path: Path) -> bool:
    """Tells a rule file from other YAML, even if it has mistakes."""
    if path.suffix.lower() not in SUFFIXES or not os.path.isfile(path):
        return False
    try:
        data = load_bytes(path, DEFAULT_LIMITS)
    except OSError:
        return False
    text = _unix_lines(data.decode(json.detect_encoding(data), "replace"))
    is_setting = path.name.startswith(".")  # those of linters have an `extends` too
    return bool(_GAME_KEY.search(text) or (_EDITION_KEY.search(text) and not is_setting))


def find(name: str, beside: Path | None = None) -> Path:
    """The file called `name`: as a path, then under `./rules/`, then among the bundled games.

    The base of an edition is looked for `beside` it instead, wherever the command was typed.
    """
    own = [Path(), *_with_folders(Path("rules"))] if beside is None else [beside.parent]
    folders = [*own, *_with_folders(data_folder("rules"))]
    for folder in folders:
        for path in _spellings(folder / _for_system(name)):
            # An edition may bear the name of the bundled game that it extends.
            exists = os.path.isfile(path) or _unsaved(path) is not None
            if exists and not (beside and folder == own[0] and path == beside):
                return path
    if not name:
        raise OptionError("the name of the rule file is empty")
    if os.path.isdir(own[0] / name):
        raise OptionError(f"`{name}` is a folder; name a rule file inside it")
    if os.path.exists(own[0] / name):
        raise OptionError(f"`{name}` is not an ordinary file, or is the file that asks for it")
    parent, wanted = Path(name).parent, Path(name).stem
    near = [shown(path.stem) for folder in folders for path in listed(folder / parent)]
    hint = suggest(wanted, near, "`rulesrun list` shows the bundled games")
    raise OptionError(f"there is no rule file called `{name}`; {hint}")


def near(beside: Path, name: str, suffixes: tuple[str, ...]) -> Path:
    """Where the file is that `beside` names, or where it would be."""
    path = beside.parent / _for_system(name)
    return next(filter(os.path.isfile, _spellings(path, suffixes)), path)


def namesakes(name: str) -> list[Path]:
    """Where a bundled game with this file name would be."""
    return [folder / Path(name).name for folder in _with_folders(data_folder("rules"))]


def is_remote(name: str) -> bool:
    return bool(re.match(r"\s*(\w{2,}://|[/\\]{2})", name))


def is_bundled(path: Path) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(data_folder("rules"))


def load_source(path: Path, limits: Limits) -> Source:
    try:
        return source_of(shown(path), load_bytes(path, limits), limits)
    except OSError as problem:
        raise OptionError(f"cannot read `{shown(path)}`: {problem.strerror}") from None


def load_bytes(path: Path, limits: Limits) -> bytes:
    """No more than it takes to tell that there are too many."""
    if (noted := _READ.get()) is not None:
        noted.append(path)
    if (text := _unsaved(path)) is not None:
        return text.encode(errors="replace")[: limits.file_bytes + 1]
    with path.open("rb") as file:
        return file.read(min(limits.file_bytes, os.fstat(file.fileno()).st_size) + 1)


def source_of(name: str, data: bytes, limits: Limits) -> Source:
    if len(data) > limits.file_bytes:
        raise too_big(name, data, limits)
    # YAML tells the kinds of Unicode apart as JSON does, and chardet would slow every command.
    return Source(name, _decode(name, data, json.detect_encoding(data)))


def too_big(name: str, data: bytes, limits: Limits) -> RulesError:
    span = _end_of(name, data[: limits.file_bytes].decode(errors="replace"))
    return error(span, *too_long("the file", limits))


def too_long(what: str, limits: Limits) -> tuple[str, str]:
    return f"{what} is longer than {limits.file_bytes:,} bytes", raise_hint("file_bytes")


def sheet_text(name: str, data: bytes) -> str:
    """Excel saves CSV in the code page of Windows, unless it is told otherwise."""
    if data.isascii() and b"\0" not in data:  # nothing to tell apart, and the library loads slowly
        return _decode(name, data, "utf-8")
    import chardet

    found = chardet.detect(data, include_encodings=SHEET_ENCODINGS, no_match_encoding="cp1252")
    return _decode(name, data, found["encoding"] or "utf-8")


def _decode(name: str, data: bytes, encoding: str) -> str:
    try:
        return _unix_lines(data.decode(encoding))
    except UnicodeDecodeError as problem:
        # Old code pages cannot be told apart, so a guess could silently change a name.
        good, rest = problem.object[: problem.start], problem.object[problem.start :][:200]
        raise error(
            _end_of(name, good.decode(encoding, "replace"), rest.decode("cp1252", "replace")),
            f"this character is not valid {problem.encoding.upper().replace('CHARMAP', 'text')}",
            "the file may be in Windows-1252 (ANSI) or another old encoding; save it as UTF-8",
        ) from None


def _end_of(name: str, text: str, rest: str = "") -> Span:
    text = _unix_lines(text)
    source = Source(name, text + _unix_lines(rest))
    return Span(source, text.count("\n") + 1, len(text) - text.rfind("\n"))


def _unix_lines(text: str) -> str:
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def shown(path: Path | str) -> str:
    """The path as text that any output can hold, even if the locale could not decode it."""
    return os.fsencode(path).decode(errors="replace")


def _for_system(name: str) -> str:
    """Where the locale cannot spell a name, the file system most likely holds it in UTF-8."""
    try:
        os.fsencode(name)
    except UnicodeEncodeError:
        return os.fsdecode(name.encode(errors="replace"))
    return name


def _with_folders(folder: Path) -> list[Path]:
    return [folder, *(folder / name for name in FOLDERS)]


def listed(folder: Path, suffixes: tuple[str, ...] = SUFFIXES) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if path.suffix.lower() in suffixes)
    except (OSError, ValueError):
        return []


def _spellings(path: Path, suffixes: tuple[str, ...] = SUFFIXES) -> Iterator[Path]:
    """The path itself, then the files whose names differ only in extension or composed accents."""
    yield path
    wanted = unicodedata.normalize("NFC", shown(path.name))
    for other in listed(path.parent, suffixes):
        name = unicodedata.normalize("NFC", shown(other.name))
        if wanted in (name, name.rpartition(".")[0]):
            yield other
