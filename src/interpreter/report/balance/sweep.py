"""The report of one study for each value of a parameter: where does a verdict change?"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from interpreter.analysis.balance import Balance, Choice, Verdict
from interpreter.analysis.statistics.estimates import Estimate
from interpreter.game import Game
from interpreter.report import axis as axes
from interpreter.report import blocks as b
from interpreter.report.balance import labels, study
from interpreter.report.balance.headline import MOST_NAMED, outplayed, trouble
from interpreter.report.balance.labels import Side, tell
from interpreter.report.sentences import capitalised, more_in_json, paragraph, say
from interpreter.report.simulation import Row, conditions
from interpreter.report.sweep import Along

MOST_TABLES = 8
# The gravest first.
NOTABLE = (Verdict.ESSENTIAL, Verdict.STRONG, Verdict.UNDERRATED, Verdict.AHEAD, Verdict.WEAK)


def sweep(parameter: str, runs: Sequence[tuple[str, Game, Balance]], bot: str = "") -> b.Document:
    """`bot` is named if the parameter is its own."""
    _, game, first = runs[0]
    words, results = game.words, [result for *_, result in runs]
    values = {value: axes.said(own, parameter, value) for value, own, _ in runs}
    axis = Along(words, *axes.axis(game, parameter, values))
    # Under each label, by the place of the value. Not every value need have a third seat.
    choices = defaultdict[str, dict[int, Choice]](dict)
    sides = defaultdict[str, dict[int, Side]](dict)
    for at, (_, own, result) in enumerate(runs):
        for choice in result.choices:
            choices[labels.choice(own.words, choice.group)][at] = choice
        for side in (*labels.teams(own.words, result), *labels.seats(own.words, result)):
            sides[side.label][at] = side
    offered = [name for name, row in choices.items() if any(map(_is_told, row.values()))]
    offered.sort(key=lambda name: (_gravity(choices[name]), -_most_worth(choices[name])))
    shown = offered[:MOST_TABLES]
    subjects: dict[str, Mapping[int, Choice | Side]] = {
        **{labels.quoted(words, name): choices[name] for name in shown},
        **{capitalised(name): row for name, row in sides.items()},
    }
    notable = [name for name, row in subjects.items() if _gravity(row) < len(NOTABLE)]
    notable.sort(key=lambda name: _gravity(subjects[name]))
    told = notable[:MOST_NAMED] or ([] if first.is_whole else [*subjects][:1])
    said = [_by_value(axis, name, subjects[name]) for name in told]
    left_out = more_in_json(words, len(offered) - len(shown)) if offered[len(shown) :] else ""
    blocks = [
        *(block for name in shown for block in _choice(axis, name, choices[name])),
        b.Paragraph(paragraph([left_out, *study.method(words, *results)]), quiet=True),
        *(_sides(axis, sides) if sides else ()),
        *study.unread(game, *results),
        *study.unfinished(game, *results),
    ]
    answer = [trouble(words, *results), *(said or [tell(words, "no_change", parameter=axis.name)])]
    answer.append(outplayed(words, first))
    games = sum(each.games for each in results)
    played = tell(words, "swept", games=games, parameter=axis.name, seed=str(first.seed))
    how = paragraph([played, *conditions(game, [bot or first.bot], swept=parameter)])
    return b.Document(game.name, blocks, paragraph(answer), how, words=words)


def _is_told(choice: Choice) -> bool:
    return bool(choice.offered) and choice.verdict != Verdict.FOLLOWS


def _gravity(row: Mapping[int, Choice | Side]) -> int:
    verdicts = {each.verdict for each in row.values()}
    return next((at for at, each in enumerate(NOTABLE) if each in verdicts), len(NOTABLE))


def _most_worth(row: Mapping[int, Choice]) -> float:
    return max(abs(each.worth.mean or 0) for each in row.values())


def _by_value(axis: Along, subject: str, row: Mapping[int, Choice | Side]) -> str:
    words, values = axis.words, defaultdict[Verdict, list[str]](list)
    for at, each in row.items():
        values[each.verdict].append(axis.values[at])
    parts = [
        tell(words, "verdict_at", verdict=labels.verdict(words, x).text, values=words.listing(at))
        for x, at in values.items()
    ]
    return tell(words, "by_value", subject=subject, parameter=axis.name, verdicts="; ".join(parts))


def _series(axis: Along, label: str, estimates: Mapping[int, Estimate]) -> Sequence[Row]:
    return [Row(label, estimates.get(at, Estimate())) for at in range(len(axis.values))]


def _choice(axis: Along, name: str, row: Mapping[int, Choice]) -> Iterator[b.Block]:
    words = axis.words
    lines = [[axis.values[at], *labels.figures(words, each)] for at, each in row.items()]
    yield b.Heading(capitalised(name))
    yield b.Tabular([axis.name, *labels.columns(words)], lines, "lrrrrl")
    worths = _series(axis, name, {at: each.worth for at, each in row.items()})
    yield axis.chart(tell(words, "shifts"), {name: worths})


def _sides(axis: Along, sides: Mapping[str, Mapping[int, Side]]) -> Iterator[b.Block]:
    words = axis.words
    lines = [
        [value, name, *study.side_figures(words, row[at])]
        for at, value in enumerate(axis.values)
        for name, row in sides.items()
        if at in row
    ]
    yield b.Heading(say(words, "who_wins"))
    yield b.Tabular([axis.name, "", *study.side_columns(words)], lines, "llrrl")
    wins = {x: _series(axis, x, {at: y.wins for at, y in row.items()}) for x, row in sides.items()}
    yield axis.chart(say(words, "share_of_games"), wins)
