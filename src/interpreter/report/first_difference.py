"""Tells the moves after which two games differ, and how each game has it there."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, assert_never

from interpreter.analysis.diff.twins import Difference
from interpreter.analysis.diff.witness import Search
from interpreter.engine import State
from interpreter.engine.to_json import HIDDEN
from interpreter.engine.views import view_type
from interpreter.game import Game
from interpreter.program import types as t
from interpreter.report import blocks as b
from interpreter.report.moves import line_of_play, told
from interpreter.report.sentences import more_in_json, paragraph, say, typed
from interpreter.report.sides import Sides
from interpreter.wording import Words
from interpreter.wording.values import entries

MOVES_LISTED, LISTED = 3, 8  # and of odds or entries; --json has them all


def searched(sides: Sides, search: Search) -> Iterator[b.Block]:
    words, moves, found = sides.words, search.moves, search.difference
    if search.proof:
        yield b.Paragraph(say(words, f"proved_by_{search.proof}", positions=search.positions))
        return
    if moves is None or found is None:
        sentences = [
            say(words, "none_found", depth=search.depth or 0),
            say(words, "none_in_random_games", games=search.games),
            say(words, "look_harder", option=typed("--effort 10")),
        ]
        yield b.Paragraph(paragraph(sentences))
        return
    if moves:
        yield b.Paragraph(say(words, "play_moves", count=len(moves)))
        yield line_of_play(sides.speaker, moves)
    lead = "" if moves else say(words, "from_the_start")
    yield b.Paragraph(paragraph([lead, _what_differs(words, found)]))
    yield from _both_ways(sides, moves, found)
    if moves and search.shortest:
        key = "shortest_fault" if found.both_fault else "shortest"
        yield b.Paragraph(say(words, key), quiet=True)
    elif moves:
        yield b.Paragraph(say(words, "maybe_shorter", depth=search.depth or 0), quiet=True)


def _what_differs(words: Words, found: Difference) -> str:
    key, name = f"then_{found.kind}", words.name(found.name or "")
    if found.seat is not None:
        return say(words, key, player=words.player(found.seat), name=name)
    if found.kind in ("view", "events"):
        key += "_onlooker"
    return say(words, "then_both_fault" if found.both_fault else key, name=name)


def _after(game: Game, moves: Sequence[str]) -> State:
    state = game.start()
    for move in moves:
        state.play(move)
    return state


def _both_ways(sides: Sides, moves: Sequence[str], found: Difference) -> Iterator[b.Block]:
    words, both = sides.words, (found.a, found.b)
    if found.kind == "fault":
        goes_on = b.Paragraph(say(words, "play_goes_on"))
        yield sides.beside([b.Code(sides.shortened(x)) if x else goes_on] for x in both)
        return
    states = [_after(game, moves) for game in sides.games]
    match found.kind:
        case "moves":
            ways = zip(sides.games, states, both, strict=True)
            yield sides.beside([*_only_moves(words, *each)] for each in ways)
            if found.because:
                name = sides.names[bool(found.a)]
                yield b.Paragraph(say(words, "refuses", name=name, reason=found.because))
            return
        case "odds":
            yield from _odds(sides, states, found)
            return
        case "turn":
            said = [_turn(words, each) for each in both]
        case "result":
            said = [_result(words, *each) for each in zip(sides.games, both, strict=True)]
        case "events":
            said = _heard(sides, states, found.seat)
        case "view":
            said = _seen(sides, found)
        case _:
            assert_never(found.kind)
    yield sides.beside([b.Paragraph(each)] for each in said)


def _only_moves(words: Words, game: Game, state: State, moves: list[str]) -> Iterator[b.Block]:
    key = "only_here_such_as" if len(moves) > MOVES_LISTED else "only_here"
    yield b.Paragraph(say(words, key, count=len(moves)) if moves else say(words, "none_only_here"))
    if moves:
        yield b.Bullets([(0, f"{told(game, state, x)} {typed(x)}") for x in moves[:MOVES_LISTED]])


def _odds(sides: Sides, states: Sequence[State], found: Difference) -> Iterator[b.Block]:
    unequal = [move for move in found.a | found.b if found.a.get(move) != found.b.get(move)]
    never, rows = say(sides.words, "never"), []
    for move in unequal[:LISTED]:
        knowing = [side for side, odds in enumerate((found.a, found.b)) if move in odds]
        side = max(knowing, key=lambda each: sides.games[each] is sides.speaker)
        outcome = told(sides.games[side], states[side], move)
        rows.append([outcome, found.a.get(move, never), found.b.get(move, never)])
    yield b.Tabular(["", *sides.names], rows, "lrr")
    if len(unequal) > LISTED:
        yield b.Paragraph(more_in_json(sides.words, len(unequal) - LISTED))


def _turn(words: Words, turn: Mapping[str, Any]) -> str:
    if turn["actor"] is None:
        return say(words, "players_race" if turn["racing"] else "draw_next")
    key = "to_move_in_race" if turn["racing"] else "to_move"
    return say(words, key, player=words.player(turn["actor"]))


def _result(words: Words, game: Game, result: Mapping[str, Any] | None) -> str:
    if result is None:
        return say(words, "play_goes_on")
    scores = say(words, "scores", scores=words.listing([*map(words.number, result["scores"])]))
    best = result["best"] and say(words, f"{result['best']}_is_best")
    teams = [game.words.team(x) if x else say(words, "no_team") for x in result.get("teams", ())]
    sides = say(words, "teams_of_seats", teams=words.listing(teams)) if teams else ""
    return paragraph([result["text"], scores if best or any(result["scores"]) else "", best, sides])


def _heard(sides: Sides, states: Sequence[State], seat: int | None) -> list[str]:
    """Where the sentences are the same, each comes with what lies behind it."""
    words, said, behind = sides.words, [], []
    for game, state in zip(sides.games, states, strict=True):
        sentences, details = [], []
        for event, values in state.heard(seat):
            sentences.append(game.words.event(event, values))
            details += [sentences[-1], say(words, "event_named", name=game.words.name(event.name))]
            for field, value in zip(event.fields, values, strict=True):
                shown = _value(words, game, field.type, HIDDEN if value is None else value)
                kind = _kind(words, game, field.type)
                details.append(say(words, "event_carries", value=shown, kind=kind))
            details.append(say(words, "event_fleeting") if event.fleeting else "")
        said.append(paragraph(sentences) or say(words, "told_nothing"))
        behind.append(paragraph(details))
    return behind if said[0] == said[1] else said


def _seen(sides: Sides, found: Difference) -> list[str]:
    """Of a board, only the entries that differ."""
    words, name = sides.words, found.name or ""
    if not found.a or not found.b:
        return [say(words, "shown" if side else "not_there") for side in (found.a, found.b)]
    kinds = [_type(game, name, found.is_derived) for game in sides.games]
    ways = [*zip(sides.games, kinds, (found.a[name], found.b[name]), strict=True)]
    if found.holds:
        return [say(words, "holds", kind=_kind(words, game, kind)) for game, kind, _ in ways]
    boards = [dict(entries(kind, value)) for _, kind, value in ways if isinstance(kind, t.Per)]
    lists = [
        value for _, kind, value in ways if isinstance(kind, t.List) and isinstance(value, list)
    ]
    if len(lists) == 2 and max(map(len, lists)) > LISTED:
        return [_long_list(words, *each, lists[1 - n]) for n, each in enumerate(ways)]
    if len(boards) < 2 or boards[0].keys() != boards[1].keys():
        return [_value(words, *each) for each in ways]
    places = [at for at in boards[0] if boards[0][at] != boards[1][at]] or [*boards[0]]
    said = []
    for (game, kind, _), board in zip(ways, boards, strict=True):
        assert isinstance(kind, t.Per)
        said.append(_entries(words, game, kind, [(at, board[at]) for at in places]))
    return said


def _long_list(words: Words, game: Game, kind: t.Type, own: list[Any], other: list[Any]) -> str:
    """Its length, and the first entry in which it differs from the other."""
    assert isinstance(kind, t.List)
    at = next((at for at, value in enumerate(own) if other[at : at + 1] != [value]), None)
    length = say(words, "list_length", count=len(own))
    if at is None:
        return length
    value = _value(words, game, kind.of, own[at])
    return paragraph([length, say(words, "list_entry", number=at + 1, value=value)])


def _type(game: Game, name: str, is_derived: bool) -> t.Type:
    program = game.program
    return view_type(program.views[name]) if is_derived else program.variables[name].type


def _entries(words: Words, game: Game, kind: t.Per, held: Sequence[tuple[int, Any]]) -> str:
    parts = [
        say(
            words,
            "entry",
            place=game.words.value(kind.index, at),
            value=_value(words, game, kind.of, x),
        )
        for at, x in held[:LISTED]
    ]
    more = [say(words, "n_more", count=len(held) - LISTED)] if len(held) > LISTED else []
    return words.listing([*parts, *more])


def _value(words: Words, game: Game, kind: t.Type, value: Any) -> str:
    """A value as a view has it in JSON."""
    if isinstance(kind, t.Per):
        return _entries(words, game, kind, [*entries(kind, value)])
    if isinstance(value, Mapping):
        return say(words, "face_down", count=value[HIDDEN])
    return say(words, "hidden") if value == HIDDEN else game.words.value(kind, value)


def _kind(words: Words, game: Game, kind: t.Type) -> str:
    if isinstance(kind, t.Per):
        index, held = (_kind(words, game, each) for each in (kind.index, kind.of))
        return say(words, "kind_table", place=index, kind=held)
    if isinstance(kind, t.Pile | t.List):
        return say(words, "kind_collection", kind=_kind(words, game, kind.of))
    if isinstance(plain := t.plain(kind), t.Items):
        return say(words, "kind_seat" if plain is game.program.player else "kind_item")
    return say(words, "kind_truth" if isinstance(plain, t.Bool) else "kind_number")
