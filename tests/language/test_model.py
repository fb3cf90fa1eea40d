"""The model: names are bound once, and a file with mistakes still has one."""

import textwrap

import pytest
from tiny import load_text, marked, text_of

import interpreter
from interpreter import RulesError
from interpreter.diagnostics import Source
from interpreter.model import declarations as d
from interpreter.model import model_of
from interpreter.model.binding import Item, Local
from interpreter.read import rules_from_sources
from interpreter.syntax import tree as s


def model_for(text):
    return model_of(rules_from_sources([Source("tiny.yaml", text)]))


def bound(model, code, name):
    """What each use of the name in that code stands for."""
    uses = (each for each in code.walk() if isinstance(each, s.Name) and each.text == name)
    return [model.binding(each) for each in uses]


def test_the_innermost_name_wins_and_hides_a_built_in_only_from_there_on():
    flow = "n = players\nlet players = 3\nfor players in 1..players:\n  n = players\nn = players"
    model = model_for(text_of(flow))
    built_in, let, loop, end, inside, after = bound(model, model.flow.do, "players")
    assert built_in is None and (let.kind, loop.kind) == ("let", "loop")
    assert (end, inside, after) == (let, loop, let)


def test_values_steps_events_and_actions_have_names_of_their_own():
    sections = {"steps": "{n: stop}", "actions": "{hat: stop}", "events": "{bag: Hm.}"}
    model = model_for(text_of("n()\nn = count(bag)\ntell bag\nask 1 to hat\nhat = red", **sections))
    code = model.flow.do
    assert bound(model, code, "n") == [model.steps["n"], model.state["n"]]
    assert bound(model, code, "bag") == [model.state["bag"], model.events["bag"]]
    assert bound(model, code, "hat") == [model.actions["hat"], model.state["hat"]]
    assert bound(model, code, "red") == [Item("red", (*model.components.values(),)[:2])]


def test_one_anchored_rule_is_bound_anew_in_each_place():
    actions = "\n  a: {choose: {k: 1..2}, do: &code n = k}\n  b: {choose: {k: 3..3}, do: *code}"
    state = load_text(text_of("ask 1 to a\nask 1 to b", actions=actions)).start()
    for move, value in (("a 2", 2), ("b 3", 3)):
        state.play(move)
        assert state.view(0)["state"]["n"] == value


def test_parameters_have_their_values():
    game = interpreter.load("kleinemagier.yaml", parameters={"gear_train": [2, 0, -1], "stars": 9})
    assert game.parameters["gear_train"].value == [2, 0, -1]
    assert (game.parameters["stars"].value, game.parameters["guess_on_target"].value) == (9, 0)
    kind, faces = game.parameters["die"]
    assert [*map(kind.show, faces)][1:3] == ["two", "three"]


def test_a_file_with_mistakes_still_has_a_model():
    actions = "\n  a: {chose: 3, do: [x]}\n  b: |\n    let k = 1\n    n = = 2\n    n = k"
    model = model_for(text_of(actions=actions, state="{n: 0..3, m: pile of of}", players="x"))
    assert model.mistakes and model.actions["a"].broken
    first, second, third = model.actions["b"].do.statements
    assert (type(first), type(second), type(third)) == (s.Let, s.Invalid, s.Assign)
    assert isinstance(model.binding(third.value), Local)
    assert isinstance(model.binding(third.target), d.Variable)


@pytest.mark.parametrize(
    "flow",
    [
        "n = = 1  #!\nn = 1\nn += 1 +  #!\ndraw draw draw  #!",
        "let k = 1 +  #!\nn = k\nif k && n:  #!\n  n = k\nelse:\n  n = (2  #!\nn = k",
        "for c in Cell  #!\n  hat[c] = green\n  if c = a1:  #!\n    break\n  n == 1  #!",
        "trns:  #!\n  hand[player] = 1\n  again\nn = 1.5  #!\nwin 1 2  #!",
        "if n == 1: draw\nelse if n == 2: draw  #!\nelif n = 3:  #!\n  draw\nelse: n = ]  #!",
        "n = min(1,\n  2 2,  #!\n  3)\nn = 1\nelse:  #!\n  draw\nif n == 1:  #!\nn = 1",
        "fi n == 1:  #!\n  draw\nelif n == 2:\n  draw\nelse: n = 1 1  #!",
        "n = (1  #!\nn = [2  #!\nn = true  #!",
    ],
)
def test_each_mistake_of_a_block_is_found_with_no_echo(flow):
    with pytest.raises(RulesError) as problem:
        load_text(text := text_of(flow))
    lines = [number for number, line in enumerate(text.split("\n"), 1) if "#!" in line]
    assert [each.span.line for each in problem.value.diagnostics] == lines


@pytest.mark.parametrize(
    "sections",
    [
        {"define": "\n  f(x): x + «true»"},
        {"define": "\n  f(x): (x > 1) and «n»"},
        {"define": "\n  f(x): 2 * «(x == 1)»"},
        {"define": "\n  f(x): 1 if «x + 1» else 2"},
        {"define": "\n  f(x): sum(y * «green» for y in x)"},
        {"define": "\n  f(x): max(x, a1.«colum»)"},
        {"define": "\n  f(x): x == hat[«2»]"},
        {"steps": "\n  s(x): n = x + «true»"},
        {"steps": "\n  s(x): x += «green»"},
        {"steps": "\n  s(x): n = chance x..«green»"},
        {"steps": "\n  s(x): |\n    for y in x if y + «true» > 1:\n      draw"},
    ],
)
def test_a_mistake_in_a_rule_that_nothing_uses_is_a_warning(sections):
    (warning,) = load_text(text := text_of(**sections)).warnings
    assert warning.span[1:] == marked(text)


def test_an_unused_rule_that_some_arguments_would_suit_is_not():
    define = """
      f(x): hand[x + 1] + x.number + count(y for y in x if y == red) + (1 if x else 0)
      g(x, y): best(z for z in x by z.cost + y) == none or can(x, go)
      h(x): f(x) > f(red) and x in [red, green] and x[1] != none and Colour.red == x"""
    steps = """
      s(x, y): |
        let k = take x
        move k from x to y
        tell e(k) to y
        ask y to go
        for z in x if z != red: t(z, none)
        rotate x over y by k
      t(x, y): x = y"""
    sections = {"define": textwrap.dedent(define), "steps": textwrap.dedent(steps)}
    sections = {name: textwrap.indent(text, "  ") for name, text in sections.items()}
    text = text_of(**sections, actions="{go: stop}", events="{e: {with: {c: Colour}}}")
    assert load_text(text).warnings == []
