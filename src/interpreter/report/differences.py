"""The report of how two games differ: the answer, then the rules, setups, moves and effects."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from textwrap import indent
from typing import Any

from interpreter.analysis.diff import Findings
from interpreter.analysis.diff.changes import Change
from interpreter.analysis.diff.twins import Difference
from interpreter.analysis.diff.witness import Search
from interpreter.analysis.estimates import Figures
from interpreter.explain import retold
from interpreter.game import Game, as_text
from interpreter.report import effects
from interpreter.report.blocks import Block, Code, Document, Heading, Paragraph, Tabular, Toned
from interpreter.report.numbers import counted, listing, seating
from interpreter.report.solution import moves_table

LISTED = 8  # of the moves, odds or changes of wording; --json has them all
Draw = Callable[[Game, Mapping[str, Any]], str]


@dataclass(frozen=True)
class Differences:
    games: tuple[Game, Game]
    names: tuple[str, str]
    found: Findings
    played: Figures | None  # a result of `compare`
    draw: Draw

    def report(self) -> Document:
        a, b = self.names
        blocks = [*self._rules(), *self._setups(), Heading("Where play first differs")]
        blocks += self._search(self.found.search)
        if self.found.beyond:
            blocks.append(Heading("Leaving aside what only one of them shows", 3))
            blocks += self._search(self.found.beyond)
        if self.played:
            blocks += [Heading("What it does to the game"), *effects.comparison(self.played, a, b)]
            for name, side in zip(self.names, (self.played.a, self.played.b), strict=True):
                if side.fault:
                    faulted = f"In {name}, {counted(side.faulted, 'game')} went wrong. The first:"
                    blocks += [Paragraph(faulted), Code(side.fault.text)]
        setting = f"{a} against {b}, for {counted(self.games[0].players, 'player')}."
        title = listing(list(dict.fromkeys(game.name for game in self.games)))
        answer = " ".join(
            filter(None, [*self._faults(), self._verdict(), self._layouts(), self._effects()])
        )
        return Document(title, blocks, answer, setting)

    def _faults(self) -> Iterator[str]:
        sides = (self.played.a, self.played.b) if self.played else ()
        for name, side in zip(self.names, sides, strict=False):
            if side.fault:
                yield f"In {name}, {side.faulted:,} of {counted(side.games, 'game')} went wrong."

    def _verdict(self) -> str:
        found, search, both = self.found, self.found.search, listing(self.names)
        if search.moves is not None and search.difference:
            when = _when(search.moves)
            if search.difference.both_fault:
                return f"A rule goes wrong in both {both} {when}; mend that, and compare again."
            if search.difference.kind == "fault":
                wrong = self.names[search.difference.a is None]
                return f"{both} are different games: a rule of {wrong} can go wrong {when}."
            return f"{both} are different games: play can differ {when}."
        if found.bots_faulted:
            return f"Mend that, and compare {both} again."
        if not search.proof:
            return f"No difference in play was found between {both}, but that is not proved."
        if found.rules:
            players = counted(self.games[0].players, "player")
            return f"{both} are equivalent with {players}: they read differently but play alike."
        return f"{both} have the same rules" + (
            "; only the wording differs." if found.wording else "."
        )

    def _layouts(self) -> str:
        (a, b), setups = self.names, self.found.setups
        if self.found.equivalent_constraints:
            return "Their setup constraints are equivalent: they allow the same layouts."
        if setups.equal or not setups.comparable:
            return ""
        both, only_a, only_b = (f"{n:,}" if n else "none" for n in setups.counts.values())
        shared = f"{both} {'is' if setups.counts['both'] < 2 else 'are'} legal in both"
        return f"Of the setups, {shared}, {only_a} only in {a} and {only_b} only in {b}."

    def _effects(self) -> str:
        if not self.played:
            return ""
        bots, clear = seating(self.played.a.bots), [e for e in self.played.effects if e.differs]
        if not clear:
            return "" if self.found.search.proof else f"With {bots}, no figure clearly changes."
        # The author's own measures say most about the game, so they come first.
        measures = [each for each in self.played.measures.values() if each.differs]
        repeated = [*measures, *[self.played.moves] * self.played.decisions.differs]
        named = [*measures[:2], *(each for each in clear if each not in repeated)][:3]
        moved = listing([effects.sentence(each) for each in named])
        return f"With {bots}, going over to {self.names[1]} takes {moved}."

    def _rules(self) -> Iterator[Block]:
        found = self.found
        yield Heading("Changes of rule")
        if not found.rules:
            yield Paragraph("None.")
        for change in found.rules:
            same = change.is_constraint and found.setups.equal
            yield Heading(change.name, 3, Toned("equivalent", "good") if same else None)
            for game, name, side in zip(self.games, self.names, (change.a, change.b), strict=True):
                if side is None:
                    yield Paragraph(f"{name} does not have it.")
                else:
                    cite = f"“{side.cite}”, " if side.cite else ""
                    yield Paragraph(f"{name} ({cite}{side.place}):")
                    if said := retold(game, change.path):
                        yield Paragraph(said)
                    yield Code(side.text)
        if found.wording:
            yield Heading("Changes of wording only")
            yield Tabular(["", *self.names], [*map(_worded, found.wording[:LISTED])])
            if len(found.wording) > LISTED:
                yield Paragraph(f"And {len(found.wording) - LISTED:,} more, which --json lists.")

    def _setups(self) -> Iterator[Block]:
        (a, b), setups = self.names, self.found.setups
        if not any(setups.examples.values()):
            return
        yield Heading("Setups")
        if not setups.comparable:
            yield Paragraph("The two lay out different things, so no layout is legal in both.")
        labels = {"both": "legal in both", "only_a": f"only in {a}", "only_b": f"only in {b}"}
        yield Tabular(["", ""], [(labels[k], f"{n:,}") for k, n in setups.counts.items()], "lr")
        for kind, example in setups.examples.items():
            if example and not (setups.equal and not self.found.equivalent_constraints):
                yield Heading(f"One that is {labels[kind]}", 3)
                yield Code(self.draw(self.games[kind == "only_b"], example))

    def _search(self, search: Search) -> Iterator[Block]:
        if search.proof == "rules":
            yield Paragraph(
                "Nowhere. This is proved: the rules that play uses come to the same thing."
            )
        elif search.proof:
            visited = counted(search.positions, "position")
            yield Paragraph(f"Nowhere. This is proved: all {visited} were compared.")
        elif search.moves is None or search.difference is None:
            yield Paragraph(
                f"Nowhere in the first {counted(search.depth or 0, 'move')}, counting draws. Beyond"
                f" that nothing is proved, but {counted(search.games, 'random game')} showed no"
                " difference either. --effort 10 looks ten times as hard."
            )
        else:
            yield from self._witness(search, search.moves, search.difference)

    def _witness(self, search: Search, moves: list[str], found: Difference) -> Iterator[Block]:
        if moves:
            state, line = self.games[0].start(), list[tuple[int | None, str]]()
            for move in moves:
                line.append((state.actor, move))
                if len(line) < len(moves):  # the last may be the one that faults
                    state.play(move)
            yield Paragraph("Play this move:" if len(moves) == 1 else "Play these moves:")
            yield moves_table(line)
        lead, sides = _described(found)
        yield Paragraph(f"{'Then' if moves else 'From the very start,'} {lead}:")
        named = zip(self.names, sides, strict=True)
        if found.kind == "fault":
            yield from (Code(f"{name}:\n{indent(text, '  ')}") for name, text in named)
        else:
            yield Tabular(["", ""], list(named))
        if found.because:
            refuser, move = (self.names[1], found.a[0]) if found.a else (self.names[0], found.b[0])
            yield Paragraph(f"{refuser} refuses `{move}`: {found.because}")
        if moves and search.shortest:
            yield Paragraph(
                f"No shorter sequence shows a {'fault' if found.both_fault else 'difference'}.",
                quiet=True,
            )
        elif moves:
            yield Paragraph(
                "Random play found this, so there may be a shorter sequence; it would have more"
                f" than {counted(search.depth or 0, 'move')}.",
                quiet=True,
            )


def _when(moves: Sequence[str]) -> str:
    return f"after {counted(len(moves), 'move')}" if moves else "from the very start"


def _worded(change: Change) -> list[str | Toned]:
    sides = (side.text if side else Toned("(none)", "quiet") for side in (change.a, change.b))
    return [change.name.removeprefix("setup.constraints."), *sides]


def _described(found: Difference) -> tuple[str, list[str]]:
    """What differs, and how each game has it."""
    seat = "an onlooker" if found.seat is None else f"seat {found.seat + 1}"
    sides = found.a, found.b
    match found.kind:
        case "moves":
            return f"{seat} has these moves in just one of the two", [*map(_some, sides)]
        case "odds":
            unequal = [m for m in found.a | found.b if found.a.get(m) != found.b.get(m)]
            return "the odds differ", [
                _some([f"{m.removeprefix('chance ')}: {odds.get(m, 'never')}" for m in unequal])
                for odds in sides
            ]
        case "turn":
            return "what comes next differs", [*map(_turn, sides)]
        case "result":
            return "the result differs", [*map(_result, sides)]
        case "events":
            return f"{seat} is told different things", [" ".join(s) or "nothing" for s in sides]
        case "view":
            return f"{seat} sees `{found.name}` differently", [*(found.holds or _seen(*sides))]
    where = "both" if found.both_fault else "only one of them"
    return f"a rule goes wrong in {where}", [side or "Play goes on." for side in sides]


def _some(parts: Sequence[str]) -> str:
    more = [f"{len(parts) - LISTED:,} more"] if len(parts) > LISTED else []
    return listing([*parts[:LISTED], *more]) or "none"


def _turn(turn: Mapping[str, Any]) -> str:
    if turn["actor"] is None:
        return "the players race" if turn["racing"] else "a draw comes next"
    return f"seat {turn['actor'] + 1} is to move{' in a race' * turn['racing']}"


def _result(result: Mapping[str, Any] | None) -> str:
    if result is None:
        return "The game goes on."
    best = f" The {result['best']} is best." if result["best"] else ""
    return f"{result['text']} Scores: {', '.join(map(str, result['scores']))}.{best}"


def _seen(a: Mapping[str, Any], b: Mapping[str, Any]) -> list[str]:
    """Of a board, only the entries that differ."""
    if not a or not b:
        return ["shown" if side else "not there" for side in (a, b)]
    (first,), (second,) = a.values(), b.values()
    if isinstance(first, dict) and isinstance(second, dict) and first.keys() == second.keys():
        keys = [key for key in first if first[key] != second[key]]
        return [_some([f"{key}: {_value(side[key])}" for key in keys]) for side in (first, second)]
    return [_value(first), _value(second)]


def _value(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_value(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    return as_text(value)
