"""Makes pairs of games that a seat is not entitled to tell apart, and compares what it gets.

What a seat is entitled to is worked out here from the text of the rule file and the raw memory,
never by the engine's views, which are what is on trial.
"""

import random
import re
from itertools import islice, product

from interpreter.diagnostics import Fault, IllegalMove
from interpreter.engine.autoplay import Autoplay
from interpreter.play.lineup import Lineup
from interpreter.program import machine as ir
from interpreter.program import types as t
from interpreter.read.nodes import Text

TRIES = 4  # at varying one stretch of play, before the twin just follows
MOVES_TYPED = 12


class Leak(AssertionError):
    """Its text starts with the part that differs: view, events, moves, refusals or bot."""


class Rights:
    """What the rule file says that each seat may know."""

    def __init__(self, game):
        self.declared = game.model.state
        self.actions = game.model.actions
        self.conditions = {}
        for name, variable in game.program.variables.items():
            rule = self.declared[name].seen_by
            if not isinstance(rule, str):
                for seat, (index, entry) in product(range(game.players), self.entries(variable)):
                    code = re.sub(r"\bviewer\b", f"Player({seat + 1})", rule.text)
                    code = re.sub(r"\bentry\b", entry, code)
                    self.conditions[name, seat, index] = Text(code, rule.span)
        self.game = Lineup(game.changed(queries=tuple(self.conditions.values()))).game
        self.program = self.game.program

    @staticmethod
    def entries(variable):
        if not isinstance(variable.type, t.Per):
            return [(0, "")]
        index = variable.type.index
        if isinstance(index, t.Items):
            return [(i, f"{index.name}({i + 1})") for i in t.values(index)]
        return list(enumerate(map(index.show, t.values(index))))

    def hidden(self, state, seat):
        """Each single value, pile or list that the seat may not see: its type and first cell."""
        for name, variable in self.program.variables.items():
            rule = self.declared[name].seen_by
            if rule == "everyone":
                continue
            entries, leaf = self.entries(variable), t.innermost(variable.type)
            size = variable.var.size // len(entries)
            for index, _ in entries:
                seen = rule == "owner" and index == seat
                if condition := self.conditions.get((name, seat, index)):
                    test = self.program.queries[condition].value
                    seen = state.runner.evaluator.value(test)(state.memory)
                if not seen:
                    start = variable.var.offset + index * size
                    yield from ((leaf, at) for at in range(start, start + size, t.cells(leaf)))

    def position(self, state, seat):
        cells = list(state.memory)
        for leaf, at in self.hidden(state, seat):
            size_is_public = not isinstance(leaf, t.Scalar)
            for cell in range(at + size_is_public, at + t.cells(leaf)):
                cells[cell] = None
        shown = [variable.var for variable in self.program.variables.values()]
        shown += [self.program.winners, self.program.scores]
        asked = state.actor if not state.racing or state.actor == seat else "a race"
        offered = [c.action.name for c in state.decision.choices] if asked == seat else None
        return asked, offered, [cells[var.offset : var.offset + var.size] for var in shown]

    def move(self, mover, move, seat):
        if mover == seat:
            return [(mover, move.text)]
        action = self.actions.get(move.name)
        if action is None or action.private:
            return []
        private = [argument.private for argument in action.choose.values()]
        public = [value for value, hide in zip(move.values, private, strict=True) if not hide]
        return [(mover, move.name, public)]


class History:
    """A game, stopped only where a player is asked or a race is on, as one seat follows it."""

    def __init__(self, rights, state, seat, sealed=()):
        self.rights, self.state, self.seat = rights, state, seat
        self.sealed = list(sealed)
        self.moves, self.entitled, self.events = [], [], []

    def after(self, choose):
        """The history one stretch later. `choose` picks each move and draw of that stretch."""
        later = History(self.rights, self.state.copy(), self.seat, self.sealed)
        state = later.state
        while not state.over and (not later.moves or (state.weights and not state.racing)):
            later._play(choose(state))
        later.entitled.append(self.rights.position(state, self.seat))
        return later

    def _play(self, move):
        state, mover, decision = self.state, self.state.actor, self.state.decision
        state.play(move)
        self.moves.append(move)
        self.events += state.events(self.seat)
        if isinstance(decision, ir.Ask):
            self.sealed += self.rights.move(mover, move, self.seat)
            same_ask = getattr(state.decision, "seat", None) is decision.seat
            if not (decision.manner == "sealed" and same_ask and state.actor > mover):
                self.entitled += self.sealed
                self.sealed = []
            elif mover == self.seat:
                self.entitled.append(move.text)
        for told in state.told:
            if not told.event.is_move and told.hears[self.seat]:
                self.entitled.append((told.event.name, told.values))


def _typed(program, rng):
    """Moves that a person might type, legal or not."""
    for action in (event for event in program.events.values() if event.is_move):
        kinds = [t.plain(field.type) for field in action.fields[1:]]
        for _ in range(MOVES_TYPED if kinds else 1):
            values = (kind.show(rng.randint(kind.low, kind.high)) for kind in kinds)
            yield " ".join([action.name, *values])


def _refusal(state, text):
    try:
        state.legal(text)
    except IllegalMove as refusal:
        return str(refusal)
    return None


def _compare(auto, one, other, seat, rng, parts):
    def same(part, get):
        if part in parts and get(one) != get(other):
            raise Leak(f"{part} of seat {seat + 1}: {get(one)} != {get(other)}")

    same("view", lambda state: state.view(seat))
    if one.actor == seat:
        same("moves", lambda state: state.moves())
        legal = {move.text for move in one.moves() + other.moves()}
        texts = [text for text in _typed(one.runner.program, rng) if text not in legal]
        same("refusals", lambda state: [_refusal(state, text) for text in texts])
        same("bot", lambda state: auto.choose(state.copy(), seat))


ALL = ("view", "events", "moves", "refusals", "bot")


def _following(moves, rng, vary):
    """Plays the same moves as far as it can, but for one if it is to `vary`."""
    script, changed = enumerate(moves), rng.randrange(len(moves)) if vary else None

    def choose(state):
        index, move = next(script, (-1, None))
        if move in state.options and index != changed:
            return move
        return rng.choice([each for each in state.options if each != move] or state.options)

    return choose


def _start(rights, seed):
    auto = Autoplay(rights.game.runner, rights.game.words, seed)
    return auto, random.Random(seed)


def vary_histories(rights, seat, seed, stretches, parts=ALL):
    """Varies draws and moves. Gives the number of unequal positions that it compared."""
    auto, rng = _start(rights, seed)
    one = other = History(rights, auto.state, seat)
    compared = 0
    for _ in range(stretches):
        if one.state.over:
            break
        one = one.after(lambda state: rng.choice(state.options))
        varied = [True] * TRIES + [False]
        twins = (other.after(_following(one.moves, rng, vary)) for vary in varied)
        other = next((twin for twin in twins if twin.entitled == one.entitled), one)
        if "events" in parts and one.events != other.events:
            raise Leak(f"events of seat {seat + 1}: {one.events} != {other.events}")
        if other is not one:
            _compare(auto, one.state, other.state, seat, rng, parts)
            compared += one.state.key() != other.state.key()
    return compared


def _scrambled(rights, state, seat, rng):
    twin = state.copy()
    for leaf, at in rights.hidden(state, seat):
        if isinstance(leaf, t.Scalar):
            twin.memory[at] = rng.choice(t.values(leaf))
            continue
        held = [rng.choice(t.values(leaf.of)) for _ in range(state.memory[at])]
        if isinstance(leaf, t.Pile):
            held = [held.count(value) for value in t.values(leaf.of)]
        twin.memory[at + 1 : at + 1 + len(held)] = held
    if twin.actor == seat:
        twin.options, _ = twin.runner.offer(twin.memory, twin.at)
    return twin


def _positions(auto, rng):
    while not auto.state.over:
        if not auto.state.weights:
            yield auto.state
        auto.state.play(rng.choice(auto.state.options))


def vary_positions(rights, seat, seed, positions, parts=ALL):
    """Overwrites all that is hidden. Gives the number of unequal positions that it compared."""
    auto, rng = _start(rights, seed)
    compared = 0
    for state in islice(_positions(auto, rng), positions):
        try:
            twin = _scrambled(rights, state, seat, rng)
        except Fault as fault:
            raise Leak(f"moves of seat {seat + 1} fault on other secrets: {fault}") from None
        if not twin.options and "moves" in parts:
            raise Leak(f"moves of seat {seat + 1}: none on other secrets")
        if twin.options and rights.position(twin, seat) == rights.position(state, seat):
            _compare(auto, state, twin, seat, rng, parts)
            compared += state.key() != twin.key()
    return compared
