"""A catalogue's whole life: written, filled in, used, outdated and damaged."""

import json
import pickle
import shutil
import subprocess
from io import BytesIO
from pathlib import Path

import pytest
from babel.messages.pofile import read_po, write_po
from pseudo import fill, leaks

import interpreter

GAME = """\
format: 1
name: Pond
players: 2
components:
  Animal: [owl, frog]
state:
  stones: {type: 0..30, start: 30}
actions:
  feed:
    about: Feed one animal.
    text: "{player} feeds {animal} {number, plural, one {# stone} other {# stones}}."
    choose: {animal: Animal, number: 1..30}
    require:
      enough: {rule: number <= stones, because: There are too few.}
    do: |
      stones -= number
      if stones == 0:
        win player
flow: |
  turns:
    ask player to feed
variants:
  strict:
    actions:
      feed:
        require:
          enough: {rule: number < stones or number == 1, because: Leave one.}
"""
STONES = "{number, plural, one {# kamień} few {# kamienie} many {# kamieni}}"
FEED = f"{{player}} daje {{animal.komu}} {STONES}."
POLISH = {
    "actions.feed.text": FEED,
    "names.owl": "sowa",
    "names.frog": "żaba",
    "actions.feed.require.enough.because": "Za mało.",
    "variants.strict.actions.feed.require.enough.because": "Zostaw jeden.",
    "phrases.player": "Gracz {number}",
}
RULES, PO = Path("pond.yaml"), Path("pond.pl.po")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    RULES.write_text(GAME, "utf-8")


def entries(path=PO):
    return {each.context: each for each in read_po(BytesIO(path.read_bytes())) if each.id}


def translate(translations, path=PO):
    catalog = read_po(BytesIO(path.read_bytes()))
    assert translations.keys() <= {each.context for each in catalog}
    for each in catalog:
        each.flags -= {"python-format", "python-brace-format"}
        if each.context in translations:
            each.string, each.flags = translations[each.context], each.flags - {"fuzzy"}
    with path.open("wb") as file:
        write_po(file, catalog)


def edit(path, old, new):
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def told(move, file=RULES, language="pl", **options):
    state = interpreter.load(file, language=language, **options).start()
    try:
        for each in move.split(";"):
            state.play(each)
    except interpreter.IllegalMove as refusal:
        return str(refusal)
    return state.events(0)[0]["text"]


@pytest.fixture
def update(rulesrun):
    def run(*more, file=RULES, language="pl"):
        status, printed, _ = rulesrun("translate", file, "--lang", language, "--json", *more)
        return {"status": status, **json.loads(printed)}

    return run


@pytest.fixture
def polish(update):
    update()
    translate(POLISH)
    update()
    translate({"names.owl.komu": "sowie", "names.frog.komu": "żabie"})


def test_a_filled_catalogue_is_used_at_once(polish):
    assert told("feed owl 1") == "Gracz 1 daje sowie 1 kamień."
    assert told("feed frog 22") == "Gracz 1 daje żabie 22 kamienie."
    assert told("feed owl 25;feed owl 6") == "Za mało."
    assert told("feed owl 30", variants=["strict"]) == "Zostaw jeden."
    assert told("feed owl 1", language=None) == "Player 1 feeds owl 1 stone."
    game = pickle.loads(pickle.dumps(interpreter.load(RULES, language="pl-PL")))
    assert game.words.name("frog") == "żaba"


def test_a_catalogue_has_whole_sentences_with_comments_and_no_code(update):
    update()
    found = entries()
    assert found["actions.feed.about"].id == "Feed one animal."
    assert "{number} is a number" in " ".join(found["actions.feed.text"].auto_comments)
    assert found["actions.feed.text"].locations == [("pond.yaml", 11)]
    assert all(each.auto_comments for each in found.values())
    assert not any("<=" in each.id or "-=" in each.id for each in found.values())
    update(language="de")
    assert "phrases.wins" in found
    assert "phrases.wins" not in entries(Path("pond.de.po"))


def test_check_writes_nothing_and_fails_until_all_is_done(update, rulesrun):
    first = update("--check")
    assert (first["status"], first["file"], first["missing"]) == (1, str(PO), first["total"])
    assert not PO.exists()
    assert update()["status"] == 0
    fill(PO)
    done = update("--check")
    assert (done["status"], done["missing"], done["stale"], done["total"]) == (
        0,
        0,
        0,
        first["total"],
    )
    for command in ("check", "test"):
        assert leaks(rulesrun(command, RULES, "--lang", "pl")[1].splitlines()[-1]) == [
            "pond",
            "yaml",
        ]


def test_running_again_changes_nothing(polish, update):
    edit(RULES, "too few.", "too few of them as anyone who counts the stones in the pond can see.")
    update()
    before = PO.read_bytes()
    update()
    assert PO.read_bytes() == before


def test_a_changed_text_is_stale_and_keeps_its_translation(polish, update):
    key = "actions.feed.require.enough.because"
    edit(PO, f'msgctxt "{key}"', f'# Ask the editor.\nmsgctxt "{key}"')
    edit(RULES, "There are too few.", "Not enough.")
    assert told("feed owl 25;feed owl 6") == "Not enough."
    for result in (update("--check"), update(), update("--check")):
        assert result["contexts"]["stale"] == [key]
    edit(RULES, "Not enough.", "Far from enough.")
    update()
    kept = entries()[key]
    assert (kept.id, kept.string, kept.fuzzy) == ("Far from enough.", "Za mało.", True)
    assert kept.user_comments == ["Ask the editor.", '| msgid "There are too few."']
    assert told("feed owl 25;feed owl 6") == "Far from enough."
    translate({key: "O wiele za mało."})
    assert update()["stale"] == 0
    assert told("feed owl 25;feed owl 6") == "O wiele za mało."


def test_work_outlives_a_renaming_and_a_removal(polish, update):
    edit(RULES, "enough:", "plenty:")
    edit(RULES, "[owl, frog]", "[owl]")
    assert "actions.feed.require.plenty.because" in update()["contexts"]["stale"]
    assert entries()["actions.feed.require.plenty.because"].string == "Za mało."
    assert '#~ msgstr "żaba"' in PO.read_text("utf-8")
    edit(RULES, "[owl]", "[owl, frog]")
    update()
    assert (entries()["names.frog"].string, entries()["names.frog"].fuzzy) == ("żaba", False)


def test_inline_words_start_a_catalogue_which_then_comes_first(update):
    RULES.write_text(GAME + "words: {pl: {names: {owl: sowa}}}", "utf-8")
    update()
    assert entries()["names.owl"].string == "sowa"
    translate({"names.owl": "sówka"})
    assert "sówka" in told("feed owl 1")


def test_an_edition_inherits_what_it_does_not_reword(polish, update):
    edition = Path("lake.yaml")
    edition.write_text("extends: pond.yaml\nwords: {pl: {names: {owl: puchacz}}}", "utf-8")
    assert told("feed frog 5", edition) == "Gracz 1 daje żabie 5 kamieni."
    assert told("feed owl 5", edition) == "Gracz 1 daje puchacz 5 kamieni."
    assert "names.owl.komu" in update(file=edition)["contexts"]["missing"]
    assert entries(Path("lake.pl.po"))["names.frog"].string == "żaba"


def test_a_bundled_game_is_translated_in_the_current_folder(update):
    assert update(file="nim")["file"] == "nim.pl.po"
    translate({"name": "Zapałki"}, Path("nim.pl.po"))
    assert interpreter.load("nim", language="pl").name == "Zapałki"


def test_a_record_carries_its_catalogue(polish, rulesrun):
    story = rulesrun(RULES, "--lang", "pl", "--seed", "1", "--record", "game.json")[1]
    assert "Gracz 1 daje" in story
    PO.unlink()
    RULES.unlink()
    assert rulesrun("replay", "game.json")[1] == story


def test_a_copy_has_all_that_it_needs(polish, rulesrun):
    Path("editions").mkdir()
    Path("elsewhere").mkdir()
    Path("editions/lake.yaml").write_text("extends: '../pond.yaml'\nname: Lake", "utf-8")
    assert rulesrun("new", "elsewhere/mine", "--from", "editions/lake")[0] == 0
    assert rulesrun("new", "elsewhere/mine", "--from", "nim")[0] == 2
    PO.unlink()
    RULES.unlink()
    assert told("feed owl 2", "elsewhere/mine.yaml") == "Gracz 1 daje sowie 2 kamienie."


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_catalogue_as_an_editor_on_windows_saves_it(polish, encoding):
    text = PO.read_text("utf-8").replace("msgstr ", " msgstr\t").replace("ż", "z\u0307")
    PO.unlink()
    Path("pond.PL.PO").write_bytes(text.replace("\n", " \r\n").encode(encoding))
    assert told("feed frog 1") == "Gracz 1 daje żabie 1 kamień."


def test_a_date_that_runs_over_two_lines_is_located(rulesrun):
    PO.write_text('msgid ""\nmsgstr "POT-Creation-Date: 2026-01-02\\n 03:04+0100\\n"\n', "utf-8")
    status, *printed = rulesrun("check", RULES)
    assert status == 1
    assert "pond.pl.po:1:1: error: this header cannot be read: a date" in "".join(printed)


@pytest.mark.parametrize(
    ("written", "at", "cause"),
    [
        ('msgstr "sowa', (0, 13), "no closing quote"),
        ("msgstr sowa", (0, 8), "in quotes should start here"),
        ("msgstr „sowa”", (0, 8), "in quotes should start here"),
        ('msgstr "so"wa"', (0, 11), "goes on after this quote"),
        ('msgstr "so\\wa"', (0, 11), "backslash"),
        ('msgstrr "sowa"', (0, 1), "`msgstr` should come here"),
        ('msgstr "sowa"\nmsgstr "sówka"', (1, 1), "`msgid` should come here"),
        ('<<<<<<< ours\nmsgstr "sowa"', (0, 1), "conflict"),
        ('msgstr "sowa"\nmsgctxt "names.owl"\nmsgid "owl"\nmsgstr "x"', (2, 1), "there twice"),
    ],
)
def test_a_broken_catalogue_is_located_and_left_alone(update, rulesrun, written, at, cause):
    text = f'msgctxt "names.owl"\nmsgid "owl"\n{written}\n'
    PO.write_text(text, "utf-8")
    for command in (["translate", "--lang", "pl"], ["check"], ["play", "--lang", "pl"]):
        status, *printed = rulesrun(*command, RULES)
        assert status == 1
        assert f"pond.pl.po:{3 + at[0]}:{at[1]}: error: " in "".join(printed)
        assert cause in "".join(printed)
    assert PO.read_text("utf-8") == text
    assert rulesrun(RULES)[0] == 0


@pytest.mark.parametrize(
    ("text", "pointed_at", "cause"),
    [
        ("{player} daje {animal}.", "{player}", "has lost `{number}`"),
        ("{gracz} daje {animal} {number}.", "{gracz}", "no argument `gracz`"),
        ("{player} daje { animal } {number}.", "{ animal }", "no spaces"),
        ("{player} daje {animal} {number.", "{number.", "not closed"),
        ("{player} daje {animal} number}.", "}.", "never opened"),
        ("{player} {animal} {number, mnoga, other {#}}", "{number, m", "`mnoga` is nothing"),
        ("{player} {animal} {number, plural, one {#} few {#}", "{number, p", "not spelt as one"),
        (
            "{player} {animal} {number, plural, one {#} other {#}}",
            "{number",
            "lacks the form `few`",
        ),
        ("{player} {animal} {number, plural, 1 {#} other {#}}", "{number", "`1` is no form"),
        ("{player} {animal, select, owl {{animal}}} {number}", "{animal,", "no `other`"),
        ("{player} {animal.kogo} {number}", "{animal.kogo}", "`kogo`"),
    ],
)
@pytest.mark.parametrize("is_inline", [True, False])
def test_a_wrong_placeholder_is_a_located_warning(rulesrun, text, pointed_at, cause, is_inline):
    if is_inline:
        RULES.write_text(f'{GAME}words: {{pl: {{texts: {{feed: "{text}"}}}}}}', "utf-8")
    else:
        source = interpreter.load(RULES).words.template("feed")
        owl = 'msgctxt "names.owl"\nmsgid "owl"\nmsgstr "sowa"'
        PO.write_text(
            f'{owl}\nmsgctxt "actions.feed.text"\nmsgid "{source}"\nmsgstr ""\n"{text}"', "utf-8"
        )
    status, printed, _ = rulesrun("check", RULES, "--json")
    (found,) = json.loads(printed)["diagnostics"]
    assert (status, found["severity"]) == (0, "warning")
    assert cause in found["message"]
    assert found["source"][found["column"] - 1 :].lstrip('"').startswith(pointed_at)
    assert "{" not in told("feed owl 2")


def test_a_misspelt_form_is_pointed_at():
    names = "{owl: {word: sowa, komu: sowie}, frog: {word: żaba, kmou: żabie}}"
    RULES.write_text(f'{GAME}words: {{pl: {{names: {names}, texts: {{feed: "{FEED}"}}}}}}', "utf-8")
    (found,) = interpreter.load(RULES).warnings
    assert found.span.source_line[found.span.column - 1 :].startswith("kmou")
    assert found.hint == "did you mean `komu`?"


def test_a_countrys_code_is_no_languages(rulesrun):
    assert "did you mean `cs`" in rulesrun("translate", RULES, "--lang", "cz", "--check")[2]
    assert rulesrun("translate", RULES, "--lang", "../x")[0] == rulesrun("translate", RULES)[0] == 2


@pytest.mark.skipif(not shutil.which("msgmerge"), reason="needs GNU gettext")
def test_gettext_reads_and_merges_it(polish, update):
    edit(RULES, "There are too few.", "There are too few left " + "and so on " * 20)
    edit(RULES, "[owl, frog]", "[owl]")
    update()
    checked = subprocess.run(["msgfmt", "--check", "-o", "out.mo", PO], capture_output=True)
    assert (checked.returncode, checked.stderr) == (0, b"")
    PO.rename("old.po")
    edit(RULES, "Leave one.", "Please leave one.")
    update()
    subprocess.run(["msgmerge", "-q", "--previous", "-o", PO, "old.po", PO], check=True)
    assert update()["stale"] >= 2
    assert told("feed owl 3") == "Gracz 1 daje sowie 3 kamienie."
    assert entries()["actions.feed.require.enough.because"].string == "Za mało."


@pytest.mark.parametrize("language", ["en", "de", "fr"])
@pytest.mark.parametrize("game", ["hexherbei", "kleinemagier"])
def test_the_first_two_games_are_whole(update, game, language):
    result = update("--check", file=game, language=language)
    assert result["contexts"] == {"missing": [], "stale": []}


def test_a_names_forms_follow_it(polish):
    contexts = list(entries())
    assert contexts[contexts.index("names.owl") + 1] == "names.owl.komu"


def test_a_copy_of_a_bundled_game_keeps_its_french(rulesrun):
    rulesrun("new", "mine", "--from", "hexherbei")
    assert interpreter.load("mine.yaml", language="fr").words.name("owl") == "hibou"
