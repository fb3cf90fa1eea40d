"""The report of one simulation for each value of a parameter."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from interpreter.analysis.simulation import Simulation
from interpreter.analysis.statistics.estimates import Estimate
from interpreter.game import Game
from interpreter.program import types as t
from interpreter.report import blocks as b
from interpreter.report import numbers, simulation
from interpreter.report.sentences import paragraph, say
from interpreter.report.simulation import Row, apart
from interpreter.report.subjects import setting
from interpreter.wording import Words

Figures = Mapping[str, Sequence[Row]]  # under each label, a row for each value


def sweep(parameter: str, runs: Mapping[str, tuple[Game, Simulation]]) -> b.Document:
    game, first = next(iter(runs.values()))
    words, results = game.words, [result for _, result in runs.values()]
    axis = _axis(parameter, {value: each for value, (each, _) in runs.items()})
    shares = _across([simulation.outcomes(words, result) for result in results])
    means = _across([simulation.amounts(*run) for run in runs.values()])
    partial = (label for label, rows in means.items() if any(row.note for row in rows))
    notes = [say(words, "only_games_that_have_it", label=label) for label in partial]
    blocks = [
        b.Heading(say(words, "who_wins")),
        axis.table(shares),
        axis.chart(say(words, "share_of_games"), shares),
        b.Heading(say(words, "average_game")),
        axis.table(means),
        *(axis.chart(label, {label: rows}) for label, rows in means.items()),
        b.Paragraph(paragraph([say(words, "bars_are_intervals"), *notes]), quiet=True),
        *simulation.unfinished(game, *results),
    ]
    answer = paragraph([simulation.trouble(words, *results), *axis.changes(shares, means)])
    played = say(words, "swept", games=first.games, parameter=axis.name, seed=str(first.seed))
    how = paragraph([played, *simulation.conditions(game, first.bots, first.rotate, parameter)])
    return b.Document(game.name, blocks, answer, how, words=words)


def _axis(parameter: str, games: Mapping[str, Game]) -> _Axis:
    game = next(iter(games.values()))
    words, is_players = game.words, parameter == "players"
    name = say(words, "number_of_players") if is_players else words.name(parameter)
    is_number = is_players or isinstance(t.plain(game.parameters[parameter].type), t.Number)
    if is_number and all(re.fullmatch("-?[0-9]{1,15}", value) for value in games):
        places = [*map(int, games)]
        return _Axis(words, name, [*map(words.number, places)], places)
    return _Axis(words, name, [setting(each, parameter) for each in games.values()], None)


def _across(runs: Sequence[Sequence[Row]]) -> Figures:
    """Each label's row in every run. Not all need have a third seat, or any draws."""
    found = [{row.label: row for row in rows} for rows in runs]
    return {
        label: [each.get(label, row._replace(estimate=Estimate())) for each in found]
        for rows in sorted(found, key=len, reverse=True)
        for label, row in rows.items()
    }


@dataclass(frozen=True)
class _Axis:
    """The parameter and its values in words. If those are numbers, they have `places`."""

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
        moved = [rows for x in groups for rows in [rows for rows in x.values() if apart(rows)][:1]]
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
