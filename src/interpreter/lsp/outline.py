"""A file's sections and declarations, nested as they are written."""

from __future__ import annotations

from lsprotocol import types as lsp

from interpreter.lsp import trees
from interpreter.lsp.texts import Place, Texts
from interpreter.read.document import MAIN_KEYS, Address, place_of
from interpreter.read.nodes import Map, Node, Seq
from interpreter.read.scalars import Scalar

Kind = lsp.SymbolKind
KINDS = {
    "parameters": Kind.Constant,
    "components": Kind.Enum,
    "state": Kind.Variable,
    "memory": Kind.Variable,
    "choose": Kind.Variable,
    "define": Kind.Function,
    "steps": Kind.Function,
    "actions": Kind.Method,
    "events": Kind.Event,
    "bots": Kind.Class,
    "variants": Kind.Module,
    "items": Kind.EnumMember,
    "ring": Kind.EnumMember,
}


def outline(texts: Texts, path: str) -> list[lsp.DocumentSymbol]:
    texts = trees.mended(texts, path)
    root = trees.tree(texts, path)
    return _inside(texts, root, (), (0, 0)) if root else []


def _is_listed(path: Address) -> bool:
    match trees.in_layer(path):
        case [] | ["table"] | ["words" | "scenarios" | "variants"]:
            return True
        case ["words" | "scenarios" | "variants", _]:
            return True
        case "components", _, "items" | "ring", *item:
            return len(item) < 2
        case inner:
            return place_of(inner) is not None


def _inside(
    texts: Texts, parent: Map, path: Address, after: tuple[int, int]
) -> list[lsp.DocumentSymbol]:
    found = []
    for name, node in parent.values.items():
        key, here = parent.keys[name], (*path, name)
        if key.span[1:3] < after or not name.strip() or not _is_listed(here):
            continue  # what an alias brings is listed where it is written
        children = _inside(texts, node, here, key.span[1:3]) if isinstance(node, Map) else []
        if name in ("items", "ring") and path[-2:-1] == ("components",):
            found += children
            continue
        place = texts.place(key.span)
        named = texts.range(place)
        whole = lsp.Range(named.start, max(named.end, _end(texts, place, node)))
        is_declared = place_of(trees.in_layer(here)) in MAIN_KEYS or path[-1:] == ("scenarios",)
        usual = Kind.Property if is_declared else Kind.Namespace
        kind = KINDS.get(path[-1], usual) if path else usual
        about = " ".join(node.string("about").split()) if isinstance(node, Map) else ""
        found.append(lsp.DocumentSymbol(name, kind, whole, named, about or None, children=children))
    return found


def _end(texts: Texts, key: Place, node: Node) -> lsp.Position:
    if isinstance(node, Map | Seq):
        inner = (
            node.items if isinstance(node, Seq) else [*node.keys.values(), *node.values.values()]
        )
        return max((_end(texts, key, each) for each in inner), default=lsp.Position(0, 0))
    line, column = node.end if isinstance(node, Scalar) else node.span[1:3]
    while line > 1 and not texts.line(key.path, line - 1)[: column - 1].strip():
        line, column = line - 1, len(texts.line(key.path, line - 2)) + 1  # a block ends below
    return texts.position(key.path, line - 1, column - 1)
