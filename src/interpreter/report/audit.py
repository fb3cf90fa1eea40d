"""The report of an audit: which guesses about the rulebook change the game."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from interpreter.analysis.estimates import Figures
from interpreter.game import Game
from interpreter.report import effects, numbers
from interpreter.report.blocks import (
    Block,
    Code,
    Document,
    Effects,
    Heading,
    Paragraph,
    Tabular,
    Tone,
    Toned,
)
from interpreter.report.simulation import setting

TONES: dict[str, Tone] = {
    "matters": "bad",
    "inconclusive": "unsure",
    "negligible": "good",
    "untested": "quiet",
}
SHORT = 24  # a longer value is named by its place in the list
MOST_UNCITED = 20


def audit(game: Game, result: Figures) -> Document:
    findings = result.findings
    blocks: list[Block] = []
    if result.problem:
        blocks += [Heading("A fault in the rules as they stand"), Code(result.problem)]
    if findings:
        rows: list[list[str | Toned]] = [
            [each.name, _verdict(each), _gist(each)] for each in findings
        ]
        blocks += [Heading("Ranked by effect"), Tabular(["", "verdict", "largest change"], rows)]
        blocks += [*_chart(findings), *_method(game, result), Heading("One by one")]
        blocks += [block for finding in findings for block in _finding(finding)]
    if result.in_other_variants:
        blocks.append(Heading("In other variants"))
        for each in result.in_other_variants:
            how = f"Audit it with --variant {each.variant}."
            blocks.append(Paragraph(f"{each.name}. {_doubt(each)} {how}"))
    played = f"Up to {setting(game, result, ' of each reading,')}"
    return Document(
        game.name,
        [*blocks, *_gaps(result)],
        _trouble(result) + _answer(findings),
        played if result.games else "No games were needed.",
    )


def _trouble(result: Figures) -> str:
    if result.problem:
        return "Some games ran into a fault in the rules; mend that first. "
    names = [x.name for x in result.findings if any(each.problem for each in x.alternatives)]
    return f"Trying {numbers.listing(names)} ran into a mistake, shown below. " if names else ""


def _answer(findings: Sequence[Figures]) -> str:
    if not findings:
        return "Nothing in these rules is marked `assumed` or `ambiguous`."
    names = {key: [each.name for each in findings if each.verdict == key] for key in TONES}
    matter, total = names["matters"], numbers.counted(len(findings), "open question")
    rest = numbers.listing([f"{len(names[key])} {key}" for key in list(TONES)[1:] if names[key]])
    if not matter:
        return f"Of {total} in these rules, none was found to matter: {rest}."
    verb = "matters" if len(matter) == 1 else "matter"
    answer = f"Of {total} in these rules, {len(matter)} {verb}: {numbers.listing(matter)}."
    return f"{answer} That leaves {rest}." if rest else answer


def _verdict(judged: Figures) -> Toned:
    return Toned(judged.verdict, TONES[judged.verdict])


def _largest(alternative: Figures) -> Figures | None:
    deciding = (each for each in alternative.effects if each.verdict == alternative.verdict)
    return max(deciding, key=lambda each: each.size, default=None)


def _name(finding: Figures, alternative: Figures) -> str:
    if len(alternative.value) <= SHORT and "\n" not in alternative.value:
        return str(alternative.value)
    several = len(finding.alternatives) > 1
    return "alternative" + f" {finding.alternatives.index(alternative) + 1}" * several


def _gist(finding: Figures) -> str | Toned:
    if not finding.alternatives:
        return Toned("no alternative to try", "quiet")
    gravest = finding.alternatives[0]
    if gravest.problem and gravest.games and gravest.verdict != "matters":
        return Toned("some games run into a fault", "bad")
    if gravest.same_rules:
        return "none: the rules come out the same"
    if not (largest := _largest(gravest)):
        return _unjudged(gravest)
    if not largest.size:
        return "none seen"
    return effects.sentence(largest)


def _unjudged(alternative: Figures) -> str:
    if alternative.problem:
        return "it cannot be played"
    return "cannot tell" if alternative.games else "no bot at the table is affected"


def _chart(findings: Sequence[Figures]) -> Iterator[Block]:
    rows: list[tuple[str, Figures, Tone]] = []
    for finding in findings:
        for alternative in finding.alternatives:
            if (largest := _largest(alternative)) and largest.threshold:
                name = f"{finding.name}: {_name(finding, alternative)}"
                difference = effects.scaled(largest.difference, largest.threshold)
                rows.append((name, difference, TONES[alternative.verdict]))
    if rows:
        yield Effects("largest change, in multiples of the threshold (green band)", rows, 1)


def _method(game: Game, result: Figures) -> Iterator[Block]:
    if not result.games:
        return
    points, percent = result.threshold.values()
    note = (
        f"A change matters if it surely exceeds {points:g} point{'s' * (points != 1)} of a share of"
        f" games or {percent:g}% of a mean, and is negligible if every change surely does not. With"
        " 95% confidence, all intervals hold together. The verdicts are for these bots"
    )
    counts = len(game.player_counts) > 1
    note += f" and {game.players} players; try others with --bots and --players." if counts else "."
    tried = [each for finding in result.findings for each in finding.alternatives]
    if not result.problem and any(x.verdict == "inconclusive" and not x.problem for x in tried):
        note += f" More than --games {result.budget} may settle what is inconclusive."
    yield Paragraph(note, quiet=True)


def _doubt(finding: Figures) -> str:
    said = (f"{key.title()}: {finding[key]}" for key in ("assumed", "ambiguous") if finding[key])
    return " ".join(said)


def _finding(finding: Figures) -> Iterator[Block]:
    yield Heading(finding.name, 3, _verdict(finding))
    if doubt := _doubt(finding):
        yield Paragraph(doubt)
    cited = f'Cites "{finding.cite}", at ' if finding.cite else ""
    yield Paragraph(f"{cited}{finding.file}:{finding.line}", quiet=True)
    for each in finding.alternatives:
        name, now = _name(finding, each), finding.value or ""
        short = name == each.value and len(now) <= SHORT
        if not short:
            yield Code(
                f"{'as written:':<15}{_hanging(now)}\n{name + ':':<15}{_hanging(each.value)}"
            )
        if each.problem:
            yield Code(each.problem)
        if each.same_rules:
            yield Paragraph(f"With {name if short else 'this'}, the rules come out the same here.")
        elif each.effects and each.verdict == "negligible" and not each.size:
            games = numbers.counted(each.games, "game")
            yield Paragraph(f"With {name if short else 'this'}, no figure changed in {games}.")
        elif each.effects:
            verdicts = list(map(_verdict, each.effects))
            names = now if short else "as written", name
            yield effects.table(each.effects, names, verdicts, f"{each.games:,} games each")


def _hanging(value: str) -> str:
    return value.replace("\n", "\n" + " " * 15)


def _gaps(result: Figures) -> Iterator[Block]:
    yield Heading("Cited sections with no scenario")
    sections = result.sections_without_scenario
    yield Tabular([""], [[section] for section in sections]) if sections else Paragraph("None.")
    yield Heading("Rules with no citation")
    rows = [[each.path, f"{each.file}:{each.line}"] for each in result.uncited]
    yield Tabular(["", ""], rows[:MOST_UNCITED]) if rows else Paragraph("None.")
    if len(rows) > MOST_UNCITED:
        yield Paragraph(f"And {len(rows) - MOST_UNCITED} more, which --json lists.", quiet=True)
