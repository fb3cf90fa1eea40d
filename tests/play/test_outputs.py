"""No command writes over what it read, or over anything but its own kind of file."""

import os
from pathlib import Path

import pytest

RULES = """\
# {"record": 1} <html>
format: 1
players: 2
parameters: {top: {type: 1..9, default: 1, try: [2]}}
state: {n: 0..top}
flow: n = chance 0..2
"""
WRITERS = [
    "simulate FILE --games 9 --html",
    "simulate FILE --games 9 --record",
    "diff FILE top=2 --games 0 --html",
    "diff FILE top=2 --games 0 --record",
    "diff nim.yaml FILE --games 0 --html",
    "audit FILE --games 9 --html",
    "FILE --record",
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("command", WRITERS)
@pytest.mark.parametrize("way", ["itself", "base", "link", "hard link"])
def test_the_rules_are_never_written_over(rulesrun, command, way):
    (rules := Path("rules.html")).write_text(RULES)
    Path("edition.yaml").write_text("extends: rules.html")
    os.symlink(rules, "link")
    os.link(rules, "hard link")
    file = "edition.yaml" if way == "base" else "rules.html"
    out = way if "link" in way else "./rules.html"
    status, shown, said = rulesrun(*command.replace("FILE", file).split(), out)
    assert (status, shown, rules.read_text()) == (2, "", RULES)
    assert "would overwrite the rule file" in said


@pytest.mark.parametrize("option", ["--html", "--record"])
def test_nor_is_another_file(rulesrun, option):
    Path("notes.txt").write_text("My notes.")
    status, _, said = rulesrun("simulate", "nim.yaml", option, "notes.txt")
    assert (status, Path("notes.txt").read_text()) == (2, "My notes.") and "left as it is" in said


def test_two_outputs_need_two_files(rulesrun):
    status, _, said = rulesrun("simulate", "nim.yaml", "--html", "out", "--record", "./out")
    assert status == 2 and "name two files" in said


def test_a_page_is_replaced_whole_and_keeps_its_permissions(rulesrun):
    command = "simulate", "nim.yaml", "--engine=reference", "--workers=1", "--html", "report"
    assert rulesrun(*command, "--games=3")[0] == 0
    os.chmod("report", 0o600)
    with open("report", encoding="utf-8") as reading:
        assert rulesrun(*command, "--games=4")[0] == 0
        assert "--games=3" in reading.read()
    assert "--games=4" in Path("report").read_text("utf-8")
    assert (os.listdir(), os.stat("report").st_mode & 0o777) == (["report"], 0o600)
