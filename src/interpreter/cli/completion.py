"""Answers a shell that wants to complete a word. Click finds out which parameter that is."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click import shell_completion
from click.shell_completion import CompletionItem

from interpreter.diagnostics import RulesError
from interpreter.read import bundled, files, read_rules

if TYPE_CHECKING:
    from interpreter.model import Model

Offer = Callable[[click.Context, str], Iterable[CompletionItem]]


def answer(commands: click.Group, variable: str) -> int:
    """`variable` holds the shell and what it wants, as in `bash_source` or `zsh_complete`."""
    shell_completion.add_completion_class(_Bash)
    shell_completion.add_completion_class(_Fish)
    wanted = os.environ[variable]
    if shell_completion.shell_complete(_Completing(commands), {}, "rulesrun", variable, wanted):
        raise click.UsageError(f"{variable} takes bash_source, zsh_source or fish_source")
    return 0


class _Bash(shell_completion.BashComplete):
    """Click's own script quotes no file names, and loses its way after a `:` or `=`."""

    source_template = """\
%(complete_func)s() {
    local kind word
    COMPREPLY=()
    while IFS=, read -r kind word; do
        case $kind in
            plain) COMPREPLY+=("$word") ;;
            path) COMPREPLY+=("$word"); compopt -o filenames ;;
            file) compopt -o default ;;
            dir) compopt -o dirnames ;;
        esac
    done < <(env LINE="${COMP_LINE:0:COMP_POINT}" WORD="$2" %(complete_var)s=bash_complete \\
        %(prog_name)s 2>/dev/null)
}
complete -F %(complete_func)s %(prog_name)s
"""

    def complete(self) -> str:
        # The mark keeps an empty last word. Bash replaces only WORD, which may be the end of it.
        _, *before, marked = shell_completion.split_arg_string(os.environ["LINE"] + "\0")
        word = marked[:-1]
        value = word.partition("=")[2] if word.startswith("--") and "=" in word else word
        kept = max(0, len(value) - len(re.sub(r"\\(.?)", r"\1", os.environ["WORD"])))
        return "\n".join(
            f"{'path' if item.is_path else item.type},{item.value[kept:]}"
            for item in self.get_completions(before, word)
        )


class _Fish(shell_completion.FishComplete):
    """Click's own script would cut a list of bots at its first comma."""

    source_template = shell_completion.FishComplete.source_template.replace(
        'string split ","', 'string split --max 1 ","'
    )


class _Completing(click.Group):
    """The commands, with something on offer for the parameters that name a game or a part of it."""

    def __init__(self, commands: click.Group) -> None:
        super().__init__(params=commands.params, context_settings=commands.context_settings)
        self.real = commands

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        is_game = args and args[0] not in (*self.real.list_commands(ctx), "help")
        return super().parse_args(ctx, ["play", *args] if is_game else args)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name == "help" or not (command := copy(self.real.get_command(ctx, cmd_name))):
            return None
        command.params = [*map(copy, command.params)]
        for each in command.params:
            if (cmd_name, each.name) == ("replay", "file"):
                each.type = click.Path()
            elif offer := OFFERS.get(each.name or ""):
                each.type = _Offering(offer)
        return command

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        """With no word of help, for which every command would have to be imported."""
        commands = self.real.list_commands(ctx)
        games = _games(ctx, incomplete) if incomplete else ()
        return [
            *_words(commands, incomplete),
            *(each for each in games if each.value.rstrip("/") not in commands),
            *click.Command.shell_complete(self, ctx, incomplete),
        ]


class _Offering(click.types.StringParamType):
    def __init__(self, offer: Offer) -> None:
        self.offer = offer

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        return list({each.value: each for each in self.offer(ctx, incomplete)}.values())


def _words(words: Iterable[str], typed: str) -> Iterator[CompletionItem]:
    """Only those that mean nothing to a shell, since they are put in as they are."""
    return (
        CompletionItem(x) for x in words if x.startswith(typed) and re.fullmatch(r"[\w.,:=-]+", x)
    )


def _games(ctx: click.Context, typed: str) -> Iterator[CompletionItem]:
    """Whatever `files.find` would find, and the folders that may lead to more."""
    folder, start = os.path.split(typed)
    with suppress(OSError, RuntimeError):
        for path in sorted(Path(folder).expanduser().iterdir()):
            is_hidden = path.name.startswith(".") and not start
            if path.name.startswith(start) and path.name.isprintable() and not is_hidden:
                name = typed.removesuffix(start) + path.name
                if os.path.isdir(path):
                    yield CompletionItem(f"{name}/", is_path=True)
                elif files.holds_rules(path):
                    yield CompletionItem(name, is_path=True)
    yield from _words((path.name for path in [*files.own_games(), *bundled()]), typed)


def _model(ctx: click.Context) -> Model | None:
    """While an option still lacks its value, Click leaves the arguments in `args`."""
    from interpreter.model import model_of

    named = [ctx.params.get("file"), *(ctx.params.get("files") or ()), *ctx.args]
    for name in (each for each in named if isinstance(each, str)):
        with suppress(RulesError):
            rules = read_rules(os.path.expanduser(name))
            return model_of(
                rules, [x for x in ctx.params.get("variant") or () if x in rules.variants]
            )
    return None


def _variants(ctx: click.Context, typed: str) -> Iterator[CompletionItem]:
    model = _model(ctx)
    return _words(model.rules.variants if model else (), typed)


def _bots(ctx: click.Context, typed: str) -> Iterator[CompletionItem]:
    from interpreter.play.lineup import bot_names

    model, seated = _model(ctx), typed[: typed.rfind(",") + 1]
    return _words((seated + name for name in bot_names(model.bots if model else ())), typed)


def _sides(ctx: click.Context, typed: str) -> list[CompletionItem]:
    games = _games(ctx, typed) if typed else ()
    return [*_words(["base"], typed), *_variants(ctx, typed), *games]


OFFERS: dict[str, Offer] = {  # by the name of the parameter
    "file": _games,
    "files": _games,
    "game": _games,
    "variant": _variants,
    "bots": _bots,
    "a": _sides,
    "b": _sides,
}
