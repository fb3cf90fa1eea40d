"""Enters a document's names into the unit, and checks whatever nothing else has used."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial

from interpreter.check import builtins, choices, components, names, returning, statements, variables
from interpreter.check.enclosing import noting
from interpreter.check.expressions import evaluate
from interpreter.check.scope import Scope, TooLarge, Unit
from interpreter.check.values import BROKEN
from interpreter.diagnostics import Diagnostic, RulesError, error
from interpreter.model import declarations as d
from interpreter.program import build as b
from interpreter.program import types as t
from interpreter.program.machine import Event
from interpreter.syntax import tree as s


def declare(unit: Unit, settings: Mapping[str, str]) -> None:
    scope, model = Scope(unit), unit.model
    unit.builtins = builtins.values(scope)
    for each in model.parameters.values():
        unit.declared[each] = partial(variables.parameter, scope, each, settings.get(each.name))
        with unit.attempt():
            if words := variables.words_of(each):
                unit.words[each] = unit.components[each.name] = words
    for component in model.components.values():
        unit.declared[component] = partial(components.component, scope, component)
    for variable in model.state.values():
        unit.declared[variable] = partial(variables.variable, scope, variable, "state")
    _refuse_namesakes(unit, [*unit.declared, *model.define.values()])
    _refuse_namesakes(unit, [*model.actions.values(), *model.events.values()])
    heads = (step for each in model.components.values() for step in each.steps.values())
    rules: list[d.Routine | d.Definition] = [*model.steps.values(), *model.define.values(), *heads]
    _check_heads(unit, [*rules, *model.actions.values()])
    for declared in unit.declared:
        unit.resolve(declared, declared.span)
    for event in model.events.values():
        unit.events[event.name] = None
        with unit.attempt():
            unit.events[event.name] = _event(scope, event)


def _check_heads(unit: Unit, rules: Iterable[d.Routine | d.Definition | d.Action]) -> None:
    for rule in rules:
        given = [*rule.parameters, *(rule.choose if isinstance(rule, d.Action) else ())]
        if len(set(given)) < len(given):
            mistake = Diagnostic(rule.span, "two arguments have one name", "rename one of them")
            unit.diagnostics.append(mistake)
        if isinstance(rule, d.Definition) and rule.do and "value" in rule.written:
            message = f"`{rule.name}` has both `value` and `do`"
            hint = "end the `do` with `return` and that value"
            unit.diagnostics.append(Diagnostic(rule.written["value"].key, message, hint))


def check_bots_definitions(scope: Scope, bot: d.Bot) -> None:
    """`scope` is the bot's, and its other code has been checked."""
    _check_heads(scope.unit, bot.define.values())
    for define in bot.define.values():
        if namesake := bot.parameters.get(define.name) or bot.memory.get(define.name):
            _refuse_namesakes(scope.unit, [namesake, define])
        if define not in scope.unit.used and not define.broken:
            _check_unused(scope, define)


def _routines(unit: Unit) -> list[d.Routine | d.Definition]:
    carried = (routine for each in unit.model.components.values() for routine in each.inner())
    return [*unit.model.steps.values(), *unit.model.define.values(), *carried]


def _refuse_namesakes(unit: Unit, declarations: list[d.Declaration]) -> None:
    first: dict[str, d.Declaration] = {}
    for each in declarations:
        if first.setdefault(each.name, each) is not each:
            note = (first[each.name].span, "it is also declared here")
            message = f"two things are called `{each.name}`"
            unit.diagnostics.append(
                Diagnostic(each.span, message, "rename one of them", notes=(note,))
            )
            unit.resolved[each] = BROKEN


def _event(scope: Scope, declared: d.Event) -> Event:
    if declared.broken:
        raise RulesError
    fields = []
    for name, node in declared.fields.items():
        kind = components.type_of(scope, node)
        if not isinstance(kind, t.Scalar):
            hint = "tell the event once for each value"
            raise error(node.code.span, f"an event's argument cannot be {kind}", hint)
        fields.append(choices.field(scope.unit, name, kind))
    return Event(declared.name, tuple(fields), fleeting=declared.fleeting)


def check_unused_actions(scope: Scope) -> None:
    """`scope` stands for any turn of the game; what is emitted into it is thrown away."""
    unit = scope.unit
    assert scope.player
    for action in unit.model.actions.values():
        if action not in unit.used and not action.broken:
            with unit.attempt():
                unknown = choices.Given(dict.fromkeys(unit.model.parameters_of(action), BROKEN))
                _, inner = choices.offer(scope, action, scope.player.expr, action.span, unknown)
                statements.run_action(inner.but(running=(action.name,)), action)


def check_unused_routines(scope: Scope) -> None:
    """What is wrong whatever the arguments is an error. What only `probing` finds is a warning."""
    unit, scope = scope.unit, scope.but(measuring=True)
    for kind, name in unit.in_play:
        with unit.attempt():
            item = b.load(unit.local(0, kind.high))
            unit.links[kind, name](scope, item, unit.model.components[kind.name].span)
    unused = []
    for routine in _routines(unit):
        if routine not in unit.used and not routine.broken:
            unused.append(routine)
            _check_unused(scope, routine)
    known, operations = len(unit.diagnostics), unit.operations
    for routine in unused:
        unit.unknown = set()
        with suppress(TooLarge):
            _check_unused(scope, routine)
    unit.unknown, unit.operations = None, operations
    unit.diagnostics[known:] = [
        each._replace(severity="warning") for each in unit.diagnostics[known:]
    ]


def _check_unused(scope: Scope, routine: d.Routine | d.Definition) -> None:
    with scope.unit.attempt():
        if isinstance(routine, d.ItemRoutine):
            _, component, item, _ = routine.path
            if kind := scope.unit.components.get(component):
                (this,) = scope.unit.model.locals(scope.unit.model.components[component])
                statements.run_code(scope.naming({this: names.item(kind, item)}), routine.do)
            return
        if isinstance(routine, d.Routine):
            levels = (f"{routine.name}()",) if routine.depth else ()
            statements.run_code(scope.but(levels=levels), routine.do)
            return
        if not routine.do:
            _check_names(scope, routine.value)
        if any(part.text in ("sometimes", "chance", "after") for part in routine.code.walk()):
            return  # these depend on where it is used
        scope = scope.pure().but(callers=(routine.name,))
        if routine.do:
            with noting(set()):  # to be worked out here is not to have run
                returning.function(scope, routine, None)
        else:
            evaluate(scope, routine.value)


def _check_names(scope: Scope, body: s.Expression) -> None:
    unit, model = scope.unit, scope.unit.model
    others = {*unit.functions, *model.actions, *model.events, *model.steps}
    for part in body.walk():
        if isinstance(part, s.Name) and model.binding(part) is None and part.text not in others:
            with unit.attempt(), suppress(names.Ambiguous):
                names.find(scope, part, None)
