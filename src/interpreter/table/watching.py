"""Notices saves, by looking at the files several times a second.

The system's own notifications belong to a folder, and end without a word when it is deleted and
made again, as switching a git branch does. A look at a name has no such memory.
"""

from __future__ import annotations

import asyncio
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from interpreter.diagnostics import RulesError
from interpreter.read import RuleFile, catalogues, files
from interpreter.table.threads import apart

BETWEEN_LOOKS, SETTLING = 0.1, 0.04  # seconds; an editor saves in several steps

Look = dict[Path, tuple[int, ...] | None]


class Watcher:
    """Watches every file that the rules have ever used, since an undone edit needs it again."""

    def __init__(self, rules: RuleFile) -> None:
        self._home, self._rule_files = Path.cwd(), rules.paths
        self._seen: Look = {}
        self._is_mistaken = False
        self.follow(rules)

    def follow(self, rules: RuleFile) -> None:
        self._rule_files, self._is_mistaken = rules.paths, False
        self._add(rules.files)

    def follow_mistakes(self, problem: RulesError) -> None:
        """They may lie in a file that is newly named, or be mended by making one."""
        self._is_mistaken = True
        self._add(Path(each.span.source.name) for each in problem.diagnostics)

    def _add(self, paths: Iterable[Path]) -> None:
        self._seen = _look([*paths, *self._neighbours()]) | self._seen

    def _neighbours(self) -> list[Path]:
        found: list[Path] = []
        with suppress(OSError):  # the current folder is gone
            found += catalogues.places(self._rule_files)
        if self._is_mistaken:
            found += [each for path in self._rule_files for each in files.listed(path.parent)]
        return found

    def _now(self) -> Look:
        if not self._rule_files[0].is_absolute():
            with suppress(OSError):  # the current folder itself may be the one that was replaced
                if not self._home.samefile("."):
                    os.chdir(self._home)
        return _look([*self._seen, *self._neighbours()])

    async def saved(self) -> None:
        """Returns when a file has changed, and then stood still."""
        while (look := await apart(self._now)) == self._seen:
            await asyncio.sleep(BETWEEN_LOOKS)
        while look != self._seen:
            self._seen = look
            await asyncio.sleep(SETTLING)
            look = await apart(self._now)


def _look(paths: Iterable[Path]) -> Look:
    found: Look = dict.fromkeys(paths)
    for path in found:
        with suppress(OSError, ValueError):
            facts = path.stat()
            found[path] = facts.st_ino, facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns
    return found
