"""Procedures and functions in the IR, built by hand so that the checker's choices do not matter."""

import pytest

from interpreter import Limits, native
from interpreter.check import tree
from interpreter.diagnostics import Source, Span
from interpreter.engine import batch
from interpreter.engine.runner import Output, Runner
from interpreter.lower import lower, procedures
from interpreter.program import build as b
from interpreter.program import machine as ir
from interpreter.program import types as t
from interpreter.program.expressions import Fold, Function, Range, Site
from interpreter.program.secrets import first_secret

SPAN = Span(Source("built", "built"), 1, 1)
SITE = Site(SPAN, "stuck")
BIG = 2**40


class Builder:
    """A game for one, whose measure is the variable `n`."""

    def __init__(self):
        unset = [None] * 4
        self.program = p = ir.Program(t.Items("Player", ("1",)), Limits(), [], [], *unset, {})
        p.winners, p.scores, p.ending, self.n = (p.allocate("state", 1, 0, BIG) for _ in range(4))
        p.measures["n"] = ir.Query("n", SPAN, t.Number(0, BIG), b.load(self.n))
        self.bot = ir.Bot("", p.allocate("memory", 1, 0, 0), p.allocate("stream", 1, 0, 0), b.ONE)

    def local(self, high=BIG):
        return self.program.allocate("local", 1, 0, high)

    def add(self, amount):
        return store(self.n, b.plus(b.load(self.n), amount))

    def ask(self):
        seat, choice = self.local(0), ir.Choice(ir.Event("go", ()), (), [])
        return [store(seat, b.ZERO), tree.Decision(ir.Ask(seat, (choice,), SITE, SITE), [[]], None)]

    def lower(self, *body):
        main, bots = tree.Section(SPAN, body=list(body)), [tree.CheckedBot(self.bot, {})]
        return lower(tree.Checked(self.program, main, bots, {}, False, []))

    def outcome(self, *body):
        """`n` at the end, or None after a fault. Both engines must agree."""
        totals = batch.run(self.lower(*body), 1, 0, 1)
        assert totals == native.compile(self.program).run(1, 0, 1)
        return None if totals.faulted else totals.measures["n"].total


def store(var, value):
    return ir.Store(var, b.ZERO, value)


def call_of(*body):
    return tree.Call(tree.Procedure("p", tree.Section(SPAN, body=list(body))), SPAN)


def toss(var):
    return ir.Draw(var, t.Number(0, 1), b.ONE, SITE)


@pytest.fixture(params=[0, procedures.INLINE_SIZE], ids=["called", "written out"])
def either_way(request, monkeypatch):
    monkeypatch.setattr(procedures, "INLINE_SIZE", request.param)


@pytest.mark.parametrize(("levels", "expected"), [(17, 2**17), (60, None)])
def test_procedures_that_each_call_the_one_before_twice(levels, expected):
    game = Builder()
    call = call_of(game.add(1))
    for _ in range(levels):
        call = call_of(call, call)
    assert game.outcome(call) == expected
    assert len(game.program.blocks) < 5 * levels


@pytest.mark.deep
@pytest.mark.parametrize(("levels", "expected"), [(17, 2**17), (60, None)])
def test_functions_that_each_apply_the_one_before_twice(levels, expected):
    game = Builder()
    function = Function("f", (own := game.local(),), b.plus(b.load(own), 1))
    for _ in range(levels):
        once = b.apply(function, [b.load(own := game.local())])
        function = Function("f", (own,), b.apply(function, [once]))
    assert game.outcome(store(game.n, b.apply(function, [b.load(game.n)]))) == expected


def test_a_constant_that_takes_many_calls_is_left_for_play():
    game = Builder()
    function = Function("f", (own := game.local(),), b.load(own))
    for _ in range(15):
        once = b.apply(function, [b.load(own := game.local())])
        function = Function("f", (own,), b.apply(function, [once]))
    loop = Range(i := game.local(), b.ONE, b.const(50_000))
    assert isinstance(b.fold("max", [loop], b.apply(function, [b.load(i)])), Fold)
    assert b.constants([loop], b.apply(function, [b.load(i)])) is None


def test_all_arguments_are_worked_out_before_any_parameter_is_set():
    game = Builder()
    tens, units = game.local(99), game.local(99)
    join = Function("join", (tens, units), b.plus(b.times(b.load(tens), 10), b.load(units)))
    inner = b.apply(join, [b.const(2), b.const(3)])
    assert game.outcome(store(game.n, b.apply(join, [b.const(5), inner]))) == 73


def test_a_procedure_with_many_uses_is_not_copied_for_each():
    game = Builder()
    call = call_of(*(game.add(1) for _ in range(30)))
    assert game.outcome(*[call] * 100) == 3000
    assert sum(len(block.statements) for block in game.program.blocks) == 30


def test_a_long_chain_of_elifs():
    game, arms = Builder(), []
    for i in reversed(range(2000)):
        arms = [tree.When(b.equal(b.load(game.n), b.const(i)), [game.add(i)], arms)]
    assert game.outcome(game.add(1999), *arms) == 2 * 1999


def test_a_key_holds_the_locals_of_this_caller_and_of_no_other(either_way):
    game = Builder()
    kept, coin = game.local(1), game.local(1)
    pause = call_of(toss(coin))
    runner = Runner(game.lower(toss(kept), pause, game.add(b.times(b.load(kept), 2)), pause))

    def keys(first):
        m = game.program.memory.copy()
        at, options, _ = runner.run(m, 0, Output(None))
        for outcome in (first, 0):
            at, options, _ = runner.run(m, runner.enter(m, at, options[outcome]), Output(None))
            m[game.n.offset] = 0
            yield runner.key(m, at)

    (early, late), (other_early, other_late) = keys(0), keys(1)
    assert early != other_early
    assert late == other_late
    assert early != late


def test_which_call_an_ask_came_from_can_be_a_secret(either_way):
    game = Builder()
    coin, asking = game.local(1), call_of(*game.ask())
    program = game.lower(toss(coin), tree.When(b.load(coin), [asking, game.add(1)], [asking]))
    assert first_secret(program).kind == "draw"
