"""What the table teaches: the guide, questions, refusals, the latest events and the end."""

import pytest
from table_helpers import Client, loaded, table

import interpreter
from interpreter.game import Options
from interpreter.read import read_rules
from interpreter.table.live import HERE, LINK
from interpreter.table.lobby import Lobby
from interpreter.table.painting import described
from interpreter.testing import survey

TO_A_DOUBLE_JUMP = "e3 d4, b6 a5, g3 h4, c7 b6, h2 g3, d8 c7, g1 h2, f6 e5"
ORCHARD = """\
format: 1
name: Orchard
players: 2
components:
  Plot: {grid: [3, 3]}
state:
  fruit: 0..9 per Player
  fence: bool per Plot
  trees: optional Player per Plot
actions:
  pick:
    text: "{player} picks {number}."
    choose: {number: 1..3}
    do: |
      fruit[player] += number
      if fruit[player] == 6:
        win player
flow: |
  turns until sum(fruit) > 7:
    ask player to pick
"""


async def play(client, moves):
    for move in moves.split(", "):
        assert await client.move(move) is None


async def why(client, begun):
    (answer,) = await client.say("why", seat=client.frame["view"]["actor"], begun=begun)
    return answer["text"]


async def orchard(tmp_path, more=""):
    (path := tmp_path / "orchard.yaml").write_text(ORCHARD + more)
    return await table(Lobby(interpreter.load(path), seed=1))


@pytest.mark.parametrize(
    ("language", "mile"), [("en", "Magic Mile"), ("de", "Zaubermeile"), ("fr", "Lieue magique")]
)
async def test_the_form_explains_the_magic_mile_among_the_moves(language, mile):
    client = Client(Lobby(loaded("hexherbei")))
    (form,) = await client.say("form", variants=[], language=language)
    _, moves = form["guide"]["sections"][1]
    assert mile in moves[1]["about"]


def test_questions_are_sentences():
    def questions(game, action):
        return [each["question"] for each in described(game)["events"][action]["fields"]]

    assert questions(loaded("kleinemagier"), "hide")[0] == "To hide, choose the animal."
    german = loaded("kleinemagier", language="de")
    assert questions(german, "hide")[0] == "Wähle für „verstecken“ das Tier."
    assert questions(loaded("draughts"), "jump") == [
        "Choose where to jump from.",
        "Choose where to jump to.",
    ]


async def test_a_refusal_speaks_of_what_was_clicked_and_gives_the_rule():
    client = await table("draughts")
    assert await why(client, "move a1") == "“a1” cannot be chosen now. That square is taken."
    assert "“b6” cannot be chosen now. Choose a cell among the own" in await why(client, "move b6")
    await play(client, ", ".join(f"move {each}" for each in TO_A_DOUBLE_JUMP.split(", ")))
    assert await why(client, "jump a3") == "“a3” cannot be chosen now. You must jump if you can."
    assert await why(client, "jump d4 c5") == "“c5” cannot be chosen now. You must jump if you can."
    await play(client, "jump d4 f6")
    assert await why(client, "jump c3") == "The piece that has just jumped must jump on."
    for junk in ("", "jump", "jump z9", "jump f6 d8 d8", "fly f6"):
        assert await why(client, junk) == "That move is not allowed now."
    assert client.state["board"]["f6"] == 0


async def test_without_a_result_the_end_has_the_deciding_numbers_and_no_scores(tmp_path):
    client = await orchard(tmp_path)
    await play(client, "pick 3, pick 1, pick 3")
    ending = client.frame["ending"]
    assert ending["reason"] == "The game ended because the fruit of Player 1 is 6."
    assert ending["figures"] == ["fruit: 6", "fruit: 1"]


async def test_the_end_says_which_loop_ran_out_and_how_the_scores_grew(tmp_path):
    client = await orchard(tmp_path, "result: 10 * fruit[player]\n")
    await play(client, "pick 3, pick 1, pick 2, pick 3")
    ending = client.frame["ending"]
    assert "7" in ending["reason"]
    assert ending["figures"] == ["Score: 50 · fruit: 5", "Score: 40 · fruit: 4"]
    assert ending["gains"][1] == [["+1", "Player 2 picks 1."], ["+3", "Player 2 picks 3."]]


async def test_the_winning_four_are_marked():
    client = await table("connectfour")
    await play(client, ", ".join(f"drop {n}" for n in (1, 2, 2, 3, 3, 4, 3, 4, 4, 7, 4)))
    assert client.frame["ending"]["line"] == {"board": ["a1", "b2", "c3", "d4"]}
    assert client.frame["ending"]["reason"] == "The game ended with 4 in a line."


@pytest.mark.parametrize(("reply", "is_shown"), [("call", True), ("fold", False)])
async def test_a_showdown_turns_the_cards_up_and_a_fold_does_not(reply, is_shown):
    first = await table("kuhnpoker", HERE, LINK)
    (second,) = await first.guests()
    await play(first, "bet")
    await play(second, reply)
    cards = [first.state["card"][0], second.state["card"][1]]
    assert first.frame["ending"]["shown"]["card"] == (cards if is_shown else ["?", "?"])


async def test_both_bids_stay_until_each_has_moved_again():
    first = await table("goofspiel", HERE, LINK)
    (second,) = await first.guests()
    await play(first, "bid 3")
    await play(second, "bid 4")
    await play(first, "bid 5")
    told = [each["text"] for each in second.frame["since"]]
    assert sorted(told[:2]) == ["Player 1 bids 3.", "Player 2 bids 4."]
    assert "Player 1 bids 5." not in told


@pytest.mark.parametrize(
    ("entry", "says"),
    [
        ("{sides: {top: 3}}", "there is no player 3"),
        ("{sides: {top: fense}}", "did you mean `fence`?"),
        ("{sides: {top: fruit}}", "each square of the same board"),
        ("{lays: fruit}", "a smaller board"),
    ],
)
def test_a_side_or_a_tile_that_does_not_fit_is_a_mistake(tmp_path, entry, says):
    (path := tmp_path / "game.yaml").write_text(f"{ORCHARD}table: {{show: {{trees: {entry}}}}}\n")
    (mistake,) = (x for x in survey.mistakes(read_rules(path), Options()) if "table:" in str(x))
    assert says in str(mistake)


async def test_an_ending_without_a_condition_names_its_step():
    client = await table("kuhnpoker", HERE, "random")
    while not client.frame["ending"]:
        await play(client, client.frame["seats"][0]["moves"][-1])
    assert client.frame["ending"]["reason"] == "The game ended with “take pot”."


async def test_a_named_ending_is_spelled_out_with_its_terms(tmp_path):
    terms = (
        "define:\n  bare: harvest > 7\n  harvest: {about: All fruit so far., value: sum(fruit)}\n"
    )
    (path := tmp_path / "game.yaml").write_text(ORCHARD.replace("sum(fruit) > 7", "bare") + terms)
    client = await table(Lobby(interpreter.load(path)))
    await play(client, "pick 3, pick 1, pick 2, pick 3")
    ending = client.frame["ending"]
    assert "harvest" in ending["reason"] and "7" in ending["reason"]
    assert ["Harvest", "All fruit so far."] in ending["terms"]


async def test_a_terms_own_sentence_stands_for_its_code_at_the_end(tmp_path):
    terms = "define:\n  bare: {about: The tree is empty., value: all > 7}\n  all: sum(fruit)\n"
    (path := tmp_path / "game.yaml").write_text(ORCHARD.replace("sum(fruit) > 7", "bare") + terms)
    client = await table(Lobby(interpreter.load(path)))
    await play(client, "pick 3, pick 1, pick 2, pick 3")
    ending = client.frame["ending"]
    assert "“bare”" in ending["reason"] and ending["terms"] == [["Bare", "The tree is empty."]]


def test_an_item_called_by_a_colour_has_it_unless_it_has_a_look(tmp_path):
    things = "components: {Stone: [black, red, arrow]}\nstate: {held: Stone}\n"
    (path := tmp_path / "game.yaml").write_text(
        f"format: 1\nname: Stones\nplayers: 2\n{things}actions: {{go: held = red}}\n"
        "flow: ask 1 to go\ntable: {looks: {red: {colour: maroon}}}\n"
    )
    items = described(interpreter.load(path))["types"]["Stone"]["items"]
    assert [each.get("colour") for each in items] == ["black", "maroon", None]


def test_an_argument_knows_the_pile_that_it_is_chosen_from():
    events = described(loaded("deckbuilder"))["events"]
    sources = [events[x]["fields"][0]["source"] for x in ("hire", "fetch", "dismiss", "light")]
    assert sources == ["market", "wagon", "hand", ""]


@pytest.mark.parametrize(
    ("loop", "reason"),
    [
        ("turns", "there is at least one player whose fruit is more than 4."),
        ("turns until sum(fruit) > 20", ""),  # either may have ended it
    ],
)
async def test_an_ending_in_a_for_loop_is_told_only_if_it_is_certain(tmp_path, loop, reason):
    (path := tmp_path / "game.yaml").write_text(
        "format: 1\nname: Fruit\nplayers: 2\nstate: {fruit: 0..30 per Player}\n"
        "actions: {pick: 'fruit[player] += 3'}\n"
        f"flow: |\n  {loop}:\n    ask player to pick\n"
        "    for p in Player if fruit[p] > 4:\n      win p\n"
    )
    client = await table(Lobby(interpreter.load(path)))
    await play(client, "pick, pick, pick")
    assert client.frame["ending"]["reason"] == (reason and f"The game ended because {reason}")


EITHER = """\
format: 1
name: Either
players: 2
state: {gold: 0..9, wood: 0..9}
actions: {dig: gold += 1, chop: wood += 1}
flow: |
  turns until wood == 2 or gold == 2:
    ask player to dig or chop
  %s
"""


@pytest.mark.parametrize(
    ("afterwards", "moves", "named"),
    [
        ("draw", "dig, chop, dig", {"gold"}),
        ("draw", "dig, chop, chop", {"wood"}),
        ("gold = 2", "chop, chop", {"wood"}),
        ("wood = 2", "dig, dig", {"gold"}),
        ("wood = 0", "chop, chop", {"wood"}),  # since it was not the gold
        ("clear wood, gold", "chop, chop", {"gold", "wood"}),  # nothing shows which
    ],
)
async def test_the_end_names_the_alternative_that_held(tmp_path, afterwards, moves, named):
    (path := tmp_path / "game.yaml").write_text(EITHER % afterwards)
    client = await table(Lobby(interpreter.load(path)))
    await play(client, moves)
    assert {each for each in ("gold", "wood") if each in client.frame["ending"]["reason"]} == named


@pytest.mark.parametrize(
    ("result", "shown"),
    [
        ("{team: 'luck[player] > 1'}", [1, 2]),
        ("luck[player]", [1, 2]),
        ("0 if folded else luck[player]", ["?", "?"]),
    ],
)
async def test_a_secret_that_the_result_needs_is_turned_up(tmp_path, result, shown):
    (path := tmp_path / "game.yaml").write_text(
        "format: 1\nname: Luck\nplayers: 2\nactions: {fold: folded = true}\n"
        "state: {folded: bool, luck: {type: 0..3 per Player, seen_by: owner}}\n"
        "flow: |\n  for p in Player:\n    luck[p] = p.number\n  ask 1 to fold\n  win 1\n"
        f"result: {result}\n"
    )
    client = await table(Lobby(interpreter.load(path)), HERE, "random")
    await play(client, "fold")
    assert client.frame["ending"]["shown"]["luck"] == shown


async def test_the_end_gives_each_term_of_the_score(tmp_path):
    (path := tmp_path / "game.yaml").write_text(
        "format: 1\nname: Terms\nplayers: 2\nstate: {eggs: 0..9 per Player}\n"
        "define:\n  pairs(p): eggs[p] // 2\n  odd(p): eggs[p] % 2 == 1\n"
        "  worth(who): 10 * pairs(who) + (1 if odd(who) else 0)\n"
        "actions: {lay: {choose: {n: 1..9}, do: 'eggs[player] = n'}}\n"
        "flow: |\n  ask 1 to lay\n  ask 2 to lay\nresult: worth(player)\n"
    )
    client = await table(Lobby(interpreter.load(path)))
    await play(client, "lay 5, lay 8")
    figures = ["Score: 21 · eggs: 5 · pairs: 2", "Score: 40 · eggs: 8 · pairs: 4"]
    assert client.frame["ending"]["figures"] == figures
