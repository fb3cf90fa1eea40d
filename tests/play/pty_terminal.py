"""Runs `rulesrun` on a real pseudo-terminal, and reads the screen through an emulator.

The emulator has no second screen, so whatever scrolls or is left behind shows up in it.
"""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import sys
import termios
import time

import pyte

PATIENCE = 60  # seconds; only a failing test waits that long


class Terminal:
    def __init__(self, *arguments, columns=80, rows=24, **environment):
        self.screen = pyte.HistoryScreen(columns, rows, history=1000)
        self._stream = pyte.ByteStream(self.screen)
        self.raw = b""
        self._ours, self._theirs = pty.openpty()
        fcntl.ioctl(self._theirs, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))
        self.mode_before = self.mode
        unset = ("COLUMNS", "LINES", "NO_COLOR", "FORCE_COLOR", "PYTHONIOENCODING")
        inherited = {key: value for key, value in os.environ.items() if key not in unset}
        start = (
            "import fcntl, signal, termios; fcntl.ioctl(0, termios.TIOCSCTTY, 0);"
            "signal.signal(signal.SIGINT, signal.default_int_handler);"
            "signal.signal(signal.SIGHUP, signal.SIG_DFL);"
            "from interpreter.cli import main; main()"
        )
        self.process = subprocess.Popen(
            [sys.executable, "-c", start, *map(str, arguments)],
            stdin=self._theirs,
            stdout=self._theirs,
            stderr=self._theirs,
            start_new_session=True,
            env=inherited | {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8"} | environment,
        )

    def __enter__(self):
        return self

    def __exit__(self, *problem):
        self.process.kill()
        self.process.wait()
        self.hang_up()
        os.close(self._theirs)

    def hang_up(self):
        if self._ours is not None:
            os.close(self._ours)
            self._ours = None

    @property
    def mode(self):
        return termios.tcgetattr(self._theirs)

    def _lines(self, rows):
        columns = range(self.screen.columns)
        return "\n".join("".join(row[x].data for x in columns).rstrip() for row in rows)

    @property
    def text(self):
        return self._lines(self.screen.buffer[y] for y in range(self.screen.lines))

    @property
    def scrollback(self):
        return self._lines(self.screen.history.top)

    def _pump(self):
        """Reads until the output pauses, so that no frame is seen half painted."""
        while select.select([self._ours], [], [], 0.03)[0]:
            data = os.read(self._ours, 65536)
            self.raw += data
            self._stream.feed(data)

    def send(self, keys):
        os.write(self._ours, keys.encode())

    def rest(self, seconds):
        time.sleep(seconds)
        self._pump()

    def until(self, test):
        end = time.monotonic() + PATIENCE
        while time.monotonic() < end:
            ended = self.process.poll() is not None
            self._pump()
            if found := test():
                return found
            if ended:
                break
        raise AssertionError(f"waited in vain, with this on the screen:\n{self.text}")

    def expect(self, pattern):
        return self.until(lambda: re.search(pattern, self.text, re.MULTILINE))

    def status(self):
        self.until(lambda: self.process.poll() is not None)
        self._pump()
        return self.process.returncode
