"""Hover, definition, references, completion, the outline and colours."""

import pytest
from lsprotocol import types as lsp
from market import EDITION, GAME, lay_out

from interpreter.lsp.colours import TYPES

pytestmark = pytest.mark.asyncio(loop_scope="session")

# A mistake of YAML, one of shape, one of syntax and an unknown name, none near what is asked.
FAULTY = (
    GAME.replace("name: Market", 'name: "Market')
    .replace("bots:", "view: {odd: {valeu: 1, colour: 2}}\nbots:")
    .replace("      win player", "      win player +\n    nowhere += 1")
)
both = pytest.mark.parametrize(
    "game", [GAME, FAULTY.replace("\n", "\r\n")], ids=["right", "faulty"]
)


async def test_the_sample_has_no_mistakes(editor):
    lay_out(editor)
    editor.type("deluxe.yaml", EDITION)
    assert await editor.diagnostics("market.yaml") == []
    assert await editor.diagnostics("deluxe.yaml") == []


@both
async def test_hover(editor, game):
    lay_out(editor, game)
    for context, *wanted in [
        ("co¦ins[player] -=", "coins: 0..99 per Player", "What each has to spend.", "Money"),
        ("< go¦al", "goal: 1..30 = 9", r"Points that \*win\*.", "The End"),
        ("-= du¦e", "due: number"),
        ("= ¦tool", "tool: Tool"),
        ("tool.co¦st", "Tool.cost: number"),
        ("= pri¦ce(", "price(thing, rebate): number = max(0, thing.cost - rebate)"),
        ("== fa¦rm", "farm: Tool", "weight: 9"),
        ("buys {ca¦rd,", "card: Card"),
        ("cou¦nt(", "count(collection)"),
        ("[bu¦y farm]", "buy <card: Card>"),
        ("  cho¦ose:", "What the player picks"),
    ]:
        params = lsp.HoverParams(**editor.at("market.yaml", context))
        said = (await editor.client.text_document_hover_async(params)).contents.value
        assert all(each in said for each in wanted), (context, said)


@both
async def test_definition(editor, game):
    lay_out(editor, game)
    editor.type("deluxe.yaml", EDITION)
    for name, context, *wanted in [
        ("market.yaml", "co¦ins[player] -=", "market.yaml", "coins:"),
        ("market.yaml", "given: co¦ins", "market.yaml", "coins: {type: 0..99 per Player, start: 5"),
        ("market.yaml", "paid(du¦e)", "market.yaml", "let due ="),
        ("market.yaml", "- reba¦te", "market.yaml", "price(thing, rebate)"),
        ("market.yaml", "0 - ca¦rd", "market.yaml", "choose: {card"),
        ("market.yaml", "{card.co¦st}", "cards.csv", "Name,Cost"),
        ("market.yaml", "tool.co¦st", "market.yaml", "items: {axe"),
        ("market.yaml", "[buy fa¦rm]", "cards.csv", "farm,2"),
        ("market.yaml", "[borrow fa¦rm]", "market.yaml", "items: {axe"),
        ("market.yaml", "buy black¦_market", "cards.csv", "Black Market"),
        ("market.yaml", '"{amo¦unt} bezahlt', "market.yaml", "paid: {with"),
        ("market.yaml", "[ri¦ch]", "market.yaml", "rich:"),
        ("deluxe.yaml", "all(co¦ins", "market.yaml", "coins:"),
        ("deluxe.yaml", "{afford¦able", "market.yaml", "affordable: {rule"),
        ("cards.csv", "co¦ins[", "market.yaml", "coins:"),
        ("market.fr.po", ": {amo¦unt}", "market.yaml", "paid: {with"),
    ]:
        params = lsp.DefinitionParams(**editor.at(name, context))
        (found,) = await editor.client.text_document_definition_async(params)
        file, line = editor.line(found)
        assert file == wanted[0] and line.startswith(wanted[1]), (context, file, line)


@both
async def test_references_reach_files_that_are_not_open(editor, game):
    lay_out(editor, game)
    at = editor.at("market.yaml", "co¦ins[player] -=")
    params = lsp.ReferenceParams(lsp.ReferenceContext(include_declaration=True), **at)
    found = await editor.client.text_document_references_async(params)
    assert {editor.marked(editor.name(x.uri), x.range) for x in found} == {"coins"}
    names = [editor.name(each.uri) for each in found]
    # In the game, all but the comment and the plural. In the catalogue, the two contexts.
    counts = {"market.yaml": GAME.count("coins") - 2, "deluxe.yaml": 2, "cards.csv": 1}
    assert {name: names.count(name) for name in names} == counts | {"market.fr.po": 2}


@pytest.mark.parametrize(
    ("old", "typing", "offered", "not_offered"),
    [
        ("bots:", "¦\nbots:", "invariants setup", "state coins"),
        ("    cite: Money", "    see¦", "seen_by internal", "type choose"),
        ("{piece: counters}", "{piece: counters, ¦}", "as pawns", "piece"),
        ("{piece: counters}", "{piece: ¦}", "disc hat", "coins"),
        ("      tell paid(due)", "      coins[player] += ¦", "due card coins goal count", "tool"),
        ("      tell paid(due)", "      if card.¦", "cost number", "weight coins"),
        ("      tell paid(due)", "      let x = max(held[player].¦", "cost weight", "effect"),
        ("      tell paid(due)", "      let x = Tool.¦", "axe farm first", "black_market"),
        ("      tell paid(due)", "      tell ¦", "paid", "coins buy"),
        ("      tell paid(due)", "      add d¦", "due coins", "tool"),
        ("      tell paid(due)", "      ¦", "let stop due coins", "tool"),
        ("to buy or borrow", "to buy or ¦", "borrow", "coins paid"),
        ("if held[p] == farm)", "if ¦", "p held farm", "due"),
        ("optional Tool per", "optional ¦ per", "Tool Card Player", "buy"),
        ("for {card.cost}.", "for {¦", "card player", "amount coins"),
        ("[buy farm]", "[buy ¦]", "farm black_market", "axe"),
        ("[buy farm]", "[¦]", "buy borrow", "paid"),
        ("[buy farm]", "\n      - ¦", "buy chance seat decline", "paid"),
        ("gender: n}", "¦}", "gender plural", "word"),
        ("for {card.cost}.", "for {card.¦", "cost plural", "weight"),
        ("      tell paid(due)", "      let x = [¦]", "due card coins", "tool"),
        ("[rich]", "[¦]", "rich", "buy"),
        ("      coins: Münzen", "      ¦", "coins axe buy", "held"),
        ("    remove: [", "    actions:\n      ¦\n    remove: [", "buy borrow", "coins"),
        ("What each has", "What ¦ has", "", "coins type"),
        ("# in coins", "# in ¦", "", "coins"),
    ],
)
async def test_completion(editor, old, typing, offered, not_offered):
    text = FAULTY.replace("bots:", "view2: 1\nbots:").replace(old, typing)
    lay_out(editor, text.replace("¦", ""))
    at = editor.at("market.yaml", text[: text.index("¦") + 1])
    found = await editor.client.text_document_completion_async(lsp.CompletionParams(**at))
    labels = {each.label for each in found}
    assert set(offered.split()) <= labels
    assert not set(not_offered.split()) & labels


async def test_completion_knows_the_cells_of_a_board(editor):
    game = GAME.replace("  Tool:", "  Field: {grid: [2, 2]}\n  Tool:")
    game = game.replace("{tool: Tool}", "{tool: Tool, field: Field}")
    lay_out(editor, game.replace("[borrow farm]", "[borrow farm ]"))
    params = lsp.CompletionParams(**editor.at("market.yaml", "borrow farm ¦]"))
    found = await editor.client.text_document_completion_async(params)
    assert {each.label for each in found} == {"a1", "a2", "b1", "b2"}


@both
async def test_outline(editor, game):
    lay_out(editor, game)
    params = lsp.DocumentSymbolParams(editor.document("market.yaml"))
    top = {x.name: x for x in await editor.client.text_document_document_symbol_async(params)}
    assert [each.name for each in top["state"].children] == ["coins", "held"]
    assert [each.name for each in top["components"].children[1].children] == ["axe", "farm"]
    assert top["scenarios"].children[0].name == "a farm costs two"
    buy = top["actions"].children[0]
    assert buy.kind == lsp.SymbolKind.Method
    assert editor.marked("market.yaml", buy.selection_range) == "buy"
    assert editor.marked("market.yaml", buy.range).endswith("card.effect()")


@both
async def test_colours(editor, game):
    lay_out(editor, game)
    params = lsp.SemanticTokensParams(editor.document("market.yaml"))
    data = (await editor.client.text_document_semantic_tokens_full_async(params)).data
    lines, line, column = {}, 0, 0
    for down, right, length, kind, _ in zip(*[iter(data)] * 5, strict=True):
        line, column = line + down, right + (0 if down else column)
        where = lsp.Range(lsp.Position(line, column), lsp.Position(line, column + length))
        if TYPES[kind] != "operator":
            lines.setdefault(line, []).append(
                f"{editor.marked('market.yaml', where)}/{TYPES[kind]}"
            )
    said = [" ".join(each) for each in lines.values()]
    assert (
        "let/keyword due/variable price/function card/parameter 0/number # in coins/comment" in said
    )
    assert "ask/keyword player/variable to/keyword buy/method or/keyword borrow/method" in said
    assert "optional/keyword Tool/type per/keyword Player/type" in said
    after_emoji = "player/variable card/parameter farm/enumMember card/parameter card/parameter"
    assert f"{after_emoji} cost/property" in said


async def test_other_yaml_gets_no_answers(editor):
    editor.type("ci.yaml", "name: CI\nsteps:\n  - run: make\n")
    at, client = editor.at("ci.yaml", "st¦eps"), editor.client
    assert await client.text_document_hover_async(lsp.HoverParams(**at)) is None
    assert await client.text_document_completion_async(lsp.CompletionParams(**at)) is None
    params = lsp.DocumentSymbolParams(at["text_document"])
    assert await client.text_document_document_symbol_async(params) is None
