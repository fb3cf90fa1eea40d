"""`rulesrun serve`."""

from __future__ import annotations

import gc
import json
import os
import sys
import webbrowser
from contextlib import suppress
from functools import partial
from threading import Thread

import click
from rich.cells import cell_len, set_cell_size

from interpreter.cli.options import Shared, say, shared_options

LISTED_TABLES = 5


@click.command("serve")
@click.argument("file")
@click.option("--host", default="127.0.0.1", metavar="ADDRESS", help="0.0.0.0 shares the table.")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="0 takes any free port.")
@click.option("--no-browser", is_flag=True, help="Do not open the page.")
@shared_options
def command(shared: Shared, file: str, host: str, port: int | None, no_browser: bool) -> int:
    """Open a table in the browser, which reloads as you edit the file."""
    from interpreter.table import saving, server, threads
    from interpreter.table.lobby import Lobby
    from interpreter.table.shelf import Shelf

    game, warn = shared.load(file), partial(say, err=True)
    lobby = Lobby(game, shared.bots, shared.seed, warn, shared.options.players)
    words = game.words
    shelf = None
    try:
        shelf = Shelf(game.rules.paths[0], repr((host, port, shared.options, shared.bots)))
        lobby.save_in(saving.Store(shelf, game.options.limits, words, warn))
    except (OSError, RuntimeError) as problem:  # the latter if the user has no home
        warn(saving.unsaved(words, problem))

    def report(mistakes: str) -> None:
        phrase = lobby.words().phrase
        if mistakes:
            say(f"\n{mistakes}\n\n{phrase('serve_kept')}", err=True)
        else:
            say("\n\n".join(filter(None, [lobby.warnings, phrase("serve_reloaded")])), err=True)

    with server.listen(host, port, words, shelf.port if shelf else None) as listener:
        url, store = server.address(listener), lobby.store
        if store:
            store.remember(listener.getsockname()[1])
        host_url = f"{url}#host={lobby.host_key}"
        if shared.json:
            say(json.dumps({"url": url, "host_url": host_url}))
        else:
            say(words.phrase("serve_open", game=game.name) + "\n")
            labels = [words.phrase("serve_host_link"), words.phrase("serve_guest_link")]
            for label, link in zip(labels, (host_url, url), strict=True):
                say(f"  {set_cell_size(label, max(map(cell_len, labels)))}  {link}")
            say()
            if keys := store and store.unfinished()[:LISTED_TABLES]:
                say(words.phrase("serve_unfinished"))
                say("".join(f"\n  {url}#key={key}" for key in keys) + "\n")
            if not server.is_shared(listener):
                say(words.phrase("serve_local", option="--host 0.0.0.0"))
            say(words.phrase("serve_hint", file=str(game.rules.paths[0])))
        if not no_browser and sys.stdout.isatty():
            Thread(target=_open_page, args=[host_url], daemon=True).start()
        gc.freeze()  # a full collection stops every table, so it is kept short
        with suppress(KeyboardInterrupt):
            server.Server(lobby, listener, host, report).until_interrupted()
    if threads.are_busy():  # Python would wait for a slow move or a search, and all is saved
        sys.stdout.flush()
        os._exit(0)
    return 0


def _open_page(url: str) -> None:
    """A browser inside the terminal could not draw the table, and would hide the links."""
    with suppress(webbrowser.Error):
        if type(browser := webbrowser.get()) not in (webbrowser.GenericBrowser, webbrowser.Elinks):
            browser.open(url)
