"""Plain text as HTML: escaped, with what runs against the page's direction kept in one piece.

A browser orders a line as a whole. On a page that runs from right to left, it would put the sign of
-3 behind the digit, and the dashes of `--json` behind the word. `<bdi>` keeps such a run together.
"""

from __future__ import annotations

import re
from html import escape

from interpreter.diagnostics import printable

_RTL = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_ARABIC = "\u0600-\u06ff"  # a dash after such a letter is a sign; after any other, a hyphen
_LETTER = rf"[^\W\d_{_RTL}]"
_WORD = rf"(?:(?<![^\W{_ARABIC}])[-+−±]+)?[^\W{_RTL}]+(?:[-.,:/='’][^\W{_RTL}]+)*%?"
_GAP = rf"(?:[ \u00a0\u202f]|(?<={_LETTER})[,.:;] (?={_LETTER}))"
_AGAINST = {
    "rtl": re.compile(rf"({_WORD}(?:{_GAP}{_WORD})*)"),
    "ltr": re.compile(rf"([{_RTL}]+(?:[ ,.]+[{_RTL}]+)*)"),
}
_TYPED = re.compile("`([^`\n]+)`")


def verbatim(text: str) -> str:
    return escape("\n".join(map(printable, text.split("\n"))))


def code(text: str) -> str:
    return f"<code>{verbatim(text)}</code>"


def is_foreign(text: str, direction: str) -> bool:
    """Such as an untranslated sentence, whose stops and brackets run from left to right too."""
    return direction == "rtl" and bool(re.search(r"\w", text)) and not re.search(f"[{_RTL}]", text)


def left_to_right(html: str) -> str:
    return f'<bdi dir="ltr">{html}</bdi>'


def running(text: str, direction: str) -> str:
    """What stands between backticks is to be typed, and is set as code."""
    pieces = enumerate(_TYPED.split(text))
    return "".join(code(piece) if n % 2 else _isolated(piece, direction) for n, piece in pieces)


def _isolated(text: str, direction: str) -> str:
    other = "ltr" if direction == "rtl" else "rtl"
    pieces = enumerate(map(verbatim, _AGAINST[direction].split(text)))
    return "".join(f'<bdi dir="{other}">{piece}</bdi>' if n % 2 else piece for n, piece in pieces)
