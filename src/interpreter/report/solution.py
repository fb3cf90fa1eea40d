"""The report of an exact solution."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from interpreter.analysis.solve import Solution
from interpreter.engine import CHANCE
from interpreter.game import Game
from interpreter.program.machine import Draw
from interpreter.report import numbers
from interpreter.report.blocks import Block, Document, Heading, Paragraph, Tabular
from interpreter.report.moves import line_of_play
from interpreter.report.sentences import paragraph, say, typed
from interpreter.wording import Words

LONGEST_FRACTION = 48  # characters in a table
LONGEST_SPOKEN = 15  # and in a sentence
PLACES = 4


class _Outcome(NamedTuple):
    kind: str  # the end of its phrases' keys
    chance: Fraction
    seat: int = 1


def solution(game: Game, found: Solution) -> Document:
    words = game.words
    if found.line is None:
        aim = "random"
    else:
        aim = "opposed" if game.players > 1 else game.program.best or "win"
    setting = [say(words, "solved", positions=found.positions), say(words, f"aim_{aim}")]
    blocks = [*_blocks(game, found)]
    return Document(game.name, blocks, _answer(game, found), paragraph(setting), words=words)


def _outcomes(game: Game, found: Solution) -> list[_Outcome]:
    wins = [_Outcome("wins", share, seat) for seat, share in enumerate(found.wins, 1)]
    lost = "all_lose" if game.players > 1 else "loses"
    others = ("draw", found.draws), (lost, found.lost), ("endless", found.endless)
    return [*wins, *(_Outcome(kind, share) for kind, share in others if share)]


def _blocks(game: Game, found: Solution) -> Iterator[Block]:
    words, means = game.words, []
    shares = [
        (say(words, f"label_{x.kind}", seat=x.seat), x.chance) for x in _outcomes(game, found)
    ]
    # Between opponents, best play is after the win, and does not settle the scores.
    if game.program.best and (found.line is None or game.players == 1):
        means += [(say(words, "average_score", seat=n), x) for n, x in enumerate(found.scores, 1)]
    if found.moves is not None:
        drawn = any(isinstance(block.exit, Draw) for block in game.program.blocks)
        means.append((say(words, "average_steps" if drawn else "average_moves"), found.moves))
    rows = [(label, _exact(words, share), _percent(words, share)) for label, share in shares]
    rows += [(label, _exact(words, mean), _decimal(words, mean)) for label, mean in means]
    yield Heading(say(words, "exact_values"))
    yield Tabular(["", say(words, "exactly"), say(words, "about")], rows, "lrr")
    if sum(share for _, share in shares) > 1:
        yield Paragraph(say(words, "shared_wins_count"), quiet=True)
    if any(len(str(value)) > LONGEST_FRACTION for _, value in (*shares, *means)):
        yield Paragraph(say(words, "json_has_fractions", option=typed("--json")), quiet=True)
    if found.line is not None:
        yield Heading(say(words, "best_line"))
        if found.line:
            yield line_of_play(game, [move.text for _, move in found.line])
        yield Paragraph(found.ending or say(words, "and_so_on"))
        if any(actor == CHANCE for actor, _ in found.line):
            yield Paragraph(say(words, "likeliest_draws"), quiet=True)


def _answer(game: Game, found: Solution) -> str:
    words, outcomes = game.words, _outcomes(game, found)
    play = "random" if found.line is None else "best"
    if game.players == 1 and game.program.best and not found.endless:
        score = _with_fraction(words, _decimal(words, found.scores[0]), found.scores[0])
        return say(words, "solved_score", play=play, score=score)
    if all(wins == 1 for wins in found.wins) and game.players > 1:
        return say(words, "solved_shared", play=play)
    if all(each.chance in (0, 1) for each in outcomes):
        certain = (each for each in outcomes if each.chance)
        return paragraph(say(words, f"always_{x.kind}", play=play, seat=x.seat) for x in certain)
    first, *rest = (_with_fraction(words, _percent(words, x.chance), x.chance) for x in outcomes)
    others = zip(outcomes[1:], rest, strict=True)
    said = [say(words, f"share_{x.kind}", seat=x.seat, share=share) for x, share in others]
    return paragraph([say(words, "solved_first_seat", play=play, share=first), *said])


def _with_fraction(words: Words, about: str, value: Fraction) -> str:
    is_short = value.denominator > 1 and len(str(value)) <= LONGEST_SPOKEN
    return say(words, "with_fraction", number=about, fraction=str(value)) if is_short else about


def _exact(words: Words, value: Fraction) -> str:
    if len(str(value)) <= LONGEST_FRACTION:
        return str(value)
    return say(words, "long_fraction", digits=len(str(value.denominator)))


def _decimal(words: Words, value: Fraction) -> str:
    return numbers.short(words, float(value), PLACES)


def _percent(words: Words, share: Fraction) -> str:
    """Never rounded to never or always."""
    rounded, step = round(100 * share, PLACES), Fraction(1, 10**PLACES)
    if share.denominator > 1 and rounded in (0, 100):
        key, bound = ("almost_always", 100 - step) if rounded else ("almost_never", step)
        return say(words, key, number=_decimal(words, bound))
    return say(words, "percent", number=_decimal(words, 100 * share))
