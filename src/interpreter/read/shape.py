"""Checks a tree against a schema, and prunes it until what is left has the right shape."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from jsonschema import ValidationError

from interpreter.diagnostics import Diagnostic, RulesError, in_order
from interpreter.limits import MOST_MISTAKES
from interpreter.read import complaints, schemas
from interpreter.read.document import MAIN_KEYS, TIES, drop, place_of, swap
from interpreter.read.nodes import Map, Node, Seq, Text

Steps = tuple[str | int, ...]

# The rules mean the same without these, so a declaration that loses one is still checked.
DISPENSABLE = {*TIES, "because", "reveals", "text", "fleeting", "key", "best", "pace"}


def validate(node: Node, schema_name: str) -> list[Diagnostic]:
    """What `schemas/<schema_name>.schema.json` objects to. The offending parts are pruned.

    Raises `RulesError` if there are too many mistakes to go on.
    """
    pruner = _Pruner(node, schema_name)
    for steps in list(_broken(node, ())):
        pruner.prune(steps)
    # Dropping a key or mending its spelling can uncover more, so go round until all is well.
    while pruner.round():
        pass
    return in_order(pruner.diagnostics)


def _broken(node: Node, steps: Steps) -> Iterator[Steps]:
    if isinstance(node, Seq):
        for index, item in enumerate(node.items):
            yield from _broken(item, (*steps, index))
    elif isinstance(node, Map) and node.broken:
        yield steps
    elif isinstance(node, Map):
        for key, value in node.values.items():
            yield from _broken(value, (*steps, key))


class _Pruner:
    def __init__(self, root: Node, schema_name: str) -> None:
        self.root = root
        self.schema_name = schema_name
        self.diagnostics: set[Diagnostic] = set()
        self.lost_keys: set[Steps] = set()  # mappings whose missing keys are already explained
        self.damaged: list[Map] = []  # games and variants that lost a whole section
        self.changed = False

    def note(self, diagnostic: Diagnostic) -> None:
        self.diagnostics.add(diagnostic)
        if len(self.diagnostics) > MOST_MISTAKES:
            message = f"reading stopped after {MOST_MISTAKES} mistakes"
            last = Diagnostic(diagnostic.span, message, "mend those first")
            raise RulesError(*self.diagnostics, last)

    def round(self) -> bool:
        self.changed = False
        problems = [_deepest(each) for each in schemas.errors(self.root, self.schema_name)]
        # Unknown keys come first: one of them may be the key that is missing.
        problems.sort(key=lambda problem: problem.validator != "additionalProperties")
        for problem in problems:
            steps = tuple(problem.absolute_path)
            if not isinstance(problem.instance, Map) and (found := self.at(steps)):
                self.report(problem, steps, *found)
        if not self.changed:
            for layer in self.damaged:
                layer.broken = True
        return self.changed

    def at(self, steps: Steps) -> tuple[Text, Node] | None:
        """The nearest key and the node at that place, unless it has been pruned."""
        node, label = self.root, Text("", self.root.span)
        for step in steps:
            if isinstance(node, Seq) and isinstance(step, int):
                node = node.items[step]
            elif isinstance(node, Map) and isinstance(step, str) and step in node:
                label, node = node.keys[step], node.values[step]
            else:
                return None
        return label, node

    def report(self, problem: ValidationError, steps: Steps, label: Text, node: Node) -> None:
        rule = problem.validator
        if isinstance(problem.instance, Diagnostic):
            self.note(problem.instance)
            if problem.instance.severity == "error":
                self.prune(steps)
        elif not isinstance(node, Map):
            self.note(complaints.complaint(problem, label, node))
            self.prune(steps)
        elif node.broken:
            return
        elif isinstance(problem.instance, str):  # the objection is to one of its keys
            if key := node.keys.get(problem.instance):
                self.note(complaints.complaint(problem, key, key))
                self.prune((*steps, key.value))
                drop(node, key.value)
        elif rule == "additionalProperties":
            self.unknown_keys(node, steps, problem.schema)
        elif rule == "required":
            self.missing_keys(node, steps, label, problem)
        elif rule == "dependentRequired":
            self.lonely_keys(node, problem.validator_value)
        else:
            self.note(complaints.complaint(problem, label, node))
            self.prune(steps)

    def unknown_keys(self, node: Map, steps: Steps, schema: Any) -> None:
        known = list(schema.get("properties", ()))
        patterns = schema.get("patternProperties", ())
        for name, key in list(node.keys.items()):
            if name in known or any(re.search(pattern, name) for pattern in patterns):
                continue
            self.note(complaints.unknown_key(key, schema))
            self.changed = True
            meant = complaints.meant_key(name, known)
            if meant and meant not in node:
                swap(node, name, Text(meant, key.span), node.values[name])
            else:
                self.lost_keys.add(steps)
                drop(node, name)

    def missing_keys(self, node: Map, steps: Steps, label: Text, problem: Any) -> None:
        missing = [key for key in problem.validator_value if key not in node]
        if steps not in self.lost_keys:
            for key in missing:
                self.note(complaints.missing_key(key, label, problem.schema))
        if missing and (steps or missing != ["format"]):
            self.prune(steps)

    def lonely_keys(self, node: Map, needs: Any) -> None:
        for name, others in needs.items():
            for other in others:
                if name in node and other not in node:
                    message = f"`{name}` has no meaning without `{other}`"
                    hint = f"add `{other}`, or move or remove `{name}`"
                    self.note(Diagnostic(node.keys[name].span, message, hint))
                    drop(node, name)

    def prune(self, steps: Steps) -> None:
        """Takes out the least that leaves a trustworthy tree."""
        keys: tuple[str, ...] = ()
        for step in steps:  # A list with a hole would shift its other entries.
            if isinstance(step, int):
                break
            keys += (step,)
        layer = _layer_length(keys)
        path = keys[layer:]
        ends = (n for n in range(len(path), 0, -1) if _is_declaration(path[:n]))
        if (end := next(ends, 0)) and not DISPENSABLE.intersection(path[end : end + 1]):
            self.take(keys[: layer + end], leave_name=True)
        elif end:
            self.take(keys[: layer + end + 1])
        elif len(keys) == 2 and keys[0] == "variants":
            self.take(keys, leave_name=True)
        else:
            self.take(keys)
            vital = not path or place_of(path) or path[0] in ("players", "extends", "remove")
            game = self.at(keys[:2] if keys[:1] == ("variants",) else ())
            if vital and game and isinstance(game[1], Map):
                self.damaged.append(game[1])

    def take(self, keys: tuple[str, ...], leave_name: bool = False) -> None:
        found = self.at(keys[:-1]) if keys else None
        if found and isinstance(parent := found[1], Map) and keys[-1] in parent:
            self.changed = True
            self.lost_keys.add(keys[:-1])
            if leave_name:
                parent.values[keys[-1]] = Map(parent.keys[keys[-1]].span, broken=True)
            else:
                drop(parent, keys[-1])


def _layer_length(keys: tuple[str, ...]) -> int:
    """How many keys lead to the game, variant or `add` that holds the rest."""
    length = 2 if keys[:1] == ("variants",) else 0
    return length + (keys[length : length + 1] == ("add",))


def _is_declaration(path: tuple[str, ...]) -> bool:
    return place_of(path) in MAIN_KEYS or (len(path) == 2 and path[0] == "scenarios")


def _deepest(problem: ValidationError) -> ValidationError:
    """Of the alternatives in `anyOf` or `oneOf`, the one that got furthest was probably meant."""
    while problem.context:
        problem = max(problem.context, key=lambda each: (len(each.path), each.validator != "type"))
    return problem
