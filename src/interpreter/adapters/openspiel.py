"""A game as a `pyspiel.Game`, with explicit chance. Sealed choices and races are taken in turn."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from functools import cached_property, lru_cache
from hashlib import sha256
from typing import Any, cast

from interpreter import native
from interpreter.adapters.encoding import KEPT_GAMES, Encoding, encoding
from interpreter.adapters.history import History
from interpreter.adapters.observers import Observer
from interpreter.adapters.recall import Recall
from interpreter.adapters.rewards import Rewards
from interpreter.adapters.survey import is_zero_sum
from interpreter.diagnostics import IllegalMove, MissingExtra, OptionError, require
from interpreter.engine import CHANCE, Move, to_json
from interpreter.game import Game
from interpreter.play.resampling import Resampler
from interpreter.program.machine import Draw
from interpreter.program.secrets import first_secret

__all__ = ["game"]

_spiel = require("pyspiel", "openspiel")
KEPT_RESAMPLERS = 4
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

    def make_py_observer(self, wanted: Any = None, params: object = None) -> Observer:
        if isinstance(wanted, dict):  # OpenSpiel passes the parameters alone for the default
            wanted, params = None, wanted
        if params:
            raise OptionError(f"an observer takes no parameters, but has {params}")
        rules = self.rules
        if wanted is None:
            return Observer(rules.encoding)
        whose = wanted.private_info.name
        if whose == "ALL_PLAYERS" and rules.secrets:
            raise OptionError("no observer sees every seat's secrets; use SINGLE_PLAYER or NONE")
        if wanted.perfect_recall and not wanted.public_info:
            raise OptionError("a history always has the public part; use public_info=True")
        recall = rules.recall if wanted.perfect_recall else None
        return Observer(rules.encoding, recall, wanted.public_info, private=whose != "NONE")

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

    def _number(self, move: Move) -> int:
        if isinstance(draw := self.past.state.stop, Draw):
            return move.values[0] - draw.var.low
        return self.past.encoding.number(move)

    def _outcomes(self) -> dict[int, Move]:
        now = self.past.state
        return {self._number(move): move for move in now.moves()} if now.actor == CHANCE else {}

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

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> Any:
        """A state that the player cannot tell from this one, found from what it has observed."""
        game = self.get_game()
        if player not in range(seats := game.num_players()):
            raise OptionError(f"there is no seat {player!r}: seats count from 0 to {seats - 1}")
        if not game.rules.secrets:
            return self.clone()
        if not native.available():
            raise MissingExtra("`resample_from_infostate` needs llvmlite, which is not installed")
        state = game.new_initial_state()
        for move in _resampler(self.past, player).sample(int(sampler() * 2**53)):
            state.apply_action(state._number(move))
        return state

    def __str__(self) -> str:
        """Equal for equal positions only, as OpenSpiel's searches assume."""
        now = self.past.state
        state = json.dumps(to_json.variables(now.program, now.everything()), ensure_ascii=False)
        return f"{state}\n{cast(bytes, now.key()).hex()}"


@lru_cache(KEPT_RESAMPLERS)
def _resampler(past: History, seat: int) -> Resampler:
    """A search asks for many samples of one state, of which only the first is dear."""
    return Resampler(past.encoding.game, seat, past.state.history())
