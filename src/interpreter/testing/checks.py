"""Runs a scenario's steps, and says where the game differs from what they expect."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from typing import Any

from interpreter.diagnostics import Fault, Span
from interpreter.engine import CHANCE, State, views
from interpreter.engine.runner import Tracer
from interpreter.game import Game
from interpreter.program import machine as ir
from interpreter.program import types as t
from interpreter.testing import spelling
from interpreter.testing.findings import Finding, mismatch
from interpreter.testing.scenarios import Scenario, Step
from interpreter.testing.stage import Stage

Findings = Iterator[Finding]


def run(game: Game, scenario: Scenario, tracer: Tracer) -> list[Finding]:
    """Empty if it passes. A failed check lets it go on; a refused move or a fault ends it."""
    found: list[Finding] = []
    here: Span = scenario.name.span
    try:
        stage = Stage(game, scenario, tracer)
        for step in scenario.steps:
            here = (step.move or step.key).span
            if step.move:
                stage.play(step.move)
            elif step.kind == "given":
                stage.change(step.entries[0])
            else:
                found += _CHECKS[step.kind](stage, step)
    except Finding as failure:
        found.append(failure)
    except Fault as fault:
        cause = fault.diagnostics[0]
        notes = ((here, "the scenario had come this far"),) * (here[:2] != cause.span[:2])
        found.append(Finding(cause._replace(notes=(*cause.notes, *notes))))
    for each in found:
        each.details = {"scenario": scenario.name.value, **each.details}
    return found


def _shown(state: State, query: ir.Query) -> str:
    meaning, m = state.runner.meaning, state.memory
    value = meaning.value(query.value)
    if query.clauses is None:
        return query.type.show(int(value(m)))
    return _listed(query.type.show(int(value(m))) for _ in meaning.rows(query.clauses)(m))


def _listed(entries: Iterable[object]) -> str:
    return f"[{', '.join(map(str, entries))}]"


def _expect(stage: Stage, step: Step) -> Findings:
    state = stage.state
    for fact in step.entries:
        query = stage.program.queries[fact]
        if not stage.runner.meaning.value(query.value)(state.memory):
            sides = {side.name: _shown(state, side) for side in query.sides}
            actual = [f"{name} is {value}" for name, value in sides.items() if name != value]
            if query.sides and query.sides[-1].clauses and not query.sides[-1].value.reads:
                actual = actual[:1]
            hint = ""
            if state.actor == CHANCE and not state.racing and not step.holder.seq("play")[1:]:
                hint = "a draw comes next; if this is to hold after it, add `chance` to `play`"
            said = ", and ".join(actual) or "it is false"
            yield mismatch(query.span, "this does not hold", query.name, said, hint)


def _legal(stage: Stage, step: Step) -> Findings:
    for entry in step.entries:
        try:
            stage.ahead().allowed(entry)
        except Finding as failure:
            yield failure


def _illegal(stage: Stage, step: Step) -> Findings:
    for entry in step.entries:
        words, ahead = spelling.move(stage.program, entry), stage.ahead()
        ahead.ready_for(words)
        text, state = " ".join(words), ahead.state
        expected = f"`{text}` is refused"
        if state.over or spelling.is_draw(stage.program, words) != (state.actor == CHANCE):
            message = "nothing of this kind can be played here, so this tests no rule"
            hint = "check that with `over` or `to_move`"
            yield mismatch(entry.span, message, expected, ahead.standing(), hint)
        elif any(move.text == text for move in state.moves()):
            yield mismatch(entry.span, "this is legal", expected, f"{ahead.standing()}, and may")


def _odds(stage: Stage, step: Step) -> Findings:
    for key, entry in step.keyed():
        words, ahead = spelling.move(stage.program, key), stage.ahead()
        ahead.ready_for(words)
        odds = {move.text: chance for move, chance in ahead.state.odds().items()}
        wanted, actual = Fraction("".join(entry.value.split())), odds.get(" ".join(words), 0)
        if not odds or actual != wanted:
            said = str(actual) if odds else ahead.standing()
            yield mismatch(key.span, "the odds differ", str(wanted), said)


def _to_move(stage: Stage, step: Step) -> Findings:
    ahead, seat = stage.ahead(), int(step.entries[0].value)
    ahead.settle()
    if ahead.state.actor != seat - 1:
        message = "that seat is not asked next"
        yield mismatch(step.key.span, message, f"seat {seat} is to move", ahead.standing())


def _over(stage: Stage, step: Step) -> Findings:
    if step.holder.flag("over") != stage.state.over:
        said = "the game is over", "the game goes on"
        actual, expected = said if stage.state.over else said[::-1]
        yield mismatch(step.key.span, actual, expected, stage.standing())


def _outcome(stage: Stage, step: Step) -> Findings:
    """`winners` and `scores`."""
    state, wanted = stage.state, [int(entry.value) for entry in step.entries]
    actual = state.scores
    if step.kind == "winners":
        wanted, actual = sorted(set(wanted)), [seat + 1 for seat in state.winners]
    if not state.over or state.truncated:
        expected = f"the game is over, and the {step.kind} are {_listed(wanted)}"
        yield mismatch(step.key.span, "the game has not ended", expected, stage.standing())
    elif actual != wanted:
        yield mismatch(step.key.span, f"the {step.kind} differ", _listed(wanted), _listed(actual))


def _sight(stage: Stage, step: Step) -> Findings:
    """`sees` and `cannot_see`, judged from the view that the seat really gets."""
    for who, entry in step.keyed():
        variable, index = spelling.place(stage.program, entry)
        for seat in spelling.seats(stage.program, who):
            value = stage.state.view(seat)["state"][variable.name]
            parts = [value]
            if isinstance(variable.type, t.Per):
                parts = list(value.values() if isinstance(value, dict) else value)
            seen = {not _is_hidden(part) for part in (parts if index is None else [parts[index]])}
            if seen != {step.kind == "sees"}:
                said = {True: "all", False: "nothing"}
                sees = f"seat {seat + 1} sees {{}} of {entry.value.strip()}".replace
                yield mismatch(
                    entry.span,
                    "this is hidden" if step.kind == "sees" else "this can be seen",
                    sees("{}", said[step.kind == "sees"], 1),
                    sees("{}", said[seen.pop()] if len(seen) == 1 else "part", 1),
                )


def _is_hidden(value: Any) -> bool:
    if isinstance(value, dict):
        return views.HIDDEN in value or any(map(_is_hidden, value.values()))
    return any(map(_is_hidden, value)) if isinstance(value, list) else bool(value == views.HIDDEN)


def _hearing(stage: Stage, step: Step) -> Findings:
    """`told` and `not_told`."""
    for who, entry in step.keyed():
        words = spelling.event(stage.program, entry)
        for seat in spelling.seats(stage.program, who):
            heard = [_spelt(*each) for each in views.heard(stage.told, seat)]
            if any(each[: len(words)] == words for each in heard) != (step.kind == "told"):
                was, was_not = ("is", "is not") if step.kind == "told" else ("is not", "is")
                listed = ", ".join(f"`{' '.join(each)}`" for each in heard) or "nothing"
                yield mismatch(
                    entry.span,
                    f"this {was_not} told",
                    f"seat {seat + 1} {was} told `{' '.join(words)}`",
                    f"seat {seat + 1} is told {listed}",
                )


def _spelt(event: ir.Event, values: list[int | None]) -> list[str]:
    """An action is spelt as its move is, without the mover."""
    pairs = [*zip(event.fields, values, strict=True)][event.is_move :]
    return [event.name, *(views.HIDDEN if v is None else f.type.show(int(v)) for f, v in pairs)]


_CHECKS: dict[str, Callable[[Stage, Step], Findings]] = {
    "expect": _expect,
    "legal": _legal,
    "illegal": _illegal,
    "odds": _odds,
    "to_move": _to_move,
    "over": _over,
    "winners": _outcome,
    "scores": _outcome,
    "sees": _sight,
    "cannot_see": _sight,
    "told": _hearing,
    "not_told": _hearing,
}
