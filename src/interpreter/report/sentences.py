"""The wording of reports, which is in `wording/phrases/report.json`."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Sequence

from interpreter.wording import Phrases, Words


def say(words: Phrases, key: str, /, **values: object) -> str:
    return words.phrase(f"report_{key}", **values)


def paragraph(sentences: Iterable[str]) -> str:
    """A space follows each sentence, unless its stop is wide and has the space built in."""
    text = ""
    for sentence in filter(None, sentences):
        is_spaced = text and unicodedata.east_asian_width(text[-1]) not in "WF"
        text += f" {sentence}" if is_spaced else sentence
    return text


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def typed(text: str) -> str:
    """Marks something to type, such as an option, within a sentence."""
    return f"`{text}`"


def seating(words: Words, bots: Sequence[str]) -> str:
    if len(set(bots)) > 1:
        names = [say(words, "quoted", text=words.bot(bot)) for bot in bots]
        return say(words, "mixed_bots", bots=words.listing(names))
    return say(words, "like_bots", bot=words.bot(bots[0]))


def more_in_json(words: Phrases, count: int) -> str:
    return say(words, "json_has_more", count=count, option=typed("--json"))
