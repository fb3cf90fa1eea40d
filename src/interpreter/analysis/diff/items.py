"""Takes a component's items apart, so that two decks are compared card by card."""

from __future__ import annotations

from collections.abc import Iterator

from interpreter.model import declarations as d
from interpreter.model.declarations import Address, Written
from interpreter.syntax import tree as s

Pair = tuple[Address, Written | None, Written | None]


def carry_something(a: d.Component, b: d.Component) -> bool:
    """Whether both list items, and there is more to some of them than a name."""
    carried = any(item.attributes or item.texts for item in (*a.items, *b.items))
    return bool(a.items and b.items and a.main == b.main and carried)


def rosters(a: d.Component, b: d.Component) -> tuple[Written, Written]:
    """For each, the items that the other lacks. The rest are named if their order differs."""
    one, other = _by_name(a), _by_name(b)
    is_reordered = [x for x in one if x in other] != [x for x in other if x in one]

    def roster(of: d.Component, own: dict[str, d.Item], rest: dict[str, d.Item]) -> Written:
        extra = [item for name, item in own.items() if name not in rest]
        lines = [f"[{', '.join(own)}]"] * is_reordered + [*map(_whole, extra)]
        span = extra[0].name.span if extra else of.written[of.main].span
        return Written(span, span, "\n".join(lines) or "-", tuple(own))

    return roster(a, one, other), roster(b, other, one)


def cells(a: d.Component, b: d.Component) -> Iterator[Pair]:
    """Each attribute and text of the items that both have. Their steps are declarations."""
    others = _by_name(b)
    for name, item in _by_name(a).items():
        if name in others:
            one, other = _cells(item), _cells(others[name])
            yield from (((*a.path, name, key), one.get(key), other.get(key)) for key in one | other)


def _by_name(component: d.Component) -> dict[str, d.Item]:
    return {item.name.value: item for item in component.items}


def _whole(item: d.Item) -> str:
    parts = ", ".join(f"{key}: {each.text}" for key, each in _cells(item).items())
    return f"{item.name.value}: {{{parts}}}"


def _cells(item: d.Item) -> dict[str, Written]:
    found = {key: Written(x.span, x.span, *_value(x)) for key, x in item.attributes.items()}
    texts = item.texts.items()
    return found | {key: Written(x.span, x.span, x.value.strip(), None) for key, x in texts}


def _value(node: s.Expression) -> tuple[str, object]:
    """Its text and its meaning."""
    if isinstance(node, s.Amounts):
        amounts = {key.text: x for key, x in zip(node.keys, node.values, strict=True)}
        text = ", ".join(f"{key}: {x.text}" for key, x in amounts.items())
        return f"{{{text}}}", {key: s.structure(x) for key, x in amounts.items() if x.text != "0"}
    if isinstance(node, s.Listing):
        return f"[{', '.join(each.text for each in node.items)}]", s.structure(node)
    return node.text.strip(), s.structure(node)
