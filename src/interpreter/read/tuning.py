"""Sets one item's attribute, as in `Card.witch.cost` or `House.hut.cost.wood`."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from interpreter.diagnostics import Diagnostic, RulesError, error, suggest
from interpreter.read import cells
from interpreter.read.document import bare, copy, inner, is_empty, put
from interpreter.read.grids import item_name
from interpreter.read.items import OF_EVERY_LINK, listed, named_items
from interpreter.read.nodes import Map, Node, Seq, Text

MOST_MISTAKES = 20


def is_tuning(name: str) -> bool:
    """A parameter's name has no dot."""
    return "." in name


def tune(game: Map, settings: Map) -> Iterator[Diagnostic]:
    mistakes = 0
    for name, key in settings.keys.items():
        try:
            _set(game.map("components"), key, settings.values[name])
        except RulesError as problem:
            yield from () if game.broken else problem.diagnostics
            if (mistakes := mistakes + 1) == MOST_MISTAKES:
                return


def _set(components: Map, key: Text, value: Node) -> None:
    def known(name: str, names: Collection[str], message: str) -> str:
        if found := next((each for each in (name, item_name(name)) if each in names), None):
            return found
        raise error(key.span, f"{message} `{name}`", suggest(name, names))

    steps = [step.strip() for step in key.value.split(".")]
    if not 3 <= len(steps) <= 4:
        hint = "name a component, an item and an attribute, as in `Card.witch.cost`"
        raise error(key.span, "this names no attribute", hint)
    owner = known(steps[0], components.values, "no component is called")
    if (component := components.map(owner)).broken:
        return
    if (items := named_items(component)) is None:
        hint = "list them under `items`, or in a `sheet`"
        raise error(key.span, f"the items of `{owner}` are not written out", hint)
    item = items.map(known(steps[1], items.values, f"`{owner}` has no item"))
    columns: dict[str, list[Node]] = {}
    for _, each in items.declarations():
        for name, node in each.values.items():
            columns.setdefault(name, []).append(node)
    verbatim = [bare(each.value) for kind in ("texts", "steps") for each in listed(component, kind)]
    name = known(steps[2], [*columns, *verbatim], f"`{owner}` has no attribute")
    is_link = any(each.string("link") == owner for _, each in components.declarations())
    if is_link and name in OF_EVERY_LINK:
        raise error(key.span, "a link's ends cannot be set", "change the `links` themselves")
    if is_empty(value):
        raise error(value.span, "the value is missing", "to take it away, write `none`")
    others = columns.get(name, [])
    if isinstance(value, Text) and name not in verbatim:
        value = cells.value_of(value)
    target, attribute = item, Text(name, key.span)
    if steps[3:]:
        if not (amounts := [each for each in others if isinstance(each, Map)]):
            raise error(key.span, f"`{name}` holds no amounts", f"leave out `.{steps[3]}`")
        part = known(steps[3], _kin(amounts, components), f"`{name}` has no amount of")
        target, attribute = inner(item, attribute), Text(part, key.span)
        others = [node for each in amounts for node in each.values.values()]
    put(target, attribute, _fitted(copy(value), others, attribute.value))


def _kin(amounts: list[Map], components: Map) -> list[str]:
    """What these amounts count, and the other items of that component."""
    used = {name: None for each in amounts for name in each.values}
    for _, component in components.declarations():
        names = [each.value for kind in ("items", "ring") for each in listed(component, kind)]
        if used.keys() <= set(names):
            return names
    return list(used)


def _fitted(value: Node, others: list[Node], name: str) -> Node:
    """The checker would find a wrong kind too, but could not tell which item is the odd one."""
    if any(isinstance(each, Seq) for each in others):
        value = cells.as_list(value)
    kinds = {_kind(each) for each in others}
    if _kind(value) and kinds and "" not in kinds and _kind(value) not in kinds:
        hint = f"give {min(kinds)}"
        raise error(value.span, f"`{name}` takes {min(kinds)}, and this is {_kind(value)}", hint)
    return value


def _kind(node: Node) -> str:
    """As far as it shows."""
    if not isinstance(node, Text):
        return "a list" if isinstance(node, Seq) else "amounts such as `wood: 2`"
    if re.fullmatch("-?[0-9]+", node.value.strip()):
        return "a number"
    return "`true` or `false`" if node.value.strip() in ("true", "false") else ""
