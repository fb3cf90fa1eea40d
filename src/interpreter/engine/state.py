"""A game in progress."""

from __future__ import annotations

from collections.abc import Hashable
from fractions import Fraction
from typing import Any

from interpreter.engine import refusals, views
from interpreter.engine.runner import CHANCE, Move, Runner, Told, Tracer, Turn
from interpreter.program import machine as ir
from interpreter.program.expressions import Var
from interpreter.program.meaning import Memory
from interpreter.wording import Words


class State:
    """Made by `Game.start`. Seats count from 0.

    The manual's page on the Python API lists what is public. The rest is for the package's own
    tools, and holds secrets.
    """

    __slots__ = (
        "at",
        "length",
        "memory",
        "options",
        "runner",
        "told",
        "tracer",
        "weights",
        "words",
    )

    def __init__(
        self,
        runner: Runner,
        words: Words,
        memory: Memory | None = None,
        tracer: Tracer | None = None,
    ) -> None:
        self.runner, self.words, self.tracer = runner, words, tracer
        self.length = 0  # moves and draws so far
        self._advance(memory or runner.program.memory.copy(), 0)

    def _advance(self, memory: Memory, block: int) -> None:
        """Runs on a copy of the memory, so that a fault changes nothing."""
        turn = Turn(self.tracer)
        self.at, self.options, self.weights = self.runner.run(memory, block, turn)
        self.memory = memory
        self.told: list[Told] = turn.told

    @property
    def decision(self) -> ir.Ask | ir.Draw | None:
        jump = self.runner.exits[self.at]
        return jump if isinstance(jump, ir.Ask | ir.Draw) and not self.over else None

    @property
    def over(self) -> bool:
        return not self.options or self.length >= self.runner.program.limits.game_moves

    @property
    def truncated(self) -> bool:
        """Whether the game was stopped at the limit of moves, with no result."""
        return self.over and bool(self.options)

    @property
    def actor(self) -> int | None:
        """The seat to move, `CHANCE`, or None when the game is over."""
        decision = self.decision
        if isinstance(decision, ir.Ask):
            return self.memory[decision.seat.offset]
        return CHANCE if decision else None

    @property
    def racing(self) -> bool:
        """Whether a race is on: chance is to pick a seat, or the picked seat is to move."""
        decision = self.decision
        if isinstance(decision, ir.Ask):
            return decision.manner == "race"
        return decision is not None and decision.race

    @property
    def winners(self) -> list[int]:
        """Empty before the end, and in a draw or a shared loss."""
        return [seat for seat, won in enumerate(self.cells(self.runner.program.winners)) if won]

    @property
    def scores(self) -> list[int]:
        """Each seat's score; all 0 before the end."""
        return [int(score) for score in self.cells(self.runner.program.scores)]

    def cells(self, var: Var) -> Memory:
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
        if isinstance(move, Move) and not self.over and move in self.options:
            return move
        return refusals.find(
            self.runner, self.words, self.memory, self.decision, self.options, move
        )

    def play(self, move: Move | str) -> None:
        """Raises `IllegalMove` or `Fault`, and then leaves the state as it was."""
        move, memory = self.legal(move), self.memory.copy()
        self._advance(memory, self.runner.enter(memory, self.at, move))
        self.length += 1

    def copy(self) -> State:
        twin = State.__new__(State)
        twin.runner, twin.words, twin.tracer = self.runner, self.words, self.tracer
        twin.at, twin.options, twin.weights = self.at, self.options, self.weights
        twin.memory, twin.told, twin.length = self.memory.copy(), self.told, self.length
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> State:
        return self.copy()

    def __getstate__(self) -> tuple[Any, ...]:
        told = [(each.event.name, each.values, each.hears) for each in self.told]
        return self.runner.game, self.at, self.options, self.weights, self.memory, self.length, told

    def __setstate__(self, saved: tuple[Any, ...]) -> None:
        game, self.at, self.options, self.weights, self.memory, self.length, told = saved
        self.runner, self.words, self.tracer = game.runner, game.words, None
        self.told = [Told(game.program.events[name], *rest) for name, *rest in told]

    def key(self) -> Hashable:
        """Equal for equal positions of one game, however they came about."""
        return self.runner.key(self.memory, self.at)

    def view(self, seat: int | None) -> dict[str, Any]:
        """All that the seat may see now, ready for JSON. `None` is an onlooker."""
        actor = self.actor
        return {
            "seat": seat,
            "actor": None if actor == CHANCE or (self.racing and actor != seat) else actor,
            # Also while a racer's move draws, or that would tell one private move from another.
            "racing": self.racing or getattr(self.decision, "during_race", False),
            "over": self.over,
            "winners": self.winners,
            "scores": self.scores,
            "state": views.variables(self.runner, self.memory, self._seat(seat)),
            "view": views.derived(self.runner, self.memory, seat),
        }

    def events(self, seat: int | None) -> list[dict[str, Any]]:
        """What the last move or draw told the seat, ready for JSON. `None` is an onlooker."""
        heard = views.heard(self.told, self._seat(seat))
        return [views.event(self.runner.program, self.words, *each) for each in heard]

    def _seat(self, seat: int | None) -> int | None:
        if seat is not None and seat not in range(players := self.runner.program.players):
            raise ValueError(f"there is no seat {seat!r}: seats count from 0 to {players - 1}")
        return seat

    def outcome(self) -> str:
        """How the game ended, as a sentence; empty before the end."""
        words, winners = self.words, [self.words.player(seat) for seat in self.winners]
        if self.truncated:
            return words.phrase("truncated", moves=f"{self.length:,}")
        if len(winners) == 1:
            return words.phrase("wins", player=winners[0])
        if winners:
            return words.phrase("share_the_win", players=words.listing(winners))
        lost = self.cells(self.runner.program.ending) == [ir.LOST]
        return words.phrase("lost" if lost else "drawn") if self.over else ""
