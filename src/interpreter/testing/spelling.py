"""Finds the names in a scenario that mean nothing in its game.

A misspelt move is refused and a misspelt event is never told, so without this a check could pass
for no better reason than a slip of the pen.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from interpreter.diagnostics import Diagnostic, RulesError, Span, error, suggest
from interpreter.engine.to_json import HIDDEN
from interpreter.model.sections import Scenario, ScenarioStep
from interpreter.program import machine as ir
from interpreter.program import types as t
from interpreter.program.subsets import EMPTY, JOINER, Subsets
from interpreter.read.nodes import Text

CHANCE, SEAT = "chance", "seat"  # the words that begin a draw
_WHOLE = re.compile(r"[-+]?[0-9]{1,30}")


def mistakes(program: ir.Program, scenario: Scenario) -> Iterator[Diagnostic]:
    steps = scenario.steps
    if all(step.kind == "given" for step in steps):
        hint = "add `play`, or a check such as `expect`"
        yield Diagnostic(scenario.name.span, "this scenario tests nothing", hint)
    for step in steps:
        try:
            _step(program, step)
        except RulesError as mistake:
            yield from mistake.diagnostics


def _step(program: ir.Program, step: ScenarioStep) -> None:
    if step.kind in ("play", "legal", "illegal"):
        for entry in step.entries:
            if not (step.kind == "play" and entry.value.strip() == CHANCE):
                move(program, entry)
    elif step.kind in ("to_move", "winners"):
        for entry in step.entries:
            seats(program, entry)
    elif step.kind in ("scores", "teams") and len(step.entries) != program.players:
        message = f"{program.players} {step.kind} belong here, not {len(step.entries)}"
        raise error(step.span, message, "give one for each seat, in order")
    elif step.kind == "teams":
        teams(program, step)
    for key, entry in step.keyed:
        if step.kind == "odds":
            if not is_draw(program, move(program, key)):
                raise error(key.span, "only a draw has odds", "write one such as `chance 6`")
        else:
            seats(program, key)
            (event if step.kind in ("told", "not_told") else place)(program, entry)


def seats(program: ir.Program, text: Text) -> range:
    if text.value == "everyone":
        return range(program.players)
    if (seat := int(text.value)) > program.players:
        message = f"there is no seat {seat} among {program.players} players"
        raise error(text.span, message, "say how many play under `players`")
    return range(seat - 1, seat)


def teams(program: ir.Program, step: ScenarioStep) -> list[str]:
    if program.teams is None:
        raise error(step.span, "this game has no teams", "give its `result` a `team`")
    return [_value([program.teams.type], each.value.strip(), each.span) for each in step.entries]


def is_draw(program: ir.Program, words: list[str]) -> bool:
    return words[0] in (CHANCE, SEAT) and words[0] not in _actions(program)


def move(program: ir.Program, text: Text) -> list[str]:
    """The words of a move or draw, as the engine spells them."""
    if "," in text.value:
        hint = "for several moves write `[first, second]`; a move's own words need only spaces"
        raise error(text.locate(text.value.index(",")), "a move has no commas", hint)
    (name, span), *given = _words(text)
    actions = _actions(program)
    if name in actions:
        return [name, *_arguments(actions[name], span, given, whole=True)]
    draws = [block.exit for block in program.blocks if isinstance(block.exit, ir.Draw)]
    kinds = [draw.type for draw in draws if (SEAT if draw.race else CHANCE) == name]
    if name not in (CHANCE, SEAT):
        hint = suggest(name, [*actions, *(SEAT if draw.race else CHANCE for draw in draws)])
        if draws and not given and not hint.startswith("did you mean"):
            hint += f"; if it is what is drawn, write `{CHANCE} {name}`"
        raise error(span, f"no action is called `{name}`", hint)
    if not kinds:
        lacking = "race" if name == SEAT else "draws"
        raise error(span, f"this game has no {lacking}", "leave this entry out")
    if len(given) != 1:
        raise error(span, f"`{name}` takes one outcome", f"write `{name} OUTCOME`")
    return [name, _value(kinds, *given[0])]


def event(program: ir.Program, text: Text) -> list[str]:
    """The name of an event or action, and as many of its arguments as are given."""
    (name, span), *given = _words(text)
    if name not in program.events:
        raise error(span, f"no event or action is called `{name}`", suggest(name, program.events))
    return [name, *_arguments(program.events[name], span, given, whole=False)]


def place(program: ir.Program, text: Text) -> tuple[ir.Variable, int | None]:
    """A variable, and which of its entries is meant, counted from 0."""
    match = re.fullmatch(r"\s*([^\s\[\]]+)\s*(?:\[\s*([^\s\[\]]+)\s*\])?\s*", text.value)
    if not match:
        hint = "write its name, or one entry such as `hand[1]`"
        raise error(text.span, "a variable belongs here", hint)
    if match[1] in program.internals:
        message = f"`{match[1]}` is internal, so it is in nobody's view"
        raise error(text.span, message, "check its value with `expect`")
    if (variable := program.variables.get(match[1])) is None:
        hint = suggest(match[1], program.variables)
        raise error(text.span, f"nothing under `state` is called `{match[1]}`", hint)
    if match[2] is None:
        return variable, None
    span = text.locate(match.start(2), len(match[2]))
    if not isinstance(variable.type, t.Per):
        raise error(span, f"`{match[1]}` is seen whole or not at all", "write just its name")
    names = [*map(variable.type.index.show, t.values(variable.type.index))]
    if match[2] not in names:
        raise error(span, f"`{match[1]}` has no entry `{match[2]}`", suggest(match[2], names))
    return variable, names.index(match[2])


def _actions(program: ir.Program) -> dict[str, ir.Event]:
    return {name: each for name, each in program.events.items() if each.is_move}


def _words(text: Text) -> list[tuple[str, Span]]:
    found = re.finditer(r"\S(?:\s*\+\s+\S|\S)*", text.value)  # `a + b` is one word
    return [(word[0], text.locate(word.start(), len(word[0]))) for word in found]


def _arguments(told: ir.Event, span: Span, given: list[tuple[str, Span]], whole: bool) -> list[str]:
    fields = told.fields[told.is_move :]
    if fields and isinstance(fields[-1].type, Subsets):  # as in a typed move, spaces will do
        members = given[(last := len(fields) - 1) :]
        if members or (whole and len(given) == last):
            joined = JOINER.join(word for word, _ in members) or EMPTY
            given = [*given[:last], (joined, members[0][1] if members else span)]
    if len(given) > len(fields) or (whole and len(given) < len(fields)):
        form = " ".join([told.name, *(field.name.upper() for field in fields)])
        words = "1 word" if len(fields) == 1 else f"{len(fields)} words"
        message = f"`{told.name}` takes {words} after it"
        raise error(span, f"{message}, not {len(given)}", f"write `{form}`")
    return [
        word if word == HIDDEN and not whole else _value([field.type], word, at)
        for field, (word, at) in zip(fields, given, strict=False)
    ]


def _subset(kind: Subsets, word: str, span: Span) -> str:
    """One with too many members is left as it is, since that too is a fair thing to try."""
    parts = [] if word == EMPTY else word.replace(JOINER, " ").split()
    spelt = JOINER.join(_value([kind.of], part, span) for part in parts) or EMPTY
    return spelt if (value := kind.read(spelt)) is None else kind.show(value)


def _value(kinds: list[t.Scalar], word: str, span: Span) -> str:
    """Any whole number will do for a number: one out of range is a fair thing to try."""
    if isinstance(kinds[0], Subsets):
        return _subset(kinds[0], word, span)
    numbers = [kind for kind in kinds if isinstance(t.plain(kind), t.Number)]
    if numbers and _WHOLE.fullmatch(word):
        return str(int(word))
    names = [kind.show(v) for kind in kinds if kind not in numbers for v in t.values(kind)]
    if word in names or (word == "none" and any(isinstance(kind, t.Maybe) for kind in numbers)):
        return word
    wanted = " or ".join(dict.fromkeys(map(str, kinds)))
    raise error(
        span, f"`{word}` is not {wanted}", suggest(word, names, "" if names else "use digits")
    )
