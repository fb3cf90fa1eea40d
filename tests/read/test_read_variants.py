"""Long form, variants, editions and trials."""

import pytest
from reading import GAME, meaning, read

from interpreter.diagnostics import OptionError
from interpreter.read import Trial, declarations, main_key
from interpreter.read.nodes import plain


def with_variants(**variants):
    return read(GAME + "variants:\n" + "".join(f"  {k}: {v}\n" for k, v in variants.items()))


def test_every_declaration_is_in_long_form():
    found = {".".join(p): (p, plain(each)) for p, each in declarations(read(GAME).resolve()[0])}
    assert found["actions.pass"][1] == {}
    for name, key, value in [
        ("state.sticks", "type", "0..goal"),
        ("define.left(n)", "value", "sticks - n"),
        ("setup.constraints.some", "rule", "sticks > 0"),
        ("actions.pick.choose.number", "from", "1..3"),
        ("events.done", "text", "All gone."),
        ("flow", "do", "turns:\n  ask player to pick\n"),
    ]:
        path, declaration = found[name]
        assert (main_key(path), declaration) == (key, {key: value})


def test_replace_add_remove_and_set():
    rules = with_variants(
        a="{define: {left(m): m}, actions: {pick: {require: {enough: 'true'}}}, set: {goal: 7}}",
        b="{add: {state: {won: bool}, actions: {pick: {require: {odd: x}}}}, players: 3}",
        c="{remove: [setup.constraints.some, actions.pass], setup: {cite: Start}}",
    )
    game = meaning(rules, "a", "b", "c", "a")
    assert game["define"] == {"left(m)": {"value": "m"}}
    assert list(game["actions"]) == ["pick"] and "do" in game["actions"]["pick"]
    assert game["actions"]["pick"]["require"] == {"enough": {"rule": "true"}, "odd": {"rule": "x"}}
    assert game["parameters"]["goal"] == {"type": "1..30", "default": "7", "try": ["5", "9"]}
    assert (list(game["state"]), game["players"]) == (["sticks", "won"], "3")
    assert game["setup"] == {"constraints": {}, "cite": "Start"}
    assert game["words"]["de"] == {"because": {}, "texts": {"done": "Alle weg."}}
    assert meaning(rules) == meaning(read(GAME))


@pytest.mark.parametrize(
    ("variant", "words"),
    [
        ("{state: {stick: bool}}", "no `state.stick` to replace did you mean `sticks`?"),
        ("{result: sticks}", "no `result` to replace if it is new, put it under `add`"),
        ("{actions: {pick: {require: {few: x}}}}", "no `actions.pick.require.few` to replace"),
        ("{add: {define: {left: 1}}}", "`left` cannot be added"),
        ("{remove: [actions.pas]}", "no `actions.pas` to remove did you mean `pass`?"),
        ("{remove: [some]}", "`setup.constraints.some`"),
        ("{remove: [flow]}", "not a declaration that can be removed"),
        ("{set: {gaol: 3}}", "no `parameters.gaol` to set did you mean `goal`?"),
    ],
)
def test_a_change_with_nothing_to_work_on(variant, words):
    [found] = with_variants(v=variant).resolve(["v"])[1]
    assert words in f"{found.message} {found.hint}"


@pytest.mark.parametrize("order", ["ab", "ba"])
@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("{set: {goal: 3}}", "{parameters: {goal: 4}}"),
        ("{remove: actions.pick}", "{actions: {pick: {require: {enough: x}}}}"),
        ("{define: {left(a): a}}", "{define: {left(b): b}}"),
    ],
)
def test_conflicts(a, b, order):
    [found] = with_variants(a=a, b=b).resolve(list(order))[1]
    assert "both change" in found.message and found.notes


def test_unknown_variant():
    with pytest.raises(OptionError, match="did you mean `short`"):
        with_variants(short="").resolve(["shrot"])


def test_scenarios_belong_to_their_variant():
    scenarios = "{scenarios: {it works: {play: [pick 1]}}}"
    found = meaning(with_variants(a=scenarios, b=scenarios))["scenarios"]
    assert {name: each["variants"] for name, each in found.items()} == {
        "it works": ["a"],
        "it works (b)": ["b"],
    }


def test_an_edition_in_another_language():
    edition = "extends: base\nname: Fromage\nlanguage: fr\nevents: {done: Fini.}"
    game = meaning(read(edition, GAME))
    assert (game["name"], game["language"]) == ("Fromage", "fr")
    assert game["events"] == {"done": {"text": "Fini."}}
    assert game["words"]["en"]["because"] == {"enough": "Too few."}
    assert game["words"]["de"]["texts"] == {}


def test_trials():
    rules = read(GAME)
    goal = plain(rules.resolve(trial=Trial(("parameters", "goal"), 1))[0])["parameters"]["goal"]
    seat = plain(rules.resolve(trial=Trial(("components", "Seat"), 0))[0])["components"]["Seat"]
    assert (goal["default"], seat["ring"]) == ("9", "4")
    with pytest.raises(OptionError, match="no entry 3"):
        rules.resolve(trial=Trial(("parameters", "goal"), 2))
