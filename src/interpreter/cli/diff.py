"""`rulesrun diff`."""

from __future__ import annotations

import os
import shlex
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from interpreter.analysis.diff import Diff, diff
from interpreter.analysis.diff.comparison import compare
from interpreter.analysis.workers import Plan
from interpreter.cli.options import Shared, pairs, say
from interpreter.cli.reports import Output, check_outputs, deliver, plan_options, playing
from interpreter.diagnostics import OptionError, suggest
from interpreter.game import Game
from interpreter.model import model_of
from interpreter.play import record_files, records
from interpreter.read.files import SUFFIXES, find
from interpreter.report.differences import Differences
from interpreter.terminal.drawing import draw
from interpreter.wording import typed

BASE = "base"


@click.command("diff")
@click.argument("file")
@click.argument("a")
@click.argument("b", required=False)
@click.option(
    "--effort",
    type=click.IntRange(1, 10_000),
    default=1,
    metavar="N",
    help="Search N times as long for the first difference.",
)
@click.option("--record", type=Output(), metavar="OUT", help="Save the moves that lead to it.")
@plan_options("How many games bots play of each; 0 for none.", least=0)
def command(
    shared: Shared,
    plan: Plan,
    file: str,
    a: str,
    b: str | None,
    effort: int,
    record: Path | None,
    html: Path | None,
) -> int:
    """Compare two wordings: their rules, their setups, their play and its outcome.

    A and B are each a variant of FILE, `base` for the plain game, NAME=VALUE for a parameter, or
    another rule file. Without B, FILE itself is compared with A.
    """
    sys.set_int_max_str_digits(0)  # a large deck's count has more digits than Python will print
    sides = (BASE, a) if b is None else (a, b)
    variants = list(model_of(shared.read(file), limits=shared.options.limits).variants)
    first, second = _seated(*(_side(shared, file, variants, side) for side in sides))
    names = _names(file if b is None and _is_file(variants, a) else sides[0], sides[1])
    check_outputs(html, record)
    played = None
    if plan.games:
        if not plan.bots and first.default_bot != second.default_bot:
            plan = replace(plan, bots=["random"])
        with playing("Playing") as progress:
            played = compare(first, second, plan, progress)
    with playing("Searching") as progress:
        found = replace(diff(first, second, plan.seed, effort, progress), played=played)
        progress(0, 0)  # these were positions, not games played
    report = Differences((first, second), names, found, _drawn).report()
    head = {"names": names, "players": first.players, "answer": report.answer}
    deliver(shared, head | found.to_json(), report, html)
    if record:
        _save((first, second), names, found, record)
    return int(found.faulted)


def _names(a: str, b: str) -> tuple[str, str]:
    """Files go without their folders, unless only those tell them apart."""
    short = os.path.basename(a), os.path.basename(b)
    return (a, b) if short[0] == short[1] else short


def _is_file(variants: list[str], side: str) -> bool:
    if side == BASE or side in variants:
        return False
    with suppress(OptionError):
        return bool(find(side))
    return side.lower().endswith(SUFFIXES)


def _side(shared: Shared, file: str, variants: list[str], side: str) -> Game:
    options = shared.options
    if _is_file(variants, side):
        file = side
    elif typed(side) in map(typed, options.variants):
        raise OptionError(f"--variant holds for both sides, so it cannot name the side `{side}`")
    elif typed(side) in variants:
        options = replace(options, variants=(*options.variants, side))
    elif "=" in side:
        options = replace(options, parameters={**options.parameters, **pairs((side,), "a side")})
    elif side != BASE:
        raise OptionError(f"{file} has no variant `{side}`; {suggest(side, [BASE, *variants])}")
    return replace(shared, options=options).load(file)


def _seated(a: Game, b: Game) -> tuple[Game, Game]:
    """Both games for one number of players: unless one is named, the least that suits both."""
    if a.players == b.players:
        return a, b
    players = max(a.players, b.players)
    if players not in a.player_counts or players not in b.player_counts:
        raise OptionError("no number of players suits both games, so they cannot be compared")
    return a.changed(players=players), b.changed(players=players)


def _drawn(game: Game, layout: Mapping[str, Any]) -> str:
    return "\n".join(line.plain for line in draw(game, layout))


def _save(games: tuple[Game, Game], names: tuple[str, str], found: Diff, path: Path) -> None:
    """A record holds one set of rules: A's, unless it is only B that goes wrong."""
    moves, difference = found.search.moves, found.search.difference
    if moves is None or difference is None:
        say(f"No difference was found, so {path} was not written.", err=True)
        return
    side = int(difference.kind == "fault" and difference.a is None)
    record_files.save(records.make(games[side], moves), path)
    quoted = shlex.quote(str(path))
    say(f"Saved the moves under the rules of {names[side]}: rulesrun replay {quoted}", err=True)
