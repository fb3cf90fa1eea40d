"""Runs a scenario's steps, and says where the game differs from what they expect."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from interpreter.diagnostics import Fault, IllegalMove, Span
from interpreter.engine import CHANCE, FaceDown, Heard, State, Value, views
from interpreter.engine.runner import Tracer
from interpreter.engine.to_json import HIDDEN
from interpreter.game import Game
from interpreter.model.sections import Scenario, ScenarioStep
from interpreter.program import types as t
from interpreter.testing import spelling
from interpreter.testing.findings import Finding, mismatch
from interpreter.testing.rehearsal import Rehearsal
from interpreter.wording import typed

Findings = Iterator[Finding]
_SIGHTS = {"sees": ("all", "this is hidden"), "cannot_see": ("nothing", "this can be seen")}


def run(game: Game, scenario: Scenario, tracer: Tracer) -> list[Finding]:
    """Empty if it passes. A failed check lets it go on; a refused move or a fault ends it."""
    found: list[Finding] = []
    here: Span = scenario.name.span
    try:
        rehearsal = Rehearsal(game, scenario, tracer)
        for step in scenario.steps:
            here = step.span
            if step.kind == "play":
                rehearsal.play(step.entries[0])
            elif step.kind == "given":
                rehearsal.change(step.entries[0])
            else:
                found += _CHECKS[step.kind](rehearsal, step)
    except Finding as failure:
        found.append(failure)
    except Fault as fault:
        cause = fault.diagnostics[0]
        notes = [(here, "the scenario had come this far")] if here[:2] != cause.span[:2] else []
        found.append(Finding(cause._replace(notes=(*cause.notes, *notes))))
    return found


def _expect(rehearsal: Rehearsal, step: ScenarioStep) -> Findings:
    for fact in step.entries:
        query = rehearsal.program.queries[fact]
        if rehearsal.state.evaluate(query):
            continue
        actual, hint = {}, ""
        for side in query.sides:
            with suppress(Fault):  # an `and` may be what kept this side from being worked out
                value = typed(rehearsal.state.evaluate(side), side.type)
                if value.split() != side.name.split():
                    actual[side.name] = f"{side.name} is {value}"
        with suppress(Fault):
            (ahead := rehearsal.ahead()).settle()
            if ahead.state.evaluate(query):
                hint = "it holds after the draws that come next; add those, or `chance`, to `play`"
        said = ", ".join(actual.values()) or "it is false"
        yield mismatch(query.span, "this does not hold", " ".join(query.name.split()), said, hint)


def _legal(rehearsal: Rehearsal, step: ScenarioStep) -> Findings:
    for entry in step.entries:
        try:
            rehearsal.ahead().allowed(entry)
        except Finding as failure:
            yield failure


def _illegal(rehearsal: Rehearsal, step: ScenarioStep) -> Findings:
    for entry in step.entries:
        words, ahead = spelling.move(rehearsal.program, entry), rehearsal.ahead()
        ahead.ready_for(words)
        text, state = " ".join(words), ahead.state
        expected = f"`{text}` is refused"
        if state.over or spelling.is_draw(rehearsal.program, words) != (state.actor == CHANCE):
            message = "nothing of this kind can be played here, so this tests no rule"
            hint = "check that with `over` or `to_move`"
            yield mismatch(entry.span, message, expected, ahead.standing(), hint)
        elif _is_legal(state, text):
            actual = "it can come up" if state.weights else f"{ahead.standing()}, and may play it"
            yield mismatch(entry.span, "this is legal", expected, actual)


def _is_legal(state: State, text: str) -> bool:
    try:
        return state.legal(text).text == text
    except IllegalMove:
        return False


def _odds(rehearsal: Rehearsal, step: ScenarioStep) -> Findings:
    for key, entry in step.keyed:
        words, ahead = spelling.move(rehearsal.program, key), rehearsal.ahead()
        ahead.ready_for(words)
        odds = {move.text: chance for move, chance in ahead.state.odds().items()}
        wanted, actual = Fraction("".join(entry.value.split())), odds.get(" ".join(words), 0)
        if not odds or actual != wanted:
            said = str(actual) if odds else ahead.standing()
            yield mismatch(key.span, "the odds differ", str(wanted), said)


def _to_move(rehearsal: Rehearsal, step: ScenarioStep) -> Findings:
    ahead, seat = rehearsal.ahead(), int(step.entries[0].value)
    ahead.settle()
    if ahead.state.actor != seat - 1:
        message = "that seat is not asked next"
        yield mismatch(step.span, message, f"seat {seat} is to move", ahead.standing())


def _over(rehearsal: Rehearsal, step: ScenarioStep) -> Findings:
    if (step.entries[0].value.strip().lower() == "true") != rehearsal.state.over:
        said = "the game is over", "the game goes on"
        actual, expected = said if rehearsal.state.over else said[::-1]
        yield mismatch(step.span, actual, expected, rehearsal.standing())


def _outcome(rehearsal: Rehearsal, step: ScenarioStep) -> Findings:
    """`winners`, `scores` and `teams`."""
    state = rehearsal.state
    wanted: Sequence[int | str]
    actual: Sequence[int | str]
    if step.kind == "teams":
        wanted = spelling.teams(rehearsal.program, step)
        actual = [team or "none" for team in state.teams]
    elif step.kind == "winners":
        wanted = sorted({int(entry.value) for entry in step.entries})
        actual = [seat + 1 for seat in state.winners]
    else:
        wanted, actual = [int(entry.value) for entry in step.entries], state.scores
    if not state.over or state.truncated:
        expected = f"the game is over, and the {step.kind} are {typed(wanted)}"
        yield mismatch(step.span, "the game has not ended", expected, rehearsal.standing())
    elif actual != wanted:
        yield mismatch(step.span, f"the {step.kind} differ", typed(wanted), typed(actual))


def _sight(rehearsal: Rehearsal, step: ScenarioStep) -> Findings:
    """`sees` and `cannot_see`, judged from the view that the seat really gets."""
    for who, entry in step.keyed:
        variable, index = spelling.place(rehearsal.program, entry)
        for seat in spelling.seats(rehearsal.program, who):
            value = rehearsal.state.variables(seat)[variable.name]
            parts = value if isinstance(variable.type, t.Per) else (value,)
            assert isinstance(parts, tuple)
            seen = {not _is_hidden(part) for part in (parts if index is None else [parts[index]])}
            if seen != {step.kind == "sees"}:
                wanted, message = _SIGHTS[step.kind]
                part = "part" if len(seen) > 1 else "all" if seen.pop() else "nothing"
                who_sees, what = f"seat {seat + 1} sees", f"of {entry.value.strip()}"
                yield mismatch(
                    entry.span, message, f"{who_sees} {wanted} {what}", f"{who_sees} {part} {what}"
                )


def _is_hidden(value: Value) -> bool:
    if isinstance(value, tuple):
        return any(map(_is_hidden, value))
    return value is None or isinstance(value, FaceDown)


def _hearing(rehearsal: Rehearsal, step: ScenarioStep) -> Findings:
    """`told` and `not_told`."""
    for who, entry in step.keyed:
        words = spelling.event(rehearsal.program, entry)
        for seat in spelling.seats(rehearsal.program, who):
            heard = [_spelt(each) for each in views.heard(rehearsal.told, seat)]
            if any(each[: len(words)] == words for each in heard) != (step.kind == "told"):
                was, was_not = ("is", "is not") if step.kind == "told" else ("is not", "is")
                listed = ", ".join(f"`{' '.join(each)}`" for each in heard) or "nothing"
                yield mismatch(
                    entry.span,
                    f"this {was_not} told",
                    f"seat {seat + 1} {was} told `{' '.join(words)}`",
                    f"seat {seat + 1} is told {listed}",
                )


def _spelt(heard: Heard) -> list[str]:
    """An action is spelt as its move is, without the mover."""
    event, values = heard
    pairs = [*zip(event.fields, values, strict=True)][event.is_move :]
    return [event.name, *(HIDDEN if v is None else f.type.show(v) for f, v in pairs)]


_CHECKS: dict[str, Callable[[Rehearsal, ScenarioStep], Findings]] = {
    "expect": _expect,
    "legal": _legal,
    "illegal": _illegal,
    "odds": _odds,
    "to_move": _to_move,
    "over": _over,
    "winners": _outcome,
    "scores": _outcome,
    "teams": _outcome,
    "sees": _sight,
    "cannot_see": _sight,
    "told": _hearing,
    "not_told": _hearing,
}
