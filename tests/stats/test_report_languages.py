"""Every report in a language with no Latin letter: only what is typed may keep any."""

import json
import re
from html import unescape
from pathlib import Path

import pytest
from pseudo import leaks, write_pseudo
from rich.cells import cell_len
from small_games import DIE, TROUBLE, run

from interpreter import native
from interpreter.analysis.diff import witness
from interpreter.report import blocks as b
from interpreter.report.writers import html
from interpreter.wording import Phrases

HEBREW = "אבגדהוזחטיכלמנסעפצקרשתךםןף"
KANA = "あいうえおかきくけこさしすせそたちつてとなにぬねのは"
QUICK = "--games=60", "--workers=1"

# Each variant differs from the plain game in the way that it is named after.
WELL = """
format: 1
name: Well
players: 2
parameters:
  depth: {type: 2..9, default: 3, about: How deep it is., assumed: A guess., try: [2], cite: Box}
  rope: {type: [short, long], default: short, ambiguous: Which rope?, try: [long]}
components:
  Stone: {items: [flint, chalk], assumed: The names are ours.}
  Side: [north, south]
state:
  level: 0..9
  rim: optional Stone per Side
  bag: {type: pile of 2 Stone, start: [flint], seen_by: nobody}
setup:
  constraints:
    mixed: {rule: distinct(rim), because: The stones differ., cite: Preparing}
  do: arrange rim
actions:
  drop:
    choose: {stone: Stone}
    require: {room: {rule: level < 9, because: It is full.}}
    do: level += chance [1, 2]
events:
  splash: {with: {size: 0..9}, text: Splash.}
flow:
  assumed: The first seat starts.
  do: |
    turns until level >= depth:
      ask player to drop
      tell splash(1)
    win 1
  try: [win 2]
measures:
  final_level: level
bots:
  heavy: {prefers: {drop: 1 if stone == flint else 0}}
variants:
  moves:
    about: Only flint is dropped.
    actions:
      drop:
        choose: {stone: Stone}
        require: {room: {rule: stone == flint, because: Chalk floats.}}
        do: level += chance [1, 2]
  odds: {actions: {drop: {choose: {stone: Stone}, do: "level += chance [1, 1, 2]"}}}
  turn: {flow: {do: "turns from 2 until level >= depth:\\n  ask player to drop\\nwin 1"}}
  result:
    flow: "turns until level >= depth:\\n  ask player to drop\\n  tell splash(1)\\nwin 2"
  events: {events: {splash: {with: {size: 0..9}, text: Splash., fleeting: true}}}
  view: {state: {bag: {type: pile of 2 Stone, start: [flint, chalk], seen_by: nobody}}}
  fault: {state: {level: 0..3}}
  same: {setup: {constraints: {mixed: {rule: same(rim), because: The stones are alike.}}}}
  doubtful: {assumed: Nobody plays it., set: {depth: 4}}
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    source, made = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("pseudo")
    for name, text in (("well", WELL), ("trouble", TROUBLE), ("die", DIE)):
        (source / f"{name}.yaml").write_text(text)
        write_pseudo(source / f"{name}.yaml", made)
    write_pseudo(source / "well.yaml", made, "he", HEBREW)
    write_pseudo(source / "well.yaml", made, "ja", KANA)
    return made


@pytest.fixture(autouse=True)
def there(folder, monkeypatch):
    monkeypatch.chdir(folder)
    monkeypatch.setattr(native, "available", lambda: False)  # quicker, and it brings a notice
    for name in ("SEARCHING", "PLAYING", "SHORTENING"):
        monkeypatch.setattr(witness, name, 50_000)


def report(capsys, command, language="qps"):
    """The text with its messages, and the page."""
    _, shown, said = run(capsys, *command.split(), *QUICK, "--lang", language, "--html=1.2")
    return shown + said, Path("1.2").read_text("utf-8")


def text_of(page):
    return unescape(re.sub("<[^>]*>", " ", re.sub("(?s)<style.*?</style>", "", page)))


KINDS = ("moves", "odds", "turn", "result", "events", "view", "fault")


@pytest.mark.parametrize(
    "command",
    [
        "simulate well.yaml --bots heavy,random --rotate --variant odds --set rope=long",
        "simulate well.yaml --sweep rope=short,long",
        "simulate die.yaml --sweep players=2,3",
        "simulate trouble.yaml --limit game_moves=9 --record 3.4",
        "audit well.yaml",
        "audit well.yaml --variant fault",
        "diff well.yaml same depth=2 --record 3.4",
        *(f"diff well.yaml {kind}" for kind in KINDS),
    ],
)
def test_nothing_is_said_outside_the_catalogue(capsys, command):
    shown, page = report(capsys, command)
    typed = "(?s)<(code|pre)>.*?</\\1>"
    assert leaks(text_of(re.sub(typed, "", page))) == []
    quoted = text_of(" ".join(found[0] for found in re.finditer(typed, page)))
    assert set(leaks(shown)) <= {*leaks(quoted), "replay", "llvmlite"}


@pytest.mark.parametrize("kind", ["moves", "odds"])
def test_json_is_the_same_in_every_language_but_for_its_sentences(capsys, kind):
    def answer(*language):
        found = json.loads(run(capsys, "diff", "well.yaml", kind, *QUICK, "--json", *language)[1])
        assert found["difference"]["kind"] == kind
        return [found[key] for key in ("names", "rules", "witness", "wins", "measures", "setups")]

    assert answer() == answer("--lang=qps")


@pytest.mark.parametrize(
    ("command", "typed"),
    [
        ("solve die.yaml --play random", ""),
        ("solve die.yaml", "roll chance"),
        ("solve well.yaml", "error play random rulesrun simulate"),
        ("setups well.yaml", "mixed distinct rim"),
    ],
)
def test_so_it_is_in_the_other_answers_and_in_refusals(capsys, command, typed):
    _, shown, said = run(capsys, *command.split(), "--lang=qps")
    assert leaks(shown + said) == sorted(typed.split()) and shown + said


def test_numbers_are_written_in_the_language_but_not_in_csv(capsys):
    shown = run(capsys, "solve", "die.yaml", "--play=random", "--set=edge=25", "--lang=de")[1]
    assert shown.startswith("Bei zufälligem Spiel gewinnt Spieler 1 25\u00a0% (1/4) der Partien.")
    command = "simulate", "die.yaml", "--games=1500", "--engine=reference", "--workers=1"
    assert "1.500 Partien" in run(capsys, *command, "--lang=de")[1]
    assert run(capsys, *command, "--csv", "--lang=de")[1] == run(capsys, *command, "--csv")[1]


def test_two_files_of_which_only_the_second_has_the_language(capsys):
    Path("plain.yaml").write_text(WELL.replace("default: 3", "default: 4"))
    shown, page = report(capsys, "diff plain.yaml well.yaml")
    assert '<html lang="qps"' in page and leaks(shown.splitlines()[0]) == ["plain", "well", "yaml"]
    status, _, said = run(capsys, "diff", "plain.yaml", "well.yaml", "--lang=cs")
    assert status == 2 and "no wording in `cs`" in said


def test_japanese_fits_the_width_and_its_columns_line_up(capsys):
    lines = report(capsys, "diff well.yaml depth=5", "ja")[0].splitlines()
    assert max(cell_len(line) for line in lines if "llvmlite" not in line) <= 100
    figures = r"(.*?[\d.]+% +[\d.]+%) "
    ends = [cell_len(found[1]) for line in lines if (found := re.match(figures, line))]
    assert len(ends) == 2 and len(set(ends)) == 1


@pytest.mark.filterwarnings("error")
def test_a_hebrew_page_runs_from_right_to_left(capsys):
    page = report(capsys, "diff well.yaml depth=9", "he")[1]
    assert '<html lang="he" dir="rtl">' in page
    assert re.search(r'<bdi dir="ltr">\+\d', page)


@pytest.mark.parametrize(
    ("text", "direction", "written"),
    [
        ("-3 עד +1.5", "rtl", "[-3] עד [+1.5]"),
        ("ראה my-game.yaml.", "rtl", "ראה [my-game.yaml]."),
        ("Not translated (yet).", "rtl", "[Not translated (yet).]"),
        (["Take ", b.Emphasis("one"), "."], "rtl", "[Take <em>one</em>.]"),
        ([b.Emphasis("קח"), " 2."], "rtl", "<em>קח</em> [2]."),
        ("עם `--games 5`", "rtl", "עם <code>--games 5</code>"),
        ("from שלום 3 to <4>", "ltr", "from [שלום] 3 to &lt;4&gt;"),
    ],
)
def test_what_runs_against_the_page_stays_in_one_piece(text, direction, written):
    words = Phrases("he" if direction == "rtl" else "en")
    page = html.write(b.Document("", [b.Paragraph(text)], words=words), "")
    assert f"<p>{written}</p>" in re.sub("<bdi[^>]*>(.*?)</bdi>", r"[\1]", page)
