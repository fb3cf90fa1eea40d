"""All the tables of one rule file, the keys that lead to them, and what a saved edit does."""

from __future__ import annotations

import secrets
import time
from collections import OrderedDict
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from interpreter.diagnostics import Fault, OptionError, RulesError
from interpreter.game import Game, Options
from interpreter.play import record_files, records
from interpreter.play.lineup import HUMAN, Lineup
from interpreter.read import RuleFile, read_rules
from interpreter.scene.mistakes import table_mistakes
from interpreter.table.live import HERE, LINK, Prepared, Seat, Setting, Table, in_worker
from interpreter.table.painting import described
from interpreter.table.screens import Json, Screen
from interpreter.wording.messages import phrases

MOST_TABLES = 100
ABANDONED_AFTER = 600.0  # seconds with no screen, before a table may make room for a new one
KEPT_GAMES = 8
PHRASES = "table_"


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
        self.bots = Lineup(game, bots).names if bots else []
        self.host_key = new_key()
        self.mistake = ""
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

    def _offered_bots(self, game: Game) -> list[str]:
        declared = [game.default_bot, *game.model.bots, "random", *self.bots]
        return [name for name in dict.fromkeys(declared) if name != HUMAN]

    async def form(self, options: Options) -> Json:
        """What can be chosen for a new table, given these variants and this language."""
        rules = self.rules
        game = await in_worker(lambda: Game(rules, replace(options, players=None, parameters={})))
        words, table, given = game.words, game.model.table, self.options.parameters
        seats = [HERE if name == HUMAN else name for name in self.bots]
        seats = seats or [HERE] + [game.default_bot] * ((self.options.players or 1) - 1)
        return {
            "type": "form",
            **_wording(game),
            "title": words.title,
            "about": words.about,
            "colour": table.colour,
            "glyphs": [
                each.glyph for each in table.looks.values() if each.glyph and not each.colour
            ][:9],
            "languages": words.languages,
            "variants": [
                {
                    "name": name,
                    "about": words.note(variant, "about"),
                    "on": name in options.variants,
                }
                for name, variant in game.model.variants.items()
            ],
            "parameters": [
                {
                    "name": name,
                    "word": words.name(name),
                    "about": words.note(each, "about"),
                    "type": each.type.text
                    if each.type
                    else [w.value for w in each.words or ()] or "",
                    "default": each.written["default"].text,
                    "given": given.get(name),
                }
                for name, each in game.model.parameters.items()
            ],
            "players": list(game.player_counts),
            "bots": self._offered_bots(game),
            "seats": seats,
            "mistake": self.mistake,
        }

    def _prepare(self, rules: RuleFile, setting: Setting) -> Prepared:
        """Tables with the same choices share one compiled game."""
        bots = [seat.bot for seat in setting.seats]
        key = repr((hash(rules.sources), setting.options, bots))
        if key not in self._prepared:
            game = Game(rules, setting.options)
            if mistakes := table_mistakes(game):
                raise RulesError(*mistakes)
            offered = self._offered_bots(game)
            for seat in setting.seats:
                if seat.plays not in (HERE, LINK, *offered):
                    raise OptionError(f"no bot is called `{seat.plays}` here")
            self._prepared[key] = _prepared(game, bots)
            if len(self._prepared) > KEPT_GAMES:
                self._prepared.popitem(last=False)
        return self._prepared[key]

    async def open(self, setting: Setting) -> str:
        """Gives the key of the screen that opened it. Raises `RulesError` for bad choices."""
        rules = None
        while rules is not self.rules:  # the file may be saved meanwhile
            rules = self.rules
            prepared = await in_worker(lambda: self._prepare(self.rules, setting))
        self._make_room()
        table = Table(setting, prepared, self.next_seed())
        table.mistake = self.mistake
        return self._enter(table)

    async def open_record(self, data: bytes) -> str:
        def read() -> Table:
            record = record_files.from_json(data, limits=self.options.limits)
            game = record.game(self.options.limits)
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

        table = await in_worker(read)
        self._make_room()
        return self._enter(table)

    def _make_room(self) -> None:
        if len(self.tables) < MOST_TABLES:
            return
        long_ago = time.monotonic() - ABANDONED_AFTER
        idle = [
            table
            for table in self.tables
            if not table.screens and (table.used < long_ago or table.timeline.state.over)
        ]
        if not idle:
            raise OptionError(f"all {MOST_TABLES} tables are in use; try again when one has ended")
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

        def read() -> RuleFile:
            if not (path := self.rules.paths[0]).is_file():  # or a bundled namesake would be read
                raise OptionError(f"`{path}` is gone; save it again under that name")
            rules = read_rules(path, self.options.limits)
            if mistakes := table_mistakes(Game(rules, Options(limits=self.options.limits))):
                raise RulesError(*mistakes)
            return rules

        try:
            self.rules, self.mistake = await in_worker(read), ""
        except RulesError as problem:
            self.mistake = str(problem)
        playing = [table for table in self.tables if not table.recorded]
        for table in sorted(playing, key=lambda table: not table.screens):
            await self._carry_over(table)
        for visitor in self.visitors:
            visitor.send({"type": "reloaded", "mistake": self.mistake})
        return self.mistake

    async def _carry_over(self, table: Table) -> None:
        table.mistake = self.mistake
        if table.mistake or table.timeline.game.rules.sources == self.rules.sources:
            return table.refresh()
        try:
            prepared = await in_worker(lambda: self._prepare(self.rules, table.setting))
            table.carry_over(prepared)
        except RulesError as problem:
            table.mistake = str(problem)
            return table.refresh()
        text = table.timeline.words.phrase("table_cut_short" if table.cut else "table_reloaded")
        for screen in table.screens:
            screen.send({"type": "notice", "text": text})


def _prepared(game: Game, bots: list[str]) -> Prepared:
    return Prepared(Lineup(game, bots), {**described(game), **_wording(game)})


def _wording(game: Game) -> Json:
    """The page's own phrases, with their placeholders left for it to fill."""
    keys = [key for key in phrases() if key.startswith(PHRASES)]
    keys += ["player", "true", "false", "none", "hidden"]
    said = {key.removeprefix(PHRASES): game.words.phrase(key) for key in keys}
    return {"language": game.words.language, "phrases": said}
