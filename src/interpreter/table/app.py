"""The web application: the packaged page, one socket, and the checks on who may reach them."""

from __future__ import annotations

import asyncio
import html
import secrets
import time
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from ipaddress import ip_address
from pathlib import Path
from string import Template
from urllib.parse import urlsplit

from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocket, WebSocketDisconnect

from interpreter.table.journal import encoded
from interpreter.table.languages import Complaint
from interpreter.table.lobby import Lobby
from interpreter.table.messages import Visitor
from interpreter.table.screens import Json
from interpreter.table.threads import on_loop
from interpreter.wording import Words

LONGEST_MESSAGE = 16 * 1024
LONGEST_RECORD = 8 * 1024 * 1024
MOST_SOCKETS = 900
MOST_UNSENT = 500  # messages; a page that falls further behind is dropped, and reconnects
MESSAGES_A_SECOND, BURST = 50, 100
BEAT = 1.0  # seconds
STALLED_AFTER, DROPPED_AFTER = 2, 60  # beats without an answer

MEDIA = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
    "Vary": "Accept-Language",
}
PAGE = "index.html"


def _words(lobby: Lobby, headers: Headers, wanted: str = "") -> Words:
    return lobby.words(wanted, headers.get("accept-language", ""))


def _page(template: str, words: Words) -> str:
    """It holds what may need saying before any socket is open."""
    said = {key: words.phrase(f"table_{key}") for key in ("needs_script", "offline")}
    values = {**said, "language": words.language.replace("_", "-"), "direction": words.direction}
    return Template(template).substitute({key: html.escape(text) for key, text in values.items()})


class Guard:
    """Keeps other sites out: those that rebind their name to this address, and their scripts."""

    def __init__(self, app: ASGIApp, lobby: Lobby, names: Collection[str], shared: bool) -> None:
        self.lobby = lobby
        self.app, self.names, self.shared = app, {name.lower() for name in names}, shared

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or self._allows(Headers(scope=scope)):
            await self.app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            words = _words(self.lobby, Headers(scope=scope))
            text = words.phrase("table_wrong_address", command="rulesrun serve")
            refusal = PlainTextResponse(text, 403)
            await refusal(scope, receive, send)

    def _allows(self, headers: Headers) -> bool:
        host = headers.get("host", "").lower()
        try:
            name = urlsplit(f"//{host}").hostname or ""
            # An address, unlike a name, cannot belong to another site and lead here.
            if name not in self.names and not (ip_address(name).is_loopback or self.shared):
                return False
        except ValueError:
            return False
        # A browser always names the page that opens a socket or posts; other clients need not.
        return headers.get("origin", f"http://{host}").lower() == f"http://{host}"


def application(lobby: Lobby, names: Collection[str] = (), shared: bool = False) -> Starlette:
    """`names` are this machine's, besides `localhost`. If `shared`, only the host opens records."""
    folder = Path(__file__).with_name("static")
    assets = {path.name: path for path in folder.iterdir() if path.suffix in MEDIA}
    sockets: set[WebSocket] = set()

    async def asset(request: Request) -> Response:
        words = _words(lobby, request.headers)
        if (path := assets.get(request.path_params.get("name", PAGE))) is None:
            return PlainTextResponse(words.phrase("table_no_page"), 404)
        text = path.read_text("utf-8")
        text = _page(text, words) if path.name == PAGE else text
        return Response(text, headers=HEADERS, media_type=MEDIA[path.suffix])

    async def record(request: Request) -> Response:
        """A record brings rules of its own, which may cost far more to load than a message."""
        key = request.headers.get("authorization", "").removeprefix("Bearer ")
        words = _words(lobby, request.headers, request.query_params.get("language", ""))
        if shared and not secrets.compare_digest(key.encode(), lobby.host_key.encode()):
            return JSONResponse({"error": words.phrase("table_host_opens_records")}, 403)
        data = bytearray()
        try:
            async for chunk in request.stream():
                data += chunk
                if len(data) > LONGEST_RECORD:
                    refusal = words.phrase("table_record_too_big", size=LONGEST_RECORD // 2**20)
                    return JSONResponse({"error": refusal}, 413)
            return JSONResponse({"key": await lobby.open_record(bytes(data), words.language)})
        except Complaint as problem:
            return JSONResponse({"error": str(problem), "detail": problem.detail}, 400)
        except ClientDisconnect:
            return Response(status_code=400)

    async def connect(socket: WebSocket) -> None:
        if len(sockets) >= MOST_SOCKETS:
            return await socket.close(1013)
        sockets.add(socket)
        try:
            await socket.accept()
            await _converse(lobby, socket)
        finally:
            sockets.discard(socket)

    routes = [
        Route("/", asset),
        Route("/records", record, methods=["POST"]),
        Route("/{name}", asset),
        WebSocketRoute("/socket", connect),
    ]
    guard = Middleware(Guard, lobby=lobby, names=["localhost", *names], shared=shared)
    return Starlette(routes=routes, middleware=[guard])


async def _converse(lobby: Lobby, socket: WebSocket) -> None:
    """Tables never wait for a socket: they leave its messages in a queue."""
    unsent: asyncio.Queue[str] = asyncio.Queue()
    loop, missed, is_listening = asyncio.get_running_loop(), 0, True
    heard = written = time.monotonic()

    def send(message: Json) -> None:
        on_loop(loop, partial(enqueue, encoded(message).decode()))

    def enqueue(text: str) -> None:
        if unsent.qsize() < MOST_UNSENT:
            unsent.put_nowait(text)
        else:
            writing.cancel()

    async def write() -> None:
        nonlocal written
        with suppress(WebSocketDisconnect, RuntimeError):  # closed, by either side
            while True:
                await socket.send_text(await unsent.get())
                written = time.monotonic()

    async def read() -> None:
        nonlocal missed, is_listening, heard
        allowance = float(BURST)
        while (got := await socket.receive())["type"] == "websocket.receive":
            now, missed, is_listening = time.monotonic(), 0, False
            visitor.stall(False)
            allowance, heard = min(BURST, allowance + (now - heard) * MESSAGES_A_SECOND) - 1, now
            if allowance < 0:
                await asyncio.sleep(-allowance / MESSAGES_A_SECOND)
            await visitor.receive(got.get("text") or b"")
            is_listening = True

    async def beat() -> None:
        """The page answers each beat, since its own timers hardly run in a hidden tab.

        Beats are counted and not timed, so that a server which was itself held up blames nobody.
        None is needed while other messages go both ways.
        """
        nonlocal missed
        while missed < DROPPED_AFTER:
            await asyncio.sleep(BEAT)
            while (wait := min(heard, written) + BEAT - time.monotonic()) > BEAT / 10:
                await asyncio.sleep(wait)
            if visitor.has_pulse:
                visitor.stall(missed >= STALLED_AFTER)
                missed += is_listening
                enqueue('{"type":"beat"}')

    visitor = Visitor(lobby, send, socket.headers.get("accept-language", ""))
    writing, reading, _ = tasks = [asyncio.create_task(each()) for each in (write, read, beat)]
    try:
        done, _pending = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        visitor.leave()
    if reading in done:
        reading.result()
