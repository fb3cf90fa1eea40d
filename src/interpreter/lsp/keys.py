"""The names that a game, variant or edition declares, removes or sets."""

from __future__ import annotations

from collections.abc import Sequence

from interpreter.lsp.symbols import ACTION, EVENT, ITEM, VALUE, Mentions, Sort, sort_at, words
from interpreter.read.document import bare, declarations
from interpreter.read.items import listed
from interpreter.read.nodes import Map, Node, Seq, Text
from interpreter.read.sheets import Header


def texts_in(node: Node | None) -> list[Text]:
    """A text, or all that a list holds."""
    if isinstance(node, Seq):
        return [text for each in node.items for text in texts_in(each)]
    return [node] if isinstance(node, Text) else []


def layer(found: Mentions, written: Map) -> None:
    """It is in long form."""
    for key in written.map("variants").keys.values():
        found.declare(Text(key.value, key.locate(0, len(key.value))), Sort("variants"))
    for path, body in declarations(written):
        parent = written
        for step in path[:-1]:
            parent = parent.map(step)
        name = _signature(found, parent.keys[path[-1]], sort_at(tuple(map(bare, path))))
        match path:
            case "state", _:
                found.variables.add(name)
            case "components", _:
                component(found, name, body)
            case "parameters", _ if isinstance(choice := body.values.get("type"), Seq):
                for word in texts_in(choice):
                    found.declare(word, Sort("item", name))
            case "events", _:
                for key in body.map("with").keys.values():
                    found.declare(key, Sort("argument", name))
            case "bots", _:
                for key in body.map("notices").keys.values():
                    found.note(key, EVENT, ACTION)
                for key in body.map("prefers").keys.values():
                    for word in list(words(key))[::2]:
                        found.note(word, ACTION)
    for entry in texts_in(written.values.get("remove")):
        address(found, entry)
    for key in written.map("set").keys.values():
        setting(found, key)


def _signature(found: Mentions, key: Text, sort: Sort | None) -> str:
    """Declares a name and its parameters, as in `near(a, b)`."""
    name, *parameters = [*words(key)] or [key]
    if sort:
        found.declare(name, sort)
    for each in parameters:
        found.declare_local(each)
    return name.value


def component(found: Mentions, name: str, body: Map) -> None:
    prose = {each.value for each in listed(body, "texts")}

    def carried(key: Text) -> None:
        found.declare(key, Sort("text" if key.value in prose else "attribute", name))

    for node in filter(None, (body.values.get("items"), body.values.get("ring"), *body.seq("try"))):
        for item in texts_in(node) if isinstance(node, Seq) else ():
            found.declare(item, Sort("item", name))
        for item, attributes in node.declarations() if isinstance(node, Map) else ():
            found.declare(item, Sort("item", name))
            for key in attributes.keys.values():
                carried(key)
    for key in (*listed(body, "defaults"), *listed(body, "texts"), *listed(body, "parts")):
        carried(key)
    for key in listed(body, "steps"):
        _signature(found, key, Sort("attribute", name))
    if link := body.text("link"):
        found.declare(link, VALUE)
    for entry in body.seq("links"):
        for end in texts_in(entry)[:2] if isinstance(entry, Seq) else ():
            found.note(end, Sort("item", name))


def headers(found: Mentions, written: Sequence[Header]) -> None:
    """Comes after the code, which knows better whose item `wood` is in a filled `cost.wood`."""
    noted = {place for place, _ in found.all}
    for owner, attribute, part, is_text in written:
        found.declare(attribute, Sort("text" if is_text else "attribute", owner))
        if part and found.texts.word(part.span, part.value) not in noted:
            found.note(part, ITEM)


def dotted(text: Text) -> list[Text]:
    """Not `words`, since a variant's name may have hyphens."""
    steps, at = list[Text](), 0
    for step in text.value.split("."):
        name = bare(step)
        steps.append(Text(name, text.locate(at + step.find(name), len(name))))
        at += len(step) + 1
    return steps


def address(found: Mentions, text: Text) -> list[str]:
    """A path such as `actions.buy.require.enough`, which may start with a variant's name."""
    steps = dotted(text)
    if steps[0].value == "variants" and steps[1:]:
        found.note(steps[1], Sort("variants"))
        steps = steps[2:]
    path = [each.value for each in steps]
    for length, each in enumerate(steps, 1):
        if sort := sort_at(tuple(path[:length])):
            found.note(each, sort)
    if len(path) == 4 and path[0] == "components":
        found.note(steps[2], Sort("item", path[1]))
        found.note(steps[3], Sort("text", path[1]))
    return path


def setting(found: Mentions, key: Text) -> None:
    """A parameter, or an attribute as in `House.hut.cost.wood`."""
    steps = list(words(key))
    owner = steps[0].value if steps else ""
    sorts = (
        [VALUE],
        [Sort("item", owner)],
        [Sort("attribute", owner), Sort("text", owner)],
        [ITEM],
    )
    for step, each in zip(steps, sorts, strict=False):
        found.note(step, *each)
