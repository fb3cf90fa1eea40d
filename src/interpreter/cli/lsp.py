"""`rulesrun lsp`."""

from __future__ import annotations

import click


@click.command("lsp")
@click.option("--stdio", is_flag=True, hidden=True)  # many clients pass it unasked
def command(stdio: bool) -> int:
    """Serve an editor: mistakes as you type, completion, rename and more."""
    from interpreter.lsp.server import serve

    return serve()
