"""Best play needs a game with no secrets, where one player's gain is the other's loss."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import NoReturn

from interpreter.analysis.stepping import after
from interpreter.diagnostics import OptionError
from interpreter.engine import CHANCE, State
from interpreter.game import Game
from interpreter.program.machine import LOST, Ask
from interpreter.program.secrets import first_secret


class Preconditions:
    """Refuses what it can from the rules alone, and the rest as the search comes upon it."""

    def __init__(self, game: Game) -> None:
        self.program, self.words = game.program, game.words
        self.ties: set[bool] = set()
        if game.players > 2:
            self._refuse("many_players", players=game.players)
        if secret := first_secret(game.program):
            if secret.name:
                self._refuse("secret", name=self.words.name(secret.name))
            self._refuse(f"secret_{secret.kind}", line=str(secret.line))

    def _refuse(self, reason: str, **values: object) -> NoReturn:
        say = self.words.phrase
        way_out = say(
            "report_no_best_hint", option="`--play random`", command="`rulesrun simulate`"
        )
        raise OptionError(f"{say(f'report_no_best_{reason}', **values)} {way_out}")

    def check(self, state: State) -> None:
        if state.actor == CHANCE:
            self._check_draw(state)
        elif state.over and self.program.players == 2 and len(state.winners) != 1:
            self.ties.add(bool(state.winners))
            are_mates = len(set(state.teams)) == 1 and state.teams[0] is not None
            if len(self.ties) > 1 or state.ending == LOST or (are_mates and state.winners):
                self._refuse("together")

    def _check_draw(self, drawing: State) -> None:
        """A draw can hide in which branch of the rules is running, where no variable holds it.

        So this follows the outcomes that look alike to a seat, to see that none reaches a choice.
        """
        outcomes = [after(drawing, move) for move in drawing.options]
        for seat in range(self.program.players):
            lookalikes, seen = self._lookalikes(outcomes, seat), set()
            for group in lookalikes:
                if any(isinstance(state.decision, Ask) for state in group.values()):
                    assert drawing.decision
                    self._refuse("secret_draw", line=str(drawing.decision.site.span.line))
                if frozenset(group) not in seen:
                    seen.add(frozenset(group))
                    onward = (after(s, move) for s in group.values() for move in s.options)
                    lookalikes += self._lookalikes(onward, seat)

    def _lookalikes(self, states: Iterable[State], seat: int) -> list[dict[Hashable, State]]:
        alike: dict[Hashable, dict[Hashable, State]] = {}
        for state in states:
            if not state.over:
                looks = state.actor, *state.heard(seat), *state.everything().values()
                alike.setdefault(looks, {})[state.key()] = state
        return [group for group in alike.values() if len(group) > 1]
