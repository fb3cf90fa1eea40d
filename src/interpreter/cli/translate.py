"""`rulesrun translate`."""

from __future__ import annotations

import re

import click

from interpreter.cli.options import Shared, say, say_json, shared_options
from interpreter.diagnostics import OptionError
from interpreter.play import output
from interpreter.read.catalogues import CODE
from interpreter.testing import checking
from interpreter.translation import update
from interpreter.wording import locales

LISTED = 10  # of the messages that are missing, and of those that are stale


@click.command("translate")
@click.argument("file")
@click.option("--check", is_flag=True, help="Write nothing, and fail if work is left to do.")
@shared_options
def command(shared: Shared, file: str, check: bool) -> int:
    """Write or update a game's PO catalogue for the language of --lang."""
    language = shared.options.language or ""
    if not re.fullmatch(CODE, language):
        raise OptionError("name the language by its code, as in --lang cs or --lang pt-BR")
    if not locales.known_locale(language):
        meant = locales.spoken_in(language)
        hint = f"; did you mean `{meant}`, for {locales.language_name(meant)}?" if meant else ""
        say(f"note: CLDR has no language `{language}`, so plurals are as in English{hint}", True)
    rules = shared.read(file)
    result = update(rules, language, shared.options)
    if not check:
        output.write(result.path, result.text, "catalogue")
        rules = shared.read(file)
    warnings = checking.translation_mistakes(rules, shared.options, language)
    if shared.json:
        left = {"missing": result.missing, "stale": result.stale}
        counts = {"total": result.total, **{key: len(each) for key, each in left.items()}}
        diagnostics = [each.to_json() for each in warnings]
        say_json({"file": str(result.path), **counts, "contexts": left, "diagnostics": diagnostics})
    else:
        words = shared.phrases(rules)
        for each in warnings:
            say(f"{each}\n")
        for key, contexts in (("stale", result.stale), ("missing", result.missing)):
            if contexts and (check or key == "stale"):
                shown = ", ".join(contexts[:LISTED]) + (", ..." if contexts[LISTED:] else "")
                say(words.phrase(f"command_{key}", messages=shown))
        counts = {"total": result.total, "missing": len(result.missing), "stale": len(result.stale)}
        if not check:
            say(words.phrase("command_wrote", file=result.path))
        say(words.phrase("command_translated", language=locales.language_name(language), **counts))
    return int(check and bool(result.missing or result.stale))
