"""Runs the application on a listening socket, and watches the files of the rules."""

from __future__ import annotations

import asyncio
import errno
import ipaddress
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress

import uvicorn

from interpreter.diagnostics import OptionError
from interpreter.table import threads
from interpreter.table.app import LONGEST_MESSAGE, application
from interpreter.table.lobby import Lobby
from interpreter.wording import ENGLISH, Phrases

USUAL_PORT, PORTS_TRIED = 8123, 20
SIOCGIFADDR = 0x8915
REASONS = {errno.EADDRINUSE: "serve_port_taken", errno.EACCES: "serve_port_forbidden"}


def listen(
    host: str, port: int | None, words: Phrases = ENGLISH, last: int | None = None
) -> socket.socket:
    """With no port, takes the first free one from the usual port on.

    Where the choice is left open, the `last` run's port comes first, since its links lead there.
    """
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    ports = range(USUAL_PORT, USUAL_PORT + PORTS_TRIED) if port is None else [port]
    for each in [last, *ports] if last and not port else ports:
        try:
            listener = socket.create_server((host, each), family=family, backlog=512)
        except (OSError, TypeError, UnicodeError) as problem:
            reason = REASONS.get(getattr(problem, "errno", 0), "serve_no_address")
        else:
            # Connections inherit this. asyncio sets it only on sockets that it has made itself.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    option = "--port" if reason in REASONS.values() else "--host"
    raise OptionError(words.phrase(reason, host=host, port=str(each), option=option))


def is_shared(listener: socket.socket) -> bool:
    return not ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def address(listener: socket.socket) -> str:
    """Where browsers find the table. Seat links are made from it, so others must reach it too."""
    host, port, *_ = listener.getsockname()
    if ipaddress.ip_address(host).is_unspecified:
        found = (each for each in _own_addresses() if not each.startswith("127."))
        host = next(found, "localhost")
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def _own_addresses() -> Iterator[str]:
    """On Linux, a machine's own name often leads to loopback, so its interfaces are asked."""
    if sys.platform == "linux":
        import fcntl

        with socket.socket(type=socket.SOCK_DGRAM) as unconnected:
            for _, name in socket.if_nameindex():
                with suppress(OSError):  # it has no address
                    answer = fcntl.ioctl(unconnected, SIOCGIFADDR, name.encode().ljust(40, b"\0"))
                    yield socket.inet_ntoa(answer[20:24])
    else:
        with suppress(OSError):
            yield from socket.gethostbyname_ex(socket.gethostname())[2]


class Server(uvicorn.Server):
    """`report` is given the mistakes, if any, after each save."""

    def __init__(
        self, lobby: Lobby, listener: socket.socket, host: str, report: Callable[[str], None]
    ) -> None:
        machine = socket.gethostname()
        names = [host, machine, f"{machine}.local"] if is_shared(listener) else [host]
        config = uvicorn.Config(
            application(lobby, names, is_shared(listener)),
            ws="websockets-sansio",
            ws_max_size=LONGEST_MESSAGE,
            ws_per_message_deflate=False,
            lifespan="off",
            log_level="error",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=1,
        )
        super().__init__(config)
        self._lobby, self._listener, self._report = lobby, listener, report

    def until_interrupted(self) -> None:
        sys.setswitchinterval(threads.SWITCH_INTERVAL)
        with self.capture_signals():  # here, since the loop runs in another thread
            threads.run(self._serve_and_watch())

    async def _serve_and_watch(self) -> None:
        watching = asyncio.create_task(self._watch())
        try:
            await self.serve([self._listener])
        finally:
            watching.cancel()

    async def _watch(self) -> None:
        while True:
            await self._lobby.watcher.saved()
            self._report(await self._lobby.reload())
