"""The protocol. Whatever a socket sends is checked here, and at worst earns it an error."""

from __future__ import annotations

import json
import secrets
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from interpreter.diagnostics import IllegalMove, RulesError, printable
from interpreter.game import Options
from interpreter.play import record_files, records
from interpreter.read.tuning import is_tuning
from interpreter.table.languages import Complaint
from interpreter.table.live import SPEEDS, Played, Seat, Setting, Table, in_worker
from interpreter.table.lobby import Lobby
from interpreter.table.screens import Json, Screen

LONGEST_NAME = 24

# The keys of each message. A list or a dict stands for one of any length, with such entries.
_CHOICES = {"variants": [str], "language": str}
SHAPES: dict[str, dict[str, Any]] = {
    "hello": {"host": str, "key": str, "language": str},
    "form": _CHOICES,
    "open": {**_CHOICES, "parameters": {str: str}, "seats": [[str]], "speed": str},
    "move": {"seat": int, "move": str, "stamp": int},
    "pick": {"seat": int, "begun": str},
    "look": {"seat": int},
    "record": {},
    "earlier": {"number": int},
    "again": {},
    "design": {"on": bool},
    "pause": {"on": bool},
    "step": {"forward": bool},
    "jump": {"to": int},
}
DEFAULTS: dict[str, Json] = {"hello": {"language": ""}}


class BadMessage(Exception):
    """No page of ours sends this, so the text is for a programmer, and in English."""


def parse(text: str | bytes) -> Json:
    try:
        message = json.loads(text) if isinstance(text, str) else None
    except (ValueError, RecursionError):
        message = None
    if not isinstance(message, dict):
        raise BadMessage("a message is a JSON object, sent as text")
    kind = message.get("type")
    if not isinstance(kind, str) or kind not in SHAPES:
        raise BadMessage(f"`type` is one of: {', '.join(SHAPES)}")
    shape, message = SHAPES[kind], DEFAULTS.get(kind, {}) | message
    if message.keys() != {"type", *shape}:
        raise BadMessage(f"`{kind}` takes exactly these keys: {', '.join(['type', *shape])}")
    for key, wanted in shape.items():
        if not _fits(message[key], wanted):
            raise BadMessage(f"`{key}` of `{kind}` has a value of the wrong kind")
    return message


def _fits(value: Any, shape: Any) -> bool:
    if isinstance(shape, list):
        return isinstance(value, list) and all(_fits(each, shape[0]) for each in value)
    if isinstance(shape, dict):
        return isinstance(value, dict) and _fits([*value, *value.values()], [str])
    if isinstance(value, str) and any(unicodedata.category(c) == "Cs" for c in value):
        return False  # half a character, which could not be written out again
    return type(value) is shape


class Visitor:
    """One socket. It says `hello` first: with a key to join a table, or without for the form."""

    def __init__(self, lobby: Lobby, send: Callable[[Json], None], accepted: str = "") -> None:
        """`accepted` is the browser's `Accept-Language`."""
        self.lobby, self.screen, self._accepted = lobby, Screen(send), accepted
        self._table: Table | None = None
        self._language = ""  # of the form

    async def receive(self, text: str | bytes) -> None:
        try:
            message = parse(text)
            await getattr(self, f"_{message.pop('type')}")(**message)
        except IllegalMove as refusal:
            self.screen.send({"type": "refused", "text": str(refusal)})
        except Complaint as problem:
            self.screen.send({"type": "error", "text": str(problem), "detail": problem.detail})
        except (BadMessage, RulesError) as problem:
            self.screen.send({"type": "error", "text": str(problem)})

    def _complaint(self, key: str, **values: object) -> Complaint:
        """For what a page may well send, such as a click that has crossed the news."""
        words = self.lobby.words(self._language, self._accepted)
        words = self._table.timeline.words if self._table else words
        return Complaint(words.phrase(key, **values))

    def leave(self) -> None:
        if self.screen in self.lobby.visitors:
            self.lobby.visitors.remove(self.screen)
        if table := self._table:
            self._table = None
            table.leave(self.screen)

    @property
    def table(self) -> Table:
        if self._table is None:
            raise self._complaint("table_gone")
        return self._table

    async def _hello(self, host: str, key: str, language: str) -> None:
        lobby, screen = self.lobby, self.screen
        self.leave()
        screen.host = secrets.compare_digest(host.encode(), lobby.host_key.encode())
        screen.designing = False
        admission = lobby.admit(key)
        screen.send({"type": "hello", "host": screen.host, "seated": admission is not None})
        if admission:
            self._table = admission.table
            self._table.join(screen, admission.seats)
            return
        lobby.visitors.append(screen)
        try:
            await self._form([*lobby.options.variants], language)
        except RulesError:  # an edit has removed the command line's variant
            await self._form([], language)

    def _options(self, variants: list[str], language: str) -> Options:
        chosen = tuple(dict.fromkeys(unicodedata.normalize("NFC", name) for name in variants))
        self._language = self.lobby.words(language, self._accepted).language
        return replace(self.lobby.options, variants=chosen, language=self._language)

    async def _form(self, variants: list[str], language: str) -> None:
        self.screen.send(await self.lobby.form(self._options(variants, language)))

    async def _open(
        self,
        variants: list[str],
        language: str,
        parameters: dict[str, str],
        seats: list[list[str]],
        speed: str,
    ) -> None:
        if speed not in SPEEDS:
            raise BadMessage(f"`speed` is one of: {', '.join(SPEEDS)}")
        if any(len(seat) != 2 for seat in seats):
            raise BadMessage("a seat is who plays, and a name")
        options = self._options(variants, language)
        if any(len(name) > LONGEST_NAME for _, name in seats):
            raise self._complaint("table_name_too_long", count=LONGEST_NAME)
        seated = tuple(Seat(plays, printable(name.strip())) for plays, name in seats)
        tunings = {k: v for k, v in options.parameters.items() if is_tuning(k)}  # not on the form
        options = replace(options, players=len(seats), parameters=tunings | parameters)
        key = await self.lobby.open(Setting(options, seated, speed))
        self.screen.send({"type": "opened", "key": key})

    async def _move(self, seat: int, move: str, stamp: int) -> None:
        self.table.move(self.screen, seat, move, stamp)

    async def _pick(self, seat: int, begun: str) -> None:
        """Says how a subset that is being put together can go on."""
        table = self.table
        if seat not in self.screen.seats:
            raise self._complaint("table_not_your_seat")
        moves = table.timeline.openings(seat, begun)
        self.screen.send({"type": "picks", "seat": seat, "begun": begun, "moves": moves})

    async def _look(self, seat: int) -> None:
        table = self.table
        if seat not in self.screen.seats:
            raise self._complaint("table_not_your_seat")
        self.screen.focus = seat
        table.refresh()

    async def _record(self) -> None:
        if not self.table.timeline.state.over:
            raise self._complaint("table_not_over")
        await self._send_record(self.table.played())

    async def _earlier(self, number: int) -> None:
        if number not in self.table.earlier:
            raise self._complaint("table_no_earlier")
        await self._send_record(self.table.earlier[number])

    async def _send_record(self, played: Played) -> None:
        record = await in_worker(lambda: records.make(played.game, played.moves, played.seating))
        self.screen.send({"type": "record", "text": record_files.to_json(record)})

    async def _again(self) -> None:
        table = self.table
        if table.recorded or not table.timeline.state.over:
            raise self._complaint("table_not_over")
        table.ask_for_another(self.screen, self.lobby.next_seed)

    def _steered(self) -> Table:
        if not (self.table.recorded or self.screen.host):
            raise self._complaint("table_host_only")
        return self.table

    async def _design(self, on: bool) -> None:
        table = self._steered()
        self.screen.designing = on
        table.refresh()

    async def _pause(self, on: bool) -> None:
        goes_on = self.table.cut and not on  # which is not the host's choice alone
        (self.table if goes_on else self._steered()).pause(on)

    async def _step(self, forward: bool) -> None:
        self._steered().wind("forward" if forward else "back")

    async def _jump(self, to: int) -> None:
        self._steered().wind(to)
