"""A game as a `pyspiel.Game`, with explicit chance. Sealed choices and races are taken in turn."""

from __future__ import annotations

import json
import re
from functools import cached_property, lru_cache
from hashlib import sha256
from typing import Any, cast

import numpy

from interpreter.adapters.encoding import KEPT_GAMES, Encoding, encoding
from interpreter.adapters.history import History
from interpreter.adapters.recall import Recall
from interpreter.adapters.rewards import Rewards
from interpreter.adapters.survey import is_zero_sum
from interpreter.diagnostics import IllegalMove, OptionError, require
from interpreter.engine import CHANCE, Move, to_json
from interpreter.game import Game
from interpreter.program.machine import Draw
from interpreter.program.secrets import first_secret

__all__ = ["game"]

_spiel = require("pyspiel", "openspiel")
LONGEST = 2**29  # OpenSpiel adds two lengths up in 32 bits
_CHANCE, _TERMINAL = _spiel.PlayerId.CHANCE, _spiel.PlayerId.TERMINAL


def game(
    game: Game, *, rewards: str | None = None, recall: int | None = None, engine: str = "native"
) -> Any:
    """The game is also registered with OpenSpiel, so that its states can be serialised.

    `recall` is how many moments and events the information-state tensor holds.
    """
    if recall is not None and (type(recall) is not int or recall < 1):
        raise OptionError(f"`recall` is a whole number from 1, not {recall!r:.80}")
    return _registered(encoding(game, engine), rewards, recall)


def _registered(shared: Encoding, rewards: str | None, recall: int | None) -> Any:
    rules = _Rules(shared, Rewards(shared.game.program, rewards), recall)

    # OpenSpiel lets go of what is registered after Python has ended, which only a class survives.
    class Registered(_Game):
        def __init__(self, parameters: object = None) -> None:
            super().__init__(rules)

    _spiel.register_game(rules.kind, Registered)
    return Registered()


def _short_name(game: Game, *more: object) -> str:
    """The same wherever and whenever the same rules are loaded with the same options."""
    options = game.options
    texts = [(each.text, [sheet.data for sheet in each.sheets]) for each in game.rules.sources]
    settings = options.players, options.variants, sorted(options.parameters.items()), options.limits
    digest = sha256(repr((texts, settings, more)).encode()).hexdigest()
    title = re.findall("[a-z0-9]+", game.model.title.lower())
    return "_".join(["rulesrun", *title[:4], digest[:12]])


class _Rules:
    """What all the `pyspiel.Game`s of one name share."""

    def __init__(self, shared: Encoding, worth: Rewards, recall: int | None) -> None:
        self.encoding, self.worth, self.rows = shared, worth, recall
        game, program, kinds = shared.game, shared.game.program, _spiel.GameType
        self.start, self.secrets = History(shared), first_secret(program) is not None
        draws = [block.exit.var for block in program.blocks if isinstance(block.exit, Draw)]
        zero_sum, chance, information = (
            is_zero_sum(shared, worth),
            kinds.ChanceMode,
            kinds.Information,
        )
        self.kind = kinds(
            short_name=_short_name(game, worth.kind, recall),
            long_name=game.name,
            dynamics=kinds.Dynamics.SEQUENTIAL,
            chance_mode=chance.EXPLICIT_STOCHASTIC if draws else chance.DETERMINISTIC,
            information=(
                information.IMPERFECT_INFORMATION
                if self.secrets
                else information.PERFECT_INFORMATION
            ),
            utility=kinds.Utility.ZERO_SUM if zero_sum else kinds.Utility.GENERAL_SUM,
            reward_model=kinds.RewardModel.TERMINAL,
            max_num_players=game.players,
            min_num_players=game.players,
            provides_information_state_string=True,
            # Learners take this tensor if it is announced, and without secrets the view serves.
            provides_information_state_tensor=self.secrets or recall is not None,
            provides_observation_string=True,
            provides_observation_tensor=True,
        )
        self.info = _spiel.GameInfo(
            num_distinct_actions=shared.actions.count,
            max_chance_outcomes=max((var.high - var.low + 1 for var in draws), default=0),
            num_players=game.players,
            min_utility=worth.bounds[0],
            max_utility=worth.bounds[1],
            utility_sum=0.0 if zero_sum else None,
            max_game_length=min(program.limits.game_moves, LONGEST),
        )

    @cached_property
    def recall(self) -> Recall:
        return Recall(self.encoding, self.rows)


class _Game(_spiel.Game):  # type: ignore[misc,name-defined]
    def __init__(self, rules: _Rules) -> None:
        super().__init__(rules.kind, rules.info, {})
        self.rules = rules

    def __reduce__(self) -> tuple[Any, ...]:
        rules = self.rules
        return _unpickled_game, (rules.encoding, rules.worth.kind, rules.rows)

    def __deepcopy__(self, memo: object) -> _Game:
        return self

    def new_initial_state(self) -> _State:
        return _State(self, self.rules.start)

    def max_chance_nodes_in_history(self) -> int:
        return int(self.max_game_length()) if self.max_chance_outcomes() else 0

    def make_py_observer(self, wanted: Any = None, params: object = None) -> _Observer:
        if isinstance(wanted, dict):  # OpenSpiel passes the parameters alone for the default
            wanted, params = None, wanted
        if params:
            raise OptionError(f"an observer takes no parameters, but has {params}")
        return _Observer(self.rules, wanted)

    def state_after(self, actions: list[int]) -> _State:
        state = self.new_initial_state()
        for action in actions:
            state.apply_action(action)
        return state


@lru_cache(KEPT_GAMES)
def _unpickled_game(shared: Encoding, rewards: str, recall: int | None) -> Any:
    return _registered(shared, rewards, recall)


class _State(_spiel.State):  # type: ignore[misc,name-defined]
    """OpenSpiel copies and serialises all that it holds, which is only its `past`."""

    def __init__(self, game: _Game, past: History) -> None:
        super().__init__(game)
        self.past = past

    def __reduce__(self) -> tuple[Any, ...]:
        return _Game.state_after, (self.get_game(), self.history())

    def __copy__(self) -> Any:
        return self.clone()

    def __deepcopy__(self, memo: object) -> Any:
        return self.clone()

    def current_player(self) -> Any:
        actor = self.past.state.actor
        return _TERMINAL if actor is None else _CHANCE if actor == CHANCE else actor

    def is_terminal(self) -> bool:
        return self.past.state.over

    def returns(self) -> Any:
        return self.get_game().rules.worth(self.past.state)

    def _legal_actions(self, player: int) -> list[int]:
        return sorted(self.past.encoding.legal(self.past.state))

    def _outcomes(self) -> dict[int, Move]:
        now = self.past.state
        if not isinstance(draw := now.decision, Draw):
            return {}
        return {move.values[0] - draw.var.low: move for move in now.moves()}

    def chance_outcomes(self) -> list[tuple[int, float]]:
        total = sum(weights := self.past.state.weights)
        return [(each, w / total) for each, w in zip(self._outcomes(), weights, strict=False)]

    def _move(self, is_drawn: bool, action: int) -> Move:
        if not is_drawn:
            return self.past.encoding.move(action)
        if move := self._outcomes().get(action):
            return move
        raise IllegalMove(f"Chance has no outcome {action} here.")

    def _action_to_string(self, player: int, action: int) -> str:
        try:
            return self._move(player == _CHANCE, action).text
        except IllegalMove:
            return f"action {action}"

    def _apply_action(self, action: int) -> None:
        past = self.past
        self.past = History(past.encoding, past, self._move(past.state.actor == CHANCE, action))

    def __str__(self) -> str:
        """Equal for equal positions only, as OpenSpiel's searches assume."""
        now = self.past.state
        state = json.dumps(to_json.variables(now.program, now.everything()), ensure_ascii=False)
        return f"{state}\n{cast(bytes, now.key()).hex()}"


class _Observer:
    """With perfect recall: all that was observed. Without: the view now.

    It is the seat's own, or with no private information an onlooker's. A view is not made of a
    public and a private part, so the other kinds are refused, unless nothing is private.
    """

    def __init__(self, rules: _Rules, wanted: Any) -> None:
        kinds = _spiel.PrivateInfoType
        private = wanted.private_info if wanted else kinds.SINGLE_PLAYER
        if wanted and not wanted.public_info:
            raise OptionError("an observation always has the public part; use public_info=True")
        if private == kinds.ALL_PLAYERS and rules.secrets:
            raise OptionError("no observer sees every seat's secrets; use SINGLE_PLAYER or NONE")
        self._onlooker = private == kinds.NONE
        recall = self._recall = rules.recall if wanted and wanted.perfect_recall else None
        self.tensor = numpy.zeros((recall or rules.encoding.seen).length, numpy.float32)
        self.dict = recall.tables(self.tensor) if recall else {"observation": self.tensor}

    def set_from(self, state: _State, player: int) -> None:
        past, seat = state.past, None if self._onlooker else player
        if self._recall:
            self.tensor.fill(0)
            self._recall.write(past.moments(seat), **self.dict)
        else:
            self.tensor[:] = past.encoding.vector(past.state, seat)

    def string_from(self, state: _State, player: int) -> str:
        seat = None if self._onlooker else player
        if self._recall:
            return state.past.observed(seat)
        return json.dumps(state.past.state.view(seat), ensure_ascii=False)
