"""`rulesrun check`."""

from __future__ import annotations

import gc
import os
from pathlib import Path

import click

from interpreter.cli.options import Shared, say, say_json, shared_options
from interpreter.diagnostics import Diagnostic, OptionError, RulesError, in_order
from interpreter.report import workflow
from interpreter.testing import checking


@click.command("check")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--strict", is_flag=True, help="Fail on a warning too.")
@click.option(
    "--github", is_flag=True, help="Print the mistakes as annotations for GitHub Actions."
)
@shared_options
def command(shared: Shared, files: tuple[str, ...], strict: bool, github: bool) -> int:
    """Find every mistake in rule files, in all of their variants."""
    if github and shared.json:
        raise OptionError("--github and --json both want the output; use one of them")
    plain = workflow.inert if github else str
    repository = Path(os.environ.get("GITHUB_WORKSPACE", ""))
    gc.set_threshold(500_000)  # there is little to collect until a file is done
    found: list[Diagnostic] = []
    status = 0
    for file in files:
        rules = None
        try:
            mistakes = checking.mistakes(rules := shared.read(file), shared.options)
        except OptionError as problem:
            say(plain(f"error: {problem}"), err=True)
            status = 2
            continue
        except RulesError as problem:
            mistakes = problem.diagnostics
        found += mistakes
        errors = sum(each.severity == "error" for each in mistakes)
        status = max(status, int(bool(mistakes) if strict else errors > 0))
        if not shared.json:
            for mistake in mistakes:
                say(workflow.annotation(mistake, repository) if github else f"{mistake}\n")
            words, counts = (
                shared.phrases(rules),
                {"errors": errors, "warnings": len(mistakes) - errors},
            )
            summary = ", ".join(words.phrase(f"command_{k}", n=n) for k, n in counts.items() if n)
            say(plain(f"{file}: {summary or words.phrase('command_fine')}"))
    if shared.json and status < 2:  # a script must not take a file that was never read as fine
        say_json({"diagnostics": [each.to_json() for each in in_order(found)]})
    return status
