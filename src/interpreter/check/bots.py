"""Checks a bot of the rule file, for one seat and one setting of its parameters."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from interpreter.check import declarations, names, statements, subsets, tree, variables
from interpreter.check import expressions as e
from interpreter.check.scope import Move, Scope, Sight, Unit
from interpreter.check.values import BROKEN, Named, Value
from interpreter.diagnostics import OptionError, RulesError, error, suggest
from interpreter.model import declarations as d
from interpreter.program import build as b
from interpreter.program import types as t
from interpreter.program.machine import Bot, Event
from interpreter.program.subsets import Subsets
from interpreter.read.nodes import Text
from interpreter.syntax import tree as s

RANDOM = "random"
USUAL_PACE = 10
PACE = t.Number(1, 1_000_000)


def bot(unit: Unit, name: str, settings: Mapping[str, str]) -> tree.CheckedBot:
    bots = unit.model.bots
    if name not in bots and name != RANDOM:
        raise OptionError(f"no bot is called `{name}`; {suggest(name, [RANDOM, *bots])}")
    declared = bots.get(name)
    variables.refuse_unknown(settings, declared.parameters if declared else {}, f"the bot `{name}`")
    seat = unit.allocate("seat", "memory", 0, unit.player.high, [0])
    stream = unit.allocate("stream", "stream", 0, 0, [0])
    span = declared.span if declared else None
    made = tree.CheckedBot(Bot(name, seat, stream, b.const(USUAL_PACE), span=span), {})
    if declared is None:
        return made
    scope = replace(
        _own_names(Scope(unit), declared, settings),
        player=Value(unit.player, b.load(seat)),
        sight=Sight(b.load(seat), "a bot"),
        stream=stream,
    )
    if declared.pace:
        with unit.attempt():
            made.bot.pace = e.typed(scope, declared.pace, PACE)
    for key, score in declared.prefers:
        with unit.attempt():
            action = _event(unit, key, unit.moves, "action")
            told = _told(scope, action, score)
            made.bot.prefers[action] = e.integer(told.but(move=_move(told, action, score)), score)
    for key, code in declared.notices:
        with unit.attempt():
            event = _event(unit, key, unit.moves | unit.events, "event or action")
            made.notices[event] = routine = tree.Section(key.span)
            statements.run_code(_told(scope, event, code).into(routine.body, key.span), code)
    declarations.check_bots_definitions(scope, declared)
    return made


def _own_names(scope: Scope, declared: d.Bot, settings: Mapping[str, str]) -> Scope:
    unit = scope.unit
    for each in declared.inner():
        meaning: Named = BROKEN
        with unit.attempt():
            if isinstance(each, d.Variable):
                meaning = variables.variable(scope, each, "memory")
            elif isinstance(each, d.Parameter):
                if words := variables.words_of(each):
                    unit.words[each] = words
                    scope = scope.naming(
                        {w: names.item(words, w.name) for w in unit.model.locals(each)}
                    )
                meaning = variables.parameter(scope, each, settings.get(each.name))
        scope = scope.naming({each: meaning})
    return scope.but(bots_own=scope.names)


def _event(unit: Unit, key: Text, known: Mapping[str, Event | None], what: str) -> Event:
    if key.value not in known and key.value not in unit.model.actions:
        raise error(key.span, f"no {what} is called `{key.value}`", suggest(key.value, known))
    if (event := known.get(key.value)) is None or event.name in unit.broken_moves:
        raise RulesError
    return event


def _told(scope: Scope, event: Event, code: s.Node) -> Scope:
    values: dict[str, Named] = {}
    for field in event.fields:
        values[field.name] = Value(field.type, value := b.load(field.var))
        if isinstance(field.type, Subsets):
            values[field.name] = subsets.members(scope, field.type, value, code.span)
    return scope.naming({each: values[each.name] for each in scope.unit.model.locals(code)})


def _move(told: Scope, event: Event, code: s.Node) -> Move | None:
    model = told.unit.model
    if (action := model.actions.get(event.name)) is None or action.parameters:
        return None
    assert told.player
    values = [told.names[each] for each in model.locals(code)[1:]]
    return Move(action, dict(zip(model.locals(action), values, strict=True)), told.player)
