"""However a file was saved, it means the same, or the message names the cause."""

import os
import re
import subprocess
import sys
import unicodedata

import pytest
import yaml
from reading import GAME, edited, meaning, mistakes, pointed_at, read

from interpreter.diagnostics import OptionError, RulesError, Source
from interpreter.limits import Limits
from interpreter.read import bundled, read_rules, read_tree, tree

NBSP = "\u00a0"
RULE = "rule: number <= sticks"
BLOCK = "do: |\n      sticks -= number\n      if sticks == 0:\n        win player"


@pytest.fixture(params=[tree.LOADER, yaml.BaseLoader], ids=["fast", "pure"])
def either_parser(request, monkeypatch):
    monkeypatch.setattr(tree, "LOADER", request.param)


SAME = {
    "bom": GAME.encode("utf-8-sig"),
    "utf-16": GAME.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 without a mark": GAME.encode("utf-16-be"),
    "utf-32": GAME.encode("utf-32"),
    "crlf": GAME.replace("\n", "\r\n").encode(),
    "cr": GAME.replace("\n", "\r").encode(),
    "trailing spaces": re.sub(r"(?m)^( {0,2}\w+:.*)$", r"\1  ", GAME.split("flow")[0]).encode()
    + GAME[GAME.index("flow") :].encode(),
    "no final newline": GAME.rstrip().encode(),
    "markers": f"%YAML 1.2\n---\n{GAME}...\n---\n".encode(),
    "quoted numbers": edited("format: 1", 'format: "1"').replace("21", "'21'").encode(),
    "decomposed": unicodedata.normalize("NFD", GAME).encode(),
    "comments": edited("Too few.", "Too few.  # why").replace(RULE, f"{RULE} # why").encode(),
    "merge key": edited("{type: 1..30,", "{<<: &usual {type: 1..30, default: 1},").encode(),
}


@pytest.mark.parametrize("way", SAME)
def test_same_meaning(way, tmp_path, either_parser):
    (tmp_path / "game.yaml").write_bytes(SAME[way])
    assert meaning(read_rules(tmp_path / "game.yaml")) == meaning(read(GAME))


def test_scalars_mean_what_was_typed():
    document = meaning(read(edited("[5, 9]", "[010, 1:30, 1e3, ~]")))
    assert document["parameters"]["goal"]["try"] == ["010", "1:30", "1e3", "~"]
    assert document["components"]["Answer"] == {"items": ["yes", "no", "on"]}


def test_windows_1252_is_named(tmp_path):
    (tmp_path / "game.yaml").write_bytes(GAME.encode("cp1252"))
    with pytest.raises(RulesError, match=r"(?s)game.yaml:2:8: .*Käse.*Windows-1252.*UTF-8"):
        read_rules(tmp_path / "game.yaml")


@pytest.mark.parametrize(
    ("old", "new", "at", "words"),
    [
        ("  sticks: 0", "\tsticks: 0", "\tsticks", "tab"),
        ("      if sticks", "\tif sticks", "\tif", "tab"),
        ("  sticks: 0", f"{NBSP * 2}sticks: 0", NBSP, "non-breaking"),
        ("  sticks: 0", f"  sticks:{NBSP}0", NBSP, "non-breaking"),
        ("name: ", f"name:{NBSP}", NBSP, "non-breaking"),
        ("Too few.", "“Stop: too few.”", "“", "curly"),
        ("2..4", "“2..4”", "“", "curly"),
        ("actions:", "Actions:", "Actions", "lower case"),
        ("choose:", "chose:", "chose", "did you mean `choose`"),
        (RULE, "rlue: number <= sticks", "rlue", "did you mean `rule`"),
        (RULE, "test: number <= sticks", "test", "its keys are `rule`, `because`"),
        (RULE, "cite: Play", "enough", "needs `rule`"),
        (RULE, "rule:", "rule", "is empty"),
        (RULE, "rule: !over", "!over", "`not`"),
        (RULE, "rule: ! over", "! over", "`not`"),
        (RULE, "rule: !(a or b)", "!(a", "`not`"),
        (RULE, "rule: [1, 2] == x", "[1", "starts with `[`"),
        (RULE, "rule: x == card #2", "#2", "comment"),
        (RULE, "rule: x == card #and y", "#and", "comment"),
        (RULE, "rule: x == card # and y", "# and", "comment"),
        (RULE, "about: {cite: a, assumed:b}", "assumed:b", "space after"),
        (RULE, "rule: >\n          a # why\n          and b", "and b", "joins"),
        (BLOCK, "do: if over: win player", ": win", "`|`"),
        (BLOCK, "do:\n      if over:\n        win player", "if over", "`|`"),
        (BLOCK, "do:\n      x = 1\n      if over:\n        win player", ":", "`|`"),
        (BLOCK, "do:\n      win\n      player", "player", "`|`"),
        (BLOCK, "do: >\n      x = 1\n      y = 2", "y = 2", "`|`"),
        (BLOCK, "do:\n      - x = 1", "- x", "without dashes"),
        (BLOCK, "do: | x = 1", "| x", "nothing may follow"),
        ("Too few.", "Rule #1 forbids it.", "#1", "quotes"),
        ("Too few.", "Mind the # of sticks.", "# of", "quotes"),
        ("Too few.", "Stop: too few.", ": too", "quotes"),
        ("Too few.", '"Stop" is the word.', "is the", "quotes end"),
        ("Too few.", '"Too few.', '"Too', "never closed"),
        ("Too few.", "*Too* few.", "*Too", "start with `*`"),
        ("Too few.", "Too\x1b[2J few.", "\x1b", "U+001B"),
        ("Too few.", "Too\u2028few.", "\u2028", "U+2028"),
        ("Too few.", "{number} is too many.", "{number}", "starts with `{`"),
        ("Too few.", "{number}", "{number}", "starts with `{`"),
        ("All gone.", "{player}", "{player}", "starts with `{`"),
        ("[5, 9]", "[min(5, 9)]", ", 9)", "comma"),
        ("{number: 1..3}", "{number: near(a, b)}", ", b)", "comma"),
        ("{number: 1..3}", "{number: hand[player]}", "[player", "quotes"),
        ("Zu wenige.", "Nein, zu wenige.", ", zu", "comma"),
        ("[yes, no, on]", "[yes, no", "[yes", "end of this bracket"),
        ("[yes, no, on]", "[yes, not sure]", "not sure", "letters, digits"),
        ("{ring: 3,", "{ring: 3, grid: [1, 2],", "grid", "exactly one"),
        ("  sticks: 0", "  my sticks: 0", "my sticks", "letters, digits"),
        ("  pass:", "  pass:\n  pass: stop", "pass: stop", "twice"),
        ("  left(n)", "  left: 1\n  left(n)", "left(n)", "twice"),
        ("  pass:", " pass:", "pass", "indentation"),
        ("Too few.", "#1 forbids it.", "#1", "leaves the value empty"),
        ("Too few.", "“Too few.”", "“", "curly"),
        ("format: 1", "```yaml\nformat: 1", "```", "Markdown"),
        ("  de:", f"  {NBSP}de:", NBSP, "non-breaking"),
        ("2..4", "2-4", "2-4", "`2..4`"),
        ("format: 1", "format: 2\nnovelty: 1", "2", "newer rulesrun"),
        ("format: 1\n", "", "name", "needs `format`"),
        ("events:", "---\nevents:", "events", "second YAML document"),
    ],
)
def test_one_message_names_the_cause(old, new, at, words, either_parser):
    [found] = mistakes(edited(old, new))
    assert pointed_at(found.span).startswith(at)
    assert words in f"{found.message} {found.hint}"


def test_a_statement_may_run_on_after_an_operator():
    game = meaning(read(edited(BLOCK, "do: x = min(a,\n      b) +\n      c")))
    assert game["actions"]["pick"]["do"] == "x = min(a, b) + c"


def test_every_mistake_is_reported_and_pruned():
    text = edited("0..goal", "[1]").replace("choose", "Choose").replace("Too few.", "[a]")
    rules = read(text)
    assert [each.span.line for each in rules.diagnostics] == [10, 18, 22]
    document, _ = rules.resolve()
    pick = document.map("actions").map("pick")
    assert document.map("state").map("sticks").broken and not document.broken
    assert pick.map("choose").map("number").string("from") == "1..3"
    assert list(pick.map("require").map("enough").values) == ["rule"]


@pytest.mark.parametrize("old", ["  sticks: 0..goal", "players: 2..4"])
def test_losing_a_section_breaks_the_document(old):
    rules = read(edited(old, "  - sticks" if "sticks" in old else ""))
    assert len(rules.diagnostics) == 1 and rules.resolve()[0].broken


@pytest.mark.parametrize(
    "written",
    [
        "a @ b",
        "a\n\n   b  @",
        "&mark a @",
        "'it''s\n   '' @'",
        r'"\t\"\u00e9\x20 \\ @"',
        '"a\\\n    \\ b @"',
        "|\n  a\n\n    b @\n",
        "|2-  # a\n    a\n  a @\n",
        ">\n  a\n  a\n    c\n  d @\n",
        "e\u0301e\u0301 \u1112\u1161\u11ab @",
        "|\n  e\u0301\n  😀 e\u0301 @",
    ],
)
def test_a_character_is_located_inside_any_scalar(written, either_parser):
    text = read_tree(Source("a", f"größe: {written}"), Limits())[0].values["größe"]
    assert unicodedata.is_normalized("NFC", text.value)
    assert pointed_at(text.locate(text.value.index("@")))[0] == "@"


def test_lookup_order(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    game = bundled()[-1]
    assert read_rules(game.stem).paths == (game,)
    with pytest.raises(OptionError, match=f"did you mean `{game.stem}`"):
        read_rules(f"{game.stem}x.yaml")
    (tmp_path / "rules").mkdir()
    for folder in (tmp_path / "rules", tmp_path):
        (folder / game.name).write_text(GAME, encoding="utf-8")
        assert read_rules(game.name).paths[0].resolve() == folder / game.name
    for name, words in [("rules", "folder"), ("a\0b", "no rule file"), ("x" * 999, "no rule file")]:
        with pytest.raises(OptionError, match=words):
            read_rules(name)


def test_any_name_in_an_ascii_locale(tmp_path):
    (tmp_path / unicodedata.normalize("NFD", "遊び é.YAML")).write_bytes(GAME.encode())
    (tmp_path / "ß 2.yml").write_bytes("extends: 遊び é".encode())
    script = "import sys, interpreter.read as r; print(len(r.read_rules(sys.argv[1]).sources))"
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-c", script, tmp_path / "ß 2.yml"]
    assert subprocess.check_output(command, env=os.environ | locale) == b"2\n"
