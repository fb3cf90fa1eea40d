"""An edition changes only what it says."""

import pytest
from reading import GAME, meaning, read

import interpreter
from interpreter.analysis.setups import count_setups
from interpreter.game import Game, Options
from interpreter.play import record_files, records

GERMAN = "master-magician-de"


@pytest.fixture
def edition(tmp_path):
    def load(text, base="kleinemagier.yaml", **options):
        path = tmp_path / "edition.yaml"
        path.write_text(f"extends: {base}\n{text}", "utf-8")
        return interpreter.load(path, **options)

    return load


def refusal(game, *moves):
    state = game.start()
    for move in moves[:-1]:
        state.play(move)
    with pytest.raises(interpreter.IllegalMove) as refused:
        state.play(moves[-1])
    return str(refused.value)


def told(game, move):
    state = game.start()
    state.play(move)
    return state.events(None)[0]["text"]


@pytest.mark.parametrize(
    "restated",
    [
        "{words: {de: {because: {hat_colours: Eine Farbe je Rad.}}}}",
        "{about: Like with like.}",
        "{cite: Page 4}",
        "{set: {stars: 20}}",
        "{add: {measures: {far: merlin}}}",
        "{}",
        "",
    ],
)
def test_a_restated_variant_keeps_its_rule(edition, restated):
    game = edition(f"variants:\n  {GERMAN}: {restated}", variants=[GERMAN])
    assert (count_setups(game, 0, 1).count, game.warnings) == (3 * 2 * 1, [])


def test_a_restated_variant_has_its_new_words_and_its_old_notes(edition):
    text = f"variants: {{{GERMAN}: {{words: {{de: {{because: {{hat_colours: Bunt.}}}}}}}}}}"
    game = edition(text, variants=[GERMAN], language="de")
    assert refusal(game, "hide owl left.1 red", "hide cat right.1 red") == "Bunt."
    assert game.rules.variants[GERMAN].string("cite") == "Variation: Master Magician"


def test_a_variant_that_is_removed_starts_afresh(edition):
    text = f"remove: [variants.{GERMAN}]\nvariants: {{{GERMAN}: {{set: {{stars: 9}}}}}}"
    assert count_setups(edition(text, variants=[GERMAN]), 0, 1).count == 6**3


def test_a_restated_variant_still_clashes(edition):
    with pytest.raises(interpreter.RulesError, match="both change"):
        edition(f"variants: {{{GERMAN}: {{about: x}}}}", variants=[GERMAN, "master-magician-en"])


@pytest.mark.parametrize(
    ("below", "above", "state"),
    [
        ("{add: {state: {a: bool}}}", "{add: {state: {a: 0..2}}}", {"a": "0..2"}),
        ("{add: {state: {a: bool}}}", "{state: {a: 0..2}}", {"a": "0..2"}),
        ("{add: {state: {a: bool}}}", "{add: {state: {b: bool}}}", {"a": "bool", "b": "bool"}),
        ("{add: {state: {a: bool}}}", "{remove: state.a}", {}),
        ("{remove: state.sticks}", "{remove: state.sticks}", {"sticks": None}),
        ("{remove: state.sticks}", "{state: {sticks: 0..5}}", {"sticks": "0..5"}),
        ("{state: {sticks: 0..5}}", "{state: {sticks: 0..6}}", {"sticks": "0..6"}),
    ],
)
def test_the_later_file_has_the_last_word(below, above, state):
    rules = read(f"extends: base\nvariants: {{v: {above}}}", f"{GAME}variants: {{v: {below}}}")
    found = {name: each["type"] for name, each in meaning(rules, "v")["state"].items()}
    assert found == {name: kind for name, kind in ({"sticks": "0..goal"} | state).items() if kind}


def test_an_inherited_variant_that_cannot_load_gives_way_with_a_warning():
    base = GAME + "variants: {v: {add: {measures: {rest: left(1)}}}}"
    text = "extends: base\nremove: define.left\nvariants: {v: {set: {goal: 3}}}"
    (warning,) = Game(read(text, base), Options(variants=("v",))).warnings
    assert "replaces it whole" in warning.message and "`left`" in warning.notes[0][1]


def test_a_record_of_a_merged_variant_replays_under_it(edition):
    game = edition(f"variants: {{{GERMAN}: {{about: x}}}}", variants=[GERMAN])
    moves = ["hide owl left.1 red", "hide cat left.2 red"]  # which the plain game forbids
    record = record_files.from_json(record_files.to_json(records.make(game, moves)))
    assert [*records.replay(record, record.game())][-1].length == 2


@pytest.mark.parametrize(
    ("text", "lost"),
    [
        ("actions: {lift: {text: Up it goes.}}", "`choose`, `do`, `fleeting`"),
        ("steps: {turn_wheels(things): {about: They spin.}}", "`do`"),
        ("state: {tile: {type: optional Animal per Square, about: Hidden.}}", "`seen_by`"),
    ],
)
def test_rewording_that_loses_a_rule_is_warned_of(edition, text, lost):
    text += "\nremove: [bots.perfect, bots.by_colour, bots.child]"
    (warning,) = edition(text).warnings
    assert set(warning.message.partition("loses its ")[2].split(", ")) == set(lost.split(", "))


def test_a_replacement_that_changes_a_rule_is_not_warned_of(edition):
    assert edition("state: {tile: optional Animal per Square}").warnings == []
    assert edition("steps: {turn_wheels(things): {about: Stuck., do: stop}}").warnings == []


def test_an_edition_in_another_language_keeps_what_it_does_not_reword(edition):
    game = edition("language: fi\nwords: {fi: {names: {owl: pöllö}}}")
    assert game.warnings == []
    assert told(game, "hide owl left.1 red") == "Player 1 hides pöllö on left 1, under a red hat."
    assert told(game, "hide cat left.1 red") == "Player 1 hides the cat on left 1, under a red hat."
    game = edition('language: fi\nwords: {fi: {texts: {hide: "{animal} piiloon."}}}')
    assert told(game, "hide cat left.1 red") == "Cat piiloon."
    assert told(game.changed(language="en"), "hide cat left.1 red").startswith("Player 1 hides")


def test_its_own_misspelt_form_is_still_found(edition):
    with pytest.raises(interpreter.RulesError, match="`teh` is no attribute"):
        edition('language: fi\nwords: {fi: {texts: {hide: "{animal.teh}"}}}')


def test_words_for_replaced_items_lapse(edition):
    game = edition("components: {Colour: [blue, pink, white]}")
    assert "blue" in told(game, "hide cat left.1 blue")
    variant = "variants: {v: {components: {Answer: [maybe]}}}"
    rules = read(GAME + "    names: {yes: ja}\n" + variant)
    assert Game(rules, Options(variants=("v",))).warnings == []


@pytest.mark.parametrize(
    ("entry", "said"),
    [("{dem: dem Raben}", "den Raben"), ("{word: Krähe}", "Krähe"), ("Krähe", "Krähe")],
)
def test_a_further_form_adds_to_a_name_and_a_new_word_replaces_it(edition, entry, said):
    game = edition(f"words: {{de: {{names: {{raven: {entry}}}}}}}", language="de")
    assert f"versteckt {said} auf" in told(game, "hide raven left.1 red")


def test_one_note_leaves_the_others(edition):
    game = edition("words: {de: {notes: {die: Der Würfel.}}}", language="de")
    declared = game.model.parameters["die"]
    assert game.words.note(declared, "about") == "Der Würfel."
    assert game.words.note(declared, "assumed").startswith("Der Text nennt")


FERRY = """\
format: 1
players: 1
actions:
  row: {choose: {n: 1..2}, require: {short: {rule: n < 2, because: Too far to row.}}}
  sail: {choose: {n: 1..2}, require: {short: {rule: n < 2, because: Too far to sail.}}}
flow: ask 1 to row or sail
"""


def reasons(*texts, language="de"):
    game = Game(read(*texts), Options(language=language))
    return [refusal(game, "row 2"), refusal(game, "sail 2")], game.warnings


def test_requirements_of_one_name_are_translated_apart():
    words = "words: {de: {because: {row.short: Rudern., sail.short: Segeln.}}}"
    assert reasons(FERRY + words) == (["Rudern.", "Segeln."], [])


def test_a_translation_that_could_be_either_is_used_for_neither():
    said, (warning,) = reasons(FERRY + "words: {de: {because: {short: Zu weit.}}}")
    assert said == ["Too far to row.", "Too far to sail."]
    assert "`row.short` and `sail.short`" in warning.hint


def test_one_reason_needs_only_one_translation():
    same = FERRY.replace("to sail.", "to row.") + "words: {de: {because: {short: Zu weit.}}}"
    assert reasons(same) == (["Zu weit.", "Zu weit."], [])


def test_each_keeps_its_own_reason_under_an_edition_in_another_language():
    found = reasons("extends: base\nlanguage: de", FERRY, language="en")
    assert found == (["Too far to row.", "Too far to sail."], [])
