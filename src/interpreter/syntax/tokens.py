"""Splits code into tokens, tracks indentation, and explains characters that do not belong."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from interpreter.diagnostics import RulesError, error
from interpreter.limits import CODE_NESTING
from interpreter.read.nodes import Text

_TOKEN = re.compile(
    r"""(?P<_NL>(?:\n[^\S\n]*(?:\#[^\n]*)?)+)
      | (?P<space>[^\S\n]+|\#[^\n]*)
      | (?P<foreign>&&|\|\||===?=|!==|=>|=<|<>|\+\+|[*/]=|[0-9]+\.[0-9]+(?![\w.]))
      | (?P<COMPARE>[=!<>]=|<|>)
      | (?P<ASSIGN>[-+]?=)
      | (?P<POWER>\*\*)
      | (?P<TIMES>\*|//|%)
      | (?P<mark>\.\.|[-+()\[\]{}.,:])
      | (?P<NUMBER>[0-9]+)
      | (?P<other>.)""",
    re.VERBOSE,
)
_INSTEAD = {
    "and": ("&&", "&"),
    "or": ("||", "|"),
    "not": ("!", "~"),
    "==": ("===", "===="),
    "!=": ("!==", "<>", "≠"),
    ">=": ("=>", "≥"),
    "<=": ("=<", "≤"),
    "+= 1": ("++",),
    "//": ("/", "÷"),
    "*": ("×",),
    "**": ("^",),
    "-": ("–", "—", "−"),
    "..": ("…",),
    "a if test else b": ("?",),
}
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_OPENERS = {closer: opener for opener, closer in _CLOSERS.items()}
_AMOUNTS = re.compile(r"\{\s*(?!(?:else|repeat|turns)\b)\w+\s*:")
_QUOTES = "\"'`“”„‘’‚«»"


class Token(NamedTuple):
    kind: str
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


Masks = Mapping[int, tuple[int, Sequence[Token]]]


def tokens(code: Text, statements: bool, masks: Masks) -> Iterator[Token]:
    """Line ends and indentation count only between statements, and never inside brackets.

    From each offset in `masks`, the text up to another is skipped, and other tokens stand for it.
    """
    indents = [0]
    brackets: list[Token] = []
    started = False
    for token in _scan(code, masks):
        if token.kind != "_NL":
            if token.kind == "mark":
                _pair(code, token, brackets)
            started = True
            yield token
        elif statements and started and not brackets and token.end < len(code.value):
            yield Token("_NL", "", token.start)
            yield from _indent(code, token, indents)
    if brackets:
        opener = brackets[-1]
        closer = _CLOSERS[opener.text]
        raise error(
            code.locate(opener.start), f"this `{opener.text}` is never closed", f"add a `{closer}`"
        )
    end = len(code.value.rstrip())
    if statements and started:
        yield Token("_NL", "", end)
        yield from (Token("_DEDENT", "", end) for _ in indents[1:])
    yield Token("$END", "", end)


def _scan(code: Text, masks: Masks) -> Iterator[Token]:
    text, at = code.value, 0
    while match := _TOKEN.match(text, at):
        if at in masks:
            at, stand_ins = masks[at]
            yield from stand_ins
            continue
        kind, end = str(match.lastgroup), match.end()
        if kind == "other" and match[0].isidentifier():
            kind = "NAME"
            while end < len(text) and f"a{text[end]}".isidentifier():
                end += 1
        elif kind == "foreign" and text[at].isdigit() and text[at - 1 : at] == ".":
            kind, end = "NUMBER", text.index(".", at)  # the parts of an item, as in `left.1.2`
        elif match[0] == ";" and code.span.source.cell:
            hint = "put each statement on a line of its own; Alt+Enter starts one in a cell"
            raise error(code.locate(at), "`;` has no meaning in a rule", hint)
        elif kind in ("other", "foreign"):
            raise error(code.locate(at, end - at), *_foreign(match[0]))
        if kind != "space":
            yield Token(kind, text[at:end], at)
        at = end


def _foreign(text: str) -> tuple[str, str]:
    message = f"`{text}` has no meaning in a rule"
    for ours, theirs in _INSTEAD.items():
        if text in theirs:
            return message, f"write `{ours}`"
    if (usual := unicodedata.normalize("NFKC", text)) != text and usual.isascii():
        return message, f"write `{usual}`"
    if text[0] in "0123456789":
        return f"`{text}` is not a whole number", "there are no fractions; count in smaller units"
    if text in _QUOTES:
        curly = "" if text.isascii() else "curly "
        return (
            f"a rule cannot hold {curly}quotes",
            "write names bare; a message for players goes under `events`",
        )
    if text == ";":
        return message, "put each statement on a line of its own, after a `|`"
    if text in "{}":
        hint = "a block follows a `:` and is indented; a list is written `[a, b]`"
        return message, f"{hint}, and amounts `{{wood: 2}}`"
    if len(text) == 1 and not text.isascii():
        return message, f"remove this {unicodedata.name(text, 'character').lower()}"
    return message, "the operators are + - * ** // % == != < <= > >= and or not in"


def _pair(code: Text, token: Token, brackets: list[Token]) -> None:
    is_stray = token.text == "}" and not brackets
    if is_stray or (token.text == "{" and not _AMOUNTS.match(code.value, token.start)):
        raise error(code.locate(token.start), *_foreign(token.text))
    if token.text in _CLOSERS:
        brackets.append(token)
        if len(brackets) > CODE_NESTING:
            raise too_deep(code, token.start)
    elif token.text in _OPENERS:
        opener = _OPENERS[token.text]
        if not brackets or brackets.pop().text != opener:
            message = f"this `{token.text}` closes no `{opener}`"
            raise error(code.locate(token.start), message, "check the brackets before it")


def too_deep(code: Text, at: int) -> RulesError:
    message = f"this is nested more than {CODE_NESTING} deep, which is the limit"
    return error(code.locate(at), message, "split it into definitions or steps")


def _indent(code: Text, newline: Token, indents: list[int]) -> Iterator[Token]:
    margin = newline.text.rpartition("\n")[2]
    if "\t" in margin:
        tab = newline.end - len(margin) + margin.index("\t")
        raise error(code.locate(tab), "this line is indented with a tab", "indent with spaces")
    if len(margin) > indents[-1]:
        indents.append(len(margin))
        yield Token("_INDENT", "", newline.end)
    while len(margin) < indents[-1]:
        indents.pop()
        yield Token("_DEDENT", "", newline.end)
    if len(margin) != indents[-1]:
        raise error(
            code.locate(newline.end),
            "this line's indentation matches no line above it",
            "line it up with the block that it belongs to",
        )
