"""The answer of `balance` in a few sentences."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from interpreter.analysis.balance import Balance, Choice, Contest, Verdict
from interpreter.report.balance import labels
from interpreter.report.balance.labels import Side, percent, tell
from interpreter.report.sentences import capitalised, paragraph, say
from interpreter.wording import Words

MOST_NAMED = 3
CLEAR = 0.1  # the widest margin of error at which it is worth saying that no skill was seen


def headline(words: Words, result: Balance) -> str:
    if result.wins is None:
        return trouble(words, result)
    teams, seats = labels.teams(words, result), labels.seats(words, result)
    is_told = all(seat.wins in (team.wins for team in teams) for seat in seats)  # by fixed teams
    sides = (("teams", teams), ("seats", [] if is_told else seats))
    said = [trouble(words, result), *_choices(words, result)]
    for kind, each in sides:
        said += [_sides(words, kind, each)] if each[1:] else []
        said += [tell(words, "secret_teams")] if kind == "teams" and is_blind(result) else []
    if result.contest == Contest.TOGETHER:
        said.append(tell(words, "together", share=percent(words, result.wins)))
    return paragraph([*said, _skill(words, result), outplayed(words, result)])


def is_blind(result: Balance) -> bool:
    """The teams' wins rest on a bot that cannot find out who is on which."""
    return result.is_naive and result.secret_teams and len(result.teams) > 1


def outplayed(words: Words, result: Balance) -> str:
    return tell(words, "outplayed", bot=words.bot(result.beaten_by)) if result.beaten_by else ""


def trouble(words: Words, *results: Balance) -> str:
    games = sum(each.games for each in results)
    counts = {
        "faulted": sum(each.faulted for each in results),
        "cut": sum(each.truncated for each in results),
    }
    return paragraph(say(words, key, games=games, count=n) for key, n in counts.items() if n)


def _choices(words: Words, result: Balance) -> Iterator[str]:
    def judged(verdict: Verdict) -> list[Choice]:
        return [each for each in result.choices if each.verdict == verdict]

    def names(choices: Sequence[Choice]) -> list[str]:
        return [labels.choice(words, each.group) for each in choices]

    def few(texts: Sequence[str]) -> list[str]:
        return labels.some(words, [labels.quoted(words, each) for each in texts], MOST_NAMED)

    essential, strong = (
        sorted(judged(each), key=lambda x: -(x.worth.mean or 0))
        for each in (Verdict.ESSENTIAL, Verdict.STRONG)
    )
    real = [x for x in result.choices if x.verdict not in labels.UNTESTED]
    unsettled = judged(Verdict.OPEN)
    if len(essential) == 1:
        usual = essential[0].wins or 0
        shares = usual, max(0, usual - (essential[0].worth.mean or 0))
        before, after = (percent(words, each) for each in shares)
        name = few(names(essential))[0]
        yield tell(words, "one_essential", choice=name, usual=before, without=after)
    elif essential:
        yield tell(words, "some_essential", choices=words.listing(few(names(essential)), "or"))
    elif real:
        doubtful = any(x.may_be_essential for x in real if x.verdict != Verdict.RARE)
        yield tell(words, "none_essential_yet" if doubtful else "none_essential")
    elif result.is_whole:
        yield tell(words, "no_choices")
    if underrated := names(judged(Verdict.UNDERRATED)):
        listed = words.listing(few(underrated))
        yield tell(words, "some_underrated", choices=listed, count=len(underrated))
    weak = sorted(judged(Verdict.WEAK), key=lambda x: -x.offered)
    groups = {"strong": names(strong), "weak": names(weak), "never": _unreached(words, result)}
    for key, texts in groups.items():
        if texts:
            yield tell(words, f"some_{key}", choices=words.listing(few(texts)), count=len(texts))
    if unsettled:
        yield tell(words, "some_open", count=len(unsettled), total=len(real))


def _unreached(words: Words, result: Balance) -> list[str]:
    """The actions and items that are in no move at all. Most items are not for every action."""
    groups = [each.group for each in result.choices if each.verdict == Verdict.NEVER]
    if not result.is_whole:
        return [labels.choice(words, each) for each in groups]
    offered = [each.group for each in result.choices if each.offered]
    actions, items = (
        {x.action.name for x in offered},
        {(x.kind, x.value) for x in offered if x.item},
    )
    missed = dict.fromkeys(x.action.name for x in groups if x.action.name not in actions)
    unseen = {
        (x.kind, x.value): labels.choice(words, x) if not x.is_item else labels.item(words, x)
        for x in groups
        if x.action.name in actions and (x.kind, x.value) not in items
    }
    return [*map(words.name, missed), *unseen.values()]


def _sides(words: Words, kind: str, sides: Sequence[Side]) -> str:
    ranked = sorted(sides, key=lambda each: each.wins.mean or 0)
    for key, verdict, order in (("ahead", Verdict.AHEAD, -1), ("behind", Verdict.BEHIND, 1)):
        if side := next((each for each in ranked[::order] if each.verdict == verdict), None):
            share = percent(words, side.wins.mean or 0)
            return tell(words, f"side_{key}", side=capitalised(side.label), share=share)
    is_fair = all(each.verdict == Verdict.FAIR for each in sides)
    return tell(words, f"{kind}_{'fair' if is_fair else 'open'}")


def _skill(words: Words, result: Balance) -> str:
    own = next((each for each in result.skill if each.bot == result.bot), None)
    if not own or own is (random := result.skill[0]):
        return ""
    if (own.wins.low or 0) <= (random.wins.high or 0):
        is_unclear = max(own.wins.margins) > CLEAR or any(
            (x.gain.low or 0) > 0 for x in result.skill
        )
        return "" if is_unclear else tell(words, "skill_unseen")
    chance, best = (percent(words, each.wins.mean or 0) for each in (random, own))
    return tell(words, "skill_matters", random=chance, best=best)
