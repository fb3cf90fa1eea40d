"""Retells what a `for` ranges over: "every card in the hand whose suit is hearts".

A variable is never named. As far as its filters allow, they are said of the noun itself ("whose").
Where a rule must point back at it, it is "that card", for which `Names.bind` puts it in scope.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from interpreter.explain import conditions, paths, values
from interpreter.explain.kinds import NUMBER, TRUTH, bare
from interpreter.explain.names import Names
from interpreter.explain.phrasing import Looseness, Said, has_phrase
from interpreter.model import declarations as d
from interpreter.model.binding import Local, root
from interpreter.syntax import tree as s

PLURAL = ("all_the", "the_plural", "no_two", "several", "number_of", "counted")  # determiners


class Demand(NamedTuple):
    """A test that members must pass, or fail unless it `holds`."""

    test: s.Expression
    holds: bool = True
    word: str = "if"


class Belonging(NamedTuple):
    """All of a kind that have some owner: the squares of a wheel."""

    kind: str
    owner: s.Expression


def belonging(names: Names, node: s.Expression) -> Belonging | None:
    """Sees through a definition such as `squares(w): s for s in Square if s.wheel == w`."""
    node = bare(node)
    if not isinstance(node, s.Call) or len(node.arguments) != 1:
        return None
    called = names.model.callee(node)
    match called:
        case d.Definition(value=s.Comprehension(element, [clause], None)) if (
            names.same(element, clause.name)
            and (kind := names.kinds.whole(clause.source))
            and len(demands := [*_demands(clause)]) == 1
            and isinstance(owner := _owner(names, clause, demands[0]), s.Name)
            and names.model.binding(owner) in names.model.locals(called)
            and not isinstance(node.arguments[0], s.Number)
        ):
            return Belonging(kind, node.arguments[0])
    return None


def _owner(names: Names, clause: s.ForClause, demand: Demand) -> s.Expression | None:
    """The `w` of `s.wheel == w`, if nothing else of a square is a wheel."""
    match demand:
        case Demand(
            s.Comparison([s.Attribute(subject, key), s.Name() as owner], [sign]), True, "if"
        ):
            own = names.kinds.attributes(names.kinds.of(clause.name).kind)
            kind = own.get(key.text, NUMBER)
            is_only = [*own.values()].count(kind) == 1 and kind not in (NUMBER, TRUTH, "")
            is_local = isinstance(names.model.binding(owner), Local)
            if sign.text == "==" and names.same(subject, clause.name) and is_only and is_local:
                return owner
    return None


def place(names: Names, clause: s.ForClause) -> s.Expression | None:
    """The wheel, if a clause ranges over just the squares of one."""
    demands = [*_demands(clause)]
    if not demands and (found := belonging(names, clause.source)):
        return found.owner
    is_whole = len(demands) == 1 and names.kinds.whole(clause.source)
    return _owner(names, clause, demands[0]) if is_whole else None


def _demands(clause: s.ForClause, extra: Demand | None = None) -> Iterator[Demand]:
    whole = [Demand(each.test, word=each.word) for each in clause.filters]
    for demand in (*whole, *filter(None, [extra])):
        yield from _split(demand)


def _split(demand: Demand) -> Iterator[Demand]:
    match bare(demand.test):
        case s.Not(operand):
            yield from _split(demand._replace(test=operand, holds=not demand.holds))
        case s.Logic("and", operands) if demand.holds and demand.word == "if":
            for each in operands:
                yield from _split(demand._replace(test=each))
        case test:
            yield demand._replace(test=test)


def uses(names: Names, node: s.Node, clause: s.ForClause) -> bool:
    return any(names.same(each, clause.name) for each in node.walk())


def own_aspect(names: Names, node: s.Expression, clause: s.ForClause) -> values.Aspect | None:
    found = values.aspect(names, node)
    return found if found and names.same(found.owner, clause.name) else None


def is_per(names: Names, source: s.Expression) -> bool:
    """Its values are said by way of their places: "the owner of that cell"."""
    return len(names.kinds.of(source).per) == 1 and root(bare(source)) is not None


def span(names: Names, head: Said, first: s.Expression, last: s.Expression) -> Said:
    ends = {"first": values.part(names, first), "last": values.part(names, last)}
    return names.say("from_to", head=head, **ends).loosened(Looseness.COMPOUND)


def _placed(names: Names, head: Said, source: s.Expression) -> Said:
    """Adds where the members come from."""
    source = bare(source)
    if names.kinds.whole(source) or is_per(names, source):
        return head
    if isinstance(source, s.Range):
        return span(names, head, source.first, source.last)
    if found := belonging(names, source):
        return names.say("of", head=head, owner=values.part(names, found.owner))
    if isinstance(source, s.Call):
        if along := paths.placed(names, head, source):
            return along
        key = f"members_{names.kinds.function(source)}_{len(source.arguments)}"
        if has_phrase(key):
            said = names.say(key, head=head, **values.parameters(names, source))
            return said.loosened(Looseness.COMPOUND)
    named = names.model.binding(name) if (name := root(source)) else None
    is_container = isinstance(named, d.Variable | d.Parameter | Local)
    if isinstance(named, Local) and names.term(named.name)("gender") == "plural":
        is_container = False  # not "a card in the chosen cards"
    said = values.part(names, source)
    if isinstance(source, s.Comprehension):
        said = said.within(Looseness.COMPOUND)
    return names.say("in" if is_container else "among", head=head, collection=said)


class _Description:
    """One clause, built from the noun outwards."""

    def __init__(self, names: Names, clause: s.ForClause, determiner: str, count: int) -> None:
        self.names, self.clause, self.determiner, self.count = names, clause, determiner, count
        shape = names.kinds.of(clause.source)
        self.is_per = is_per(names, clause.source)
        self.kind = shape.per[0] if self.is_per else shape.kind
        self.noun = names.noun(self.kind)
        self.number = "plural" if determiner in PLURAL and count != 1 else "singular"
        self.owners: list[Said] = []
        self.traits: list[Said] = []
        self.equals: list[Said] = []
        self.exceptions: list[s.Expression] = []
        self.relatives: list[Said] = []

    def absorb(self, demand: Demand) -> bool:
        """Says a demand of the noun itself, if that can be done."""
        names, clause = self.names, self.clause
        if self.is_per or demand.word != "if":
            return False
        if (owner := _owner(names, clause, demand)) and not self.owners:
            self.owners.append(values.part(names, owner))
            return True
        if flag := own_aspect(names, demand.test, clause):
            key = "marked" if demand.holds else "unmarked"
            self.traits.append(names.say(key, name=flag.noun))
            return True
        match demand.test:
            case s.Comparison() if conditions.is_entrywise(names, demand.test):
                return False
            case s.Comparison([left, right], [operator]) if not uses(names, right, clause):
                sign = operator.text if demand.holds else conditions.OPPOSITES[operator.text]
                return self._compared(left, sign, right)
            case s.Member(left, s.Listing([_, _, *_]) as among) if not uses(names, among, clause):
                aspect = own_aspect(names, left, clause)
                if aspect and names.is_noun(aspect.noun):
                    holds = demand.holds != demand.test.negated
                    whose, kind = self._whose(aspect), aspect.shape.kind
                    self.relatives.append(conditions.one_of(names, whose, kind, among, holds))
                    return True
        return False

    def _compared(self, left: s.Expression, sign: str, right: s.Expression) -> bool:
        names = self.names
        if names.same(left, self.clause.name) and sign == "!=":
            self.exceptions.append(right)
            return True
        if names.same(left, self.clause.name) and sign == "==":
            said = values.value(names, right, self.kind).within(Looseness.COMPOUND)
            self.equals.append(names.say("equal_to", value=said))
            return True
        aspect = own_aspect(names, left, self.clause)
        if not aspect or aspect.shape.kind == TRUTH or not names.is_noun(aspect.noun):
            return False
        if names.kinds.built_in(right) == "none" and sign in ("==", "!="):
            self.traits.append(names.say("without" if sign == "==" else "with", thing=aspect.noun))
            return True
        whose = self._whose(aspect)
        self.relatives.append(conditions.compared(names, whose, aspect.shape, sign, right))
        return True

    def _whose(self, aspect: values.Aspect) -> Said:
        key = "whose_number" if self.names.counts(aspect.noun, aspect.shape) else "whose_aspect"
        return self.names.say(key, aspect=aspect.noun, thing=self.noun, number=self.number)

    def said(self, rest: Sequence[Demand], is_named: bool) -> Said:
        names, say = self.names, self.names.say
        said = say(self.determiner, thing=self.noun, count=self.count)
        with names.scope():
            called = self._bind() if is_named or rest else None
        if called:
            said = say("called", head=said, name=called)
        for owner in self.owners:
            said = say("of", head=said, owner=owner)
        if self.traits:
            said = say("having", head=said, traits=names.listing(self.traits))
        said = _placed(names, said, self.clause.source)
        if self.equals:
            said = say("having", head=said, traits=names.listing(self.equals))
            said = said.loosened(Looseness.COMPOUND)
        if self.exceptions:
            others = [values.part(names, each, self.kind) for each in self.exceptions]
            key = "other_than_aside" if self.relatives or rest else "other_than"
            said = say(key, head=said, others=names.listing(others))
        if is_named or rest:
            self._bind()  # only now, since where it comes from lies outside its scope
        relatives = self.relatives
        for demand in rest:
            if demand.word == "if":
                relatives.append(self._relative(demand, is_alone=not (relatives or rest[1:])))
            else:
                head = self._narrowed(said, relatives)
                test = conditions.test(names, demand.test, demand.holds)
                said, relatives = say("as_long_as", head=head, condition=test).open_ended(), []
        return names.introduced(
            names.model.local(self.clause.name), self._narrowed(said, relatives)
        )

    def _relative(self, demand: Demand, is_alone: bool) -> Said:
        names, key = self.names, "on_which"
        test = conditions.alike_on(names, demand.test, self.clause) if demand.holds else None
        if term := conditions.sole_term(names, demand.test, self.clause):
            key, test = "for_which", conditions.term_holds(names, term, [], demand.holds)
        elif not test:
            key, test = "for_which", conditions.test(names, demand.test, demand.holds)
        test = test if is_alone else test.within(Looseness.CHAIN)
        said = names.say(key, condition=test, thing=self.noun, number=self.number)
        return said.loosened(Looseness.COMPOUND)

    def _narrowed(self, said: Said, relatives: Sequence[Said]) -> Said:
        if not relatives:
            return said
        clauses = self.names.chain("test_and", relatives)
        said = self.names.say("narrowed", head=said, clauses=clauses)
        return said.open_ended() if clauses.looseness else said.loosened(Looseness.COMPOUND)

    def _bind(self) -> Said | None:
        names, local = self.names, self.names.model.local(self.clause.name)
        rivals = [each.local for each in names.rivals(self.noun)]
        is_other = any(
            isinstance(each, s.Name) and names.model.binding(each) in rivals
            for each in self.exceptions
        )
        names.stand_ins.pop(local, None)
        called = names.bind(local, self.kind, is_other)
        if self.is_per:
            source = bare(self.clause.source)
            names.stand_ins[local] = values.entry(names, source, [names.local(local)])
        return called


def described(
    names: Names,
    clause: s.ForClause,
    determiner: str,
    is_named: bool = False,
    extra: Demand | None = None,
    count: int = 0,
) -> Said:
    """If the variable `is_named` in what follows, it stays bound until the caller's scope ends."""
    description = _Description(names, clause, determiner, count)
    rest: list[Demand] = []
    for demand in _demands(clause, extra):
        is_after_while = any(each.word == "while" for each in rest)
        if is_after_while or not description.absorb(demand):
            rest.append(demand)
    return description.said(rest, is_named)


def can_absorb(names: Names, clause: s.ForClause, extra: Demand) -> bool:
    description = _Description(names, clause, "some", 0)
    return all(map(description.absorb, _demands(clause, extra)))


def ranging(names: Names, clauses: Sequence[s.ForClause], determiner: str) -> Said:
    """Binds every variable, in the caller's scope."""
    each = [described(names, clause, determiner, is_named=True) for clause in clauses]
    return names.chain("nested_range", each)


def selection(names: Names, node: s.Expression) -> s.ForClause | None:
    """The clause of a collection that merely picks some members of another."""
    match bare(node):
        case s.Comprehension(element, [clause], None) if names.same(element, clause.name):
            return clause
    return None


def has_members(names: Names, node: s.Expression) -> bool:
    """Whether `members` can say it without saying the whole collection too."""
    clause = selection(names, node)
    if clause:
        return not is_per(names, clause.source)
    return not isinstance(bare(node), s.Comprehension) and not names.kinds.of(node).per


def members(names: Names, source: s.Expression, determiner: str, count: int = 0) -> Said:
    """ "A random card in the stock", "the first cell with no owner"."""
    if has_members(names, source) and (clause := selection(names, source)):
        with names.scope():
            return described(names, clause, determiner, count=count)
    shape = names.kinds.of(source)
    is_tally = determiner == "number_of" and shape.kind == NUMBER  # not "the number of numbers"
    noun = names.noun("" if shape.per or is_tally else shape.kind)
    head = names.say(determiner, thing=noun, count=count)
    if shape.per:
        return names.say("among", head=head, collection=values.part(names, source))
    return _placed(names, head, source)


def pieces(names: Names, clause: s.ForClause, determiner: str, count: int = 0) -> Said | None:
    """The squares whose hat is a certain colour, as "the hats of that colour"."""
    match [*_demands(clause)]:
        case [Demand(s.Comparison([left, s.Name() as right], [s.Word(text="==")]), True, "if")]:
            aspect = own_aspect(names, left, clause)
            is_bound = any(each.local is names.model.binding(right) for each in names.bound)
            is_whole = names.kinds.whole(clause.source)
            if aspect and is_bound and is_whole and names.is_piece(aspect.variable):
                head = names.say(determiner, thing=aspect.noun, count=count)
                return names.say("of_kind", head=head, kind=values.part(names, right))
    return None


def count(names: Names, source: s.Expression, exactly: int | None = None) -> Said:
    """ "The number of cards in the stock", or the noun alone as it goes with a given number."""
    determiner, number = ("number_of", 0) if exactly is None else ("counted", exactly)
    if clause := selection(names, source):
        with names.scope():
            said = pieces(names, clause, determiner, number)
            return said or described(names, clause, determiner, count=number)
    match bare(source):
        case s.Call(_, [inner]) as call if names.kinds.function(call) == "unique":
            said = names.say("without_repeats", head=count(names, inner, exactly))
            return said.loosened(Looseness.COMPOUND)
    return members(names, source, determiner, number)


def projection(names: Names, node: s.Expression) -> tuple[values.Aspect, s.ForClause | None] | None:
    """One aspect of several things. Without a clause, it is all of a `per` variable."""
    match bare(node):
        case s.Comprehension(element, [clause], None) if not is_per(names, clause.source):
            aspect = own_aspect(names, element, clause)
            return (aspect, clause) if aspect else None
        case s.Name() as name if is_per(names, name):
            variable, shape = names.model.binding(name), names.kinds.of(name)
            if isinstance(variable, d.Variable):
                return values.Aspect(names.variable(variable), shape.member(), name, variable), None
    return None


def owners(
    names: Names, aspect: values.Aspect, clause: s.ForClause | None, determiner: str
) -> Said:
    """The things that a projection looks at."""
    if clause is None:
        return names.say(determiner, thing=names.noun(names.kinds.of(aspect.owner).per[0]))
    with names.scope():
        return described(names, clause, determiner)
