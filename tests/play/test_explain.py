"""The rules sheet."""

import json
import re
from pathlib import Path

import pytest

import interpreter
from interpreter.explain import rules_sheet
from interpreter.read import bundled, declarations

GAMES = Path(__file__).parent / "games"


def prose(rulesrun, *arguments):
    status, output, _ = rulesrun("explain", *arguments)
    assert status == 0
    return " ".join(output.split())


@pytest.mark.parametrize("path", bundled(), ids=lambda path: path.stem)
def test_every_game_is_retold_without_code(path):
    sections = rules_sheet(interpreter.load(path)).sections
    assert {"Components", "Course of play", "Moves", "End of the game"} <= sections.keys()
    steps = [step.text for entries in sections.values() for each in entries for step in each.steps]
    assert [text for text in steps if re.search(r"[=<>{}_]|\w\[|\w\(|\.\.\w", text)] == []


@pytest.mark.parametrize("name", ["hexherbei", "kleinemagier"])
def test_every_citation_and_doubt_is_there_in_both_languages(rulesrun, name):
    english, german = prose(rulesrun, name), prose(rulesrun, name, "--lang", "de")
    for path, declared in declarations(interpreter.load(name).document):
        if path[0] not in ("bots", "measures", "invariants", "view", "events"):
            assert declared.string("cite") in english
            for key in {"about", "assumed", "ambiguous"} & declared.values.keys():
                note = " ".join(declared.string(key).split())
                assert (note in english, note in german) == (True, False)


def test_a_variant_is_shown_beside_the_rule_it_replaces(rulesrun):
    changes, _, rest = prose(rulesrun, "kleinemagier", "--variant", "master-magician-de").partition(
        "Components"
    )
    assert re.search("Now: Hats of one colour .* Before: Every cogwheel needs one hat", changes)
    assert "Every cogwheel needs" not in rest


def test_an_edition_and_a_setting_count_as_changes(rulesrun):
    assert re.search("Now:.*5.*Before:.*7", prose(rulesrun, GAMES / "hoelzchen.yaml"))
    assert re.search(
        "Now:.*9.*Before:.*7", prose(rulesrun, GAMES / "sticks.yaml", "--set", "heap=9")
    )


def test_a_setting_does_not_hide_what_the_editions_below_it_changed(rulesrun, tmp_path):
    (path := tmp_path / "third.yaml").write_text(f"extends: {GAMES / 'hoelzchen.yaml'}")
    changes = prose(rulesrun, path, "--set", "heap=9").partition("Components")[0]
    assert re.findall(r"Value: (\d)", changes) == ["9", "5", "5", "7"]


def test_the_end_names_its_condition(rulesrun):
    sections = json.loads(rulesrun("explain", GAMES / "sticks.yaml", "--json")[1])["sections"]
    (ending,) = next(each["entries"] for each in sections if each["heading"] == "End of the game")
    assert [step["depth"] for step in ending["steps"]] == [0, 1]
    assert ending["steps"][0]["text"] == "If sticks is 0:"


def test_an_end_under_otherwise_keeps_the_tests_before_it(rulesrun, tmp_path):
    code = "if n == 1:\\n  n = 2\\nelif n == 2:\\n  n = 3\\nelse:\\n  n = 0\\n  draw"
    (path := tmp_path / "end.yaml").write_text(
        f'format: 1\nplayers: 2\nstate: {{n: 0..3}}\nflow: "{code}"'
    )
    assert prose(rulesrun, path).endswith(
        "= - If n is 1: - ... - Otherwise, if n is 2: - ... - Otherwise: - The game ends in a draw."
    )


RETOLD = """
format: 1
players: 2
parameters: {mode: {type: [short, long], default: short}, lit: {type: bool, default: TRUE}}
components: {Box: {items: [tin, jar]}}
state: {beans: 0..3 per Box, lid: optional Player per Box}
define: {is_full(b): "beans[b] == 3"}
actions:
  fill:
    choose: {box: Box}
    require: {fair: "%s"}
flow: ask 1 to fill
words: {de: {names: {Box: {word: Dose, plural: Dosen}, box: Dose, beans: Inhalt, lid: Deckel}}}
"""


@pytest.mark.parametrize(
    ("code", "english", "german"),
    [
        ("mode == short", "mode is short", "mode short ist"),
        ("not beans[box] < 2", "beans of box is at least 2", "Inhalt von Dose mindestens 2 ist"),
        ("not (lid[box] == none)", "lid of box is not empty", "Deckel von Dose nicht leer ist"),
        ("not is_full(box)", "box is not full", "is full für Dose nicht gilt"),
        ("none not in lid", "lid has no empty place", "Deckel keine freie Stelle hat"),
        (
            "not (lit and 0 < beans[box] < 2)",
            "it is not so that (lit holds and 0 is less than beans of box and beans of box is less "
            "than 2)",
            "nicht gilt: (lit gilt und 0 ist kleiner",
        ),
        (
            "count(b for b in Box if beans[b] > 1) == 1",
            "the number of boxes whose beans is more than 1 is 1",
            "die Anzahl aller Dosen, deren Inhalt größer als 1 ist, 1 ist",
        ),
        (
            "not any(beans[b] > 1 for b in Box if b != box) or lit",
            "(there is no box b other than box for which beans of b is more than 1), or lit holds",
            "(für keine Dosen b außer Dose Inhalt von b größer als 1 ist), oder lit gilt",
        ),
        (
            "not all(is_full(b) for b in Box)",
            "it is not so that (for every box b, b is full)",
            "nicht gilt: (für alle Dosen b gilt: is full gilt für b)",
        ),
    ],
)
def test_a_condition_keeps_its_meaning_and_each_languages_word_order(
    rulesrun, tmp_path, code, english, german
):
    (path := tmp_path / "boxes.yaml").write_text(RETOLD % code)
    said = prose(rulesrun, path)
    assert f"Choose any box. - Allowed only if {english}." in said
    assert "Lit - Value: yes" in said
    assert f"Nur erlaubt, wenn {german}" in prose(rulesrun, path, "--lang", "de")


def test_a_replaced_rule_loses_its_old_translation(rulesrun, tmp_path):
    edition = (
        "extends: kleinemagier.yaml\nparameters:\n  stars: {type: 1..9, default: 5, about: A few.}"
    )
    (path := tmp_path / "few.yaml").write_text(edition)
    assert "Sternenvorrat: A few." in prose(rulesrun, path, "--lang", "de").partition("Lesarten")[2]


def test_markdown_keeps_markup_as_text(rulesrun):
    title = rulesrun("explain", GAMES / "escapes.yaml", "--markdown")[1].splitlines()[0]
    assert title.endswith(r"\[bold red\]x\[/\] \<b\>\*a\*\</b\>")
