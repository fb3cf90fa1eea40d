"""Retells an expression as a noun phrase: "the hat of that square"."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple, assert_never

from interpreter.check.builtins import FUNCTIONS
from interpreter.explain import collections, conditions, paths, ranges
from interpreter.explain.kinds import DIRECTION, NUMBER, SEAT, TRUTH, Shape, bare
from interpreter.explain.names import Names, is_letter
from interpreter.explain.phrasing import Looseness, Said, fixed, has_phrase
from interpreter.explain.prose import marked, tidy
from interpreter.model import declarations as d
from interpreter.model.binding import Local, root
from interpreter.syntax import tree as s

OPERATORS = {"+": "plus", "-": "minus", "*": "times", "//": "divided", "%": "remainder"}
OPERATORS["**"] = "power"


class Aspect(NamedTuple):
    """The `hat` of `hat[square]`, or the `suit` of `card.suit`."""

    noun: Said
    shape: Shape
    owner: s.Expression
    variable: d.Declaration | None = None


def value(names: Names, node: s.Expression, kind: str = "") -> Said:
    """`kind` is what is expected here, which tells what a plain number stands for."""
    say = names.say
    match node:
        case s.Comparison() | s.Logic() | s.Not() | s.Member():
            return say("whether", condition=conditions.test(names, node)).open_ended()
        case s.Name():
            return _name(names, node)
        case s.Number():
            return _number(names, int(node.text), kind)
        case s.Group(inner):
            return value(names, inner, kind)
        case s.Negative(s.Number() as number):
            return fixed(names.words.number(-int(number.text)))
        case s.Negative(operand):
            return say("negative", number=_operand(names, operand)).loosened(Looseness.COMPOUND)
        case s.Listing(items):
            each = [value(names, item, kind).within(Looseness.COMPOUND) for item in items]
            if len(each) < 2:
                return say("only", head=each[0]) if each else say("empty_list")
            return names.listing(each)
        case s.Amounts(keys, numbers):
            of = names.kinds.of(node).per[0]
            each = [
                say("amount", number=_operand(names, number), item=item(names, of, key.text))
                for key, number in zip(keys, numbers, strict=True)
            ]
            return names.listing(each) if each else say("value_none")
        case s.Range(first, last):
            return ranges.span(names, say("all_the", thing=names.noun(NUMBER)), first, last)
        case s.Arithmetic():
            with names.scope():
                names.in_amounts = bool(names.kinds.of(node).per)
                return _arithmetic(names, node)
        case s.Index():
            return _index(names, node)
        case s.Attribute():
            return _attribute(names, node)
        case s.Call():
            return _call(names, node)
        case s.Comprehension():
            return collections.collection(names, node)
        case s.Draw(verb, source):
            if verb == "take" and names.kinds.is_entry(source):
                return say("taken_out", head=value(names, source)).loosened(Looseness.COMPOUND)
            if verb == "take":
                thing = names.noun(names.kinds.of(source).kind)
                return say("taken", thing=thing, pile=part(names, source))
            return ranges.members(names, source, "random")
        case s.Conditional():
            return _conditional(names, node, kind)
        case s.Invalid():
            return fixed(tidy(node.text))
        case _:
            assert_never(node)


def part(names: Names, node: s.Expression, kind: str = "") -> Said:
    """A value inside another noun phrase."""
    return value(names, node, kind).within(Looseness.SUM)


def side(names: Names, node: s.Expression, kind: str = "") -> Said:
    """A value in the middle of a clause."""
    return value(names, node, kind).within(Looseness.CHAIN)


def amounts(names: Names, node: s.Expression) -> Said:
    """A number for each item, as one thing: "the stock of that player"."""
    with names.scope():
        names.in_amounts = True
        return side(names, node)


def arguments(
    names: Names, called: object, given: Sequence[s.Expression], limit: Looseness = Looseness.SUM
) -> list[Said]:
    """What a definition, a step or an action is given."""
    kinds = [names.kinds.of_name(local).kind for local in names.kinds.parameters(called)]
    kinds += [""] * len(given)
    return [value(names, x, kind).within(limit) for x, kind in zip(given, kinds, strict=False)]


def has_named_parameters(names: Names, called: object) -> bool:
    return not any(is_letter(local.name) for local in names.kinds.parameters(called))


def title(names: Names, node: s.Expression) -> Said:
    """Of a move or a step, or of an item's step: “effect” of that card."""
    if isinstance(node, s.Attribute):
        return names.say("of", head=names.label(node.key.text), owner=part(names, node.subject))
    return names.label(node.text)


def use(names: Names, node: s.Expression) -> Said:
    """A move or a step, with what it is given: “gain” (limit: 4)."""
    if not isinstance(node, s.Call):
        return title(names, node)
    called, head = names.kinds.called(node.callee), title(names, node.callee)
    given = arguments(names, called, node.arguments, Looseness.CHAIN)
    wanted = [local.name for local in names.kinds.parameters(called)]
    if not given:
        return head
    if len(wanted) != len(given) or not has_named_parameters(names, called):
        things = names.listing(given).within(Looseness.SUM)
        return names.say("for", head=head, things=things).loosened(Looseness.COMPOUND)
    pairs = zip(map(names.word, wanted), given, strict=True)
    each = [names.say("entry_attribute", name=name, value=said) for name, said in pairs]
    return names.say("with_given", head=head, given=names.chain("semicolon", each)())


def trial(names: Names, node: s.Call) -> Said:
    """What an `after` tries."""
    if steps := [use(names, each) for each in node.arguments[:-1]]:
        return names.say("trial", steps=names.chain("and_then", steps))
    return names.say("this_move")


def _operand(names: Names, node: s.Expression) -> Said:
    return value(names, node).within(Looseness.COMPOUND)


def _number(names: Names, number: int, kind: str) -> Said:
    if kind == SEAT:
        return fixed(tidy(names.words.player(number - 1)))
    if kind in names.components:
        return names.say("numbered", thing=names.noun(kind), number=number)
    return fixed(names.words.number(number))


def _name(names: Names, node: s.Name) -> Said:
    named, shape = names.model.binding(node), names.kinds.of(node)
    if kind := names.kinds.whole(node):
        return names.say("all_the", thing=names.noun(kind))
    if isinstance(named, Local):
        return names.local(named)
    if isinstance(named, d.Declaration):
        return entry(names, node, [])
    built_in = names.kinds.built_in(node)
    if built_in == "player":
        return names.player
    if has_phrase(f"value_{built_in}"):
        return names.say(f"value_{built_in}")
    if built_in and shape.kind == DIRECTION:
        return names.say("direction", direction=built_in)
    return item(names, shape.kind, node.text) if shape.kind else names.label(node.text)


def item(names: Names, kind: str, name: str) -> Said:
    items = names.components.get(kind)
    if not items or name not in items.index:
        return names.word(name)
    if name.isdigit():
        return _number(names, int(name), kind)
    return fixed(marked(names.words.value(items, name)))


def _joined(node: s.Expression) -> Iterator[s.Expression]:
    match bare(node):
        case s.Arithmetic(left, s.Word(text="+"), right):
            yield from (*_joined(left), *_joined(right))
        case s.Listing(items) if items and not any(isinstance(x, s.Listing) for x in items):
            yield from items
        case other:
            yield other


def _arithmetic(names: Names, node: s.Arithmetic) -> Said:
    """A run of sums and differences is read from left to right. All else is in brackets."""
    if (shape := names.kinds.of(node)).many:
        first, *more = (value(names, each, shape.kind) for each in _joined(node))
        said = names.say("joined", head=first.within(Looseness.COMPOUND), more=names.listing(more))
        return said.loosened(Looseness.SUM)
    run = [node]
    while node.operator.text in "+-":
        left = bare(run[-1].left)
        if not isinstance(left, s.Arithmetic) or left.operator.text not in "+-":
            break
        run.append(left)
    said = _operand(names, run[-1].left)
    for each in reversed(run):
        key = OPERATORS[each.operator.text]
        said = names.say(key, head=said, number=_operand(names, each.right))
    return said.loosened(Looseness.SUM)


def _conditional(names: Names, node: s.Conditional, kind: str) -> Said:
    said = names.say(
        "either",
        head=side(names, node.then, kind),
        condition=conditions.test(names, node.test),
        otherwise=value(names, node.otherwise, kind),
    )
    return said.loosened(Looseness.CHAIN)


def aspect(names: Names, node: s.Expression) -> Aspect | None:
    """If `node` is one entry of a variable with one index, or an attribute of the author's."""
    shape = names.kinds.of(node)
    match bare(node):
        case s.Index(s.Name() as subject, owner) if len(names.kinds.of(subject).per) == 1:
            variable = names.model.binding(subject)
            if isinstance(variable, d.Variable):
                return Aspect(names.variable(variable), shape, owner, variable)
        case s.Attribute(owner, key) if not (names.kinds.whole(owner) or names.kinds.home(node)):
            return Aspect(names.attribute(names.kinds.of(owner).kind, key.text), shape, owner)
    return None


def entry(names: Names, node: s.Expression, more: Sequence[Said]) -> Said:
    """A variable with the indexes that `node` has, then `more`. The rest are said with "each"."""
    name = root(node)
    indexes: list[s.Expression] = []
    assert name
    shape, named = names.kinds.of(name), names.model.binding(name)
    while isinstance(node, s.Index):
        indexes.insert(0, node.index)
        node = node.subject
    owners = [part(names, index, kind) for index, kind in zip(indexes, shape.per, strict=False)]
    owners += more
    unstated = shape.per[len(owners) :]
    if not (names.in_amounts and len(unstated) == 1):
        owners += [names.say("each", thing=names.noun(kind)) for kind in unstated]
    if isinstance(named, d.Declaration) and is_label(named, shape):
        said, is_noun = names.label(named.name), False
    elif isinstance(named, d.Declaration):
        noun = names.variable(named)
        said, is_noun = names.the(noun, shape), names.is_noun(noun)
    else:
        said, is_noun = _name(names, name), False
    if len(owners) == 1 and is_noun:
        return names.say("of", head=said, owner=owners[0])
    return names.say("for", head=said, things=names.listing(owners)) if owners else said


def is_label(named: d.Declaration, shape: Shape) -> bool:
    """The name of a truth value or of a choice among words is hardly ever a noun."""
    return shape.kind == TRUTH or (isinstance(named, d.Parameter) and bool(named.words))


def _index(names: Names, node: s.Index) -> Said:
    if names.kinds.of(node.subject).per and root(node):
        return entry(names, node, [])
    is_list = isinstance(bare(node.subject), s.Listing)
    whole = _operand(names, node.subject) if is_list else part(names, node.subject)
    if per := names.kinds.of(node.subject).per:
        return names.say("entry_for", list=whole, owner=part(names, node.index, per[0]))
    match bare(node.index):
        case s.Attribute(owner, s.Word(text="number")) if "number" not in names.kinds.attributes(
            names.kinds.of(owner).kind
        ):
            return names.say("entry_for", list=whole, owner=part(names, owner))
        case s.Number() as number:
            return names.say("entry_number", list=whole, number=int(number.text))
    said = names.say("entry_at", list=whole, position=_operand(names, node.index))
    return said.loosened(Looseness.COMPOUND)


def _attribute(names: Names, node: s.Attribute) -> Said:
    key = node.key.text
    if kind := names.kinds.home(node):
        return item(names, kind, node.text)
    if kind := names.kinds.whole(node.subject):
        items = names.components.get(kind)
        if key.isdigit():
            return _number(names, int(key), kind)
        if items and key in items.index:
            return item(names, kind, key)
        if key == "first" and (items or kind == SEAT):
            return item(names, kind, items.names[0]) if items else _number(names, 1, kind)
        if key in ("first", "last"):
            return names.say(key, thing=names.noun(kind))
        return names.say("direction", direction=key) if kind == DIRECTION else names.word(key)
    noun = names.attribute(names.kinds.of(node.subject).kind, key)
    head = names.the(noun, names.kinds.of(node))
    return names.say("of", head=head, owner=part(names, node.subject))


def _call(names: Names, node: s.Call) -> Said:
    shape, called = names.kinds.of(node), names.model.callee(node)
    if shape == Shape(TRUTH):
        return names.say("whether", condition=conditions.test(names, node)).open_ended()
    if kind := names.kinds.whole(node.callee):
        return _made(names, kind, node.arguments)
    if not called:
        return (
            _gathered(names, node)
            or paths.value(names, node)
            or built_in(names, node)
            or unknown(names, node)
        )
    if ranges.belonging(names, node):
        return ranges.members(names, node, "all_the")
    noun, given = names.variable(called), arguments(names, called, node.arguments)
    if len(given) == 1 and names.is_noun(noun):
        return names.say("of", head=names.the(noun, shape), owner=given[0])
    head = names.the(noun, shape)
    return names.say("for", head=head, things=names.listing(given)) if given else head


def _made(names: Names, kind: str, given: Sequence[s.Expression]) -> Said:
    """`Cell(2, 3)` or `Animal(3)`."""
    items, noun = names.components.get(kind), names.noun(kind)
    parts = [*items.parts] if items and len(items.parts) == len(given) else ["number"] * len(given)
    kinds, clauses = names.kinds.attributes(kind), []
    for name, node in zip(parts, given, strict=True):
        whose = names.say(
            "whose_aspect", aspect=names.attribute(kind, name), thing=noun, number="singular"
        )
        stated = value(names, node, kinds.get(name, "")).within(Looseness.SUM)
        clauses.append(names.say("test_is", subject=whose, value=stated))
    head = names.say("the_one", thing=noun)
    if not clauses:
        return head
    return names.say("narrowed", head=head, clauses=names.chain("test_and", clauses)).open_ended()


def _gathered(names: Names, node: s.Call) -> Said | None:
    """A function of a collection, said with the noun of its members."""
    function = names.kinds.function(node)
    match function, node.arguments:
        case "count", [source]:
            return ranges.count(names, source)
        case "first" | "last", [source] if ranges.has_members(names, source):
            return ranges.members(names, source, function)
        case "first" | "last", [source] if found := ranges.projection(names, source):
            head = names.the(found[0].noun, found[0].shape)
            return names.say("of", head=head, owner=ranges.owners(names, *found, function))
        case "sum" | "min" | "max", [source]:
            return collections.over(names, function, source)
        case "min" | "max", [_, _, *_] as given:
            per = names.kinds.of(node).per
            each = names.listing([(amounts if per else value)(names, x) for x in given])
            said = names.say(f"{function}_{'of' if given[2:] else 'of_two'}", values=each)
            return names.say("entrywise", head=said, thing=names.noun(per[0])) if per else said
        case "best", [s.Comprehension(by=s.Node()) as source]:
            return collections.best(names, source)
        case "sorted", [source]:
            return collections.in_order(names, source)
        case "subsets", [source, sizes]:
            return collections.subsets(names, source, sizes)
        case "position", [_, *_] as given:
            each = names.listing([value(names, node) for node in given])
            return names.say("position_of", values=each).open_ended()
        case "after", [*_, last]:
            said = names.say("afterwards", head=_operand(names, last), trial=trial(names, node))
            return said.loosened(Looseness.SUM)
    return None


def built_in(names: Names, node: s.Call, suffix: str = "") -> Said | None:
    """By the phrase `sheet_call_NAME_ARITY`, whose placeholders are the function's parameters.

    It also has `thing`, the noun for the kind of the result.
    """
    function = names.kinds.function(node)
    key = f"call_{function}_{len(node.arguments)}{suffix}"
    if function not in FUNCTIONS or not has_phrase(key):
        return None
    given = parameters(names, node)
    said = names.say(key, thing=names.noun(names.kinds.of(node).kind), **given)
    return said.loosened(Looseness.COMPOUND) if len(given) > 1 else said


def parameters(names: Names, node: s.Call) -> dict[str, Said]:
    """The arguments of a built-in, by the names of its parameters."""
    called = (each.rstrip("?*") for each in FUNCTIONS[node.callee.text].parameters.split())
    pairs = zip(called, node.arguments, strict=False)
    return {name: _argument(names, name, argument) for name, argument in pairs}


def _argument(names: Names, parameter: str, node: s.Expression) -> Said:
    if parameter in ("action", "name"):
        return use(names, node)
    if parameter == "board" and isinstance(node, s.Name):
        variable = names.model.binding(node)
        if isinstance(variable, d.Variable):
            return names.variable(variable)
    return value(names, node, SEAT if parameter == "seat" else "").within(Looseness.SUM)


def unknown(names: Names, node: s.Call) -> Said:
    """A function that has no phrase, which only an alternative that is never checked can call."""
    head, given = names.label(node.callee.text), arguments(names, None, node.arguments)
    return names.say("for", head=head, things=names.listing(given)) if given else head
