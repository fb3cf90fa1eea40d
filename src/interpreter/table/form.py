"""The form that sets a table up: what it offers, and why the rules refuse what was chosen."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

from interpreter import native
from interpreter.diagnostics import OptionError, RulesError, has_errors
from interpreter.explain.entries import Reteller
from interpreter.game import Game, Options
from interpreter.play.lineup import HUMAN
from interpreter.play.search import SEARCH
from interpreter.read import RuleFile
from interpreter.read.tuning import is_tuning
from interpreter.table.languages import STRENGTHS, Complaint, bot_label, page_wording, seat_wording
from interpreter.table.live import HERE
from interpreter.table.parameters import Field
from interpreter.table.teaching import guide
from interpreter.wording import Words, language_name

PARADED = 9  # glyphs over the title
QUOTED = 60  # characters of what was typed


def offered_bots(game: Game, named: Sequence[str]) -> list[str]:
    """A race is won by pace and not by thought, so the strengths of `search` say nothing there."""
    races = any(getattr(block.exit, "race", False) for block in game.program.blocks)
    searches = native.available() and SEARCH not in game.model.bots and not races
    declared = [
        game.default_bot,
        *game.model.bots,
        "random",
        *(STRENGTHS if searches else ()),
        *named,
    ]
    return [name for name in dict.fromkeys(declared) if name != HUMAN]


def offer(game: Game, given: Options, bots: Sequence[str]) -> dict[str, Any]:
    """`game` has the chosen variants and language. `given` and `bots` are the command line's."""
    words, table = game.words, game.model.table
    seats = [HERE if name == HUMAN else name for name in bots]
    glyphs = [each.glyph for each in table.looks.values() if each.glyph and not each.colour]
    languages = dict.fromkeys([*words.languages, words.language])
    return {
        "type": "form",
        **page_wording(words),
        "title": words.title,
        "about": words.about,
        "guide": guide(Reteller(game)),
        "file": game.rules.sources[0].name,
        "seats_given": bool(seats),
        "count_given": bool(given.players),
        "colour": table.colour,
        "glyphs": glyphs[:PARADED],
        "languages": [[code, language_name(code)] for code in languages],
        "variants": [
            {
                "name": name,
                "word": words.name(name),
                "about": words.note(variant, "about"),
                "on": name in game.options.variants,
                "rivals": [x for x in game.model.variants if game.rules.clash(name, x)],
            }
            for name, variant in game.model.variants.items()
        ],
        "parameters": [
            Field(game, name).described(given.parameters.get(name)) for name in game.parameters
        ],
        "players": list(game.player_counts),
        "bots": [[name, bot_label(words, name)] for name in offered_bots(game, bots)],
        "seats": seats or [HERE] + [game.default_bot] * ((given.players or 1) - 1),
        "seat_phrases": [seat_wording(words, seat) for seat in range(game.player_counts[-1])],
    }


def with_defaults(rules: RuleFile, options: Options, words: Words) -> Game:
    """The game under these variants, before players and parameters are chosen."""
    for name in options.variants:
        if name not in rules.variants:
            raise Complaint(words.phrase("table_no_variant", name=words.name(name[:QUOTED])))
    try:
        return Game(rules, replace(options, players=None, parameters={}))
    except RulesError as problem:
        for pair in combinations(options.variants, 2):
            if has_errors(rules.resolve(pair)[1]) and not any(
                has_errors(rules.resolve([each])[1]) for each in pair
            ):
                first, second = map(words.noun, pair)
                clash = words.phrase("table_variants_clash", first=first, second=second)
                raise Complaint(clash) from None
        raise Complaint(words.phrase("table_unplayable"), problem) from None


def chosen_game(rules: RuleFile, options: Options, words: Words) -> Game:
    """Raises `Complaint`. Only then is it worked out which of the choices is to blame."""
    try:
        return Game(rules, options)
    except OptionError as problem:
        raise _blame(with_defaults(rules, options, words), options, problem) from None
    except RulesError as problem:
        with_defaults(rules, options, words)
        raise Complaint(words.phrase("table_unplayable"), problem) from None


def _blame(plain: Game, options: Options, problem: OptionError) -> Complaint:
    words, counts = plain.words, plain.player_counts
    if options.players not in counts:
        if len(counts) == 1:
            return Complaint(words.phrase("table_players_exactly", count=counts[0]))
        return Complaint(words.phrase("table_players_range", low=counts[0], high=counts[-1]))
    tried: dict[str, str] = {}
    for name, value in options.parameters.items():
        if is_tuning(name):
            continue
        if name not in plain.parameters:
            return Complaint(words.phrase("table_no_parameter", name=words.name(name[:QUOTED])))
        tried[name] = value
        try:
            Game(plain.rules, replace(options, parameters=tried))
        except OptionError:
            field = Field(plain, name)
            shown = field.choices.get(value) or field.shown(value)
            shown = shown[:QUOTED] + "…" if shown[QUOTED:] else shown
            refusal = words.phrase("table_bad_value", name=words.noun(name), value=shown)
            return Complaint(f"{refusal} {field.takes()}")
        except RulesError:
            pass  # a later value may be what makes the rules whole again
    return Complaint(words.phrase("table_unplayable"), problem)
