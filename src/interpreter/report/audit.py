"""The report of an audit: which guesses about the rulebook change the game."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from interpreter.analysis.audit.answer import (
    Alternative,
    Assumption,
    Audit,
    Declared,
    Finding,
    JudgedEffect,
    Verdict,
)
from interpreter.game import Game
from interpreter.report import blocks as b
from interpreter.report import contrast, effects, numbers, subjects
from interpreter.report.paths import shortened
from interpreter.report.sentences import more_in_json, paragraph, say, typed
from interpreter.report.sides import beside
from interpreter.report.simulation import conditions
from interpreter.wording import Words

TONES: dict[Verdict, b.Tone] = {
    "matters": "bad",
    "inconclusive": "unsure",
    "negligible": "good",
    "untested": "quiet",
}
SHORT = 24  # a longer value is named by its place in the list
MOST_UNCITED = 20


def audit(game: Game, result: Audit) -> b.Document:
    words, how = game.words, say(game.words, "no_games_needed")
    if result.games:
        played = say(words, "audited", games=result.games, seed=str(result.seed))
        how = paragraph([played, *conditions(game, result.bots)])
    if lost := result.lost_searches:
        how = paragraph([how, words.phrase("search_lost", lost=lost, searches=result.searches)])
    answer = paragraph([_trouble(words, result), *_answer(words, result.findings)])
    blocks = [*_blocks(game, result), *_gaps(game, result)]
    return b.Document(game.name, blocks, answer, how, words=words)


def _blocks(game: Game, result: Audit) -> Iterator[b.Block]:
    words = game.words
    if result.problem:
        yield b.Heading(say(words, "fault_as_written"))
        yield b.Code(shortened(result.problem, game))
    if findings := result.findings:
        asked = (paragraph([_question(words, x), _choice(game, x)]) for x in findings)
        rows = [
            (words.number(n), question, _verdict(words, each), _gist(words, each))
            for n, (question, each) in enumerate(zip(asked, findings, strict=True), 1)
        ]
        header = ["", *(say(words, key) for key in ("question", "verdict", "largest_change"))]
        yield from (b.Heading(say(words, "ranked")), b.Tabular(header, rows, "r"))
        yield from _chart(words, findings)
        if result.games:
            yield b.Paragraph(paragraph(_method(game, result)), quiet=True)
        yield b.Heading(say(words, "one_by_one"))
        yield from (block for n, x in enumerate(findings, 1) for block in _finding(game, n, x))
    if result.in_other_variants:
        yield b.Heading(say(words, "other_variants"))
    for each in result.in_other_variants:
        how = say(words, "audit_variant", option=typed(f"--variant {each.variant}"))
        yield b.Entry(words.name(each.variant))
        yield b.Paragraph(paragraph([_why(words, each) or _question(words, each), how]))


def _trouble(words: Words, result: Audit) -> str:
    if result.problem:
        return say(words, "mend_fault_first")
    numbered = enumerate(result.findings, 1)
    wrong = [words.number(n) for n, x in numbered if any(each.problem for each in x.alternatives)]
    if not wrong:
        return ""
    return say(words, "tried_mistake", count=len(wrong), numbers=words.listing(wrong))


def _answer(words: Words, findings: Sequence[Finding]) -> Iterator[str]:
    counts = {key: sum(each.verdict == key for each in findings) for key in TONES}
    if matter := counts.pop("matters"):
        yield say(words, "some_matter", total=len(findings), count=matter)
    else:
        yield say(words, "none_matters" if findings else "nothing_assumed", total=len(findings))
    yield from (say(words, f"count_{key}", count=n) for key, n in counts.items() if n)


def _topic(words: Words, assumption: Assumption) -> str:
    """A parameter's `about` says what is to be settled. Any other describes more than the doubt."""
    declared = assumption.declaration
    about = subjects.sentence(words, declared) if "parameters" in declared.path else ""
    return about or subjects.subject(words, declared.path)


def _question(words: Words, assumption: Assumption) -> str:
    declared = assumption.declaration
    own = subjects.sentence(words, declared)
    doubt = " ".join((assumption.ambiguous or assumption.assumed or "").split())
    if own and "parameters" in declared.path:
        return paragraph([own, doubt])
    subject = subjects.subject(words, declared.path)
    key = "question_with_doubt" if doubt or own else "question_bare"
    return say(words, key, subject=subject, doubt=doubt or own)


def _choice(game: Game, finding: Finding) -> str:
    """Asks which value is right if each takes only a word or two, and else if the rule is."""
    words = game.words
    values = [_short(x, finding) for x in (game, *(each.game for each in finding.alternatives))]
    if len(values) < 2 or not all(values):
        return "" if _question(words, finding).endswith("?") else say(words, "rule_is_right")
    present, *others = (say(words, "quoted", text=value) for value in values)
    return say(words, "which_value", present=present, others=words.listing(others, "or"))


def _verdict(words: Words, judged: Finding | JudgedEffect) -> b.Toned:
    return b.Toned(say(words, judged.verdict), TONES[judged.verdict])


def _largest(alternative: Alternative) -> JudgedEffect | None:
    deciding = (each for each in alternative.effects if each.verdict == alternative.verdict)
    return max(deciding, key=lambda each: each.size, default=None)


def _short(game: Game | None, finding: Finding) -> str:
    """The value that a parameter has in this game, if it takes only a word or two."""
    is_parameter = finding.declaration.path == ("parameters", finding.name)
    value = subjects.setting(game, finding.name) if game and is_parameter else ""
    return value if len(value) <= SHORT else ""


def _name(words: Words, finding: Finding, alternative: Alternative) -> str:
    if value := _short(alternative.game, finding):
        return say(words, "other_reading_is", value=value)
    if len(finding.alternatives) == 1:
        return say(words, "other_reading")
    return say(words, "other_reading_n", number=finding.alternatives.index(alternative) + 1)


def _gist(words: Words, finding: Finding) -> str | b.Toned:
    if not finding.alternatives:
        return b.Toned(say(words, "no_alternative"), "quiet")
    gravest = finding.alternatives[0]
    if gravest.problem and gravest.games and gravest.verdict != "matters":
        return b.Toned(say(words, "some_games_fault"), "bad")
    if gravest.same_rules:
        return say(words, "none_same_rules")
    if largest := _largest(gravest):
        return effects.movement(words, largest) if largest.size else say(words, "none_seen")
    if gravest.problem:
        return say(words, "unplayable")
    return say(words, "cannot_tell" if gravest.games else "no_bot_affected")


def _numbered(words: Words, number: int, finding: Finding) -> str:
    return say(words, "numbered", number=number, text=_topic(words, finding))


def _chart(words: Words, findings: Sequence[Finding]) -> Iterator[b.Block]:
    shifts = []
    for number, finding in enumerate(findings, 1):
        for each in finding.alternatives:
            if (largest := _largest(each)) and largest.threshold and largest.size:
                figure = say(
                    words,
                    "shift",
                    reading=_name(words, finding, each),
                    label=largest.quantity.label(words),
                    change=effects.change(words, largest),
                )
                difference = largest.difference.scaled(largest.threshold)
                label = _numbered(words, number, finding)
                shifts.append(b.Shift(label, figure, _verdict(words, largest), difference))
    if shifts:
        yield b.Effects(say(words, "shifts"), shifts, say(words, "too_small"))


def _method(game: Game, result: Audit) -> Iterator[str]:
    words, least = game.words, result.threshold
    points, percent = (numbers.short(words, each) for each in (least.points, least.percent))
    count = least.points if least.points % 1 else int(least.points)
    yield say(words, "method", count=count, points=points, percent=percent)
    yield say(words, "intervals_hold")
    if len(game.player_counts) > 1:
        options = words.listing([typed("--bots"), typed("--players")])
        yield say(words, "for_players", players=game.players, options=options)
    else:
        yield say(words, "for_bots")
    unsettled = (x.verdict == "inconclusive" and not x.problem for x in result.alternatives)
    if not result.problem and any(unsettled):
        yield say(words, "more_games_may_settle", option=typed(f"--games {2 * result.budget}"))


def _why(words: Words, assumption: Assumption) -> str:
    notes = {"assumed": assumption.assumed, "ambiguous": assumption.ambiguous}
    return paragraph(say(words, key, note=" ".join(x.split())) for key, x in notes.items() if x)


def _place(game: Game, declared: Declared) -> str:
    return shortened(f"{declared.file}:{declared.line}", game)


def _finding(game: Game, number: int, finding: Finding) -> Iterator[b.Block]:
    words = game.words
    yield b.Heading(_numbered(words, number, finding), 3, _verdict(words, finding))
    if why := _why(words, finding):
        yield b.Paragraph(why)
    cites = say(words, "cites", heading=words.heading(finding.cite)) if finding.cite else ""
    yield b.Paragraph(paragraph([cites, typed(_place(game, finding))]), quiet=True)
    for each in finding.alternatives:
        yield from _alternative(game, finding, each)


def _alternative(game: Game, finding: Finding, other: Alternative) -> Iterator[b.Block]:
    words, now = game.words, _short(game, finding)
    present = say(words, "present_rule_is", value=now) if now else say(words, "present_rule")
    names = present, _name(words, finding, other)
    is_tabled = other.effects and (other.verdict != "negligible" or other.size)
    if not (now and _short(other.game, finding)):
        said = other.game and contrast.in_words((game, other.game), finding.declaration.path)
        code = contrast.in_code(finding.value or "", other.value)
        yield beside(names, said or ([b.Code(each)] for each in code))
    elif not is_tabled:
        yield b.Paragraph(say(words, "instead_of", other=_short(other.game, finding), present=now))
    if other.problem:
        yield b.Code(shortened(other.problem, game))
    if other.same_rules:
        yield b.Paragraph(say(words, "same_rules_with"))
    elif is_tabled:
        verdicts = [_verdict(words, each) for each in other.effects]
        games = say(words, "games_each", games=other.games)
        yield effects.table(words, other.effects, names, verdicts, games)
    elif other.effects:
        yield b.Paragraph(say(words, "unchanged_with", games=other.games))


def _gaps(game: Game, result: Audit) -> Iterator[b.Block]:
    words, none = game.words, b.Paragraph(say(game.words, "none"))
    yield b.Heading(say(words, "sections_without_scenario"))
    sections = [(0, words.heading(section)) for section in result.sections_without_scenario]
    yield b.Bullets(sections) if sections else none
    yield b.Heading(say(words, "uncited"))
    rows: list[list[str | b.Toned]] = [
        [subjects.subject(words, each.declaration.path), b.Toned(_place(game, each), "typed")]
        for each in result.uncited
    ]
    yield b.Tabular(["", ""], rows[:MOST_UNCITED]) if rows else none
    if len(rows) > MOST_UNCITED:
        yield b.Paragraph(more_in_json(words, len(rows) - MOST_UNCITED), quiet=True)
