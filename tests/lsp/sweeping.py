"""Renames all that a game declares, many names at a time, and compares what the game then does."""

import random
import re

import yaml
from pygls.workspace import PositionCodec

from interpreter.game import Game, Options
from interpreter.lsp import findings, renaming
from interpreter.lsp.index import uses
from interpreter.lsp.texts import Texts
from interpreter.read import read_rules
from interpreter.testing import suite
from interpreter.translation import update

MARK = re.compile("(?i)qz[0-9]+")  # ends each new name, so that it can be taken off again
MOVES = 40
STYLES = ('"', "'", "|", ">", "flow")


def behaviour(texts, path):
    """Findings, scenarios, translations, and a seeded game of each variant, in each language."""
    found = {"mistakes": [each.message for each in findings.mistakes(texts, path)[0]]}
    with texts.reading():
        rules = read_rules(path)
        report = suite.run(rules, Options(), 0, None, ())
        found["scenarios"] = report.passed, report.failed
        languages = Game(rules, Options()).model.languages
        for language in languages[1:]:
            result = update(rules, language, Options())
            found[language] = result.stale, result.missing
        for number, variants in enumerate([(), *((name,) for name in rules.variants)]):
            for language in languages[: 1 if variants else None]:
                game = Game(rules, Options(variants=variants, language=language))
                found[number, language] = list(_played(game))
    return {key: MARK.sub("", repr(value)) for key, value in found.items()}


def _played(game):
    state, chance = game.start(), random.Random(1)
    for _ in range(MOVES):
        if state.over:
            break
        state.play(move := chance.choice(state.moves()))
        yield str(move), state.events(0)
    yield state.view(0)


def rounds(indexes):
    """Edits that each rename many names at once, and the reason for each name that is refused."""
    batches, seen, refused = [], set(), {}
    for number, (symbol, places) in enumerate(indexes[0].found.declared.items()):
        if symbol in seen or symbol in indexes[0].found.implied or symbol.name.isdigit():
            continue
        used = uses(indexes, places[0])
        assert symbol in used.symbols, (symbol, places[0])
        seen |= used.symbols
        try:
            edits = renaming.proposed(indexes, used, f"{symbol.name}qz{number}", [])
        except renaming.Refusal as reason:
            refused[symbol.name] = str(reason)
            continue
        if (batch := next((each for each in batches if _apart(each, edits)), None)) is None:
            batches.append(batch := {})
        batch |= edits
    return batches, refused


def _apart(one, other):
    """Copied wording, which is inserted, may hold the names that stand on its line."""
    return not any(
        a.start == a.end or b.start == b.end or (a.start < b.end and b.start < a.end)
        for b in other
        for a in one
        if a.line == b.line and a.path == b.path
    )


def restyled(text, style):
    """The same YAML with CRLF, and each value in that style."""
    tree = yaml.load(text, yaml.BaseLoader)
    options = {"default_flow_style": style == "flow", "allow_unicode": style != '"'}
    options["width"] = 40 if style == ">" else 10_000  # code may not be folded in quotes
    style = None if style == "flow" else style
    return yaml.dump(tree, default_style=style, sort_keys=False, line_break="\r\n", **options)


def on_disk():
    return Texts({}, PositionCodec())
