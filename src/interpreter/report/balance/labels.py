"""Names choices, sides and verdicts, and writes their figures."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from interpreter.analysis.balance import Balance, Choice, Verdict
from interpreter.analysis.balance.choices import Group
from interpreter.analysis.statistics.estimates import Estimate
from interpreter.report import blocks as b
from interpreter.report import numbers
from interpreter.report.sentences import say
from interpreter.wording import Words

TONES: dict[Verdict, b.Tone] = {  # in the order of a table
    Verdict.ESSENTIAL: "bad",
    Verdict.STRONG: "unsure",
    Verdict.UNDERRATED: "bad",
    Verdict.AHEAD: "bad",
    Verdict.BEHIND: "bad",
    Verdict.FAIR: "good",
    Verdict.OPEN: "quiet",
    Verdict.WEAK: "unsure",
    Verdict.RARE: "quiet",
    Verdict.FOLLOWS: "quiet",
    Verdict.FORCED: "quiet",
    Verdict.NEVER: "unsure",
}
UNTESTED = Verdict.FOLLOWS, Verdict.FORCED, Verdict.NEVER


class Side(NamedTuple):
    label: str
    wins: Estimate
    verdict: Verdict


def tell(words: Words, key: str, /, **values: object) -> str:
    return say(words, f"balance_{key}", **values)


def verdict(words: Words, judged: Verdict) -> b.Toned:
    return b.Toned(tell(words, judged.name.lower()), TONES[judged])


def item(words: Words, group: Group) -> str:
    word = words.value(group.kind, group.value)
    return f"{words.name(group.argument_name)}={word}" if group.is_named else word


def choice(words: Words, group: Group) -> str:
    action = words.name(group.action.name)
    if group.argument is None:
        return action
    return tell(words, "choice", action=action, item=item(words, group))


def quoted(words: Words, text: str) -> str:
    return say(words, "quoted", text=text)


def some(words: Words, names: Sequence[str], most: int) -> list[str]:
    if len(names) <= most + 1:
        return [*names]
    return [*names[:most], tell(words, "more", count=len(names) - most)]


def seats(words: Words, result: Balance) -> list[Side]:
    return [Side(say(words, "seat", seat=x.seat), x.wins, x.verdict) for x in result.seats]


def teams(words: Words, result: Balance) -> list[Side]:
    return [
        Side(words.phrase("team", name=words.team(x.team)), x.wins, x.verdict) for x in result.teams
    ]


def percent(words: Words, share: float) -> str:
    """In whole numbers, unless that would say never or always of what is neither."""
    places = next((n for n in range(3) if 0 < round(100 * share, n) < 100), 0)
    return say(words, "percent", number=words.number(100 * share, places))


def points(words: Words, change: Estimate) -> tuple[str, b.Toned]:
    """Wins in 100 games, and their interval."""
    if change.mean is None:
        return "", b.Toned("", "quiet")
    interval = numbers.interval(words, change, rate=True, signed=True)
    return words.number(100 * change.mean, 1, signed=True), b.Toned(interval, "quiet")


def figures(words: Words, each: Choice) -> list[str | b.Toned]:
    """A row under `columns`."""
    is_open = each.verdict not in UNTESTED
    worth = points(words, each.worth if is_open else replace(each.worth, mean=None))
    shares = percent(words, each.offered), percent(words, each.taken)
    return [*shares, *worth, verdict(words, each.verdict)]


def columns(words: Words) -> list[str]:
    own = (tell(words, key) for key in ("offered", "taken", "worth"))
    return [*own, say(words, "interval"), say(words, "verdict")]
