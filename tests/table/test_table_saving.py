"""A table outlives its server."""

import json
import os
import shutil
import stat
import sys
from collections import Counter
from pathlib import Path

import pytest
from saved_helpers import STICKS, restarted, started
from table_helpers import Client, loaded, settle, table
from test_table_fuzz import mutated

from interpreter.play import record_files, records
from interpreter.table import journal, lobby, shelf
from interpreter.table.live import HERE, LINK

# As the first release with this format wrote it. It is never changed, and must always open.
FORMAT_1 = Path(__file__).with_name("saved") / "0f0f0f01.table"


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    monkeypatch.setenv("RULESRUN_DATA", str(folder := tmp_path / "data"))
    return folder


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "sticks.yaml").write_text(STICKS)
    return path


async def back(hall, client, host=False):
    return await Client(hall).join(client.key, host)


def file_of(client):
    return client.lobby.store.shelf.path(client.key[:8])


async def test_links_names_choices_and_earlier_games_all_come_back(file):
    seats = [[HERE, "Ada"], [LINK, "Bo"]]
    ada = await table(hall := started(file), seats=seats, parameters={"heap": "5"})
    (bo,) = await ada.guests()
    await ada.move("pick 2")
    await bo.move("pick 3")
    for each in (ada, bo):
        await each.say("again")
    await ada.move("pick 1")
    later = restarted(hall)
    assert later.host_key == hall.host_key
    assert later.store.unfinished() == [ada.key]
    bo_again, ada_again = await back(later, bo), await back(later, ada)
    assert (bo_again.state["sticks"], bo_again.frame["earlier"]) == (4, [[1, "Bo wins."]])
    assert ada_again.last("table") == ada.last("table")
    assert await bo_again.move("pick 1") is None
    (answer,) = await bo_again.say("earlier", number=1)
    record = json.loads(answer["text"])
    assert (record["moves"], record["seating"]["names"]) == (["pick 2", "pick 3"], ["Ada", "Bo"])
    assert (await back(restarted(later), ada)).state["sticks"] == 3


async def test_a_move_is_on_disk_before_anyone_sees_it(file):
    client = await table(started(file))
    seen = []
    client.visitor.screen.send = lambda _: seen.append(journal.read(file_of(client).read_bytes()))
    await client.move("pick 2")
    assert [each.table["moves"] for each in seen] == [["pick 2"]]


async def test_a_deal_and_an_early_sealed_move_come_back():
    first = await table(hall := started(loaded("goofspiel")), HERE, LINK)
    (second,) = await first.guests()
    await second.move("bid 7")
    later = restarted(hall)
    again = [await back(later, each) for each in (first, second)]
    assert again[1].frame == second.frame | {"events": []}
    assert again[1].frame["sealed"]["move"] == "bid 7"


async def test_what_was_undone_can_be_redone_and_what_replaced_it_stands(file):
    client = await table(hall := started(file), host=True)
    for number in (1, 2, 3):
        await client.move(f"pick {number}")
    await client.say("step", forward=False)
    client = await back(hall := restarted(hall), client, host=True)
    assert (client.state["sticks"], client.frame["paused"]) == (18, True)
    await client.say("step", forward=True)
    assert client.state["sticks"] == 15
    await client.say("jump", to=1)
    await client.move("pick 1")
    assert (await back(restarted(hall), client)).state["sticks"] == 19


async def test_an_opened_record_comes_back_where_it_stood(file):
    record = records.make(loaded("tictactoe"), ["mark a1", "mark b2"])
    key = await (hall := started(file)).open_record(record_files.to_json(record).encode())
    reader = await Client(hall).join(key)
    await reader.say("step", forward=True)
    assert (await back(restarted(hall), reader)).frame["history"] == {"done": 1, "all": 2}


async def test_an_edit_while_the_server_was_down_is_like_any_other(file):
    client = await table(hall := started(file))
    for number in (1, 3):
        await client.move(f"pick {number}")
    for old, new, sticks, key in [
        ("1..3", "1..2", 20, "cut"),
        ("players: 2", "players: 3", 20, "changed"),
        ("-= number", "-= 2 * number", 13, None),
    ]:
        file.write_text(STICKS.replace(old, new))
        frame = (await back(hall := restarted(hall, file), client)).frame
        assert (frame["view"]["state"]["sticks"], frame["mistake"]) == (sticks, "")
        assert frame[key] if key else not (frame["cut"] or frame["changed"])


@pytest.mark.parametrize(
    "damage",
    [
        lambda b: b"",
        lambda b: b[:200],
        lambda b: b.replace(b"pick 2", b"pick 3"),
        bytes.upper,
        lambda b: b + journal.line({"moves": ["pick \ud800"]}),
    ],
    ids=["empty", "cut short", "one move altered", "garbled", "half a character"],
)
async def test_a_damaged_file_loses_only_its_own_table_and_says_so(file, damage):
    hall = started(file)
    lost, kept = await table(hall), await table(hall)
    for each in (lost, kept):
        await each.move("pick 2")
    file_of(lost).write_bytes(damage(file_of(lost).read_bytes()))
    (hall.store.shelf.folder / "server.json").write_text("{")
    later = restarted(hall, warnings=(warnings := []))
    assert "damaged" in warnings[0] and lost.key[:8] in warnings[0]
    assert later.host_key == hall.host_key
    assert (await back(later, lost)).last("hello")["lost"]
    assert (await back(later, kept)).state["sticks"] == 19


async def test_half_a_last_line_loses_only_that_move(file):
    client = await table(hall := started(file))
    for number in (1, 2):
        await client.move(f"pick {number}")
    file_of(client).write_bytes(file_of(client).read_bytes()[:-5])
    client = await back(hall := restarted(hall, warnings=(warnings := [])), client)
    assert "last whole move" in warnings[0]
    await client.move("pick 3")
    assert (await back(restarted(hall), client)).state["sticks"] == 21 - 1 - 3


async def test_a_newer_format_is_left_alone(file):
    client = await table(hall := started(file))
    file_of(client).write_bytes(newer := journal.line({"table": 2}))
    restarted(hall, warnings=(warnings := []))
    assert ("newer" in warnings[0], file_of(client).read_bytes()) == (True, newer)


async def test_play_goes_on_when_saving_fails_and_saving_catches_up(file, data):
    client = await table(hall := started(file, warnings := []))
    shutil.rmtree(data)
    data.write_text("in the way")
    for number in (1, 2):
        assert await client.move(f"pick {number}") is None
    assert [each.startswith("Tables cannot be saved") for each in warnings] == [True]
    data.unlink()
    await client.move("pick 3")
    assert (await back(restarted(hall), client)).state["sticks"] == 15


@pytest.mark.skipif(sys.platform == "win32", reason="has no modes")
async def test_only_the_user_can_read_any_of_it(file, data):
    await table(started(file))
    modes = Counter(stat.S_IMODE(each.stat().st_mode) for each in [data, *data.rglob("*")])
    assert modes == {0o700: 3, 0o600: 4}


async def test_two_servers_of_one_file_each_find_their_own_folder_again(file):
    first, second = shelf.Shelf(file, "one"), shelf.Shelf(file, "two")
    assert first.folder != second.folder
    for port, each in enumerate((first, second), 8123):
        each.remember(port)
        each.close()
    assert [shelf.Shelf(file, command).port for command in ("two", "one")] == [8124, 8123]


async def test_the_tables_played_longest_ago_make_room(file, data, monkeypatch):
    monkeypatch.setattr(lobby, "MOST_TABLES", 3)
    monkeypatch.setattr(lobby, "ABANDONED_AFTER", 0)
    hall = started(file)
    clients = [await table(hall) for _ in range(3)]
    for age, client in zip((20, 30, 10), clients, strict=True):
        os.utime(file_of(client), (1e9 - age, 1e9 - age))
    newest = await table(hall := restarted(hall))
    assert [file_of(each).exists() for each in clients] == [True, False, True]
    monkeypatch.setattr(shelf, "MOST_BYTES", shelf.BETWEEN_CLEARINGS + 2 * shelf.BLOCK)
    started(loaded("tictactoe"))
    assert {*data.rglob("*.table")} == {file_of(clients[2]), file_of(newest)}


def with_saved(hall, saved, warnings=None):
    hall.store.shelf.path(FORMAT_1.stem).write_bytes(saved)
    return restarted(hall, warnings=warnings)


async def test_a_table_of_the_first_format_opens(file):
    """Bo won the first game, with a heap of 5. In the second, `pick 3` has been undone."""
    hall = with_saved(started(file), FORMAT_1.read_bytes())
    ada = await Client(hall).join(FORMAT_1.stem + "a" * 24, host=True)
    bo = await Client(hall).join(FORMAT_1.stem + "b" * 24)
    assert (bo.state["sticks"], bo.frame["earlier"]) == (4, [[1, "Bo wins."]])
    await ada.say("step", forward=True)
    assert bo.state["sticks"] == 1
    (answer,) = await bo.say("earlier", number=1)
    assert json.loads(answer["text"])["result"]["winners"] == [1]


@pytest.mark.fuzz(quick=60, share=2)
async def test_no_saved_table_raises(file, inputs):
    """Each line gets a true checksum again, or no mutation would get past that."""
    hall, outcomes = started(file), Counter()
    lines = [json.loads(line[9:]) for line in FORMAT_1.read_bytes().splitlines()]
    for chance in inputs:
        entries = lines.copy()
        at = chance.choice([0, chance.randrange(len(lines))])
        entries[at] = mutated(entries[at], chance)
        hall = with_saved(hall, b"".join(map(journal.line, entries)), warnings := [])
        client = await Client(hall).join(FORMAT_1.stem + "a" * 24, host=True)
        outcomes[seated := client.last("hello")["seated"]] += 1
        assert seated or warnings or entries[0]["key"] != lines[0]["key"]
        if seated:
            await client.say("step", forward=True)
            await client.say("earlier", number=1)
            await client.move("pick 1", seat=0)
            json.dumps(client.got, ensure_ascii=False).encode()
        await settle()
    assert min(outcomes[True], outcomes[False]) > 0
