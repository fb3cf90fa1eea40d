"""Checks a bot of the rule file, for one seat and one setting of its parameters."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from interpreter.check import expressions as e
from interpreter.check import names, statements, tree, variables
from interpreter.check.scope import Scope, Sight, Unit
from interpreter.check.values import BROKEN, Named, Value
from interpreter.diagnostics import OptionError, RulesError, error, suggest
from interpreter.program import build as b
from interpreter.program import types as t
from interpreter.program.machine import Bot, Event
from interpreter.read.nodes import Map, Text
from interpreter.syntax import parse_value

RANDOM = "random"
USUAL_PACE = 10
PACE = t.Number(1, 1_000_000)


def bot(unit: Unit, name: str, settings: Mapping[str, str]) -> tree.CheckedBot:
    bots = unit.document.map("bots")
    if name not in bots and name != RANDOM:
        raise OptionError(f"no bot is called `{name}`; {suggest(name, [RANDOM, *bots.values])}")
    declaration = bots.map(name)
    variables.refuse_unknown(settings, declaration.map("parameters"), f"the bot `{name}`")
    seat = unit.allocate("seat", "memory", 0, unit.player.high, [0])
    stream = unit.allocate("stream", "stream", 0, 0, [0])
    scope = replace(
        _own_names(Scope(unit), declaration, settings),
        player=Value(unit.player, b.load(seat)),
        sight=Sight(b.load(seat), "a bot"),
        stream=stream,
    )
    made = Bot(name, seat, stream, b.const(USUAL_PACE))
    if "pace" in declaration:
        with unit.attempt():
            made.pace = e.typed(scope, parse_value(declaration.values["pace"]), PACE)
    prefers, notices = declaration.map("prefers"), declaration.map("notices")
    for key in prefers.keys.values():
        with unit.attempt():
            action = _event(unit, key, unit.moves, "action")
            inner = scope.naming(_arguments(action, private=True))
            made.prefers[action] = e.integer(inner, parse_value(prefers.values[key.value]))
    routines = {}
    for key in notices.keys.values():
        with unit.attempt():
            event = _event(unit, key, unit.moves | unit.events, "event or action")
            routines[event] = routine = tree.Section(key.span)
            inner = scope.naming(_arguments(event, private=False)).into(routine.body, key.span)
            statements.run_code(inner, notices.text(key.value))
    return tree.CheckedBot(made, routines)


def _own_names(scope: Scope, declaration: Map, settings: Mapping[str, str]) -> Scope:
    for section in ("parameters", "memory"):
        for key, each in declaration.map(section).declarations():
            meaning: Named = BROKEN
            with scope.unit.attempt():
                if each.broken:
                    raise RulesError
                if section == "memory":
                    meaning = variables.variable(scope, key, each, "memory")
                else:
                    if words := variables.words_of(key, each):
                        scope.unit.words[each] = words
                        scope = scope.naming({w: names.item(words, w) for w in words.names})
                    meaning = variables.parameter(scope, key, each, settings.get(key.value))
            scope = scope.naming({key.value: meaning})
    return scope


def _event(unit: Unit, key: Text, known: Mapping[str, Event | None], what: str) -> Event:
    if key.value not in known and key.value not in unit.document.map("actions"):
        raise error(key.span, f"no {what} is called `{key.value}`", suggest(key.value, known))
    if (event := known.get(key.value)) is None or event.name in unit.broken_moves:
        raise RulesError
    return event


def _arguments(event: Event, private: bool) -> dict[str, Named]:
    return {f.name: Value(f.type, b.load(f.var)) for f in event.fields if private or not f.private}
