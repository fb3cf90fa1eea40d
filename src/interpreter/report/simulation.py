"""The report of one simulation. `sweep` sets the rows of several side by side."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import ceil, sqrt
from typing import NamedTuple

from interpreter.analysis.simulation import Simulation
from interpreter.analysis.statistics.estimates import Bins, Estimate, clearance
from interpreter.analysis.statistics.reach import is_rate
from interpreter.game import Game
from interpreter.program import types as t
from interpreter.report import blocks as b
from interpreter.report import numbers
from interpreter.report.paths import shortened
from interpreter.report.sentences import capitalised, paragraph, say, seating, typed
from interpreter.report.subjects import assignment
from interpreter.wording import Words

ROUNDING = 1e-9  # what a sum of shares may be off by
VAGUE = 1 / 3  # the width of a share's interval from about 30 games


class Row(NamedTuple):
    label: str
    estimate: Estimate
    rate: bool = True
    histogram: Bins | None = None
    note: str = ""
    is_length: bool = False
    entry: str = ""  # the seat or item, in a measure for each
    games: int = 0  # that have it

    @property
    def mean(self) -> float:
        return self.estimate.mean or 0

    def value(self, words: Words) -> str:
        return numbers.value(words, self.estimate, self.rate)

    @property
    def unvaried(self) -> bool:
        """The rules would let it vary, but no game did."""
        seen, estimate = self.histogram, self.estimate
        one_value = bool(seen and seen.width == len(seen.counts) == 1)
        return one_value and estimate.low != estimate.high


def simulation(game: Game, result: Simulation) -> b.Document:
    words = game.words
    blocks = [*(_figures(game, result) if result.finished else ()), *unfinished(game, result)]
    answer = [trouble(words, result), *(_answer(game, result) if result.finished else ())]
    played = say(words, "simulated", games=result.games, seed=str(result.seed))
    how = paragraph([played, *conditions(game, result.bots, result.rotate)])
    return b.Document(game.name, blocks, paragraph(answer), how, words=words)


def _figures(game: Game, result: Simulation) -> Iterator[b.Block]:
    words = game.words
    shares, means = outcomes(words, result), amounts(game, result)
    yield from (b.Heading(say(words, "who_wins")), _table(words, shares))
    bars = [b.BarGroup(row.label, [(row.estimate, row.value(words))]) for row in shares]
    yield b.Bars(say(words, "share_of_games"), bars)
    if _total(*result.wins, result.draws, result.shared_losses) > 1 + ROUNDING:
        yield b.Paragraph(say(words, "shares_exceed_all"), quiet=True)
    if sides := teams(words, result):
        yield _table(words, sides)
        bars = [b.BarGroup(row.label, [(row.estimate, row.value(words))]) for row in sides]
        yield b.Bars(say(words, "share_of_games"), bars)
    yield from (b.Heading(say(words, "average_game")), _table(words, means))
    if same := [row.label for row in means if row.unvaried and not row.is_length]:
        names = words.listing([say(words, "quoted", text=label) for label in same])
        yield b.Paragraph(say(words, "unvaried", names=names, games=result.finished), quiet=True)
    yield from (b.Histogram(row.label, {"": row.histogram}) for row in means if row.histogram)
    for name, rows in for_each(game, result).items():
        yield from (b.Heading(capitalised(words.name(name))), _entries(words, rows))


def _total(*shares: Estimate) -> float:
    return sum(each.mean or 0 for each in shares)


def conditions(
    game: Game, bots: Sequence[str], rotate: bool = False, swept: str = ""
) -> Iterator[str]:
    """Who played, and under which options."""
    yield seating(game.words, bots)
    if rotate:
        yield say(game.words, "rotating")
    yield from settings(game, swept)


def settings(game: Game, swept: str = "") -> Iterator[str]:
    words, options = game.words, game.options
    if names := [say(words, "quoted", text=words.name(name)) for name in options.variants]:
        yield say(words, "with_variants", count=len(names), names=words.listing(names))
    if given := [assignment(game, name) for name in options.parameters if name != swept]:
        yield say(words, "with_settings", count=len(given), settings=words.listing(given))


def outcomes(words: Words, result: Simulation) -> list[Row]:
    names, mixed = [*map(words.bot, result.bots)], len(set(result.bots)) > 1
    rows = []
    if mixed and result.rotate:
        for n, (name, wins) in enumerate(zip(names, result.bot_wins, strict=True), 1):
            label = say(words, "bot_n", bot=name, number=n) if names.count(name) > 1 else name
            rows.append(Row(label, wins))
    key = "seat_of_bot" if mixed and not result.rotate else "seat"
    rows += [Row(say(words, key, seat=i + 1, bot=names[i]), x) for i, x in enumerate(result.wins)]
    rest = ("label_draw", result.draws), ("label_all_lose", result.shared_losses)
    return [*rows, *(Row(say(words, key), share) for key, share in rest if share.mean)]


def teams(words: Words, result: Simulation) -> list[Row]:
    rows = []
    for name, wins in result.team_wins.items():
        label = words.phrase("team", name=words.team(name))
        rows.append(Row(label, wins, note=_among(words, result, result.team_games[name])))
    return rows


def _among(words: Words, result: Simulation, games: int) -> str:
    return say(words, "of_games_that_have_it", games=games) if games < result.finished else ""


def for_each(game: Game, result: Simulation) -> dict[str, list[Row]]:
    """The measures that have a figure for each seat or item, by their names."""
    words, keys = game.words, defaultdict[str, list[str]](list)
    queries = game.program.measures
    for key in result.measures:
        if queries[key].entry:
            keys[key.partition("[")[0]].append(key)

    def rows(own: list[str]) -> Iterator[Row]:
        ends = {end for key in own for end in queries[key].bounds}
        rate = ends == {0, 1} or t.plain(queries[own[0]].type) == t.BOOL
        for key in own:
            entry = ", ".join(words.value(*each) for each in queries[key].entry)
            row = Row(words.measure(key), result.measures[key], rate, entry=entry)
            games = result.measured[key]
            yield row._replace(games=games, note=_among(words, result, games))

    return {name: [*rows(own)] for name, own in keys.items()}


def _entries(words: Words, rows: Sequence[Row]) -> b.Tabular:
    mean = say(words, "share_of_games" if rows[0].rate else "mean")
    lines: list[list[str | b.Toned]] = []
    for row in rows:
        interval = b.Toned(numbers.interval(words, row.estimate, row.rate), "quiet")
        lines.append([row.entry, row.value(words), interval, words.number(row.games)])
    return b.Tabular(
        ["", mean, say(words, "interval_95"), say(words, "games_counted")], lines, "lrrr"
    )


def amounts(game: Game, result: Simulation) -> list[Row]:
    """A game's length is best told by its decisions, unless chance alone plays it."""
    words, decided, bins, rows = game.words, result.decisions.mean, result.histograms, []
    if decided:
        label = say(words, "label_decisions")
        rows.append(Row(label, result.decisions, False, bins.decisions, is_length=True))
    if not decided or result.moves != result.decisions:
        shown = None if decided else bins.moves
        rows.append(Row(say(words, "label_moves"), result.moves, False, shown, is_length=True))
    for name, estimate in result.measures.items():
        if game.program.measures[name].entry:
            continue
        rate, games = is_rate(game.program.measures[name]), result.measured[name]
        shown = None if rate else bins.measures[name]
        rows.append(Row(words.name(name), estimate, rate, shown, _among(words, result, games)))
    scores = enumerate(result.scores if game.program.best else [], 1)
    return [*rows, *(Row(say(words, "label_scores", seat=n), each, False) for n, each in scores)]


def _table(words: Words, rows: Sequence[Row]) -> b.Tabular:
    mean = say(words, "share_of_games" if all(row.rate for row in rows) else "mean")
    lines: list[list[str | b.Toned]] = []
    for row in rows:
        interval = numbers.interval(words, row.estimate, row.rate)
        if row.unvaried and row.is_length:
            interval = say(words, "in_every_game_played")
        quiet = b.Toned(interval, "quiet"), b.Toned(row.note, "quiet")
        lines.append([row.label, row.value(words), *quiet])
    columns = 4 if any(row.note for row in rows) else 3
    header = ["", mean, say(words, "interval_95"), ""]
    return b.Tabular(header[:columns], [line[:columns] for line in lines], "lrr")


def _ranked(rows: Sequence[Row]) -> list[Row]:
    return sorted((row for row in rows if row.estimate.low is not None), key=lambda row: row.mean)


def _parted(low: Row, high: Row, among: int = 2) -> bool:
    """Of two, whether their intervals lie apart. Picked from among more, they need a wider gap."""
    margins = low.estimate.margins[1] + high.estimate.margins[0]
    return high.mean - low.mean > clearance(among) * margins


def apart(rows: Sequence[Row], surely: bool = True, tries: int = 1) -> tuple[Row, Row] | None:
    """The lowest and the highest, if chance cannot explain the gap in any of so many `tries`."""
    ranked = _ranked(rows)
    among = ceil(len(ranked) * sqrt(tries))  # which makes at least `tries` times the pairs
    if ranked and _parted(ranked[0], ranked[-1], among if surely else 2):
        return ranked[0], ranked[-1]
    return None


def _answer(game: Game, result: Simulation) -> Iterator[str]:
    words, players, wins = game.words, len(result.wins), result.wins[0]
    together = _total(wins, result.shared_losses, result.draws) > 1 - ROUNDING
    ranked = _ranked([Row(name, wins) for name, wins in result.team_wins.items()])
    if ranked[1:] and _parted(ranked[-2], best := ranked[-1], len(ranked)):
        yield say(words, "team_ahead", name=words.team(best.label), share=best.value(words))
    one_score = all(each == result.scores[0] for each in result.scores)
    if not _total(*result.wins):
        yield say(words, "nobody_won", games=result.finished)
    elif game.program.best and all(each.mean == 1 for each in result.wins) and one_score:
        yield say(words, "mean_score", score=numbers.value(words, result.scores[0], False))
    elif players == 1 or (together and all(each == wins for each in result.wins)):
        key = "win_alone" if players == 1 else "win_together"
        yield say(words, key, share=numbers.value(words, wins, True))
    else:
        mixed, rows = len(set(result.bots)) > 1, outcomes(words, result)[:players]
        yield lead(words, rows, of_bots=mixed, by_name=mixed and result.rotate)
    if result.decisions.mean:
        yield say(words, "takes_decisions", **numbers.counted(words, result.decisions))
    else:
        yield say(words, "takes_moves", **numbers.counted(words, result.moves))


def lead(words: Words, rows: Sequence[Row], of_bots: bool = True, by_name: bool = True) -> str:
    """Says that nobody is ahead only where all the table's intervals overlap."""
    if not apart(rows, surely=False):
        if any(sum(row.estimate.margins) > VAGUE for row in rows):
            return say(words, "too_few_for_bots" if of_bots else "too_few_for_seats")
        return say(words, "no_bot_ahead" if of_bots else "no_seat_ahead")
    last, *_, first = ranked = _ranked(rows)
    key = "lead_by_chance"
    if apart(rows):
        key = "lead_clear" if _parted(ranked[-2], first) else "lead_over_last"
    # A bot's name keeps its case, even at the start of a sentence.
    leader = first.label if by_name else capitalised(first.label)
    others = {"last": last.label, "second": ranked[-2].label, "among": len(rows)}
    return say(
        words, key, leader=leader, best=first.value(words), worst=last.value(words), **others
    )


def trouble(words: Words, *results: Simulation) -> str:
    return paragraph([_not_finished(words, *results), lost_searches(words, *results)])


def lost_searches(words: Words, *results: Simulation) -> str:
    searches, lost = sum(x.searches for x in results), sum(x.lost_searches for x in results)
    return words.phrase("search_lost", lost=lost, searches=searches) if lost else ""


def _not_finished(words: Words, *results: Simulation) -> str:
    games = sum(each.games for each in results)
    counts = {
        "faulted": sum(each.faulted for each in results),
        "cut": sum(each.truncated for each in results),
    }
    return paragraph(say(words, key, games=games, count=n) for key, n in counts.items() if n)


def unfinished(game: Game, *results: Simulation) -> list[b.Block]:
    words = game.words
    if not (what := _not_finished(words, *results)):
        return []
    notes = [what, say(words, "in_no_figure")]
    if any(result.truncated for result in results):
        moves, option = game.options.limits.game_moves, typed("--limit game_moves=N")
        notes.append(say(words, "stopped_after", moves=moves, option=option))
    faults = [b.Code(shortened(each.fault.text, game)) for each in results if each.fault]
    return [b.Heading(say(words, "unfinished_games")), b.Paragraph(paragraph(notes)), *faults[:1]]
