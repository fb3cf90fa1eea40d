"""What can be typed at the cursor.

A made-up name is put there, and the line is finished so that it can be read. The schema and the
index then tell what that name would have to be.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from lsprotocol import types as lsp

from interpreter.check.builtins import FUNCTIONS, VALUES
from interpreter.check.statements import WORDS
from interpreter.lsp import hover, trees
from interpreter.lsp.colours import colour
from interpreter.lsp.index import Index
from interpreter.lsp.keys import texts_in
from interpreter.lsp.symbols import (
    ANY,
    ATTRIBUTE,
    BUILT_IN,
    ITEM,
    STEP,
    VALUE,
    Sort,
    Symbol,
    sort_at,
)
from interpreter.lsp.texts import Place, Texts, is_word
from interpreter.model.binding import Local
from interpreter.read.document import SECTIONS
from interpreter.read.nodes import Map, Text
from interpreter.read.schemas import as_typed
from interpreter.syntax import tree as s
from interpreter.syntax.parser import Start, keywords, parse

PROBE = "zzprobe"
GRAMMARS: tuple[Start, ...] = ("function", "expression", "type_only")
Kind = lsp.CompletionItemKind
KINDS = {
    "enumMember": Kind.EnumMember,
    "property": Kind.Property,
    "function": Kind.Function,
    "method": Kind.Method,
    "event": Kind.Event,
    "type": Kind.Enum,
    "keyword": Kind.Keyword,
}


def complete(texts: Texts, cursor: Place) -> list[lsp.CompletionItem]:
    line = texts.line(cursor.path, cursor.line)
    start = cursor.start - len([*takewhile(is_word, reversed(line[: cursor.start]))])
    end = cursor.start + len([*takewhile(is_word, line[cursor.start :])])
    before, after = line[:start] + PROBE, line[end:]
    found: list[lsp.CompletionItem] = []
    value = _probed(texts, cursor, before, after, as_key=False)
    is_alone = value is None or getattr(value[1].node, "value", "").strip() == PROBE
    if is_alone and re.search(rf"(^ *(- +)?|[{{,] *)[\w.]*{PROBE}$", before):
        has_colon = after.lstrip().startswith(":")
        if key := _probed(texts, cursor, before + ("" if has_colon else ": "), after, as_key=True):
            found += _at_key(*key, cursor, "" if has_colon else ": ")
    if value and not (found and is_alone and value[1].key):  # an entry of a list may be either
        found += _at_value(*value, cursor)
    unique = {each.label: each for each in reversed(found) if PROBE not in each.label}
    typed = texts.range(cursor._replace(start=start))
    for each in unique.values():
        each.text_edit, each.insert_text = lsp.TextEdit(typed, each.insert_text or each.label), None
    return list(reversed(unique.values()))


def _probed(
    texts: Texts, cursor: Place, before: str, after: str, as_key: bool
) -> tuple[Texts, trees.Part] | None:
    """The texts with the line finished, and the part that holds the made-up name."""
    lines, best = [*texts.lines(cursor.path)], None
    opens_block = re.match(r"\s*(if|elif|while|for|repeat|turns)\b", before) and not as_key
    for line in dict.fromkeys(
        each + trees.closers(each) + ending
        for each in (before + after, before)
        for ending in (("", ":", ": stop") if opens_block else ("",))
    ):
        lines[cursor.line] = line
        changed = trees.mended(texts.changed({cursor.path: "\n".join(lines)}), cursor.path)
        root = trees.tree(changed, cursor.path)
        for part in trees.parts(root) if root else ():
            text = part.key if as_key else part.node
            if isinstance(text, Text) and PROBE in text.value:
                if as_key or not part.is_code or any(_node(parse(text, x)) for x in GRAMMARS):
                    return changed, part
                best = best or (changed, part)
                break
    return best


def _node(tree: s.Node) -> s.Node | None:
    return next(
        (x for x in tree.walk() if isinstance(x, s.Name | s.Word) and x.text == PROBE), None
    )


def _index(texts: Texts, part: trees.Part, path: str) -> Index:
    """Only of the variants that hold at this part, and typed only where types narrow the choice."""
    variants = list(part.path[1:2] if part.path[0] == "variants" and part.path[2:] else ())
    if (inner := trees.in_layer(part.path))[:1] == ("scenarios",):
        holder = trees.tree(texts, path) or Map(part.node.span)
        for step in part.path[: len(part.path) - len(inner) + 2]:
            holder = holder.map(step)
        variants += [x.value for x in texts_in(holder.values.get("variants")) if x.value != PROBE]
    typed = not part.is_code or f".{PROBE}" in getattr(part.node, "value", "")
    return Index(texts, path, typed, tuple(dict.fromkeys(variants)))


def _at_key(
    texts: Texts, part: trees.Part, cursor: Place, colon: str
) -> Iterator[lsp.CompletionItem]:
    root = trees.tree(texts, cursor.path)
    assert root
    holder = next(x for x in trees.parts(root) if part.path[-1] in getattr(x.node, "keys", ()))
    assert isinstance(holder.node, Map)
    if known := (holder.schema or {}).get("properties"):
        for name, schema in known.items():
            if name not in holder.node:
                said = schema.get("description")
                about = lsp.MarkupContent(lsp.MarkupKind.Markdown, said) if said else None
                yield lsp.CompletionItem(
                    name, kind=Kind.Field, documentation=about, insert_text=name + colon
                )
        return
    index = _index(texts, part, cursor.path)
    inner = trees.in_layer(part.path)
    if inner[:1] == ("words",) and inner[2:3] == ("names",) and len(inner) == 5:
        yield from _plain((x for x in _forms(index) if x not in holder.node), Kind.Field)
    is_replacing = "add" not in part.path and (inner != part.path or index.lineage[1:])
    for mention in index.mentions:
        is_carried = mention.sorts[0].kind == "attribute"
        if mention.name == PROBE and (mention.role != "declares" or is_replacing or is_carried):
            for each in _named(index, mention.sorts, inner[-2] if sort_at(inner) else ""):
                if each.label not in holder.node:
                    yield each


def _at_value(texts: Texts, part: trees.Part, cursor: Place) -> Iterator[lsp.CompletionItem]:
    schema, text = part.schema or {}, part.node
    assert isinstance(text, Text)
    choices = schema.get("enum", ("true", "false") if schema.get("type") == "boolean" else ())
    if part.path[-1] == "seen_by" and part.is_code:
        choices = ("everyone", "nobody", "owner")
    if part.path[-1] == "play" and text.value == PROBE:
        choices = ("chance", "decline", "seat")
    if part.path[-1] == "remove" and text.value == PROBE:
        choices = (*SECTIONS, "setup", "scenarios", "variants")
    yield from (lsp.CompletionItem(as_typed(each), kind=Kind.Value) for each in choices)
    if re.search(f"#.*{PROBE}", text.value) and part.is_code:
        return
    if not (part.is_code or re.search(rf"{{\s*[\w.]*{PROBE}", text.value) or _names_things(part)):
        return
    index = _index(texts, part, cursor.path)
    mentions = [each for each in index.mentions if each.name == PROBE]
    if any(each.role == "declares" for each in mentions):
        return
    sorts = [sort for each in mentions for sort in each.sorts]
    if part.is_code and not sorts and re.search(rf"(?<!\.)\.{PROBE}", text.value):
        sorts = [ATTRIBUTE]
    yield from _named(index, sorts)
    yield from _plain(_built_in(index, sorts), Kind.Property)
    starts_line = part.is_code and STEP in sorts and re.search(_OPENING, text.value)
    if part.is_code and (not sorts or BUILT_IN in sorts or starts_line):
        yield from _in_sight(index)
        yield from _named(index, [VALUE, ITEM])
        for name in (*FUNCTIONS, *VALUES):
            yield _item(index, Symbol(BUILT_IN, name))
        yield from _plain(sorted([*keywords(), *(WORDS if starts_line else ())]), Kind.Keyword)


_OPENING = re.compile(rf"(?m)(^|:)\s*{PROBE}")


def _names_things(part: trees.Part) -> bool:
    inner = trees.in_layer(part.path)
    return inner[:1] in (("scenarios",), ("table",), ("remove",)) or "links" in inner


def _built_in(index: Index, sorts: list[Sort]) -> Iterator[str]:
    """What nobody declares: some attributes, a board's cells, the forms of names, the mover."""
    for kind, owner in sorts:
        component = next((x.components.get(owner) for x in index.models.values()), None)
        if kind == "attribute":
            yield "number"
            yield from ("column", "row") if component and component.size else ()
            yield from ("right", "up") if owner == "Direction" else ()
        elif kind == "item":
            yield from index.kinds.cells(owner)
        elif kind == "text":
            yield from _forms(index)
        elif kind == "argument" and any(owner in each.actions for each in index.models.values()):
            yield "player"
    nodes = (x for nodes in index.code.nodes.values() for x in nodes if isinstance(x, s.Attribute))
    if any(x.key.text == PROBE for x in nodes) and sorts and sorts[0].kind == "item":
        yield from ("first", "last")


def _forms(index: Index) -> Iterator[str]:
    """An author chooses what they are called."""
    yield from ("word", "plural", "gender")
    for part in (part for parts in index.parts.values() for part in parts):
        match trees.in_layer(part.path):
            case "words", _, "names", _, form:
                yield form


def _in_sight(index: Index) -> Iterator[lsp.CompletionItem]:
    """The locals. If the line cannot be read, those before it and those that it seems to give."""
    for model in index.models.values():
        for node, names in model.names.in_sight.items():
            if PROBE in node.text:
                real = (
                    k for k, v in names.items() if not isinstance(v, Local) or v.kind != "mistake"
                )
                given = re.findall(r"\bfor +(\w+) +in\b", node.text)
                for each in _plain([*given, *real], Kind.Variable):
                    each.sort_text = f"0{each.label}"
                    yield each


def _plain(names: Iterable[str], kind: Kind) -> Iterator[lsp.CompletionItem]:
    return (lsp.CompletionItem(each, kind=kind, sort_text=f"3{each}") for each in names)


def _named(index: Index, sorts: Iterable[Sort], section: str = "") -> Iterator[lsp.CompletionItem]:
    for sort in sorts:
        for symbol in index.found.declared:
            if not sort.holds(symbol.sort) or symbol.sort.kind == "local":
                continue
            declared = index.code.declarations.get(symbol)
            if symbol.sort == VALUE and sort.kind != ANY and index.models and not declared:
                continue  # it is another variant's
            if not section or any(each.path[-2] == section for each in declared or ()):
                yield _item(index, symbol)


def _item(index: Index, symbol: Symbol) -> lsp.CompletionItem:
    declared = hover.declaration(index, symbol) if symbol.sort.kind != "item" else None
    rank = 3 if symbol.sort == BUILT_IN else 2 if symbol.sort.kind == "item" else 1
    return lsp.CompletionItem(
        symbol.name,
        kind=KINDS.get(colour(index, symbol)[0], Kind.Variable),
        detail=symbol.sort.owner if rank == 2 else hover.heading(index, symbol),
        documentation=(declared.about or None) if declared else None,
        sort_text=f"{rank}{symbol.name}",
    )
