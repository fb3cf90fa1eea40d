"""What the page teaches with: the guide, the questions, and why a click is refused."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from interpreter.diagnostics import Fault, printable
from interpreter.engine import State, refusals
from interpreter.engine.runner import Output
from interpreter.explain import guide as guides
from interpreter.explain.entries import Entry, Reteller
from interpreter.explain.kinds import code
from interpreter.explain.prose import capital, unmarked
from interpreter.game import Game
from interpreter.model import declarations as d
from interpreter.play.timeline import Timeline
from interpreter.program import types as t
from interpreter.program.machine import Ask
from interpreter.program.subsets import Subsets
from interpreter.syntax import tree as s

Json = dict[str, Any]


def guide(teller: Reteller) -> Json:
    """An entry has the author's words, the `rules` of a move, and the exact retelling."""
    sheet, model = guides.guide(teller), teller.game.model

    def told(entry: Entry) -> Json:
        declared = model.by_path.get(entry.path or ())
        rules = declared.require.values() if isinstance(declared, d.Action) else ()
        # What a step is given matters only to its exact retelling.
        is_step = entry.lead and declared and declared.path[0] == "steps"
        return {
            "title": capital(teller.words.name(declared.name))
            if declared and is_step
            else unmarked(entry.title),
            "about": unmarked(entry.lead),
            "rules": [teller.words.because(x.name, x.path[:-1]) for x in rules if x.because],
            "steps": [[step.depth, unmarked(step.text)] for step in entry.steps],
        }

    sections = [[heading, [*map(told, entries)]] for heading, entries in sheet.sections.items()]
    return {"opening": sheet.opening, "sections": sections}


def asking(teller: Reteller, action: str, field: str) -> Json:
    """`shared` has a gap for the words of all the actions that ask the same."""
    declared = teller.game.model.actions.get(action)
    if not declared or not (argument := declared.choose.get(field)):
        return {}
    return {
        "question": guides.question(teller, argument),
        "shared": guides.question(teller, argument, guides.ACTIONS),
        "about": teller.words.note(argument, "about"),
    }


def why_not(timeline: Timeline, seat: int, begun: str) -> str:
    """Why no move of this seat begins so. It speaks of the last argument, which was clicked."""
    words, state, ask = timeline.words, timeline.asked(seat), timeline.question(seat)
    if not state or not ask:
        return words.phrase("table_not_your_turn")
    name, *typed = begun.split(" ")
    choice = next((each for each in ask.choices if each.action.name == name), None)
    kinds = [t.plain(field.type) for field in choice.action.fields[1:]] if choice else []
    read = [refusals.read_value(kind, word) for kind, word in zip(kinds, typed, strict=False)]
    values = [each for each in read if each is not None]
    if not choice or not values or len(values) != len(typed):
        return words.phrase("not_allowed")
    if any(isinstance(kind, Subsets) for kind in kinds[: len(values)]):
        return words.phrase("not_allowed")
    found = refusals.against(state.runner, words, state.memory.copy(), choice, values)
    if found.broken:
        return printable(found.broken)
    lesser = _put_off(timeline.game, ask)
    if lesser and (found.is_candidate or _would_do(state, ask, lesser, typed)):
        actions = words.listing([words.name(x.action.name) for x in ask.choices], "or")
        reasons = [words.phrase("table_must", action=actions)]
    elif found.is_candidate:
        reasons = [*found.later] or [words.phrase("table_leads_nowhere")]
    else:
        argument = [*timeline.game.model.actions[name].choose.values()][len(values) - 1]
        reasons = [guides.choice(Reteller(timeline.game), argument)]
    value = words.value(kinds[len(values) - 1], values[-1])
    return printable(" ".join([words.phrase("table_not_that", value=value), *reasons]))


def _put_off(game: Game, ask: Ask) -> set[str]:
    """The actions that follow these after an `otherwise`, wherever the rules offer these."""
    offered, found = {choice.action.name for choice in ask.choices}, []
    for node in (each for declared in game.model.declarations for each in code(declared)):
        if isinstance(node, s.Ask):
            names = [{name.text for name in offer.actions} for offer in node.offers]
            found += [
                set[str]().union(*names[n + 1 :]) for n, x in enumerate(names) if x == offered
            ]
    actions = game.model.actions
    # Being made to pass is no rule that a click on the board could run into.
    lesser = set.intersection(*found) if found and ask.otherwise is not None else set()
    return {name for name in lesser if name in actions and actions[name].choose}


def _would_do(state: State, ask: Ask, lesser: set[str], typed: Sequence[str]) -> bool:
    """Whether a move of one of the `lesser` actions would begin so, as far as the seat can tell."""
    assert ask.otherwise is not None
    with suppress(Fault):
        at, offer, _ = state.runner.run(state.memory.copy(), ask.otherwise, Output(None))
        if isinstance(then := state.runner.exits[at], Ask) and isinstance(offer, list):
            plain = lesser & {x.action.name for x in then.choices if not refusals.is_secret(x)}
            begins = (x.text.split(" ")[1 : 1 + len(typed)] for x in offer if x.name in plain)
            return list(typed) in begins
    return False
