"""The rules for someone who is about to play: a guide to read, and a question for each choice."""

from __future__ import annotations

from interpreter.explain.entries import Entry, Reteller
from interpreter.explain.phrasing import Said
from interpreter.explain.prose import tidy, unmarked
from interpreter.explain.sheet import Sheet, endings, for_players, variant_entry
from interpreter.model import declarations as d
from interpreter.wording.messages import Worded

ACTIONS = "\N{OBJECT REPLACEMENT CHARACTER}"  # stands for several actions that ask the same


def guide(teller: Reteller) -> Sheet:
    """The sheet with play first, and without what only serves to check it against a rulebook."""
    game, model = teller.game, teller.game.model

    def entries(*declarations: d.Declaration | None) -> list[Entry]:
        told = (teller.entry(each) for each in declarations if each)
        return [each for each in told if each.steps or each.lead]

    sections = {
        "changes": [variant_entry(teller, model.variants[x]) for x in game.options.variants],
        "play": entries(model.flow, *model.steps.values()),
        "moves": entries(*model.actions.values()),
        "end": [*endings(teller), *entries(model.result)],
        "setup": entries(model.setup, *model.constraints.values()),
        "components": entries(*model.components.values(), *model.state.values()),
        "terms": entries(*model.define.values(), *model.parameters.values()),
    }
    headed = {teller.line(f"section_{key}"): found for key, found in sections.items() if found}
    opening = [each for each in (tidy(game.words.about), for_players(teller)) if each]
    return Sheet(tidy(game.name), opening, headed)


def question(teller: Reteller, argument: d.Argument, action: str = "") -> str:
    """Asks for an argument. With `ACTIONS` as the `action`, that stands in for its word."""
    names, words, name = teller.names, teller.words, argument.name
    kind = names.kinds.of(argument.source).kind
    noun = names.term(name)
    if not names.is_noun(noun) and words.name(kind).casefold() == words.name(name).casefold():
        noun = names.noun(kind)
    the = teller.say("the", thing=noun)
    case = "itself" if name == argument.path[1] else name  # "To vote, choose the vote" is silly
    said = words.phrase(
        "table_choose",
        action=action or words.noun(argument.path[1]),
        argument=lambda form: words.name(name, form) if form else Worded(words.name(name), case),
        thing=lambda form: unmarked(names.text(Said(lambda _: the(form)))),
    )
    return said[:1].upper() + said[1:]


def choice(teller: Reteller, argument: d.Argument) -> str:
    """What an argument is chosen from, as a sentence."""
    return tidy(teller.words.note(argument, "about")) or unmarked(teller.options(argument))
