"""Asks a finished game what it did not keep: which alternative ended it, and what each term scored.

The game is compiled once more with those as queries, which are then asked of the final position.
That is sound only for what reads nothing but variables, which have not changed in the meantime.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial

from interpreter.diagnostics import Fault, RulesError
from interpreter.engine import State
from interpreter.explain.closing import Cause, unfolded
from interpreter.explain.kinds import NUMBER, Kinds, Shape, bare
from interpreter.game import Game
from interpreter.model import Model
from interpreter.model import declarations as d
from interpreter.model.binding import Local
from interpreter.read.nodes import Text
from interpreter.syntax import tree as s
from interpreter.table import threads

KEPT_GAMES = 8
NEED_MORE = ("player", "can", "after", "fits", "winners")  # than the variables that they name
WRITE_NOTHING = s.Tell | s.Outcome | s.If | s.For | s.Let


def narrowed(game: Game, state: State, why: Cause) -> Cause:
    """With the first alternative that held, or else without those that did not."""
    term = game.model.binding(why.test) if isinstance(why.test, s.Name) else None
    test = term.value if isinstance(term, d.Definition) else why.test
    test = test and bare(test)
    if not isinstance(test, s.Logic) or (test.operator == "or") != why.holds:
        return why
    changed = {*_touched(game.model, why.since)}
    plain = [each for each in test.operands if _is_plain(game, each, changed)]
    facts, known = tuple(Text(each.text, each.span) for each in plain), {}
    with suppress(Fault, RulesError):
        queries = threads.loaded(partial(_asking, game, facts)) if facts else game
        for each, fact in zip(plain, facts, strict=True):
            answer = state.evaluate_in(queries.runner, queries.program.queries[fact])
            known[id(each)] = bool(answer) == why.holds
    left = [each for each in test.operands if known.get(id(each))][:1]
    left = left or [each for each in test.operands if id(each) not in known] or [*test.operands]
    return why._replace(test=replace(test, operands=(*left,)) if left[1:] else bare(left[0]))


def terms_of_score(game: Game, state: State, kinds: Kinds) -> dict[str, list[int]]:
    """Each seat's value of the numbers that the score asks of a player, such as `bonus(player)`."""
    result, seats = game.model.result, range(game.players)
    calls = _of_player(game.model, result.score, "player") if result and result.score else ()
    terms = {
        term.name: term
        for call, term in calls
        if kinds.of(call) == Shape(NUMBER) and _reads_only(game, call.callee, set())
    }
    facts = {
        (name, seat): Text(f"{name}(Player({seat + 1})) == 0", term.span)
        for name, term in terms.items()
        for seat in seats
    }
    found: dict[str, list[int]] = {}
    with suppress(Fault, RulesError):
        asking = threads.loaded(partial(_asking, game, (*facts.values(),))) if facts else game
        for (name, _), fact in facts.items():
            value = state.evaluate_in(asking.runner, asking.program.queries[fact].sides[0])
            found.setdefault(name, []).extend([value] if isinstance(value, int) else value)
    return {name: values for name, values in found.items() if len(values) == game.players}


def _of_player(model: Model, code: s.Node, player: str) -> Iterator[tuple[s.Call, d.Definition]]:
    """The terms that are given just the player, who is called so here; also within those terms."""
    waiting, seen = [(code, player)], set[d.Definition]()
    for code, player in waiting:
        for call in (each for each in code.walk() if isinstance(each, s.Call)):
            term, given = model.callee(call), [each.text for each in call.arguments]
            if isinstance(term, d.Definition) and given == [player] and term not in seen:
                seen.add(term)
                waiting.append((term.code, term.parameters[0]))
                yield call, term


@lru_cache(KEPT_GAMES)
def _asking(game: Game, facts: tuple[Text, ...]) -> Game:
    return game.changed(queries=facts)


def _is_plain(game: Game, test: s.Expression, changed: set[object]) -> bool:
    model = game.model
    own = [model.local(each.name) for each in test.walk() if isinstance(each, s.ForClause)]
    bound = (model.binding(each) for each in test.walk() if isinstance(each, s.Name))
    if any(isinstance(each, Local) and each not in own for each in bound):
        return False
    return _reads_only(game, test, changed)


def _reads_only(game: Game, test: s.Expression, changed: set[object]) -> bool:
    """Whether it rests on nothing but variables, and on none of those that have `changed`."""
    model, variables = game.model, game.program.variables
    for name in (each for each in unfolded(model, test) if isinstance(each, s.Name)):
        meant = model.binding(name)
        if isinstance(meant, d.Variable):
            if meant in changed or name.text not in variables:
                return False
        elif meant is None and name.text in NEED_MORE:
            return False
    return True


def _touched(model: Model, statements: Iterable[s.Node]) -> Iterator[object]:
    """At least every variable that they change."""
    waiting, seen = [*statements], set[object]()
    for part in waiting:
        writing = (x for x in part.walk() if isinstance(x, s.Statement))
        nodes = (x for each in writing if not isinstance(each, WRITE_NOTHING) for x in each.walk())
        for meant in (model.binding(each) for each in nodes if isinstance(each, s.Name)):
            if isinstance(meant, d.Variable):
                yield meant
            elif isinstance(meant, d.Action | d.Routine) and meant.do and meant not in seen:
                seen.add(meant)
                waiting.append(meant.do)
