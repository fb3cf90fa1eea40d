"""The names in code, as the model has bound them and the checker has typed them."""

from __future__ import annotations

from collections.abc import Iterator

from interpreter.check.values import Many
from interpreter.lsp import kinds
from interpreter.lsp.symbols import (
    ATTRIBUTE,
    BUILT_IN,
    EVENT,
    ITEM,
    STEP,
    VALUE,
    Mentions,
    Sort,
    Symbol,
    local,
    sort_at,
    words,
)
from interpreter.lsp.texts import Place
from interpreter.model import Model
from interpreter.model import declarations as d
from interpreter.model.binding import Binding, Item, Local, code_of
from interpreter.read.nodes import Text
from interpreter.syntax import tree as s


def trees(model: Model) -> Iterator[s.Node]:
    for declaration in model.declarations:
        found = [x for each in (declaration, *declaration.alternatives) for x in code_of(each)]
        match declaration:
            case d.Variable(seen_by=s.Node() as condition):
                found.append(condition)
            case d.Component(steps=steps):
                found += [step.depth for step in steps.values()]
            case d.Bot(notices=notices, prefers=prefers, pace=pace):
                found += [pace, *(code for _, code in (*notices, *prefers))]
        yield from filter(None, found)


class Code:
    """Gathers from one model after another."""

    def __init__(self, found: Mentions, types: kinds.Kinds) -> None:
        self._found, self._types = found, types
        self.nodes: dict[Place, list[s.Node]] = {}  # the expressions that have a name's type
        self.meant: dict[Place, d.Declaration] = {}  # in the first model that has that name
        self.declarations: dict[Symbol, list[d.Declaration]] = {}
        self.read: set[Text] = set()
        self.unread: list[s.Invalid] = []

    def gather(self, model: Model, beside: list[s.Node]) -> None:
        self._model, self._locals = model, dict[Local, Sort]()
        for each in (*model.declarations, *model.variants.values()):
            if sort := sort_at(each.path):
                self.declarations.setdefault(Symbol(sort, each.name), []).append(each)
        self._arguments()
        for tree in (*trees(model), *beside):
            self._visit(tree, tree)

    def _arguments(self) -> None:
        told = {
            code: key.value
            for bot in self._model.bots.values()
            for key, code in (*bot.notices, *bot.prefers)
        }
        for owner, given in self._model.names.given.items():
            for each in given:
                if isinstance(owner, d.Action):
                    self._locals[each] = Sort("argument", owner.name)
                elif isinstance(owner, s.Node):
                    self._locals[each] = (
                        Sort("argument", told[owner]) if owner in told else BUILT_IN
                    )
                elif isinstance(owner, d.Component):
                    self._locals[each] = BUILT_IN
                elif each.kind == "word":
                    self._locals[each] = self._found.declare_local(Text(each.name, each.span))
                else:  # a parameter, whose span is that of the whole key
                    start = each.span.column - 1
                    key = Text(each.span.source_line[start : start + each.span.length], each.span)
                    for word in list(words(key))[1:]:
                        if place := self._found.texts.word(word.span, each.name):
                            self._locals[each] = local(place)

    def _visit(self, node: s.Node, typed: s.Node) -> None:
        """`typed` has the type of a name: itself, the call of it, or the value that it is given."""
        self.read.add(node.code)
        match node:
            case s.Invalid():
                self.unread.append(node)
            case s.Name():
                self._name(node, typed)
            case s.Attribute(subject, key):
                self._visit(subject, subject)
                self._note(key, node, *self._after_dot(node))
            case s.Amounts(keys, values):
                counted = [x.keys for x in self._types.of(node) if isinstance(x, Many) and x.keys]
                for key in keys:
                    self._note(key, key, *kinds.sorts("item", [*counted]))
                for each in values:
                    self._visit(each, each)
            case s.Let(name, _, value):
                self._visit(value, value)
                self._name(name, value)
            case _:
                for child in node.children():
                    is_callee = isinstance(node, s.Call) and child is node.callee
                    self._visit(child, node if is_callee else child)

    def _note(self, word: s.Node, typed: s.Node, *sorts: Sort, name: str = "") -> Place | None:
        place = self._found.note(Text(name or word.text, word.span), *sorts)
        if place:
            self.nodes.setdefault(place, []).append(typed)
        return place

    def _name(self, node: s.Name, typed: s.Node) -> None:
        binding: Binding | None = self._model.binding(node)
        is_called = isinstance(typed, s.Call) and typed.callee is node
        if is_called and isinstance(binding, Local | Item | d.Variable | d.Parameter):
            binding = None  # no variable hides a built-in function
        match binding:
            case None if node.span.source.cell and node.text.lower() in self._model.names.items:
                self._note(node, typed, ITEM, name=node.text.lower())
            case None:
                sought = [*map(Sort, self._model.names.sought.get(node, ()))]
                if EVENT in sought and STEP in sought:  # `times` counts the items' steps too
                    carriers = (x for x in self._model.components.values() if node.text in x.steps)
                    sought += [Sort("attribute", each.name) for each in carriers]
                self._note(node, typed, *sought or [BUILT_IN])
            case Item():
                self._note(node, typed, *kinds.sorts("item", self._types.elements(node)))
            case Local():
                if binding.kind in ("let", "loop") and binding not in self._locals:
                    word = Text(binding.name, binding.span)
                    self._locals[binding] = self._found.declare_local(word)
                self._note(node, typed, self._locals.get(binding, BUILT_IN))
            case d.Declaration():
                if place := self._note(node, typed, sort_at(binding.path) or VALUE):
                    self.meant.setdefault(place, binding)

    def _after_dot(self, node: s.Attribute) -> list[Sort]:
        subject = first = node.subject
        while isinstance(first, s.Attribute):
            first = first.subject
        binding = self._model.binding(first) if isinstance(first, s.Name) else None
        if first is subject and isinstance(binding, d.Component):
            return [Sort("item", binding.name)]
        if things := self._types.of(subject):
            is_whole = all(isinstance(each, Many) and each.domain for each in things)
            return kinds.sorts("item" if is_whole else "attribute", self._types.elements(subject))
        if products := self._types.elements(node):  # as in `left.top`, which is checked as one
            depth = node.text.count(".")
            found = [leaf for each in products for leaf in kinds.leaves(each)[depth : depth + 1]]
            return [*kinds.sorts("item", found), ATTRIBUTE]
        return [ATTRIBUTE, ITEM] if isinstance(binding, Item) else [ATTRIBUTE]
