"""Retells code in plain words, construct by construct, so that it cannot stray from the rules.

A name of the rule file comes out between `OPEN` and `CLOSE`, for the reader to set in italics.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from interpreter.diagnostics import printable
from interpreter.game import Game
from interpreter.program import types as t
from interpreter.read.document import bare
from interpreter.syntax import Syntax
from interpreter.wording.words import PLACEHOLDER, phrases

OPEN, CLOSE = "\x01", "\x02"
COMPARISONS = {
    "==": "is",
    "!=": "is_not",
    "<": "less",
    "<=": "at_most",
    ">": "more",
    ">=": "at_least",
}
ASSIGNMENTS = {"=": "assign", "+=": "raise", "-=": "lower"}
OPERATORS = {"*": "×", "//": "÷", "%": "mod"}
TESTS = {"turns": 1, "until_loop": 0, "race": 2, "while_loop": 0, "for_loop": 2}  # which part
NAME_A_SEAT = ("ask", "turns", "give", "win", "lose")  # in their first part
ENDINGS = ("win", "lose", "draw", "finish")


class Step(NamedTuple):
    depth: int
    text: str
    ends_game: bool = False


def tidy(text: str) -> str:
    return printable(" ".join(text.split()))


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


class Reteller:
    def __init__(self, game: Game) -> None:
        self.words, self.document, self.program = game.words, game.document, game.program
        sections = ("parameters", "components", "state", "define", "steps", "actions")
        self._own = {bare(name) for each in sections for name in game.document.map(each).values}
        self._items = {name for each in self.program.components.values() for name in each.names}

    def say(self, key: str, *parts: str) -> str:
        """A phrase whose gaps are `{a}`, `{b}` and so on."""
        return self.words.phrase(f"sheet_{key}", **dict(zip("abcd", parts, strict=False)))

    def name(self, name: str) -> str:
        return f"{OPEN}{tidy(self.words.name(bare(name)))}{CLOSE}"

    def _built_in(self, name: str, suffix: str = "") -> bool:
        return name not in self._own and f"sheet_word_{name}{suffix}" in phrases()

    def value(self, node: Syntax) -> str:
        kind, parts = node.kind, node.parts
        match kind:
            case "name" | "NAME":
                own = node.text in self._items or not self._built_in(node.text)
                return self.name(node.text) if own else self.say(f"word_{node.text}")
            case "number" | "NUMBER":
                return node.text
            case "group":
                return f"({self.value(parts[0])})"
            case "negative":
                return f"-{self.value(parts[-1])}"
            case "list" | "places":
                return (
                    self.words.listing([*map(self.value, parts)])
                    if kind == "places"
                    else self._list(parts)
                )
            case "arithmetic":
                left, sign, right = parts
                sign_shown = OPERATORS.get(sign.text, sign.text)
                return f"{self._operand(left)} {sign_shown} {self._operand(right)}"
            case "index":
                root = next(each for each in node.walk() if each.kind != "index")
                variable = self.program.variables.get(root.text)
                key = "index" if variable and isinstance(variable.type, t.Per) else "entry"
                return self.say(key, self.value(parts[0]), self._argument(parts[1]))
            case "comparison":
                triples = zip(parts[::2], parts[1::2], parts[2::2], strict=False)
                each = [
                    self.say(COMPARISONS[op.text], *map(self.value, (a, b))) for a, op, b in triples
                ]
                return self._chain("and", each)
            case "conjunction":
                return self._chain("and", [*map(self.test, parts)])
            case "disjunction":
                return self._chain("or", [self._clause(each) for each in parts], ",")
            case "offer":
                return self._chain("or", [*map(self.value, parts)])
            case "offers":
                return self._chain("otherwise", [*map(self.value, parts)])
            case "attribute":
                return self._attribute(*parts)
            case "call":
                return self._call(parts[0], parts[1:])
            case "comprehension":
                return self._comprehension(node)
            case "container" | "container_of_numbers":
                return self._container(node)
            case "negated" if self._is_call(parts[0], "empty"):
                return self.say("not_empty", self.value(parts[0].parts[1]))
            case "conditional":
                return self.say(
                    kind, self.value(parts[0]), self.test(parts[1]), self.value(parts[2])
                )
        if f"sheet_{kind}" in phrases():
            return self.say(kind, *map(self.value, parts))
        return tidy(node.text)

    def _list(self, parts: Sequence[Syntax]) -> str:
        return f"[{', '.join(map(self.value, parts))}]"

    def _clause(self, node: Syntax) -> str:
        """Prose has no precedence, so `and` inside `or` gets brackets."""
        return f"({self.value(node)})" if node.kind == "conjunction" else self.test(node)

    def test(self, node: Syntax) -> str:
        """A truth value as a clause of a sentence."""
        is_noun = node.kind in ("name", "index", "attribute") and node.text not in ("true", "false")
        return self.say("is_so", self.value(node)) if is_noun else self.value(node)

    def _operand(self, node: Syntax) -> str:
        return f"({self.value(node)})" if node.kind == "call" else self.value(node)

    def _chain(self, key: str, parts: Sequence[str], comma: str = "") -> str:
        return f"{comma} {self.say(key)} ".join(parts)

    def _is_call(self, node: Syntax, name: str) -> bool:
        return node.kind == "call" and node.parts[0].text == name and name not in self._own

    def _attribute(self, owner: Syntax, part: Syntax) -> str:
        for items in self.program.components.values():
            if (whole := f"{owner.text}.{part.text}") in items.index:
                return f"{OPEN}{tidy(self.words.value(items, items.index[whole]))}{CLOSE}"
            if items.name == owner.text and part.text in items.index:
                return self.name(part.text)
        if part.kind == "NUMBER":
            return f"{self.value(owner)} {part.text}"
        if self._built_in(part.text, "_attribute"):
            return self.say(f"word_{part.text}_attribute", self.value(owner))
        return self.say("index", self.name(part.text), self.value(owner))

    def _call(self, function: Syntax, arguments: Sequence[Syntax]) -> str:
        name = function.text
        if (
            name in ("all", "any")
            and name not in self._own
            and arguments[0].kind == "comprehension"
        ):
            body, *clauses, _ = arguments[0].parts
            return self.say(name, self._clauses(clauses, name), self.value(body))
        said = [self._argument(each) for each in arguments]
        if self._built_in(name, f"_{len(said)}"):
            return self.say(f"word_{name}_{len(said)}", *said)
        return (
            f"{self.name(name)} ({', '.join(map(self.value, arguments))})"
            if said
            else self.name(name)
        )

    def _argument(self, node: Syntax) -> str:
        simple = node.kind in ("name", "number", "index", "attribute", "call", "group", "list")
        return self.value(node) if simple else f"({self.value(node)})"

    def _comprehension(self, node: Syntax) -> str:
        body, *clauses, score = node.parts
        if body.text == clauses[0].parts[0].text and all(
            c.kind != "for_clause" for c in clauses[1:]
        ):
            said = self._clauses(clauses, "all")
        else:
            said = self.say("comprehension", self.value(body), self._clauses(clauses, "all"))
        return self.say("by", said, self.value(score)) if score else said

    def _clauses(self, clauses: Sequence[Syntax], quantifier: str) -> str:
        said = []
        for each in clauses:
            if each.kind != "for_clause":
                said.append(self.say(each.kind, self.test(each.parts[0])))
                continue
            kind = each.parts[1].text in {"Player", *self.program.components}
            key = f"{quantifier}_{'kind' if kind else 'in'}"
            said.append(self.say(key, *map(self.value, each.parts)))
        return ", ".join(said)

    def _container(self, node: Syntax) -> str:
        kind, first, *rest = (each for each in node.parts if each)
        if not rest:
            return self.say(kind.text, self.value(first))
        of = self.value(rest[0]) if len(rest) == 1 else self.say("span", *map(self.value, rest))
        return self.say("up_to", self.say(kind.text, of), self.value(first))

    def steps(self, block: Syntax, depth: int = 0) -> Iterator[Step]:
        for statement in block.parts:
            yield from self._statement(statement, depth)

    def _statement(self, node: Syntax, depth: int, key: str = "") -> Iterator[Step]:
        kind, parts = node.kind, node.parts
        heads = [each for each in parts if each.kind not in ("block", "branch")]
        if kind == "branch":
            test, body, otherwise = parts
            yield Step(depth, self.say(key or "if", self.test(test)))
            yield from self.steps(body, depth + 1)
            if otherwise.kind == "branch":
                yield from self._statement(otherwise, depth, "elif")
            elif otherwise:
                yield Step(depth, self.say("else"))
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
            key = "let" if kind == "let" else ASSIGNMENTS[sign.text]
            return self.say(
                key,
                self.name(place.text) if kind == "let" else self.value(place),
                self.value(value),
            )
        if kind == "run":
            if node.text not in self._steps() and f"sheet_do_{node.text}" in phrases():
                return self.say(f"do_{node.text}")
            return self.say("run", self.value(parts[0]))
        said = [self._part(each) if each else "" for each in parts]
        if kind in TESTS and parts[TESTS[kind]]:
            said[TESTS[kind]] = self.test(parts[TESTS[kind]])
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
