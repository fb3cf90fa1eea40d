"""Lists all that a game and the program can say in a language, each with a word to its translator.

Which forms of a name there must be depends on the translation itself: `{animal.biernik}` in one
sentence calls for that form of every animal. So the list grows as the work goes on.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from interpreter.diagnostics import OptionError
from interpreter.explain import rules_sheet
from interpreter.game import Game, Options
from interpreter.model import declarations as d
from interpreter.program import types as t
from interpreter.read import RuleFile
from interpreter.wording import locales, patterns, placeholders
from interpreter.wording.lexicon import Lexicon, Message
from interpreter.wording.messages import phrase_files
from interpreter.wording.words import arguments, phrase_values

KINDS = {
    "parameters": "setting",
    "components": "kind of piece",
    "state": "thing on the table",
    "define": "term",
    "view": "thing on the table",
    "constraints": "rule of the setup",
    "actions": "move",
    "choose": "choice within a move",
    "require": "rule of a move",
    "steps": "part of a turn",
    "events": "announcement",
    "measures": "figure in reports",
    "invariants": "check on the rules",
    "bots": "bot",
    "memory": "bot's memory",
    "variants": "variant",
}
NOTES = {
    "about": "Describes {}, on the rules sheet and at the table.",
    "assumed": "What was assumed about {}. On the rules sheet and in audits.",
    "ambiguous": "How else the rulebook can be read on {}. On the rules sheet and in audits.",
}
FORMS = {
    "plural": "The plural of “{}”.",
    "gender": (
        "Not a translation: write m, f or n for the gender of your word for “{}”. Or `plural` if"
        " it is one, `name` for a proper name, `none` to have it in quotation marks, or any other"
        " class that your `sheet_` phrases select on."
    ),
}
AREAS = {  # in the order in which a translator needs them
    "engine": "during play",
    "terminal": "in the terminal game",
    "table": "at the browser table",
    "sheet": "on the rules sheet",
    "report": "in reports",
}
FROM_CLDR = ("and", "or")  # phrases that only a language which CLDR lacks has to word


class Wanted(NamedTuple):
    message: Message
    comment: str
    is_pattern: bool = False


def wanted(rules: RuleFile, options: Options) -> list[Wanted]:
    """The base game's, what each variant says otherwise, and then the program's own phrases."""
    base = Game(rules, options)
    found = _of_game(base)
    plain = {context: _said(each.message) for context, each in found.items()}
    for name in base.model.variants:
        with suppress(OptionError):  # it may lack what the command line asks for
            for context, each in _of_game(base.changed(variants=(name,), players=None)).items():
                if plain.get(context) != _said(each.message):
                    # A name or heading that only variants have is translated once for them all.
                    if context not in plain and context.startswith(("names.", "headings.")):
                        plain[context] = _said(each.message)
                    else:
                        context = f"variants.{name}.{context}"
                        own = each.message._replace(
                            context=f"variants.{name}.{each.message.context}"
                        )
                        each = each._replace(message=own)
                    found[context] = each
    return [*found.values(), *_phrases(base.words.lexicon)]


def _said(message: Message) -> tuple[str, str]:
    return message.source, message.text


def _of_game(game: Game) -> dict[str, Wanted]:
    lexicon = game.words.lexicon
    found = [*_names(game), *_sentences(game)]
    rules_sheet(game)  # for the names and forms that it asks for
    for message in list(lexicon.asked.values()):
        name, _, form = message.context.removeprefix("names.").partition(".")
        is_guessed = form == "gender" and locales.alike(lexicon.language, "en")
        if message.context.startswith("names.") and _is_worded(game, name) and not is_guessed:
            word = lexicon.name(name).source
            other = f"“{word}” in the form `{form}`, which a phrase of the rules sheet asks for."
            comment = FORMS[form].format(word) if form in FORMS else other
            found.append(Wanted(message, comment if form else _role(game, name)))
    unique: dict[str, Wanted] = {}
    for each in found:
        context, source = each.message[:2]
        if source:
            unique.setdefault(f"headings.{source}" if context == "headings" else context, each)
    return {context: unique[context] for context in _in_order(list(unique))}


def _in_order(contexts: list[str]) -> list[str]:
    """The title, then each name with its forms after it, then the sentences."""
    names: dict[str, list[str]] = {}
    for context in (each for each in contexts if each.startswith("names.")):
        names.setdefault(context.split(".")[1], []).append(context)
    return [
        *(each for each in contexts if "." not in each),
        *(each for forms in names.values() for each in sorted(forms)),
        *(each for each in contexts if "." in each and not each.startswith("names.")),
    ]


def _role(game: Game, name: str) -> str:
    """The comment on a name that has no declaration of its own."""
    for items in game.program.components.values():
        if name in items.attributes:
            return f"Something that each `{items.name}` has."
    for declared in game.model.declarations:
        if isinstance(declared, d.Definition | d.Routine) and name in declared.parameters:
            return f"What {_kind(declared)} is applied to. On the rules sheet."
    return "A value that the rules refer to. On the rules sheet."


def _is_worded(game: Game, name: str) -> bool:
    """Numbers and the cells of a board are the same in every language."""
    boards = (items for items in game.program.components.values() if items.board)
    return not name.lstrip("-").isdigit() and not any(name in each.index for each in boards)


def _kind(declared: d.Declaration) -> str:
    if len(declared.path) < 2:
        return f"the {declared.name or 'game'}"
    return f"the {KINDS.get(declared.path[-2], 'rule')} `{declared.name}`"


def _names(game: Game) -> Iterator[Wanted]:
    lexicon, model = game.words.lexicon, game.model
    for declared in (*model.declarations, *model.variants.values()):
        if isinstance(declared, d.ItemRoutine):  # it goes by its item's name and its step's
            continue
        is_shown = len(declared.path) > 1 and declared.path[-2] not in ("memory", "invariants")
        if is_shown and not (isinstance(declared, d.Rule) and declared.because):
            about = lexicon.note(declared, "about").source
            yield Wanted(lexicon.name(declared.name), f"The name of {_kind(declared)}. {about}")
        for word in (isinstance(declared, d.Parameter) and declared.words) or ():
            yield Wanted(lexicon.name(word.value), f"A value of {_kind(declared)}.")
        if isinstance(declared, d.Component) and declared.name in game.program.components:
            items = game.program.components[declared.name]
            for name in placeholders.item_names(items, lexicon):
                yield Wanted(lexicon.name(name), f"One of `{items.name}`.")
            for item, key in ((item, key) for item in declared.items for key in item.texts):
                comment = (
                    f"The `{key}` of “{lexicon.name(item.name.value).source}”, as printed on it."
                )
                yield Wanted(lexicon.item_text(items.name, item.name.value, key), comment)
            if items.parts and not items.board:
                comment = f"Puts the name of each `{items.name}` together. Keep the braces' words."
                yield Wanted(lexicon.each(items.name, list(items.parts)), comment, True)


def _sentences(game: Game) -> Iterator[Wanted]:
    lexicon, model = game.words.lexicon, game.model
    yield Wanted(lexicon.title(), "The game's title.")
    yield Wanted(lexicon.about(), "Describes the game, before it starts.")
    for declared in (model.heading, *model.declarations, *model.variants.values()):
        if isinstance(declared, d.Action | d.Event):
            yield from _text(game, declared)
        if isinstance(declared, d.Rule) and declared.path[0] != "invariants":
            comment = f"States {_kind(declared)}. Also told to whoever tries to break it."
            yield Wanted(lexicon.because(declared), comment)
        for which, comment in NOTES.items():
            if getattr(declared, which) and (declared.path or which != "about"):
                yield Wanted(lexicon.note(declared, which), comment.format(_kind(declared)))
        if declared.cite:
            comment = "A heading of the rulebook. Give it as your language's rulebook has it."
            yield Wanted(lexicon.heading(declared.cite), comment)


def _text(game: Game, declared: d.Action | d.Event) -> Iterator[Wanted]:
    lexicon, event = game.words.lexicon, game.program.events.get(declared.name)
    message, known = lexicon.text(declared), arguments(event) if event else {}
    told = [f"Tells of {_kind(declared)} during play."]
    told += (
        f"{{{name}}} is {_sample(game, kind)}."
        for name, kind in known.items()
        if name != "mover" or name in patterns.names(message.source)  # `player` serves for it
    )
    yield Wanted(message, " ".join(told), True)
    for _, form, names in placeholders.forms_wanted(message.text, known, lexicon):
        for name in names:
            comment = f"“{lexicon.name(name).source}” in the form `{form}`, as in: {message.text}"
            yield Wanted(lexicon.name(name, form), comment)


def _sample(game: Game, kind: t.Scalar) -> str:
    if t.plain(kind) is game.program.player:
        return "a player's name"
    if not isinstance(items := t.plain(kind), t.Items):
        return "a number" if isinstance(items, t.Number) else "yes or no"
    names = (each if items.board else game.words.lexicon.name(each).source for each in items.names)
    if items.parts and not items.board:
        return f"the name of some `{items.name}`, as `names.{items.name}.each` puts it together"
    return "such as " + " or ".join(f"“{each}”" for each in islice(names, 3))


def _phrases(lexicon: Lexicon) -> Iterator[Wanted]:
    """Those that the program lacks in this language, and those that someone has worded anew."""
    areas = phrase_files()
    for area in dict.fromkeys([*AREAS, *areas]):
        for key, said in areas[area].items():
            message = lexicon.phrase(key)
            is_from_cldr = key in FROM_CLDR and locales.known_locale(lexicon.language)
            is_known = is_from_cldr or locales.nearest(lexicon.language, said)
            if message.translation or message.span or not is_known:
                where = f"The program's own phrase, {AREAS.get(area, 'at the command line')}."
                used, note = patterns.names(message.source), said.get("note", "")
                spare = sorted(phrase_values(key) - {"form", *used})
                more = (f"You may also use {{{x}}}." for x in spare if f"{{{x}}}" not in note)
                yield Wanted(message, " ".join([where, note, *more]), bool(used))
