"""Where the places of a map lie, and where on each link its piece does. Up is positive."""

from __future__ import annotations

from collections import Counter
from itertools import combinations
from typing import NamedTuple

from interpreter.game import Game
from interpreter.program import types as t
from interpreter.scene.faces import COORDINATES

EFFORT = 400_000  # pairs of places that are looked at, over all rounds
ALONG, APART = (0.5, 0.4, 0.6, 0.3, 0.7), 0.36  # of a link; of the least distance between places


class Map(NamedTuple):
    places: t.Items
    links: t.Items

    @property
    def ends(self) -> list[tuple[int, int]]:
        return list(zip(*(self.links.attributes[end][1] for end in ("from", "to")), strict=True))

    @property
    def coordinates(self) -> list[complex] | None:
        """Those that the rule file gives, if it gives them for every place."""
        found = [self.places.attributes.get(name) for name in COORDINATES]
        tables = [each[1] for each in found if each and isinstance(each[0], t.Number)]
        return [*map(complex, *tables)] if len(tables) == 2 else None

    def points(self) -> tuple[list[complex], list[complex]]:
        """Of the places, of which the nearest two are about 1 apart, and of the links."""
        places = self.coordinates or _spread(len(self.places.names), self.ends)
        nearest = min((abs(a - b) for a, b in combinations(places, 2) if a != b), default=1)
        unit = nearest if self.coordinates else max(nearest, 0.6)
        places = [each / unit for each in places]
        alike, seen = Counter(map(frozenset, self.ends)), Counter[frozenset[int]]()
        taken = places.copy()
        for pair in map(frozenset, self.ends):
            start, way = places[min(pair)], places[max(pair)] - places[min(pair)]
            aside = 1j * way / (abs(way) or 1) * APART * (seen[pair] - (alike[pair] - 1) / 2)
            seen[pair] += 1
            spots = (start + along * way + aside for along in ALONG)
            taken.append(max(spots, key=lambda x: min(APART - 0.01, *(abs(x - y) for y in taken))))
        return places, taken[len(places) :]


def map_of(game: Game, kind: t.Plain | None) -> Map | None:
    """The map of which these are the places or the links."""
    return next((Map(b, a) for a, b in game.words.links.items() if kind in (a, b)), None)


def _spread(count: int, ends: list[tuple[int, int]]) -> list[complex]:
    """Places lie as far apart as the links between them are many (stress majorization)."""
    far, every = _hops(count, ends), range(count)
    west = max(every, key=far[0].__getitem__)
    east = max(every, key=far[west].__getitem__)
    south = max(every, key=lambda n: min(far[west][n], far[east][n]))
    north = max(every, key=lambda n: min(far[west][n], far[east][n], far[south][n]))
    at = [
        complex(far[west][n] - far[east][n], far[south][n] - far[north][n]) / 2
        + 0.1 * 1j ** (n * 1.53)
        for n in every
    ]
    for _ in range(min(200, EFFORT // count**2)):
        for n in every:
            pulls = [
                (at[m] + hops * (at[n] - at[m]) / (abs(at[n] - at[m]) or 1), hops**-2)
                for m, hops in enumerate(far[n])
                if hops
            ]
            at[n] = sum(to * weight for to, weight in pulls) / sum(weight for _, weight in pulls)
    middle = sum(at) / count
    slant = sum((each - middle) ** 2 for each in at) ** 0.5  # the direction of its longest side
    return [(each - middle) * (abs(slant) / slant if slant else 1) for each in at]


def _hops(count: int, ends: list[tuple[int, int]]) -> list[list[int]]:
    """Places that no path joins count as a little farther apart than any others."""
    beside: list[set[int]] = [set() for _ in range(count)]
    for a, b in ends:
        beside[a].add(b)
        beside[b].add(a)
    found = [{start: 0} for start in range(count)]
    for start, hops in enumerate(found):
        queue = [start]
        for here in queue:
            for there in beside[here] - hops.keys():
                hops[there] = hops[here] + 1
                queue.append(there)
    apart = 1 + max(max(hops.values()) for hops in found)
    return [[hops.get(n, apart) for n in range(count)] for hops in found]
