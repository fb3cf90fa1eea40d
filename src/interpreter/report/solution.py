"""The report of an exact solution."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction

from interpreter.analysis.solve import Solution
from interpreter.engine import CHANCE
from interpreter.game import Game
from interpreter.program.machine import Draw
from interpreter.report.blocks import Block, Document, Heading, Paragraph, Tabular
from interpreter.report.sentences import listing, say
from interpreter.wording import ENGLISH

LONGEST_FRACTION = 48  # characters in a table
LONGEST_SPOKEN = 15  # and in a sentence


def solution(game: Game, found: Solution) -> Document:
    if found.line is None:
        aim = "none"
    else:
        aim = "opposed" if game.players > 1 else game.program.best or "win"
    setting = say("solved", positions=found.positions, aim=aim)
    return Document(game.name, [*_blocks(game, found)], _answer(game, found), setting)


def _outcomes(game: Game, found: Solution, draw: str) -> list[tuple[str, Fraction]]:
    wins = [(say("label_wins", seat=seat), share) for seat, share in enumerate(found.wins, 1)]
    lost = "all_lose" if game.players > 1 else "seat_1_loses"
    others = (draw, found.draws), (lost, found.lost), ("never_ends", found.endless)
    return [*wins, *((say(key), share) for key, share in others if share)]


def _blocks(game: Game, found: Solution) -> Iterator[Block]:
    outcomes, means = _outcomes(game, found, "a_draw"), []
    # Between opponents, best play is after the win, and does not settle the scores.
    if game.program.best and (found.line is None or game.players == 1):
        means += [(say("average_score", seat=seat), s) for seat, s in enumerate(found.scores, 1)]
    if found.moves is not None:
        drawn = any(isinstance(block.exit, Draw) for block in game.program.blocks)
        means.append((say("average_moves", drawn=drawn), found.moves))
    rows = [(label, _exact(share), _percent(share)) for label, share in outcomes]
    rows += [(label, _exact(mean), _decimal(mean)) for label, mean in means]
    yield Heading(say("exact_values"))
    yield Tabular(["", say("exactly"), say("about")], rows, "lrr")
    if sum(share for _, share in outcomes) > 1:
        yield Paragraph(say("shared_wins_count"), quiet=True)
    if any(len(str(value)) > LONGEST_FRACTION for _, value in (*outcomes, *means)):
        yield Paragraph(say("json_has_fractions"), quiet=True)
    if found.line is not None:
        yield Heading(say("best_line"))
        if found.line:
            yield moves_table(found.line)
        yield Paragraph(found.ending or say("and_so_on"))
        if any(actor == CHANCE for actor, _ in found.line):
            yield Paragraph(say("likeliest_draws"), quiet=True)


def moves_table(line: Sequence[tuple[int | None, object]]) -> Tabular:
    """Moves with their actors. Draws that follow each other share a row."""
    rows: list[list[str]] = []
    for number, (actor, move) in enumerate(line, 1):
        kind, _, outcome = str(move).partition(" ")
        drawn = outcome if kind == "chance" else say("is_quickest", who=move)
        if actor is not None and actor != CHANCE:
            rows.append([str(number), say("seat", seat=actor + 1), str(move)])
        elif rows and rows[-1][1] == say("chance"):
            rows[-1][2] += f", {drawn}"
        else:
            rows.append([str(number), say("chance"), drawn])
    return Tabular(["", "", ""], rows, "rll")


def _answer(game: Game, found: Solution) -> str:
    best, outcomes = found.line is not None, _outcomes(game, found, "is_a_draw")
    if game.players == 1 and game.program.best and not found.endless:
        score = found.scores[0]
        return say("solved_score", best=best, score=_with_fraction(_decimal(score), score))
    if all(wins == 1 for wins in found.wins) and game.players > 1:
        return say("solved_shared", best=best)
    if all(share in (0, 1) for _, share in outcomes):
        parts = [label for label, share in outcomes if share]
    else:
        parts = [
            say("outcome_share", label=label, share=_with_fraction(_percent(p), p), first=i == 0)
            for i, (label, p) in enumerate(outcomes)
        ]
    return say("solved_outcomes", best=best, outcomes=listing(parts))


def _with_fraction(about: str, value: Fraction) -> str:
    is_short = value.denominator > 1 and len(str(value)) <= LONGEST_SPOKEN
    return f"{about} ({value})" if is_short else about


def _exact(value: Fraction) -> str:
    if len(str(value)) <= LONGEST_FRACTION:
        return str(value)
    return say("long_fraction", digits=len(str(value.denominator)))


def _decimal(value: Fraction) -> str:
    return ENGLISH.number(float(value), 4).rstrip("0").rstrip(".")


def _percent(share: Fraction) -> str:
    """Never rounded to never or always."""
    written = _decimal(100 * share)
    if share.denominator > 1 and written in ("0", "100"):
        return say("almost_never" if written == "0" else "almost_always")
    return say("percent", n=written)
