"""Turns Lark's tree into ours: one case for each rule of the grammar."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import lark

from interpreter.diagnostics import Diagnostic
from interpreter.limits import CODE_NESTING
from interpreter.read.nodes import Text
from interpreter.syntax import tree as s
from interpreter.syntax.tokens import too_deep

CHAIN_DEPTH = 0.5  # `a + b + c` and `a if x else b if y else c` nest, but are written flat

# The rules whose children are their node's fields, in order.
_PLAIN: dict[str, Any] = {
    "group": s.Group,
    "span": s.Range,
    "index": s.Index,
    "arithmetic": s.Arithmetic,
    "negated": s.Not,
    "conditional": s.Conditional,
    "optional": s.Optional,
    "per": s.Per,
    "assign": s.Assign,
    "let": s.Let,
    "declare": s.Declare,
    "give_back": s.Return,
    "clear": s.Clear,
    "arrange": s.Arrange,
    "shuffle": s.Shuffle,
    "rotate": s.Rotate,
    "race": s.Race,
    "give": s.GiveTurn,
    "repeat": s.Repeat,
    "turns": s.Turns,
}


def build(tree: Any, code: Text, mistakes: Mapping[int, Diagnostic], depth: float = 0) -> Any:
    """`mistakes` belong to the INVALID tokens that start at those offsets."""
    if tree is None:
        return None
    at: dict[str, Any]
    if isinstance(tree, lark.Token):
        at = {"code": code, "start": tree.start_pos, "end": tree.end_pos}
        if tree.type == "INVALID":
            return s.Invalid(mistakes.get(at["start"]), **at)
        return {"NAME": s.Name, "NUMBER": s.Number}.get(tree.type, s.Word)(**at)
    start, end = (0, 0) if tree.meta.empty else (tree.meta.start_pos, tree.meta.end_pos)
    if depth > CODE_NESTING:
        raise too_deep(code, start)
    depth += CHAIN_DEPTH if tree.data in ("conditional", "arithmetic") else 1
    parts = [build(child, code, mistakes, depth) for child in tree.children]
    rule, at = str(tree.data), {"code": code, "start": start, "end": end}
    if rule in _PLAIN:
        return _PLAIN[rule](*parts, **at)
    return _expression(rule, parts, at) or _statement(rule, parts, at)


def _between(first: s.Node, last: s.Node) -> dict[str, Any]:
    return {"code": first.code, "start": first.start, "end": last.end}


def _expression(rule: Any, parts: list[Any], at: dict[str, Any]) -> Any:
    match rule, parts:
        case "name" | "number" | "invalid", [token]:
            return token
        case "list", [s.Comprehension() as alone]:  # as Python would have it
            return s.Group(alone, **at)
        case "list", items:
            return s.Listing(tuple(items), **at)
        case "amounts", _:
            keys = tuple(s.Word(**_between(key, key)) for key in parts[::2])
            return s.Amounts(keys, tuple(parts[1::2]), **at)
        case "attribute", [subject, key]:
            return s.Attribute(subject, s.Word(**_between(key, key)), **at)
        case "call", [callee, *arguments]:
            return s.Call(callee, tuple(arguments), **at)
        case "negative", [_, operand]:
            return s.Negative(operand, **at)
        case "comparison", _:
            return s.Comparison(tuple(parts[::2]), tuple(parts[1::2]), **at)
        case "member" | "not_member", [value, collection]:
            return s.Member(value, collection, rule == "not_member", **at)
        case "conjunction" | "disjunction", operands:
            return s.Logic("and" if rule == "conjunction" else "or", tuple(operands), **at)
        case "chance" | "take", [source]:
            return s.Draw(rule, source, **at)
        case "if_clause" | "while_clause", [test]:
            return s.Filter("if" if rule == "if_clause" else "while", test, **at)
        case "for_clause", [name, source, *filters]:
            return s.ForClause(name, source, tuple(filters), **at)
        case "comprehension", [element, *clauses, by]:
            return s.Comprehension(element, tuple(clauses), by, **at)
        case "container", [word, first, None]:
            return s.Container(word.text, None, first, **at)
        case "container", [word, capacity, of]:
            return s.Container(word.text, capacity, of, **at)
        case "container_of_numbers", [word, capacity, low, high]:
            return s.Container(word.text, capacity, s.Range(low, high, **_between(low, high)), **at)
    return None


def _statement(rule: Any, parts: list[Any], at: dict[str, Any]) -> Any:
    match rule, parts:
        case "block", statements:
            return s.Block(tuple(statements), **at)
        case "places" | "offers", _:
            return tuple(parts)
        case "offer", actions:
            return s.Offer(tuple(actions), **at)
        case "run", [call]:
            return call if isinstance(call, s.Invalid) else s.Run(call, **at)
        case "tell", [call, audience]:
            return s.Tell(s.Run(call, **_between(call, call)), audience, **at)
        case "add", [what, target]:
            return s.Transfer(rule, what, None, target, **at)
        case "remove", [what, origin]:
            return s.Transfer(rule, what, origin, None, **at)
        case "move", [origin, None, target]:
            return s.Transfer(rule, None, origin, target, **at)
        case "move", [what, origin, target]:
            return s.Transfer(rule, what, origin, target, **at)
        case "deal" | "deal_up_to", [number, origin, target]:
            return s.Deal(number, origin, target, rule == "deal_up_to", **at)
        case "ask" | "sealed", [who, offers]:
            return s.Ask(who, offers, rule == "sealed", **at)
        case "may", [who, offer, rounds, word, test, *declined]:
            repeats = bool(rounds or word or test)
            return s.May(who, offer, rounds, repeats, test, next(iter(declined), None), **at)
        case "win" | "lose", [seats]:
            return s.Outcome(rule, seats, **at)
        case "branch", [*arms, otherwise]:
            pairs = zip(arms[::2], arms[1::2], strict=True)
            return s.If(tuple(s.Arm(*pair, **_between(*pair)) for pair in pairs), otherwise, **at)
        case "while_loop" | "until_loop", [test, body]:
            return s.While(test, body, rule == "until_loop", **at)
        case "for_loop", [name, source, test, body]:
            filters = (s.Filter("if", test, **_between(test, test)),) if test else ()
            clause = s.ForClause(name, source, filters, **_between(name, test or source))
            return s.For(clause, body, **at)
    raise AssertionError(rule)
