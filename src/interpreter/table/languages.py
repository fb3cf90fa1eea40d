"""Which language a browser is spoken to in, and the page's own phrases in it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from babel.core import get_global, parse_locale

from interpreter.diagnostics import OptionError, RulesError
from interpreter.play.search import SEARCH
from interpreter.wording import Phrases, Words
from interpreter.wording.messages import phrases

PREFIX = "table_"
STRENGTHS = {
    f"{SEARCH}:simulations={count}": strength
    for strength, count in (("easy", 20), ("medium", 200), ("hard", 2000))
}
MOST_PREFERRED = 20
PREFERENCE = re.compile(r"([A-Za-z][\w-]*)\s*(?:;\s*q\s*=\s*([01](?:\.[0-9]*)?))?")
SEAT_PHRASES = (
    *("name_of", "who_plays", "remove_player", "link_for", "waiting_for"),
    *("your_turn", "turn_of", "hand_over", "i_am"),
)


class Complaint(OptionError):
    """Why something that was asked for on the page cannot be done, in the page's language.

    `detail` quotes the rule file's own diagnostics, which are in English.
    """

    def __init__(self, text: str, cause: RulesError | None = None) -> None:
        super().__init__(text)
        self.detail = str(cause) if cause and cause.diagnostics else ""


def negotiate(accepted: str, languages: Sequence[str]) -> str | None:
    """The one of `languages` that suits an `Accept-Language` header best, if any does."""
    weighted = [(code, float(weight or 1)) for code, weight in PREFERENCE.findall(accepted)]
    for wanted, weight in sorted(weighted[:MOST_PREFERRED], key=lambda each: -each[1]):
        likeness = {code: _likeness(wanted, code) for code in languages}
        if weight and any(likeness.values()):
            return max(languages, key=likeness.__getitem__)
    return None


def _likeness(wanted: str, offered: str) -> int:
    """0 for another language. Then the script counts, and last the country."""
    with suppress(ValueError):
        (language, script, country), theirs = _subtags(wanted), _subtags(offered)
        if language == theirs[0]:
            return 1 + 4 * (script == theirs[1]) + (2 if country == theirs[2] else not theirs[2])
    return 0


def _subtags(code: str) -> tuple[str, str | None, str | None]:
    """With the script that CLDR expects: `zh-TW` is written in `Hant`."""
    language, country, script, *_ = parse_locale(code.replace("-", "_"))
    likely = get_global("likely_subtags")
    usual = likely.get(f"{language}_{country}") or likely.get(language) or language
    return language, script or parse_locale(usual)[2], country


def page_wording(words: Phrases) -> dict[str, Any]:
    """The phrases that take no values. The page knows no grammar, so the rest come filled in."""
    plain = [k for k, said in phrases().items() if k.startswith(PREFIX) and "{" not in said["en"]]
    said = {
        key.removeprefix(PREFIX): words.phrase(key)
        for key in (*plain, "true", "false", "none", "space_key")
    }
    for key in ("use_button", "decline", "which_move"):  # the page joins the actions
        said[key] = words.phrase(PREFIX + key, actions="{actions}")
    return {"language": words.language, "direction": words.direction, "phrases": said}


def seat_wording(words: Words, seat: int) -> dict[str, str]:
    player = words.player(seat)
    return {"name": player} | {k: words.phrase(PREFIX + k, player=player) for k in SEAT_PHRASES}


def bot_label(words: Words, bot: str) -> str:
    if bot in STRENGTHS:
        return words.phrase("table_search", name=words.bot(SEARCH), strength=STRENGTHS[bot])
    return words.phrase("table_bot", name=words.bot(bot))
