"""The report of a round robin: the standings, and each bot against each other."""

from __future__ import annotations

from collections.abc import Iterator

from interpreter.analysis.simulation import RoundRobin
from interpreter.game import Game
from interpreter.report import blocks as b
from interpreter.report import numbers, simulation
from interpreter.report.sentences import paragraph, say
from interpreter.report.simulation import Row
from interpreter.wording import Words


def round_robin(game: Game, result: RoundRobin) -> b.Document:
    words, matches = game.words, result.matches
    rows = [Row(words.bot(each.bot), each.wins) for each in result.standings]
    answer, blocks = [simulation.trouble(words, *matches)], list[b.Block]()
    if finished := sum(match.finished for match in matches):
        won = any(row.mean for row in rows)
        answer += [
            simulation.lead(words, rows) if won else say(words, "nobody_won", games=finished)
        ]
        blocks += [*_standings(words, result, rows), *_crossed(words, result, rows)]
    blocks += simulation.unfinished(game, *matches)
    counts = {"matches": len(matches), "games": matches[0].games, "seed": str(result.seed)}
    alone = say(words, "one_among", others=result.players - 1) if result.players > 2 else ""
    how = [say(words, "round_robin", **counts), alone, say(words, "rotating")]
    how += simulation.settings(game)
    return b.Document(game.name, blocks, paragraph(answer), paragraph(how), words=words)


def _standings(words: Words, result: RoundRobin, rows: list[Row]) -> Iterator[b.Block]:
    header = ["", say(words, "share_won"), say(words, "interval_95"), say(words, "label_draws")]
    lines: list[list[str | b.Toned]] = []
    for row, each in zip(rows, result.standings, strict=True):
        interval = b.Toned(numbers.interval(words, each.wins, True), "quiet")
        lines.append(
            [row.label, row.value(words), interval, numbers.value(words, each.draws, True)]
        )
    columns = 4 if any(each.draws.mean for each in result.standings) else 3
    yield b.Heading(say(words, "who_wins"))
    yield b.Tabular(header[:columns], [line[:columns] for line in lines], "lrrr")
    bars = [b.BarGroup(row.label, [(row.estimate, row.value(words))]) for row in rows]
    yield b.Bars(say(words, "share_of_games"), bars)


def _crossed(words: Words, result: RoundRobin, rows: list[Row]) -> Iterator[b.Block]:
    """Bots' names may be long, so the columns go by the numbers of the rows."""
    places = [words.number(place) for place in range(1, len(rows) + 1)]
    lines = []
    for place, row, each in zip(places, rows, result.standings, strict=True):
        shares = (each.against.get(rival.bot) for rival in result.standings)
        cells = (numbers.margined(words, share, True) if share else "" for share in shares)
        lines.append([place, row.label, *cells])
    yield b.Heading(say(words, "head_to_head"))
    yield b.Tabular(["", "", *places], lines, "rl" + "r" * len(places))
    notes = say(words, "row_against_column"), say(words, "bars_are_intervals")
    yield b.Paragraph(paragraph(notes), quiet=True)
