"""`rulesrun diff`."""

from __future__ import annotations

import shlex
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import click

from interpreter.analysis.diff import Diff, diff
from interpreter.analysis.diff.comparison import compare
from interpreter.analysis.workers import Plan
from interpreter.cli.options import Shared, pairs, say
from interpreter.cli.reports import Output, check_outputs, deliver, drawn, plan_options, playing
from interpreter.diagnostics import OptionError, suggest
from interpreter.game import Game
from interpreter.model import model_of
from interpreter.play import record_files, records
from interpreter.read.files import SUFFIXES, find
from interpreter.report.differences import Differences
from interpreter.report.paths import short_names
from interpreter.report.sides import Sides
from interpreter.report.subjects import assignment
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
    given = (BASE, a) if b is None else (a, b)
    variants = list(model_of(shared.read(file), limits=shared.options.limits).variants)
    games = first, second = _seated(*_loaded([_side(shared, file, variants, x) for x in given]))
    if b is None and _is_file(variants, a):
        given = file, a
    files = short_names(side for side in given if _is_file(variants, side))
    names = files.get(given[0], given[0]), files.get(given[1], given[1])
    speaker = max(games, key=lambda game: _fluency(game, shared.options.language))
    one, other = (files.get(x) or _said(game, x) for game, x in zip(games, given, strict=True))
    sides = Sides(games, (one, other) if one != other else names, speaker)
    check_outputs(html, record)
    played = None
    if plan.games:
        if not plan.bots and first.default_bot != second.default_bot:
            plan = replace(plan, bots=["random"])
        with playing(sides.words, "playing") as progress:
            played = compare(first, second, plan, progress)
    with playing(sides.words, "searching") as progress:
        found = replace(diff(first, second, plan.seed, effort, progress), played=played)
        progress(0, 0)  # these were positions, not games played
    differences = Differences(sides, found, drawn)
    head = {"names": names, "players": first.players, "answer": differences.answer()}
    deliver(shared, head | found.to_json(), differences.report(), html)
    if record:
        _save(sides, found, record)
    return int(found.faulted)


def _said(game: Game, side: str) -> str:
    """What people call a side that is no file."""
    if side == BASE:
        return game.words.phrase("report_base_game")
    if side in game.options.variants:
        return game.words.name(typed(side))
    return assignment(game, *pairs((side,), "a side"))


def _fluency(game: Game, language: str | None) -> tuple[bool, bool]:
    """Whether it took the language that was asked for, and has words of its own in it."""
    took = language is not None and game.options.language is not None
    return took, took and game.words.language in game.words.languages


def _is_file(variants: list[str], side: str) -> bool:
    if side == BASE or side in variants:
        return False
    with suppress(OptionError):
        return bool(find(side))
    return side.lower().endswith(SUFFIXES)


def _side(shared: Shared, file: str, variants: list[str], side: str) -> tuple[Shared, str]:
    """The options and the file of one side."""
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
    return replace(shared, options=options), file


def _loaded(sides: list[tuple[Shared, str]]) -> list[Game]:
    """Both in one language: the one asked for, or the first's. A side without it keeps its own."""
    games, refusals, language = list[Game](), [], sides[0][0].options.language
    for shared, file in sides:
        wanted = language or (games[0].words.language if games else None)
        try:
            games.append(_in_language(shared, wanted).load(file))
        except OptionError as refusal:
            games.append(_in_language(shared, None).load(file))  # unless it had another reason
            refusals.append(refusal)
    if len(refusals) == len(sides):
        raise refusals[0]
    return games


def _in_language(shared: Shared, language: str | None) -> Shared:
    return replace(shared, options=replace(shared.options, language=language))


def _seated(a: Game, b: Game) -> tuple[Game, Game]:
    """Both games for one number of players: unless one is named, the least that suits both."""
    if a.players == b.players:
        return a, b
    players = max(a.players, b.players)
    if players not in a.player_counts or players not in b.player_counts:
        raise OptionError(a.words.phrase("report_no_common_players"))
    return a.changed(players=players), b.changed(players=players)


def _save(sides: Sides, found: Diff, path: Path) -> None:
    """A record holds one set of rules: A's, unless it is only B that goes wrong."""
    moves, difference = found.search.moves, found.search.difference
    if moves is None or difference is None:
        say(sides.say("nothing_to_save", file=str(path)), err=True)
        return
    side = int(difference.kind == "fault" and difference.a is None)
    record_files.save(records.make(sides.games[side], moves), path)
    replay = shlex.join(["rulesrun", "replay", str(path)])
    say(sides.say("saved_moves", name=sides.names[side], command=replay), err=True)
