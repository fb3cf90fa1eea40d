"""Mutations of the corpus are replayed or refused, and never crash."""

import json
from collections import Counter
from pathlib import Path

import pytest

from interpreter import Fault, RulesError
from interpreter.play import record_files, records

CORPUS = Path(__file__).parent / "corpus"
SMALL = [
    (CORPUS / f"{name}.json").read_bytes() for name in ("edition", "fault", "sealed", "unfinished")
]
ODD = [
    None,
    True,
    -1,
    0,
    1,
    2,
    2**64,
    10**40,
    1.5,
    1e999,
    "",
    " ",
    "\x00",
    "\ud800",
    "\x1b[2J",
    "٣",
    "1\n",
    "\r",
]
ODD += [
    "faulted",
    "human",
    "random:x",
    "mcts",
    "pick",
    "seat 1",
    "chance",
    "x" * 5000,
    [],
    {},
    [[]],
    {"": None},
]
ODD += [
    {"game_moves": 1},
    {"cells": 1},
    {"file_bytes": 10**20},
    {"path": ["flow"], "entry": 1},
    {"heap": "["},
]
KEYS = ["limits", "try", "variants", "parameters", "language", "winners", "fault", "seating", ""]


def places(value):
    keys = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    )
    for key in keys:
        yield value, key
        yield from places(value[key])


def spliced(text, chance):
    at, start = chance.randrange(len(text) + 1), chance.randrange(len(text) + 1)
    return text[:at] + text[start : start + chance.randrange(9)] + text[at + chance.randrange(9) :]


def mutated(chance):
    text = chance.choice(SMALL)
    if chance.random() < 0.2:
        at = chance.randrange(len(text))
        return chance.choice(
            [text[:at], text[:at] + chance.randbytes(1) + text[at + 1 :], spliced(text, chance)]
        )
    data = json.loads(text)
    if chance.random() < 0.3:  # These get past the schema, and so reach the rules and the engine.
        file, moves = chance.choice(data["rules"]), data["moves"]
        if chance.random() < 0.6:
            file["text"] = spliced(file["text"], chance)
        else:
            moves[chance.randrange(len(moves))] = chance.choice([*moves, spliced(moves[0], chance)])
        return json.dumps(data).encode()
    for _ in range(chance.choice([1, 1, 1, 2, 4])):
        parent, key = chance.choice([*places(data)])
        other, other_key = chance.choice([*places(data)])
        odd = json.loads(json.dumps(chance.choice([chance.choice(ODD), other[other_key]])))
        how = chance.randrange(4)
        if how == 0:
            del parent[key]
        elif how == 1 and isinstance(parent[key], str):
            parent[key] = spliced(parent[key], chance)
        elif how == 2 and isinstance(parent[key], dict):
            parent[key][chance.choice(KEYS)] = odd
        else:
            parent[key] = odd
    return json.dumps(data).encode()


def outcome(text):
    try:
        record = record_files.from_json(text)
        game = record.game()
        records.seats(record, game)
        for _ in records.replay(record, game):
            pass
    except RulesError as refusal:
        assert "\x1b" not in str(refusal)
        assert "error: " in str(refusal)
        return "Fault" if isinstance(refusal, Fault) else type(refusal).__name__
    assert record_files.from_json(record_files.to_json(record)).moves == record.moves
    return "replayed"


@pytest.mark.fuzz(quick=400, share=12)
def test_mutated_records(inputs):
    found = Counter(outcome(mutated(chance)) for chance in inputs)
    assert min(found[kind] for kind in ("replayed", "RecordError", "Fault")) > 0
