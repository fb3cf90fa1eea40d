"""Reads the merged YAML document into a `Model`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from functools import lru_cache, partial
from typing import Any

from interpreter.diagnostics import Diagnostic
from interpreter.limits import DEFAULT_LIMITS, PLAYERS, Limits, raise_hint
from interpreter.model import components
from interpreter.model import declarations as d
from interpreter.model import sections as x
from interpreter.model.whole import Model
from interpreter.read import RuleFile, Trial, main_key
from interpreter.read.document import MAIN_KEYS, SECTIONS, TIES, bare, place_of
from interpreter.read.nodes import Map, Node, Seq, Text
from interpreter.read.translations import earlier_languages
from interpreter.read.variants import WORDING
from interpreter.syntax import tree as s
from interpreter.syntax.parser import BLOCKS, Start, parse

GRAMMARS: dict[str, Start] = {
    **dict.fromkeys(("do", "notices"), "statements"),
    **dict.fromkeys(("type", "with"), "type_only"),
}
HEADING = ("about", "cite", "variants", "players", "set", "given", "play")  # of a scenario


def model_of(
    rules: RuleFile,
    variants: Sequence[str] = (),
    trial: Trial | None = None,
    inherit: bool = True,
    limits: Limits = DEFAULT_LIMITS,
) -> Model:
    """Raises only `OptionError`, if there is no such variant or trial.

    The same model may be handed out again, so it must not be changed.
    """
    return _model(rules, tuple(variants), trial, inherit, limits)


@lru_cache(8)  # one model serves every number of players, and every setting of the parameters
def _model(
    rules: RuleFile, variants: tuple[str, ...], trial: Trial | None, inherit: bool, limits: Limits
) -> Model:
    document, merging = rules.resolve(variants, trial, inherit)
    reader = _Reader(limits)
    found = list(reader.within(document, ()))
    sections: dict[str, Any] = {name: {} for name in (*SECTIONS, "constraints")}
    singles: dict[str, Any] = dict.fromkeys(("setup", "flow", "result"))
    for each in found:
        if len(each.path) == 1:
            singles[each.name] = each
        elif len(each.path) < 4:
            sections[each.path[-2]][each.name] = each
    singles["flow"] = singles["flow"] or reader.read(
        ("flow",), Text("flow", document.span), Map(document.span, broken=True)
    )
    players, wrong = _players(document)
    return Model(
        rules=rules,
        source=rules.sources[0],
        mistakes=[*rules.diagnostics, *merging, *wrong],
        broken=document.broken or not players,
        heading=_heading(document),
        title=document.string("name"),
        languages=(document.string("language", "en"), *earlier_languages(document)),
        players=players,
        **sections,
        **singles,
        declarations=tuple(found),
        variants={name: _variant(name, layer, limits) for name, layer in rules.variants.items()},
        words={code.value: _wording(words) for code, words in document.map("words").declarations()},
        table=_layout(document.map("table")),
        scenarios=tuple(
            _scenario(*each)
            for each in document.map("scenarios").declarations()
            if not each[1].broken
        ),
        trimmings=lambda: dict(x for key in ("words", "table") for x in _leaves((key,), document)),
        plain=partial(model_of, rules, limits=limits),
    )


def _players(document: Map) -> tuple[range, list[Diagnostic]]:
    if (text := document.text("players")) is None:
        return range(0), []
    match = re.fullmatch(r"([0-9]{1,9})(?:\s*\.\.\s*([0-9]{1,9}))?", text.value.strip())
    if not match or not 1 <= int(match[1]) <= int(match[2] or match[1]):
        hint = "write `2`, or a range such as `2..4`"
        return range(0), [Diagnostic(text.span, "this is no number of players", hint)]
    if int(match[2] or match[1]) > PLAYERS:
        return range(0), [
            Diagnostic(text.span, f"the limit is {PLAYERS} players", "lower the number")
        ]
    return range(int(match[1]), int(match[2] or match[1]) + 1), []


def code(node: Node, grammar: Start = "expression", limits: Limits = DEFAULT_LIMITS) -> Any:
    """A tree. A YAML list of expressions is a `Listing`."""
    nowhere: dict[str, Any] = {"code": Text("", node.span), "start": 0, "end": 0}
    if isinstance(node, Seq):
        items = tuple(code(item, "expression", limits) for item in node.items)
        is_loop = len(items) == 1 and isinstance(items[0], s.Comprehension)
        return items[0] if is_loop else s.Listing(items, **nowhere)
    if isinstance(node, Map):
        mistake = Diagnostic(
            node.span, "a value belongs here, not keys", "write a value or a `[list]`"
        )
        return s.Invalid(None if node.broken else mistake, **nowhere)
    most = limits.operations
    # Code that is sure to pass the limit is not worth the time that parsing it would take.
    if len(node.value) > most and len(re.findall(r"\w+", re.sub("#.*", "", node.value))) > most:
        message = f"the rules pass {most:,} operations"
        invalid = s.Invalid(Diagnostic(node.span, message, raise_hint("operations")), **nowhere)
        return s.Block((invalid,), **nowhere) if grammar in BLOCKS else invalid
    return parse(node, grammar)


def _alternatives(key: Text) -> list[Text]:
    """The names in a key such as `exhibit or sell`."""
    names = [Text(m[0], key.locate(m.start(), len(m[0]))) for m in re.finditer(r"\S+", key.value)]
    return names[::2] if names[1:] else [key]


def _own(node: Node, is_alone: bool) -> Node:
    """Code that several actions share is read for each, since its names are bound for each."""
    return node if is_alone else copy(node)


def _grammar(place: d.Address, key: str) -> Start:
    is_function = key == "do" and place[-2:-1] == ("define",)
    return "function" if is_function else GRAMMARS.get(key, "expression")


class _Reader:
    def __init__(self, limits: Limits) -> None:
        self.code: Callable[..., Any] = partial(code, limits=limits)

    def within(self, parent: Map, path: d.Address) -> Iterator[d.Declaration]:
        for key, inner in parent.declarations():
            if (place := place_of(here := (*path, key.value))) in MAIN_KEYS:
                yield (declaration := self.read(here, key, inner))
                yield from declaration.inner()
            if place and (place not in MAIN_KEYS or here == ("setup",)):
                yield from self.within(inner, here)

    def read(self, path: d.Address, key: Text, body: Map) -> Any:
        main = main_key(path, body)
        declaration = self._stated(path, key, body, main)
        declaration.alternatives = tuple(
            self._stated(
                path,
                key,
                Map(body.span, body.values | {main: each}, {main: key} | body.keys),
                main,
                declaration,
            )
            for each in body.seq("try")
        )
        return declaration

    def _stated(self, path: d.Address, key: Text, body: Map, main: str, usual: Any = None) -> Any:
        """An alternative shares the declarations inside it with the `usual` one."""
        values, place = body.values, place_of(path) or ()
        common = _common(tuple(map(bare, path)), key, body, main)
        parameters = tuple(re.findall(r"[^\s(),]+", key.value)[1:])

        def part(name: str) -> Any:
            return self.code(values[name], _grammar(place, name)) if name in values else None

        def needed(name: str) -> Any:
            return part(name) or self.code(Map(key.span, broken=True))

        def inner(name: str) -> Any:
            listed = body.map(name).declarations()
            return getattr(usual, name, None) or {
                k.value: self.read((*path, name, k.value), k, v) for k, v in listed
            }

        private, reveals = body.string("seen_by") == "owner", "reveals" in values
        made: d.Declaration
        match place[-2:]:
            case "parameters", _:
                words = _texts(body, "type") if isinstance(values.get("type"), Seq) else None
                made = d.Parameter(
                    *common, part("type") if words is None else None, words, needed("default")
                )
            case "components", _:
                written = partial(_Written, place=("steps", "*"), code=self.code)
                made = components.component(common, body, self.code, written)
            case "state" | "memory", _:
                seen_by: Any = (body.text("seen_by") or Text("everyone", key.span)).value
                if seen_by not in ("everyone", "nobody", "owner"):
                    seen_by = part("seen_by")
                start = components.value(values["start"], self.code) if "start" in values else None
                made = d.Variable(*common, needed("type"), start, seen_by, body.flag("internal"))
            case "define" | "view" | "measures", _:
                made = d.Definition(*common, parameters, needed("value"), part("do"))
            case "constraints" | "require" | "invariants", _:
                made = d.Rule(*common, needed("rule"), body.text("because"), reveals)
            case "choose", _:
                made = d.Argument(*common, needed("from"), private, reveals)
            case "actions", _:
                told = (
                    body.text("text"),
                    private,
                    body.flag("fleeting"),
                    body.string("key"),
                    reveals,
                )
                made = d.Action(
                    *common, parameters, inner("choose"), inner("require"), part("do"), *told
                )
            case "events", _:
                fields = {k: self.code(v, "type_only") for k, v in body.map("with").values.items()}
                made = d.Event(*common, fields, body.text("text"), body.flag("fleeting"))
            case "bots", _:
                notices, prefers = (
                    tuple(
                        (
                            each,
                            self.code(_own(body.map(name).values[key.value], each is key), grammar),
                        )
                        for key in body.map(name).keys.values()
                        for each in _alternatives(key)
                    )
                    for name, grammar in (("notices", "statements"), ("prefers", "expression"))
                )
                made = d.Bot(
                    *common,
                    inner("parameters"),
                    inner("memory"),
                    inner("define"),
                    notices,
                    prefers,
                    part("pace"),
                    body.flag("default"),
                )
            case ["result"]:
                ties = part("ties")
                made = d.Result(
                    *common,
                    part("score") if "team" in values else needed("score"),
                    "lowest" if body.string("best") == "lowest" else "highest",
                    ties.items if isinstance(ties, s.Listing) else (ties,) if ties else (),
                    part("team"),
                )
            case _:
                made = d.Routine(*common, parameters, part("do"), part("depth"))
        made.alternatives, made.written = (), _Written(body, place, self.code)
        return made


class _Written(Mapping[str, d.Written]):
    """Worked out when it is asked for, since most commands never do."""

    def __init__(self, body: Map, place: d.Address, code: Callable[..., Any] | None = None) -> None:
        self._body, self._place, self._code = body, place, code
        self._known: dict[str, d.Written] = {}

    def __iter__(self) -> Iterator[str]:
        return (key for key in self._body.values if not place_of((*self._place, key)))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __getitem__(self, key: str) -> d.Written:
        if key not in self._known:
            self._known[key] = self._work_out(key)
        return self._known[key]

    def _work_out(self, key: str) -> d.Written:
        node = meant = self._body.values[key]
        if key in ("items", "ring") and isinstance(node, Map):  # each step is a declaration
            node = components.without(self._body, "steps")
            meant = components.without(self._body, "steps", "texts")
        is_wording = key in WORDING or key == "texts"
        meaning = None if is_wording else self._meaning(meant, _grammar(self._place, key))
        return d.Written(self._body.keys[key].span, node.span, _text(node), meaning)

    def _meaning(self, node: Node, grammar: Start) -> object:
        if isinstance(node, Map):
            return tuple((name, self._meaning(each, grammar)) for name, each in node.values.items())
        return s.structure(self._code(node, grammar)) if self._code else _text(node)


def _text(node: Node) -> str:
    if isinstance(node, Text):
        return node.value.strip()
    if isinstance(node, Seq):
        return f"[{', '.join(map(_text, node.items))}]"
    return "{" + ", ".join(f"{key}: {_text(value)}" for key, value in node.values.items()) + "}"


def _texts(parent: Map, key: str) -> tuple[Text, ...]:
    return tuple(each for each in parent.seq(key) if isinstance(each, Text))


def _common(path: d.Address, key: Text, body: Map, main: str) -> d.Common:
    about, cite, assumed, ambiguous = map(body.string, TIES[:4])
    return path, key.span, body.broken, about, cite, assumed, ambiguous, main


def _only(body: Map, keys: Sequence[str]) -> _Written:
    return _Written(
        Map(body.span, {k: body.values[k] for k in keys if k in body}, body.keys), ("",)
    )


def _heading(document: Map) -> d.Declaration:
    heading = d.Declaration(*_common((), Text("", document.span), document, ""))
    heading.alternatives, heading.written = (
        (),
        _only(document, ("name", "language", "players", *TIES)),
    )
    return heading


@lru_cache(256)
def _variant(name: str, layer: Map, limits: Limits) -> d.Variant:
    reader, table = _Reader(limits), layer.map("table")
    variant = d.Variant(
        *_common(("variants", name), Text(name, layer.span), layer, ""),
        (*reader.within(layer, ()), *reader.within(layer.map("add"), ())),
        tuple(each.value for each in _texts(layer, "remove")),
        frozenset(f"{part}.{key}" for part in ("looks", "show") for key in table.map(part).values),
    )
    variant.alternatives, variant.written = (), _only(layer, TIES)
    return variant


def _leaves(path: d.Address, parent: Map) -> Iterator[tuple[d.Address, d.Written]]:
    node = parent.values.get(path[-1])
    if isinstance(node, Map):
        for key in node.values:
            yield from _leaves((*path, key), node)
    elif node:
        yield path, d.Written(parent.keys[path[-1]].span, node.span, _text(node), None)


def _wording(words: Map) -> x.Wording:
    def entries(section: str, main: str = "text") -> dict[str, x.Entry]:
        found = {}
        for name, node in words.map(section).values.items():
            forms = node.values if isinstance(node, Map) else {main: node}
            texts = {form: each for form, each in forms.items() if isinstance(each, Text)}
            found[name] = x.Entry(
                words.map(section).keys[name], texts, words.map(section).map(name).keys
            )
        return found

    names, notes = entries("names", "word"), entries("notes", "about")
    said = (words.text(key) if words.string(key) else None for key in ("name", "about"))
    rest = entries("texts"), entries("because"), notes, entries("phrases"), entries("headings")
    return x.Wording(next(said), next(said), names, *rest)


def _layout(table: Map) -> x.Layout:
    looks = {
        key.value: x.Look(key, look.string("glyph"), look.string("colour"))
        for key, look in table.map("looks").declarations()
    }
    show = {
        key.value: x.Area(
            key,
            layout=area.text("as"),
            layers=_texts(area, "with"),
            pawns=_texts(area, "pawns"),
            **{name: area.text(name) for name in ("piece", "covers", "scenery", "centre", "click")},
            ground=area.text("ground"),
            sides={x: text for x in area.map("sides").keys if (text := area.map("sides").text(x))},
            lays=area.text("lays"),
            turns_when=area.map("turns").text("when"),
            turns_by=area.map("turns").text("by"),
            keys={name: each.span for name, each in area.keys.items()},
        )
        for key, area in table.map("show").declarations()
    }
    return x.Layout(table.string("colour"), looks, show)


def _scenario(name: Text, body: Map) -> x.Scenario:
    def step(kind: str, holder: Map) -> x.ScenarioStep:
        table = holder.map(kind)
        keyed = tuple(
            (key, each) for key in table.keys.values() for each in _texts(table, key.value)
        )
        return x.ScenarioStep(kind, holder.keys[kind].span, _texts(holder, kind), keyed)

    steps = []
    for entry in body.seq("play"):
        if isinstance(entry, Map):
            steps += [step(kind, entry) for kind in entry.values]
        elif isinstance(entry, Text):
            steps.append(x.ScenarioStep("play", entry.span, (entry,), ()))
    steps += [step(kind, body) for kind in body.values if kind not in HEADING]
    settings = body.map("set")
    return x.Scenario(
        name,
        body.string("about"),
        body.string("cite"),
        _texts(body, "variants"),
        int(body.string("players")) if "players" in body else None,
        tuple((settings.keys[key], _text(value)) for key, value in settings.values.items()),
        body.text("given"),
        tuple(steps),
        {key: each.span for key, each in body.keys.items()},
    )
