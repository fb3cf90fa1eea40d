"""What people type that YAML reads in another way, and the words that explain each slip."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from interpreter.diagnostics import Diagnostic, RulesError, Source, Span, error
from interpreter.limits import YAML_NESTING
from interpreter.read.nodes import Node, Text
from interpreter.read.scalars import Scalar

# The values of `contentMediaType` in the schemas. Any other marks an expression.
PROSE, STATEMENTS = "text/plain", "text/x-statements"

QUOTE_IT = "put the whole value in straight quotes, or on its own line after a `|`"
USE_BAR = "write `|` after the key, and the code on the lines below it"
CURLY_QUOTES = "\u2018\u2019\u201a\u201c\u201d\u201e\u00ab\u00bb"
CURLY_QUOTED = re.compile(f"[{CURLY_QUOTES}][^{CURLY_QUOTES}]*[{CURLY_QUOTES}]")
ODD_SPACE = "[\u00a0\u2000-\u200b\u202f\u205f\u2060\u3000]"

# YAML refuses control characters, and breaks lines at three more that editors do not break at.
FORBIDDEN = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
SPACE_IN_STRUCTURE = re.compile(rf"^ *(?:- +)?(?:-|[\w-]+:)?({ODD_SPACE})")
ENTRY = re.compile(r" *(?:- +)*(?:[^\s:#'\"\[{][^:#]*: +)?")
CONTINUED = re.compile(r"(?:[-+*%,=<>(\[]|//|\b(?:and|or|not|in))$")
CONTINUES = re.compile(r"[-+*%,=<>)\]]|//|(?:and|or)\b")


def refuse_odd_characters(source: Source) -> None:
    if found := FORBIDDEN.search(source.text):
        line = source.text.count("\n", 0, found.start()) + 1
        span = Span(source, line, found.start() - source.text.rfind("\n", 0, found.start()))
        hint = "delete it, and save the file as plain text in UTF-8"
        raise error(span, f"a rule file cannot hold {_character(found[0])}", hint)


def explain(source: Source, problem: Any) -> Diagnostic:
    """The likely cause of a YAML syntax error, which may lie before the place that YAML blames."""
    marks = [mark for mark in (problem.problem_mark, problem.context_mark) if mark]
    spans = [_within(source, mark.line + 1, mark.column + 1) for mark in marks]
    here, start = spans[0], spans[-1]
    said = f"{problem.context or ''}: {problem.problem}"
    if "nesting depth" in said:  # some builds of the parser look ahead, and stop by themselves
        return too_deep(here)
    if here.source_line.startswith("```"):
        return Diagnostic(here, "this is Markdown's fence around code", "delete both such lines")
    if "quoted scalar" in said and "escape" not in said and "hex" not in said:
        return Diagnostic(start, "this quote is never closed", "end the text with the same quote")
    if "quoted scalar" in said:
        hint = "write `\\\\` for a backslash, or use single quotes"
        return Diagnostic(here, "in double quotes, this backslash starts no known escape", hint)
    if "simple key" in said:
        here = start
    for span in (here, start) if "flow" in said else (here,):
        if found := _odd_space(span) or _odd_start(span, here):
            return found
    if "mapping values are not allowed" in said:
        return _odd_space(_line_above(here)) or _stray_colon(here)
    if "simple key" in said:
        hint = f"write `key: value`, with a space after the colon; if this is code, {USE_BAR}"
        return Diagnostic(here, "this line has no `key: ` of its own", hint)
    if "flow" in said:
        return _in_brackets(here, start)
    if "block" in said and not here.source_line[: here.column - 1].strip():
        hint = (
            f"line it up with the keys that it belongs with; for several lines of code, {USE_BAR}"
        )
        found = _odd_space(_line_above(here))
        return found or Diagnostic(here, "this line's indentation fits nothing above it", hint)
    return Diagnostic(here, f"YAML cannot read this: {problem.problem}", QUOTE_IT)


def _within(source: Source, line: int, column: int) -> Span:
    """The same place, or the last character of the file if it lies past that."""
    last = source.text.rstrip().count("\n") + 1
    if line > last:
        return Span(source, last, len(source.lines[last - 1]) + 1)
    return Span(source, line, column)


def _line_above(span: Span) -> Span:
    for line in range(span.line - 1, 0, -1):
        if span.source.lines[line - 1].strip()[:1] not in ("", "#"):
            return Span(span.source, line, 1)
    return span


def _odd_space(span: Span) -> Diagnostic | None:
    line = span.source_line
    if found := re.match(r" *(?:- *)?(\t)", line):
        hint = "YAML is indented with spaces only; replace each tab with spaces"
        return Diagnostic(Span(span.source, span.line, found.end()), "this is a tab", hint)
    if found := SPACE_IN_STRUCTURE.match(line):
        return Diagnostic(
            Span(span.source, span.line, found.end()),
            f"this looks like a space, but is {_character(found[1])}",
            "replace it, and any others like it, with an ordinary space",
        )
    return None


def odd_space_in(span: Span) -> Diagnostic | None:
    """A non-breaking space that made YAML misread this line without a complaint."""
    return _odd_space(span) if "\t" not in span.source_line else None


def _odd_start(span: Span, blamed: Span) -> Diagnostic | None:
    """A value whose first character means something to YAML."""
    entry = ENTRY.match(span.source_line)
    at = entry.end() if entry else 0
    value = span.source_line[at:].rstrip()
    place = Span(span.source, span.line, at + 1)
    if not value or (span.line == blamed.line and blamed.column <= at):
        return None
    if value[0] in CURLY_QUOTES:
        return curly_quote(place)
    if value[0] == "!":
        return tag(place)
    if re.match(r"\{[\w.]*\}|\[.*\] *[^\s,#\]}]", value):
        return bracket_start(place)
    if value[0] in "'\"" and span.line == blamed.line and blamed.column > at + 1:
        hint = "quote the whole value with the other kind of quote, or put it after a `|`"
        return Diagnostic(blamed, "the quotes end before the value does", hint)
    if value[0] in "|>":
        return Diagnostic(place, f"nothing may follow `{value[0]}` on its line", USE_BAR)
    if value[0] in "&*%@`,]}" or value[:2] in ("- ", "? "):
        return Diagnostic(place, f"YAML does not let a value start with `{value[0]}`", QUOTE_IT)
    return None


def _stray_colon(here: Span) -> Diagnostic:
    before = here.source_line[: here.column - 1]
    if ": " in before:
        hint = f"{QUOTE_IT}; code with `if ...:` always needs the `|`"
        return Diagnostic(here, "YAML takes this `:` for the end of a second key", hint)
    return Diagnostic(
        here,
        "YAML reads this line as part of the value above, where a `:` cannot stand",
        f"if this is code, {USE_BAR}; if it is a key, check its indentation and the `: ` above",
    )


def _in_brackets(here: Span, start: Span) -> Diagnostic:
    character = here.source_line[here.column - 1 : here.column]
    if here.line == start.line and character and character in "[{:?":
        message = f"inside `[...]` or `{{...}}`, YAML takes this `{character}` for its own"
        return Diagnostic(here, message, "put this entry in quotes, or write one entry to a line")
    return Diagnostic(
        start,
        "YAML cannot find the end of this bracket",
        "close it and put commas between its entries; quote any entry that has brackets or `: `",
        notes=((here, "it gave up here"),),
    )


def bracket_start(span: Span) -> Diagnostic:
    bracket = span.source_line[span.column - 1 : span.column]
    kind = "list" if bracket == "[" else "mapping"
    return Diagnostic(
        span, f"YAML reads a value that starts with `{bracket}` as a {kind}", QUOTE_IT
    )


def curly_quote(span: Span) -> Diagnostic:
    hint = "use straight quotes: \" or '"
    return Diagnostic(span, "YAML does not take a curly quote for a quote", hint)


def too_deep(span: Span) -> Diagnostic:
    message = f"lists and mappings are nested more than {YAML_NESTING} deep here"
    return Diagnostic(span, message, "this limit is fixed")


def in_entry(key: Scalar, value: Node) -> Diagnostic | None:
    """A key that looks indented but is not, or a value that has become a comment."""
    if not key.style and re.match(ODD_SPACE, key.value) and (found := _odd_space(key.span)):
        raise RulesError(found)  # All that follows is in the wrong place.
    lost = isinstance(value, Text) and not value.value and re.match(r": +#\w", key.rest_of_line())
    if not lost:
        return None
    return Diagnostic(
        Span(key.span.source, key.end[0], key.end[1] + lost.end() - 2),
        "YAML takes this for a comment, which leaves the value empty",
        "to keep it, put it in quotes; in a comment, put a space after the `#`",
    )


def tag(span: Span) -> Diagnostic:
    hint = "in a condition, write `not`; put text that starts with `!` in quotes"
    return Diagnostic(span, "YAML takes a `!` at the start of a value for a tag", hint)


def unknown_alias(name: str, span: Span) -> Diagnostic:
    hint = f"mark an earlier value with `&{name}`; put text that starts with `*` in quotes"
    return Diagnostic(span, f"`*{name}` repeats a value, but none above is marked so", hint)


def unused_anchor(name: str, span: Span) -> Diagnostic:
    message = f"YAML leaves `&{name}` out of this value, as a mark that nothing uses"
    return Diagnostic(span, message, f"remove it, or {QUOTE_IT}", "warning")


def complex_key(span: Span) -> Diagnostic:
    return Diagnostic(span, "a key cannot be a list or a mapping", QUOTE_IT)


def split_at_comma(entries: Iterable[tuple[Node | None, Node]]) -> Diagnostic | None:
    """An entry of `[...]` or `{...}` that a comma of its own has cut in two."""
    for (_, value), (key, following) in pairwise(entries):
        if not isinstance(value, Scalar) or value.style or not value.value:
            continue
        no_value = isinstance(following, Text) and not following.value
        bare_key = no_value and isinstance(key, Scalar) and ":" not in key.rest_of_line(2)
        if bare_key and isinstance(key, Scalar) and re.match(r"\w+:\S", key.value):
            hint = f"write `{key.value.replace(':', ': ', 1)}`"
            return Diagnostic(key.span, "YAML needs a space after a key's colon", hint)
        if bare_key or value.value.count("(") > value.value.count(")"):
            return Diagnostic(
                Span(value.span.source, *value.end),
                "inside `[...]` or `{...}`, YAML ends the entry at this comma",
                "put this entry in quotes, or write one entry to a line without the brackets",
            )
    return None


def misread(text: Scalar, kind: str) -> Diagnostic | None:
    """A value that YAML read without complaint, but probably not as it was meant."""
    if kind == PROSE and not text.style and CURLY_QUOTED.fullmatch(text.value):
        hint = "use straight quotes instead, or around them if they belong to the text"
        return curly_quote(text.locate(0))._replace(hint=hint, severity="warning")
    if kind == PROSE:
        return _cut_at_hash(text, prose=True)
    return _folded(text, kind) or _cut_at_hash(text, prose=False)


def _cut_at_hash(text: Scalar, prose: bool) -> Diagnostic | None:
    """`#` is surely a comment after two spaces, and in code that does not seem to go on."""
    rest = "" if text.style else text.rest_of_line()
    if not rest.startswith(" #") or not (prose or re.match(r" #(\S| (and|or) )", rest)):
        return None
    return Diagnostic(
        Span(text.span.source, text.end[0], text.end[1] + 1, len(rest) - 1),
        "YAML takes this for a comment, and leaves it out of the value",
        "to keep it, put the whole value in quotes; before a comment, put two spaces",
        "warning" if rest[2:3] in ("", " ") else "error",
    )


def _folded(text: Scalar, kind: str) -> Diagnostic | None:
    """Lines of code that YAML has joined into one."""
    if text.style == "|":
        return None
    starts = [after[0] for mark, after in pairwise(text.marks) if after[1] != mark[1]]
    depth = 0
    for start, middle, end in zip([0, *starts], starts, [*starts[1:], None], strict=False):
        line, following = text.value[start:middle], text.value[middle:end]
        depth += sum(map(line.count, "([")) - sum(map(line.count, ")]"))
        if line.endswith("\n"):
            continue
        runs_on = depth > 0 or CONTINUED.search(line.rstrip()[-8:]) or CONTINUES.match(following)
        if "#" in line.rpartition("\n")[2] or (kind == STATEMENTS and not runs_on):
            span = text.locate(middle, len(following.partition("\n")[0].rstrip()))
            return Diagnostic(span, "YAML joins this line of code to the one above", USE_BAR)
    return None


def _character(character: str) -> str:
    if character == "\u00a0":
        return "a non-breaking space (U+00A0)"
    name = unicodedata.name(character, "control").lower()
    return f"the invisible character U+{ord(character):04X} ({name})"
