"""A table's server in a thread, and clients with and without a socket."""

import asyncio
import json
import threading
from contextlib import contextmanager
from functools import cache
from types import SimpleNamespace

import interpreter
from interpreter.table import server
from interpreter.table.live import HERE
from interpreter.table.lobby import Lobby
from interpreter.table.messages import Visitor

loaded = cache(interpreter.load)

# Clicks whatever is offered, from inside the page, until so many moves are made or the game ends.
CLICKER = """async (wanted) => {
  const pause = () => new Promise((resume) => setTimeout(resume, 25));
  const send = WebSocket.prototype.send;
  let moves = 0;
  WebSocket.prototype.send = function (text) {
    moves += JSON.parse(text).type === "move";
    send.call(this, text);
  };
  for (let n = 0; n < 2000 && moves < wanted && !document.querySelector(".over"); n++) {
    const offered = document.querySelectorAll(".lit, button.legal");
    offered[(n * 7) % offered.length]?.dispatchEvent(new MouseEvent("click", { bubbles: true }));
    await pause();
  }
  return moves;
}"""


def opening(*plays, **more):
    seats = [[each, ""] for each in plays or (HERE, HERE)]
    usual = {"variants": [], "language": "", "parameters": {}, "speed": "instant"}
    return {"type": "open", **usual, "seats": seats, **more}


@contextmanager
def serving(game, seed=1):
    lobby, listener = Lobby(game, seed=seed), server.listen("127.0.0.1", 0)
    running = server.Server(lobby, listener, "127.0.0.1", lambda mistakes: None)
    thread = threading.Thread(target=running.until_interrupted, daemon=True)
    thread.start()
    url = server.address(listener)
    try:
        yield SimpleNamespace(
            lobby=lobby,
            url=url,
            host_url=f"{url}#host={lobby.host_key}",
            socket_url=url.replace("http", "ws") + "socket",
            port=listener.getsockname()[1],
        )
    finally:
        running.should_exit = True
        thread.join(10)
        listener.close()


class Client:
    """Talks to a lobby as a socket would, and keeps all that it is sent."""

    def __init__(self, lobby):
        self.lobby, self.got = lobby, []
        self.visitor = Visitor(
            lobby, lambda message: self.got.append(json.loads(json.dumps(message)))
        )

    async def send(self, text):
        await self.visitor.receive(text)
        for _ in range(2):  # the loop ends its round, and then the table does the job
            await asyncio.sleep(0)

    async def say(self, type, **values):
        """Gives the messages that came in answer."""
        before = len(self.got)
        await self.send(json.dumps({"type": type, **values}))
        return self.got[before:]

    async def join(self, key, host=False):
        self.key = key
        await self.say("hello", key=key, host=self.lobby.host_key if host else "")
        await settle()
        return self

    def last(self, type):
        return next(each for each in reversed(self.got) if each["type"] == type)

    @property
    def frame(self):
        return self.last("frame")

    @property
    def state(self):
        return self.frame["view"]["state"]

    async def move(self, move, seat=None, stamp=None):
        """Gives the refusal, if there is one."""
        seat = self.frame["seats"][0]["seat"] if seat is None else seat
        stamp = self.frame["stamps"].get(str(seat), 0) if stamp is None else stamp
        answers = await self.say("move", seat=seat, move=move, stamp=stamp)
        await settle()
        return next((each["text"] for each in answers if each["type"] != "frame"), None)

    async def guests(self):
        links = [seat["link"] for seat in self.last("table")["seats"] if seat["link"]]
        return [await Client(self.lobby).join(link) for link in links]


async def settle():
    """Lets chance and the bots move, which at the instant speed takes no time on the clock."""
    for _ in range(60):
        await asyncio.sleep(0)


async def table(game, *plays, host=False, **more):
    """Opens a table for a game's name or at a lobby, and gives the screen that opened it."""
    lobby = game if isinstance(game, Lobby) else Lobby(loaded(game), seed=1)
    client = Client(lobby)
    (answer,) = await client.say(**opening(*plays, **more))
    assert answer["type"] == "opened", answer
    return await client.join(answer["key"], host)
