"""Reads a typed move, and says why it is illegal without giving a secret away."""

from __future__ import annotations

import random
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple, Protocol

from interpreter.diagnostics import Fault, IllegalMove, RulesError, printable
from interpreter.engine.runner import Move, Offer, Runner
from interpreter.engine.unlisted import Unlisted, offers
from interpreter.lower.diagrams import build_groups
from interpreter.program import machine as ir
from interpreter.program import types as t
from interpreter.program.evaluator import Evaluator, Memory
from interpreter.program.layouts import layout
from interpreter.program.subsets import EMPTY, JOINER, Subsets

LISTED = 12
SHUFFLES = 40
TRIED = 64  # values of the next argument, to learn why none will do


class Wording(Protocol):
    """All that the engine needs of a language, for refusals, events' texts and the outcome."""

    def phrase(self, key: str, /, **values: object) -> str: ...
    def name(self, name: str, /) -> str: ...
    def player(self, seat: int, /) -> str: ...
    def listing(self, parts: Sequence[str], /) -> str: ...
    def because(self, rule: str, section: Sequence[str], chosen: Sequence[int] = (), /) -> str: ...
    def event(self, event: ir.Event, values: Sequence[int | None], /) -> str: ...


def find(
    runner: Runner,
    words: Wording,
    m: Memory,
    decision: ir.Ask | ir.Draw | None,
    offer: Offer,
    move: object,
) -> Move:
    if decision is None:
        raise IllegalMove(words.phrase("game_over"))
    typed = unicodedata.normalize("NFC", str(move)).replace(",", " ").split()
    if isinstance(decision, ir.Ask) and typed:
        typed = _with_subsets_spelt(decision, typed)
    text = " ".join(typed)
    options = _named(runner, offer, typed) if isinstance(offer, Unlisted) else offer
    spellings = [text, f"{options[0].name} {text}"] if isinstance(decision, ir.Draw) else [text]
    for fold in (str, str.casefold):
        wanted = {fold(spelling) for spelling in spellings}
        if found := next((each for each in options if fold(each.text) in wanted), None):
            return found
    if isinstance(decision, ir.Draw):
        outcomes = ", ".join(map(str, options[:LISTED]))
        if len(options) > LISTED:
            outcomes += ", ..."
        reason = words.phrase("not_an_outcome", move=text[:80], outcomes=outcomes)
    else:
        reason = next(_reasons(runner, words, m.copy(), decision, options, typed or [""]))
    raise IllegalMove(printable(" ".join(reason.split())))


def _named(runner: Runner, offer: Unlisted, typed: list[str]) -> list[Move]:
    """The legal moves that the words may stand for. One that faults does so when it is played."""
    found = []
    for choice in offer.ask.choices:
        kinds = [t.plain(field.type) for field in choice.action.fields[1:]]
        if len(typed) == 1 + len(kinds) and typed[0].casefold() == choice.action.name.casefold():
            values = [value for value in map(read_value, kinds, typed[1:]) if value is not None]
            if len(values) == len(kinds):
                move, is_legal = runner.move(choice, tuple(values)), True
                with suppress(Fault):
                    is_legal = offer.allows(move)
                found += [move] if is_legal else []
    return found


def _with_subsets_spelt(ask: ir.Ask, typed: list[str]) -> list[str]:
    """A subset may be typed in any order; and if it is the last argument, without its `+`."""
    actions = (c.action for c in ask.choices if c.action.name.casefold() == typed[0].casefold())
    kinds = [field.type for action in actions for field in action.fields[1:]]
    if not any(isinstance(kind, Subsets) for kind in kinds):
        return typed
    name, *words = re.sub(r" ?\+ ?", JOINER, " ".join(typed)).split()
    if isinstance(kinds[-1], Subsets) and len(words) >= (last := len(kinds) - 1):
        words[last:] = [JOINER.join(words[last:]) or EMPTY]
    for place, (kind, word) in enumerate(zip(kinds, words, strict=False)):
        if isinstance(kind, Subsets) and (value := kind.read(word)) is not None:
            words[place] = kind.show(value)
    return [name, *words]


def _reasons(
    runner: Runner, words: Wording, m: Memory, ask: ir.Ask, options: list[Move], typed: list[str]
) -> Iterator[str]:
    """Every reason that the mover may know, ending with one that says nothing."""
    offered = {choice.action.name.casefold(): choice for choice in ask.choices}
    if (choice := offered.get(typed[0].casefold())) is None:
        actions = ", ".join(dict.fromkeys(move.name for move in options))
        yield words.phrase("not_on_offer", action=typed[0][:80], actions=actions)
        return
    action, fields = choice.action.name, choice.action.fields[1:]
    if len(typed) - 1 != len(fields):
        form = " ".join([action, *(field.name.upper() for field in fields)])
        yield words.phrase("wrong_arguments", form=form)
    yield from _broken(runner, words, m, action, choice.requirements)
    chosen = []
    for argument, field, word in zip(choice.arguments, fields, typed[1:], strict=True):
        value, var = read_value(t.plain(field.type), word), argument.var
        refusal = words.phrase("not_a_choice", value=word[:80], argument=words.name(field.name))
        if value is None or not var.low <= value <= var.high:
            yield refusal
            return
        if argument.secret and isinstance(field.type, Subsets):
            break  # what follows reads its members, which only listing it would set
        with suppress(Fault):
            if not argument.secret and not offers(runner, argument, value, m):
                yield refusal
        m[var.offset] = value
        chosen.append(value)
        yield from _broken(runner, words, m, action, argument.requirements, chosen)
    yield words.phrase("not_allowed")


class Objection(NamedTuple):
    """To the first arguments of a move, of which the last is or is not one of its `from`."""

    is_candidate: bool
    broken: str = ""  # the reason of a requirement that these arguments already break
    later: Sequence[str] = ()  # or else the commonest against the next argument's values


def is_secret(choice: ir.Choice) -> bool:
    """Whether its legality rests on anything that the chooser cannot see."""
    rules = [*choice.requirements, *(x for each in choice.arguments for x in each.requirements)]
    return any(each.secret for each in choice.arguments) or any(each.secret for each in rules)


def against(
    runner: Runner, words: Wording, m: Memory, choice: ir.Choice, values: Sequence[int]
) -> Objection:
    """All that the mover may know against a move that begins so. None of it is a subset."""

    chosen: list[int] = []

    def broken(requirements: list[ir.Requirement]) -> str:
        return next(_broken(runner, words, m, choice.action.name, requirements, chosen), "")

    if reason := broken(choice.requirements):
        return Objection(True, reason)
    for argument, value in zip(choice.arguments, values, strict=False):
        if not argument.var.low <= value <= argument.var.high:
            return Objection(False)
        with suppress(Fault):
            if not argument.secret and not offers(runner, argument, value, m):
                return Objection(False)
        m[argument.var.offset] = value
        chosen.append(value)
        if reason := broken(argument.requirements):
            return Objection(True, reason)
    reasons = Counter[str]()
    for argument in choice.arguments[len(values) :][:1]:
        with suppress(Fault):
            for _ in () if argument.secret else islice(runner.rows(argument.clauses)(m), TRIED):
                reasons[broken(argument.requirements)] += 1
    return Objection(True, later=[each for each, _ in reasons.most_common(2) if each])


def read_value(kind: t.Plain, word: str) -> int | None:
    if isinstance(kind, Subsets):
        return kind.read(word)
    if isinstance(kind, t.Number):
        with suppress(ValueError):
            return int(word)
        return None
    named = {kind.show(value): value for value in t.values(kind)}
    folded = {name.casefold(): value for name, value in named.items()}
    return named.get(word, folded.get(word.casefold()))


def _broken(
    runner: Runner,
    words: Wording,
    m: Memory,
    action: str,
    requirements: list[ir.Requirement],
    chosen: Sequence[int] = (),
) -> Iterator[str]:
    for rule in requirements:
        with suppress(Fault):  # an earlier, secret requirement may be what keeps this one safe
            if not rule.secret and not runner.evaluator.value(rule.test)(m):
                because = words.because(rule.name, ("actions", action, "require"), chosen)
                because = because or (_constraints(runner, words, m, rule) if rule.fits else "")
                yield because or words.phrase("breaks_rule", rule=words.name(rule.name))


def _constraints(runner: Runner, words: Wording, m: Memory, rule: ir.Requirement) -> str:
    """The reasons of the constraints that forbid the move alone, or else of the fewest together."""
    program, layouts = runner.program, runner.program.layouts

    def forbid(constraints: list[ir.Query]) -> bool:
        with suppress(RulesError):
            groups = build_groups(constraints, layouts.variables, program.limits)
            return not Evaluator(replace(layouts, groups=groups)).value(rule.test)(m)
        return False

    suspects = [each for each in layouts.constraints if each.value.reads & rule.test.reads]
    guilty = [each for each in suspects if forbid([each])]
    if not guilty:
        # A supply that has not run out looks unbroken, so what says where things go comes first.
        guilty = sorted(suspects, key=lambda each: _only_counts(runner, m, each))
        for each in guilty[::-1]:
            if len(guilty) > 2 and forbid(rest := [other for other in guilty if other is not each]):
                guilty = rest
    return " ".join(
        words.because(each.name, ("setup", "constraints"))
        or words.phrase("breaks_rule", rule=words.name(each.name))
        for each in guilty
    )


def _only_counts(runner: Runner, m: Memory, constraint: ir.Query) -> bool:
    """Whether it still holds when a legal layout's pieces are shuffled among their places."""
    m, picker, holds = m.copy(), random.Random(0), runner.evaluator.value(constraint.value)
    for (var, index), value in layout(runner.program.layouts.groups, 0).items():
        m[var.offset + index] = value
    for _ in range(SHUFFLES):
        for var in (each.var for each in runner.program.layouts.variables):
            cells = slice(var.offset, var.offset + var.size)
            m[cells] = picker.sample(m[cells], var.size)
        with suppress(Fault):
            if holds(m):
                continue
        return False
    return True
