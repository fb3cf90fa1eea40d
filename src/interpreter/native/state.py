"""A `State` whose moves are played by machine code.

It holds a position as bytes, which never change, and the codes of its legal moves: see `steps`.
That is all that `over`, `moves` and `play` need. The rest of `State` works on the reference
engine's memory, which is unpacked when something asks for it.
"""

from __future__ import annotations

import ctypes
import struct
import threading
from collections.abc import Callable
from functools import partial
from typing import Any

from interpreter.engine import Move, Runner, State
from interpreter.engine.refusals import Wording
from interpreter.engine.runner import Offer, Told
from interpreter.engine.unlisted import Unlisted
from interpreter.limits import deep_recursion
from interpreter.native import images, jit, move_codes, steps
from interpreter.native.move_codes import MoveCodes, Offered
from interpreter.native.steps import CODES_END, PATIENCE, POSITION_END, UNFINISHED
from interpreter.program import machine as m
from interpreter.program.evaluator import Memory

POLLS = 20_000  # before a move counts as long, and is played again where Ctrl-C can end it
SMALL_FRAME_LINES = 32_000  # at most a word is spilt for each, which any thread has room for
KEPT_MOVES = 200_000
_HEADER = struct.Struct(f"{steps.HEADER}q")


class Stepper:
    """What all the native states of one game share."""

    def __init__(self, runner: Runner, words: Wording) -> None:
        self.runner, self.words, self.codes = runner, words, MoveCodes(runner)
        with deep_recursion():
            step = steps.Step(runner.program, self.codes)
        self.places, self._executable = step.places, jit.Executable(step.module)
        self._is_small = step.module.code.length <= SMALL_FRAME_LINES
        self._request = struct.Struct(f"{1 + self.places.values}q")
        self.events = [*runner.program.events.values()]
        self.trail = _HEADER.size + len(images.pack(self.places.layout, runner.program.memory))
        self.moves: dict[int, Move] = {}  # by code; this and the next fill as moves come up
        self.requests: dict[Move | str, tuple[int, bytes]] = {}  # with the code
        self.own = threading.local()
        self._first: NativeState | None = None

    def start(self) -> NativeState:
        if self._first is None:
            self._first = self.adopt(State(self.runner, self.words))
        return self._first.copy()

    def adopt(self, state: State) -> NativeState:
        """The same position, for this engine."""
        twin = NativeState.__new__(NativeState)
        twin.runner, twin.words, twin._stepper = self.runner, self.words, self
        twin._take_over(state)
        return twin

    def desk(self) -> tuple[Any, ...]:
        """This thread's heap, as bytes and as words; what runs a step on it; and the `Places`."""
        executable, places = self._executable, self.places
        heap = executable.heap()
        words = heap.cast("q")
        # To let go of Python's lock for so short a time would only mean queueing for it.
        function = ctypes.PYFUNCTYPE(None)(executable.address)
        function.argtypes = None  # type: ignore[assignment]  # checking them takes as long as a step
        start, never = ctypes.c_char.from_buffer(heap), ctypes.c_int64(0)
        run: Callable[[], object] = partial(function, ctypes.byref(start), ctypes.byref(never))
        words[places.report + PATIENCE] = POLLS
        words[places.report + POSITION_END] = UNFINISHED
        desk = heap.obj, words, run if self._is_small else None, *places[:4]
        self.own.desk = desk
        return desk

    def run_slowly(self, request: bytes) -> memoryview:
        """On a thread with a stack to fit, and with a heap that Ctrl-C can leave behind."""
        heap, start = self._executable.heap(), self.places.request
        heap[start : start + len(request)] = request
        heap.cast("q")[self.places.report + PATIENCE] = -1
        self._executable.run(heap)
        return heap

    def request(self, offered: Offered, move: Move) -> bytes:
        spare = [0] * (self.places.values - len(move.values))
        return self._request.pack(self.codes.kind(offered), *move.values, *spare)

    def learn(self, code: int) -> Move:
        if len(self.moves) > KEPT_MOVES:
            self.moves.clear()
            self.requests.clear()
        move = self.moves[code] = self.codes.move(code)
        request = self.request(self.codes.example(code), move)
        self.requests[move] = self.requests[move.text] = code, request
        return move


class NativeState(State):
    """Its memory is only for reading. `_offer` is set where the moves have no `_codes`."""

    __slots__ = ("_codes", "_memory", "_offer", "_position", "_stepper")
    _codes: list[int]
    _memory: Memory | None
    _offer: Offer | None
    _position: bytes
    _stepper: Stepper
    tracer = None

    @property
    def over(self) -> bool:
        return not self._codes and (self._offer is None or super().over)

    def moves(self) -> list[Move]:
        known = self._stepper.moves
        try:
            return [known[code] for code in self._codes] or super().moves()
        except KeyError:
            return [known.get(code) or self._stepper.learn(code) for code in self._codes]

    def play(self, move: Move | str) -> None:
        stepper = self._stepper
        try:
            code, request = stepper.requests[move]
        except (KeyError, TypeError):
            code = -1
        if code not in self._codes:
            move, request = self._request(move)
        try:
            heap, words, run, report, start, position, codes = stepper.own.desk
        except AttributeError:
            heap, words, run, report, start, position, codes = stepper.desk()
        request += self._position
        if run:
            heap[start : start + len(request)] = request
            run()
        if (end := words[report]) == UNFINISHED:
            view = stepper.run_slowly(request)
            heap, words = view.obj, view.cast("q")
            end = words[report]
        if end <= 0:
            self._play_slowly(move)
            return
        listed = words[codes : words[report + CODES_END]].tolist()
        self._position, self._codes = heap[position:end], listed
        self._memory = self._offer = None

    def _request(self, given: Move | str) -> tuple[Move, bytes]:
        move, offer = self.legal(given), self._offer
        if isinstance(offer, Unlisted):
            offer.allows(move)  # for a requirement's fault, which no listing has met
        return move, self._stepper.request(self._offered(move), move)

    def _offered(self, move: Move) -> Offered:
        offers = move_codes.offers(self.stop)
        return next(o for o in offers if isinstance(o, m.Draw) or o.action.name == move.name)

    def _play_slowly(self, move: Move | str) -> None:
        state = self.on_reference()
        state.play(move)
        self._take_over(state)

    def on_reference(self) -> State:
        return State.copy(self)

    def _take_over(self, state: State) -> None:
        stepper, trail = self._stepper, list[int]()
        for event, values, hears in state.told:
            trail += [stepper.events.index(event), *values, *hears]
        trail += state.weights
        image = images.pack(stepper.places.layout, state.memory)
        header, offer = _HEADER.pack(state.at, state.length), state.offer
        offered = {
            None if isinstance(each, m.Draw) else each.action.name: each
            for each in move_codes.offers(state.stop)
        }
        listed = [] if state.over or isinstance(offer, Unlisted) else offer
        found = [stepper.codes.code(offered.get(None) or offered[e.name], e) for e in listed]
        codes = [] if None in found else [code for code in found if code is not None]
        self._position = header + image + struct.pack(f"{len(trail)}q", *trail)
        self._codes, self._offer, self._memory = codes, None if codes else offer or None, None

    def copy(self) -> NativeState:
        twin = NativeState.__new__(NativeState)
        twin.runner, twin.words, twin._stepper = self.runner, self.words, self._stepper
        twin._position, twin._codes, twin._offer = self._position, self._codes, self._offer
        twin._memory = None  # reading it uses some cells as scratch
        return twin

    __copy__ = copy

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self.on_reference(),)

    # What the reference engine stores

    @property
    def at(self) -> int:  # type: ignore[override]
        return int(_HEADER.unpack_from(self._position)[steps.AT])

    @property
    def length(self) -> int:  # type: ignore[override]
        return int(_HEADER.unpack_from(self._position)[steps.LENGTH])

    @property
    def memory(self) -> Memory:  # type: ignore[override]
        if self._memory is None:
            memory = self.runner.program.memory.copy()
            images.unpack(self._stepper.places.layout, self._position[_HEADER.size :], memory)
            self._memory = memory
        return self._memory

    @property
    def offer(self) -> Offer:  # type: ignore[override]
        return self.moves() if self._codes else self._offer or []

    @property
    def weights(self) -> list[int]:  # type: ignore[override]
        trail = self._trail()
        return trail[len(trail) - self._outcomes() :]

    @property
    def told(self) -> list[Told]:  # type: ignore[override]
        trail, told, at = self._trail(), [], 0
        viewers, end = self.runner.program.players + 1, len(trail) - self._outcomes()
        while at < end:
            number = trail[at]
            event = self._stepper.events[max(number, ~number)]
            values = tuple(trail[at + 1 : (at := at + 1 + len(event.fields))])
            hears = (1,) * viewers if number < 0 else tuple(trail[at : (at := at + viewers)])
            told.append(Told(event, values, hears))
        return told

    def _trail(self) -> list[int]:
        return memoryview(self._position)[self._stepper.trail :].cast("q").tolist()

    def _outcomes(self) -> int:
        return len(self._codes or self.options) if isinstance(self.stop, m.Draw) else 0


def _unpickled(state: State) -> State:
    game: Any = state.runner.game
    stepper: Stepper | None = game.stepper
    return stepper.adopt(state) if stepper else state
