"""Warns where being asked gives a secret away, since every view names the seat that is to move.

It walks the flow in order, following `origins`. Each piece of code yields its *course*: whom it
asks, and where it jumps to. A secret shows if it decides the seat of an ask, or if it picks between
courses that differ. An ending is public anyway, and so is a test whose outcome the rules announce.
This is a warning because it estimates: `reveals` on the action says that the author means it.

On the way it finds the `internal` state that is *tainted*: when a seat is asked, it still rests on
something that not everyone has been shown.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from interpreter.check import tree
from interpreter.check.choices import DECLINE
from interpreter.check.origins import NONE, Origins, Terms
from interpreter.check.scope import Endings, Unit
from interpreter.program import build as b
from interpreter.program import machine as ir
from interpreter.program.expressions import Var

MOST_VISITS = 8
MOST_REPEATED = 2_000  # statements of one procedure, such as the code of all the cards
HINT = (
    "ask everyone whom it could be, as in `ask everyone at once to {0} otherwise pass`, with a"
    " `require` on `{0}` and `seen_by: owner` on both; or first store the outcome of the test in a"
    " variable that everyone sees; if it is meant, say why under its `reveals`"
)


class Course(NamedTuple):
    """`steps` are equal for two pieces of code that an onlooker cannot tell apart by their asks."""

    steps: tuple[object, ...] = ()
    ask: ir.Ask | None = None  # the first
    leaves: frozenset[tree.Section] = frozenset()
    stops: bool = False  # play never comes out at its end

    def then(self, other: Course) -> Course:
        steps, leaves = self.steps + other.steps, self.leaves | other.leaves
        return Course(steps, self.ask or other.ask, leaves, other.stops)


IDLE = Course()


def warn_of_telling_asks(
    unit: Unit, program: ir.Program, main: tree.Section, ends: Endings
) -> None:
    actions = unit.model.actions.values()
    private = any(a.private or any(each.private for each in a.choose.values()) for a in actions)
    hidden = any(not b.is_true(each.visible) for each in program.variables.values())
    if program.internals or (program.players > 1 and (hidden or private or unit.whispers)):
        _Walk(unit, program, ends).body(main.body)


class _Walk:
    def __init__(self, unit: Unit, program: ir.Program, ends: Endings) -> None:
        self.unit, self.origins = unit, Origins(program)
        self.actions = unit.model.actions
        self.internals = {v.var for v in program.internals.values()} - set(self.origins.hidden)
        self.endings = ends.by_result, ends.decided
        self.visits: Counter[tuple[tree.Procedure, bool]] = Counter()
        self.sizes: dict[tree.Procedure, int] = {}  # in statements, without what it calls
        self.walked = 0  # statements of the procedure that is being followed
        self.courses: dict[tree.Procedure, Course] = {}
        self.first_stores: dict[Var, object] = {}
        self.started: dict[Var, int] = {}  # where in `stored` each got its first value
        self.stored: list[Var] = []  # the locals written so far, in order
        self.skipped: dict[tree.Section, Terms] = {}  # sections that a secret may have left
        # A loop of asks that a secret ends shows nothing if the game ends too, or says why.
        self.left_loop: tuple[ir.Ask, Terms] | None = None

    def warn(self, ask: ir.Ask, question: str, secrets: Terms) -> None:
        names = [choice.action.name for choice in ask.choices]
        meant = any(self.actions[name].reveals for name in names if name in self.actions)
        if secrets and names and not meant and self.unit.player.high:
            secret = self.origins.names[min(secrets)]
            message = f"{question} depends on {secret}, and everyone sees who is asked"
            self.unit.warn(ask.site.span, message, HINT.format(names[0]))

    def body(self, body: tree.Body) -> Course:
        if not body:
            return IDLE
        course, start = IDLE, len(self.stored)
        self.walked += len(body)
        for statement in body:
            if course.stops:
                break
            if type(statement) is ir.Store:  # by far the commonest
                self.store(statement, NONE, once=True)
            elif type(statement) is not ir.Mark and (step := self.statement(statement)):
                course = step if course is IDLE else course.then(step)
        held, shown = self.origins.held, self.origins.shown
        for var in held.keys() & self.stored[start:] if shown and start < len(self.stored) else ():
            self.origins.hold(var, held[var] - shown)
        return course

    def statement(self, statement: tree.Statement) -> Course | None:
        origins = self.origins
        match statement:
            case tree.Section():
                return self.section(statement)
            case tree.When(test, then, otherwise):
                terms, since, arms = origins.of(test), len(self.stored), [then, otherwise]
                if terms and origins.is_told(test):
                    terms = NONE
                elif terms and _tidings(then) != _tidings(otherwise):
                    origins.tell(test)
                course = self.either(origins.secret(terms), origins.term(test), arms, test.reads)
                if self.internals and not course.ask and not self.announces(arms):
                    for var in self.internals.intersection(self.stored[since:]):
                        origins.change(var, terms)
                return course
            case ir.Each(clauses, stores):
                for store in stores:
                    self.store(store, origins.of(clauses=clauses), once=False)
            case ir.Wipe(var):
                self.first_stores.setdefault(var, statement)
                self.started[var] = len(self.stored)
                self.stored.append(var)
                origins.start(var)
            case ir.Draw(var, race=race):
                secrets = origins.secret(origins.of(statement.weight))
                origins.outdate(var)
                if not race:  # a view does not name who acts in a race
                    origins.unknown(var, origins.names[min(secrets)] if secrets else "")
            case tree.Say(tell) if not tell.event.is_move:
                if b.is_true(tell.audience):
                    origins.show(origins.of(*tell.values))
                    self.left_loop = None
                else:
                    told = f"who is told `{tell.event.name}`, or what"
                    origins.hide(origins.of(tell.audience, *tell.values), told)
            case tree.Call(procedure):
                return self.call(procedure)
            case tree.Leave(section) if section not in self.endings:
                return Course((section,), leaves=frozenset([section]), stops=True)
            case tree.Leave() | ir.End():
                return Course(stops=True)
            case tree.Decision():
                return self.decision(statement)
        return None

    def store(self, store: ir.Store, more: Terms, once: bool) -> None:
        origins, var = self.origins, store.var
        terms = origins.of(store.index, store.value) | more
        origins.outdate(var)
        if var in origins.hidden:
            origins.hide(terms, f"`{var.name}`", var)
        elif var in self.internals:
            self.stored.append(var)
            origins.change(var, terms)
        elif var.role == "state":
            origins.show(terms, var)
        elif var.role == "local":
            self.stored.append(var)
            is_first = self.first_stores.setdefault(var, store) is store
            if once and (is_first or var in self.unit.frame_slots):
                self.started[var] = len(self.stored) - 1
                origins.start(var, terms, store.value)
            else:
                origins.change(var, terms)

    def depend(self, since: int, secrets: Terms) -> None:
        """The locals written since then were written, or not, as these secrets had it."""
        for var in self.stored[since:] if secrets else ():
            self.origins.hold(var, self.origins.held.get(var, NONE) | secrets)

    def either(
        self, secrets: Terms, test: object, arms: Sequence[tree.Body], reads: frozenset[Var]
    ) -> Course:
        origins, since = self.origins, len(self.stored)
        before, waiting, courses, after = origins.shown, self.left_loop, [], []
        for arm in arms:
            origins.shown, self.left_loop = before, waiting
            courses.append(course := self.body(arm))
            if not course.stops:
                after.append((origins.shown, self.left_loop))
        if all(each == IDLE for each in courses) and not secrets and not waiting:
            origins.shown, self.left_loop = frozenset.intersection(*(s for s, _ in after)), None
            return IDLE
        origins.shown = frozenset.intersection(*(shown for shown, _ in after)) if after else before
        self.left_loop = next((loop for _, loop in after if loop), None)
        going_on = [each for each in courses if each.steps or not each.stops] or courses
        alike = all(each.steps == going_on[0].steps for each in going_on)
        ask = next((each.ask for each in courses if each.ask), None)
        leaves = frozenset().union(*(each.leaves for each in courses))
        if secrets and len(going_on) > 1:
            openings = [statement for arm in arms for statement in _before_any_ask(arm)]
            if ask and not alike and not any(_names(each, reads, ask) for each in openings):
                self.warn(ask, "whether this is asked", secrets)
            if not self.announces(arms):
                self.depend(since, secrets)
                self.skipped |= dict.fromkeys(() if alike else leaves, secrets)
        steps = going_on[0].steps if alike else ((test, *(each.steps for each in courses)),)
        return Course(steps, ask, leaves, not after)

    def announces(self, arms: Sequence[tree.Body]) -> bool:
        return any(self.is_public(each) for arm in arms for each in _before_any_ask(arm))

    def is_public(self, statement: tree.Statement) -> bool:
        if isinstance(statement, tree.Say):
            return b.is_true(statement.tell.audience)
        stores = statement.stores if isinstance(statement, ir.Each) else [statement]
        written = (each.var for each in stores if isinstance(each, ir.Store))
        shown = (var for var in written if var not in self.internals)
        return any(var.role == "state" and var not in self.origins.hidden for var in shown)

    def section(self, section: tree.Section) -> Course:
        origins, since = self.origins, len(self.stored)
        held = dict(origins.held) if section.repeats else {}
        shown, course = origins.shown, self.body(section.body)
        # One round may leave a secret in a local for the next, as `give turn to` does.
        if section.repeats and any(
            origins.secret(terms - held.get(var, NONE))
            for var, terms in origins.held.items()
            if self.started.get(var, since) < since
        ):
            origins.shown = shown
            course = self.body(section.body)
        if section.repeats and course.ask and not course.stops:
            self.meet_ask()
            self.find_tainted()
        secrets = self.skipped.pop(section, NONE)
        if course is IDLE and not secrets and not section.repeats:
            return IDLE
        self.depend(since, secrets)
        if secrets and section.repeats and course.ask:
            self.left_loop = course.ask, secrets
        leaves = course.leaves - {section}
        stops = (course.stops or section.repeats) and section not in course.leaves
        if not course.ask and not leaves:
            return Course(stops=stops and section not in self.endings)
        steps = (section,) if section.repeats else _without(course.steps, section)
        return Course(steps, course.ask, leaves, stops and section not in self.endings)

    def call(self, procedure: tree.Procedure) -> Course:
        """Each call is followed, up to a point; more so where a secret may be on its way in."""
        held = (terms for var, terms in self.origins.held.items() if var in self.unit.frame_slots)
        key = procedure, bool(self.skipped) or any(map(self.origins.secret, held))
        self.visits[key] += 1
        repeated = (self.visits[key] - 1) * self.sizes.get(procedure, 0)
        if self.visits[key] <= MOST_VISITS and repeated <= MOST_REPEATED:
            outer, self.walked = self.walked, 0
            course = self.section(procedure.body)
            self.sizes[procedure], self.walked = self.walked, outer
            if course.steps[1:]:  # in one, so that calls within calls do not multiply them
                course = course._replace(steps=(self.origins.number(course.steps),))
            self.courses[procedure] = course
        return self.courses[procedure]

    def meet_ask(self) -> None:
        if self.left_loop:
            self.warn(self.left_loop[0], "how often this is asked", self.left_loop[1])
        self.left_loop = None

    def find_tainted(self) -> None:
        origins = self.origins
        for var in self.internals:
            if terms := origins.held.get(var, NONE) - origins.shown:
                source = origins.names.get(min(origins.secret(terms) or terms))
                self.unit.tainted.setdefault(var.name, source or "a draw that nobody is shown")

    def decision(self, decision: tree.Decision) -> Course:
        origins, ask, seat = self.origins, decision.ask, b.load(decision.ask.seat)
        self.meet_ask()
        self.find_tainted()
        if ask.manner != "race":
            self.warn(ask, "who is asked here", origins.secret(origins.of(seat)))
        for section, secrets in self.skipped.items():
            if not section.repeats:
                self.warn(ask, "whether this is asked", secrets - origins.shown)
        private, public = list[tree.Body](), list[tree.Body]()
        offered = [self.actions.get(choice.action.name) for choice, _ in _choices(decision)]
        for (choice, body), action in zip(_choices(decision), offered, strict=True):
            name, whispered = choice.action.name, bool(action and action.private)
            if action is None and name == DECLINE:
                whispered = any(each and each.private for each in offered)
            (private if whispered else public).append(body)
            for argument, field in zip(choice.arguments, choice.action.fields[1:], strict=False):
                if whispered or field.private:
                    origins.unknown(argument.var, f"the `{field.name}` of `{name}`")
        term = origins.term(seat)
        if private[1:]:
            origins.names[picked := origins.number(ask)] = "which move was made in private"
            shown = origins.shown
            among = self.either(frozenset([picked]), ask, private, frozenset())
            origins.shown, private = shown, []
            public += [[]] * (not public)
        else:
            among = Course()
        course = self.either(NONE, ask, [*public, *private] or [[]], frozenset())
        return Course((term,), ask).then(among._replace(stops=False)).then(course)


def _choices(decision: tree.Decision) -> Iterator[tuple[ir.Choice, tree.Body]]:
    """Those of every tier: which of them is offered, only the seat itself sees."""
    yield from zip(decision.ask.choices, decision.bodies, strict=True)
    for tier in decision.otherwise or ():
        if isinstance(tier, tree.Decision):
            yield from _choices(tier)


def _before_any_ask(body: tree.Body) -> Iterator[tree.Statement]:
    """The statements that surely run first, through any steps."""
    waiting, seen = body[::-1], set()
    while waiting and not isinstance(statement := waiting.pop(), tree.Decision):
        inner = statement.procedure.body if isinstance(statement, tree.Call) else statement
        if isinstance(inner, tree.Section) and not inner.repeats and inner not in seen:
            seen.add(inner)
            waiting += inner.body[::-1]
        yield statement


def _tidings(body: tree.Body) -> list[ir.Event]:
    """What everyone is surely told first. If two branches differ in it, all know which one ran."""
    found = []
    for each in _before_any_ask(body):
        if isinstance(each, tree.Say) and b.is_true(each.tell.audience):
            found.append(each.tell.event)
        elif isinstance(each, tree.When | tree.Leave):
            break
    return found[:1]


def _names(statement: tree.Statement, reads: frozenset[Var], ask: ir.Ask) -> bool:
    """Whether it tells everyone that the test passed, and for whom."""
    if not isinstance(statement, tree.Say) or not b.is_true(statement.tell.audience):
        return False
    return bool(statement.tell.values) or not any(var.role == "local" for var in reads)


def _without(steps: tuple[object, ...], section: tree.Section) -> tuple[object, ...]:
    return tuple(step for step in steps if step is not section)
