"""Retells expressions in plain words, construct by construct, so that they cannot stray."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import assert_never

from interpreter.explain.names import Names, has_phrase
from interpreter.explain.prose import OPEN, marked, tidy
from interpreter.model.binding import root
from interpreter.syntax import tree as s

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
OPEN_ENDED = ("all", "any", "distinct", "same")  # a reader cannot tell where their clause stops
QUESTIONS = (*OPEN_ENDED, "empty", "can", "fits")
Clause = s.Comparison | s.Logic | s.Not | s.Member


def _bare(node: s.Expression) -> s.Expression:
    return _bare(node.inner) if isinstance(node, s.Group) else node


class Reteller:
    def __init__(self, names: Names) -> None:
        self.names, self.say = names, names.say

    def value(self, node: s.Expression) -> str:
        names = self.names
        match node:
            case s.Comparison() | s.Logic() | s.Not() | s.Member():
                return self.test(node)
            case s.Name():
                return names.used(node)
            case s.Number():
                return node.text.lstrip("0") or "0"
            case s.Group(inner):
                return f"({self.value(inner)})"
            case s.Negative(operand):
                return f"-{self.value(operand)}"
            case s.Listing(items):
                return f"[{self.several(items)}]"
            case s.Range(first, last):
                return self.say("span", self.value(first), self.value(last))
            case s.Arithmetic(left, operator, right):
                sign = OPERATORS.get(operator.text, operator.text)
                return f"{self._operand(left)} {sign} {self._operand(right)}"
            case s.Index(subject, index):
                if names.is_per(root(node)):
                    return self.say("index", self.value(subject), self._argument(index))
                return self.say("entry", self.value(subject), self.amount(index))
            case s.Attribute():
                return self._attribute(node)
            case s.Call():
                return self.test(node) if names.function(node) in QUESTIONS else self._call(node)
            case s.Comprehension():
                return self._comprehension(node)
            case s.Draw(verb, source):
                if verb == "chance" and (kind := names.kind(source)):
                    return self.say("chance_kind", names.noun(kind))
                return self.say(verb, self.value(source))
            case s.Conditional(then, test, otherwise):
                condition = self.test(test, inner=True)
                return self.say("conditional", self.value(then), condition, self.value(otherwise))
            case s.Invalid():
                return tidy(node.text)
            case _:
                assert_never(node)

    def test(self, node: s.Expression, inner: bool = False, holds: bool = True) -> str:
        """A truth value as a clause. Unless it `holds`, the clause says the opposite."""
        no = "" if holds else "_not"
        match node:
            case s.Not(operand):
                return self.test(_bare(operand), inner, not holds)
            case s.Group() if holds:
                return f"({self.test(node.inner, inner)})"
            case s.Comparison([left, right], [operator]) if not holds:
                return self._compared(left, OPPOSITES[operator.text], right, inner)
            case s.Comparison(sides, operators) if holds:
                pairs = zip(operators, pairwise(sides), strict=True)
                each = [self._compared(a, operator.text, b, inner) for operator, (a, b) in pairs]
                return self.chain("and", each)
            case s.Member(value, collection, negated):
                key = "not_member" if holds == negated else "member"
                if self.names.built_in(value) == "none":
                    return self.say(f"{key}_none", self.value(collection), inner=inner)
                return self.say(key, self.value(value), self.value(collection), inner=inner)
            case s.Logic(word, operands) if holds:
                clauses = [self._clause(each, inner, each is operands[-1]) for each in operands]
                return self.chain(word, clauses, "," if word == "or" else "")
            case s.Call(callee, arguments) if not self.names.function(node):
                return self._applied(self.names.declared(callee), arguments, inner, no)
            case s.Call() if self.names.function(node) in QUESTIONS:
                if said := self._question(node, inner, no):
                    return said
                if holds:
                    return self._call(node)
            case _ if not isinstance(node, Clause | s.Group):
                return self.say(f"is_so{no}", self._argument(node), inner=inner)
        return self.say("negated", self.test(node), inner=inner)

    def several(self, nodes: Sequence[s.Expression]) -> str:
        return ", ".join(map(self.value, nodes))

    def together(self, arguments: Sequence[s.Expression]) -> str:
        if len(arguments) == 1:
            return self._argument(arguments[0])
        return f"({self.several(arguments)})"

    def amount(self, node: s.Expression) -> str:
        """A number in the middle of a phrase."""
        simple = isinstance(node, s.Name | s.Number | s.Group)
        return self.value(node) if simple else f"({self.value(node)})"

    def chain(self, key: str, parts: Sequence[str], comma: str = "") -> str:
        return f"{comma} {self.say(key)} ".join(parts).replace(",,", ",")

    def _operand(self, node: s.Expression) -> str:
        return f"({self.value(node)})" if isinstance(node, s.Call) else self.value(node)

    def _argument(self, node: s.Expression) -> str:
        simple = isinstance(node, s.Index | s.Attribute | s.Call | s.Listing)
        return self.value(node) if simple else self.amount(node)

    def _applied(self, term: str, arguments: Sequence[s.Expression], inner: bool, no: str) -> str:
        """An author's own test. One that is named `is_free` has its verb already."""
        if not arguments:
            return self.say(f"is_so{no}", term, inner=inner)
        if self.names.english and term.startswith(f"{OPEN}is "):
            said = self.say(f"is{no}", self._argument(arguments[0]), term.replace("is ", "", 1))
            return self.say("call", said, self.together(arguments[1:])) if arguments[1:] else said
        return self.say(f"applies{no}", term, self.together(arguments), inner=inner)

    def _compared(
        self, left: s.Expression, sign: str, right: s.Expression, inner: bool, subject: str = ""
    ) -> str:
        """`subject` is what to call the left side, if not by its own words."""
        key = COMPARISONS[sign]
        if sign in ("==", "!="):
            if isinstance(_bare(left), Clause):
                key += "_exactly_if"
            elif self.names.built_in(right) == "none":
                key += "_none"
            elif not isinstance(right, s.Number) and not self.names.is_item(right):
                key += "_same"
        return self.say(key, subject or self.value(left), self.value(right), inner=inner)

    def _clause(self, node: s.Expression, inner: bool, last: bool) -> str:
        """Prose has no precedence, so brackets show where a part of a chain ends."""
        asked = self.names.function(_bare(node.operand) if isinstance(node, s.Not) else node)
        is_conjunction = isinstance(node, s.Logic) and node.operator == "and"
        said = self.test(node, inner)
        return f"({said})" if is_conjunction or (asked in OPEN_ENDED and not last) else said

    def _question(self, call: s.Call, inner: bool, no: str) -> str:
        """Empty where there is no phrase for it, as for some opposites."""
        name = self.names.function(call)
        match call.arguments:
            case [s.Comprehension(element, clauses)] if name in ("all", "any"):
                key = f"{name}{no}"
                ranging = self._ranging(clauses, "all" if name == "all" else key)
                said = [ranging, self.test(element, inner)]
            case [s.Comprehension() as each] if name in ("distinct", "same") and (
                both := self._projection(each)
            ):
                key, said = f"{name}_for{no}", [*both]
            case arguments:
                key, said = f"word_{name}_{len(arguments)}{no}", [*map(self._argument, arguments)]
        return self.say(key, *said, inner=inner) if has_phrase(key) else ""

    def _attribute(self, node: s.Attribute) -> str:
        names, key = self.names, node.key.text
        if names.is_item(node):
            items = next(each for each in names.components.values() if node.text in each.index)
            return marked(names.words.value(items, node.text))
        kind = names.kind(node.subject)
        if kind in names.components and key in names.components[kind].index:
            return names.word(key)
        whose = names.noun(kind) if kind else self.value(node.subject)
        if key.isdigit():
            return f"{whose} {key}"
        if has_phrase(f"word_{key}_attribute") and not names.is_own_attribute(node):
            return self.say(f"word_{key}_attribute", whose)
        return self.say("index", names.word(key), whose)

    def _call(self, node: s.Call) -> str:
        function, arguments = self.names.function(node), node.arguments
        if kind := self.names.kind(node.callee):
            return f"{self.names.noun(kind)} ({self.several(arguments)})"
        if function == "count" and arguments and (said := self.selection(arguments[0], "count")):
            return said
        if has_phrase(key := f"word_{function}_{len(arguments)}"):
            parts = [*map(self._argument, arguments)]
            if function == "step":
                parts[-1] = self.amount(arguments[-1])
            return self.say(key, *parts)
        return self.called(node.callee, arguments)

    def called(self, name: s.Expression, arguments: Sequence[s.Expression]) -> str:
        said = self.names.declared(name)
        return self.say("call", said, self.together(arguments)) if arguments else said

    def _comprehension(self, node: s.Comprehension) -> str:
        if not node.by and (both := self._projection(node)):
            return self.say("projection", *both)
        if not node.by and (selected := self.selection(node)):
            return selected
        said = self._ranging(node.clauses, "all")
        if len(node.clauses) > 1 or not self.names.same(node.element, node.clauses[0].name):
            said = self.say("comprehension", self.value(node.element), said)
        return self.say("by", said, self.value(node.by)) if node.by else said

    def _aspect(self, node: s.Expression, letter: s.Name) -> str:
        """The `colour` of `colour[letter]` or `letter.colour`."""
        match node:
            case s.Attribute(subject, key) if self.names.same(subject, letter):
                return self.names.word(key.text)
            case s.Index(subject, at) if self.names.same(at, letter) and self.names.is_per(subject):
                return self.names.word(subject.text)
        return ""

    def _projection(self, node: s.Comprehension) -> tuple[str, str] | None:
        """One aspect of several things, and those things."""
        aspect = self._aspect(node.element, node.clauses[0].name)
        things = aspect and self._things(node.clauses, "all")
        return (aspect, things) if things else None

    def selection(self, node: s.Expression, how: str = "all") -> str:
        """Empty unless `node` merely picks some members of a collection. `how` may be `count`."""
        match node:
            case s.Comprehension(element, clauses) if self.names.same(element, clauses[0].name):
                return self._things(clauses, how)
        return ""

    def _things(self, clauses: Sequence[s.ForClause], how: str) -> str:
        """As in "all cards whose suit is led". Empty if it cannot be said without a letter."""
        clause, filters = clauses[0], []
        if len(clauses) > 1 or any(each.word == "while" for each in clause.filters):
            return ""
        if kind := self.names.kind(clause.source):
            things = self.say(f"{how}_kind", self.names.plural(kind))
        else:
            things = self.say(f"{how}_of", self.value(clause.source))
        if len(clause.filters) == 1 and (other := self._exception(clause)):
            return (
                "" if self._uses(other, clause) else self.say("except", things, self.value(other))
            )
        for test in (part for each in clause.filters for part in _conjuncts(each.test)):
            match test:
                case s.Comparison([left, right], [operator]) if not self._uses(right, clause) and (
                    aspect := self._aspect(left, clause.name)
                ):
                    said = self._compared(left, operator.text, right, True, aspect)
                    filters.append(self.say("whose", said))
                case _:
                    return ""
        return self.say("filtered", things, self.chain("and", filters)) if filters else things

    def _uses(self, node: s.Expression, clause: s.ForClause) -> bool:
        return any(self.names.same(each, clause.name) for each in node.walk())

    def _exception(self, clause: s.ForClause) -> s.Expression | None:
        """The `y` of `for x in C if x != y`."""
        match clause.filters:
            case [s.Filter("if", s.Comparison([left, right], [s.Word(text="!=")])), *_]:
                return right if self.names.same(left, clause.name) else None
        return None

    def each(self, clause: s.ForClause, quantifier: str) -> str:
        """`quantifier` is `all`, `any`, `any_not` or `loop`."""
        names = self.names
        names.ranges_over(names.model.local(clause.name), clause.source)
        called, kind = names.declared(clause.name), names.kind(clause.source)
        if not kind:
            return self.say(f"{quantifier}_in", called, self.value(clause.source))
        said = self.say(f"{quantifier}_named", names.noun(kind), names.plural(kind))
        return said if called.lower() == names.noun(kind).lower() else f"{said} {called}"

    def _ranging(self, clauses: Sequence[s.ForClause], quantifier: str) -> str:
        said = ""
        for clause in clauses:
            each, filters = self.each(clause, quantifier), clause.filters
            said = self.chain("and", [said, each]) if said else each
            if other := self._exception(clause):
                said, filters = self.say("except", said, self.value(other)), filters[1:]
            for only in filters:
                said = self.say(f"{only.word}_clause", said, self.test(only.test, inner=True))
            quantifier = quantifier.removesuffix("_not")  # one "no" covers them all
        return said


def _conjuncts(test: s.Expression) -> Sequence[s.Expression]:
    return test.operands if isinstance(test, s.Logic) and test.operator == "and" else [test]
