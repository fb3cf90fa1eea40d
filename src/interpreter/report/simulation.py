"""The report of one simulation, or of one for each value of a parameter."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from interpreter.analysis.estimates import Figures, clearance
from interpreter.analysis.simulation import is_rate
from interpreter.game import Game
from interpreter.report import numbers
from interpreter.report.blocks import (
    Block,
    Code,
    Document,
    Heading,
    Histogram,
    Paragraph,
    Rates,
    Sweep,
    Tabular,
    Toned,
)
from interpreter.report.effects import length

LENGTHS = {"decisions": "decisions", "moves": "moves, chance included"}


class Line(NamedTuple):
    label: str
    estimate: Figures
    rate: bool = True
    histogram: Figures | None = None
    note: str = ""

    @property
    def unvaried(self) -> bool:
        """The rules would let it vary, but no game did."""
        seen, estimate = self.histogram, self.estimate
        one_value = bool(seen and seen.width == len(seen.counts) == 1)
        return one_value and estimate.low != estimate.high


def simulation(game: Game, result: Figures) -> Document:
    blocks: list[Block] = []
    if result.finished:
        outcomes, amounts = _outcomes(result), _amounts(game, result)
        blocks += [Heading("Who wins"), _table(outcomes)]
        blocks += [Rates([o.label for o in outcomes], {"": [o.estimate for o in outcomes]})]
        if sum(each.mean for each in (*result.wins, result.draws, result.shared_losses)) > 1 + 1e-9:
            note = "A shared win counts for each winner, so the shares add up to more than 100%."
            blocks.append(Paragraph(note, quiet=True))
        blocks += [Heading("In an average game"), _table(amounts)]
        blocks += _unvaried(amounts, result.finished)
        blocks += [Histogram(a.label, {"": a.histogram}) for a in amounts if a.histogram]
    answer = " ".join(filter(None, [_trouble(result), *_answer(result)]))
    return Document(game.name, [*blocks, *_unfinished(game, result)], answer, setting(game, result))


def setting(game: Game, result: Figures, each: str = "", swept: str = "") -> str:
    choices = [f"the variant {name}" for name in game.options.variants]
    choices += [f"{k} = {v}" for k, v in game.options.parameters.items() if k != swept]
    bots = f"{result.bots[0]} bots" if swept == "players" else numbers.seating(result.bots)
    return (
        f"{numbers.counted(result.games, 'game')}{each}"
        f"{f' with {numbers.listing(choices)},' if choices else ''} played by {bots}"
        f"{', changing seats,' if result.get('rotate') else ''} from seed {result.seed}."
    )


def _outcomes(result: Figures) -> list[Line]:
    names, mixed = result.bots, len(set(result.bots)) > 1
    lines = []
    if mixed and result.rotate:
        for i, (name, wins) in enumerate(zip(names, result.bot_wins, strict=True)):
            lines.append(Line(f"{name} (bot {i + 1})" if names.count(name) > 1 else name, wins))
    for seat, wins in enumerate(result.wins):
        who = f" ({names[seat]})" if mixed and not result.rotate else ""
        lines.append(Line(f"seat {seat + 1}{who}", wins))
    rest = Line("a draw", result.draws), Line("all lose", result.shared_losses)
    return [*lines, *(line for line in rest if line.estimate.mean)]


def _amounts(game: Game, result: Figures) -> list[Line]:
    key, histograms = length(result), result.histograms
    lines = [Line("decisions", result.decisions, False, histograms.decisions)] * (key != "moves")
    if key == "moves" or result.moves != result.decisions:
        shown = histograms.moves if key == "moves" else None
        lines.append(Line(LENGTHS["moves"], result.moves, False, shown))
    for name, estimate in result.measures.items():
        rate = is_rate(game.program.measures[name])
        shown = None if rate else histograms.measures[name]
        games = result.measured[name]
        note = f"of the {games:,} games that have it" if games < result.finished else ""
        lines.append(Line(game.words.name(name), estimate, rate, shown, note))
    scores = result.scores if "result" in game.document else []
    return [*lines, *(Line(f"seat {i + 1} score", each, False) for i, each in enumerate(scores))]


def _table(lines: Sequence[Line]) -> Tabular:
    noted = any(line.note for line in lines)
    rows: list[list[str | Toned]] = []
    for line in lines:
        interval = numbers.interval(line.estimate, line.rate)
        if line.unvaried and line.label in LENGTHS.values():
            interval = "in every game played"
        quiet = [Toned(each, "quiet") for each in (interval, line.note)[: 1 + noted]]
        rows.append([line.label, numbers.value(line.estimate, line.rate), *quiet])
    mean = "share of games" if all(line.rate for line in lines) else "mean"
    return Tabular(["", mean, "95% interval"] + [""] * noted, rows, "lrr")


def _unvaried(lines: Sequence[Line], games: int) -> list[Block]:
    names = [line.label for line in lines if line.unvaried and line.label not in LENGTHS.values()]
    note = (
        f"{numbers.listing(names)}: the same in every game played, but {games:,} games cannot tell"
        " whether a rarer one differs. The interval allows for that."
    )
    return [Paragraph(note, quiet=True)] if names else []


def _ranked(lines: Sequence[Line]) -> list[Line]:
    return sorted((x for x in lines if x.estimate.low is not None), key=lambda x: x.estimate.mean)


def _parted(low: Line, high: Line, among: int = 2) -> bool:
    """Of two, whether their intervals lie apart. Picked from among more, they need a wider gap."""
    one, other = low.estimate, high.estimate
    margins = one.high - one.mean + other.mean - other.low
    return bool(other.mean - one.mean > clearance(among) * margins)


def _apart(lines: Sequence[Line], surely: bool = True) -> tuple[Line, Line] | None:
    """The lowest and the highest, if chance cannot explain the gap."""
    ranked = _ranked(lines)
    if ranked and _parted(ranked[0], ranked[-1], len(ranked) if surely else 2):
        return ranked[0], ranked[-1]
    return None


def _answer(result: Figures) -> Iterator[str]:
    if not result.finished:
        return
    players = len(result.wins)
    together = result.wins[0].mean + result.shared_losses.mean + result.draws.mean > 1 - 1e-9
    if players == 1 or (together and all(each == result.wins[0] for each in result.wins)):
        share = numbers.value(result.wins[0], True)
        yield f"{'The player wins' if players == 1 else 'The players win'} {share} of games."
    else:
        outcomes, kind = _outcomes(result), "seat" if len(set(result.bots)) == 1 else "bot"
        yield _lead(outcomes[:players], kind)
    key = length(result)
    yield f"An average game takes {numbers.value(result[key])} {key}."


def _lead(lines: Sequence[Line], kind: str) -> str:
    """Says that nobody is ahead only where all the table's intervals overlap."""
    if not _apart(lines, surely=False):
        return f"No {kind} is clearly ahead."
    last, *_, first = ranked = _ranked(lines)
    leader = "S" + first.label[1:] if first.label.startswith("seat ") else first.label
    best, worst = (numbers.value(line.estimate, True) for line in (first, last))
    if not _apart(lines):
        doubt = f"but among {len(lines)} chance could do that; more games would tell"
        return f"{leader} won {best} of games and {last.label} {worst}, {doubt}."
    if _parted(ranked[-2], first):
        return f"{leader} wins most: {best} of games, against {worst} for {last.label}."
    return (
        f"{leader} is ahead of {last.label}, with {best} of games against {worst}, but not clearly"
        f" of {ranked[-2].label}."
    )


def _trouble(*results: Figures) -> str:
    games = numbers.counted(sum(each.games for each in results), "game")
    faulted, cut = (sum(each[key] for each in results) for key in ("faulted", "truncated"))
    parts = [f"{faulted:,} ran into a fault in the rules"] * bool(faulted)
    parts += [f"{cut:,} did not end"] * bool(cut)
    return f"Of {games}, {numbers.listing(parts)}." if parts else ""


def _unfinished(game: Game, *results: Figures) -> list[Block]:
    if not (trouble := _trouble(*results)):
        return []
    note = f"{trouble} These count in no share or mean."
    if any(result.truncated for result in results):
        note += (
            f" A game is stopped after {game.options.limits.game_moves:,} moves; raise"
            " that with --limit game_moves=N."
        )
    faults = [Code(result.fault.text) for result in results if result.fault]
    return [Heading("Games that did not finish"), Paragraph(note), *faults[:1]]


def sweep(parameter: str, runs: Mapping[str, tuple[Game, Figures]]) -> Document:
    values, (game, first) = list(runs), next(iter(runs.values()))
    results = [result for _, result in runs.values()]
    outcomes = _across([_outcomes(result) for result in results])
    amounts = _across([_amounts(*run) for run in runs.values()])
    blocks: list[Block] = [Heading("Who wins"), _grid(parameter, values, outcomes)]
    shares = {label: [line.estimate for line in lines] for label, lines in outcomes.items()}
    blocks += [Sweep(parameter, values, "share of games", shares, True)]
    blocks += [Heading("In an average game"), _grid(parameter, values, amounts)]
    for label, lines in amounts.items():
        series = {label: [line.estimate for line in lines]}
        blocks.append(Sweep(parameter, values, label, series, lines[0].rate))
    notes = ["Each ± and each bar is a 95% interval."]
    for label, lines in amounts.items():
        notes += [f"{label} is only of the games that have it."] * any(x.note for x in lines)
    blocks += [Paragraph(" ".join(notes), quiet=True)]
    changes = [
        _change(parameter, values, label, lines)
        for group in (outcomes, amounts)
        for label, lines in [each for each in group.items() if _apart(each[1])][:1]
    ]
    answer = " ".join(
        f"{'It also' if i and cause == changes[0][0] else cause} {result}."
        for i, (cause, result) in enumerate(changes)
    )
    answer = answer or f"No value of {parameter} makes a clear difference."
    if not changes and any(_apart(x, surely=False) for x in (outcomes | amounts).values()):
        answer += f" Some intervals lie apart, but among {len(values)} values chance could do that."
    return Document(
        game.name,
        [*blocks, *_unfinished(game, *results)],
        f"{_trouble(*results)} {answer}".strip(),
        setting(game, first, f" for each value of {parameter},", parameter),
    )


def _across(runs: Sequence[Sequence[Line]]) -> dict[str, list[Line]]:
    """Each label's line in every run. Not all need have a third seat, or any draws."""
    found = [{line.label: line for line in lines} for lines in runs]
    unknown = Figures(mean=None, low=None, high=None)
    return {
        label: [each.get(label, line._replace(estimate=unknown)) for each in found]
        for lines in sorted(found, key=len, reverse=True)
        for label, line in lines.items()
    }


def _grid(parameter: str, values: Sequence[str], lines: Mapping[str, Sequence[Line]]) -> Tabular:
    rows = [
        [value, *(numbers.margined(each[i].estimate, each[i].rate) for each in lines.values())]
        for i, value in enumerate(values)
    ]
    grid: list[Sequence[str]] = [[parameter, *lines], *rows]
    header, *body = zip(*grid, strict=True) if len(values) < len(lines) else grid  # the narrower
    return Tabular(header, body, "l" + "r" * (len(header) - 1))


def _change(
    parameter: str, values: Sequence[str], label: str, lines: Sequence[Line]
) -> tuple[str, str]:
    start, end = sorted(lines.index(line) for line in _apart(lines) or ())
    before, after = (numbers.value(lines[i].estimate, lines[i].rate) for i in (start, end))
    what = f"the share of games for {label}" if lines[0].rate else f"the average for {label}"
    verb = "raises" if lines[end].estimate.mean > lines[start].estimate.mean else "lowers"
    cause = f"Changing {parameter} from {values[start]} to {values[end]}"
    return cause, f"{verb} {what} from {before} to {after}"
