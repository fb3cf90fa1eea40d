"""`rulesrun audit`."""

from __future__ import annotations

from pathlib import Path

import click

from interpreter.analysis.audit import BUDGET, Threshold, audit
from interpreter.analysis.workers import Plan
from interpreter.cli.options import Shared
from interpreter.cli.reports import check_outputs, deliver, plan_options, playing
from interpreter.diagnostics import OptionError
from interpreter.report import audit as reports

USUAL = Threshold()


@click.command("audit", context_settings={"show_default": True})
@click.argument("file")
@click.option(
    "--points", type=float, default=USUAL.points, help="A win rate's least change that matters."
)
@click.option(
    "--percent", type=float, default=USUAL.percent, help="A mean's least change that matters."
)
@plan_options("The most games to play of each alternative.", BUDGET, rotate=False)
def command(
    shared: Shared, plan: Plan, file: str, points: float, percent: float, html: Path | None
) -> int:
    """Try the alternatives to all that is assumed or ambiguous, and rank them by effect."""
    if not (0.001 <= points <= 100 and 0.001 <= percent <= 100):
        raise OptionError("--points and --percent each take a number from 0.001 to 100")
    game = shared.load(file)
    check_outputs(html)
    with playing(game.words, "trying") as progress:
        result = audit(game, plan, Threshold(points, percent), progress)
    deliver(shared, result, reports.audit(game, result), html)
    return int(bool(result.problem) or any(each.problem for each in result.alternatives))
