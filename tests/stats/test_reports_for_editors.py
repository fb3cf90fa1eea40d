"""What someone who does not program finds in a `diff` and an `audit`."""

import re
from pathlib import Path

import pytest
from small_games import DIE, TROUBLE, run

from interpreter.read import bundled
from interpreter.report.paths import command_line, short_names
from interpreter.report.writers.bars import COLOURS

STICKS = """
format: 1
name: Sticks
players: 2
parameters:
  last_one_wins: {type: bool, default: true, about: Whether the last stick wins., try: [false]}
state:
  sticks: {type: 0..4, start: 4}
actions:
  pick:
    text: "{player} picks {number}."
    choose: {number: 1..3}
    require:
      few: {rule: number <= 2, because: Take only a few.}
      enough: number <= sticks
    do: sticks -= number
flow: |
  turns until sticks == 0:
    ask player to pick
    if sticks == 0 and last_one_wins:
      win player
"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.yaml").write_text(STICKS)
    Path("die.yaml").write_text(DIE)


def opening(capsys, *changes):
    text = STICKS
    for old, new in changes:
        text = text.replace(old, new)
    Path("b.yaml").write_text(text)
    shown = run(capsys, "diff", "a.yaml", "b.yaml", "--games=0")[1]
    return " ".join(shown.partition("What that does to play")[0].split())


def test_two_sentences_of_the_authors_need_no_code(capsys):
    said = opening(capsys, ("<= 2", "<= 1"), ("only a few", "just one"))
    assert said.endswith("a.yaml “Take only a few.” b.yaml “Take just one.”")


def test_a_sentence_that_stayed_is_not_passed_off_as_the_difference(capsys):
    said = opening(capsys, ("<= 2", "<= 1"))
    assert "Both say: “Take only a few.”" in said
    assert re.search(r"a\.yaml [^<]*\b(2|two)\b.* b\.yaml [^<]*\b(1|one)\b", said)


def test_with_no_sentence_only_what_changed_is_shown(capsys):
    said = opening(capsys, ("win player", "lose player"))
    assert "The course of the game Neither has a sentence" in said
    assert "loses" in said and "pick" not in said and "==" not in said


def test_a_parameter_is_told_by_its_sentence_and_its_values(capsys):
    said = opening(capsys, ("default: true", "default: false"))
    assert said.endswith("Whether the last stick wins. a.yaml yes b.yaml no")


def test_an_audit_asks_plain_questions_and_names_the_present_rule(capsys):
    shown = run(capsys, "audit", "a.yaml", "--games=2000", "--html=out.html")[1]
    assert "last_one_wins" not in shown
    assert re.search(r"1 +Whether the last stick wins\. Is it", shown)
    assert re.search(
        "present rule: yes</th><th[^>]*>other reading: no", Path("out.html").read_text("utf-8")
    )


def test_a_chart_has_the_figures_of_its_table_in_the_colours_of_its_legend(capsys):
    Path("b.yaml").write_text(DIE.replace("pips: face", "pips: face // 2"))
    run(capsys, "diff", "die.yaml", "b.yaml", "--games=2000", "--html=out.html")
    page = Path("out.html").read_text("utf-8")
    bars, histogram = re.findall('(?s)<figure class="chart">.*?</figure>', page)
    row = re.search('<td class="l">pips</td>(.*)', page)[1]
    before, after, change = re.findall('<td class="r">([^<]+)', row)
    assert float(change) == pytest.approx(25 - 50.5, abs=1)
    assert re.findall("<(?:strong|span)>([-0-9.]+)<", bars) == [change, before, after]
    assert "seat 1 wins" not in bars and "pips" in histogram
    assert all(histogram.count(colour) > 2 for colour in COLOURS[:2]) and "opacity" not in histogram


def test_no_folder_is_named(capsys, tmp_path, monkeypatch):
    Path("trouble.yaml").write_text(TROUBLE)
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path / "elsewhere")
    page, games = tmp_path / "out.html", ("--games=50", "--engine=reference", "--workers=1")
    for command in (
        ("diff", tmp_path / "trouble.yaml", tmp_path / "die.yaml", "--limit=game_moves=9"),
        ("simulate", tmp_path / "trouble.yaml", "--limit=game_moves=9"),
        ("diff", "nim", "edition.yaml"),
    ):
        Path("edition.yaml").write_text("extends: nim.yaml\nflow: draw")
        both = run(capsys, *command, *games, f"--html={page}")[1] + page.read_text("utf-8")
        assert re.search(r"\w\.yaml:\d", both) and "--html=out.html" in both
        assert tmp_path.name not in both and str(bundled()[0].parent) not in both


def test_files_of_one_name_keep_the_folder_that_tells_them_apart(tmp_path):
    paths = "/x/old/game.yaml", "/x/new/game.yaml", "/x/new/base.yaml"
    assert [*short_names(paths).values()] == ["old/game.yaml", "new/game.yaml", "base.yaml"]
    here = str(tmp_path / "games" / "a b.yaml")
    assert command_line(["diff", here, paths[0]]) == "rulesrun diff 'games/a b.yaml' game.yaml"


def test_an_edition_in_another_language_shows_only_what_it_changed(capsys):
    flow = STICKS[STICKS.index("flow:") :].replace("win player", "lose player")
    names = "words: {de: {names: {sticks: Hölzer, pick: nehmen}}}"
    Path("de.yaml").write_text(f"extends: a.yaml\nlanguage: de\n{names}\n{flow}", "utf-8")
    said = run(capsys, "diff", "a.yaml", "de.yaml", "--games=0")[1].partition("What that does")[0]
    assert "loses" in said and "nehmen" not in said and "pick" not in said


def test_a_new_move_is_one_change_with_all_its_parts(capsys):
    more = "  peek: {choose: {n: 1..2}, require: {low: n < 2}}\nflow:"
    assert "differ" in (said := opening(capsys, ("flow:", more))) and " 1 rule" in said


def test_a_doubt_with_no_short_values_is_a_question_too(capsys):
    Path("c.yaml").write_text(
        "extends: a.yaml\nadd: {state: {spare: {type: bool, assumed: Unsaid.}}}"
    )
    shown = run(capsys, "audit", "c.yaml", "--games=100", "--html=out.html")
    assert "Unsaid. Is the present rule the right one?" in Path("out.html").read_text("utf-8"), (
        shown
    )
