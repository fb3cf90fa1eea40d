"""Picks the command, and turns whatever ends it into a message and an exit status."""

from __future__ import annotations

import codecs
import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

import click

from interpreter.cli import INTERRUPTED
from interpreter.diagnostics import IllegalMove, OptionError, RulesError, printable, suggest

COMMANDS = (
    "play",
    "list",
    "new",
    "check",
    "test",
    "explain",
    "translate",
    "setups",
    "simulate",
    "diff",
    "audit",
    "balance",
    "solve",
    "perft",
    "replay",
    "serve",
    "schema",
    "lsp",
)
RULES_WRONG, USAGE_WRONG, OUR_FAULT = 1, 2, 70
COMPLETE = "_RULESRUN_COMPLETE"  # set by a shell, as for any program that is made with Click


def _is_rule_file(name: str) -> bool:
    from interpreter.read.files import find

    try:
        return bool(find(name))
    except OptionError:
        return False


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        command: click.Command = import_module(f"interpreter.cli.{cmd_name}").command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["arguments"] = args.copy()  # a report quotes the command that made it
        if args[:1] == ["help"] and not _is_rule_file("help"):
            args = [*args[1:2], "--help"]
        if args and args[0] not in (*COMMANDS, "-h", "--help", "--version"):
            hint = suggest(args[0], COMMANDS, "-")
            if args[0].isalpha() and hint != "-" and not _is_rule_file(args[0]):
                raise OptionError(f"there is no command `{args[0]}`; {hint}")
            args = ["play", *args]
        return super().parse_args(ctx, args)


@click.group("rulesrun", _Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="rulesrun")
def rulesrun() -> None:
    """Play, test and compare a tabletop game's rules.

    `rulesrun FILE` plays a game. `rulesrun list` shows some to try.
    """


def _as_utf8(problem: UnicodeError) -> tuple[bytes, int]:
    assert isinstance(problem, UnicodeEncodeError)
    text = problem.object[problem.start : problem.end]
    return text.encode(errors="backslashreplace"), problem.end


codecs.register_error("rulesrun.utf8", _as_utf8)


def _read_arguments_as_utf8() -> None:
    """Starts over if an ASCII locale has garbled a name, since Python fixes that at its start."""
    if sys.getfilesystemencoding() == "ascii" and not "".join(sys.argv).isascii():
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    if arguments is None:
        _read_arguments_as_utf8()
    gc.set_threshold(50_000)  # loading makes many small objects, and next to no cycles
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # closed before we started
            setattr(sys, name, io.StringIO())
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Any script, in any locale. One that claims ASCII has mostly just not been set.
            is_ascii = codecs.lookup(stream.encoding).name == "ascii"
            stream.reconfigure(errors="rulesrun.utf8" if is_ascii else "backslashreplace")
    try:
        status = _run(arguments)
    except BrokenPipeError:
        status = 0
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except BrokenPipeError:  # Python would try again as it exits, and change the status
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    gc.freeze()  # so that Python does not search all memory for cycles just to exit
    sys.exit(status)


def _run(arguments: Sequence[str] | None) -> int:
    try:
        if os.environ.get(COMPLETE):
            from interpreter.cli import completion

            return completion.answer(rulesrun, COMPLETE)
        words = list(sys.argv[1:] if arguments is None else arguments)
        with rulesrun.make_context("rulesrun", words or ["--help"]) as context:
            return int(rulesrun.invoke(context) or 0)
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.ClickException as problem:
        problem.show()
        return problem.exit_code
    except (KeyboardInterrupt, click.Abort):
        return _say("", INTERRUPTED)
    except OptionError as problem:
        return _say(f"error: {problem}", USAGE_WRONG)
    except RulesError as problem:
        return _say(str(problem), RULES_WRONG)
    except IllegalMove as problem:
        return _say(f"error: {problem}", RULES_WRONG)
    except BrokenPipeError:
        raise
    except OSError as problem:
        place = f"{problem.filename}: " if problem.filename else ""
        folder = os.path.dirname(str(problem.filename or ""))
        if isinstance(problem, FileNotFoundError) and folder and not os.path.exists(folder):
            return _say(printable(f"error: {place}there is no folder `{folder}`"), USAGE_WRONG)
        return _say(printable(f"error: {place}{problem.strerror or problem}"), USAGE_WRONG)
    except Exception as bug:
        if os.environ.get("RULESRUN_TRACEBACK"):
            raise
        message = printable(f"error: rulesrun itself has a fault here, not your rules: {bug!r}")
        return _say(f"{message}\nPlease report it; RULESRUN_TRACEBACK=1 shows more.", OUR_FAULT)


def _say(message: str, status: int) -> int:
    with suppress(BrokenPipeError):
        click.echo(message, err=True)
    return status
