"""The statements at which players act or are told something: `ask`, `race` and `tell`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, NamedTuple

from interpreter.check import choices, collections, convert, piles, tree
from interpreter.check import expressions as e
from interpreter.check.scope import Scope
from interpreter.check.values import Many, Place, Value
from interpreter.diagnostics import RulesError, Span, error, suggest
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
    action: d.Action | None  # None for the built-in `wait`

    @property
    def is_private(self) -> bool:
        return self.action is None or self.action.private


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


def _decide(
    scope: Scope,
    node: s.Ask | s.Race,
    seat: Var,
    manner: Literal["open", "sealed", "race"],
    tiers: tuple[s.Offer, ...],
    play: Callable[[Offered], None],
) -> None:
    """Offers the first tier of actions, falling back on the next if none is legal."""
    unit, span = scope.unit, node.span
    order = list(unit.model.actions)
    names = {name.text: name for name in tiers[0].actions}
    made, bodies = [], []
    for name in sorted(names, key=lambda name: order.index(name) if name in order else len(order)):
        with unit.attempt():
            waits = manner == "race" and name == choices.WAIT and name not in order
            action = None if waits else choices.declaration(unit, names[name])
            choice, inner = choices.offer(scope, action, b.load(seat), names[name].span)
            body: tree.Body = []
            inner = inner.into(body, span).but(running=(*scope.running, name))
            play(Offered(choice, inner, action))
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


def _openly(seat: Var, span: Span, run: RunBody) -> Callable[[Offered], None]:
    def play(offered: Offered) -> None:
        mover = b.load(seat)
        _announce(
            offered, mover, lambda v: b.equal(v, mover) if offered.is_private else b.TRUE, span
        )
        _perform(offered, run)

    return play


def ask(scope: Scope, node: s.Ask, run: RunBody) -> None:
    who = node.who
    thing = e.evaluate(scope, who, scope.unit.player)
    if convert.is_collection(thing):
        hint = (
            f"for secret choices write `ask {who.text} at once to`; else ask each in a `for` loop"
        )
        raise convert.mismatch(who, thing, "one seat", hint)
    seat = scope.unit.local(0, scope.unit.player.high)
    scope.emit(Store(seat, b.ZERO, convert.as_type(scope, thing, scope.unit.player, who)))
    _decide(scope, node, seat, "open", node.offers, _openly(seat, node.span, run))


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
    _decide(inner.but(racing=True), node, seat, "race", node.offers, _openly(seat, node.span, run))
    scope.emit(loop)


def sealed(scope: Scope, node: s.Ask, run: RunBody) -> None:
    """Three rounds of the seats: all choose, then all are announced, then all take effect."""
    who, player, span = node.who, scope.unit.player, node.span
    asked = collections.snapshot(scope, collections.unique(scope, seats(scope, who)), span)
    most = sum(len(tier.actions) for tier in node.offers)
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
        _decide(inner, node, seat, "sealed", node.offers, seal)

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
