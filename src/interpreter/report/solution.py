"""The report of an exact solution."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from interpreter.analysis.solve import Solution
from interpreter.engine import CHANCE
from interpreter.game import Game
from interpreter.program.machine import Draw
from interpreter.report import numbers
from interpreter.report.blocks import Block, Document, Heading, Paragraph, Tabular

LONGEST_FRACTION = 48  # characters


def solution(game: Game, found: Solution) -> Document:
    outcomes = [(f"seat {seat + 1} wins", wins) for seat, wins in enumerate(found.wins)]
    lost = "all lose" if game.players > 1 else "seat 1 loses"
    others = ("a draw", found.draws), (lost, found.lost), ("it never ends", found.endless)
    outcomes += [(label, share) for label, share in others if share]
    # Between opponents, best play is after the win, and does not settle the scores.
    scored = "result" in game.document and (found.line is None or game.players == 1)
    means = [(f"score of seat {seat + 1}", s) for seat, s in enumerate(found.scores) if scored]
    drawn = any(isinstance(block.exit, Draw) for block in game.program.blocks)
    means += [] if found.moves is None else [("moves" + ", chance included" * drawn, found.moves)]
    rows = [(label, _exact(share), _percent(share)) for label, share in outcomes]
    rows += [(f"average {label}", _exact(mean), _decimal(mean)) for label, mean in means]
    blocks: list[Block] = [Heading("Exact values"), Tabular(["", "exactly", "about"], rows, "lrr")]
    if sum(share for _, share in outcomes) > 1:
        blocks.append(Paragraph("A shared win counts for each winner.", quiet=True))
    if any(len(str(value)) > LONGEST_FRACTION for _, value in (*outcomes, *means)):
        blocks.append(Paragraph("--json gives the long fractions in full.", quiet=True))
    if found.line is not None:
        blocks += [Heading("A best line"), *([moves_table(found.line)] if found.line else [])]
        blocks.append(Paragraph(found.ending or "And so on."))
        if any(actor == CHANCE for actor, _ in found.line):
            blocks.append(Paragraph("Each draw here is one of the likeliest.", quiet=True))
    how = "each legal move is equally likely" if found.line is None else _aim(game)
    setting = f"Worked out over all {numbers.counted(found.positions, 'position')}; {how}."
    return Document(game.name, blocks, _answer(game, found, outcomes), setting)


def moves_table(line: Sequence[tuple[int | None, object]]) -> Tabular:
    """Moves with their actors. Draws that follow each other share a row."""
    rows: list[list[str]] = []
    for number, (actor, move) in enumerate(line, 1):
        kind, _, outcome = str(move).partition(" ")
        drawn = outcome if kind == "chance" else f"{move} is quickest"
        if actor is not None and actor != CHANCE:
            rows.append([str(number), f"seat {actor + 1}", str(move)])
        elif rows and rows[-1][1] == "chance":
            rows[-1][2] += f", {drawn}"
        else:
            rows.append([str(number), "chance", drawn])
    return Tabular(["", "", ""], rows, "rll")


def _aim(game: Game) -> str:
    if game.players > 1:
        return "each player plays to win, or failing that not to lose"
    if "result" not in game.document:
        return "the player plays to win"
    return f"the player plays for the {game.document.map('result').string('best', 'highest')} score"


def _answer(game: Game, found: Solution, outcomes: list[tuple[str, Fraction]]) -> str:
    play = "With random play" if found.line is None else "With best play"
    if game.players == 1 and "result" in game.document and not found.endless:
        return f"{play}, the average score is {_with_fraction(found.scores[0], False)}."
    if all(wins == 1 for wins in found.wins) and game.players > 1:
        return f"{play}, the players always share the win."
    said = {"a draw": "it is a draw"}
    if all(share in (0, 1) for _, share in outcomes):
        certain = [said.get(label, label) for label, share in outcomes if share]
        return f"{play}, {numbers.listing(certain)}."
    shares = [f"{said.get(label, label)} in {_with_fraction(s, True)}" for label, s in outcomes]
    return f"{play}, {numbers.listing([f'{shares[0]} of the games', *shares[1:]])}."


def _with_fraction(value: Fraction, share: bool) -> str:
    about = _percent(value) if share else _decimal(value)
    return f"{about} ({value})" if value.denominator > 1 and len(str(value)) <= 15 else about


def _exact(value: Fraction) -> str:
    if len(str(value)) <= LONGEST_FRACTION:
        return str(value)
    return f"a fraction of {len(str(value.denominator)):,} digits"


def _decimal(value: Fraction) -> str:
    return f"{float(value):,.4f}".rstrip("0").rstrip(".")


def _percent(share: Fraction) -> str:
    """Never rounded to never or always."""
    written = _decimal(100 * share)
    if share.denominator > 1 and written in ("0", "100"):
        return "under 0.0001%" if written == "0" else "over 99.9999%"
    return f"{written}%"
