"""Mutations of real messages."""

import asyncio
import json

import pytest
from table_helpers import Client, loaded, opening, table

from interpreter.table import lobby, messages
from interpreter.table.live import HERE, LINK
from interpreter.table.lobby import Lobby

ODD = [
    None,
    True,
    -1,
    0,
    1,
    2**70,
    1.5,
    float("nan"),
    "",
    " ",
    "\ud800",
    "\x00\x1b[2J",
    "<b>",
    "é" * 99,
]
ODD += [
    [],
    [[]],
    {},
    {"": ""},
    "human",
    "mcts",
    "../x.yaml",
    "1//0",
    "9" * 5000,
    "seat 1",
    "chance 1",
]


def real_messages(client, parameters, chance):
    seats = client.frame["seats"]
    moves = [(each["seat"], move) for each in seats for move in each["moves"]] or [(0, "wait")]
    seat, move = chance.choice(moves)
    stamp = client.frame["stamps"].get(str(seat), 0)
    return [
        *[{"type": "move", "seat": seat, "move": move, "stamp": stamp}] * 8,
        {"type": "hello", "host": client.lobby.host_key, "key": client.key},
        {"type": "form", "variants": [], "language": "en"},
        opening(HERE, "random", parameters=parameters),
        {"type": "look", "seat": client.frame["hand_over"] or 0},
        {"type": "record"},
        {"type": chance.choice(["again", "accept", "beat"])},
        {"type": "earlier", "number": 1},
        {"type": chance.choice(["design", "pause"]), "on": chance.random() < 0.5},
        {"type": "step", "forward": chance.random() < 0.5},
        {"type": "jump", "to": chance.randrange(99)},
    ]


def mutated(value, chance):
    if isinstance(value, dict | list) and value and chance.random() < 0.9:
        value = value.copy()
        key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
        if chance.random() < 0.1:
            del value[key]
        else:
            value[key] = mutated(value[key], chance)
        return value
    if isinstance(value, str) and value and chance.random() < 0.6:
        return spliced(value, chance)
    return chance.choice(ODD)


def spliced(text, chance):
    start = chance.randrange(len(text))
    inserted = chance.choice(["", text, *'"{}[],:. \\0-é\n'])
    return text[:start] + inserted + text[start + chance.randrange(4) :]


@pytest.mark.fuzz(quick=300, share=1)
@pytest.mark.parametrize("game", ["hexherbei", "kleinemagier", "kuhnpoker", "snap", "nim"])
async def test_no_message_raises_or_harms_another_table(game, monkeypatch, inputs):
    monkeypatch.setattr(lobby, "ABANDONED_AFTER", 0)
    crashes = []
    asyncio.get_running_loop().set_exception_handler(lambda _, context: crashes.append(context))
    hall = Lobby(loaded(game), seed=1)
    bystander = await table(hall, HERE, LINK)
    undisturbed = len(bystander.got)
    client = await table(hall, HERE, HERE, host=True)
    parameters = {each["name"]: "3" for each in (await hall.form(hall.options))["parameters"][:1]}
    kinds = set()
    for chance in inputs:
        message = chance.choice(real_messages(client, parameters, chance))
        # Loading a game is slow, so messages that may do so are nearly always damaged.
        intact = chance.random() < (0.01 if message["type"] in ("form", "open") else 0.3)
        text = json.dumps(message if intact else mutated(message, chance))
        text = spliced(text, chance) if chance.random() < 0.1 else text
        client.got[:] = [client.frame]
        await client.send(text)
        answers = {each["type"] for each in client.got[1:]}
        kinds |= answers
        try:
            messages.parse(text)
        except messages.BadMessage:
            assert "error" in answers, text
        if "hello" in answers:
            await client.join(client.key, host=chance.random() < 0.7)
        await asyncio.sleep(0)
    assert crashes == []
    assert {"error", "refused", "frame"} <= kinds
    assert len(bystander.got) == undisturbed
    assert (await Client(hall).join(bystander.key)).state == bystander.state
