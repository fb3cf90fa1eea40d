"""Names files without their folders, since a report is sent on to people who have other ones."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePath

from interpreter.game import Game


def short_names(paths: Iterable[str]) -> dict[str, str]:
    """Each path's name, with only as many folders as tell it from the other files."""
    parts = {path: PurePath(os.path.abspath(path)).parts[1:] for path in paths}
    names = {}
    for path, own in parts.items():
        others = set(parts.values()) - {own}
        unique = (n for n in range(1, len(own)) if all(own[-n:] != x[-n:] for x in others))
        names[path] = "/".join(own[-next(unique, 0) :])
    return names


def shortened(text: str, *games: Game) -> str:
    """A place or a diagnostic of one of these games."""
    names = short_names(source.name for game in games for source in game.rules.sources)
    any_name = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.sub(rf"({any_name})(?=:\d)", lambda found: names[found[1]], text)


def command_line(arguments: Sequence[str]) -> str:
    """An absolute path is given from the current folder if it lies there, and else by its name."""
    split = [re.split("(^--[a-z-]+=)", each, maxsplit=1) for each in arguments]
    names = short_names(each[-1] for each in split if os.path.isabs(each[-1]))
    here = Path.cwd()
    for path in names:
        if here.name and Path(path).is_relative_to(here):
            names[path] = os.path.relpath(path)
    return shlex.join(["rulesrun", *("".join([*x[:-1], names.get(x[-1], x[-1])]) for x in split)])
