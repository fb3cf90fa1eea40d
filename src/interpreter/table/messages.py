"""The protocol. Whatever a socket sends is checked here, and at worst earns it an error."""

from __future__ import annotations

import asyncio
import json
import secrets
import unicodedata
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial

from interpreter.diagnostics import IllegalMove, RulesError, printable
from interpreter.game import Options
from interpreter.play import record_files, records
from interpreter.read.schemas import checker_of
from interpreter.read.tuning import is_tuning
from interpreter.table.invitations import LONGEST_LINK, qr_code
from interpreter.table.languages import Complaint
from interpreter.table.live import Played, Seat, Setting, Table
from interpreter.table.lobby import Lobby
from interpreter.table.pacing import SPEEDS
from interpreter.table.saving import NAME_LENGTH
from interpreter.table.screens import Json, Screen
from interpreter.table.teaching import why_not
from interpreter.table.threads import apart, loading

LONGEST_NAME = 24
MOST_UNANSWERED = 20  # messages of one socket that wait for a busy table

_TEXT, _NUMBER, _FLAG = {"type": "string"}, {"type": "integer"}, {"type": "boolean"}
_TEXTS = {"type": "array", "items": _TEXT}
_CHOICES = {"variants": _TEXTS, "language": _TEXT}
# The schemas of each message's keys, all of which it must have.
AT_THE_DOOR: dict[str, Json] = {
    "beat": {},
    "hello": {"host": _TEXT, "key": _TEXT, "language": _TEXT},
    "form": _CHOICES,
    "open": {
        **_CHOICES,
        "parameters": {"type": "object", "additionalProperties": _TEXT},
        "seats": {"type": "array", "items": {**_TEXTS, "minItems": 2, "maxItems": 2}},
        "speed": {"enum": [*SPEEDS]},
    },
    "record": {},
    "earlier": {"number": _NUMBER},
}
AT_A_TABLE: dict[str, Json] = {
    "move": {"seat": _NUMBER, "move": _TEXT, "stamp": _NUMBER},
    "pick": {"seat": _NUMBER, "begun": _TEXT},
    "why": {"seat": _NUMBER, "begun": _TEXT},
    "code": {"link": _TEXT},
    "look": {"seat": _NUMBER},
    "again": {},
    "accept": {},
    "design": {"on": _FLAG},
    "pause": {"on": _FLAG},
    "step": {"forward": _FLAG},
    "jump": {"to": _NUMBER},
}
DEFAULTS: dict[str, Json] = {"hello": {"language": ""}}
_CHECKERS = {
    kind: checker_of({"properties": keys, "required": [*keys], "additionalProperties": False})
    for kind, keys in (AT_THE_DOOR | AT_A_TABLE).items()
}


class BadMessage(Exception):
    """No page of ours sends this, so the text is for a programmer, and in English."""


@lru_cache(256)  # in a race, the same few come again and again
def parse(text: str | bytes) -> tuple[str, Json]:
    try:
        message = json.loads(text) if isinstance(text, str) else None
        json.dumps(message, ensure_ascii=False).encode()  # half a character could not be saved
    except (ValueError, RecursionError):
        message = None
    if not isinstance(message, dict):
        raise BadMessage("a message is a JSON object, sent as text")
    if not isinstance(kind := message.pop("type", None), str) or kind not in _CHECKERS:
        raise BadMessage(f"`type` is one of: {', '.join(_CHECKERS)}")
    message = DEFAULTS.get(kind, {}) | message
    if mistake := _CHECKERS[kind](message):
        raise BadMessage(f"in `{kind}`, {mistake}")
    return kind, message


def _answer(problem: Exception) -> Json:
    if isinstance(problem, Complaint):
        return {"type": "error", "text": str(problem), "detail": problem.detail}
    return {
        "type": "refused" if isinstance(problem, IllegalMove) else "error",
        "text": str(problem),
    }


class Visitor:
    """One socket. It says `hello` first: with a key to join a table, or without for the form."""

    def __init__(self, lobby: Lobby, send: Callable[[Json], None], accepted: str = "") -> None:
        """`send` is called from any thread. `accepted` is the browser's `Accept-Language`."""
        self.lobby, self._send, self._accepted = lobby, send, accepted
        self.screen = Screen(send)
        self.has_pulse = False  # it has asked for beats, and will answer them
        self._sitter: Sitter | None = None
        self._unanswered: deque[asyncio.Future[None]] = deque(maxlen=MOST_UNANSWERED)
        self._language = ""  # of the form

    async def receive(self, text: str | bytes) -> None:
        """Does not wait for a busy table, so that the person is free to leave it."""
        screen = self.screen
        try:
            kind, values = parse(text)
            if kind in AT_THE_DOOR:
                return await getattr(self, f"_{kind}")(**values)  # type: ignore[no-any-return]
            while self._unanswered and self._unanswered[0].done():
                self._unanswered.popleft()
            if len(self._unanswered) == MOST_UNANSWERED:
                await self._unanswered[0]
            job = partial(self.sitter.receive, kind, values)
            self._unanswered.append(self.sitter.table.do(job))
        except (BadMessage, IllegalMove, RulesError) as problem:
            screen.send(_answer(problem))

    def _complaint(self, key: str, **values: object) -> Complaint:
        """For what a page may well send, such as a click that has crossed the news."""
        return Complaint(self.lobby.words(self._language, self._accepted).phrase(key, **values))

    def leave(self) -> None:
        """The table may be busy, and must not write to this socket when it comes round."""
        screen, self.screen = self.screen, Screen(self._send)
        screen.send = lambda message: None
        if screen in self.lobby.visitors:
            self.lobby.visitors.remove(screen)
        if sitter := self._sitter:
            self._sitter = None
            sitter.table.do(partial(sitter.table.leave, screen))

    def stall(self, is_stalled: bool) -> None:
        if self._sitter and self.screen.stalled != is_stalled:
            self.screen.stalled = is_stalled
            self._sitter.table.do(self._sitter.table.refresh)

    @property
    def sitter(self) -> Sitter:
        if self._sitter is None:
            raise self._complaint("table_gone")
        return self._sitter

    async def _beat(self) -> None:
        self.has_pulse = True

    async def _hello(self, host: str, key: str, language: str) -> None:
        self.leave()
        lobby, screen = self.lobby, self.screen
        await lobby.wake(key)
        table = lobby.admit(key)
        # A guest's link is the guest's view, even in the host's own browser.
        is_host = secrets.compare_digest(host.encode(), lobby.host_key.encode())
        screen.key, screen.host = key, is_host and (table is None or key == table.key)
        lost = bool(lobby.store and not table and lobby.store.shelf.was_damaged(key[:NAME_LENGTH]))
        screen.send({"type": "hello", "host": screen.host, "seated": bool(table), "lost": lost})
        if table:
            self._sitter = Sitter(lobby, table, screen)
            table.do(partial(table.join, screen))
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
        options = self._options(variants, language)
        if any(len(name) > LONGEST_NAME for _, name in seats):
            raise self._complaint("table_name_too_long", count=LONGEST_NAME)
        seated = tuple(Seat(plays, printable(name.strip())) for plays, name in seats)
        tunings = {k: v for k, v in options.parameters.items() if is_tuning(k)}  # not on the form
        options = replace(options, players=len(seats), parameters=tunings | parameters)
        key = await self.lobby.open(Setting(options, seated, speed))
        self.screen.send({"type": "opened", "key": key})

    async def _record(self) -> None:
        await self._send_record(await self.sitter.table.do(self.sitter.ended))

    async def _earlier(self, number: int) -> None:
        if (played := self.sitter.table.earlier.get(number)) is None:
            raise self.sitter.complaint("table_no_earlier")
        await self._send_record(played)

    async def _send_record(self, played: Played) -> None:
        game = await loading(lambda: played.rules.game(self.lobby.options.limits))
        record = await apart(lambda: records.make(game, played.moves, played.seating))
        self.screen.send({"type": "record", "text": record_files.to_json(record)})


class Sitter:
    """What a screen asks of its table. Each method is one of the table's jobs."""

    def __init__(self, lobby: Lobby, table: Table, screen: Screen) -> None:
        self.table, self._screen, self._next_seed = table, screen, lobby.next_seed

    def receive(self, kind: str, values: Json) -> None:
        try:
            getattr(self, f"_{kind}")(**values)
        except (BadMessage, IllegalMove, RulesError) as problem:
            self._screen.send(_answer(problem))

    def complaint(self, key: str) -> Complaint:
        return Complaint(self.table.timeline.words.phrase(key))

    def ended(self) -> Played:
        if not self.table.timeline.state.over:
            raise self.complaint("table_not_over")
        return self.table.played()

    def _own(self, seat: int) -> int:
        if seat not in self._screen.seats:
            raise self.complaint("table_not_your_seat")
        return seat

    def _move(self, seat: int, move: str, stamp: int) -> None:
        self.table.move(self._screen, seat, move, stamp)

    def _pick(self, seat: int, begun: str) -> None:
        """Says how a subset that is being put together can go on."""
        moves = self.table.timeline.openings(self._own(seat), begun)
        self._screen.send({"type": "picks", "seat": seat, "begun": begun, "moves": moves})

    def _why(self, seat: int, begun: str) -> None:
        """Says what is wrong with a click, and never makes a move."""
        raise IllegalMove(why_not(self.table.timeline, self._own(seat), begun))

    def _code(self, link: str) -> None:
        """Only the page knows by which address it has reached the server."""
        if len(link) > LONGEST_LINK:
            raise BadMessage(f"`link` has at most {LONGEST_LINK} characters")
        self._screen.send({"type": "code", "link": link, "rows": qr_code(link)})

    def _look(self, seat: int) -> None:
        self._screen.focus = self._own(seat)
        self.table.refresh()

    def _again(self) -> None:
        if self.table.recorded or not self.table.timeline.state.over:
            raise self.complaint("table_not_over")
        self.table.ask_for_another(self._screen, self._next_seed)

    def _accept(self) -> None:
        """Whoever opened the table made its choices."""
        if self._screen.key != self.table.key:
            raise self.complaint("table_host_only")
        if self.table.change:
            self.table.accept(self.table.change, self._next_seed)

    def _steered(self) -> Table:
        if not (self.table.recorded or self._screen.host):
            raise self.complaint("table_host_only")
        return self.table

    def _design(self, on: bool) -> None:
        table = self._steered()
        self._screen.designing = on
        table.refresh()

    def _pause(self, on: bool) -> None:
        goes_on = self.table.cut and not on  # which is not the host's choice alone
        (self.table if goes_on else self._steered()).pause(on)

    def _step(self, forward: bool) -> None:
        self._steered().wind("forward" if forward else "back")

    def _jump(self, to: int) -> None:
        self._steered().wind(to)
