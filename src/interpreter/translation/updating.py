"""Merges what there is to translate with a catalogue's work so far, and loses none of it.

A message whose source text has changed keeps its translation, marked fuzzy, beside the text that
it was made for. One that is no longer wanted becomes obsolete. It comes back if it is wanted
again, and as fuzzy if its text turns up under a new name.
"""

from __future__ import annotations

import unicodedata
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path, PurePath

from babel.messages import Catalog
from babel.messages import Message as Entry
from babel.messages.pofile import denormalize, write_po

from interpreter.game import Options
from interpreter.read import RuleFile, data_folder
from interpreter.read.catalogues import Catalogue, Key
from interpreter.translation.messages import Wanted, wanted
from interpreter.wording import locales

UNWRAPPED = 1_000_000  # Babel wraps a previous text in a way that gettext cannot read
WAS_FUZZY = "This was fuzzy."  # Babel writes an obsolete entry without its flags
HEADER = """\
# {title}, in the language `{code}`. Fill in each msgstr, then run `rulesrun translate` again.
# Keep the words in braces as they are: they stand for values.
# For another form of a name, write {{animal.FORM}}; the next run asks for each name in that form.
# A number picks its wording: {{n, plural, {plural}}}
# {forms}"""


@dataclass
class Update:
    """`missing` and `stale` hold the contexts of those messages."""

    path: Path
    text: str = ""
    total: int = 0
    missing: list[str] = field(default_factory=list)
    stale: list[str] = field(default_factory=list)


def update(rules: RuleFile, language: str, options: Options) -> Update:
    """Writes nothing. Raises `RulesError` if the rules or the catalogue cannot be read."""
    name, code = rules.sources[0].name, locales.tidy(language)
    own = (x for x in rules.catalogues if x.translates(name) and locales.tidy(x.language) == code)
    old, file = next(own, None), rules.paths[0]
    folder = Path() if file.is_relative_to(data_folder("rules")) else file.parent
    path = old.path if old and old.path and not old.is_shipped else None
    result = Update(path or folder / f"{file.stem}.{language}.po")
    if not old:
        old = Catalogue(f"{PurePath(name).stem}.{language}.po", b"")
        rules = replace(rules, catalogues=(*rules.catalogues, old))
    messages = wanted(rules, replace(options, language=language, variants=()))
    catalog = old.read()[0]
    work = _Work(catalog, {(each.message.context, each.message.source) for each in messages})
    if not old.data:
        catalog = _new(messages[0].message.source, language)
    catalog.charset, catalog.fuzzy = "utf-8", False
    for each in messages:
        if entry := work.entry(each, language):
            catalog[entry.id] = entry
            result.total += 1
            if entry.fuzzy or not entry.string:
                (result.stale if entry.string else result.missing).append(each.message.context)
    catalog.obsolete = work.left()
    written = BytesIO()
    write_po(written, catalog, width=UNWRAPPED, include_previous=True)
    result.text = written.getvalue().decode().rstrip("\n") + "\n"
    return result


def _new(title: str, language: str) -> Catalog:
    forms = locales.examples(language)
    numbers = (f"{form}: {', '.join(map(str, each[:5]))}" for form, each in forms.items())
    header = HEADER.format(
        title=" ".join(title.split()),
        code=language,
        plural=" ".join(f"{form} {{# ...}}" for form in dict.fromkeys([*forms, "other"])),
        forms=f"Here the forms are for these numbers, among others. {'; '.join(numbers)}.",
    )
    return Catalog(
        locale=locales.known_locale(language),
        header_comment=header,
        project=" ".join(title.split()),
        version="1",
        revision_date=datetime.now(UTC),
        msgid_bugs_address="none",
        last_translator="none",
        language_team="none",
    )


class _Work:
    """The entries of the old catalogue, which is emptied. Each is handed out at most once."""

    def __init__(self, catalog: Catalog, keys: set[Key]) -> None:
        live = [each for each in catalog if each.id]
        for each in live:
            catalog.delete(each.id if isinstance(each.id, str) else each.id[0], each.context)
        for each in catalog.obsolete.values():
            if WAS_FUZZY in each.user_comments:
                each.flags.add("fuzzy")
        self._entries = {_key(each): each for each in (*catalog.obsolete.values(), *live)}
        # Those with work in them that no message has an exact claim to, the newest last.
        spare = [x for x in (*catalog.obsolete.values(), *live) if _key(x) not in keys]
        self._spare = [each for each in spare if isinstance(each.string, str) and each.string]

    def entry(self, wanted: Wanted, language: str) -> Entry | None:
        """None if the source is in this language itself."""
        message = wanted.message
        old = self._entries.pop((message.context, message.source), None)
        if not (old and old.string):
            old = self._relative(message.context, message.source, not message.translation) or old
        if not (old and old.string) and locales.tidy(message.language) == locales.tidy(language):
            return None
        is_ready = message.translation or locales.alike(message.language, language)
        span = message.span
        entry = Entry(
            message.source,
            message.text if is_ready else "",
            locations=[(PurePath(span.source.name).name, span.line)] if span else [],
            auto_comments=[" ".join(wanted.comment.split())],
            context=message.context,
        )
        entry.flags = {"icu-message-format"} if wanted.is_pattern else set()
        if old:
            entry.user_comments = _comments(old)
        if old and isinstance(old.string, str) and old.string.strip():
            entry.string = old.string
            entry.flags |= {flag for flag in old.flags if not flag.endswith("-format")}
            if _key(old) != (message.context, message.source):
                entry.flags.add("fuzzy")
            previous = _previous(old) if old.fuzzy else ""
            if entry.fuzzy and (previous := previous or _key(old)[1]) != message.source:
                entry.previous_id = [previous]
        return entry

    def _relative(self, context: str, source: str, is_needed: bool) -> Entry | None:
        """The same message with an older text, or else the same text under an older name."""
        found = [each for each in self._spare if _key(each)[0] == context != "headings"]
        found = found or [each for each in self._spare if is_needed and _key(each)[1] == source]
        if not found:
            return None
        self._spare = [each for each in self._spare if each is not found[-1]]
        return self._entries.pop(_key(found[-1]), found[-1])

    def left(self) -> dict[str | tuple[str, str], Entry]:
        for each in self._entries.values():
            each.user_comments = _comments(each) + ([WAS_FUZZY] if each.fuzzy else [])
        return {
            key: x for key, x in self._entries.items() if any(x.string or "") or x.user_comments
        }


def _key(entry: Entry) -> Key:
    source = entry.id if isinstance(entry.id, str) else "\0".join(entry.id)
    return unicodedata.normalize("NFC", entry.context or ""), unicodedata.normalize("NFC", source)


def _comments(entry: Entry) -> list[str]:
    """Babel reads the lines of a previous text, which start with `#|`, as comments."""
    return [line for line in entry.user_comments if line[:1] != "|" and line != WAS_FUZZY]


def _previous(entry: Entry) -> str:
    lines = "\n".join(line[1:].strip() for line in entry.user_comments if line.startswith("|"))
    return denormalize(lines.partition("msgid ")[2]) if "msgid " in lines else ""
