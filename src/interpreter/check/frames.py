"""Lets a rule that is used many times be checked once for each kind of use.

Arguments have no declared types, so a use is described by its *signature*: the type and range of
each argument, the value of each constant one, which variable a pile is, and whatever else around
the use bears on the check, such as whose secrets count. Uses with one signature share one checked
body. It reads its arguments from a static *frame* of locals, which each use fills in.

A rule that is given ever new constants would still be checked for each. So once it has many
signatures, a *wide* one is tried, with no constants and rounded ranges. That is kept if the body
checks just as cleanly with it.

Few bodies depend on their *context*: the move that `after` would try, or how deep they stand in
steps that use themselves. So that counts only for those that turn out to read it. A body that leads
to such a step thus has a frame for each level, and is never entered while it is under way.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import Generic, TypeVar

from interpreter.check import collections
from interpreter.check.scope import Names, Scope
from interpreter.check.values import Many, Named, Place, Value
from interpreter.diagnostics import RulesError, Span
from interpreter.model import declarations as d
from interpreter.program import build as b
from interpreter.program import types as t
from interpreter.program.expressions import LARGEST, Const, Expr, Var

MANY_SIGNATURES = 16
Body = TypeVar("Body")


@dataclass
class Frame(Generic[Body]):
    body: Body
    slots: list[Var]  # the player's comes first, if it has one
    lists: list[collections.Kept]
    reads_player: bool


@dataclass
class Use:
    """One use's signature, and what it has to put in the frame."""

    scope: Scope
    wide: bool
    signature: list[Hashable] = field(default_factory=list)
    values: list[Expr] = field(default_factory=list)
    lists: list[Many] = field(default_factory=list)
    passes_player: bool = False
    # Set while the body is being checked, when the frame is made.
    slots: list[Var] | None = None
    kept: list[collections.Kept] = field(default_factory=list)

    def describe(self, given: Names, span: Span) -> Scope:
        """Gives the scope of the body, which means something only once there are `slots`."""
        scope, sight = self.scope, self.scope.sight
        self.signature += [scope.turn, id(scope.endings), scope.racing, scope.stream, scope.reached]
        self.signature += [scope.measuring, scope.unit.constraining, sight and sight.refuser]
        self.signature.append(sight and getattr(sight.seat, "var", sight.seat))
        self.signature += [scope.trying, scope.out is not None and scope.enclosure]
        player = scope.player and self._value(scope.player)
        self.passes_player = bool(self.values)
        inside = {name: self._thing(thing, span) for name, thing in given.items()}
        return scope.but(player=player, names={}).naming(inside)

    def _thing(self, thing: Named, span: Span) -> Named:
        if isinstance(thing, Value):
            return self._value(thing)
        if isinstance(thing, Place):
            self.signature += [thing.var, thing.type, thing.secrecy, thing.entry is None]
            matters = self.scope.sight and thing.secrecy and thing.entry
            entry = self._slot(thing.entry) if matters and thing.entry else thing.entry
            return replace(thing, base=self._slot(thing.base), entry=entry)
        if isinstance(thing, Many):
            return self._collection(thing, span)
        self.signature.append(thing)
        return thing

    def _value(self, value: Value) -> Value:
        kind, expr = value
        if self.wide and isinstance(kind, t.Number):
            kind = t.Number(-_rounded(-expr.low), _rounded(expr.high))
        self.signature.append(kind)
        return Value(kind, self._slot(expr, t.stored_range(kind) if self.wide else None))

    def _slot(self, expr: Expr, ends: tuple[int, int] | None = None) -> Expr:
        if isinstance(expr, Const) and not ends:
            self.signature.append(expr.value)
        elif self.scope.is_own_seat(expr):
            self.signature.append("own seat")
        else:
            self.signature.append(ends := ends or (expr.low, expr.high))
            self.values.append(expr)
            if self.slots is not None:
                self.slots.append(self.scope.unit.local(*ends))
                return b.load(self.slots[-1])
        return expr

    def _collection(self, many: Many, span: Span) -> Many:
        self.signature += [many.type, many.domain, many.unordered, many.keys]
        if many.domain:
            return many
        if (known := b.constants(*many.open(True))) is not None:
            self.signature.append(("values", *known))
            return many
        self.signature.append(("at most", many.most))
        self.lists.append(many)
        if self.slots is None:
            return many
        self.kept.append(collections.Kept.room(self.scope, many, span))
        return self.kept[-1].holding(self.scope, many)


def _rounded(end: int) -> int:
    return min(LARGEST, (1 << max(8, end.bit_length())) - 1) if end > 0 else 0


def frame_for(
    scope: Scope,
    rule: d.Declaration,
    given: Names,
    span: Span,
    check: Callable[[Scope], Body],
    *more: Hashable,
) -> tuple[Frame[Body], Use]:
    """`scope` has entered the rule. `check` runs only if no earlier use had this signature."""
    unit = scope.unit
    known = unit.signatures[rule]
    for wide in (False, True):
        use = Use(scope, wide, [*more])
        use.describe(given, span)
        key = rule, wide, *use.signature
        own_key = *key, scope.move, *sorted(scope.levels)
        key = own_key if own_key in unit.frames else key
        is_last = wide or known < MANY_SIGNATURES or rule in unit.narrow
        if key in unit.frames or is_last:
            break
    if key not in unit.frames:
        mistakes, frames, reads = len(unit.diagnostics), len(unit.frames), unit.context_reads
        try:
            frame = _checked(Use(scope, wide, slots=[]), given, span, check)
        except RulesError:
            if not wide:
                raise
            frame = None
        if frame is None or (wide and unit.diagnostics[mistakes:]):
            del unit.diagnostics[mistakes:]
            unit.forget_frames(frames)
            unit.narrow.add(rule)
            return frame_for(scope, rule, given, span, check, *more)
        key = own_key if unit.context_reads > reads else key
        unit.frames[key] = frame
        unit.signatures[rule] += 1
    frame = unit.frames[key]
    unit.player_reads += frame.reads_player
    unit.context_reads += key is own_key
    return frame, use


def _checked(use: Use, given: Names, span: Span, check: Callable[[Scope], Body]) -> Frame[Body]:
    reads = use.scope.unit.player_reads
    body = check(use.describe(given, span))
    return Frame(body, use.slots or [], use.kept, use.scope.unit.player_reads > reads)
