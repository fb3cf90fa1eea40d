"""The part of a report that says how two games differ in play."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from interpreter.analysis.diff.comparison import Comparison
from interpreter.analysis.simulation import Simulation
from interpreter.analysis.statistics.effects import Effect
from interpreter.analysis.statistics.estimates import Bins
from interpreter.report import blocks as b
from interpreter.report import numbers
from interpreter.report.sentences import paragraph, say, seating
from interpreter.wording import Words


def _values(words: Words, effect: Effect) -> list[str]:
    return [numbers.value(words, x, effect.rate, effect.difference) for x in (effect.a, effect.b)]


def movement(words: Words, effect: Effect) -> str:
    """Such as "“seat 1 wins” from 66.0% to 63.9%"."""
    before, after = _values(words, effect)
    return say(words, "movement", label=effect.quantity.label(words), before=before, after=after)


def change(words: Words, effect: Effect) -> str:
    return numbers.change(words, effect.difference, effect.rate)


def table(
    words: Words,
    effects: Sequence[Effect],
    names: Sequence[str],
    verdicts: Sequence[b.Toned],
    corner: str = "",
) -> b.Tabular:
    rows: list[list[str | b.Toned]] = []
    for each, verdict in zip(effects, verdicts, strict=True):
        interval = b.Toned(numbers.interval(words, each.difference, each.rate, True), "quiet")
        label = each.quantity.label(words)
        rows.append([label, *_values(words, each), change(words, each), interval, verdict])
    header = [corner, *names, say(words, "change"), say(words, "interval"), ""]
    return b.Tabular(header, rows, "lrrrrl")


def comparison(words: Words, result: Comparison, names: Sequence[str]) -> Iterator[b.Block]:
    """The evidence, for two games of these names. Only what clearly changes is charted."""
    first, changed = result.a, [each for each in result.effects if each.differs]
    if changed:
        groups = [
            b.BarGroup(
                each.quantity.label(words),
                [*zip((each.a, each.b), _values(words, each), strict=True)],
                change(words, each),
            )
            for each in changed
        ]
        yield b.Bars(say(words, "what_changes"), groups, names, one_scale=False)
    verdicts = [b.Toned(say(words, "differs") if x.differs else "", "bad") for x in result.effects]
    yield table(words, result.effects, names, verdicts)
    for each in changed:
        if (one := _histogram(first, each)) and (other := _histogram(result.b, each)):
            yield b.Histogram(each.quantity.label(words), {names[0]: one, names[1]: other})
    played = say(words, "compared", games=first.games, seed=str(first.seed))
    notes = [played, seating(words, first.bots), say(words, "intervals_hold")]
    yield b.Paragraph(paragraph(notes), quiet=True)


def _histogram(side: Simulation, effect: Effect) -> Bins | None:
    bins, (key, which) = side.histograms, effect.quantity[:2]
    if key == "measures" and not effect.rate:
        return bins.measures[str(which)]
    if key == ("decisions" if side.decisions.mean else "moves"):
        return bins.decisions if side.decisions.mean else bins.moves
    return None
