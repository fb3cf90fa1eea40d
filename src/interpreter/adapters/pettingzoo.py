"""A game as a PettingZoo AEC environment. Chance, and who acts in a race, are drawn inside."""

from __future__ import annotations

import warnings
from functools import cached_property
from operator import attrgetter
from typing import Any

import numpy

from interpreter.adapters.encoding import Floats, encoding
from interpreter.adapters.episodes import Episode
from interpreter.adapters.rewards import Rewards
from interpreter.diagnostics import IllegalMove, OptionError, require
from interpreter.engine import Move
from interpreter.engine.vectors import Layout
from interpreter.game import Game

__all__ = ["env"]

_pettingzoo = require("pettingzoo", "pettingzoo")
_wrappers = require("pettingzoo.utils.wrappers", "pettingzoo")
_spaces = require("gymnasium.spaces", "pettingzoo")
RENDER_MODES = ("ansi", "human")


def env(
    game: Game,
    *,
    rewards: str | None = None,
    render_mode: str | None = None,
    engine: str = "native",
) -> Any:
    """Agents are `player_0`, `player_1`, ... An illegal action raises `IllegalMove`."""
    return _Ordered(_Environment(game, rewards, render_mode, engine))


def _forwarded(name: str) -> property:
    return property(attrgetter(f"env.{name}"), lambda self, value: setattr(self.env, name, value))


class _Ordered(_wrappers.OrderEnforcingWrapper):  # type: ignore[misc,name-defined]
    """PettingZoo's own finds each attribute by a failed look-up, which takes a third of a step."""

    agents = _forwarded("agents")
    agent_selection = _forwarded("agent_selection")

    def last(self, observe: bool = True) -> Any:
        return self.env.last(observe) if self._has_reset else super().last(observe)

    def step(self, action: Any) -> None:
        if self._has_reset and self.env.agents:
            self._has_updated = True
            self.env.step(action)
        else:
            super().step(action)

    def __str__(self) -> str:
        return str(self.env)


def _box(layout: Layout) -> Any:
    low, high = numpy.array([*layout.bounds()], numpy.float32).T
    return _spaces.Box(low, high)


class _Environment(_pettingzoo.AECEnv):  # type: ignore[misc,name-defined]
    def __init__(
        self, game: Game, rewards: str | None, render_mode: str | None, engine: str
    ) -> None:
        super().__init__()
        if render_mode not in (None, *RENDER_MODES):
            raise OptionError(f"the render modes are `ansi` and `human`, not `{render_mode}`")
        shared = self._encoding = encoding(game, engine)
        self._worth = Rewards(game.program, rewards)
        self.metadata = {
            "name": game.name,
            "render_modes": [*RENDER_MODES],
            "render_fps": 2,
            "is_parallelizable": False,
        }
        self.render_mode = render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(game.players)]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self._seed, self._number = int(numpy.random.default_rng().integers(2**63)), -1
        self._line: list[Episode] = []  # from the last action to now
        self.action_spaces = {a: _spaces.Discrete(shared.actions.count) for a in self._seats}
        self.observation_spaces = {agent: self._space() for agent in self._seats}
        shared.viewer(shared.seen)  # compiles now, and not in the first episode

    def _space(self) -> Any:
        mask = _spaces.Box(0, 1, (self._encoding.actions.count,), "int8")
        return _spaces.Dict({"observation": _box(self._encoding.seen), "action_mask": mask})

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    @cached_property
    def state_space(self) -> Any:
        return _box(self._encoding.whole)

    def action_text(self, action: int) -> str:
        return self._encoding.actions.text(int(action))

    def reset(self, seed: int | None = None, options: object = None) -> None:
        self._seed, self._number = (
            (self._seed, self._number + 1) if seed is None else (int(seed), 0)
        )
        line = [*Episode.begin(self._encoding.start(), self._seed, self._number).after(None)]
        self.agents = self.possible_agents.copy()
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {"events": []} for agent in self.agents}
        self._follow(line)

    def step(self, action: int | None) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        line = [*self._line[-1].after(self._move(action))]
        self.infos[agent] = {"events": []}
        self._follow(line)

    def _move(self, action: Any) -> Move:
        try:
            number = int(action)
        except (TypeError, ValueError, OverflowError):
            raise IllegalMove(f"An action is one whole number, not {action!r:.80}.") from None
        return self._encoding.move(number)

    def _follow(self, line: list[Episode]) -> None:
        """Hands each seat what it is told on the way, and stands at the end of the line."""
        self._line, infos = line, self.infos
        for state, _ in line:
            for agent, told in zip(self.agents, self._encoding.events(state), strict=True):
                if told:
                    infos[agent] = {"events": infos[agent]["events"] + told}
        self.agent_selection: str = self.agents[state.actor or 0]
        if state.over:
            self.rewards = dict(zip(self.agents, self._worth(state), strict=True))
            self.truncations = dict.fromkeys(self.agents, truncated := state.truncated)
            self.terminations = dict.fromkeys(self.agents, not truncated)
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, Any]:
        shared, state = self._encoding, self._line[-1].state
        if (seat := self._seats.get(agent)) is None:
            raise OptionError(f"there is no agent {agent!r:.80}: they are {self.possible_agents}")
        mask = bytearray(shared.actions.count)
        if state.actor == seat:
            for number in shared.legal(state):
                mask[number] = 1
        return {
            "observation": shared.vector(state, seat),
            "action_mask": numpy.frombuffer(mask, numpy.int8),
        }

    def state(self) -> Floats:
        """The seat to move and every variable, secret or not, for a critic that sees all."""
        return self._encoding.vector(self._line[-1].state, 0, self._encoding.whole)

    def render(self) -> str | None:
        """What an onlooker has been told since the last action, and sees now."""
        if self.render_mode is None:
            warnings.warn(
                'nothing is rendered without a `render_mode`, such as "ansi"', stacklevel=2
            )
            return None
        from interpreter.adapters.rendering import render

        line, show = [state for state, _ in self._line], self.render_mode == "human"
        return render(self._encoding.game, line, self.possible_agents, show)

    def close(self) -> None:
        """There is nothing to release."""
