"""Edits that are correct but change a table, the watcher, and what a record shows."""

import asyncio
import json
import shutil
import threading

import pytest
from saved_helpers import STICKS
from table_helpers import Client, loaded, settle, table

import interpreter
from interpreter.play import record_files, records
from interpreter.play.lineup import Lineup
from interpreter.play.match import Match
from interpreter.table import lateness, watching
from interpreter.table.live import HERE, LINK
from interpreter.table.lobby import Lobby


@pytest.fixture
def file(tmp_path):
    (tmp_path / "game").mkdir()
    (path := tmp_path / "game" / "sticks.yaml").write_text(STICKS)
    return path


async def edited(file, text, *plays, **choices):
    client = await table(Lobby(interpreter.load(file)), *plays, host=True, **choices)
    await client.move("pick 2")
    file.write_text(text)
    assert await client.lobby.reload() == ""
    await settle()
    return client


@pytest.mark.parametrize(
    ("text", "said", "sticks"),
    [
        (STICKS.replace("heap", "pile"), "“heap” is gone, and its value goes to the new “pile”", 8),
        (STICKS.replace("5..21", "11..21"), "“heap” can no longer be “10”", 19),
        (
            STICKS.replace("start: heap", "start: 15").replace("heap:", "a: 1\n  b:"),
            "“heap”, which this table has set, is gone",
            13,
        ),
    ],
    ids=["renamed", "narrowed", "removed"],
)
async def test_a_changed_parameter_is_no_mistake_and_the_game_can_go_on(file, text, said, sticks):
    client = await edited(file, text, parameters={"heap": "10"})
    assert said in client.frame["changed"]
    assert (client.frame["mistake"], client.state["sticks"]) == ("", 8)
    await client.say("accept")
    assert (client.frame["changed"], client.state["sticks"]) == (None, sticks)


async def test_more_players_start_a_new_game_and_keep_the_old_record(file):
    client = await edited(file, STICKS.replace("players: 2", "players: 3..4"), HERE, LINK)
    (guest,) = await client.guests()
    assert guest.frame["changed"].startswith("The game now takes 3 to 4 players. A bot takes")
    assert [each["type"] for each in await guest.say("accept")] == ["error"]
    await client.say("accept")
    assert [seat["mine"] for seat in guest.last("table")["seats"]] == [False, True, False]
    assert (guest.state["sticks"], guest.frame["earlier"]) == (21, [[1, "Not played to the end."]])
    (answer,) = await guest.say("earlier", number=1)
    assert json.loads(answer["text"])["moves"] == ["pick 2"]


async def test_with_fewer_players_bots_leave_first_and_links_follow_their_seats(file):
    file.write_text(STICKS.replace("players: 2", "players: 4"))
    client = await edited(file, STICKS, HERE, "random", LINK, LINK)
    stays, goes = await client.guests()
    assert "no seat for Player 2 and Player 4" in client.frame["changed"]
    await client.say("accept")
    assert [seat["mine"] for seat in stays.last("table")["seats"]] == [False, True]
    assert [(s["mine"], s["link"]) for s in goes.last("table")["seats"]] == [(False, None)] * 2
    assert client.lobby.admit(goes.key) is None


async def test_undoing_the_edit_withdraws_the_offer(file):
    client = await edited(file, STICKS.replace("players: 2", "players: 3"))
    file.write_text(STICKS)
    await client.lobby.reload()
    assert (client.frame["changed"], client.state["sticks"]) == (None, 19)


async def test_an_earlier_move_that_now_faults_shows_the_fault_and_its_line(file):
    client = await edited(file, STICKS.replace("-= number", "+= number"))
    assert "sticks.yaml:13:" in client.frame["mistake"] and "23" in client.frame["mistake"]
    assert "go wrong" in client.last("notice")["text"]
    file.write_text(STICKS)
    await client.lobby.reload()
    assert (client.frame["mistake"], client.state["sticks"]) == ("", 19)


async def test_redo_keeps_the_hosts_pause(file):
    client = await table(Lobby(interpreter.load(file)), HERE, "random", host=True)
    await client.move("pick 1")
    await client.say("pause", on=True)
    for forward in (False, True):
        await client.say("step", forward=forward)
        assert client.frame["paused"]


async def test_a_seat_link_is_no_host_even_with_the_hosts_key():
    first = await table("kuhnpoker", HERE, LINK, host=True)
    guest = await Client(first.lobby).join(first.last("table")["seats"][1]["link"], host=True)
    assert not guest.last("hello")["host"]
    assert [each["type"] for each in await guest.say("design", on=True)] == ["error"]


@pytest.mark.parametrize(("seconds", "answer"), [(2, "Too late"), (60, "Shake first")])
async def test_a_call_just_after_anothers_is_late(seconds, answer, monkeypatch):
    first = await table("hexherbei", HERE, LINK)
    (second,) = await first.guests()
    for client, move in (first, "shake"), (second, "shake"), (first, "call"):
        await asyncio.sleep(0.03)
        assert await client.move(move) is None
    is_late = lateness.Lateness.is_late
    monkeypatch.setattr(
        lateness.Lateness, "is_late", lambda *given: is_late(*given[:-1], given[-1] + seconds)
    )
    assert (await second.move("call")).startswith(answer)


async def test_a_record_keeps_names_opens_after_the_deal_and_says_who_was_told():
    game = loaded("goofspiel")
    match = Match(Lineup(game, ["random"]), 1)
    match.finish()
    record = records.make(game, match.history, records.Seating(("human",) * 2, 1, 0, ("", "Bo")))
    hall = Lobby(loaded("nim"))
    reader = await Client(hall).join(await hall.open_record(record_files.to_json(record).encode()))
    assert [seat["name"] for seat in reader.last("table")["seats"]] == ["Player 1", "Bo"]
    assert reader.frame["view"]["actor"] == 0
    await reader.say("step", forward=True)
    assert reader.frame["log"][-1].startswith("Told only to Player 1: Player 1 bids")


@pytest.mark.parametrize("patience", [0.02])
async def test_a_table_that_is_busy_holds_up_no_other_and_loses_no_message(file, patience):
    hall = Lobby(interpreter.load(file))
    busy, other = await table(hall), await table(hall)
    hall.tables[0].do((done := threading.Event()).wait)
    try:
        await busy.move("pick 1")
        await other.move("pick 2")
        await (await table(hall)).move("pick 3")
        assert (busy.state["sticks"], other.state["sticks"]) == (21, 19)
    finally:
        done.set()
    await hall.tables[0].do(lambda: None)
    assert busy.state["sticks"] == 20


CARDS = """\
format: 1
name: Cards
players: 1
components: {Card: {sheet: cards.csv}}
state: {total: 0..99}
actions: {take: total = sum(card.worth for card in Card)}
flow: |
  turns:
    ask player to take
"""


async def test_watching_outlasts_the_folder_and_covers_sheets_and_catalogues(file, monkeypatch):
    monkeypatch.setattr(watching, "BETWEEN_LOOKS", 0.001)
    monkeypatch.setattr(watching, "SETTLING", 0.001)
    folder = file.parent

    def write(worth, rules=CARDS):
        folder.mkdir(exist_ok=True)
        file.write_text(rules)
        (folder / "cards.csv").write_text(f"name,worth\nace,{worth}\n")

    async def noticed():
        await asyncio.wait_for(hall.watcher.saved(), 20)
        return await hall.reload()

    write(1)
    monkeypatch.chdir(folder)
    client = await table(hall := Lobby(interpreter.load(file.name)), HERE)
    await client.move("take")
    shutil.rmtree(folder)
    assert "is gone" in await noticed()
    write(2)
    assert (await noticed(), client.state["total"]) == ("", 2)
    (folder / "cards.csv").write_text("name,worth\nace,30\n")
    assert (await noticed(), client.state["total"]) == ("", 30)
    file.write_text(CARDS.replace("cards.csv", "later.csv"))
    assert "later.csv" in await noticed()
    (folder / "later.csv").write_text("name,worth\nace,4\n")
    assert (await noticed(), client.state["total"]) == ("", 4)
    (folder / "sticks.de.po").write_text('msgid ""\nmsgstr ""\n')
    assert await noticed() == ""
    assert "de" in hall.words().languages
