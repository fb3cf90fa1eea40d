"""What the sheet calls things. The model says whose a name is, so nothing here goes by spelling."""

from __future__ import annotations

import re

from interpreter.explain.prose import marked
from interpreter.game import Game
from interpreter.model import declarations as d
from interpreter.model.binding import Item, Local
from interpreter.syntax import tree as s
from interpreter.wording.messages import phrases

ENGLISH_PLURALS = ((r"(?<=[^aeiou])y$", "ies"), (r"(s|x|z|ch|sh)$", r"\1es"), (r"$", "s"))
SEATS = "Player"


def has_phrase(key: str) -> bool:
    return f"sheet_{key}" in phrases()


class Names:
    """A `kind` is the name of a component that has items, or `SEATS`."""

    def __init__(self, game: Game) -> None:
        self.words, self.model = game.words, game.model
        self.components, self.events = game.program.components, game.program.events
        self.english = self.words.language.split("-")[0] == "en"
        self._items = {name for each in self.components.values() for name in each.names}
        self._local_kinds: dict[Local, str] = {}
        # Play asks for an action's arguments by their entry under `names`, so the sheet does too.
        self._asked: set[Local] = set()
        for action in self.model.actions.values():
            for local in self.model.locals(action):
                self._asked.add(local)
                self.ranges_over(local, action.choose[local.name].source)

    def say(self, key: str, *parts: str, inner: bool = False) -> str:
        """Fills the gaps `{a}`, `{b}` and so on. An `inner` clause follows a word like "if"."""
        said = self.words.clause(f"sheet_{key}", inner, **dict(zip("abcd", parts, strict=False)))
        return re.sub(r",(?=[,.:)])", "", said)  # a clause's closing comma yields to other marks

    def built_in(self, node: s.Node) -> str:
        """The built-in value that `node` names, if it names one."""
        if not isinstance(node, s.Name) or self.model.binding(node):
            return ""
        return node.text.lower() if node.text.lower() in ("true", "false") else node.text

    def function(self, node: s.Node) -> str:
        """The built-in function that `node` calls, if it calls one."""
        return node.callee.text if isinstance(node, s.Call) and not self.model.callee(node) else ""

    def kind(self, node: s.Node) -> str:
        """The kind that `node` names, if it names one."""
        if isinstance(node, s.Name) and isinstance(self.model.binding(node), d.Component):
            return node.text if node.text in self.components else ""
        return SEATS if self.built_in(node) == SEATS else ""

    def is_item(self, node: s.Node) -> bool:
        """Whether it names one outright: `red`, the cell `a1`, or `left.1` of a product."""
        first = node
        while isinstance(first, s.Attribute):
            first = first.subject
        if not isinstance(first, s.Name):
            return isinstance(first, s.Number) and node.text in self._items
        return isinstance(self.model.binding(first), Item | None) and node.text in self._items

    def is_per(self, node: s.Node | None) -> bool:
        found = self.model.binding(node) if isinstance(node, s.Name) else None
        return isinstance(found, d.Variable) and isinstance(found.type, s.Per)

    def same(self, node: s.Node, name: s.Name) -> bool:
        """Whether `node` is a use of the local that `name` declares."""
        return isinstance(node, s.Name) and self.model.binding(node) is self.model.binding(name)

    def ranges_over(self, local: Local, source: s.Expression | None) -> None:
        """Notes the kind of a local's values, where its source shows it. None is the seats."""
        kind = SEATS if source is None or self.built_in(source) == "everyone" else self.kind(source)
        if kind:
            self._local_kinds[local] = kind

    def is_own_attribute(self, node: s.Attribute) -> bool:
        """The model has no types. So if the subject's kind is not plain, any component counts."""
        found = self.model.binding(node.subject) if isinstance(node.subject, s.Name) else None
        if isinstance(found, Local) and found in self._local_kinds:
            kinds = [self._local_kinds[found]]
        elif self.built_in(node.subject) or self.kind(node.subject):
            kinds = []
        else:
            kinds = [*self.components]
        declared = (self.model.components[k] for k in kinds if k in self.model.components)
        return any(
            node.key.text in each.parts or any(node.key.text in x.attributes for x in each.items)
            for each in declared
        )

    def word(self, name: str) -> str:
        return marked(self.words.name(name))

    def local(self, local: Local) -> str:
        """The entry under `names` belongs to a declaration, and not to a local that hides it."""
        if local.name in self.model.names.values and local not in self._asked:
            return marked(local.name.replace("_", " "))
        return self.word(local.name)

    def declared(self, node: s.Node) -> str:
        """A name where it is given, or that of a step, event or action."""
        found = self.model.binding(node) if isinstance(node, s.Name) else None
        return self.local(found) if isinstance(found, Local) else self.word(node.text)

    def used(self, node: s.Name) -> str:
        """A name as a value."""
        found = self.model.binding(node)
        if kind := self.kind(node):
            return self.say("all_kind", self.plural(kind))
        is_seat = isinstance(found, Local) and self._local_kinds.get(found) == SEATS
        if is_seat and node.text == "player":
            return self.say("word_player")  # a seat of that name is the `player`
        if (built_in := self.built_in(node)) and has_phrase(f"word_{built_in}"):
            return self.say(f"word_{built_in}")
        return self.declared(node)

    def noun(self, kind: str) -> str:
        if kind not in self.model.components:
            return self.say("word_Player")
        return marked(self._common(kind))

    def plural(self, kind: str) -> str:
        if kind not in self.model.components:
            return self.say("word_Player_plural")
        if (given := self.words.name(kind, "plural")) != self.words.name(kind):
            return marked(given)
        if not self.english:
            return self.say("plural", self.noun(kind))
        word = self._common(kind)
        rule = next(rule for rule in ENGLISH_PLURALS if re.search(rule[0], word))
        return marked(re.sub(*rule, word))

    def _common(self, kind: str) -> str:
        word = self.words.name(kind)
        return word.lower() if self.english and word == kind else word
