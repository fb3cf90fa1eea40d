"""Reads a component, and sorts what its items carry into attributes, texts and steps."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import Any

from interpreter.diagnostics import Diagnostic
from interpreter.model import declarations as d
from interpreter.read.document import bare
from interpreter.read.items import listed
from interpreter.read.nodes import Map, Node, Seq, Text
from interpreter.syntax import tree as s

Code = Callable[..., Any]
Writer = Callable[[Map], Mapping[str, d.Written]]


def component(common: d.Common, body: Map, code: Code, written: Writer) -> d.Component:
    path, main = common[0], common[-1]
    if main in ("grid", "hex"):
        return d.Component(*common, size=tuple(map(code, body.seq(main))))
    if main == "parts":
        return d.Component(*common, parts={k: code(v) for k, v in body.map(main).values.items()})
    if isinstance(numbers := body.values.get(main), Text):
        return d.Component(*common, numbers=code(numbers))
    texts = tuple(dict.fromkeys(each.value for each in listed(body, "texts")))
    steps = {bare(key.value): _step(path, key, body, code) for key in listed(body, "steps")}
    items = [d.Item(name, {}) for name in body.seq(main) if isinstance(name, Text)]
    for name, item in body.map(main).declarations():
        attributes, said, routines = {}, {}, {}
        for key, node in item.values.items():
            if key in steps:
                routines[key] = _routine(steps[key], name, node, code, written)
            elif key not in texts:
                attributes[key] = value(node, code)
            elif isinstance(node, Text):
                said[key] = node
            else:
                attributes[key] = _invalid(node, f"`{key}` is a text", "put it in quotes")
        items.append(d.Item(name, attributes, said, routines))
    link = body.string("link")
    return d.Component(*common, tuple(items), texts=texts, steps=steps, link=link)


def value(node: Node, code: Code) -> Any:
    """Like `code`, but that a YAML mapping is `Amounts`."""
    if not isinstance(node, Map) or node.broken:
        return code(node)
    keys = (s.Word(code=key, start=0, end=len(key.value)) for key in node.keys.values())
    values = tuple(map(code, node.values.values()))
    return s.Amounts(tuple(keys), values, code=Text("", node.span), start=0, end=0)


def _invalid(node: Node, message: str, hint: str) -> s.Invalid:
    return s.Invalid(Diagnostic(node.span, message, hint), code=Text("", node.span), start=0, end=0)


def _step(path: d.Address, key: Text, body: Map, code: Code) -> d.Routine:
    name, *parameters = re.findall(r"[^\s(),]+", key.value)
    depth = body.map("steps").map(key.value).values.get("depth")
    common = (*path, name), key.span, False, "", "", "", "", "do"
    step = d.Routine(*common, tuple(parameters), None, code(depth) if depth else None)
    step.alternatives, step.written = (), {}
    return step


def _routine(step: d.Routine, item: Text, node: Node, code: Code, written: Writer) -> d.ItemRoutine:
    if isinstance(node, Text):
        do = code(node, "statements")
    else:
        hint = "put them in quotes, or on lines of their own after a `|`"
        mistake = _invalid(node, f"`{step.name}` holds statements", hint)
        do = s.Block((mistake,), code=mistake.code, start=0, end=0)
    common = (*step.path[:-1], item.value, step.name), node.span, False, "", "", "", "", "do"
    made = d.ItemRoutine(*common, step.parameters, do, None)
    made.alternatives = ()
    made.written = written(Map(node.span, {"do": node}, {"do": Text("do", node.span)}))
    return made


def without(body: Map, *keys: str) -> Node:
    """The component's items, less the attributes that are listed under those keys."""
    items = body.map("ring" if "ring" in body else "items")
    dropped = {bare(each.value) for key in keys for each in listed(body, key)}
    left: dict[str, Node] = {
        name.value: Map(item.span, {k: v for k, v in item.values.items() if k not in dropped})
        for name, item in items.declarations()
    }
    if any(isinstance(item, Map) and item.values for item in left.values()):
        return Map(items.span, left)
    return Seq([*items.keys.values()], items.span)
