"""Writes out a component's `defaults` and `links`, once the variants are merged."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from interpreter.diagnostics import Diagnostic, RulesError, error, suggest
from interpreter.read.document import bare, copy, drop, inner, is_empty, put
from interpreter.read.grids import MOST_CELLS, MOST_ROWS, item_name
from interpreter.read.nodes import Map, Node, Seq, Text

LINK = "Link"
OF_EVERY_LINK = ("from", "to", "ends")
MOST_MISTAKES = 20  # in one component's links


def listed(component: Map, key: str) -> list[Text]:
    """The names under `texts`, `steps` or `defaults`."""
    names = (each for each in component.seq(key) if isinstance(each, Text))
    return [*component.map(key).keys.values(), *names]


def break_component(components: Map, key: Text) -> None:
    """It keeps the name of its links, so that rules about them raise no further errors."""
    old, broken = components.map(key.value), Map(key.span, broken=True)
    if "links" in old:
        put(broken, Text("link", key.span), _link_name(old))
    put(components, key, broken)


def refuse_unused(component: Map, known: Collection[str], holder: str) -> Iterator[Diagnostic]:
    """A default may stand alone, unless it looks like a slip of the pen."""
    defaults = component.map("defaults")
    named = [
        bare(x.value) for key in ("texts", "steps", "defaults") for x in listed(component, key)
    ]
    others = [each for each in known if each not in named]
    for key in ("texts", "steps", "defaults"):
        for text in listed(component, key):
            if (name := bare(text.value)) in known or (key != "defaults" and name in defaults):
                continue
            hint = suggest(name, others, "add it, or remove this name")
            if key != "defaults" or holder == "column" or hint.endswith("?"):
                yield Diagnostic(text.span, f"no {holder} is called `{name}`", hint, "warning")


def write_out_items(game: Map) -> list[Diagnostic]:
    components = game.map("components")
    found: list[Diagnostic] = []
    for key, component in list(components.declarations()):
        try:
            if not component.broken:
                found += _fill(component)
            if "links" in component:
                _add_after(components, key, _links(key.value, component))
        except RulesError as problem:
            found += problem.diagnostics
            break_component(components, key)
        component = components.map(key.value)
        if component.broken and (link := component.text("link")) and link.value not in components:
            put(components, link, Map(link.span, broken=True))
    return found


def named_items(component: Map) -> Map | None:
    """Its items as a mapping of mappings, which is made if they are a list or a plain range."""
    kind = "ring" if "ring" in component else "items"
    node = component.values.get(kind)
    names = [each for each in component.seq(kind) if isinstance(each, Text)]
    if isinstance(node, Text):
        ends = re.fullmatch(r"([0-9]{1,9})\s*\.\.\s*([0-9]{1,9})", node.value.strip())
        if not ends or not 0 <= int(ends[2]) - int(ends[1]) < MOST_ROWS:
            return None
        names = [Text(str(n), node.span) for n in range(int(ends[1]), int(ends[2]) + 1)]
    if node is None:
        return None
    items = node if isinstance(node, Map) else Map(node.span)
    for name in names:
        if name.value in items:
            raise error(name.span, f"`{name.value}` is listed twice", "rename or remove one")
        put(items, name, Map(name.span))
    for key in list(items.keys.values()):
        inner(items, key)
    component.values[kind] = items
    return items


def _needed_items(component: Map, key: str) -> Map:
    if (items := named_items(component)) is None:
        hint = "list them under `items`, or in a `sheet`"
        raise error(component.keys[key].span, f"`{key}` needs items that are written out", hint)
    return items


def _fill(component: Map) -> list[Diagnostic]:
    for kind in ("items", "ring"):
        for item in component.map(kind).values.values():
            if isinstance(item, Map):
                for name in [name for name, value in item.values.items() if is_empty(value)]:
                    drop(item, name)
    if not (key := next((k for k in ("defaults", "texts", "steps") if k in component), None)):
        return []
    items, defaults = _needed_items(component, key), component.map("defaults")
    known = {name: None for _, item in items.declarations() for name in item.values}
    found = [] if items.span.source.cell else list(refuse_unused(component, known, "attribute"))
    if len(items.values) * sum(map(_size, defaults.values.values())) > 5 * MOST_CELLS:
        message = f"these defaults would fill in more than {5 * MOST_CELLS:,} values"
        raise error(defaults.span, message, "this limit is fixed; use fewer defaults")
    for _, item in items.declarations():
        for name, value in defaults.values.items():
            if name not in item and not is_empty(value):
                put(item, defaults.keys[name], copy(value, share_texts=False))
    drop(component, "defaults")
    return found


def _size(node: Node) -> int:
    if isinstance(node, Text):
        return 1 + len(node.value) // 8
    return 1 + sum(map(_size, node.items if isinstance(node, Seq) else node.values.values()))


def _link_name(component: Map) -> Text:
    return component.text("link") or Text(LINK, component.keys["links"].span)


def _add_after(components: Map, key: Text, links: Map) -> None:
    owner = components.map(key.value)
    name = _link_name(owner)
    if name.value in components:
        hint = "give these links a name of their own, as in `link: Road`"
        note = components.keys[name.value].span, "it is declared here"
        message = f"there is a component called `{name.value}` already"
        raise RulesError(Diagnostic(name.span, message, hint, notes=(note,)))
    put(owner, owner.keys.get("link", Text("link", name.span)), name)
    drop(owner, "links")
    entries = [(components.keys[each], node) for each, node in components.values.items()]
    components.keys, components.values = {}, {}
    for each, node in entries:
        put(components, each, node)
        if each is key:
            put(
                components,
                name,
                Map(name.span, {"items": links}, {"items": Text("items", name.span)}),
            )


def _links(owner: str, component: Map) -> Map:
    items = _needed_items(component, "links")
    links, mistakes = Map(component.values["links"].span), []
    parallel: dict[frozenset[str], int] = {}
    for entry in component.seq("links"):
        assert isinstance(entry, Seq)
        try:
            start, end = (_end(each, owner, items) for each in entry.items[:2])
            if start.value == end.value:
                message = f"this link leads from `{end.value}` to itself"
                raise error(end.span, message, "a link joins two different items")
            pair = frozenset((start.value, end.value))
            parallel[pair] = parallel.get(pair, 0) + 1
            name = f"{start.value}_{end.value}"
            name = name if name.isidentifier() else f"link_{name}"
            name += f"_{parallel[pair]}" if name in links and parallel[pair] > 1 else ""
            if name in links:
                note = links.keys[name].span, "this is the other"
                message, hint = f"two links would be called `{name}`", "swap the ends of one"
                raise RulesError(Diagnostic(start.span, message, hint, notes=(note,)))
            put(links, Text(name, start.span), _link(owner, start, end, entry.items[2:]))
        except RulesError as problem:
            mistakes += problem.diagnostics
            if len(mistakes) >= MOST_MISTAKES:
                break
    if mistakes:
        raise RulesError(*mistakes)
    if not links.values:
        raise error(links.span, "there are no links here", "add one, or remove `links`")
    return links


def _end(node: Node, owner: str, items: Map) -> Text:
    if not isinstance(node, Text):
        raise error(node.span, "an item belongs here", "a link is [from, to, {attributes}]")
    for name in (node.value.strip(), item_name(node.value)):
        if name in items:
            return Text(name, node.span)
    hint = suggest(item_name(node.value), items.values)
    raise error(node.span, f"`{owner}` has no item `{node.value.strip()}`", hint)


def _link(owner: str, start: Text, end: Text, more: list[Node]) -> Map:
    def spelt(item: Text) -> Text:
        # The mark keeps the item's own name where it was written.
        marks = ((0, *item.span[1:3]), (len(owner) + 1, *item.span[1:3]))
        return Text(
            item.value if item.value.isdigit() else f"{owner}.{item.value}", item.span, marks
        )

    link = Map(start.span)
    values: list[Node] = [spelt(start), spelt(end), Seq([spelt(start), spelt(end)], start.span)]
    for name, value in zip(OF_EVERY_LINK, values, strict=True):
        put(link, Text(name, start.span), value)
    for given in more:
        if not isinstance(given, Map):
            put(link, Text("length", given.span), given)
            continue
        for name, key in given.keys.items():
            if name in OF_EVERY_LINK:
                raise error(key.span, f"every link has `{name}` already", "pick another name")
            put(link, key, given.values[name])
    return link
