import json
import subprocess
import unicodedata

import openpyxl
import pytest
from editing import COMMAND, Editor, applied
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.lsp.client import LanguageClient

from interpreter.read import data_folder

pytestmark = pytest.mark.asyncio(loop_scope="session")

GAME = """\
format: 1
players: 2
components:
  Card: {items: {witch: {cost: 2}, farm: {cost: 1}}}
state:
  größe: 0..9
events:
  grown: {with: {amount: 0..9}, text: "🌱 {amount}"}
flow: |
  größe += 1
  tell grown(größe)
"""
SHEET_GAME = "format: 1\nplayers: 1\ncomponents:\n  Card: {sheet: FILE}\nflow: draw\n"


async def test_unsaved_text_gets_what_check_says_of_it(editor):
    editor.save("game.yaml", GAME)
    wrong = GAME.replace("größe += 1", "grösse += 1").replace("{amount}", "{amuont}")
    editor.type("game.yaml", wrong)
    found = await editor.diagnostics("game.yaml")
    editor.save("saved.yaml", wrong)
    command = [*COMMAND[:-1], "check", "--json"]
    said = subprocess.run([*command, editor.folder / "saved.yaml"], capture_output=True).stdout
    expected = [
        (x["line"], f"{x['message']}\n{x['hint']}") for x in json.loads(said)["diagnostics"]
    ]
    assert len(expected) == 2
    assert [(x.range.start.line + 1, x.message) for x in found] == expected
    editor.type("game.yaml", GAME)
    assert await editor.diagnostics("game.yaml") == []


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("measure", "slip"),
    [
        ("größe + größa", "größa"),
        ("{about: 🎲🎲 ä, value: größe + größa}", "größa"),
        ("{about: 'it''s 🎲', value: 'größe + größa'}", "größa"),
        ('"gr\\u00f6\\xdfe +\\t größa"', "größa"),
        ('"größe + gr\\u00f6\\xdfa"', "gr\\u00f6\\xdfa"),
        ('"größe +\n    größa"', "größa"),
        ("größe +\n    größa", "größa"),
        ("|\n    (größe +  # 🎲\n      größa)", "größa"),
        (">-\n    größe +\n    größa", "größa"),
        ("&anchor größe + größa\n  again: *anchor", "größa"),
        (unicodedata.normalize("NFD", "größe + größa"), "gro\u0308ßa"),
    ],
)
async def test_a_slip_is_marked_and_mended_in_each_style(editor, measure, slip, newline):
    text = f"{GAME}measures:\n  twice: {measure}\n".replace("\n", newline)
    editor.type("game.yaml", text)
    (found,) = await editor.diagnostics("game.yaml")
    assert editor.marked("game.yaml", found.range) == slip
    (fix,) = await editor.fixes("game.yaml")
    assert applied(text, fix.edit.changes[editor.uri("game.yaml")]) == text.replace(slip, "größe")


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("events:", "evnts:"),
        ("{amount}", "{amuont}"),
        ("Card.witch.cost", "Card.wich.cost"),
        ("[measures.size]", "[size]"),
        ("[measures.size]", "[measures.sise]"),
        ("1: größe}", "1: größa}"),
    ],
)
async def test_a_fix_changes_only_the_slip(editor, right, wrong):
    good = GAME + (
        "measures: {size: größe}\nscenarios: {seen: {sees: {1: größe}}}\n"
        "variants: {cheap: {set: {Card.witch.cost: 1}, remove: [measures.size]}}\n"
    )
    editor.type("game.yaml", text := good.replace(right, wrong))
    (fix,) = await editor.fixes("game.yaml")
    assert applied(text, fix.edit.changes[editor.uri("game.yaml")]) == good


async def test_an_edition_follows_the_unsaved_text_of_its_base(editor):
    editor.save("game.yaml", GAME)
    editor.type("big.yaml", "extends: game.yaml\nadd:\n  measures: {size: größe}\n")
    assert await editor.diagnostics("big.yaml") == []
    editor.type("game.yaml", GAME.replace("größe", "height"))
    (found,) = await editor.diagnostics("big.yaml")
    assert found.message.startswith("nothing is called `größe`")
    editor.close("game.yaml")
    assert await editor.diagnostics("big.yaml") == []


async def test_a_sheet_is_marked_in_its_cell_and_watched(editor):
    editor.save("cards.csv", 'Name;Cost\r\n"Old ""Mill""\r\n🎲";1\r\nWitch; "2 * playrs"\r\n')
    editor.type("game.yaml", SHEET_GAME.replace("FILE", "cards.csv"))
    (found,) = await editor.diagnostics("cards.csv")
    assert editor.marked("cards.csv", found.range) == "playrs"
    editor.save("cards.csv", "Name;Cost\nWitch;2\n")
    change = lsp.FileEvent(editor.uri("cards.csv"), lsp.FileChangeType.Changed)
    editor.client.workspace_did_change_watched_files(lsp.DidChangeWatchedFilesParams([change]))
    assert await editor.diagnostics("cards.csv") == []


async def test_a_workbooks_mistake_stands_where_it_is_named(editor):
    book = openpyxl.Workbook()
    book.active.append(["Name", "Cost"])
    book.active.append(["Witch", "playrs"])
    book.save(editor.folder / "cards.xlsx")
    editor.type("game.yaml", SHEET_GAME.replace("FILE", "cards.xlsx"))
    (found,) = await editor.diagnostics("game.yaml")
    assert editor.marked("game.yaml", found.range) == "cards.xlsx"
    assert "row 2, column B" in found.message
    assert not await editor.fixes("game.yaml")


async def test_a_catalogue_is_checked_without_its_rule_file_open(editor):
    editor.save("game.yaml", GAME)
    editor.save("game.de.po", "")
    message = 'msgctxt "events.grown.text"\nmsgid "🌱 {amount}"\nmsgstr "🌱 {anzahl}"\n'
    editor.type("game.de.po", message)
    (found,) = await editor.diagnostics("game.de.po")
    assert editor.marked("game.de.po", found.range) == "{anzahl}"
    assert found.severity == lsp.DiagnosticSeverity.Warning


@pytest.mark.parametrize(
    "text",
    [
        "name: CI\non: push\njobs:\n  test:\n    steps: [{run: make}]\n",
        "extends: default\nrules:\n  line-length: disable\n",
        "extends: other.yaml\nparameters: {a: 1}\n",
        "format: json\nname: logs\nsteps: [\n",
        "format: 1\npackages: []\n",
        "- a\n- b\n",
        "",
    ],
)
async def test_other_yaml_is_left_alone(editor, text):
    editor.type("other.yaml", text)
    assert await editor.diagnostics("other.yaml") is None


async def test_broken_yaml_is_reported_and_closing_clears_it(editor):
    editor.type("game.yaml", GAME.replace("0..9\n", "[0..9\n"))
    assert len(await editor.diagnostics("game.yaml")) == 1
    editor.close("game.yaml")
    assert await editor.diagnostics("game.yaml") == []


async def test_stale_texts_are_dropped(editor):
    text = (data_folder("rules") / "kleinemagier.yaml").read_text()
    for number in range(30):
        editor.type("game.yaml", f"{text}\nslip{number}: 1\n")
    (found,) = await editor.diagnostics("game.yaml")
    assert "slip29" in found.message
    assert len([each for each in editor.heard if each.uri == editor.uri("game.yaml")]) < 10


@pytest.mark.deep
async def test_a_refusal_and_the_end_leave_nothing_in_the_editors_log(tmp_path):
    client = LanguageClient("editor", "1")
    await client.start_io(*COMMAND)
    await client.initialize_async(lsp.InitializeParams(lsp.ClientCapabilities()))
    editor = Editor(client, tmp_path)
    editor.type("game.yaml", GAME)
    with pytest.raises(JsonRpcException, match="Not renamed"):
        at = editor.at("game.yaml", "  ¦größe")
        await client.text_document_rename_async(lsp.RenameParams(new_name="if", **at))
    await client.shutdown_async(None)
    client.exit(None)
    process = client._server
    assert (await process.stderr.read(), await process.wait()) == (b"", 0)
    await client.stop()
