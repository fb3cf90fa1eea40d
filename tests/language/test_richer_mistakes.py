"""The likely mistakes with functions, trials, offers, subsets and the like, and their faults."""

import json

import pytest
from tiny import load_text, marked, text_of

from interpreter import Fault, Limits, RulesError


def function(code, flow="n = f(1)"):
    lines = "".join(f"\n      {line}" for line in code.split("\n"))
    return {"define": f"\n  f(a):\n    do: |{lines}", "flow": flow, "steps": "{up: n += 1}"}


def action(flow="ask 1 to go", name="go", **keys):
    return {"actions": json.dumps({name: keys}, ensure_ascii=False), "flow": flow}


def measure(value):
    return {"measures": f"\n  m: {value}"}


TRIED = {"require": {"fine": "after(n > 0)"}}
MISTAKES = [
    (function("«n» = 1\nreturn 1"), "a function cannot change `n`", "make this a step"),
    (function("add green to «a»\nreturn 1", "n = f(bag)"), "cannot change `bag`", "a copy"),
    (function("«a» += 1\nreturn a"), "`a` is not a variable", "`let`"),
    (function("return «chance 1..3»"), "a function cannot draw", "in a step"),
    (function("«win 1»\nreturn 1"), "a function cannot use `win`", "in a step"),
    (function("«up()»\nreturn 1"), "cannot run the step `up`", "after(up(), test)"),
    (function("«stop»\nreturn 1"), "cannot use `stop`", "`return`"),
    (function("«return»"), "`return` needs a value", "return none"),
    (function("if n == 1: return «1»\nreturn green"), "a number, but a Colour", ""),
    (function("if n == 1: return [1]\nreturn «2»"), "but a collection", "write `[2]`"),
    (function("return «f(a)»"), "cannot use itself", "loop"),
    (function("let x: «int»\nreturn x"), "a number needs a range", "0..9"),
    ({"define": "\n  «f»: {do: 'if n == 1: return 1'}"}, "without a `return`", "return none"),
    ({"define": "\n  f: {do: return 1, «value»: 2}"}, "both `value` and `do`", "`return`"),
    ({"define": "\n  f: |\n    «let» x = 1\n    return x"}, "statements", "under `do`"),
    ({"flow": "«return» 1"}, "only a function can `return`", "`stop`"),
    ({"flow": "if «after(n > 0)»: draw"}, "no move here", "after(step(...), test)"),
    ({"flow": "if after(«hop»(1), n > 0): draw"}, "no step is called `hop`", ""),
    (action("if after(«go», n > 0): draw"), "no step is called `go`", "it is an action"),
    (action(do="n = «chance 1..3»", **TRIED), "`after` tries cannot draw", "to the flow"),
    (action(do="«ask 2 to decline»", **TRIED), "cannot use `ask`", "to the flow"),
    (action(do="if can(2, «go»): draw", **TRIED), "cannot use itself", "in the flow"),
    (action("ask 1 to «go»", "go(limit)"), "takes 1 argument, but has 0", "go(limit)"),
    (action("ask 1 to «go(2)»"), "takes 0 arguments, but has 1", ""),
    (action("ask 1 to go(1) or «go(2)»", "go(limit)"), "offered twice", "`choose`"),
    (action("«everyone» may go"), "but one seat", "at once"),
    (action("turns: player «must» go"), "has no meaning", "ask player to"),
    (action("1 may go\n«else»: draw"), "has no `if`", "may ... else:"),
    (action("1 may go up to 3«:» draw"), "does not belong", "`times`"),
    (action("1 may «og»"), "no action is called `og`", ""),
    ({"steps": "{s: «s()»}", "flow": "s()"}, "cannot use itself", "a `depth`"),
    ({"steps": "{s: {depth: «0», do: s()}}", "flow": "s()"}, "outside 1..100", ""),
    ({"steps": "{s: {depth: «n + 1», do: s()}}", "flow": "s()"}, "before play", ""),
    ({"result": "{score: n, team: «2 ** 20 * n»}"}, "more than 256 teams", "% 2"),
    ({"result": "{score: n, ties: «hand»}"}, "but a single value", "hand[...]"),
    ({"result": "{«ties»: n, team: n}"}, "no meaning without `score`", ""),
    ({"state": "{past: «list of Position»}"}, "a stated length", "list of 200 Position"),
    ({"flow": "let p = position(«c for c in Cell»)"}, "but a variable", "name the variables"),
    ({"flow": "n = count(«subsets(bag, 1)»)"}, "only for a player", "under `choose`"),
    (action(choose={"c": "«subsets(bag)»"}), "takes 2 arguments", "subsets(collection, sizes)"),
    (action(choose={"c": "subsets(1..99, «0..40»)"}), "too many to number", "`player may"),
    (action(choose={"c": "subsets(bag, 1)"}, do="hat[a1] = «c»"), "a collection, but", ""),
    ({"flow": "row = row + «green»"}, "but a collection", "write `[green]`"),
    ({"flow": "n = count(row + «[a1]»)"}, "but a Colour", ""),
    ({"flow": "«remove bag[1]»"}, "where to remove it from", "entry of a list"),
    ({"flow": "n = 2 «^» n"}, "has no meaning", "write `**`"),
    ({"flow": "n = count(«winners»)"}, "only a measure", "game ends"),
    (measure("«bag»"), "but a number", "for x in Component"),
    (measure("1 for c in «bag»"), "before play", "`sum"),
]
FAULTS = [
    ({"steps": "{s: {depth: 3, do: «s()»}}", "flow": "s()"}, "deeper than its `depth` of 3"),
    ({"flow": "n = «2 ** (n - 1)»"}, "negative exponent"),
    ({"flow": "n = «2 ** (n + 63)» % 2"}, "too large for 64 bits"),
    ({"flow": "n = «(n + 3) ** (n + 40)» % 2"}, "too large for 64 bits"),
    ({"flow": "remove «row[1]»"}, "has no entry there"),
    (function("let k = 0\nwhile k >= 0: k += 1\nreturn 1", "«»n = f(1)"), "loop steps"),
]


@pytest.mark.parametrize(("sections", "message", "hint"), MISTAKES, ids=[m[1] for m in MISTAKES])
def test_one_error_at_the_marked_place(sections, message, hint):
    with pytest.raises(RulesError) as problem:
        load_text(text := text_of(**sections))
    (diagnostic,) = problem.value.diagnostics
    assert message in diagnostic.message
    assert hint in diagnostic.hint
    assert diagnostic.span[1:] == marked(text)


@pytest.mark.parametrize(("sections", "message"), FAULTS, ids=[each[1] for each in FAULTS])
def test_faults(sections, message):
    game = load_text(text := text_of(**sections), limits=Limits(loop_steps=5_000))
    with pytest.raises(Fault) as problem:
        game.start()
    (diagnostic,) = problem.value.diagnostics
    assert message in diagnostic.message
    assert "«»" in text or diagnostic.span[1:] == marked(text)
