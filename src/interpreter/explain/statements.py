"""Retells statements as indented steps, and the types of variables as sentences."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from interpreter.explain.expressions import Reteller
from interpreter.explain.prose import capital, tidy
from interpreter.read.document import bare
from interpreter.syntax import Syntax
from interpreter.wording.messages import PLACEHOLDER, phrases

ASSIGNMENTS = {"=": "assign", "+=": "raise", "-=": "lower"}
TESTS = {"turns": 1, "until_loop": 0, "race": 2, "while_loop": 0, "for_loop": 2}  # which part
NAME_A_SEAT = ("ask", "turns", "give", "win", "lose")  # in their first part
ENDINGS = ("win", "lose", "draw", "finish")


class Step(NamedTuple):
    depth: int
    text: str
    ends_game: bool = False
    otherwise: bool = False  # it means nothing without the step before it at its depth


class StepReteller(Reteller):
    def contents(self, node: Syntax) -> str:
        """What a variable of this type holds."""
        match node.kind:
            case "per":
                inside, key = node.parts
                each = (
                    self.noun(key.text)
                    if self.is_kind(key)
                    else self.say("one_of", self.value(key))
                )
                return self.say("per", self.contents(inside), each)
            case "optional":
                return self.say("optional", self.contents(node.parts[0]))
            case "span":
                return self.say("number", self.value(node))
            case "container" | "container_of_numbers":
                kind, first, *rest = (each for each in node.parts if each)
                of = rest or [first]
                if self.is_kind(of[0]):
                    things = self.plural(of[0].text)
                else:
                    ends = [*map(self.value, of)]
                    things = self.say("span", *ends) if len(ends) > 1 else ends[0]
                said = self.say(kind.text, things)
                return self.say("up_to", said, self.value(first)) if rest else said
        return self.say("one", self.noun(node.text)) if self.is_kind(node) else self.value(node)

    def steps(self, block: Syntax, depth: int = 0) -> Iterator[Step]:
        for statement in block.parts:
            yield from self._statement(statement, depth)

    def _statement(self, node: Syntax, depth: int, key: str = "") -> Iterator[Step]:
        kind, parts = node.kind, node.parts
        heads = [each for each in parts if each.kind not in ("block", "branch")]
        if kind == "branch":
            test, body, otherwise = parts
            yield Step(
                depth, self.say(key or "if", self.test(test, inner=True)), otherwise=bool(key)
            )
            yield from self.steps(body, depth + 1)
            if otherwise.kind == "branch":
                yield from self._statement(otherwise, depth, "elif")
            elif otherwise:
                yield Step(depth, self.say("else"), otherwise=True)
                block = otherwise if otherwise.kind == "block" else otherwise.parts[0]
                yield from self.steps(block, depth + 1)
            return
        ends = kind in ENDINGS or (kind == "run" and node.text in set(ENDINGS) - self._steps())
        yield Step(depth, capital(self._sentence(node, heads)), ends)
        if parts and parts[-1].kind == "block":
            yield from self.steps(parts[-1], depth + 1)

    def _steps(self) -> set[str]:
        return {bare(name) for name in self.document.map("steps").values}

    def _sentence(self, node: Syntax, parts: Sequence[Syntax]) -> str:
        kind = node.kind
        if kind in ("assign", "let"):
            place, sign, value = parts
            if kind == "assign" and value.text in ("true", "false"):
                return self.say(f"assign_{value.text}", self.value(place))
            if kind == "assign" and value.text == "none":
                return self.say("clear", self.value(place))
            key = "let" if kind == "let" else ASSIGNMENTS[sign.text]
            return self.say(
                key,
                self.name(place.text) if kind == "let" else self.value(place),
                self.value(value),
            )
        if kind == "run":
            if node.text not in self._steps() and f"sheet_do_{node.text}" in phrases():
                return self.say(f"do_{node.text}")
            step, *arguments = parts[0].parts if parts[0].kind == "call" else parts
            if not arguments:
                return self.say("run", self.value(step))
            return self.say("run_with", self.value(step), self.together(arguments))
        said = [self._part(each) if each else "" for each in parts]
        if kind in TESTS and parts[TESTS[kind]]:
            said[TESTS[kind]] = self.test(parts[TESTS[kind]], inner=True)
        if kind == "for_loop":
            said[:2] = self.each(parts[0], parts[1], "loop"), ""
        if kind in ("repeat", "deal") and parts[0]:
            said[0] = self._amount(parts[0])
        if kind in NAME_A_SEAT and parts[0].kind == "number":
            said[0] = tidy(self.words.player(int(parts[0].text) - 1))
        if kind == "tell":
            said[0] = self._announcement(parts[0])
        # Each optional part that is left out has a phrase of its own: `turns_no_a`.
        missing = "".join(
            f"_no_{gap}" for gap, each in zip("abcd", parts, strict=False) if not each
        )
        key = f"{kind}{missing}"
        return (
            self.say(key, *said)
            if f"sheet_{key}" in phrases()
            else tidy(node.text.partition("\n")[0])
        )

    def _part(self, node: Syntax) -> str:
        if node.kind == "group" and self._selection(node.parts[0]):
            return self.value(node.parts[0])
        return f"({self.value(node)})" if node.kind == "conditional" else self.value(node)

    def _announcement(self, call: Syntax) -> str:
        event, *arguments = call.parts if call.kind == "call" else (call,)
        declared = self.document.map("events").map(event.text)
        template = self.words.template(event.text, "events")
        if not template:
            return self.value(call)
        values = dict(zip(declared.map("with").values, map(self.value, arguments), strict=False))

        attributes = {name for each in self.program.components.values() for name in each.attributes}

        def gap(found: re.Match[str]) -> str:
            said = values.get(found[1], found[1])
            for part in (found[2] or "").split("."):
                said = self.say("index", self.name(part), said) if part in attributes else said
            return f"[{said}]"

        return self.say("quoted", PLACEHOLDER.sub(gap, tidy(template)))
