"""A game that can be kept: its rules, its moves, and its result as a check on a replay."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields, replace
from pathlib import PurePath
from typing import NamedTuple

from interpreter.diagnostics import (
    Fault,
    IllegalMove,
    OptionError,
    RulesError,
    Source,
    printable,
)
from interpreter.engine import Move, State
from interpreter.engine.autoplay import rotated
from interpreter.game import Game, Options
from interpreter.limits import DEFAULT_LIMITS, Limits
from interpreter.play.lineup import HUMAN, Lineup
from interpreter.play.match import Match
from interpreter.program.machine import Mark
from interpreter.read import catalogues, files, rules_from_sources
from interpreter.read.catalogues import Catalogue


class RecordError(RulesError):
    """A record is damaged, too new or too large."""

    def __init__(self, name: str, message: str, hint: str = "") -> None:
        super().__init__()
        self.args = (name, message, hint)

    def __str__(self) -> str:
        name, message, hint = map(printable, self.args)
        return f"{name}: error: {message}" + (f"\n    hint: {hint}" if hint else "")


class Seating(NamedTuple):
    """Who sat where, in game `number` of a seed. `names` are those that the seats were given."""

    seats: tuple[str, ...]
    seed: int
    number: int = 0
    names: tuple[str, ...] = ()


class Result(NamedTuple):
    status: str  # finished, unfinished, truncated or faulted
    winners: tuple[int, ...] = ()
    scores: tuple[int, ...] = ()
    fault: str = ""


@dataclass(frozen=True)
class Record:
    sources: tuple[Source, ...]
    options: Options
    moves: tuple[str, ...]
    result: Result
    seating: Seating | None = None
    name: str = "record"  # where it came from, for messages
    catalogues: tuple[Catalogue, ...] = ()  # those of the language that it was played in

    def game(self, limits: Limits = DEFAULT_LIMITS, language: str | None = None) -> Game:
        """The recorded rules. The record may lower `limits`, and never raise them."""
        lower = {
            name: min(value, getattr(limits, name))
            for name, value in unusual(self.options.limits).items()
        }
        options = replace(self.options, limits=replace(limits, **lower))
        known = self.catalogues
        if language:  # a translation fits whatever says the same as when it was made
            names = (path for each in self.sources for path in files.namesakes(each.name))
            known += catalogues.find(names, limits)
        try:
            game = Game(rules_from_sources(self.sources, options.limits, known), options)
        except OptionError as problem:
            raise self.damaged(problem.args[0]) from None
        return game.changed(language=language) if language else game

    def damaged(self, reason: str, hint: str = "") -> RecordError:
        return RecordError(self.name, f"this record is damaged: {reason}", hint)


def unusual(limits: Limits) -> dict[str, int]:
    values = {field.name: getattr(limits, field.name) for field in fields(limits)}
    return {name: value for name, value in values.items() if value != getattr(DEFAULT_LIMITS, name)}


def make(
    game: Game, moves: Iterable[Move | str], seating: Seating | None = None, faulted: bool = False
) -> Record:
    """Plays the moves to find the result. They may stop early, or end with one that faults.

    `faulted` says that the game stopped at a fault that may lie beside the moves: in an invariant
    of the last position, a measure, or a bot of the `seating`.
    """
    record = replace(of_rules(game), moves=tuple(map(str, moves)), seating=seating)
    game = Game(game.rules, record.options) if game.options.bots else game
    played = 0
    try:
        for state in _positions(record, game, faulted):  # noqa: B007
            played += 1
    except Fault as fault:
        return of_fault(game, record.moves[:played], seating, fault)
    return replace(record, result=result_of(state))


def of_fault(
    game: Game, moves: Iterable[Move | str], seating: Seating | None, fault: Fault
) -> Record:
    """Of moves that are known to lead to this fault. They are not played again."""
    span, message, *_ = fault.diagnostics[0]
    name, line, column = span.place
    result = Result("faulted", fault=f"{PurePath(name).name}:{line}:{column}: {message}")
    return replace(of_rules(game), moves=tuple(map(str, moves)), seating=seating, result=result)


def of_rules(game: Game) -> Record:
    """Its rules and options, before any move."""
    inherit = game.options.inherit and bool(game.rules.restated(game.options.variants))
    options = replace(game.options, bots=(), queries=(), routines=(), inherit=inherit)
    sources = tuple(map(_without_folders, game.rules.sources))
    used = tuple(Catalogue(PurePath(x.name).name, x.data) for x in game.words.lexicon.catalogues)
    return Record(sources, options, (), Result("unfinished"), catalogues=used)


def _without_folders(source: Source) -> Source:
    sheets = tuple(each._replace(name=PurePath(each.name).name) for each in source.sheets)
    return Source(PurePath(source.name).name, source.text, sheets)


def of_match(match: Match, faulted: bool = False) -> Record:
    """The game so far, with the move that faulted if one did."""
    moves = [*match.history, *filter(None, [match.faulting])]
    seating = Seating(tuple(match.names), match.seed, match.number)
    return make(match.game, moves, seating, faulted or bool(match.faulting))


def of_seed(lineup: Lineup, seed: int, number: int = 0, rotate: bool = False) -> Record:
    """One game of a simulation, played again to its end or its fault."""
    try:
        match = Match(lineup, seed, number, rotate)
    except Fault:
        seats = tuple(rotated(lineup.names, number if rotate else 0))
        return make(lineup.game, [], Seating(seats, seed, number), faulted=True)
    try:
        match.finish()
        if not match.state.truncated:
            match.state.measures()
    except Fault:
        return of_match(match, faulted=True)
    return of_match(match)


def replay(record: Record, game: Game) -> Iterator[State]:
    """One state, at the start and again after each move; copy it to keep it.

    `game` is `record.game()`. Raises the recorded `Fault` when it comes, and `RecordError` if a
    move is illegal or the result is not the recorded one.
    """
    expected, played = record.result, 0
    try:
        for state in _positions(record, game, expected.status == "faulted"):
            yield state
            played += 1
    except Fault as fault:
        if expected.status == "faulted" and played >= len(record.moves):
            raise
        span, message, *_ = fault.diagnostics[0]
        reason = f"move {played:,} runs into a fault that it does not mention ({span}: {message})"
        raise record.damaged(reason, _raised_limits(record, game)) from None
    except IllegalMove as refusal:
        reason = f"move {played:,}, `{record.moves[played - 1][:80]}`, is not legal. {refusal}"
        raise record.damaged(reason, _raised_limits(record, game)) from None
    found = result_of(state)
    # A measure that is `none` is no fault, though a record may say so.
    unmeasured = found.status == "finished" and "is none here" in expected.fault
    if found[:3] != expected[:3] and not unmeasured:
        reason = f"it says {_described(expected)}, but its moves lead to {_described(found)}"
        raise record.damaged(reason, _raised_limits(record, game))


def seats(record: Record, game: Game) -> list[str]:
    """The recorded seats, with the default bot for any that the rule file does not declare."""
    played = record.seating.seats if record.seating else ()
    if len(played) != game.players:
        return [game.default_bot] * game.players
    known = {HUMAN, "random", *game.model.bots}
    return [name if name.partition(":")[0] in known else game.default_bot for name in played]


def names(record: Record, game: Game) -> list[str]:
    """What each seat was called, fit to be shown. Empty where it had no name."""
    given = record.seating.names if record.seating else ()
    return [*map(printable, given)] if len(given) == game.players else [""] * game.players


def _positions(record: Record, game: Game, faulted: bool) -> Iterator[State]:
    marks: set[str] = set()

    def trace(mark: Mark, memory: object) -> None:
        marks.add(mark.kind)

    state = State.start(game, trace if faulted else None)
    yield state
    for move in record.moves:
        state.play(move)
        yield state
    if faulted:
        _seek_fault_of_bots(record, game)
        if "flow" in marks:
            state.check_invariants()
        if state.over and not state.truncated:
            state.measures()


def _seek_fault_of_bots(record: Record, game: Game) -> None:
    if record.seating:
        try:
            lineup = Lineup(game, seats(record, game))
        except OptionError as problem:
            raise record.damaged(problem.args[0]) from None
        match = Match(lineup, record.seating.seed, record.seating.number)
        for move in record.moves:
            match.follow(move)
        if not match.state.over and match.state.actor not in match.humans:
            match.pick()


def result_of(state: State) -> Result:
    if state.over and not state.truncated:
        return Result("finished", tuple(state.winners), tuple(state.scores))
    return Result("truncated" if state.truncated else "unfinished")


def _described(result: Result) -> str:
    if result.status != "finished":
        return {"unfinished": "an unfinished game"}.get(result.status, f"a {result.status} game")
    return f"winners {list(result.winners[:64])} and scores {list(result.scores[:64])}"


def _raised_limits(record: Record, game: Game) -> str:
    flags = [
        f"--limit {name}={value}"
        for name, value in unusual(record.options.limits).items()
        if value > getattr(game.options.limits, name)
    ]
    return f"it was played with {' '.join(flags)}; add that if you trust it" if flags else ""
