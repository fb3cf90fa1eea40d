"""What items carry, amounts and paths: their mistakes, their secrets, and how their code grows."""

import json
import random
from itertools import permutations

import pytest
from tiny import BASE, load_text, marked, text_of

from interpreter import Fault, RulesError, load
from interpreter.analysis.diff.changes import changes
from interpreter.engine.state import State
from interpreter.testing.coverage import Coverage


def card(flow="draw", steps="[effect]", state="", **attributes):
    items = {"ace": attributes, "two": {}}
    text = f"\n  Card:\n    steps: {steps}\n    texts: [title]\n    defaults: {{title: A card}}"
    text += f"\n    items: {json.dumps(items, ensure_ascii=False)}"
    stock = "\n  stock: 0..3 per Colour\n  top: Card"
    return {"components": BASE["components"] + text, "state": BASE["state"] + stock + state} | {
        "flow": flow
    }


def cost(flow, cost=None):
    return card(flow, effect="stop", cost=cost or {"green": 1})


def town(flow):
    links = "\n  Town: {items: [x, y, z], links: [[x, y, 2], [y, z, -1]]}"
    return {"components": BASE["components"] + links, "flow": flow}


MISTAKES = [
    (card("n = top.«title»", effect="stop"), "cannot read the text `title`", "translated"),
    (card("n = top.«effect»", effect="stop"), "is a step, and has no value", "top.effect()"),
    (card("top.«efect»()", effect="stop"), "has no step `efect`", "`effect`"),
    (card("«effect»()", effect="stop"), "no step is called", "card.effect"),
    (card("«n».effect()", effect="stop"), "but an item", ""),
    (card("«top.effect(1)»", effect="stop"), "takes 0 arguments", ""),
    (card("top.effect()", effect="«top.effect()»"), "cannot use itself", "{effect: {depth: 3}}"),
    (card("draw", effect="n = «m»"), "nothing is called `m`", ""),
    (card("n = «this».number", effect="stop"), "no `this` here", "argument"),
    (card("if after(top.effect(), n > 0): draw", effect="n = «chance 1..3»"), "cannot draw", ""),
    (card(effect="stop", points="n + «green»"), "but a number", ""),
    (card(effect="stop", points="«this.points» + n"), "cannot use itself", ""),
    (card("top.effect()", effect="top = «card»"), "nothing is called", "is `this`"),
    (card("top.effect()", effect="«may» go"), "no statement starts", "player may go"),
    (card("top.effect()", effect="«draw» 3"), "no statement starts", "draw(3)"),
    (cost("draw", {"«gren»": 1}), "no component has an item `gren`", "`green`"),
    (cost("draw", {"green": 1, "«amber»": 1}), "`Colour` has no item `amber`", "one component"),
    (cost("draw", {"green": "«n»"}), "before play", ""),
    (cost("if stock «<» top.cost: draw"), "one entry or all", "not stock >= top.cost"),
    (cost("stock -= «hand»"), "a number per Colour belongs here", "same entries"),
    (cost("«stock» -= 1"), "but a number", "stock[...]"),
    (cost("n -= «top.cost»"), "a collection, but a number", "`sum`"),
    (cost("stock += {red: 1, «red»: 2}"), "written twice", ""),
    (cost("if n == 1 «{» draw }"), "has no meaning", "indented"),
    (town("n = count(«reachable(green)»)"), "nothing joins", "`links`"),
    (town("n = count(reachable(x, «Colour»))"), "`Link` or `Town` belongs here", ""),
    (town("n = count(reachable(x, r for r in Link by «r.length»))"), "lengths", "`distance`"),
    (town("n = count(links(«a1»))"), "a place on a map", "`links`"),
    (town("n = count(connected(«a1», hat))"), "per cell of a board", "board comes first"),
    (town("n = count(connected(«(c.row for c in Cell)», a1))"), "per cell of a board", "`after("),
    (town("n = longest(«Town»)"), "not the links of a map", ""),
    (town("n = distance(x, «a1»)"), "but a Town", ""),
    (
        town("n = count(reachable(a1, «up»))") | {"define": "\n  up: step(c, north) for c in Cell"},
        "must be written out",
        "up(here)",
    ),
    ({"flow": "for a in Cell «for» b in Cell: draw"}, "only one `for`", "line of its own"),
    ({"flow": "for a in [a1] if n == 1 «else» [a2]: draw"}, "has no `else`", "brackets"),
]
FAULTS = [
    (card("top.effect()", "{effect: {depth: 2}}", effect="«top.effect()»"), "`depth` of 2"),
    (cost("«stock -= top.cost»"), "comes to -1"),
    (town("n = distance(x, z, r for r in Link by «r.length»)"), "comes to -1"),
]


@pytest.mark.parametrize(("sections", "message", "hint"), MISTAKES, ids=[m[1] for m in MISTAKES])
def test_one_error_at_the_marked_place(sections, message, hint):
    with pytest.raises(RulesError) as problem:
        load_text(text := text_of(**sections))
    (diagnostic,) = (each for each in problem.value.diagnostics if each.severity == "error")
    assert message in diagnostic.message
    assert hint in diagnostic.hint
    assert diagnostic.span[1:3] == marked(text)[:2]


@pytest.mark.parametrize(("sections", "message"), FAULTS)
def test_faults(sections, message):
    game = load_text(text := text_of(**sections))
    with pytest.raises(Fault, match=message) as problem:
        game.start()
    assert problem.value.diagnostics[0].span[1:] == marked(text)


@pytest.mark.parametrize(
    "test",
    [
        "top.points > 0",
        "stock >= {green: secret}",
        "a2 in reachable(a1, c for c in Cell if c.number > secret)",
        "distance(a1, b2, c for c in Cell by secret) > 1",
        "after(top.effect(), n > 0)",
    ],
)
def test_what_they_read_counts_for_secrets(test):
    sections = card("ask 1 to go", effect="n = secret", points="secret")
    game = load_text(text_of(**sections, actions=json.dumps({"go": {"require": {"it": test}}})))
    assert any("depends on `secret`" in each.message for each in game.warnings)


def test_a_secret_card_that_decides_who_is_asked():
    hidden = "\n  held: {type: Card, seen_by: nobody}"
    sections = card("held = chance Card\nheld.effect()", state=hidden, effect="ask 2 to go")
    game = load_text(text_of(**sections, actions="{go: n = 1}"))
    assert any("whether this is asked depends on" in each.message for each in game.warnings)


def test_a_text_is_wording_and_an_effect_is_a_rule_of_its_own():
    plain, retitled, changed = (
        load_text(text_of(**card(effect=effect, title=title)))
        for effect, title in (("n = 1", "Ace"), ("n = 1", "The ace!"), ("n = 2", "Ace"))
    )
    rules, wording = changes(plain, retitled)
    assert (len(rules), len(wording)) == (0, 1)
    rules, wording = changes(plain, changed)
    assert ([each.path for each in rules], wording) == (
        [("components", "Card", "ace", "effect")],
        [],
    )


def test_words_in_a_sheet(tmp_path):
    def loaded(rows):
        (tmp_path / "cards.csv").write_text(f"Name,Colour,Cost\nOne,Green,1\nTwo,green,2\n{rows}")
        components = BASE["components"] + "\n  Card: {sheet: cards.csv}"
        text = text_of(components=components, measures="{alike: one.colour == two.colour}")
        (tmp_path / "game.yaml").write_text(text)
        return load(tmp_path / "game.yaml")

    assert loaded("").start().measures() == {"alike": 1}
    with pytest.raises(RulesError) as problem:
        loaded("Last,green,three")
    assert problem.value.diagnostics[0].to_json()["hint"] == "most items have a number here"


def test_coverage_names_the_card():
    game, coverage = (
        load_text(text_of(**card("top = two\ntop.effect()", effect="n = 1"))),
        Coverage(),
    )
    State.start(game, coverage.trace)
    assert [each.message for each in coverage.gaps([game.model])] == [
        "the step `ace.effect` never ran"
    ]


def test_depth_does_not_multiply_the_plain_cards():
    def statements(depth):
        items = {f"c{i}": {"effect": f"n = (n + {i}) % 4"} for i in range(100)}
        items["echo"] = {"effect": "let card = chance Card\nrepeat 2: card.effect()"}
        component = {"Card": {"steps": {"effect": {"depth": depth}}, "items": items}}
        text = text_of(
            "(chance Card).effect()", components=json.dumps(component), state="{n: 0..3}"
        )
        return sum(len(block.statements) for block in load_text(text).program.blocks)

    assert statements(4) < 1.25 * statements(1)


@pytest.mark.parametrize("seed", range(4))
def test_paths_on_random_maps_against_trying_every_route(seed):
    dice = random.Random(seed)
    links = [[*dice.sample("vwxyz", 2), dice.randint(0, 9)] for _ in range(6)]

    def routes():
        for order in (each for n in range(7) for each in permutations(links, n)):
            for start in "vwxyz":
                here = start
                for one, other, _ in order:
                    here = {one: other, other: one}.get(here)
                if here:
                    yield start, here, sum(link[2] for link in order)

    found = [*routes()]
    measures = {"longest": "longest(r for r in Link by r.length)"}
    expected = {"longest": max(length for *_, length in found)}
    for goal in "vwxyz":
        measures[f"to_{goal}"] = f"distance(v, {goal}, r for r in Link by r.length)"
        expected[f"to_{goal}"] = min((n for *ends, n in found if ends == ["v", goal]), default=None)
    sections = {"components": {"Town": {"items": [*"vwxyz"], "links": links}}, "measures": measures}
    text = text_of(**{k: json.dumps(v) for k, v in sections.items()}, state="{n: 0..3}")
    assert load_text(text).start().measures() == {
        k: n for k, n in expected.items() if n is not None
    }
