"""The part of a report that says how two games differ in play."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from interpreter.analysis.diff.comparison import Comparison
from interpreter.analysis.statistics.effects import Effect
from interpreter.report import numbers
from interpreter.report.blocks import Block, Effects, Histogram, Paragraph, Tabular, Toned
from interpreter.report.sentences import say, seating


def _values(effect: Effect) -> list[str]:
    return [numbers.value(side, effect.rate, effect.difference) for side in (effect.a, effect.b)]


def movement(effect: Effect) -> str:
    """Such as "seat 1 wins from 66.0% to 63.9%"."""
    before, after = _values(effect)
    return say("movement", label=effect.label, before=before, after=after)


def table(
    effects: Sequence[Effect], names: Sequence[str], verdicts: Sequence[Toned], corner: str = ""
) -> Tabular:
    rows: list[list[str | Toned]] = []
    for each, verdict in zip(effects, verdicts, strict=True):
        change = numbers.change(each.difference, each.rate)
        interval = Toned(numbers.interval(each.difference, each.rate, signed=True), "quiet")
        rows.append([each.label, *_values(each), change, interval, verdict])
    return Tabular([corner, *names, say("change"), say("interval"), ""], rows, "lrrrrl")


def comparison(result: Comparison, a: str, b: str) -> Iterator[Block]:
    """The evidence, for two games of these names."""
    effects, first = result.effects, result.a
    yield table(
        effects, (a, b), [Toned(say("differs") if x.differs else "", "bad") for x in effects]
    )
    for rate in (True, False):
        bars = [
            (Toned(each.label, "bad" if each.differs else "quiet"), each.difference.scaled(unit))
            for each in effects
            if each.rate == rate and (unit := 0.01 * (1 if rate else abs(each.a.mean or 0)))
        ]
        if bars:
            yield Effects(say("change_in_points" if rate else "change_in_percent", a=a, b=b), bars)
    decided = first.decisions.mean or result.b.decisions.mean
    one, other = (
        x.histograms.decisions if decided else x.histograms.moves for x in (first, result.b)
    )
    label = say("decisions_in_a_game" if decided else "moves_in_a_game")
    yield Histogram(label, {a: one, b if b != a else f"{b} ": other})
    note = say("compared", games=first.games, bots=seating(first.bots), seed=first.seed)
    yield Paragraph(note, quiet=True)
