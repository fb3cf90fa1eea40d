"""What a screen is shown of the past: the latest events, and at the end how it all came about."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from typing import Any
from weakref import WeakKeyDictionary

from interpreter.engine import Heard, State, to_json
from interpreter.explain import closing
from interpreter.explain.entries import Reteller
from interpreter.explain.prose import unmarked
from interpreter.game import Game
from interpreter.model import declarations as d
from interpreter.play.ledger import Gain, is_tally
from interpreter.play.timeline import Sentence, Timeline
from interpreter.program import types as t
from interpreter.syntax import tree as s
from interpreter.table.deciding import narrowed, terms_of_score

Json = dict[str, Any]
Lines = tuple[int, list[str]]  # their length, and all their places
MOST_RECENT = 24  # events
MOST_GAINS = 200  # for each seat
_endings: WeakKeyDictionary[Timeline, tuple[object, Json]] = WeakKeyDictionary()


def since(timeline: Timeline, viewer: int | None) -> list[Json]:
    """What the viewer was told from their own last move on. In a race, only the latest."""
    told: list[Sentence] = []
    for move in reversed(timeline.histories[viewer]):
        told[:0] = move
        movers = [each.heard.values[0] for each in move if each.heard.event.is_move]
        anyone = viewer is None or timeline.state.racing
        if (movers and anyone) or viewer in movers or len(told) >= MOST_RECENT:
            break
    return [to_json.event(timeline.game.program, *each) for each in told[-MOST_RECENT:]]


def ending(timeline: Timeline) -> Json | None:
    """The same for all screens, and only of what everyone sees, was told, or shows to be scored."""
    state = timeline.state
    if not state.over or state.truncated:
        return None
    known = _endings.get(timeline)
    if not known or known[0] is not state.past:
        known = _endings[timeline] = state.past, _ending(timeline)
    return known[1]


def _ending(timeline: Timeline) -> Json:
    game, state, words = timeline.game, timeline.state, timeline.words
    model, teller, seen = game.model, Reteller(game), state.variables(None)
    scored = {name: state.everything()[name] for name in _scored(game)}
    seen |= scored
    why = narrowed(game, state, closing.cause(model, timeline.ledger.entered))
    score = model.result.score if model.result else None
    rests_on = closing.named(model, score or why.test)
    figures = [[words.phrase("table_score", score=n)] if score else [] for n in state.scores]
    tallies: dict[str, Any] = {
        each.name: seen[each.name]
        for each in rests_on
        if each.name in seen and is_tally(game, game.program.variables[each.name])
    }
    for name, numbers in (tallies | terms_of_score(game, state, teller.names.kinds)).items():
        if not (score and list(numbers) == state.scores):
            for own, number in zip(figures, numbers, strict=True):
                said = words.number(number) if isinstance(number, int) else "?"
                own.append(words.phrase("entry_of", name=words.noun(name), entry=said))
    terms = [each for each in rests_on if score and isinstance(each, d.Definition)]
    won, lost = (
        [words.player(seat) for seat in range(game.players) if (seat in state.winners) == wins]
        for wins in (True, False)
    )
    lines = dict(_lines(timeline, why.test))
    if closing.is_by_line(why) and (length := max((x[0] for x in lines.values()), default=0)):
        reason = words.phrase("table_ended_by_line", count=length)
    else:
        reason = closing.reason(teller, why, won, lost)
    needed = closing.named(model, why.found or why.test, explained=False)
    meant = [each for each in needed if isinstance(each, d.Definition)]

    def told(*declarations: d.Declaration | None) -> list[list[str]]:
        return [
            [unmarked(x.title), x.lead or " ".join(unmarked(step.text) for step in x.steps)]
            for x in (teller.entry(each) for each in declarations if each)
        ]

    return {
        "reason": reason,
        "terms": told(*(each for each in meant if each not in terms)),
        "figures": [" · ".join(each) for each in figures],
        "scoring": told(model.result, *terms),
        "gains": [_gains(timeline, seat, seen) for seat in range(game.players)],
        "shown": dict(_shown(state)) | to_json.variables(game.program, scored),
        "line": {name: places for name, (_, places) in lines.items()},
    }


def _scored(game: Game) -> set[str]:
    """The players' own secrets that the result rests on, such as their roles.

    One that the score reads under a condition may not be needed, as when a hand was folded.
    """
    model, result, program = game.model, game.model.result, game.program
    team, score = (result.team, result.score) if result else (None, None)

    def names(*nodes: s.Node | None) -> set[str]:
        return {each.name for node in nodes for each in closing.named(model, node)}

    maybe = (x for x in closing.unfolded(model, score) if isinstance(x, s.Conditional | s.If))
    read = names(team) | (names(score) - names(*maybe))
    return {
        name
        for name, each in program.variables.items()
        if name in read and each.visible.low < each.visible.high
        if isinstance(each.type, t.Per) and each.type.index is program.player
    }


def _gains(timeline: Timeline, seat: int, seen: Json) -> list[list[str]]:
    words, player = timeline.words, timeline.game.program.player
    gains = [each for each in timeline.ledger.gains if each.seat == seat]
    several = len({each.name for each in timeline.ledger.gains}) > 1

    def concerns(heard: Heard) -> bool:
        pairs = zip(heard.event.fields, heard.values, strict=True)
        return any(t.plain(field.type) is player and value == seat for field, value in pairs)

    def line(gain: Gain) -> list[str]:
        amount = words.number(gain.amount, signed=True)
        told = [*filter(concerns, gain.told)] or gain.told
        said = " ".join(words.event(*each) for each in told if not each.event.fleeting)
        return [f"{amount} {words.name(gain.name)}" if several else amount, said]

    return [line(each) for each in gains if seen[each.name][seat] is not None][-MOST_GAINS:]


def _shown(state: State) -> Iterator[tuple[str, list[Any]]]:
    """The players' own secrets that the last move told to everyone, as at a showdown."""
    program, everything = state.program, state.everything()
    told = set[tuple[object, object, object]]()
    for event, values in (each for each in state.heard(None) if not each.event.is_move):
        pairs = [(t.plain(f.type), v) for f, v in zip(event.fields, values, strict=True)]
        told |= {(seat, *pair) for of, seat in pairs if of is program.player for pair in pairs}
    for name, variable in program.variables.items():
        kind, held = variable.type, everything[name]
        if not isinstance(kind, t.Per) or kind.index is not program.player or variable.visible.low:
            continue
        if isinstance(of := kind.of, t.Scalar) and isinstance(held, tuple):
            public = (v if (seat, t.plain(of), v) in told else None for seat, v in enumerate(held))
            yield name, to_json.value(program, kind, tuple(public))


def _lines(timeline: Timeline, test: s.Expression | None) -> Iterator[tuple[str, Lines]]:
    """If a `line` on a board has won the game, the winners' longest ones there."""
    model, state = timeline.game.model, timeline.state
    seen = state.variables(None)
    for node in closing.unfolded(model, test) if state.winners else ():
        match node:
            case s.Call(s.Name(text="line"), (s.Name(text=name), *_)) if name in seen:
                kind, held = state.program.variables[name].type, seen[name]
                if isinstance(kind, t.Per) and isinstance(held, tuple):
                    yield name, _longest(kind, held)


def _longest(kind: t.Per, held: tuple[Any, ...]) -> Lines:
    places = kind.index
    if not isinstance(places, t.Items) or not places.board or not isinstance(kind.of, t.Maybe):
        return 0, []
    spots = [*zip(*(places.attributes[part][1] for part in places.parts), strict=True)]
    at = {spot: n for n, spot in enumerate(spots) if held[n] not in (None, kind.of.none)}
    runs = []
    for right, up in [(1, 0), (0, 1), (1, -1), (1, 1)][: 3 if places.board.hexagonal else 4]:
        for (x, y), first in at.items():
            run = [first]
            while (n := at.get((x + right * len(run), y + up * len(run)))) is not None:
                if held[n] != held[first]:
                    break
                run.append(n)
            runs.append(run)
    most = max(map(len, runs), default=0)
    return most, [places.names[n] for n in sorted({*chain(*(x for x in runs if len(x) == most))})]
