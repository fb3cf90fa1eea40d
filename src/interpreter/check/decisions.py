"""The statements at which players act or are told something: `ask`, `may`, `race` and `tell`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, NamedTuple

from interpreter.check import choices, collections, convert, hopeless, piles, tree
from interpreter.check import expressions as e
from interpreter.check.scope import Scope
from interpreter.check.values import Many, Place, Value
from interpreter.diagnostics import RulesError, Span, error, has_errors, suggest
from interpreter.limits import raise_hint
from interpreter.model import declarations as d
from interpreter.program import build as b
from interpreter.program import types as t
from interpreter.program.expressions import Expr, Site, Var
from interpreter.program.machine import Ask, Choice, Draw, Event, Mark, Store, Tell
from interpreter.syntax import tree as s

RunBody = Callable[[Scope, d.Action], None]
Audience = Callable[[Expr], Expr]


class Offered(NamedTuple):
    choice: Choice
    scope: Scope
    action: d.Action | None  # None if it is built in
    is_private: bool


class Use(NamedTuple):
    """An action as an offer names it, or else the name of a built-in move."""

    what: d.Action | str
    span: Span
    given: choices.Given

    @property
    def name(self) -> str:
        return self.what if isinstance(self.what, str) else self.what.name


def seats(scope: Scope, node: s.Expression) -> Many:
    player = scope.unit.player
    return convert.one_or_many(scope, e.evaluate(scope, node, player), player, node)


def _say(scope: Scope, event: Event, values: list[Expr], hears: Audience, span: Span) -> None:
    viewer = scope.unit.local(0, scope.unit.player.high)
    scope.emit(tree.Say(Tell(event, tuple(values), viewer, hears(b.load(viewer))), span))


def tell(scope: Scope, node: s.Tell) -> None:
    call, audience, name, arguments = (
        node.event,
        node.audience,
        node.event.name,
        node.event.arguments,
    )
    events = scope.unit.events
    if name.text not in events:
        hint = suggest(name.text, events, "declare it under `events`")
        raise error(name.span, f"no event is called `{name.text}`", hint)
    if (event := events[name.text]) is None:
        raise RulesError
    e.count_arguments(call, event.name, [field.name for field in event.fields], arguments)
    values = [
        scope.keep(e.typed(scope, argument, field.type))
        for argument, field in zip(arguments, event.fields, strict=True)
    ]
    hearers = seats(scope, audience) if audience else collections.whole(scope, scope.unit.player)
    hearers = collections.snapshot(scope, hearers, node.span)
    piles.count_up(scope, event.name)
    scope.unit.whispers |= audience is not None
    _say(scope, event, values, lambda v: collections.contains(scope, hearers, v), node.span)


def _uses(scope: Scope, node: s.Ask | s.May | s.Race, chooser: Expr | None) -> list[list[Use]]:
    """For each tier, what it offers, in the order of the legal moves."""
    order = {name: place for place, name in enumerate(scope.unit.model.actions)}
    tiers = []
    for offer in (node.offer,) if isinstance(node, s.May) else node.offers:
        found: dict[str, Use] = {}
        for use, name in zip(offer.uses, offer.actions, strict=True):
            with scope.unit.attempt():
                if name.text in found and isinstance(use, s.Call):
                    hint = "a move must say what it does; give the action an argument to `choose`"
                    raise error(use.span, f"`{name.text}` is offered twice", hint)
                built_in = choices.DECLINE, *[choices.WAIT] * isinstance(node, s.Race)
                if use.text in built_in and use.text not in order:
                    found[name.text] = _built_in(scope, name.text, name.span)
                else:
                    action = choices.declaration(scope.unit, name)
                    given = choices.given(scope, action, use, chooser)
                    found[name.text] = Use(action, name.span, given)
        if isinstance(node, s.May) and choices.DECLINE not in found:
            with scope.unit.attempt():
                found[choices.DECLINE] = _built_in(scope, choices.DECLINE, node.span)
        tiers.append(sorted(found.values(), key=lambda use: order.get(use.name, len(order))))
    return tiers


def _built_in(scope: Scope, name: str, span: Span) -> Use:
    """The author's own action of that name takes its place."""
    model = scope.unit.model
    if name == choices.DECLINE and name in model.events:
        raise error(span, f"the move `{name}` has the name of an event", "rename the event")
    if (own := model.actions.get(name)) and own.parameters:
        raise error(own.span, f"`{name}` cannot have parameters", "it is the way out of a `may`")
    return Use(own or name, span, choices.Given({}))


def _decide(
    scope: Scope,
    node: s.Ask | s.May | s.Race,
    seat: Var,
    manner: Literal["open", "sealed", "race"],
    tiers: list[list[Use]],
    play: Callable[[Offered], None],
) -> None:
    """Offers the first tier of actions, falling back on the next if none is legal."""
    unit, span = scope.unit, node.span
    # Declining in the open would show when a private move was made.
    whispers = any(isinstance(u.what, d.Action) and u.what.private for each in tiers for u in each)
    made, bodies = [], []
    for use in tiers[0]:
        with unit.attempt():
            action = use.what if isinstance(use.what, d.Action) else None
            choice, inner = choices.offer(scope, use.what, b.load(seat), use.span, use.given)
            body: tree.Body = []
            inner = inner.into(body, span).but(running=(*scope.running, use.name))
            private = action.private if action else whispers or use.name == choices.WAIT
            play(Offered(choice, inner, action, private))
            made.append(choice)
            bodies.append(body)
    otherwise: tree.Body | None = [] if tiers[1:] or manner == "race" else None
    if otherwise is not None and tiers[1:]:
        _decide(scope.into(otherwise, span), node, seat, manner, tiers[1:], play)
    hint = "offer a way out with `otherwise`, or test `can(player, action)` first"
    stuck = Site(span, "a player is asked here, but has no legal move", hint)
    message = f"a player has more than {unit.limits.choices:,} legal moves here"
    ask = Ask(seat, tuple(made), stuck, Site(span, message, raise_hint("choices")), manner)
    scope.emit(tree.Decision(ask, bodies, otherwise))


def _announce(offered: Offered, seat: Expr, hears: Audience, span: Span) -> None:
    values = [seat, *(b.load(argument.var) for argument in offered.choice.arguments)]
    _say(offered.scope, offered.choice.action, values, hears, span)


def _perform(offered: Offered, run: RunBody) -> None:
    if offered.action is not None:
        scope, name = offered.scope, offered.choice.action.name
        scope.emit(Mark("action", name, offered.action.span))
        piles.count_up(scope, name)
        run(scope, offered.action)
    elif offered.choice.action.name == choices.DECLINE:
        piles.count_up(offered.scope, choices.DECLINE)


def _openly(seat: Var, span: Span, run: RunBody) -> Callable[[Offered], None]:
    def play(offered: Offered) -> None:
        mover = b.load(seat)
        _announce(
            offered, mover, lambda v: b.equal(v, mover) if offered.is_private else b.TRUE, span
        )
        _perform(offered, run)

    return play


def _one_seat(scope: Scope, who: s.Expression) -> tuple[Var, Expr]:
    """A local that holds it, and the seat as it was written."""
    thing = e.evaluate(scope, who, scope.unit.player)
    if convert.is_collection(thing):
        hint = (
            f"for secret choices write `ask {who.text} at once to`; else ask each in a `for` loop"
        )
        raise convert.mismatch(who, thing, "one seat", hint)
    seat = scope.unit.local(0, scope.unit.player.high)
    scope.emit(Store(seat, b.ZERO, value := convert.as_type(scope, thing, scope.unit.player, who)))
    return seat, value


def ask(scope: Scope, node: s.Ask, run: RunBody) -> None:
    seat, who = _one_seat(scope, node.who)
    _decide(scope, node, seat, "open", _uses(scope, node, who), _openly(seat, node.span, run))


def may(scope: Scope, node: s.May, run: RunBody, block: Callable[[Scope, s.Block], None]) -> None:
    """Where the flow stands says whether the seat has declined, so no flag is needed."""
    (seat, who), span = _one_seat(scope, node.who), node.span
    whole, offering = tree.Section(span), tree.Section(span)
    openly, offers = _openly(seat, span, run), list[Offered]()

    def play(offered: Offered) -> None:
        offers.append(offered)
        openly(offered)
        if offered.choice.action.name == choices.DECLINE:
            offered.scope.emit(tree.Leave(offering))

    def once(inner: Scope) -> None:
        if node.test:
            inner.emit(tree.When(b.negate(e.truth(inner, node.test)), [tree.Leave(whole)]))
        tiers, asking, mistakes = _uses(inner, node, who), tree.Body(), len(scope.unit.diagnostics)
        offers.clear()
        _decide(inner.but(out=asking), node, seat, "open", tiers, play)
        if not has_errors(scope.unit.diagnostics[mistakes:]):
            worth = _worth_asking(offers, tiers[0], seat)
            if not b.is_true(worth):
                inner.emit(tree.When(b.negate(worth), [tree.Leave(offering)]))
        inner.emit(*asking)

    inner = scope.into(offering.body, span)
    if node.rounds:
        piles.repeat(inner, e.integer(inner, node.rounds), node, once)
    else:
        inner.emit(loop := tree.Section(span, node.repeats))
        once(inner.but(out=loop.body))
    inner.emit(tree.Leave(whole))
    whole.body.append(offering)
    if node.declined:
        block(scope.into(whole.body, span), node.declined)
    scope.emit(whole)


def _worth_asking(offers: list[Offered], uses: list[Use], seat: Var) -> Expr:
    """False where everyone can see that the seat could only decline, and that would do nothing."""
    worth: Expr = b.FALSE if offers[1:] else b.TRUE  # `may decline` alone is meant as a pause
    public = {use.name: use.given.public for use in uses}
    for choice, scope, action, _ in offers:
        if action and action.name != choices.DECLINE:
            known = public[action.name] | {seat}
            worth = b.either(worth, hopeless.could_move(scope, action, choice, known))
        elif action and (action.do or action.choose or action.require):
            return b.TRUE
    return worth


def race(scope: Scope, node: s.Race, run: RunBody) -> None:
    who, until = node.who, node.until
    loop = tree.Section(node.span, repeats=True)
    inner = scope.into(loop.body, node.span)
    with scope.unit.attempt():
        inner.emit(tree.When(e.truth(inner, until), [tree.Leave(loop)]))
    seat = scope.unit.local(0, scope.unit.player.high)
    takes_part = collections.contains(inner, seats(inner.pure(), who), b.load(seat))
    site = Site(who.span, "nobody takes part in this race", "end it with its `until`")
    inner.emit(Draw(seat, scope.unit.player, takes_part, site, race=True))
    tiers = _uses(inner, node, None)
    _decide(inner.but(racing=True), node, seat, "race", tiers, _openly(seat, node.span, run))
    scope.emit(loop)


def sealed(scope: Scope, node: s.Ask, run: RunBody) -> None:
    """Three rounds of the seats: all choose, then all are announced, then all take effect."""
    who, player, span = node.who, scope.unit.player, node.span
    asked = collections.snapshot(scope, collections.unique(scope, seats(scope, who)), span)
    most, tiers = sum(len(tier.actions) for tier in node.offers), _uses(scope, node, None)
    picked = scope.scratch("", t.Per(t.Number(0, most), player), span)
    seat = scope.unit.local(0, player.high)
    mover = b.load(seat)
    sealed_moves: list[tuple[Offered, list[Place]]] = []

    def seal(offered: Offered) -> None:
        kept = [
            scope.scratch("", t.Per(field.type, player), span)
            for field in offered.choice.action.fields[1:]
        ]
        sealed_moves.append((offered, kept))
        offered.scope.emit(Store(picked.var, mover, b.const(len(sealed_moves))))
        for argument, place in zip(offered.choice.arguments, kept, strict=False):
            offered.scope.emit(Store(place.var, mover, b.load(argument.var)))
        _announce(offered, mover, lambda viewer: b.equal(viewer, mover), span)

    def choose(inner: Scope, each: Value) -> None:
        inner.emit(Store(seat, b.ZERO, each.expr))
        _decide(inner, node, seat, "sealed", tiers, seal)

    def unsealing(then: Callable[[Offered], None]) -> Callable[[Scope, Value], None]:
        def unseal(inner: Scope, each: Value) -> None:
            inner.emit(Store(seat, b.ZERO, each.expr))
            for number, (offered, kept) in enumerate(sealed_moves, 1):
                body: tree.Body = [
                    Store(a.var, b.ZERO, b.load(place.var, mover, (a.var.low, a.var.high)))
                    for a, place in zip(offered.choice.arguments, kept, strict=False)
                ]
                then(offered._replace(scope=offered.scope.but(out=body)))
                inner.emit(tree.When(b.equal(b.load(picked.var, mover), b.const(number)), body))

        return unseal

    def reveal(offered: Offered) -> None:
        if not offered.is_private:
            _announce(offered, mover, lambda viewer: b.binary("!=", viewer, mover), span)

    for turn in (choose, unsealing(reveal), unsealing(lambda offered: _perform(offered, run))):
        piles.for_each(scope, asked, node, turn)
