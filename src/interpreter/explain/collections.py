"""Retells a whole collection, and what is made of one: its sum, its best, its order, its parts."""

from __future__ import annotations

from interpreter.explain import ranges, values
from interpreter.explain.kinds import Shape, bare
from interpreter.explain.names import Names
from interpreter.explain.phrasing import Looseness, Said
from interpreter.syntax import tree as s


def over(names: Names, function: str, source: s.Expression) -> Said:
    """The sum, the least or the greatest."""
    if found := ranges.projection(names, source):
        aspect, things = found[0], ranges.owners(names, *found, "all_the")
        what = names.the(aspect.noun, Shape())
        said = names.say(f"{function}_aspect", aspect=what, things=things)
        return said.loosened(Looseness.COMPOUND)
    node = bare(source)
    if isinstance(node, s.Comprehension) and not node.by and not ranges.selection(names, node):
        with names.scope():
            each = ranges.ranging(names, node.clauses, "each")
            said = values.side(names, node.element)
        return names.say(f"{function}_over", value=said, range=each).open_ended()
    said = names.say(f"{function}_of", values=values.part(names, source))
    return said.loosened(Looseness.COMPOUND)


def _ranking(names: Names, by: s.Expression) -> Said:
    keys = by.items if isinstance(by, s.Listing) and by.items else (by,)
    return names.chain("then_by", [values.side(names, each) for each in keys])


def bound(names: Names, node: s.Comprehension) -> Said:
    """All but its `by`, for which its variables stay bound in the caller's scope."""
    clause, *more = node.clauses
    if more or not names.same(node.element, clause.name) or ranges.is_per(names, clause.source):
        each = ranges.ranging(names, node.clauses, "each")
        return names.say("collected", value=values.side(names, node.element), range=each)
    return ranges.described(names, clause, "all_the", is_named=True)


def in_order(names: Names, source: s.Expression) -> Said:
    node = bare(source)
    if not isinstance(node, s.Comprehension) or not node.by:
        return names.say("sorted", head=values.part(names, node)).loosened(Looseness.COMPOUND)
    with names.scope():
        head, score = bound(names, node), _ranking(names, node.by)
    return names.say("sorted_by", head=head, score=score).loosened(Looseness.CHAIN)


def subsets(names: Names, source: s.Expression, sizes: s.Expression) -> Said:
    """ "Up to 4 cards in the hand"."""
    match bare(sizes):
        case s.Number() as number:
            things = ranges.members(names, source, "counted", int(number.text))
            return names.say("counted_exactly", count=int(number.text), things=things)
        case s.Range(s.Number() as first, s.Number() as last):
            least, most = int(first.text), int(last.text)
            things = ranges.members(names, source, "counted", most)
            return names.say("counted_range", least=least, most=most, things=things)
    is_choice = names.kinds.of(sizes).many
    how_many = ranges.members(names, sizes, "any_one") if is_choice else values.value(names, sizes)
    return names.say(
        "call_subsets_2", collection=ranges.members(names, source, "several"), sizes=how_many
    )


def contents(names: Names, node: s.Type) -> Said:
    """What a variable of this type holds."""
    match node:
        case s.Per(of, index):
            each = ranges.members(names, index, "each")
            return names.say("type_per", contents=contents(names, of), range=each)
        case s.Optional(of):
            return names.say("type_optional", contents=contents(names, of))
        case s.Container(container, capacity, of):
            said = names.say(f"type_{container}", things=ranges.members(names, of, "several"))
            if capacity:
                return names.say("type_up_to", contents=said, most=values.side(names, capacity))
            return said
        case _ if names.kinds.built_in(node) == "bool":
            return names.say("value_bool")
        case _:
            return ranges.members(names, node, "any_one")


def best(names: Names, node: s.Comprehension) -> Said:
    assert node.by
    clause, *more = node.clauses
    with names.scope():
        if more or not names.same(node.element, clause.name) or ranges.is_per(names, clause.source):
            each = ranges.ranging(names, node.clauses, "each")
            score, said = _ranking(names, node.by), values.side(names, node.element)
            whole = names.say("best_value", value=said, range=each, score=score)
            return whole.loosened(Looseness.CHAIN)
        things = ranges.described(names, clause, "all_the", is_named=True)
        score = _ranking(names, node.by)
    noun = names.noun(names.kinds.of(clause.name).kind)
    return names.say("best", thing=noun, things=things, score=score).loosened(Looseness.CHAIN)


def collection(names: Names, node: s.Comprehension) -> Said:
    if node.by:
        return best(names, node)
    match node.clauses:
        case [first, s.ForClause(_, s.Range(s.Number(text="1"), times), [])] if names.same(
            node.element, first.name
        ) and not ranges.is_per(names, first.source):
            with names.scope():
                things = ranges.described(names, first, "all_the", is_named=True)
                said = names.say("repeated", head=things, number=values.side(names, times))
            return said.loosened(Looseness.SUM)
    if ranges.has_members(names, node):
        return ranges.members(names, node, "all_the")
    if found := ranges.projection(names, node):
        head = names.the(found[0].noun, found[0].shape)
        return names.say("of", head=head, owner=ranges.owners(names, *found, "each"))
    with names.scope():
        each = ranges.ranging(names, node.clauses, "each")
        said = values.side(names, node.element)
    return names.say("collected", value=said, range=each).loosened(Looseness.CHAIN)
