"""What a designer's repository runs: the schema, the hook, annotations and JUnit XML."""

import json
import re
import shlex
import subprocess
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
import yaml
from jsonschema import Draft202012Validator
from pages import DOCS
from referencing import Registry, Resource

from interpreter.cli import hook
from interpreter.read import bundled

GAME = """\
format: 1
players: 2
components:
  Card: {sheet: cards.csv, texts: [text]}
state:
  total: 0..9
actions:
  take:
    choose: {card: Card}
    do: |
      total += card.cost
      if total > 3:
        win player
flow: |
  turns:
    ask player to take
scenarios:
  an owl costs one: {play: [take owl], expect: total == 1}
"""
CARDS = 'name,cost,text\nowl,1,"Hoots.\nTwice."\nfrog,2,Croaks.\n'
WARNED = GAME + "name: Player # one\n"


@pytest.fixture(autouse=True)
def game(rulesrun, monkeypatch):
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)
    write("cards.csv", CARDS)
    write("game.yaml", GAME)


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, "utf-8")


@pytest.fixture
def validator(rulesrun):
    schema = json.loads(rulesrun("schema")[1])
    return Draft202012Validator(schema, registry=Registry())  # which can fetch nothing


def test_a_plain_validator_takes_every_bundled_game(validator):
    inside = Registry().resolver_with_root(Resource.from_contents(validator.schema))
    for reference in re.findall(r'"\$ref": "(.*?)"', json.dumps(validator.schema)):
        assert inside.lookup(reference).contents
    for path in bundled():
        validator.validate(yaml.load(path.read_bytes(), yaml.CSafeLoader))


@pytest.mark.parametrize(
    ("wrong", "place"),
    [
        ("  more: {players: 0}", "$.scenarios.more.players"),
        ("  more: {about: [a]}", "$.scenarios.more.about"),
        ("table: {looks: {owl: {size: 2}}}", "$.table.looks.owl"),
    ],
)
def test_a_plain_validator_sees_into_every_section(validator, wrong, place):
    assert [each.json_path for each in validator.iter_errors(yaml.safe_load(GAME + wrong))] == [
        place
    ]


def test_only_strict_fails_on_a_warning(rulesrun):
    assert rulesrun("check", "--strict", "game.yaml") == (0, "game.yaml: fine\n")
    write("game.yaml", WARNED)
    status, printed = rulesrun("check", "game.yaml")
    assert status == 0
    assert rulesrun("check", "--strict", "game.yaml") == (1, printed)
    assert rulesrun("check", "--strict", "--json", "game.yaml")[0] == 1


def commands(printed):
    """What GitHub's runner would obey: each command's name, properties and message."""
    found = []
    for line in printed.splitlines():
        if command := re.fullmatch(r"\s*::(\S+) (.*?)::(.*)", line):
            properties = (each.split("=", 1) for each in command[2].split(","))
            found.append((command[1], {k: unquote(v) for k, v in properties}, unquote(command[3])))
        else:
            assert not line.lstrip().startswith("::") and "##[" not in line
    return found


@pytest.mark.parametrize("name", ["game.yaml", "::a,line=9 %0A ##[group].yaml"])
def test_annotations_carry_the_place_and_the_text(rulesrun, name):
    write(name, WARNED.replace("total > 3:", "totals > 3:  # 100%0A ::error::x ##[error]"))
    status, printed = rulesrun("check", "--github", name)
    error, warning = commands(printed)
    place = {"file": name, "line": "12", "col": "10", "endColumn": "15"}
    assert (status, *error[:2]) == (1, "error", {"title": "rulesrun", **place})
    assert (warning[0], warning[1]["line"]) == ("warning", "19")
    assert rulesrun("check", name)[1].startswith(f"{error[2]}\n\n{warning[2]}\n\n")


@pytest.mark.parametrize(("first", "line"), [("", "4"), ("sep=,\n", "5")])
def test_a_row_is_annotated_on_its_line_from_the_root(rulesrun, monkeypatch, first, line):
    monkeypatch.setenv("GITHUB_WORKSPACE", str(Path.cwd().parent))
    write("cards.csv", first + CARDS.replace("frog,2", "frog,2 + hats"))
    ((_, place, message),) = commands(rulesrun("check", "--github", "game.yaml")[1])
    assert (place["file"], place["line"]) == (f"{Path.cwd().name}/cards.csv", line)
    assert "row 3, column B" in message


def test_junit_has_each_test_with_its_verdict(rulesrun):
    odd = '"<b> & ]]> \\"é\\" \\e\\uffff"'
    write("failing.yaml", f"{GAME}  {odd}: {{expect: total == 5}}\nsteps:\n  idle: total = 0\n")
    write("faulty.yaml", GAME.replace("0..9", "0..3").replace("players: 2", "players: 2..3"))
    write("broken.yaml", GAME.replace("total > 3", "totals > 3"))
    files = "game.yaml", "failing.yaml", "faulty.yaml", "broken.yaml", "missing.yaml"
    assert rulesrun("test", *files, "--games", "3", "--junit", "out/junit.xml")[0] == 2
    root = ElementTree.parse("out/junit.xml").getroot()
    counts = [[int(x.get(key)) for key in ("tests", "failures", "errors")] for x in (root, *root)]
    assert counts == [[10, 3, 2], [2, 0, 0], [3, 1, 0], [3, 2, 0], [1, 0, 1], [1, 0, 1]]
    assert [(each.get("classname"), each.get("name")) for each in root[0]] == [
        ("game.yaml.scenarios", "an owl costs one"),
        ("game.yaml.random", "--players 2"),
    ]
    assert root[1][1].get("name") == '<b> & ]]> "é" \\x1b\\uffff'
    assert "total == 5" in root[1][1].findtext("failure")
    assert "rulesrun replay " in root[2][1].findtext("failure")
    assert root[3].find("testcase/error").get("message") == "nothing is called `totals`"


def test_junit_keeps_warnings_and_replaces_only_its_own_kind(rulesrun):
    write(
        "game.yaml",
        GAME.replace("      total +=", "      if total == 9:\n        draw\n      total +="),
    )
    for _ in range(2):
        assert rulesrun("test", "game.yaml", "--games", "3", "--junit", "junit.xml")[0] == 0
    assert "warning" in ElementTree.parse("junit.xml").findtext("testsuite/system-out")
    for name in ("game.yaml", "cards.csv"):
        before = Path(name).read_bytes()
        assert rulesrun("test", "--junit", name, "game.yaml")[0] == 2
        assert Path(name).read_bytes() == before


@pytest.mark.parametrize(
    ("changed", "checked"),
    [
        (["cards.csv"], ["game.yaml", "more/my edition.yml"]),
        (["more/my edition.de.po", "ci.yml"], ["more/my edition.yml"]),
        (["-torn.yaml"], ["-torn.yaml"]),
        (["ci.yml", ".yamllint.yaml"], []),
    ],
)
def test_the_hook_checks_the_games_that_read_a_changed_file(changed, checked, monkeypatch):
    write("more/my edition.yml", "extends: ../game.yaml\n")
    write("more/my edition.de.po", "")
    write("-torn.yaml", "format: 1\nplayers: [\n")
    write("ci.yml", "extends:\n  template: other.yml\n")
    write(".yamllint.yaml", "extends: default\n")
    subprocess.run("git init -q && git add .", shell=True, check=True)
    runs = []
    monkeypatch.setattr("interpreter.cli.main", runs.append)
    hook.main(["check", "--lang", "de", *changed])
    assert runs == ([["check", "--lang", "de", "--", *checked]] if checked else [])


def test_the_manuals_configurations_work(rulesrun):
    blocks = re.findall(r"```yaml\n(.*?)```", (DOCS / "repository.md").read_text("utf-8"), re.S)
    hooks, workflow = map(yaml.safe_load, blocks)
    offered = yaml.safe_load((DOCS.parent / ".pre-commit-hooks.yaml").read_bytes())
    entries = {each["id"]: each["entry"].partition(f" {hook.__name__} ")[2] for each in offered}
    for each in hooks["repos"][0]["hooks"]:
        assert rulesrun(entries[each["id"]], *each["args"], "--", "game.yaml")[0] == 0
    write("rules/mygame.yaml", GAME)
    write("rules/cards.csv", CARDS)
    lines = [step.get("run", "") for step in workflow["jobs"]["rules"]["steps"]]
    typed = [shlex.split(x.replace("*", "mygame"))[1:] for x in lines if x.startswith("rulesrun")]
    assert [rulesrun(*words)[0] for words in typed] == [0, 0, 1]  # nothing is translated yet
    assert Path("results/junit.xml").exists()
