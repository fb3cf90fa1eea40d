"""What `Workers` can share out. A `Job` is one kind."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

Timed = tuple[Any, float]  # what came of some games, and the seconds that they took
Errand = Callable[[], Timed]


class Work(Protocol):
    """Numbered games, each of which depends on its number alone."""

    @property
    def engine(self) -> str:
        """Only `native` lets go of Python's lock, and so gains from threads."""

    @property
    def has_agents(self) -> bool:
        """Whether it must stay in this process."""

    def play(self, first: int, count: int, stop: threading.Event | None = None) -> Timed:
        """Ends early once `stop` is set."""

    def errand(self, first: int, count: int) -> Errand:
        """The same as `play`, as a call that can be pickled."""


Kind = TypeVar("Kind", bound=Work)


class Run(NamedTuple, Generic[Kind]):
    job: Kind
    first: int
    games: int
