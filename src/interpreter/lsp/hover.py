"""Says what a name or key is: its type, what its author wrote about it, and the citation."""

from __future__ import annotations

import re

from lsprotocol import types as lsp

from interpreter.check.builtins import FUNCTIONS
from interpreter.lsp import kinds
from interpreter.lsp.index import Index
from interpreter.lsp.symbols import BUILT_IN, VALUE, Symbol
from interpreter.lsp.texts import Place
from interpreter.model import declarations as d
from interpreter.read.document import TIES
from interpreter.wording.messages import ENGLISH, phrases

MOST_SHOWN = 12  # of a component's items, or an item's attributes


def hover(index: Index, cursor: Place) -> lsp.Hover | None:
    for mention in index.at(cursor)[:1]:
        symbols, place = index.symbols(cursor) or mention.symbols, mention.place
        said = [describe(index, each, place) for each in symbols]
        if shown := "\n\n---\n\n".join(dict.fromkeys(filter(None, said))):
            return _hover(index, place, shown)
    for _, key, _, schema, _ in index.parts.get(cursor.path, ()):
        if key and key.span.line == cursor.line + 1 and schema and "description" in schema:
            place = index.texts.place(key.span)
            if place.start <= cursor.start <= place.end:
                return _hover(index, place, schema["description"])
    return None


def _hover(index: Index, place: Place, text: str) -> lsp.Hover:
    return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.Markdown, text), index.texts.range(place))


def describe(index: Index, symbol: Symbol, place: Place | None = None) -> str:
    """In Markdown. The labels are the rule file's own keys."""
    declared = declaration(index, symbol, place)
    head = heading(index, symbol, place)
    if symbol.sort == BUILT_IN and head == symbol.name:
        return ""
    lines = ["```text\n" + head.replace("```", "'''") + "\n```"]
    if symbol.sort == BUILT_IN:
        lines += _meanings(symbol.name)
    for key in (*TIES[:4], "because"):
        if text := getattr(declared, key, ""):
            lines.append(_as_text(text) if key == "about" else f"`{key}`: {_as_text(text)}")
    return "\n\n".join(lines)


def declaration(index: Index, symbol: Symbol, place: Place | None = None) -> d.Declaration | None:
    """That which holds at this place. An item has its component's."""
    if symbol.sort.kind == "item":
        symbol, place = Symbol(VALUE, symbol.sort.owner), None
    known = index.code.declarations.get(symbol, [])
    here = (x for x in known if place and index.texts.place(x.span)[:2] == place[:2])
    meant = index.code.meant.get(place) if place else None
    return meant if meant in known else next(here, known[0] if known else None)


def heading(index: Index, symbol: Symbol, place: Place | None = None) -> str:
    (kind, owner), name = symbol
    declared = declaration(index, symbol, place)
    if symbol.sort == BUILT_IN and name in FUNCTIONS:
        return f"{name}({', '.join(FUNCTIONS[name].parameters.split()).replace('*', '...')})"
    if kind == "item":
        return f"{name}: {owner}" + "".join(f"\n  {each}" for each in _carried(declared, name))
    if parameters := getattr(declared, "parameters", ()) if kind != "bots" else ():
        name += f"({', '.join(parameters)})"
    match declared:
        case d.Action(choose=choose):
            return " ".join([name, *(f"<{k}: {_short(v, 'from')}>" for k, v in choose.items())])
        case d.Event(fields=fields):
            return f"{name}({', '.join(f'{k}: {v.text}' for k, v in fields.items())})"
        case d.Variable() | d.Parameter() if "type" in declared.written:
            default = f" = {_short(declared, 'default')}" if "default" in declared.written else ""
            return f"{name}: {_short(declared, 'type')}{default}"
        case d.Component(items=items) if items:
            names = [each.name.value for each in items[:MOST_SHOWN]]
            return f"{name}: [{', '.join(names + ['...'] * bool(items[MOST_SHOWN:]))}]"
        case d.Component(main=main) if main in declared.written:
            return f"{name}: {main} {_short(declared, main)}"
    name = f"{owner}.{name}" if kind in ("attribute", "text") else name
    found = _types(index, symbol, place)
    head = f"{name}: {found}" if found else name
    if declared and declared.main in ("value", "default", "rule") and not declared.broken:
        return f"{head} = {_short(declared, declared.main)}"
    return head


def _short(declared: d.Declaration, key: str) -> str:
    text = " ".join(declared.written[key].text.split()) if key in declared.written else "?"
    return text if len(text) <= 120 else text[:117] + "..."


def _carried(component: d.Declaration | None, name: str) -> list[str]:
    for item in component.items if isinstance(component, d.Component) else ():
        if item.name.value == name:
            said = {key: " ".join(each.value.split()) for key, each in item.texts.items()}
            said |= {key: each.text for key, each in item.attributes.items() if each.text}
            return [f"{key}: {text[:120]}" for key, text in said.items()][:MOST_SHOWN]
    return []


def _types(index: Index, symbol: Symbol, place: Place | None) -> str:
    """Those that it has here, or else wherever it is used."""
    if place is None:
        return ""
    (kind, owner), name = symbol
    events = index.kinds.events.get(owner, ()) if kind == "argument" else ()
    found = [kinds.written(x.type) for event in events for x in event.fields if x.name == name]
    everywhere = [
        x.place for x in index.mentions if symbol in x.symbols and symbol.sort != BUILT_IN
    ]
    for places in ([place], everywhere):
        nodes = (node for each in places for node in index.code.nodes.get(each, ()))
        found = found or [kinds.spelt(thing) for node in nodes for thing in index.kinds.of(node)]
    if (
        not found
        and (declared := declaration(index, symbol))
        and isinstance(declared, d.Definition)
    ):
        found = [kinds.spelt(thing) for thing in index.kinds.of(declared.value)]
    return " or ".join(dict.fromkeys(found))


def _meanings(function: str) -> list[str]:
    """As the rules sheet words it."""
    values: dict[str, object] = {"thing": lambda form: "items" if form == "plural" else "item"}
    names = re.findall(r"\w+", FUNCTIONS[function].parameters) if function in FUNCTIONS else []
    values |= {name: f"`{name}`" for name in names}
    keys = (f"sheet_call_{function}_{count}" for count in range(1, len(names) + 1))
    return [ENGLISH.phrase(key, **values) for key in keys if key in phrases()]


def _as_text(text: str) -> str:
    """An author's words must not turn into a link, a picture or HTML."""
    return re.sub(r"([\\`*_\[\]<>&#|~])", r"\\\1", " ".join(text.split()))
