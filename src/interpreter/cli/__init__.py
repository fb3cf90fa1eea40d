"""The `rulesrun` command. Only this package prints or exits.

Each command is the `command` of the module of its name, imported when it is needed.
"""

from interpreter.cli.entry import main

__all__ = ["main"]
