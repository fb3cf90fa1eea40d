"""The report of how two games differ: the answer, then the rules, setups, moves and effects."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from textwrap import indent
from typing import Any, assert_never

from interpreter.analysis.diff import Diff
from interpreter.analysis.diff.changes import Change
from interpreter.analysis.diff.twins import Difference
from interpreter.analysis.diff.witness import Search
from interpreter.analysis.simulation import Simulation
from interpreter.explain import retold
from interpreter.game import Game
from interpreter.report import effects
from interpreter.report.blocks import (
    Block,
    Code,
    Document,
    Drawing,
    Heading,
    Paragraph,
    Tabular,
    Toned,
)
from interpreter.report.sentences import listing, paragraph, say, seating
from interpreter.report.solution import moves_table
from interpreter.scene.still import still
from interpreter.wording import typed

LISTED = 8  # of the moves, odds or changes of wording; --json has them all
Draw = Callable[[Game, Mapping[str, Any]], str]


@dataclass(frozen=True)
class Differences:
    games: tuple[Game, Game]
    names: tuple[str, str]
    found: Diff
    draw: Draw  # a layout, as lines of text

    def report(self) -> Document:
        title = listing(list(dict.fromkeys(game.name for game in self.games)))
        answer = [
            say("went_wrong_of", name=name, faulted=side.faulted, games=side.games)
            for name, side in self._simulations()
            if side.fault
        ]
        answer += [self._verdict(), self._layouts(), self._effects()]
        blocks = [*self._rules(), *self._setups(), *self._play()]
        return Document(title, blocks, paragraph(answer), self._say("against"))

    def _say(self, key: str, **values: object) -> str:
        return say(key, a=self.names[0], b=self.names[1], players=self.games[0].players, **values)

    def _simulations(self) -> list[tuple[str, Simulation]]:
        played = self.found.played
        return list(zip(self.names, (played.a, played.b), strict=True)) if played else []

    def _verdict(self) -> str:
        found, search = self.found, self.found.search
        if search.moves is not None and (difference := search.difference):
            key = "one_faults" if difference.kind == "fault" else "play_differs"
            key = "both_fault" if difference.both_fault else key
            return self._say(key, moves=len(search.moves), wrong=self.names[difference.a is None])
        if found.bots_faulted:
            return self._say("mend_and_compare")
        if not search.proof:
            return self._say("not_proved")
        if found.rules:
            return self._say("play_alike")
        return self._say("only_wording" if found.wording else "same_rules")

    def _layouts(self) -> str:
        setups = self.found.setups
        if self.found.equivalent_constraints:
            return say("constraints_equivalent")
        if setups.equal or not setups.comparable:
            return ""
        return self._say("setups_overlap", **setups.counts)

    def _effects(self) -> str:
        if not (played := self.found.played):
            return ""
        bots, clear = seating(played.a.bots), [each for each in played.effects if each.differs]
        if not clear:
            return "" if self.found.search.proof else say("no_figure_changes", bots=bots)
        # The author's own measures say most about the game, so they come first.
        measures = [each for each in played.measures.values() if each.differs]
        repeated = [*measures, played.moves] if played.decisions.differs else measures
        named = [*measures[:2], *(each for each in clear if each not in repeated)][:3]
        return self._say(
            "figures_change", bots=bots, moved=listing([*map(effects.movement, named)])
        )

    def _rules(self) -> Iterator[Block]:
        found = self.found
        yield Heading(say("rule_changes"))
        if not found.rules:
            yield Paragraph(say("none"))
        for change in found.rules:
            same = change.is_constraint and found.setups.equal
            yield Heading(change.name, 3, Toned(say("equivalent"), "good") if same else None)
            for game, name, side in zip(self.games, self.names, (change.a, change.b), strict=True):
                if side is None:
                    yield Paragraph(say("lacks_rule", name=name))
                    continue
                key = "states_citing" if side.cite else "states"
                yield Paragraph(say(key, name=name, cite=side.cite, place=side.place))
                if said := retold(game, change.path):
                    yield Paragraph(said)
                yield Code(side.text)
        if found.wording:
            yield Heading(say("wording_changes"))
            yield Tabular(["", *self.names], [*map(_worded, found.wording[:LISTED])])
            if len(found.wording) > LISTED:
                yield Paragraph(say("json_has_more", n=len(found.wording) - LISTED))

    def _setups(self) -> Iterator[Block]:
        setups = self.found.setups
        if not any(setups.examples.values()):
            return
        yield Heading(say("setups"))
        if not setups.comparable:
            yield Paragraph(say("setups_incomparable"))
        counts = [(self._say(key), say("count", n=n)) for key, n in setups.counts.items()]
        yield Tabular(["", ""], counts, "lr")
        for kind, example in setups.examples.items():
            if example and (self.found.equivalent_constraints or not setups.equal):
                yield Heading(self._say(f"example_{kind}"), 3)
                game = self.games[kind == "only_b"]
                yield Drawing(self.draw(game, example), still(game, example))

    def _play(self) -> Iterator[Block]:
        yield Heading(say("first_difference"))
        yield from self._search(self.found.search)
        if self.found.beyond:
            yield Heading(say("beyond"), 3)
            yield from self._search(self.found.beyond)
        if self.found.played:
            yield Heading(say("effect_on_game"))
            yield from effects.comparison(self.found.played, *self.names)
        for name, side in self._simulations():
            if side.fault:
                yield Paragraph(say("went_wrong", name=name, games=side.faulted))
                yield Code(side.fault.text)

    def _search(self, search: Search) -> Iterator[Block]:
        if search.proof:
            yield Paragraph(say(f"proved_by_{search.proof}", positions=search.positions))
        elif search.moves is None or search.difference is None:
            yield Paragraph(say("none_found", depth=search.depth or 0, games=search.games))
        else:
            yield from self._witness(search, search.moves, search.difference)

    def _witness(self, search: Search, moves: list[str], found: Difference) -> Iterator[Block]:
        if moves:
            state, line = self.games[0].start(), list[tuple[int | None, str]]()
            for move in moves:
                line.append((state.actor, move))
                if len(line) < len(moves):  # the last may be the one that faults
                    state.play(move)
            yield Paragraph(say("play_moves", n=len(moves)))
            yield moves_table(line)
        who = say("onlooker") if found.seat is None else say("seat", seat=found.seat + 1)
        facts = {"who": who, "name": found.name, "both": found.both_fault}
        yield Paragraph(say(f"then_{found.kind}", moves=len(moves), **facts))
        named = zip(self.names, _sides(found), strict=True)
        if found.kind == "fault":
            yield from (Code(f"{name}:\n{indent(text, '  ')}") for name, text in named)
        else:
            yield Tabular(["", ""], list(named))
        if found.because:
            refuser, move = (self.names[1], found.a[0]) if found.a else (self.names[0], found.b[0])
            yield Paragraph(say("refuses", name=refuser, move=move, because=found.because))
        if moves:
            key = "shortest" if search.shortest else "maybe_shorter"
            yield Paragraph(say(key, fault=found.both_fault, depth=search.depth or 0), quiet=True)


def _worded(change: Change) -> list[str | Toned]:
    sides = (side.text if side else Toned(say("absent"), "quiet") for side in (change.a, change.b))
    return [change.name.removeprefix("setup.constraints."), *sides]


def _sides(found: Difference) -> Sequence[str]:
    """How each game has it."""
    sides = found.a, found.b
    match found.kind:
        case "moves":
            return [*map(_some, sides)]
        case "odds":
            unequal = [m for m in found.a | found.b if found.a.get(m) != found.b.get(m)]
            never = say("never")
            return [
                _some([f"{m.removeprefix('chance ')}: {odds.get(m, never)}" for m in unequal])
                for odds in sides
            ]
        case "turn":
            return [*map(_turn, sides)]
        case "result":
            return [*map(_result, sides)]
        case "events":
            return [" ".join(told) or say("nothing") for told in sides]
        case "view":
            return found.holds or _seen(*sides)
        case "fault":
            return [side or say("play_goes_on") for side in sides]
        case _:
            assert_never(found.kind)


def _some(parts: Sequence[str]) -> str:
    more = [say("n_more", n=len(parts) - LISTED)] if len(parts) > LISTED else []
    return listing([*parts[:LISTED], *more]) or say("no_moves")


def _turn(turn: Mapping[str, Any]) -> str:
    if turn["actor"] is None:
        return say("players_race" if turn["racing"] else "draw_next")
    return say("to_move", seat=turn["actor"] + 1, racing=turn["racing"])


def _result(result: Mapping[str, Any] | None) -> str:
    if result is None:
        return say("game_goes_on")
    scores = ", ".join(map(str, result["scores"]))
    return say("ending", text=result["text"], scores=scores, best=result["best"])


def _seen(a: Mapping[str, Any], b: Mapping[str, Any]) -> list[str]:
    """Of a board, only the entries that differ."""
    if not a or not b:
        return [say("shown" if side else "not_there") for side in (a, b)]
    (first,), (second,) = a.values(), b.values()
    if isinstance(first, dict) and isinstance(second, dict) and first.keys() == second.keys():
        keys = [key for key in first if first[key] != second[key]]
        return [_some([f"{key}: {typed(side[key])}" for key in keys]) for side in (first, second)]
    return [typed(first), typed(second)]
