"""`rulesrun serve`."""

from __future__ import annotations

import asyncio
import json
import sys
import webbrowser
from contextlib import suppress
from threading import Thread

import click

from interpreter.cli.options import Shared, say, shared_options


@click.command("serve")
@click.argument("file")
@click.option("--host", default="127.0.0.1", metavar="ADDRESS", help="0.0.0.0 shares the table.")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="0 takes any free port.")
@click.option("--no-browser", is_flag=True, help="Do not open the page.")
@shared_options
def command(shared: Shared, file: str, host: str, port: int | None, no_browser: bool) -> int:
    """Open a table in the browser, which reloads as you edit the file."""
    from interpreter.table import server
    from interpreter.table.lobby import Lobby

    game = shared.load(file)
    lobby = Lobby(game, shared.bots, shared.seed)
    with server.listen(host, port) as listener:
        url = server.address(listener)
        host_url = f"{url}#host={lobby.host_key}"
        if shared.json:
            say(json.dumps({"url": url, "host_url": host_url}))
        else:
            say(f"{game.name} is on the table.\n")
            say(f"  Your link, with the designer's view:  {host_url}")
            say(f"  For anyone else:                      {url}\n")
            if not server.is_shared(listener):
                say("Only this computer can join; --host 0.0.0.0 lets in your network.")
            say(f"Save {game.rules.paths[0]} to see a change. Ctrl-C closes the table.")
        if not no_browser and sys.stdout.isatty():
            Thread(target=_open_page, args=[host_url], daemon=True).start()
        with suppress(KeyboardInterrupt):
            asyncio.run(server.serve(lobby, listener, host, _report))
    return 0


def _open_page(url: str) -> None:
    """A browser inside the terminal could not draw the table, and would hide the links."""
    with suppress(webbrowser.Error):
        if type(browser := webbrowser.get()) not in (webbrowser.GenericBrowser, webbrowser.Elinks):
            browser.open(url)


def _report(mistakes: str) -> None:
    say(f"\n{mistakes}\n\nThe last good rules play on." if mistakes else "Reloaded.", err=True)
