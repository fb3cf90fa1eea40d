"""Retells expressions in plain words, construct by construct, so that they cannot stray.

A name of the rule file comes out between `OPEN` and `CLOSE`, for the reader to set in italics.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import reduce

from interpreter.explain.prose import CLOSE, OPEN, tidy
from interpreter.game import Game
from interpreter.program import types as t
from interpreter.read.document import bare
from interpreter.syntax import Syntax
from interpreter.wording.messages import phrases

COMPARISONS = {
    "==": "is",
    "!=": "is_not",
    "<": "less",
    "<=": "at_most",
    ">": "more",
    ">=": "at_least",
}
OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
OPERATORS = {"*": "×", "//": "÷", "%": "mod"}
CLAUSES = ("comparison", "conjunction", "disjunction", "negated", "member", "not_member")
QUESTIONS = ("all", "any", "empty", "distinct", "same", "can", "fits")
ENGLISH_PLURALS = ((r"(?<=[^aeiou])y$", "ies"), (r"(s|x|z|ch|sh)$", r"\1es"), (r"$", "s"))


def _bare(node: Syntax) -> Syntax:
    return _bare(node.parts[0]) if node.kind == "group" else node


def _uses(node: Syntax, name: str) -> bool:
    return any(each.kind == "name" and each.text == name for each in node.walk())


class Reteller:
    def __init__(self, game: Game) -> None:
        self.words, self.document, self.program = game.words, game.document, game.program
        sections = ("parameters", "components", "state", "define", "steps", "actions")
        self._own = {bare(name) for each in sections for name in game.document.map(each).values}
        self._items = {name for each in self.program.components.values() for name in each.names}
        self._kinds = {"Player", *game.document.map("components").values} & {
            "Player",
            *self.program.components,
        }
        self._english = self.words.language.split("-")[0] == "en"

    def say(self, key: str, *parts: str, inner: bool = False) -> str:
        """A phrase whose gaps are `{a}`, `{b}` and so on.

        After ` | `, a phrase may give the word order of an `inner` clause, as after "if".
        """
        said = self.words.clause(f"sheet_{key}", inner, **dict(zip("abcd", parts, strict=False)))
        return re.sub(r",(?=[,.:)])", "", said)  # a clause's closing comma yields to other marks

    def name(self, name: str) -> str:
        return f"{OPEN}{tidy(self.words.name(bare(name)))}{CLOSE}"

    def is_kind(self, node: Syntax) -> bool:
        return node.kind in ("name", "NAME") and node.text in self._kinds

    def noun(self, kind: str) -> str:
        """A component, as a common noun."""
        if self._built_in(kind):
            return self.say(f"word_{kind}")
        word = tidy(self.words.name(kind))
        return f"{OPEN}{word.lower() if self._english and word == kind else word}{CLOSE}"

    def plural(self, kind: str) -> str:
        if self._built_in(kind):
            return self.say("word_Player_plural")
        if (given := self.words.name(kind, "plural")) != self.words.name(kind):
            return f"{OPEN}{tidy(given)}{CLOSE}"
        if not self._english:
            return self.say("plural", self.noun(kind))
        word = self.noun(kind).removesuffix(CLOSE)
        return (
            next(re.sub(*rule, word) for rule in ENGLISH_PLURALS if re.search(rule[0], word))
            + CLOSE
        )

    def _built_in(self, name: str, suffix: str = "") -> bool:
        return name not in self._own and f"sheet_word_{name}{suffix}" in phrases()

    def _called(self, node: Syntax) -> str:
        """The built-in function that `node` calls, if any."""
        return (
            node.parts[0].text
            if node.kind == "call" and node.parts[0].text not in self._own
            else ""
        )

    def value(self, node: Syntax) -> str:
        kind, parts = node.kind, node.parts
        if kind in CLAUSES or self._called(node) in QUESTIONS:
            return self.test(node)
        match kind:
            case "name" if self.is_kind(node):
                return self.say("all_kind", self.plural(node.text))
            case "name" if node.text.lower() in ("true", "false") and node.text not in self._items:
                return self.say(f"word_{node.text.lower()}")
            case "name" | "NAME":
                own = node.text in self._items or not self._built_in(node.text)
                return self.name(node.text) if own else self.say(f"word_{node.text}")
            case "number" | "NUMBER":
                return node.text.lstrip("0") or "0"
            case "group":
                return f"({self.value(parts[0])})"
            case "negative":
                return f"-{self.value(parts[-1])}"
            case "places":
                return self.words.listing([*map(self.value, parts)])
            case "list":
                return f"[{', '.join(map(self.value, parts))}]"
            case "arithmetic":
                left, sign, right = parts
                sign_shown = OPERATORS.get(sign.text, sign.text)
                return f"{self._operand(left)} {sign_shown} {self._operand(right)}"
            case "index":
                root = next(each for each in node.walk() if each.kind != "index")
                variable = self.program.variables.get(root.text)
                if variable and isinstance(variable.type, t.Per):
                    return self.say("index", self.value(parts[0]), self._argument(parts[1]))
                return self.say("entry", self.value(parts[0]), self._amount(parts[1]))
            case "offer":
                return self._chain("or", [*map(self.value, parts)])
            case "offers":
                return self._chain("otherwise", [*map(self.value, parts)])
            case "attribute":
                return self._attribute(*parts)
            case "call":
                return self._call(node)
            case "comprehension":
                return self._comprehension(node)
            case "chance" if self.is_kind(parts[0]):
                return self.say("chance_kind", self.noun(parts[0].text))
            case "conditional":
                test = self.test(parts[1], inner=True)
                return self.say(kind, self.value(parts[0]), test, self.value(parts[2]))
        if f"sheet_{kind}" in phrases():
            return self.say(kind, *map(self.value, parts))
        return tidy(node.text)

    def test(self, node: Syntax, inner: bool = False, holds: bool = True) -> str:
        """A truth value as a clause. Unless it `holds`, the clause says the opposite."""
        kind, parts = node.kind, node.parts
        no = "" if holds else "_not"
        match kind:
            case "negated":
                return self.test(_bare(parts[0]), inner, not holds)
            case "group" if holds:
                return f"({self.test(parts[0], inner)})"
            case "comparison" if len(parts) == 3:
                sign = parts[1].text if holds else OPPOSITES[parts[1].text]
                return self._compared(self.value(parts[0]), sign, parts[2], inner, parts[0])
            case "comparison" if holds:
                triples = zip(parts[::2], parts[1::2], parts[2::2], strict=False)
                each = [self._compared(self.value(a), op.text, b, inner, a) for a, op, b in triples]
                return self._chain("and", each)
            case "member" | "not_member":
                key = "member" if holds == (kind == "member") else "not_member"
                if parts[0].text == "none":
                    return self.say(f"{key}_none", self.value(parts[1]), inner=inner)
                return self.say(key, *map(self.value, parts), inner=inner)
            case "conjunction" | "disjunction" if holds:
                clauses = [self._clause(each, inner, each is parts[-1]) for each in parts]
                if kind == "conjunction":
                    return self._chain("and", clauses)
                return self._chain("or", clauses, ",")
            case "call" if not self._called(node):
                return self._applied(self.name(parts[0].text), parts[1:], inner, no)
            case "call" if self._called(node) in QUESTIONS:
                if said := self._question(node, inner, no):
                    return said
            case _ if kind not in (*CLAUSES, "group"):
                return self.say(f"is_so{no}", self._argument(node), inner=inner)
        return self.say("negated", self.test(node), inner=inner)

    def _applied(self, term: str, arguments: Sequence[Syntax], inner: bool, no: str) -> str:
        """An author's own test. One that is named `is_free` has its verb already."""
        if not arguments:
            return self.say(f"is_so{no}", term, inner=inner)
        if self._english and term.startswith(f"{OPEN}is "):
            said = self.say(f"is{no}", self._argument(arguments[0]), term.replace("is ", "", 1))
            return self.say("call", said, self.together(arguments[1:])) if arguments[1:] else said
        return self.say(f"applies{no}", term, self.together(arguments), inner=inner)

    def together(self, arguments: Sequence[Syntax]) -> str:
        if len(arguments) == 1:
            return self._argument(arguments[0])
        return f"({', '.join(map(self.value, arguments))})"

    def _compared(self, left: str, sign: str, right: Syntax, inner: bool, subject: Syntax) -> str:
        key = COMPARISONS[sign]
        if sign in ("==", "!="):
            if _bare(subject).kind in CLAUSES:
                key += "_exactly_if"
            elif right.text == "none":
                key += "_none"
            elif right.kind != "number" and right.text not in self._items:
                key += "_same"
        return self.say(key, left, self.value(right), inner=inner)

    def _clause(self, node: Syntax, inner: bool, last: bool) -> str:
        """Prose has no precedence, so brackets show where a part of a chain ends."""
        asked = self._called(_bare(node.parts[0]) if node.kind == "negated" else node)
        is_open = asked in ("all", "any", "distinct", "same") and not last
        said = self.test(node, inner)
        return f"({said})" if node.kind == "conjunction" or is_open else said

    def _question(self, call: Syntax, inner: bool, no: str) -> str:
        """Empty where there is no phrase for the opposite."""
        name, arguments = self._called(call), call.parts[1:]
        key, said = f"word_{name}_{len(arguments)}{no}", [*map(self._argument, arguments)]
        if arguments[0].kind == "comprehension":
            body, *clauses, _ = arguments[0].parts
            if name in ("all", "any"):
                key = f"{name}{no}"
                said = [
                    self.ranging(clauses, "all" if name == "all" else key),
                    self.test(body, inner),
                ]
            elif name in ("distinct", "same") and (both := self._projection(arguments[0])):
                key, said = f"{name}_for{no}", [*both]
        return self.say(key, *said, inner=inner) if f"sheet_{key}" in phrases() else ""

    def _operand(self, node: Syntax) -> str:
        return f"({self.value(node)})" if node.kind == "call" else self.value(node)

    def _argument(self, node: Syntax) -> str:
        simple = node.kind in ("name", "number", "index", "attribute", "call", "group", "list")
        return self.value(node) if simple else f"({self.value(node)})"

    def _amount(self, node: Syntax) -> str:
        """A number in the middle of a phrase."""
        simple = node.kind in ("name", "number", "group")
        return self.value(node) if simple else f"({self.value(node)})"

    def _chain(self, key: str, parts: Sequence[str], comma: str = "") -> str:
        return f"{comma} {self.say(key)} ".join(parts).replace(",,", ",")

    def _attribute(self, owner: Syntax, part: Syntax) -> str:
        for items in self.program.components.values():
            if (whole := f"{owner.text}.{part.text}") in items.index:
                return f"{OPEN}{tidy(self.words.value(items, items.index[whole]))}{CLOSE}"
            if items.name == owner.text and part.text in items.index:
                return self.name(part.text)
        whose = self.noun(owner.text) if self.is_kind(owner) else self.value(owner)
        if part.kind == "NUMBER":
            return f"{whose} {part.text}"
        if self._built_in(part.text, "_attribute"):
            return self.say(f"word_{part.text}_attribute", whose)
        return self.say("index", self.name(part.text), whose)

    def _call(self, node: Syntax) -> str:
        function, *arguments = node.parts
        name = function.text
        if self.is_kind(function):
            return f"{self.noun(name)} ({', '.join(map(self.value, arguments))})"
        if self._called(node) == "count" and (counted := self._selection(arguments[0], "count")):
            return counted
        said = [*map(self._argument, arguments)]
        if self._built_in(name, f"_{len(said)}"):
            if len(said) > 1 and name == "step":
                said[-1] = self._amount(arguments[-1])
            return self.say(f"word_{name}_{len(said)}", *said)
        return (
            self.say("call", self.name(name), self.together(arguments)) if said else self.name(name)
        )

    def _comprehension(self, node: Syntax) -> str:
        body, *clauses, score = node.parts
        if not score and (both := self._projection(node)):
            return self.say("projection", *both)
        if not score and (selected := self._selection(node)):
            return selected
        said = self.ranging(clauses, "all")
        if body.text != clauses[0].parts[0].text or any(
            c.kind == "for_clause" for c in clauses[1:]
        ):
            said = self.say("comprehension", self.value(body), said)
        return self.say("by", said, self.value(score)) if score else said

    def _aspect(self, node: Syntax, name: str) -> str:
        """The `colour` of `colour[name]` or `name.colour`."""
        if node.kind == "attribute" and node.parts[0].text == name:
            return self.name(node.parts[1].text)
        if node.kind == "index" and node.parts[1].text == name:
            variable = self.program.variables.get(node.parts[0].text)
            if variable and isinstance(variable.type, t.Per):
                return self.name(node.parts[0].text)
        return ""

    def _projection(self, node: Syntax) -> tuple[str, str] | None:
        """One aspect of several things, and those things."""
        body, *clauses, _ = node.parts
        aspect, things = self._aspect(body, clauses[0].parts[0].text), self._things(clauses, "all")
        return (aspect, things) if aspect and things else None

    def _selection(self, node: Syntax, how: str = "all") -> str:
        if node.kind != "comprehension" or node.parts[0].text != node.parts[1].parts[0].text:
            return ""
        return self._things(node.parts[1:-1], how)

    def _things(self, clauses: Sequence[Syntax], how: str) -> str:
        """As in "all cards whose suit is led". Empty if it cannot be said without a letter."""
        (letter, source), filters = clauses[0].parts, []
        for clause in clauses[1:]:
            if clause.kind != "if_clause":
                return ""
            test = clause.parts[0]
            for each in test.parts if test.kind == "conjunction" else [test]:
                if each.kind != "comparison" or len(each.parts) > 3:
                    return ""
                left, sign, right = each.parts
                if _uses(right, letter.text):
                    return ""
                if (
                    left.text == letter.text
                    and sign.text == "!="
                    and len(clauses) == 2
                    and each is test
                ):
                    return self.say("except", self._source(source, how), self.value(right))
                if not (aspect := self._aspect(left, letter.text)):
                    return ""
                filters.append(
                    self.say("whose", self._compared(aspect, sign.text, right, True, left))
                )
        things = self._source(source, how)
        return self.say("filtered", things, self._chain("and", filters)) if filters else things

    def _source(self, source: Syntax, how: str) -> str:
        if self.is_kind(source):
            return self.say(f"{how}_kind", self.plural(source.text))
        return self.say(f"{how}_of", self.value(source))

    def each(self, letter: Syntax, source: Syntax, quantifier: str) -> str:
        """`quantifier` is `all`, `any`, `any_not` or `loop`."""
        called = self.name(letter.text)
        if not self.is_kind(source):
            return self.say(f"{quantifier}_in", called, self.value(source))
        noun = self.noun(source.text)
        shown = "" if called.lower() == noun.lower() else f" {called}"
        return self.say(f"{quantifier}_named", noun, self.plural(source.text)) + shown

    def ranging(self, clauses: Sequence[Syntax], quantifier: str) -> str:
        def joined(said: str, at: int) -> str:
            clause, before = clauses[at], clauses[at - 1]
            if clause.kind == "for_clause":
                later = "any" if quantifier == "any_not" else quantifier  # one "no" covers both
                return self._chain(
                    "and", [said, self.each(clause.parts[0], clause.parts[1], later)]
                )
            test = clause.parts[0]
            if (clause.kind, before.kind, test.kind) == ("if_clause", "for_clause", "comparison"):
                left, sign, right, *more = test.parts
                if (left.text, sign.text) == (before.parts[0].text, "!=") and not more:
                    return self.say("except", said, self.value(right))
            return self.say(clause.kind, said, self.test(test, inner=True))

        first = self.each(clauses[0].parts[0], clauses[0].parts[1], quantifier)
        return reduce(joined, range(1, len(clauses)), first)
