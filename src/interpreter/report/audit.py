"""The report of an audit: which guesses about the rulebook change the game."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from interpreter.analysis.audit.answer import (
    Alternative,
    Assumption,
    Audit,
    Finding,
    JudgedEffect,
    Verdict,
)
from interpreter.game import Game
from interpreter.report import blocks as b
from interpreter.report import effects
from interpreter.report.sentences import listing, paragraph, say
from interpreter.report.simulation import setting

TONES: dict[Verdict, b.Tone] = {
    "matters": "bad",
    "inconclusive": "unsure",
    "negligible": "good",
    "untested": "quiet",
}
SHORT = 24  # a longer value is named by its place in the list
MARGIN = 15  # columns before a value that is shown in full
MOST_UNCITED = 20


def audit(game: Game, result: Audit) -> b.Document:
    how = setting("audited", game, result) if result.games else say("no_games_needed")
    answer = paragraph([_trouble(result), *_answer(result.findings)])
    return b.Document(game.name, [*_blocks(game, result), *_gaps(result)], answer, how)


def _blocks(game: Game, result: Audit) -> Iterator[b.Block]:
    if result.problem:
        yield from (b.Heading(say("fault_as_written")), b.Code(result.problem))
    if findings := result.findings:
        rows = [(each.name, _verdict(each), _gist(each)) for each in findings]
        yield b.Heading(say("ranked"))
        yield b.Tabular(["", say("verdict"), say("largest_change")], rows)
        yield from _chart(findings)
        if result.games:
            yield b.Paragraph(paragraph(_method(game, result)), quiet=True)
        yield b.Heading(say("one_by_one"))
        yield from (block for finding in findings for block in _finding(finding))
    if result.in_other_variants:
        yield b.Heading(say("other_variants"))
    for each in result.in_other_variants:
        yield b.Paragraph(say("in_variant", name=each.name, why=_why(each), variant=each.variant))


def _trouble(result: Audit) -> str:
    if result.problem:
        return say("mend_fault_first")
    names = [x.name for x in result.findings if any(each.problem for each in x.alternatives)]
    return say("tried_mistake", names=listing(names)) if names else ""


def _answer(findings: Sequence[Finding]) -> Iterator[str]:
    names = {key: [each.name for each in findings if each.verdict == key] for key in TONES}
    matter, total = names.pop("matters"), len(findings)
    rest = listing([f"{len(each)} {say(key)}" for key, each in names.items() if each])
    if not matter:
        yield say("none_matters", total=total, rest=rest) if findings else say("nothing_assumed")
        return
    yield say("some_matter", total=total, n=len(matter), names=listing(matter))
    if rest:
        yield say("that_leaves", rest=rest)


def _verdict(judged: Finding | JudgedEffect) -> b.Toned:
    return b.Toned(say(judged.verdict), TONES[judged.verdict])


def _largest(alternative: Alternative) -> JudgedEffect | None:
    deciding = (each for each in alternative.effects if each.verdict == alternative.verdict)
    return max(deciding, key=lambda each: each.size, default=None)


def _name(finding: Finding, alternative: Alternative) -> str:
    if len(alternative.value) <= SHORT and "\n" not in alternative.value:
        return alternative.value
    number = finding.alternatives.index(alternative) + 1
    return say("alternative", n=number, among=len(finding.alternatives))


def _gist(finding: Finding) -> str | b.Toned:
    if not finding.alternatives:
        return b.Toned(say("no_alternative"), "quiet")
    gravest = finding.alternatives[0]
    if gravest.problem and gravest.games and gravest.verdict != "matters":
        return b.Toned(say("some_games_fault"), "bad")
    if gravest.same_rules:
        return say("none_same_rules")
    if largest := _largest(gravest):
        return effects.movement(largest) if largest.size else say("none_seen")
    if gravest.problem:
        return say("unplayable")
    return say("cannot_tell" if gravest.games else "no_bot_affected")


def _chart(findings: Sequence[Finding]) -> Iterator[b.Block]:
    bars = []
    for finding in findings:
        for each in finding.alternatives:
            if (largest := _largest(each)) and largest.threshold:
                name = b.Toned(f"{finding.name}: {_name(finding, each)}", TONES[each.verdict])
                bars.append((name, largest.difference.scaled(largest.threshold)))
    if bars:
        yield b.Effects(say("change_in_thresholds"), bars, 1)


def _method(game: Game, result: Audit) -> Iterator[str]:
    points, percent = result.threshold.points, result.threshold.percent
    yield say("method", n=points, points=f"{points:g}", percent=f"{percent:g}")
    yield say("for_players" if len(game.player_counts) > 1 else "for_bots", players=game.players)
    unsettled = (x.verdict == "inconclusive" and not x.problem for x in result.alternatives)
    if not result.problem and any(unsettled):
        yield say("more_games_may_settle", budget=result.budget)


def _why(assumption: Assumption) -> str:
    notes = {"assumed": assumption.assumed, "ambiguous": assumption.ambiguous}
    return paragraph(say(key, note=note) for key, note in notes.items() if note)


def _finding(finding: Finding) -> Iterator[b.Block]:
    yield b.Heading(finding.name, 3, _verdict(finding))
    if why := _why(finding):
        yield b.Paragraph(why)
    place, now = f"{finding.file}:{finding.line}", finding.value or ""
    cited = say("cites", cite=finding.cite, place=place) if finding.cite else place
    yield b.Paragraph(cited, quiet=True)
    for each in finding.alternatives:
        name = _name(finding, each)
        short = name == each.value and len(now) <= SHORT
        if not short:
            yield b.Code(f"{_hanging(say('as_written'), now)}\n{_hanging(name, each.value)}")
        if each.problem:
            yield b.Code(each.problem)
        if each.same_rules:
            yield b.Paragraph(say("same_rules_with", name=name, named=short))
        elif each.effects and each.verdict == "negligible" and not each.size:
            yield b.Paragraph(say("unchanged_with", name=name, named=short, games=each.games))
        elif each.effects:
            names, verdicts = (
                (now if short else say("as_written"), name),
                map(_verdict, each.effects),
            )
            yield effects.table(each.effects, names, [*verdicts], say("games_each", n=each.games))


def _hanging(label: str, value: str) -> str:
    return f"{label}:".ljust(MARGIN) + value.replace("\n", "\n" + " " * MARGIN)


def _gaps(result: Audit) -> Iterator[b.Block]:
    yield b.Heading(say("sections_without_scenario"))
    rows = [[section] for section in result.sections_without_scenario]
    yield b.Tabular([""], rows) if rows else b.Paragraph(say("none"))
    yield b.Heading(say("uncited"))
    rows = [[each.path, f"{each.file}:{each.line}"] for each in result.uncited]
    yield b.Tabular(["", ""], rows[:MOST_UNCITED]) if rows else b.Paragraph(say("none"))
    if len(rows) > MOST_UNCITED:
        yield b.Paragraph(say("json_has_more", n=len(rows) - MOST_UNCITED), quiet=True)
