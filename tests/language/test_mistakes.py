"""Each mistake gives one error, at the marked place, with its cause and a hint."""

import lark
import pytest
from tiny import load_text, marked, text_of

from interpreter import Fault, RulesError
from interpreter.syntax.tables import GRAMMAR, STARTS

IN_THE_FLOW = [
    ("repeat 3 «times»: draw", "does not belong", "`repeat 3:`"),
    ("for each «c» in Cell: draw", "does not belong", "`for c in ...`"),
    ("for i in «3»: draw", "but a collection", "`1..3`"),
    ("for p in «players»: draw", "but a collection", "`everyone`"),
    ("deal 2 «cards» from bag to row", "does not belong", "`deal 2 from bag to row`"),
    ("«draw» 2 from bag", "no statement starts", "`deal 2 from bag to ...`"),
    ("«refill» row from bag", "no statement starts", "`deal up to ... from bag to row`"),
    ("«move green to row»", "where to move `green` from", "`move green from ... to ...`"),
    ("n = hand[1«,» 2]", "does not belong", "`hand[1][2]`"),
    ("row = sorted(Colour «by» 1)", "does not belong", "`sorted(x for x in Colour by ...)`"),
    ("win everyone «except» 1", "does not belong", "`x for x in everyone if x != 1`"),
    ("win everyone «-» 1", "takes nothing out", "`x for x in everyone if x != 1`"),
    ("n = Player(1).«hand»", "a Player has no `hand`", "`hand[Player(1)]`"),
    ("n = sum(«neighbours(a1)».row)", "but one item", "`x.row for x in neighbours(a1)`"),
    ("ask 1 to «pass»", "no action is called", "`decline`"),
    ("«hats»[a1] = green", "nothing is called `hats`", "did you mean `hat`?"),
    ("n = «len»(row)", "nothing is called `len`", "write `count`"),
    ("if n == 1 «&&» n == 2: draw", "`&&` has no meaning", "write `and`"),
    ("if «!»empty(row): draw", "`!` has no meaning", "write `not`"),
    ("if n «=» 1: draw", "`=` assigns", "write `==`"),
    ("n «==» 1", "`==` compares", "write `=`"),
    ("n = n «/» 2", "`/` has no meaning", "write `//`"),
    ("n = «1.5»", "not a whole number", "no fractions"),
    ("hat[a1] = «“»green”", "curly quotes", "bare"),
    ("n = 1«\u200b»", "has no meaning", "zero width space"),
    ("n = «(»1 + 2", "never closed", "add a `)`"),
    ("if n == 1«:»\ndraw", "nothing is indented", "indent"),
    ("if n == 1:\n    draw\n  «d»raw", "indentation matches no line", "line it up"),
    ("if n == 1: draw\nelse «if» n == 2: draw", "`else if`", "`elif`"),
    ("«die» = chance 1..6\nn = die - 3", "nothing is called `die`", "let die"),
    ("n = «random» 1..3", "has no meaning", "chance 1..6"),
    ("turns:\n  player «wins»", "starts with its verb", "`win player`"),
    ("turns« »\n  draw", "`:` is missing", "turns:"),
    ("if n == 1 «AND» n == 2: draw", "has no meaning", "write `and`"),
    ("«If» n == 1: draw", "has no meaning", "write `if`"),
    ("n = «１»", "has no meaning", "write `1`"),
    ("«aks» 1 to go", "no statement starts with `aks`", "`ask`"),
    ("n = «true»", "true or false, but a number", "1 if test else 0"),
    ("if «n»: draw", "a number, but true or false", "compare it"),
    ("n = «4»", "4 is outside 0..3", "widen"),
    ("n = «none»", "is none, but a number", "optional"),
    ("hat[«1»] = green", "a number, but a Cell", "Cell(n)"),
    ("hat[a1] = «amber»", "a Light, but a Colour", ""),
    ("let x = «red»", "could be a Colour or a Light", "`Colour.red`"),
    ("n = a1.«colum»", "a Cell has no `colum`", "`column`"),
    ("hat[a1] = «row[-1]»", "has no entry there", "`last(row)`"),
    ("hat[a1] = «row[0]»", "has no entry there", "count from 1"),
    ("hat[a1] = row.«top»", "`row` has no `top`", "`last(row)`"),
    ("hat[a1.«next»] = green", "a Cell has no `next`", "`next(a1)`"),
    ("hat = «chance Colour»", "would draw once", "`for` loop"),
    ("n = «hat»", "but a number belongs here", "hat[...]"),
    ("n = «n»[1]", "has no entries", "drop"),
    ("n = «line(hat)»", "takes 2 arguments, but has 1", "line(board, cell)"),
    ("n = count(«hat[c] == none for c in Cell»)", "count the false", "if test"),
    ("«players» = 1", "is not a variable", ""),
    ("win «player»", "nobody's turn", "turns"),
    ("n = «player».number", "nobody's turn", "for p in Player"),
    ("n = count(Colour «*» 3)", "does not repeat", "`x for x in Colour for n in 1..3`"),
    ("«again»", "nobody is taking turns", "turns"),
    ("«break»", "no loop here", ""),
    ("ask 1 to «go»", "no action is called `go`", "actions"),
    ("ask «everyone» to go", "but one seat", "at once"),
    ("tell «boom»", "no event is called", "events"),
    ("if n == 0 and «chance 1..2» == 1: draw", "nothing can be drawn here", "let x"),
    ("n = «times(x)»", "only a measure", "state variable"),
    ("if «sometimes(5)»: draw", "only a bot", "chance"),
    ("«bag» += 1", "a pile, but a number", "add 1 to bag"),
    ("«shuffle bag»", "only a list", "no order"),
    ("hat = «[green, none]»", "takes 4 values", "one value for each"),
    ("n = «99999999999999999999»", "too large for 64 bits", ""),
    ("n = count(«hat»)", "count the `none` entries", "x for x in hat if x != none"),
    ("if empty(«hat»): draw", "never empty", "all("),
    ("n = chance 0..1 + «chance» 0..1", "needs brackets", "(chance 1..6) +"),
    ("let k = 1\nk += 1\nn = «chance 1..k»", "ranges over more than", "min(n, 100)"),
    ("let k = «[]»\nadd 1 to k", "nothing could ever be put in `k`", "under `state`"),
    ("hand = «1 + (chance 0..2)»", "would draw once", "`for` loop"),
    ("n = 0\n«while»(n < 3):\n  n += 1", "is no function", "a space"),
    ("«win»(1)", "no step is called `win`", "a space"),
    ("repeat 2: «continue»", "no step is called `continue`", "under an `if`"),
    ("let k = «none»", "what kind of `none`", "under `state`"),
    ("if players == 2: hand[«3»] = 1", "but a Player", "from 1 to 2"),
    ("if players > 2: hat[«3»] = green", "but a Cell", "Cell(n)"),
]
PEEP = "{up: bool per Cell, face: {type: 0..3 per Cell, seen_by: 'up[entry]'}}"
ELSEWHERE = [
    ({"define": "{a: b, b: «a»}", "flow": "n = a"}, "cannot use itself: a → b → a"),
    ({"define": "\n  unused(x): x + «nn»"}, "nothing is called `nn`"),
    ({"define": "{«n»: 1}"}, "two things are called `n`"),
    ({"steps": "{s: «s()»}", "flow": "s()"}, "cannot use itself"),
    ({"actions": "{idle: n = «m»}"}, "nothing is called `m`"),
    ({"state": "{x: 0..3 per «player»}"}, "no type"),
    ({"actions": "{a: {text: 'Got {k}.', choose: {k: «1» or 2}}}"}, "true or false belongs"),
    ({"actions": "{a: {require: {«rule»: n == 1, because: It is so.}}}"}, "has no name"),
    ({"state": "{x: «1-9»}"}, "two dots"),
    ({"state": "{x: «int»}"}, "a number needs a range"),
    ({"state": "{x: «3..1»}"}, "range 3..1 is empty"),
    ({"state": "{x: 0..3, y: 0..«x»}"}, "before play"),
    ({"state": "{x: {type: bool, seen_by: «owner»}}"}, "has no owner"),
    ({"state": "{x: {type: bool, seen_by: «nobdy»}}"}, "nobody is called"),
    ({"parameters": "{a: «a»}"}, "in terms of itself"),
    ({"events": "{e: 'The «{thing}».'}"}, "has no argument `thing`"),
    ({"words": "{de: {names: {«gren»: grün}}}"}, "nothing is called so"),
    ({"view": "{v: «secret»}"}, "a view cannot read `secret`"),
    ({"bots": "{b: {pace: «secret» + 1}}"}, "a bot cannot read `secret`"),
    ({"bots": "{b: {pace: '«hand[next(player)]» + 1'}}"}, "a bot cannot read `hand`"),
    ({"define": "{d: «secret» + 1}", "bots": "{b: {pace: d}}"}, "a bot cannot read `secret`"),
    ({"events": "{e: {}}", "bots": "{b: {notices: {e: «n» = 1}}}"}, "a bot cannot change `n`"),
    ({"bots": "{b: {prefers: {«go»: 1}}}"}, "no action is called `go`"),
    ({"setup": "{constraints: {c: «empty(bag)»}}"}, "cannot read `bag`"),
    ({"steps": "{e: tell e}", "events": "{e: {}}", "measures": "{m: times(«e»)}"}, "and also"),
    ({"state": PEEP, "bots": "{b: {pace: 'face[«chance Cell»] + 1'}}"}, "by chance"),
    ({"bots": "{b: {pace: «best(k for k in 1..3 by chance 1..9)»}}"}, "by chance"),
]
FAULTS = [
    ("n = «n + 4»", "comes to 4, which is outside 0..3"),
    ("«n -= 1»", "comes to -1"),
    ("n = «1 // n»", "divides by zero"),
    ("n = «(n + 2) * 9000000000000000000» % 2", "too large for 64 bits"),
    ("n = «hat[a1]».number", "`hat[a1]` is none here"),
    ("hat[a1] = «row[1]»", "has no entry there"),
    ("hat[a1] = «chance bag»", "nothing to draw from"),
    ("hat[a1] = «take row»", "`row` is empty"),
    ("«remove green from bag»", "not in `bag`"),
    ("«remove green from row»", "not in `row`"),
    ("repeat 3: «add green to bag»", "`bag` is full"),
    ("«ask 1 to never»", "has no legal move"),
]


def only_diagnostic(problem, text):
    (diagnostic,) = problem.value.diagnostics
    assert diagnostic.span[1:] == marked(text)
    assert diagnostic.hint
    return diagnostic


@pytest.mark.parametrize(("flow", "message", "hint"), IN_THE_FLOW)
def test_mistakes_in_code(flow, message, hint):
    with pytest.raises(RulesError) as problem:
        load_text(text := text_of(flow))
    diagnostic = only_diagnostic(problem, text)
    assert message in diagnostic.message
    assert hint in diagnostic.hint


@pytest.mark.parametrize(("sections", "message"), ELSEWHERE)
def test_mistakes_in_declarations(sections, message):
    with pytest.raises(RulesError) as problem:
        load_text(text := text_of(**sections))
    assert message in only_diagnostic(problem, text).message


@pytest.mark.parametrize(("code", "message"), FAULTS)
def test_a_fault_names_its_place_and_changes_nothing(code, message):
    actions = "{go: {}, never: {require: {no: n == 3}}}"
    text = text_of(f"ask 1 to go\nsecret = 2\n{code}", actions=actions)
    state = load_text(text).start()
    before = state.key(), state.moves(), state.view(0)
    with pytest.raises(Fault) as problem:
        state.play("go")
    assert message in only_diagnostic(problem, text).message
    assert (state.key(), state.moves(), state.view(0)) == before


@pytest.mark.parametrize(
    ("flow", "message", "hint"),
    [
        ("n = chance 0..«1 + 2»", "adds nothing afterwards", "(chance 0..1) + 2"),
        ("if «hand[1]» == none: draw", "is never none", "`optional`"),
        ("let «mine» = hand[1]\nmine += 1", "is a copy", "change `hand[1]` itself"),
        ("let «mine» = bag\nmove green from mine to row", "is a copy", "change `bag` itself"),
        ("for «n» in 1..3: hand = n", "makes a new `n`", "`n = ...`"),
        ("win «players»", "the last seat alone", "`everyone`"),
        ("let «n» = 3", "makes a new `n`", "drop the `let`"),
    ],
)
def test_what_cannot_mean_what_it_seems_to_is_warned_of(flow, message, hint):
    (warning,) = load_text(text := text_of(flow)).warnings
    assert warning.span[1:] == marked(text)
    assert message in warning.message
    assert hint in warning.hint


@pytest.mark.parametrize(
    ("sections", "hint"),
    [
        ({"state": "{a: {type: bool, «hidden»: true}}"}, "`seen_by: nobody`"),
        ({"state": "{a: 3 «Colour»}"}, "`pile of 3 Colour`"),
        ({"actions": "{go: {require: «n > 1»}}"}, "give the rule a name"),
        ({"actions": "{go: {choose: {c: 2 «of» Colour}}}"}, "`subsets(Colour, 2)`"),
        ({"state": "{a: bool per Cell per Player}", "flow": "a[«a1»][1] = true"}, "`a[...][a1]`"),
        ({"state": "{a: 0..3 per Colour}", "flow": "add green to «a»"}, "`a[...] += 1`"),
    ],
)
def test_the_hint_shows_how_to_write_it(sections, hint):
    with pytest.raises(RulesError) as problem:
        load_text(text := text_of(**sections))
    assert hint in only_diagnostic(problem, text).hint


def test_a_copy_that_is_put_to_use_is_not_warned_of():
    flow = "let rest = bag\nadd green to rest\ndeal 1 from rest to row\nlet n = 1\nhand = n"
    assert load_text(text_of(flow)).warnings == []


def test_one_run_finds_every_mistake_and_no_echo_of_them():
    flow = "let a = nope\nn = a\nfor c in Cels:\n  hat[c] = green\n  n = true\nx = 1"
    with pytest.raises(RulesError) as problem:
        load_text(text_of(flow, state="{n: 0..3, hat: optional Colour per Cell, x: Nope}"))
    found = [each.message.split("`")[1] for each in problem.value.diagnostics]
    assert found == ["Nope", "nope", "Cels", "true"]


def test_how_a_diagnostic_reads():
    with pytest.raises(RulesError) as problem:
        load_text(text_of("if distinct(hats[c] for c in Cell): draw"))
    assert str(problem.value).split("\n") == [
        "tiny.yaml:16:15: error: nothing is called `hats`",
        "   16 |   if distinct(hats[c] for c in Cell): draw",
        "      |               ^^^^",
        "    hint: did you mean `hat`?",
    ]


def test_a_no_break_space_in_code_is_a_space():
    assert load_text(text_of("n\u00a0=\u00a02\nwin 2")).start().view(0)["state"]["n"] == 2


def test_the_grammar_has_no_conflicts():
    assert lark.Lark(GRAMMAR.read_text(), parser="lalr", start=STARTS, strict=True).rules
