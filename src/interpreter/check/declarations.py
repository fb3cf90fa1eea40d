"""Enters a document's names into the unit, and checks whatever nothing else has used."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from interpreter.check import boards, choices, collections, components, names, statements, variables
from interpreter.check.convert import number
from interpreter.check.expressions import evaluate
from interpreter.check.scope import Scope, Unit
from interpreter.check.values import BROKEN, NONE, Named, Routine, Value
from interpreter.diagnostics import Diagnostic, RulesError, error
from interpreter.program import build as b
from interpreter.program import types as t
from interpreter.program.machine import Event
from interpreter.read.nodes import Map, Text
from interpreter.syntax import Syntax, parse_value


def declare(unit: Unit, settings: Mapping[str, str]) -> None:
    scope, document = Scope(unit), unit.document
    everyone = collections.whole(scope, unit.player)
    unit.builtins = {
        "true": Value(t.BOOL, b.TRUE),
        "false": Value(t.BOOL, b.FALSE),
        "none": NONE,
        "bool": collections.whole(scope, t.BOOL),
        "Player": everyone,
        "everyone": everyone,
        "players": number(b.const(len(unit.player.names))),
        "Direction": collections.whole(scope, names.DIRECTION),
        "orthogonal": boards.directions(scope, (1, 3, 4, 6)),
        "diagonal": boards.directions(scope, (0, 2, 5, 7)),
        **{name: names.item(names.DIRECTION, name) for name in names.DIRECTION.names},
    }
    for word in ("true", "false"):  # as YAML and spreadsheets spell them
        unit.builtins[word.title()] = unit.builtins[word.upper()] = unit.builtins[word]
    for key, each in document.map("parameters").declarations():
        setting = settings.get(key.value)
        _enter(unit, key.value, key, each, partial(variables.parameter, scope, key, each, setting))
        with unit.attempt():
            if words := variables.words_of(key, each):
                unit.words[each] = unit.components[key.value] = words
                for word in words.names:
                    unit.item_homes.setdefault(word, []).append(key.value)
    for key, each in document.map("components").declarations():
        _enter(unit, key.value, key, each, partial(components.component, scope, key, each))
        for item in dict.fromkeys(item.value for item in components.item_keys(each)):
            unit.item_homes.setdefault(item, []).append(key.value)
    for key, each in document.map("state").declarations():
        _enter(unit, key.value, key, each, partial(variables.variable, scope, key, each, "state"))
    for key, each in document.map("define").declarations():
        define = _routine(unit, key, each)
        _enter(unit, define.name, key, each, partial(lambda routine: routine, define))
    for key, each in document.map("steps").declarations():
        step = _routine(unit, key, each)
        if earlier := unit.steps.get(step.name):
            _twice(unit, step.name, key, earlier.key)
        unit.steps[step.name] = step
    for name, (key, _) in unit.declared.items():
        unit.resolve(name, key.span)
    for key, each in document.map("events").declarations():
        unit.events[key.value] = None
        if earlier_key := document.map("actions").keys.get(key.value):
            _twice(unit, key.value, key, earlier_key)
        with unit.attempt():
            unit.events[key.value] = _event(scope, key, each)


def _enter(unit: Unit, name: str, key: Text, declaration: Map, make: Callable[[], Named]) -> None:
    if name in unit.declared:
        _twice(unit, name, key, unit.declared[name][0])
    else:
        unit.declared[name] = key, (lambda: BROKEN) if declaration.broken else make


def _twice(unit: Unit, name: str, key: Text, earlier: Text) -> None:
    note = (earlier.span, "it is also declared here")
    message = f"two things are called `{name}`"
    unit.diagnostics.append(Diagnostic(key.span, message, "rename one of them", notes=(note,)))


def _routine(unit: Unit, key: Text, declaration: Map) -> Routine:
    name, *parameters = re.findall(r"[^\s(),]+", key.value) or [""]
    if len(set(parameters)) < len(parameters):
        mistake = Diagnostic(key.span, "two arguments have one name", "rename one of them")
        unit.diagnostics.append(mistake)
    return Routine(name, key, tuple(parameters), declaration)


def _event(scope: Scope, key: Text, declaration: Map) -> Event:
    if declaration.broken:
        raise RulesError
    fields = []
    for name, node in declaration.map("with").values.items():
        kind = components.declared_type(scope, node)
        if not isinstance(kind, t.Scalar):
            hint = "tell the event once for each value"
            raise error(node.span, f"an event's argument cannot be {kind}", hint)
        fields.append(choices.field(scope.unit, name, kind))
    return Event(key.value, tuple(fields), fleeting=declaration.flag("fleeting"))


def check_unused_actions(scope: Scope) -> None:
    """`scope` stands for any turn of the game; what is emitted into it is thrown away."""
    unit = scope.unit
    assert scope.player
    for key, action in unit.document.map("actions").declarations():
        if action not in unit.used and not action.broken:
            with unit.attempt():
                _, inner = choices.offer(scope, key.value, action, scope.player.expr, key.span)
                statements.run_declaration(replace(inner, running=(key.value,)), action)


def check_unused_routines(scope: Scope) -> None:
    """Without a use, arguments have no types; all that does not depend on them is checked."""
    unit = scope.unit
    defines = [each for each in unit.resolved.values() if isinstance(each, Routine)]
    for routine in (*unit.steps.values(), *defines):
        if routine.declaration in unit.used or routine.declaration.broken:
            continue
        inner = replace(scope, names=dict.fromkeys(routine.parameters, BROKEN), measuring=True)
        with unit.attempt():
            if "value" not in routine.declaration:
                statements.run_declaration(inner, routine.declaration)
                continue
            body = parse_value(routine.declaration.values["value"])
            _check_names(inner, body)
            if not any(part.text in ("sometimes", "chance") for part in body.walk()):
                evaluate(replace(inner.pure(), callers=(routine.name,)), body)


def _check_names(scope: Scope, body: Syntax) -> None:
    unit = scope.unit
    bound = {part.parts[0].text for part in body.walk() if part.kind == "for_clause"}
    bound |= {*scope.names, *unit.functions, *unit.document.map("actions").values}
    for part in body.walk():
        if part.kind == "name" and part.text not in {*bound, *unit.events, *unit.steps}:
            with unit.attempt():
                try:
                    names.find(scope, part, None)
                except names.Ambiguous:
                    continue
