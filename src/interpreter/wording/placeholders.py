"""Finds what is wrong between the braces of a text, and the forms of names that it calls for."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from interpreter.diagnostics import Diagnostic, Span, suggest
from interpreter.model import Model
from interpreter.model.sections import Entry
from interpreter.program import types as t
from interpreter.read.nodes import Text
from interpreter.wording import locales, patterns
from interpreter.wording.lexicon import Lexicon
from interpreter.wording.patterns import Slot
from interpreter.wording.words import follow

_STRAYS = (
    (
        r"\{\s*([\w.]+)\s*\}",
        "a placeholder has no spaces in its braces",
        "write `{\\1}`",
    ),
    (
        r"\{\s*([\w.]+)\s*,\s*(plural|selectordinal|select)\b",
        "this `\\2` is not spelt as one, or a brace in it is not closed",
        "it reads `{\\1, \\2, one {...} other {...}}`",
    ),
    (
        r"\{\s*([\w.]+)\s*,\s*(\w*)",
        "`\\2` is nothing that a placeholder can do",
        "write `plural`, `select`, `selectordinal` or `number`, in English",
    ),
    (r"\{\w*", "this brace is not closed, or holds no placeholder", "a placeholder reads `{name}`"),
    (r"\}", "this brace was never opened", "a placeholder reads `{name}`"),
)


def _warning(span: Span, message: str, hint: str) -> Diagnostic:
    return Diagnostic(span, message, hint, "warning")


def _place(text: Text, slot: Slot) -> Span:
    return text.locate(slot.start, slot.end - slot.start)


def mistakes(
    text: Text,
    language: str,
    owner: str,
    known: Collection[str],
    sources: Sequence[str] = (),
    unshown: Mapping[str, tuple[str, str]] | None = None,
) -> Iterator[Diagnostic]:
    """`sources` are what a translation translates. It keeps the values that they all show.

    `unshown` has a message and a hint for each name that the rules know, but this text does not.
    """
    unused = ", so this translation is not used" if sources else ""
    if (strays := patterns.strays(text.value)) and not any(map(patterns.strays, sources)):
        for pattern, message, hint in _STRAYS:
            if found := re.compile(pattern).match(text.value, strays[0]):
                span = text.locate(strays[0], len(found[0]))
                yield _warning(span, found.expand(message) + unused, found.expand(hint))
                return
    parsed = patterns.parse(text.value)
    unknown = [slot for slot in patterns.slots(parsed) if slot.name not in known]
    shown = [patterns.printed(patterns.parse(each)) for each in sources]
    lost = sorted(set.intersection(*shown) - patterns.printed(parsed)) if shown else []
    for slot in unknown:
        otherwise = f"write `{{{lost[0]}}}`" if lost else "" if known else "declare it under `with`"
        is_plain = slot in parsed and not slot.kind
        message, hint = (unshown or {}).get(slot.name) or (
            f"`{owner}` has no argument `{slot.name}`",
            suggest(slot.name, known, otherwise),
        )
        found_here = _warning(_place(text, slot), message + unused, hint)
        yield found_here if sources or not is_plain else found_here._replace(severity="error")
    if lost and not unknown:
        listed = ", ".join(f"`{{{name}}}`" for name in lost)
        hint = f"put it where it belongs; the source reads: {sources[0]}"
        yield _warning(text.span, f"this translation has lost {listed}", hint)
    for slot in patterns.slots(parsed):
        if slot.branches and (found_problem := _branches(slot, language)):
            yield _warning(_place(text, slot), *found_problem)


def _branches(slot: Slot, language: str) -> tuple[str, str] | None:
    if slot.kind == "select":
        if "other" in slot.branches:
            return None
        return "this `select` has no `other`", "add `other {...}`, for every other case"
    for key in slot.branches:
        if key not in locales.CATEGORIES and not re.fullmatch(r"=-?[0-9]+", key):
            hint = f"write `={key}`" if key.isdigit() else suggest(key, locales.CATEGORIES)
            return f"`{key}` is no form of a plural", hint
    forms = locales.examples(language, slot.kind == "selectordinal")
    # With no other form, the sentence is meant to suit every number.
    if {key for key in slot.branches if key[0] != "="} != {"other"}:
        for form, numbers in forms.items():
            left = [each for each in numbers if f"={each + slot.offset}" not in slot.branches]
            if form not in slot.branches and left:
                hint = f"add `{form} {{...}}`, for {', '.join(map(str, left[:4]))}"
                return f"this plural lacks the form `{form}`, which `{language}` has", hint
    return None


def forms_wanted(
    message: str, arguments: Mapping[str, t.Scalar], lexicon: Lexicon
) -> Iterator[tuple[Slot, str, list[str]]]:
    """Each placeholder that asks for a form, with that form and the names that need it."""
    for slot in patterns.slots(patterns.parse(message)):
        if slot.name in arguments:
            _, kind, form = follow(arguments[slot.name], slot.form)
            if form not in ("", "word", *lexicon.texts_of(kind)):
                yield slot, form, list(dict.fromkeys(item_names(kind, lexicon)))


def item_names(kind: t.Scalar, lexicon: Lexicon) -> Iterator[str]:
    """The names whose words say a value of this kind. Numbers, cells and links need none."""
    if not isinstance(items := t.plain(kind), t.Items):
        return
    for name in items.names:
        is_made = items.parts or items.board or name.isdigit() or name in lexicon.links
        if not is_made or lexicon.is_named(name):
            yield name
    for part in () if items.board else items.parts.values():
        yield from item_names(part, lexicon)


def missing_forms(
    text: Text, arguments: Mapping[str, t.Scalar], lexicon: Lexicon
) -> Iterator[Diagnostic]:
    """A name with no word in the language is not wrong, but just not translated yet."""
    model, code = lexicon.model, lexicon.language
    entries = model.words[code].names if code in model.words else {}
    is_inline = text.span.source in model.rules.sources
    for slot, form, names in forms_wanted(text.value, arguments, lexicon):
        if form == "plural" and locales.alike(code, "en"):
            continue
        place = _place(text, slot)
        lacking = [name for name in names if not lexicon.name(name, form).translation]
        if lacking == names and text.span.source == model.source:
            kind = t.plain(follow(arguments[slot.name], slot.form)[1])
            known = [key for name in names if name in entries for key in entries[name].forms]
            otherwise = f"give it under `names`, as `{{word: ..., {form}: ...}}`"
            hint = suggest(
                form, [*known, *lexicon.texts_of(kind), *getattr(kind, "attributes", ())], otherwise
            )
            found = Diagnostic(place, f"`{form}` is no attribute, and no form of a word", hint)
            is_misspelt = code == model.languages[0] and form not in _forms(model)
            yield found if is_misspelt else found._replace(severity="warning")
            continue
        elsewhere = []
        for name in (name for name in lacking if lexicon.name(name).translation):
            if is_inline and name in entries and entries[name].key.span.source == model.source:
                yield _lacks(entries[name], form)._replace(notes=((place, "it is needed here"),))
            elif text.span.source not in model.rules.sources[1:]:
                elsewhere.append(f"`{name}`")
        if elsewhere:
            listed = ", ".join(elsewhere if len(elsewhere) < 7 else [*elsewhere[:6], "..."])
            hint = f"fill these in: `rulesrun translate` adds them to the catalogue for `{code}`"
            yield _warning(place, f"the form `{form}` is lacking for {listed}", hint)


def _forms(model: Model) -> set[str]:
    named = (each for words in model.words.values() for each in words.names.values())
    return {"plural", *(form for each in named for form in each.forms)}


def _lacks(entry: Entry, form: str) -> Diagnostic:
    import difflib

    message = f"`{entry.key.value}` has no form `{form}`"
    for typo in difflib.get_close_matches(form, entry.keys, n=1, cutoff=0.75):
        return _warning(
            entry.keys[typo].span, f"{message}, only `{typo}`", f"did you mean `{form}`?"
        )
    return _warning(entry.key.span, f"{message}, so its plain word is used", f"add `{form}: ...`")
