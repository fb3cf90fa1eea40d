"""Writes each change of a table to its file, and reads the files of an earlier run."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from interpreter.engine import Move
from interpreter.limits import Limits
from interpreter.play import record_files
from interpreter.play.records import Record, RecordError, Seating
from interpreter.table import journal
from interpreter.table.live import HERE, LINK, Cut, Played, Progress, Seat, Setting, Table
from interpreter.table.screens import Json
from interpreter.table.shelf import DAMAGED, LARGEST_FILE, Shelf
from interpreter.wording import Phrases

NAME_LENGTH = 8  # a table's keys begin with the name of its file
SLACK = 2**20  # bytes of later lines, after which the file is written afresh
EARLIER_BYTES = LARGEST_FILE // 2


class Saved(NamedTuple):
    key: str
    links: dict[int, str]
    setting: Setting
    rules: Record
    recorded: bool
    progress: Progress
    earlier: dict[int, Played]


class Resting(NamedTuple):
    """A saved table that nobody has come back to yet."""

    keys: tuple[str, ...]  # the owner's first
    is_over: bool
    used: float  # by the monotonic clock


class Store:
    """No trouble with the disk stops a game. It is told to `warn`."""

    def __init__(
        self, shelf: Shelf, limits: Limits, words: Phrases, warn: Callable[[str], None]
    ) -> None:
        self.shelf, self._limits, self._words, self._warn = shelf, limits, words, warn
        self._failing: set[str] = set()
        self.resting: dict[str, Resting] = {}
        for name in shelf.names():
            if saved := self.read(name, is_first=True):
                used = time.monotonic()
                with suppress(OSError):
                    used -= time.time() - shelf.path(name).stat().st_mtime
                is_over = saved.progress.is_over or saved.recorded
                self.resting[name] = Resting((saved.key, *saved.links.values()), is_over, used)

    def read(self, name: str, is_first: bool = False) -> Saved | None:
        file, phrase = str(self.shelf.path(name)), self._words.phrase
        try:
            table, is_cut_short = journal.read(self.shelf.read(name))
            saved = _saved(table, name, self._limits)
        except journal.TooNew:
            self._warn(phrase("serve_table_too_new", file=file))
        except OSError as problem:
            self.skip(name, problem.strerror or "")
        except (journal.Damaged, RecordError) as problem:
            with suppress(OSError):
                self.shelf.set_aside(name)
            self._warn(phrase("serve_table_damaged", file=str(self.shelf.path(name, DAMAGED))))
            self._warn(f"    {problem}")
        else:
            if is_cut_short and is_first:
                self._warn(phrase("serve_table_cut_short", file=file))
            return saved
        return None

    def unfinished(self) -> list[str]:
        """The owners' keys, from the table that was played last."""
        latest = sorted(self.resting.values(), key=lambda each: -each.used)
        return [each.keys[0] for each in latest if not each.is_over]

    def remember(self, port: int) -> None:
        try:
            self.shelf.remember(port)
        except OSError as problem:
            self._warn(unsaved(self._words, problem))

    def skip(self, name: str, reason: str) -> None:
        said = self._words.phrase("serve_table_unopened", file=str(self.shelf.path(name)))
        self._warn(f"{said}\n    {reason}")

    def forget(self, name: str) -> None:
        self.resting.pop(name, None)
        with suppress(OSError):
            self.shelf.remove(name)

    def keeper(self, table: Table) -> Callable[[], None]:
        """Gives the function that saves the table as it then stands."""
        file = _File(self.shelf, table)

        def keep() -> None:
            try:
                file.update()
            except OSError as problem:
                if not self._failing:
                    self._warn(unsaved(self._words, problem))
                self._failing.add(file.name)
            else:
                self._failing.discard(file.name)

        return keep


def unsaved(words: Phrases, problem: OSError | RuntimeError) -> str:
    return f"{words.phrase('serve_unsaved', variable='RULESRUN_DATA')}\n    {problem}"


class _File:
    """Knows what the file says, so as to add only the difference."""

    def __init__(self, shelf: Shelf, table: Table) -> None:
        self.name, self._shelf, self._table = table.key[:NAME_LENGTH], shelf, table
        self._timeline: object = None  # a new game, new rules or new seats each bring a new one
        self._moves: Sequence[Move | str] = ()
        self._standing: Json = {}
        self._added = 0

    def update(self) -> None:
        table, progress = self._table, self._table.progress()
        standing, known, self._timeline = _standing(progress), self._timeline, None
        is_saved = False
        if known is table.timeline and self._added < SLACK:
            with suppress(OSError):  # it may have been deleted to make room
                self._add(progress.moves, standing)
                is_saved = True
        if not is_saved:
            whole = _fixed(table) | standing | {"moves": [*map(str, progress.moves)]}
            self._shelf.write(self.name, journal.line(whole))
            self._added = 0
        self._timeline, self._moves, self._standing = table.timeline, progress.moves, standing

    def _add(self, moves: Sequence[Move | str], standing: Json) -> None:
        entry = {key: value for key, value in standing.items() if self._standing[key] != value}
        if moves[: (keep := len(self._moves))] != self._moves:
            pairs = enumerate(zip(moves, self._moves, strict=False))
            keep = next((n for n, (a, b) in pairs if str(a) != str(b)), min(keep, len(moves)))
        if keep < len(self._moves):
            entry["keep"] = keep
        if moves[keep:]:
            entry["moves"] = [*map(str, moves[keep:])]
        if entry:
            self._shelf.append(self.name, line := journal.line(entry))
            self._added += len(line)


def _standing(progress: Progress) -> Json:
    return {
        "done": progress.done,
        "over": progress.is_over,
        "paused": progress.paused,
        "paused_by_host": progress.paused_by_host,
        "cut": progress.cut and progress.cut._asdict(),
        "ready": sorted(progress.ready),
        "sealed": {str(seat): move for seat, move in progress.sealed.items()},
    }


def _fixed(table: Table) -> Json:
    """Games with the same rules and options share one entry of `rules`."""
    rules, earlier, room = [_text(table.prepared.rules)], list[Json](), EARLIER_BYTES
    for number, played in reversed(table.earlier.items()):
        text, moves = _text(played.rules), "\n".join(played.moves)
        if (room := room - len(moves) - (0 if text in rules else 2 * len(text))) < 0:
            break
        if text not in rules:
            rules.append(text)
        seats, seed, game, names = played.seating
        about = {"number": number, "outcome": played.outcome, "rules": rules.index(text)}
        seating = {"seats": seats, "names": names, "seed": str(seed), "game": game}
        earlier.insert(0, about | seating | {"played": moves})
    return {
        "table": journal.VERSION,
        "key": table.key,
        "seats": [
            {"plays": seat.plays, "name": seat.name, "key": table.links.get(number, "")}
            for number, seat in enumerate(table.setting.seats)
        ],
        "speed": table.setting.speed,
        "recorded": table.recorded,
        "seed": str(table.seed[0]),
        "game": table.seed[1],
        "rules": rules,
        "earlier": earlier,
    }


def _text(rules: Record) -> str:
    return record_files.to_json(rules)


@lru_cache(16)  # most tables have the same
def _record(text: str, limits: Limits) -> Record:
    return record_files.from_json(text, "its rules", limits)


def _saved(table: Json, name: str, limits: Limits) -> Saved:
    rules = [_record(text, limits) for text in table["rules"]]
    seats = tuple(Seat(each["plays"], each["name"]) for each in table["seats"])
    links = {n: each["key"] for n, each in enumerate(table["seats"]) if each["plays"] == LINK}
    if not all(key.startswith(name) for key in (table["key"], *links.values())):
        raise journal.Damaged("its keys are another table's")
    if len(seats) != rules[0].options.players:
        raise journal.Damaged("its seats do not match its rules")
    if any(each["rules"] >= len(rules) for each in table["earlier"]):
        raise journal.Damaged("an earlier game has no rules")
    if table["recorded"] and any(seat.plays != HERE for seat in seats):
        raise journal.Damaged("somebody plays at a record")
    earlier = {
        each["number"]: Played(
            rules[each["rules"]],
            tuple(each["played"].splitlines()),
            Seating(tuple(each["seats"]), int(each["seed"]), each["game"], tuple(each["names"])),
            each["outcome"],
        )
        for each in table["earlier"]
    }
    progress = Progress(
        (int(table["seed"]), table["game"]),
        table["moves"],
        table["done"],
        table["over"],
        table["paused"],
        table["paused_by_host"],
        table["cut"] and Cut(table["cut"]["moves"], table["cut"]["paused"]),
        frozenset(table["ready"]),
        {int(seat): move for seat, move in table["sealed"].items()},
    )
    setting = Setting(replace(rules[0].options, limits=limits, inherit=True), seats, table["speed"])
    return Saved(table["key"], links, setting, rules[0], table["recorded"], progress, earlier)
