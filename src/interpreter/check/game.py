"""Checks a whole document, in the order in which its parts depend on each other."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache

from interpreter.check import (
    bots,
    convert,
    declarations,
    measures,
    results,
    statements,
    tree,
    variables,
)
from interpreter.check import expressions as e
from interpreter.check.asking import warn_of_telling_asks
from interpreter.check.builtins import FUNCTIONS
from interpreter.check.cleared import Cleared
from interpreter.check.forms import watched_form
from interpreter.check.scope import Endings, Scope, Sight, TooLarge, Unit
from interpreter.check.values import Nothing, Place, Setting, Value
from interpreter.diagnostics import Diagnostic, RulesError, error, has_errors
from interpreter.limits import Limits, deep_recursion
from interpreter.model import Model
from interpreter.model import declarations as d
from interpreter.program import build as b
from interpreter.program import machine
from interpreter.program import types as t
from interpreter.program.expressions import Site
from interpreter.program.machine import Group, Layouts, Mark, Program, Query, Variable
from interpreter.read.nodes import Text
from interpreter.syntax import tree as s

Grouper = Callable[[Sequence[Query], Sequence[Variable], Limits], Sequence[Group]]


@dataclass(frozen=True)
class Request:
    """One way to play a document. `queries` and `routines` are extra code to compile with it."""

    players: int
    parameters: Mapping[str, str] = field(default_factory=dict)
    bots: Sequence[tuple[str, Mapping[str, str]]] = ()
    queries: Sequence[Text] = ()
    routines: Sequence[Text] = ()
    limits: Limits = field(default_factory=Limits)
    tests_layout: bool = True  # against the constraints, when the setup ends
    cleared: Cleared | None = None  # only for a load that will not be played


def check(
    model: Model, request: Request, grouper: Grouper
) -> tuple[tree.Checked, dict[str, Setting]]:
    """Mistakes are listed in the result, unless they are so grave that there is none.

    `grouper` finds which cells the constraints tie together, and so which secrets a `fits` reads.
    """
    variables.refuse_unknown(request.parameters, model.parameters, "this game")
    seats = tuple(str(seat + 1) for seat in range(request.players))
    tainted: dict[str, str] = {}
    form = watched_form()
    while True:  # Internal state that turns out to hold a secret is checked again as one.
        unit = Unit(model, request.limits, t.Items("Player", seats, ring=True), form, FUNCTIONS)
        unit.tainted, unit.cleared = dict(tainted), request.cleared
        try:
            checked = _within_limits(unit, request, grouper)
        except RulesError:
            if not unit.has_skipped:
                raise
            return check(model, replace(request, cleared=None), grouper)
        if cleared := request.cleared:
            if unit.has_skipped and (unit.tainted or not cleared.knows(unit.diagnostics)):
                return check(model, replace(request, cleared=None), grouper)
            if not unit.tainted:
                cleared.learn(request.players, unit.item_costs, unit.diagnostics)
        if unit.tainted == tainted:
            return checked
        tainted = unit.tainted


def _within_limits(
    unit: Unit, request: Request, grouper: Grouper
) -> tuple[tree.Checked, dict[str, Setting]]:
    try:
        with b.folding_budget(), deep_recursion():
            checked = _check(unit, request, grouper)
    except TooLarge as spent:
        raise RulesError(*unit.diagnostics, *spent.args) from None
    except RecursionError:
        message = "the rules nest too deeply, once definitions and steps are written out"
        mistake = Diagnostic(unit.model.flow.span, message, "merge some of them")
        raise RulesError(*unit.diagnostics, mistake) from None
    if unit.refusal:
        raise unit.refusal
    return checked


def _check(
    unit: Unit, request: Request, grouper: Grouper
) -> tuple[tree.Checked, dict[str, Setting]]:
    scope, model = Scope(unit), unit.model
    declarations.declare(unit, request.parameters)
    blank = [0] * request.players
    program = Program(
        unit.player,
        unit.limits,
        unit.vars,
        unit.memory,
        winners=unit.allocate("winners", "state", 0, 1, blank),
        scores=unit.allocate("scores", "state", t.NUMBER.low, t.NUMBER.high, blank),
        ending=unit.allocate("ending", "state", machine.WON, machine.LOST, [machine.WON]),
        viewer=unit.local(0, unit.player.high),
        components=unit.components,
    )
    unit.winners = results.winners(scope, program)
    for name, variable in model.state.items():
        if isinstance(place := unit.resolved[variable], Place):
            with unit.attempt():
                shows = not variables.is_internal(variable, place.type)
                (program.variables if shows else program.internals)[name] = variables.described(
                    scope, place
                )
    program.layouts = _layouts(scope, program, grouper)
    measuring = scope.but(measuring=True)
    for name, each in model.measures.items():
        with unit.attempt():
            made = measures.measure(measuring.but(sortings=[]), name, each.value)
            program.measures |= {query.name: query for query in made}
    program.invariants = _queries(scope, model.invariants, t.BOOL)
    viewer = Value(unit.player, b.load(program.viewer))
    viewing = scope.but(player=viewer, sight=Sight(viewer.expr, "a view"))
    program.views = _queries(viewing, model.view, None)
    _facts(measuring, program, request.queries)  # before the flow, which counts for `times`
    main, endings = _main(scope, program, request.tests_layout)
    program.shared_fate = endings.shared
    if not has_errors(unit.diagnostics):
        warn_of_telling_asks(unit, program, main, endings)

    turn = program.viewer, unit.local(0, unit.player.high)
    anywhere = scope.but(out=[], player=viewer, endings=endings, turn=turn)
    declarations.check_unused_actions(anywhere)
    moves = {name: unit.moves[name] for name in model.actions if name in unit.moves} | unit.moves
    moves = {name: move for name, move in moves.items() if name not in unit.broken_moves}
    program.events = moves | {name: event for name, event in unit.events.items() if event}
    for name in model.bots:
        with unit.trial():
            bots.bot(unit, name, {})
    with unit.trial():
        declarations.check_unused_routines(anywhere)
    seated = [bots.bot(unit, *each) for each in request.bots]
    routines = {code: tree.Section(code.span) for code in request.routines}
    for code, section in routines.items():
        statements.run_code(scope.but(out=section.body), model.read(code, "statements"))
    checked = tree.Checked(program, main, seated, routines, unit.uses_fits, unit.diagnostics)
    return checked, variables.settings(unit)


def _queries(
    scope: Scope, section: Mapping[str, d.Definition | d.Rule], kind: t.Scalar | None
) -> dict[str, Query]:
    found = {}
    for name, each in section.items():
        with scope.unit.attempt():
            node = each.rule if isinstance(each, d.Rule) else each.value
            found[name] = replace(_query(scope.but(sortings=[]), node, kind), name=name)
    return found


def _query(
    scope: Scope, node: s.Expression, kind: t.Scalar | None, expect: e.Expect = None
) -> Query:
    """With no `kind`, any value or collection will do."""
    thing = e.evaluate(scope, node, expect)
    if kind is None and isinstance(thing, Nothing):
        return Query(node.text, node.span, t.Maybe(t.BOOL), b.const(t.BOOL.none))
    if kind is None and convert.is_collection(thing):
        many = convert.as_many(scope, thing, node)
        clauses, each = many.open(True)
        return Query(node.text, node.span, many.type, each, clauses)
    if kind is None:
        return Query(node.text, node.span, *convert.as_value(scope, thing, node))
    return Query(node.text, node.span, kind, convert.as_type(scope, thing, kind, node))


def _layouts(scope: Scope, program: Program, grouper: Grouper) -> Layouts:
    unit = scope.unit
    unit.constraining = True
    rules = _queries(scope, unit.model.constraints, t.BOOL)
    unit.constraining = False
    for name, rule in list(rules.items()):
        if read := [each for each in program.internals.values() if each.var in rule.value.reads]:
            message = f"a constraint cannot read `{read[0].name}`, which is internal"
            unit.diagnostics.append(Diagnostic(rule.span, message, "drop its `internal`"))
            del rules[name]
            continue
        for variable in program.variables.values():
            place = unit.resolved[unit.model.state[variable.name]]
            if variable.var not in rule.value.reads or not isinstance(place, Place):
                continue
            if isinstance(t.innermost(variable.type), t.Scalar):
                unit.constrained[variable.var] = place
            elif rules.pop(name, None):
                message = f"a constraint cannot read `{variable.name}`, which holds piles or lists"
                hint = "constrain a `per` variable, or check this under `invariants`"
                unit.diagnostics.append(Diagnostic(rule.span, message, hint))
    named = tuple(v for v in program.variables.values() if v.var in unit.constrained)

    def groups() -> Sequence[Group]:
        with suppress(RulesError):  # lowering reports it
            return grouper(tuple(rules.values()), named, unit.limits)
        return ()

    unit.groups = cache(groups)
    return Layouts(tuple(rules.values()), named)


def _main(scope: Scope, program: Program, tests_layout: bool) -> tuple[tree.Section, Endings]:
    """The setup and the flow, inside the two sections that an ending leaves."""
    model = scope.unit.model
    span = model.flow.span
    main, decided, by_result = tree.Section(span), tree.Section(span), tree.Section(span)
    endings = Endings(by_result, decided, program.winners, program.ending)
    with scope.unit.attempt():
        endings.team_up = results.teams(scope, program)
    playing = scope.but(out=by_result.body, endings=endings)
    statements.run_code(playing, model.setup.do if model.setup else None)
    for rule in program.layouts.constraints if tests_layout else ():
        hint = "lay things out with `arrange`, or require `fits` where they are placed by hand"
        site = Site(rule.span, f"the setup has ended, and `{rule.name}` does not hold", hint)
        playing.keep(b.check(rule.value, 1, 1, site))
    playing.emit(Mark("flow", "", span))
    statements.run_code(playing, model.flow.do)
    decided.body.append(by_result)
    main.body.append(decided)
    with scope.unit.attempt():
        ends = scope.but(out=decided.body), scope.but(out=main.body)
        results.decide(program, *ends, endings.team_up.get("win", []))
    return main, endings


def _facts(scope: Scope, program: Program, facts: Sequence[Text]) -> None:
    for code in facts:
        with scope.unit.attempt():
            node = scope.unit.model.read(code, "expression")
            program.queries[code] = query = _query(scope, node, None)
            if query.type != t.BOOL or query.clauses is not None:
                raise error(node.span, "a fact belongs here", f"write `{node.text} == ...`")
            query.sides = tuple(_sides(scope, node))


def _sides(scope: Scope, fact: s.Expression) -> Iterator[Query]:
    """What the fact compares, to be shown if it does not hold."""
    if isinstance(fact, s.Logic | s.Not):
        for part in fact.operands if isinstance(fact, s.Logic) else (fact.operand,):
            yield from _sides(scope, part)
    elif isinstance(fact, s.Comparison | s.Member):
        sides = fact.sides if isinstance(fact, s.Comparison) else (fact.value, fact.collection)
        expect = next(filter(None, map(e.element_type, e.together(scope, sides, None))), None)
        yield from (_query(scope, side, None, expect) for side in sides)
