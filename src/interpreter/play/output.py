"""The one writer of files. It never costs anyone their work, and never leaves half a file."""

from __future__ import annotations

import errno
import os
import re
import secrets
import shutil
import tempfile
from pathlib import Path
from typing import Literal

from interpreter.diagnostics import OptionError
from interpreter.read import sheet_files
from interpreter.read.files import SUFFIXES, was_read

Kind = Literal["record", "page", "catalogue", "test report", "rules"]
Place = str | os.PathLike[str]

LOOKED_AT = 2**25  # bytes of an existing file, to tell what it is
MARKS = {
    "record": rb'"record"\s*:\s*[0-9]',
    "page": rb"(?i)\A\W*<(!doctype html|html)",
    "catalogue": rb"msgid|\A\W*#",
    "test report": rb"<testsuite",
}
ENDINGS = {"record": ".json", "page": ".html", "catalogue": ".po", "test report": ".xml"}


def check(path: Place, kind: Kind) -> None:
    """Raises what `write` would, short of a full disk. Call it before the work, and not after."""
    target = Path(os.path.realpath(path))
    if kind == "rules":
        if os.path.lexists(path):
            raise OptionError(f"{path} is there already, and is left as it is; pick another name")
    elif {Path(path).suffix.lower(), target.suffix.lower()} & {*SUFFIXES}:
        hint = f"a {kind}'s name ends in `{ENDINGS[kind]}`"
        raise OptionError(f"`{path}` is named like a rule file, and will not be written; {hint}")
    elif kind != "catalogue" and was_read(path):
        what = "sheet" if target.suffix.lower() in sheet_files.SUFFIXES else "rule file"
        raise OptionError(f"the {kind} would overwrite the {what} `{path}`; name another file")
    elif os.path.isfile(path) and not _may_be_replaced(target, kind):
        raise OptionError(f"`{path}` is no {kind}, and is left as it is; name another file")
    if os.path.isdir(path or "."):
        raise OSError(errno.EISDIR, "this is a folder; name a file", os.fspath(path))
    if not _is_stream(path):
        try:
            tempfile.TemporaryFile(dir=target.parent).close()
        except OSError as problem:
            raise OSError(problem.errno, problem.strerror, os.fspath(path)) from None


def _may_be_replaced(path: Path, kind: Kind) -> bool:
    with path.open("rb") as file:
        start = file.read(LOOKED_AT).replace(b"\0", b"")  # in UTF-16 too
    named_so = kind == "page" and path.suffix.lower() in (".html", ".htm")
    return named_so or not start.strip() or bool(re.search(MARKS[kind], start))


def _is_stream(path: Place) -> bool:
    """A pipe or device, which cannot be replaced."""
    return os.path.exists(path) and not os.path.isfile(path)


def write(path: Place, text: str | bytes, kind: Kind) -> None:
    """Whatever happens, the file holds either all of its old text or all of the new."""
    check(path, kind)
    data = text.encode() if isinstance(text, str) else text
    if _is_stream(path):
        Path(path).write_bytes(data)
        return
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{secrets.token_hex(6)}.part")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as problem:
        raise OSError(problem.errno, problem.strerror, os.fspath(path)) from None
    finally:
        draft.unlink(missing_ok=True)
