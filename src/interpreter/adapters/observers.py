"""What OpenSpiel calls an observer: it writes what a seat sees of a state, as text or a tensor."""

from __future__ import annotations

import json
from typing import Any, Protocol

import numpy

from interpreter.adapters.encoding import Encoding
from interpreter.adapters.history import History
from interpreter.adapters.recall import Recall


class Observed(Protocol):
    past: History


class Observer:
    """With `recall`: all that was observed. Without: the view now.

    The `public` part is what an onlooker sees, and the `private` part what the seat sees otherwise.
    """

    def __init__(
        self,
        shared: Encoding,
        recall: Recall | None = None,
        public: bool = True,
        private: bool = True,
    ) -> None:
        self._recall, self._public, self._private = recall, public, private
        self.tensor = numpy.zeros((recall or shared.seen).length, numpy.float32)
        self.dict = recall.tables(self.tensor) if recall else {"observation": self.tensor}

    def set_from(self, state: Observed, player: int) -> None:
        past, seat = state.past, player if self._private else None
        if self._recall:
            self.tensor.fill(0)
            self._recall.write(past.moments(seat), **self.dict)
            return
        self.tensor[:] = past.encoding.vector(past.state, seat)
        if not self._public:
            self.tensor[self.tensor == past.encoding.vector(past.state, None)] = 0

    def string_from(self, state: Observed, player: int) -> str:
        past, seat = state.past, player if self._private else None
        if self._recall:
            return past.observed(seat)
        view = past.state.view(seat)
        if not self._public:
            view = _beyond(view, past.state.view(None))
        return json.dumps(view, ensure_ascii=False)


def _beyond(own: Any, public: Any) -> Any:
    """A view without the parts that an onlooker sees alike. Lists keep their places."""
    if isinstance(own, dict) and isinstance(public, dict):
        return {k: _beyond(v, public.get(k)) for k, v in own.items() if public.get(k, ()) != v}
    if isinstance(own, list) and isinstance(public, list):
        return [None if a == b else _beyond(a, b) for a, b in zip(own, public, strict=True)]
    return own
