import unicodedata

import openpyxl
import pytest
from editing import applied
from lsprotocol import types as lsp
from market import FILES, GAME, lay_out
from pygls.exceptions import JsonRpcException

import interpreter

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def renamed(editor, context, new, name="market.yaml"):
    """The new text of each file that changes."""
    params = lsp.RenameParams(new_name=new, **editor.at(name, context))
    changes = (await editor.client.text_document_rename_async(params)).changes
    return {editor.name(k): applied(editor.text(editor.name(k)), v) for k, v in changes.items()}


def expected(*replacements, newline="\n"):
    files = dict(FILES)
    for old, new in replacements:
        assert any(old in text for text in files.values()), old
        files = {name: text.replace(old, new) for name, text in files.items()}
    return {k: v.replace("\n", newline) for k, v in files.items() if v != FILES[k]}


@pytest.mark.parametrize(
    ("context", "new", "replacements"),
    [
        (
            "co¦ins[player] -=",
            "münzen",
            [("coins", "münzen"), ("# in münzen", "# in coins"), ("# münzen", "# coins")],
        ),
        ("{amo¦unt: 0", "sum_paid", [("amount", "sum_paid")]),
        ("to bu¦y", "get", [("buy", "get"), ("gets {", "buys {")]),
        ("0 - ca¦rd", "ware", [("card", "ware"), ("wares.csv", "cards.csv")]),
        ("{afford¦able", "payable", [("affordable", "payable")]),
        ("[ri¦ch]", "wealthy", [("rich", "wealthy")]),
        ("- reba¦te", "off", [("rebate", "off")]),
        ("card.eff¦ect", "use", [("effect", "use"), ("Effect", "Use")]),
        (
            "tool.co¦st",
            "fee",
            [("{cost: ", "{fee: "), ("tool.cost", "tool.fee")],
        ),
        (
            "{card.co¦st}",
            "fee",
            [(f"{x}.cost", f"{x}.fee") for x in ("card", "thing", "farm", "this")]
            + [("Name,Cost", "Name,Fee")],
        ),
        (
            "buy black¦_market",
            "night_fair",
            [("black_market", "night_fair"), ("Black Market", "Night Fair")],
        ),
        (
            "== fa¦rm",
            "plough",
            [
                *((f"{x} farm", f"{x} plough") for x in ("2},", "==", "borrow")),
                ("looks: {", 'looks: {plough: {glyph: "🚜"}, '),
            ],
        ),
    ],
)
async def test_a_rename_reaches_all_of_it_and_nothing_else(editor, context, new, replacements):
    lay_out(editor, newline="\r\n")
    name = "deluxe.yaml" if "afford" in context else "market.yaml"
    assert await renamed(editor, context, new, name) == expected(*replacements, newline="\r\n")


async def test_a_rename_reaches_the_placeholders_of_a_reason(editor):
    text = (
        "format: 1\nplayers: 1\nactions:\n  bid:\n    choose: {coins: 1..3}\n"
        "    require: {low: {rule: coins < 3, because: 'Not {coins}.'}}\nflow: ask 1 to bid\n"
    )
    editor.type("bids.yaml", text)
    changed = await renamed(editor, "rule: co¦ins", "gold", "bids.yaml")
    assert changed == {"bids.yaml": text.replace("coins", "gold")}


async def test_words_that_serve_a_namesake_are_copied(editor):
    lay_out(editor)
    for name, text in (await renamed(editor, "do: he¦ld", "lent")).items():
        editor.save(name, text)
    for language, word in (("de", "Werkzeug"), ("fr", "outil")):
        game = interpreter.load(editor.folder / "market.yaml", language=language)
        assert (list(game.model.state), list(game.model.measures)) == (["coins", "lent"], ["held"])
        assert [game.words.lexicon.name(name).text for name in ("held", "lent")] == [word, word]


@pytest.mark.parametrize(
    ("context", "header"),
    [
        ("hut.co¦st", "Name,Other.Wood,Other.Clay,Other.Gold,Bonus"),
        ("go¦ld]", "Name,Cost.Wood,Cost.Clay,Cost.Other,Bonus"),
        ("{bo¦nus", "Name,Cost.Wood,Cost.Clay,Cost.Gold,Other"),
    ],
)
async def test_a_rename_reaches_columns_that_are_empty_or_never_first(editor, context, header):
    editor.save("houses.csv", "Name,Cost.Wood,Cost.Clay,Cost.Gold,Bonus\nhut,1,2,,\n")
    editor.type(
        "town.yaml",
        "format: 1\nplayers: 1\nflow: draw\nmeasures: {all: sum(hut.cost) + hut.bonus}\n"
        "components:\n  Good: [wood, clay, gold]\n"
        "  House: {sheet: houses.csv, defaults: {bonus: 0}}\n",
    )
    changed = await renamed(editor, context, "other", "town.yaml")
    assert changed["houses.csv"] == f"{header}\nhut,1,2,,\n"


async def test_a_rename_works_beside_mistakes_and_loose_accents(editor):
    game = GAME.replace("win player", "win player +").replace("goal", "größe")
    game = unicodedata.normalize("NFD", game).replace("{gro\u0308ße: 3", '{"gr\\u00f6\\xdfe": 3')
    lay_out(editor, game)
    wanted = game.replace("gro\u0308ße", "aim").replace("gr\\u00f6\\xdfe", "aim")
    assert await renamed(editor, "< gro¦", "aim") == {"market.yaml": wanted}


@pytest.mark.parametrize(
    ("context", "new", "slip", "reason"),
    [
        ("co¦ins[player] -=", "held", None, "taken, at market.yaml:18"),
        ("co¦ins[player] -=", "two words", None, "is no name"),
        ("co¦ins[player] -=", "for", None, "word of the language"),
        ("let du¦e", "card", None, "a mistake at market.yaml:31"),
        ("< go¦al", "players", ("max(0,", "max(players,"), "would stand for something else"),
        ("- reba¦te", "thing", None, "a mistake at market.yaml:20"),
        ("for ¦p in", "player", None, "a meaning of its own"),
        ("cou¦nt(", "size", None, "built in"),
        ("< go¦al", "aim", ("win player", "win goal +"), "market.yaml:42 may use it"),
        ("< go¦al", "aim", ("bots:", "later: {it: goal}\nbots:"), "market.yaml:45 may use it"),
        ("< go¦al", "aim", ("name: Market", "name: [Market"), "cannot be read"),
    ],
)
async def test_a_rename_that_is_not_whole_is_refused(editor, context, new, slip, reason):
    lay_out(editor, GAME.replace(*slip) if slip else GAME)
    with pytest.raises(JsonRpcException, match=reason):
        await renamed(editor, context, new)


async def test_a_rename_into_a_workbook_is_refused(editor):
    book = openpyxl.Workbook()
    for row in (["Name", "Cost", "Effect"], ["farm", "goal"], ["Black Market", 2, "stop"]):
        book.active.append(row)
    book.save(editor.folder / "cards.xlsx")
    lay_out(editor, GAME.replace("cards.csv", "cards.xlsx"))
    for context in ("< go¦al", "[buy fa¦rm]", "{card.co¦st}"):
        with pytest.raises(JsonRpcException, match=r"the workbook cards\.xlsx"):
            await renamed(editor, context, "other")
    assert list(await renamed(editor, "let du¦e", "owed")) == ["market.yaml"]


async def test_a_bundled_game_is_not_changed_from_its_edition(editor):
    editor.type("mine.yaml", "extends: tictactoe\nadd:\n  measures: {full: count(board)}\n")
    with pytest.raises(JsonRpcException, match="comes with rulesrun"):
        await renamed(editor, "(bo¦ard", "grid", "mine.yaml")
    assert list(await renamed(editor, "fu¦ll", "size", "mine.yaml")) == ["mine.yaml"]
