"""All the tables of one rule file, the keys that lead to them, and what a saved edit does."""

from __future__ import annotations

import asyncio
import secrets
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, count

from interpreter.diagnostics import Fault, OptionError, RulesError, in_order
from interpreter.game import Game, Options
from interpreter.play import record_files, records
from interpreter.play.lineup import HUMAN, Lineup
from interpreter.play.search import Search
from interpreter.read import RuleFile, read_rules, rules_from_sources
from interpreter.scene.mistakes import table_mistakes
from interpreter.table import changes, form, parameters
from interpreter.table.languages import Complaint, negotiate, page_wording
from interpreter.table.live import (
    HERE,
    LINK,
    Change,
    Prepared,
    Progress,
    Seat,
    Seed,
    Setting,
    Table,
)
from interpreter.table.painting import described
from interpreter.table.saving import NAME_LENGTH, Saved, Store
from interpreter.table.screens import Json, Screen
from interpreter.table.shelf import new_key
from interpreter.table.threads import apart, loading
from interpreter.table.watching import Watcher
from interpreter.wording import Words, catalogue_mistakes, locales
from interpreter.wording.messages import LANGUAGES

MOST_TABLES = 250
ABANDONED_AFTER = 600.0  # seconds with no screen, before a table may make room for a new one
KEPT_GAMES = 8
HEAD_START = 0.5  # seconds that one table has to itself to replay its game after an edit


class Lobby:
    """`game`, `bots` and `players` are the command line's choices, which the form offers first.

    Tables are saved once there is a `store`. Those of an earlier run rest there until they are
    asked for. `warn` is given what only the host may read.
    """

    def __init__(
        self,
        game: Game,
        bots: list[str] | None = None,
        seed: int | None = None,
        warn: Callable[[str], None] = lambda text: None,
        players: int | None = None,
    ) -> None:
        if mistakes := table_mistakes(game):
            raise RulesError(*mistakes)
        self.rules, self.options = game.rules, replace(game.options, players=players)
        self._game, self._wordings = game, dict[str, Words]()
        self.bots = Lineup(game, bots).names if bots else []
        self.host_key, self.watcher, self._warn = new_key(), Watcher(game.rules), warn
        self.store: Store | None = None
        self._mistakes, self._gone = "", False  # of the files as they were last saved
        try:
            self.warnings = _catalogue_warnings(game)
        except RulesError as problem:  # in a language that is not needed yet
            self.warnings, self._mistakes = "", str(problem)
        self.tables: list[Table] = []
        self.visitors: list[Screen] = []  # screens that are at no table
        self._waking: dict[str, asyncio.Task[None]] = {}
        self._carrying: set[asyncio.Task[None]] = set()
        self._seed, self._numbers = seed, count()
        self._prepared: OrderedDict[str, Prepared] = OrderedDict()

    def save_in(self, store: Store) -> None:
        self.store, self.host_key = store, store.shelf.host_key

    def admit(self, key: str) -> Table | None:
        return next((t for t in self.tables if key == t.key or key in [*t.links.values()]), None)

    def next_seed(self) -> Seed:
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
        return await loading(lambda: form.with_defaults(self.rules, options, words))

    async def _prepare_again(self, rules: RuleFile, setting: Setting) -> Prepared:
        """For a table that is open already, whose bots need not be on offer any more."""
        return await loading(lambda: self._prepare(rules, setting, [s.bot for s in setting.seats]))

    def _prepare(self, rules: RuleFile, setting: Setting, named: Sequence[str]) -> Prepared:
        """Tables with the same choices share one compiled game. Raises `Complaint`."""
        words = self.words(setting.options.language)
        options = replace(setting.options, language=words.language)
        bots = [seat.bot for seat in setting.seats]
        key = repr((hash(_texts(rules)), options, bots))
        known = self._prepared.get(key)
        game = known.lineup.game if known else form.chosen_game(rules, options, words)
        offered = form.offered_bots(game, named)
        for seat in setting.seats:
            if seat.plays not in (HERE, LINK, *offered):
                raise Complaint(words.phrase("table_no_bot", name=seat.plays[: form.QUOTED]))
        if not known:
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
        if (options := setting.options).parameters:
            values = parameters.read_all(await self._with_defaults(options), options.parameters)
            setting = replace(setting, options=replace(options, parameters=values))
        rules = self.rules
        prepared = await loading(lambda: self._prepare(rules, setting, self.bots))
        words = prepared.lineup.game.words
        self._make_room(words)
        try:
            table = await apart(partial(Table, setting, prepared, Progress(self.next_seed())))
        except Fault as fault:
            raise Complaint(words.phrase("table_unplayable"), fault) from None
        return await self._enter_new(table, words)

    async def open_record(self, data: bytes, language: str = "") -> str:
        """It is shown in that language, whichever it was played in. Raises `Complaint`."""
        words = self.words(language)

        def at_first_decision() -> Table:
            game = prepared.lineup.game
            with suppress(Fault):  # the record says so itself, and is all the more worth a look
                for _ in records.replay(record, game):
                    pass
            seats = tuple(Seat(HERE, name) for name in records.names(record, game))
            progress = Progress((0, 0), record.moves)
            table = Table(Setting(game.options, seats), prepared, progress, recorded=True)
            table.wind(0)
            return table

        try:
            record = await apart(lambda: record_files.from_json(data, limits=self.options.limits))
            prepared = await loading(lambda: self._prepare_record(record, words.language))
            table = await apart(at_first_decision)
        except RulesError as problem:
            # What exactly is wrong with a record is known only in English.
            in_english = locales.alike(words.language, "en") and not problem.diagnostics
            text = str(problem) if in_english else words.phrase("record_unreadable")
            raise Complaint(" ".join(text.split()), problem) from None
        return await self._enter_new(table, words)

    def _prepare_record(self, record: records.Record, language: str) -> Prepared:
        return _prepared(self._recorded_game(record, language), [HUMAN])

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
        """Games that have ended go first, and then those that were left longest ago."""
        resting = self.store.resting if self.store else {}
        if len(self.tables) + len(resting) < MOST_TABLES:
            return
        empty = {t.key[:NAME_LENGTH]: t for t in self.tables if not t.screens}
        idle = [(not t.timeline.state.over, t.used, name) for name, t in empty.items()]
        idle += [(not r.is_over, r.used, n) for n, r in resting.items() if n not in self._waking]
        is_unfinished, used, name = min(idle, default=(True, time.monotonic() + 1, ""))
        if not name or (is_unfinished and used > time.monotonic() - ABANDONED_AFTER):
            raise Complaint(words.phrase("table_full", count=MOST_TABLES))
        if table := empty.get(name):
            self.tables.remove(table)
            table.keep = lambda: None
        if self.store:
            self.store.forget(name)

    async def _enter_new(self, table: Table, words: Words) -> str:
        self._make_room(words)
        name, seats = secrets.token_hex(NAME_LENGTH // 2), enumerate(table.setting.seats)
        table.key = name + new_key()
        table.links = {number: name + new_key() for number, seat in seats if seat.plays == LINK}
        await self._enter(table)
        return table.key

    async def _enter(self, table: Table) -> None:
        self.tables.append(table)
        if self.store:
            table.keep = self.store.keeper(table)
        # The file may have been saved meanwhile.
        await (table.do(table.refresh) if table.recorded else self._carry_over(table))

    async def wake(self, key: str) -> None:
        """Brings back the saved table that the key leads to, if there is one."""
        name, store = key[:NAME_LENGTH], self.store
        if store and name in store.resting and key in store.resting[name].keys:
            if name not in self._waking:
                self._waking[name] = asyncio.create_task(self._wake(store, name))
            await asyncio.shield(self._waking[name])

    async def _wake(self, store: Store, name: str) -> None:
        try:
            if saved := await apart(lambda: store.read(name)):
                table = await self._restored(saved)
                table.key, table.links, table.earlier = saved.key, saved.links, saved.earlier
                await self._enter(table)
        except RulesError as problem:
            store.skip(name, (isinstance(problem, Complaint) and problem.detail) or str(problem))
        finally:
            del store.resting[name], self._waking[name]

    async def _restored(self, saved: Saved) -> Table:
        """Under today's rules if they allow its choices, and otherwise under its own."""
        setting, record = saved.setting, saved.rules
        table = partial(Table, setting, progress=saved.progress, recorded=saved.recorded)
        if saved.recorded:
            language = self.words(setting.options.language).language
            prepared = await loading(lambda: self._prepare_record(record, language))
            return await apart(partial(table, prepared))
        with suppress(RulesError):
            return await apart(partial(table, await self._prepare_again(self.rules, setting)))
        own = partial(rules_from_sources, record.sources, self.options.limits, record.catalogues)
        return await apart(partial(table, await self._prepare_again(await loading(own), setting)))

    async def reload(self) -> str:
        """Reads the file again. Gives its mistakes; while it has any, the old rules play on."""

        def read() -> tuple[Game, str]:
            rules = read_rules(self.rules.paths[0], self.options.limits)
            self.watcher.follow(rules)
            game = Game(rules, Options(limits=self.options.limits))
            if mistakes := table_mistakes(game):
                raise RulesError(*mistakes)
            return game, _catalogue_warnings(game)

        self._gone = not self.rules.paths[0].is_file()  # a bundled namesake must not be read
        try:
            if not self._gone:
                self._game, self.warnings = await loading(read)
                self.rules, self._wordings, self._mistakes = self._game.rules, {}, ""
        except RulesError as problem:
            self._mistakes = str(problem)
            self.watcher.follow_mistakes(problem)
        for visitor in self.visitors:
            visitor.send({"type": "reloaded"})
        playing = [table for table in self.tables if not table.recorded]
        for table in sorted(playing, key=lambda table: not table.screens):
            self._carrying.add(task := asyncio.create_task(self._carry_over(table)))
            task.add_done_callback(self._carrying.discard)
            await asyncio.wait([task], timeout=HEAD_START)
        return self.mistake(self.words())

    async def _carry_over(self, table: Table) -> None:
        rules, setting = self.rules, table.setting
        try:
            found: Prepared | Change | RulesError = await self._under(rules, table)
        except RulesError as problem:
            found = problem

        def apply() -> None:
            if rules is not self.rules or setting is not table.setting:
                return  # overtaken by another edit, or by other choices
            table.mistake, table.change = self.mistake(table.timeline.words), None
            if table.mistake or _texts(table.timeline.game.rules) == _texts(rules):
                return table.refresh()
            try:
                if isinstance(found, RulesError):
                    raise found
                if isinstance(found, Prepared):
                    table.carry_over(setting, found)
                    return self._warn(str(table.fault)) if table.fault else None
                table.change = found
            except RulesError as problem:
                table.mistake = (isinstance(problem, Complaint) and problem.detail) or str(problem)
            table.refresh()

        await table.do(apply)
        if setting is not table.setting:
            await self._carry_over(table)

    async def _under(self, rules: RuleFile, table: Table) -> Prepared | Change:
        """The table's game under these rules. Raises `RulesError` if they have a mistake."""
        game, setting, prepared = table.timeline.game, table.setting, table.prepared
        if _texts(prepared.lineup.game.rules) == _texts(rules):
            return prepared
        try:
            return await self._prepare_again(rules, setting)
        except Complaint:
            other, kept, said = await loading(lambda: changes.adapted(game, setting, rules))
            if not said:
                raise
        is_new = len(other.seats) != len(setting.seats)
        said.append(game.words.phrase("table_change_restarts" if is_new else "table_change_waits"))
        return Change(" ".join(said), other, await self._prepare_again(rules, other), kept)


def _texts(rules: RuleFile) -> Hashable:
    """Equal for as long as no save has changed the rules or their translations."""
    return rules.sources, rules.catalogues


def _catalogue_warnings(game: Game) -> str:
    """Why some translations are not used. Raises `RulesError` if a catalogue cannot be read."""
    own = (each for each in game.rules.catalogues if not each.is_shipped)
    found = (catalogue_mistakes(game.model, game.program, each) for each in own)
    return "\n\n".join(map(str, in_order(chain.from_iterable(found))))


def _prepared(game: Game, bots: list[str]) -> Prepared:
    scene = {**described(game), **page_wording(game.words)}
    lineup = Lineup(game, bots)
    for bot in lineup.outside:
        if isinstance(bot, Search):
            bot.compile()
    return Prepared(lineup, scene, records.of_rules(game))
