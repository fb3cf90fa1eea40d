"""Says how two games' rules differ: first in their authors' sentences, and later as written."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from interpreter.analysis.diff import Diff
from interpreter.analysis.diff.changes import Change, Stated
from interpreter.explain import retold
from interpreter.game import Game
from interpreter.model import declarations as d
from interpreter.report import blocks as b
from interpreter.report import contrast, subjects
from interpreter.report.sentences import more_in_json, paragraph, say
from interpreter.report.sides import Sides

LEADING = 4  # changes that open the report
LISTED = 8  # changes of wording; --json has them all
NOT_PLAYED = ("view", "events", "measures", "invariants", "bots")


def ranked(sides: Sides, changes: Sequence[Change]) -> list[Change]:
    """Those come first that their authors explain, and those last that no rulebook has.

    The parts of a move or a bot that only one side has are no changes of their own.
    """
    wholes = {x.path for x in changes if len(x.path) == 2 and not (x.a and x.b)}
    changes = [x for x in changes if len(x.path) <= 2 or x.path[:2] not in wholes]
    return sorted(changes, key=lambda x: (x.path[0] in NOT_PLAYED, not _explained(sides, x)))


def _sentences(sides: Sides, change: Change) -> list[str]:
    found = ((game, game.model.by_path.get(change.path)) for game in sides.games)
    return [subjects.sentence(game.words, each) if each else "" for game, each in found]


def _alike(sides: Sides, change: Change) -> bool:
    """Whether both say the same, though perhaps only one of them in the report's language."""
    one, other = _sentences(sides, change)
    if all(sides.words.language in game.words.languages for game in sides.games):
        return one == other
    declared = [game.model.by_path.get(change.path) for game in sides.games]
    first, second = (x and (x.about, isinstance(x, d.Rule) and x.because) for x in declared)
    return one == other or first == second


def _explained(sides: Sides, change: Change) -> bool:
    """Whether the sides' own sentences tell the difference."""
    pairs = zip(_sentences(sides, change), (change.a, change.b), strict=True)
    return all(said or not stated for said, stated in pairs) and not _alike(sides, change)


def _code(change: Change) -> list[str]:
    if change.a and change.b:
        return [*contrast.in_code(change.a.text, change.b.text)]
    return [side.text if side else "" for side in (change.a, change.b)]


def in_words(sides: Sides, change: Change, same_layouts: bool) -> Iterator[b.Block]:
    words, said = sides.words, _sentences(sides, change)
    is_same = change.is_constraint and same_layouts
    badge = b.Toned(say(words, "equivalent"), "good") if is_same else None
    yield b.Heading(subjects.subject(words, change.path), 3, badge)
    is_attribute = contrast.is_attribute(sides.games, change.path)
    is_value = is_attribute or change.path[0] in ("parameters", "players")
    explained = _explained(sides, change)
    if all(said) and _alike(sides, change):
        shared, said = said[sides.games.index(sides.speaker)], ["", ""]
        yield b.Paragraph(shared if is_value else say(words, "both_say", sentence=shared))
    elif not explained and not is_value and change.a and change.b:
        silent = sides.names[bool(said[0])]
        yield b.Paragraph(say(words, "one_silent" if any(said) else "both_silent", name=silent))
    is_enough = explained and not is_value
    plain = None if is_enough else contrast.in_words(sides.named_alike, change.path)
    columns: list[list[b.Block]] = []
    for side, (stated, own) in enumerate(zip((change.a, change.b), said, strict=True)):
        column: list[b.Block] = [b.Paragraph(say(words, "quoted", text=own))] if own else []
        if not stated:
            column.append(b.Paragraph(say(words, "lacks_rule")))
        elif plain and plain[side]:
            column += plain[side]
        elif not explained:
            column.append(b.Code(_code(change)[side]))
        columns.append(column)
    yield sides.beside(columns)


def opening(sides: Sides, found: Diff) -> Iterator[b.Block]:
    changes = ranked(sides, found.rules)
    if not all(_explained(sides, change) for change in changes):
        yield from map(b.Paragraph, _variants(sides))
    for change in changes[:LEADING]:
        yield from in_words(sides, change, found.setups.equal)
    if len(changes) > LEADING:
        yield b.Paragraph(say(sides.words, "more_changes", count=len(changes) - LEADING))


def _variants(sides: Sides) -> Iterator[str]:
    """What each variant says of itself, if only one side has it."""
    for game, other in (sides.games, sides.games[::-1]):
        for name in (x for x in game.options.variants if x not in other.options.variants):
            if about := subjects.sentence(game.words, game.model.variants[name]):
                yield say(sides.words, "side_says", name=game.words.name(name), sentence=about)


def summary(sides: Sides, found: Diff) -> str:
    """The sides' own sentences of the opening, as running text."""
    changes = (x for x in ranked(sides, found.rules)[:LEADING] if _explained(sides, x))
    said = (pair for x in changes for pair in zip(sides.names, _sentences(sides, x), strict=True))
    return paragraph(say(sides.words, "side_says", name=n, sentence=x) for n, x in said if x)


def as_written(sides: Sides, found: Diff) -> Iterator[b.Block]:
    words, changes = sides.words, ranked(sides, found.rules)
    if changes[LEADING:]:
        yield b.Heading(say(words, "further_changes"))
    for change in changes[LEADING:]:
        yield from in_words(sides, change, found.setups.equal)
    if changes:
        yield b.Heading(say(words, "rules_as_written"))
    for change in changes:
        yield b.Heading(subjects.subject(words, change.path), 3)
        each = zip(sides.games, (change.a, change.b), _code(change), strict=True)
        yield sides.beside([*_source(sides, change, *side)] for side in each)
    wording = [each for each in found.wording if not _belongs(each, changes)]
    if wording:
        yield b.Heading(say(words, "wording_changes"))
        absent = b.Toned(say(words, "absent"), "quiet")
        rows = [
            [b.Toned(each.name, "typed"), *(x.text if x else absent for x in (each.a, each.b))]
            for each in wording[:LISTED]
        ]
        yield b.Tabular(["", *sides.names], rows)
    if len(wording) > LISTED:
        yield b.Paragraph(more_in_json(words, len(wording) - LISTED))


def _source(
    sides: Sides, change: Change, game: Game, stated: Stated | None, code: str
) -> Iterator[b.Block]:
    words, declared = sides.words, game.model.by_path.get(change.path)
    if not stated:
        yield b.Paragraph(say(words, "lacks_rule"))
        return
    if _explained(sides, change) and (said := retold(game, change.path)):
        yield b.Paragraph(said)
    yield b.Code(f"# {sides.shortened(stated.place)}, {change.name}\n{code}")
    notes = [say(words, "cites", heading=game.words.heading(stated.cite))] if stated.cite else []
    for key in ("assumed", "ambiguous"):
        if declared and (note := game.words.note(declared, key)):
            notes.append(say(words, key, note=" ".join(note.split())))
    if notes:
        yield b.Paragraph(paragraph(notes), quiet=True)


def _belongs(wording: Change, rules: Sequence[Change]) -> bool:
    """Whether it is a reason, note or alternative of a changed rule, or a translation of one."""
    match wording.path:
        case ("words", _, "because" | "notes", name, *_):
            return any(rule.path[-1] == name.rpartition(".")[2] for rule in rules)
        case (*owner, "because" | "assumed" | "ambiguous" | "try"):
            return any(rule.path == tuple(owner) for rule in rules)
    return False
