"""Servers that save their tables: as a lobby in this process, and as the real command."""

import json
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import interpreter
from interpreter.table.lobby import Lobby
from interpreter.table.saving import Store
from interpreter.table.shelf import Shelf

STICKS = """\
format: 1
name: Sticks
players: 2
parameters:
  heap: {type: 5..21, default: 21}
state:
  sticks: {type: 0..21, start: heap}
actions:
  pick:
    choose: {number: 1..3}
    require: {enough: number <= sticks}
    do: |
      sticks -= number
      if sticks == 0:
        win player
flow: |
  turns:
    ask player to pick
"""


def started(game, warnings=None):
    """`game` may be a path. What the terminal would be told goes into `warnings`."""
    game = game if hasattr(game, "rules") else interpreter.load(game)
    warn = _unexpected if warnings is None else warnings.append
    lobby = Lobby(game, warn=warn)
    lobby.save_in(Store(Shelf(game.rules.paths[0]), game.options.limits, game.words, warn))
    lobby.store.remember(8123)
    return lobby


def _unexpected(warning):
    raise AssertionError(warning)


def restarted(lobby, game=None, warnings=None):
    """Nothing is written on the way out, as after `kill -9`."""
    lobby.store.shelf.close()
    for table in lobby.tables:
        table.keep = lambda: None
    return started(game or lobby._game, warnings)


@contextmanager
def command(*arguments, cwd=None):
    """Ends with `kill -9`. `errors` is then what it wrote to standard error."""
    line = [sys.executable, "-c", "from interpreter.cli import main; main()", "serve", *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*line, "--port", "0", "--json"], cwd=cwd, **pipes) as process:
        site = SimpleNamespace(process=process)
        try:
            vars(site).update(json.loads(process.stdout.readline()))
            site.socket_url = site.url.replace("http", "ws") + "socket"
            yield site
        finally:
            process.kill()
            site.errors = process.stderr.read()
