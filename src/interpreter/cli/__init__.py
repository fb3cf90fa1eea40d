"""The `rulesrun` command. Only this package prints or exits.

Each command is the `command` of the module of its name, imported when it is needed.
"""

from collections.abc import Sequence

__all__ = ["main"]

INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> None:
    try:  # Ctrl-C may come while the libraries are still loading
        from interpreter.cli import entry

        entry.main(arguments)
    except KeyboardInterrupt:
        raise SystemExit(INTERRUPTED) from None
