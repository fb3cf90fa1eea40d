"""The wording of reports, which is in `wording/phrases/report.json`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from interpreter.wording import ENGLISH

listing = ENGLISH.listing


def say(key: str, /, **values: object) -> str:
    return ENGLISH.phrase(f"report_{key}", **values)


def paragraph(sentences: Iterable[str]) -> str:
    return " ".join(filter(None, sentences))


def seating(bots: Sequence[str]) -> str:
    if len(set(bots)) > 1:
        return say("mixed_bots", names=listing(bots))
    return say("like_bots", n=len(bots), name=bots[0])
