"""A schema's objection in plain words, at the place where it was written."""

from __future__ import annotations

import difflib
import re
from typing import Any

from jsonschema import ValidationError

from interpreter.diagnostics import Diagnostic, suggest
from interpreter.read import slips
from interpreter.read.nodes import Map, Node, Seq, Text
from interpreter.read.schemas import as_typed

KINDS = {
    "string": "a single value",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "`true` or `false`",
    "array": "a list",
    "object": "`key: value` lines",
}
COUNTS = {
    "minItems": "at least {} entries",
    "maxItems": "at most {} entries",
    "minProperties": "at least {} entries",
    "maxProperties": "at most {} entries",
    "minLength": "at least {} characters",
    "maxLength": "at most {} characters",
    "minimum": "to be at least {}",
    "maximum": "to be at most {}",
    "exclusiveMinimum": "to be more than {}",
    "exclusiveMaximum": "to be less than {}",
}
# What people call a key, with the key that must be possible there and the hint.
_IN_OTHER_WORDS = {
    **dict.fromkeys(
        ("hidden", "secret", "private", "visible"),
        ("seen_by", "write `seen_by: owner`; a variable may also be `seen_by: nobody`"),
    ),
    "effect": ("choose", "what an action does stands under `do`"),
    "cost": ("choose", "test the price under `require`, and pay it under `do`"),
    "winner": ("score", "the best `score` wins; or end the game with `win` in the rules"),
}
_NAMED = {
    "require": "give the rule a name, as in `require: {affordable: ...}`",
    "choose": "name what is chosen, and say from what, as in `choose: {card: market}`",
}


def shown(text: str) -> str:
    line = text.strip().partition("\n")[0]
    return f"`{line[:57]}...`" if len(line) > 60 else f"`{line}`"


def meant_key(key: str, known: list[str]) -> str | None:
    """The known key that this one is almost surely a slip for."""
    typed = re.sub(r"[\s-]+", "_", key[:80].strip(slips.CURLY_QUOTES).strip().casefold())
    return next(iter(difflib.get_close_matches(typed, known, n=1, cutoff=0.75)), None)


def unknown_key(key: Text, schema: Any) -> Diagnostic:
    known = list(schema.get("properties", ()))
    if slip := _disguised(key):
        return slip
    before = key.span._replace(column=key.span.column - 1, length=1)
    braces = key.span.source_line[before.column - 1 : before.column + key.span.length + 1]
    if braces == f"{{{key.value}}}" and schema.get("contentMediaType"):
        return slips.bracket_start(before)
    meant = meant_key(key.value, known)
    hint = f"did you mean `{meant}`?" if meant else f"its keys are {_listed(known, 'and')}"
    if (other := _IN_OTHER_WORDS.get(key.value.lower())) and other[0] in known:
        hint = other[1]
    elif key.value.lower() in known:
        hint += " Keys are written in lower case"
    elif schema.get("contentMediaType") == slips.STATEMENTS and not meant:
        hint += f"; if this is code, {slips.USE_BAR}"
    elif key.span.column == 1 and not meant:
        hint = f"if it belongs to the lines above, indent it; or else {hint}"
    owner = schema.get("title", "this")
    return Diagnostic(key.span, f"{owner} has no key called {shown(key.value)}", hint)


def missing_key(key: str, label: Text, schema: Any) -> Diagnostic:
    described = schema.get("properties", {}).get(key, {}).get("description", "")
    subject = shown(label.value) if label.value else "this file"
    if key == "flow":
        described += " An edition of another file starts with `extends: ...` instead."
    return Diagnostic(
        label.span, f"{subject} needs `{key}`", f"add `{key}: ...`. {described}".strip()
    )


def complaint(problem: ValidationError, label: Text, node: Node) -> Diagnostic:
    """`node` is what the schema objects to, and `label` the nearest key above it."""
    rule, wanted = str(problem.validator), problem.validator_value
    schema: Any = problem.schema
    subject = shown(label.value) if label.value else "this file"
    span = node.span if isinstance(node, Text) or not label.value else label.span
    if isinstance(node, Text) and (slip := _disguised(node)):
        return slip
    if rule == "type":
        return _wrong_kind(subject, label, node, schema)
    if rule in ("enum", "const"):
        values: Any = wanted if rule == "enum" else [wanted]
        options = list(dict.fromkeys(map(as_typed, values)))
        typed = node.value if isinstance(node, Text) else ""
        message = f"{subject} cannot be {shown(typed) if typed else 'this'}"
        return Diagnostic(span, message, suggest(typed, options))
    if rule == "pattern" and isinstance(node, Text):
        hint = schema.get("patternErrorMessage", schema.get("description", ""))
        where = "be a name here" if node is label else f"stand under {subject}"
        return Diagnostic(span, f"{shown(node.value)} cannot {where}", hint)
    if rule in COUNTS:
        needs = COUNTS[rule].format(wanted).replace(" 1 entries", " one entry")
        return Diagnostic(span, f"{subject} needs {needs}", schema.get("description", ""))
    if rule == "uniqueItems":
        return Diagnostic(span, f"{subject} lists something twice", "remove one of the two")
    return Diagnostic(span, f"{subject} cannot be written this way", schema.get("description", ""))


def _wrong_kind(subject: str, label: Text, node: Node, schema: Any) -> Diagnostic:
    types = [schema["type"]] if isinstance(schema["type"], str) else schema["type"]
    if "string" in types:
        types = [each for each in types if each in ("string", "array", "object")]
    wanted = " or ".join(KINDS[each] for each in KINDS if each in types)
    kind = schema.get("contentMediaType")
    if isinstance(node, Text):
        if not node.value.strip():
            hint = f"give it {wanted}, indented if on the next line; after ` #` comes a comment"
            hint += "; if there is nothing to do, leave `do` out" * (label.value == "do")
            return Diagnostic(node.span, f"{subject} is empty", hint)
        hint = schema.get("description", "")
        if "object" in types:
            named = "" if ":" in node.value else _NAMED.get(label.value)
            hint = named or "each key needs a `:` and a space after it"
        elif "array" in types:
            hint = "write `[a, b]`, or each entry on its own line after `- `"
        return Diagnostic(node.span, f"{subject} takes {wanted}, not {shown(node.value)}", hint)
    opening = node.span.source_line[node.span.column - 1 : node.span.column]
    if kind and opening in ("[", "{"):
        return slips.bracket_start(node.span)
    if kind and isinstance(node, Map):
        hint = slips.QUOTE_IT if kind == slips.PROSE else slips.USE_BAR
        return Diagnostic(node.span, "YAML takes this for a key, because a `:` follows it", hint)
    found = KINDS["array" if isinstance(node, Seq) else "object"]
    hint = schema.get("description", "")
    if kind == slips.STATEMENTS:
        hint = f"{slips.USE_BAR}, without dashes"
    elif isinstance(node, Seq) and "object" in types:
        hint = "give each entry a name, as in `name: ...`, with no dash before it"
    return Diagnostic(node.span, f"{subject} takes {wanted}, not {found}", hint)


def _disguised(text: Text) -> Diagnostic | None:
    """A character that looks like YAML's own, and has become part of a key or value."""
    if text.value[:1] and text.value[0] in slips.CURLY_QUOTES:
        return slips.curly_quote(text.locate(0))
    return slips.odd_space_in(text.span)


def _listed(names: list[str], word: str) -> str:
    quoted = [f"`{name}`" for name in names]
    return f"{', '.join(quoted[:-1])} {word} {quoted[-1]}" if quoted[1:] else "".join(quoted)
