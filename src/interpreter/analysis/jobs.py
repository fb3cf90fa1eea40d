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
from interpreter.diagnostics import Fault, OptionError
from interpreter.engine import batch
from interpreter.engine.autoplay import play_opening
from interpreter.engine.state import Opening
from interpreter.game import EngineNotice, Game, checked_engine
from interpreter.play.lineup import HUMAN, Agent, Lineup, split_bots
from interpreter.play.match import Match
from interpreter.play.search import Search
from interpreter.program.streams import MASK
from interpreter.program.totals import Totals

if TYPE_CHECKING:
    from interpreter.native.openings import Opened
    from interpreter.native.playouts import Compiled

Bots = Sequence[str | Agent] | str | None


def whole_number(name: str, value: object, least: int, most: int) -> int:
    index = getattr(value, "__index__", None)
    if index is None or isinstance(value, bool) or not least <= index() <= most:
        raise OptionError(f"`{name}` takes a whole number from {least} to {most:,}, not {value!r}")
    return int(index())


@lru_cache(maxsize=4)
def _kept_lineup(game: Game, bots: tuple[str, ...]) -> Lineup:
    return Lineup(game, bots)


def _lineup(game: Game, bots: Bots, is_kept: bool) -> Lineup:
    """Whoever plays on from one position will from many, and should not load the bots for each."""
    named = split_bots(bots) if isinstance(bots, str) else bots or ()
    names = tuple(bot for bot in named if isinstance(bot, str))
    return _kept_lineup(game, names) if is_kept and len(names) == len(named) else Lineup(game, bots)


class Job:
    """With an `opening`, even an empty one, all of its games begin with those moves and draws."""

    def __init__(
        self,
        game: Game,
        bots: Bots,
        seed: int,
        engine: str,
        rotate: bool = False,
        opening: Opening | None = None,
    ) -> None:
        checked_engine(engine)
        self.game, self.rotate = game, bool(rotate)
        self.seed = whole_number("seed", seed, 0, MASK)
        self.lineup, self.opening = _lineup(game, bots, opening is not None), opening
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
        slow = (name for name, bot in seats if bot is not None and not isinstance(bot, Search))
        if outsider := next(slow, None):
            message = words.phrase("report_slow_for_bot", bot=words.bot(outsider.split(":")[0]))
        elif any(self.lineup.outside):
            return True  # its thinking is native, and takes most of the time
        elif not native.available():
            message = words.phrase("report_slow_for_library", library="llvmlite")
        else:
            return False
        warnings.warn(message, EngineNotice, stacklevel=5)
        return True

    @cached_property
    def parcel(self) -> bytes:
        """What `play_parcel` needs in another process: the rules as text, and the settings."""
        settings = self.seed, self.engine, self.rotate, self.opening
        return pickle.dumps((self.game, self.lineup.names, *settings))

    @cached_property
    def _compiled(self) -> Compiled | Opened:
        if self.opening is not None:
            from interpreter.native.openings import Opened

            return Opened(self.lineup.game.program, self.opening)
        game = self.lineup.game
        origin = pickle.dumps((game.rules.sources, game.options))
        compiled = self._written or native.compile(game.program, origin)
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
            program, opening = self.lineup.game.program, self.opening or ()
            totals = batch.run(program, self.seed, first, count, self.rotate, opening)
        return totals, time.perf_counter() - began

    def errand(self, first: int, count: int) -> Callable[[], tuple[Totals, float]]:
        return partial(play_parcel, self.parcel, first, count)

    def _match(self, number: int, totals: Totals) -> None:
        match = None
        try:
            match = Match(self.lineup, self.seed, number, self.rotate)
            decisions = play_opening(match, self.opening or ()) + match.finish()
            batch.add_game(totals, match.state, decisions, number if self.rotate else 0)
        except Fault as fault:
            batch.add_fault(totals, number)
            # A bot written in Python need not play the same game twice, so the first is kept.
            self._faults = self._faults or {number: (match, fault)}
        searches, lost = match.searches() if match else (0, 0)
        totals.searches += searches
        totals.lost_searches += lost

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
