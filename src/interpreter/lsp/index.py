"""Every name in a rule file, in those that it extends, and in their sheets and catalogues."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from interpreter.diagnostics import OptionError, RulesError
from interpreter.game import Options
from interpreter.lsp import beside, keys, projects, trees, wording
from interpreter.lsp.code import Code
from interpreter.lsp.kinds import Kinds
from interpreter.lsp.symbols import BUILT_IN, VALUE, Mention, Mentions, Symbol
from interpreter.lsp.texts import Place, Texts
from interpreter.model import Model, model_of
from interpreter.read import RuleFile, read_rules
from interpreter.read.document import copy, write_out
from interpreter.read.nodes import Map
from interpreter.read.rulefile import layers_of
from interpreter.testing.scenarios import Setting, with_code


class Index:
    """Without `typed`, an attribute or item may stand for those of several components.

    With `only`, the code of no other choice of variants is read.
    """

    def __init__(
        self, texts: Texts, path: str, typed: bool = True, only: tuple[str, ...] | None = None
    ) -> None:
        self.path, self.lineage = path, projects.lineage(texts, path)
        for each in self.lineage:
            texts = trees.mended(texts, each)
        self.texts, self.kinds = texts, Kinds()
        self.found = Mentions(texts)
        self.code = Code(self.found, self.kinds)
        self.rules: RuleFile | None = None
        with suppress(RulesError), texts.reading():
            self.rules = read_rules(path)
        roots = {each: root for each in self.lineage if (root := trees.tree(texts, each))}
        self.parts = {each: list(trees.parts(root)) for each, root in roots.items()}
        for root in reversed(roots.values()):
            self._keys(copy(root))
        self.models = dict(self._models(self.rules, typed, only)) if self.rules else {}
        keys.headers(self.found, self.rules.headers if self.rules else ())
        for part in (part for parts in self.parts.values() for part in parts):
            beside.note(self.found, self.kinds, part)
            wording.note(self.found, self.kinds, part)
        for catalogue in self.rules.catalogues if self.rules and only is None else ():
            wording.catalogue(self.found, self.kinds, texts.path(catalogue.name))
        self.mentions = self.found.resolve()

    def _keys(self, root: Map) -> None:
        for layer in layers_of(root):
            write_out(layer)
            keys.layer(self.found, layer)

    def _models(
        self, rules: RuleFile, typed: bool, only: tuple[str, ...] | None
    ) -> Iterator[tuple[tuple[str, ...], Model]]:
        scenarios = model_of(rules).scenarios
        choices = [(), *((name,) for name in rules.variants)]
        choices += [Setting.of(each).variants for each in scenarios]
        for variants in dict.fromkeys(choices) if only is None else [only]:
            try:
                model = model_of(rules, variants)
            except OptionError:
                continue
            own = [each for each in scenarios if Setting.of(each).variants == variants]
            code = with_code(Options(), own)
            if typed:
                self.kinds.learn(model, code)
            for key, component in rules.resolve(variants)[0].map("components").declarations():
                self.found.declare(key, VALUE)
                keys.component(self.found, key.value, component)  # now with sheets and links
            extra = [model.read(each, "expression") for each in code.queries]
            self.code.gather(model, extra + [model.read(x, "statements") for x in code.routines])
            yield variants, model

    def at(self, cursor: Place) -> list[Mention]:
        """Those of the name that the cursor touches. It may mean one thing in each variant."""
        line = [each for each in self.mentions if each.place[:2] == cursor[:2]]
        found = [each for each in line if each.place.start <= cursor.start <= each.place.end]
        return [each for each in found if each.place == max(x.place for x in found)]

    def symbols(self, cursor: Place) -> list[Symbol]:
        """The author's. A label stands for locals only if nothing else bears its name."""
        found = {x: None for each in self.at(cursor) for x in each.symbols if x.sort != BUILT_IN}
        return [each for each in found if each.sort.kind != "local"] or list(found)

    def definitions(self, cursor: Place) -> list[Place]:
        """In code, that which holds there. Elsewhere the first, which any others replace."""
        meant = next((self.code.meant.get(each.place) for each in self.at(cursor)), None)
        start = self.texts.place(meant.span) if meant else None
        found = []
        for symbol in self.symbols(cursor):
            places = self.found.declared[symbol]
            own = (x for x in places if start and x[:2] == start[:2] and x.start >= start.start)
            found.append(next(own, places[0]))
        return found


class Uses(NamedTuple):
    """All that must bear one name. `shared` are the labels that serve something else too."""

    symbols: set[Symbol]
    mentions: dict[Place, Mention]
    shared: set[Place]


def uses(indexes: list[Index], cursor: Place) -> Uses:
    """Two files mean the same by a name if they share a place where it is written.

    So do two components, if one piece of code reads an attribute of both.
    """
    reached = {index: set(index.symbols(cursor)) for index in indexes}
    names = {symbol.name for symbols in reached.values() for symbol in symbols}
    named = [(index, each) for index in indexes for each in index.mentions if each.name in names]
    found: dict[Place, Mention] = {}
    size = -1
    while size != (size := len(found) + sum(map(len, reached.values()))):
        for index, each in named:
            is_tied = each.place in found or reached[index].intersection(each.symbols)
            if is_tied and each.role != "label":
                reached[index].update(x for x in each.symbols if x.sort != BUILT_IN)
                if each.role == "declares" or each.place not in found:
                    found[each.place] = each
    labels = [(reached[index], each) for index, each in named if each.role == "label"]
    found |= {each.place: each for own, each in labels if own.intersection(each.symbols)}
    others = {x.place for own, x in labels if set(x.symbols) - own - {Symbol(BUILT_IN, x.name)}}
    return Uses(set().union(*reached.values()), dict(sorted(found.items())), others & found.keys())
