"""What one seat believes of one game, kept in a heap of the kernel's."""

from __future__ import annotations

import array
import ctypes
import math
import time
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from interpreter.engine import Move, Runner
from interpreter.native.llvm.code import signed
from interpreter.native.llvm.structs import size_of, structure
from interpreter.native.planning import tasks
from interpreter.native.planning.board import Board
from interpreter.native.planning.compiled import compiled
from interpreter.native.planning.habits import Lore
from interpreter.program.bans import Ban
from interpreter.program.streams import mix

FEWEST_CANDIDATES, MOST_CANDIDATES = 4, 128
EFFORT, MOST_EFFORT = 16, 1_000_000  # steps of repair and of stirring, for each simulation
# Steps, where no candidate fits. A bot can play on without a fit, but a sample cannot be had.
RESCUE, SAMPLERS_RESCUE = 2_000_000, 64_000_000
MOST_NODES, MOST_TREE_WORDS = 2**21, 2**25
HISTORY_WORDS = 2**22  # at first; should room run out within a task, that starts again with more
BRIEF_SECONDS, BRIEF_MOVES = 0.05, 300  # a longer task gets a thread, so that Ctrl-C can end it
KEPT_BYTES = 2**27  # a larger heap is not used again
_NEVER, _WORDS = ctypes.c_int64(0), ctypes.POINTER(ctypes.c_int64)
_Task, _HEADER = structure(tasks.Task), size_of(tasks.Task) + -size_of(tasks.Task) % 8


class Mind:
    """Of the true moves that it is given, it keeps only what the seat learned from them.

    Its answers depend on that and the seed alone, however often it is asked. It is for one thread
    at a time.
    """

    _task: Any = None

    def __init__(
        self,
        runner: Runner,
        seat: int,
        seed: int,
        simulations: int,
        for_score: bool = False,
        lore: array.array[float] | None = None,
    ) -> None:
        self._runner, self._game = runner, compiled(runner.program)
        self.seat, self._seed, self._for_score = seat, signed(mix(seed)), for_score
        self._simulations, self._history_words = simulations, HISTORY_WORDS
        self._searches, self._lore = True, lore
        self._followed: list[Move] = []
        self._annexes: list[memoryview] = []
        self.is_lost = False  # whether no candidate fitted, at the last answer

    def __del__(self) -> None:
        if self._task and self._is_small:
            self._game.spare_heaps.append(self._heap)

    @property
    def turns(self) -> int:
        """How often the seat had been asked, at the last answer."""
        return int(self._task.turns)

    def best(self, moves: Sequence[Move], ban: Ban | None = None) -> list[Move]:
        """The seat's best move after these. If it `is_lost`: any number, which may be illegal."""
        banned = array.array("q")
        if ban:
            argument = -1 if ban.argument is None else ban.argument
            banned.extend([ban.seat, self._game.kind(ban.action), argument, ban.value])
        self._ban = banned
        return self._perform(moves, tasks.SEARCH, 0, banned.buffer_info()[0] if ban else 0)

    def sample(self, moves: Sequence[Move], seed: int) -> list[Move]:
        """A whole history that the seat cannot tell from this one, unless it `is_lost`.

        Each call stirs the candidates on, so a mind that samples should not also search.
        """
        if not self._game.has_secrets:
            return [*moves]
        self._searches = False
        return self._perform(moves, tasks.SAMPLE, signed(mix(seed % 2**64)), 0)

    def practise(self, games: int) -> None:
        """Fills its lore."""
        self._perform([], tasks.PRACTISE, games, 0)

    def _start(self) -> None:
        game, simulations = self._game, self._simulations
        candidates = min(max(FEWEST_CANDIDATES, 2 * math.isqrt(simulations)), MOST_CANDIDATES)
        slots = 4 << min(simulations, MOST_NODES).bit_length()
        tree_words = min(simulations * (4 * game.most_offers + 2), MOST_TREE_WORDS)
        room = self._history_words + 2 * slots + tree_words
        room += (
            14 * game.spot_words
            + 2 * game.weight_count
            + 8 * (candidates + 8) * (game.position_words + 64)
        )
        self._heap = game.heap(_HEADER + game.heap_words + room)
        self._heap[: 8 * _HEADER] = bytes(8 * _HEADER)
        self._is_small, self._annexes = len(self._heap) < KEPT_BYTES, []
        self._task = task = _Task.from_buffer(self._heap)
        task.rules, task.heaps = game.rules, ctypes.addressof(task) + 8 * _HEADER
        task.free, task.room = task.heaps + 8 * game.heap_words, room
        task.seat, task.seed, task.for_score = self.seat, self._seed, self._for_score
        task.candidates = candidates * game.has_secrets
        task.effort = min(EFFORT * simulations, MOST_EFFORT)
        task.rescue_effort = RESCUE if self._searches else SAMPLERS_RESCUE
        task.simulations = simulations * self._searches
        task.slots, task.tree_room = slots, tree_words
        task.lore = self._lore.buffer_info()[0] if self._lore else 0
        self._followed = []

    def _make_room(self) -> None:
        """In good time, since the candidates all double their room at once."""
        board = structure(Board).from_address(self._task.board)
        if board.room < self._history_words * 3 // 4:
            self._history_words *= 4
            self._annexes.append(annex := self._game.kernel.heap(8 * self._history_words))
            board.free = ctypes.addressof(ctypes.c_char.from_buffer(annex))
            board.room = self._history_words

    def _perform(self, moves: Sequence[Move], *orders: int) -> list[Move]:
        game, known = self._game, len(self._followed)
        if self._task is None or [*moves[:known]] != self._followed:
            self._start()
        else:
            self._make_room()
        news = moves[len(self._followed) :]
        task, self._task = self._task, None  # one that is interrupted is of no more use
        self._news = array.array("q", game.words(news))
        task.moves, task.move_count = self._news.buffer_info()[0], len(news)
        task.what, task.luck, task.ban = orders
        began = time.perf_counter()
        is_brief = game.pace * task.simulations < BRIEF_SECONDS and len(news) < BRIEF_MOVES
        is_brief &= task.what != tasks.PRACTISE
        if game.is_light and is_brief and (self._searches or not news):
            game.call(ctypes.addressof(task), ctypes.addressof(_NEVER))
        else:
            game.kernel.run(self._heap)
        if task.is_full:
            self._history_words *= 8
            return self._perform(moves, *orders)
        if task.simulations:
            game.pace = (time.perf_counter() - began) / task.simulations
        self._task, self.is_lost = task, bool(task.is_lost)
        self._followed += news
        width = game.tables.width
        words = ctypes.cast(task.answer, _WORDS)[: width * task.answer_count] if task.answer else []
        return [
            self._runner.move(*game.offered(words[at : at + width]))
            for at in range(0, len(words), width)
        ]


@lru_cache(8)
def practised(runner: Runner, games: int, for_score: bool) -> array.array[float]:
    """The `Lore` of so many games against itself. It depends on no seed."""
    lore = array.array("d", bytes(8 * (size_of(Lore) + compiled(runner.program).weight_count)))
    Mind(runner, 0, 0, 1, for_score, lore).practise(games)
    return lore
