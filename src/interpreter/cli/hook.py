"""What pre-commit runs: `python -m interpreter.cli.hook COMMAND OPTION... CHANGED...`.

A change to a sheet, a catalogue or a base game can break a rule file that has not changed itself.
So the command is run on each rule file in the repository that reads any of the changed files.
"""

from __future__ import annotations

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from interpreter import cli
from interpreter.diagnostics import RulesError
from interpreter.read import files, read_rules


def main(arguments: list[str]) -> None:
    listed = subprocess.run(["git", "ls-files", "-z"], stdout=subprocess.PIPE, check=True).stdout
    known = dict.fromkeys(map(os.fsdecode, listed.split(b"\0")))
    command, changed = arguments.copy(), set()
    while command[1:] and (command[-1] in known or files.holds_rules(Path(command[-1]))):
        known[command[-1]] = None  # `pre-commit run --files` may name one that git does not know
        changed.add(os.path.realpath(command.pop()))
    games = [name for name in known if files.holds_rules(Path(name)) and _read_by(name) & changed]
    if games:
        cli.main([*command, "--", *games])


def _read_by(game: str) -> set[str]:
    paths = [Path(game)]
    with suppress(RulesError):
        paths += read_rules(game).files
    return {os.path.realpath(path) for path in paths}


if __name__ == "__main__":
    main(sys.argv[1:])
