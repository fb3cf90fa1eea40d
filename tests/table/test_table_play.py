"""Seats, races, the designer's view and records, through the protocol."""

import asyncio
import json

import pytest
from table_helpers import Client, loaded, opening, settle, table

from interpreter.play import clock, record_files, records
from interpreter.table import lobby
from interpreter.table.live import HERE, LINK
from interpreter.table.lobby import Lobby

TOP_ROW_WINS = ["mark a3", "mark a1", "mark b3", "mark b1", "mark c3"]


async def finished(**more):
    client = await table("tictactoe", **more)
    for move in TOP_ROW_WINS:
        assert await client.move(move) is None
    return client


async def racers(game="hexherbei", **more):
    first = await table(game, HERE, LINK, **more)
    return first, *await first.guests()


async def breathe():
    await asyncio.sleep(2 * clock.LEAST_GAP)


async def test_a_shared_screen_passes_from_seat_to_seat_and_names_the_winner():
    client = await finished(seats=[[HERE, "Ada"], [HERE, ""]])
    assert client.frame["outcome"] == "Ada wins."
    assert client.frame["log"][1].startswith("Player 2")
    await client.say("again")
    assert set(client.state["board"].values()) == {None}


async def test_the_forms_choices_reach_the_game():
    client = await table(
        "kleinemagier",
        *[HERE] * 3,
        variants=["master-magician-de"],
        language="de",
        parameters={"track_length": "5"},
    )
    assert (len(client.state["won"]), len(client.frame["view"]["view"]["track"])) == (3, 5)
    await client.move("hide owl left.1 red")
    assert "Hüte derselben Farbe" in await client.move("hide cat middle.1 red")
    assert client.last("table")["phrases"]["undo"] == "Rückgängig"


@pytest.mark.parametrize(
    ("choice", "reason"),
    [
        (opening(HERE), "2 to 4 players"),
        (opening(variants=["master-magician-de", "master-magician-en"]), "both change"),
        (opening(parameters={"stars": "500"}), "“500”. Enter a whole number from 1 to 99."),
        (opening(HERE, "mcts"), "no bot is called"),
        (opening(HERE, "child:forgets=1"), "no bot is called"),
    ],
)
async def test_a_bad_choice_is_explained_and_opens_nothing(choice, reason):
    client = Client(Lobby(loaded("kleinemagier")))
    (answer,) = await client.say(**choice)
    assert answer["type"] == "error"
    assert reason in answer["text"]
    assert client.lobby.tables == []


async def test_a_link_plays_its_own_seat_in_its_own_turn_and_keeps_it_on_return():
    first, second = await racers("tictactoe")
    assert "not your seat" in await second.move("mark a1", seat=0)
    assert "cannot move just now" in await second.move("mark a1")
    assert [seat["link"] for seat in second.last("table")["seats"]] == [None, None]
    await first.move("mark a1")
    second.visitor.leave()
    await settle()
    assert first.frame["away"] == [1]
    back = await Client(first.lobby).join(second.key)
    assert await back.move("mark b2") is None
    assert (first.state["board"]["b2"], first.frame["away"]) == (1, [])


async def test_hands_are_passed_behind_a_curtain_on_a_shared_screen():
    client = await table("kuhnpoker")
    assert (client.frame["hand_over"], client.state["card"]) == (0, ["?", "?"])
    await client.say("look", seat=0)
    await client.move("check")
    assert (client.frame["hand_over"], client.state["card"][1]) == (1, "?")
    await client.say("look", seat=1)
    assert [card == "?" for card in client.state["card"]] == [True, False]


@pytest.mark.parametrize(
    ("game", "move"), [("hexherbei", "shake"), ("kleinemagier", "hide owl left.1 red")]
)
async def test_a_race_or_a_memory_game_waits_for_everyone(game, move):
    first = await table(game, HERE, LINK)
    assert await first.move(move) == "Waiting for Player 2 to join."


async def test_anothers_shake_neither_reaches_me_nor_voids_my_click():
    first, second = await racers()
    await first.move("shake")
    heard = len(first.got)
    await second.move("shake")
    assert len(first.got) == heard
    await breathe()
    assert await first.move("call") is None


@pytest.mark.parametrize("has_seen_the_call", [False, True])
async def test_a_late_caller_is_told_so(has_seen_the_call):
    first, second = await racers()
    await first.move("shake")
    await second.move("shake")
    await breathe()
    stamp = None if has_seen_the_call else second.frame["stamps"]["1"]
    await first.move("call")
    assert (await second.move("call", stamp=stamp)).startswith("Too late")
    assert sum("calls a halt" in line for line in second.frame["log"]) == 1


async def test_a_racer_with_no_legal_move_learns_why():
    _, second = await racers("snap")
    assert second.frame["seats"][0]["offers"] == ["flip", "snap"]
    assert await second.move("flip") == "It is not your turn to flip."


async def test_people_are_rate_limited_and_a_call_halts_everyone(monkeypatch):
    first, second = await racers()
    first.lobby.tables[0].clock.speed = 1000
    monkeypatch.setattr(clock, "GAP", 1000)
    assert await first.move("shake") is None
    assert await first.move("call") == "Not so fast!"
    monkeypatch.setattr(clock, "GAP", 0)
    await breathe()
    assert await first.move("call") is None
    assert "waits a moment" in await second.move("shake")


async def test_the_fastest_bot_keeps_the_gap_and_rests_when_nobody_watches():
    hall = Lobby(loaded("hexherbei"), ["child:pace=1000"], seed=1)
    now = asyncio.get_running_loop().time
    began = now()
    client = await table(hall, HERE, "child:pace=1000")
    stops = hall.tables[0].timeline.acts
    while len(stops) < 5:
        await asyncio.sleep(0.01)
    assert len(stops) <= (now() - began) / clock.LEAST_GAP + 1
    client.visitor.leave()
    await settle()
    acts = len(stops)
    await breathe()
    assert len(stops) == acts


@pytest.mark.parametrize(
    "message",
    [
        {"type": "design", "on": True},
        {"type": "pause", "on": True},
        {"type": "step", "forward": False},
        {"type": "jump", "to": 0},
        {"type": "record"},
        {"type": "again"},
        {"type": "look", "seat": 1},
    ],
    ids=lambda message: message["type"],
)
async def test_a_seat_cannot_steer_or_peek(message):
    first, _ = await racers("kuhnpoker")
    await first.move("check")
    assert [answer["type"] for answer in await first.say(**message)] == ["error"]


async def test_the_designer_sees_secrets_and_the_running_line_with_its_citation():
    client = await table("kleinemagier", host=True)
    await client.move("hide owl left.1 red")
    await client.say("design", on=True)
    designer = client.frame["designer"]
    assert designer["state"]["tile"]["left.1"] == "owl"
    running = designer["running"]
    assert (running["code"], running["rule"]) == ("ask player to hide", "setup")
    assert running["cite"] == "How to Play"
    assert designer["trail"][-1]["rule"] == "actions.hide"


async def test_undo_takes_back_my_move_with_the_bots_answer_and_redo_restores_both():
    client = await table("tictactoe", HERE, "random", host=True)
    await client.move("mark b2")
    board = client.state["board"]
    assert sorted(filter(lambda seat: seat is not None, board.values())) == [0, 1]
    await client.say("step", forward=False)
    await settle()
    assert set(client.state["board"].values()) == {None}
    await client.say("step", forward=True)
    assert (client.state["board"], client.frame["paused"]) == (board, False)


async def test_a_record_replays_elsewhere_and_is_stepped_through():
    client = await finished()
    (answer,) = await client.say("record")
    record = record_files.from_json(answer["text"])
    assert [*records.replay(record, record.game())][-1].winners == [0]
    other = Lobby(loaded("pig"))
    reader = await Client(other).join(await other.open_record(answer["text"].encode()))
    await reader.say("step", forward=True)
    assert {cell for cell, seat in reader.state["board"].items() if seat is not None} == {"a3"}
    assert "not your seat" in await reader.move("mark b2", seat=1)
    await reader.say("jump", to=5)
    assert reader.frame["outcome"] == "Player 1 wins."
    await reader.say("step", forward=False)
    assert reader.frame["history"] == {"done": 4, "all": 5}


async def test_a_new_game_does_not_reuse_the_seed_that_a_record_gave_away():
    client = await table(Lobby(loaded("tictactoe")))
    seeds = set()
    for _ in range(2):
        for move in TOP_ROW_WINS:
            await client.move(move)
        (answer,) = await client.say("record")
        seeds.add(json.loads(answer["text"])["seating"]["seed"])
        await client.say("again")
    assert len(seeds) == 2


async def test_tables_are_limited_and_only_an_abandoned_one_makes_room(monkeypatch):
    monkeypatch.setattr(lobby, "MOST_TABLES", 3)
    hall = Lobby(loaded("tictactoe"))
    first, *_ = [await table(hall) for _ in range(lobby.MOST_TABLES)]
    first.visitor.leave()
    await settle()
    (answer,) = await Client(hall).say(**opening())
    assert "tables are in use" in answer["text"]
    monkeypatch.setattr(lobby, "ABANDONED_AFTER", -1)
    await table(hall)
    assert (len(hall.tables), hall.admit(first.key)) == (lobby.MOST_TABLES, None)


@pytest.mark.parametrize(("game", "move"), [("hexherbei", "shake"), ("pairs", "flip a1")])
async def test_it_waits_for_whoever_opened_the_table_too(game, move):
    first = await table(game, LINK, HERE)
    (guest,) = await first.guests()
    first.visitor.leave()
    await settle()
    assert await guest.move(move) == "Waiting for Player 2 to join."
    assert guest.frame["away"] == [1]
    await Client(first.lobby).join(first.key)
    assert await guest.move(move) is None


async def test_a_rematch_waits_for_every_person_and_keeps_the_record():
    first, second = await racers("tictactoe")
    for number, move in enumerate(TOP_ROW_WINS):
        await (first, second)[number % 2].move(move)
    await second.say("again")
    await second.say("again")
    assert (first.frame["outcome"], first.frame["ready"]) == ("Player 1 wins.", [1])
    await first.say("again")
    assert (second.frame["outcome"], second.frame["ready"]) == ("", [])
    assert second.frame["earlier"] == [[1, "Player 1 wins."]]
    (answer,) = await second.say("earlier", number=1)
    assert json.loads(answer["text"])["moves"] == TOP_ROW_WINS
    assert [each["type"] for each in await second.say("earlier", number=2)] == ["error"]
