"""A game in progress."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from fractions import Fraction
from typing import Any, Protocol

from interpreter.diagnostics import Diagnostic, Fault
from interpreter.engine import picking, refusals, to_json, views
from interpreter.engine.refusals import Wording
from interpreter.engine.runner import CHANCE, Move, Output, Runner, Told, Tracer
from interpreter.engine.unlisted import Unlisted, Values
from interpreter.program import machine as ir
from interpreter.program.evaluator import Memory
from interpreter.program.expressions import Var
from interpreter.program.types import Maybe

Opening = tuple[tuple[int, Move], ...]  # moves and draws from the start, each with its block
# The same from the last move backwards, so that copies of a state share what they have in common.
Past = tuple["Past", int, Move] | None


class Loaded(Protocol):
    """A game that can be started."""

    @property
    def runner(self) -> Runner: ...
    @property
    def words(self) -> Wording: ...


class State:
    """Made by `Game.start`. Seats count from 0.

    The manual's page on the Python API lists what is public. The rest is for the package's own
    tools, and holds secrets.
    """

    __slots__ = (
        "at",
        "length",
        "memory",
        "offer",
        "past",
        "runner",
        "told",
        "tracer",
        "weights",
        "words",
    )

    def __init__(
        self,
        runner: Runner,
        words: Wording,
        memory: Memory | None = None,
        tracer: Tracer | None = None,
    ) -> None:
        self.runner, self.words, self.tracer = runner, words, tracer
        self.length = 0  # moves and draws so far
        self.past: Past = None
        self._advance(memory or runner.program.memory.copy(), 0)

    @classmethod
    def start(cls, game: Loaded, tracer: Tracer | None = None) -> State:
        return cls(game.runner, game.words, tracer=tracer)

    def _advance(self, memory: Memory, block: int) -> None:
        """Runs on a copy of the memory, so that a fault changes nothing."""
        output = Output(self.tracer)
        self.at, self.offer, self.weights = self.runner.run(memory, block, output)
        self.memory = memory
        self.told: list[Told] = output.told

    @property
    def program(self) -> ir.Program:
        return self.runner.program

    @property
    def options(self) -> list[Move]:
        """All that is on `offer`, listed. That may fault, if there are very many subsets."""
        return self.offer.moves if isinstance(self.offer, Unlisted) else self.offer

    @options.setter
    def options(self, moves: list[Move]) -> None:
        self.offer = moves

    @property
    def stop(self) -> ir.Exit:
        """Where the flow stands: at a decision, even in a truncated game, or else at the end."""
        return self.runner.exits[self.at]

    @property
    def decision(self) -> ir.Ask | ir.Draw | None:
        return None if self.over else self.runner.decisions[self.at]

    @property
    def over(self) -> bool:
        return not self.offer or self.length >= self.runner.most_moves

    @property
    def truncated(self) -> bool:
        """Whether the game was stopped at the limit of moves, with no result."""
        return self.over and bool(self.offer)

    @property
    def actor(self) -> int | None:
        """The seat to move, `CHANCE`, or None when the game is over."""
        if self.over:
            return None
        cell = self.runner.seat_cells[self.at]
        return CHANCE if cell is None else self.memory[cell]

    @property
    def racing(self) -> bool:
        """Whether a race is on: chance is to pick a seat, or the picked seat is to move."""
        return self.runner.races[self.at] and not self.over

    @property
    def winners(self) -> list[int]:
        """Empty before the end, and in a draw or a shared loss."""
        return [seat for seat, won in enumerate(self._cells(self.runner.program.winners)) if won]

    @property
    def scores(self) -> list[int]:
        """Each seat's score; all 0 before the end."""
        return [int(score) for score in self._cells(self.runner.program.scores)]

    @property
    def teams(self) -> list[str | None]:
        """The name of each seat's team. Empty before the end, and if the rules have no teams."""
        if (teams := self.program.teams) is None or self.offer:
            return []
        kind = teams.type
        return [
            None if isinstance(kind, Maybe) and team == kind.none else kind.show(int(team))
            for team in self._cells(teams.var)
        ]

    @property
    def ending(self) -> int:
        """`WON`, `DRAWN` or `LOST`, once the game has ended."""
        return self._cells(self.program.ending)[0]

    def _cells(self, var: Var) -> Memory:
        return self.memory[var.offset : var.offset + var.size]

    def moves(self) -> list[Move]:
        """The legal moves, or the outcomes of chance."""
        return [] if self.over else self.options.copy()

    def odds(self) -> dict[Move, Fraction]:
        """The chance of each outcome; empty unless the actor is `CHANCE`."""
        total = 0 if self.over else sum(self.weights)
        pairs = zip(self.options, self.weights, strict=True) if total else ()
        return {move: Fraction(weight, total) for move, weight in pairs}

    def legal(self, move: Move | str) -> Move:
        """The legal move that this names. Raises `IllegalMove`, with the reason, if none does."""
        offer = self.offer
        if isinstance(offer, list) and not self.over:
            if isinstance(move, Move) and move in offer:
                return move
            for each in offer if isinstance(move, str) else ():
                if each.text == move:
                    return each
        return refusals.find(self.runner, self.words, self.memory, self.decision, offer, move)

    def beginnings(self, action: str, earlier: Sequence[int], length: int) -> list[Values]:
        """How a move can go on from those `earlier` arguments, up to `length` of them in all."""
        return picking.beginnings([] if self.over else self.offer, action, earlier, length)

    def picks(self, action: str, earlier: Sequence[int], picked: Sequence[int]) -> picking.Picks:
        """How a subset can go on from what is `picked`, after those `earlier` arguments."""
        offer = [] if self.over else self.offer
        return picking.picks(offer, self.program.events[action], earlier, picked)

    def legal_for(self, seat: int, ask: ir.Ask, move: str) -> Move:
        """For a racer who has no legal move, and so is never asked: raises `IllegalMove`."""
        memory = self.memory.copy()
        memory[ask.seat.offset] = seat
        return refusals.find(self.runner, self.words, memory, ask, [], move)

    def play(self, move: Move | str) -> None:
        """Raises `IllegalMove` or `Fault`, and then leaves the state as it was."""
        move, memory = self.legal(move), self.memory.copy()
        if isinstance(self.offer, Unlisted):
            self.offer.allows(move)  # for a requirement's fault, which no listing has met
        past = self.past, self.at, move
        self._advance(memory, self.runner.enter(memory, self.at, move))
        self.length, self.past = self.length + 1, past

    def opening(self) -> Opening:
        """How the game came to this position."""
        past, steps = self.past, []
        while past:
            past, at, move = past
            steps.append((at, move))
        return tuple(reversed(steps))

    def history(self) -> list[Move]:
        """Every move and draw so far, secret or not."""
        return [move for _, move in self.opening()]

    def copy(self) -> State:
        twin = State.__new__(State)
        twin.runner, twin.words, twin.tracer = self.runner, self.words, self.tracer
        twin.at, twin.offer, twin.weights = self.at, self.offer, self.weights
        twin.memory, twin.told, twin.length = self.memory.copy(), self.told, self.length
        twin.past = self.past
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> State:
        return self.copy()

    def __getstate__(self) -> tuple[Any, ...]:
        told = [(each.event.name, each.values, each.hears) for each in self.told]
        listed = None if isinstance(self.offer, Unlisted) else self.offer
        position = self.at, listed, self.weights, self.memory, self.length
        return self.runner.game, *position, told, *self.opening()

    def __setstate__(self, saved: tuple[Any, ...]) -> None:
        game, self.at, listed, self.weights, self.memory, self.length, told, *opening = saved
        self.past = None
        for at, move in opening:
            self.past = self.past, at, move
        self.runner, self.words, self.tracer = game.runner, game.words, None
        self.offer = self.runner.offer(self.memory, self.at)[0] if listed is None else listed
        self.told = [Told(game.program.events[name], *rest) for name, *rest in told]

    def key(self) -> Hashable:
        """Equal for equal positions of one game, however they came about."""
        return self.runner.key(self.memory, self.at)

    def listing_steps(self) -> int:
        """How much work it was to find the legal moves here."""
        if isinstance(self.offer, Unlisted):
            return self.offer.steps
        choices = self.stop.choices if isinstance(self.stop, ir.Ask) else ()
        return sum(self.runner.steps_to_list(self.memory, choice) for choice in choices)

    def snapshot(self) -> tuple[ir.Ask, Memory, int]:
        """Where a seat is to move: the position as the native engine takes it over."""
        if not isinstance(ask := self.decision, ir.Ask):
            raise ValueError("no seat is to move")
        return ask, self.memory.copy(), self.length

    def observe(self, seat: int | None) -> views.Observation:
        """All that the seat may see now. `None` is an onlooker."""
        state, view = self.variables(seat), self.derived(seat)
        return views.Observation(**self.standing(seat), state=state, view=view)

    def standing(self, seat: int | None) -> dict[str, Any]:
        """The rest of an observation."""
        actor, racing = self.actor, self.racing
        return {
            "seat": seat,
            "actor": None if actor == CHANCE or (racing and actor != seat) else actor,
            # Also while a racer's move draws, or that would tell one private move from another.
            "racing": racing or getattr(self.decision, "during_race", False),
            "over": self.over,
            "winners": self.winners,
            "scores": self.scores,
        }

    def variables(self, seat: int | None) -> dict[str, views.Value]:
        """The `state` of an observation, alone."""
        return views.variables(self.runner, self.memory, self._seat(seat))

    def derived(self, seat: int | None) -> dict[str, views.Value]:
        """The `view` of an observation, alone."""
        return views.derived(self.runner, self.memory, self._seat(seat))

    def heard(self, seat: int | None) -> list[views.Heard]:
        """What the last move or draw told the seat. `None` is an onlooker."""
        return views.heard(self.told, self._seat(seat))

    def view(self, seat: int | None) -> dict[str, Any]:
        """All that the seat may see now, ready for JSON. `None` is an onlooker."""
        return to_json.observation(self.program, self.observe(seat))

    def events(self, seat: int | None) -> list[dict[str, Any]]:
        """What the last move or draw told the seat, ready for JSON. `None` is an onlooker."""
        return [to_json.event(self.program, e, self.words.event(*e)) for e in self.heard(seat)]

    def everything(self) -> dict[str, views.Value]:
        """Every variable, secret or not. This is for the author, and never for a seat."""
        return views.everything(self.program, self.memory)

    def evaluate(self, query: ir.Query) -> int | tuple[int, ...]:
        """Its value here, or one for each of its rows. It may read secrets."""
        return views.answer(self.runner, self.memory, query)

    def evaluate_in(self, runner: Runner, query: ir.Query) -> int | tuple[int, ...]:
        """Likewise for the same rules compiled with more queries. Only the variables carry over."""
        memory = runner.program.memory.copy()
        for name, own in self.program.variables.items():
            var = runner.program.variables[name].var
            memory[var.offset : var.offset + var.size] = self._cells(own.var)
        return views.answer(runner, memory, query)

    def measures(self) -> dict[str, int]:
        """Those that are not `none` in this game."""
        declared, value = self.program.measures, self.runner.evaluator.value
        found = {name: int(value(query.value)(self.memory)) for name, query in declared.items()}
        return {name: each for name, each in found.items() if each != declared[name].none}

    def check_invariants(self) -> None:
        for name, rule in self.program.invariants.items():
            if not self.evaluate(rule):
                raise Fault(Diagnostic(rule.span, f"the invariant `{name}` does not hold"))

    def _seat(self, seat: int | None) -> int | None:
        if seat is not None and seat not in range(players := self.runner.program.players):
            raise ValueError(f"there is no seat {seat!r}: seats count from 0 to {players - 1}")
        return seat

    def outcome(self) -> str:
        """How the game ended, as a sentence; empty before the end."""
        words, winners = self.words, [self.words.player(seat) for seat in self.winners]
        if self.truncated:
            return words.phrase("truncated", moves=self.length)
        if len(winners) == 1:
            return words.phrase("wins", player=winners[0])
        if winners:
            return words.phrase("share_the_win", players=words.listing(winners))
        return words.phrase("lost" if self.ending == ir.LOST else "drawn") if self.over else ""
