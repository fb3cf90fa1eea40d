"""Keeps wording and looks with what is renamed, and with its namesakes too."""

from __future__ import annotations

import json
import re
from contextlib import suppress

from interpreter.diagnostics import RulesError
from interpreter.lsp import wording
from interpreter.lsp.index import Index, Uses
from interpreter.lsp.texts import Edits, Place, Texts
from interpreter.model import model_of
from interpreter.read import read_rules
from interpreter.read.nodes import Map, Node, Seq
from interpreter.wording.lexicon import Lexicon


def kept(indexes: list[Index], used: Uses, edits: Edits, new: str) -> Edits:
    """An entry that also serves a namesake stays, and a copy of it gets the new name."""
    result = {place: text for place, text in edits.items() if place not in used.shared}
    for index in indexes:
        for path, parts in index.parts.items():
            for holder in (x.node for x in parts if isinstance(x.node, Map) and new not in x.node):
                for name, key in holder.keys.items():
                    is_near = any(key.span.line - 1 == each.line for each in used.shared)
                    if is_near and index.texts.word(key.span, name) in used.shared:
                        line, start = key.span.line - 1, key.span.column - 1
                        is_flow = holder.span.source_line[holder.span.column - 1 :][:1] == "{"
                        joint = ", " if is_flow else "\n" + " " * start
                        copy = f"{new}: {_flow(holder.values[name])}{joint}"
                        result[Place(path, line, start, start)] = copy
    texts = indexes[0].texts
    for path in {place.path for place in used.shared if place.path.lower().endswith(".po")}:
        messages = list(wording.messages(texts, path))
        contexts = {each.context.value for each in messages}
        for place in (each for each in used.shared if each.path == path):
            message = next(each for each in messages if place.line in each.lines)
            lines = {number: texts.line(path, number) for number in message.lines}
            lines[place.line] = (
                lines[place.line][: place.start] + new + lines[place.line][place.end :]
            )
            if re.sub(r"(?<=names\.)[^.]+", new, message.context.value) not in contexts:
                result[Place(path, message.lines[0], 0, 0)] = "\n".join(lines.values()) + "\n\n"
    return result


def _flow(node: Node) -> str:
    if isinstance(node, Map):
        return "{" + ", ".join(f"{_text(k)}: {_flow(v)}" for k, v in node.values.items()) + "}"
    return f"[{', '.join(map(_flow, node.items))}]" if isinstance(node, Seq) else _text(node.value)


def _text(value: str) -> str:
    return value if re.fullmatch(r"\w+( \w+)*", value) else json.dumps(value, ensure_ascii=False)


def sources(indexes: list[Index], renamed: Texts, edits: Edits, old: str, new: str) -> Edits:
    """A name with no word of its own is its own source text, so that must change with it.

    Otherwise its translations would lapse.
    """
    result: Edits = {}
    for index in indexes:
        assert index.rules
        own = [each for each in index.rules.catalogues if each.translates(index.path)]
        paths = {index.texts.path(each.name) for each in own} & {place.path for place in edits}
        changes: dict[tuple[str, str], str] = {}
        with suppress(RulesError), renamed.reading():
            rules = read_rules(index.path)
            for variants, before in index.models.items() if paths else ():
                chosen = [name if name in rules.variants else new for name in variants]
                was, now = (Lexicon(x, x.languages[0]) for x in (before, model_of(rules, chosen)))
                for form in ("word", "plural"):
                    changes.setdefault(
                        (form, was.name(old, form).source), now.name(new, form).source
                    )
        for path in paths:
            for context, source, _, lines in wording.messages(index.texts, path):
                name, _, form = context.value.partition("names.")[2].partition(".")
                text = changes.get((form, source.value)) or changes.get(("word", source.value))
                if name != old or not text or text == source.value:
                    continue
                first = index.texts.place(source.locate(0, len(source.value)))
                if copy := edits.get(start := Place(path, lines[0], 0, 0)):
                    result[start] = copy.replace(f'msgid "{source.value}"', f'msgid "{text}"')
                elif any(x.path == path and x.line in lines for x in edits):
                    result[first] = text
    return result
