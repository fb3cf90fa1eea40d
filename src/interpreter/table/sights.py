"""A seat's view as JSON, of which a move changes little. Only what has changed is written again."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from interpreter.engine import State, to_json
from interpreter.engine.views import Value, view_type
from interpreter.program import types as t
from interpreter.program.machine import Program


class Sight:
    """Its answers share their parts with earlier ones, and so must not be changed."""

    def __init__(self, program: Program, seat: int | None) -> None:
        self.program, self._seat = program, seat
        self._variables = _Written(program, {n: v.type for n, v in program.variables.items()})
        self._views = _Written(program, {n: view_type(q) for n, q in program.views.items()})

    def variables(self, state: State) -> dict[str, Any]:
        return self._variables.of(state.variables(self._seat))

    def view(self, state: State) -> dict[str, Any]:
        """Equal to `state.view(seat)`."""
        seen = state.observe(self._seat)
        written = {"state": self._variables.of(seen.state), "view": self._views.of(seen.view)}
        return vars(seen) | written


class _Written:
    def __init__(self, program: Program, kinds: Mapping[str, t.Type]) -> None:
        self._program, self._kinds = program, kinds
        self._last: dict[str, tuple[Value, Any]] = {}

    def of(self, values: Mapping[str, Value]) -> dict[str, Any]:
        last = self._last
        for name, value in values.items():
            if name not in last or last[name][0] != value:
                last[name] = value, to_json.value(self._program, self._kinds[name], value)
        return {name: last[name][1] for name in values}
