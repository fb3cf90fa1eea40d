"""The rules sheet."""

import json
import re
from pathlib import Path

import pytest

import interpreter
from interpreter.check.builtins import FUNCTIONS
from interpreter.explain import retold, rules_sheet
from interpreter.read import declarations
from interpreter.wording.messages import phrases

GAMES = Path(__file__).parent / "games"


def prose(rulesrun, *arguments):
    status, output, _ = rulesrun("explain", *arguments)
    assert status == 0
    return " ".join(output.split())


@pytest.mark.parametrize("name", ["hexherbei", "kleinemagier"])
def test_every_citation_and_doubt_is_there_in_both_languages(rulesrun, name):
    english, german = prose(rulesrun, name), prose(rulesrun, name, "--lang", "de")
    for path, declared in declarations(interpreter.load(name).rules.base):
        if path[0] not in ("bots", "measures", "invariants", "view", "events"):
            assert declared.string("cite") in english
            for key in {"about", "assumed", "ambiguous"} & declared.values.keys():
                note = " ".join(declared.string(key).split())
                assert (note in english, note in german) == (True, False)


@pytest.mark.parametrize(
    ("variant", "language", "said"),
    [
        ("en", "en", "On at least one cogwheel, all hats have the same colour."),
        ("en", "de", "Auf mindestens einem Zahnrad haben alle Hüte dieselbe Farbe."),
        ("en-strict", "en", "There is exactly 1 cogwheel on which all hats have the same colour."),
        ("de", "en", "For every colour, all hats of that colour are on the same cogwheel."),
    ],
)
def test_the_disputed_rule_reads_like_a_rulebook(variant, language, said):
    variants = [f"master-magician-{variant}"]
    game = interpreter.load("kleinemagier", variants=variants, language=language)
    assert retold(game, ("setup", "constraints", "hat_colours")) == said


def test_french_fits_its_articles_to_their_nouns(tmp_path):
    (path := tmp_path / "ports.yaml").write_text(
        """
format: 1
players: 1
components: {Colour: [red, blue], Isle: [a, b]}
state: {flag: Colour per Isle, depot: 0..3 per Isle}
setup:
  constraints:
    rule: all(depot[i] > 1 for i in Isle if flag[i] == flag[a]) and same(depot)
  do: arrange flag, depot
flow: draw
words:
  fr:
    names:
      Isle: {word: île, plural: îles, gender: f}
      flag: {word: drapeau, gender: m}
      depot: {word: entrepôt, gender: m}
      a: Aran
""",
        encoding="utf-8",
    )
    assert retold(interpreter.load(path, language="fr"), ("setup", "constraints", "rule")) == (
        "(Pour chaque île dont le drapeau est identique au drapeau d’Aran, l’entrepôt de cette île "
        "vaut plus que 1) et toutes les îles ont le même entrepôt."
    )


def test_each_built_in_has_a_phrase():
    starts = ("sheet_call_", "sheet_members_")
    worded = {key.split("_")[2] for key in phrases() if key.startswith(starts)}
    by_code = {"after", "best", "count", "max", "min", "position", "sorted", "sum"}
    assert FUNCTIONS.keys() - worded == by_code | {"sometimes"}  # which only bots use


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
    assert ending["steps"][0]["text"] == "If the number of sticks is 0:"


def test_an_end_under_otherwise_keeps_the_tests_before_it(rulesrun, tmp_path):
    code = "if n == 1:\\n  n = 2\\nelif n == 2:\\n  n = 3\\nelse:\\n  n = 0\\n  draw"
    (path := tmp_path / "end.yaml").write_text(
        f'format: 1\nplayers: 2\nstate: {{n: 0..3}}\nflow: "{code}"'
    )
    assert prose(rulesrun, path).endswith(
        "= - If “n” is 1: - … - Otherwise, if “n” is 2: - … - Otherwise: - The game ends in a draw."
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
words:
  de:
    names:
      Box: {word: Dose, plural: Dosen, gender: f}
      beans: {word: Bohnen, gender: plural}
      lid: {word: Deckel, gender: m}
      is_full: voll
"""


@pytest.mark.parametrize(
    ("code", "english", "german"),
    [
        ("mode == short", "“mode” is “short”", "„mode“ „short“ ist"),
        (
            "not beans[box] < 2",
            "the number of beans of the chosen box is at least 2",
            "die Anzahl der Bohnen von der gewählten Dose mindestens 2 ist",
        ),
        (
            "not (lid[box] == none)",
            "the chosen box has a lid",
            "die gewählte Dose einen Deckel hat",
        ),
        (
            "not is_full(box)",
            "the chosen box does not count as “full”",
            "die gewählte Dose nicht als „voll“ gilt",
        ),
        (
            "none not in lid",
            "the lid of every box is set",
            "der Deckel von jeder Dose festgelegt ist",
        ),
        (
            "not (lit and mode == long)",
            "at least one of the following is false: - “lit” is true. - “mode” is “long”",
            "mindestens eines vom Folgenden falsch ist: - „lit“ gilt.",
        ),
        (
            "count(b for b in Box if beans[b] > 1) == 1",
            "there is exactly 1 box whose number of beans is more than 1",
            "es genau 1 Dose, deren Anzahl der Bohnen größer als 1 ist, gibt",
        ),
        (
            "not any(lid[b] == none for b in Box if b != box)",
            "there is no box with no lid other than the chosen box",
            "es keine Dose ohne Deckel außer der gewählten Dose gibt",
        ),
        (
            "not all(is_full(b) for b in Box)",
            "there is at least one box for which that box does not count as “full”",
            "es mindestens eine Dose, bei der diese Dose nicht als „voll“ gilt, gibt",
        ),
        (
            "all(lid[a] != lid[b] for a in Box for b in Box if b != a)",
            "for every box and, for each of those, every box other than that box, the lid of that "
            "box is not the same as the lid of the other box",
            "für jede Dose und dazu jede Dose außer dieser Dose der Deckel von dieser Dose nicht "
            "gleich dem Deckel von der anderen Dose ist",
        ),
        (
            "all(any(lid[a] == lid[b] for b in Box) for a in Box)",
            "for every box, for at least one box (call it the second box), the lid of the first "
            "box is the same as the lid of the second box",
            "für jede Dose für mindestens eine Dose (im Folgenden die 2. Dose) der Deckel von der "
            "1. Dose gleich",
        ),
    ],
)
def test_a_condition_keeps_its_meaning_and_each_languages_word_order(
    rulesrun, tmp_path, code, english, german
):
    (path := tmp_path / "boxes.yaml").write_text(RETOLD % code)
    said = prose(rulesrun, path)
    assert f"Choose a box. - Allowed only if {english}." in said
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
        (
            N,
            "if n == 0:\n  let players = players + 1\n  n = players\nn = players",
            "If “n” is 0: Let the noted players be the number of players plus 1. "
            "Set “n” to the noted players. Set “n” to the number of players.",
        ),
        (
            N,
            "for players in 1..2:\n  n = players",
            "For each number from 1 to 2: Set “n” to that number.",
        ),
        (
            N + "steps: {put(players): n = players}",
            "put(3)",
            "Carry out “put” (players: 3). Set “n” to the given players.",
        ),
        (
            N,
            "let none = 1\nif n == none:\n  n = none",
            "Let the none be 1. If “n” is the none: Set “n” to the none.",
        ),
        (
            N,
            "let i = 1\nlet j = 2\nn = j - i",
            "Let the first noted number be 1. Let the second noted number be 2. "
            "Set “n” to the second noted number minus the first noted number.",
        ),
        (
            N,
            "for player in everyone:\n  win player",
            "For each player: That player wins, and the game is over.",
        ),
        (
            BOXES,
            "let Box = [1, 2]\nn = chance Box",
            "Let Box be 1 and 2. Set “n” to a random number in Box.",
        ),
        (
            BOXES,
            "let beans = [1, 2]\nn = beans[2]",
            "Let the noted beans be 1 and 2. Set “n” to entry 2 of the noted beans.",
        ),
        # Only a definition or a component hides a function.
        (
            "state: {count: 0..9}",
            "count = count(1..3)",
            "Set the count to the number of values from 1 to 3.",
        ),
        (N + "define: {count(x): x + 1}", "n = count(2)", "Set “n” to the count of 2."),
        (
            BOXES + "parameters: {first: {type: 0..1, default: 0}}",
            "n = beans[Box.first]",
            "Set “n” to the number of beans of tin.",
        ),
        (
            N + "components: {Card: {items: {ace: {number: 9}}}}\n"
            "words: {en: {names: {number: pips}}}",
            "turns:\n  n = ace.number + player.number\n  break",
            "Take turns: Set “n” to the number of pips of ace plus the ordinal number of the "
            "active player. Stop repeating.",
        ),
        # Steps, events and actions have names of their own.
        (
            N + "steps: {abs(x): n = abs(x)}\nevents: {abs: {with: {x: 0..9}}}",
            "abs(1)\ntell abs(2)",
            "Carry out “abs” (number: 1). Announce: “abs” (this also tells 2) "
            "Set “n” to the absolute value of the given number.",
        ),
        (
            BOXES + "steps: {Box: n = 1}\nactions: {Box: {}}",
            "Box\nif can(1, Box):\n  ask 1 to Box",
            "Carry out “Box”. If Player 1 can play “Box”: Player 1 must choose “Box”. "
            "Set “n” to 1.",
        ),
        (
            "actions: {draw: {}}",
            "ask 1 to draw\ndraw",
            "Player 1 must choose “draw”. The game ends in a draw.",
        ),
    ],
)
def test_a_name_is_retold_as_what_it_is_bound_to(tmp_path, declarations, flow, said):
    assert " ".join(text for _, text in steps_of(tmp_path, declarations, flow)) == said


def test_an_argument_hides_a_built_in_from_what_follows_it(tmp_path):
    bid = "actions: {bid: {choose: {players: 1..players, more: 0..players}, do: n = players}}"
    assert [text for _, text in steps_of(tmp_path, N + bid, "ask 1 to bid", "Moves")] == [
        "Choose a number from 1 to the number of players. This is the chosen players.",
        "Choose a number from 0 to the chosen players. This is the “more” number.",
        "Set “n” to the chosen players.",
    ]


def test_an_attribute_that_is_a_collection_is_listed_and_has_a_noun(tmp_path):
    towns = "components: {Town: {items: {aran: {size: 2, roads: [aran, brod]}, brod: {size: 1}}}}"
    flow = "for t in aran.roads if t.size > 1:\n  draw"
    assert steps_of(tmp_path, towns, flow, "Components")[0] == (
        0,
        "Aran (size: 2; roads: aran and brod).",
    )
    assert steps_of(tmp_path, towns, flow)[0] == (
        0,
        "For each town among the roads of aran whose size is more than 1:",
    )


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
    assert re.findall(r"Another reading: .*?(all|2)", prose(rulesrun, path)) == ["all", "2"]
