"""Which entry under `words` stands for which declaration, and what a layer does to them."""

from __future__ import annotations

from collections import defaultdict
from functools import reduce

from interpreter.read.document import Address, bare, declarations, drop, inner, main_key, put
from interpreter.read.nodes import Map, Node, Seq, Text

NOTES = ("about", "assumed", "ambiguous")
EARLIER_LANGUAGES = "earlier_languages"  # a key that only a merged edition has
Wordings = dict[tuple[str, str], str]


def full_key(path: Address) -> str:
    """Tells apart declarations of one name: `buy.enough`, `constraints.few`, `steps.deal`."""
    return ".".join(map(bare, path[1::2] if len(path) == 4 else path[-2:]))


def sentence(section: str, path: Address, declaration: Map) -> str | None:
    """What an entry of that section would translate here. None if it can have no entry there."""
    if section == "notes":
        return "".join(map(declaration.string, NOTES))
    if section == "texts":
        is_told = path[0] in ("actions", "events") and len(path) == 2
        return declaration.string("text") if is_told else None
    is_reason = main_key(path) == "rule" and path[0] != "invariants"
    return declaration.string("because") if is_reason else None


def namesakes(game: Map, section: str) -> dict[str, dict[Address, str]]:
    """For each name, the declarations that bear it and their sentences."""
    found: dict[str, dict[Address, str]] = defaultdict(dict)
    for path, declaration in declarations(game):
        if (text := sentence(section, path, declaration)) is not None:
            found[bare(path[-1])][path] = text
    return found


def meant(sentences: dict[Address, str]) -> list[Address]:
    """The namesakes that their bare name stands for: none, if they say different things."""
    said = {text for text in sentences.values() if text}
    return [] if len(said) > 1 else [path for path, text in sentences.items() if text or not said]


def own_wording(game: Map) -> Wordings:
    """Each `text`, `because` and note of the game, under every key that can translate it."""
    found: Wordings = defaultdict(str)
    for path, declaration in declarations(game):
        for section in ("notes", "texts", "because"):
            text = sentence(section, path, declaration)
            if section == "because" and text is not None:
                text = text or declaration.string("rule")
            if text or (text is not None and section == "texts"):
                for key in {bare(path[-1]), full_key(path)}:
                    found[section, key] += text
    for name, variant in game.map("variants").declarations():
        found["notes", name.value] += "".join(map(variant.string, NOTES))
    return found


def drop_stale(game: Map, before: Wordings) -> None:
    """Takes out the translations of whatever says something else now."""
    after = own_wording(game)
    stale = [place for place, text in before.items() if after.get(place) != text]
    for _, words in game.map("words").declarations():
        for section, name in stale:
            drop(words.map(section), name)


def overlay_words(old: Map, new: Map, depth: int = 3) -> None:
    """An entry replaces its namesake, unless it only adds to it: a further form, or one note."""
    for name, value in new.values.items():
        key = new.keys[name]
        if depth > 1 and isinstance(value, Map):
            for entry, each in value.values.items() if depth == 2 else ():
                main = "about" if name == "notes" else "word"
                value.values[entry] = _completed(old.map(name).values.get(entry), each, main)
            overlay_words(inner(old, key), value, depth - 1)
        else:
            put(old, key, value)


def _completed(old: Node | None, new: Node, main: str) -> Node:
    """A new word starts afresh, since the old forms are those of another word."""
    if old is None or (main == "word" and (not isinstance(new, Map) or main in new)):
        return new
    whole = Map(new.span)
    for part in (old, new):
        if isinstance(part, Map):
            whole.keys |= part.keys
            whole.values |= part.values
        else:
            put(whole, Text(main, part.span), part)
    return whole


def keep_base_language(game: Map, edition: Map) -> None:
    """Under an edition in another language, the base game's own wording is a translation."""
    language = game.string("language", "en")
    if edition.string("language", language) == language:
        return
    earlier = [Text(language, game.span), *game.seq(EARLIER_LANGUAGES)]
    put(game, Text(EARLIER_LANGUAGES, game.span), Seq(earlier, game.span))
    words = inner(inner(game, Text("words", game.span)), Text(language, game.span))
    for section in ("texts", "because"):
        for name, sentences in namesakes(game, section).items():
            for path, text in sentences.items():
                key = name if meant(sentences) else full_key(path)
                if text and key not in words.map(section):
                    said = reduce(Map.map, path, game).values[section.removesuffix("s")]
                    put(inner(words, Text(section, said.span)), Text(key, said.span), said)


def earlier_languages(game: Map) -> list[str]:
    """Those of the files that an edition extends, in which its inherited sentences are written."""
    return [each.value for each in game.seq(EARLIER_LANGUAGES) if isinstance(each, Text)]
