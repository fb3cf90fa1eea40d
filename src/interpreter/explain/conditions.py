"""Retells a truth value as a clause: "that square has no hat". A deep one becomes a list."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from interpreter.explain import ranges, values
from interpreter.explain.kinds import TRUTH, Shape, bare
from interpreter.explain.names import Names
from interpreter.explain.phrasing import Looseness, Said
from interpreter.explain.prose import OPEN, unmarked
from interpreter.model import declarations as d
from interpreter.model.binding import Item, Local, root
from interpreter.syntax import tree as s

SIGNS = {"==": "is", "!=": "is_not", "<": "less", "<=": "at_most", ">": "more", ">=": "at_least"}
OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
COMPARED = {"same": "all_the", "distinct": "no_two"}  # the determiner of what is compared
LONGEST = 110  # characters of a chain of "and" or "or" that is still said in one line


class Outline(NamedTuple):
    """A clause that may end in "all of these hold", and then has `points`."""

    clause: Said
    points: tuple[Outline, ...] = ()


def outline(names: Names, node: s.Expression, holds: bool = True) -> Outline:
    node, holds = _signed(node, holds)
    if isinstance(node, s.Logic):
        points = tuple(outline(names, each) for each in node.operands)
        is_nested = any(_is_open(names, each) for each in node.operands)
        length = sum(len(unmarked(point.clause())) for point in points)
        is_compound = any(point.clause.looseness for point in points)
        if is_nested or length > (LONGEST // 2 if is_compound else LONGEST) or not holds:
            return Outline(names.say(f"list_{node.operator}{_no(holds)}"), points)
    elif each := _quantified(names, node):
        is_all = (names.kinds.function(node) == "all") == holds
        with names.scope():
            things = ranges.ranging(names, each.clauses, "every" if is_all else "some")
            body = outline(names, each.element, holds)
        if body.points:
            return Outline(names.say("test_for", range=things, condition=body.clause), body.points)
    elif isinstance(node, s.Call) and names.kinds.function(node) == "after" and node.arguments:
        body = outline(names, node.arguments[-1], holds)
        said = names.say("test_after", trial=values.trial(names, node), condition=body.clause)
        return Outline(said, body.points)
    return Outline(test(names, node, holds))


def _no(holds: bool) -> str:
    return "" if holds else "_not"


def _signed(node: s.Expression, holds: bool) -> tuple[s.Expression, bool]:
    node = bare(node)
    return _signed(node.operand, not holds) if isinstance(node, s.Not) else (node, holds)


def _is_open(names: Names, node: s.Expression) -> bool:
    node, _ = _signed(node, True)
    return isinstance(node, s.Logic) or _quantified(names, node) is not None


def _quantified(names: Names, node: s.Expression) -> s.Comprehension | None:
    if isinstance(node, s.Call) and names.kinds.function(node) in ("all", "any"):
        match [*map(bare, node.arguments)]:
            case [s.Comprehension(by=None) as each]:
                return each
    return None


def test(names: Names, node: s.Expression, holds: bool = True) -> Said:
    """In one line. Unless it `holds`, the clause says the opposite."""
    node, holds = _signed(node, holds)
    match node:
        case s.Comparison([left, right], [operator]) if is_entrywise(names, node):
            return _entrywise(names, left, operator.text, right, holds)
        case s.Comparison([left, right], [operator]):
            sign = operator.text if holds else OPPOSITES[operator.text]
            return _comparison(names, left, sign, right)
        case s.Comparison(sides, operators):
            pairs = zip(operators, pairwise(sides), strict=True)
            each = [test(names, replace(node, sides=two, operators=(x,))) for x, two in pairs]
            return _chain(names, "and", each, holds)
        case s.Logic("and", operands) if holds and (said := _cannot_play(names, operands)):
            return said
        case s.Logic(word, operands):
            return _chain(names, word, [test(names, each) for each in operands], holds)
        case s.Member(member, collection, negated):
            return _member(names, member, collection, holds != negated)
        case s.Conditional(then, condition, otherwise):
            first, second, third = (
                test(names, each, wanted).within(Looseness.CHAIN)
                for each, wanted in ((condition, True), (then, holds), (otherwise, holds))
            )
            said = names.say("test_conditional", condition=first, then=second, otherwise=third)
            return said.loosened(Looseness.CHAIN)
        case s.Call():
            return _call(names, node, holds)
    return _flag(names, node, holds)


def is_entrywise(names: Names, node: s.Comparison) -> bool:
    """Whether it holds only if it does for each entry of some amounts."""
    is_ordering = any(each.text in ("<=", ">=") for each in node.operators)
    return is_ordering and any(names.kinds.of(each).per for each in node.sides)


def _entrywise(
    names: Names, left: s.Expression, sign: str, right: s.Expression, holds: bool
) -> Said:
    thing = names.noun((names.kinds.of(left).per or names.kinds.of(right).per)[0])

    def side(node: s.Expression) -> Said:
        said = values.amounts(names, node)
        if names.kinds.of(node).many and not isinstance(bare(node), s.Listing):  # a pile
            return names.say("call_copies_2", value=names.say("that", thing=thing), collection=said)
        return said

    key = SIGNS[sign if holds else OPPOSITES[sign]]
    said = names.say(f"test_{key}", subject=side(left), value=side(right))
    things = names.say("every" if holds else "some", thing=thing)
    return names.say("test_for", range=things, condition=said).open_ended()


def _chain(names: Names, word: str, parts: list[Said], holds: bool) -> Said:
    each = [part.within(Looseness.CHAIN) for part in parts]
    said = names.chain(f"test_{word}", each).loosened(Looseness.CHAIN)
    return said if holds else names.say("test_not", condition=said.within(Looseness.CHAIN))


def _cannot_play(names: Names, tests: Sequence[s.Expression]) -> Said | None:
    """Several `not can(...)` of one seat, in one clause."""
    signed = (_signed(each, True) for each in tests)
    calls = [x for x, holds in signed if not holds and isinstance(x, s.Call) and x.arguments]
    if len(calls) < len(tests) or {names.kinds.function(each) for each in calls} != {"can"}:
        return None
    if len({s.structure(each.arguments[0]) for each in calls}) > 1:
        return None
    given = [values.parameters(names, each) for each in calls]
    actions = names.listing([each["action"] for each in given], "or")
    return names.say("call_can_2_not", seat=given[0]["seat"], action=actions)


def sole_term(names: Names, node: s.Expression, clause: s.ForClause) -> d.Definition | None:
    """The author's test, if it is given just the clause's variable."""
    match bare(node):
        case s.Call(_, [only]) as call if names.same(only, clause.name):
            called = names.model.callee(call)
            if isinstance(called, d.Definition) and not called.name.startswith("is_"):
                return None if ranges.is_per(names, clause.source) else called
    return None


def _flag(names: Names, node: s.Expression, holds: bool) -> Said:
    if aspect := values.aspect(names, node):
        owner = _owner(names, aspect)
        return names.say(f"test_marked{_no(holds)}", subject=owner, name=aspect.noun)
    return names.say(f"test_holds{_no(holds)}", subject=values.part(names, node))


def _owner(names: Names, aspect: values.Aspect) -> Said:
    kind = names.kinds.of_name(aspect.variable).per[0] if aspect.variable else ""
    return values.part(names, aspect.owner, kind)


def _comparison(names: Names, left: s.Expression, sign: str, right: s.Expression) -> Said:
    left, right, kinds = bare(left), bare(right), names.kinds
    if sign in ("==", "!="):
        holds = sign == "=="
        if kinds.built_in(right) == "none":
            return _is_none(names, left, holds)
        if kinds.of(left) == kinds.of(right) == Shape(TRUTH):
            if (constant := kinds.built_in(right)) in ("true", "false"):
                return test(names, left, holds == (constant == "true"))
            first = test(names, left).within(Looseness.CHAIN)
            second = test(names, right, holds).within(Looseness.CHAIN)
            said = names.say("test_exactly_when", first=first, second=second)
            return said.loosened(Looseness.CHAIN)
        match left, right.text:
            case s.Arithmetic(number, s.Word(text="%"), s.Number(text="2")), "0" | "1":
                key = "test_even" if holds == (right.text == "0") else "test_odd"
                return names.say(key, subject=values.side(names, number))
    if kinds.function(left) == "count" and isinstance(right, s.Number) and sign != "!=":
        assert isinstance(left, s.Call)
        if len(left.arguments) == 1:
            count = int(right.text)
            things = ranges.count(names, left.arguments[0], count)
            return names.say(f"test_count_{SIGNS[sign]}", count=count, things=things)
    subject = values.side(names, left, kinds.of(right).kind)
    return compared(names, subject, kinds.of(left), sign, right)


def compared(names: Names, subject: Said, shape: Shape, sign: str, right: s.Expression) -> Said:
    key, right = SIGNS[sign], bare(right)
    named = names.model.binding(right) if isinstance(right, s.Name) else None
    is_plain = (
        isinstance(right, s.Number | s.Negative)
        or isinstance(named, Item | Local)
        or names.kinds.built_in(right)
        or names.kinds.home(right)
    )
    if sign in ("==", "!=") and not is_plain:
        key = ("equals" if names.kinds.is_numeric(shape.kind) else "same") + _no(sign == "==")
    return names.say(f"test_{key}", subject=subject, value=values.side(names, right, shape.kind))


def _is_none(names: Names, node: s.Expression, holds: bool) -> Said:
    aspect = values.aspect(names, node)
    if aspect and names.is_board(aspect.variable):
        return names.say(f"test_vacant{_no(holds)}", subject=_owner(names, aspect))
    if aspect and names.is_noun(aspect.noun) and aspect.noun("gender") != "plural":
        key = f"test_has{_no(not holds)}"
        return names.say(key, subject=_owner(names, aspect), thing=aspect.noun)
    is_stored = (name := root(node)) and isinstance(names.model.binding(name), d.Variable)
    key = "test_set" if is_stored else "test_exists"
    return names.say(key + _no(not holds), subject=values.side(names, node))


def _member(names: Names, member: s.Expression, collection: s.Expression, holds: bool) -> Said:
    collection, kind = bare(collection), names.kinds.of(collection).kind
    if isinstance(collection, s.Name) and (found := ranges.projection(names, collection)):
        return _somewhere(names, member, collection, found[0], holds)
    subject = values.side(names, member, kind)
    if isinstance(collection, s.Range):
        first, last = (values.part(names, each) for each in (collection.first, collection.last))
        return names.say(f"test_between{_no(holds)}", subject=subject, first=first, last=last)
    if isinstance(collection, s.Listing) and len(collection.items) > 1:
        return one_of(names, subject, kind, collection, holds)
    key = "test_in" if root(collection) and not names.kinds.whole(collection) else "test_among"
    return names.say(key + _no(holds), subject=subject, collection=values.part(names, collection))


def one_of(names: Names, subject: Said, kind: str, among: s.Listing, holds: bool) -> Said:
    options = names.listing([values.value(names, each, kind) for each in among.items], "or")
    return names.say(f"test_one_of{_no(holds)}", subject=subject, options=options)


def _somewhere(
    names: Names, member: s.Expression, variable: s.Name, aspect: values.Aspect, holds: bool
) -> Said:
    """That some entry of a `per` variable has a value, or that none has."""
    things = ranges.owners(names, aspect, None, "some" if holds else "every")
    if names.kinds.built_in(member) == "none":
        if names.is_board(aspect.variable):
            return names.say(f"test_vacant{_no(holds)}", subject=things)
        subject = values.entry(names, variable, [things])
        return names.say(f"test_set{_no(not holds)}", subject=subject)
    if holds:
        return compared(names, values.entry(names, variable, [things]), aspect.shape, "==", member)
    thing, what = names.noun(names.kinds.of(variable).per[0]), names.the(aspect.noun, aspect.shape)
    said = values.side(names, member, aspect.shape.kind)
    return names.say("test_nowhere", thing=thing, aspect=what, value=said)


def _call(names: Names, node: s.Call, holds: bool) -> Said:
    called, function = names.model.callee(node), names.kinds.function(node)
    if isinstance(called, d.Definition):
        return term_holds(names, called, values.arguments(names, called, node.arguments), holds)
    if each := _quantified(names, node):
        return _quantifier(names, each, (function == "all") == holds, holds)
    match function, node.arguments:
        case "same" | "distinct", [source] if said := _alike(names, function, source, holds):
            return said
        case "after", [*_, last]:
            trial, then = values.trial(names, node), test(names, last, holds)
            return names.say("test_after", trial=trial, condition=then).open_ended()
        case "all" | "any", [source] if found := ranges.projection(names, source):
            determiner = "every" if (function == "all") == holds else "some"
            if determiner == "some" or holds:
                things = ranges.owners(names, *found, determiner)
                return names.say(f"test_marked{_no(holds)}", subject=things, name=found[0].noun)
            things = ranges.owners(names, *found, "no")
            return names.say("test_marked_none", subject=things, name=found[0].noun)
        case "empty", [source] if ranges.selection(names, source) or (
            isinstance(bare(source), s.Call) and ranges.has_members(names, source)
        ):
            things = ranges.members(names, source, "no" if holds else "some")
            return names.say(f"test_there_is{_no(not holds)}", things=things)
    if said := values.built_in(names, node, _no(holds)):
        return said
    if said := values.built_in(names, node):
        return names.say("test_not", condition=said.within(Looseness.TIGHT))
    return names.say(f"test_holds{_no(holds)}", subject=values.unknown(names, node))


def term_holds(names: Names, called: d.Definition, given: list[Said], holds: bool) -> Said:
    """An author's own test. One that is named `is_free` says what its first argument is."""
    if not given:
        return names.say(f"test_holds{_no(holds)}", subject=names.label(called.name))
    if not called.name.startswith("is_"):
        term, things = names.label(called.name), names.listing(given)
        return names.say(f"test_holds_for{_no(holds)}", term=term, things=things)
    name = Said(lambda _: names.word(called.name)().replace(f"{OPEN}is ", OPEN, 1))
    if not given[1:]:
        return names.say(f"test_counts_as{_no(holds)}", subject=given[0], name=name)
    key, things = f"test_counts_as_for{_no(holds)}", names.listing(given[1:])
    return names.say(key, subject=given[0], name=name, things=things)


def _quantifier(names: Names, node: s.Comprehension, is_all: bool, holds: bool) -> Said:
    """That the element `holds`, or fails, for all members or for some."""
    clause, *more = node.clauses
    with names.scope():
        if not more and is_all and not holds:
            things = ranges.described(names, clause, "no", extra=ranges.Demand(node.element))
            return names.say("test_there_is_not", things=things)
        if not more and holds and (term := sole_term(names, node.element, clause)):
            things = ranges.described(names, clause, "every" if is_all else "some")
            return term_holds(names, term, [things], holds).open_ended()
        demand = ranges.Demand(node.element, holds)
        if not more and not is_all and (not holds or ranges.can_absorb(names, clause, demand)):
            things = ranges.described(names, clause, "some", extra=demand)
            return names.say("test_there_is", things=things)
        things = ranges.ranging(names, node.clauses, "every" if is_all else "some")
        if holds and (said := alike_on(names, node.element, node.clauses[-1])):
            return names.say("test_on", range=things, condition=said).open_ended()
        said = test(names, node.element, holds)
    return names.say("test_for", range=things, condition=said).open_ended()


def alike_on(names: Names, node: s.Expression, outer: s.ForClause) -> Said | None:
    """After "on every wheel", its pieces are just "all hats"."""
    node, function = bare(node), names.kinds.function(bare(node))
    if function not in ("same", "distinct") or not isinstance(node, s.Call):
        return None
    found = ranges.projection(names, node.arguments[0]) if len(node.arguments) == 1 else None
    if not found or not (clause := found[1]) or not names.is_piece(found[0].variable):
        return None
    place = ranges.place(names, clause)
    if not place or not names.same(place, outer.name):
        return None
    things = names.say(COMPARED[function], thing=found[0].noun)
    quality = names.noun(found[0].shape.kind)
    return names.say(f"test_{function}_thing", things=things, thing=quality)


def _alike(names: Names, function: str, source: s.Expression, holds: bool) -> Said | None:
    """That several things agree in one aspect, or all differ."""
    if not (found := ranges.projection(names, source)):
        return None
    aspect, clause = found
    noun, determiner = aspect.noun, COMPARED[function]
    is_place = holds and not aspect.variable and noun() == names.noun(aspect.shape.kind)()
    if is_place and clause and (pieces := ranges.pieces(names, clause, determiner)):
        return names.say(f"test_{function}_place", things=pieces, thing=noun)
    if holds and names.is_piece(aspect.variable):
        places = ranges.owners(names, aspect, clause, "the_plural")
        things = names.say("on", head=names.say(determiner, thing=noun), places=places)
        quality = names.noun(aspect.shape.kind)
        return names.say(f"test_{function}_thing", things=things, thing=quality)
    is_flag = aspect.shape.kind == TRUTH
    if holds and not is_flag and names.is_noun(noun) and noun("gender") != "plural":
        things = ranges.owners(names, aspect, clause, determiner)
        return names.say(f"test_{function}_thing", things=things, thing=noun)
    things = ranges.owners(names, aspect, clause, "all_the")
    what = names.say("label", name=noun) if is_flag else names.the(noun, aspect.shape)
    return names.say(f"test_{function}_aspect{_no(holds)}", things=things, aspect=what)
