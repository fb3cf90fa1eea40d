"""Feeds tokens to Lark's LALR parser, and gives a `tree` even if the code has mistakes."""

from __future__ import annotations

from functools import cache, lru_cache
from typing import Any, Literal

import lark

from interpreter.diagnostics import Diagnostic, RulesError, error, suggest
from interpreter.limits import give_way
from interpreter.read.nodes import Text
from interpreter.syntax import idioms, recovery
from interpreter.syntax import tree as s
from interpreter.syntax.building import build
from interpreter.syntax.tables import load_parser
from interpreter.syntax.tokens import Masks, Token, tokens

RETRIES = 500_000  # characters that may be parsed again, to find a block's further mistakes
SHORT, REMEMBERED = 200, 1024  # characters, and pieces of code
Start = Literal["statements", "function", "expression", "type_only"]
BLOCKS = ("statements", "function")  # alike, but that only a function has the keyword `return`
RESERVED = frozenset(("and", "or", "not", "in", "if", "elif", "else", "for"))
_JOINING = RESERVED - {"not"} | {"to", "from", "by", "over", "until", "while", "at", "per"}
_COMMANDS = "let clear arrange shuffle rotate add remove move deal tell ask race give win lose"
_short_trees: dict[tuple[str, Start], Any] = {}


@cache
def _parser() -> tuple[lark.Lark, dict[str, str]]:
    parser = load_parser()
    return parser, {terminal.pattern.value: terminal.name for terminal in parser.terminals}


@cache
def keywords() -> frozenset[str]:
    """The words of the grammar. All but the `RESERVED` can be names too."""
    return frozenset(word for word in _parser()[1] if word.isidentifier())


@lru_cache(8192)  # a rule is parsed once, however many variants and player counts are loaded
def parse(code: Text, start: Start) -> Any:
    """A `Block`, an `Expression` or a `Type`. What cannot be read is an `Invalid` node in it."""
    give_way()
    masks: dict[int, tuple[int, list[Token]]] = {}
    mistakes: dict[int, Diagnostic] = {}
    while True:
        try:
            if not masks and len(code.value) <= SHORT:
                return build(_short_tree(code, start), code, mistakes)
            return build(_lark_tree(code, start, masks), code, mistakes)
        except RulesError as problem:
            mistake = problem.diagnostics[0]
        if start not in BLOCKS:
            return s.Invalid(mistake, code=code, start=0, end=len(code.value))
        lines = recovery.lines(code)
        number = recovery.line_of(code, lines, mistake.span)
        at, end, _ = lines[number]
        if at in masks or len(masks) * len(code.value) > RETRIES:  # as with bad indentation
            known = {at: mistake, **mistakes}.values()
            whole: dict[str, Any] = {"code": code, "start": 0, "end": len(code.value)}
            return s.Block(tuple(s.Invalid(each, **whole) for each in known), **whole)
        masks[at], mistakes[at] = (end, [*recovery.stand_ins(code, lines, number)]), mistake


def _short_tree(code: Text, start: Start) -> Any:
    """A sheet says the same in many cells. Lark's tree has only offsets, so they can share it."""
    if (tree := _short_trees.get((code.value, start))) is None:
        if len(_short_trees) >= REMEMBERED:
            _short_trees.clear()
        tree = _short_trees[code.value, start] = _lark_tree(code, start, {})
    return tree


def _lark_tree(code: Text, start: Start, masks: Masks) -> Any:
    """Raises `RulesError` at the first mistake."""
    parser, keywords = _parser()
    machine: Any = parser.parse_interactive("", start="statements" if start in BLOCKS else start)
    stream = list(tokens(code, start in BLOCKS, masks))
    tree: Any = None
    for i, token in enumerate(stream):
        kind = token.kind
        if kind == "mark" or (
            kind == "NAME"
            and token.text in keywords
            and _is_keyword(stream, i, keywords[token.text], machine.choices(), start)
        ):
            kind = keywords[token.text]
        try:
            tree = machine.feed_token(
                lark.Token(kind, token.text, token.start, 1, 1, 1, 1, token.end)
            )
        except lark.UnexpectedToken:
            spelling = {name: word for word, name in keywords.items()}
            accepted = {spelling.get(name, name) for name in machine.accepts()}
            raise _unexpected(code, stream, i, accepted) from None
    return tree if start in BLOCKS else tree.children[0]


def _is_keyword(stream: list[Token], i: int, terminal: str, choices: Any, start: Start) -> bool:
    word, after = stream[i], stream[i + 1]
    before = stream[i - 1] if i else Token("_NL" if start in BLOCKS else "", "", 0)
    if word.text in RESERVED:
        return before.text != "."
    if terminal not in choices:
        return False
    if start == "type_only" and word.text in ("may", "times"):  # as in `pile of 3 times`
        return False
    if word.text == "up":  # `deal up from ...` names a number
        return after.text == "to"
    if word.text == "return":
        return start == "function" and after.kind != "ASSIGN"
    if word.text not in ("chance", "take", "optional", "pile", "list", "until") and not (
        before.kind in ("_NL", "_INDENT", "_DEDENT") or before.text == ":"
    ):
        return True  # it joins two parts of a statement, where no name could stand
    if after.text in ("(", "["):
        return after.start > word.end or word.text == "until"
    if word.text in ("chance", "take", "optional", "pile", "list"):
        if after.text == "-":  # `chance -3..3` draws, and `chance - 3` subtracts
            return word.end < after.start and after.end == stream[i + 2].start
        return after.kind in ("NAME", "NUMBER") and after.text not in _JOINING | {"not"}
    return after.kind not in ("ASSIGN", "_NL") and after.text != "."


def _unexpected(code: Text, stream: list[Token], i: int, accepted: set[str]) -> RulesError:
    token = stream[i]
    span = code.locate(token.start, max(1, len(token.text)))
    for word in (token, stream[i - 1]):
        if word.text not in RESERVED and word.text.lower() in RESERVED:
            span = code.locate(word.start, len(word.text))
            return error(span, f"`{word.text}` has no meaning here", f"write `{word.text.lower()}`")
    if token.text == "=" and "COMPARE" in accepted:
        return error(span, "`=` assigns, but a comparison belongs here", "write `==`")
    if token.kind == "_INDENT" and stream[i - 2].text in ("turns", "repeat"):
        word = stream[i - 2]
        return error(code.locate(word.end), "a `:` is missing here", f"write `{word.text}:`")
    if token.kind == "_INDENT":
        hint = "only the lines after a `:` are indented; bracket an expression that runs on"
        return error(span, "this line is indented further than the one before", hint)
    if "_INDENT" in accepted:
        span = code.locate(stream[i - 2].start)
        return error(span, "nothing is indented under this line", "indent the lines of its block")
    if i and token.text.rstrip("s") in ("win", "lose") and "ASSIGN" in accepted:
        hint = f"write `{token.text.rstrip('s')} {stream[i - 1].text}`"
        return error(span, "a statement starts with its verb", hint)
    if token.text == "if" and stream[i - 1].text == "else":
        return error(span, "`else if` is one word here", "write `elif`")
    if i and stream[i - 1].text in ("random", "roll") and token.kind in ("NAME", "NUMBER"):
        word = stream[i - 1]
        span = code.locate(word.start, len(word.text))
        return error(span, f"`{word.text}` has no meaning here", "a die is `chance 1..6`")
    if i > 1 and stream[i - 1].text in ("chance", "take") and token.kind in ("NAME", "NUMBER"):
        word = stream[i - 1]
        hint = "write `(chance 1..6) + (chance 1..6)`, or `1 + (take deck)`"
        span = code.locate(word.start, len(word.text))
        return error(span, f"`{word.text}` needs brackets around it here", hint)
    first = stream[max((k + 1 for k in range(i) if not stream[k].text), default=0)]  # of its line
    if first.text == "for" and token.text == "for" and ":" in accepted:
        hint = "put the second loop on a line of its own, inside the first"
        return error(span, "a `for` statement has only one `for`", hint)
    if first.text == "for" and token.text == "else" and ":" in accepted:
        hint = "put brackets round the collection, as in `for x in (a if test else b):`"
        return error(span, "this `if` picks the values, and has no `else`", hint)
    if token.text == ":" and first.text in ("while", "repeat") and "ASSIGN" in accepted:
        span = code.locate(first.start, len(first.text))
        return error(span, f"`{first.text}` is no function", f"put a space after `{first.text}`")
    if token.kind == "_NL" and stream[i - 1].text == "return":
        hint = "write `return none` if there is nothing to give"
        return error(code.locate(stream[i - 1].start, 6), "`return` needs a value", hint)
    if i == 1 and first.text in ("let", "return") and "$END" in accepted:
        hint = "for a function, put them under `do`, as in `name: {do: ...}`"
        return error(
            code.locate(first.start, len(first.text)), "a value belongs here, not statements", hint
        )
    if first.text == "return" and first is stream[i - 1] and "ASSIGN" in accepted:
        hint = "a function is a `define` with `do`; `stop` leaves an action or step"
        return error(code.locate(first.start, 6), "only a function can `return`", hint)
    if token.text in ("can", "must") and "may" in accepted:
        hint = "write `player may ...` for an offer, and `ask player to ...` for a duty"
        return error(span, f"`{token.text}` has no meaning here", hint)
    if token.text == "else" and "let" in accepted and _after_an_offer(stream, i):
        return error(span, "this `else` has no `if`", "for an offer, write `player may ... else:`")
    if token.text == "is":
        return error(span, "`is` has no meaning in a rule", "write `==`, or `!=` for `is not`")
    idiom = idioms.hint(token.text, code.value[first.start :].partition("\n")[0])
    if "ASSIGN" in accepted and "=" not in token.text and stream[i - 1].kind == "NAME":
        word = stream[i - 1]
        known = [*_COMMANDS.split(), "if", "while", "repeat", "for", "turns"]
        span = code.locate(word.start, len(word.text))
        hint = suggest(word.text, known, "assign with `name = value`; run a step with `name()`")
        if word.text == "may":
            hint = f"say who may, as in `player may {token.text}`"
        elif token.kind == "NUMBER" and hint.startswith("assign"):
            hint = f"if `{word.text}` is a step, write `{word.text}({token.text})`"
        return error(span, f"no statement starts with `{word.text}`", idiom or hint)
    if token.text == "==" and "ASSIGN" in accepted:
        return error(span, "`==` compares, but a statement belongs here", "to assign, write `=`")
    ended = token.kind in ("$END", "_NL", "_DEDENT")
    message = "this ends too soon" if ended else f"`{token.text}` does not belong here"
    return error(span, message, idiom or f"expected {_describe(accepted)}")


def _after_an_offer(stream: list[Token], i: int) -> bool:
    start = max((k for k in range(i - 1) if not stream[k].text), default=0)
    return any(token.text == "may" for token in stream[start:i])


def _describe(accepted: set[str]) -> str:
    if "let" in accepted:
        return "a statement"
    if "NAME" in accepted and "(" in accepted and "." not in accepted:
        return "a value"
    # After a value, any operator could follow; naming them all would bury the likely word.
    operators = {"and", "or", "not", "in", "if", "for", "+", "-", "..", ".", "(", "["}
    operators.add("may")
    hidden = operators if "(" in accepted else set()
    names = {"NAME": "a name", "ASSIGN": "`=`", "_NL": "the end of the line", "$END": "the end"}
    words = [f"`{word}`" for word in sorted(accepted - hidden) if not word.isupper()]
    words += [said for kind, said in names.items() if kind in accepted]
    return " or ".join(words or ["an operator such as `+` or `in`"])
