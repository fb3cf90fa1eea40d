"""The translator's page of the manual, followed word for word."""

import re
import shutil
import subprocess
from io import BytesIO
from pathlib import Path

import pytest
from babel.messages.pofile import read_po, write_po
from pages import BLOCK, DOCS, assert_shown
from pseudo import fill, garbled

from interpreter.game import Options
from interpreter.read import read_rules
from interpreter.translation import update
from interpreter.wording import patterns

PO, FINISHED = Path("mine.cs.po"), DOCS / "translating/mine.cs.po"
STAND_IN = re.compile("[а-я]+")


def read(text):
    return read_po(BytesIO(text.encode()))


def save(catalog):
    for each in catalog:
        each.flags -= {"python-format", "python-brace-format"}
    with PO.open("wb") as file:
        write_po(file, catalog)


def fill_in(entries):
    catalog = read(PO.read_text("utf-8"))
    for typed in (each for each in read(entries) if each.id):
        entry = catalog.get(typed.id, typed.context)
        assert entry, f"the catalogue does not ask for {typed.context}"
        entry.string, entry.flags = typed.string, entry.flags - {"fuzzy"}
    save(catalog)


def stand_in_for_the_translator():
    """Whoever adds or rewords a phrase of the program need not know Czech.

    Such a phrase may also ask for a new form of a name. The game's own messages must all be there.
    """
    made = update(read_rules(Path("mine.yaml")), "cs", Options())
    catalog, left = read(made.text), {*made.missing, *made.stale}
    assert [each for each in left if not re.match(r"phrases\.|names\.[^.]+\.", each)] == []
    assert len(left) < made.total / 4, f"{FINISHED.name} has fallen far behind the program"
    for each in catalog:
        if each.context in left:
            each.string, each.flags = "", each.flags - {"fuzzy"}
    save(catalog)
    fill(PO, placeholders_only)


def placeholders_only(message):
    """With no plural, which would lack a form that Czech has."""
    shown = sorted(patterns.printed(patterns.parse(message)))
    return garbled(" ".join(["later", *(f"{{{name}}}" for name in shown)]))


def follow(instruction, text):
    verb, _, name = instruction.partition(" ")
    if verb == "take":
        shutil.copy(DOCS / "translating" / name, name)
        if name == PO.name:
            stand_in_for_the_translator()
    elif verb == "fill":
        fill_in(text)
    elif verb == "find":
        assert set(text.splitlines()) <= set(PO.read_text("utf-8").splitlines())
    elif verb == "write":
        Path(name).write_text(text, "utf-8")
    else:
        assert verb == "change"
        old, new = (line[1:] for line in text.splitlines())
        Path(name).write_text(Path(name).read_text("utf-8").replace(old, new), "utf-8")


@pytest.mark.deep
def test_the_page_leads_to_a_checked_edition_and_its_diff_in_czech(rulesrun):
    for instruction, kind, text in BLOCK.findall((DOCS / "translating.md").read_text("utf-8")):
        if instruction:
            follow(instruction, text)
        if kind == "console":
            command, _, shown = text.removeprefix("$ rulesrun ").partition("\n")
            status, printed = rulesrun(*command.split())
            assert_shown(shown, printed)
            assert status == 0, printed
    assert command.startswith("diff ")
    # Of the 1,680 layouts, 168 have a wheel of one colour, and 216 have three colours on each.
    assert f"je dovoleno {1680 - 168 - 216:,} rozestavení".replace(",", " ") in " ".join(
        shown.split()
    )
    for report in (printed, Path("diff.html").read_text("utf-8")):
        assert STAND_IN.findall(report) == [], f"this phrase needs its Czech in {FINISHED}"
    assert '<html lang="cs"' in Path("sheet.html").read_text("utf-8")


@pytest.mark.skipif(not shutil.which("msgmerge"), reason="needs GNU gettext")
@pytest.mark.parametrize(
    "path", [FINISHED, *sorted(DOCS.parent.glob("rules/**/*.po"))], ids=lambda path: path.name
)
def test_gettext_finds_our_catalogues_sound_and_whole(path, tmp_path):
    merged = tmp_path / "merged.po"
    subprocess.run(["msgmerge", "-q", "-o", merged, path, path], check=True)
    for file in (path, merged):
        checked = subprocess.run(
            ["msgfmt", "--check", "-o", tmp_path / "out.mo", file], capture_output=True
        )
        assert (checked.returncode, checked.stderr) == (0, b"")
        assert all(each.string and not each.fuzzy for each in read(file.read_text("utf-8")))
