"""Constraint diagrams against brute force, on IR that is built by hand or at random."""

import itertools
import math
import random

import pytest

from interpreter.diagnostics import Fault, RulesError, Source, Span
from interpreter.limits import Limits
from interpreter.lower.diagrams import build_groups
from interpreter.program import build as b
from interpreter.program import expressions as x
from interpreter.program import layouts, types
from interpreter.program.evaluator import Evaluator
from interpreter.program.machine import Query, Variable

SOURCE = Source("rules.yaml", "line\n" * 9)
SITE = x.Site(Span(SOURCE, 1, 1), "out of range")
BOARD = x.Board(2, 2)


def variable(name, size, high, offset=0):
    var = x.Var(name, "state", offset, size, 0, high)
    kind = types.Per(types.Number(0, high), types.Number(1, size))
    return Variable(name, kind, var, var, var, b.TRUE)


def groups_of(variables, *rules, limits=None):
    queries = [
        Query(f"rule{n}", Span(SOURCE, n, 1), types.BOOL, rule) for n, rule in enumerate(rules, 1)
    ]
    return build_groups(queries, variables, limits or Limits())


def over(op, cells, first, last, value=lambda cell: cell):
    i = x.Var("i", "local", 100_000, 1, first, last)
    clauses = [x.Range(i, b.const(first), b.const(last))]
    return b.fold(op, clauses, value(b.load(cells.var, b.load(i))))


def holds(cells, index, value):
    return b.equal(b.load(cells.var, b.const(index)), b.const(value))


class Generator:
    """Random expressions of every kind over a 2 by 2 board of bits and one number from 0 to 2."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.variables = [variable("board", 4, 1), variable("number", 1, 2, offset=4)]
        self.board, self.number = (each.var for each in self.variables)
        self.offsets = itertools.count(5)

    def local(self, low, high):
        return x.Var("local", "local", next(self.offsets), 1, low, high)

    def cell(self, depth, scope):
        value = self.value(depth, scope)
        if self.random.random() < 0.15:
            return b.check(value, 0, 3, SITE)
        return b.binary("%", value, b.const(4))

    def test(self, depth, scope):
        pick = self.random.randrange(8) if depth > 0 else 0
        if pick < 3:
            op = self.random.choice(["==", "!=", "<", "<="])
            return b.binary(op, self.value(depth, scope), self.value(depth - 1, scope))
        if pick < 5:
            join = self.random.choice([b.both, b.either])
            return join(self.test(depth - 1, scope), self.test(depth - 1, scope))
        if pick == 5:
            return b.choose(*(self.test(depth - 1, scope) for _ in range(3)))
        fold = self.fold(self.random.choice(["any", "distinct"]), depth, scope)
        return fold if pick == 6 else b.negate(fold)

    def value(self, depth, scope):
        pick, below = self.random.randrange(11 if depth > 0 else 4), depth - 1
        match pick:
            case 0:
                return b.const(self.random.randrange(3))
            case 1:
                return b.load(self.board, b.const(self.random.randrange(4)))
            case 2 | 3:
                return b.load(self.random.choice([self.number, *scope, *scope]))
            case 4:
                return b.load(self.board, self.cell(below, scope))
            case 5:
                return b.lookup((2, 0, 3, 1), self.cell(below, scope))
            case 6:
                op = self.random.choice(["+", "-", "*", "min", "max"])
                return b.binary(op, self.value(below, scope), self.value(below, scope))
            case 7:
                value = self.value(below, scope)
                var = self.local(value.low, value.high)
                return b.let(var, value, self.value(below, [*scope, var]))
            case 8:
                return b.line(BOARD, self.board, b.ZERO, self.cell(below, scope))
        return self.fold(self.random.choice(["sum", "min", "max", "first", "last"]), depth, scope)

    def fold(self, op, depth, scope):
        clauses, below = [], depth - 1
        loops = ["range", "range", "all", "walk", "flood"]
        others = ["range", "guard", "guard", "while", "tally", "bind"]
        for kind in [
            self.random.choice(loops),
            *self.random.sample(others, self.random.randrange(4)),
        ]:
            var, cell = self.local(0, 16 if kind == "tally" else 3), self.cell(below - 1, scope)
            if kind in ("guard", "while"):
                clauses.append((x.Guard if kind == "guard" else x.While)(self.test(below, scope)))
                continue
            clauses.append(
                {
                    "range": x.Range(var, cell, self.cell(0, scope)),
                    "all": x.Range(var, b.ZERO, b.const(3)),
                    "walk": x.Walk(var, BOARD, cell, b.plus(self.cell(0, scope), 3), 2),
                    "flood": x.Flood(var, BOARD, self.board, b.ZERO, cell),
                    "tally": x.Tally(var),
                    "bind": x.Bind(var, cell),
                }[kind]
            )
            scope = [*scope, var]
        return b.fold(op, clauses, self.value(below, scope))


def legal_by_brute_force(rules):
    tests, legal = [Evaluator().value(rule) for rule in rules], set()
    for cells in itertools.product((0, 1), (0, 1), (0, 1), (0, 1), (0, 1, 2)):
        try:
            if all(test([*cells, *[0] * 500]) for test in tests):
                legal.add(cells)
        except Fault:
            pass
    return legal


def rows(groups):
    found = (layouts.layout(groups, n) for n in range(layouts.count(groups)))
    return [
        tuple(each[cell] for cell in sorted(each, key=lambda c: c[0].offset + c[1]))
        for each in found
    ]


def test_random_constraints_agree_with_brute_force():
    telling = 0
    for seed in range(400):
        generator = Generator(seed)
        rules = [generator.test(3, []) for _ in range(1 + seed % 2)]
        legal = legal_by_brute_force(rules)
        if not legal:
            with pytest.raises(RulesError, match="no layout"):
                groups_of(generator.variables, *rules)
            continue
        assert sorted(rows(groups_of(generator.variables, *rules))) == sorted(legal), seed
        telling += len(legal) < 48
    assert telling > 100


@pytest.mark.parametrize("extra", ["shuffle", "diagram"])
def test_fitting_agrees_with_brute_force(extra):
    cells = variable("cells", 3, 3)
    rules = [over("distinct", cells, 0, 2)]
    if extra == "diagram":
        rules.append(b.binary("<", over("sum", cells, 0, 1), b.const(4)))
    (group,) = groups_of([cells], *rules)
    assert bool(group.edges) == (extra == "diagram")
    legal = [p for p in itertools.permutations(range(4), 3) if extra == "shuffle" or sum(p[:2]) < 4]
    assert rows([group]) == legal
    for known in itertools.product([None, 0, 1, 2, 3], repeat=3):
        expected = tuple(
            {p[i] for p in legal if all(known[j] in (None, p[j]) for j in range(3) if j != i)}
            for i in range(3)
        )
        assert layouts.fitting(group, known) == expected


def test_a_deck_is_a_shuffle_and_unread_cells_stand_alone():
    deck = variable("deck", 106, 103)
    groups = groups_of([deck], over("distinct", deck, 1, 104))
    assert [len(group.cells) for group in groups] == [1, 104, 1]
    assert layouts.count(groups) == 104 * math.factorial(104) * 104


def test_a_diagram_may_be_deeper_than_pythons_stack():
    bits = variable("bits", 3000, 1)
    (group,) = groups_of([bits], b.equal(over("max", bits, 0, 2999), b.ONE))
    assert group.count == 2**3000 - 1


def test_variables_compared_entry_by_entry_are_interleaved():
    left, right = variable("left", 30, 2), variable("right", 30, 2, offset=30)
    matches = over("sum", left, 0, 29, lambda cell: b.equal(cell, b.load(right.var, cell.index)))
    rule = b.equal(matches, b.const(2))
    groups = groups_of([left, right], rule, limits=Limits(diagram_steps=50_000))
    assert layouts.count(groups) == math.comb(30, 2) * 3**2 * 6**28


def test_too_many_steps_is_a_located_error():
    deck = variable("deck", 52, 51)
    with pytest.raises(RulesError, match=r"rules.yaml:2:1: .*`rule2`.* 20,000 steps"):
        rules = holds(deck, 0, 0), over("distinct", deck, 0, 51)
        groups_of([deck], *rules, limits=Limits(diagram_steps=20_000))


def test_a_clash_names_only_the_constraints_that_cause_it():
    cells = variable("cells", 3, 2)
    rules = (
        holds(cells, 0, 1),
        holds(cells, 1, 0),
        over("distinct", cells, 0, 2),
        holds(cells, 2, 1),
    )
    with pytest.raises(RulesError, match="`rule1`, `rule3` and `rule4` clash") as caught:
        groups_of([cells], *rules)
    assert [span.line for span, _ in caught.value.diagnostics[0].notes] == [1, 3]


def test_a_remembered_result_speaks_of_the_new_variables():
    for high in (2, 2, 3):
        cells = variable("cells", 3, high)
        (group,) = groups_of([cells], over("distinct", cells, 0, 2))
        assert group.cells[0][0] is cells.var
        assert group.count == math.perm(high + 1, 3)
