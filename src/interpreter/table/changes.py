"""What to do when a correct edit no longer allows the choices that a table was opened with."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from interpreter.diagnostics import OptionError, RulesError
from interpreter.game import Game, Options
from interpreter.play.lineup import HUMAN
from interpreter.read import RuleFile
from interpreter.table import form
from interpreter.table.languages import bot_label
from interpreter.table.live import Seat, Setting


class Adapted(NamedTuple):
    """The nearest choices that the rules allow. `kept` has the seats that stay."""

    setting: Setting
    kept: list[int]
    said: list[str]  # a sentence for each difference


def adapted(old: Game, setting: Setting, rules: RuleFile) -> Adapted:
    """Raises `Complaint` if the rules do not load whatever is chosen."""
    words, options = old.words, setting.options
    gone = [name for name in options.variants if name not in rules.variants]
    said = [words.phrase("table_variant_gone", name=words.noun(name)) for name in gone]
    options = replace(options, variants=tuple(v for v in options.variants if v not in gone))
    new = form.with_defaults(rules, options, words)
    seats, kept = _seats(old, new, setting.seats, said)
    options = replace(options, players=len(seats))
    options = replace(options, parameters=_parameters(old, new, options, said))
    return Adapted(replace(setting, options=options, seats=seats), kept, said)


def _seats(
    old: Game, new: Game, seats: tuple[Seat, ...], said: list[str]
) -> tuple[tuple[Seat, ...], list[int]]:
    """Bots leave before people do, and the last seats first."""
    words, low, high = new.words, new.player_counts[0], new.player_counts[-1]
    kept = sorted(sorted(range(len(seats)), key=lambda seat: seats[seat].bot != HUMAN)[:high])
    if not low <= len(seats) <= high:
        if low == high:
            said.append(words.phrase("table_players_now_exactly", count=low))
        else:
            said.append(words.phrase("table_players_now_range", low=low, high=high))
    if leaving := [seats[n].name or words.player(n) for n in range(len(seats)) if n not in kept]:
        said.append(words.phrase("table_seats_go", players=words.listing(leaving)))
    if added := max(0, low - len(seats)):
        said.append(words.phrase("table_seats_come", count=added))
    staying = [seats[number] for number in kept]
    for gone in (name for name in old.model.bots if name not in new.model.bots):
        for number, seat in enumerate(staying):
            if seat.plays.partition(":")[0] == gone:
                staying[number] = seat._replace(plays=new.default_bot)
                labels = {"old": bot_label(words, gone), "new": bot_label(words, new.default_bot)}
                if (sentence := words.phrase("table_bot_gone", **labels)) not in said:
                    said.append(sentence)
    return (*staying, *[Seat(new.default_bot)] * added), kept


def _parameters(old: Game, new: Game, options: Options, said: list[str]) -> dict[str, str]:
    """Where one parameter has gone and one has come, it is taken to have been renamed."""
    gone = [name for name in old.parameters if name not in new.parameters]
    come = [name for name in new.parameters if name not in old.parameters]
    renamed = dict(zip(gone, come, strict=True)) if len(gone) == len(come) == 1 else {}
    values: dict[str, str] = {}

    def fits(name: str, value: str) -> bool:
        with suppress(RulesError):  # a later value may be what makes the rules whole again
            try:
                Game(new.rules, replace(options, parameters=values | {name: value}))
            except OptionError:
                return False
        return True

    phrase = new.words.phrase
    for name, value in options.parameters.items():
        word, now = (
            old.words.noun(name) if name in old.parameters else name,
            renamed.get(name, name),
        )
        if fits(now, value):
            values[now] = value
            if now != name:
                said.append(phrase("table_parameter_renamed", old=word, new=new.words.noun(now)))
        elif name in gone:
            said.append(phrase("table_parameter_gone", name=word))
        else:
            said.append(phrase("table_value_gone", name=word, value=value[: form.QUOTED]))
    return values
