"""What a name stands for, and the places where it is written."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from interpreter.lsp.texts import Place, Texts, is_word
from interpreter.model.binding import VALUES
from interpreter.read.document import MAIN_KEYS, Address, place_of
from interpreter.read.nodes import Text

ANY = "*"
# A `label` is a key under `words` or `looks`, which serves all that bear its name.
Role = Literal["declares", "uses", "label"]


class Sort(NamedTuple):
    """Some symbols that no two share a name in. Either field may be `ANY`.

    `kind` is a section such as `steps`, or `value` for those that share their names, or one of
    `item`, `attribute`, `text`, `argument`, `require`, `own` (a bot's), `local` and `built in`.
    """

    kind: str
    owner: str = ""

    def holds(self, other: Sort) -> bool:
        return self.kind in (ANY, other.kind) and self.owner in (ANY, other.owner)


class Symbol(NamedTuple):
    """It is the same in each variant and edition, even where they replace its declaration."""

    sort: Sort
    name: str


VALUE, ITEM, ATTRIBUTE = Sort("value"), Sort("item", ANY), Sort("attribute", ANY)
ACTION, EVENT, STEP, VIEW = Sort("actions"), Sort("events"), Sort("steps"), Sort("view")
BUILT_IN = Sort("built in")


def sort_at(path: Address) -> Sort | None:
    """That of the name at the end of a declaration's path."""
    if (place := place_of(path)) not in MAIN_KEYS or not place or place[-1] != ANY:
        return Sort("variants") if path[:-1] == ("variants",) else None
    if len(path) < 4:
        return VALUE if path[0] in VALUES else Sort(path[-2])
    return Sort({"choose": "argument", "require": "require"}.get(path[2], "own"), path[1])


def local(declared: Place) -> Sort:
    return Sort("local", repr(tuple(declared)))


@dataclass
class Mention:
    """`sorts` are those that the name may be of, the likeliest first."""

    place: Place
    name: str
    sorts: tuple[Sort, ...]
    role: Role
    symbols: tuple[Symbol, ...] = ()


class Mentions:
    def __init__(self, texts: Texts) -> None:
        self.texts = texts
        self.all: dict[tuple[Place, tuple[Sort, ...]], Mention] = {}
        self.declared: dict[Symbol, list[Place]] = {}
        self.variables: set[str] = set()  # the values that are state, in any variant
        self.implied: set[Symbol] = set()  # such as a link, whose name is made from its ends

    def note(self, word: Text, *sorts: Sort, role: Role = "uses") -> Place | None:
        place = self.texts.word(word.locate(0, len(word.value)), word.value)
        if place:
            self.all.setdefault((place, sorts), Mention(place, word.value, sorts, role))
        return place

    def declare(self, word: Text, sort: Sort) -> None:
        symbol, place = Symbol(sort, word.value), self.note(word, sort, role="declares")
        places = self.declared.setdefault(symbol, [])
        if place is None and not places:
            self.implied.add(symbol)
            places.append(self.texts.place(word.span))
        elif place and place not in places:
            places.append(place)

    def declare_local(self, word: Text) -> Sort:
        sort = local(self.texts.place(word.locate(0, len(word.value))))
        self.declare(word, sort)
        return sort

    def resolve(self) -> list[Mention]:
        by_name: dict[str, list[Symbol]] = {}
        for symbol in self.declared:
            by_name.setdefault(symbol.name, []).append(symbol)
        for each in self.all.values():
            if len(each.sorts) == 1 and ANY not in each.sorts[0]:
                own = Symbol(each.sorts[0], each.name)
                found = [own] if own in self.declared else []
            else:
                known = by_name.get(each.name, ())
                found = [x for sort in each.sorts for x in known if sort.holds(x.sort)]
            if each.role != "label":
                found = [x for x in found if x.sort.kind == found[0].sort.kind]
            each.symbols = tuple(dict.fromkeys(found)) or (Symbol(BUILT_IN, each.name),)
        return list(self.all.values())


def words(text: Text, start: int = 0, end: int | None = None) -> Iterator[Text]:
    """Each run of letters, digits and `_`, with its place."""
    value = text.value[:end]
    if not value.isascii():  # `\w` leaves out the marks that many scripts write vowels with
        value = "".join("a" if is_word(each) else " " for each in value)
    for found in re.compile(r"\w+").finditer(value, start):
        yield Text(
            text.value[found.start() : found.end()], text.locate(found.start(), len(found[0]))
        )
