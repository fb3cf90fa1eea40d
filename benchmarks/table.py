"""Many tables at once on loopback, all being saved: how soon a move is answered, and the memory.

Each table has two people on sockets of their own and a bot. A person who may move does so after
two seconds, and in a second run about three times a second, which is as fast as a race allows. Then
the rule file is saved again, and the first table's wait for its reload is timed. Last, one table is
timed beside another whose every move takes seconds.
"""

import asyncio
import gc
import json
import os
import random
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import msgspec
import uvloop
from websockets.asyncio.client import connect

from interpreter.read import bundled

TABLES, SECONDS, PACES = 200, 12, (2, 0.35)
GAMES = ("kleinemagier", "hexherbei")
HERE, BEAT = "(here)", json.dumps({"type": "beat"})
SLOW = """\
format: 1
name: Slow
players: 2
parameters: {rounds: {type: 1..9000000, default: 1}}
state: {n: 0..999}
actions:
  go: |
    repeat rounds:
      n = (n * 7 + 1) % 1000
flow: |
  turns:
    ask player to go
"""


async def next_of(socket, wanted):
    async for text in socket:
        if wanted(message := json.loads(text)):
            return message
    raise ConnectionError("the server has gone")


async def seat(url, key):
    socket = await connect(url, proxy=None, max_queue=None)
    await socket.send(json.dumps({"type": "hello", "host": "", "key": key}))
    return socket, await next_of(socket, lambda message: message["type"] == "table")


async def open_key(url, plays, **parameters):
    seats = [[each, f"Guest {random.getrandbits(24)}"] for each in plays]
    choices = {"variants": [], "language": "", "parameters": parameters, "speed": "brisk"}
    async with connect(url, proxy=None) as socket:
        await socket.send(json.dumps({"type": "open", "seats": seats, **choices}))
        return json.loads(await socket.recv())["key"]


async def open_table(url):
    first, table = await seat(url, await open_key(url, [HERE, "(link)", "child"]))
    second, _ = await seat(url, table["seats"][1]["link"])
    return first, second


async def person(socket, waits, thinking):
    frame, answered = None, asyncio.Event()

    async def listen():
        nonlocal frame
        async for text in socket:
            message = msgspec.json.decode(text)
            if message["type"] == "beat":
                await socket.send(BEAT)
            frame = message if message["type"] == "frame" else frame
            moves = [event["values"] for event in message.get("events", ()) if event["move"]]
            movers = [next(iter(values.values())) for values in moves]
            if message["type"] == "refused" or (movers and frame["seats"][0]["seat"] in movers):
                answered.set()

    await asyncio.sleep(thinking * random.random())
    await socket.send(BEAT)
    listening, end = asyncio.create_task(listen()), time.monotonic() + SECONDS
    while time.monotonic() < end:
        await asyncio.sleep(thinking * random.uniform(0.8, 1.2))
        if frame and frame["view"]["over"]:
            await socket.send(json.dumps({"type": "again"}))
        elif frame and (own := frame["seats"][0])["moves"]:
            move = {"seat": own["seat"], "move": random.choice(own["moves"])}
            answered.clear()
            sent = time.perf_counter()
            stamp = frame["stamps"][str(own["seat"])]
            await socket.send(json.dumps({"type": "move", **move, "stamp": stamp}))
            await answered.wait()
            waits.append(1000 * (time.perf_counter() - sent))
    listening.cancel()


async def load(thinking, url, file):
    sockets = [socket for _ in range(TABLES) for socket in await open_table(url)]
    waits = []
    await asyncio.gather(*(person(socket, waits, thinking) for socket in sockets))
    await asyncio.gather(*(socket.send(BEAT) for socket in sockets))
    saved = time.perf_counter()
    file.write_text(file.read_text("utf-8") + "\n# saved again\n", "utf-8")
    await next_of(sockets[0], lambda message: message["type"] == "notice")
    reload = time.perf_counter() - saved
    await asyncio.gather(*(socket.close() for socket in sockets))
    return waits, reload


async def beside_a_slow_table(url, _):
    """Gives the waits at the light table, and how long the slow move took."""
    slow, light = [
        (await seat(url, await open_key(url, [HERE, HERE], rounds=str(rounds))))[0]
        for rounds in (2_000_000, 1)
    ]

    async def go(socket, turn):
        sent = time.perf_counter()
        await socket.send(json.dumps({"type": "move", "seat": turn % 2, "move": "go", "stamp": 0}))
        await next_of(socket, lambda message: message.get("events"))
        return time.perf_counter() - sent

    waits, slow_move = [], asyncio.create_task(go(slow, 0))
    while not slow_move.done():
        await asyncio.sleep(0.02)
        waits.append(1000 * await go(light, len(waits)))
    return waits, slow_move.result()


def measure(file, work):
    command = [sys.executable, "-c", "from interpreter.cli import main; main()", "serve", file]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    saving = os.environ | {"RULESRUN_DATA": tempfile.mkdtemp(dir=file.parent)}
    server = subprocess.Popen([*command, "--port", "0", "--json"], env=saving, **pipes)
    try:
        url = json.loads(server.stdout.readline())["url"].replace("http", "ws") + "socket"
        waits, seconds = uvloop.run(work(url, file))
    finally:
        server.send_signal(signal.SIGINT)
    _, _, usage = os.wait4(server.pid, 0)
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    slow = statistics.quantiles(waits, n=20)[-1]
    print(
        f"{file.stem:<14}{len(waits):>7,}{statistics.median(waits):>9.1f} ms{slow:>9.1f} ms"
        f"{megabytes:>7.0f} MB{seconds:>8.2f} s{usage.ru_utime + usage.ru_stime:>8.1f} s"
    )
    return slow <= 50 and megabytes < 500


def main():
    gc.disable()  # a pause of the clients would be blamed on the server
    print(f"{TABLES} tables for {SECONDS} s; the aims are 95% within 50 ms, and under 500 MB")
    columns = f"{'moves':>7}{'median':>12}{'95%':>12}{'memory':>10}"
    met = []
    with tempfile.TemporaryDirectory() as folder:
        for pace in PACES:
            print(f"\n{f'every {pace} s':<14}{columns}{'reload':>10}{'CPU':>10}")
            for source in (path for path in bundled() if path.stem in GAMES):
                (file := Path(folder, source.name)).write_bytes(source.read_bytes())
                met.append(measure(file, partial(load, pace)))
        print(f"\n{'beside':<14}{columns}{'its move':>10}{'CPU':>10}")
        (file := Path(folder, "slow.yaml")).write_text(SLOW)
        met.append(measure(file, beside_a_slow_table))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
