"""All the tests of one rule file: its scenarios, then random play, then what never ran."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil
from time import perf_counter
from typing import Literal

from interpreter.check import noting
from interpreter.diagnostics import Diagnostic, OptionError, RulesError
from interpreter.game import Game, Options
from interpreter.model import model_of
from interpreter.model.sections import Scenario
from interpreter.read import RuleFile
from interpreter.testing import checking, checks, survey
from interpreter.testing.coverage import Coverage
from interpreter.testing.findings import Finding
from interpreter.testing.playouts import Playouts
from interpreter.testing.scenarios import Setting, by_setting, is_inherited

USUAL_SEED = 1
USUAL_GAMES = 100  # of each configuration, unless these use up
USUAL_MOVES = 4_000  # its even share of so many moves
FEW_GAMES = 20  # in all; with fewer, a rule that never ran may only have been unlucky


@dataclass
class Case:
    """One scenario, or the random play of one variant at one number of players.

    A file that does not `load` has that as its only case.
    """

    kind: Literal["scenarios", "random", "load"]
    name: str
    failed: bool
    findings: list[Finding] = field(default_factory=list)
    seconds: float = 0


@dataclass
class Report:
    cases: list[Case] = field(default_factory=list)
    games: int = 0
    gaps: list[Finding] = field(default_factory=list)  # the rules that never ran

    @property
    def passed(self) -> int:
        return len(self.cases) - self.failed

    @property
    def failed(self) -> int:
        return sum(case.failed for case in self.cases)

    @property
    def scenarios(self) -> int:
        return sum(case.kind == "scenarios" for case in self.cases)

    @property
    def findings(self) -> list[Finding]:
        return [*(each for case in self.cases for each in case.findings), *self.gaps]


def run(
    rules: RuleFile,
    options: Options,
    games: int | None = None,
    seed: int | None = None,
    bots: Sequence[str] | None = None,
) -> Report:
    """Raises `RulesError` if the file has mistakes. With no `games`, plays a quick share."""
    report, coverage = Report(), Coverage()
    try:
        with noting(coverage.marks):
            played = _load(rules, options)
            _scenarios(rules, options, report, coverage)
    except OptionError:
        raise
    except RulesError as problem:
        raise RulesError(*problem.diagnostics, *checking.mistakes(rules, options)) from None
    if games == 0:
        return report
    known: set[object] = set()
    for game in played:
        started = perf_counter()
        playouts = Playouts(game, USUAL_SEED if seed is None else seed, coverage, known)
        with noting(coverage.marks):  # a game is loaded again for its bots
            moves = None if games else USUAL_MOVES // len(played)
            playouts.run(games or USUAL_GAMES, moves, bots, ceil(FEW_GAMES / len(played)))
        report.games += playouts.games
        name = " ".join([*_flags(game.options.variants), f"--players {game.players}"])
        seconds = perf_counter() - started
        report.cases.append(Case("random", name, playouts.failed, playouts.findings, seconds))
        if playouts.endless:  # each further one would take as long, to say the same
            break
    if not report.failed:  # a fault cuts games short, and so leaves gaps that mean nothing
        gaps = coverage.gaps([game.model for game in played])
        if gaps and not games and report.games < FEW_GAMES:
            gaps = [_too_few(report.games, gaps)]
        report.gaps += map(Finding, gaps)
    return report


def _too_few(games: int, gaps: list[Diagnostic]) -> Diagnostic:
    played = "1 game is" if games == 1 else f"{games} games are"
    others = f" and {len(gaps) - 1} more" * (len(gaps) > 1)
    message = f"{played} too few to tell whether this rule{others} can ever run"
    hint = f"this game is long; `--games {USUAL_GAMES}` plays more, and lists what never ran"
    return gaps[0]._replace(message=message, hint=hint)


def _flags(variants: Sequence[str]) -> list[str]:
    return [f"--variant {name}" for name in variants]


def _load(rules: RuleFile, options: Options) -> list[Game]:
    games, refusals = [], []
    for _, each in survey.configurations(rules, options):
        try:
            games.append(Game(rules, each))
        except OptionError as refusal:  # a variant may lack what the command line asks for
            refusals.append(refusal)
    if not games:
        raise refusals[0]
    return games


def _scenarios(rules: RuleFile, options: Options, report: Report, coverage: Coverage) -> None:
    def run_group(group: list[Scenario]) -> None:
        try:
            game = checking.load_group(rules, options, group)
        except RulesError as problem:
            if not any(is_inherited(scenario, rules) for scenario in group):
                raise
            if len(group) == 1:  # it speaks of something that this edition has changed
                note(group[0], [*map(Finding, problem.diagnostics)])
            for scenario in group if group[1:] else ():
                run_group([scenario])
            return
        for scenario in group:
            started = perf_counter()
            findings = checks.run(game, scenario, coverage.trace)
            note(scenario, findings, perf_counter() - started)

    def note(scenario: Scenario, findings: list[Finding], seconds: float = 0) -> None:
        for finding in findings:
            finding.details = {"scenario": scenario.name.value, **finding.details}
        if findings and is_inherited(scenario, rules):
            hint = (
                f"{rules.sources[0].name} inherits this scenario; if it is meant to differ, give"
                " it one of the same name, or list `scenarios.NAME` under `remove`"
            )
            for finding in findings:  # its own hint supposes that the scenario is miswritten
                said = hint if finding is findings[-1] else ""
                finding.diagnostic = finding.diagnostic._replace(hint=said)
        name = " ".join([scenario.name.value, *_flags(Setting.of(scenario).variants)])
        report.cases.append(Case("scenarios", name, bool(findings), findings, seconds))

    for setting, group in by_setting(model_of(rules, limits=options.limits).scenarios).items():
        if set(options.variants) <= set(setting.variants):
            run_group(group)
