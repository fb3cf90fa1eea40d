"""`rulesrun simulate` and the pages, as a user meets them."""

import csv
import json
import shlex
from html.parser import HTMLParser
from pathlib import Path

import pytest
from small_games import DIE, PRIZE, TROUBLE, agrees, game_of, run

from interpreter import native, simulate
from interpreter.analysis.diff.comparison import compare
from interpreter.analysis.simulation import simulations
from interpreter.analysis.workers import Plan, Workers
from interpreter.report import blocks, effects
from interpreter.report.spreadsheet import spreadsheet
from interpreter.report.writers import html


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in (("die", DIE), ("prize", PRIZE), ("trouble", TROUBLE)):
        Path(f"{name}.yaml").write_text(text)


def test_json_is_the_python_result(capsys):
    status, shown, said = run(capsys, "simulate", "die.yaml", "--games=99", "--seed=5", "--json")
    assert (status, json.loads(shown)) == (0, simulate(game_of(DIE), games=99, seed=5))
    assert said.startswith("Played 99 games")


@pytest.mark.parametrize(
    ("arguments", "answer"),
    [
        ("die.yaml --set edge=0", "Seat 2 wins most: 9"),
        ("die.yaml --set edge=50 --games 100", "No seat is clearly ahead."),
        (
            "prize.yaml --bots shy,keen --rotate",
            "keen wins most: 50.0% of games, while shy wins 0.0",
        ),
        ("die.yaml --sweep edge=0,99", "Changing “edge” from 0 to 99 raises the share of games"),
        ("die.yaml --sweep players=2..3", "No value of “number of players” makes a clear"),
        ("prize.yaml --bots shy --games 9", "Nobody won any of the 9 games that were finished."),
        ("die.yaml --games 1", "The games are too few to tell whether a seat is ahead."),
        ("prize.yaml --bots keen,random --games 2", "The games are too few to tell whether a bot"),
    ],
)
def test_the_answer_comes_first(capsys, arguments, answer):
    status, shown, _ = run(capsys, "simulate", *arguments.split())
    assert status == 0 and shown.startswith(answer)


@pytest.mark.parametrize("players", [1, 3])
def test_with_nobody_to_beat_the_answer_is_the_score(capsys, players):
    Path("solo.yaml").write_text(f"format: 1\nplayers: {players}\nflow: finish\nresult: 6 * 7\n")
    assert run(capsys, "simulate", "solo.yaml")[1].startswith("The average score is 42.")


def test_a_histogram_in_the_terminal(capsys):
    Path("two.yaml").write_text(DIE.replace("pips: face", "pips: 5 if face <= 50 else 7"))
    shown = run(capsys, "simulate", "two.yaml")[1]
    assert shown.endswith("  ████    ████\n  5   6   7\n")


def test_a_sweep_as_csv(capsys):
    shown = run(capsys, "simulate", "die.yaml", "--sweep=edge=10..11,80", "--csv")[1]
    rows = [row for row in csv.DictReader(shown.splitlines()) if row["quantity"] == "wins.1"]
    assert [(row["edge"], row["games"]) for row in rows] == [
        (v, "10000") for v in ("10", "11", "80")
    ]
    for row in rows:
        assert agrees({k: float(row[k]) for k in ("mean", "low", "high")}, int(row["edge"]) / 100)


def test_a_sweep_over_lists(capsys):
    listed = DIE.replace("parameters:", "parameters:\n  die: {type: list of 1..100, default: [1]}")
    Path("die.yaml").write_text(listed.replace("chance 1..100", "chance die"))
    shown = run(capsys, "simulate", "die.yaml", "--sweep=die=[7, 7],[9]", "--json")[1]
    found = [(x["value"], x["measures"]["pips"]["mean"]) for x in json.loads(shown)["sweep"]]
    assert found == [("[7, 7]", 7), ("[9]", 9)]


def test_no_cell_becomes_a_formula():
    with Workers() as pool:
        (result,) = simulations([Plan().job(game_of(PRIZE))], 2, pool)
    values = ["=1+1", "+a", "-a", "@a", " =a", "a;=b", "\t=a", "-3"]
    header, *rows = csv.reader(spreadsheet(dict.fromkeys(values, result), "=name").splitlines())
    firsts = list(dict.fromkeys(row[0] for row in (header, *rows)))
    assert firsts == ["'=name", "'=1+1", "'+a", "'-a", "'@a", "' =a", "a;'=b", "\\t=a", "-3"]


def test_a_fault_leaves_a_record_and_overwrites_nothing(capsys):
    Path("trouble-fault.json").write_text("mine")
    status, shown, said = run(capsys, "simulate", "trouble.yaml", "--limit=game_moves=9")
    assert status == 1 and "trouble.yaml:11:" in shown and "did not end" in shown
    assert "rulesrun replay trouble-fault-2.json" in said
    assert Path("trouble-fault.json").read_text() == "mine"
    status, *output = run(capsys, "replay", "trouble-fault-2.json")
    assert status == 1 and "trouble.yaml:11:" in "".join(output)


def test_no_game_finishes(capsys):
    flags = "--limit=game_moves=1", "--games=5", "--html=out.html"
    for more in ([], ["--sweep=edge=1,2"]):
        status, shown, _ = run(capsys, "simulate", "die.yaml", *flags, *more)
        assert status == 0 and "did not end" in shown.splitlines()[0]


def test_one_line_of_notice_without_llvmlite(capsys, monkeypatch):
    monkeypatch.setattr(native, "available", lambda: False)
    said = run(capsys, "simulate", "die.yaml", "--sweep=edge=1,2", "--games=9", "--workers=1")[2]
    assert said.count("llvmlite is not installed") == 1 and len(said.splitlines()) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--csv --json", "choose one of"),
        ("--sweep edge", "NAME=VALUE"),
        ("--sweep edge=", "from 1 to 1,000 values"),
        ("--sweep edge=1..999999999999", "from 1 to 1,000 values"),
        ("--sweep egde=1,2", "did you mean `edge`"),
        ("--sweep edge=1,100", "100"),
        ("--sweep players=2,x", "no number of players"),
        ("--sweep edge=1,2 --set edge=3", "both set and swept"),
        ("--html missing/out.html", "no folder `missing`"),
        ("--html die.yaml", "named like a rule file"),
        ("--games 0", "--games"),
    ],
)
def test_wrong_command_lines(capsys, arguments, message):
    status, shown, said = run(capsys, "simulate", "die.yaml", *arguments.split())
    assert (status, shown) == (2, "") and message in said


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.links, self.text = [], [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name.endswith(("href", "src"))]

    def handle_data(self, data):
        self.text += data


MARKUP = "<script>[red]$\\frac$ 魔法</svg>"
MARKED = (
    DIE.replace("name: Die", f'name: "\\e[2J{MARKUP.replace(chr(92), 2 * chr(92))}"').replace(
        "default: 30", f"default: 30, try: [60], assumed: '{MARKUP}'"
    )
    + f"words: {{en: {{names: {{pips: '{MARKUP}'}}}}}}"
)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("arguments", "charts"),
    [("simulate", 3), ("simulate --sweep edge=1,2", 5), ("audit", 1)],
)
def test_pages_stand_alone_and_keep_text_as_text(capsys, arguments, charts):
    Path("my game.yaml").write_text(MARKED, "utf-8")
    command = [*arguments.split(), "my game.yaml", "--games=2000", "--html=out.html"]
    status, shown, _ = run(capsys, *command)
    assert status == 0 and f"\\x1b[2J{MARKUP}" in shown and "\x1b" not in shown
    written = Page(Path("out.html").read_text("utf-8"))
    assert written.tags.count("figure") == charts and "script" not in written.tags
    assert all(link.startswith("#") for link in written.links)
    assert MARKUP in written.text and shlex.join(["rulesrun", *command]) in written.text


def test_a_comparison_is_drawn():
    result = compare(game_of(DIE), game_of(DIE, parameters={"edge": "60"}), Plan(400))
    report = blocks.Document(
        "Die", [*effects.comparison(game_of(DIE).words, result, ("<b>", "_b"))]
    )
    written = Page(html.write(report, ""))
    assert written.tags.count("figure") == 1 and "b" not in written.tags
    assert written.text.count("differs") == 2
