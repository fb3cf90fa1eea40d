"""`rulesrun replay`."""

from __future__ import annotations

import secrets

import click

from interpreter.cli.options import Shared, say, shared_options
from interpreter.cli.play import play, record_option, report, tell, watch_option
from interpreter.diagnostics import Fault, OptionError
from interpreter.play import record_files, records
from interpreter.play.lineup import HUMAN
from interpreter.terminal import screen
from interpreter.terminal.looks import Looks
from interpreter.terminal.story import Story
from interpreter.wording import Phrases, locales


@click.command("replay")
@click.argument("file", metavar="RECORD")
@watch_option
@record_option
@shared_options
def command(shared: Shared, file: str, watch: bool, out: str | None) -> int:
    """Replay a recorded game, or resume it.

    An unfinished game goes on if you are at a terminal and it had a human seat, or if --bots says
    who plays on. The record holds its own rules, so the rule file is not needed.
    """
    words = Phrases(shared.options.language or "en")
    if shared.options.players or shared.options.variants or shared.options.parameters:
        fixed = words.listing(["--players", "--variant", "--set"])
        raise OptionError(words.phrase("record_fixes_options", options=fixed))
    try:
        return _replay(shared, file, watch, out)
    except records.RecordError:
        if not locales.alike(words.language, "en"):  # the diagnostic that follows is in English
            say(words.phrase("record_unreadable"), err=True)
        raise


def _replay(shared: Shared, file: str, watch: bool, out: str | None) -> int:
    options = shared.options
    record = record_files.load(file, options.limits)
    game = record.game(options.limits, options.language)
    seats, called = records.seats(record, game), records.names(record, game)
    game.words = game.words.with_seat_names(called)
    names = record.seating.seats if record.seating else ()
    names = names if len(names) == game.players else ("",) * game.players
    story = Story(Looks(game, screen.has_unicode()))
    try:
        for state in records.replay(record, game):
            story.hear(state)
    except Fault:
        if not shared.json:
            tell(story, names)
        raise

    seed, number = record.seating[1:3] if record.seating else (None, 0)
    wanted = shared.bots or (HUMAN in seats and not watch and screen.at_terminal())
    if wanted and not state.over:
        seed = next(
            each for each in (shared.seed, seed, secrets.randbelow(10**9)) if each is not None
        )
        seating = records.Seating(tuple(shared.bots or seats), seed, number)
        return play(game, seating, record.moves, watch, out, shared.json)
    if out is not None:
        record_files.save(record, out)
    if not shared.json:
        tell(story, names)
    report(state, seed, shared.json)
    return 0
