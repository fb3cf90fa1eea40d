"""Rules that differ are never retold alike.

Random conditions, and mutants of them, are written so that Python can run them too. Python says
which of them differ.
"""

import json
import random
import re
from collections import defaultdict
from types import SimpleNamespace

import pytest

import interpreter
from interpreter.explain.entries import Reteller

GAME = """
format: 1
players: 1
components:
  Colour: [red, green]
  Wheel: [left, right]
  Spot: [top, bottom]
  Square: {parts: {wheel: Wheel, spot: Spot}}
state:
  hat: optional Colour per Square
  height: 0..3 per Square
  lit: bool per Square
  here: Square
  level: 0..3
  night: bool
define:
  squares(w): s for s in Square if s.wheel == w
  rule: {value: true, try: %s}
flow: draw
words: {en: {names: {hat: {word: hat, plural: hats}}}}
"""
BUILT_IN = ("all", "any", "min", "max", "sum", "wheel")
SWAPS = [
    ("all(", "any("),
    ("same(", "distinct("),
    ("min(", "max("),
    (" and ", " or "),
    (" == ", " != ", " < ", " <= ", " > ", " >= "),
    (" + ", " - ", " * "),
    ("not ", ""),
    ("red", "green", "none"),
    ("1", "2"),
    ("s0", "s1", "s2", "here"),
    ("w0", "w1", "left"),
    ("c0", "c1", "red"),
]


class Writer:
    def __init__(self, picker):
        self.pick = picker.choice

    def one(self, kind, scope):
        fixed = {"s": "here", "w": "left", "c": "red"}[kind]
        return self.pick([name for name in scope if name[0] == kind] or [fixed])

    def clause(self, kind, scope, depth):
        name = f"{kind}{sum(each[0] == kind for each in scope)}"
        sources = {"s": ["Square", f"squares({self.one('w', scope)})"], "w": ["Wheel"]}
        source = self.pick(sources.get(kind, ["Colour"]))
        scope = [*scope, name]
        only = self.pick(["", f" if {self.test(scope, depth - 1)}"])
        return name, f"for {name} in {source}{only}", scope

    def number(self, scope, depth):
        form = self.pick("aacmsp" if depth > 0 else "a")
        if form == "a":
            return self.pick(["1", "2", "level", f"height[{self.one('s', scope)}]"])
        if form in "mp":
            left, right = self.number(scope, depth - 1), self.number(scope, depth - 1)
            return f"min({left}, {right})" if form == "m" else f"({left} + {right})"
        name, clause, inner = self.clause("s", scope, depth)
        if form == "c":
            return f"count({name} {clause})"
        return f"sum({self.number(inner, depth - 1)} {clause})"

    def test(self, scope, depth):
        form, square = self.pick("aqqqllnscc" if depth > 0 else "a"), self.one("s", scope)
        if form == "a":
            colour, wheel = self.one("c", scope), self.one("w", scope)
            tests = [f"lit[{square}]", f"hat[{square}] == {colour}", f"{square}.wheel == {wheel}"]
            others = [f"{square} != {self.one('s', scope[:-1])}", f"height[{square}] > 1"]
            return self.pick([*tests, *others, "night", f"{colour} in hat"])
        if form == "q":
            _, clause, inner = self.clause(self.pick("sswc"), scope, depth)
            return f"all({self.test(inner, depth - 1)} {clause})"
        if form == "s":
            name, clause, _ = self.clause("s", scope, depth)
            return f"same({self.pick(['hat[%s]', '%s.wheel', 'height[%s]']) % name} {clause})"
        if form == "c":
            return f"{self.number(scope, depth)} == {self.number(scope, depth - 1)}"
        first, second = self.test(scope, depth - 1), self.test(scope, depth - 1)
        return f"not ({first})" if form == "n" else f"({first} and {second})"


def mutants(code):
    for words in SWAPS:
        for word in filter(None, words):
            for found in re.finditer(rf"\b{re.escape(word)}|(?= ){re.escape(word)}", code):
                for other in words:
                    yield code[: found.start()] + other + code[found.end() :]
    for found in re.finditer(r"\)( (?:and|\+) [^()]*)\)", code):  # a bracket closes later
        yield f"{code[: found.start()]}{found[1]})){code[found.end() :]}"


def free_names(compiled):
    yield from compiled.co_names
    for inner in compiled.co_consts:
        yield from free_names(inner) if hasattr(inner, "co_names") else ()


class Per(dict):
    def __contains__(self, value):
        return value in self.values()


class Square(SimpleNamespace):
    __hash__ = object.__hash__


def position(picker):
    squares = [Square(wheel=w, spot=s) for w in ("left", "right") for s in ("top", "bottom")]

    def per(*values):
        return Per({each: picker.choice(values) for each in squares})

    return {
        **{name: name for name in ("red", "green", "left", "right", "none")},
        **{"Square": squares, "Wheel": ["left", "right"], "Colour": ["red", "green"]},
        **{"hat": per("red", "green", "none"), "height": per(0, 1, 2), "lit": per(True, False)},
        "here": picker.choice(squares),
        "level": picker.randrange(4),
        "night": picker.random() < 0.5,
        "squares": lambda wheel: [each for each in squares if each.wheel == wheel],
        "count": lambda each: len([*each]),
        "same": lambda each: len({*each}) <= 1,
        "distinct": lambda each: len(found := [*each]) == len({*found}),
    }


@pytest.fixture(scope="module")
def rules(tmp_path_factory):
    """A file that has them all as alternatives, and each with its truth in some positions."""
    picker = random.Random(12)
    writer, positions, truths = Writer(picker), [position(picker) for _ in range(30)], {}
    while len(truths) < 500:
        code = writer.test([], picker.choice([1, 2, 2, 3]))
        for mutant in dict.fromkeys([code, *mutants(code)]) if len(code) < 150 else ():
            try:
                compiled = compile(mutant, "rule", "eval")
                if set(free_names(compiled)) <= {*positions[0], *BUILT_IN}:
                    truths[mutant] = tuple(bool(eval(compiled, each)) for each in positions)  # noqa: S307
            except (SyntaxError, NameError, TypeError, AttributeError, KeyError):
                continue
    path = tmp_path_factory.mktemp("faithful") / "game.yaml"
    path.write_text(GAME % json.dumps([*truths]))
    return path, truths


@pytest.mark.parametrize("language", ["en", "de", "fr"])
def test_rules_that_differ_are_retold_differently(rules, language):
    path, truths = rules
    game = interpreter.load(path, language=language)
    readings = Reteller(game).entry(game.model.define["rule"]).alternatives
    alike = defaultdict(dict)
    for (code, truth), steps in zip(truths.items(), readings, strict=True):
        alike[tuple(steps)][truth] = code
        assert not re.search(r"\b[swc]\d\b|[=<>{}_]", " ".join(step.text for step in steps))
    assert [(told, [*codes.values()]) for told, codes in alike.items() if len(codes) > 1] == []
