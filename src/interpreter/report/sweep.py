"""The report of one simulation for each value of a parameter."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from interpreter.analysis.simulation import Simulation
from interpreter.analysis.statistics.estimates import Estimate
from interpreter.game import Game
from interpreter.report import blocks as b
from interpreter.report import numbers, simulation
from interpreter.report.axis import axis, said
from interpreter.report.sentences import capitalised, paragraph, say
from interpreter.report.simulation import Row, apart
from interpreter.wording import Words

Figures = Mapping[str, Sequence[Row]]  # under each label, a row for each value


@dataclass(frozen=True)
class Point:
    """All that the report needs of one value, so that its game need not be kept."""

    value: str
    setting: str  # the value in words
    result: Simulation
    amounts: list[Row]
    for_each: dict[str, list[Row]]


def point(parameter: str, value: str, game: Game, result: Simulation) -> Point:
    rows = simulation.amounts(game, result), simulation.for_each(game, result)
    return Point(value, said(game, parameter, value), result, *rows)


def sweep(
    game: Game, parameter: str, points: Sequence[Point], bots: Sequence[str] = ()
) -> b.Document:
    """`game` is the first value's. If the parameter is a bot's, `bots` are named without it."""
    words, results = game.words, [each.result for each in points]
    if bots:
        results = [replace(x, bots=[*bots] * (len(x.bots) // len(bots))) for x in results]
    first = results[0]
    along = Along(words, *axis(game, parameter, {each.value: each.setting for each in points}))
    shares = _across([simulation.outcomes(words, result) for result in results])
    means = _across([each.amounts for each in points])
    teams = _across([simulation.teams(words, result) for result in results])
    each = [x.for_each for x in points]
    names = dict.fromkeys(chain(*each))
    tables = {name: _across([x.get(name, ()) for x in each]) for name in names}
    entries = {label: rows for table in tables.values() for label, rows in table.items()}
    noted = {label: rows for x in (teams, means) for label, rows in x.items()}
    noted |= {words.name(name): [*chain(*table.values())] for name, table in tables.items()}
    partial = (label for label, rows in noted.items() if any(row.note for row in rows))
    notes = [say(words, "only_games_that_have_it", label=label) for label in partial]
    blocks = [
        b.Heading(say(words, "who_wins")),
        along.table(shares),
        along.chart(say(words, "share_of_games"), shares),
        *((along.table(teams), along.chart(say(words, "share_of_games"), teams)) if teams else ()),
        b.Heading(say(words, "average_game")),
        along.table(means),
        *(along.chart(label, {label: rows}) for label, rows in means.items()),
        *(block for name, table in tables.items() for block in along.entries(name, table)),
        b.Paragraph(paragraph([say(words, "bars_are_intervals"), *notes]), quiet=True),
        *simulation.unfinished(game, *results),
    ]
    answer = paragraph(
        [simulation.trouble(words, *results), *along.changes({**teams, **shares}, means, entries)]
    )
    played = say(words, "swept", games=first.games, parameter=along.name, seed=str(first.seed))
    how = paragraph([played, *simulation.conditions(game, first.bots, first.rotate, parameter)])
    return b.Document(game.name, blocks, answer, how, words=words)


def _across(runs: Sequence[Sequence[Row]]) -> Figures:
    """Each label's row in every run. Not all need have a third seat, or any draws."""
    found = [{row.label: row for row in rows} for rows in runs]
    return {
        label: [each.get(label, row._replace(estimate=Estimate())) for each in found]
        for rows in sorted(found, key=len, reverse=True)
        for label, row in rows.items()
    }


@dataclass(frozen=True)
class Along:
    """Lays figures out along an `Axis`."""

    words: Words
    name: str
    values: list[str]
    places: list[int] | None

    def table(self, figures: Figures) -> b.Tabular:
        lines = [
            [
                value,
                *(numbers.margined(self.words, x[i].estimate, x[i].rate) for x in figures.values()),
            ]
            for i, value in enumerate(self.values)
        ]
        grid: list[Sequence[str]] = [[self.name, *figures], *lines]
        header, *body = zip(*grid, strict=True) if len(lines) < len(figures) else grid  # narrower
        return b.Tabular(header, body, "l" + "r" * (len(header) - 1))

    def entries(self, measure: str, figures: Figures) -> Iterator[b.Block]:
        """A measure for each seat or item. There may be hundreds, so they get no charts."""
        yield b.Heading(capitalised(self.words.name(measure)))
        lines = [
            [rows[0].entry, *(numbers.margined(self.words, x.estimate, x.rate) for x in rows)]
            for rows in figures.values()
        ]
        yield b.Tabular([self.name, *self.values], lines, "l" + "r" * len(self.values))

    def chart(self, label: str, figures: Figures) -> b.Chart:
        """A line would suggest values between words, so those get bars."""
        if self.places:
            series = {name: [row.estimate for row in rows] for name, rows in figures.items()}
            rate = all(rows[0].rate for rows in figures.values())
            return b.Sweep(self.name, self.places, label, series, rate)
        groups = [
            b.BarGroup(value, [(row.estimate, row.value(self.words)) for row in rows])
            for value, *rows in zip(self.values, *figures.values(), strict=True)
        ]
        return b.Bars(label, groups, list(figures))

    def changes(self, *groups: Figures) -> Iterator[str]:
        """Of each group, the first figure that the parameter clearly moves."""
        words = self.words

        def first_moved(group: Figures) -> list[Sequence[Row]]:
            tries = max(1, sum(bool(rows[0].entry) for rows in group.values()))
            return [rows for rows in group.values() if apart(rows, tries=tries)][:1]

        moved = [rows for group in groups for rows in first_moved(group)]
        for rows in moved:
            start, end = sorted(map(rows.index, apart(rows) or ()))
            before, after = rows[start], rows[end]
            way = "raises" if after.mean > before.mean else "lowers"
            yield say(
                words,
                f"{way}_share" if before.rate else f"{way}_mean",
                parameter=self.name,
                start=self.values[start],
                end=self.values[end],
                label=before.label,
                before=before.value(words),
                after=after.value(words),
            )
        if not moved:
            yield say(words, "no_value_differs", parameter=self.name)
            if any(apart(rows, surely=False) for group in groups for rows in group.values()):
                yield say(words, "apart_by_chance", among=len(self.values))
