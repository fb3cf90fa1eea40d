"""What a rule file holds beside its rules: wording, the table's layout, and scenarios."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from interpreter.diagnostics import Span
from interpreter.read.nodes import Text


class Entry(NamedTuple):
    """One entry under `words`. A plain one has just its section's main form: `word` for a name,
    `about` for a note, and `text` for the rest."""

    key: Text
    forms: Mapping[str, Text]
    keys: Mapping[str, Text]  # of the forms, where they are written out


class Wording(NamedTuple):
    """One language's."""

    title: Text | None
    about: Text | None
    names: Mapping[str, Entry]
    texts: Mapping[str, Entry]
    because: Mapping[str, Entry]
    notes: Mapping[str, Entry]
    phrases: Mapping[str, Entry]
    headings: Mapping[str, Entry]


class Look(NamedTuple):
    key: Text
    glyph: str
    colour: str


class Area(NamedTuple):
    """An entry of `table.show`."""

    key: Text
    layout: Text | None  # `as`
    piece: Text | None
    layers: tuple[Text, ...]  # `with`
    covers: Text | None
    pawns: tuple[Text, ...]
    scenery: Text | None
    centre: Text | None
    click: Text | None
    ground: Text | None
    sides: Mapping[str, Text]
    lays: Text | None
    turns_when: Text | None
    turns_by: Text | None
    keys: Mapping[str, Span]  # where each of its keys stands


class Layout(NamedTuple):
    """The `table` section."""

    colour: str
    looks: Mapping[str, Look]
    show: Mapping[str, Area]


class ScenarioStep(NamedTuple):
    """One thing to do or check. `kind` is `play`, `given`, or the key of a check."""

    kind: str
    span: Span
    entries: tuple[Text, ...]  # for `play`, the one move
    keyed: tuple[tuple[Text, Text], ...]  # for a check that is a mapping: each key with each entry


class Scenario(NamedTuple):
    name: Text
    about: str
    cite: str
    variants: tuple[Text, ...]
    players: int | None
    parameters: tuple[tuple[Text, str], ...]  # each value as after `--set`
    given: Text | None  # empty if it only skips the setup
    steps: tuple[ScenarioStep, ...]  # all but the opening `given`, in the order that they happen
    keys: Mapping[str, Span]  # where each of its keys stands
