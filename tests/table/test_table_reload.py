"""What a saved edit does to a game in play."""

import pytest
from table_helpers import settle, table

import interpreter
from interpreter.table.live import HERE, LINK
from interpreter.table.lobby import Lobby

RULES = """\
format: 1
name: Sticks
players: 2
state:
  sticks: {type: 0..21, start: 21}
  secret: {type: 0..9, start: 7, seen_by: nobody}
actions:
  pick:
    choose: {number: 1..3}
    do: sticks -= number
flow: |
  turns:
    ask player to pick
"""


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "tictactoe.yaml").write_text(RULES)
    return path


async def played(file, *plays):
    client = await table(Lobby(interpreter.load(file), seed=1), *plays, host=True)
    for number in () if plays else (1, 3, 2):
        await client.move(f"pick {number}")
    return client


async def save(client, file, old="", new=""):
    file.write_text(RULES.replace(old, new))
    await client.lobby.reload()
    await settle()


async def test_the_game_so_far_is_replayed_under_the_new_rules(file):
    client = await played(file)
    await save(client, file, "-= number", "-= 2 * number")
    assert client.state["sticks"] == 21 - 2 * (1 + 3 + 2)
    assert "goes on" in client.last("notice")["text"]


async def test_replay_stops_at_a_move_that_is_now_illegal_and_an_edit_back_restores_the_rest(file):
    client = await played(file)
    await save(client, file, "1..3", "1..2")
    assert client.state["sticks"] == 20
    assert "no longer allow" in client.last("notice")["text"]
    await save(client, file)
    assert client.state["sticks"] == 15


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("do: sticks", "do: stiks", "tictactoe.yaml:10:9: error: nothing is called `stiks`"),
        ("flow: |", "flow: [", "error"),
        ("flow:", "table: {show: {stiks: {}}}\nflow:", "did you mean `sticks`"),
        ("flow:", "setup: sticks += 1\nflow:", "22"),
    ],
)
async def test_a_mistake_is_shown_over_the_last_good_game_which_goes_on(file, old, new, reason):
    client = await played(file)
    await save(client, file, old, new)
    assert reason in client.frame["mistake"]
    await client.move("pick 1")
    assert client.state["sticks"] == 14
    await save(client, file)
    assert (client.frame["mistake"], client.state["sticks"]) == ("", 14)


async def test_a_deleted_file_is_not_replaced_by_its_bundled_namesake(file, monkeypatch):
    monkeypatch.chdir(file.parent)
    client = await played(file.name)
    file.unlink()
    assert "is gone" in await client.lobby.reload()
    assert client.state["sticks"] == 15


async def test_a_fault_in_play_is_located_for_the_host_and_quotes_no_secret_to_a_guest(file):
    host = await played(file, HERE, LINK)
    (guest,) = await host.guests()
    await save(host, file, "sticks -= number", "secret += 40 + number")
    await host.move("pick 1")
    assert "48" in host.frame["mistake"]
    assert guest.frame["mistake"].startswith("A rule went wrong")
    await save(host, file)
    assert (await host.move("pick 1"), guest.frame["mistake"]) == (None, "")


DICE = RULES.replace("do: sticks -= number", "do: sticks -= min(number, chance 1..3)")


@pytest.mark.parametrize(
    ("old", "new"), [("number: 1..3", "number: 1..1"), ("chance 1..3", "chance 4..5")]
)
async def test_bots_and_chance_are_held_at_a_cut_so_that_mending_brings_all_back(file, old, new):
    file.write_text(DICE)
    client = await played(file, HERE, "random")
    for _ in range(3):
        await client.move("pick 1")
    timeline = client.lobby.tables[0].timeline
    moves, sticks = timeline.moves, client.state["sticks"]
    assert {"pick 2", "pick 3"} & {*moves}, "the bot must have made a move that is cut"
    for text in (DICE.replace(old, new), DICE.replace(old, new) + "# and again\n", DICE):
        file.write_text(text)
        await client.lobby.reload()
        await settle()
        assert client.lobby.tables[0].timeline.moves == moves
        assert client.frame["cut"] == client.frame["paused"] == (text != DICE)
    assert client.state["sticks"] == sticks
    await client.move("pick 1")
    assert len(client.lobby.tables[0].timeline.moves) == len(moves) + 4


async def test_anyone_at_the_table_may_play_on_from_a_cut(file):
    file.write_text(DICE)
    client = await table(Lobby(interpreter.load(file)), HERE, "random")
    await client.move("pick 1")
    file.write_text(DICE.replace("chance 1..3", "chance 4..5"))
    await client.lobby.reload()
    await client.say("pause", on=False)
    await settle()
    assert (client.frame["cut"], client.frame["view"]["actor"]) == (False, 0)
    assert client.state["sticks"] < 20
