"""A game as a PettingZoo AEC environment. Chance, and who acts in a race, are drawn inside."""

from __future__ import annotations

import json
from typing import Any

from interpreter.adapters.actions import Actions
from interpreter.adapters.observations import Observations
from interpreter.adapters.rewards import Rewards
from interpreter.diagnostics import OptionError, require
from interpreter.engine import CHANCE
from interpreter.engine.autoplay import Autoplay
from interpreter.game import Game

__all__ = ["env"]

_pettingzoo = require("pettingzoo", "pettingzoo")
_wrappers = require("pettingzoo.utils.wrappers", "pettingzoo")
_spaces = require("gymnasium.spaces", "pettingzoo")
_numpy = require("numpy", "pettingzoo")


def env(game: Game, *, rewards: str | None = None, render_mode: str | None = None) -> Any:
    """Agents are `player_0`, `player_1`, ... An illegal action raises `IllegalMove`."""
    return _wrappers.OrderEnforcingWrapper(_Environment(game, rewards, render_mode))


class _Environment(_pettingzoo.AECEnv):  # type: ignore[misc,name-defined]
    def __init__(self, game: Game, rewards: str | None, render_mode: str | None) -> None:
        super().__init__()
        if render_mode not in (None, "ansi"):
            raise OptionError(f"the only render mode is `ansi`, not `{render_mode}`")
        self.metadata = {"name": game.name, "render_modes": ["ansi"], "is_parallelizable": False}
        self.render_mode = render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(game.players)]
        self._game = game.changed(bots=(("random", {}),) * game.players)
        self._actions, self._seen = Actions(game.program), Observations(game.program)
        self._worth = Rewards(game, rewards)
        self._seed, self._number = int(_numpy.random.default_rng().integers(2**63)), -1
        self.action_spaces = {
            a: _spaces.Discrete(self._actions.count) for a in self.possible_agents
        }
        self.observation_spaces = {agent: self._space() for agent in self.possible_agents}

    def _space(self) -> Any:
        low, high = (_numpy.array(ends, "float32") for ends in (self._seen.low, self._seen.high))
        mask = _spaces.Box(0, 1, (self._actions.count,), "int8")
        return _spaces.Dict({"observation": _spaces.Box(low, high), "action_mask": mask})

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def action_text(self, action: int) -> str:
        return self._actions.text(int(action))

    def reset(self, seed: int | None = None, options: object = None) -> None:
        self._seed, self._number = (
            (self._seed, self._number + 1) if seed is None else (int(seed), 0)
        )
        self._auto = Autoplay.start(self._game, self._seed, self._number)
        self.agents = self.possible_agents.copy()
        self.agent_selection = self.agents[0]
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.infos: dict[str, dict[str, Any]] = {agent: {"events": []} for agent in self.agents}
        self._settle()

    def step(self, action: int | None) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        self._auto.state.play(self.action_text(-1 if action is None else action))
        self.infos[agent] = {"events": []}
        self._settle()

    def _settle(self) -> None:
        """Draws until a seat is to move, and hands each seat what it is told on the way."""
        state = self._auto.state
        while True:
            for seat, agent in enumerate(self.agents):
                if told := state.events(seat):
                    self.infos[agent] = {"events": self.infos[agent]["events"] + told}
            if state.actor != CHANCE:
                break
            state.play(self._auto.pick())
        self.rewards = dict(zip(self.agents, self._worth(state), strict=True))
        self.terminations = dict.fromkeys(self.agents, state.over and not state.truncated)
        self.truncations = dict.fromkeys(self.agents, state.truncated)
        self.agent_selection = self.agents[state.actor or 0]
        self._accumulate_rewards()

    def observe(self, agent: str) -> dict[str, Any]:
        state, seat = self._auto.state, self.possible_agents.index(agent)
        vector = _numpy.zeros(len(self._seen.low), "float32")
        self._seen.write(state.observe(seat), vector)
        mask = _numpy.zeros(self._actions.count, "int8")
        if state.actor == seat:
            mask[[self._actions.number(move) for move in state.moves()]] = 1
        return {"observation": vector, "action_mask": mask}

    def render(self) -> str | None:
        """What an onlooker sees."""
        view = self._auto.state.view(None)
        return json.dumps(view, ensure_ascii=False) if self.render_mode else None

    def close(self) -> None:
        """There is nothing to release."""
