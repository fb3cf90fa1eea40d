"""Retells a `tell` with its event's own sentence, and in square brackets what fills each gap."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from itertools import product

from interpreter.explain import values
from interpreter.explain.kinds import SEAT, Shape
from interpreter.explain.names import Names
from interpreter.explain.phrasing import Looseness, Said, fixed
from interpreter.explain.prose import tidy
from interpreter.model import declarations as d
from interpreter.program import types as t
from interpreter.syntax import tree as s
from interpreter.wording import patterns
from interpreter.wording.messages import Worded
from interpreter.wording.words import follow

MOST_CHOICES = 3  # values that pick among a sentence's wordings, for which each is quoted


def announcement(names: Names, node: s.Tell) -> str:
    who = {"players": values.side(names, node.audience, SEAT)} if node.audience else {}
    said = names.line(
        "do_tell" if who else "do_announce", message=_message(names, node.event), **who
    )
    event = names.model.events.get(node.event.name.text)
    return f"{said} {names.line('fleeting')}" if event and event.fleeting else said


def _message(names: Names, told: s.Run) -> Said:
    """What the sentence does not show is named after it."""
    event = names.events.get(told.name.text)
    fields = [*zip(event.fields if event else (), told.arguments, strict=False)]
    given = {x.name: values.part(names, node, names.kinds.of_checked(x.type)) for x, node in fields}
    kinds = {field.name: field.type for field, _ in fields}

    def gap(name: str, picked: Mapping[str, str], path: str) -> str:
        said, attributes = given[name], len(follow(kinds[name], path)[0])
        for attribute in path.split(".")[:attributes]:
            said = names.say("of", head=names.the(names.term(attribute), Shape()), owner=said)
        return Worded(f"[{said()}]", picked.get(name))

    is_event = isinstance(names.kinds.called(told.name), d.Event)
    template = tidy(names.words.template(told.name.text)) if is_event else ""
    wordings = dict.fromkeys(
        names.words.fill(template, {name: partial(gap, name, picked) for name in given})
        for picked in (_picks(template, kinds) if template else ())
    )
    quoted = [names.say("label", name=fixed(each)) for each in wordings]
    said = names.listing(quoted, "or") if quoted else names.label(told.name.text)
    shown = patterns.printed(patterns.parse(template))
    unsaid = [each for name, each in given.items() if name not in shown]
    if not unsaid:
        return said
    return names.say("told_with", message=said, things=names.listing(unsaid).within(Looseness.SUM))


def _picks(template: str, kinds: Mapping[str, t.Scalar]) -> list[dict[str, str]]:
    """A case for each branch of each `select`."""
    cases: dict[str, dict[str, None]] = {}
    for slot in patterns.slots(patterns.parse(template)):
        if slot.kind == "select" and slot.name in kinds and not slot.form:
            cases.setdefault(slot.name, {}).update(dict.fromkeys(slot.branches))
    few = dict([*cases.items()][:MOST_CHOICES])
    return [dict(zip(few, each, strict=True)) for each in product(*few.values())]
