"""Single key presses with a time limit, on POSIX terminals and on Windows consoles."""

from __future__ import annotations

import codecs
import os
import re
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress

ARROWS = {"up": (0, 1), "down": (0, -1), "right": (1, 0), "left": (-1, 0)}
NAMES = {
    **{"\r": "enter", "\n": "enter", "\r\n": "enter", "\t": "tab", "\x1b": "escape"},
    **{"\x7f": "backspace", "\x08": "backspace", "\x1b[5~": "page up", "\x1b[6~": "page down"},
    **{f"\x1b{lead}{end}": name for lead in "[O" for end, name in zip("ABCD", ARROWS, strict=True)},
    **{f"\0{end}": name for end, name in zip("HPMK", ARROWS, strict=True)},  # from Windows
    **{"\0I": "page up", "\0Q": "page down"},
}
ONE_KEY = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1bO.|\0.|\r\n|.", re.DOTALL)
END_OF_INPUT = ("\x04", "\x1a")

if sys.platform == "win32":
    import msvcrt
    import time

    @contextmanager
    def _unbuffered() -> Iterator[None]:
        yield

    def _arrived(seconds: float) -> bytes:
        end = time.monotonic() + seconds
        while not msvcrt.kbhit():
            if time.monotonic() >= end:
                return b""
            time.sleep(0.01)
        key = msvcrt.getwch()
        # A special key comes as two codes, the first of which is also a letter.
        if key == "\0" or (key == "\xe0" and msvcrt.kbhit()):
            key = "\0" + msvcrt.getwch()
        return key.encode(errors="replace")

else:
    import select
    import termios
    import tty

    @contextmanager
    def _unbuffered() -> Iterator[None]:
        before = termios.tcgetattr(0)
        try:
            tty.setcbreak(0, termios.TCSANOW)
            mode = termios.tcgetattr(0)
            # Ctrl-Z would leave the shell on our screen, so it ends the input, as on Windows.
            mode[tty.CC][termios.VSUSP] = os.fpathconf(0, "PC_VDISABLE")
            termios.tcsetattr(0, termios.TCSANOW, mode)
            yield
        finally:
            with suppress(termios.error):  # Keys pressed in a race must not reach the shell.
                termios.tcsetattr(0, termios.TCSAFLUSH, before)

    def _arrived(seconds: float) -> bytes:
        if not select.select([0], [], [], seconds)[0]:
            return b""
        with suppress(OSError):
            if data := os.read(0, 4096):
                return data
        raise EOFError


class Keyboard:
    """A key is its character, or a name such as `enter` or `up`."""

    def __init__(self) -> None:
        self.ahead: deque[str] = deque()  # pressed, and not yet asked for
        self._decoder = codecs.getincrementaldecoder("utf-8")("ignore")

    opened = staticmethod(_unbuffered)

    def listen(self, seconds: float) -> None:
        """Waits that long at most for more keys. Raises `EOFError` at the end of input."""
        for key in ONE_KEY.findall(self._decoder.decode(_arrived(max(0, seconds)))):
            if key == "\x03":
                raise KeyboardInterrupt
            if key in END_OF_INPUT:
                raise EOFError
            if key in NAMES or key.isprintable():
                self.ahead.append(NAMES.get(key, key))
            elif key.isspace():  # such as the wide space of a Japanese keyboard
                self.ahead.append(" ")

    def read(self, seconds: float) -> str | None:
        if not self.ahead:
            self.listen(seconds)
        return self.ahead.popleft() if self.ahead else None

    def forget(self) -> None:
        """Drops what was pressed for a screen that has gone."""
        while self.read(0):
            pass
