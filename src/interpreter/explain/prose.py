"""The sheet's text. A name of the rule file stands between two marks, to be set in italics.

The marks are control characters, which `tidy` takes out of everything that an author wrote.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from interpreter.diagnostics import printable

OPEN, CLOSE = "\x01", "\x02"
_NAMED = re.compile(f"{OPEN}([^{OPEN}{CLOSE}]*){CLOSE}")


def tidy(text: str) -> str:
    return printable(" ".join(text.split()))


def marked(name: str) -> str:
    return f"{OPEN}{tidy(name)}{CLOSE}"


def unmarked(text: str) -> str:
    return _NAMED.sub(r"\1", text)


def pieces(text: str) -> Iterator[tuple[str, bool]]:
    """Each stretch of the text, and whether it is a name."""
    return ((piece, at % 2 == 1) for at, piece in enumerate(_NAMED.split(text)))


def capital(text: str) -> str:
    """A name of one letter stays as it is, since `p` and `P` may be two names."""
    return re.sub(f"^{OPEN}?\\w(?!{CLOSE})", lambda first: first[0].upper(), text)
