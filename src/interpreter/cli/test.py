"""`rulesrun test`."""

from __future__ import annotations

import hashlib
import shlex
import tempfile
from pathlib import Path
from typing import Any

import click

from interpreter.cli.options import Shared, say, say_json, shared_options
from interpreter.diagnostics import OptionError, RulesError
from interpreter.play import output, record_files
from interpreter.testing import suite
from interpreter.testing.findings import Finding
from interpreter.wording import Phrases


@click.command("test")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option(
    "--games",
    type=click.IntRange(0),
    metavar="N",
    help="Random games of each variant at each player count; 0 runs only the scenarios.",
)
@click.option(
    "--records",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Where to save the games that go wrong; by default, a new temporary folder.",
)
@click.option(
    "--junit",
    type=click.Path(dir_okay=False, readable=False, path_type=Path),
    metavar="OUT",
    help="Also write the results as JUnit XML, for a CI service.",
)
@shared_options
def command(
    shared: Shared,
    files: tuple[str, ...],
    games: int | None,
    folder: Path | None,
    junit: Path | None,
) -> int:
    """Run rule files' scenarios, then play them at random to find faults and dead rules."""
    results: list[dict[str, Any]] = []
    reports: list[tuple[str, suite.Report | str]] = []
    status = 0
    if junit:
        junit.parent.mkdir(parents=True, exist_ok=True)
        output.check(junit, "test report")
    for file in files:
        rules = None
        try:
            rules = shared.read(file)
            report = suite.run(rules, shared.options, games, shared.seed, shared.bots)
        except OptionError as problem:
            say(f"error: {problem}", err=True)
            reports.append((file, str(problem)))
            status = 2
            continue
        except RulesError as problem:
            mistakes = [*map(Finding, problem.diagnostics)]
            report = suite.Report([suite.Case("load", "load", True, mistakes)])
        reports.append((file, report))
        status = max(status, int(report.failed > 0))
        findings = []
        for finding in report.findings:
            findings.append(finding.to_json())
            if finding.record:
                folder = folder or Path(tempfile.mkdtemp(prefix="rulesrun-"))
                findings[-1]["record"] = path = _save(finding, folder, file)
                finding.details["replay"] = f"rulesrun replay {shlex.quote(path)}"
            if not shared.json:
                say(f"{finding}\n")
        results.append({"file": file, **_counts(report), "findings": findings})
        if not shared.json:
            say(f"{file}: {_summary(report, shared.phrases(rules))}")
    if junit:
        from interpreter.report.junit import as_xml

        output.write(junit, as_xml(reports), "test report")
    if shared.json and status < 2:  # a script must not take a file that was never read as fine
        totals = {key: sum(each[key] for each in results) for key in ("passed", "failed")}
        say_json({**totals, "files": results})
    return status


def _save(finding: Finding, folder: Path, file: str) -> str:
    """Named after its contents, so that it never replaces another record."""
    assert finding.record
    text = record_files.to_json(finding.record)
    path = folder / f"{Path(file).stem}-{hashlib.sha256(text.encode()).hexdigest()[:8]}.json"
    folder.mkdir(parents=True, exist_ok=True)
    output.write(path, text, "record")
    return str(path)


def _counts(report: suite.Report) -> dict[str, int]:
    return {key: getattr(report, key) for key in ("passed", "failed", "scenarios", "games")}


def _summary(report: suite.Report, words: Phrases) -> str:
    if report.failed and not report.scenarios and not report.games:
        return words.phrase("command_not_tested")
    warnings = sum(each.diagnostic.severity == "warning" for each in report.findings)
    return words.phrase("command_tested", **_counts(report), warnings=warnings)
