"""`rulesrun diff`: its claims are checked by playing both games."""

import pytest
from solvable_games import game_of, run, text_of

from interpreter import load
from interpreter.analysis.diff import diff, witness

MAGICIANS = "kleinemagier.yaml", "master-magician-en", "master-magician-de"


@pytest.fixture(autouse=True)
def small_budgets(monkeypatch):
    for name in ("SEARCHING", "PLAYING", "SHORTENING"):
        monkeypatch.setattr(witness, name, 500_000)


def legal_after(game, moves):
    state = game.start()
    for move in moves:
        state.play(move)
    return {str(move) for move in state.moves()}


def test_english_against_german_master_magician(capsys, tmp_path):
    record, page = tmp_path / "witness.json", tmp_path / "page.html"
    options = "--bots", "by_colour", "--record", record, "--html", page, "--json"
    found = run(capsys, "diff", *MAGICIANS, *options)
    assert [found["setups"][kind] for kind in ("both", "only_a", "only_b")] == [6, 162, 0]
    assert found["setups"]["examples"]["only_b"] is None

    (rule,) = found["rules"]
    assert rule["name"] == "setup.constraints.hat_colours" and not rule["equivalent"]
    assert "English" in rule["a"]["cite"] and "German" in rule["b"]["cite"]
    assert "setup.constraints.hat_colours.because" in [each["name"] for each in found["wording"]]

    english, german = (load(MAGICIANS[0], variants=[name]) for name in MAGICIANS[1:])
    assert legal_after(english, []) == legal_after(german, [])
    assert len(found["witness"]) == 1 and found["search"]["shortest"]
    extra = legal_after(english, found["witness"]) - legal_after(german, found["witness"])
    assert extra and extra == set(found["difference"]["a"])

    guesses, stars = found["measures"]["guesses"], found["measures"]["stars_won"]
    assert stars["a"]["mean"] / guesses["a"]["mean"] == pytest.approx(0.56, abs=0.01)
    assert stars["b"]["mean"] / guesses["b"]["mean"] == pytest.approx(1 / 3, abs=0.01)
    assert stars["differs"] and not guesses["differs"]

    assert "raven" in run(capsys, "replay", record)
    assert "162" in page.read_text("utf-8") and "<svg" in page.read_text("utf-8")
    assert page.read_text("utf-8").count('<figure class="drawing"><svg') == 2  # both, and only A


def test_the_answer_comes_first(capsys):
    shown = run(capsys, "diff", *MAGICIANS, "--games", 0)
    order = [
        "differ in 1 rule.",
        "“One cogwheel needs three hats of one colour.”",
        "“Hats of one colour stand together on one cogwheel.”",
        "are different games",
        "6 setups are legal in both. 162 setups are legal only in",
        "Player 1 hides the raven",
        "hide raven left.1 red",
        "any(same(",
    ]
    assert sorted(order, key=shown.index) == order


def test_random_play_looks_deeper_and_claims_no_more_than_it_knows():
    a, b = load("pig.yaml"), load("pig.yaml", parameters={"target": 60})
    found = diff(a, b).search
    assert found.games and not found.shortest and not found.proof
    assert len(found.moves) >= 20  # ten rolls of a six
    assert legal_after(a, found.moves) - legal_after(b, found.moves) == {"roll"}
    assert legal_after(a, found.moves[:-1]) == legal_after(b, found.moves[:-1])


COUNTING = """
    state:
      n: 0..12
    actions:
      add:
        choose: {step: 1..3}
        require: {room: n + step <= 12}
        do: n += step
    flow: |
      turns until n >= 9:
        ask player to add
      let coin = chance [1, 2]
      win Player(coin)
"""


@pytest.mark.parametrize(
    ("old", "new", "kind", "length"),
    [
        ("n + step <= 12", "n + step <= 9", "moves", 3),
        ("step: 1..3", "step: 1..2", "moves", 0),
        ("[1, 2]", "[1, 2, 2]", "odds", 3),
        ("win Player(coin)", "lose Player(coin)", "result", 4),
        ("n += step", "n += step if n < 4 else 1", "view", 3),
        ("n: 0..12", "n: {type: 0..12, seen_by: n < 6}", "view", 2),
        ("n: 0..12", "n: 0..10", "fault", 4),
        ("n >= 9", "n >= 7", "turn", 3),
        ("do: n += step", "do: n += step\n        seen_by: owner", "events", 1),
    ],
)
def test_the_shortest_witness_of_each_kind(capsys, tmp_path, old, new, kind, length):
    a, b, record = tmp_path / "a.yaml", tmp_path / "b.yaml", tmp_path / "record.json"
    a.write_text(text_of(COUNTING))
    b.write_text(text_of(COUNTING.replace(old, new)))
    status = int(kind == "fault")
    found = run(capsys, "diff", a, b, "--games", 0, "--json", status=status)
    assert (found["difference"]["kind"], len(found["witness"])) == (kind, length)
    assert found["search"]["shortest"] and found["equivalent"] is False
    shown = run(capsys, "diff", a, "base", b, "--games", 0, "--record", record, status=status)
    assert "are different games" in shown
    run(capsys, "replay", record, status=status)


def test_a_rule_in_other_words_is_proved_by_visiting_every_position():
    found = diff(game_of(COUNTING), game_of(COUNTING.replace("n >= 9", "n // 9 == 1")))
    assert [change.name for change in found.rules] == ["flow"]
    assert (found.search.proof, found.search.moves) == ("search", None)


def test_no_proof_is_claimed_where_the_search_stops_short(capsys, tmp_path):
    edition = tmp_path / "edition.yaml"
    edition.write_text(load("pig.yaml").rules.sources[0].text.replace("die == 1", "die < 2"))
    assert "that is not proved" in run(capsys, "diff", "pig.yaml", edition, "--games", 0)


def test_comments_spacing_and_citations_are_only_wording():
    reworded = COUNTING.replace("n >= 9:", "n>=9:  # nearly full")
    reworded = reworded.replace("      add:", "      add:\n        cite: Counting")
    found = diff(game_of(COUNTING), game_of(reworded))
    assert (found.rules, found.search.proof) == ([], "rules")
    assert {change.name for change in found.wording} == {"flow.do", "actions.add.cite"}


def test_a_translation_lists_only_the_words_that_it_adds(capsys, tmp_path):
    base = text_of(COUNTING.replace("      add:", "      add:\n        text: More."))
    (tmp_path / "base.yaml").write_text(base)
    edition = "format: 1\nextends: base.yaml\nlanguage: de\nwords: {de: {texts: {add: Mehr.}}}"
    (tmp_path / "de.yaml").write_text(edition)
    found = run(capsys, "diff", tmp_path / "base.yaml", tmp_path / "de.yaml", "--games=0", "--json")
    assert [each["name"] for each in found["wording"]] == ["language", "words.de.texts.add"]
    assert found["answer"].startswith("“base.yaml” and “de.yaml” have the same rules; only the")


@pytest.mark.deep
def test_a_parameter_that_has_no_say_with_two_players(capsys):
    arguments = "diff", "hexherbei.yaml", "base", "mile_lands=level", "--games", 0, "--json"
    assert run(capsys, *arguments)["search"]["proved"]
    assert not run(capsys, *arguments, "--players", 4)["search"]["proved"]


def test_constraints_that_allow_the_same_layouts_are_equivalent(capsys, tmp_path):
    edition = tmp_path / "edition.yaml"
    rule = "all(hat[s] != hat[t] for s in Square for t in mates(s))"
    mates = "t for t in squares(s.wheel) if t != s"
    (tmp_path / "base.yaml").write_text(load(MAGICIANS[0]).rules.sources[0].text, "utf-8")
    edition.write_text(
        f"extends: base.yaml\nformat: 1\nadd:\n  define:\n    mates(s): {mates}\n"
        f"setup:\n  constraints:\n    hat_colours: {rule}\n"
    )
    found = run(capsys, "diff", MAGICIANS[0], edition, "--games", 0, "--json")
    assert found["equivalent"] and found["setups"]["equivalent"] and found["witness"] is None
    assert "constraints are equivalent" in found["answer"]


def test_a_definition_counts_once_play_uses_it():
    def game(limit):
        defined = f"    define: {{full: n >= most, most: {limit}}}\n    state:"
        return game_of(COUNTING.replace("n >= 9", "full").replace("    state:", defined))

    assert diff(game(9), game(8)).search.difference.kind == "turn"


def test_an_added_variable_does_not_hide_the_difference_in_play():
    more = COUNTING.replace("n: 0..12", "n: 0..12\n      spare: bool").replace("2]", "2, 2]")
    found = diff(game_of(COUNTING), game_of(more))
    assert (found.search.moves, found.search.difference.name) == ([], "spare")
    assert (len(found.beyond.moves), found.beyond.difference.kind) == (3, "odds")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("kleinemagier.yaml base master-magican-de", "did you mean `master-magician-de`?"),
        ("kleinemagier.yaml base missing.yaml", "missing.yaml"),
        ("kleinemagier.yaml base stras=3", "stars"),
        ("tictactoe.yaml hearts.yaml", "no number of players suits both"),
    ],
)
def test_mistakes_on_the_command_line(capsys, arguments, said):
    assert said in run(capsys, "diff", *arguments.split(), status=2)


def test_a_word_that_gains_forms_is_one_change():
    rules = "components: {Bird: [owl]}\nflow: win 1\nwords:\n  de:\n    names:\n      owl: "
    a, b = game_of(rules + "Eule"), game_of(rules + "{word: Eule, the: die Eule}")
    (change,) = diff(a, b).wording
    assert change.name == "words.de.names.owl"
    assert (change.a.text, change.b.text) == ("Eule", "{word: Eule, the: die Eule}")
