"""A whole game, as written."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from interpreter.diagnostics import Diagnostic, Source
from interpreter.model import declarations as d
from interpreter.model.binding import Binder, Binding, Local, Names
from interpreter.model.sections import Layout, Scenario, Wording
from interpreter.read import RuleFile
from interpreter.read.nodes import Text
from interpreter.read.translations import full_key, meant
from interpreter.syntax import tree as s
from interpreter.syntax.parser import Start, parse


@dataclass(eq=False, repr=False)
class Model:
    """The game under some variants. Each mapping is by name, in file order."""

    rules: RuleFile
    source: Source  # the file itself. What has a span in another is inherited
    mistakes: list[Diagnostic]  # of shape and of merging
    broken: bool  # a whole section was lost, and checking the rest would only be noise
    heading: d.Declaration  # the game's own `about` and other ties, its `name` and `players`
    title: str
    languages: tuple[str, ...]  # the file's own, then those of the files that it extends
    players: range  # empty if it could not be read
    parameters: Mapping[str, d.Parameter]
    components: Mapping[str, d.Component]
    state: Mapping[str, d.Variable]
    define: Mapping[str, d.Definition]
    view: Mapping[str, d.Definition]
    setup: d.Routine | None
    constraints: Mapping[str, d.Rule]
    actions: Mapping[str, d.Action]
    steps: Mapping[str, d.Routine]
    flow: d.Routine
    result: d.Result | None
    events: Mapping[str, d.Event]
    measures: Mapping[str, d.Definition]
    invariants: Mapping[str, d.Rule]
    bots: Mapping[str, d.Bot]
    declarations: tuple[d.Declaration, ...]  # all of the above, each before those inside it
    variants: Mapping[str, d.Variant]  # all that the file offers, in play or not
    words: Mapping[str, Wording]  # by language
    table: Layout
    scenarios: tuple[Scenario, ...]  # but for those whose shape is wrong
    # Every entry of `words` and `table` by its path, such as ("words", "de", "names", "owl").
    trimmings: Callable[[], Mapping[d.Address, d.Written]]
    plain: Callable[[], Model]  # the same game with no variant and no `try`
    names: Binder = field(init=False)

    def __post_init__(self) -> None:
        self.names = Binder(self.declarations)
        self._beside: set[s.Node] = set()
        self._nesting: dict[d.Routine | d.Action, bool] = {}

    def read(self, code: Text, grammar: Start, names: Names | None = None) -> Any:
        """Code from beside the rules, such as a scenario's, with its names bound."""
        if (tree := parse(code, grammar)) not in self._beside:
            self.names.bind(tree, names or {})
            self._beside.add(tree)
        return tree

    def binding(self, name: s.Name) -> Binding | None:
        """What the author has given this name to. None: a built-in, a board's cell or a mistake."""
        return self.names.bindings.get(name)

    def local(self, name: s.Name) -> Local:
        """What a `let` or a `for` declares by this name."""
        found = self.names.bindings[name]
        assert isinstance(found, Local)
        return found

    def callee(self, call: s.Call) -> d.Definition | d.Component | None:
        """None if the call is to a built-in, which no variable of the same name can hide."""
        found = self.binding(call.callee) if isinstance(call.callee, s.Name) else None
        return found if isinstance(found, d.Definition | d.Component) else None

    def locals(self, owner: object) -> tuple[Local, ...]:
        """The names that a definition, step or action gets as arguments, in order.

        Also those given to a `seen_by` condition, a bot's notice or preference, and a `turns`.
        """
        return self.names.given.get(owner, ())

    def parameters_of(self, action: d.Action) -> tuple[Local, ...]:
        """Those that whoever asks gives it. `locals` has those that are chosen."""
        return self.locals((action, "parameters"))

    def may_nest(self, rule: d.Routine | d.Action) -> bool:
        """Whether it might lead to a step with a `depth`, going by the names in its code."""
        if rule not in self._nesting:
            self._nesting[rule] = True  # for a rule that leads to itself
            has_depth = isinstance(rule, d.Routine) and rule.depth is not None
            self._nesting[rule] = has_depth or any(map(self.may_nest, self._used_by(rule)))
        return self._nesting[rule]

    def _used_by(self, rule: d.Routine | d.Action) -> Iterator[d.Routine | d.Action]:
        """The steps that its `do` runs and the actions that it offers.

        A component's step uses its items' code. `x.effect()` counts for any component's `effect`.
        """
        components = self.components.values()
        for component in (each for each in components if each.steps.get(rule.name) is rule):
            yield from (x.steps[rule.name] for x in component.items if rule.name in x.steps)
        waiting: list[s.Node] = [rule.do] if rule.do else []
        while waiting:
            node = waiting.pop()
            if isinstance(node, s.Run) and isinstance(node.name, s.Attribute):
                key = node.name.key.text
                yield from (each.steps[key] for each in components if key in each.steps)
            elif isinstance(node, s.Run | s.Offer):
                for name in node.actions if isinstance(node, s.Offer) else (node.name,):
                    named = self.binding(name) if isinstance(name, s.Name) else None
                    if isinstance(named, d.Routine | d.Action):
                        yield named
            elif not isinstance(node, s.Expression):
                waiting += node.children()

    @cached_property
    def by_path(self) -> Mapping[d.Address, d.Declaration]:
        return {each.path: each for each in self.declarations}

    def wording_keys(self, section: str, declaration: d.Declaration) -> list[str]:
        """The keys under `because` or `notes` that can translate it, the most fitting first."""
        sentences = self._namesakes[section].get(declaration.name, {})
        shared = declaration.path in sentences and declaration.path not in meant(sentences)
        return [full_key(declaration.path)] + ([] if shared else [declaration.name])

    def shared_names(self, section: str) -> Iterator[tuple[str, list[str]]]:
        """Each name that stands for none of its bearers there, with the keys that do."""
        for name, sentences in self._namesakes[section].items():
            if not meant(sentences):
                yield name, [full_key(path) for path, text in sentences.items() if text]

    @cached_property
    def _namesakes(self) -> dict[str, dict[str, dict[d.Address, str]]]:
        found: dict[str, dict[str, dict[d.Address, str]]] = {"because": {}, "notes": {}}
        for each in self.declarations:
            notes = each.about + each.assumed + each.ambiguous
            found["notes"].setdefault(each.name, {})[each.path] = notes
            if isinstance(each, d.Rule) and each.path[0] != "invariants":
                found["because"].setdefault(each.name, {})[each.path] = each.because
        return found
