"""The sheet's text, with marks in it that are settled once a sentence is whole.

A name of the rule file stands between `OPEN` and `CLOSE`, to be set in italics. A clause whose end
a reader cannot see, such as "for which ...", stands between `BEGIN` and `END`. The marks are
control characters, which `tidy` takes out of everything that an author wrote.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from interpreter.diagnostics import printable

OPEN, CLOSE, BEGIN, END = "\x01", "\x02", "\x03", "\x04"
_NAMED = re.compile(f"{OPEN}([^{OPEN}{CLOSE}]*){CLOSE}")
_STOP = re.compile(rf"{END}|\s*(?:[.:;)\]。：；）]|$)")
_COMMAS = ",，、،"


def tidy(text: str) -> str:
    """On one line. A space that must not break stays as it is."""
    return printable(re.sub(r"[^\S\u00a0\u202f]+", " ", text).strip())


def marked(name: str) -> str:
    return f"{OPEN}{tidy(name)}{CLOSE}"


def unmarked(text: str) -> str:
    return _NAMED.sub(r"\1", text)


def pieces(text: str) -> Iterator[tuple[str, bool]]:
    """Each stretch of the text, and whether it is a name."""
    return ((piece, at % 2 == 1) for at, piece in enumerate(_NAMED.split(text)))


def capital(text: str) -> str:
    return re.sub(f"^[({OPEN}]*\\w", lambda first: first[0].upper(), text)


def closed(text: str) -> str:
    """Puts each open-ended clause in brackets, unless punctuation already shows where it ends."""
    letters, begun = list(text), []
    for mark in re.finditer(f"[{BEGIN}{END}]", text):
        if mark[0] == BEGIN:
            begun.append(mark.start())
        elif begun:
            start, end = begun.pop(), mark.start()
            clause = text[start:end].rstrip(END)
            is_plain = (
                _STOP.match(text, end + 1)
                or clause[-1] in _COMMAS
                or (text[end + 1] in _COMMAS and not any(comma in clause for comma in _COMMAS))
            )
            letters[start], letters[end] = ("", "") if is_plain else ("(", ")")
    return re.sub(r",(?=[,.:;)\]]|$)", "", "".join(letters))  # a closing comma yields to the rest
