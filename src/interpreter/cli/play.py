"""`rulesrun FILE`."""

from __future__ import annotations

import secrets
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

import click
from rich.text import Text

from interpreter.cli.options import Shared, say, say_json, shared_options
from interpreter.diagnostics import Fault, OptionError
from interpreter.engine import State
from interpreter.engine.autoplay import positions
from interpreter.game import Game
from interpreter.play import output, record_files, records
from interpreter.play.ending import announced
from interpreter.play.lineup import HUMAN, Lineup
from interpreter.play.match import Match
from interpreter.play.timeline import Timeline
from interpreter.terminal import screen, typed
from interpreter.terminal.display import roles
from interpreter.terminal.drawing import draw_view
from interpreter.terminal.live import LiveGame
from interpreter.terminal.looks import Looks, text
from interpreter.terminal.story import Story, written
from interpreter.terminal.wrapping import wrapped

watch_option = click.option("--watch", is_flag=True, help="Take no seat, and print the story.")
record_option = click.option(
    "--record", "out", metavar="OUT", help="Save the game, however it ends."
)


@click.command("play")
@click.argument("file")
@watch_option
@record_option
@shared_options
def command(shared: Shared, file: str, watch: bool, out: str | None) -> int:
    """Play a game. The word `play` can be left out.

    In a terminal you take the first seat, against the game's own bots. `--bots human,human` shares
    the keyboard. With --watch, or with no terminal, bots play and their story is printed.
    """
    game = shared.load(file)
    seats = shared.bots or [game.default_bot] * game.players
    if not shared.bots and not watch and screen.at_terminal():
        seats[0] = HUMAN
    seed = secrets.randbelow(10**9) if shared.seed is None else shared.seed
    return play(game, records.Seating(tuple(seats), seed), (), watch, out, shared.json)


def play(
    game: Game,
    seating: records.Seating,
    earlier: Sequence[str],
    watch: bool,
    out: str | None,
    as_json: bool,
) -> int:
    """Plays on from the `earlier` moves, and reports. A fault is raised after it is recorded."""
    lineup = Lineup(game, seating.seats)
    if watch and HUMAN in lineup.outside:
        typed_as = {"watch": "--watch", "bots": "--bots", "human": HUMAN}
        raise OptionError(game.words.phrase("watch_with_human", **typed_as))
    if out is not None:
        output.check(out, "record")
    looks = Looks(lineup.game, screen.has_unicode())
    story, match, faulted = Story(looks), None, False

    def record() -> records.Record:
        if match:
            return records.of_match(match, faulted)
        return records.make(game, earlier, seating._replace(seats=tuple(lineup.names)), faulted)

    with _saving(record, out, game):
        try:
            match = _resumed(lineup, seating, earlier, story)
            if isinstance(match, Timeline):
                _with_people(match, looks, as_json)
            else:
                for state in positions(match):
                    story.hear(state)
        except Fault:
            faulted = True
            raise
        finally:
            if match and not match.humans and not as_json and (faulted or match.state.over):
                tell(story, match.names)
            if faulted:
                say(game.words.phrase("seed", seed=str(seating.seed)), err=True)
        searches, lost = match.searches()
        if lost:
            say(game.words.phrase("search_lost", lost=lost, searches=searches), err=True)
        report(match.state, seating.seed, as_json)
    return 0


def _resumed(lineup: Lineup, seating: records.Seating, moves: Sequence[str], story: Story) -> Match:
    kind = Timeline if HUMAN in lineup.outside else Match
    match = kind(lineup, seating.seed, seating.number)
    for move in moves:
        story.hear(match.state)
        match.follow(move)
    return match


def _with_people(match: Timeline, looks: Looks, as_json: bool) -> None:
    """Until the end, or until they leave. What stays in the scrollback is an onlooker's view."""
    live = LiveGame(match, looks) if screen.can_paint() else None
    with suppress(EOFError):
        if live:
            live.run()
        else:
            typed.run(match, looks, as_json)
    if match.state.over and not as_json:
        width = screen.width()
        lines = draw_view(looks, match.state.observe(None), width, roles(match))
        if live:
            lines += [Text(), *written(live.display.history(None)[-2:], looks, width)]
        screen.show([*lines, Text()])


@contextmanager
def _saving(record: Callable[[], records.Record], out: str | None, game: Game) -> Iterator[None]:
    """Saves the game when it ends, also if that is by Ctrl-C or by closing the window."""
    endings = [
        getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
    ]
    # A signal that is ignored, as under `nohup`, stays so.
    before = {each: was for each in endings if (was := signal.getsignal(each)) != signal.SIG_IGN}

    def handle(how: Callable[..., object] | signal.Handlers) -> None:
        for each in before:
            signal.signal(each, how)

    def interrupt(*_: object) -> None:
        handle(signal.SIG_IGN)  # A second Ctrl-C must not cost the record.
        raise KeyboardInterrupt

    handle(interrupt)
    try:
        yield
    finally:
        handle(signal.SIG_IGN)
        try:
            if out:
                record_files.save(record(), out)
                say(game.words.phrase("saved", file=out), err=True)
        finally:
            for each, was in before.items():
                signal.signal(each, was)


def tell(story: Story, names: Sequence[str]) -> None:
    width, looks = screen.width(), story.looks
    title = wrapped(text(looks.game.name, "bold"), width)
    roles = [name and looks.words.bot(name) for name in names]
    screen.show([*title, Text(), *story.lines(width, roles), Text()])


def report(state: State, seed: int | None, as_json: bool) -> None:
    words = state.words
    outcome = announced(state) or words.phrase("unfinished", moves=state.length)
    if as_json:
        ending = {"status": records.result_of(state).status, "outcome": outcome}
        result = {"winners": state.winners, "scores": state.scores, "seed": seed}
        say_json({**result, **ending, "moves": state.length})
        return
    width = screen.width()
    lines = wrapped(text(outcome, "bold"), width)
    if (
        state.over
        and not state.truncated
        and state.scores != [int(seat in state.winners) for seat in range(len(state.scores))]
    ):
        scores = (
            words.phrase("score_of", player=words.player(seat), score=score)
            for seat, score in enumerate(state.scores)
        )
        lines[:0] = wrapped(text(", ".join(scores)), width)
    if seed is not None:
        lines.append(text(words.phrase("seed", seed=str(seed)), "dim"))
    screen.show(lines)
