"""Paths and regions in the modern games, worked out afresh from what the players can see."""

import csv
import random
from collections import Counter
from itertools import product
from pathlib import Path

import interpreter

MODERN = Path(__file__).parents[2] / "rules" / "modern"


def sheet(name):
    text = (MODERN / name).read_text(encoding="utf-8").lower()
    return list(csv.DictReader(text.splitlines()))


def spread(start, onward):
    found = {start}
    while more := {there for here in found for there in onward(here)} - found:
        found |= more
    return found


def joined(letter, lines):
    def onward(town):
        return [end for a, b, _ in lines if town in (a, b) for end in (a, b)]

    return letter["to"] in spread(letter["from"], onward)


def longest_from(town, lines):
    here = [line for line in lines if town in line[:2]]
    routes = (n + longest_from(b if a == town else a, lines - {(a, b, n)}) for a, b, n in here)
    return max(routes, default=0)


def test_routes_scores_lines_letters_and_the_longest_route():
    lines = {(row["from"], row["to"], int(row["length"])) for row in sheet("routes-lines.csv")}
    letters = {row["letter"].replace(" ", "_"): row for row in sheet("routes-letters.csv")}
    game, outcomes = interpreter.load(MODERN / "routes.yaml"), Counter()
    for seed in range(8):
        state, dice = game.start(), random.Random(seed)
        while not state.over:
            state.play(dice.choice(state.moves()))
        owner = state.view(None)["state"]["owner"]
        held = [{(a, b, n) for a, b, n in lines if owner[f"{a}_{b}"] == seat} for seat in (0, 1)]
        routes = [max(longest_from(end, own) for line in own for end in line[:2]) for own in held]
        told = [event["values"] for event in state.events(0) if event["name"] == "longest_route"]
        assert {values["leagues"] for values in told} == {max(routes)}
        for seat, own in enumerate(held):
            points = sum(n for _, _, n in own) + (6 if routes[seat] == max(routes) else 0)
            points += (0, 2)[seat]  # what each seat starts with
            for name in state.view(seat)["state"]["letters"][seat]:
                letter = letters[name]
                if joined(letter, own):
                    outcome, worth = "whole", int(letter["postage"])
                elif any(joined(letter, own | {line}) for line in held[1 - seat]):
                    outcome, worth = "half", int(letter["postage"]) // 2
                else:
                    outcome, worth = "fined", -4
                outcomes[outcome] += 1
                points += worth
            assert state.scores[seat] == points
    assert set(outcomes) == {"whole", "half", "fined"}


def place(name):
    return ord(name[0]) - ord("a"), int(name[1:]) - 1


def sides(plot):
    x, y = plot
    return [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]


def filled(board):
    return {place(name): value for name, value in board.items() if value is not None}


def places_for(tile, land):
    for x, y in product(range(0, 14, 2), repeat=2):
        laid = {(x + right, y + up): ground for (right, up), ground in tile.items()}
        seams = [(laid[plot], land[side]) for plot in laid for side in sides(plot) if side in land]
        if (x, y) not in land and seams and all(seam.count("water") != 1 for seam in seams):
            yield x, y


def harvest(plot, land, reapers, points):
    """Gives the number of reapers who shared it."""
    field = spread(plot, lambda here: [s for s in sides(here) if land.get(s) == land[plot]])
    worth = sum(2 if "water" in map(land.get, sides(each)) else 1 for each in field)
    crew = [reapers.pop(each) for each in field if each in reapers]
    for seat in crew:
        points[seat] += worth // len(crew)
    return len(crew)


def test_tiles_matches_edges_and_scores_fields():
    game = interpreter.load(MODERN / "tiles.yaml", players=4, parameters={"reapers": 4})
    crews = set()
    for seed in (1, 2, 11, 18):  # in the last two, a field is shared
        state, dice, points = game.start(), random.Random(seed), [0] * 4
        while not state.over:
            moves, seen = state.moves(), state.view(None)["state"]
            land, reapers = filled(seen["land"]), filled(seen["reaper"])
            if moves[0].name == "lay":
                offered = {place(str(move).split()[1]) for move in moves}
                assert offered == set(places_for(filled(seen["tile"]), land))
            move = dice.choices(moves, [5 if each.name == "send" else 1 for each in moves])[0]
            if move.name == "harvest":
                crews.add(harvest(place(str(move).split()[1]), land, reapers, points))
            elif move.name == "send":
                reapers[place(str(move).split()[1])] = state.actor
            state.play(move)
        while reapers:
            crews.add(harvest(next(iter(reapers)), land, reapers, points))
        assert list(state.scores) == points
    assert crews >= {1, 2}
