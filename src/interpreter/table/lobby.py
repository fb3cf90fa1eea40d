"""All the tables of one rule file, the keys that lead to them, and what a saved edit does."""

from __future__ import annotations

import secrets
import time
from collections import OrderedDict
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import replace
from itertools import chain, count
from typing import NamedTuple

from interpreter.diagnostics import Fault, OptionError, RulesError, in_order
from interpreter.game import Game, Options
from interpreter.play import record_files, records
from interpreter.play.lineup import HUMAN, Lineup
from interpreter.read import RuleFile, read_rules
from interpreter.scene.mistakes import table_mistakes
from interpreter.table import form, parameters
from interpreter.table.languages import Complaint, negotiate, page_wording
from interpreter.table.live import HERE, LINK, Prepared, Seat, Setting, Table, in_worker
from interpreter.table.painting import described
from interpreter.table.screens import Json, Screen
from interpreter.wording import Words, catalogue_mistakes, locales
from interpreter.wording.messages import LANGUAGES

MOST_TABLES = 100
ABANDONED_AFTER = 600.0  # seconds with no screen, before a table may make room for a new one
KEPT_GAMES = 8


class Admission(NamedTuple):
    table: Table
    seats: tuple[int, ...]


def new_key() -> str:
    return secrets.token_urlsafe(18)


class Lobby:
    """`game` and `bots` are the command line's choices, which the form offers first."""

    def __init__(self, game: Game, bots: list[str] | None = None, seed: int | None = None) -> None:
        if mistakes := table_mistakes(game):
            raise RulesError(*mistakes)
        self.rules, self.options = game.rules, game.options
        self._game, self._wordings = game, dict[str, Words]()
        self.bots = Lineup(game, bots).names if bots else []
        self.host_key = new_key()
        self._mistakes, self._gone = "", False  # of the files as they were last saved
        try:
            self.warnings = _catalogue_warnings(game)
        except RulesError as problem:  # in a language that is not needed yet
            self.warnings, self._mistakes = "", str(problem)
        self.tables: list[Table] = []
        self.visitors: list[Screen] = []  # screens that are at no table
        self._keys: dict[str, Admission] = {}
        self._seed, self._numbers = seed, count()
        self._prepared: OrderedDict[str, Prepared] = OrderedDict()

    def admit(self, key: str) -> Admission | None:
        return self._keys.get(key)

    def next_seed(self) -> tuple[int, int]:
        """A record gives its seed away, so no two games share one unless the host asks for it."""
        return (
            (secrets.randbits(64), 0) if self._seed is None else (self._seed, next(self._numbers))
        )

    def words(self, wanted: str | None = None, accepted: str = "") -> Words:
        """In the language that is wanted, or else the command line's, the browser's, the game's."""
        game, known = self._game, self._wordings
        languages = game.words.languages
        for code in (wanted, self.options.language, negotiate(accepted, languages), languages[0]):
            if chosen := locales.nearest(code or "", [*languages, *LANGUAGES]):
                with suppress(RulesError):  # its catalogue was broken from the start
                    if chosen not in known:
                        known[chosen] = Words(game.model, game.program, chosen)
                    return known[chosen]
        return game.words

    def mistake(self, words: Words) -> str:
        """Why the rule file is not played as it was last saved."""
        if self._gone:
            return words.phrase("table_file_gone", file=self.rules.paths[0].name)
        return self._mistakes

    async def form(self, options: Options) -> Json:
        """What can be chosen for a new table, given these variants and this language."""
        game = await self._with_defaults(options)
        return {**form.offer(game, self.options, self.bots), "mistake": self.mistake(game.words)}

    async def _with_defaults(self, options: Options) -> Game:
        words = self.words(options.language)
        options = replace(options, language=words.language)
        return await in_worker(lambda: form.with_defaults(self.rules, options, words))

    def _prepare(self, rules: RuleFile, setting: Setting) -> Prepared:
        """Tables with the same choices share one compiled game. Raises `Complaint`."""
        words = self.words(setting.options.language)
        options = replace(setting.options, language=words.language)
        bots = [seat.bot for seat in setting.seats]
        key = repr((hash(_texts(rules)), options, bots))
        if key not in self._prepared:
            game = form.chosen_game(rules, options, words)
            offered = form.offered_bots(game, self.bots)
            for seat in setting.seats:
                if seat.plays not in (HERE, LINK, *offered):
                    raise Complaint(words.phrase("table_no_bot", name=seat.plays[: form.QUOTED]))
            if mistakes := table_mistakes(game):
                raise Complaint(words.phrase("table_unplayable"), RulesError(*mistakes))
            try:
                self._prepared[key] = _prepared(game, bots)
            except RulesError as problem:
                raise Complaint(words.phrase("table_bots_unfit"), problem) from None
            if len(self._prepared) > KEPT_GAMES:
                self._prepared.popitem(last=False)
        return self._prepared[key]

    async def open(self, setting: Setting) -> str:
        """Gives the key of the screen that opened it. Parameters are as the form has them."""
        options, rules = setting.options, None
        if options.parameters:
            values = parameters.read_all(await self._with_defaults(options), options.parameters)
            setting = replace(setting, options=replace(options, parameters=values))
        while rules is not self.rules:  # the file may be saved meanwhile
            rules = self.rules
            prepared = await in_worker(lambda: self._prepare(self.rules, setting))
        words = prepared.lineup.game.words
        self._make_room(words)
        try:
            table = Table(setting, prepared, self.next_seed())
        except Fault as fault:
            raise Complaint(words.phrase("table_unplayable"), fault) from None
        table.mistake = self.mistake(words)
        return self._enter(table)

    async def open_record(self, data: bytes, language: str = "") -> str:
        """It is shown in that language, whichever it was played in. Raises `Complaint`."""
        words = self.words(language)

        def read() -> Table:
            record = record_files.from_json(data, limits=self.options.limits)
            game = self._recorded_game(record, words.language)
            try:
                for _ in records.replay(record, game):
                    pass
            except Fault:
                pass  # the record says so itself, and is worth stepping through all the more
            setting = Setting(game.options, (Seat(HERE),) * game.players)
            table = Table(setting, _prepared(game, [HUMAN]), (0, 0), recorded=True)
            table.timeline.go_to(record.moves, 0)
            if not table.timeline.at_rest:
                table.timeline.forward()
            return table

        try:
            table = await in_worker(read)
        except RulesError as problem:
            # What exactly is wrong with a record is known only in English.
            in_english = locales.alike(words.language, "en") and not problem.diagnostics
            text = str(problem) if in_english else words.phrase("record_unreadable")
            raise Complaint(" ".join(text.split()), problem) from None
        self._make_room(words)
        return self._enter(table)

    def _recorded_game(self, record: records.Record, language: str) -> Game:
        """The catalogues that are served here translate whatever of it they fit."""
        names = [source.name for source in record.sources]
        own = [each for each in self.rules.catalogues if any(map(each.translates, names))]
        record = replace(record, catalogues=(*own, *record.catalogues))
        try:
            return record.game(self.options.limits, language)
        except OptionError:  # another game, which lacks that language
            return record.game(self.options.limits)

    def _make_room(self, words: Words) -> None:
        if len(self.tables) < MOST_TABLES:
            return
        long_ago = time.monotonic() - ABANDONED_AFTER
        idle = [
            table
            for table in self.tables
            if not table.screens and (table.used < long_ago or table.timeline.state.over)
        ]
        if not idle:
            raise Complaint(words.phrase("table_full", count=MOST_TABLES))
        self.tables.remove(oldest := min(idle, key=lambda table: table.used))
        self._keys = {key: each for key, each in self._keys.items() if each.table is not oldest}

    def _enter(self, table: Table) -> str:
        self.tables.append(table)
        seats = [] if table.recorded else list(enumerate(table.setting.seats))
        table.links = {number: new_key() for number, seat in seats if seat.plays == LINK}
        self._keys |= {key: Admission(table, (number,)) for number, key in table.links.items()}
        here = tuple(number for number, seat in seats if seat.plays == HERE)
        self._keys[key := new_key()] = Admission(table, here)
        return key

    async def reload(self) -> str:
        """Reads the file again. Gives its mistakes; while it has any, the old rules play on."""

        def read() -> tuple[Game, str]:
            rules = read_rules(self.rules.paths[0], self.options.limits)
            game = Game(rules, Options(limits=self.options.limits))
            if mistakes := table_mistakes(game):
                raise RulesError(*mistakes)
            return game, _catalogue_warnings(game)

        self._gone = not self.rules.paths[0].is_file()  # a bundled namesake must not be read
        try:
            if not self._gone:
                self._game, self.warnings = await in_worker(read)
                self.rules, self._wordings, self._mistakes = self._game.rules, {}, ""
        except RulesError as problem:
            self._mistakes = str(problem)
        playing = [table for table in self.tables if not table.recorded]
        for table in sorted(playing, key=lambda table: not table.screens):
            await self._carry_over(table)
        for visitor in self.visitors:
            visitor.send({"type": "reloaded"})
        return self.mistake(self.words())

    async def _carry_over(self, table: Table) -> None:
        table.mistake = self.mistake(table.timeline.words)
        if table.mistake or _texts(table.timeline.game.rules) == _texts(self.rules):
            return table.refresh()
        try:
            prepared = await in_worker(lambda: self._prepare(self.rules, table.setting))
            table.carry_over(prepared)
        except RulesError as problem:
            table.mistake = (isinstance(problem, Complaint) and problem.detail) or str(problem)
            return table.refresh()
        text = table.timeline.words.phrase("table_cut_short" if table.cut else "table_reloaded")
        for screen in table.screens:
            screen.send({"type": "notice", "text": text})


def _texts(rules: RuleFile) -> Hashable:
    """Equal for as long as no save has changed the rules or their translations."""
    return rules.sources, rules.catalogues


def _catalogue_warnings(game: Game) -> str:
    """Why some translations are not used. Raises `RulesError` if a catalogue cannot be read."""
    own = (each for each in game.rules.catalogues if not each.is_shipped)
    found = (catalogue_mistakes(game.model, game.program, each) for each in own)
    return "\n\n".join(map(str, in_order(chain.from_iterable(found))))


def _prepared(game: Game, bots: list[str]) -> Prepared:
    return Prepared(Lineup(game, bots), {**described(game), **page_wording(game.words)})
