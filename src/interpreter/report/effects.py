"""The part of a report that says how two games differ in play."""

from __future__ import annotations

from collections.abc import Sequence

from interpreter.analysis.estimates import Figures, estimate
from interpreter.report import numbers
from interpreter.report.blocks import Block, Effects, Histogram, Paragraph, Tabular, Tone, Toned


def sentence(effect: Figures) -> str:
    """Such as "seat 1 wins from 66.0% to 63.9%"."""
    before, after = (
        numbers.value(side, effect.rate, effect.difference) for side in (effect.a, effect.b)
    )
    return f"{effect.label} from {before} to {after}"


def table(
    effects: Sequence[Figures], names: Sequence[str], verdicts: Sequence[Toned], corner: str = ""
) -> Tabular:
    rows: list[list[str | Toned]] = []
    for each, verdict in zip(effects, verdicts, strict=True):
        rows.append(
            [
                each.label,
                *(numbers.value(side, each.rate, each.difference) for side in (each.a, each.b)),
                numbers.change(each.difference, each.rate),
                Toned(numbers.interval(each.difference, each.rate, signed=True), "quiet"),
                verdict,
            ]
        )
    return Tabular([corner, *names, "change", "interval", ""], rows, "lrrrrl")


def scaled(difference: Figures, unit: float) -> Figures:
    return estimate(*(None if end is None else end / unit for end in difference.values()))


def length(*results: Figures) -> str:
    """The key that best says how long a game is: its decisions, unless chance alone plays it."""
    return "decisions" if any(result.decisions.mean for result in results) else "moves"


def comparison(result: Figures, a: str, b: str) -> list[Block]:
    """The evidence in a result of `compare`, for two games of these names."""
    effects, key = result.effects, length(result.a, result.b)
    verdicts = [Toned("differs" * each.differs, "bad") for each in effects]
    blocks: list[Block] = [table(effects, (a, b), verdicts)]
    for rate, label in ((True, "points"), (False, f"percent of {a}")):
        rows: list[tuple[str, Figures, Tone]] = [
            (
                each.label,
                scaled(each.difference, 0.01 * (1 if rate else abs(each.a.mean))),
                "bad" if each.differs else "quiet",
            )
            for each in effects
            if each.rate == rate and (rate or each.a.mean)
        ]
        blocks += [Effects(f"change from {a} to {b}, in {label}", rows)] * bool(rows)
    lengths = {a: result.a.histograms[key], b if b != a else f"{b} ": result.b.histograms[key]}
    note = (
        f"{numbers.counted(result.a.games, 'game')} of each, played by"
        f" {numbers.seating(result.a.bots)} from seed {result.a.seed}. With 95% confidence, every"
        " true change lies within its interval."
    )
    return [*blocks, Histogram(f"{key} in a game", lengths), Paragraph(note, quiet=True)]
