"""Lays a variant or an edition over a game. Both are a *layer*, and work in the same way."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from interpreter.diagnostics import Diagnostic, Span, suggest
from interpreter.read.document import (
    MAIN_KEYS,
    SECTIONS,
    TIES,
    Address,
    bare,
    copy,
    declarations,
    drop,
    inner,
    place_of,
    put,
    swap,
)
from interpreter.read.items import LINK
from interpreter.read.nodes import Map, Node, Seq, Text, plain
from interpreter.read.translations import drop_stale, overlay_words, own_wording
from interpreter.read.tuning import is_tuning

MOST_HINTS = 20
SINGLES = ("players", "flow", "result")
WORDING = (*TIES, "text", "because", "reveals", "key")  # keys that no rule reads


def apply(game: Map, layer: Map, earlier: Sequence[Map] = ()) -> list[Diagnostic]:
    """Changes `game` in place, and reports the changes that have nothing to work on.

    `earlier` are the layers of the same variant in the files below, which are already applied.
    What they added or removed, this one may add, replace or remove once more.
    """
    layer = copy(layer)
    before = own_wording(game)
    components = dict(game.map("components").declarations())
    merge = _Merge(game, {path for each in earlier for path in _changes(each)})
    game.broken |= layer.broken
    for entry in layer.seq("remove"):
        if isinstance(entry, Text):
            merge.remove(entry)
    merge.sections(layer, adding=False)
    _drop_outdated_tunings(game, components)
    merge.sections(layer.map("add"), adding=True)
    for name, key in layer.map("set").keys.items():
        if is_tuning(name):  # kept until the items are written out
            drop(game.map("set"), name)
            put(inner(game, layer.keys["set"]), key, layer.map("set").values[name])
        elif merge.existing(game.map("parameters"), key, "parameters", "set") is not None:
            parameter = game.map("parameters").map(name)
            put(parameter, Text("default", key.span), layer.map("set").values[name])
    for key, variant in layer.map("variants").declarations():
        _restate(inner(inner(game, layer.keys["variants"]), key), variant)
    drop_stale(game, before)
    if "words" in layer:
        overlay_words(inner(game, layer.keys["words"]), layer.map("words"))
    if "table" in layer:
        _overlay(inner(game, layer.keys["table"]), layer.map("table"), 2)
    return merge.diagnostics


def _drop_outdated_tunings(game: Map, before: dict[Text, Map]) -> None:
    """What was set on a component goes with it, when that is removed or replaced."""
    now = game.map("components").values
    gone = {key.value: old for key, old in before.items() if now.get(key.value) is not old}
    links = [old.string("link", LINK) for old in gone.values() if "links" in old]
    for name in list(game.map("set").values):
        if (owner := name.partition(".")[0].strip()) in gone or owner in links:
            drop(game.map("set"), name)


def conflicts(layers: dict[str, list[Map]]) -> list[Diagnostic]:
    """The declarations that two of these variants both change."""
    found = []
    changed: dict[Address, tuple[str, Span]] = {}
    holders: dict[Address, tuple[str, Span]] = {}  # what has a changed declaration inside it
    for name, own in layers.items():
        changes = {path: span for layer in own for path, span in _changes(layer).items()}
        for path, span in changes.items():
            around = (changed.get(path[:length]) for length in range(1, len(path) + 1))
            if other := next(filter(None, around), holders.get(path)):
                message = f"the variants `{other[0]}` and `{name}` both change `{'.'.join(path)}`"
                note = (other[1], f"`{other[0]}` changes it here")
                found.append(Diagnostic(span, message, "choose one of the two", notes=(note,)))
        for path, span in changes.items():
            changed[path] = (name, span)
            holders |= {path[:length]: (name, span) for length in range(1, len(path))}
    return found


def _changes(layer: Map) -> dict[Address, Span]:
    changes = {_address(each): each.span for each in layer.seq("remove") if isinstance(each, Text)}
    for name, key in layer.map("set").keys.items():
        changes["components" if is_tuning(name) else "parameters", *_address(key)] = key.span
    for part in (layer, layer.map("add")):
        changes |= {(name,): part.keys[name].span for name in SINGLES if name in part}
        setup = part.map("setup")
        if "do" in setup:
            changes["setup", "do"] = setup.keys["do"].span
        for name, key in setup.map("constraints").keys.items():
            changes["setup", "constraints", name] = key.span
        for section in SECTIONS:
            for key, declaration in part.map(section).declarations():
                if _only_requirements(section, declaration):
                    for name, each in declaration.map("require").keys.items():
                        changes[section, bare(key.value), "require", name] = each.span
                else:
                    changes[section, bare(key.value)] = key.span
    return changes


def _address(entry: Text) -> Address:
    return tuple(bare(step) for step in entry.value.split("."))


def _only_requirements(section: str, declaration: Map) -> bool:
    return section == "actions" and list(declaration.values) == ["require"]


class _Merge:
    def __init__(self, game: Map, restated: set[Address]) -> None:
        self.game, self.restated = game, restated
        self.by_bare_name: dict[Map, dict[str, str]] = {}
        self.diagnostics: list[Diagnostic] = []

    def key_for(self, section: Map, name: str) -> str | None:
        """The key under which `name` is declared, with whatever arguments."""
        if section not in self.by_bare_name:
            self.by_bare_name[section] = {bare(key): key for key in section.values}
        known = (name, self.by_bare_name[section].get(bare(name), name))
        return next((key for key in known if key in section), None)

    def sections(self, layer: Map, adding: bool) -> None:
        for name, key in layer.keys.items():
            if name in SINGLES:
                self.place(self.game, layer, key, "", adding)
            elif name == "setup":
                self.setup(inner(self.game, key), layer.map(name), adding)
            elif name in SECTIONS:
                self.section(inner(self.game, key), layer.map(name), name, adding)

    def section(self, old: Map, new: Map, where: str, adding: bool) -> None:
        for key, declaration in new.declarations():
            found = _only_requirements(where, declaration) and self.key_for(old, key.value)
            if found:
                if not old.map(found).broken:
                    rules = inner(old.map(found), declaration.keys["require"])
                    inside = f"{where}.{bare(found)}.require"
                    self.section(rules, declaration.map("require"), inside, adding)
            else:
                self.place(old, new, key, where, adding)

    def setup(self, old: Map, new: Map, adding: bool) -> None:
        old.broken |= new.broken
        if old.broken:
            return
        if "do" in new and self.place(old, new, new.keys["do"], "setup", adding):
            for tie in [name for name in old.values if name not in ("constraints", "do")]:
                drop(old, tie)
        for name, key in new.keys.items():
            if name == "constraints":
                self.section(inner(old, key), new.map(name), "setup.constraints", adding)
            elif name != "do":
                put(old, key, new.values[name])

    def place(self, old: Map, new: Map, key: Text, where: str, adding: bool) -> bool:
        if (*filter(None, where.split(".")), bare(key.value)) in self.restated:
            adding = self.key_for(old, key.value) is None
        if not adding:
            if (found := self.existing(old, key, where, "replace")) is not None:
                self.warn_if_erased(old.values[found], new.values[key.value], key)
                swap(old, found, key, new.values[key.value])
                self.by_bare_name[old][bare(found)] = key.value
            return found is not None
        if (found := self.key_for(old, key.value)) is None:
            put(old, key, new.values[key.value])
            return True
        note = (old.keys[found].span, "it is declared here")
        message = f"`{bare(key.value)}` cannot be added, since the game has it already"
        hint = "to replace it, move it out of `add`"
        self.diagnostics.append(Diagnostic(key.span, message, hint, notes=(note,)))
        return False

    def warn_if_erased(self, old: Node, new: Node, key: Text) -> None:
        """A declaration is replaced whole, which surprises whoever only meant to reword it."""
        if not isinstance(old, Map) or not isinstance(new, Map) or new.broken:
            return
        was, now = ({k: plain(v) for k, v in each.values.items()} for each in (old, new))
        changed = {name for name in now if now[name] != was.get(name)}
        lost = ", ".join(f"`{name}`" for name in was if name not in now and name not in WORDING)
        if lost and changed and changed <= set(WORDING):
            message = f"this replaces all of `{bare(key.value)}`, which loses its {lost}"
            hint = (
                "to reword it, use `words`, or repeat its other keys; if the loss is meant, say"
                " what stands there now, such as `do: stop`"
            )
            self.diagnostics.append(Diagnostic(key.span, message, hint, "warning"))

    def existing(self, section: Map, key: Text, where: str, verb: str) -> str | None:
        found = self.key_for(section, key.value)
        if found is None and not self.game.broken and not section.broken:
            name = bare(key.value)
            otherwise = "if it is new, put it under `add`" if verb == "replace" else ""
            hint = self.hint(name, map(bare, section.values), otherwise)
            message = f"there is no `{f'{where}.' if where else ''}{name}` to {verb}"
            self.diagnostics.append(Diagnostic(key.span, message, hint))
        return found

    def hint(self, name: str, known: Iterable[str], otherwise: str) -> str:
        """Searching for a near name is slow, so a flood of mistakes goes without."""
        return suggest(name, known, otherwise) if len(self.diagnostics) < MOST_HINTS else otherwise

    def remove(self, entry: Text) -> None:
        path = _address(entry)
        if (section := path[0]) in ("scenarios", "variants"):  # all, or one, by its free text
            name, listed = entry.value.partition(".")[2].strip(), self.game.map(section)
            if not name:
                drop(self.game, section)
            elif found := self.existing(listed, Text(name, entry.span), section, "remove"):
                drop(listed, found)
            return
        removable = place_of(path) in MAIN_KEYS and path != ("flow",)
        if not removable and path != ("setup", "do"):
            alike = (each for each, _ in declarations(self.game) if bare(each[-1]) == path[-1])
            meant = next(alike, path) if len(self.diagnostics) < MOST_HINTS else path
            hint = "write a section and a name, as in `actions.pass`"
            if meant != path:
                hint = f"did you mean `{'.'.join(map(bare, meant))}`?"
            message = f"`{entry.value}` is not a declaration that can be removed"
            self.diagnostics.append(Diagnostic(entry.span, message, hint))
            return
        parent = self.game
        for length, step in enumerate(path):
            if path in self.restated and self.key_for(parent, step) is None:
                return
            found = self.existing(parent, Text(step, entry.span), ".".join(path[:length]), "remove")
            if found is None:
                return
            if length == len(path) - 1:
                drop(parent, found)
            parent = parent.map(found)


def _overlay(old: Map, new: Map, depth: int) -> None:
    for name, value in new.values.items():
        if depth > 1 and isinstance(value, Map):
            _overlay(inner(old, new.keys[name]), value, depth - 1)
        else:
            put(old, new.keys[name], value)


def _restate(old: Map, new: Map, path: Address = ()) -> None:
    """Makes `old` say all that the two layers of one variant say together."""
    if not path and _changes(new):
        drop(old, "scenarios")  # they were written for other rules
    for name, value in new.values.items():
        inside = (*path, name) if name != "add" else path
        holds_more = place_of(inside) not in MAIN_KEYS or inside == ("setup",)
        if isinstance(value, Map) and not value.broken and holds_more and path != ("scenarios",):
            _restate(inner(old, new.keys[name]), value, inside)
        else:
            put(old, new.keys[name], value)


def add_scenarios(game: Map, layer: Map, variant: Text | None) -> None:
    """Gives the game the scenarios of an edition, or those of a variant, tied to that variant."""
    for key, scenario in copy(layer.map("scenarios")).declarations():
        scenarios = inner(game, layer.keys["scenarios"])
        if variant:
            others = [each for each in scenario.seq("variants") if isinstance(each, Text)]
            names = [variant, *(each for each in others if each.value != variant.value)]
            put(scenario, Text("variants", key.span), Seq([*names], key.span))
            while key.value in scenarios:
                key = Text(f"{key.value} ({variant.value})", key.span)
        put(scenarios, key, scenario)
