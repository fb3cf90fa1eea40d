"""A game with its bots and seed, ready to play any run of numbered games in any process."""

from __future__ import annotations

import pickle
import threading
import time
import warnings
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING

from interpreter import native
from interpreter.diagnostics import Fault, OptionError, suggest
from interpreter.engine import batch
from interpreter.game import Game
from interpreter.play.lineup import HUMAN, Agent, Lineup
from interpreter.play.match import Match
from interpreter.program.streams import MASK
from interpreter.program.totals import Totals

if TYPE_CHECKING:
    from interpreter.native.playouts import Compiled

ENGINES = ("native", "reference")
Bots = Sequence[str | Agent] | str | None


class EngineNotice(UserWarning):
    """The games run on the slower reference engine, though the native one was asked for."""


def whole_number(name: str, value: object, least: int, most: int) -> int:
    index = getattr(value, "__index__", None)
    if index is None or isinstance(value, bool) or not least <= index() <= most:
        raise OptionError(f"`{name}` takes a whole number from {least} to {most:,}, not {value!r}")
    return int(index())


class Job:
    def __init__(
        self, game: Game, bots: Bots, seed: int, engine: str, rotate: bool = False
    ) -> None:
        if engine not in ENGINES:
            raise OptionError(f"there is no engine `{engine}`; {suggest(str(engine), ENGINES)}")
        self.game, self.rotate = game, bool(rotate)
        self.seed = whole_number("seed", seed, 0, MASK)
        self.lineup = Lineup(game, bots)
        if HUMAN in self.lineup.outside:
            raise OptionError(game.words.phrase("report_only_bots", human=f"`{HUMAN}`"))
        self.has_agents = any(isinstance(each, Agent) for each in self.lineup.outside)
        self.engine = "reference" if engine == "native" and self._explain_fallback() else engine
        self._faults: dict[int, tuple[Match | None, Fault]] = {}
        self._compiling = threading.Lock()
        self._written: Compiled | None = None

    def _explain_fallback(self) -> bool:
        words = self.game.words
        seats = zip(self.lineup.names, self.lineup.outside, strict=True)
        if outsider := next((name for name, outside in seats if outside is not None), None):
            message = words.phrase("report_slow_for_bot", bot=words.bot(outsider.split(":")[0]))
        elif not native.available():
            message = words.phrase("report_slow_for_library", library="llvmlite")
        else:
            return False
        warnings.warn(message, EngineNotice, stacklevel=5)
        return True

    @cached_property
    def parcel(self) -> bytes:
        """What `play_parcel` needs in another process: the rules as text, and the settings."""
        return pickle.dumps((self.game, self.lineup.names, self.seed, self.engine, self.rotate))

    @cached_property
    def _compiled(self) -> Compiled:
        compiled = self._written or native.compile(self.lineup.game.program)
        compiled.run(self.seed, 0, 0)  # compiles now, and so only once
        return compiled

    @staticmethod
    def share_compiles(jobs: Sequence[Job]) -> None:
        """Jobs whose rules and bots differ in nothing but numbers will be compiled as one."""
        alike = [job for job in jobs if job.engine == "native" and not any(job.lineup.outside)]
        if len(alike) > 1:
            from interpreter.native.playouts import compile_together

            programs = [job.lineup.game.program for job in alike]
            for job, compiled in zip(alike, compile_together(programs), strict=True):
                job._written = compiled

    def play(
        self, first: int, count: int, stop: threading.Event | None = None
    ) -> tuple[Totals, float]:
        """The totals of these games, and the seconds that they took."""
        if self.engine == "native":
            with self._compiling:
                compiled = self._compiled
        began = time.perf_counter()
        if self.engine == "native":
            totals = compiled.run(self.seed, first, count, self.rotate, stop)
        elif any(each is not None for each in self.lineup.outside):
            totals = Totals.empty(self.lineup.game.program)
            for number in range(first, first + count):
                self._match(number, totals)
        else:
            totals = batch.run(self.lineup.game.program, self.seed, first, count, self.rotate)
        return totals, time.perf_counter() - began

    def errand(self, first: int, count: int) -> Callable[[], tuple[Totals, float]]:
        return partial(play_parcel, self.parcel, first, count)

    def _match(self, number: int, totals: Totals) -> None:
        match = None
        try:
            match = Match(self.lineup, self.seed, number, self.rotate)
            decisions = match.finish()
            batch.add_game(totals, match.state, decisions, number if self.rotate else 0)
        except Fault as fault:
            batch.add_fault(totals, number)
            # A bot written in Python need not play the same game twice, so the first is kept.
            self._faults = self._faults or {number: (match, fault)}

    def faulted(self, number: int) -> tuple[Match | None, Fault]:
        """A game that is known to fault. There is no match if it did so before the first move."""
        if number not in self._faults:
            self._faults = {}
            self._match(number, Totals.empty(self.lineup.game.program))
        return self._faults[number]


_UNPACKING = threading.Lock()


@lru_cache(maxsize=32)
def _unpack(parcel: bytes) -> Job:
    return Job(*pickle.loads(parcel))


def play_parcel(parcel: bytes, first: int, count: int) -> tuple[Totals, float]:
    """`Job.play` for a worker elsewhere, which compiles each job once."""
    with _UNPACKING:
        job = _unpack(parcel)
    return job.play(first, count)
