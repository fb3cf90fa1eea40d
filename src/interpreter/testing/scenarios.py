"""A file's scenarios as data, and the loading of a game with their code compiled in."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from interpreter.game import Options, as_text
from interpreter.read import RuleFile
from interpreter.read.nodes import Map, Node, Text, plain

_HEADING = ("about", "cite", "variants", "players", "set", "given", "play")


class Step(NamedTuple):
    """One thing to do or check. `kind` is `play`, `given`, or the key of a check."""

    kind: str
    holder: Map  # has `kind` as a key
    move: Text | None = None  # for `play`

    @property
    def key(self) -> Text:
        return self.holder.keys[self.kind]

    @property
    def entries(self) -> list[Text]:
        return [self.move] if self.move else texts(self.holder.seq(self.kind))

    def keyed(self) -> Iterator[tuple[Text, Text]]:
        """For a check that is a mapping: each key with each of its entries."""
        table = self.holder.map(self.kind)
        for name, key in table.keys.items():
            yield from ((key, entry) for entry in texts(table.seq(name)))


class Setting(NamedTuple):
    """How a scenario's game is loaded. No `players` means the fewest."""

    variants: tuple[str, ...]
    players: int | None
    parameters: tuple[tuple[str, str], ...]

    def options(self, base: Options) -> Options:
        given = dict(self.parameters)
        return replace(base, variants=self.variants, players=self.players, parameters=given)


@dataclass(eq=False)
class Scenario:
    name: Text
    body: Map
    inherited: bool  # from a file that this one extends

    @property
    def setting(self) -> Setting:
        body = self.body
        return Setting(
            tuple(each.value.strip() for each in texts(body.seq("variants"))),
            int(body.string("players")) if "players" in body else None,
            tuple((name, as_text(plain(value))) for name, value in body.map("set").values.items()),
        )

    @property
    def steps(self) -> list[Step]:
        """All but the opening `given`, in the order in which they happen."""
        steps = []
        for entry in self.body.seq("play"):
            if isinstance(entry, Map):
                steps += [Step(kind, entry) for kind in entry.values]
            elif isinstance(entry, Text):
                steps.append(Step("play", self.body, entry))
        return steps + [Step(kind, self.body) for kind in self.body.values if kind not in _HEADING]

    def code(self, kind: str) -> list[Text]:
        """Its facts (`expect`) or its statements (`given`)."""
        steps = [Step(kind, self.body)] * (kind == "given") + self.steps
        return [t for step in steps if step.kind == kind for t in step.entries if t.value.strip()]


def texts(nodes: Iterable[Node]) -> list[Text]:
    return [node for node in nodes if isinstance(node, Text)]


def scenarios(rules: RuleFile) -> list[Scenario]:
    """Those whose shape is wrong are left out; the reader has reported them."""
    declared = rules.resolve()[0].map("scenarios").declarations()
    return [
        Scenario(name, body, name.span.source != rules.sources[0])
        for name, body in declared
        if not body.broken
    ]


def by_setting(listed: Iterable[Scenario]) -> dict[Setting, list[Scenario]]:
    groups: dict[Setting, list[Scenario]] = {}
    for scenario in listed:
        groups.setdefault(scenario.setting, []).append(scenario)
    return groups


def with_code(options: Options, group: Sequence[Scenario]) -> Options:
    return replace(
        options,
        queries=tuple(text for scenario in group for text in scenario.code("expect")),
        routines=tuple(text for scenario in group for text in scenario.code("given")),
    )
