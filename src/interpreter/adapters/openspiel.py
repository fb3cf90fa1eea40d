"""A game as a `pyspiel.Game`, with explicit chance. Sealed choices and races are taken in turn."""

from __future__ import annotations

import json
from itertools import count
from typing import Any, cast

from interpreter.adapters.actions import Actions
from interpreter.adapters.history import History
from interpreter.adapters.observations import Observations
from interpreter.adapters.rewards import Rewards
from interpreter.diagnostics import IllegalMove, OptionError, require
from interpreter.engine import CHANCE, Move, State, to_json
from interpreter.game import Game
from interpreter.program.machine import Draw
from interpreter.program.secrets import first_secret

__all__ = ["game"]

_spiel = require("pyspiel", "openspiel")
_numpy = require("numpy", "openspiel")
_numbers = count(1)
SMALL_GAME = 2_000  # positions


def game(game: Game, *, rewards: str | None = None) -> Any:
    """The game is also registered with OpenSpiel, so that its states can be serialised."""
    worth, program = Rewards(game, rewards), game.program
    draws = [block.exit.var for block in program.blocks if isinstance(block.exit, Draw)]
    zero_sum, kinds = _is_zero_sum(game, worth), _spiel.GameType
    kind = kinds(
        short_name=f"rulesrun_{next(_numbers)}",
        long_name=game.name,
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=getattr(kinds.ChanceMode, "EXPLICIT_STOCHASTIC" if draws else "DETERMINISTIC"),
        information=getattr(
            kinds.Information, f"{'IM' if first_secret(program) else ''}PERFECT_INFORMATION"
        ),
        utility=kinds.Utility.ZERO_SUM if zero_sum else kinds.Utility.GENERAL_SUM,
        reward_model=kinds.RewardModel.TERMINAL,
        max_num_players=game.players,
        min_num_players=game.players,
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
    )
    actions, observations = Actions(program), Observations(program)
    info = _spiel.GameInfo(
        num_distinct_actions=actions.count,
        max_chance_outcomes=max((var.high - var.low + 1 for var in draws), default=0),
        num_players=game.players,
        min_utility=worth.bounds[0],
        max_utility=worth.bounds[1],
        utility_sum=0.0 if zero_sum else None,
        max_game_length=program.limits.game_moves,
    )

    class Adapted(_spiel.Game):  # type: ignore[misc,name-defined]
        def __init__(self, parameters: dict[str, Any] | None = None) -> None:
            super().__init__(kind, info, parameters or {})
            self.actions, self.worth = actions, worth

        def new_initial_state(self) -> _State:
            return _State(self, History(game))

        def make_py_observer(self, wanted: Any = None, params: object = None) -> _Observer:
            if isinstance(wanted, dict):  # OpenSpiel passes the parameters alone for the default
                wanted, params = None, wanted
            if params:
                raise OptionError(f"an observer takes no parameters, but has {params}")
            return _Observer(observations, wanted, secrets=first_secret(program) is not None)

    _spiel.register_game(kind, Adapted)
    return Adapted()


def _is_zero_sum(game: Game, worth: Rewards) -> bool:
    """Claimed only where the rules' form, or a look at every ending, proves it."""
    if (
        game.players == 2
        and worth.kind == "wins"
        and not (worth.scored or game.program.shared_fate)
    ):
        return True
    waiting = [game.start()]
    seen: set[object] = set()
    while waiting and len(seen) <= SMALL_GAME:
        state = waiting.pop()
        if sum(worth(state)):
            return False
        for move in state.moves()[: SMALL_GAME + 1]:
            (child := state.copy()).play(move)
            if child.key() not in seen:
                seen.add(child.key())
                waiting.append(child)
    return len(seen) <= SMALL_GAME


class _State(_spiel.State):  # type: ignore[misc,name-defined]
    def __init__(self, game: Any, past: History) -> None:
        super().__init__(game)
        self.past = past

    @property
    def _now(self) -> State:
        return self.past.state

    def _outcome(self, move: Move) -> int:
        decision = self._now.decision
        assert isinstance(decision, Draw)
        return move.values[0] - decision.var.low

    def current_player(self) -> Any:
        actor, special = self._now.actor, _spiel.PlayerId
        return special.TERMINAL if actor is None else special.CHANCE if actor == CHANCE else actor

    def is_terminal(self) -> bool:
        return self._now.over

    def returns(self) -> Any:
        return self.get_game().worth(self._now)

    def _legal_actions(self, player: int) -> list[int]:
        return sorted(map(self.get_game().actions.number, self._now.moves()))

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return [(self._outcome(move), float(odds)) for move, odds in self._now.odds().items()]

    def _move(self, player: int, action: int) -> Move | str:
        if player != _spiel.PlayerId.CHANCE:
            return str(self.get_game().actions.text(action))
        for move in self._now.odds():
            if self._outcome(move) == action:
                return move
        raise IllegalMove(f"Chance has no outcome {action} here.")

    def _action_to_string(self, player: int, action: int) -> str:
        try:
            return str(self._move(player, action))
        except IllegalMove:
            return f"action {action}"

    def _apply_action(self, action: int) -> None:
        self.past = History(self.past.game, self.past, self._move(self.current_player(), action))

    def __str__(self) -> str:
        """Equal for equal positions only, as OpenSpiel's searches assume."""
        now = self._now
        state = json.dumps(to_json.variables(now.program, now.everything()), ensure_ascii=False)
        return f"{state}\n{cast(bytes, now.key()).hex()}"


class _Observer:
    """With perfect recall: all that was observed, as text. Without: the view now.

    It is the seat's own, or with no private information an onlooker's. A view is not made of a
    public and a private part, so the other kinds are refused, unless nothing is private.
    """

    def __init__(self, observations: Observations, wanted: Any, secrets: bool) -> None:
        kinds = _spiel.PrivateInfoType
        private = wanted.private_info if wanted else kinds.SINGLE_PLAYER
        if wanted and not wanted.public_info:
            raise OptionError("an observation always has the public part; use public_info=True")
        if private == kinds.ALL_PLAYERS and secrets:
            raise OptionError("no observer sees every seat's secrets; use SINGLE_PLAYER or NONE")
        self._observations, self._onlooker = observations, private == kinds.NONE
        self._recall = bool(wanted and wanted.perfect_recall)
        self.tensor = _numpy.zeros(0 if self._recall else len(observations.low), "float32")
        self.dict = {} if self._recall else {"observation": self.tensor}

    def set_from(self, state: _State, player: int) -> None:
        if not self._recall:
            self.tensor.fill(0)
            view = state.past.state.observe(None if self._onlooker else player)
            self._observations.write(view, self.tensor)

    def string_from(self, state: _State, player: int) -> str:
        seat = None if self._onlooker else player
        if self._recall:
            return state.past.observed(seat)
        return json.dumps(state.past.state.view(seat), ensure_ascii=False)
