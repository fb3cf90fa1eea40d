"""Puts lines of text on the terminal: printed for good, or painted over one another."""

from __future__ import annotations

import locale
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console
from rich.text import Text

ENTER_SCREEN, LEAVE_SCREEN = "\x1b[?1049h\x1b[?7l", "\x1b[?7h\x1b[?25h\x1b[?1049l"
HOME, ERASE_LINE, ERASE_BELOW = "\x1b[H", "\x1b[K", "\x1b[J"
HIDE_CURSOR, SHOW_CURSOR = "\x1b[?25l", "\x1b[?25h"
WIDEST = 100


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # rich would exit with status 1


def console(stderr: bool = False) -> Console:
    if sys.platform == "win32" and sys.stdout.isatty():
        import ctypes

        # A Windows console takes escape sequences only once it is asked to.
        kernel, mode = ctypes.windll.kernel32, ctypes.c_ulong()
        handle = ctypes.c_void_p(kernel.GetStdHandle(-11))
        if kernel.GetConsoleMode(handle, ctypes.byref(mode)):
            kernel.SetConsoleMode(handle, mode.value | 4)
    return _Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


def has_unicode() -> bool:
    """Python writes UTF-8 even in an ASCII locale, so the locale is asked as well."""
    encodings = [getattr(sys.stdout, "encoding", None) or "utf-8"]
    encodings += [] if sys.platform == "win32" else [locale.getencoding()]
    return all(encoding.lower().startswith("utf") for encoding in encodings)


def width() -> int:
    return max(20, min(console().width, WIDEST))


def show(lines: Iterable[Text], stderr: bool = False) -> None:
    """Prints lines, in colour if the output is a terminal."""
    console(stderr).print(Text("\n").join(lines))


def at_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()


def can_paint() -> bool:
    device = console()
    return at_terminal() and not device.is_dumb_terminal and not device.legacy_windows


class Screen:
    """A frame that is painted over in place. It never scrolls, so the scrollback gets nothing."""

    def __init__(self) -> None:
        self._console = console()
        self._painted, self._painted_size = "", self._console.size

    @property
    def resized(self) -> bool:
        return self._console.size != self._painted_size

    @property
    def size(self) -> tuple[int, int]:
        columns, rows = self._console.size
        return max(10, min(columns - 1, WIDEST)), max(3, rows)

    @contextmanager
    def opened(self) -> Iterator[None]:
        try:
            self._write(ENTER_SCREEN)
            yield
        finally:
            # Some terminals have no second screen, and some keep a cleared one as scrollback.
            self._write(f"{HOME}{ERASE_LINE}\n{ERASE_BELOW}{HOME}{LEAVE_SCREEN}")

    def paint(self, lines: Sequence[Text], cursor: int | None = None) -> None:
        """The cursor is put at the end of line number `cursor`, or hidden."""
        resized = self.resized
        columns, rows = self._painted_size = self._console.size
        with self._console.capture() as frame:
            for line in lines[:rows]:
                cut = line.copy()
                cut.truncate(columns - 1)
                self._console.print(cut)
        painted = f"{ERASE_LINE}\n".join(frame.get().split("\n")[:-1]) + ERASE_BELOW
        if cursor is not None:
            painted += f"\x1b[{cursor + 1};{lines[cursor].cell_len + 1}H{SHOW_CURSOR}"
        if resized or painted != self._painted:
            self._painted = painted
            self._write(HIDE_CURSOR + HOME + painted)

    def _write(self, codes: str) -> None:
        try:
            sys.stdout.write(codes)
            sys.stdout.flush()
        except OSError:
            pass  # The terminal is gone. The keyboard will say so, and the record is still saved.
