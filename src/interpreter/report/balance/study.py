"""The report of what the seats, skill and the choices are worth under one set of rules."""

from __future__ import annotations

import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from interpreter.analysis.balance import Balance, Choice, Contest, Verdict
from interpreter.analysis.balance.choices import Group
from interpreter.analysis.statistics.estimates import Estimate
from interpreter.game import Game
from interpreter.report import blocks as b
from interpreter.report import numbers
from interpreter.report.balance import labels
from interpreter.report.balance.headline import headline, is_blind, trouble
from interpreter.report.balance.labels import Side, tell
from interpreter.report.paths import shortened
from interpreter.report.sentences import capitalised, more_in_json, paragraph, say, typed
from interpreter.report.simulation import conditions
from interpreter.wording import Words

MOST_ROWS, BEST_CHARTED, WEAK_CHARTED, MOST_ITEMS = 80, 7, 3, 12
LONG = 40  # rows; a longer table leaves out the least telling
LEAST_TELLING = Verdict.RARE, Verdict.FOLLOWS


def balance(game: Game, result: Balance) -> b.Document:
    words = game.words
    played = tell(words, "played", games=result.games, seed=str(result.seed), players=game.players)
    blocks = [
        *_choices(words, result),
        *_never_offered(words, result),
        *_sides(words, result),
        *unread(game, result),
        *_skill(words, result),
        *unfinished(game, result),
    ]
    how = paragraph([played, *conditions(game, [result.bot])])
    return b.Document(game.name, blocks, headline(words, result), how, words=words)


def _choices(words: Words, result: Balance) -> Iterator[b.Block]:
    offered = [each for each in result.choices if each.offered]
    shown = sorted(offered, key=prominence)
    if result.is_whole and shown[LONG:]:
        shown = [each for each in shown if each.verdict not in LEAST_TELLING][:MOST_ROWS]
    if not shown:
        return
    actions = [*dict.fromkeys(each.group.action.name for each in offered)]
    order = [*labels.TONES]
    shown.sort(
        key=lambda x: (actions.index(x.group.action.name), order.index(x.verdict), -_worth(x))
    )
    rows = [[labels.choice(words, each.group), *labels.figures(words, each)] for each in shown]
    yield b.Heading(tell(words, "choices"))
    yield from _chart(words, result, offered)
    yield b.Tabular([tell(words, "column_choice"), *labels.columns(words)], rows, "lrrrrl")
    left_out = more_in_json(words, len(offered) - len(shown)) if offered[len(shown) :] else ""
    yield b.Paragraph(paragraph([left_out, *method(words, result)]), quiet=True)
    for each in shown:
        if each.verdict == Verdict.UNDERRATED:
            name = labels.quoted(words, labels.choice(words, each.group))
            gain, interval = labels.points(words, each.gain)
            yield b.Note(tell(words, "made_to", choice=name, gain=gain, interval=interval.text))


def _worth(choice: Choice) -> float:
    return choice.worth.mean or 0


def prominence(choice: Choice) -> tuple[bool, float]:
    """Sorts first what a designer should see: the strong, and then what comes up most."""
    strong = Verdict.ESSENTIAL, Verdict.STRONG, Verdict.UNDERRATED
    return choice.verdict not in strong, -choice.offered


def _chart(words: Words, result: Balance, choices: Sequence[Choice]) -> Iterator[b.Block]:
    """The few that are worth most, and the most common of those that are not worth taking."""
    left_out = Verdict.WEAK, Verdict.RARE, *labels.UNTESTED
    choices = [each for each in choices if each.worth.mean is not None]
    best = sorted((x for x in choices if x.verdict not in left_out), key=_worth, reverse=True)
    weak = sorted((x for x in choices if x.verdict == Verdict.WEAK), key=prominence)
    shown = [*best[:BEST_CHARTED], *weak[:WEAK_CHARTED]]
    shifts = [
        b.Shift(
            labels.choice(words, each.group),
            labels.points(words, each.worth)[0],
            labels.verdict(words, each.verdict),
            each.worth.scaled(result.margin),
        )
        for each in shown
    ]
    if shifts:
        yield b.Effects(tell(words, "shifts"), shifts, say(words, "too_small"))


def method(words: Words, *results: Balance) -> Iterator[str]:
    yield tell(words, "method")
    if any(each.contest == Contest.SCORE for each in results):
        yield tell(words, "by_score")
    later = [x for each in results for x in each.choices if x.verdict == Verdict.FOLLOWS]
    if example := max(later, key=lambda x: x.taken, default=None):
        name = labels.quoted(words, labels.choice(words, example.group))
        only = typed(shlex.join(["--only", example.move]))
        yield tell(words, "gained", choice=name, only=only)
    yield tell(words, "intervals_hold")
    unsettled = [x for each in results for x in each.choices if x.verdict == Verdict.OPEN]
    if unsettled:
        only = typed(shlex.join(["--only", max(unsettled, key=_worth).move]))
        games = typed(f"--games {4 * max(each.budget for each in results)}")
        is_alone = all(len(each.choices) == 1 for each in results)
        yield tell(words, "settle_one" if is_alone else "settle", games=games, only=only)


def _never_offered(words: Words, result: Balance) -> Iterator[b.Block]:
    missing = defaultdict[str, list[Group]](list)
    for each in result.choices:
        if each.verdict == Verdict.NEVER:
            missing[each.group.action.name].append(each.group)
    offered = {each.group.action.name for each in result.choices if each.offered}

    def point(action: str, groups: Sequence[Group]) -> str:
        if groups[0].argument is None or (result.is_whole and action not in offered):
            return words.name(action)
        items = labels.some(words, [labels.item(words, each) for each in groups], MOST_ITEMS)
        return tell(words, "items_of", action=words.name(action), items=words.listing(items))

    if missing:
        yield b.Heading(tell(words, "never_heading"))
        yield b.Bullets([(0, point(*each)) for each in missing.items()])
        yield b.Paragraph(tell(words, "never_in", games=result.free_games), quiet=True)


def side_figures(words: Words, side: Side) -> list[str | b.Toned]:
    interval = b.Toned(numbers.interval(words, side.wins, True), "quiet")
    return [numbers.value(words, side.wins, True), interval, labels.verdict(words, side.verdict)]


def side_columns(words: Words) -> list[str]:
    return [tell(words, "wins"), say(words, "interval"), say(words, "verdict")]


def _all_sides(words: Words, result: Balance) -> list[Side]:
    return [*labels.teams(words, result), *labels.seats(words, result)]


def _sides(words: Words, result: Balance) -> Iterator[b.Block]:
    sides = _all_sides(words, result)
    if not sides or result.wins is None:
        return
    yield b.Heading(tell(words, "seats" if result.teams else "seats_alone"))
    rows = [[each.label, *side_figures(words, each)] for each in sides]
    yield b.Tabular(["", *side_columns(words)], rows, "lrrl")
    bars = [b.BarGroup(x.label, [(x.wins, numbers.value(words, x.wins, True))]) for x in sides]
    yield b.Bars(say(words, "share_of_games"), bars)
    yield b.Paragraph(tell(words, "shared"), quiet=True)


def unread(game: Game, *results: Balance) -> Iterator[b.Block]:
    """Where a verdict on a side may come of what the bot cannot infer."""
    words, own = game.words, game.default_bot
    verdicts = {x.verdict for each in results for x in _all_sides(words, each) if each.is_naive}
    if any(map(is_blind, results)) or verdicts & {Verdict.AHEAD, Verdict.BEHIND}:
        compare = tell(words, "compare", option=typed(shlex.join(["--bots", own])))
        said = paragraph([tell(words, "unread"), compare if own != "random" else ""])
        yield b.Note(said) if any(map(is_blind, results)) else b.Paragraph(said, quiet=True)


def _exact(words: Words, wins: Estimate) -> str:
    return labels.percent(words, wins.mean) if wins.mean and wins.low == wins.high else ""


def _skill(words: Words, result: Balance) -> Iterator[b.Block]:
    if not result.skill or result.wins is None:
        return
    is_rivalry = result.contest == Contest.RIVALS
    wins = tell(words, "among_random" if is_rivalry else "wins")
    rows: list[list[str | b.Toned]] = [
        [
            words.bot(each.bot),
            _exact(words, each.wins) or numbers.margined(words, each.wins, True),
            *labels.points(words, each.gain),
            words.bot(each.against) if each.against and each.against != above.bot else "",
        ]
        for above, each in pairwise([result.skill[0], *result.skill])
    ]
    header = [tell(words, "bot"), wins, tell(words, "gain"), say(words, "interval")]
    yield b.Heading(tell(words, "skill"))
    header += [tell(words, "over")] if any(row[-1] for row in rows) else []
    yield b.Tabular(header, [row[: len(header)] for row in rows], "lrrrl"[: len(header)])
    bars = [
        b.BarGroup(words.bot(each.bot), [(each.wins, shown)])
        for each in result.skill
        if (shown := _exact(words, each.wins) or numbers.value(words, each.wins, True))
    ]
    yield b.Bars(capitalised(wins), bars)
    yield b.Paragraph(tell(words, "ladder" if is_rivalry else "ladder_together"), quiet=True)
    for each in result.skill:
        if each.against == result.bot and (each.gain.low or 0) > 0:
            option = typed(shlex.join(["--bots", each.bot]))
            yield b.Note(tell(words, "stronger", bot=words.bot(each.bot), option=option))


def unfinished(game: Game, *results: Balance) -> list[b.Block]:
    words = game.words
    if not (what := trouble(words, *results)):
        return []
    notes = [what, tell(words, "unfinished")]
    if cut := next((each for each in results if each.truncated), None):
        option = typed("--limit game_moves=N")
        notes.append(say(words, "stopped_after", moves=cut.game_moves, option=option))
    faults = [b.Code(shortened(each.fault, game)) for each in results if each.fault]
    return [b.Heading(say(words, "unfinished_games")), b.Paragraph(paragraph(notes)), *faults[:1]]
