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
    for path, declared in declarations(interpreter.load(name).rules.base):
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


def steps_of(tmp_path, declarations, flow, heading="Course of play"):
    code = json.dumps(flow)
    (path := tmp_path / "game.yaml").write_text(
        f"format: 1\nplayers: 2\n{declarations}\nflow: {code}"
    )
    sections = rules_sheet(interpreter.load(path)).to_json()["sections"]
    entries = next(each["entries"] for each in sections if each["heading"] == heading)
    return [(step["depth"], step["text"]) for entry in entries for step in entry["steps"]]


N = "state: {n: 0..9}\n"
BOXES = "components: {Box: [tin, jar]}\nstate: {n: 0..9, beans: 0..3 per Box}\n"


@pytest.mark.parametrize(
    ("declarations", "flow", "said"),
    [
        (N, "let players = 3\nn = players", "Let players be 3. Set n to players."),
        (
            N,
            "if n == 0:\n  let players = players + 1\n  n = players\nn = players",
            "If n is 0: Let players be the number of players + 1. Set n to players. "
            "Set n to the number of players.",
        ),
        (
            N,
            "for players in 1..2:\n  n = players",
            "For every players in 1 to 2: Set n to players.",
        ),
        (
            N,
            "n = sum(players for players in 1..2) + players",
            "Set n to (the sum of (all of 1 to 2)) + the number of players.",
        ),
        (
            N + "steps: {put(players): n = players}",
            "put(3)",
            "Carry out put, with 3. Set n to players.",
        ),
        (
            N,
            "let none = 1\nif n == none:\n  n = none",
            "Let none be 1. If n is none: Set n to none.",
        ),
        (N, "let true = 1\nn = true", "Let true be 1. Set n to true."),
        (N, "let player = 1\nn = player", "Let player be 1. Set n to player."),
        (N, "let Player = 1\nn = Player", "Let Player be 1. Set n to Player."),
        (
            N,
            "for player in everyone:\n  win player",
            "For every player in everyone: The win goes to the player, and the game is over.",
        ),
        (
            BOXES,
            "let Box = [1, 2]\nn = chance Box",
            "Let Box be [1, 2]. Set n to one at random from Box.",
        ),
        (
            BOXES,
            "let beans = [1, 2]\nn = beans[2]",
            "Let beans be [1, 2]. Set n to entry 2 of beans.",
        ),
        (
            BOXES + "words: {en: {names: {beans: bean supply}}}",
            "n = beans[tin]\nlet beans = 1\nn = beans",
            "Set n to bean supply of tin. Let beans be 1. Set n to beans.",
        ),
        # Only a definition or a component hides a function.
        ("state: {count: 0..9}", "count = count(1..3)", "Set count to the size of (1 to 3)."),
        (N + "define: {count(x): x + 1}", "n = count(2)", "Set n to count for 2."),
        (
            BOXES + "parameters: {first: {type: 0..1, default: 0}}",
            "n = beans[Box.first]",
            "Set n to beans of the first box.",
        ),
        (
            N + "components: {Card: {items: {ace: {number: 9}}}}\n"
            "words: {en: {names: {number: pips}}}",
            "turns:\n  n = ace.number + player.number\n  break",
            "Take turns. In a turn: Set n to pips of ace + the number of the player. "
            "Stop repeating.",
        ),
        # Steps, events and actions have names of their own.
        (
            N + "steps: {players: n = players}\nactions: {players: {}}",
            "players\nask 1 to players",
            "Carry out players. Player 1 must players. Set n to the number of players.",
        ),
        (
            N + "steps: {abs(x): n = abs(x)}\nevents: {abs: {with: {x: 0..9}}}",
            "abs(1)\ntell abs(2)",
            "Carry out abs, with 1. Announce: abs for 2 Set n to x without its sign.",
        ),
        (
            BOXES + "steps: {Box: n = 1}\nactions: {Box: {}}",
            "Box\nif can(1, Box):\n  ask 1 to Box",
            "Carry out Box. If 1 can Box: Player 1 must Box. Set n to 1.",
        ),
        (
            "actions: {draw: {}}",
            "ask 1 to draw\ndraw",
            "Player 1 must draw. The game ends in a draw.",
        ),
    ],
)
def test_a_name_is_retold_as_what_it_is_bound_to(tmp_path, declarations, flow, said):
    assert " ".join(text for _, text in steps_of(tmp_path, declarations, flow)) == said


def test_an_argument_hides_a_built_in_from_what_follows_it(tmp_path):
    bid = "actions: {bid: {choose: {players: 1..players, more: 0..players}, do: n = players}}"
    assert [text for _, text in steps_of(tmp_path, N + bid, "ask 1 to bid", "Moves")] == [
        "Choose players, out of 1 to the number of players.",
        "Choose more, out of 0 to players.",
        "Set n to players.",
    ]


def test_a_step_called_draw_does_not_end_the_game(tmp_path):
    ends = steps_of(tmp_path, N + "steps: {draw: n = 1}", "draw\nfinish", "End of the game")
    assert ends == [(0, "The game ends, and is scored.")]


def test_a_long_chain_of_elifs_stays_flat(tmp_path):
    arms = "".join(f"elif players == {i}:\n  n = 0\n" for i in range(1, 501))
    steps = steps_of(tmp_path, N, f"if n == 0:\n  n = 1\n{arms}else:\n  draw")
    assert [depth for depth, _ in steps] == [0, 1] * 502
    assert steps[1000] == (0, "Otherwise, if the number of players is 500:")


def test_an_alternative_that_cannot_be_read_is_left_out(rulesrun, tmp_path):
    term = 'define: {few: {value: 1, try: ["1 +", "all()", 2]}}'
    (path := tmp_path / "try.yaml").write_text(f"format: 1\nplayers: 2\n{term}\nflow: draw")
    assert re.findall(r"Alternative: Means: (\w+)", prose(rulesrun, path)) == ["all", "2"]
