"""The rules sheet beside a rulebook, with its drawn layouts, as a page, and in a catalogue."""

import json
import re

import pytest
from pseudo import leaks, write_pseudo

GAME = """
format: 1
name: Flags
players: 2
components:
  Colour: {items: [red, blue, gold], cite: Contents}
  Tower: [near, middle, far]
state:
  flag: Colour per Tower
setup:
  constraints:
    varied: {rule: distinct(flag), because: All flags differ., cite: "Setup, second step"}
    gold_far: "flag[far] == gold"
    some_gold: gold in flag
    always: "flag[near] == red or flag[near] != red"
  do: arrange flag
actions:
  wave:
    cite: Your turn
    choose: {tower: Tower}
    require: {bright: {rule: "flag[tower] != blue", cite: Blue flags}}
flow: ask 1 to wave
variants:
  calm: {about: No waving., cite: "Variant: Calm", flow: draw}
words:
  de:
    headings: {Contents: Inhalt, Your turn: Dein Zug}
"""
WRAPPED = """FLAGS

1. CONTENTS
Three towers
Three flags
A cloth bag
This leaflet

2.  Set-up:
Put the towers in a row, and draw a flag for each of them from the
Cloth Bag
without looking. Then do as follows:
1. Look at the flags
2. Swap any two that you dislike

3. Your Turn

Wave a flag.

Who wins?

Nobody.

VARIANT - CALM
Do not wave.
"""
MARKDOWN = """---
title: Flags
---
# Flags
A short line

## 1. CONTENTS
* Three towers

2.  Set-up:
-----------
Put the *towers* in a row.
```
# no heading
```
### 3. Your Turn {#turn}
Wave a flag.

**Who wins?**

Nobody.
## [VARIANT - CALM](#top) ##
Do not wave.
"""
HEADINGS = ["1. CONTENTS", "2. Set-up", "3. Your Turn", "Who wins?", "VARIANT - CALM"]


@pytest.fixture
def game(tmp_path):
    (path := tmp_path / "flags.yaml").write_text(GAME)
    return path


@pytest.fixture
def beside(rulesrun, game):
    def run(text, *options, encoding="utf-8"):
        (path := game.with_name("book.txt")).write_bytes(text.encode(encoding))
        status, output, errors = rulesrun("explain", game, "--rulebook", path, "--json", *options)
        assert status == 0, errors
        return json.loads(output)["rulebook"]

    return run


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (WRAPPED, "utf-8"),
        (MARKDOWN, "utf-8-sig"),
        (WRAPPED.replace("\n", "\r\n"), "utf-16"),
    ],
    ids=["wrapped", "markdown", "notepad"],
)
def test_sections_are_found_and_matched_as_people_write_them(beside, text, encoding):
    found = beside(text, encoding=encoding)
    assert (found["uncited"], found["unknown"]) == (["Who wins?"], ["Blue flags"])
    titles = {x["heading"]: [entry["title"] for entry in x["entries"]] for x in found["sections"]}
    cited = [["Colour"], ["Varied"], ["Wave"], [], ["Variant “calm”"]]
    assert titles == dict(zip(HEADINGS, cited, strict=True))


def test_a_table_of_contents_has_no_sections(beside):
    text = "Flags\nContents\nSetup\nYour turn\n\nContents\nFlags.\nSetup\nDraw.\nYour turn\nWave.\n"
    assert [x["heading"] for x in beside(text)["sections"]] == ["Contents", "Setup", "Your turn"]


def test_a_heading_may_run_into_its_text_if_it_is_cited(beside):
    found = beside("Blue flags: never wave one.\nNote: be kind.\n")
    assert [(x["heading"], len(x["entries"])) for x in found["sections"]] == [("Blue flags", 1)]


def test_a_longer_word_does_not_narrow_a_heading(beside):
    found = beside("Content\nFlags.\n\nSet\nDraw.\n\nYour\nWave.\n")
    assert found["uncited"] == ["Content", "Set", "Your"]


def test_a_translated_heading_matches_in_its_language(beside):
    text = "Inhalt\nFahnen.\n\nDein Zug\nWinke.\n\nSetup\nZiehe.\n"
    assert beside(text)["uncited"] == ["Inhalt", "Dein Zug"]
    assert beside(text, "--lang", "de")["uncited"] == []


def test_a_rulebook_that_cannot_be_read_is_refused_with_the_cause(rulesrun, game):
    def refusal(name, data, *options):
        if data:
            game.with_name(name).write_bytes(data)
        status, _, errors = rulesrun("explain", game, "--rulebook", game.with_name(name), *options)
        assert status
        return errors

    assert "cannot read" in refusal("absent.txt", None)
    assert "save the rulebook as .txt or .md" in refusal("book.PDF", b"%PDF-1.7")
    assert "UTF-8" in refusal("old.txt", "Zubehör\n".encode("cp1252"))
    assert "longer than 5,000 bytes" in refusal("long.txt", b"a" * 5001, "--limit=file_bytes=5000")


def test_each_constraint_is_shown_kept_and_broken(rulesrun, game):
    sections = json.loads(rulesrun("explain", game, "--json")[1])["sections"]
    found = {
        x["title"]: x["layouts"] for each in sections for x in each["entries"] if "layouts" in x
    }

    def broken(title, which):
        flags = found[title][which]["flag"]
        flags = [*flags.values()] if isinstance(flags, dict) else flags
        kept = (len({*flags}) == 3, flags[2] == "gold", "gold" in flags)
        return [x for x, y in zip(("Varied", "Gold far", "Some gold"), kept, strict=True) if not y]

    for title in ("Varied", "Gold far"):
        assert (broken(title, "allowed"), broken(title, "forbidden")) == ([], [title])
    assert "Some gold" in broken("Some gold", "forbidden")
    assert [each["verdict"] for each in found.values()] == ["only", "only", "implied", "idle"]
    said = rulesrun("explain", game)[1]
    assert "This rule forbids no layout at all." in said
    assert "What differs: near and far." in said.partition("Gold far")[2]


def test_a_forbidden_layout_is_found_far_from_the_allowed_one(rulesrun, tmp_path):
    (path := tmp_path / "lamps.yaml").write_text(
        "format: 1\nplayers: 1\nstate: {lit: bool per 1..4}\nflow: draw\n"
        "setup: {do: arrange lit, constraints: {alike: same(lit), first: 'lit[1]'}}"
    )
    said = " ".join(rulesrun("explain", path)[1].partition("First")[2].split())
    assert re.search("by this rule alone: .*no no no no", said)


def test_the_page_is_whole_and_keeps_the_rulebook_as_text(rulesrun, game):
    (book := game.with_name("book.md")).write_text("# Setup\n<script>x</script>\n# <b>End\nBye.")
    assert rulesrun("explain", game, "--rulebook", book, "--html", game.with_name("p.html"))[0] == 0
    page = game.with_name("p.html").read_text("utf-8")
    assert "&lt;script&gt;x" in page
    assert not re.search(r"<script|<b>|<link|src=", page)
    assert page.count("<svg") >= 6


@pytest.mark.parametrize("options", [["kleinemagier", "--variant=master-magician-en"], ["hearts"]])
def test_all_of_the_sheet_is_in_the_catalogue(rulesrun, tmp_path, options):
    path = write_pseudo(options[0], tmp_path)
    assert leaks(rulesrun("explain", path, "--lang", "qps", *options[1:])[1]) == []
