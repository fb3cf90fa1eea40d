"""Shows what differs between two versions of one declaration, as plainly as there is a way to."""

from __future__ import annotations

from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from textwrap import dedent

from interpreter.explain import Entry, pieces, retold, rules_sheet
from interpreter.game import Game
from interpreter.model.declarations import Address
from interpreter.report import blocks as b
from interpreter.report.sentences import paragraph, say
from interpreter.report.subjects import setting
from interpreter.scene.faces import UNKNOWN, Faces

MOST_ITEMS = 8


def in_words(games: Sequence[Game], path: Address) -> list[list[b.Block]] | None:
    """For each of two games, without code. None if that would not show a difference."""
    first, second = games
    said = _sentence(first, second, path), _sentence(second, first, path)
    if said[0] != said[1]:
        return [[b.Paragraph(each)] if each else [] for each in said]
    one, other = (_steps(game, path) for game in games)
    if one == other:
        return None
    codes = SequenceMatcher(None, one, other, autojunk=False).get_opcodes()
    changed = [code for code in codes if code[0] != "equal"]
    return [
        _points(first, one, {at for _, start, end, _, _ in changed for at in range(start, end)}),
        _points(second, other, {at for *_, start, end in changed for at in range(start, end)}),
    ]


def _sentence(game: Game, other: Game, path: Address) -> str:
    words = game.words
    match path:
        case ("players",):
            return words.listing([*map(words.number, game.player_counts)], "or")
        case ("parameters", name) if name in game.parameters:
            return setting(game, name)
        case ("components", name, item, attribute) if is_attribute((game, other), path):
            return _carried(game, name, item, attribute)
        case ("components", name) if items := game.program.components.get(name):
            others = other.program.components.get(name)
            own = [at for item, at in items.index.items() if not others or item not in others.index]
            count = say(words, "n_items", count=len(items.index))
            if not 0 < len(own) <= MOST_ITEMS:
                return count
            return paragraph([count, say(words, "only_items", items=words.value(items, own))])
    return retold(game, path)


def is_attribute(games: Sequence[Game], path: Address) -> bool:
    """Of one item. Its steps lie at such paths too, but are declarations."""
    return path[:1] == ("components",) and not any(path in game.model.by_path for game in games)


def _carried(game: Game, component: str, item: str, attribute: str) -> str:
    """Empty if only its code can say what it is."""
    items = game.program.components[component]
    if attribute in items.attributes:
        kind, table = items.attributes[attribute]
        return game.words.value(kind, table[items.index[item]])
    said = Faces(game).said(items, attribute, items.index[item]) or ""
    return "" if UNKNOWN in said else said


@lru_cache(maxsize=2)
def _entries(game: Game) -> dict[Address | None, Entry]:
    sections = rules_sheet(game).sections.values()
    return {entry.path: entry for entries in sections for entry in entries}


def _steps(game: Game, path: Address) -> list[tuple[int, str]]:
    entry = _entries(game).get(path)
    return [(step.depth, step.text) for step in entry.steps] if entry else []


def _points(game: Game, steps: list[tuple[int, str]], changed: set[int]) -> list[b.Block]:
    """The steps that changed, each under the conditions and loops that it stands in."""
    points: list[tuple[int, b.Prose]] = []
    below = 0  # the depth of the last step taken, going backwards
    for at, (depth, text) in reversed([*enumerate(steps)]):
        if at in changed or depth < below:
            below = depth
            points.append((depth, [b.Emphasis(x) if is_name else x for x, is_name in pieces(text)]))
    return [b.Bullets(points[::-1]) if points else b.Paragraph(say(game.words, "lacks_rule"))]


def in_code(one: str, other: str) -> tuple[str, str]:
    """Of two pieces of code, only what differs, with a line on either side."""
    both = one.split("\n"), other.split("\n")
    groups = [*SequenceMatcher(None, *both, autojunk=False).get_grouped_opcodes(1)]

    def excerpt(lines: list[str], spans: list[tuple[int, int]]) -> str:
        parts = [dedent("\n".join(lines[start:end])) for start, end in spans]
        before, after = spans[0][0] > 0, spans[-1][1] < len(lines)
        return "\n…\n".join([*([""] if before else []), *parts, *([""] if after else [])]).strip()

    if not groups:
        return one, other
    return (
        excerpt(both[0], [(group[0][1], group[-1][2]) for group in groups]),
        excerpt(both[1], [(group[0][3], group[-1][4]) for group in groups]),
    )
