"""Every budget that a rule file can exhaust. A caller may raise one; a rule file never can."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from threading import RLock

YAML_NESTING = 64
EXTENDS_DEPTH = 8
PLAYERS = 64
SUBSET_SIZE = 32
MEASURE_ENTRIES = 2_000
TEAMS = 256  # the values that a `team` may have
CODE_NESTING = 100  # expressions and blocks, after definitions and steps are written out
FREE_CALLS = 200_000  # a rule that leads to no more calls than this is not charged for them
CALL_STEPS = 8  # the loop steps that a call is worth, past that
GATHERED_VALUES = 65_536  # in a range whose members are found in one pass through a collection
DEAR_PASS = 64  # loop steps; a choice goes just once through a collection that takes more
PYTHON_FRAMES = 20_000
BATCH_STARTS = 1_000  # games in a row that end before any seat has a move
MOST_MISTAKES = 200  # past this, more messages would not help


@dataclass(frozen=True)
class Limits:
    """The budgets that may be raised, with `load(limits=...)` or `--limit NAME=N`."""

    file_bytes: int = 2 * 1024 * 1024
    yaml_nodes: int = 200_000
    cells: int = 65_536
    choices: int = 65_536
    operations: int = 200_000
    diagram_steps: int = 1_000_000
    loop_steps: int = 10_000_000
    events: int = 4_096
    game_moves: int = 100_000
    positions: int = 2_000_000


DEFAULT_LIMITS = Limits()


def call_charge(calls: int) -> tuple[int, int]:
    """The loop steps to charge for a rule that leads to so many calls, and how many stay unpaid.

    Unpaid calls count towards the caller's. So whatever could be written out within the default
    `operations` costs nothing, and a tower of rules that each use the next twice pays for its work.
    """
    return (calls * CALL_STEPS, 0) if calls > FREE_CALLS else (0, calls)


def raise_hint(name: str) -> str:
    return f"this is the limit `{name}`; raise it with --limit {name}=N"


_DEEP = RLock()  # the recursion limit is a setting of the whole process


@contextmanager
def deep_recursion() -> Iterator[None]:
    """Walking a rule takes several of Python's frames for each level and each link of a chain."""
    with _DEEP:
        usual = sys.getrecursionlimit()
        sys.setrecursionlimit(max(usual, PYTHON_FRAMES))
        try:
            yield
        finally:
            sys.setrecursionlimit(usual)


class Overtaken(BaseException):
    """Breaks off some work. It is no `Exception`, so that nothing in the checker catches it."""


_IS_OVERTAKEN = ContextVar[Callable[[], bool] | None]("is overtaken", default=None)


@contextmanager
def giving_way(is_overtaken: Callable[[], bool]) -> Iterator[None]:
    """Within this, loading is broken off as soon as the test holds."""
    token = _IS_OVERTAKEN.set(is_overtaken)
    try:
        yield
    finally:
        _IS_OVERTAKEN.reset(token)


def give_way() -> None:
    """Each stage of loading comes by here often."""
    if (is_overtaken := _IS_OVERTAKEN.get()) and is_overtaken():
        raise Overtaken
