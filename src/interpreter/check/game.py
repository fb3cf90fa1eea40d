"""Checks a whole document, in the order in which its parts depend on each other."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache

from interpreter.check import bots, collections, convert, declarations, statements, tree, variables
from interpreter.check import expressions as e
from interpreter.check.asking import warn_of_telling_asks
from interpreter.check.functions import FUNCTIONS
from interpreter.check.scope import Endings, Scope, Sight, TooLarge, Unit
from interpreter.check.values import Nothing, Place, Value
from interpreter.diagnostics import Diagnostic, RulesError, error, has_errors
from interpreter.limits import Limits
from interpreter.program import build as b
from interpreter.program import machine
from interpreter.program import types as t
from interpreter.program.expressions import Site
from interpreter.program.machine import Each, Group, Layouts, Mark, Program, Query, Store, Variable
from interpreter.read.nodes import Map, Node, Text
from interpreter.syntax import Syntax, parse_value

_PROSE = ("about", "ambiguous", "assumed", "because", "cite", "reveals", "text", "words")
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


def check(document: Map, request: Request, grouper: Grouper) -> tree.Checked:
    """Mistakes are listed in the result, unless they are so grave that there is none.

    `grouper` finds which cells the constraints tie together, and so which secrets a `fits` reads.
    """
    variables.refuse_unknown(request.parameters, document.map("parameters"), "this game")
    seats = tuple(str(seat + 1) for seat in range(request.players))
    unit = Unit(document, request.limits, t.Items("Player", seats, ring=True), FUNCTIONS)
    try:
        _refuse_long_code(unit, document)
        with b.folding_budget():
            checked = _check(unit, request, grouper)
    except TooLarge as spent:
        raise RulesError(*unit.diagnostics, *spent.args) from None
    except RecursionError:
        message = "the rules nest too deeply, once definitions and steps are written out"
        mistake = Diagnostic(document.map("flow").span, message, "merge some of them")
        raise RulesError(*unit.diagnostics, mistake) from None
    if unit.refusal:
        raise unit.refusal
    return checked


def _refuse_long_code(unit: Unit, node: Node) -> None:
    """Code that is sure to pass the limit is not worth the time that parsing it would take."""
    if isinstance(node, Map):
        for key, inner in node.values.items():
            if key not in _PROSE:
                _refuse_long_code(unit, inner)
    elif isinstance(node, Text) and len(node.value) > unit.limits.operations:
        words = len(re.findall(r"\w+", re.sub("#.*", "", node.value)))
        if words > unit.limits.operations:
            unit.spend(words, node.span)


def _check(unit: Unit, request: Request, grouper: Grouper) -> tree.Checked:
    scope, document = Scope(unit), unit.document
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
    for name in document.map("state").values:
        if isinstance(place := unit.resolved.get(name), Place):
            with unit.attempt():
                program.variables[name] = variables.described(scope, place)
    program.layouts = _layouts(scope, program, grouper)
    measuring = replace(scope, measuring=True)
    program.measures = _queries(measuring, document.map("measures"), "value", t.NUMBER)
    program.invariants = _queries(scope, document.map("invariants"), "rule", t.BOOL)
    viewer = Value(unit.player, b.load(program.viewer))
    viewing = replace(scope, player=viewer, sight=Sight(viewer.expr, "a view"))
    program.views = _queries(viewing, document.map("view"), "value", None)
    _facts(measuring, program, request.queries)  # before the flow, which counts for `times`
    main, endings = _main(scope, program, request.tests_layout)
    program.shared_fate = endings.shared
    if not has_errors(unit.diagnostics):
        warn_of_telling_asks(unit, program, main, endings)

    turn = program.viewer, unit.local(0, unit.player.high)
    anywhere = replace(scope, out=[], player=viewer, endings=endings, turn=turn)
    declarations.check_unused_actions(anywhere)
    actions = document.map("actions").values
    moves = {name: unit.moves[name] for name in actions if name in unit.moves} | unit.moves
    moves = {name: move for name, move in moves.items() if name not in unit.broken_moves}
    program.events = moves | {name: event for name, event in unit.events.items() if event}
    for name in document.map("bots").values:
        with unit.trial():
            bots.bot(unit, name, {})
    with unit.trial():
        declarations.check_unused_routines(anywhere)
    seated = [bots.bot(unit, *each) for each in request.bots]
    routines = {code: tree.Section(code.span) for code in request.routines}
    for code, section in routines.items():
        statements.run_code(replace(scope, out=section.body), code)
    return tree.Checked(program, main, seated, routines, unit.uses_fits, unit.diagnostics)


def _queries(scope: Scope, section: Map, key: str, kind: t.Scalar | None) -> dict[str, Query]:
    found = {}
    for name, declaration in section.declarations():
        if not declaration.broken:
            with scope.unit.attempt():
                node = parse_value(declaration.values[key])
                found[name.value] = replace(
                    _query(scope.but(sortings=[]), node, kind), name=name.value
                )
    return found


def _query(scope: Scope, node: Syntax, kind: t.Scalar | None, expect: e.Expect = None) -> Query:
    """With no `kind`, any value or collection will do. A number may be a truth value or `none`."""
    thing = e.evaluate(scope, node, expect)
    if kind is None and isinstance(thing, Nothing):
        return Query(node.text, node.span, t.Maybe(t.BOOL), b.const(t.BOOL.none))
    if kind is None and convert.is_collection(thing):
        many = convert.as_many(scope, thing, node)
        clauses, each = many.open(True)
        e.within_limits(scope, node, b.extent(clauses, each.cost)[1])
        return Query(node.text, node.span, many.type, each, clauses)
    found = e.element_type(thing)
    measurable = found == t.BOOL or (
        isinstance(found, t.Maybe) and not isinstance(found.of, t.Items)
    )
    if kind is None or (kind == t.NUMBER and measurable):
        return Query(node.text, node.span, *convert.as_value(scope, thing, node))
    return Query(node.text, node.span, kind, convert.as_type(scope, thing, kind, node))


def _layouts(scope: Scope, program: Program, grouper: Grouper) -> Layouts:
    unit = scope.unit
    unit.constraining = True
    rules = _queries(scope, unit.document.map("setup").map("constraints"), "rule", t.BOOL)
    unit.constraining = False
    for name, rule in list(rules.items()):
        for variable in program.variables.values():
            place = unit.resolved[variable.name]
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
    document = scope.unit.document
    span = document.map("flow").span
    main, decided, by_result = tree.Section(span), tree.Section(span), tree.Section(span)
    endings = Endings(by_result, decided, program.winners, program.ending)
    playing = replace(scope, out=by_result.body, endings=endings)
    statements.run_code(playing, document.map("setup").text("do"))
    for rule in program.layouts.constraints if tests_layout else ():
        hint = "lay things out with `arrange`, or require `fits` where they are placed by hand"
        site = Site(rule.span, f"the setup has ended, and `{rule.name}` does not hold", hint)
        playing.keep(b.check(rule.value, 1, 1, site))
    playing.emit(Mark("flow", "", span))
    statements.run_code(playing, document.map("flow").text("do"))
    decided.body.append(by_result)
    main.body.append(decided)
    with scope.unit.attempt():
        _result(scope, program, replace(scope, out=decided.body), replace(scope, out=main.body))
    return main, endings


def _result(scope: Scope, program: Program, undecided: Scope, decided: Scope) -> None:
    result, player = scope.unit.document.map("result"), scope.unit.player
    clauses, seat = collections.whole(scope, player).open(True)
    score = b.load(program.winners, seat)
    if "score" in result and not result.broken:
        node = parse_value(result.values["score"])
        score = e.integer(replace(scope, player=Value(player, seat), sortings=[]), node)
    program.scores.low, program.scores.high = min(0, score.low), max(0, score.high)
    scoring = Each(clauses, (Store(program.scores, seat, score),))
    decided.emit(scoring)
    if "score" not in result:
        undecided.emit(Store(program.ending, b.ZERO, b.const(machine.DRAWN)))
        return
    undecided.emit(scoring)
    scored = b.load(program.scores, seat)
    program.best = "lowest" if result.string("best") == "lowest" else "highest"
    best = b.fold("min" if program.best == "lowest" else "max", clauses, scored)
    wins = b.equal(scored, undecided.keep(best))
    undecided.emit(Each(clauses, (Store(program.winners, seat, wins),)), machine.End())


def _facts(scope: Scope, program: Program, facts: Sequence[Text]) -> None:
    for code in facts:
        with scope.unit.attempt():
            node = parse_value(code)
            program.queries[code] = query = _query(scope, node, None)
            if query.type != t.BOOL or query.clauses is not None:
                raise error(node.span, "a fact belongs here", f"write `{node.text} == ...`")
            query.sides = tuple(_sides(scope, node))


def _sides(scope: Scope, fact: Syntax) -> Iterator[Query]:
    """What the fact compares, to be shown if it does not hold."""
    if fact.kind in ("conjunction", "disjunction", "negated"):
        for part in fact.parts:
            yield from _sides(scope, part)
    elif fact.kind in ("comparison", "member", "not_member"):
        sides = fact.parts[::2] if fact.kind == "comparison" else fact.parts
        expect = next(filter(None, map(e.element_type, e.together(scope, sides, None))), None)
        yield from (_query(scope, side, None, expect) for side in sides)
