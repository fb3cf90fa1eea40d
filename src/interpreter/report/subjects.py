"""Speaks of a declaration to a reader who does not program: its name, its sentence, its value."""

from __future__ import annotations

from interpreter.game import Game
from interpreter.model import declarations as d
from interpreter.read.tuning import is_tuning
from interpreter.report.sentences import capitalised, say
from interpreter.wording import Words

WHOLES = ("setup", "flow", "result", "players")
SECTIONS = ("components", "state", "define", "view", "actions", "steps", "events", "measures")


def subject(words: Words, path: d.Address) -> str:
    """What to call the declaration, or the order of the entries, at this path."""
    match path:
        case ():
            return words.title
        case ("setup", "constraints", _):
            return say(words, "subject_constraint")
        case ("invariants", _):
            return say(words, "subject_invariant")
        case ("actions", action, "require", *_):
            return say(words, "subject_requirement", move=words.name(action))
        case ("actions", action, "choose", *_):
            return say(words, "subject_choice", move=words.name(action))
        case ("bots", bot, *_):
            return say(words, "subject_bot", name=words.bot(bot))
        case ("variants", name):
            return say(words, "subject_variant", name=words.name(name))
        case ("components", component, item, attribute):
            return capitalised(parameter_name(words, f"{component}.{item}.{attribute}"))
        case (section, name) if section in SECTIONS:
            return say(words, f"subject_{section}", name=words.name(name))
        case (whole,):
            return say(words, f"subject_{whole}" if whole in WHOLES else "subject_order")
    return capitalised(words.name(path[-1]))


def sentence(words: Words, declared: d.Declaration) -> str:
    """What the author says that it is or demands. Empty if the author says nothing."""
    is_rule = isinstance(declared, d.Rule)
    because = words.because(declared.name, declared.path[:-1]) if is_rule else ""
    return " ".join((because or words.note(declared, "about")).split())


def parameter_name(words: Words, name: str) -> str:
    """Also of an item's attribute that is set like one, as `Card.witch.cost` is."""
    if not is_tuning(name):
        return words.name(name)
    _, item, attribute, *part = (words.name(step.strip()) for step in name.split("."))
    key = "amount_in" if part else "attribute_of"
    return say(words, key, item=item, attribute=attribute, part="".join(part))


def setting(game: Game, name: str) -> str:
    """A parameter's value in this game."""
    if is_tuning(name):
        return named_value(game.words, game.options.parameters[name])
    kind, value = game.parameters[name]
    return game.words.value(kind, value)


def named_value(words: Words, text: str) -> str:
    """A value as it was typed, whose type is not known."""
    if text in ("true", "false", "none"):
        return words.phrase(text)
    return words.name(text) if text.isidentifier() else text


def assignment(game: Game, name: str) -> str:
    return say(
        game.words, "assignment", name=parameter_name(game.words, name), value=setting(game, name)
    )
