"""How the sheet retells offers, trials, results, cards, amounts and paths."""

import json
import shutil

import pytest
import yaml
from pseudo import leaks, write_pseudo

import interpreter
from interpreter.explain import rules_sheet

GAME = """
format: 1
players: 2..3
components:
  Good: [wood, clay]
  Cell: {grid: [3, 3]}
  Town: {items: [aran, brod], links: [[aran, brod, 3]], link: Road}
  Card:
    texts: [text]
    steps: [effect]
    items:
      well: {size: 1, cost: {wood: 2}, text: Take a coin., effect: "gold[player] += this.size"}
      inn: {size: players, cost: {wood: 1, clay: 1}}
      crown: {size: 3, effect: win player}
state:
  n: 0..9
  gold: 0..9 per Player
  stock: 0..9 per Good per Player
  hand: pile of Card
  row: list of Card
  here: Cell
  rock: bool per Cell
  owner: optional Player per Road
define:
  size(card): card.size + 1
  rich: gold[player] > 3
events:
  seen: {with: {lit: bool}, text: "It is {lit, select, true {light} other {dark}}."}
steps:
  earn: gold[player] += 1
actions:
  gain(limit): {choose: {k: 1..limit}}
flow: draw
"""


def write(folder, **changes):
    (path := folder / "game.yaml").write_text(json.dumps(yaml.safe_load(GAME) | changes))
    return path


def told(folder, heading, **changes):
    sections = rules_sheet(interpreter.load(write(folder, **changes))).to_json()["sections"]
    first, *_ = next(each["entries"] for each in sections if each["heading"] == heading)
    return " ".join(step["text"] for step in first["steps"])


@pytest.mark.parametrize(
    ("flow", "said"),
    [
        (
            "1 may gain(4) up to 3 times while n < 5 else: n = 1",
            "Player 1 may choose “gain” (limit: 4) up to 3 times, for as long as “n” is less "
            "than 5. If that offer is declined: Set “n” to 1.",
        ),
        (
            "if not stock[1] >= well.cost: draw",
            "If for at least one good, the stock of Player 1 is less than the cost of well:",
        ),
        (
            "stock[1] -= min(stock[1], inn.cost)",
            "Lower the stock of Player 1 by the lesser of the stock of Player 1 and the cost of "
            "inn (for each good).",
        ),
        ("stock[2] -= {clay: 2}", "Lower the stock of Player 2 by 2 × clay."),
        ("n = well.size + size(well)", "Set “n” to the size of well plus “size” for well."),
        ("row = hand + [inn]", "Set the row to the hand together with inn."),
        (
            "row = sorted(c for c in hand by [c.size, c.number])",
            "Set the row to all cards in the hand, sorted by the size of that card and, where that "
            "is equal, the ordinal number of that card, lowest first.",
        ),
        (
            "for player in Player: earn",
            "For each player (who counts as the active player): Carry out “earn”.",
        ),
        (
            "turns:\n  if after(earn, not rich): break",
            "Take turns: If after a mere trial of “earn”, “rich” is false:",
        ),
        (
            "n = distance(aran, brod, r for r in Road if owner[r] == 1 by r.length)",
            "Set “n” to the length of the shortest path from aran to brod, using only all roads "
            "whose owner is Player 1, each counting as the length of that road.",
        ),
        (
            "n = count(reachable(here, c for c in Cell if not rock[c]))",
            "Set “n” to the number of cells reachable from “here”, entering only all cells not "
            "marked “rock”.",
        ),
        (
            "here = step(here, 1, 2)",
            "Set “here” to the cell that lies 1 to the east and 2 to the north of “here”.",
        ),
        (
            "tell seen(rock[here])",
            "Announce: “It is light.” or “It is dark.” (this also tells “rock” for “here”)",
        ),
    ],
)
def test_a_statement_is_retold(tmp_path, flow, said):
    assert told(tmp_path, "Course of play", flow=flow).startswith(said)


def test_a_result_names_its_tie_breaks_in_order_and_its_teams(rulesrun, tmp_path):
    result = {"score": "n", "best": "lowest", "ties": ["gold[player]", "rich"], "team": "rich"}
    assert (
        "The lowest score wins. - A tie is broken by the gold of that player: the lowest wins. "
        "- A tie is broken by 1 if “rich” is true, otherwise 0: the lowest wins. "
        "- Those who are still tied share the win. - Players win and lose together"
    ) in " ".join(rulesrun("explain", write(tmp_path, result=result))[1].split())


def test_cards_are_listed_with_their_texts_and_effects(rulesrun, tmp_path):
    said = " ".join(rulesrun("explain", write(tmp_path))[1].split())
    assert "Road - Between aran and brod (length: 3)." in said
    assert (
        "Well Size: 1; cost: 2 × wood “Take a coin.” "
        "- Effect: Raise the gold of the active player by the size of well. "
        "Inn Size: the number of players; cost: 1 × wood and 1 × clay"
    ) in said
    assert "Crown, effect - The active player wins" in said.partition("End of the game")[2]


def test_a_tuned_card_is_shown_alone(rulesrun, tmp_path):
    said = rulesrun("explain", write(tmp_path), "--set", "Card.crown.size=5")[1]
    changes = " ".join(said.partition("Components")[0].split())
    assert "Now: Crown (size: 5)." in changes
    assert "Before: Crown (size: 3)." in changes
    assert "Well" not in changes


@pytest.mark.parametrize("name", ["deckbuilder", "traitors"])
def test_all_of_a_card_list_can_be_translated(rulesrun, tmp_path, name):
    path, *_ = [shutil.copy(each, tmp_path) for each in interpreter.load(name).rules.files]
    path = write_pseudo(path, tmp_path)
    assert not leaks(rulesrun("explain", path, "--lang", "qps")[1])
