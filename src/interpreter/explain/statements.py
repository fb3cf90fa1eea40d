"""Retells statements as indented steps."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple, assert_never

from interpreter.explain import collections, conditions, ranges, values
from interpreter.explain.announcements import announcement
from interpreter.explain.conditions import Outline
from interpreter.explain.kinds import NUMBER, SEAT, TRUTH, Shape, bare
from interpreter.explain.names import Names
from interpreter.explain.phrasing import Said
from interpreter.explain.prose import tidy, unmarked
from interpreter.syntax import tree as s

WORDS = ("again", "break", "draw", "finish", "stop")
Loop = s.While | s.Repeat | s.For | s.Turns


class Step(NamedTuple):
    depth: int
    text: str
    ends_game: bool = False
    otherwise: bool = False  # it means nothing without the step before it at its depth
    is_point: bool = False  # of the condition above it
    is_aside: bool = False  # the author's words, or another reading
    card: tuple[str, str] | None = None  # the title and attributes, if it opens an item's lines


def conditional(
    names: Names, key: str, test: s.Expression, depth: int = 0, **more: Said
) -> Iterator[Step]:
    """A phrase that ends in its `condition`, and the points of that if it is a list."""
    said = conditions.outline(names, test)
    yield from _outlined(
        names, Outline(names.say(key, condition=said.clause, **more), said.points), depth
    )


def _outlined(names: Names, said: Outline, depth: int, is_point: bool = False) -> Iterator[Step]:
    key = "opener" if said.points else "sentence_end"
    yield Step(depth, names.line(key, text=said.clause), is_point=is_point)
    for point in said.points:
        yield from _outlined(names, point, depth + 1, is_point=True)


def steps(names: Names, block: s.Block, depth: int = 0) -> Iterator[Step]:
    for node in block.statements:
        if isinstance(node, s.If):
            yield from _branches(names, node, depth)
        elif isinstance(node, Loop):
            with names.scope():
                yield from _loop(names, node, depth)
                yield from steps(names, node.body, depth + 1)
        elif isinstance(node, s.May):
            yield from _offer(names, node, depth)
        elif isinstance(node, s.Race):
            who, moves = _seats(names, node.who), _offers(names, node.offers)
            yield from conditional(names, "do_race", node.until, depth, players=who, moves=moves)
        elif isinstance(node, s.Assign | s.Return) and has_cases(names, node.value):
            yield from cases(names, node.value, partial(_with_value, names, node), depth)
        else:
            ends = isinstance(node, s.Outcome) or (
                isinstance(node, s.Run) and names.kinds.built_in(node.call) in ("draw", "finish")
            )
            yield Step(depth, _sentence(names, node), ends)


def has_cases(names: Names, node: s.Expression) -> bool:
    """Whether it is an `a if test else b` that is too much for one sentence."""
    node = bare(node)
    if not isinstance(node, s.Conditional):
        return False
    is_nested = any(isinstance(bare(x), s.Conditional) for x in (node.then, node.otherwise))
    return is_nested or len(unmarked(values.value(names, node)())) > conditions.LONGEST


def cases(
    names: Names, node: s.Expression, say: Callable[[s.Expression], str], depth: int = 0
) -> Iterator[Step]:
    """Each value that `node` may have, in the sentence that `say` makes of it, under its test."""
    is_later = False
    while isinstance(node := bare(node), s.Conditional):
        head, *rest = _opening(names, "do_elif" if is_later else "do_if", node.test, depth, "then")
        yield from (head._replace(otherwise=is_later), *rest)
        yield from cases(names, node.then, say, depth + 1)
        node, is_later = node.otherwise, True
    if is_later:
        yield Step(depth, names.line("else"), otherwise=True)
    yield Step(depth + 1 if is_later else depth, say(node))


def _with_value(names: Names, node: s.Assign | s.Return, value: s.Expression) -> str:
    return _sentence(names, replace(node, value=value))


def _opening(
    names: Names, key: str, test: s.Expression, depth: int, then: str, **more: Said
) -> list[Step]:
    """What opens a block. After a list of conditions, `then` leads on to the block."""
    said = conditions.outline(names, test)
    head = Step(depth, names.line("opener", text=names.say(key, condition=said.clause, **more)))
    points = [x for point in said.points for x in _outlined(names, point, depth + 1, True)]
    return [head, *points, Step(depth, names.line(then), otherwise=True)] if points else [head]


def _branches(names: Names, node: s.If, depth: int) -> Iterator[Step]:
    for arm in node.arms:
        is_later = arm is not node.arms[0]
        head, *rest = _opening(names, "do_elif" if is_later else "do_if", arm.test, depth, "then")
        yield from (head._replace(otherwise=is_later), *rest)
        yield from steps(names, arm.body, depth + 1)
    if node.otherwise:
        yield Step(depth, names.line("else"), otherwise=True)
        yield from steps(names, node.otherwise, depth + 1)


def _offer(names: Names, node: s.May, depth: int) -> Iterator[Step]:
    say = partial(names.say, player=_seats(names, node.who), moves=_offers(names, [node.offer]))
    if isinstance(node.rounds, s.Number):
        said = say("do_may", count=int(node.rounds.text))
    elif node.rounds:
        said = say("do_may_up_to", number=values.side(names, node.rounds))
    else:
        said = say("do_may_again") if node.repeats else say("do_may", count=1)
    if node.test:
        yield from conditional(names, "as_long_as", node.test, depth, head=said)
    else:
        yield Step(depth, names.line("sentence_end", text=said))
    if node.declined:
        yield Step(depth, names.line("declined"), otherwise=True)
        yield from steps(names, node.declined, depth + 1)


def _loop(names: Names, node: Loop, depth: int) -> list[Step]:
    match node:
        case s.While(test, _, is_until):
            return _opening(names, "do_until" if is_until else "do_while", test, depth, "each_time")
        case s.Repeat(None):
            said = names.say("do_forever")
        case s.Repeat(s.Number() as rounds):
            said = names.say("do_times", count=int(rounds.text))
        case s.Repeat(rounds):
            assert rounds
            said = names.say("do_repeat", number=values.side(names, rounds))
        case s.For(clause):
            said = names.say("do_for", range=ranges.ranging(names, [clause], "each"))
            if clause.name.text == "player":
                names.player = names.local(names.model.local(clause.name))
        case s.Turns(first, until):
            start = {"first": _seats(names, first)} if first else {}
            names.player, key = names.say("active_player"), "do_turns" + "_from" * len(start)
            names.stand_ins.update(dict.fromkeys(names.model.locals(node), names.player))
            if until:
                return _opening(names, f"{key}_until", until, depth, "each_turn", **start)
            said = names.say(key, **start)
        case _:
            assert_never(node)
    return [Step(depth, names.line("opener", text=said))]


def _sentence(names: Names, node: s.Statement) -> str:
    assert not isinstance(node, s.If | s.May | s.Race | Loop)
    line, side = names.line, partial(values.side, names)
    match node:
        case s.Assign(target, s.Word(text="="), value):
            return _assignment(names, target, value)
        case s.Assign(target, operator, value):
            key = "do_raise" if operator.text == "+=" else "do_lower"
            if names.kinds.of(target).per and names.kinds.of(value).per:
                place, amount = (values.amounts(names, each) for each in (target, value))
                return line(key, place=place, amount=amount)
            return line(key, place=side(target), amount=values.value(names, value))
        case s.Let(name, _, value):
            said, local = values.value(names, value), names.model.local(name)
            if name.text == "player":
                names.stand_ins[local] = names.say("active_player")
            noun, called = names.noun(names.kinds.of(value).kind), names.local(local)
            if called() == names.say("noted", thing=noun)():
                return line("do_note", thing=noun, value=said)
            return line("do_let", name=called, value=said)
        case s.Declare(name, of, _, first):
            local = names.model.local(name)
            kept = line(
                "do_declare", name=names.local(local), contents=collections.contents(names, of)
            )
            return f"{kept} {start(names, first, names.kinds.of_name(local))}" if first else kept
        case s.Return(value):
            return line("do_return", value=values.value(names, value, names.answer))
        case s.Run(call):
            if names.kinds.built_in(call) in WORDS:
                return line(f"do_{call.text}")
            step = names.kinds.called(node.name)
            shapes = [*map(names.kinds.of_name, names.kinds.parameters(step))]
            is_number = len(node.arguments) == 1 and shapes == [Shape(NUMBER)]
            if (is_number or node.arguments[1:]) and values.has_named_parameters(names, step):
                return line("do_step", step=values.use(names, call))
            if given := values.arguments(names, step, node.arguments):
                label = values.title(names, node.name)
                if is_number:
                    return line("do_step_number", step=label, number=given[0])
                return line("do_step_with", step=label, things=names.listing(given))
            return line("do_step", step=values.title(names, node.name))
        case s.Tell():
            return announcement(names, node)
        case s.Clear(places):
            return line("do_clear", places=_places(names, places))
        case s.Arrange(places):
            return line("do_arrange", places=_places(names, places))
        case s.Shuffle(place):
            return line("do_shuffle", pile=side(place))
        case s.Rotate(places, over, by):
            some = {"range": values.part(names, over)} if over else {}
            key = "do_rotate_over" if over else "do_rotate"
            return line(key, places=_places(names, places), amount=side(by), **some)
        case s.Transfer(_, s.Node() as what, None, None):
            return line("do_remove_entry", things=side(what))
        case s.Transfer(verb, what, origin, target):
            kind = names.kinds.of(pile).kind if (pile := target or origin) else ""
            parts = {"things": what, "origin": origin, "target": target}
            said_parts = {name: side(part, kind) for name, part in parts.items() if part}
            return line(f"do_{verb}" if what else "do_move_all", **said_parts)
        case s.Deal(number, origin, target, may_run_out):
            thing = names.noun(names.kinds.of(origin).kind)
            piles = {"origin": side(origin), "target": side(target)}
            if isinstance(number, s.Number):
                dealt = line("do_deal_count", count=int(number.text), thing=thing, **piles)
            else:
                dealt = line("do_deal", number=values.value(names, number), thing=thing, **piles)
            return line("do_deal_up_to", dealing=dealt) if may_run_out else dealt
        case s.Ask(who, offers, at_once):
            if at_once:
                return line("do_sealed", players=_seats(names, who), moves=_offers(names, offers))
            return line("do_ask", player=_seats(names, who), moves=_offers(names, offers))
        case s.GiveTurn(seat):
            return line("do_give", player=_seats(names, seat))
        case s.Outcome(verb, seats):
            how_many = "plural" if names.kinds.of(seats).many else "singular"
            return line(f"do_{verb}", players=_seats(names, seats), number=how_many)
        case s.Invalid():
            return tidy(node.text)
        case _:
            assert_never(node)


def start(names: Names, first: s.Expression, shape: Shape) -> str:
    """What a variable of this shape holds at first."""
    is_spread = shape.per and not shape.many and names.kinds.of(first).many
    said = values.value(names, first, shape.kind)
    return names.line("entry_start_each" if is_spread else "entry_start", value=said)


def _assignment(names: Names, target: s.Expression, value: s.Expression) -> str:
    shape, constant = names.kinds.of(target), names.kinds.built_in(bare(value))
    given = names.kinds.of(value)
    if constant == "none":
        return names.line("do_clear", places=_places(names, [target]))
    if constant in ("true", "false") and not shape.per:
        return names.line(
            "do_make_true", condition=conditions.test(names, target, constant == "true")
        )
    said = values.value(names, value, shape.kind)
    if isinstance(bare(value), s.Amounts):
        return names.line("do_set", place=values.amounts(names, target), value=said)
    if shape.per and (given.many or given.per) and not shape.many:
        return names.line("do_fill", place=values.side(names, target), values=said)
    if shape == given == Shape(TRUTH) and not isinstance(bare(value), s.Draw):
        place, test = values.side(names, target), conditions.test(names, value)
        return names.line("do_set_truth", place=place, condition=test)
    return names.line("do_set", place=values.side(names, target), value=said)


def _seats(names: Names, node: s.Expression) -> Said:
    return values.side(names, node, SEAT)


def _places(names: Names, places: Sequence[s.Expression]) -> Said:
    return names.listing([values.value(names, each) for each in places])


def _offers(names: Names, offers: Sequence[s.Offer]) -> Said:
    each = [names.listing([values.use(names, x) for x in offer.uses], "or") for offer in offers]
    return names.chain("failing_that", each)
