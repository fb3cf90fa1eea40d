"""The report of one simulation, or of one for each value of a parameter."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from interpreter.analysis.estimates import Figures
from interpreter.analysis.simulation import is_rate
from interpreter.game import Game
from interpreter.report import numbers
from interpreter.report.blocks import (
    Block,
    Code,
    Heading,
    Histogram,
    Paragraph,
    Rates,
    Report,
    Sweep,
    Table,
    Toned,
)
from interpreter.report.effects import length

# Two estimates are called different only when this many of their margins lie between them, since
# the highest and the lowest of several are picked out after the fact.
CLEAR = 1.6


class Line(NamedTuple):
    label: str
    estimate: Figures
    rate: bool = True
    histogram: Figures | None = None


def simulation(game: Game, result: Figures) -> Report:
    blocks: list[Block] = []
    if result.finished:
        outcomes, amounts = _outcomes(result), _amounts(game, result)
        blocks += [Heading("Who wins"), _table(outcomes)]
        blocks += [Rates([o.label for o in outcomes], {"": [o.estimate for o in outcomes]})]
        if sum(each.mean for each in (*result.wins, result.draws, result.shared_losses)) > 1 + 1e-9:
            note = "A shared win counts for each winner, so the shares add up to more than 100%."
            blocks.append(Paragraph(note, quiet=True))
        blocks += [Heading("In an average game"), _table(amounts)]
        blocks += [Histogram(a.label, {"": a.histogram}) for a in amounts if a.histogram]
    answer = " ".join(filter(None, [_trouble(result), *_answer(result)]))
    return Report(game.name, setting(game, result), answer, [*blocks, *_unfinished(game, result)])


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
        lines.append(Line("moves, chance included", result.moves, False, shown))
    for name, estimate in result.measures.items():
        rate = is_rate(game.program.measures[name])
        shown = None if rate else histograms.measures[name]
        lines.append(Line(game.words.name(name), estimate, rate, shown))
    scores = result.scores if "result" in game.document else []
    return [*lines, *(Line(f"seat {i + 1} score", each, False) for i, each in enumerate(scores))]


def _table(lines: Sequence[Line]) -> Table:
    rows: list[list[str | Toned]] = [
        [label, numbers.value(each, rate), Toned(numbers.interval(each, rate), "quiet")]
        for label, each, rate, _ in lines
    ]
    shares = all(line.rate for line in lines)
    return Table(["", "share of games" if shares else "mean", "95% interval"], rows, "lrr")


def _apart(lines: Sequence[Line]) -> tuple[Line, Line] | None:
    """The lowest and the highest, if chance cannot explain the gap."""
    known = sorted((x for x in lines if x.estimate.low is not None), key=lambda x: x.estimate.mean)
    if not known:
        return None
    low, high = known[0].estimate, known[-1].estimate
    margins = low.high - low.mean + high.mean - high.low
    return (known[0], known[-1]) if high.mean - low.mean > CLEAR * margins else None


def _answer(result: Figures) -> Iterator[str]:
    if not result.finished:
        return
    players, outcomes = len(result.wins), _outcomes(result)
    kind = "seat" if len(set(result.bots)) == 1 else "bot"
    shares = [numbers.value(each, True) for each in sorted(result.wins, key=lambda x: x.mean)]
    together = result.wins[0].mean + result.shared_losses.mean + result.draws.mean > 1 - 1e-9
    if players == 1 or (together and all(each == result.wins[0] for each in result.wins)):
        yield f"{'The player wins' if players == 1 else 'The players win'} {shares[0]} of games."
    elif apart := _apart(outcomes[:players]):
        worst, best = (f"{numbers.value(line.estimate, True)}" for line in apart)
        leader = apart[1].label if result.rotate and kind == "bot" else "S" + apart[1].label[1:]
        yield f"{leader} wins most: {best} of games, against {worst} for {apart[0].label}."
    else:
        yield f"No {kind} is clearly ahead."
    key = length(result)
    yield f"An average game takes {numbers.value(result[key])} {key}."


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


def sweep(parameter: str, runs: Mapping[str, tuple[Game, Figures]]) -> Report:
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
    blocks += [Paragraph("Each ± and each bar is a 95% interval.", quiet=True)]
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
    return Report(
        game.name,
        setting(game, first, f" for each value of {parameter},", parameter),
        f"{_trouble(*results)} {answer}".strip(),
        [*blocks, *_unfinished(game, *results)],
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


def _grid(parameter: str, values: Sequence[str], lines: Mapping[str, Sequence[Line]]) -> Table:
    rows = [
        [value, *(numbers.margined(each[i].estimate, each[i].rate) for each in lines.values())]
        for i, value in enumerate(values)
    ]
    grid: list[Sequence[str]] = [[parameter, *lines], *rows]
    header, *body = zip(*grid, strict=True) if len(values) < len(lines) else grid  # the narrower
    return Table(header, body, "l" + "r" * (len(header) - 1))


def _change(
    parameter: str, values: Sequence[str], label: str, lines: Sequence[Line]
) -> tuple[str, str]:
    start, end = sorted(lines.index(line) for line in _apart(lines) or ())
    before, after = (numbers.value(lines[i].estimate, lines[i].rate) for i in (start, end))
    what = f"the share of games for {label}" if lines[0].rate else f"the average for {label}"
    verb = "raises" if lines[end].estimate.mean > lines[start].estimate.mean else "lowers"
    cause = f"Changing {parameter} from {values[start]} to {values[end]}"
    return cause, f"{verb} {what} from {before} to {after}"
