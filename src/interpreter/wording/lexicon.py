"""Finds the translation of each thing that a game's author wrote.

A translation is under `words`, or in a catalogue, where its key is the path of what it translates
together with the source text. So it lapses by itself when that text changes. Of several, the one
from the nearest file counts, and a file's catalogue comes before its own `words`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from interpreter.diagnostics import OptionError, Span
from interpreter.model import Model
from interpreter.model import declarations as d
from interpreter.model.sections import Entry, Wording
from interpreter.program import types as t
from interpreter.read.catalogues import Catalogue
from interpreter.read.nodes import Text
from interpreter.wording import locales
from interpreter.wording.messages import LANGUAGES, phrases

ENGLISH_PLURALS = (
    (r"(?<=[^sui]s)$", ""),
    (r"(?<=[^aeiou])y$", "ies"),
    (r"(s|x|z|ch|sh)$", r"\1es"),
    (r"$", "s"),
)
TITLE = "title"  # the one of an item's `texts` that is also its word
ENDS = ("from", "to")  # the attributes by which a link is said
Inline = Callable[[Wording], Text | None]


class Message(NamedTuple):
    """One thing to translate. `language` is that of `source`, or "" if that only stands in."""

    context: str
    source: str
    language: str
    span: Span | None
    translation: Text | None

    @property
    def text(self) -> str:
        return self.translation.value.strip() if self.translation else self.source


def languages(model: Model) -> list[str]:
    """The game's own, and then each that it has some words in."""
    codes = [model.languages[0], *model.words, *(each.language for each in model.rules.catalogues)]
    return list(
        {locales.tidy(code): locales.nearest(code, codes) or code for code in codes}.values()
    )


def choose(model: Model, wanted: str | None) -> str:
    """The language that serves someone who asks for `wanted`."""
    known = list(dict.fromkeys([*languages(model), *LANGUAGES]))
    if chosen := locales.nearest(wanted or known[0], known):
        return chosen
    hint = f"it has {', '.join(known)}, and `rulesrun translate` starts another"
    raise OptionError(f"this game has no wording in `{wanted}`; {hint}")


def english_plural(word: str) -> str:
    return re.sub(
        *next(rule for rule in ENGLISH_PLURALS if re.search(rule[0], word)), word, count=1
    )


def _form(entry: Entry | None, form: str) -> Text | None:
    text = entry.forms.get(form) if entry else None
    return text if text and text.value.strip() else None


class Lexicon:
    """One game in one language. `asked` keeps each message that has been looked up."""

    def __init__(
        self, model: Model, language: str, variants: Sequence[str] = (), catalogues: bool = True
    ) -> None:
        self.model, self.language, self.variants = model, language, variants
        self.asked: dict[Hashable, Message] = {}
        lineage, found = locales.lineage(language), model.rules.catalogues if catalogues else ()
        self.catalogues = [each for each in found if locales.tidy(each.language) in lineage]
        self._layers = [
            (
                next((own for key, own in model.words.items() if locales.tidy(key) == code), None),
                [each for each in self.catalogues if locales.tidy(each.language) == code],
            )
            for code in lineage
        ]

    def title(self) -> Message:
        return self._sentence("name", lambda words: words.title, self.model.heading, "name")

    def about(self) -> Message:
        return self._sentence("about", lambda words: words.about, self.model.heading, "about")

    def text(self, declared: d.Action | d.Event) -> Message:
        def inline(words: Wording) -> Text | None:
            return _form(words.texts.get(declared.name), "text")

        return self._sentence(".".join((*declared.path, "text")), inline, declared, "text")

    def built_in_text(self, move: str) -> Text | None:
        """The game's own sentence for a move that it does not declare."""
        return self._translation(f"texts.{move}", "", lambda x: _form(x.texts.get(move), "text"))

    def because(self, rule: d.Rule) -> Message:
        inline = self._keyed(lambda words: words.because, "because", rule, "text")
        return self._sentence(".".join((*rule.path, "because")), inline, rule, "because")

    def note(self, declared: d.Declaration, which: str) -> Message:
        inline = self._keyed(lambda words: words.notes, "notes", declared, which)
        return self._sentence(".".join((*declared.path, which)), inline, declared, which)

    def heading(self, cite: str) -> Message:
        declared = (self.model.heading, *self.model.declarations, *self.model.variants.values())
        span = next((each.written["cite"].span for each in declared if each.cite == cite), None)
        found = self._translation("headings", cite, lambda x: _form(x.headings.get(cite), "text"))
        self.asked[f"headings.{cite}"] = Message("headings", cite, self._of(span), span, found)
        return self.asked[f"headings.{cite}"]

    def name(self, name: str, form: str = "word") -> Message:
        """A form that the source language lacks has the plain word as its source."""
        context = f"names.{name}" if form == "word" else f"names.{name}.{form}"
        if name in self.links and not self.is_named(name):  # nobody is asked to translate it
            link = self.links[name][1]
            ends = (self.name(link.attributes[end].text.rpartition(".")[2]).source for end in ENDS)
            return Message(context, "–".join(ends), "", None, None)
        if context not in self.asked:
            source, language, span, is_exact = self._source_name(name, form)
            if form == "plural" and not is_exact and locales.alike(language, "en"):
                source, is_exact = english_plural(source if span else source.lower()), True
            found = self._translation(
                context,
                source,
                lambda words: _form(words.names.get(name), form),
                lambda words: _form(words.names.get(name), "word"),
            )
            language = language if is_exact else ""
            self.asked[context] = Message(context, source, language, span, found)
        return self.asked[context]

    def item_text(self, component: str, item: str, key: str) -> Message:
        """One of an item's `texts`. Under `words` it stands among the forms of its name."""
        if key == TITLE:
            return self.name(item)
        if (context := f"components.{component}.{item}.{key}") not in self.asked:
            text = self._items[component, item].texts.get(key)
            source, span = (text.value.strip(), text.span) if text else ("", None)
            found = self._translation(context, source, lambda x: _form(x.names.get(item), key))
            self.asked[context] = Message(context, source, self._of(span), span, found)
        return self.asked[context]

    def texts_of(self, kind: t.Scalar) -> tuple[str, ...]:
        declared = self.model.components.get(getattr(t.plain(kind), "name", ""))
        return declared.texts if declared else ()

    @cached_property
    def links(self) -> dict[str, tuple[str, d.Item]]:
        """Each link of a map by its name, after that of its component."""
        known = self.model.components
        linked = (known[each.link] for each in known.values() if each.link in known)
        return {x.name.value: (each.name, x) for each in linked for x in each.items}

    def is_links(self, component: str) -> bool:
        return any(each.link == component for each in self.model.components.values())

    def is_named(self, name: str) -> bool:
        """Whether someone has given it a word, which an item made of parts can do without."""
        source, _, span, _ = self._source_name(name, "word")
        inline = self._translation(
            f"names.{name}", source, lambda x: _form(x.names.get(name), "word")
        )
        return bool(span or inline)

    def each(self, component: str, parts: Sequence[str]) -> Message:
        """How an item of a component is put together from its parts, or a link from its ends."""
        context = f"names.{component}.each"
        if context not in self.asked:
            source, language, span, is_exact = self._source_name(component, "each")
            gap = "–" if self.is_links(component) else " "
            source = source if is_exact else gap.join(f"{{{part}}}" for part in parts)
            found = self._translation(
                context, source, lambda x: _form(x.names.get(component), "each")
            )
            self.asked[context] = Message(context, source, language, span, found)
        return self.asked[context]

    def phrase(self, key: str) -> Message:
        """A game that words a phrase for itself has that translated, and not the program's."""

        def inline(words: Wording) -> Text | None:
            return _form(words.phrases.get(key), "text")

        context, code = f"phrases.{key}", self.model.languages[0]
        if own := code in self.model.words and inline(self.model.words[code]):
            source = own.value.strip()
            return Message(
                context, source, code, own.span, self._translation(context, source, inline)
            )
        source = phrases()[key]["en"]
        return Message(context, source, "en", None, self._translation(context, source, inline))

    def own_phrases(self) -> Iterator[tuple[str, Text]]:
        if self.catalogues or any(words and words.phrases for words, _ in self._layers):
            found = ((key, self.phrase(key).translation) for key in phrases())
            yield from ((key, text) for key, text in found if text)

    def _keyed(
        self,
        section: Callable[[Wording], Mapping[str, Entry]],
        name: str,
        declared: d.Declaration,
        form: str,
    ) -> Inline:
        keys = self.model.wording_keys(name, declared)
        return lambda words: next(
            filter(None, (_form(section(words).get(k), form) for k in keys)), None
        )

    def _sentence(self, context: str, inline: Inline, declared: d.Declaration, key: str) -> Message:
        """The file's own language may reword it too, and then that is the source."""
        if (declared, key) not in self.asked:
            own = self.model.words.get(self.model.languages[0])
            written = self.model.title if key == "name" else getattr(declared, key)
            span = declared.written[key].span if key in declared.written else None
            source, language = getattr(written, "value", written) or "", self._of(span)
            if reworded := own and inline(own):
                source, language, span = reworded.value, self.model.languages[0], reworded.span
            found = self._translation(context, source.strip(), inline)
            self.asked[declared, key] = Message(context, source.strip(), language, span, found)
        return self.asked[declared, key]

    def _source_name(self, name: str, form: str) -> tuple[str, str, Span | None, bool]:
        """It may come from a file that this one extends. The last says if it is the form wanted."""
        for code in self.model.languages:
            entry = self.model.words[code].names.get(name) if code in self.model.words else None
            if text := _form(entry, form) or (form != "each" and _form(entry, "word")):
                return text.value.strip(), code, text.span, text is _form(entry, form)
        if title := self._titles.get(name):
            return title.value.strip(), self._of(title.span), title.span, form == "word"
        return name.replace("_", " "), self.model.languages[-1], None, form == "word"

    @cached_property
    def _titles(self) -> dict[str, Text]:
        found = self._items.items()
        titles = ((name, item.texts.get(TITLE)) for (_, name), item in reversed(found))
        return {name: title for name, title in titles if title and title.value.strip()}

    @cached_property
    def _items(self) -> dict[tuple[str, str], d.Item]:
        with_texts = (each for each in self.model.components.values() if each.texts)
        return {(each.name, x.name.value): x for each in with_texts for x in each.items}

    def _of(self, span: Span | None) -> str:
        """The language of the file that it lies in."""
        rules = self.model.rules
        return rules.languages[rules.sources.index(span.source.rule_file) if span else 0]

    def _translation(
        self, context: str, source: str, inline: Inline, renamed: Inline | None = None
    ) -> Text | None:
        """`renamed` finds a new word, to which the forms in an older catalogue do not belong."""
        for words, catalogues in self._layers:
            own = words and inline(words)
            newest = own or (words and renamed and renamed(words))
            reach = self.model.rules.sources.index(newest.span.source) + 1 if newest else None
            for catalogue in self._nearest(catalogues, reach):
                for prefix in (*(f"variants.{name}." for name in self.variants), ""):
                    if found := catalogue.translations.get((prefix + context, source)):
                        return found
            if own:
                return own
        return None

    def _nearest(self, catalogues: list[Catalogue], reach: int | None) -> Iterator[Catalogue]:
        for file in self.model.rules.sources[:reach] if catalogues else ():
            yield from (each for each in catalogues if each.translates(file.name))
