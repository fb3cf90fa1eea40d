"""The document of `rulesrun explain`: the author's words, and beside them the retelling."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from typing import Any

from interpreter.explain import Concordance, Entry, Sheet, pieces
from interpreter.explain.citations import Passage
from interpreter.explain.prose import capital
from interpreter.explain.statements import Step
from interpreter.game import Game
from interpreter.program.types import Items, Per
from interpreter.report import blocks as b
from interpreter.wording.values import entries

NAMED_PLACES = 4  # where two layouts differ
Draw = Callable[[Mapping[str, Any]], b.Drawing]  # a layout


def document(game: Game, sheet: Sheet, draw: Draw, book: Concordance | None = None) -> b.Document:
    """With a rulebook, its sections come first, and then the rules that stand beside none."""
    writer = _Writer(game, sheet, draw)
    blocks, sections = [*writer.concordance(book)] if book else [], sheet.sections
    if book:
        placed = {entry.path for each in book.passages for entry in each.entries}
        sections = {
            heading: [each for each in found if each.path and each.path not in placed]
            for heading, found in sections.items()
        }
        if any(sections.values()):
            blocks.append(b.Heading(writer.say("book_rest"), ruled=True))
    for heading, found in sections.items():
        blocks += [b.Heading(heading, 3 if book else 2, ruled=not book)] if found else []
        for entry in found:
            blocks += [*_rows(entry), *writer.layouts(entry)]
    return b.Document(sheet.title, blocks, opening=[*map(_prose, sheet.opening)], words=game.words)


def _prose(text: str) -> b.Prose:
    return [b.Emphasis(piece) if is_name else piece for piece, is_name in pieces(text)]


def _bullets(steps: Iterable[Step]) -> b.Bullets:
    return b.Bullets([(step.depth, _prose(step.text)) for step in steps])


def _rows(entry: Entry) -> Iterator[b.Block]:
    """One, and one more for each card: what is printed on it, beside what it does."""
    own: list[Step] = []
    cards: list[tuple[tuple[str, str], list[Step]]] = []
    for step in entry.steps:
        if step.card and not step.depth:
            cards.append((step.card, []))
        else:
            (cards[-1][1] if cards and step.depth else own).append(step)
    title = b.Entry(entry.title, entry.lead, entry.cite)
    yield b.Beside([title], [*_retelling(replace(entry, steps=own))])
    for (name, attributes), steps in cards:
        texts = (capital(attributes), *(step.text for step in steps if step.is_aside))
        printed = [b.Paragraph(text) for text in texts if text]
        effects = [step._replace(depth=step.depth - 1) for step in steps if not step.is_aside]
        yield b.Beside([b.Entry(name), *printed], [_bullets(effects)] if effects else [])


def _retelling(entry: Entry) -> Iterator[b.Block]:
    if entry.steps:
        yield _bullets(entry.steps)
    yield from map(b.Note, entry.notes)
    for opening, *steps in entry.alternatives:
        if steps[1:]:
            yield b.Note(opening.text)
            yield _bullets(steps)
        else:
            yield b.Note(_prose(" ".join(step.text for step in (opening, *steps))))


class _Writer:
    def __init__(self, game: Game, sheet: Sheet, draw: Draw) -> None:
        self.game, self.sheet, self.draw = game, sheet, draw

    def say(self, key: str, **values: object) -> str:
        return self.game.words.phrase(f"sheet_{key}", **values)

    def layouts(self, entry: Entry) -> Iterator[b.Block]:
        if not (found := self.sheet.contrasts.get(entry.path or ())):
            return
        if not found.allowed:
            yield b.Note(self.say("layout_none_idle"))
            return
        left: list[b.Block] = [b.Paragraph(self.say("layout_allowed")), self.draw(found.allowed)]
        key = f"layout_{'forbidden' if found.forbidden else 'none'}_{found.verdict}"
        right: list[b.Block] = [b.Paragraph(self.say(key))]
        if found.forbidden:
            right.append(self.draw(found.forbidden))
            places = [*dict.fromkeys(self._differences(found.allowed, found.forbidden))]
            if 0 < len(places) <= NAMED_PLACES:
                said = self.say("layout_differs", places=self.game.words.listing(places))
                right.append(b.Paragraph(said, quiet=True))
        yield b.Beside(left, right)

    def _differences(self, one: Mapping[str, Any], other: Mapping[str, Any]) -> Iterator[str]:
        words = self.game.words
        for variable in self.game.program.layouts.variables:
            name, kind = variable.name, variable.type
            if one.get(name) == other.get(name):
                continue
            if not isinstance(kind, Per):
                yield words.name(name)
                continue
            pairs = zip(entries(kind, one[name]), entries(kind, other[name]), strict=True)
            for place in (words.value(kind.index, x[0]) for x, y in pairs if x != y):
                if place.isdigit() and isinstance(kind.index, Items):
                    yield self.say("layout_place", kind=words.name(kind.index.name), number=place)
                else:
                    yield place

    def concordance(self, book: Concordance) -> Iterator[b.Block]:
        yield b.Heading(self.say("book_findings"), ruled=True)
        if not any(each.section.heading for each in book.passages):
            yield b.Note(self.say("book_no_headings"))
        else:
            yield from self._finding("book_uncited", book.uncited)
        yield from self._finding("book_unknown", book.unknown)
        for passage in book.passages:
            if passage.section.heading:
                yield from self._passage(passage)

    def _finding(self, key: str, found: list[str]) -> Iterator[b.Block]:
        yield b.Paragraph(self.say(key, count=len(found)))
        if found:
            yield b.Bullets([(0, each) for each in found])

    def _passage(self, passage: Passage) -> Iterator[b.Block]:
        badge = None if passage.is_cited else b.Toned(self.say("book_not_cited"), "unsure")
        yield b.Heading(passage.section.heading, badge=badge, ruled=True)
        left: list[b.Block] = []
        for is_list, run in groupby(passage.section.paragraphs, lambda each: each.is_item):
            texts = [" ".join(each.lines) for each in run]
            left += [b.Bullets([(0, x) for x in texts])] if is_list else map(b.Paragraph, texts)
        right: list[b.Block] = []
        for entry in passage.entries:
            right += [b.Entry(entry.title, entry.lead), *_retelling(entry)]
        if passage.scenarios:
            right.append(b.Entry("", cite=self.say("book_scenarios", count=passage.scenarios)))
        yield b.Beside(left, right)
        for entry in passage.entries:
            if drawn := [*self.layouts(entry)]:
                yield from (b.Heading(entry.title, 3), *drawn)
