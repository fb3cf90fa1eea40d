"""The report of one simulation, or of one for each value of a parameter."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from interpreter.analysis.audit import Audit
from interpreter.analysis.simulation import Simulation
from interpreter.analysis.statistics.estimates import Bins, Estimate, clearance
from interpreter.analysis.statistics.reach import is_rate
from interpreter.game import Game
from interpreter.report import blocks as b
from interpreter.report import numbers
from interpreter.report.sentences import listing, paragraph, say, seating

ROUNDING = 1e-9  # what a sum of shares may be off by


class Row(NamedTuple):
    label: str
    estimate: Estimate
    rate: bool = True
    histogram: Bins | None = None
    note: str = ""
    is_length: bool = False

    @property
    def mean(self) -> float:
        return self.estimate.mean or 0

    @property
    def value(self) -> str:
        return numbers.value(self.estimate, self.rate)

    @property
    def unvaried(self) -> bool:
        """The rules would let it vary, but no game did."""
        seen, estimate = self.histogram, self.estimate
        one_value = bool(seen and seen.width == len(seen.counts) == 1)
        return one_value and estimate.low != estimate.high


def simulation(game: Game, result: Simulation) -> b.Document:
    blocks = [*_figures(game, result)] if result.finished else []
    answer = paragraph([_trouble(result), *(_answer(result) if result.finished else ())])
    how = setting("simulated", game, result, rotate=result.rotate)
    return b.Document(game.name, [*blocks, *_unfinished(game, result)], answer, how)


def _figures(game: Game, result: Simulation) -> Iterator[b.Block]:
    outcomes, amounts = _outcomes(result), _amounts(game, result)
    yield from (b.Heading(say("who_wins")), _table(outcomes))
    yield b.Rates([row.label for row in outcomes], {"": [row.estimate for row in outcomes]})
    if _total(*result.wins, result.draws, result.shared_losses) > 1 + ROUNDING:
        yield b.Paragraph(say("shares_exceed_all"), quiet=True)
    yield from (b.Heading(say("average_game")), _table(amounts))
    if names := [row.label for row in amounts if row.unvaried and not row.is_length]:
        yield b.Paragraph(say("unvaried", names=listing(names), games=result.finished), quiet=True)
    yield from (b.Histogram(row.label, {"": row.histogram}) for row in amounts if row.histogram)


def _total(*shares: Estimate) -> float:
    return sum(each.mean or 0 for each in shares)


def setting(
    key: str, game: Game, result: Simulation | Audit, swept: str = "", rotate: bool = False
) -> str:
    """What was played, by whom and how often."""
    choices = [say("the_variant", name=name) for name in game.options.variants]
    choices += [f"{k} = {v}" for k, v in game.options.parameters.items() if k != swept]
    bots = say("bots_named", name=result.bots[0]) if swept == "players" else seating(result.bots)
    given = {"chosen": len(choices), "choices": listing(choices), "swept": swept}
    return say(key, games=result.games, bots=bots, rotate=rotate, seed=result.seed, **given)


def _outcomes(result: Simulation) -> list[Row]:
    names, mixed = result.bots, len(set(result.bots)) > 1
    rows = []
    if mixed and result.rotate:
        for n, (name, wins) in enumerate(zip(names, result.bot_wins, strict=True), 1):
            rows.append(Row(say("bot_n", bot=name, n=n) if names.count(name) > 1 else name, wins))
    key = "seat_of_bot" if mixed and not result.rotate else "seat"
    rows += [Row(say(key, seat=i + 1, bot=names[i]), wins) for i, wins in enumerate(result.wins)]
    rest = Row(say("a_draw"), result.draws), Row(say("all_lose"), result.shared_losses)
    return [*rows, *(row for row in rest if row.mean)]


def _amounts(game: Game, result: Simulation) -> list[Row]:
    """A game's length is best told by its decisions, unless chance alone plays it."""
    decided, bins, rows = result.decisions.mean, result.histograms, []
    if decided:
        rows.append(Row(say("label_decisions"), result.decisions, False, bins.decisions, "", True))
    if not decided or result.moves != result.decisions:
        shown = None if decided else bins.moves
        rows.append(Row(say("label_moves"), result.moves, False, shown, is_length=True))
    for name, estimate in result.measures.items():
        rate, games = is_rate(game.program.measures[name]), result.measured[name]
        shown = None if rate else bins.measures[name]
        note = say("of_games_that_have_it", games=games) if games < result.finished else ""
        rows.append(Row(game.words.name(name), estimate, rate, shown, note))
    scores = enumerate(result.scores if game.program.best else [], 1)
    return [*rows, *(Row(say("label_scores", seat=seat), each, False) for seat, each in scores)]


def _table(rows: Sequence[Row]) -> b.Tabular:
    mean = say("share_of_games" if all(row.rate for row in rows) else "mean")
    lines: list[list[str | b.Toned]] = []
    for row in rows:
        interval = numbers.interval(row.estimate, row.rate)
        if row.unvaried and row.is_length:
            interval = say("in_every_game_played")
        lines.append([row.label, row.value, b.Toned(interval, "quiet"), b.Toned(row.note, "quiet")])
    columns = 4 if any(row.note for row in rows) else 3
    header = ["", mean, say("interval_95"), ""]
    return b.Tabular(header[:columns], [line[:columns] for line in lines], "lrr")


def _ranked(rows: Sequence[Row]) -> list[Row]:
    return sorted((row for row in rows if row.estimate.low is not None), key=lambda row: row.mean)


def _parted(low: Row, high: Row, among: int = 2) -> bool:
    """Of two, whether their intervals lie apart. Picked from among more, they need a wider gap."""
    margins = low.estimate.margins[1] + high.estimate.margins[0]
    return high.mean - low.mean > clearance(among) * margins


def _apart(rows: Sequence[Row], surely: bool = True) -> tuple[Row, Row] | None:
    """The lowest and the highest, if chance cannot explain the gap."""
    ranked = _ranked(rows)
    if ranked and _parted(ranked[0], ranked[-1], len(ranked) if surely else 2):
        return ranked[0], ranked[-1]
    return None


def _answer(result: Simulation) -> Iterator[str]:
    players, wins = len(result.wins), result.wins[0]
    together = _total(wins, result.shared_losses, result.draws) > 1 - ROUNDING
    if players == 1 or (together and all(each == wins for each in result.wins)):
        yield say("win_together", players=players, share=numbers.value(wins, True))
    else:
        yield _lead(result)
    if result.decisions.mean:
        yield say("takes_decisions", n=numbers.value(result.decisions))
    else:
        yield say("takes_moves", n=numbers.value(result.moves))


def _lead(result: Simulation) -> str:
    """Says that nobody is ahead only where all the table's intervals overlap."""
    rows, mixed = _outcomes(result)[: len(result.wins)], len(set(result.bots)) > 1
    if not _apart(rows, surely=False):
        return say("no_bot_ahead" if mixed else "no_seat_ahead")
    last, *_, first = ranked = _ranked(rows)
    key = "lead_by_chance"
    if _apart(rows):
        key = "lead_clear" if _parted(ranked[-2], first) else "lead_over_last"
    # A bot's name keeps its case, even at the start of a sentence.
    leader = first.label if mixed and result.rotate else first.label[0].upper() + first.label[1:]
    others = {"last": last.label, "second": ranked[-2].label, "among": len(rows)}
    return say(key, leader=leader, best=first.value, worst=last.value, **others)


def _trouble(*results: Simulation) -> str:
    faulted, cut = sum(each.faulted for each in results), sum(each.truncated for each in results)
    if not faulted and not cut:
        return ""
    key = "faulted_and_cut" if faulted and cut else "faulted" if faulted else "cut"
    return say(key, games=sum(each.games for each in results), faulted=faulted, cut=cut)


def _unfinished(game: Game, *results: Simulation) -> list[b.Block]:
    if not (trouble := _trouble(*results)):
        return []
    notes = [trouble, say("in_no_figure")]
    if any(result.truncated for result in results):
        notes.append(say("stopped_after", moves=game.options.limits.game_moves))
    faults = [b.Code(result.fault.text) for result in results if result.fault]
    return [b.Heading(say("unfinished_games")), b.Paragraph(paragraph(notes)), *faults[:1]]


def sweep(parameter: str, runs: Mapping[str, tuple[Game, Simulation]]) -> b.Document:
    values, (game, first) = list(runs), next(iter(runs.values()))
    results = [result for _, result in runs.values()]
    outcomes = _across([_outcomes(result) for result in results])
    amounts = _across([_amounts(*run) for run in runs.values()])
    blocks: list[b.Block] = [b.Heading(say("who_wins")), _grid(parameter, values, outcomes)]
    shares = {label: [row.estimate for row in rows] for label, rows in outcomes.items()}
    blocks += [b.Sweep(parameter, values, say("share_of_games"), shares, True)]
    blocks += [b.Heading(say("average_game")), _grid(parameter, values, amounts)]
    notes = [say("bars_are_intervals")]
    for label, rows in amounts.items():
        series = {label: [row.estimate for row in rows]}
        blocks.append(b.Sweep(parameter, values, label, series, rows[0].rate))
        if any(row.note for row in rows):
            notes.append(say("only_games_that_have_it", label=label))
    blocks += [b.Paragraph(paragraph(notes), quiet=True), *_unfinished(game, *results)]
    answer = paragraph([_trouble(*results), *_changes(parameter, values, outcomes, amounts)])
    return b.Document(
        game.name, blocks, answer, setting("swept", game, first, parameter, first.rotate)
    )


def _across(runs: Sequence[Sequence[Row]]) -> dict[str, list[Row]]:
    """Each label's row in every run. Not all need have a third seat, or any draws."""
    found = [{row.label: row for row in rows} for rows in runs]
    return {
        label: [each.get(label, row._replace(estimate=Estimate())) for each in found]
        for rows in sorted(found, key=len, reverse=True)
        for label, row in rows.items()
    }


def _grid(parameter: str, values: Sequence[str], rows: Mapping[str, Sequence[Row]]) -> b.Tabular:
    lines = [
        [value, *(numbers.margined(each[i].estimate, each[i].rate) for each in rows.values())]
        for i, value in enumerate(values)
    ]
    grid: list[Sequence[str]] = [[parameter, *rows], *lines]
    header, *body = zip(*grid, strict=True) if len(values) < len(rows) else grid  # the narrower
    return b.Tabular(header, body, "l" + "r" * (len(header) - 1))


def _changes(parameter: str, values: list[str], *groups: dict[str, list[Row]]) -> Iterator[str]:
    """Of each group, the first figure that the parameter clearly moves."""
    told: list[tuple[int, int]] = []
    for group in groups:
        for rows in [rows for rows in group.values() if _apart(rows)][:1]:
            start, end = sorted(map(rows.index, _apart(rows) or ()))
            before, after = rows[start], rows[end]
            key = "also_moves" if (start, end) in told else "change_moves"
            ends = {"start": values[start], "end": values[end], "parameter": parameter}
            figure = {"label": before.label, "rate": rows[0].rate, "up": after.mean > before.mean}
            yield say(key, before=before.value, after=after.value, **ends, **figure)
            told.append((start, end))
    if not told:
        yield say("no_value_differs", parameter=parameter)
        if any(_apart(rows, surely=False) for group in groups for rows in group.values()):
            yield say("apart_by_chance", among=len(values))
