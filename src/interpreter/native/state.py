"""A `State` whose moves are played by machine code.

It holds a position as bytes, which never change, with the codes of its legal moves: see `steps`.
That is all that `over`, `actor`, `moves` and `play` need. The rest of `State` works on the
reference engine's memory, which is unpacked when something asks for it.
"""

from __future__ import annotations

import struct
import sys
from functools import lru_cache
from typing import Any

from interpreter.engine import CHANCE, Move, Runner, State
from interpreter.engine.refusals import Wording
from interpreter.engine.runner import Offer, Told
from interpreter.engine.unlisted import Unlisted
from interpreter.limits import PLAYERS, deep_recursion
from interpreter.native import calls, steps
from interpreter.native.llvm import jit
from interpreter.native.writers import images, move_codes
from interpreter.native.writers.move_codes import MoveCodes
from interpreter.program import machine as m
from interpreter.program.evaluator import Memory
from interpreter.program.expressions import Var

POLLS = 20_000  # before a move counts as long, and is played again where Ctrl-C can end it
# At worst a word of stack is spilt for each register, and any thread has room for so many.
SMALL_FRAME_REGISTERS = 64_000
KEPT_MOVES, KEPT_TRAILS = 200_000, 256
_HEADER = struct.Struct(f"{steps.HEADER}q")
_MOVER = 8 * steps.MOVER  # its lowest byte
_ACTORS = None, CHANCE, *range(PLAYERS)  # by `MOVER`


class _KnownMoves(dict[int, Move]):
    """By their codes. They are added as they come up, and so is each `named` by itself or text."""

    def __init__(self, codes: MoveCodes) -> None:
        self._codes, self.named = codes, dict[Move | str, tuple[int, Move]]()

    def __missing__(self, code: int) -> Move:
        if len(self) > KEPT_MOVES:
            self.clear()
            self.named.clear()
        move = self[code] = self._codes.move(code)
        self.named[move] = self.named[move.text] = code, move
        return move


class Stepper:
    """What all the native states of one game share."""

    def __init__(self, runner: Runner, words: Wording) -> None:
        self.runner, self.words, self.codes = runner, words, MoveCodes(runner)
        program, known = runner.program, _KnownMoves(self.codes)
        with deep_recursion():
            step = steps.Step(program, self.codes)
        self._executable = jit.Executable(step.module)
        self._request, self._patience, self.layout = step.request, step.patience, step.layout
        self.named, self.moves = known.named, calls.listing(known)
        self.step = self.step_on_thread
        has_lock = getattr(sys, "_is_gil_enabled", lambda: True)()
        if has_lock and step.module.code.names <= SMALL_FRAME_REGISTERS:
            self._heap = self._executable.heap()
            self._patience.within(self._heap)[0] = POLLS
            self.step = calls.stepping(self._executable.address, self._heap, self._request.offset)
        self.events, self.told = [*program.events.values()], lru_cache(KEPT_TRAILS)(self._told)
        self.trail = _HEADER.size  # where it starts, once the image has been gone through
        self.places: dict[Var, tuple[images.Entry, slice]] = {}
        for var, entry in zip(step.kept, self.layout, strict=True):
            end = self.trail + len(images.pack([entry], program.memory))
            self.places[var], self.trail = (entry._replace(offset=0), slice(self.trail, end)), end
        self._first: NativeState | None = None

    def _told(self, packed: bytes) -> tuple[Told, ...]:
        trail, told, at = memoryview(packed).cast("q"), [], 0
        viewers = self.runner.program.players + 1
        while at < len(trail):
            number = trail[at]
            event = self.events[max(number, ~number)]
            values = tuple(trail[at + 1 : (at := at + 1 + len(event.fields))])
            hears = (1,) * viewers if number < 0 else tuple(trail[at : (at := at + viewers)])
            told.append(Told(event, values, hears))
        return tuple(told)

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

    def step_on_thread(self, code: int, position: bytes, /) -> tuple[bytes, int]:
        """With a stack to fit, and with a heap that Ctrl-C can leave behind."""
        heap = self._executable.heap()
        words = self._request.within(heap)
        room = words[1:].cast("B")
        words[0], room[: len(position)] = code, position
        self._patience.within(heap)[0] = -1
        self._executable.run(heap)
        return bytes(room[: words[1 + steps.SIZE]]), words[1 + steps.AT]


class NativeState(State):
    """Its memory is only for reading. `_offer` is set where the position lists no codes."""

    __slots__ = ("_memory", "_offer", "_position", "_stepper")
    _memory: Memory | None
    _offer: Offer | None
    _position: bytes
    _stepper: Stepper
    tracer = None

    @property
    def over(self) -> bool:
        return not self._position[_MOVER]

    @property
    def actor(self) -> int | None:
        return _ACTORS[self._position[_MOVER]]

    def moves(self) -> list[Move]:
        return self._stepper.moves(self._position) or State.moves(self)

    def play(self, move: Move | str) -> None:
        stepper = self._stepper
        try:
            code, move = stepper.named[move]
        except (KeyError, TypeError):
            code, move = self._look_up(move)
        position, at = stepper.step(code, self._position)
        if not position:
            code, move = self._look_up(move)  # draws of two types may share a name
            step = stepper.step_on_thread if at == steps.UNFINISHED else stepper.step
            position, at = step(code, self._position)
        if not position:
            state = self.on_reference()
            state.play(move)
            self._take_over(state)
            return
        self.past = self.past, self.at, move
        self._position, self.at, self._memory = position, at, None

    def _look_up(self, given: Move | str) -> tuple[int, Move]:
        """The legal move, and its code; or -1, which the machine code declines."""
        move, moves = self.legal(given), self._stepper.moves(self._position)
        return self._trail()[moves.index(move) - len(moves)] if moves else -1, move

    @property
    def image(self) -> bytes:
        """The variables, as the stepper's `layout` has them."""
        return self._position[_HEADER.size : self._stepper.trail]

    def on_reference(self) -> State:
        return State.copy(self)

    def _take_over(self, state: State) -> None:
        stepper, trail = self._stepper, list[int]()
        for event, values, hears in state.told:
            trail += [stepper.events.index(event), *values, *hears]
        offer, offers = state.offer, move_codes.offers(state.stop)
        by_name = {each.action.name: each for each in offers if isinstance(each, m.Choice)}
        listed = [] if state.over or isinstance(offer, Unlisted) else offer
        found = [stepper.codes.code(by_name.get(move.name, offers[0]), move) for move in listed]
        codes = [] if None in found else found
        trail += state.weights
        body = images.pack(stepper.layout, state.memory)
        body += struct.pack(f"{len(trail) + len(codes)}q", *trail, *codes)
        size, mover = _HEADER.size + len(body), _ACTORS.index(state.actor)
        self._position = _HEADER.pack(size, state.at, state.length, len(codes), mover) + body
        self.at, self.past = state.at, state.past
        self._offer, self._memory = None if codes else offer, None

    def copy(self) -> NativeState:
        twin = NativeState.__new__(NativeState)
        twin.runner, twin.words, twin._stepper = self.runner, self.words, self._stepper
        twin._position, twin.at, twin.past = self._position, self.at, self.past
        twin._offer, twin._memory = self._offer, None  # reading memory uses some cells as scratch
        return twin

    __copy__ = copy

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self.on_reference(),)

    # What the reference engine stores

    @property
    def length(self) -> int:  # type: ignore[override]
        return self._field(steps.LENGTH)

    @property
    def memory(self) -> Memory:  # type: ignore[override]
        if self._memory is None:
            memory = self.runner.program.memory.copy()
            images.unpack(self._stepper.layout, self.image, memory)
            self._memory = memory
        return self._memory

    def _cells(self, var: Var) -> Memory:
        (entry, place), cells = self._stepper.places[var], [0] * var.size
        images.unpack([entry], self._position[place], cells)
        return cells

    @property
    def offer(self) -> Offer:  # type: ignore[override]
        return self._offer or self._stepper.moves(self._position)

    @property
    def weights(self) -> list[int]:  # type: ignore[override]
        start, end = self._weights_place()
        return self._trail()[start:end].tolist()

    @property
    def told(self) -> list[Told]:  # type: ignore[override]
        stepper = self._stepper
        end = stepper.trail + 8 * self._weights_place()[0]
        return [*stepper.told(self._position[stepper.trail : end])]

    def _field(self, field: int) -> int:
        return int(_HEADER.unpack_from(self._position)[field])

    def _trail(self) -> memoryview:
        return memoryview(self._position)[self._stepper.trail :].cast("q")

    def _weights_place(self) -> tuple[int, int]:
        """Within the trail."""
        listed = self._field(steps.LISTED)
        end = (len(self._position) - self._stepper.trail) // 8 - listed
        outcomes = listed or len(self.options) if isinstance(self.stop, m.Draw) else 0
        return end - outcomes, end


def _unpickled(state: State) -> State:
    game: Any = state.runner.game
    stepper: Stepper | None = game.stepper
    return stepper.adopt(state) if stepper else state
